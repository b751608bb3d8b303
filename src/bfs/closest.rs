//! The path toward a goal that is unreachable.

use super::error::SearchError;
use super::flood_fill::{FloodFill, tiles_to_cells};
use super::nearest_cells::find_nearest_cells;
use super::options::SearchOptions;
use super::query::Query;
use super::searcher::Searcher;
use crate::maze::{Bitmap, Cell, CellSet, Corners, Diagonals, Maze, Order, OutOfMemory, Route};

/// Like [`Searcher::find_closest_route`], with `targets` in place of the goals of `maze`.
///
/// ```
/// use maze_bfs::{Maze, Order, bfs};
///
/// let maze: Maze = "S..#E".parse()?;
/// let route = bfs::closest(&maze, maze.goals(), None, Order::default())?;
/// assert_eq!(route.unwrap().to_string(), "RR");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// Fails for a target outside the grid, and if memory runs out.
pub fn closest(
    maze: &Maze,
    targets: impl IntoIterator<Item = Cell>,
    diagonals: Option<Diagonals>,
    order: Order,
) -> Result<Option<Route>, SearchError> {
    let (starts, targets): (Vec<Cell>, Vec<Cell>) =
        (maze.starts().collect(), targets.into_iter().collect());
    let options = SearchOptions { order, diagonals, ..SearchOptions::default() };
    Searcher::with_options(maze.grid(), options)?.find_closest_route(Query::new(&starts, &targets))
}

impl Searcher<'_> {
    /// Returns a cheapest path to the reachable cell with the least Manhattan distance to a goal,
    /// which may be a wall. Of several such cells it takes the cheapest to reach. Returns `None` if
    /// there is no goal or no open start.
    ///
    /// # Errors
    ///
    /// As for [`Self::find_route`].
    pub fn find_closest_route<'q>(
        &mut self,
        query: impl Into<Query<'q>>,
    ) -> Result<Option<Route>, SearchError> {
        let endpoints = query.into().validate(self.grid())?;
        let nearest_cells =
            find_nearest_cells(&self.find_reachable_cells(&endpoints.starts)?, &endpoints.goals)?;
        Ok(self.search_route(&endpoints.starts, &nearest_cells)?)
    }

    /// The open cells that a path from `starts` can end in.
    fn find_reachable_cells(&self, starts: &CellSet) -> Result<Bitmap, OutOfMemory> {
        let (grid, options) = (self.grid(), self.options());
        let passes_between_walls =
            options.diagonals.is_some_and(|diagonals| diagonals.corners == Corners::Always);
        if passes_between_walls || options.wall_budget > 0 {
            let distances = self.search_distances(starts)?;
            let is_reachable = |cell: Cell| grid.is_open(cell) && distances.cost(cell).is_some();
            return Bitmap::from_fn(grid.rows(), grid.cols(), is_reachable);
        }
        let start_tiles = starts.iter().map(|start| grid.cell_to_tile(start));
        let reachable_tiles = FloodFill::find_reachable(grid.open_tiles(), start_tiles)?;
        Ok(tiles_to_cells(grid, &reachable_tiles)?.into_owned())
    }
}
