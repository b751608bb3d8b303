//! The input and the output of one search.

use std::borrow::Cow;

use super::error::SearchError;
use crate::maze::{Cell, CellSet, EndpointError, Grid, Length, Maze, Route, TotalCost};

/// The starts and goals of one search. The nearest pair wins. A `&Maze` converts to the query
/// for its own endpoints.
#[derive(Clone, Copy, Debug)]
pub struct Query<'a>(EndpointSource<'a>);

#[derive(Clone, Copy, Debug)]
enum EndpointSource<'a> {
    Maze(&'a Maze),
    Cells { starts: &'a [Cell], goals: &'a [Cell] },
}

impl<'a> Query<'a> {
    /// The query for a path from any of `starts` to any of `goals`.
    pub fn new(starts: &'a [Cell], goals: &'a [Cell]) -> Self {
        Self(EndpointSource::Cells { starts, goals })
    }

    /// Checks that the endpoints are within `grid`, and drops the starts that are walls.
    #[inline]
    pub(super) fn validate(self, grid: &Grid) -> Result<Endpoints<'a>, SearchError> {
        match self.0 {
            EndpointSource::Maze(maze) if std::ptr::eq(maze.grid(), grid) => Ok(maze.into()),
            EndpointSource::Maze(maze) => Endpoints::from_cells(grid, maze.starts(), maze.goals()),
            EndpointSource::Cells { starts, goals } => {
                Endpoints::from_cells(grid, starts.iter().copied(), goals.iter().copied())
            }
        }
    }
}

impl<'a> From<&'a Maze> for Query<'a> {
    fn from(maze: &'a Maze) -> Self {
        Self(EndpointSource::Maze(maze))
    }
}

/// A validated [`Query`]. All cells are within the grid, and the starts are open.
pub(super) struct Endpoints<'a> {
    pub(super) starts: Cow<'a, CellSet>,
    pub(super) goals: Cow<'a, CellSet>,
}

impl Endpoints<'_> {
    fn from_cells(
        grid: &Grid,
        starts: impl Iterator<Item = Cell> + Clone,
        goals: impl Iterator<Item = Cell> + Clone,
    ) -> Result<Self, SearchError> {
        check_bounds(grid, "start", starts.clone())?;
        check_bounds(grid, "goal", goals.clone())?;
        let open_starts = starts.filter(|&start| grid.is_open(start));
        Ok(Self {
            starts: Cow::Owned(CellSet::from_cells(open_starts.collect())?),
            goals: Cow::Owned(CellSet::from_cells(goals.collect())?),
        })
    }
}

impl<'a> From<&'a Maze> for Endpoints<'a> {
    #[inline]
    fn from(maze: &'a Maze) -> Self {
        Self { starts: Cow::Borrowed(maze.start_set()), goals: Cow::Borrowed(maze.goal_set()) }
    }
}

/// Fails for the first of `cells` that is outside `grid`. `role` names it in the message.
pub(super) fn check_bounds(
    grid: &Grid,
    role: &'static str,
    mut cells: impl Iterator<Item = Cell>,
) -> Result<(), SearchError> {
    let Some(cell) = cells.find(|&cell| !grid.contains(cell)) else { return Ok(()) };
    Err(EndpointError::Outside { role, cell, rows: grid.rows(), cols: grid.cols() }.into())
}

/// The number of moves in a path, and their total cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PathCost {
    /// The number of moves.
    pub steps: usize,
    /// The sum of the move costs, weights and turn costs.
    pub total: TotalCost,
}

impl From<Length> for PathCost {
    #[inline]
    fn from(length: Length) -> Self {
        Self { steps: length.steps(), total: length.into() }
    }
}

/// A path of straight moves between tiles.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct TilePath {
    pub(super) steps: usize,
    /// `None` if the caller needs only `steps`.
    pub(super) route: Option<Route>,
}
