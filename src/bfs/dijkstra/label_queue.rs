//! The priority queue of the generic search.

use std::collections::VecDeque;

use super::label::{Key, Label};
use super::radix_heap::RadixHeap;

/// Edges that all have the same cost in a grid without weights. Of two labels with equal keys, the
/// one whose class is listed first is popped first.
#[derive(Clone, Copy, Debug)]
pub(super) enum EdgeClass {
    Source,
    Straight,
    Diagonal,
    Turn,
    StraightIntoWall,
    DiagonalIntoWall,
}

impl EdgeClass {
    #[inline(always)]
    pub(super) fn from_move(is_diagonal: bool, breaks_wall: bool) -> Self {
        let classes =
            [[Self::Straight, Self::Diagonal], [Self::StraightIntoWall, Self::DiagonalIntoWall]];
        classes[usize::from(breaks_wall)][usize::from(is_diagonal)]
    }
}

const CLASS_COUNT: usize = 6;

#[derive(Debug)]
pub(super) enum LabelQueue<K> {
    /// Labels are popped in key order, and each class adds a constant, so one FIFO queue per class
    /// stays sorted.
    Unweighted(Box<FifoQueues<K>>),
    Weighted(Box<RadixHeap<K>>),
}

#[derive(Debug)]
pub(super) struct FifoQueues<K> {
    queues: [VecDeque<Label<K>>; CLASS_COUNT],
    /// The first key of each queue, or `K::MAX` if it is empty.
    front_keys: [K; CLASS_COUNT],
}

impl<K: Key> LabelQueue<K> {
    pub(super) fn new(has_weights: bool) -> Self {
        if has_weights {
            return Self::Weighted(Box::new(RadixHeap::new()));
        }
        Self::Unweighted(Box::new(FifoQueues {
            queues: Default::default(),
            front_keys: [K::MAX; _],
        }))
    }

    /// Labels of [`EdgeClass::Source`] must be pushed in key order.
    #[inline(always)]
    pub(super) fn push(&mut self, class: EdgeClass, label: Label<K>) {
        match self {
            Self::Unweighted(fifo) => {
                fifo.queues[class as usize].push_back(label);
                fifo.front_keys[class as usize] = fifo.front_keys[class as usize].min(label.key);
            }
            Self::Weighted(heap) => heap.push(label),
        }
    }

    /// Removes a label with the least key. With weights, consecutive labels are far apart in the
    /// grid, so `prefetch` is called with the next few.
    #[inline(always)]
    pub(super) fn pop(&mut self, prefetch: impl FnOnce(&[Label<K>])) -> Option<Label<K>> {
        match self {
            Self::Unweighted(fifo) => {
                let (class, _) =
                    fifo.front_keys.into_iter().enumerate().min_by_key(|&(_, key)| key)?;
                let label = fifo.queues[class].pop_front()?;
                fifo.front_keys[class] = fifo.queues[class].front().map_or(K::MAX, |next| next.key);
                Some(label)
            }
            Self::Weighted(heap) => heap.pop(prefetch),
        }
    }

    /// Calls `on_label` with each queued label.
    pub(super) fn for_each_label(&self, on_label: impl FnMut(&Label<K>)) {
        match self {
            Self::Unweighted(fifo) => fifo.queues.iter().flatten().for_each(on_label),
            Self::Weighted(heap) => heap.iter().for_each(on_label),
        }
    }
}
