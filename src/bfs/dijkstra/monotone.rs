//! A shortcut for a wall budget: a path whose every move approaches the goal is a shortest one.
//!
//! Dynamic programming over the rectangle between the endpoints finds the one that breaks the
//! fewest walls, in time that does not depend on the budget. Given enough budget it always exists.

use super::Problem;
use super::trace::Trace;
use crate::maze::{Bitmap, Cell, Move, OutOfMemory, Route};

/// Returns `None` if every monotone path exceeds the wall budget, or if there are several starts or goals.
pub(super) fn find_route(problem: Problem<'_>) -> Result<Option<Route>, OutOfMemory> {
    let Problem { grid, starts, goals, .. } = problem;
    let (Some(start), Some(goal), 1, 1) =
        (starts.iter().next(), problem.open_goals().next(), starts.len(), goals.len())
    else {
        return Ok(None);
    };
    let wall_budget = problem.rules.wall_budget;
    // Search from the left endpoint, so that rows are read in storage order.
    let (source, target) = if start.col <= goal.col { (start, goal) } else { (goal, start) };
    let vertical_move = if source.row <= target.row { Move::Down } else { Move::Up };
    let (height, width) = (source.row.abs_diff(target.row) + 1, target.col - source.col + 1);

    // For each column of the current row, the fewest walls on a path from `source`.
    let mut wall_counts = vec![u32::MAX / 2; width];
    wall_counts[0] = 0;
    let mut entered_horizontally = Bitmap::new(height, width)?;
    let mut is_wall = vec![0; target.col + 1];
    for row_offset in 0..height {
        let row = source.offset_by(vertical_move, row_offset).row;
        grid.open_tiles().unpack_row(row, &mut is_wall, 1, 0);
        let words = entered_horizontally.row_mut(row_offset);
        update_row(&mut wall_counts, &is_wall[source.col..], words);
        let is_checked = row_offset % 16 == 0;
        if is_checked && wall_counts.iter().all(|&count| count as usize > wall_budget) {
            return Ok(None);
        }
    }
    if wall_counts[width - 1] as usize > wall_budget {
        return Ok(None);
    }

    let mut trace = Trace::new(target);
    while trace.source() != source {
        let Cell { row, col } = trace.source();
        let is_horizontal =
            entered_horizontally.get(Cell::new(row.abs_diff(source.row), col - source.col));
        trace.prepend_move(if is_horizontal { Move::Right } else { vertical_move })?;
    }
    if source == start {
        return trace.to_route().map(Some);
    }
    Route::from_moves(start, trace.moves().rev().map(Move::opposite)).map(Some)
}

/// Advances `wall_counts` by a row, and sets a bit in `words` for each cell that is best entered
/// from the left.
fn update_row(wall_counts: &mut [u32], is_wall: &[u8], words: &mut [u64]) {
    let mut left_count = u32::MAX;
    for ((counts, is_wall), word) in wall_counts.chunks_mut(64).zip(is_wall.chunks(64)).zip(words) {
        let mut reversed_bits = 0_u64;
        for (count, &is_wall) in counts.iter_mut().zip(is_wall) {
            reversed_bits = 2 * reversed_bits + u64::from(left_count < *count);
            left_count = left_count.min(*count) + u32::from(is_wall);
            *count = left_count;
        }
        *word = reversed_bits.reverse_bits() >> (64 - counts.len());
    }
}
