//! Costs as integer keys that have the same order as the exact costs.
//!
//! A cost is `units + roots × √2` in fixed point. For a convergent `p / q` of √2, no fraction with
//! a smaller denominator is between the two, so `units × q + roots × p` has the same order while
//! `roots < q`. That value is multiplied by a tie factor, which leaves the low digits for a count
//! that breaks ties: the broken walls, or else the diagonal moves that cost 1.

use crate::maze::{Cost, CostScale, Grid, MoveRules, TotalCost, Weight, multiply_by_sqrt_2};

/// The sum of two keys must not overflow.
const MAX_KEY: u128 = u128::MAX / 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Metric {
    scale: CostScale,
    encoding: Encoding,
    /// The key of one fixed-point unit.
    unit_key: u128,
    tie_factor: u128,
    /// What a broken wall adds to a key: 1 if it breaks ties, else 0.
    pub(super) wall_key: u128,
    /// What a diagonal move of [`Cost::Unit`] adds to the key of a straight one: 1 or 0.
    diagonal_tie_key: u128,
    /// The keys of turns by 0°, 45°, 90°, 135° and 180°.
    pub(super) turn_keys: [u128; 5],
    max_key: u128,
}

#[derive(Clone, Copy, Debug)]
enum Encoding {
    /// No cost has a multiple of √2.
    Rational,
    /// √2 is replaced by its convergent `p / q`, which is exact.
    Convergent { p: u128, q: u128 },
    /// The exact keys would overflow, so each diagonal move is rounded down, after scaling by
    /// `factor`, which is 10^`extra_decimal_count`. That leaves more than 25 significant digits.
    Rounded { extra_decimal_count: u32, factor: u128 },
}

impl Metric {
    /// The metric for routes that consist of `leg_count` paths without a repeated cell.
    pub(super) fn new(grid: &Grid, rules: MoveRules, leg_count: usize) -> Self {
        let scale = rules.select_scale(grid);
        let turn_costs = rules.list_turn_costs(scale);
        let max_weight = grid.weights().map_or(Weight::ONE, |weights| *weights.range().end());
        let max_move_count = (grid.cell_count() as u128 + 2) * leg_count as u128;
        let max_move_cost = 2 * scale.to_fixed_point(max_weight) + turn_costs[4];
        let max_cost = max_move_cost.saturating_mul(max_move_count);

        let diagonal_cost = rules.diagonals.map(|diagonals| diagonals.cost);
        let (mut encoding, mut factor) = (Encoding::Rational, 1);
        if diagonal_cost == Some(Cost::Octile) {
            (encoding, factor) = select_octile_encoding(max_cost, scale);
        }
        let has_tie_count = rules.wall_budget > 0 || diagonal_cost == Some(Cost::Unit);
        let max_key = max_cost.saturating_mul(factor);
        let breaks_ties = has_tie_count && max_key <= MAX_KEY / max_move_count;
        let tie_factor = if breaks_ties { max_move_count } else { 1 };
        let unit_key = factor * tie_factor;
        Self {
            scale,
            encoding,
            unit_key,
            tie_factor,
            wall_key: u128::from(breaks_ties && rules.wall_budget > 0),
            diagonal_tie_key: u128::from(breaks_ties && rules.wall_budget == 0),
            turn_keys: turn_costs.map(|cost| cost * unit_key),
            max_key: max_key * tie_factor,
        }
    }

    pub(super) fn fits_u64(&self) -> bool {
        self.max_key < u128::from(u64::MAX / 2)
    }

    /// The key of a straight move into a cell of `weight`.
    #[inline]
    pub(super) fn straight_key(&self, weight: Weight) -> u128 {
        self.scale.to_fixed_point(weight) * self.unit_key
    }

    /// The key of a diagonal move into a cell of `weight`.
    #[inline]
    pub(super) fn diagonal_key(&self, weight: Weight) -> u128 {
        match self.encoding {
            Encoding::Rational => self.straight_key(weight) + self.diagonal_tie_key,
            Encoding::Convergent { p, .. } => {
                self.scale.to_fixed_point(weight) * p * self.tie_factor
            }
            Encoding::Rounded { factor, .. } => {
                let scaled = self.scale.to_fixed_point(weight) * factor;
                multiply_by_sqrt_2(scaled).0 * self.tie_factor
            }
        }
    }

    /// The cost that `key` encodes.
    #[inline]
    pub(super) fn decode_key(&self, key: u128) -> TotalCost {
        let value = if self.tie_factor == 1 { key } else { key / self.tie_factor };
        let decimal_count = self.scale.decimal_count;
        match self.encoding {
            Encoding::Rational => TotalCost::new(value, 0, decimal_count),
            Encoding::Convergent { p, q } => {
                // p² = 2q² + 1, so `p - q` is the inverse of `p` modulo `q`.
                let roots = value % q * (p - q) % q;
                TotalCost::new((value - roots * p) / q, roots, decimal_count)
            }
            Encoding::Rounded { extra_decimal_count, .. } => {
                TotalCost::new(value, 0, decimal_count + extra_decimal_count)
            }
        }
    }
}

/// Returns the encoding of costs up to `max_cost`, and its key for one fixed-point unit.
fn select_octile_encoding(max_cost: u128, scale: CostScale) -> (Encoding, u128) {
    let max_factor = (MAX_KEY / max_cost).max(1);
    // Every second convergent, for which p² - 2q² = 1.
    let (mut p, mut q) = (3, 2);
    while q <= max_cost && q <= max_factor {
        (p, q) = (3 * p + 4 * q, 2 * p + 3 * q);
    }
    if q <= max_factor.min(u64::MAX.into()) {
        return (Encoding::Convergent { p, q }, q);
    }
    let extra_decimal_count =
        max_factor.ilog10().min(TotalCost::MAX_DECIMAL_COUNT - scale.decimal_count);
    let factor = 10_u128.pow(extra_decimal_count);
    (Encoding::Rounded { extra_decimal_count, factor }, factor)
}
