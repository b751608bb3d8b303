//! Identifies one item of a batch in results and messages.

use std::io::{self, Write};

use anyhow::Result;
use maze_bfs::parse::escape_control_characters;
use maze_bfs::print::json;
use serde_json::value::RawValue;

use super::ResultWriter;
use crate::input::Input;

#[derive(Clone, Copy)]
pub(crate) struct Label<'a> {
    pub(crate) input: &'a Input,
    /// The item's first line. `None` if the item is the whole input.
    pub(crate) line: Option<usize>,
    /// The item's level, if its input has several.
    pub(crate) level: Option<&'a str>,
    /// The fields of a record that its JSON result repeats.
    pub(crate) passthrough_fields: &'a [(&'a str, &'a RawValue)],
    /// Whether results name their file, because the batch has several.
    pub(crate) shows_file_name: bool,
}

/// The result of an item that failed, so that a batch has one result for every item.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Placeholder {
    /// An object with the key `error`.
    Json,
    /// The word `error`, where each result is one line.
    Line,
    /// The word `error`, where each result is a block of lines.
    Block,
    None,
}

impl<'a> Label<'a> {
    pub(crate) fn new(input: &'a Input) -> Self {
        Self { input, line: None, level: None, passthrough_fields: &[], shows_file_name: false }
    }

    pub(crate) fn to_json_origin(self) -> json::Origin<'a> {
        json::Origin { source: self.input.source(), line: self.line, kept: self.passthrough_fields }
    }

    /// Returns `file`, `file:line` or `file:level`.
    pub(crate) fn format_location(self) -> String {
        let name = escape_control_characters(self.input.display_name());
        match self.line {
            Some(line) => format!("{name}:{line}"),
            None if let Some(level) = self.level => {
                format!("{name}:{}", escape_control_characters(level))
            }
            None => name,
        }
    }

    /// Begins a one-line result with `file:` or `file:level:`, if results name their file.
    #[inline]
    pub(crate) fn write_prefix(self, out: &mut impl Write) -> io::Result<()> {
        if self.shows_file_name {
            write!(out, "{}:", escape_control_characters(self.input.source()))?;
            if let Some(level) = self.level {
                write!(out, "{}:", escape_control_characters(level))?;
            }
        }
        Ok(())
    }

    /// Begins a block of lines with `==> file <==`, if results name their file.
    pub(crate) fn write_heading(self, out: &mut impl Write) -> io::Result<()> {
        if self.shows_file_name {
            writeln!(out, "==> {} <==", self.format_location())?;
        }
        Ok(())
    }

    /// Ends the item. If `result` is an error, writes `placeholder` and reports the error.
    #[inline]
    pub(crate) fn finish_item(
        self,
        result: Result<()>,
        placeholder: Placeholder,
        out: &mut ResultWriter<'_>,
    ) {
        if let Err(error) = &result {
            // The batch reports a write error when it ends.
            let _ = self.write_placeholder(out, placeholder, error);
        }
        out.finish_item(result);
    }

    /// Writes nothing if the item is the whole of the only input.
    #[cold]
    pub(crate) fn write_placeholder(
        self,
        out: &mut impl Write,
        placeholder: Placeholder,
        error: &anyhow::Error,
    ) -> io::Result<()> {
        match placeholder {
            _ if !self.shows_file_name && self.line.is_none() && self.level.is_none() => Ok(()),
            Placeholder::Json => {
                json::write_error(out, self.to_json_origin(), &format!("{error:#}"))
            }
            Placeholder::Line => self.write_prefix(out).and_then(|()| writeln!(out, "error")),
            Placeholder::Block => self.write_heading(out).and_then(|()| writeln!(out, "error")),
            Placeholder::None => Ok(()),
        }
    }
}
