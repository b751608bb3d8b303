//! Prints the distance to every cell as a matrix.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::buffer::{FormatBuffer, Item};
use super::{Coordinates, Decimal, npy};
use crate::bfs::Distances;
use crate::maze::{Cell, Grid};
use crate::parallel;

/// The number of cells that a thread formats at a time.
const CHUNK_CELL_COUNT: usize = 1 << 16;
/// The number of chunks that are formatted before they are written.
const BUFFERED_CHUNK_COUNT: usize = 16;
/// The decimal point and the decimals of a [`Decimal`].
const FRACTION_LENGTH: usize = 9;
/// The maximum length of a [`Decimal`].
const MAX_ENTRY_LENGTH: usize = 48;

/// Writes right-aligned columns. A wall is `#`, and an unreachable cell is `.`.
///
/// # Errors
///
/// Returns the first error of `out`.
pub fn write_table(
    out: &mut impl Write,
    grid: &Grid,
    distances: &Distances,
    coordinates: Coordinates,
) -> io::Result<()> {
    let matrix = Matrix { grid, distances, coordinates };
    let column_width = matrix.compute_column_width();
    let format_entry = |item: &mut Item<'_>, entry: Entry| {
        let length = match entry {
            Entry::Steps(steps) => steps.checked_ilog10().unwrap_or(0) as usize + 1,
            Entry::Cost(Decimal { integer, fraction }) => {
                count_digits(integer) + fraction.map_or(0, |_| FRACTION_LENGTH)
            }
            Entry::Wall | Entry::Unreachable => 1,
        };
        item.push_truncated(&[b' '; MAX_ENTRY_LENGTH], column_width.saturating_sub(length));
        entry.push_to(item, b"#", b".");
    };
    matrix.write(out, format_entry, b' ', [b"\n", b"\n"])
}

/// Writes CSV with no header. A wall is an empty field, and an unreachable cell is -1.
///
/// # Errors
///
/// Returns the first error of `out`.
pub fn write_csv(
    out: &mut impl Write,
    grid: &Grid,
    distances: &Distances,
    coordinates: Coordinates,
) -> io::Result<()> {
    // CSV parsers skip an empty line, so the only field of a row is quoted.
    let wall_length = if grid.cols() == 1 { 2 } else { 0 };
    Matrix { grid, distances, coordinates }.write(
        out,
        #[inline(always)]
        |item, entry| match entry {
            Entry::Wall => _ = item.push_truncated(b"\"\"", wall_length),
            entry => entry.push_to(item, b"", b"-1"),
        },
        b',',
        [b"\n", b"\n"],
    )
}

/// Writes a JSON array of rows. A wall is null, and an unreachable cell is -1.
pub(super) fn write_json_rows(
    out: &mut impl Write,
    grid: &Grid,
    distances: &Distances,
    coordinates: Coordinates,
) -> io::Result<()> {
    out.write_all(b"[[")?;
    Matrix { grid, distances, coordinates }.write(
        out,
        #[inline(always)]
        |item, entry| entry.push_to(item, b"null", b"-1"),
        b',',
        [b"],[", b"]]"],
    )
}

/// Writes a NumPy array with -1 for a wall or an unreachable cell. The type is `int32` for step
/// counts, `int64` for integer costs, and `float64` for other costs and for meters.
///
/// # Errors
///
/// Returns the first error of `out`.
pub fn write_npy(
    out: &mut impl Write,
    grid: &Grid,
    distances: &Distances,
    coordinates: Coordinates,
) -> io::Result<()> {
    let matrix = Matrix { grid, distances, coordinates };
    let max_value = matrix.max_cost().integer;
    if matrix.counts_steps() && i32::try_from(max_value).is_ok() {
        let mut stored_steps = Vec::new();
        npy::write_array(out, grid.rows(), grid.cols(), |row, values: &mut [i32]| {
            distances.copy_row(row, &mut stored_steps);
            for (value, stored) in values.iter_mut().zip(&stored_steps) {
                *value = stored.wrapping_sub(1).cast_signed();
            }
        })
    } else if matrix.has_integer_values() && i64::try_from(max_value).is_ok() {
        matrix.write_npy_costs(out, |cost| cost.map_or(-1, |cost| cost.integer as i64))
    } else {
        matrix.write_npy_costs(out, |cost| cost.map_or(-1.0, Decimal::to_f64))
    }
}

fn count_digits(value: u128) -> usize {
    value.checked_ilog10().unwrap_or(0) as usize + 1
}

/// The value of one cell.
#[derive(Clone, Copy)]
enum Entry {
    Steps(usize),
    Cost(Decimal),
    Wall,
    Unreachable,
}

impl Entry {
    #[inline(always)]
    fn push_to(self, item: &mut Item<'_>, wall_text: &[u8], unreachable_text: &[u8]) {
        match self {
            Self::Steps(steps) => _ = item.push_integer(steps),
            Self::Cost(cost) => cost.push_to(item),
            Self::Wall => _ = item.push_bytes(wall_text),
            Self::Unreachable => _ = item.push_bytes(unreachable_text),
        }
    }
}

/// The distances in the output's unit.
#[derive(Clone, Copy)]
struct Matrix<'a> {
    grid: &'a Grid,
    distances: &'a Distances,
    coordinates: Coordinates,
}

impl Matrix<'_> {
    fn has_integer_values(self) -> bool {
        matches!(self.coordinates, Coordinates::Cells(_)) && self.distances.has_integer_costs()
    }

    fn counts_steps(self) -> bool {
        self.has_integer_values() && self.distances.counts_steps()
    }

    #[inline]
    fn get_cost(self, cell: Cell) -> Option<Decimal> {
        self.distances.cost(cell).map(|cost| self.coordinates.convert_cost(cost))
    }

    fn max_cost(self) -> Decimal {
        self.coordinates.convert_cost(self.distances.max_cost())
    }

    fn compute_column_width(self) -> usize {
        let max_value = self.max_cost().integer;
        match self.coordinates {
            _ if self.has_integer_values() => count_digits(max_value),
            // The columns have space for a length of 1.5 per step, as if all were diagonal.
            Coordinates::Cells(_) if self.grid.weights().is_none() => {
                let max_length = self.distances.farthest() as u128 * 3 / 2;
                count_digits(max_value.max(max_length)) + FRACTION_LENGTH
            }
            _ => count_digits(max_value) + FRACTION_LENGTH,
        }
    }

    /// Formats chunks of rows on all cores, and writes them in order. `terminators` holds the end
    /// of each row but the last, and the end of the last row.
    #[inline(always)]
    fn write(
        self,
        out: &mut impl Write,
        format_entry: impl Fn(&mut Item<'_>, Entry) + Sync,
        delimiter: u8,
        terminators: [&[u8]; 2],
    ) -> io::Result<()> {
        let row_count = self.grid.rows();
        let rows_per_chunk = CHUNK_CELL_COUNT.div_ceil(self.grid.cols().max(1));
        let total_chunk_count = row_count.div_ceil(rows_per_chunk);
        let buffers: [Mutex<Vec<u8>>; BUFFERED_CHUNK_COUNT] = Default::default();
        let lock_buffer =
            |index: usize| buffers[index].lock().unwrap_or_else(PoisonError::into_inner);
        for first_chunk in (0..total_chunk_count).step_by(BUFFERED_CHUNK_COUNT) {
            let chunk_count = BUFFERED_CHUNK_COUNT.min(total_chunk_count - first_chunk);
            let results = parallel::map_indices(chunk_count, |index| {
                let first_row = (first_chunk + index) * rows_per_chunk;
                let rows = first_row..row_count.min(first_row + rows_per_chunk);
                let text = &mut *lock_buffer(index);
                text.clear();
                self.write_rows(text, rows, &format_entry, delimiter, terminators)
            });
            for (index, result) in results.into_iter().enumerate() {
                result?;
                out.write_all(&lock_buffer(index))?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn write_rows(
        self,
        out: &mut impl Write,
        rows: Range<usize>,
        format_entry: &impl Fn(&mut Item<'_>, Entry),
        delimiter: u8,
        terminators: [&[u8]; 2],
    ) -> io::Result<()> {
        let (column_count, counts_steps) = (self.grid.cols(), self.counts_steps());
        let mut buffer = FormatBuffer::new(out, rows.len() * column_count);
        // Each value is the step count plus 1, or 0 if the cell has none.
        let mut stored_steps = vec![0; column_count];
        for row in rows {
            if counts_steps {
                self.distances.copy_row(row, &mut stored_steps);
            }
            for (col, &stored) in stored_steps.iter().enumerate() {
                let cell = Cell::new(row, col);
                buffer.write_item(
                    #[inline(always)]
                    |item| {
                        item.push_truncated(&[delimiter], usize::from(col > 0));
                        // Separate calls let the compiler specialize `format_entry` for each kind.
                        if stored > 0 {
                            format_entry(item, Entry::Steps(stored as usize - 1));
                        } else if !counts_steps && let Some(cost) = self.get_cost(cell) {
                            format_entry(item, Entry::Cost(cost));
                        } else if self.grid.is_open(cell) {
                            format_entry(item, Entry::Unreachable);
                        } else {
                            format_entry(item, Entry::Wall);
                        }
                    },
                )?;
            }
            let terminator = terminators[usize::from(row + 1 == self.grid.rows())];
            buffer.write_item(|item| _ = item.push_bytes(terminator))?;
        }
        buffer.flush()
    }

    fn write_npy_costs<T: npy::Element>(
        self,
        out: &mut impl Write,
        to_element: impl Fn(Option<Decimal>) -> T,
    ) -> io::Result<()> {
        npy::write_array(out, self.grid.rows(), self.grid.cols(), |row, values: &mut [T]| {
            for (col, value) in values.iter_mut().enumerate() {
                *value = to_element(self.get_cost(Cell::new(row, col)));
            }
        })
    }
}
