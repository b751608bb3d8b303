//! Finds the records in a stream: one per line, pretty-printed, or in one JSON array.

use std::ops::Range;

use serde_json::value::RawValue;

use super::values::skip_brackets;
use super::{locate_value, to_syntax_error};
use crate::parse::{Error, ErrorKind, Line, LineReader, Location, MAX_RECORD_LENGTH, OwnedLine};

/// Returns true for a blank line, a code fence or a comment.
pub(crate) fn is_filler(line: Line<'_>) -> bool {
    let text = line.text.trim_ascii_start();
    !text.starts_with(b"{")
        && (line.is_blank()
            || line.is_fence()
            || text.starts_with(b"# ")
            || text.starts_with(b"//"))
}

/// An element of an array of records.
struct Element {
    range: Range<usize>,
    number: usize,
    column: usize,
}

/// Never reads past a complete record, so that one on a pipe is answered at once.
pub(crate) struct RecordSplitter<'a> {
    lines: LineReader<'a>,
    /// Once a record fills exactly one line, an unbalanced line is a damaged record.
    is_json_lines: bool,
    is_first: bool,
    /// The last top-level value.
    value: OwnedLine,
    /// The records of `value` that were not returned yet, if it is an array of them.
    elements: std::vec::IntoIter<Element>,
}

impl<'a> RecordSplitter<'a> {
    pub(crate) fn new(lines: LineReader<'a>) -> Self {
        let (value, elements) = Default::default();
        Self { lines, is_json_lines: false, is_first: true, value, elements }
    }

    /// Continues a stream that has shown itself to be JSON Lines.
    pub(crate) fn from_json_lines(lines: LineReader<'a>) -> Self {
        Self { is_json_lines: true, is_first: false, ..Self::new(lines) }
    }

    pub(crate) fn is_json_lines(&self) -> bool {
        self.is_json_lines
    }

    /// The unread lines, if each of them is expected to be one record.
    pub(crate) fn get_json_lines(&mut self) -> Option<&mut LineReader<'a>> {
        let is_between_records = self.elements.len() == 0 && !self.lines.is_in_long_line();
        (self.is_json_lines && is_between_records).then_some(&mut self.lines)
    }

    /// Returns true if there is another record, and reading it will not block.
    pub(crate) fn is_ready(&self) -> bool {
        self.elements.len() > 0 || self.is_json_lines && self.lines.is_ready()
    }

    /// Returns the text of the next record, which may be invalid JSON.
    pub(crate) fn next_record(&mut self) -> Option<Result<Line<'_>, Error>> {
        if self.elements.len() == 0 {
            match self.read_value() {
                Ok(true) => {}
                Ok(false) => return None,
                Err(error) if self.is_json_lines || self.is_first => {
                    return Some(Err(self.lines.recover(error)));
                }
                Err(error) => return Some(Err(self.lines.close(error))),
            }
            if !matches!(skip_brackets(&self.value.text), (1, [b'{', ..])) {
                return Some(Ok(self.value.line()));
            }
            match split_array(self.value.line()) {
                Ok(elements) => self.elements = elements.into_iter(),
                Err(error) => return Some(Err(error)),
            }
        }
        let Element { range, number, column } = self.elements.next()?;
        Some(Ok(Line { text: &self.value.text[range], number, column }))
    }

    /// Reads the next top-level value into `self.value`. Returns false at the end of the input.
    fn read_value(&mut self) -> Result<bool, Error> {
        let line = loop {
            match self.lines.next_line()? {
                None => return Ok(false),
                Some(line) if is_filler(line) => {}
                Some(line) => break line,
            }
        };
        self.value.text.clear();
        self.value.text.try_reserve(line.text.len())?;
        self.value.text.extend_from_slice(line.text);
        (self.value.number, self.value.column) = (line.number, line.column);
        self.lines.reset_skipped_line_count();
        self.is_first = false;

        let text = self.value.text.trim_ascii();
        if self.is_json_lines && text != b"{" {
            return Ok(true);
        }
        let mut depth = get_depth_change(text);
        self.is_json_lines = depth == 0 && matches!(text, [b'{' | b'[', ..]);
        let is_array = text.starts_with(b"[");

        while depth > 0
            && let Some(line) = self.lines.next_line()?
        {
            // An unindented object outside an array shows that this record was truncated.
            if line.text.starts_with(b"{") && !is_array {
                self.lines.unread_line();
                break;
            }
            depth += get_depth_change(line.text);
            if self.value.text.len() + line.text.len() > MAX_RECORD_LENGTH {
                let location = Location::from_line(self.value.line());
                return Err(ErrorKind::LineTooLong(MAX_RECORD_LENGTH).at(location));
            }
            self.value.push_line(line.text)?;
            if !line.is_blank() {
                self.lines.reset_skipped_line_count();
            }
        }
        Ok(true)
    }
}

fn split_array(array: Line<'_>) -> Result<Vec<Element>, Error> {
    let records: Vec<&RawValue> =
        serde_json::from_slice(array.text).map_err(|error| to_syntax_error(&error, array))?;
    let mut elements = Vec::new();
    elements.try_reserve_exact(records.len())?;
    // Lines are counted from the previous record, which keeps the total time linear.
    let mut rest = array;
    for record in records {
        let Line { text, number, column } = locate_value(record.get(), rest);
        let range = array.text.subslice_range(text).map_or(0..0, Range::from);
        rest = Line { text: &array.text[range.start..], number, column };
        elements.push(Element { range, number, column });
    }
    Ok(elements)
}

/// The number of brackets that `text` opens, minus those that it closes, outside strings.
fn get_depth_change(text: &[u8]) -> isize {
    let (mut depth, mut is_in_string, mut bytes) = (0, false, text.iter());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'"' => is_in_string = !is_in_string,
            b'{' | b'[' if !is_in_string => depth += 1,
            b'}' | b']' if !is_in_string => depth -= 1,
            _ => {}
        }
    }
    depth
}
