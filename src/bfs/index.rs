//! A pool of searchers with a prebuilt index, for use through a shared reference.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::error::SearchError;
use super::options::SearchOptions;
use super::query::Query;
use super::searcher::Searcher;
use crate::maze::{Cell, Diagonals, Grid, Length, Order, OutOfMemory, Route};

/// Answers queries about one grid from any number of threads. Unlike a [`Searcher`], it builds its
/// index at once. The results are the same.
///
/// The index takes about 300 bytes for each corner of a wall. A grid with more than 2^19 corners,
/// with rooms or with weights gets none, and each query is a direct search.
///
/// ```
/// use maze_bfs::{Cell, Diagonals, Grid, bfs::Index};
///
/// let grid = Grid::from_fn(100, 100, |cell| cell.col != 50 || cell.row == 99)?;
/// let index = Index::new(&grid, Some(Diagonals::default()))?;
/// let length = std::thread::scope(|scope| {
///     scope.spawn(|| index.length(Cell::new(98, 48), Cell::new(98, 52))).join().unwrap()
/// })?;
/// assert_eq!(length.unwrap().to_string(), "4.82842712");
/// # Ok::<(), maze_bfs::bfs::SearchError>(())
/// ```
#[derive(Debug)]
pub struct Index<'a> {
    pool: Mutex<SearcherPool<'a>>,
}

#[derive(Debug)]
struct SearcherPool<'a> {
    prototype: Searcher<'a>,
    idle_searchers: Vec<Searcher<'a>>,
}

impl<'a> Index<'a> {
    /// Builds the index for four directions, or for eight with `diagonals`.
    ///
    /// # Errors
    ///
    /// As for [`Searcher::new`].
    pub fn new(grid: &'a Grid, diagonals: Option<Diagonals>) -> Result<Self, OutOfMemory> {
        let options = SearchOptions { diagonals, ..SearchOptions::default() };
        let mut prototype = Searcher::with_options(grid, options)?;
        prototype.set_expected_query_count(u64::MAX);
        if !options.has_costs(grid) {
            prototype.preprocessed().get_subgoal_graph(grid, diagonals);
        }
        Ok(Self { pool: Mutex::new(SearcherPool { prototype, idle_searchers: Vec::new() }) })
    }

    /// Returns the cost of a cheapest path, or `None` if there is no path.
    ///
    /// # Errors
    ///
    /// Fails for an endpoint outside the grid, for weights that give a cost that no [`Length`] can
    /// hold, and if memory runs out.
    pub fn length(&self, start: Cell, goal: Cell) -> Result<Option<Length>, SearchError> {
        let cost =
            self.with_searcher(|searcher| searcher.find_cost(Query::new(&[start], &[goal])))?;
        let error =
            SearchError::Unsupported { operation: "Index::length", option: "fractional weights" };
        cost.map(|cost| cost.total.to_length().ok_or(error)).transpose()
    }

    /// Returns the same path as [`Searcher::route`].
    ///
    /// # Errors
    ///
    /// Fails for an endpoint outside the grid, and if memory runs out.
    pub fn route(
        &self,
        start: Cell,
        goal: Cell,
        order: Order,
    ) -> Result<Option<Route>, SearchError> {
        self.with_searcher(|searcher| searcher.route(start, &[goal], order))
    }

    fn with_searcher<T>(&self, operation: impl FnOnce(&mut Searcher<'a>) -> T) -> T {
        let mut searcher = {
            let mut pool = self.lock_pool();
            pool.idle_searchers.pop().unwrap_or_else(|| pool.prototype.clone())
        };
        let result = operation(&mut searcher);
        self.lock_pool().idle_searchers.push(searcher);
        result
    }

    fn lock_pool(&self) -> MutexGuard<'_, SearcherPool<'a>> {
        self.pool.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
