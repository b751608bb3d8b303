//! Counts shortest paths, backward from the goals to the starts.
//!
//! Going backward visits only the cells on a shortest path, and only those of the frontier hold a
//! count, which may have thousands of digits.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::error::SearchError;
use super::options::SearchOptions;
use super::query::Query;
use super::searcher::Searcher;
use crate::maze::{Cell, Diagonals, Length, Maze, Move, OutOfMemory};

/// Returns the number of shortest paths, as [`Searcher::count_paths`] does.
///
/// ```
/// use maze_bfs::{Maze, bfs};
///
/// let maze: Maze = "S..\n...\n..E".parse()?;
/// assert_eq!(bfs::count_paths(&maze, None)?.to_string(), "6");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// Fails if the maze has weights, or memory runs out.
pub fn count_paths(maze: &Maze, diagonals: Option<Diagonals>) -> Result<BigUint, SearchError> {
    let options = SearchOptions { diagonals, ..SearchOptions::default() };
    Searcher::with_options(maze.grid(), options)?.count_paths(maze)
}

impl Searcher<'_> {
    /// Returns the number of shortest paths, or 0 if no goal is reachable. If several pairs of
    /// endpoints are equally near, the paths between all of them count.
    ///
    /// # Errors
    ///
    /// Fails for an endpoint outside the grid, for weights, a turn cost or a wall budget, and if
    /// memory runs out.
    pub fn count_paths<'q>(&self, query: impl Into<Query<'q>>) -> Result<BigUint, SearchError> {
        let (grid, diagonals) = (self.grid(), self.options().diagonals);
        if self.options().has_costs(grid) {
            let option = "weights, turn costs or a wall budget";
            return Err(SearchError::Unsupported { operation: "counting paths", option });
        }
        let endpoints = query.into().validate(grid)?;
        let distances = self.search_distances(&endpoints.starts)?;
        let Some(min_length) =
            endpoints.goals.iter().filter_map(|goal| distances.length(goal)).min()
        else {
            return Ok(BigUint::ZERO);
        };
        let directions = if diagonals.is_some() { &Move::EIGHT[..] } else { &Move::STRAIGHT };
        let Diagonals { corners, cost } = diagonals.unwrap_or_default();

        let mut frontier = Frontier::default();
        for goal in
            endpoints.goals.iter().filter(|&goal| distances.length(goal) == Some(min_length))
        {
            frontier.add(min_length, goal, 1_u8.into())?;
        }
        let mut total_count = BigUint::ZERO;
        while let Some((length, cells)) = frontier.pop_farthest() {
            for (cell, path_count) in cells {
                let mut predecessors = directions.iter().filter_map(|&direction| {
                    let neighbor = grid.step_with_corners(cell, direction, corners)?;
                    let neighbor_length = distances.length(neighbor)?;
                    let mut extended_length = neighbor_length;
                    extended_length.add_move(direction, cost);
                    (extended_length == length).then_some((neighbor_length, neighbor))
                });
                // Only a start has no predecessor. The first predecessor takes the count by value.
                let Some((first_length, first_cell)) = predecessors.next() else {
                    total_count += path_count;
                    continue;
                };
                predecessors.try_for_each(|(length, cell)| {
                    frontier.add(length, cell, path_count.clone())
                })?;
                frontier.add(first_length, first_cell, path_count)?;
            }
        }
        Ok(total_count)
    }
}

/// Cells by their distance from a start, each with a number of paths from it to a goal.
#[derive(Default)]
struct Frontier(BTreeMap<Length, Vec<(Cell, BigUint)>>);

impl Frontier {
    fn add(&mut self, length: Length, cell: Cell, path_count: BigUint) -> Result<(), OutOfMemory> {
        let cells = self.0.entry(length).or_default();
        cells.try_reserve(1)?;
        cells.push((cell, path_count));
        Ok(())
    }

    /// Removes the cells of the greatest distance, and returns each once with the sum of its counts.
    fn pop_farthest(&mut self) -> Option<(Length, Vec<(Cell, BigUint)>)> {
        let (length, mut cells) = self.0.pop_last()?;
        cells.sort_by_key(|(cell, _)| *cell);
        cells.dedup_by(|(cell, path_count), (previous_cell, sum)| {
            if cell == previous_cell {
                *sum += &*path_count;
            }
            cell == previous_cell
        });
        Some((length, cells))
    }
}
