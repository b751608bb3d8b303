//! Cuts a stream of small mazes or of JSON Lines into chunks that any thread can parse.
//!
//! A cut is made only where reading the whole text would also begin a new maze, so the results do
//! not depend on where the chunks end.

use memchr::{memchr, memchr_iter, memmem, memrchr};

use super::{Error, LineReader, OwnedLine};

/// A text without a cut in this many bytes is streamed, not buffered.
const MAX_CHUNK_LENGTH: usize = 512 << 10;
/// A grid with longer lines is too large for a chunk, unless it has few rows.
const MAX_LINE_LENGTH: usize = 1200;
/// A start marker, the goals that pair with it, and the other bytes of a row.
const MARKED_DIALECTS: [(u8, &[u8], &[u8]); 4] = [
    (b'5', b"8", b"01 ,\t"),
    (b'S', b"EG", b"01#. ,\t"),
    (b'2', b"3", b"01 ,\t"),
    (b'A', b"B", b"#. "),
];

pub(super) enum TextChunk {
    /// Whole mazes. `is_last` is true if no more of the input has arrived.
    Buffered { text: OwnedLine, is_last: bool },
    /// The rest of the input is too long to buffer, and has no cut.
    TooLong,
}

/// Cuts a text at the empty lines between grids that each have their own markers.
pub(super) struct TextChunker {
    /// Whether the options and the first block allow cuts.
    pub(super) can_split: bool,
    /// Whether a read may block indefinitely, as on a pipe.
    pub(super) may_block: bool,
    pub(super) is_first: bool,
}

impl TextChunker {
    pub(super) fn read_chunk(&mut self, lines: &mut LineReader<'_>) -> Result<TextChunk, Error> {
        // The offset after each block of lines that an empty line follows.
        let (mut block_ends, mut scanned_length) = (Vec::new(), 0_usize);
        loop {
            let text = lines.buffered();
            if lines.is_exhausted() {
                return Ok(TextChunk::Buffered {
                    text: lines.take_lines(text.len())?,
                    is_last: true,
                });
            }
            let first_line_length = memchr(b'\n', text).unwrap_or(text.len());
            if self.can_split {
                let is_crlf = text[..first_line_length].ends_with(b"\r");
                let separator: &[u8] = if is_crlf { b"\n\r\n" } else { b"\n\n" };
                let start = (scanned_length + 1).saturating_sub(separator.len());
                let ends =
                    memmem::find_iter(&text[start..], separator).map(|offset| start + offset + 1);
                block_ends.extend(
                    ends.filter(|&end| end > 2 && !b"\r\n".contains(&text[end - separator.len()])),
                );
                scanned_length = text.len();
                if let Some(end) = self.find_cut(text, &block_ends) {
                    let is_last = text[end..].trim_ascii().is_empty();
                    return Ok(TextChunk::Buffered { text: lines.take_lines(end)?, is_last });
                }
            }
            if text.len() >= MAX_CHUNK_LENGTH
                || first_line_length > MAX_LINE_LENGTH && text.len() > 64 << 10
            {
                return Ok(TextChunk::TooLong);
            }
            lines.fill_buffer()?;
        }
    }

    /// Returns the last of `block_ends` at which a maze certainly ends.
    fn find_cut(&mut self, text: &[u8], block_ends: &[usize]) -> Option<usize> {
        let get_block = |index: usize| {
            let block = &text[index.checked_sub(1).map_or(0, |previous| block_ends[previous])
                ..block_ends[index]];
            &block[block.iter().take_while(|byte| b"\r\n".contains(byte)).count()..]
        };
        let last = block_ends.len().checked_sub(1)?;
        // A first block of anything else may be a count of the mazes.
        if self.is_first && find_start_marker(get_block(0)).is_none() {
            self.can_split = false;
            return None;
        }
        // No further row could change the path through a closed maze, so it need not wait for one.
        let is_waiting = self.may_block && text[block_ends[last]..].trim_ascii().is_empty();
        if is_waiting && find_start_marker(get_block(last)).is_some() && is_closed(get_block(last))
        {
            return Some(block_ends[last]);
        }
        let repeats_start = |&index: &usize| {
            find_start_marker(get_block(index))
                .is_some_and(|start| find_start_marker(get_block(index + 1)) == Some(start))
        };
        (0..last).rev().take(8).find(repeats_start).map(|index| block_ends[index])
    }
}

/// Returns the start marker of a `block` of several equal lines that has one start and a goal.
fn find_start_marker(block: &[u8]) -> Option<u8> {
    let line_stride = memchr(b'\n', block)? + 1;
    let first_line = block[..line_stride].trim_ascii_end();
    let is_grid = block.len() > line_stride
        && block.len().is_multiple_of(line_stride)
        && first_line.len() > 3;
    let fits = |&&(start, goals, others): &&(u8, &[u8], &[u8])| {
        first_line
            .iter()
            .all(|byte| others.contains(byte) || goals.contains(byte) || *byte == start)
            && memchr_iter(start, block).count() == 1
            && goals.iter().any(|&goal| memchr(goal, block).is_some())
    };
    MARKED_DIALECTS.iter().find(fits).filter(|_| is_grid).map(|&(start, ..)| start)
}

/// Returns true if the first and the last line of `block` are the same wall that begins every line.
fn is_closed(block: &[u8]) -> bool {
    let mut rows = block.trim_ascii_end().split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
    let is_wall_row =
        |row: &[u8]| row.iter().all(|byte| *byte == block[0] || b" ,\t".contains(byte));
    b"#1".contains(&block[0])
        && rows.clone().all(|row| row.first() == Some(&block[0]) && row.last() == Some(&block[0]))
        && rows
            .next()
            .filter(|top| is_wall_row(top))
            .is_some_and(|top| rows.next_back() == Some(top))
}

/// The length of the lines at the front of `text` through the last that ends a one-line record.
pub(super) fn measure_json_lines(text: &[u8]) -> usize {
    let mut end = text.len();
    while let Some(newline) = memrchr(b'\n', &text[..end]) {
        let start = memrchr(b'\n', &text[..newline]).map_or(0, |previous| previous + 1);
        if matches!(text[start..newline].trim_ascii_end(), [b'{', .., b'}'] | [b'[', .., b']']) {
            return newline + 1;
        }
        end = start;
    }
    0
}
