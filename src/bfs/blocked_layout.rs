//! A cache-blocked layout for one value per cell: vertical strips, each in row-major order.
//!
//! In plain row-major order, each cell of a diagonal frontier is in a different memory page. In
//! strips, cells that are close in any direction usually share a page.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::maze::{Cell, Move};

pub(super) const STRIP_WIDTH: usize = 16;

#[derive(Clone, Copy, Debug)]
pub(super) struct BlockedLayout {
    column_count: usize,
    /// The number of values in one strip.
    strip_size: usize,
}

impl BlockedLayout {
    pub(super) fn new(row_count: usize, column_count: usize) -> Self {
        Self { column_count, strip_size: row_count * STRIP_WIDTH }
    }

    /// The length of an array in this layout.
    pub(super) fn len(self) -> usize {
        self.column_count.div_ceil(STRIP_WIDTH) * self.strip_size
    }

    pub(super) fn strip_size(self) -> usize {
        self.strip_size
    }

    #[inline]
    pub(super) fn cell_to_index(self, cell: Cell) -> usize {
        cell.col / STRIP_WIDTH * self.strip_size + cell.row * STRIP_WIDTH + cell.col % STRIP_WIDTH
    }

    #[inline]
    pub(super) fn index_to_cell(self, index: usize) -> Cell {
        let col = index / self.strip_size * STRIP_WIDTH + index % STRIP_WIDTH;
        Cell::new(index % self.strip_size / STRIP_WIDTH, col)
    }

    /// The index ranges that make up `row`, from left to right.
    #[inline]
    pub(super) fn row_ranges(self, row: usize) -> impl Iterator<Item = Range<usize>> {
        (0..self.column_count).step_by(STRIP_WIDTH).map(move |col| {
            let first_index = self.cell_to_index(Cell::new(row, col));
            first_index..first_index + STRIP_WIDTH.min(self.column_count - col)
        })
    }

    /// The index offset of each straight move, for a cell in the first or last column of its strip
    /// or in neither.
    #[inline(always)]
    pub(super) fn get_offsets(
        self,
        is_first: bool,
        is_last: bool,
    ) -> [isize; Move::STRAIGHT.len()] {
        let (width, strip_offset) = (STRIP_WIDTH as isize, (self.strip_size + 1) as isize);
        let get_offset = |is_edge: bool| select_unpredictable(is_edge, strip_offset - width, 1);
        [get_offset(is_last), -get_offset(is_first), -width, width]
    }
}
