//! The cost of entering each cell, from numbers in the grid and from weighted symbols.

use super::builder::TextGrid;
use super::symbol_table::{NUMERIC_WEIGHT, Selector, SymbolTable, parse_number};
use crate::maze::{OutOfMemory, Weight, Weights};
use crate::parse::{ErrorKind, Role};

impl SymbolTable {
    pub(crate) fn has_weights(&self) -> bool {
        self.has_numeric_weights || self.rules.iter().any(|rule| rule.weight.is_some())
    }

    /// Returns true if `code` stands for numbers that are their own weights.
    pub(crate) fn is_numeric_weight(&self, code: u8) -> bool {
        code == NUMERIC_WEIGHT || code.is_ascii_digit() && self.get_weight(code).is_some()
    }

    /// Returns true if a symbol that no rule names is a number, but cannot be its own weight.
    pub(crate) fn is_invalid_weight(&self, name: &str) -> bool {
        self.has_numeric_weights && name.parse::<f64>().is_ok()
    }

    /// Returns the weight that a `field` of several characters gives itself. Single digits, numbers
    /// that a rule names, and numbers that are not positive are symbols instead.
    #[inline]
    pub(super) fn parse_numeric_weight(&self, field: &str) -> Result<Option<Weight>, ErrorKind> {
        if !self.has_numeric_weights || field.len() < 2 {
            return Ok(None);
        }
        let Some(number) = parse_number(field.trim_matches('"')).filter(|&number| number > 0.0)
        else {
            return Ok(None);
        };
        let is_named = |selector: Selector| match selector {
            Selector::Code(code) => parse_number(&self.get_name(code)) == Some(number),
            Selector::Range(range) => range.contains(number),
        };
        if self.rules.iter().any(|rule| is_named(rule.selector)) {
            return Ok(None);
        }
        let invalid = |_| ErrorKind::InvalidWeight(field.into());
        Weight::new(number).map(Some).map_err(invalid)
    }

    /// Returns the weight of `code`, if it has one other than the default.
    pub(crate) fn get_weight(&self, code: u8) -> Option<Weight> {
        let rule_weight = self.find_rules(code).find_map(|rule| rule.weight);
        let is_numeric = self.has_numeric_weights
            && self.get_specified_role(code) == Some(Role::Open)
            && code != b'0';
        rule_weight.or_else(|| {
            Weight::new(parse_number(&self.get_name(code)).filter(|_| is_numeric)?).ok()
        })
    }
}

/// The cells of a grid of numeric weights, at one byte a cell.
pub(super) struct WeightRows {
    codes: Vec<u8>,
    /// The weight of each cell whose code is [`NUMERIC_WEIGHT`], in row-major order.
    values: Vec<Weight>,
    /// The digits that no rule names, and that are not 0, as bits 1 to 9.
    weight_digit_mask: u16,
}

impl WeightRows {
    pub(super) fn new(table: &SymbolTable) -> Self {
        let has_no_rule = |&digit: &u8| table.find_rules(b'0' + digit).next().is_none();
        let weight_digit_mask = (1..=9).filter(has_no_rule).map(|digit| 1 << digit).sum();
        Self { codes: Vec::new(), values: Vec::new(), weight_digit_mask }
    }

    /// Stores a row, and then replaces its weight digits in `codes` with [`NUMERIC_WEIGHT`], so that
    /// the symbol grid needs one bit for them all.
    pub(super) fn push_row(
        &mut self,
        codes: &mut [u8],
        values: &[Weight],
    ) -> Result<(), OutOfMemory> {
        self.codes.try_reserve(codes.len())?;
        self.codes.extend_from_slice(codes);
        self.values.try_reserve(values.len())?;
        self.values.extend_from_slice(values);
        // One pass for each run of weight digits is a loop that the compiler vectorizes.
        let mut digits = self.weight_digit_mask;
        while digits != 0 {
            let first = digits.trailing_zeros() as u8;
            let count = (digits >> first).trailing_ones() as u8;
            for code in codes.iter_mut() {
                *code =
                    if code.wrapping_sub(b'0' + first) < count { NUMERIC_WEIGHT } else { *code };
            }
            digits &= u16::MAX << (first + count);
        }
        Ok(())
    }
}

/// Returns the weights of `text_grid`, or `None` if the options give none.
pub(super) fn build_weights(text_grid: &mut TextGrid) -> Result<Option<Weights>, OutOfMemory> {
    let TextGrid { symbols, table, weight_rows, has_rooms, .. } = text_grid;
    let (codes, values) = match weight_rows.take() {
        Some(rows) => (rows.codes, rows.values),
        None if !table.has_weights() => return Ok(None),
        None if *has_rooms => {
            let tiles = symbols.to_codes()?;
            let room_rows = tiles.chunks(symbols.col_count()).skip(1).step_by(2);
            (room_rows.flat_map(|row| row.iter().skip(1).step_by(2).copied()).collect(), Vec::new())
        }
        None => (symbols.to_codes()?, Vec::new()),
    };
    let mut by_code = [Weight::ONE; 256];
    for code in symbols.symbols.iter().map(|symbol| symbol.code).chain(b'1'..=b'9') {
        by_code[usize::from(code)] = table.get_weight(code).unwrap_or(Weight::ONE);
    }
    if values.is_empty() {
        return Ok(Some(Weights::from_codes(codes, by_code)));
    }
    let mut values = values.into_iter();
    let mut weights = Vec::new();
    weights.try_reserve_exact(codes.len())?;
    weights.extend(codes.iter().map(|&code| match code {
        NUMERIC_WEIGHT => values.next().unwrap_or(Weight::ONE),
        _ => by_code[usize::from(code)],
    }));
    Ok(Some(Weights::from_values(weights)))
}
