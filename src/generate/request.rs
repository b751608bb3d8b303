//! Generation under constraints on the endpoints, the path length and solvability.

use std::ops::RangeInclusive;

use super::recipe::Recipe;
use super::rng::{Rng, nth_seed};
use crate::bfs;
use crate::maze::{Cell, Grid, Maze, Move, Order, OutOfMemory};

/// The total cells of all attempts for one maze, which take under a second to generate.
const MAX_ATTEMPTED_CELLS: usize = 1 << 24;
/// The fixed cost of an attempt, in cells.
const ATTEMPT_OVERHEAD: usize = 256;
const MIN_ATTEMPT_COUNT: usize = 4;
const ANY_DISTANCE: RangeInclusive<usize> = 0..=usize::MAX;
const MAX_DISTANCE: RangeInclusive<usize> = usize::MAX..=usize::MAX;

/// The placement of the start and the goal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Ends {
    /// The top left and the bottom right.
    #[default]
    Corners,
    /// Two random connected cells.
    Random,
    /// Each is the cell farthest from the other. Without loops, they give the longest path.
    Farthest,
}

/// Generator parameters, and constraints on the maze.
///
/// ```
/// use maze_bfs::generate::{Algorithm, Ends, Recipe, Request};
///
/// let recipe = Recipe::new(21, 21, Algorithm::Prim { loops: 0.0 })?;
/// let request = Request { ends: Ends::Random, steps: 30..=30, ..Request::new(recipe) };
/// let (maze, _seed) = request.make(7, |_| true)?;
/// assert_eq!(maze.solve()?.unwrap().steps(), 30);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// The size and the algorithm.
    pub recipe: Recipe,
    /// The placement of the endpoints.
    pub ends: Ends,
    /// Whether the endpoints must be cells that [`Maze::to_rooms`] converts to rooms.
    pub ends_in_rooms: bool,
    /// The allowed step counts of the shortest path, before `is_unsolvable` blocks it.
    pub steps: RangeInclusive<usize>,
    /// Whether to add walls that disconnect the goal from the start.
    pub is_unsolvable: bool,
}

/// The reason that a [`Request`] produced no maze.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum GenerateError {
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
    #[error(
        "none of {attempt_count} mazes has a shortest path of the requested length; found {min_steps} to {max_steps} steps"
    )]
    StepsOutOfRange { attempt_count: usize, min_steps: usize, max_steps: usize },
    #[error("{attempt_count} attempts produced only duplicate mazes")]
    OnlyDuplicates { attempt_count: usize },
}

impl Request {
    /// Creates a request with no constraints, and with the endpoints in the corners.
    pub fn new(recipe: Recipe) -> Self {
        Self {
            recipe,
            ends: Ends::Corners,
            ends_in_rooms: false,
            steps: ANY_DISTANCE,
            is_unsolvable: false,
        }
    }

    /// Returns the first maze that satisfies the constraints and `is_new`, and the seed that
    /// generates it on the first attempt.
    ///
    /// # Errors
    ///
    /// Fails if no attempt succeeds, or if a maze cannot be allocated. The attempts generate up to
    /// 2^24 cells in total, but at least 4 mazes.
    pub fn make(
        &self,
        seed: u64,
        mut is_new: impl FnMut(&Maze) -> bool,
    ) -> Result<(Maze, u64), GenerateError> {
        let attempt_size = self.recipe.cell_count().saturating_add(ATTEMPT_OVERHEAD);
        let attempt_count = (MAX_ATTEMPTED_CELLS / attempt_size).max(MIN_ATTEMPT_COUNT);
        // An unsolvable maze needs a cell between its endpoints for the wall.
        let allowed_steps = self.steps_at_least(if self.is_unsolvable { 2 } else { 0 });
        let (mut min_steps, mut max_steps, mut found_duplicate) = (usize::MAX, 0, false);
        for attempt in 0..attempt_count as u64 {
            // `nth_seed(seed, _)` would repeat the other mazes of a batch.
            let seed = if attempt == 0 { seed } else { nth_seed(!seed, attempt) };
            let rng = &mut Rng::new(!seed);
            let mut maze = self.place_endpoints(self.recipe.make(seed)?, rng)?;
            if allowed_steps != ANY_DISTANCE {
                let steps = bfs::steps(&maze)?.unwrap_or(0);
                (min_steps, max_steps) = (min_steps.min(steps), max_steps.max(steps));
                if !allowed_steps.contains(&steps) {
                    continue;
                }
            }
            if self.is_unsolvable {
                maze = disconnect_goal(&maze, rng)?;
            }
            if is_new(&maze) {
                return Ok((maze, seed));
            }
            found_duplicate = true;
        }
        Err(if found_duplicate {
            GenerateError::OnlyDuplicates { attempt_count }
        } else {
            GenerateError::StepsOutOfRange { attempt_count, min_steps, max_steps }
        })
    }

    fn steps_at_least(&self, min_steps: usize) -> RangeInclusive<usize> {
        min_steps.max(*self.steps.start())..=*self.steps.end()
    }

    fn place_endpoints(&self, maze: Maze, rng: &mut Rng) -> Result<Maze, OutOfMemory> {
        let (start_distances, goal_distances) = match self.ends {
            Ends::Corners => return Ok(maze),
            Ends::Random => {
                (ANY_DISTANCE, self.steps_at_least(1 + usize::from(self.is_unsolvable)))
            }
            Ends::Farthest => (MAX_DISTANCE, MAX_DISTANCE),
        };
        let start = self.choose_cell(maze.grid(), maze.start(), start_distances, rng)?;
        let goal = self.choose_cell(maze.grid(), start, goal_distances, rng)?;
        Ok(Maze::from_endpoints(maze.grid().clone(), start, goal))
    }

    /// Returns a random cell whose distance from `source` is in `range`, or one at the maximum
    /// distance if `range` begins above that.
    fn choose_cell(
        &self,
        grid: &Grid,
        source: Cell,
        range: RangeInclusive<usize>,
        rng: &mut Rng,
    ) -> Result<Cell, OutOfMemory> {
        let distances = bfs::distances(&Maze::from_endpoints(grid.clone(), source, source))?;
        // The distance between two rooms is even.
        let max_distance = distances.farthest() & !usize::from(self.ends_in_rooms);
        let range = max_distance.min(*range.start())..=*range.end();
        let is_room = |cell: Cell| cell.row % 2 == 1 && cell.col % 2 == 1;
        let mut candidates = distances.iter().filter(|&(cell, distance)| {
            range.contains(&distance) && (!self.ends_in_rooms || is_room(cell))
        });
        let index = rng.random_index(candidates.clone().count());
        Ok(candidates.nth(index).map_or(source, |(cell, _)| cell))
    }
}

/// Chooses a BFS level between the endpoints, and blocks those of its cells that lead to the goal.
/// In a maze without loops that is one cell.
fn disconnect_goal(maze: &Maze, rng: &mut Rng) -> Result<Maze, OutOfMemory> {
    let (grid, goal) = (maze.grid(), maze.goals().next().unwrap_or_default());
    let distances = bfs::distances(maze)?;
    let level = Some(1 + rng.random_index(distances.to(goal).unwrap_or(2) - 1));
    let later_levels = Grid::from_fn(grid.rows(), grid.cols(), |cell| distances.to(cell) > level)?;

    let mut open_cells = grid.open_tiles().try_clone()?;
    let goal_component = Maze::from_endpoints(later_levels, goal, maze.start());
    bfs::breadth_first(&goal_component, Order::default(), |cell| {
        for neighbor in Move::STRAIGHT.map(|direction| cell.neighbor(direction)) {
            if distances.to(neighbor) == level {
                open_cells.set(neighbor, false);
            }
        }
    })?;
    Ok(Maze::from_endpoints(Grid::from_cells(open_cells), maze.start(), goal))
}
