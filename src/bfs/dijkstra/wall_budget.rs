//! Breadth-first search for a wall budget alone.
//!
//! A cell is entered again by a longer path only if that path has broken fewer walls. Within a BFS
//! level, the paths with fewer broken walls are extended first, so that a level enters a cell once.
//!
//! A cell's byte is twice its *limit*, plus 1 if it is a wall. A path may enter the cell if it has
//! so far broken fewer walls than the limit.

use super::Problem;
use super::batch_queue::BatchQueue;
use super::bidirectional::{self, HalfSearch, LabelScope};
use super::tiled_grid::{RowInitializer, Step, TiledGrid, list_source_steps};
use super::trace::Trace;
use super::zeroed_buffer::ZeroedBuffer;
use crate::maze::{Cell, Grid, Move, OutOfMemory, Route};

const WALL: u8 = 1;
/// The largest budget whose limit fits in a byte.
const MAX_BUDGET: u8 = 126;
/// A label's cost is its step count times this, plus its broken walls, which break ties.
const STEP_COST: u64 = 256;
const MOVES_PER_BYTE: usize = 4;

/// Returns `None` if the budget is too large.
pub(super) fn find_route(
    problem: Problem<'_>,
    min_round_size: usize,
) -> Option<Result<Option<Route>, OutOfMemory>> {
    let budget = u8::try_from(problem.rules.wall_budget).ok()?;
    (budget <= MAX_BUDGET).then(|| {
        let forward = WallSearch::new(problem.grid, budget, problem.starts.iter())?;
        let backward = WallSearch::new(problem.grid, budget, problem.open_goals())?;
        bidirectional::find_route(problem, [forward, backward], min_round_size)
    })
}

#[derive(Debug)]
struct WallSearch<'a> {
    budget: u8,
    tiled: TiledGrid<'a, u8>,
    /// A plane for each number of walls broken so far, with the move into each cell in two bits.
    move_planes: ZeroedBuffer<u8>,
    plane_size: usize,
    /// The steps by cost, which counts the cell itself if it is a wall.
    queue: BatchQueue,
    /// Scratch space for the steps into walls that one batch leads to.
    wall_steps: Vec<Step>,
}

fn create_initializer(budget: u8) -> impl RowInitializer<u8> {
    move |_row: usize, open_masks: &[u8], cells: &mut [u8]| {
        for (cell, &open_mask) in cells.iter_mut().zip(open_masks) {
            *cell = if open_mask == 0 { 2 * budget + WALL } else { 2 * (budget + 1) };
        }
    }
}

impl<'a> WallSearch<'a> {
    fn new(
        grid: &'a Grid,
        budget: u8,
        sources: impl Iterator<Item = Cell> + Clone,
    ) -> Result<Self, OutOfMemory> {
        let mut tiled = TiledGrid::new(grid, sources.clone(), create_initializer(budget))?;
        let steps: Vec<Step> =
            sources.flat_map(|source| list_source_steps(tiled.layout.cell_index(source))).collect();
        steps.iter().for_each(|step| tiled.cells[step.index()] = 0);
        let mut queue = BatchQueue::default();
        queue.push_batch(0, &steps)?;
        let plane_size = tiled.layout.element_count() / MOVES_PER_BYTE;
        let move_planes = ZeroedBuffer::new(plane_size.saturating_mul(usize::from(budget) + 1))?;
        Ok(Self { budget, tiled, move_planes, plane_size, queue, wall_steps: Vec::new() })
    }

    /// Extends the paths of `step_count` steps, and returns their number.
    fn settle_level(&mut self, step_count: u64) -> Result<usize, OutOfMemory> {
        self.tiled.prepare_wave(create_initializer(self.budget));
        let (mut settled_count, mut wall_count) = (0, 0);
        for broken_count in 0..=self.budget {
            let cost = step_count * STEP_COST + u64::from(broken_count);
            let range = self.queue.pop_batch(cost);
            if range.is_empty() && wall_count == 0 {
                continue;
            }
            settled_count += range.len();
            let max_count = 3 * range.len();
            if self.wall_steps.len() < max_count {
                self.wall_steps.resize(max_count, Step::default());
            }
            let (entries, output) = self.queue.split_unused(wall_count + max_count)?;
            // The steps into walls from the previous batch have `broken_count` too.
            let (previous_wall_steps, steps) = output.split_at_mut(wall_count);
            previous_wall_steps.copy_from_slice(&self.wall_steps[..wall_count]);
            let entered_count =
                enter_neighbors(&mut self.tiled, &entries[range], broken_count, steps);
            let steps = &mut steps[..entered_count];
            record_moves(
                &mut self.move_planes[usize::from(broken_count) * self.plane_size..],
                steps,
            );
            let can_break_wall = broken_count < self.budget;
            wall_count = if can_break_wall {
                separate_walls(&self.tiled.cells, steps, &mut self.wall_steps)
            } else {
                0
            };
            let batch_size = previous_wall_steps.len() + entered_count - wall_count;
            self.queue.commit_batch(cost + STEP_COST, batch_size);
        }
        Ok(settled_count)
    }

    /// Returns 1 if the cell at `index` is a wall, and 0 otherwise.
    fn count_wall(&self, index: usize) -> u64 {
        (self.tiled.cells[index] & WALL).into()
    }
}

/// Writes the successors of `batch` whose limit exceeds `broken_count` to `steps`, lowers those
/// limits, and returns their number. The stores are unconditional to avoid branch mispredictions.
#[inline(never)]
fn enter_neighbors(
    tiled: &mut TiledGrid<'_, u8>,
    batch: &[Step],
    broken_count: u8,
    steps: &mut [Step],
) -> usize {
    let (cells, new_limit) = (&mut *tiled.cells, 2 * u32::from(broken_count));
    let mut step_count = 0;
    for &step in batch {
        for next in tiled.successors.get_successors(step) {
            let cell = cells[next.index()];
            let excess = u32::from(cell & !WALL).saturating_sub(new_limit);
            cells[next.index()] = cell - excess as u8;
            steps[step_count] = next;
            step_count += usize::from(excess > 0);
        }
    }
    step_count
}

fn record_moves(plane: &mut [u8], steps: &[Step]) {
    for step in steps {
        plane[step.index() / MOVES_PER_BYTE] |=
            step.direction_bits() << (step.index() % MOVES_PER_BYTE * 2);
    }
}

/// Shifts the `steps` into open cells to the front, and copies the others to `wall_steps`. Returns
/// the number of those.
#[inline(never)]
fn separate_walls(cells: &[u8], steps: &mut [Step], wall_steps: &mut [Step]) -> usize {
    let mut wall_count = 0;
    for position in 0..steps.len() {
        let step = steps[position];
        steps[position - wall_count] = step;
        wall_steps[wall_count] = step;
        wall_count += usize::from(cells[step.index()] & WALL);
    }
    wall_count
}

impl HalfSearch for WallSearch<'_> {
    /// A cell index and its cost.
    type Label = (usize, u64);

    fn run_round(&mut self, label_count: usize) -> Result<(), OutOfMemory> {
        self.queue.discard_popped();
        let mut settled_count = 0;
        while settled_count < label_count && self.queue.front_cost() < u64::MAX {
            settled_count += self.settle_level(self.queue.front_cost() / STEP_COST)?;
        }
        Ok(())
    }

    fn min_queued_cost(&self) -> Option<u128> {
        (self.queue.front_cost() < u64::MAX).then(|| self.queue.front_cost().into())
    }

    fn cell_index(&self, cell: Cell) -> usize {
        self.tiled.layout.cell_index(cell)
    }

    /// Entering a cell lowers its byte below both initial values.
    #[inline(always)]
    fn may_have_reached(&self, cell_index: usize) -> bool {
        self.tiled.is_initialized(cell_index) && self.tiled.cells[cell_index] <= 2 * self.budget
    }

    fn for_each_label(&self, scope: LabelScope, mut on_label: impl FnMut(usize, Self::Label)) {
        self.queue.for_each_entry(scope, |step, cost| on_label(step.index(), (step.index(), cost)));
    }

    fn join_labels(
        &self,
        (index, forward_cost): Self::Label,
        (_, backward_cost): Self::Label,
    ) -> Option<u128> {
        let cost = forward_cost + backward_cost - self.count_wall(index);
        (cost % STEP_COST <= self.budget.into()).then_some(cost.into())
    }

    fn trace_label(&self, (index, cost): Self::Label) -> Result<Trace, OutOfMemory> {
        let mut trace = Trace::new(self.tiled.layout.cell_at(index));
        let mut broken_count = cost % STEP_COST;
        for _ in 0..cost / STEP_COST {
            let index = self.cell_index(trace.source());
            broken_count -= self.count_wall(index);
            let moves =
                self.move_planes[broken_count as usize * self.plane_size + index / MOVES_PER_BYTE];
            trace.prepend_move(
                Move::STRAIGHT[usize::from(moves >> (index % MOVES_PER_BYTE * 2)) % 4],
            )?;
        }
        Ok(trace)
    }
}
