//! Reads most rows of a large file on all cores.
//!
//! In most grids all lines have the same length, so the offset of each row is known in advance.
//! Threads pack those rows into bits, and list as *fallback rows* any that hold something other
//! than the two frequent symbols. The sequential reader then skips from one fallback row to the
//! next, so it still makes every decision, and stops skipping when a line is at another offset.

use std::io::Read;
use std::sync::{Mutex, PoisonError};

use fearless_simd::{Level, dispatch};

use super::layout::Layout;
use super::symbol_grid::SymbolGrid;
use crate::maze::{MAX_SIDE, OutOfMemory};
use crate::parallel;
use crate::parse::input::FileReader;
use crate::parse::simd::{self, ByteRow, SymbolPair};
use crate::parse::{Delimiter, LineReader, Options};

/// The number of bytes that a thread reads at once. Tests use small files.
const CHUNK_SIZE: usize = if cfg!(test) { 64 } else { 128 << 10 };
const MIN_BYTES_PER_THREAD: usize = 16 * CHUNK_SIZE;
const MAX_THREADS: usize = 8;
/// With more fallback rows than this, skipping costs more than it saves.
const MAX_FALLBACK_ROWS: usize = 64;
/// Each thread buffers whole lines.
const MAX_LINE_STRIDE: usize = 1 << 19;

/// The bytes of one line, apart from its cells.
struct LinePattern {
    /// The start of the first line to which the pattern applies.
    first_line: FileReader,
    indent: Vec<u8>,
    cell_count: usize,
    delimiter: Option<u8>,
    /// Everything after the last cell, including the line ending.
    suffix: Vec<u8>,
    /// The length of a line without and with its line ending.
    line_length: usize,
    line_stride: usize,
}

impl LinePattern {
    /// The pattern of the last line of `lines`, if its `cell_count` cells are one byte each.
    fn from_last_line(
        lines: &mut LineReader<'_>,
        layout: Layout,
        cell_count: usize,
    ) -> Option<Self> {
        let (text, start) = lines.last_line_in_file()?;
        let remaining_size = start.remaining_size()?;
        if layout.cell_width > 1 || layout.skip_columns > 0 || remaining_size < MIN_BYTES_PER_THREAD
        {
            return None;
        }
        let row = if layout.has_blank_cells { text } else { text.trim_ascii_start() };
        let (delimiter, row_length) = match layout.delimiter {
            Delimiter::None => (None, cell_count),
            Delimiter::Whitespace => {
                (Some(*row.get(1).filter(|byte| b" \t".contains(byte))?), 2 * cell_count - 1)
            }
            Delimiter::Char(delimiter) => (Some(u8::try_from(delimiter).ok()?), 2 * cell_count - 1),
        };
        let mut suffix = row.get(row_length..)?.to_vec();
        let is_padding =
            |&byte: &u8| !layout.has_blank_cells && (byte == b' ' || Some(byte) == delimiter);
        if !text.is_ascii() || !suffix.iter().all(is_padding) || text.len() >= MAX_LINE_STRIDE {
            return None;
        }
        let (indent, line_length) = (text[..text.len() - row.len()].to_vec(), text.len());

        lines.detach_from_cursor();
        let mut ending = [0; 2];
        start.offset_by(line_length).read_exact(&mut ending).ok()?;
        let ending = &ending[..if &ending == b"\r\n" { 2 } else { 1 }];
        suffix.extend(ending);
        let line_stride = line_length + ending.len();
        let first_line = start.offset_by(line_stride);
        Some(Self { first_line, indent, cell_count, delimiter, suffix, line_length, line_stride })
    }

    /// Packs the following rows into `words`, `word_stride` words a row. Returns the fallback rows
    /// in descending order; the first of them is the row at which the packed rows end.
    fn pack_rows(
        &self,
        level: Level,
        pair: SymbolPair,
        words: &mut [u64],
        word_stride: usize,
    ) -> Vec<usize> {
        let rows_per_chunk = CHUNK_SIZE.div_ceil(self.line_stride);
        let row_count = words.len() / word_stride;
        let chunks = words.chunks_mut(rows_per_chunk * word_stride).enumerate();
        let shared = Mutex::new((chunks, Vec::new(), row_count));
        let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let take_chunk = || {
            let (chunks, _, end_row) = &mut *lock();
            let (index, words) = chunks.next()?;
            Some((index * rows_per_chunk, words)).filter(|(first_row, _)| first_row < end_row)
        };
        // Returns false if no row after `row` is of use.
        let add_fallback_row = |row: usize, is_aligned: bool| {
            let (_, fallback_rows, end_row) = &mut *lock();
            fallback_rows.push(row);
            let can_continue = is_aligned && fallback_rows.len() <= MAX_FALLBACK_ROWS;
            *end_row = if can_continue { *end_row } else { row.min(*end_row) };
            can_continue
        };
        let thread_count = MAX_THREADS.min(row_count * self.line_stride / MIN_BYTES_PER_THREAD);
        parallel::run_on_threads(thread_count, || {
            let mut buffer = vec![0; rows_per_chunk * self.line_stride + 128];
            while let Some((first_row, words)) = take_chunk() {
                let size = words.len() / word_stride * self.line_stride;
                let mut file = self.first_line.offset_by(first_row * self.line_stride);
                let was_read = file.read_exact(&mut buffer[..size]).is_ok();
                dispatch!(level, simd => for (index, words) in words.chunks_mut(word_stride).enumerate() {
                    let line = &buffer[index * self.line_stride..];
                    let is_aligned = was_read && self.matches(&line[..self.line_stride]);
                    let Self { cell_count, delimiter, .. } = *self;
                    let row = ByteRow { buffer: &line[self.indent.len()..], cell_count, delimiter };
                    let is_packed = is_aligned && simd::pack_row(simd, row, pair, words)
                        // Whether a line of blanks is a row is for the sequential reader to decide.
                        && (pair[0] != Some(b' ') || words.iter().any(|&word| word != 0));
                    if !is_packed && !add_fallback_row(first_row + index, is_aligned) {
                        break;
                    }
                });
            }
        });

        let (_, mut fallback_rows, end_row) =
            shared.into_inner().unwrap_or_else(PoisonError::into_inner);
        fallback_rows.retain(|&row| row < end_row);
        fallback_rows.push(end_row);
        fallback_rows.sort_unstable_by(|first, second| second.cmp(first));
        fallback_rows
    }

    #[inline(always)]
    fn matches(&self, line: &[u8]) -> bool {
        // These are a few bytes, for which a loop is faster than a call to `memcmp`.
        line[..self.indent.len()].iter().eq(&self.indent)
            && line[line.len() - self.suffix.len()..].iter().eq(&self.suffix)
    }
}

pub(super) struct ParallelRowReader {
    level: Level,
    has_started: bool,
    /// Set for as long as lines are at the expected offsets.
    pattern: Option<LinePattern>,
    fallback_rows: Vec<usize>,
    /// The number of rows of the pattern that the sequential reader has passed.
    passed_row_count: usize,
}

impl ParallelRowReader {
    pub(super) fn new(level: Level) -> Self {
        Self {
            level,
            has_started: false,
            pattern: None,
            fallback_rows: Vec::new(),
            passed_row_count: 0,
        }
    }

    /// After a row of `cell_count` cells, moves `lines` to the next fallback row and adds the rows
    /// before it to `symbols`.
    #[inline]
    pub(super) fn advance(
        &mut self,
        lines: &mut LineReader<'_>,
        symbols: &mut SymbolGrid,
        layout: Layout,
        cell_count: usize,
        options: &Options,
    ) -> Result<(), OutOfMemory> {
        let row_count = symbols.row_count();
        let knows_symbols = !symbols.frequent.contains(&None) || row_count > 16;
        // Rows are reserved for the rest of the file, which only the first grid of a file justifies.
        let is_near_start = |(text, start): (&[u8], FileReader)| {
            16 * (text.len() * row_count) as u64 > start.offset
        };
        if !self.has_started
            && knows_symbols
            && cell_count > 0
            && lines.last_line_in_file().is_some_and(is_near_start)
        {
            self.has_started = true;
            if symbols.frequent.iter().flatten().all(u8::is_ascii)
                && let Some(pattern) = LinePattern::from_last_line(lines, layout, cell_count)
            {
                let max_row_count =
                    (options.max_cells / cell_count as u64).min(MAX_SIDE as u64) as usize;
                let remaining_row_count =
                    pattern.first_line.remaining_size().unwrap_or(0) / pattern.line_stride;
                let word_stride = symbols.bits.stride();
                let words = symbols.bits.reserve_rows(
                    remaining_row_count.min(max_row_count.saturating_sub(row_count)),
                )?;
                self.fallback_rows =
                    pattern.pack_rows(self.level, symbols.frequent, words, word_stride);
                self.pattern = Some(pattern);
            }
        }

        let Some(pattern) = &self.pattern else { return Ok(()) };
        let get_line_start = |row: usize| pattern.first_line.offset_by(row * pattern.line_stride);
        let is_aligned = lines.last_line_in_file().is_some_and(|(text, start)| {
            text.len() == pattern.line_length
                && start.offset + pattern.line_stride as u64
                    == get_line_start(self.passed_row_count).offset
        });
        let Some(fallback_row) =
            self.fallback_rows.pop().filter(|_| is_aligned && cell_count == pattern.cell_count)
        else {
            self.pattern = None;
            return Ok(());
        };
        let skipped_count = fallback_row - self.passed_row_count;
        self.passed_row_count = fallback_row + 1;
        lines.skip_parsed_lines(
            skipped_count,
            get_line_start(fallback_row),
            pattern.suffix.ends_with(b"\r"),
        );
        symbols.bits.set_row_count(row_count + skipped_count);
        Ok(())
    }
}
