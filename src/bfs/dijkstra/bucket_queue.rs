//! A ring of buckets, for costs that are at most a fixed distance ahead of the least.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::tiled_grid::Step;

#[derive(Debug)]
pub(super) struct BucketQueue {
    /// The bucket of a cost is that cost modulo the number of buckets.
    buckets: Vec<Vec<Step>>,
    /// The costs of the non-empty buckets, so that no time is spent on empty ones.
    costs: BinaryHeap<Reverse<u64>>,
}

impl BucketQueue {
    /// `bucket_count` is a power of two that exceeds the difference of any two queued costs.
    pub(super) fn new(bucket_count: usize) -> Self {
        Self { buckets: vec![Vec::new(); bucket_count], costs: BinaryHeap::new() }
    }

    #[inline(always)]
    fn bucket_index(&self, cost: u64) -> usize {
        cost as usize & (self.buckets.len() - 1)
    }

    #[inline(always)]
    pub(super) fn push(&mut self, cost: u64, entry: Step) {
        let index = self.bucket_index(cost);
        let bucket = &mut self.buckets[index];
        if bucket.is_empty() {
            self.costs.push(Reverse(cost));
        }
        bucket.push(entry);
    }

    pub(super) fn min_cost(&self) -> Option<u64> {
        self.costs.peek().map(|&Reverse(cost)| cost)
    }

    /// Replaces `entries` by those of the least cost, and returns that cost.
    #[inline(always)]
    pub(super) fn pop_bucket(&mut self, entries: &mut Vec<Step>) -> Option<u64> {
        entries.clear();
        let Reverse(cost) = self.costs.pop()?;
        let index = self.bucket_index(cost);
        std::mem::swap(entries, &mut self.buckets[index]);
        Some(cost)
    }

    /// Calls `on_entry` with each entry and its cost.
    #[inline(always)]
    pub(super) fn for_each_entry(&self, mut on_entry: impl FnMut(Step, u64)) {
        for &Reverse(cost) in &self.costs {
            self.buckets[self.bucket_index(cost)].iter().for_each(|&entry| on_entry(entry, cost));
        }
    }
}
