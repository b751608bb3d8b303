//! Exact sums of weights.

use std::cmp::Ordering;
use std::fmt;

use super::weights::MAX_DIGIT_COUNT;
use super::{Length, Weight};

/// The fractional part of √2, times 2^128.
const SQRT_2_FRACTION: u128 = 0x6a09_e667_f3bc_c908_b2fb_1366_ea95_7d3e;

/// Returns the integer part of `value` × √2, and its fractional part times 2^128.
#[inline]
pub(crate) fn multiply_by_sqrt_2(value: u128) -> (u128, u128) {
    let (fraction, carry) = value.carrying_mul(SQRT_2_FRACTION, 0);
    (value + carry, fraction)
}

/// A decimal fixed-point format, in which sums of weights are exact: 0.1 + 0.2 equals 0.3.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CostScale {
    pub(crate) decimal_count: u32,
    /// 10^`decimal_count`, the fixed-point form of 1.
    factor: u128,
    float_factor: f64,
}

impl CostScale {
    /// The format with `decimal_count` decimals, or with fewer if `max_weight` would then have
    /// more than [`MAX_DIGIT_COUNT`] digits.
    pub(super) fn new(decimal_count: u32, max_weight: Weight) -> Self {
        let integer_digit_count = (max_weight.get() as u64).max(1).ilog10() + 1;
        let decimal_count = decimal_count.min(MAX_DIGIT_COUNT - integer_digit_count);
        let factor = 10_u128.pow(decimal_count);
        Self { decimal_count, factor, float_factor: factor as f64 }
    }

    #[inline]
    pub(crate) fn to_fixed_point(self, weight: Weight) -> u128 {
        // Scaling the two parts separately keeps a large integer part exact.
        let integer = weight.get() as i64;
        let fraction = (weight.get() - integer as f64) * self.float_factor;
        // The conversion to `i64` is one instruction, and that to `u128` a function call.
        let fraction = if self.decimal_count <= 18 {
            (fraction + 0.5) as i64 as u128
        } else {
            (fraction + 0.5) as u128
        };
        u128::from(integer as u64) * self.factor + fraction
    }
}

/// The cost of a path, with weights and turns: a decimal number plus a decimal multiple of √2.
/// Totals compare exactly. An integer displays as such, and any other total with eight decimals.
///
/// ```
/// use maze_bfs::{Length, TotalCost};
///
/// let diagonal = TotalCost::from(Length { units: 0, roots: 70 });
/// assert!(diagonal < TotalCost::from(99));
/// assert_eq!(diagonal.to_string(), "98.99494937");
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct TotalCost {
    /// The value is (`units` + `roots` × √2) / 10^`decimal_count`.
    units: u128,
    roots: u128,
    decimal_count: u32,
}

impl TotalCost {
    /// The most decimals for which [`Self::to_decimal_parts`] cannot overflow.
    pub(crate) const MAX_DECIMAL_COUNT: u32 = 30;

    /// The total (`units` + `roots` × √2) / 10^`decimal_count`.
    #[inline]
    pub(crate) fn new(units: u128, roots: u128, decimal_count: u32) -> Self {
        Self { units, roots, decimal_count }
    }

    /// Whether the total has no fractional part.
    #[inline]
    pub fn is_integer(self) -> bool {
        self.roots == 0 && (self.decimal_count == 0 || self.units.is_multiple_of(self.divisor()))
    }

    /// The total as a float.
    pub fn to_f64(self) -> f64 {
        (self.units as f64 + self.roots as f64 * std::f64::consts::SQRT_2) / self.divisor() as f64
    }

    /// The same value as a [`Length`], if both of its coefficients are integers that fit.
    #[inline]
    pub fn to_length(self) -> Option<Length> {
        let to_integer = |value: u128| match self.divisor() {
            1 => usize::try_from(value).ok(),
            divisor if value.is_multiple_of(divisor) => usize::try_from(value / divisor).ok(),
            _ => None,
        };
        Some(Length { units: to_integer(self.units)?, roots: to_integer(self.roots)? })
    }

    #[inline]
    fn divisor(self) -> u128 {
        10_u128.pow(self.decimal_count)
    }

    /// The integer part and the first eight decimals, rounded half up.
    pub(crate) fn to_decimal_parts(self) -> (u128, u32) {
        const SCALE: u128 = 100_000_000;
        let (root_integer, root_fraction) = multiply_by_sqrt_2(self.roots);
        let (scaled, divisor) = (self.units + root_integer, self.divisor());
        // One more bit than the eight decimals need decides the rounding.
        let doubled_fraction = ((root_fraction >> 64) * 2 * SCALE) >> 64;
        // A 128-bit division is slow, and integer weights need none.
        let (integer, doubled_decimals) = match self.decimal_count {
            0 => (scaled, doubled_fraction as u64),
            _ => (
                scaled / divisor,
                ((scaled % divisor * 2 * SCALE + doubled_fraction) / divisor) as u64,
            ),
        };
        let decimals = doubled_decimals.div_ceil(2);
        (integer + u128::from(decimals / SCALE as u64), (decimals % SCALE as u64) as u32)
    }

    /// `units` and `roots` with `decimal_count` decimals, or `None` on overflow.
    fn rescale(self, decimal_count: u32) -> Option<(i128, i128)> {
        let factor = 10_u128.pow(decimal_count - self.decimal_count);
        let multiply = |value: u128| i128::try_from(value.checked_mul(factor)?).ok();
        Some((multiply(self.units)?, multiply(self.roots)?))
    }
}

impl From<Length> for TotalCost {
    #[inline]
    fn from(length: Length) -> Self {
        Self::new(length.units as u128, length.roots as u128, 0)
    }
}

impl From<usize> for TotalCost {
    #[inline]
    fn from(step_count: usize) -> Self {
        Self::new(step_count as u128, 0, 0)
    }
}

impl std::ops::Add for TotalCost {
    type Output = Self;

    /// Saturates on overflow, which only totals of unrelated grids can cause.
    fn add(self, other: Self) -> Self {
        let decimal_count = self.decimal_count.max(other.decimal_count);
        let add = |left: u128, right: u128| {
            let scale = |total: Self| 10_u128.pow(decimal_count - total.decimal_count);
            left.saturating_mul(scale(self)).saturating_add(right.saturating_mul(scale(other)))
        };
        Self::new(add(self.units, other.units), add(self.roots, other.roots), decimal_count)
    }
}

impl Ord for TotalCost {
    fn cmp(&self, other: &Self) -> Ordering {
        let decimal_count = self.decimal_count.max(other.decimal_count);
        let (Some(left), Some(right)) = (self.rescale(decimal_count), other.rescale(decimal_count))
        else {
            // Only totals of unrelated grids, of very different magnitude, overflow.
            return self.to_f64().total_cmp(&other.to_f64());
        };
        // Compare `units` with `roots` × √2 by their signs, and then by their 256-bit squares.
        let (units, roots) = (left.0 - right.0, right.1 - left.1);
        let square = |value: i128, factor: u128| {
            let (low, high) = value.unsigned_abs().carrying_mul(value.unsigned_abs() * factor, 0);
            (high, low)
        };
        let by_magnitude = square(units, 1).cmp(&square(roots, 2));
        let by_value = if units < 0 { by_magnitude.reverse() } else { by_magnitude };
        units.signum().cmp(&roots.signum()).then(by_value)
    }
}

impl PartialOrd for TotalCost {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for TotalCost {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for TotalCost {}

impl fmt::Display for TotalCost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_integer() {
            return (self.units / self.divisor()).fmt(f);
        }
        let (integer, decimals) = self.to_decimal_parts();
        write!(f, "{integer}.{decimals:08}")
    }
}

impl serde::Serialize for TotalCost {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !self.is_integer() {
            return serializer.serialize_f64((self.to_f64() * 1e8).round() / 1e8);
        }
        let integer = self.units / self.divisor();
        match u64::try_from(integer) {
            Ok(integer) => serializer.serialize_u64(integer),
            Err(_) => serializer.serialize_u128(integer),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::create_seeded_config;

    #[test]
    fn totals_display_as_integers_or_with_eight_decimals() {
        let format = |units, roots, count| TotalCost::new(units, roots, count).to_string();
        assert_eq!(format(1700, 0, 2), "17");
        assert_eq!(format(1775, 0, 2), "17.75000000");
        assert_eq!(format(1_999_999_999, 0, 9), "2.00000000");
        assert_eq!(format(0, 15, 1), "2.12132034");
        assert_eq!(format(0, 10_u128.pow(20), 0), "141421356237309504880.16887242");
    }

    #[test]
    fn totals_compare_exactly_across_scales() {
        assert_eq!(TotalCost::new(30, 10, 1), TotalCost::new(3, 1, 0));
        let roots = TotalCost::new(0, 10_u128.pow(30), 0);
        let rounded_down = 1_414_213_562_373_095_048_801_688_724_209;
        assert!(TotalCost::new(rounded_down, 0, 0) < roots);
        assert!(TotalCost::new(rounded_down + 1, 0, 0) > roots);
    }

    proptest! {
        #![proptest_config(create_seeded_config(256))]

        #[test]
        fn totals_agree_with_lengths(coefficients in prop::array::uniform4(0..200_usize)) {
            let [units, roots, other_units, other_roots] = coefficients;
            let left = Length { units, roots };
            let right = Length { units: other_units, roots: other_roots };
            prop_assert_eq!(TotalCost::from(left).cmp(&right.into()), left.cmp(&right));
            prop_assert_eq!(TotalCost::from(left).to_string(), left.to_string());
            prop_assert_eq!(TotalCost::from(left).to_length(), Some(left));
        }
    }
}
