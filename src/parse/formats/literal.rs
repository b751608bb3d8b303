//! Array literals of JSON, Python, NumPy, C, Java, Rust and MATLAB. The innermost brackets make
//! the rows, or else strings or semicolons do.
//!
//! ```text
//! int maze[2][3] = {{5, 0, 1},      maze = ["S.#",
//!                   {1, 0, 8}};             "#.E"]
//! ```

use memchr::{memchr, memchr2, memchr3, memmem};

use super::literal_syntax::{
    find_opening, find_row_end, is_comment, is_matrix, is_opening_bracket, measure_array_call,
    measure_prefix, parse_declared_size, unescape,
};
use crate::parse::grid::SymbolTable;
use crate::parse::input::MAX_LINE_LENGTH;
use crate::parse::labels::parse_labels;
use crate::parse::preview::{LineKind, LinePreview};
use crate::parse::{Error, ErrorKind, Line, LineReader, Location, OwnedLine, normalize_text};

/// Text that is not a valid 2-D array.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum LiteralError {
    #[error("the array ends with {depth} unclosed bracket{}; it may be truncated", if *depth > 1 { "s" } else { "" })]
    UnclosedBracket { depth: usize },
    #[error("the quote `{quote}` is never closed")]
    UnclosedQuote { quote: char },
    #[error("a second array; keep one maze in a file, or use JSON Lines")]
    SecondArray,
    #[error("one pair of brackets holds several lines; give each row its own pair")]
    OneDimensional,
    #[error("the array has {depth} dimensions, expected 2; give one maze, or one on each line")]
    TooManyDimensions { depth: usize },
    #[error("this row has no brackets, unlike the others")]
    RowWithoutBrackets,
    #[error("this text is between the rows of an array; move it into a row, or remove it")]
    TextBetweenRows,
    #[error("expected a row, found a key; give a JSON record with the key `maze`")]
    UnexpectedKey,
}

impl LiteralError {
    fn at(self, line: Line<'_>) -> Error {
        ErrorKind::from(self).at(Location::from_line(line))
    }
}

/// Returns true if a literal opens on `line`.
pub(crate) fn is_opening_line(line: &LinePreview, table: &SymbolTable) -> bool {
    find_opening(line.text.as_bytes(), table).is_some()
}

/// What surrounds the rows of a literal.
#[derive(Default)]
pub(crate) struct Surroundings {
    /// The rows and columns that a C declaration states.
    pub(crate) declared_size: Option<(usize, usize)>,
    pub(crate) footer: Vec<OwnedLine>,
}

type OnRow<'a> = &'a mut dyn FnMut(Line<'_>) -> Result<(), Error>;

/// Calls `on_row` with each row of one array, up to `max_row_count` times.
pub(crate) fn read_rows(
    lines: &mut LineReader<'_>,
    table: &SymbolTable,
    max_row_count: usize,
    on_row: OnRow<'_>,
) -> Result<Surroundings, Error> {
    let (mut scanner, mut declared_size) = (Scanner::default(), None);
    while scanner.row_count < max_row_count
        && let Some(line) = lines.next_line()?
    {
        let opening = if scanner.depth > 0 { Some(0) } else { find_opening(line.text, table) };
        let is_row = || {
            matches!(LinePreview::new(line, table).kind, LineKind::Mixed | LineKind::Integers(_))
        };
        let mut offset = match opening {
            Some(0)
                if scanner.is_complete()
                    && !scanner.footer.iter().any(|line| declares_endpoint(&line.text)) =>
            {
                // The footer so far is the header of the next array.
                lines.unread_line();
                scanner.footer.clear();
                break;
            }
            Some(_) if scanner.is_complete() => return Err(LiteralError::SecondArray.at(line)),
            Some(offset) => offset,
            None if scanner.is_nested || is_comment(line.text.trim_ascii()) || !is_row() => {
                scanner.footer.push(line.try_to_owned()?);
                continue;
            }
            None => return Err(LiteralError::RowWithoutBrackets.at(line)),
        };
        declared_size = declared_size.or_else(|| parse_declared_size(&line.text[..offset]));
        let previous_row_count = scanner.row_count;
        while offset < line.text.len() && scanner.row_count < max_row_count {
            offset += scanner.scan_token(line.offset_by(offset), on_row)?;
        }
        if scanner.row_count > previous_row_count
            || scanner.wrapped_row.is_some() && !line.is_blank()
        {
            lines.reset_skipped_line_count();
        }
    }
    match scanner {
        Scanner { row_count, .. } if row_count == max_row_count => Ok(Surroundings::default()),
        Scanner { depth: depth @ 1.., .. } => Err(LiteralError::UnclosedBracket { depth }.into()),
        Scanner { row_count: 1, one_dimensional_error: Some(error), .. } => Err(error),
        Scanner { footer, .. } => Ok(Surroundings { declared_size, footer }),
    }
}

fn declares_endpoint(line: &[u8]) -> bool {
    parse_labels(&normalize_text(&line[..line.len().min(256)])).position_count() > 0
}

/// Finds the rows between the brackets.
#[derive(Default)]
struct Scanner {
    row_count: usize,
    depth: usize,
    follows_opening_bracket: bool,
    /// A row whose closing bracket is on a later line.
    wrapped_row: Option<OwnedLine>,
    /// Whether a bracket that holds rows was opened. When it closes, the array is complete.
    is_nested: bool,
    /// Whether rows end at a semicolon or with their line, and `%` begins a comment, as in MATLAB.
    is_matrix: bool,
    /// Whether the current row is in `array(…)`, whose parenthesis adds no dimension.
    is_in_call: bool,
    /// The error for a first row that spans lines, if it remains the only row.
    one_dimensional_error: Option<Error>,
    footer: Vec<OwnedLine>,
}

impl Scanner {
    fn is_complete(&self) -> bool {
        self.depth == 0 && self.is_nested
    }

    /// Reads one bracket, comment or row from the `rest` of a line, and returns its length.
    fn scan_token(&mut self, rest: Line<'_>, on_row: OnRow<'_>) -> Result<usize, Error> {
        let text = rest.text;
        // In `[#, .]`, the `#` is a cell.
        let starts_comment = || {
            is_comment(text)
                && (!self.follows_opening_bracket || memchr3(b']', b'}', b')', text).is_none())
        };
        Ok(match text[0] {
            _ if self.wrapped_row.is_some() => self.scan_cells(rest, on_row)?,
            b' ' | b'\t' | b';' => 1,
            b',' if !self.follows_opening_bracket => 1,
            // This skips arguments such as `dtype=int8`.
            _ if self.is_in_call && self.depth == 1 && !self.follows_opening_bracket => {
                self.is_in_call = false;
                memchr(b')', text).map_or(text.len(), |end| end + 1)
            }
            b']' | b'}' | b')' if self.depth > 0 => {
                (self.depth, self.follows_opening_bracket) = (self.depth - 1, false);
                1
            }
            _ if text.starts_with(b"/*") => {
                memmem::find(text, b"*/").map_or(text.len(), |end| end + 2)
            }
            _ if starts_comment() || self.is_matrix && text[0] == b'%' => text.len(),
            _ if self.is_complete() => {
                if memchr2(b'[', b'{', text).is_some() && !declares_endpoint(text) {
                    return Err(LiteralError::SecondArray.at(rest));
                }
                self.footer.push(rest.try_to_owned()?);
                text.len()
            }
            byte if is_opening_bracket(byte) => {
                self.is_nested |= self.depth > 0;
                (self.depth, self.follows_opening_bracket) = (self.depth + 1, true);
                1
            }
            _ if let length @ 1.. = measure_prefix(text) => length,
            _ if let length @ 1.. = measure_array_call(text) => {
                (self.is_in_call, self.follows_opening_bracket) = (true, true);
                length
            }
            quote @ (b'"' | b'\'') if self.is_row_string(text) => {
                let unclosed = || LiteralError::UnclosedQuote { quote: quote.into() }.at(rest);
                let length = 2 + memchr(quote, &text[1..]).ok_or_else(unclosed)?;
                if text[length..].trim_ascii_start().starts_with(b":") {
                    return Err(LiteralError::UnexpectedKey.at(rest));
                }
                self.is_nested = true;
                self.emit_row(Line { text: &text[..length], ..rest }, on_row)?
            }
            _ if self.depth == 1
                && (self.is_matrix || self.follows_opening_bracket && is_matrix(text)) =>
            {
                (self.is_matrix, self.is_nested) = (true, true);
                let length = memchr3(b';', b']', b'%', text).unwrap_or(text.len());
                self.emit_row(Line { text: &text[..length], ..rest }, on_row)?
            }
            _ if self.follows_opening_bracket => self.scan_cells(rest, on_row)?,
            b'.' => return Err(ErrorKind::ElidedArray.at(Location::from_line(rest))),
            _ => return Err(LiteralError::TextBetweenRows.at(rest)),
        })
    }

    /// Strings directly inside the outer bracket are rows, but `'#'` is a cell.
    fn is_row_string(&self, text: &[u8]) -> bool {
        let length = memchr(text[0], &text[1..]).unwrap_or(0);
        let is_character = length == 1 && text[0] == b'\'';
        self.depth == 1 && (!self.follows_opening_bracket || !is_character)
            || text[1 + length..].starts_with(b"\":")
    }

    /// Reads cells up to a closing bracket or the end of the line, and returns their length.
    fn scan_cells(&mut self, rest: Line<'_>, on_row: OnRow<'_>) -> Result<usize, Error> {
        let end = find_row_end(rest.text);
        let cells = Line { text: &rest.text[..end.unwrap_or(rest.text.len())], ..rest };
        match &mut self.wrapped_row {
            Some(row) if row.text.len() + cells.text.len() > MAX_LINE_LENGTH => {
                return Err(
                    ErrorKind::LineTooLong(MAX_LINE_LENGTH).at(Location::from_line(row.line()))
                );
            }
            Some(row) => row.push_line(cells.text)?,
            None if end.is_none() => self.wrapped_row = Some(cells.try_to_owned()?),
            None => return self.emit_row(cells, on_row),
        }
        if let Some(row) = self.wrapped_row.take_if(|_| end.is_some()) {
            if self.depth == 1 && self.row_count == 0 && row.text.trim_ascii().contains(&b'\n') {
                self.one_dimensional_error = Some(LiteralError::OneDimensional.at(row.line()));
            }
            self.emit_row(row.line(), on_row)?;
        }
        Ok(cells.text.len())
    }

    /// Calls `on_row` with `row`, and returns its length.
    fn emit_row(&mut self, row: Line<'_>, on_row: OnRow<'_>) -> Result<usize, Error> {
        if self.depth > 2 {
            return Err(LiteralError::TooManyDimensions { depth: self.depth }.at(row));
        }
        (self.row_count, self.follows_opening_bracket) = (self.row_count + 1, false);
        let unescaped = memchr(b'\\', row.text).and_then(|_| unescape(row.text));
        on_row(Line { text: unescaped.as_ref().map_or(row.text, |text| text.as_bytes()), ..row })?;
        Ok(row.text.len())
    }
}
