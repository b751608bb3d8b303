//! Breadth-first search, as in a textbook. It defines the path that every faster search returns.
//!
//! Cells leave the queue in the order in which they were reached, so all cells at distance 1 come
//! before any at distance 2, and so on. The first move into a cell is therefore on a shortest path,
//! and the predecessor grid records only that move.

use super::queue::Queue;
use crate::maze::{Cell, CellSet, Grid, Order, OutOfMemory, PredecessorGrid, Route};

/// Returns a path with the fewest moves from any of `starts` to any of `goals`, or `None` if there
/// is no path. Calls `visit` with each cell that leaves the queue.
pub(super) fn find_route(
    grid: &Grid,
    starts: &CellSet,
    goals: &CellSet,
    order: Order,
    mut visit: impl FnMut(Cell),
) -> Result<Option<Route>, OutOfMemory> {
    let mut predecessors = PredecessorGrid::new(grid, goals)?;
    let mut queue = Queue::new();
    for start in starts.iter() {
        queue.push(predecessors.add_start(start))?;
    }

    while let Some(index) = queue.pop() {
        if let Some(cell) = predecessors.index_to_cell(index) {
            visit(cell);
        }
        if predecessors.is_goal(index) {
            return predecessors.trace_route(index).map(Some);
        }
        queue.reserve()?;
        for direction in order.moves() {
            let neighbor = predecessors.get_neighbor(index, direction);
            let was_unvisited = predecessors.record_if_unvisited(neighbor, direction);
            queue.push_if(was_unvisited, neighbor);
        }
    }
    Ok(None)
}
