//! The result of following predecessors back to a source.

use crate::maze::{Cell, Move, OutOfMemory, Route};

/// A path that is built from its last move to its first.
#[derive(Debug)]
pub(super) struct Trace {
    source: Cell,
    reversed_moves: Vec<Move>,
}

impl Trace {
    /// The empty path at `end`.
    pub(super) fn new(end: Cell) -> Self {
        Self { source: end, reversed_moves: Vec::new() }
    }

    /// The first cell.
    pub(super) fn source(&self) -> Cell {
        self.source
    }

    pub(super) fn prepend_move(&mut self, direction: Move) -> Result<(), OutOfMemory> {
        self.reversed_moves.try_reserve(1)?;
        self.reversed_moves.push(direction);
        self.source = self.source.neighbor(direction.opposite());
        Ok(())
    }

    pub(super) fn moves(&self) -> impl ExactSizeIterator<Item = Move> + DoubleEndedIterator {
        self.reversed_moves.iter().rev().copied()
    }

    pub(super) fn to_route(&self) -> Result<Route, OutOfMemory> {
        Route::from_moves(self.source, self.moves())
    }
}
