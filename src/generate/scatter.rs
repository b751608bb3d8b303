//! A grid of independent random obstacles.

use super::rng::Rng;
use crate::bfs;
use crate::maze::{Bitmap, Cell, Grid, Maze, Move, OutOfMemory};

/// Makes each cell a wall with probability `density`. If that disconnects the top left and bottom
/// right corners, opens a random path of right and down moves between them.
pub(super) fn generate_scatter(
    row_count: usize,
    column_count: usize,
    density: f64,
    rng: &mut Rng,
) -> Result<Maze, OutOfMemory> {
    let (start, goal) = (Cell::default(), Cell::new(row_count - 1, column_count - 1));
    let open_cells = Bitmap::from_fn(row_count, column_count, |cell| {
        !rng.random_bool(density) | (cell == start) | (cell == goal)
    })?;
    let maze = Maze::from_endpoints(Grid::from_cells(open_cells), start, goal);
    if bfs::steps(&maze)?.is_some() {
        return Ok(maze);
    }

    let mut open_cells = maze.grid().open_tiles().try_clone()?;
    let mut cell = start;
    while cell != goal {
        let moves_down = rng.random_index(cell.manhattan_distance(goal)) < goal.row - cell.row;
        cell = cell.neighbor(if moves_down { Move::Down } else { Move::Right });
        open_cells.set(cell, true);
    }
    Ok(Maze::from_endpoints(Grid::from_cells(open_cells), start, goal))
}
