//! A route through waypoints in a given order: one cheapest path for each leg.

use super::dijkstra;
use super::error::WalkError;
use super::options::SearchOptions;
use super::query::{Endpoints, Query, check_bounds};
use super::searcher::Searcher;
use crate::maze::{Cell, CellSet, Diagonals, Maze, Order, OutOfMemory, Route};

/// Returns the shortest route through `waypoints`, as [`Searcher::find_route_via`] does.
///
/// ```
/// use maze_bfs::{Cell, Maze, Order, bfs};
///
/// let maze: Maze = "S..E\n.##.\n....".parse()?;
/// let route = bfs::via(&maze, &[Cell::new(2, 0)], None, Order::default())?;
/// assert_eq!(route.to_string(), "DDRRRUU");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// As for [`Searcher::find_route_via`].
pub fn via(
    maze: &Maze,
    waypoints: &[Cell],
    diagonals: Option<Diagonals>,
    order: Order,
) -> Result<Route, WalkError> {
    let options = SearchOptions { order, diagonals, ..SearchOptions::default() };
    Searcher::with_options(maze.grid(), options)?.find_route_via(maze, waypoints)
}

impl Searcher<'_> {
    /// Returns the cheapest route from a start to each of `waypoints` in turn, and on to a goal. It
    /// may cross itself, and pass over a goal or a later waypoint.
    ///
    /// # Errors
    ///
    /// Fails if a waypoint or every goal is unreachable, for a cell outside the grid, and if memory
    /// runs out.
    pub fn find_route_via<'q>(
        &mut self,
        query: impl Into<Query<'q>>,
        waypoints: &[Cell],
    ) -> Result<Route, WalkError> {
        let endpoints = query.into().validate(self.grid())?;
        check_bounds(self.grid(), "waypoint", waypoints.iter().copied())?;
        self.search_route_via(&endpoints, waypoints)
    }

    pub(super) fn search_route_via(
        &mut self,
        endpoints: &Endpoints<'_>,
        waypoints: &[Cell],
    ) -> Result<Route, WalkError> {
        if self.options().is_path_dependent() {
            return dijkstra::find_route_via(
                self.create_problem(&endpoints.starts, &endpoints.goals),
                waypoints,
            );
        }
        let (mut leg_starts, mut legs) = (endpoints.starts.clone().into_owned(), Vec::new());
        for &waypoint in waypoints {
            let leg_goals = CellSet::from_cell(waypoint);
            legs.push(
                self.search_route(&leg_starts, &leg_goals)?
                    .ok_or(WalkError::OutOfReach(waypoint))?,
            );
            leg_starts = leg_goals;
        }
        legs.push(self.search_route(&leg_starts, &endpoints.goals)?.ok_or(WalkError::NoPath)?);
        Ok(concatenate_routes(&legs)?)
    }
}

/// `legs` is not empty, and each begins at the end of the one before.
fn concatenate_routes(legs: &[Route]) -> Result<Route, OutOfMemory> {
    let mut moves = Vec::new();
    moves.try_reserve_exact(legs.iter().map(Route::steps).sum())?;
    legs.iter().for_each(|leg| moves.extend(leg.moves()));
    Route::from_moves(legs[0].start(), moves.into_iter())
}
