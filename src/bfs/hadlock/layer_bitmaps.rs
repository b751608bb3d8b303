//! The search state, at two bits for each cell.
//!
//! An addition carries only toward the high bits. The words to the right of the start's word are
//! therefore stored bit-reversed, so that on both sides "toward the start" is "toward bit 63":
//!
//! ```text
//! bit    0 ... 63 | 0 .. S .. 63 | 63 ... 0
//!        ------->   --->   <----   <-------
//! ```
//!
//! Rows are loaded from the grid on demand, so a short search of a large grid is cheap.

use std::ops::Range;

use crate::maze::{Bitmap, Cell, OutOfMemory, allocate_zeroed};

/// The minimum number of words that are loaded beyond the one that is needed.
const READ_AHEAD_WORD_COUNT: usize = 256;

pub(super) struct LayerBitmaps {
    /// The unvisited open cells, with a row of walls above and below. After [`Self::finish`], the
    /// visited cells.
    pub(super) cells: Vec<u64>,
    /// The cells of the odd layers.
    pub(super) odd: Vec<u64>,
    /// Whether `odd` is updated. A step count does not need it, which saves its page faults.
    pub(super) tracks_parity: bool,
    /// The number of words in a row.
    pub(super) stride: usize,
    pub(super) start: Cell,
    row_count: usize,
    /// The grid rows that are loaded. The other rows hold stale data from an earlier search.
    loaded_rows: Range<usize>,
}

impl LayerBitmaps {
    pub(super) fn new(open: &Bitmap) -> Result<Self, OutOfMemory> {
        let (row_count, stride) = (open.rows(), open.stride());
        let word_count = (row_count + 2) * stride;
        // A `WordIndex` has 32 bits for the index.
        u32::try_from(word_count).map_err(|_| OutOfMemory)?;
        Ok(Self {
            cells: allocate_zeroed(word_count)?,
            odd: allocate_zeroed(word_count)?,
            tracks_parity: false,
            stride,
            start: Cell::default(),
            row_count,
            loaded_rows: 0..0,
        })
    }

    /// Discards the previous search.
    pub(super) fn reset(&mut self, start: Cell, tracks_parity: bool) {
        if self.tracks_parity {
            let loaded_words = self.rows_to_words(self.loaded_rows.clone());
            self.odd[loaded_words].fill(0);
        }
        self.tracks_parity = tracks_parity;
        self.start = start;
        self.loaded_rows = start.row..start.row;
    }

    pub(super) fn cell_to_word_index(&self, cell: Cell) -> usize {
        (cell.row + 1) * self.stride + cell.col / 64
    }

    #[inline(always)]
    fn rows_to_words(&self, rows: Range<usize>) -> Range<usize> {
        (rows.start + 1) * self.stride..(rows.end + 1) * self.stride
    }

    /// Converts `bits`, a word of `word_column`, between the grid's bit order and the stored one.
    #[inline(always)]
    pub(super) fn convert_bit_order(&self, bits: u64, word_column: usize) -> u64 {
        if word_column > self.start.col / 64 { bits.reverse_bits() } else { bits }
    }

    /// The indices of the words whose rows are loaded, together with the rows above and below.
    pub(super) fn expandable_words(&self) -> Range<usize> {
        let Range { start, end } = self.loaded_rows;
        let first_row = start + usize::from(start > 0);
        let end_row = end.saturating_sub(usize::from(end < self.row_count));
        self.rows_to_words(first_row..end_row.max(first_row))
    }

    /// Loads rows until the word at `index` is expandable. Returns the number of words loaded.
    #[inline(always)]
    pub(super) fn load_rows_around(&mut self, open: &Bitmap, index: usize) -> usize {
        let (row, radius) = (index / self.stride - 1, 1 + READ_AHEAD_WORD_COUNT / self.stride);
        let previous = self.loaded_rows.clone();
        let first_row = previous.start.min(row.saturating_sub(radius));
        let end_row = previous.end.max((row + radius + 1).min(self.row_count));
        for row in (first_row..previous.start).chain(previous.end..end_row) {
            let words = &mut self.cells[(row + 1) * self.stride..][..self.stride];
            words.copy_from_slice(open.row(row));
            reverse_each_word(&mut words[self.start.col / 64 + 1..]);
        }
        self.loaded_rows = first_row..end_row;
        (self.loaded_rows.len() - previous.len()) * self.stride
    }

    /// Turns on `tracks_parity`, and counts all cells visited so far as part of `layer`.
    #[inline(always)]
    pub(super) fn begin_tracking_parity(&mut self, open: &Bitmap, layer: usize) {
        if !self.tracks_parity && layer % 2 == 1 {
            for index in self.expandable_words() {
                self.odd[index] = self.get_visited_cells(open, index, false);
            }
        }
        self.tracks_parity = true;
    }

    /// Returns the cells of the expandable word at `index` that are in odd layers, or in even ones.
    #[inline(always)]
    pub(super) fn get_visited_cells(&self, open: &Bitmap, index: usize, is_odd: bool) -> u64 {
        let (row, word_column) = (index / self.stride - 1, index % self.stride);
        let open_cells = self.convert_bit_order(open.row(row)[word_column], word_column);
        if is_odd { self.odd[index] } else { open_cells & !self.cells[index] & !self.odd[index] }
    }

    /// Restores the grid's bit order, and makes `cells` the set of visited cells.
    #[inline(always)]
    pub(super) fn finish(&mut self, open: &Bitmap) {
        for row in self.loaded_rows.clone() {
            let words = self.rows_to_words(row..row + 1);
            let reversed_words = words.start + self.start.col / 64 + 1..words.end;
            reverse_each_word(&mut self.cells[reversed_words.clone()]);
            // Not writing zeros avoids page faults where there is no odd layer.
            if self.odd[reversed_words.clone()].iter().fold(0, |union, word| union | word) != 0 {
                reverse_each_word(&mut self.odd[reversed_words]);
            }
            for (word, open_cells) in self.cells[words].iter_mut().zip(open.row(row)) {
                *word ^= open_cells;
            }
        }
    }
}

#[inline(always)]
fn reverse_each_word(words: &mut [u64]) {
    words.iter_mut().for_each(|word| *word = word.reverse_bits());
}
