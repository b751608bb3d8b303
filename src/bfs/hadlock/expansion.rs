//! Expands one frontier word: visits its runs of cells, and enqueues their neighbors.
//!
//! Adding the entry cells to the unvisited cells sends a carry along each run, up to the next wall:
//!
//! ```text
//! unvisited   0 1 1 1 1 0 1 1      (bit 0 on the right)
//! entries     0 0 0 1 0 0 0 0
//! sum         1 0 0 0 1 0 1 1
//! run         0 1 1 1 0 0 0 0      (sum ^ unvisited) & unvisited | entries
//! ```

use std::hint::select_unpredictable;

use super::frontier::{BorrowedDeque, WordIndex};
use super::layer_bitmaps::LayerBitmaps;

const TOP_BIT: u64 = 1 << 63;

#[inline(always)]
fn fill_toward_top_bit(unvisited: u64, entries: u64) -> u64 {
    let entries = entries & unvisited;
    (unvisited.wrapping_add(entries) ^ unvisited) & unvisited | entries
}

/// The position of the start, which decides for each word which moves are free.
#[derive(Clone, Copy)]
pub(super) struct StartPosition {
    stride: usize,
    /// The index of the first word in the start's row.
    row_index: usize,
    word_column: usize,
    bit: u64,
}

impl StartPosition {
    pub(super) fn new(bitmaps: &LayerBitmaps) -> Self {
        let word_column = bitmaps.start.col / 64;
        let row_index = bitmaps.cell_to_word_index(bitmaps.start) - word_column;
        Self { stride: bitmaps.stride, row_index, word_column, bit: 1 << (bitmaps.start.col % 64) }
    }

    /// The bits of the start's word column to its left and to its right. Both include the start.
    #[inline(always)]
    fn side_masks(self) -> (u64, u64) {
        (self.bit | (self.bit - 1), !(self.bit - 1))
    }

    /// Returns the `unvisited` cells of `word` that free horizontal moves reach from `entries`.
    #[inline(always)]
    pub(super) fn fill_runs(self, word: WordIndex, unvisited: u64, entries: u64) -> u64 {
        if word.column() != self.word_column {
            return fill_toward_top_bit(unvisited, entries);
        }
        let (left_mask, right_mask) = self.side_masks();
        let right_runs =
            fill_toward_top_bit((unvisited & right_mask).reverse_bits(), entries.reverse_bits());
        fill_toward_top_bit(unvisited & left_mask, entries) | right_runs.reverse_bits()
    }

    /// Pushes the `unvisited` neighbors of `runs` to `nearer` or `farther`, by their distance from
    /// the start. Returns true if `runs` contains the start.
    #[inline(always)]
    pub(super) fn enqueue_neighbors(
        self,
        unvisited: &[u64],
        word: WordIndex,
        runs: u64,
        nearer: &mut BorrowedDeque<'_>,
        farther: &mut BorrowedDeque<'_>,
    ) -> bool {
        let enqueue = |deque: &mut BorrowedDeque<'_>, neighbor: WordIndex, cells: u64| {
            deque.push_back(neighbor, cells & unvisited[neighbor.index()])
        };
        let is_start_row = word.index().wrapping_sub(self.row_index) < self.stride;
        let is_start_column = word.column() == self.word_column;

        // In the common case each end of each deque gets one push. Then no store address depends
        // on this word's loads, and the next word's loads need not wait for such an address.
        let stride = self.stride as isize;
        let inward = select_unpredictable(word.index() < self.row_index, stride, -stride);
        enqueue(farther, word.offset_vertically(-inward), runs);
        if is_start_row {
            enqueue(farther, word.offset_vertically(inward), runs)
        } else {
            enqueue(nearer, word.offset_vertically(inward), runs)
        }

        let (left_mask, right_mask) = self.side_masks();
        let outward_cells = if is_start_column {
            (runs & left_mask) >> 1 | (runs & right_mask) << 1
        } else {
            runs >> 1
        };
        farther.push_front(word, outward_cells & unvisited[word.index()]);

        if runs & (TOP_BIT | 1) != 0 {
            let inward = if word.column() <= self.word_column { 1 } else { -1 };
            let has_neighbor =
                |offset: isize| word.column().wrapping_add_signed(offset) < self.stride;
            if has_neighbor(-inward) {
                enqueue(farther, word.offset_horizontally(-inward), runs << 63);
            }
            if !is_start_column {
                // The start's word is not reversed, so its right neighbor enters it at the top bit.
                let is_right_neighbor = word.column() == self.word_column + 1;
                let entry = if is_right_neighbor { runs & TOP_BIT } else { runs >> 63 };
                enqueue(nearer, word.offset_horizontally(inward), entry);
            } else if has_neighbor(1) {
                enqueue(farther, word.offset_horizontally(1), runs & TOP_BIT);
            }
        }
        is_start_row && is_start_column && runs & self.bit != 0
    }
}
