//! Axis-aligned bounding boxes.

use std::ops::Range;

use crate::maze::{Bitmap, Cell};

/// A non-empty rectangle of pixels. Both corners are inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Rectangle {
    pub(super) top_left: Cell,
    pub(super) bottom_right: Cell,
}

impl Rectangle {
    /// Returns the bounding box of the set pixels, or `None` if there are none.
    pub(super) fn from_mask(mask: &Bitmap) -> Option<Self> {
        let spans =
            (0..mask.rows()).filter_map(|row| Some(Self::from_run(row, mask.row_span(row)?)));
        spans.reduce(Self::union)
    }

    pub(super) fn from_run(row: usize, cols: Range<usize>) -> Self {
        Self { top_left: Cell::new(row, cols.start), bottom_right: Cell::new(row, cols.end - 1) }
    }

    pub(super) fn union(self, other: Self) -> Self {
        let (rows, other_rows) = (self.rows(), other.rows());
        let (cols, other_cols) = (self.cols(), other.cols());
        Self {
            top_left: Cell::new(rows.start.min(other_rows.start), cols.start.min(other_cols.start)),
            bottom_right: Cell::new(
                rows.end.max(other_rows.end) - 1,
                cols.end.max(other_cols.end) - 1,
            ),
        }
    }

    pub(super) fn rows(self) -> Range<usize> {
        self.top_left.row..self.bottom_right.row + 1
    }

    pub(super) fn cols(self) -> Range<usize> {
        self.top_left.col..self.bottom_right.col + 1
    }

    pub(super) fn height(self) -> usize {
        self.rows().len()
    }

    pub(super) fn width(self) -> usize {
        self.cols().len()
    }

    pub(super) fn area(self) -> usize {
        self.height() * self.width()
    }

    pub(super) fn long_side(self) -> usize {
        self.height().max(self.width())
    }

    pub(super) fn short_side(self) -> usize {
        self.height().min(self.width())
    }

    pub(super) fn center(self) -> Cell {
        Cell::new(
            self.top_left.row.midpoint(self.bottom_right.row),
            self.top_left.col.midpoint(self.bottom_right.col),
        )
    }

    pub(super) fn contains(self, pixel: Cell) -> bool {
        self.rows().contains(&pixel.row) && self.cols().contains(&pixel.col)
    }

    pub(super) fn encloses(self, other: Self) -> bool {
        self.contains(other.top_left) && self.contains(other.bottom_right)
    }

    /// Returns the numbers of shared rows and columns. A negative number is the size of a gap.
    pub(super) fn measure_overlap(self, other: Self) -> [isize; 2] {
        [(self.rows(), other.rows()), (self.cols(), other.cols())].map(|(first, second)| {
            first.end.min(second.end) as isize - first.start.max(second.start) as isize
        })
    }

    /// Counts the edges of `image` that this rectangle touches.
    pub(super) fn count_touched_edges(self, image: &Bitmap) -> usize {
        let is_touched = [
            self.rows().start == 0,
            self.cols().start == 0,
            self.rows().end == image.rows(),
            self.cols().end == image.cols(),
        ];
        is_touched.into_iter().map(usize::from).sum()
    }

    /// Returns the pixels of the top, bottom, left and right sides.
    pub(super) fn list_sides(self) -> [Vec<Cell>; 4] {
        let list_row = |row: usize| self.cols().map(|col| Cell::new(row, col)).collect();
        let list_col = |col: usize| self.rows().map(|row| Cell::new(row, col)).collect();
        [
            list_row(self.top_left.row),
            list_row(self.bottom_right.row),
            list_col(self.top_left.col),
            list_col(self.bottom_right.col),
        ]
    }
}
