//! The graph that the generic search runs on.

use bytemuck::Pod;

use super::Problem;
use super::label::{Arrival, Edge, Key, Label};
use super::metric::Metric;
use super::zeroed_buffer::ZeroedBuffer;
use crate::maze::{Cell, Move, OutOfMemory, Weight};

/// With a smaller budget, a search without the limit would not be much faster.
const MIN_RELAXED_WALL_BUDGET: usize = 4;

/// A problem, and how its costs and walls are counted.
#[derive(Clone, Copy, Debug)]
pub(super) struct Model<'a> {
    pub(super) problem: Problem<'a>,
    pub(super) metric: Metric,
    /// `None` if walls cannot be broken, or if their number is not limited.
    pub(super) wall_limit: Option<u32>,
    /// The search will stop after a few thousand cells.
    pub(super) is_trial: bool,
}

impl<'a> Model<'a> {
    pub(super) fn new(problem: Problem<'a>, leg_count: usize) -> Self {
        let wall_budget = problem.rules.wall_budget.min(u32::MAX as usize - 2) as u32;
        let metric = Metric::new(problem.grid, problem.rules, leg_count);
        Self {
            problem,
            metric,
            wall_limit: (wall_budget > 0).then_some(wall_budget),
            is_trial: false,
        }
    }

    /// For a large wall budget, the model that ignores it. That model settles each state once, and
    /// its result is also optimal for `problem` if it is within the budget.
    pub(super) fn without_wall_limit(problem: Problem<'a>, leg_count: usize) -> Option<Self> {
        (problem.rules.wall_budget >= MIN_RELAXED_WALL_BUDGET)
            .then(|| Self { wall_limit: None, ..Self::new(problem, leg_count) })
    }

    /// Allocates an element for each of `state_count` states.
    pub(super) fn allocate_states<T: Pod>(
        &self,
        state_count: usize,
    ) -> Result<ZeroedBuffer<T>, OutOfMemory> {
        if self.is_trial {
            ZeroedBuffer::new_sparse(state_count)
        } else {
            ZeroedBuffer::new(state_count)
        }
    }

    /// The number of states per cell: 1, 4 or 8.
    pub(super) fn direction_count(&self) -> usize {
        let rules = &self.problem.rules;
        match rules.diagonals {
            _ if rules.turn_cost == Weight::ZERO => 1,
            None => 4,
            Some(_) => 8,
        }
    }

    /// Returns a label for each state of `cells`. It has the cost of turning from `facing`, plus
    /// `get_key(cell)`.
    pub(super) fn list_sources<K: Key>(
        &self,
        cells: impl Iterator<Item = Cell>,
        facing: Option<Move>,
        get_key: impl Fn(Cell) -> u128,
    ) -> Result<Vec<Label<K>>, OutOfMemory> {
        let mut labels = Vec::new();
        for cell in cells {
            labels.try_reserve(self.direction_count())?;
            for &direction in &Move::EIGHT[..self.direction_count()] {
                let angle = facing.map_or(0, |facing| facing.angle_to(direction));
                let key = K::from_u128(get_key(cell) + self.metric.turn_keys[angle]);
                labels.push(Label::new(key, cell, Arrival::new(Edge::Source, direction)));
            }
        }
        Ok(labels)
    }
}
