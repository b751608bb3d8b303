//! The cheapest route through a set of items in any order: measure every leg, then order them.

use std::sync::{Mutex, PoisonError};

use super::error::{MAX_ITEMS, SearchError, WalkError};
use super::held_karp::{LegCosts, find_best_order};
use super::metric::Metric;
use super::options::SearchOptions;
use super::query::{Endpoints, Query, check_bounds};
use super::searcher::Searcher;
use crate::maze::{Cell, CellSet, Diagonals, Length, Maze, Order, OutOfMemory, Route, TotalCost};
use crate::parallel;

/// Returns the shortest route through all of `items`, as [`Searcher::find_route_collecting`] does.
///
/// ```
/// use maze_bfs::{Cell, Maze, Order, bfs};
///
/// let maze: Maze = "..S.E.".parse()?;
/// let route = bfs::collect(&maze, [Cell::new(0, 5), Cell::new(0, 1)], None, Order::default())?;
/// assert_eq!(route.to_string(), "LRRRRL");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// As for [`Searcher::find_route_collecting`].
pub fn collect(
    maze: &Maze,
    items: impl IntoIterator<Item = Cell>,
    diagonals: Option<Diagonals>,
    order: Order,
) -> Result<Route, WalkError> {
    let items: Vec<Cell> = items.into_iter().take(MAX_ITEMS + 1).collect();
    let options = SearchOptions { order, diagonals, ..SearchOptions::default() };
    Searcher::with_options(maze.grid(), options)?.find_route_collecting(maze, &items)
}

impl Searcher<'_> {
    /// Returns the cheapest route from a start through all of `items`, in any order, to a goal. It
    /// may pass over a goal earlier. Of equally cheap orders, it takes the one with earlier items first.
    ///
    /// # Errors
    ///
    /// Fails for more than [`MAX_ITEMS`] items, for a turn cost or a wall budget, and as
    /// [`Self::find_route_via`] does.
    pub fn find_route_collecting<'q>(
        &mut self,
        query: impl Into<Query<'q>>,
        items: &[Cell],
    ) -> Result<Route, WalkError> {
        if items.len() > MAX_ITEMS {
            return Err(WalkError::TooManyItems);
        }
        if self.options().is_path_dependent() {
            let option = "a turn cost or a wall budget";
            return Err(SearchError::Unsupported { operation: "collecting items", option }.into());
        }
        let endpoints = query.into().validate(self.grid())?;
        check_bounds(self.grid(), "item", items.iter().copied())?;
        let order = order_items(&self.measure_legs(&endpoints, items)?);
        let waypoints: Vec<Cell> = order.into_iter().map(|index| items[index]).collect();
        self.search_route_via(&endpoints, &waypoints)
    }

    fn measure_legs(
        &mut self,
        endpoints: &Endpoints<'_>,
        items: &[Cell],
    ) -> Result<LegCosts<TotalCost>, WalkError> {
        let item_sets: Vec<CellSet> = items.iter().map(|&item| CellSet::from_cell(item)).collect();
        let targets: Vec<&CellSet> = item_sets.iter().chain([&*endpoints.goals]).collect();

        // With several starts, two items may be reachable but not from each other.
        let require_all = |costs: Vec<Option<TotalCost>>| -> Result<Vec<TotalCost>, WalkError> {
            let get_error = |index: usize| {
                items.get(index).copied().map_or(WalkError::NoPath, WalkError::OutOfReach)
            };
            costs
                .into_iter()
                .enumerate()
                .map(|(index, cost)| cost.ok_or(get_error(index)))
                .collect()
        };
        let mut from_start = require_all(self.measure_costs(&endpoints.starts, &targets)?)?;
        from_start.pop();

        let rows: Vec<_> = if self.thresholds().is_small(self.grid().cell_count()) {
            item_sets.iter().map(|item| self.measure_costs(item, &targets)).collect()
        } else {
            let prototype = Mutex::new(self.clone());
            parallel::map_indices(items.len(), |index| {
                let mut searcher = prototype.lock().unwrap_or_else(PoisonError::into_inner).clone();
                searcher.measure_costs(&item_sets[index], &targets)
            })
        };
        let (mut between, mut to_goal) = (Vec::new(), Vec::new());
        for row in rows {
            let mut row = require_all(row?)?;
            to_goal.extend(row.pop());
            between.push(row);
        }
        Ok(LegCosts { from_start, between, to_goal })
    }

    /// Returns the cost from `starts` to the nearest cell of each of `targets`.
    fn measure_costs(
        &mut self,
        starts: &CellSet,
        targets: &[&CellSet],
    ) -> Result<Vec<Option<TotalCost>>, OutOfMemory> {
        let (initial_work, mut costs) = (self.total_work(), Vec::new());
        for goals in targets {
            let mean_work = (self.total_work() - initial_work) / costs.len().max(1) as u64;
            let remaining_work = mean_work * (targets.len() - costs.len()) as u64;
            if self.thresholds().prefers_distance_map(remaining_work, self.grid().cell_count()) {
                let distances = self.search_distances(starts)?;
                let get_min_cost =
                    |goals: &&CellSet| goals.iter().filter_map(|goal| distances.cost(goal)).min();
                return Ok(targets.iter().map(get_min_cost).collect());
            }
            costs.push(self.search_cost(starts, goals)?.map(|cost| cost.total));
        }
        Ok(costs)
    }
}

/// Runs the dynamic program on the narrowest type that orders all sums of `costs` exactly.
fn order_items(costs: &LegCosts<TotalCost>) -> Vec<usize> {
    let to_length =
        |cost: TotalCost| cost.to_length().unwrap_or(Length { units: usize::MAX, roots: 0 });
    let lengths = costs.map(to_length);
    let max_steps = lengths.iter().map(|length| length.units.saturating_add(length.roots)).max();
    let max_total_steps = max_steps.unwrap_or(0).saturating_mul(MAX_ITEMS + 2);
    if lengths.iter().all(|length| length.roots == 0) && u32::try_from(max_total_steps).is_ok() {
        find_best_order(&lengths.map(|length| length.units as u32))
    } else if max_total_steps < Metric::MAX_EXACT_STEPS {
        find_best_order(&lengths.map(|length| Metric::OCTILE.length_to_cost(length) as i64))
    } else {
        find_best_order(costs)
    }
}
