//! A monotone priority queue whose time does not depend on the range of the keys.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::label::{Key, Label};

const DIGIT_BITS: u32 = 6;
const RADIX: usize = 1 << DIGIT_BITS;
const LEVEL_COUNT: usize = u128::BITS.div_ceil(DIGIT_BITS) as usize;

/// A bucket of up to this many labels is sorted rather than split.
const MAX_SORTED_COUNT: usize = 128;
/// The number of labels in each call of a `prefetch` callback.
const PREFETCH_COUNT: usize = 32;

/// A radix heap in base 64. A label whose key exceeds `pivot` is in a bucket: its level is the
/// highest digit in which the two differ, and its index in the level is the value of that digit.
#[derive(Debug)]
pub(super) struct RadixHeap<K> {
    pivot: K,
    /// The last bucket that was removed, in key order. The first `popped_count` have been popped.
    sorted_run: Vec<Label<K>>,
    popped_count: usize,
    /// The labels that were pushed with a key of at most `pivot`.
    late_labels: BinaryHeap<Reverse<Label<K>>>,
    buckets: Vec<Vec<Label<K>>>,
    /// For each level, a bit for each non-empty bucket.
    bucket_masks: [u64; LEVEL_COUNT],
}

impl<K: Key> RadixHeap<K> {
    pub(super) fn new() -> Self {
        Self {
            pivot: K::from_u128(0),
            sorted_run: Vec::new(),
            popped_count: 0,
            late_labels: BinaryHeap::new(),
            buckets: Vec::new(),
            bucket_masks: [0; _],
        }
    }

    /// `label.key` must not be less than the last key that was popped.
    #[inline(always)]
    pub(super) fn push(&mut self, label: Label<K>) {
        if label.key > self.pivot {
            self.push_to_bucket(label);
        } else if self.sorted_run.last().is_none_or(|last| last.key <= label.key) {
            self.sorted_run.push(label);
        } else {
            self.late_labels.push(Reverse(label));
        }
    }

    #[inline(always)]
    fn push_to_bucket(&mut self, label: Label<K>) {
        let key: u128 = label.key.into();
        let level = (key ^ self.pivot.into() | 1).ilog2() / DIGIT_BITS;
        let digit = (key >> (level * DIGIT_BITS)) as usize % RADIX;
        let index = level as usize * RADIX + digit;
        if index >= self.buckets.len() {
            self.buckets.resize_with(index + 1, Vec::new);
        }
        self.buckets[index].push(label);
        self.bucket_masks[level as usize] |= 1 << digit;
    }

    /// Removes a label with the least key. Calls `prefetch` with groups of labels shortly before
    /// they are popped.
    #[inline(always)]
    pub(super) fn pop(&mut self, prefetch: impl FnOnce(&[Label<K>])) -> Option<Label<K>> {
        if let Some(Reverse(late)) = self.late_labels.peek()
            && self.sorted_run.get(self.popped_count).is_none_or(|next| late.key < next.key)
        {
            return self.late_labels.pop().map(|Reverse(label)| label);
        }
        if self.popped_count == self.sorted_run.len() {
            self.refill_sorted_run()?;
        }
        let upcoming = &self.sorted_run[self.popped_count..];
        if self.popped_count.is_multiple_of(PREFETCH_COUNT) {
            prefetch(&upcoming[..upcoming.len().min(PREFETCH_COUNT)]);
        }
        self.popped_count += 1;
        Some(upcoming[0])
    }

    /// Moves the least keys to `sorted_run`, and raises `pivot`. Returns `None` if there are none.
    #[inline(never)]
    fn refill_sorted_run(&mut self) -> Option<()> {
        self.sorted_run.clear();
        self.popped_count = 0;
        let level = self.bucket_masks.iter().position(|&mask| mask != 0)?;
        let mask = &mut self.bucket_masks[level];
        let index = level * RADIX + mask.trailing_zeros() as usize;
        *mask &= *mask - 1;
        if self.buckets[index].len() <= MAX_SORTED_COUNT {
            self.sorted_run.append(&mut self.buckets[index]);
            self.sorted_run.sort_by_key(|label| label.key);
            self.pivot = self.sorted_run.last()?.key;
        } else {
            let mut bucket = std::mem::take(&mut self.buckets[index]);
            self.pivot = bucket.iter().map(|label| label.key).min()?;
            bucket.drain(..).for_each(|label| self.push(label));
            self.buckets[index] = bucket;
        }
        Some(())
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Label<K>> {
        let late_labels = self.late_labels.iter().map(|Reverse(label)| label);
        let bucket_labels = self.buckets.iter().flatten();
        self.sorted_run[self.popped_count..].iter().chain(late_labels).chain(bucket_labels)
    }
}
