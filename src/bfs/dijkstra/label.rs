//! The entries of the generic search's priority queue.

use std::ops::Add;

use bytemuck::Pod;

use crate::maze::{Cell, Move};

/// An integer that holds the keys of a [`Metric`](super::metric::Metric).
pub(super) trait Key: Pod + Ord + Add<Output = Self> + Into<u128> + Send {
    const MAX: Self;

    /// `key` must fit.
    fn from_u128(key: u128) -> Self;
}

impl Key for u64 {
    const MAX: Self = Self::MAX;

    #[inline(always)]
    fn from_u128(key: u128) -> Self {
        key as Self
    }
}

impl Key for u128 {
    const MAX: Self = Self::MAX;

    #[inline(always)]
    fn from_u128(key: u128) -> Self {
        key
    }
}

/// The last edge of a path. A turn is an edge of its own, between two states of one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Edge {
    /// The path is empty.
    Source,
    Move,
    ClockwiseTurn,
    CounterclockwiseTurn,
}

/// A path's last [`Edge`] and its direction after that edge, in the five low bits of a byte.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arrival(pub(super) u8);

impl Arrival {
    #[inline(always)]
    pub(super) fn new(edge: Edge, direction: Move) -> Self {
        Self((edge as u8) << 3 | direction as u8)
    }

    pub(super) fn edge(self) -> Edge {
        const EDGES: [Edge; 4] =
            [Edge::Source, Edge::Move, Edge::ClockwiseTurn, Edge::CounterclockwiseTurn];
        EDGES[usize::from(self.0 >> 3) % 4]
    }

    #[inline(always)]
    pub(super) fn direction(self) -> Move {
        Move::EIGHT[usize::from(self.0) % 8]
    }
}

/// The end of a path, with its cost. Labels are ordered by `key` first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Label<K> {
    pub(super) key: K,
    /// From the top: 28 bits of row, 28 bits of column, and the [`Arrival`].
    position: u64,
    pub(super) broken_wall_count: u32,
    /// With a wall limit, the index of the predecessor's record.
    pub(super) parent: u32,
}

impl<K> Label<K> {
    /// A label with no broken wall.
    #[inline(always)]
    pub(super) fn new(key: K, cell: Cell, arrival: Arrival) -> Self {
        let position = (cell.row as u64) << 36 | (cell.col as u64) << 8 | u64::from(arrival.0);
        Self { key, position, broken_wall_count: 0, parent: 0 }
    }

    /// A label with the same `parent` and `broken_wall_count`.
    #[inline(always)]
    pub(super) fn to_successor(&self, key: K, cell: Cell, arrival: Arrival) -> Self {
        Self {
            broken_wall_count: self.broken_wall_count,
            parent: self.parent,
            ..Self::new(key, cell, arrival)
        }
    }

    #[inline(always)]
    pub(super) fn cell(&self) -> Cell {
        Cell::new((self.position >> 36) as usize, (self.position >> 8) as usize & ((1 << 28) - 1))
    }

    #[inline(always)]
    pub(super) fn arrival(&self) -> Arrival {
        Arrival(self.position as u8)
    }
}
