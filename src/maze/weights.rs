//! The cost of entering each cell.

use std::collections::HashMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;
use std::str::FromStr;

/// The cost of entering a cell or of turning: a number from 0 to [`Weight::MAX`].
///
/// ```
/// use maze_bfs::Weight;
///
/// assert_eq!("2.5".parse(), Weight::new(2.5));
/// assert!(Weight::new(-1.0).is_err());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Weight(f64);

/// Why a value is not a valid [`Weight`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WeightError {
    /// The text is not a number, or the value is NaN.
    #[error("a cost must be a number, found `{}`", .0.escape_debug())]
    NotANumber(String),
    /// The value is less than 0.
    #[error("a cost cannot be negative, found {0}")]
    Negative(String),
    /// The value is infinite or exceeds [`Weight::MAX`].
    #[error("a cost must be finite and at most 1e18, found {0}")]
    TooLarge(String),
    /// The text is an integer that an `f64` would round.
    #[error("a cost can have at most 15 significant digits, found {0}")]
    TooManyDigits(String),
}

impl Weight {
    /// A cost of 0.
    pub const ZERO: Self = Self(0.0);
    /// The weight of a cell that has no other.
    pub const ONE: Self = Self(1.0);
    /// The largest weight, 10^18. The limit keeps every total within 128-bit fixed point.
    pub const MAX: Self = Self(1e18);

    /// Validates `value`.
    ///
    /// # Errors
    ///
    /// If `value` is NaN, negative, or greater than [`Self::MAX`].
    #[inline]
    pub fn new(value: f64) -> Result<Self, WeightError> {
        if (0.0..=Self::MAX.0).contains(&value) {
            // `abs` maps -0.0 to 0.0, so that equal weights have equal bits.
            Ok(Self(value.abs()))
        } else if value < 0.0 {
            Err(WeightError::Negative(value.to_string()))
        } else if value.is_nan() {
            Err(WeightError::NotANumber(value.to_string()))
        } else {
            Err(WeightError::TooLarge(format!("{value:e}")))
        }
    }

    /// The value.
    #[inline]
    pub fn get(self) -> f64 {
        self.0
    }

    pub(super) fn halved(self) -> Self {
        Self(self.0 / 2.0)
    }

    /// The smallest number of decimals, from `min_count` to [`MAX_DIGIT_COUNT`], that represents
    /// this weight without rounding.
    #[inline]
    pub(super) fn count_decimals(self, min_count: u32) -> u32 {
        if self.0 as i64 as f64 == self.0 {
            return min_count;
        }
        let is_exact = |&count: &u32| {
            let factor = POWERS_OF_TEN[count as usize];
            (self.0 * factor).round() / factor == self.0
        };
        (min_count..MAX_DIGIT_COUNT).find(is_exact).unwrap_or(MAX_DIGIT_COUNT)
    }
}

/// The number of decimal digits in the fixed-point form of a weight. A sum of 2^36 of them fits in
/// a `u128`.
pub(super) const MAX_DIGIT_COUNT: u32 = 27;

const POWERS_OF_TEN: [f64; MAX_DIGIT_COUNT as usize] = {
    let mut powers = [1.0; _];
    let mut exponent = 0;
    while exponent < powers.len() {
        powers[exponent] = 10_u128.pow(exponent as u32) as f64;
        exponent += 1;
    }
    powers
};

impl From<u32> for Weight {
    fn from(value: u32) -> Self {
        Self(value.into())
    }
}

impl FromStr for Weight {
    type Err = WeightError;

    fn from_str(text: &str) -> Result<Self, WeightError> {
        let value = text.parse().map_err(|_| WeightError::NotANumber(text.to_owned()))?;
        let weight = Self::new(value)?;
        let may_be_rounded = value >= (1_u64 << f64::MANTISSA_DIGITS) as f64;
        if may_be_rounded && text.parse().is_ok_and(|integer: u64| integer != value as u64) {
            return Err(WeightError::TooManyDigits(text.to_owned()));
        }
        Ok(weight)
    }
}

impl fmt::Display for Weight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Eq for Weight {}

impl Ord for Weight {
    /// Non-negative floats have the same order as their bits.
    #[inline]
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.0.to_bits().cmp(&other.0.to_bits())
    }
}

impl PartialOrd for Weight {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Weight {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.to_bits().hash(state);
    }
}

/// A weight for each cell of a [`Grid`](super::Grid), in row-major order. It takes one byte per
/// cell for up to 256 distinct weights, and eight otherwise.
///
/// ```
/// use maze_bfs::{Cell, Grid, Weight, Weights};
///
/// let mut grid = Grid::from_fn(2, 2, |_| true)?;
/// grid.set_weights(Weights::from_values([1, 9, 2, 1].map(Weight::from).into()))?;
/// assert_eq!(grid.weight(Cell::new(0, 1)), Weight::from(9));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Weights {
    storage: WeightStorage,
    range: RangeInclusive<Weight>,
    decimal_count: u32,
}

#[derive(Clone, Debug)]
pub(crate) enum WeightStorage {
    /// Each cell's code is an index into `table`.
    Indexed {
        codes: Vec<u8>,
        table: Box<[Weight; 256]>,
    },
    Dense(Vec<Weight>),
}

/// The number of weights differs from the number of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the grid has {cell_count} cells, but there are {weight_count} weights")]
pub struct WeightCountError {
    /// The number of cells in the grid.
    pub cell_count: usize,
    /// The number of weights.
    pub weight_count: usize,
}

impl Weights {
    /// The weights `table[code]` for each of `codes`. Entries of `table` that no open cell uses
    /// should be [`Weight::ONE`], because they count toward [`Self::range`].
    pub fn from_codes(codes: Vec<u8>, table: [Weight; 256]) -> Self {
        Self::new(WeightStorage::Indexed { codes, table: Box::new(table) })
    }

    /// The weights `values`. The value for a wall is ignored, except by [`Self::range`].
    pub fn from_values(values: Vec<Weight>) -> Self {
        Self::new(index_values(&values).unwrap_or(WeightStorage::Dense(values)))
    }

    fn new(storage: WeightStorage) -> Self {
        let values = match &storage {
            WeightStorage::Indexed { table, .. } => &table[..],
            WeightStorage::Dense(values) => values,
        };
        let (mut min, mut max, mut decimal_count) = (Weight::ONE, Weight::ONE, 0);
        for &weight in values {
            (min, max) = (min.min(weight), max.max(weight));
            decimal_count = weight.count_decimals(decimal_count);
        }
        Self { storage, range: min..=max, decimal_count }
    }

    /// A range that contains 1 and every weight.
    pub fn range(&self) -> RangeInclusive<Weight> {
        self.range.clone()
    }

    pub(super) fn cell_count(&self) -> usize {
        match &self.storage {
            WeightStorage::Indexed { codes, .. } => codes.len(),
            WeightStorage::Dense(values) => values.len(),
        }
    }

    /// The weight at the row-major `index`.
    #[inline]
    pub(crate) fn get(&self, index: usize) -> Weight {
        match &self.storage {
            WeightStorage::Indexed { codes, table } => table[usize::from(codes[index])],
            WeightStorage::Dense(values) => values[index],
        }
    }

    pub(crate) fn storage(&self) -> &WeightStorage {
        &self.storage
    }

    /// The number of decimals that represents every weight.
    pub(super) fn decimal_count(&self) -> u32 {
        self.decimal_count
    }
}

/// Compares the weights, whatever their storage.
impl PartialEq for Weights {
    fn eq(&self, other: &Self) -> bool {
        self.cell_count() == other.cell_count()
            && (0..self.cell_count()).all(|index| self.get(index) == other.get(index))
    }
}

impl Eq for Weights {}

impl Hash for Weights {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (0..self.cell_count()).for_each(|index| self.get(index).hash(state));
    }
}

/// Encodes `values` at one byte each. Returns `None` if more than 256 are distinct, or if the
/// allocation fails.
fn index_values(values: &[Weight]) -> Option<WeightStorage> {
    let mut codes = Vec::new();
    codes.try_reserve_exact(values.len()).ok()?;
    let mut table = Box::new([Weight::ONE; 256]);
    let mut code_by_weight = HashMap::new();
    // A direct-mapped cache avoids nearly every lookup in `code_by_weight`.
    let mut cache: [Option<(Weight, u8)>; 1024] = [None; _];
    for &weight in values {
        let hash = weight.0.to_bits().wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let cache_entry = &mut cache[(hash >> 54) as usize];
        let code = match *cache_entry {
            Some((cached_weight, code)) if cached_weight.cmp(&weight).is_eq() => code,
            _ => {
                let next_code = code_by_weight.len();
                let code = u8::try_from(*code_by_weight.entry(weight).or_insert(next_code)).ok()?;
                table[usize::from(code)] = weight;
                *cache_entry = Some((weight, code));
                code
            }
        };
        codes.push(code);
    }
    Some(WeightStorage::Indexed { codes, table })
}

#[cfg(test)]
mod tests {
    use std::assert_matches;

    use super::*;

    #[test]
    fn invalid_weights_are_rejected() {
        let parse = |text: &str| text.parse::<Weight>();
        assert_matches!(parse("-0.5"), Err(WeightError::Negative(_)));
        assert_matches!(parse("nan"), Err(WeightError::NotANumber(_)));
        assert_matches!(parse("1,5"), Err(WeightError::NotANumber(_)));
        assert_matches!(parse("inf"), Err(WeightError::TooLarge(_)));
        assert_matches!(parse("2e18"), Err(WeightError::TooLarge(_)));
        assert_matches!(parse("9007199254740993"), Err(WeightError::TooManyDigits(_)));
        assert_eq!(parse("1000000000000000000"), Ok(Weight::MAX));
        assert_eq!(parse("-0").map(|weight| weight.to_string()), Ok("0".into()));
    }

    #[test]
    fn up_to_256_distinct_weights_take_one_byte_each() {
        for (distinct_count, is_indexed) in [(256, true), (257, false)] {
            let values: Vec<Weight> = (0..1000).map(|n| (n % distinct_count).into()).collect();
            let weights = Weights::from_values(values.clone());
            assert_eq!(matches!(weights.storage, WeightStorage::Indexed { .. }), is_indexed);
            assert_eq!((0..1000).map(|index| weights.get(index)).collect::<Vec<_>>(), values);
            assert_eq!(weights.range(), Weight::ZERO..=Weight::from(distinct_count - 1));
        }
    }
}
