//! The deque of the words that a layer has yet to expand.

use std::ops::DerefMut;

use crate::maze::OutOfMemory;

/// The most entries that one expansion pushes to the back of a deque.
const MAX_PUSH_COUNT: usize = 4;

/// The index of a word in the low 32 bits, and its word column in the high 32 bits. Storing both
/// saves a division for each expansion.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct WordIndex(u64);

impl WordIndex {
    #[inline(always)]
    pub(super) fn new(index: usize, column: usize) -> Self {
        Self((column as u64) << 32 | index as u64)
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.0 as u32 as usize
    }

    #[inline(always)]
    pub(super) fn column(self) -> usize {
        (self.0 >> 32) as usize
    }

    /// `word_count` must be a multiple of the stride.
    #[inline(always)]
    pub(super) fn offset_vertically(self, word_count: isize) -> Self {
        Self(self.0.wrapping_add_signed(word_count as i64))
    }

    #[inline(always)]
    pub(super) fn offset_horizontally(self, word_count: isize) -> Self {
        Self(self.0.wrapping_add_signed(word_count as i64 * (1 << 32 | 1)))
    }
}

/// A word, and the cells at which a layer enters it.
pub(super) type FrontierWord = (WordIndex, u64);

#[derive(Default)]
pub(super) struct FrontierDeque<Slots = Vec<FrontierWord>> {
    /// The entries are `slots[head..tail]`.
    slots: Slots,
    head: usize,
    tail: usize,
}

/// See [`FrontierDeque::with_borrowed`].
pub(super) type BorrowedDeque<'a> = FrontierDeque<&'a mut [FrontierWord]>;

impl<Slots: DerefMut<Target = [FrontierWord]>> FrontierDeque<Slots> {
    /// Pushes an entry unless `cells` is 0. The store is unconditional, to avoid branch
    /// mispredictions.
    #[inline(always)]
    pub(super) fn push_back(&mut self, word: WordIndex, cells: u64) {
        self.slots[self.tail] = (word, cells);
        self.tail += usize::from(cells != 0);
    }

    #[inline(always)]
    pub(super) fn push_front(&mut self, word: WordIndex, cells: u64) {
        self.slots[self.head - 1] = (word, cells);
        self.head -= usize::from(cells != 0);
    }

    /// Whether all pushes of one expansion fit.
    #[inline(always)]
    pub(super) fn has_capacity(&self) -> bool {
        self.tail + MAX_PUSH_COUNT <= self.slots.len() && self.head > 0
    }

    #[inline(always)]
    pub(super) fn front(&self) -> Option<FrontierWord> {
        (self.head < self.tail).then(|| self.slots[self.head])
    }

    #[inline(always)]
    pub(super) fn remove_front(&mut self) {
        self.head += 1;
    }

    pub(super) fn as_mut_slice(&mut self) -> &mut [FrontierWord] {
        &mut self.slots[self.head..self.tail]
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.tail - self.head
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        (self.head, self.tail) = (self.slots.len() / 2, self.slots.len() / 2);
    }
}

impl FrontierDeque {
    /// Calls `operation` with a local copy of the indices, which can stay in registers.
    #[inline(always)]
    pub(super) fn with_borrowed(&mut self, operation: impl FnOnce(&mut BorrowedDeque<'_>)) {
        let mut borrowed =
            FrontierDeque { slots: &mut self.slots[..], head: self.head, tail: self.tail };
        operation(&mut borrowed);
        (self.head, self.tail) = (borrowed.head, borrowed.tail);
    }

    /// Ensures [`Self::has_capacity`].
    #[inline(always)]
    pub(super) fn reserve(&mut self) -> Result<(), OutOfMemory> {
        if self.has_capacity() { Ok(()) } else { self.grow_and_center() }
    }

    #[cold]
    fn grow_and_center(&mut self) -> Result<(), OutOfMemory> {
        let length = self.len();
        let capacity = (2 * length + 256).max(self.slots.len());
        self.slots.try_reserve_exact(capacity - self.slots.len())?;
        self.slots.resize(capacity, FrontierWord::default());
        let head = (capacity - length) / 2;
        self.slots.copy_within(self.head..self.tail, head);
        (self.head, self.tail) = (head, head + length);
        Ok(())
    }
}
