//! The FIFO queue of a breadth-first search.
//!
//! In a maze, a CPU cannot predict whether a neighbor is unvisited. So a push always stores its
//! value, and the condition only decides whether the tail advances.

use crate::maze::OutOfMemory;

/// The number of values that may be pushed after one call to [`Queue::reserve`].
const MAX_PUSH_COUNT: usize = 4;
const INITIAL_CAPACITY: usize = 120;

pub(super) struct Queue {
    /// The queued values are `slots[head..tail]`.
    slots: Vec<usize>,
    head: usize,
    tail: usize,
}

impl Queue {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { slots: vec![usize::MAX; INITIAL_CAPACITY], head: 0, tail: 0 }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.tail - self.head
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<usize> {
        (self.head < self.tail).then(|| {
            self.head += 1;
            self.slots[self.head - 1]
        })
    }

    #[inline(always)]
    pub(super) fn push(&mut self, value: usize) -> Result<(), OutOfMemory> {
        self.reserve()?;
        self.push_if(true, value);
        Ok(())
    }

    /// Pushes `value` if `condition` holds, without a branch. Call [`Self::reserve`] first.
    #[inline(always)]
    pub(super) fn push_if(&mut self, condition: bool, value: usize) {
        self.slots[self.tail] = value;
        self.tail += usize::from(condition);
    }

    /// Makes capacity for [`MAX_PUSH_COUNT`] more values.
    #[inline(always)]
    pub(super) fn reserve(&mut self) -> Result<(), OutOfMemory> {
        if self.tail + MAX_PUSH_COUNT > self.slots.len() {
            // Passing `slots` by value lets the compiler keep the fields in registers.
            self.slots = compact(std::mem::take(&mut self.slots), self.head, self.tail)?;
            (self.head, self.tail) = (0, self.len());
        }
        Ok(())
    }
}

/// Moves `slots[head..tail]` to the front, and grows `slots` until that is at most a quarter of it.
#[cold]
fn compact(mut slots: Vec<usize>, head: usize, tail: usize) -> Result<Vec<usize>, OutOfMemory> {
    slots.copy_within(head..tail, 0);
    let capacity = slots.len().max(4 * (tail - head));
    slots.try_reserve(capacity - slots.len())?;
    slots.resize(capacity, 0);
    Ok(slots)
}
