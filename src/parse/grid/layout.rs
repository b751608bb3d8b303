//! How the cells of a row are written, and where each one is in its line.

use std::ops::Range;

use crate::parse::{Delimiter, Line, Location, Options, normalize_text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub(crate) delimiter: Delimiter,
    /// The number of characters in a cell, if there is no delimiter.
    pub(crate) cell_width: usize,
    /// The number of fields, or else of characters, before the first cell.
    pub(crate) skip_columns: usize,
    /// The number of cells to read from each row. The rest of the line is ignored.
    pub(crate) column_count: Option<usize>,
    /// Whether a space or an empty field is a cell. Short rows are then padded, since editors
    /// trim trailing spaces.
    pub(crate) has_blank_cells: bool,
    /// Whether quotes or brackets show where each row begins and ends.
    pub(crate) is_enclosed: bool,
    /// Whether a comma or semicolon at the end of a row is a cell.
    pub(crate) has_punctuation_cells: bool,
}

impl Layout {
    /// The layout that `options` specify, with `delimiter` as the default delimiter.
    pub(crate) fn new(delimiter: Delimiter, options: &Options) -> Self {
        let has_rule_for_any = |symbols: &[&str]| {
            let weighted = options.symbol_weights.iter().map(|(symbol, _)| symbol);
            let mut named = options.walls.iter().chain(&options.opens).chain(weighted);
            named.any(|symbol| symbols.contains(&symbol.as_str()))
        };
        let delimiter = options.get_specified_delimiter().unwrap_or(delimiter);
        Self {
            delimiter,
            cell_width: options.cell_width.map_or(1, usize::from),
            skip_columns: options.skip_columns.unwrap_or(0),
            column_count: options.column_count.map(usize::from),
            has_blank_cells: delimiter != Delimiter::Whitespace && has_rule_for_any(&[" ", ""]),
            is_enclosed: false,
            has_punctuation_cells: delimiter == Delimiter::None && has_rule_for_any(&[",", ";"]),
        }
    }

    /// The part of `line` that holds cells, and the skipped fields.
    pub(super) fn find_content(self, line: &str) -> &str {
        let mut text = strip_enclosure(line).unwrap_or(line);
        if self.delimiter == Delimiter::None {
            let start = text.char_indices().nth(self.skip_columns);
            text = &text[start.map_or(text.len(), |(offset, _)| offset)..];
        }
        if !self.has_blank_cells && self.skip_columns == 0
            || self.delimiter == Delimiter::Whitespace
        {
            text = text.trim_ascii_start();
        }
        if self.delimiter == Delimiter::Char('|') {
            // The rows of a Markdown table have a pipe at both ends.
            text = text.trim_ascii_end().strip_circumfix('|', '|').unwrap_or(text);
        }
        &text[..self.find_content_end(text.as_bytes())]
    }

    /// The length of `text` without the trailing blanks and delimiters that are not cells.
    #[inline]
    pub(super) fn find_content_end(self, text: &[u8]) -> usize {
        let is_padding = |byte: u8| match (byte, self.has_blank_cells, self.delimiter) {
            (b' ', true, Delimiter::None) => false,
            (b',' | b';', _, Delimiter::None) => !self.has_punctuation_cells,
            (b' ' | b',' | b';' | b'\t', true, Delimiter::Char(delimiter)) => {
                self.is_enclosed && delimiter != '\t'
            }
            (b',' | b';' | 0x1a, ..) => true,
            _ => byte.is_ascii_whitespace(),
        };
        text.iter().rposition(|&byte| !is_padding(byte)).map_or(0, |last| last + 1)
    }

    /// The byte range of each cell in `content`. A delimiter in quotes is part of its field.
    #[inline]
    pub(crate) fn split_fields(self, content: &str) -> impl Iterator<Item = Range<usize>> {
        let mut offset = usize::from(content.is_empty());
        let fields = std::iter::from_fn(move || {
            let rest = content.get(offset..)?;
            let (field, length) = match self.delimiter {
                Delimiter::None => find_fixed_width_field(rest, self.cell_width)?,
                Delimiter::Whitespace => find_delimited_field(rest, None)?,
                Delimiter::Char(delimiter) => find_delimited_field(rest, Some(delimiter))?,
            };
            let start = offset;
            offset += length;
            Some(start + field.start..start + field.end)
        });
        let skipped_count = if self.delimiter == Delimiter::None { 0 } else { self.skip_columns };
        fields.skip(skipped_count).take(self.column_count.unwrap_or(usize::MAX))
    }

    /// The cells of `line` as text.
    pub(crate) fn split_line(self, line: &str) -> impl Iterator<Item = &str> {
        let content = self.find_content(line);
        self.split_fields(content).map(|field| &content[field])
    }

    /// The location of cell `col` of `line`, or of the end of the row if it has fewer cells.
    pub(super) fn locate_cell(self, line: Line<'_>, col: usize) -> Location {
        let text = normalize_text(line.text);
        let content = self.find_content(&text);
        let start = text.substr_range(content).map_or(0, |range| range.start);
        let field = self.split_fields(content).nth(col).unwrap_or(content.len()..content.len());
        let count_characters = |offset: usize| text[..start + offset].chars().count();
        Location::new(line, count_characters(field.start)..count_characters(field.end))
    }
}

/// Finds the symbol in the first `width` characters of `text`, and returns their length too.
/// Padding is dropped, and a repeated character counts once: `##`, `# ` and ` #` are all `#`.
#[inline]
fn find_fixed_width_field(text: &str, width: usize) -> Option<(Range<usize>, usize)> {
    let first_length = text.chars().next()?.len_utf8();
    if width == 1 {
        return Some((0..first_length, first_length));
    }
    let length = text.char_indices().nth(width).map_or(text.len(), |(offset, _)| offset);
    let trimmed = text[..length].trim_ascii();
    let symbol = match trimmed.chars().next() {
        None => &text[..first_length],
        Some(first) if !first.is_ascii_digit() && trimmed.chars().all(|other| other == first) => {
            &trimmed[..first.len_utf8()]
        }
        Some('0' | '1') if trimmed.bytes().all(|byte| byte == trimmed.as_bytes()[0]) => {
            &trimmed[..1]
        }
        Some(_) => trimmed,
    };
    Some((text.substr_range(symbol)?.into(), length))
}

/// Finds the first field of `text` without its padding, and returns the length through the
/// `delimiter` too. `None` stands for any whitespace.
#[inline]
fn find_delimited_field(text: &str, delimiter: Option<char>) -> Option<(Range<usize>, usize)> {
    let is_padding =
        |character: char| character.is_ascii_whitespace() && Some(character) != delimiter;
    let start = text.len() - text.trim_start_matches(is_padding).len();
    let quoted_length = match text.as_bytes()[start..] {
        [quote @ (b'"' | b'\''), ..] => memchr::memchr(quote, &text.as_bytes()[start + 1..]),
        [b'b', b'\'', _, b'\'', ..] => Some(2),
        [] if delimiter.is_none() => return None,
        _ => None,
    };
    let search_start = start + quoted_length.map_or(0, |length| length + 2);
    let is_delimiter = |character: char| {
        Some(character) == delimiter || delimiter.is_none() && is_padding(character)
    };
    let end =
        text[search_start..].find(is_delimiter).map_or(text.len(), |offset| search_start + offset);
    let field = start..start + text[start..end].trim_ascii_end().len();
    Some((field, end + delimiter.map_or(1, char::len_utf8)))
}

/// Returns the text inside the quotes or parentheses that enclose a whole row.
#[inline]
pub(crate) fn strip_enclosure(line: &str) -> Option<&str> {
    let text = line.trim_ascii_start();
    let (open, close) = match text.as_bytes().first()? {
        b'"' => ('"', '"'),
        b'\'' => ('\'', '\''),
        b'(' => ('(', ')'),
        _ => return None,
    };
    let inner = text[1..].trim_end_matches([' ', '\t', ',', ';']).strip_suffix(close)?;
    (!inner.contains(open)).then_some(inner)
}
