//! The only parser of cell coordinates: in flags, queries, records, answers and header lines.

use std::fmt;
use std::str::FromStr;

use crate::maze::{Cell, Grid};
use crate::notation::Notation;

/// A cell as it was written, in some [`Notation`]. A negative number counts from the end, so
/// `-1,-1` is the bottom right cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position(pub [isize; 2]);

/// Text that is not two integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a cell is two numbers with a comma between them, as in 3,4")]
pub struct PositionError;

impl Position {
    /// The cell at this position, which may be outside `grid`.
    pub fn in_grid(self, grid: &Grid, notation: Notation) -> Cell {
        self.in_size(grid.rows(), grid.cols(), notation)
    }

    /// Like [`Self::in_grid`], for a grid of `rows` by `cols` cells.
    pub(crate) fn in_size(self, rows: usize, cols: usize, notation: Notation) -> Cell {
        let first_index = isize::from(notation.one_based);
        let count_from_end = |index: isize, end: usize| {
            let wrapped = index.saturating_add_unsigned(end);
            if index < 0 && wrapped >= first_index { wrapped } else { index }
        };
        let end = notation.show(Cell::new(rows, cols));
        notation.to_cell([count_from_end(self.0[0], end.row), count_from_end(self.0[1], end.col)])
    }

    /// Converts a position in the default notation to `notation`.
    pub(super) fn to_notation(self, notation: Notation) -> Self {
        let shift =
            |index: isize| index.saturating_add(isize::from(notation.one_based && index >= 0));
        let [row, col] = self.0.map(shift);
        Self(if notation.xy { [col, row] } else { [row, col] })
    }

    /// Parses `3,4`, `( 3 , 4 )`, `(3 4)` or `[3.0, 4.0]` at the start of `text`, and returns the
    /// rest too.
    pub(crate) fn parse_prefix(text: &str) -> Option<(Self, &str)> {
        let after_bracket = text.strip_prefix(['(', '[']);
        let is_bracketed = after_bracket.is_some();
        let (first, rest) = parse_integer_prefix(after_bracket.unwrap_or(text).trim_start())?;
        let rest = rest.trim_start();
        let rest = rest.strip_prefix(',').or(is_bracketed.then_some(rest))?;
        let (second, mut rest) = parse_integer_prefix(rest.trim_start())?;
        if is_bracketed {
            rest = rest.trim_start().strip_prefix([')', ']'])?;
        }
        Some((Self([first, second]), rest))
    }
}

impl FromStr for Position {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Self, PositionError> {
        match Self::parse_prefix(text.trim()) {
            Some((position, "")) => Ok(position),
            _ => Err(PositionError),
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.0[0], self.0[1])
    }
}

/// Parses `3`, `-3` or `3.0` at the start of `text`, and returns the rest too.
pub(crate) fn parse_integer_prefix(text: &str) -> Option<(isize, &str)> {
    let sign_length = usize::from(text.starts_with('-'));
    let digit_count = text.bytes().skip(sign_length).take_while(u8::is_ascii_digit).count();
    let (integer, rest) = text.split_at(sign_length + digit_count);
    let rest = rest.strip_prefix(".0").map_or(rest, |rest| rest.trim_start_matches('0'));
    let has_fraction = matches!(rest.as_bytes(), [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]);
    if has_fraction { None } else { Some((integer.parse().ok()?, rest)) }
}

/// Parses all of `field` as an integer, which may end in `.0`.
pub(super) fn parse_integer(field: &str) -> Option<isize> {
    parse_integer_prefix(field).filter(|(_, rest)| rest.is_empty()).map(|(integer, _)| integer)
}

/// Splits a line of numbers at whitespace and punctuation.
pub(super) fn split_fields(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    let is_delimiter = |character: char| {
        character.is_whitespace() || matches!(character, ',' | ';' | '(' | ')' | '[' | ']' | '"')
    };
    text.split(is_delimiter).filter(|field| !field.is_empty())
}
