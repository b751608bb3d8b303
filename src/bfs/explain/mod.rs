//! Why a maze has no path: what the start can reach, and the fewest walls to open.

mod wall_layers;

use self::wall_layers::WallLayers;
use super::error::SearchError;
use super::flood_fill::tiles_to_cells;
use super::nearest_cells::find_nearest_cells;
use super::query::{Endpoints, Query};
use super::searcher::Searcher;
use crate::maze::{Bitmap, Cell, CellSet, Corners, Grid, Maze, OutOfMemory, Wall};

/// What separates the start from the goals.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Explanation {
    /// The number of cells that the start can reach, itself included.
    pub reachable: usize,
    /// The reachable cell with the least Manhattan distance to a goal. Of several, the first in
    /// row-major order.
    pub closest: Cell,
    /// A smallest set of walls whose opening gives a path, in the order of that path.
    pub walls: Vec<Wall>,
}

/// Explains a maze without a path. If it has a path, or no goal, `walls` is empty.
///
/// ```
/// use maze_bfs::{Cell, Maze, Wall, bfs};
///
/// let maze: Maze = "5 0 1 8".parse()?;
/// let explanation = bfs::explain(&maze)?;
/// assert_eq!((explanation.reachable, explanation.closest), (2, Cell::new(0, 1)));
/// assert_eq!(explanation.walls, [Wall::Cell(Cell::new(0, 2))]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// Fails if memory runs out.
pub fn explain(maze: &Maze) -> Result<Explanation, OutOfMemory> {
    explain_endpoints(maze.grid(), &maze.into())
}

impl Searcher<'_> {
    /// Explains a query without a path, as [`explain()`] does. Weights and turn costs play no part.
    ///
    /// # Errors
    ///
    /// Fails for an endpoint outside the grid, a wall budget or [`Corners::Always`], and if memory
    /// runs out.
    pub fn explain<'q>(&self, query: impl Into<Query<'q>>) -> Result<Explanation, SearchError> {
        let (options, operation) = (self.options(), "explaining a missing path");
        if options.wall_budget > 0 {
            return Err(SearchError::Unsupported { operation, option: "a wall budget" });
        }
        if options.diagonals.is_some_and(|diagonals| diagonals.corners == Corners::Always) {
            return Err(SearchError::Unsupported { operation, option: "moves between two walls" });
        }
        Ok(explain_endpoints(self.grid(), &query.into().validate(self.grid())?)?)
    }
}

fn explain_endpoints(grid: &Grid, endpoints: &Endpoints<'_>) -> Result<Explanation, OutOfMemory> {
    let to_tiles = |cells: &CellSet| {
        CellSet::from_sorted_cells(cells.iter().map(|cell| grid.cell_to_tile(cell)))
    };
    let (start_tiles, goal_tiles) = (to_tiles(&endpoints.starts)?, to_tiles(&endpoints.goals)?);
    let mut layers = WallLayers::new(grid, start_tiles.iter())?;

    let reachable_cells = tiles_to_cells(grid, layers.get_layer(0))?;
    let reachable = reachable_cells.count_ones();
    let nearest_cells = find_nearest_cells(&reachable_cells, &endpoints.goals)?;
    let closest = nearest_cells.iter().chain(endpoints.starts.iter()).next().unwrap_or_default();

    let mut goal_bitmap = Bitmap::new(grid.open_tiles().rows(), grid.open_tiles().cols())?;
    goal_bitmap.set_all(&goal_tiles, true);
    while !layers.has_reached(&goal_bitmap) {
        if goal_tiles.is_empty() || !layers.fill_next_layer()? {
            return Ok(Explanation { reachable, closest, walls: Vec::new() });
        }
    }
    let wall_tiles = select_walls(grid.open_tiles(), &layers, &start_tiles, &goal_tiles)?;
    let walls = wall_tiles.into_iter().filter_map(|tile| grid.tile_to_wall(tile)).collect();
    Ok(Explanation { reachable, closest, walls })
}

/// Returns one wall of each layer after the first. The last wall is as near to a goal as possible,
/// each other wall is as near as possible to the next, and BFS order from the start breaks ties.
fn select_walls(
    open: &Bitmap,
    layers: &WallLayers<'_>,
    starts: &CellSet,
    goals: &CellSet,
) -> Result<Vec<Cell>, OutOfMemory> {
    if layers.last_layer == 0 {
        return Ok(Vec::new());
    }
    // Backward from the goals: the candidates of each layer, and all shortest paths between them.
    let mut explored = Bitmap::new(open.rows(), open.cols())?;
    let last_layer = layers.get_layer(layers.last_layer);
    let mut candidates: Vec<Cell> = goals.iter().filter(|&goal| last_layer.get(goal)).collect();
    for layer in (1..=layers.last_layer).rev() {
        let layer_tiles = layers.get_layer(layer);
        candidates = layers
            .find_nearest_walls(&candidates, layer, &mut explored, |tile| layer_tiles.get(tile));
    }

    // Forward from the start: the first candidate in each layer.
    let mut walls = vec![select_first_wall(open, starts, candidates)?];
    let mut visited = Bitmap::new(open.rows(), open.cols())?;
    for layer in 1..layers.last_layer {
        let is_passable = |tile: Cell| {
            explored.get(tile) && layers.get_layer(layer + usize::from(!open.get(tile))).get(tile)
        };
        let nearest =
            layers.find_nearest_walls(&walls[layer - 1..], layer + 1, &mut visited, is_passable);
        walls.push(nearest[0]);
    }
    Ok(walls)
}

/// Returns the first of the wall tiles `candidates` that a BFS from `starts` reaches.
fn select_first_wall(
    open: &Bitmap,
    starts: &CellSet,
    candidates: Vec<Cell>,
) -> Result<Cell, OutOfMemory> {
    let first_candidate = candidates[0];
    if candidates.len() == 1 {
        return Ok(first_candidate);
    }
    let (mut open, candidates) = (open.try_clone()?, CellSet::from_cells(candidates)?);
    open.set_all(&candidates, true);
    let route = Searcher::new(&Grid::from_cells(open))?.search_route(starts, &candidates)?;
    Ok(route.map_or(first_candidate, |route| route.end()))
}
