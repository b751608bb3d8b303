//! Splits a stream into lines, without copying them out of the read buffer.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Read};

use memchr::{memchr, memchr_iter, memchr2, memchr3};

use super::{FileReader, Line, Location, OwnedLine};
use crate::parse::{Error, ErrorKind};

/// Enough for the widest row at 32 bytes a cell.
pub(crate) const MAX_LINE_LENGTH: usize = 32 << 20;
/// The most bytes in a record, or in a line with brackets, which may hold a whole maze or path.
pub const MAX_RECORD_LENGTH: usize = 256 << 20;
const MAX_SKIPPED_LINES: usize = 1000;
/// Reads start small for the sake of small files, and grow to a size that stays in the cache.
const MIN_READ_SIZE: usize = 8 << 10;
const MAX_READ_SIZE: usize = 64 << 10;

/// Reads lines that end in LF, CRLF or CR, from UTF-8 or from UTF-16 with a byte order mark.
pub struct LineReader<'a> {
    /// `None` after the end of the input.
    source: Option<Box<dyn Read + Send + 'a>>,
    buffer: Cow<'a, [u8]>,
    /// `buffer[unread_start..filled_end]` has not been returned yet.
    unread_start: usize,
    filled_end: usize,
    last_line_start: usize,
    /// Whether the last line ended in CR, so that an LF after it ends no line.
    follows_cr: bool,
    line_number: usize,
    /// The line number and the column at which the text begins.
    origin: (usize, usize),
    last_used_line: usize,
    /// The offset that the outermost [`Self::look_ahead`] returns to.
    bookmark: Option<usize>,
    #[cfg(feature = "utf16")]
    may_have_bom: bool,
    /// Whether the line at `unread_start` was rejected as too long.
    is_in_long_line: bool,
    /// The position of `buffer` in a file whose bytes are those of the text.
    file: Option<FileReader>,
}

impl<'a> LineReader<'a> {
    /// Reads the lines of `source`.
    pub fn new(source: impl Read + Send + 'a) -> Self {
        Self {
            source: Some(Box::new(source)),
            ..Self::from_text(Line { text: &[], number: 1, column: 1 })
        }
    }

    /// Reads the lines of a text that is already in memory.
    pub(crate) fn from_text(text: Line<'a>) -> Self {
        Self {
            source: None,
            buffer: Cow::Borrowed(text.text),
            unread_start: 0,
            filled_end: text.text.len(),
            last_line_start: 0,
            follows_cr: false,
            line_number: text.number - 1,
            origin: (text.number, text.column),
            last_used_line: text.number - 1,
            bookmark: None,
            #[cfg(feature = "utf16")]
            may_have_bom: true,
            is_in_long_line: false,
            file: None,
        }
    }

    /// Returns the whole input as one text, with LF for every line ending.
    ///
    /// # Errors
    ///
    /// Fails if reading fails, or the input is longer than [`MAX_RECORD_LENGTH`].
    pub fn read_all(mut self) -> Result<OwnedLine, Error> {
        let empty = OwnedLine { text: Vec::new(), number: 1, column: 1 };
        let mut text = self.next_line()?.map(Line::try_to_owned).transpose()?.unwrap_or(empty);
        while let Some(line) = self.next_line()? {
            if text.text.len() + line.text.len() > MAX_RECORD_LENGTH {
                return Err(ErrorKind::LineTooLong(MAX_RECORD_LENGTH).into());
            }
            text.push_line(line.text)?;
            self.reset_skipped_line_count();
        }
        Ok(text)
    }

    #[inline]
    pub(crate) fn next_line(&mut self) -> Result<Option<Line<'_>>, Error> {
        if self.is_in_long_line {
            self.skip_long_line()?;
        }
        let mut length = 0;
        let ending_length = loop {
            if self.unread_start < self.filled_end && std::mem::take(&mut self.follows_cr) {
                self.unread_start += usize::from(self.buffer[self.unread_start] == b'\n');
            }
            let rest = &self.buffer[self.unread_start + length..self.filled_end];
            if let Some(end) = memchr2(b'\n', b'\r', rest) {
                self.follows_cr = rest[end] == b'\r';
                length += end;
                break 1;
            }
            length += rest.len();
            if !self.fill_buffer()? {
                break 0;
            }
        };
        if length + ending_length == 0 {
            return Ok(None);
        }
        if self.line_number - self.last_used_line > MAX_SKIPPED_LINES {
            let location = Location::from_line(self.peek(length));
            return Err(ErrorKind::TooManySkippedLines(MAX_SKIPPED_LINES).at(location));
        }
        if length > MAX_LINE_LENGTH {
            self.check_length(length)?;
        }
        let column = self.peek(0).column;
        self.last_line_start = self.unread_start;
        self.unread_start += length + ending_length;
        self.line_number += 1;
        Ok(Some(Line {
            text: &self.buffer[self.last_line_start..][..length],
            number: self.line_number,
            column,
        }))
    }

    /// The number of the last line that was returned.
    pub(crate) fn line_number(&self) -> usize {
        self.line_number
    }

    /// Makes [`Self::next_line`] return its last line again.
    pub(crate) fn unread_line(&mut self) {
        (self.unread_start, self.follows_cr) = (self.last_line_start, false);
        self.line_number -= 1;
        self.last_used_line = self.last_used_line.min(self.line_number);
    }

    /// Records that the last line was used. A long run of unused lines is an error.
    #[inline]
    pub(crate) fn reset_skipped_line_count(&mut self) {
        self.last_used_line = self.line_number;
    }

    /// Lets `read` read lines, and then makes them unread. Calls may nest.
    pub(crate) fn look_ahead<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let state = (self.follows_cr, self.line_number, self.last_used_line);
        let is_outermost = self.bookmark.is_none();
        let distance = self.unread_start - *self.bookmark.get_or_insert(self.unread_start);
        let result = read(self);
        self.unread_start = self.bookmark.map_or(self.unread_start, |bookmark| bookmark + distance);
        self.bookmark.take_if(|_| is_outermost);
        (self.follows_cr, self.line_number, self.last_used_line) = state;
        result
    }

    /// Skips the lines before line `number`.
    pub(crate) fn skip_to(&mut self, number: usize) -> Result<(), Error> {
        while self.line_number + 1 < number && self.next_line()?.is_some() {}
        Ok(())
    }

    /// Skips `count` lines, however many that is.
    pub(crate) fn skip_lines(&mut self, count: usize) -> Result<(), Error> {
        for _ in 0..count {
            if self.next_line()?.is_none() {
                break;
            }
            self.reset_skipped_line_count();
        }
        Ok(())
    }

    /// Handles an `error` of [`Self::next_line`]. After a line that is too long, reading continues
    /// with the next; any other error ends the input.
    pub(crate) fn recover(&mut self, error: Error) -> Error {
        self.is_in_long_line = matches!(error.kind(), ErrorKind::LineTooLong(_));
        if self.is_in_long_line { error } else { self.close(error) }
    }

    /// Discards the rest of the input because of `error`.
    pub(crate) fn close(&mut self, error: Error) -> Error {
        (self.source, self.unread_start) = (None, self.filled_end);
        self.reset_skipped_line_count();
        error.abandon_input()
    }

    /// Returns true if a line that is neither blank nor a comment can be read without blocking.
    pub(crate) fn is_ready(&self) -> bool {
        let rest = self.buffered().trim_ascii_start();
        !matches!(rest, [b'#' | b'/' | b'`' | b'~', ..]) && memchr2(b'\n', b'\r', rest).is_some()
    }

    /// Returns true if the rest of a line that was too long has yet to be skipped.
    pub(crate) fn is_in_long_line(&self) -> bool {
        self.is_in_long_line
    }

    /// Returns true if [`Self::buffered`] is all that remains of the input.
    pub(crate) fn is_exhausted(&self) -> bool {
        self.source.is_none()
    }

    /// The unread lines that have arrived. The last may be incomplete.
    #[inline]
    pub(crate) fn buffered(&self) -> &[u8] {
        let unread = &self.buffer[self.unread_start..self.filled_end];
        match unread {
            [b'\n', rest @ ..] if self.follows_cr => rest,
            _ => unread,
        }
    }

    /// Skips the first `byte_count` bytes of [`Self::buffered`], which are `line_count` lines.
    pub(crate) fn consume(&mut self, byte_count: usize, line_count: usize) {
        if byte_count > 0 {
            self.unread_start = self.filled_end - self.buffered().len() + byte_count;
            self.follows_cr = false;
            self.line_number += line_count;
            self.reset_skipped_line_count();
        }
    }

    /// Removes and returns the whole lines in the first `byte_count` bytes of [`Self::buffered`].
    pub(crate) fn take_lines(&mut self, byte_count: usize) -> Result<OwnedLine, Error> {
        let lines = Line { text: &self.buffered()[..byte_count], ..self.peek(0) }.try_to_owned()?;
        self.consume(byte_count, memchr_iter(b'\n', &lines.text).count());
        Ok(lines)
    }

    /// Declares that the text is that of `file`, byte for byte.
    pub(crate) fn set_file(&mut self, file: Option<FileReader>) {
        self.file = file;
    }

    /// The last line that was returned, and its position in the file.
    pub(crate) fn last_line_in_file(&self) -> Option<(&[u8], FileReader)> {
        let text = self.buffer.get(self.last_line_start..self.unread_start.checked_sub(1)?)?;
        Some((text, self.file.as_ref()?.offset_by(self.last_line_start)))
    }

    /// Makes all further reads state their offset, so that other readers may move the file's cursor.
    pub(crate) fn detach_from_cursor(&mut self) {
        if let (Some(file), Some(source)) = (&self.file, &mut self.source) {
            *source = Box::new(file.offset_by(self.filled_end));
        }
    }

    /// Skips `count` lines that were read elsewhere, and continues at `next_line`.
    pub(crate) fn skip_parsed_lines(
        &mut self,
        count: usize,
        next_line: FileReader,
        follows_cr: bool,
    ) {
        self.source = Some(Box::new(next_line.clone()));
        self.file = Some(next_line);
        (self.unread_start, self.filled_end, self.follows_cr) = (0, 0, follows_cr);
        self.line_number += count;
        self.reset_skipped_line_count();
    }

    /// Skips the rest of a line without buffering it.
    #[cold]
    fn skip_long_line(&mut self) -> Result<(), Error> {
        self.is_in_long_line = false;
        while memchr2(b'\n', b'\r', &self.buffer[self.unread_start..self.filled_end]).is_none() {
            self.unread_start = self.filled_end;
            if !self.fill_buffer()? {
                break;
            }
        }
        let rest = &self.buffer[self.unread_start..self.filled_end];
        let end = memchr2(b'\n', b'\r', rest);
        self.follows_cr = end.is_some_and(|end| rest[end] == b'\r');
        self.unread_start = end.map_or(self.filled_end, |end| self.unread_start + end + 1);
        self.line_number += 1;
        self.reset_skipped_line_count();
        Ok(())
    }

    /// The first `length` bytes of the next line.
    fn peek(&self, length: usize) -> Line<'_> {
        let number = self.line_number + 1;
        let column = if number == self.origin.0 { self.origin.1 } else { 1 };
        Line { text: &self.buffer[self.unread_start..][..length], number, column }
    }

    fn check_length(&self, length: usize) -> Result<(), Error> {
        let prefix = self.peek(length.min(4096));
        let has_brackets = memchr3(b'[', b'{', b'(', prefix.text).is_some();
        let limit = if has_brackets { MAX_RECORD_LENGTH } else { MAX_LINE_LENGTH };
        if memchr(0, prefix.text).is_some() {
            Err(ErrorKind::Binary.into())
        } else if length > limit {
            Err(ErrorKind::LineTooLong(limit).at(Location::from_line(prefix)))
        } else {
            Ok(())
        }
    }

    /// Reads once more from the source. Returns false at the end of the input.
    pub(crate) fn fill_buffer(&mut self) -> Result<bool, Error> {
        let unread_length = self.filled_end - self.unread_start;
        if unread_length >= MAX_READ_SIZE {
            self.check_length(unread_length)?;
        }
        let Some(source) = &mut self.source else { return Ok(false) };
        let buffer = self.buffer.to_mut();
        let was_full = self.filled_end == buffer.len();
        let consumed_length = self.bookmark.unwrap_or(self.unread_start);
        if consumed_length > 0 {
            buffer.copy_within(consumed_length..self.filled_end, 0);
            self.file.iter_mut().for_each(|file| file.offset += consumed_length as u64);
            self.unread_start -= consumed_length;
            self.filled_end -= consumed_length;
            self.bookmark = self.bookmark.and(Some(0));
        }
        let read_size = if was_full {
            (4 * buffer.len()).clamp(MIN_READ_SIZE, MAX_READ_SIZE)
        } else {
            MIN_READ_SIZE
        };
        if let Some(missing_length) = (self.filled_end + read_size / 2).checked_sub(buffer.len()) {
            buffer.try_reserve(missing_length + read_size / 2)?;
            buffer.resize(self.filled_end + read_size, 0);
        }
        let free_end = buffer.len().min(self.filled_end + MAX_READ_SIZE);
        let unused = &mut buffer[self.filled_end..free_end];
        let count = loop {
            match source.read(unused) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        // The decoder waits for three bytes, so it gets only text that may begin with a byte order mark.
        #[cfg(feature = "utf16")]
        if std::mem::take(&mut self.may_have_bom)
            && matches!(unused[..count], [0xef | 0xfe | 0xff, ..])
            && let Some(rest) = self.source.take()
        {
            let bytes = io::Cursor::new(unused[..count].to_vec()).chain(rest);
            let mut builder = encoding_rs_io::DecodeReaderBytesBuilder::new();
            self.source = Some(Box::new(builder.utf8_passthru(true).strip_bom(true).build(bytes)));
            self.file = None;
            return self.fill_buffer();
        }
        self.filled_end += count;
        if count == 0 {
            self.source = None;
        }
        Ok(count > 0)
    }
}

impl fmt::Debug for LineReader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LineReader").field("line_number", &self.line_number).finish_non_exhaustive()
    }
}
