//! Turns a line into the codes of its cells.

use fearless_simd::Level;

use super::layout::Layout;
use super::symbol_table::{EMPTY_FIELD, MINUS_ONE, NUMERIC_WEIGHT, SymbolTable};
use crate::maze::Weight;
use crate::parse::simd::{self, reserve_output};
use crate::parse::{Delimiter, Error, Line, normalize_text};

/// With more distinct three-byte characters than this, the scalar code is as fast.
const MAX_SIMD_GLYPHS: usize = 8;

#[derive(Clone)]
pub(crate) struct Splitter {
    pub(crate) layout: Layout,
    pub(crate) table: SymbolTable,
    /// The weights of the last row's cells whose code is [`NUMERIC_WEIGHT`].
    pub(super) weights: Vec<Weight>,
    /// The codes of the last row, and then unused bytes.
    pub(super) codes: Vec<u8>,
    level: Level,
    decoded: Vec<u8>,
    unpadded: Vec<u8>,
}

impl Splitter {
    pub(crate) fn new(layout: Layout, table: SymbolTable, level: Level) -> Self {
        let (codes, decoded, unpadded) = Default::default();
        Self { layout, table, weights: Vec::new(), codes, level, decoded, unpadded }
    }

    /// Splits `line` into [`Self::codes`], and returns the number of cells.
    #[inline]
    pub(crate) fn split(&mut self, line: Line<'_>) -> Result<usize, Error> {
        self.weights.clear();
        match self.split_with_simd(line.text) {
            Some(cell_count) => Ok(cell_count),
            None => self.split_by_field(line),
        }
    }

    /// Returns the codes of `line`, or none if it has an invalid cell.
    pub(crate) fn split_lossy(&mut self, line: Line<'_>) -> &[u8] {
        let cell_count = self.split(line).unwrap_or(0);
        &self.codes[..cell_count]
    }

    /// Splits any row.
    fn split_by_field(&mut self, line: Line<'_>) -> Result<usize, Error> {
        let (text, layout) = (normalize_text(line.text), self.layout);
        self.codes.clear();
        self.codes.try_reserve(text.len() + 1)?;
        for field in layout.split_line(&text) {
            let locate = |col: usize| layout.locate_cell(line, col);
            let code = match self.table.parse_numeric_weight(field) {
                Ok(None) => self.table.intern(field),
                Ok(Some(weight)) => {
                    self.weights.push(weight);
                    Ok(NUMERIC_WEIGHT)
                }
                Err(kind) => Err(kind),
            };
            let code = code.map_err(|kind| kind.at(locate(self.codes.len())))?;
            self.codes.push(if code == EMPTY_FIELD && layout.has_blank_cells {
                b' '
            } else {
                code
            });
        }
        while self.codes.pop_if(|last| *last == EMPTY_FIELD).is_some() {}
        Ok(self.codes.len())
    }

    /// Splits a row whose cells are single characters or `-1`. Returns `None` for any other.
    #[inline]
    fn split_with_simd(&mut self, line: &[u8]) -> Option<usize> {
        let Self { layout, level, .. } = *self;
        if layout.cell_width > 1 || layout.column_count.is_some() {
            return None;
        }
        let mut text = line;
        if !text.is_ascii() {
            let glyphs = Some(&self.table.glyphs).filter(|all| all.len() <= MAX_SIMD_GLYPHS)?;
            let decoded = reserve_output(&mut self.decoded, text.len());
            let length = simd::replace_glyphs(level, text, glyphs, decoded)?;
            text = &decoded[..length];
        }
        text = match text.trim_ascii_start() {
            [b'"', inner @ .., b'"'] if !inner.contains(&b'"') && layout.is_enclosed => inner,
            [b'"' | b'\'' | b'(', ..] => return None,
            _ => text,
        };
        if layout.delimiter == Delimiter::None {
            text = text.get(layout.skip_columns..)?;
        } else if layout.skip_columns > 0 {
            return None;
        }
        if !layout.has_blank_cells && layout.skip_columns == 0 {
            text = text.trim_ascii_start();
        }
        text = &text[..layout.find_content_end(text)];

        let codes = reserve_output(&mut self.codes, text.len());
        let delimiter = match layout.delimiter {
            Delimiter::None => {
                codes[..text.len()].copy_from_slice(text);
                return Some(text.len());
            }
            Delimiter::Whitespace if text.get(1) == Some(&b'\t') => b'\t',
            Delimiter::Whitespace => b' ',
            Delimiter::Char(delimiter) => u8::try_from(delimiter).ok().filter(u8::is_ascii)?,
        };
        if text.get(1) == Some(&delimiter) && simd::strip_delimiters(level, text, delimiter, codes)
        {
            return Some(text.len().div_ceil(2));
        } else if layout.has_blank_cells || memchr::memchr2(b'\n', b'\'', text).is_some() {
            return None;
        } else if layout.delimiter == Delimiter::Whitespace {
            let (length, is_separated) = simd::remove_blanks(level, text, MINUS_ONE, codes);
            return is_separated.then_some(length);
        }
        let unpadded = reserve_output(&mut self.unpadded, text.len());
        let (length, _) = simd::remove_blanks(level, text, MINUS_ONE, unpadded);
        simd::strip_delimiters(level, &unpadded[..length], delimiter, codes)
            .then(|| length.div_ceil(2))
    }
}
