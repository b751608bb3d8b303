//! Two bits for each room that say how its corridor continues.

use crate::bfs::lattice::{LatticeGraph, spread_to_even_bits};
use crate::maze::{Cell, OutOfMemory, allocate_zeroed};

/// The code of a junction, a dead end or an endpoint. As a turn it would mean a reversal.
const STOP: usize = 1;

/// A room's position is the index of the first of its two bits.
pub(super) struct TurnTable {
    /// For each room, the value whose XOR with the discriminant of the move into it gives the move
    /// out of it, or [`STOP`].
    turns: Vec<u64>,
    /// The change of position for each straight move.
    offsets: [isize; 4],
}

impl TurnTable {
    #[inline(always)]
    pub(super) fn new(graph: &LatticeGraph) -> Result<Self, OutOfMemory> {
        let mut turns = allocate_zeroed(2 * graph.nodes.len())?;
        let (words, row_offset) = (graph.word_range(), 128 * graph.stride as isize);
        let targets = &mut turns.as_chunks_mut().0[words.clone()];
        for (target, [right, left, up, down]) in targets.iter_mut().zip(graph.get_edge_words(words))
        {
            let is_corner = (left ^ right) & (up ^ down);
            let is_straight = !(left ^ right) & !(up ^ down) & (left ^ up);
            let low_bits = is_corner & (left ^ up) | !(is_corner | is_straight);
            let interleave = |shift: u32| {
                spread_to_even_bits(low_bits >> shift)
                    | spread_to_even_bits(is_corner >> shift) << 1
            };
            *target = [interleave(0), interleave(32)];
        }
        Ok(Self { turns, offsets: [2, -2, -row_offset, row_offset] })
    }

    pub(super) fn node_to_position(&self, node: Cell) -> usize {
        (node.row + 1) * self.offsets[3] as usize + 2 * node.col
    }

    pub(super) fn position_to_node(&self, position: usize) -> Cell {
        let row_offset = self.offsets[3] as usize;
        Cell::new(position / row_offset - 1, position % row_offset / 2)
    }

    pub(super) fn set_stop(&mut self, position: usize) {
        let word = &mut self.turns[position / 64];
        *word = *word & !(0b11 << (position % 64)) | (STOP as u64) << (position % 64);
    }

    /// `direction` is the discriminant of a straight move.
    #[inline(always)]
    pub(super) fn get_neighbor(&self, position: usize, direction: usize) -> usize {
        position.wrapping_add_signed(self.offsets[direction % 4])
    }

    /// Returns the direction out of a room that was entered in `direction`, or `None` at a stop.
    #[inline(always)]
    pub(super) fn get_exit(&self, position: usize, direction: usize) -> Option<usize> {
        let turn = (self.turns[position / 64] >> (position % 64)) as usize % 4;
        (turn != STOP).then_some(direction ^ turn)
    }
}
