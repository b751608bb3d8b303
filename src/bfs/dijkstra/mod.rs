//! Dijkstra's algorithm, for cell weights, turn costs, a wall budget and diagonal moves.
//!
//! [`generic`] supports every combination of them. On a large grid it runs from both ends, under
//! [`bidirectional`], and a specialized search replaces it where one applies:
//!
//! | Search | Applies to |
//! |---|---|
//! | [`dial`] | Weights that are small in fixed point |
//! | [`turns`] | A turn cost |
//! | [`wall_budget`] | A wall budget of up to 126, unless [`monotone`] finds a path |

mod batch_queue;
mod bidirectional;
mod bucket_queue;
mod cost_grid;
mod dial;
mod generic;
mod label;
mod label_queue;
mod metric;
mod model;
mod monotone;
mod move_keys;
mod neighbors;
mod pareto_table;
mod radix_heap;
#[cfg(test)]
mod tests;
mod tiled_grid;
mod trace;
mod turns;
mod via;
mod wall_budget;
mod zeroed_buffer;

pub(super) use cost_grid::{CostGrid, compute_costs};
pub(super) use via::find_route_via;

use crate::maze::{Cell, CellSet, Grid, MoveRules, Order, OutOfMemory, Route, Weight};
use generic::Search;
use label::Key;
use model::Model;

/// Below this number of cells, a second search costs more to set up than it saves.
const MIN_BIDIRECTIONAL_CELL_COUNT: usize = 1 << 10;
/// Between endpoints at most this far apart, a single search is tried first. It touches no memory
/// far from the start.
const MAX_TRIAL_DISTANCE: usize = 64;
const MAX_TRIAL_LABEL_COUNT: usize = 1 << 14;

/// The input of a search. `starts` and `goals` are in the grid, and `starts` are open.
#[derive(Clone, Copy, Debug)]
pub(super) struct Problem<'a> {
    pub(super) grid: &'a Grid,
    pub(super) rules: MoveRules,
    pub(super) order: Order,
    pub(super) starts: &'a CellSet,
    pub(super) goals: &'a CellSet,
}

impl Problem<'_> {
    /// A goal on a wall is unreachable, whatever the wall budget.
    fn is_goal(&self, cell: Cell) -> bool {
        self.goals.contains(cell) && self.grid.is_open(cell)
    }

    fn open_goals(&self) -> impl Iterator<Item = Cell> + Clone {
        self.goals.iter().filter(|&goal| self.grid.is_open(goal))
    }
}

/// Returns a cheapest route from any start to any goal.
pub(super) fn find_route(problem: Problem<'_>) -> Result<Option<Route>, OutOfMemory> {
    // Without costs, ties between diagonal routes are resolved as a single search resolves them.
    let has_fixed_ties = !problem.rules.needs_dijkstra(problem.grid);
    if has_fixed_ties || problem.grid.cell_count() < MIN_BIDIRECTIONAL_CELL_COUNT {
        return visit_cells(problem, &mut |_| ());
    }
    if let Some(route) = find_short_route(problem)? {
        return Ok(Some(route));
    }
    if let Some(route) = find_route_specialized(problem, bidirectional::MIN_ROUND_SIZE) {
        return route;
    }
    find_route_generic(problem, bidirectional::MIN_ROUND_SIZE)
}

/// Returns a cheapest route if the first start and goal are near, and a short search finds one.
fn find_short_route(problem: Problem<'_>) -> Result<Option<Route>, OutOfMemory> {
    fn run<K: Key>(model: &Model<'_>) -> Result<Option<Route>, OutOfMemory> {
        let mut search = Search::<K>::from_starts(model)?;
        for _ in 0..MAX_TRIAL_LABEL_COUNT {
            let Some(label) = search.settle_next_label()? else { break };
            if model.problem.is_goal(label.cell()) {
                return search.trace(label)?.to_route().map(Some);
            }
        }
        Ok(None)
    }
    let first_endpoints = problem.starts.iter().zip(problem.goals.iter()).next();
    let is_near = first_endpoints
        .is_some_and(|(start, goal)| start.manhattan_distance(goal) <= MAX_TRIAL_DISTANCE);
    if !is_near || problem.starts.len() > MAX_TRIAL_LABEL_COUNT {
        return Ok(None);
    }
    let model = Model { is_trial: true, ..Model::new(problem, 1) };
    if model.metric.fits_u64() { run::<u64>(&model) } else { run::<u128>(&model) }
}

/// Runs the specialized search that applies to `problem`. Returns `None` if there is none.
fn find_route_specialized(
    problem: Problem<'_>,
    min_round_size: usize,
) -> Option<Result<Option<Route>, OutOfMemory>> {
    let Problem { grid, rules, .. } = problem;
    if rules.has_45_degree_turns() || !tiled_grid::supports_grid(grid) {
        return None;
    }
    match (grid.weights(), rules.turn_cost > Weight::ZERO, rules.wall_budget > 0) {
        (Some(weights), false, false) => dial::find_route(problem, weights, min_round_size),
        (None, true, false) => turns::find_route(problem, min_round_size),
        (None, false, true) => match monotone::find_route(problem) {
            Ok(None) => wall_budget::find_route(problem, min_round_size),
            route => Some(route),
        },
        _ => None,
    }
}

/// Runs the generic search from both ends.
fn find_route_generic(
    problem: Problem<'_>,
    min_round_size: usize,
) -> Result<Option<Route>, OutOfMemory> {
    fn run<K: Key>(model: &Model<'_>, min_round_size: usize) -> Result<Option<Route>, OutOfMemory> {
        let halves = [Search::<K>::from_starts(model)?, Search::from_goals(model)?];
        bidirectional::find_route(model.problem, halves, min_round_size)
    }
    let run_model = |model: Model<'_>| match model.metric.fits_u64() {
        true => run::<u64>(&model, min_round_size),
        false => run::<u128>(&model, min_round_size),
    };
    if let Some(relaxed_model) = Model::without_wall_limit(problem, 1) {
        let route = run_model(relaxed_model)?;
        if route.as_ref().is_none_or(|route| is_within_wall_budget(problem, route)) {
            return Ok(route);
        }
    }
    run_model(Model::new(problem, 1))
}

fn is_within_wall_budget(problem: Problem<'_>, route: &Route) -> bool {
    problem.rules.measure_route(problem.grid, route).broken_walls.len() <= problem.rules.wall_budget
}

/// Returns a cheapest route, and calls `visit` once for each cell that the search settles, in order
/// of cost.
pub(super) fn visit_cells(
    problem: Problem<'_>,
    visit: &mut dyn FnMut(Cell),
) -> Result<Option<Route>, OutOfMemory> {
    fn run<K: Key>(
        model: &Model<'_>,
        visit: &mut dyn FnMut(Cell),
    ) -> Result<Option<Route>, OutOfMemory> {
        let mut search = Search::<K>::from_starts(model)?;
        while let Some(label) = search.settle_next_cell()? {
            visit(label.cell());
            if model.problem.is_goal(label.cell()) {
                return search.trace(label)?.to_route().map(Some);
            }
        }
        Ok(None)
    }
    let run_model = |model: &Model<'_>, visit: &mut dyn FnMut(Cell)| match model.metric.fits_u64() {
        true => run::<u64>(model, visit),
        false => run::<u128>(model, visit),
    };
    if let Some(relaxed_model) = Model::without_wall_limit(problem, 1) {
        let route = run_model(&relaxed_model, &mut |_| ())?;
        if route.is_none_or(|route| is_within_wall_budget(problem, &route)) {
            return run_model(&relaxed_model, visit);
        }
    }
    run_model(&Model::new(problem, 1), visit)
}
