//! Finds shortest paths. [`Searcher`], configured by [`SearchOptions`], is the entry point, and the
//! functions of this module are shorthands for it.
//!
//! With straight moves at cost 1, every search returns the path that [`breadth_first()`] finds: of all
//! shortest paths, the one whose moves come first in lexicographic [`Order`].

// The entry point, and the choice of algorithm.
mod error;
mod index;
mod options;
mod profile;
mod query;
mod searcher;
mod select;
mod workspace;

// The other operations of a searcher.
mod closest;
mod collect;
#[cfg(feature = "count")]
mod count;
mod distances;
mod explain;
mod visits;
mod waypoints;

// The algorithms. None uses another.
mod breadth_first;
mod corridor_walk;
mod dead_end_filling;
mod depth_first;
mod dijkstra;
mod flood_fill;
mod hadlock;
mod held_karp;
mod jump_point;
mod lee;
mod nearest_cells;
mod spanning_forest;
mod subgoal_graph;
mod wall_follower;

// The data structures that algorithms share.
mod bit_planes;
mod blocked_layout;
mod lattice;
mod metric;
mod queue;

#[cfg(test)]
mod tests;

pub use closest::closest;
pub use collect::collect;
#[cfg(feature = "count")]
pub use count::count_paths;
pub use depth_first::depth_first;
pub use distances::{Distances, distances};
pub use error::{MAX_ITEMS, SearchError, WalkError};
pub use explain::{Explanation, explain};
pub use index::Index;
#[cfg(feature = "count")]
pub use num_bigint::BigUint;
pub use options::SearchOptions;
pub use query::{PathCost, Query};
pub use searcher::Searcher;
pub use visits::Visits;
pub use waypoints::via;

use crate::maze::{Cell, Diagonals, Maze, Order, OutOfMemory, Route};

/// Returns a cheapest path to the nearest goal, or `None` if no goal is reachable.
///
/// ```
/// use maze_bfs::{Maze, Order, bfs};
///
/// let maze: Maze = "5 0 1\n1 0 8".parse()?;
/// let route = bfs::solve(&maze, Order::default())?.expect("there is a path");
/// assert_eq!(route.to_string(), "RDR");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// Fails if memory runs out.
pub fn solve(maze: &Maze, order: Order) -> Result<Option<Route>, OutOfMemory> {
    solve_with(maze, None, order)
}

/// Like [`solve`], with diagonal moves if there are `diagonals`.
///
/// ```
/// use maze_bfs::{Cost, Diagonals, Maze, Order, bfs};
///
/// let maze: Maze = "S...\n.#..\n...E".parse()?;
/// let route = bfs::solve_with(&maze, Some(Diagonals::default()), Order::default())?.unwrap();
/// assert_eq!((route.steps(), route.length(Cost::Octile).to_string()), (4, "4.41421356".into()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// Fails if memory runs out.
pub fn solve_with(
    maze: &Maze,
    diagonals: Option<Diagonals>,
    order: Order,
) -> Result<Option<Route>, OutOfMemory> {
    let options = SearchOptions { order, diagonals, ..SearchOptions::default() };
    Searcher::with_options(maze.grid(), options)?.search_route(maze.start_set(), maze.goal_set())
}

/// Returns the number of moves in the path of [`solve`]. It is faster, since it need not trace it.
///
/// # Errors
///
/// Fails if memory runs out.
pub fn steps(maze: &Maze) -> Result<Option<usize>, OutOfMemory> {
    let cost = Searcher::new(maze.grid())?.search_cost(maze.start_set(), maze.goal_set())?;
    Ok(cost.map(|cost| cost.steps))
}

/// Returns a path with the fewest moves, by the textbook breadth-first search. Weights play no
/// part. Calls `visit` with each cell as it leaves the queue, from a start to the goal.
///
/// ```
/// use maze_bfs::{Maze, Order, bfs};
///
/// let maze: Maze = "5 0 0\n0 1 8".parse()?;
/// let mut visited_count = 0;
/// let route = bfs::breadth_first(&maze, Order::default(), |_| visited_count += 1)?;
/// assert_eq!((route.unwrap().steps(), visited_count), (3, 5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// Fails if memory runs out.
pub fn breadth_first(
    maze: &Maze,
    order: Order,
    visit: impl FnMut(Cell),
) -> Result<Option<Route>, OutOfMemory> {
    breadth_first::find_route(maze.grid(), maze.start_set(), maze.goal_set(), order, visit)
}

impl Maze {
    /// Returns a cheapest path to the nearest goal, or `None` if no goal is reachable. This is
    /// [`solve`] with the default [`Order`].
    ///
    /// # Errors
    ///
    /// Fails if memory runs out.
    pub fn solve(&self) -> Result<Option<Route>, OutOfMemory> {
        solve(self, Order::default())
    }
}
