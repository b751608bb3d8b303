//! The cheapest route through waypoints.
//!
//! The direction and the broken walls carry over a waypoint, so the cheapest path to it need not
//! begin the cheapest route. Each leg therefore starts from every label that the previous leg
//! settled at the waypoint.

use super::generic::Search;
use super::label::{Arrival, Edge, Key, Label};
use super::model::Model;
use super::trace::Trace;
use super::{Problem, is_within_wall_budget};
use crate::bfs::WalkError;
use crate::maze::{Cell, Move, OutOfMemory, Route};

/// One of the Pareto-optimal ways to end a leg.
#[derive(Debug)]
struct LegEnd<K> {
    label: Label<K>,
    trace: Trace,
    /// The index of the previous leg's end that `trace` continues.
    previous_index: usize,
}

/// Returns the cheapest route from any start through each of `waypoints` in order to any goal.
pub(in crate::bfs) fn find_route_via(
    problem: Problem<'_>,
    waypoints: &[Cell],
) -> Result<Route, WalkError> {
    let run_model = |model: Model<'_>| match model.metric.fits_u64() {
        true => search_legs::<u64>(&model, waypoints),
        false => search_legs::<u128>(&model, waypoints),
    };
    let leg_count = waypoints.len() + 1;
    if let Some(relaxed_model) = Model::without_wall_limit(problem, leg_count) {
        let route = run_model(relaxed_model)?;
        if is_within_wall_budget(problem, &route) {
            return Ok(route);
        }
    }
    run_model(Model::new(problem, leg_count))
}

fn search_legs<K: Key>(model: &Model<'_>, waypoints: &[Cell]) -> Result<Route, WalkError> {
    let mut legs: Vec<Vec<LegEnd<K>>> = Vec::new();
    for target in waypoints.iter().copied().map(Some).chain([None]) {
        let ends = search_leg(model, legs.last().map(Vec::as_slice), target)?;
        if ends.is_empty() {
            return Err(target.map_or(WalkError::NoPath, WalkError::OutOfReach));
        }
        legs.push(ends);
    }
    let (mut traces, mut end_index) = (Vec::new(), 0);
    for ends in legs.iter().rev() {
        traces.push(&ends[end_index].trace);
        end_index = ends[end_index].previous_index;
    }
    traces.reverse();
    let moves: Vec<Move> = traces.iter().flat_map(|trace| trace.moves()).collect();
    Ok(Route::from_moves(traces[0].source(), moves.into_iter())?)
}

/// Searches from `previous_ends`, or from the starts. Returns every end at `waypoint`, or if that
/// is `None`, the cheapest end at a goal.
fn search_leg<K: Key>(
    model: &Model<'_>,
    previous_ends: Option<&[LegEnd<K>]>,
    waypoint: Option<Cell>,
) -> Result<Vec<LegEnd<K>>, OutOfMemory> {
    let problem = model.problem;
    if waypoint.is_some_and(|waypoint| !problem.grid.is_open(waypoint)) {
        return Ok(Vec::new());
    }
    let mut search = match previous_ends {
        Some(ends) => {
            Search::from_sources(model, ends.iter().map(|end| to_source(&end.label)).collect())?
        }
        None => Search::from_starts(model)?,
    };
    let previous_ends = previous_ends.unwrap_or_default();
    let min_broken_count =
        previous_ends.iter().map(|end| end.label.broken_wall_count).min().unwrap_or(0);
    // A state needs no further label once it has one that broke no wall in this leg.
    let mut unfinished_state_count = if waypoint.is_some() { model.direction_count() } else { 1 };
    let mut ends = Vec::new();
    while unfinished_state_count > 0
        && let Some(label) = search.settle_next_label()?
    {
        if !waypoint.map_or_else(|| problem.is_goal(label.cell()), |cell| cell == label.cell()) {
            continue;
        }
        let (trace, source_direction) = search.trace_with_direction(label)?;
        let leg_cost = problem.rules.measure_moves(problem.grid, trace.source(), trace.moves());
        let source_broken_count = label.broken_wall_count - leg_cost.broken_walls.len() as u32;
        let is_source = |end: &LegEnd<K>| {
            end.label.arrival().direction() == source_direction
                && end.label.broken_wall_count == source_broken_count
        };
        ends.push(LegEnd {
            label,
            trace,
            previous_index: previous_ends.iter().position(is_source).unwrap_or(0),
        });
        if waypoint.is_none()
            || model.wall_limit.is_none()
            || label.broken_wall_count == min_broken_count
        {
            unfinished_state_count -= 1;
        }
    }
    Ok(ends)
}

fn to_source<K: Key>(label: &Label<K>) -> Label<K> {
    label.to_successor(
        label.key,
        label.cell(),
        Arrival::new(Edge::Source, label.arrival().direction()),
    )
}
