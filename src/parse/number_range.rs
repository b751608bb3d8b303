//! The numbers that `--wall`, `--open` and `--weight` name.

/// An inclusive range of numbers. A single number is a range with `min == max`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct NumberRange {
    pub(crate) min: f64,
    pub(crate) max: f64,
}

impl NumberRange {
    pub(crate) const fn from_number(number: f64) -> Self {
        Self { min: number, max: number }
    }

    /// Parses `7`, `-1`, `1.0`, `inf`, `54-83`, `0.5-1` or `-5--1`. Returns `None` for any other
    /// text, for NaN, and if the first bound exceeds the second.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let split_at_hyphen = |(index, _)| {
            Some(Self { min: text[..index].parse().ok()?, max: text[index + 1..].parse().ok()? })
        };
        let range = match text.parse() {
            Ok(number) => Self::from_number(number),
            // A hyphen may also be the sign of a bound or of an exponent, so each one is tried.
            Err(_) => text.match_indices('-').find_map(split_at_hyphen)?,
        };
        (range.min <= range.max).then_some(range)
    }

    pub(crate) fn contains(self, number: f64) -> bool {
        self.min <= number && number <= self.max
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.contains(other.min) || other.contains(self.min)
    }
}

#[cfg(test)]
mod tests {
    use super::NumberRange;

    #[test]
    fn parses_numbers_and_ranges() {
        for (text, min, max) in [
            ("7", 7.0, 7.0),
            ("-1", -1.0, -1.0),
            ("54-83", 54.0, 83.0),
            ("0.5-1", 0.5, 1.0),
            ("-5--1", -5.0, -1.0),
            ("1e-3-1", 0.001, 1.0),
            ("1-inf", 1.0, f64::INFINITY),
        ] {
            assert_eq!(NumberRange::parse(text), Some(NumberRange { min, max }), "{text}");
        }
    }

    #[test]
    fn rejects_symbols_and_reversed_bounds() {
        for text in ["", "-", "--", "#", "a-z", "1-", "9-1", "nan", "1-2-3"] {
            assert_eq!(NumberRange::parse(text), None, "{text}");
        }
    }
}
