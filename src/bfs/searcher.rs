//! The entry point of every search.

use std::cell::OnceCell;
use std::fmt;
use std::sync::Arc;

use super::error::SearchError;
use super::jump_point::find_direct_route;
use super::options::SearchOptions;
use super::profile::CachedProfile;
use super::query::{PathCost, Query};
use super::select::{Algorithm, QueryFacts, QueryHistory, Thresholds, select_algorithm};
use super::workspace::{Outcome, Preprocessed, SearchTask, Solution, Workspace};
use super::{breadth_first, dijkstra};
use crate::maze::{Cell, CellSet, Grid, Order, OutOfMemory, Route};

/// Answers any number of queries about one grid, each with the algorithm that suits it.
///
/// A searcher is cheap to create. It reuses its buffers between queries, and builds an index once
/// the queries are expected to cost more than that. A clone shares the index, so give each thread
/// a clone. An endpoint that is a wall has no path.
///
/// ```
/// use maze_bfs::bfs::{Query, SearchOptions, Searcher};
/// use maze_bfs::{Cell, Diagonals, Grid};
///
/// let grid = Grid::from_fn(100, 100, |cell| cell.col != 50 || cell.row == 99)?;
/// let options = SearchOptions { diagonals: Some(Diagonals::default()), ..SearchOptions::default() };
/// let mut searcher = Searcher::with_options(&grid, options)?;
/// let route = searcher.find_route(Query::new(&[Cell::new(0, 0)], &[Cell::new(1, 2)]))?;
/// assert_eq!(route.unwrap().to_string(), "DR R");
/// # Ok::<(), maze_bfs::bfs::SearchError>(())
/// ```
pub struct Searcher<'a> {
    grid: &'a Grid,
    options: SearchOptions,
    thresholds: &'a Thresholds,
    history: QueryHistory,
    /// Not allocated for a single search of a small maze.
    workspace: OnceCell<Box<Workspace>>,
}

impl<'a> Searcher<'a> {
    /// Creates a searcher with the default options.
    ///
    /// ```
    /// use maze_bfs::{Cell, Grid, Order, bfs::Searcher};
    ///
    /// let grid = Grid::from_fn(100, 100, |cell| cell.col != 50 || cell.row == 99)?;
    /// let mut searcher = Searcher::new(&grid)?;
    /// assert_eq!(searcher.steps(Cell::new(0, 49), &[Cell::new(0, 51)])?, Some(200));
    /// let route = searcher.route(Cell::new(0, 0), &[Cell::new(1, 1)], Order::default())?;
    /// assert_eq!(route.unwrap().to_string(), "RD");
    /// # Ok::<(), maze_bfs::bfs::SearchError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// None at present: buffers are allocated by the first query that needs them.
    pub fn new(grid: &'a Grid) -> Result<Self, OutOfMemory> {
        Self::with_options(grid, SearchOptions::default())
    }

    /// Creates a searcher with `options`.
    ///
    /// # Errors
    ///
    /// As for [`Self::new`].
    #[inline]
    pub fn with_options(grid: &'a Grid, options: SearchOptions) -> Result<Self, OutOfMemory> {
        let diagonals = options.diagonals.filter(|_| !grid.has_rooms());
        Ok(Self {
            grid,
            options: SearchOptions { diagonals, ..options },
            thresholds: &Thresholds::DEFAULT,
            history: QueryHistory::default(),
            workspace: OnceCell::new(),
        })
    }

    #[cfg(test)]
    pub(super) fn with_thresholds(self, thresholds: &'a Thresholds) -> Self {
        Self { thresholds, ..self }
    }

    /// The grid that it searches.
    pub fn grid(&self) -> &'a Grid {
        self.grid
    }

    /// The options that it searches with.
    pub fn options(&self) -> SearchOptions {
        self.options
    }

    /// Sets the approximate number of queries, so that an index is built early if it will pay off.
    /// The results do not depend on it.
    pub fn set_expected_query_count(&mut self, count: u64) {
        self.history.expected_query_count = count;
    }

    /// Returns a cheapest path, or `None` if no goal is reachable. With straight moves at cost 1,
    /// it is the path that a textbook BFS finds.
    ///
    /// # Errors
    ///
    /// Fails for an endpoint outside the grid, and if memory runs out.
    #[inline]
    pub fn find_route<'q>(
        &mut self,
        query: impl Into<Query<'q>>,
    ) -> Result<Option<Route>, SearchError> {
        let endpoints = query.into().validate(self.grid)?;
        Ok(self.search_route(&endpoints.starts, &endpoints.goals)?)
    }

    /// Returns the cost of [`Self::find_route`]'s path. It is faster, since it need not trace it.
    ///
    /// # Errors
    ///
    /// As for [`Self::find_route`].
    #[inline]
    pub fn find_cost<'q>(
        &mut self,
        query: impl Into<Query<'q>>,
    ) -> Result<Option<PathCost>, SearchError> {
        let endpoints = query.into().validate(self.grid)?;
        Ok(self.search_cost(&endpoints.starts, &endpoints.goals)?)
    }

    /// Like [`Self::find_route`], by a plain BFS or Dijkstra search. Calls `visit` with each cell
    /// as the search settles it, from a start to the goal.
    ///
    /// # Errors
    ///
    /// As for [`Self::find_route`].
    pub fn explore<'q>(
        &self,
        query: impl Into<Query<'q>>,
        mut visit: impl FnMut(Cell),
    ) -> Result<Option<Route>, SearchError> {
        let endpoints = query.into().validate(self.grid)?;
        let (starts, goals) = (&*endpoints.starts, &*endpoints.goals);
        Ok(if self.has_unit_moves() {
            breadth_first::find_route(self.grid, starts, goals, self.options.order, visit)?
        } else {
            dijkstra::visit_cells(self.create_problem(starts, goals), &mut visit)?
        })
    }

    /// Returns the cost of `route` under this searcher's options.
    #[inline]
    pub fn measure_route(&self, route: &Route) -> PathCost {
        let rules = self.options.to_move_rules();
        if rules.has_costs(self.grid) {
            PathCost { steps: route.steps(), total: rules.measure_route(self.grid, route).total }
        } else {
            route.length(rules.diagonals.unwrap_or_default().cost).into()
        }
    }

    /// Returns the number of moves from `start` to the nearest of `goals`.
    ///
    /// # Errors
    ///
    /// As for [`Self::find_route`].
    pub fn steps(&mut self, start: Cell, goals: &[Cell]) -> Result<Option<usize>, SearchError> {
        Ok(self.find_cost(Query::new(&[start], goals))?.map(|cost| cost.steps))
    }

    /// Returns the path from `start` to the nearest of `goals`, with `order` as the tie-break for
    /// this query only.
    ///
    /// # Errors
    ///
    /// As for [`Self::find_route`].
    pub fn route(
        &mut self,
        start: Cell,
        goals: &[Cell],
        order: Order,
    ) -> Result<Option<Route>, SearchError> {
        let configured_order = std::mem::replace(&mut self.options.order, order);
        let route = self.find_route(Query::new(&[start], goals));
        self.options.order = configured_order;
        route
    }

    /// Whether every move is straight and costs 1.
    pub(super) fn has_unit_moves(&self) -> bool {
        self.options.diagonals.is_none() && !self.options.has_costs(self.grid)
    }

    pub(super) fn create_problem<'p>(
        &self,
        starts: &'p CellSet,
        goals: &'p CellSet,
    ) -> dijkstra::Problem<'p>
    where
        'a: 'p,
    {
        let (rules, order) = (self.options.to_move_rules(), self.options.order);
        dijkstra::Problem { grid: self.grid, rules, order, starts, goals }
    }

    pub(super) fn preprocessed(&self) -> &Preprocessed {
        &self.workspace.get_or_init(Box::default).preprocessed
    }

    pub(super) fn total_work(&self) -> u64 {
        self.history.total_work
    }

    pub(super) fn thresholds(&self) -> &Thresholds {
        self.thresholds
    }

    #[inline]
    pub(super) fn search_route(
        &mut self,
        starts: &CellSet,
        goals: &CellSet,
    ) -> Result<Option<Route>, OutOfMemory> {
        Ok(match self.search(starts, goals, true)? {
            Some(Solution::Route(route)) => Some(route),
            _ => None,
        })
    }

    #[inline]
    pub(super) fn search_cost(
        &mut self,
        starts: &CellSet,
        goals: &CellSet,
    ) -> Result<Option<PathCost>, OutOfMemory> {
        Ok(self.search(starts, goals, false)?.map(|solution| match solution {
            Solution::Route(route) => self.measure_route(&route),
            Solution::Length(length) => length.into(),
        }))
    }

    /// Selects an algorithm and runs it, again if it gives up.
    fn search(
        &mut self,
        starts: &CellSet,
        goals: &CellSet,
        needs_route: bool,
    ) -> Result<Option<Solution>, OutOfMemory> {
        let (Some(start), Some(goal)) = (starts.iter().next(), goals.iter().next()) else {
            return Ok(None);
        };
        let has_costs = self.options.has_costs(self.grid);
        if !has_costs && let Some(cell) = starts.iter().find(|&start| goals.contains(start)) {
            return Ok(Some(Solution::Route(Route::with_capacity(cell, 0)?)));
        }
        let mut facts = QueryFacts {
            row_count: self.grid.rows(),
            column_count: self.grid.cols(),
            start_count: starts.len(),
            goal_count: goals.len(),
            row_distance: start.row.abs_diff(goal.row),
            column_distance: start.col.abs_diff(goal.col),
            has_costs,
            diagonals: self.options.diagonals,
            needs_route,
            ..QueryFacts::default()
        };
        let task =
            SearchTask { grid: self.grid, starts, goals, options: self.options, needs_route };
        loop {
            if let Some(workspace) = self.workspace.get() {
                facts.has_transposed_grid = workspace.preprocessed.has_transposed_grid();
                facts.index_state = workspace.preprocessed.get_index_state(needs_route);
            }
            let get_cache = || &self.preprocessed().profile;
            let profile = CachedProfile { grid: self.grid, diagonals: facts.diagonals, get_cache };
            let algorithm = select_algorithm(&facts, &profile, &self.history, self.thresholds);
            match self.run_algorithm(algorithm, task)? {
                Outcome::Finished(solution) => {
                    let work =
                        self.workspace.get_mut().map_or(0, |workspace| workspace.take_work());
                    self.history.record(algorithm, work);
                    return Ok(solution);
                }
                Outcome::LimitExceeded => facts.has_trial_failed = true,
                Outcome::IndexUnavailable => {}
            }
        }
    }

    #[inline]
    fn run_algorithm(
        &mut self,
        algorithm: Algorithm,
        task: SearchTask<'_>,
    ) -> Result<Outcome, OutOfMemory> {
        let SearchTask { grid, starts, goals, options, .. } = task;
        let route = match algorithm {
            Algorithm::BreadthFirst => {
                breadth_first::find_route(grid, starts, goals, options.order, |_| ())?
            }
            Algorithm::Hadlock { is_transposed, work_limit, max_goal_count } => {
                return self.workspace().run_hadlock(
                    task,
                    is_transposed,
                    work_limit,
                    max_goal_count,
                );
            }
            Algorithm::Lee { is_transposed } => {
                return self.workspace().run_lattice_search(task, is_transposed, false);
            }
            Algorithm::CorridorWalk { is_transposed } => {
                return self.workspace().run_lattice_search(task, is_transposed, true);
            }
            Algorithm::SubgoalGraph => return self.workspace().run_subgoal_graph(task),
            Algorithm::SpanningForest => return self.workspace().run_spanning_forest(task),
            Algorithm::Dijkstra => self.workspace().run_dijkstra(task, false)?,
            Algorithm::Diagonal { checks_connectivity, uses_jump_points } => {
                let (start, goal) = task.first_endpoints();
                let corners = options.diagonals.unwrap_or_default().corners;
                if let Some(route) = find_direct_route(grid, start, goal, corners)? {
                    Some(route)
                } else if !grid.is_open(goal)
                    || checks_connectivity && self.workspace().is_disconnected(task)?
                {
                    None
                } else if uses_jump_points {
                    self.workspace().run_jump_point(task)?
                } else {
                    self.workspace().run_dijkstra(task, true)?
                }
            }
        };
        Ok(Outcome::Finished(route.map(Solution::Route)))
    }

    fn workspace(&mut self) -> &mut Workspace {
        self.workspace.get_or_init(Box::default);
        self.workspace.get_mut().expect("the workspace was just initialized")
    }
}

impl Clone for Searcher<'_> {
    /// The clone shares the index and all other preprocessing, but has its own buffers.
    fn clone(&self) -> Self {
        let preprocessed = Arc::clone(&self.workspace.get_or_init(Box::default).preprocessed);
        Self { workspace: Box::new(Workspace::new(preprocessed)).into(), ..*self }
    }
}

impl fmt::Debug for Searcher<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Searcher").field("options", &self.options).finish_non_exhaustive()
    }
}
