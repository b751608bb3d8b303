//! Reads a laby.txt grid into a cell matrix.
//!
//! ```text
//! 5 0 1      0 is open and 1 is a wall,
//! 1 0 8      5 is the start and 8 is a goal.
//! ```
//!
//! This is the case in which the whole interpretation is known before the first row, so each cell
//! goes straight into the matrix. Other symbols or another delimiter make another [`Dialect`].
//! Text that does not fit is left to [`detect`](crate::parse::detect), which also explains errors.

use fearless_simd::{Level, Simd, dispatch};

use crate::maze::{Bitmap, Cell, CellSet, set_bit_indices};
use crate::parse::simd::{ByteRow, match_cells};

/// The bytes that a grid is written with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dialect {
    pub(crate) delimiter: Option<u8>,
    pub(crate) open: u8,
    pub(crate) wall: u8,
    pub(crate) start: u8,
    pub(crate) goal: u8,
}

pub(crate) const LABY: Dialect =
    Dialect { delimiter: Some(b' '), open: b'0', wall: b'1', start: b'5', goal: b'8' };

/// A maze as its text marks it.
pub(crate) struct CellMatrix {
    /// One bit for each cell: 1 if it is open.
    pub(crate) open: Bitmap,
    pub(crate) starts: CellSet,
    pub(crate) goals: CellSet,
}

/// Reads `row_count` rows of `col_count` cells, which begin every `row_stride` bytes of `text`.
/// Returns `None` if a row has any byte that `dialect` does not allow there.
pub(crate) fn read_grid(
    text: &[u8],
    (row_count, col_count): (usize, usize),
    row_stride: usize,
    dialect: Dialect,
    level: Level,
) -> Option<CellMatrix> {
    let open = Bitmap::new(row_count, col_count).ok()?;
    let mut matrix = CellMatrix { open, starts: CellSet::default(), goals: CellSet::default() };
    dispatch!(level, simd => (0..row_count).try_for_each(
        #[inline(always)]
        |row| read_row(simd, &text[row * row_stride..], row, dialect, &mut matrix),
    ))?;
    Some(matrix)
}

/// Reads the row at the front of `text` into row `row` of `matrix`.
#[inline(always)]
fn read_row(
    simd: impl Simd,
    text: &[u8],
    row: usize,
    dialect: Dialect,
    matrix: &mut CellMatrix,
) -> Option<()> {
    let cells =
        ByteRow { buffer: text, cell_count: matrix.open.cols(), delimiter: dialect.delimiter };
    let bytes_per_cell = if dialect.delimiter.is_some() { 2 } else { 1 };
    for (word_index, word) in matrix.open.row_mut(row).iter_mut().enumerate() {
        // Compare 64 cells at once with the wall and the open symbol.
        let masks = match_cells(simd, cells, word_index, [Some(dialect.wall), Some(dialect.open)]);
        if masks.has_wrong_delimiter {
            return None;
        }
        // The cells that are neither must be the start or a goal, which are open too.
        *word = masks.ones | masks.others;
        for bit in set_bit_indices(masks.others) {
            let cell = Cell::new(row, 64 * word_index + bit);
            let markers = match text[cell.col * bytes_per_cell] {
                symbol if symbol == dialect.start => &mut matrix.starts,
                symbol if symbol == dialect.goal => &mut matrix.goals,
                _ => return None,
            };
            markers.push_word(cell.row, word_index, 1 << bit).ok()?;
        }
    }
    Some(())
}
