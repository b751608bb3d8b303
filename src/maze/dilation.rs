//! Dilation of a set of cells by a disk, in time that is linear in the number of cells.

use super::{Bitmap, Cell, OutOfMemory};

/// The bit-parallel method costs one pass per unit of radius, so beyond this radius the sweep is
/// faster.
const MAX_BIT_PARALLEL_RADIUS: usize = 128;

/// A radius that is the quotient of two floats, such as 0.15 / 0.05, can be slightly too small.
const RADIUS_TOLERANCE: f64 = 1e-13;

/// Returns the cells whose center is at most `radius` from the center of one of `cells`.
pub(super) fn dilate_by_disk(cells: &Bitmap, radius: f64) -> Result<Bitmap, OutOfMemory> {
    let half_widths = list_half_widths(radius.min((cells.rows() + cells.cols()) as f64));
    if half_widths.len() <= MAX_BIT_PARALLEL_RADIUS {
        dilate_bit_parallel(cells, &half_widths)
    } else {
        dilate_by_sweeps(cells, &half_widths)
    }
}

/// For each row offset from 0 to `radius`, returns the largest column offset within the disk.
fn list_half_widths(radius: f64) -> Vec<usize> {
    let squared_radius = (radius * radius * (1.0 + RADIUS_TOLERANCE)) as u64;
    let offsets = 0..=squared_radius.isqrt();
    offsets.map(|offset| (squared_radius - offset * offset).isqrt() as usize).collect()
}

/// Builds each output row from the input rows, nearest first. The union so far is widened before
/// each farther row is added, so that every row is widened by its own half width in total.
fn dilate_bit_parallel(cells: &Bitmap, half_widths: &[usize]) -> Result<Bitmap, OutOfMemory> {
    let mut dilated = Bitmap::new(cells.rows(), cells.cols())?;
    let last_word_mask = u64::MAX >> (cells.stride() * 64 - cells.cols());
    // The first and the last word are padding, and stay 0.
    let mut union = vec![0; cells.stride() + 2];
    for row in 0..cells.rows() {
        let output = dilated.row_mut(row);
        for (offset, half_width) in half_widths.iter().enumerate() {
            let source_rows = [row.wrapping_sub(offset), row + offset];
            for source_row in source_rows.into_iter().filter(|&row| row < cells.rows()) {
                output.iter_mut().zip(cells.row(source_row)).for_each(|(word, bits)| *word |= bits);
            }
            for _ in half_widths.get(offset + 1).copied().unwrap_or(0)..*half_width {
                union[1..=output.len()].copy_from_slice(output);
                for (word, [left, center, right]) in output.iter_mut().zip(union.array_windows()) {
                    *word |= left >> 63 | center << 1 | center >> 1 | right << 63;
                }
            }
        }
        if let Some(last_word) = output.last_mut() {
            *last_word &= last_word_mask;
        }
    }
    Ok(dilated)
}

/// Sweeps down and then up. In each column only the nearest swept member matters, and it covers an
/// interval of the current row.
fn dilate_by_sweeps(cells: &Bitmap, half_widths: &[usize]) -> Result<Bitmap, OutOfMemory> {
    let (row_count, column_count) = (cells.rows(), cells.cols());
    let mut dilated = Bitmap::new(row_count, column_count)?;
    // For each column, the largest end of an interval that begins there.
    let mut interval_ends = vec![0; column_count];
    for is_upward in [false, true] {
        let mut nearest_rows = vec![usize::MAX; column_count];
        for row in (0..row_count).map(|row| if is_upward { row_count - 1 - row } else { row }) {
            cells.columns_in_row(row).for_each(|col| nearest_rows[col] = row);
            for (col, nearest_row) in nearest_rows.iter().enumerate() {
                if let Some(&half_width) = half_widths.get(nearest_row.abs_diff(row)) {
                    let end = &mut interval_ends[col.saturating_sub(half_width)];
                    *end = (col + half_width + 1).max(*end);
                }
            }
            let mut covered_end = 0;
            for (col, end) in interval_ends.iter_mut().enumerate() {
                covered_end = covered_end.max(std::mem::take(end));
                if col < covered_end {
                    dilated.set(Cell::new(row, col), true);
                }
            }
        }
    }
    Ok(dilated)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::create_seeded_config;

    #[test]
    fn a_rounded_quotient_includes_the_boundary_of_the_disk() {
        assert_eq!(list_half_widths(0.15 / 0.05), [3, 2, 2, 0]);
        assert_eq!(list_half_widths(2.999), [2, 2, 2]);
    }

    proptest! {
        #![proptest_config(create_seeded_config(128))]

        #[test]
        fn both_methods_match_the_definition(
            (row_count, column_count) in (1..30_usize, 1..150_usize),
            members in prop::collection::vec((0..30_usize, 0..150_usize), 0..12),
            radius in prop_oneof![0.0..5.0, 0.0..90.0, (0..14_u8).prop_map(f64::from)],
        ) {
            let members: Vec<Cell> = members
                .iter()
                .map(|(row, col)| Cell::new(row % row_count, col % column_count))
                .collect();
            let cells = Bitmap::from_fn(row_count, column_count, |cell| members.contains(&cell))?;
            let expected = Bitmap::from_fn(row_count, column_count, |cell| {
                members.iter().any(|member| {
                    let (dy, dx) = (cell.row.abs_diff(member.row), cell.col.abs_diff(member.col));
                    (dy * dy + dx * dx) as f64 <= radius * radius
                })
            })?;
            let half_widths = list_half_widths(radius);
            prop_assert_eq!(&dilate_bit_parallel(&cells, &half_widths)?, &expected);
            prop_assert_eq!(&dilate_by_sweeps(&cells, &half_widths)?, &expected);
        }
    }
}
