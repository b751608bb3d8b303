//! A FIFO queue of entries in batches that share one cost.

use std::ops::Range;

use super::bidirectional::LabelScope;
use super::tiled_grid::Step;
use crate::maze::OutOfMemory;

#[derive(Clone, Debug)]
struct Batch {
    cost: u64,
    /// The batch's indices in `entries`.
    range: Range<usize>,
}

/// Popped batches are kept until [`Self::discard_popped`], for the join of a bidirectional search.
#[derive(Debug, Default)]
pub(super) struct BatchQueue {
    /// The first `entry_count` are in batches, and the rest is unused capacity.
    entries: Vec<Step>,
    entry_count: usize,
    batches: Vec<Batch>,
    popped_count: usize,
}

impl BatchQueue {
    /// The cost of the first batch, or `u64::MAX` if there is none.
    #[inline(always)]
    pub(super) fn front_cost(&self) -> u64 {
        self.batches.get(self.popped_count).map_or(u64::MAX, |batch| batch.cost)
    }

    /// Pops the first batch if it has `cost`, and returns its indices for [`Self::split_unused`].
    #[inline(always)]
    pub(super) fn pop_batch(&mut self, cost: u64) -> Range<usize> {
        match self.batches.get(self.popped_count) {
            Some(batch) if batch.cost == cost => {
                self.popped_count += 1;
                batch.range.clone()
            }
            _ => 0..0,
        }
    }

    /// Returns the entries so far, and at least `unused_count` slots for the next batch.
    #[inline(always)]
    pub(super) fn split_unused(
        &mut self,
        unused_count: usize,
    ) -> Result<(&[Step], &mut [Step]), OutOfMemory> {
        let len = self.entry_count + unused_count;
        if len > self.entries.len() {
            self.entries.try_reserve(len + 1024 - self.entries.len())?;
            self.entries.resize(len + 1024, Step::default());
        }
        let (entries, unused) = self.entries.split_at_mut(self.entry_count);
        Ok((entries, unused))
    }

    /// Makes a batch of the first `count` unused slots, unless `count` is 0.
    #[inline(always)]
    pub(super) fn commit_batch(&mut self, cost: u64, count: usize) {
        if count > 0 {
            self.batches.push(Batch { cost, range: self.entry_count..self.entry_count + count });
            self.entry_count += count;
        }
    }

    pub(super) fn push_batch(&mut self, cost: u64, entries: &[Step]) -> Result<(), OutOfMemory> {
        self.split_unused(entries.len())?.1[..entries.len()].copy_from_slice(entries);
        self.commit_batch(cost, entries.len());
        Ok(())
    }

    pub(super) fn discard_popped(&mut self) {
        self.batches.drain(..std::mem::take(&mut self.popped_count));
        let shift = self.batches.first().map_or(self.entry_count, |batch| batch.range.start);
        self.entries.copy_within(shift..self.entry_count, 0);
        self.entry_count -= shift;
        for Batch { range, .. } in &mut self.batches {
            *range = range.start - shift..range.end - shift;
        }
    }

    /// Calls `on_entry` with each entry in `scope` and its cost.
    #[inline(always)]
    pub(super) fn for_each_entry(&self, scope: LabelScope, mut on_entry: impl FnMut(Step, u64)) {
        let first_index = if scope == LabelScope::Queued { self.popped_count } else { 0 };
        for batch in &self.batches[first_index..] {
            self.entries[batch.range.clone()].iter().for_each(|&entry| on_entry(entry, batch.cost));
        }
    }
}
