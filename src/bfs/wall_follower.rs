//! A quick proof that there is no path, by wall following, as in the Bug2 algorithm.
//!
//! Move along a fixed line from the start to the goal. At a wall, follow the wall until it meets
//! the line again, closer to the goal. Returning to the same position instead proves that a closed
//! contour separates the two.
//!
//! ```text
//! S → → # G      The contour encloses the left half,
//! . . ↓ # .      and never meets the line beyond the wall.
//! ```
//!
//! In a perfect maze one contour is as long as the maze is large, so the search gives up early.

use crate::maze::{Bitmap, Cell, Move};

/// The number of steps between two measurements of progress.
const CHECK_INTERVAL: usize = 1024;
/// Among scattered obstacles, one cell of progress takes about 6 steps. In a maze it takes more.
const MAX_STEPS_PER_CELL: usize = 10;

/// Returns true if it proves that no goal is reachable, within a step limit that is a small
/// fraction of a full search.
pub(super) fn proves_unreachable(open: &Bitmap, start: Cell, goals: &[Cell]) -> bool {
    let max_distance = goals.iter().map(|goal| goal.manhattan_distance(start)).max().unwrap_or(0);
    let (half_perimeter, area) = (open.rows() + open.cols(), open.rows() * open.cols());
    let step_limit = (16 * half_perimeter).min(area / 32).min(128 * max_distance);
    let (mut step_count, mut step_budget, mut checkpoint) = (0, 2 * CHECK_INTERVAL, start);
    let mut should_continue = |cell: Cell| {
        step_count += 1;
        if step_count % CHECK_INTERVAL == 0 {
            step_budget += MAX_STEPS_PER_CELL * cell.manhattan_distance(checkpoint);
            checkpoint = cell;
        }
        step_count < step_budget.min(step_limit)
    };
    goals.iter().all(|&goal| has_separating_contour(open, start, goal, &mut should_continue))
}

/// Calls `should_continue` at each step, and returns false if that does.
pub(super) fn has_separating_contour(
    open: &Bitmap,
    start: Cell,
    goal: Cell,
    mut should_continue: impl FnMut(Cell) -> bool,
) -> bool {
    // The line runs along the start's row, and then along the goal's column.
    let is_on_line = |cell: Cell| {
        (cell.row == start.row || cell.col == goal.col)
            && cell.manhattan_distance(start) + cell.manhattan_distance(goal)
                == start.manhattan_distance(goal)
    };
    let mut cell = start;
    while cell != goal && should_continue(cell) {
        let line_direction = get_line_direction(cell, goal);
        if open.get(cell.neighbor(line_direction)) {
            cell = cell.neighbor(line_direction);
            continue;
        }
        let (hit_point, mut wall_side) = (cell, line_direction);
        while !(is_on_line(cell)
            && cell.manhattan_distance(goal) < hit_point.manhattan_distance(goal))
        {
            if !should_continue(cell) {
                return false;
            }
            let forward = [Move::Up, Move::Down, Move::Left, Move::Right][wall_side as usize];
            let ahead = cell.neighbor(forward);
            let around_corner = ahead.neighbor(wall_side);
            (cell, wall_side) = match (open.get(ahead), open.get(around_corner)) {
                (false, _) => (cell, forward),
                (true, false) => (ahead, wall_side),
                (true, true) => (around_corner, forward.opposite()),
            };
            if (cell, wall_side) == (hit_point, line_direction) {
                return true;
            }
        }
    }
    false
}

fn get_line_direction(cell: Cell, goal: Cell) -> Move {
    match (cell.col == goal.col, cell.col < goal.col, cell.row < goal.row) {
        (false, true, _) => Move::Right,
        (false, false, _) => Move::Left,
        (true, _, true) => Move::Down,
        (true, _, false) => Move::Up,
    }
}
