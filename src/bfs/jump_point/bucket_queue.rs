//! An approximate priority queue with constant-time operations.
//!
//! Keys within one bucket are popped in any order, so a search must expand a cell again if it finds
//! a cheaper path to it.

use crate::maze::{OutOfMemory, allocate_zeroed};

/// A bucket spans about a seventh of the cost of a move.
const BUCKET_WIDTH_BITS: u32 = 25;
/// Slots are numbered from 1, so that zeroed memory is a ring of empty buckets.
const NO_SLOT: u32 = 0;

/// A ring of linked stacks. A key must not be less than the last key popped.
pub(super) struct BucketQueue<T> {
    /// The top slot of each bucket. The length is a power of two.
    top_slots: Vec<u32>,
    /// One bit for each bucket that is not empty.
    occupied: Vec<u64>,
    /// Each item, with the slot below it. The free slots form one more stack.
    slots: Vec<(T, u32)>,
    free_slot: u32,
    len: usize,
    /// The key of the lowest bucket, without its low [`BUCKET_WIDTH_BITS`].
    cursor: u64,
}

impl<T: Copy> BucketQueue<T> {
    /// A key may exceed the last key popped by at most `max_key_increase`.
    pub(super) fn new(max_key_increase: u64) -> Result<Self, OutOfMemory> {
        let bucket_count =
            ((max_key_increase >> BUCKET_WIDTH_BITS) as usize + 128).next_power_of_two();
        Ok(Self {
            top_slots: allocate_zeroed(bucket_count)?,
            occupied: allocate_zeroed(bucket_count / 64)?,
            slots: Vec::new(),
            free_slot: NO_SLOT,
            len: 0,
            cursor: 0,
        })
    }

    /// Removes all items, and accepts keys from `min_key` on.
    pub(super) fn reset(&mut self, min_key: u64) {
        while self.pop_below(u64::MAX).is_some() {}
        self.cursor = min_key >> BUCKET_WIDTH_BITS;
    }

    #[inline(always)]
    fn wrap_to_ring(&self, bucket_number: u64) -> usize {
        bucket_number as usize & (self.top_slots.len() - 1)
    }

    #[inline(always)]
    pub(super) fn push(&mut self, key: u64, item: T) -> Result<(), OutOfMemory> {
        let bucket = self.wrap_to_ring(key >> BUCKET_WIDTH_BITS);
        let entry = (item, self.top_slots[bucket]);
        self.top_slots[bucket] = if self.free_slot == NO_SLOT {
            self.slots.try_reserve(1)?;
            self.slots.push(entry);
            u32::try_from(self.slots.len()).map_err(|_| OutOfMemory)?
        } else {
            let (_, next_free_slot) =
                std::mem::replace(&mut self.slots[self.free_slot as usize - 1], entry);
            std::mem::replace(&mut self.free_slot, next_free_slot)
        };
        self.occupied[bucket / 64] |= 1 << (bucket % 64);
        self.len += 1;
        Ok(())
    }

    /// Pops an item of the lowest bucket, unless all keys of that bucket are at least `key_limit`.
    #[inline(always)]
    pub(super) fn pop_below(&mut self, key_limit: u64) -> Option<T> {
        while self.len > 0 && self.top_slots[self.wrap_to_ring(self.cursor)] == NO_SLOT {
            let following =
                self.occupied[self.wrap_to_ring(self.cursor) / 64] >> (self.cursor % 64);
            self.cursor += u64::from(following.trailing_zeros()).min(64 - self.cursor % 64);
        }
        if self.len == 0 || self.cursor << BUCKET_WIDTH_BITS >= key_limit {
            return None;
        }
        let bucket = self.wrap_to_ring(self.cursor);
        let slot = self.top_slots[bucket];
        let (item, next_slot) = &mut self.slots[slot as usize - 1];
        self.top_slots[bucket] = std::mem::replace(next_slot, self.free_slot);
        self.free_slot = slot;
        self.occupied[bucket / 64] &=
            !(u64::from(self.top_slots[bucket] == NO_SLOT) << (bucket % 64));
        self.len -= 1;
        Some(*item)
    }
}
