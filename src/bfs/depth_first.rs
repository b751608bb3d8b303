//! Depth-first search, for comparison with breadth-first search.

use crate::maze::{Bitmap, Cell, Maze, Move, Order, OutOfMemory, Route};

/// Returns some path to a goal, which need not be a shortest one. Weights play no part.
///
/// The search takes the first move in `order` that leads to an unvisited cell, and backtracks when
/// there is none. It tries the starts in row-major order, and calls `visit` with each new cell.
///
/// ```
/// use maze_bfs::{Maze, Order, bfs};
///
/// let maze: Maze = "5 0\n8 0".parse()?;
/// let route = bfs::depth_first(&maze, Order::default(), |_| ())?;
/// assert_eq!(route.unwrap().to_string(), "RDL");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// Fails if memory runs out.
pub fn depth_first(
    maze: &Maze,
    order: Order,
    mut visit: impl FnMut(Cell),
) -> Result<Option<Route>, OutOfMemory> {
    let mut visited = Bitmap::new(maze.grid().rows(), maze.grid().cols())?;
    for start in maze.starts() {
        if !visited.get(start)
            && let Some(moves) = search_from(maze, start, order, &mut visited, &mut visit)?
        {
            return Route::from_moves(start, moves.into_iter()).map(Some);
        }
    }
    Ok(None)
}

fn search_from(
    maze: &Maze,
    start: Cell,
    order: Order,
    visited: &mut Bitmap,
    mut visit: impl FnMut(Cell),
) -> Result<Option<Vec<Move>>, OutOfMemory> {
    // The stack holds the moves from `start` to `cell`.
    let (mut stack, mut cell) = (Vec::new(), start);
    visited.set(cell, true);
    visit(cell);
    while !maze.is_goal(cell) {
        let leads_to_unvisited = |&direction: &Move| {
            maze.grid().step(cell, direction).is_some_and(|next| !visited.get(next))
        };
        if let Some(direction) = order.moves().into_iter().find(leads_to_unvisited) {
            stack.try_reserve(1)?;
            stack.push(direction);
            cell = cell.neighbor(direction);
            visited.set(cell, true);
            visit(cell);
        } else if let Some(direction) = stack.pop() {
            cell = cell.neighbor(direction.opposite());
        } else {
            return Ok(None);
        }
    }
    Ok(Some(stack))
}
