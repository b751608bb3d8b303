//! Path costs as integers that compare exactly as the lengths do.
//!
//! No fraction with a smaller denominator is between √2 and `DIAGONAL / STRAIGHT`. So for paths of
//! fewer than `STRAIGHT` moves, `a × STRAIGHT + b × DIAGONAL` has the same order as `a + b√2`.

use crate::maze::{Cell, Cost, Diagonals, Length, Move};

const STRAIGHT: u64 = 225_058_681;
const DIAGONAL: u64 = 318_281_039;

/// The integer cost of a straight move and of a diagonal move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Metric {
    pub(super) straight: u64,
    pub(super) diagonal: u64,
}

impl Metric {
    pub(super) const MAX_EXACT_STEPS: usize = STRAIGHT as usize;
    pub(super) const OCTILE: Self = Self { straight: STRAIGHT, diagonal: DIAGONAL };

    /// The metric for routes. With [`Cost::Unit`], of the paths with the fewest moves, the one with
    /// the fewest diagonal moves is the cheapest.
    pub(super) fn for_routes(cost: Cost) -> Self {
        match cost {
            Cost::Octile => Self::OCTILE,
            Cost::Unit => Self { straight: STRAIGHT, diagonal: STRAIGHT + 1 },
        }
    }

    /// The metric for lengths, which needs no tie-break. Without `diagonals`, a diagonal move
    /// stands for two straight ones.
    pub(super) fn for_lengths(diagonals: Option<Diagonals>) -> Self {
        match diagonals.map(|diagonals| diagonals.cost) {
            None => Self { straight: 1, diagonal: 2 },
            Some(Cost::Octile) => Self::OCTILE,
            Some(Cost::Unit) => Self { straight: 1, diagonal: 1 },
        }
    }

    /// A lower bound on the difference between `cost` and any smaller path cost. For a path of `n`
    /// moves, `b√2` is more than `1 / 3n` away from every integer.
    #[inline]
    pub(super) fn min_difference(self, cost: u64) -> u64 {
        if self == Self::OCTILE { (STRAIGHT / (3 * (cost / STRAIGHT + 1))).max(1) } else { 1 }
    }

    #[inline(always)]
    pub(super) fn move_cost(self, direction: Move) -> u64 {
        if direction.is_diagonal() { self.diagonal } else { self.straight }
    }

    /// The cost from `from` to `to` in a grid without walls.
    #[inline(always)]
    pub(super) fn distance(self, from: Cell, to: Cell) -> u64 {
        let (dy, dx) = (from.row.abs_diff(to.row) as u64, from.col.abs_diff(to.col) as u64);
        dy.min(dx) * self.diagonal + dy.abs_diff(dx) * self.straight
    }

    pub(super) fn length_to_cost(self, length: Length) -> u64 {
        length.units as u64 * self.straight + length.roots as u64 * self.diagonal
    }

    #[inline]
    pub(super) fn cost_to_length(self, cost: u64) -> Length {
        if self != Self::OCTILE {
            return Length::from((cost / self.straight) as usize);
        }
        // DIAGONAL² ≡ -1 (mod STRAIGHT), so -DIAGONAL is the modular inverse of DIAGONAL.
        let roots = cost % STRAIGHT * (2 * STRAIGHT - DIAGONAL) % STRAIGHT;
        Length { units: ((cost - roots * DIAGONAL) / STRAIGHT) as usize, roots: roots as usize }
    }
}
