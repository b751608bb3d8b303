//! The bookkeeping of the generic search under a wall limit.

use super::label::{Arrival, Label};
use super::zeroed_buffer::ZeroedBuffer;
use crate::maze::OutOfMemory;

/// The settled labels of a search with a wall limit, where a state may have several.
#[derive(Debug)]
pub(super) struct ParetoTable {
    wall_limit: u32,
    /// For each state, 1 more than the most walls that a settled label may still break, or 0.
    remaining_counts: ZeroedBuffer<u32>,
    /// The parent and the arrival of each settled label. `None` if no path will be traced.
    pub(super) records: Option<Vec<(u32, Arrival)>>,
}

impl ParetoTable {
    pub(super) fn new(wall_limit: u32, remaining_counts: ZeroedBuffer<u32>) -> Self {
        Self { wall_limit, remaining_counts, records: Some(Vec::new()) }
    }

    /// Whether a label is within the limit, and has broken fewer walls than any settled at `state`.
    #[inline(always)]
    pub(super) fn is_improvement(&self, state: usize, broken_wall_count: u32) -> bool {
        self.wall_limit + 1 - broken_wall_count > self.remaining_counts[state]
    }

    /// Settles `label`, and returns the index of its record.
    #[inline(always)]
    pub(super) fn settle<K>(&mut self, state: usize, label: &Label<K>) -> Result<u32, OutOfMemory> {
        self.remaining_counts[state] = self.wall_limit + 1 - label.broken_wall_count;
        let Some(records) = &mut self.records else { return Ok(0) };
        records.try_reserve(1)?;
        records.push((label.parent, label.arrival()));
        u32::try_from(records.len() - 1).map_err(|_| OutOfMemory)
    }
}
