//! What `solve` computes for one maze, apart from printing it.

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use maze_bfs::bfs::{
    self, Explanation, PathCost, Query, SearchOptions, Searcher, Visits, WalkError,
};
use maze_bfs::parse::{Endpoint, Reading};
use maze_bfs::print::Coordinates;
use maze_bfs::{Cell, Maze, Notation, Route};

use crate::args::moves::scale_search_options;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum SearchKind {
    Bfs,
    Dfs,
}

/// The flags of `solve` that affect the search.
pub(super) struct SolveRequest {
    pub(super) options: SearchOptions,
    pub(super) search_kind: SearchKind,
    pub(super) explains: bool,
    pub(super) records_visits: bool,
    pub(super) counts_paths: bool,
    pub(super) finds_closest: bool,
    pub(super) collects_items: bool,
    pub(super) waypoints: Vec<Endpoint>,
    /// The notation of `waypoints`.
    pub(super) notation: Notation,
    /// Whether the output needs the path, and not only its cost.
    pub(super) needs_path: bool,
}

#[derive(Default)]
pub(super) struct SolveResult {
    /// `None` if there is no path.
    pub(super) cost: Option<PathCost>,
    pub(super) route: Option<Route>,
    /// Whether `route` ends at the cell closest to a goal, and not at a goal.
    pub(super) is_partial: bool,
    pub(super) visits: Option<Box<Visits>>,
    pub(super) explanation: Option<Box<Explanation>>,
    /// The number of shortest paths, in decimal.
    pub(super) path_count: Option<String>,
    /// The cells that the route must visit, from `--via` or `--collect`.
    pub(super) waypoints: Vec<Cell>,
    pub(super) unreachable_waypoint: Option<Cell>,
}

impl SolveResult {
    #[inline]
    fn from_route(searcher: &Searcher<'_>, route: Option<Route>) -> Self {
        Self {
            cost: route.as_ref().map(|route| searcher.measure_route(route)),
            route,
            ..Self::default()
        }
    }

    pub(super) fn is_solved(&self) -> bool {
        self.cost.is_some() && !self.is_partial
    }
}

impl SolveRequest {
    #[inline]
    pub(super) fn create_searcher<'a>(&self, reading: &'a Reading) -> Result<Searcher<'a>> {
        Ok(Searcher::with_options(
            reading.maze.grid(),
            scale_search_options(self.options, reading)?,
        )?)
    }

    #[inline]
    pub(super) fn solve(&self, reading: &Reading) -> Result<SolveResult> {
        let mut searcher = self.create_searcher(reading)?;
        if self.search_kind == SearchKind::Dfs {
            self.search_depth_first(&searcher, &reading.maze)
        } else if self.collects_items || !self.waypoints.is_empty() {
            self.search_with_waypoints(&mut searcher, reading)
        } else {
            self.search(&mut searcher, Query::from(&reading.maze))
        }
    }

    /// Answers `query` with a cheapest path. It ignores `search_kind` and the waypoints.
    #[inline]
    pub(super) fn search(
        &self,
        searcher: &mut Searcher<'_>,
        query: Query<'_>,
    ) -> Result<SolveResult> {
        let mut result = if self.records_visits {
            let mut visits = Box::new(Visits::new(searcher.grid())?);
            let route = searcher.explore(query, |cell| visits.record(cell))?;
            SolveResult { visits: Some(visits), ..SolveResult::from_route(searcher, route) }
        } else if self.needs_path {
            let route = searcher.find_route(query)?;
            SolveResult::from_route(searcher, route)
        } else {
            SolveResult { cost: searcher.find_cost(query)?, ..SolveResult::default() }
        };
        if self.explains && !result.is_solved() {
            result.explanation = Some(Box::new(searcher.explain(query)?));
        }
        if self.finds_closest && !result.is_solved() {
            result.route = searcher.find_closest_route(query)?;
            result.cost = result.route.as_ref().map(|route| searcher.measure_route(route));
            result.is_partial = true;
        }
        if self.counts_paths {
            result.path_count = Some(searcher.count_paths(query)?.to_string());
        }
        Ok(result)
    }

    fn search_depth_first(&self, searcher: &Searcher<'_>, maze: &Maze) -> Result<SolveResult> {
        ensure!(
            maze.grid().weights().is_none(),
            "--search dfs cannot be used with cell weights; drop one of them"
        );
        let mut visits =
            self.records_visits.then(|| Visits::new(maze.grid()).map(Box::new)).transpose()?;
        let record_visit = |cell: Cell| visits.iter_mut().for_each(|visits| visits.record(cell));
        let route = bfs::depth_first(maze, self.options.order, record_visit)?;
        let needs_explanation = self.explains && route.is_none();
        let explanation =
            needs_explanation.then(|| searcher.explain(maze).map(Box::new)).transpose()?;
        Ok(SolveResult { visits, explanation, ..SolveResult::from_route(searcher, route) })
    }

    fn search_with_waypoints(
        &self,
        searcher: &mut Searcher<'_>,
        reading: &Reading,
    ) -> Result<SolveResult> {
        let (outcome, waypoints) = if self.collects_items {
            let items: Vec<Cell> = reading.items().take(bfs::MAX_ITEMS + 1).collect();
            (searcher.find_route_collecting(&reading.maze, &items), items)
        } else {
            let locate = |waypoint: &Endpoint| self.locate_waypoint(waypoint, reading);
            let waypoints: Vec<Cell> = self.waypoints.iter().map(locate).collect::<Result<_>>()?;
            (searcher.find_route_via(&reading.maze, &waypoints), waypoints)
        };
        let (route, unreachable_waypoint) = match outcome {
            Ok(route) => (Some(route), None),
            Err(WalkError::NoPath) => (None, None),
            Err(WalkError::OutOfReach(waypoint)) => (None, Some(waypoint)),
            Err(WalkError::TooManyItems) => bail!(
                "there are {} items, and --collect takes at most {}; give their order with --via",
                reading.items().count(),
                bfs::MAX_ITEMS
            ),
            Err(error) => return Err(error.into()),
        };
        Ok(SolveResult {
            waypoints,
            unreachable_waypoint,
            ..SolveResult::from_route(searcher, route)
        })
    }

    /// Converts a value of `--via` to a cell, which must be open.
    fn locate_waypoint(&self, waypoint: &Endpoint, reading: &Reading) -> Result<Cell> {
        let (grid, notation) = (reading.maze.grid(), self.notation);
        let cell = match (waypoint, reading.frame) {
            (Endpoint::At(position), None) => position.in_grid(grid, notation),
            (Endpoint::At(position), Some(frame)) => {
                frame.to_cell(position.0.map(|value| value as f64))
            }
            (Endpoint::Symbol(name), _) => reading.find_object(name).context("--via")?,
            (Endpoint::Side(side), _) => reading.find_object(side.name()).context("--via")?,
            (Endpoint::Point(point), Some(frame)) => frame.to_cell(*point),
            (Endpoint::Point([x, y]), None) => {
                bail!(
                    "the waypoint {x},{y} is not a cell; only a ROS map takes fractional positions"
                )
            }
            _ => bail!("--via takes a position or an object name"),
        };
        if grid.is_open(cell) {
            return Ok(cell);
        }
        let reason = match grid.contains(cell) {
            true if grid.is_near_wall(cell) => "is within --radius of a wall".into(),
            true => "is a wall".into(),
            false => format!("is outside the {}x{} grid", grid.rows(), grid.cols()),
        };
        let position = Coordinates::new(notation, reading.frame).convert_cell(cell);
        match reading.frame {
            Some(_) => {
                bail!("the waypoint {position} {reason}; give --via a free point, as x,y in meters")
            }
            None => bail!(
                "the waypoint {position} {reason}; give --via an open cell, counting {notation}"
            ),
        }
    }
}
