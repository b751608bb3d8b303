//! The cells of a set that are nearest to any target, in Manhattan distance.
//!
//! One sweep down and one sweep up carry each column's distance to the targets passed so far, as in
//! a distance transform. So the time does not grow with the number of targets.

use crate::maze::{Bitmap, Cell, CellSet, OutOfMemory, set_bit_indices};

const INFINITY: isize = isize::MAX / 2;

/// Returns the members of `cells` at the least distance from any of `targets`.
pub(super) fn find_nearest_cells(
    cells: &Bitmap,
    targets: &CellSet,
) -> Result<CellSet, OutOfMemory> {
    let mut nearest = Nearest { distance: INFINITY / 2, cells: Vec::new() };
    sweep_rows(cells, targets, 0..cells.rows(), &mut nearest)?;
    sweep_rows(cells, targets, (0..cells.rows()).rev(), &mut nearest)?;
    CellSet::from_cells(nearest.cells)
}

struct Nearest {
    distance: isize,
    cells: Vec<Cell>,
}

fn sweep_rows(
    cells: &Bitmap,
    targets: &CellSet,
    rows: impl Iterator<Item = usize>,
    nearest: &mut Nearest,
) -> Result<(), OutOfMemory> {
    // Each distance is stored minus `swept_count`, so it changes only in a row with a target.
    let mut distances = vec![INFINITY; cells.cols()];
    let mut min_distance = INFINITY;
    for (row, swept_count) in rows.zip(0..) {
        let first_word = targets.words().partition_point(|word| (word.row as usize) < row);
        for word in targets.words()[first_word..].iter().take_while(|word| word.row as usize == row)
        {
            min_distance = -swept_count;
            for bit in set_bit_indices(word.bits) {
                distances[64 * word.index as usize + bit] = min_distance;
            }
        }
        if min_distance == -swept_count {
            for col in 1..distances.len() {
                distances[col] = distances[col].min(distances[col - 1] + 1);
            }
            for col in (1..distances.len()).rev() {
                distances[col - 1] = distances[col - 1].min(distances[col] + 1);
            }
        }
        if min_distance + swept_count > nearest.distance {
            continue;
        }
        for col in cells.columns_in_row(row) {
            let distance = distances[col] + swept_count;
            if distance < nearest.distance {
                nearest.distance = distance;
                nearest.cells.clear();
            }
            if distance == nearest.distance {
                nearest.cells.try_reserve(1)?;
                nearest.cells.push(Cell::new(row, col));
            }
        }
    }
    Ok(())
}
