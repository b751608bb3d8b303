//! A piece of text with its position in the input.

use crate::maze::OutOfMemory;

/// A line without its ending, or a part of one.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Its bytes, which need not be valid UTF-8.
    pub text: &'a [u8],
    /// Counted from 1.
    pub number: usize,
    /// Where `text` begins in its line, counted from 1.
    pub column: usize,
}

impl Line<'_> {
    /// Returns true if it has only whitespace, or the end-of-file character of DOS.
    pub fn is_blank(self) -> bool {
        matches!(self.text.trim_ascii(), b"" | b"\x1a")
    }

    /// Returns true if it opens or closes a Markdown code block or a Python string.
    pub fn is_fence(self) -> bool {
        let text = self.text.trim_ascii();
        text.starts_with(b"```") || matches!(text, b"\"\"\"" | b"'''" | b"~~~")
    }

    /// The part after the first `byte_count` bytes.
    pub fn offset_by(self, byte_count: usize) -> Self {
        Self { text: &self.text[byte_count..], column: self.column + byte_count, ..self }
    }

    /// Copies it out of the read buffer.
    ///
    /// # Errors
    ///
    /// Fails if the copy cannot be allocated.
    pub fn try_to_owned(self) -> Result<OwnedLine, OutOfMemory> {
        let mut text = Vec::new();
        text.try_reserve_exact(self.text.len())?;
        text.extend_from_slice(self.text);
        Ok(OwnedLine { text, number: self.number, column: self.column })
    }
}

/// One or more lines that outlive the read buffer.
#[derive(Clone, Debug, Default)]
pub struct OwnedLine {
    /// Its bytes, which need not be valid UTF-8.
    pub text: Vec<u8>,
    /// The number of its first line, counted from 1.
    pub number: usize,
    /// Where `text` begins in that line, counted from 1.
    pub column: usize,
}

impl OwnedLine {
    /// Borrows it.
    pub fn line(&self) -> Line<'_> {
        Line { text: &self.text, number: self.number, column: self.column }
    }

    /// Decodes it. Invalid UTF-8 becomes U+FFFD.
    pub fn into_string(self) -> String {
        String::from_utf8_lossy_owned(self.text)
    }

    /// Appends a line break and `text`.
    ///
    /// # Errors
    ///
    /// Fails if the longer text cannot be allocated.
    pub fn push_line(&mut self, text: &[u8]) -> Result<(), OutOfMemory> {
        self.text.try_reserve(text.len() + 1)?;
        self.text.push(b'\n');
        self.text.extend_from_slice(text);
        Ok(())
    }
}
