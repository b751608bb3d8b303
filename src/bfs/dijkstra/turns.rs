//! Dijkstra's algorithm for a turn cost alone.
//!
//! A move costs one of two constants, with or without a turn, so two FIFO queues stay sorted. A
//! cheapest path never reverses, so a state is a cell and an axis.

use super::Problem;
use super::batch_queue::BatchQueue;
use super::bidirectional::{self, HalfSearch, LabelScope};
use super::tiled_grid::{Step, SuccessorTable, TiledGrid};
use super::trace::Trace;
use crate::maze::{Cell, Grid, Move, OutOfMemory, Route, Weight};

// The flags of the horizontal state. Those of the vertical state are shifted left by 1.
/// The cell is open and the state is not settled.
const UNSETTLED: u8 = 1;
/// The move into the settled state has an odd discriminant.
const ODD_DIRECTION: u8 = 4;
/// The move into the settled state followed a turn.
const AFTER_TURN: u8 = 16;
// The flags of the cell.
const BOTH_UNSETTLED: u8 = UNSETTLED | UNSETTLED << 1;
const SOURCE: u8 = 64;
const REACHED: u8 = 128;

/// With fewer than 2^30 cells, costs below this limit cannot overflow a `u64`.
const MAX_COST: u128 = 1 << 32;

/// Returns `None` if the costs are too large in fixed point.
pub(super) fn find_route(
    problem: Problem<'_>,
    min_round_size: usize,
) -> Option<Result<Option<Route>, OutOfMemory>> {
    let Problem { grid, rules, starts, .. } = problem;
    let scale = rules.select_scale(grid);
    let [step_cost, turn_cost] =
        [Weight::ONE, rules.turn_cost].map(|cost| scale.to_fixed_point(cost));
    let costs = Costs { step: step_cost as u64, turn: turn_cost as u64 };
    (step_cost.max(turn_cost) < MAX_COST).then(|| {
        let forward = TurnSearch::new(grid, costs, starts.iter(), rules.facing)?;
        let backward = TurnSearch::new(grid, costs, problem.open_goals(), None)?;
        bidirectional::find_route(problem, [forward, backward], min_round_size)
    })
}

#[derive(Clone, Copy, Debug)]
struct Costs {
    step: u64,
    turn: u64,
}

/// Which queue an entry is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum EntryKind {
    Source,
    Straight,
    AfterTurn,
}

#[derive(Clone, Copy, Debug)]
struct TurnLabel {
    step: Step,
    cost: u64,
    kind: EntryKind,
}

#[derive(Debug)]
struct TurnSearch<'a> {
    costs: Costs,
    tiled: TiledGrid<'a, u8>,
    source_queue: BatchQueue,
    straight_queue: BatchQueue,
    turn_queue: BatchQueue,
}

fn initialize_row(_row: usize, open_masks: &[u8], flags: &mut [u8]) {
    for (flags, open_mask) in flags.iter_mut().zip(open_masks) {
        *flags = open_mask & BOTH_UNSETTLED;
    }
}

impl<'a> TurnSearch<'a> {
    fn new(
        grid: &'a Grid,
        costs: Costs,
        sources: impl Iterator<Item = Cell> + Clone,
        facing: Option<Move>,
    ) -> Result<Self, OutOfMemory> {
        let mut tiled = TiledGrid::new(grid, sources.clone(), initialize_row)?;
        let mut entries_by_turn_count: [Vec<Step>; 3] = Default::default();
        for source in sources {
            let index = tiled.layout.cell_index(source);
            tiled.cells[index] = SOURCE | REACHED;
            for direction in Move::STRAIGHT {
                let turn_count = facing.map_or(0, |facing| facing.angle_to(direction) / 2);
                entries_by_turn_count[turn_count].push(Step::new(index, direction));
            }
        }
        let mut source_queue = BatchQueue::default();
        for (entries, turn_count) in entries_by_turn_count.iter().zip(0..) {
            source_queue.push_batch(turn_count * costs.turn, entries)?;
        }
        Ok(Self {
            costs,
            tiled,
            source_queue,
            straight_queue: BatchQueue::default(),
            turn_queue: BatchQueue::default(),
        })
    }

    /// The least cost in any queue, or `u64::MAX` if all are empty.
    #[inline(always)]
    fn front_cost(&self) -> u64 {
        self.source_queue
            .front_cost()
            .min(self.straight_queue.front_cost())
            .min(self.turn_queue.front_cost())
    }

    /// Settles the entries that have `cost`, and returns their number.
    #[inline(always)]
    fn settle_entries(&mut self, cost: u64) -> Result<usize, OutOfMemory> {
        self.tiled.prepare_wave(initialize_row);
        let source_range = self.source_queue.pop_batch(cost);
        let straight_range = self.straight_queue.pop_batch(cost);
        let turn_range = self.turn_queue.pop_batch(cost);
        let entry_count = source_range.len() + straight_range.len() + turn_range.len();
        let (straight_entries, straight_output) = self.straight_queue.split_unused(entry_count)?;
        let (turn_entries, turn_output) = self.turn_queue.split_unused(2 * entry_count)?;
        let mut expansion = Expansion {
            cells: &mut self.tiled.cells,
            successors: &self.tiled.successors,
            straight_output,
            straight_count: 0,
            turn_output,
            turn_count: 0,
        };
        if !source_range.is_empty() {
            for &step in &self.source_queue.split_unused(0)?.0[source_range] {
                let [straight, ..] = expansion.successors.get_successors(step);
                expansion.queue_straight_step(straight, get_unsettled_flag(step));
            }
        }
        straight_entries[straight_range].iter().for_each(|&step| expansion.settle_step(step, 0));
        turn_entries[turn_range].iter().for_each(|&step| expansion.settle_step(step, AFTER_TURN));

        let Expansion { straight_count, turn_count, .. } = expansion;
        self.straight_queue.commit_batch(cost + self.costs.step, straight_count);
        self.turn_queue.commit_batch(cost + self.costs.step + self.costs.turn, turn_count);
        Ok(entry_count)
    }
}

/// Writes the successors of steps. The stores are unconditional to avoid branch mispredictions.
struct Expansion<'a> {
    cells: &'a mut [u8],
    successors: &'a SuccessorTable,
    straight_output: &'a mut [Step],
    straight_count: usize,
    turn_output: &'a mut [Step],
    turn_count: usize,
}

impl Expansion<'_> {
    /// Settles the state of `step` unless it is settled. `turn_flag` is [`AFTER_TURN`] or 0.
    #[inline(always)]
    fn settle_step(&mut self, step: Step, turn_flag: u8) {
        let flags = self.cells[step.index()];
        let axis_flag = get_unsettled_flag(step);
        // Multiplying by this selects the flags of the axis, or none if the state is settled.
        let new_flag = flags & axis_flag;
        let arrival = UNSETTLED | (step.direction_bits() % 2 * ODD_DIRECTION) | turn_flag;
        self.cells[step.index()] = (flags ^ (arrival * new_flag)) | REACHED;
        let [straight, turns @ ..] = self.successors.get_successors(step);
        self.queue_straight_step(straight, new_flag);

        // If the other axis is settled, it has already continued without a turn.
        let turn_mask =
            (axis_flag ^ BOTH_UNSETTLED) * u8::from(flags & BOTH_UNSETTLED == BOTH_UNSETTLED);
        for next in turns {
            self.turn_output[self.turn_count] = next;
            self.turn_count += usize::from(self.cells[next.index()] & turn_mask != 0);
        }
    }

    /// Queues `step` if its cell has a flag of `mask`.
    #[inline(always)]
    fn queue_straight_step(&mut self, step: Step, mask: u8) {
        self.straight_output[self.straight_count] = step;
        self.straight_count += usize::from(self.cells[step.index()] & mask != 0);
    }
}

/// [`UNSETTLED`] for the axis of `step`.
#[inline(always)]
fn get_unsettled_flag(step: Step) -> u8 {
    UNSETTLED + step.direction_bits() / 2
}

impl HalfSearch for TurnSearch<'_> {
    type Label = TurnLabel;

    fn run_round(&mut self, label_count: usize) -> Result<(), OutOfMemory> {
        self.source_queue.discard_popped();
        self.straight_queue.discard_popped();
        self.turn_queue.discard_popped();
        let mut settled_count = 0;
        while settled_count < label_count && self.front_cost() < u64::MAX {
            settled_count += self.settle_entries(self.front_cost())?;
        }
        Ok(())
    }

    fn min_queued_cost(&self) -> Option<u128> {
        (self.front_cost() < u64::MAX).then(|| self.front_cost().into())
    }

    fn cell_index(&self, cell: Cell) -> usize {
        self.tiled.layout.cell_index(cell)
    }

    /// A cell is marked when it is settled, so a queued cell is only next to a marked one.
    #[inline(always)]
    fn may_have_reached(&self, cell_index: usize) -> bool {
        let (cells, neighbors) = (&*self.tiled.cells, self.tiled.layout.get_neighbors(cell_index));
        let add_flags = |flags, &index: &usize| flags | cells[index];
        self.tiled.is_initialized(cell_index)
            && neighbors[..4].iter().fold(cells[cell_index], add_flags) & REACHED != 0
    }

    fn for_each_label(&self, scope: LabelScope, mut on_label: impl FnMut(usize, TurnLabel)) {
        for (queue, kind) in [
            (&self.source_queue, EntryKind::Source),
            (&self.straight_queue, EntryKind::Straight),
            (&self.turn_queue, EntryKind::AfterTurn),
        ] {
            queue.for_each_entry(scope, |step, cost| {
                on_label(step.index(), TurnLabel { step, cost, kind })
            });
        }
    }

    fn join_labels(&self, forward: TurnLabel, backward: TurnLabel) -> Option<u128> {
        let turn_count =
            forward.step.direction().angle_to(backward.step.direction().opposite()) as u64 / 2;
        Some((forward.cost + backward.cost + turn_count * self.costs.turn).into())
    }

    fn trace_label(&self, label: TurnLabel) -> Result<Trace, OutOfMemory> {
        let mut trace = Trace::new(self.tiled.layout.cell_at(label.step.index()));
        if label.kind == EntryKind::Source {
            return Ok(trace);
        }
        let (mut direction, mut is_after_turn) =
            (label.step.direction(), label.kind == EntryKind::AfterTurn);
        loop {
            trace.prepend_move(direction)?;
            let flags = self.tiled.cells[self.cell_index(trace.source())];
            if flags & SOURCE != 0 {
                return Ok(trace);
            }
            let axis = (direction as usize / 2) ^ usize::from(is_after_turn);
            direction = Move::STRAIGHT[2 * axis + usize::from(flags & ODD_DIRECTION << axis != 0)];
            is_after_turn = flags & AFTER_TURN << axis != 0;
        }
    }
}
