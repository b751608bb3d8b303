//! Runs a search from the starts and one from the goals, on two threads.
//!
//! The halves share no memory. They advance in rounds of a fixed number of labels, so the result
//! does not depend on the threads. Between rounds, their labels on common cells are joined.
//!
//! A half keeps the costs of only its queued labels and of those that the last round settled. That
//! is enough: along a cheapest path, each half's labels advance monotonically, so in the round in
//! which the two first overlap, both have such a label on one cell of the path.

use std::collections::HashMap;
use std::sync::Mutex;

use super::Problem;
use super::trace::Trace;
use crate::maze::{Cell, Move, OutOfMemory, Route};
use crate::parallel;

pub(super) const MIN_ROUND_SIZE: usize = 256;
const MAX_ROUND_SIZE: usize = 1 << 18;
/// A smaller round takes less time than starting a thread.
const MIN_PARALLEL_ROUND_SIZE: usize = 1 << 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LabelScope {
    /// The labels in the queue.
    Queued,
    /// Those, and the labels that the last round removed from the queue.
    Round,
}

/// One direction of a bidirectional search. A *label* is the end of a path, with its cost.
pub(super) trait HalfSearch: Send {
    type Label: Copy;

    /// Settles about `label_count` labels in order of cost, or all that remain.
    fn run_round(&mut self, label_count: usize) -> Result<(), OutOfMemory>;

    /// A lower bound on the cost of the queued labels, or `None` if there are none.
    fn min_queued_cost(&self) -> Option<u128>;

    /// An index for `cell` that is the same in both halves.
    fn cell_index(&self, cell: Cell) -> usize;

    /// Must return true if a label has ever been queued at `cell_index`.
    fn may_have_reached(&self, cell_index: usize) -> bool;

    /// Calls `on_label` with each label in `scope` and its cell index.
    fn for_each_label(&self, scope: LabelScope, on_label: impl FnMut(usize, Self::Label));

    /// Returns the cost of the path through two labels on one cell, or `None` if that path is
    /// illegal. `self` is the backward half.
    fn join_labels(&self, forward: Self::Label, backward: Self::Label) -> Option<u128>;

    fn trace_label(&self, label: Self::Label) -> Result<Trace, OutOfMemory>;
}

/// The cheapest pair of labels on one cell.
#[derive(Clone, Copy, Debug)]
struct Meeting<L> {
    cost: u128,
    forward: L,
    backward: L,
}

/// Returns a cheapest route. `halves` are the forward and the backward search.
pub(super) fn find_route<S: HalfSearch>(
    problem: Problem<'_>,
    mut halves: [S; 2],
    min_round_size: usize,
) -> Result<Option<Route>, OutOfMemory> {
    let mut best: Option<Meeting<S::Label>> = None;
    let mut settled_count = 0;
    loop {
        // Rounds grow with the search, which bounds both their number and the excess of the last.
        let round_size = (settled_count / 8).clamp(min_round_size, MAX_ROUND_SIZE);
        run_rounds(&mut halves, round_size)?;
        settled_count += round_size;

        let [forward, backward] = &halves;
        if are_in_contact(problem, forward, backward) {
            let candidates = best.into_iter().chain(find_meeting(forward, backward));
            best = candidates.min_by_key(|meeting| meeting.cost);
        }
        let (Some(forward_cost), Some(backward_cost)) =
            (forward.min_queued_cost(), backward.min_queued_cost())
        else {
            break;
        };
        if best.is_some_and(|meeting| meeting.cost <= forward_cost + backward_cost) {
            break;
        }
    }
    let Some(meeting) = best else { return Ok(None) };
    let prefix = halves[0].trace_label(meeting.forward)?;
    let suffix = halves[1].trace_label(meeting.backward)?;
    let mut moves = Vec::new();
    moves.try_reserve_exact(prefix.moves().len() + suffix.moves().len())?;
    moves.extend(prefix.moves().chain(suffix.moves().rev().map(Move::opposite)));
    let route = Route::from_moves(prefix.source(), moves.into_iter())?;
    if has_zero_weights(problem) {
        remove_free_detours(problem, &route).map(Some)
    } else {
        Ok(Some(route))
    }
}

fn run_rounds<S: HalfSearch>(halves: &mut [S; 2], round_size: usize) -> Result<(), OutOfMemory> {
    if round_size < MIN_PARALLEL_ROUND_SIZE {
        return halves.iter_mut().try_for_each(|half| half.run_round(round_size));
    }
    let halves = halves.each_mut().map(Mutex::new);
    let run_round = |index: usize| {
        halves[index].lock().expect("no other thread locks this half").run_round(round_size)
    };
    parallel::map_indices(halves.len(), run_round).into_iter().collect()
}

/// Whether the halves may overlap on a cheapest path. The forward half's last label on such a path
/// is either queued or on the goal.
fn are_in_contact<S: HalfSearch>(problem: Problem<'_>, forward: &S, backward: &S) -> bool {
    let mut is_in_contact =
        problem.open_goals().any(|goal| forward.may_have_reached(forward.cell_index(goal)));
    forward.for_each_label(LabelScope::Queued, |cell_index, _| {
        is_in_contact |= backward.may_have_reached(cell_index)
    });
    is_in_contact
}

fn find_meeting<S: HalfSearch>(forward: &S, backward: &S) -> Option<Meeting<S::Label>> {
    let list_common_labels = |half: &S, other_half: &S| {
        let mut labels = Vec::new();
        half.for_each_label(LabelScope::Round, |cell_index, label| {
            if other_half.may_have_reached(cell_index) {
                labels.push((cell_index, label));
            }
        });
        labels.sort_by_key(|&(cell_index, _)| cell_index);
        labels
    };
    let backward_labels = list_common_labels(backward, forward);
    let mut remaining = &backward_labels[..];
    let mut best: Option<Meeting<S::Label>> = None;
    for (cell_index, forward_label) in list_common_labels(forward, backward) {
        remaining =
            &remaining[remaining.iter().take_while(|(index, _)| *index < cell_index).count()..];
        for &(_, backward_label) in remaining.iter().take_while(|(index, _)| *index == cell_index) {
            if let Some(cost) = backward.join_labels(forward_label, backward_label)
                && best.is_none_or(|best| cost < best.cost)
            {
                best = Some(Meeting { cost, forward: forward_label, backward: backward_label });
            }
        }
    }
    best
}

fn has_zero_weights(Problem { grid, rules, .. }: Problem<'_>) -> bool {
    let scale = rules.select_scale(grid);
    grid.weights().is_some_and(|weights| scale.to_fixed_point(*weights.range().start()) == 0)
}

/// With zero weights, two joined halves may cross each other or pass another endpoint at no cost.
/// Returns the part of `route` from its last start to the next goal, without loops.
fn remove_free_detours(problem: Problem<'_>, route: &Route) -> Result<Route, OutOfMemory> {
    let mut cells = Vec::new();
    cells.try_reserve_exact(route.steps() + 1)?;
    cells.extend(route.cells());
    let mut last_indices = HashMap::new();
    last_indices.try_reserve(cells.len())?;
    last_indices.extend(cells.iter().copied().zip(0..));

    let start_index = cells.iter().rposition(|&cell| problem.starts.contains(cell)).unwrap_or(0);
    let (mut cell, mut moves) = (cells[start_index], Vec::new());
    moves.try_reserve_exact(route.steps())?;
    while !problem.is_goal(cell) {
        let next_cell = cells[last_indices[&cell] + 1];
        moves.extend(cell.direction_to(next_cell));
        cell = next_cell;
    }
    Route::from_moves(cells[start_index], moves.into_iter())
}
