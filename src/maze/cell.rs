use std::fmt;

use super::Move;

/// A position in a grid, counted from 0 at the top left. Cells sort in row-major order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// The row index.
    pub row: usize,
    /// The column index.
    pub col: usize,
}

impl Cell {
    pub(crate) fn transposed(self) -> Self {
        Self::new(self.col, self.row)
    }

    /// The cell at `row`, `col`.
    pub const fn new(row: usize, col: usize) -> Self {
        Self { row, col }
    }

    /// Returns the adjacent cell in `direction`. Past the top or left edge a coordinate wraps to
    /// `usize::MAX`, which is outside every grid.
    #[inline]
    pub(crate) fn neighbor(self, direction: Move) -> Self {
        self.offset_by(direction, 1)
    }

    /// Returns the cell that is `count` moves away in `direction`.
    #[inline(always)]
    pub(crate) fn offset_by(self, direction: Move, count: usize) -> Self {
        let (row_offset, col_offset) = direction.offset();
        let add = |index: usize, offset: isize| {
            index.wrapping_add_signed(offset.wrapping_mul(count as isize))
        };
        Self::new(add(self.row, row_offset), add(self.col, col_offset))
    }

    /// Returns the move whose offset has the signs of the offset to `to`, or `None` for the same cell.
    #[inline]
    pub(crate) fn direction_to(self, to: Self) -> Option<Move> {
        Move::from_offset((to.row.cmp(&self.row) as isize, to.col.cmp(&self.col) as isize))
    }

    /// Returns the number of straight moves to `other`, ignoring walls.
    pub fn manhattan_distance(self, other: Self) -> usize {
        self.row.abs_diff(other.row) + self.col.abs_diff(other.col)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Signed, so that the cell above row 0 displays as -1.
        write!(f, "{},{}", self.row as isize, self.col as isize)
    }
}

impl serde::Serialize for Cell {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [self.row as isize, self.col as isize].serialize(serializer)
    }
}

impl From<(usize, usize)> for Cell {
    fn from((row, col): (usize, usize)) -> Self {
        Self { row, col }
    }
}

/// Returns the greatest common divisor.
pub(crate) fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}
