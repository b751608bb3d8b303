//! The rules for diagonal moves, and the exact length of a path that has them.

use std::cmp::Ordering;
use std::fmt;

/// The rules for moving in eight directions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Diagonals {
    /// When a diagonal move may pass a wall.
    pub corners: Corners,
    /// The cost of a diagonal move.
    pub cost: Cost,
}

/// How many of the two cells adjacent to a diagonal move must be open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Corners {
    /// Both, as in the Moving AI benchmarks.
    #[default]
    Clear,
    /// One, so that a path may cut a corner.
    Corner,
    /// None, so that a path may pass between two walls.
    Always,
}

/// What a diagonal move costs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Cost {
    /// √2.
    #[default]
    Octile,
    /// 1, like a straight move.
    Unit,
}

impl Corners {
    /// Returns true if a diagonal move may pass between its two adjacent cells.
    #[inline(always)]
    pub(crate) fn allows_move(self, is_first_open: bool, is_second_open: bool) -> bool {
        match self {
            Self::Clear => is_first_open & is_second_open,
            Self::Corner => is_first_open | is_second_open,
            Self::Always => true,
        }
    }
}

/// A cost of `units + roots × √2`. Lengths compare exactly, and display with eight decimals unless
/// they are integers.
///
/// ```
/// use maze_bfs::Length;
///
/// let (near, far) = (Length { units: 0, roots: 70 }, Length { units: 99, roots: 0 });
/// assert!(near < far);
/// assert_eq!((near.to_string(), far.to_string()), ("98.99494937".into(), "99".into()));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Length {
    /// The number of moves that cost 1.
    pub units: usize,
    /// The number of moves that cost √2.
    pub roots: usize,
}

impl Length {
    pub(crate) fn from_move_counts(straight: usize, diagonal: usize, cost: Cost) -> Self {
        match cost {
            Cost::Octile => Self { units: straight, roots: diagonal },
            Cost::Unit => Self { units: straight + diagonal, roots: 0 },
        }
    }

    #[inline]
    #[cfg(any(test, feature = "count"))]
    pub(crate) fn add_move(&mut self, step: super::Move, cost: Cost) {
        let costs_sqrt_2 = step.is_diagonal() && cost == Cost::Octile;
        *(if costs_sqrt_2 { &mut self.roots } else { &mut self.units }) += 1;
    }

    /// The number of moves.
    pub fn steps(self) -> usize {
        self.units + self.roots
    }

    /// Returns the integer part and eight decimals. Integer arithmetic keeps every digit exact.
    pub(crate) fn to_decimal_parts(self) -> (usize, usize) {
        const SCALE: u128 = 100_000_000;
        let scaled = (8 * (self.roots as u128 * SCALE).pow(2)).isqrt().div_ceil(2);
        (self.units + (scaled / SCALE) as usize, (scaled % SCALE) as usize)
    }

    /// The nearest float.
    pub fn to_f64(self) -> f64 {
        self.units as f64 + self.roots as f64 * std::f64::consts::SQRT_2
    }
}

impl From<usize> for Length {
    fn from(steps: usize) -> Self {
        Self { units: steps, roots: 0 }
    }
}

impl Ord for Length {
    fn cmp(&self, other: &Self) -> Ordering {
        let signed_square = |a: usize, b: usize| (a as i128 - b as i128) * a.abs_diff(b) as i128;
        signed_square(self.units, other.units).cmp(&(2 * signed_square(other.roots, self.roots)))
    }
}

impl PartialOrd for Length {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.roots, self.to_decimal_parts()) {
            (0, _) => self.units.fmt(f),
            (_, (integer, decimals)) => write!(f, "{integer}.{decimals:08}"),
        }
    }
}

impl serde::Serialize for Length {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.roots {
            0 => self.units.serialize(serializer),
            _ => ((self.to_f64() * 1e8).round() / 1e8).serialize(serializer),
        }
    }
}
