//! Dial's algorithm, for weights alone: Dijkstra's with a ring of buckets, one for each cost.
//!
//! A weight belongs to the cell that is entered, so the first move into a cell is the cheapest.
//! One element per cell therefore holds its weight's code until it is reached, and that move after.

use std::ops::BitOr;

use bytemuck::Pod;

use super::Problem;
use super::batch_queue::BatchQueue;
use super::bidirectional::{self, HalfSearch, LabelScope};
use super::bucket_queue::BucketQueue;
use super::tiled_grid::{RowInitializer, Step, TiledGrid, list_source_steps};
use super::trace::Trace;
use crate::maze::{
    Cell, CellSet, CostScale, Grid, Move, OutOfMemory, Route, Weight, WeightStorage, Weights,
};

/// The largest fixed-point weight, which is also the largest code that a `u16` holds.
const MAX_WEIGHT: u128 = i16::MAX as u128 - 1;
/// The largest code that an `i8` holds.
const MAX_BYTE_CODE: u8 = i8::MAX as u8 - 1;

/// A cell's element: 0 for a wall, and otherwise its code plus 1. The sign bit is set when a
/// neighbor is settled. A settled cell has the bitwise complement of the move into it.
trait Element: Pod + Send + Ord + BitOr<Output = Self> + From<i8> + Into<i32> {
    const SIGN_BIT: Self;

    /// The element of an unreached cell, or of a wall if `open_mask` is 0.
    fn from_code(code: u16, open_mask: u8) -> Self;
}

impl Element for i8 {
    const SIGN_BIT: Self = Self::MIN;

    #[inline(always)]
    fn from_code(code: u16, open_mask: u8) -> Self {
        (((code as u8).min(MAX_BYTE_CODE) + 1) & open_mask) as Self
    }
}

impl Element for i16 {
    const SIGN_BIT: Self = Self::MIN;

    #[inline(always)]
    fn from_code(code: u16, open_mask: u8) -> Self {
        (code + 1) as Self & Self::from(open_mask as i8)
    }
}

/// Returns `None` if a weight is too large in fixed point, or if there would be more buckets than
/// cells.
pub(super) fn find_route(
    problem: Problem<'_>,
    weights: &Weights,
    min_round_size: usize,
) -> Option<Result<Option<Route>, OutOfMemory>> {
    fn run<T: Element>(
        problem: Problem<'_>,
        terrain: &Terrain<'_>,
        min_round_size: usize,
    ) -> Result<Option<Route>, OutOfMemory> {
        let forward = DialSearch::<T>::new(terrain, problem.starts, |_| 0)?;
        let backward = DialSearch::new(terrain, problem.goals, |goal| terrain.get_weight(goal))?;
        bidirectional::find_route(problem, [forward, backward], min_round_size)
    }
    let scale = problem.rules.select_scale(problem.grid);
    let max_weight = scale.to_fixed_point(*weights.range().end());
    if max_weight > MAX_WEIGHT.min(problem.grid.cell_count().max(256) as u128) {
        return None;
    }
    let (weight_by_code, has_byte_codes) = match weights.storage() {
        WeightStorage::Indexed { table, .. } => (
            table.iter().map(|&weight| scale.to_fixed_point(weight) as u16).collect(),
            table[MAX_BYTE_CODE.into()..].iter().all(|&weight| weight == Weight::ONE),
        ),
        WeightStorage::Dense(_) => ((0..=max_weight as u16).collect(), false),
    };
    let bucket_count = (max_weight as usize + 1).next_power_of_two();
    let terrain = Terrain { grid: problem.grid, weights, scale, weight_by_code, bucket_count };
    Some(match has_byte_codes {
        true => run::<i8>(problem, &terrain, min_round_size),
        false => run::<i16>(problem, &terrain, min_round_size),
    })
}

/// What the two halves share.
#[derive(Debug)]
struct Terrain<'a> {
    grid: &'a Grid,
    weights: &'a Weights,
    scale: CostScale,
    /// The fixed-point weight of each code. The code of a dense weight is that value itself.
    weight_by_code: Vec<u16>,
    /// A power of two that exceeds every weight.
    bucket_count: usize,
}

impl Terrain<'_> {
    fn get_weight(&self, cell: Cell) -> u64 {
        self.scale.to_fixed_point(self.grid.weight(cell)) as u64
    }

    fn create_initializer<T: Element>(&self) -> impl RowInitializer<T> {
        |row: usize, open_masks: &[u8], elements: &mut [T]| {
            let (first_index, cells) = (row * elements.len(), elements.iter_mut().zip(open_masks));
            match self.weights.storage() {
                WeightStorage::Indexed { codes, .. } => {
                    for ((element, &open_mask), &code) in cells.zip(&codes[first_index..]) {
                        *element = T::from_code(code.into(), open_mask);
                    }
                }
                WeightStorage::Dense(weights) => {
                    let factor = self.scale.to_fixed_point(Weight::ONE) as f64;
                    for ((element, &open_mask), weight) in cells.zip(&weights[first_index..]) {
                        *element = T::from_code((weight.get() * factor + 0.5) as u16, open_mask);
                    }
                }
            }
        }
    }
}

#[derive(Debug)]
struct DialSearch<'a, T> {
    terrain: &'a Terrain<'a>,
    sources: &'a CellSet,
    tiled: TiledGrid<'a, T>,
    queue: BucketQueue,
    /// The bucket that is being settled.
    bucket: Vec<Step>,
    round_steps: BatchQueue,
    /// Scratch space for the steps that one bucket leads to, each with its cell's element.
    next_steps: Vec<(Step, T)>,
}

impl<'a, T: Element> DialSearch<'a, T> {
    fn new(
        terrain: &'a Terrain<'a>,
        sources: &'a CellSet,
        get_cost: impl Fn(Cell) -> u64,
    ) -> Result<Self, OutOfMemory> {
        let mut tiled = TiledGrid::new(terrain.grid, sources.iter(), terrain.create_initializer())?;
        let mut queue = BucketQueue::new(terrain.bucket_count);
        for source in sources.iter().filter(|&source| terrain.grid.is_open(source)) {
            let index = tiled.layout.cell_index(source);
            tiled.cells[index] = T::SIGN_BIT;
            list_source_steps(index)
                .into_iter()
                .for_each(|step| queue.push(get_cost(source), step));
        }
        Ok(Self {
            terrain,
            sources,
            tiled,
            queue,
            bucket: Vec::new(),
            round_steps: BatchQueue::default(),
            next_steps: Vec::new(),
        })
    }
}

/// Settles `bucket`, writes its steps into unreached cells to `next_steps`, and returns their
/// number. The stores are unconditional to avoid branch mispredictions.
#[inline(never)]
fn settle_bucket<T: Element>(
    tiled: &mut TiledGrid<'_, T>,
    bucket: &[Step],
    next_steps: &mut [(Step, T)],
) -> usize {
    let (cells, mut next_count) = (&mut *tiled.cells, 0);
    for &step in bucket {
        cells[step.index()] = T::from(!step.direction_bits() as i8);
        for next in tiled.successors.get_successors(step) {
            let element = cells[next.index()];
            cells[next.index()] = element | T::SIGN_BIT;
            next_steps[next_count] = (next, element);
            next_count += usize::from(element > T::from(0));
        }
    }
    next_count
}

impl<T: Element> HalfSearch for DialSearch<'_, T> {
    /// The cost includes the weight of the step's own cell.
    type Label = (Step, u64);

    fn run_round(&mut self, label_count: usize) -> Result<(), OutOfMemory> {
        self.round_steps.discard_popped();
        let mut settled_count = 0;
        while settled_count < label_count
            && let Some(cost) = self.queue.pop_bucket(&mut self.bucket)
        {
            self.tiled.prepare_wave(self.terrain.create_initializer());
            let bucket = &self.bucket;
            if self.next_steps.len() < 3 * bucket.len() {
                self.next_steps.resize(3 * bucket.len(), (Step::default(), T::from(0)));
            }
            let next_count = settle_bucket(&mut self.tiled, bucket, &mut self.next_steps);
            self.round_steps.push_batch(cost, bucket)?;
            self.round_steps.pop_batch(cost);
            settled_count += bucket.len();

            let weight_by_code = &self.terrain.weight_by_code[..];
            for &(step, element) in &self.next_steps[..next_count] {
                let weight = weight_by_code[element.into() as usize - 1];
                self.queue.push(cost + u64::from(weight), step);
            }
        }
        Ok(())
    }

    fn min_queued_cost(&self) -> Option<u128> {
        self.queue.min_cost().map(u128::from)
    }

    fn cell_index(&self, cell: Cell) -> usize {
        self.tiled.layout.cell_index(cell)
    }

    #[inline(always)]
    fn may_have_reached(&self, cell_index: usize) -> bool {
        self.tiled.is_initialized(cell_index) && self.tiled.cells[cell_index] < T::from(0)
    }

    fn for_each_label(&self, scope: LabelScope, mut on_label: impl FnMut(usize, Self::Label)) {
        let mut on_step = |step: Step, cost| on_label(step.index(), (step, cost));
        self.round_steps.for_each_entry(scope, &mut on_step);
        self.queue.for_each_entry(on_step);
    }

    fn join_labels(
        &self,
        (step, forward_cost): Self::Label,
        (_, backward_cost): Self::Label,
    ) -> Option<u128> {
        let weight = self.terrain.get_weight(self.tiled.layout.cell_at(step.index()));
        Some((forward_cost + backward_cost - weight).into())
    }

    fn trace_label(&self, (step, _): Self::Label) -> Result<Trace, OutOfMemory> {
        let mut trace = Trace::new(self.tiled.layout.cell_at(step.index()));
        let mut direction = step.direction();
        while !self.sources.contains(trace.source()) {
            trace.prepend_move(direction)?;
            let element: i32 = self.tiled.cells[self.cell_index(trace.source())].into();
            direction = Move::STRAIGHT[!element as usize % 4];
        }
        Ok(trace)
    }
}
