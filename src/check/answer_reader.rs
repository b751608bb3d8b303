//! Splits a file into answers: one on each line, except for the multiline forms.

use std::fmt;
use std::io::Read;
use std::ops::Range;

use super::answer::{COST_LABEL, STEP_COUNT_LABEL};
use super::keywords::{
    is_any_of, parse_direction_word, split_list_item, strip_prefix_ignoring_case,
};
use crate::parse::{
    Error, ErrorKind, Line, LineReader, Location, MAX_RECORD_LENGTH, OwnedLine, Position,
};

/// The kind of a line follows from this many of its first bytes.
const PREFIX_LENGTH: usize = 80;

/// An iterator over the answers of an input, as they were written.
///
/// A blank line is an answer of no moves, unless it is below the last answer or next to a
/// multiline answer.
pub struct AnswerReader<'a> {
    lines: LineReader<'a>,
    /// The label of the last line of a `Path:` block.
    last_label: &'static str,
    /// The numbers of blank lines that have been read but not yet returned.
    pending_blank_lines: Range<usize>,
    /// An error that occurred while reading ahead. It follows the current answer.
    pending_error: Option<Error>,
    is_after_block: bool,
}

/// A multiline answer.
#[derive(Clone, Copy)]
enum Block {
    /// `Path:`, the cells and the totals, as `solve` prints them.
    Path,
    /// One cell on each line, with an optional CSV header.
    Cells,
    /// `YES`, a step count and the moves.
    Yes,
    /// Lines such as `Step 1: up` or `1. up`.
    List,
    /// Indented JSON, down to a closing bracket in the first column.
    Json,
}

impl Block {
    fn detect(first_line: &str) -> Option<Self> {
        match first_line {
            "[" | "{" => Some(Self::Json),
            line if strip_prefix_ignoring_case(line, "path:").is_some() => Some(Self::Path),
            line if is_any_of(line, &["row,col", "x,y"]) || is_cell(line) => Some(Self::Cells),
            line if is_any_of(line, &["yes"]) => Some(Self::Yes),
            line => parse_step_number(line).filter(|&number| number < 2).map(|_| Self::List),
        }
    }

    /// Returns true if `line` is certainly the last, so that a pipe need not supply another.
    fn ends_with(self, line: &[u8], last_label: &str) -> bool {
        let trimmed = line.trim_ascii();
        match self {
            Self::Json => matches!(line, b"]" | b"}"),
            Self::Path => {
                let mut suffix_windows =
                    trimmed.windows(last_label.len()).rev().take(PREFIX_LENGTH);
                suffix_windows.any(|window| window.eq_ignore_ascii_case(last_label.as_bytes()))
            }
            Self::Yes => {
                let is_positive_count =
                    trimmed.iter().all(u8::is_ascii_digit) && !matches!(trimmed, b"" | b"0");
                !is_positive_count && !trimmed.eq_ignore_ascii_case(b"yes")
            }
            Self::Cells | Self::List => false,
        }
    }

    /// Returns true if `line` belongs to the block, after `previous_line`.
    fn continues_with(self, previous_line: &[u8], line: &str) -> bool {
        let previous_line = previous_line.trim_ascii();
        match self {
            Self::Json => true,
            Self::Path => {
                previous_line.eq_ignore_ascii_case(b"path:")
                    || [STEP_COUNT_LABEL, COST_LABEL]
                        .iter()
                        .any(|label| strip_prefix_ignoring_case(line, label).is_some())
            }
            Self::Yes => {
                line.parse::<usize>().is_ok() == previous_line.eq_ignore_ascii_case(b"yes")
            }
            Self::Cells => is_cell(line),
            Self::List => parse_step_number(line) > Some(1),
        }
    }
}

fn get_prefix(line: Line<'_>) -> &str {
    let text = line.text.trim_ascii();
    text[..text.len().min(PREFIX_LENGTH)].utf8_chunks().next().map_or("", |chunk| chunk.valid())
}

fn is_cell(text: &str) -> bool {
    let text = text.trim_end_matches([',', ';']);
    text.parse::<Position>().is_ok()
        || text.replace(['\t', ' ', ';'], ",").parse::<Position>().is_ok()
}

/// Returns the number of a list item that is one step, and not a whole answer.
fn parse_step_number(line: &str) -> Option<isize> {
    let (number, text) = split_list_item(line)?;
    let is_step = strip_prefix_ignoring_case(line, "step").is_some()
        || parse_direction_word(text, true).is_some()
        || is_cell(text);
    is_step.then_some(number)
}

impl<'a> AnswerReader<'a> {
    /// If `has_costs`, a `Path:` block may end with a `total cost:` line.
    pub fn new(input: impl Read + Send + 'a, has_costs: bool) -> Self {
        Self {
            lines: LineReader::new(input),
            last_label: if has_costs { COST_LABEL } else { STEP_COUNT_LABEL },
            pending_blank_lines: 0..0,
            pending_error: None,
            is_after_block: false,
        }
    }

    /// Returns true if the next line can be read without blocking.
    pub fn is_ready(&self) -> bool {
        self.lines.is_ready()
    }

    /// Returns true if the input has no more lines. This may block.
    pub fn is_empty(&mut self) -> bool {
        self.lines.look_ahead(|lines| lines.next_line().is_ok_and(|line| line.is_none()))
    }

    /// Returns `None` at the end of the input, or after setting `pending_error`.
    fn read_line(&mut self) -> Option<OwnedLine> {
        self.lines.reset_skipped_line_count();
        let line =
            self.lines.next_line().and_then(|line| Ok(line.map(Line::try_to_owned).transpose()?));
        line.map_err(|error| self.pending_error = Some(self.lines.recover(error))).ok()?
    }

    /// Skips a run of blank lines that begins at line `first_number`, and queues those that are answers.
    fn skip_blank_lines(&mut self, first_number: usize) {
        let next_line =
            std::iter::from_fn(|| self.read_line()).find(|line| !line.line().is_blank());
        let (end_number, is_before_block) = match next_line {
            Some(line) => {
                self.lines.unread_line();
                (line.number, Block::detect(get_prefix(line.line())).is_some())
            }
            None => {
                let error_location = self.pending_error.as_ref().and_then(Error::location);
                (error_location.map_or(first_number, |location| location.line), false)
            }
        };
        if !self.is_after_block && !is_before_block {
            self.pending_blank_lines = first_number..end_number;
        }
    }

    /// Appends the remaining lines of `block` to `answer`, which holds the first.
    fn read_block(&mut self, block: Block, answer: &mut OwnedLine) -> Result<(), Error> {
        let mut last_line_start = 0;
        while !block.ends_with(&answer.text[last_line_start..], self.last_label)
            && let Some(line) = self.read_line()
        {
            if !block.continues_with(&answer.text[last_line_start..], get_prefix(line.line())) {
                self.lines.unread_line();
                break;
            }
            if answer.text.len() + line.text.len() > MAX_RECORD_LENGTH {
                let error = ErrorKind::LineTooLong(MAX_RECORD_LENGTH)
                    .at(Location::from_line(answer.line()));
                return Err(self.lines.close(error));
            }
            last_line_start = answer.text.len() + 1;
            answer.push_line(&line.text)?;
        }
        self.is_after_block = last_line_start > 0;
        Ok(())
    }
}

impl Iterator for AnswerReader<'_> {
    type Item = Result<OwnedLine, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(number) = self.pending_blank_lines.next() {
                return Some(Ok(OwnedLine { number, ..OwnedLine::default() }));
            }
            let line = if self.pending_error.is_none() { self.read_line() } else { None };
            let Some(mut answer) = line else { return self.pending_error.take().map(Err) };
            if answer.line().is_blank() && answer.number > 1 {
                self.skip_blank_lines(answer.number);
                continue;
            }
            self.is_after_block = answer.line().is_fence();
            if !self.is_after_block {
                let block = Block::detect(get_prefix(answer.line()));
                return Some(
                    block
                        .map_or(Ok(()), |block| self.read_block(block, &mut answer))
                        .map(|()| answer),
                );
            }
        }
    }
}

impl fmt::Debug for AnswerReader<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("AnswerReader").finish_non_exhaustive()
    }
}
