//! The inner loop of Lee's algorithm, without a data-dependent branch.
//!
//! Each node has one byte that lists its edges. A table maps that byte to the offsets of the
//! neighbors, so one vector addition enqueues them all. A node may be enqueued more than once; its
//! first visit clears its edges, so a later one enqueues nothing.

use std::hint::select_unpredictable;
use std::sync::Mutex;

use fearless_simd::{Level, dispatch};

use crate::bfs::blocked_layout::{BlockedLayout, STRIP_WIDTH};
use crate::bfs::lattice::LatticeGraph;
use crate::maze::{Cell, Move, Order, OutOfMemory, allocate_zeroed};
use crate::parallel;

// The bits of a node's byte. Bit `n` below 4 is the edge in direction `Move::STRAIGHT[n]`. In a
// visited node those are 0, and the two bits from `MOVE_SHIFT` hold the move into it.
const FIRST_IN_STRIP: u8 = 1 << 4;
const LAST_IN_STRIP: u8 = 1 << 5;
const VISITED: u8 = 1 << 6;
const MARKED: u8 = 1 << 7;
const MOVE_SHIFT: u32 = 4;

/// A queue entry is a node index above this many bits for the move into the node.
const DIRECTION_BITS: u32 = 3;
const DIRECTION_MASK: usize = (1 << DIRECTION_BITS) - 1;
/// The direction of a start, which no move enters.
const NO_DIRECTION: usize = 4;
const TABLE_SIZE: usize = (VISITED as usize) << DIRECTION_BITS;

/// With fewer nodes for each thread, starting the thread takes longer than it saves.
const MIN_NODES_PER_THREAD: usize = 1 << 20;

pub(super) trait Visitor {
    /// Called for each node that leaves the queue, with its index in the [`BlockedLayout`].
    /// `is_marked` is true only on the first visit.
    fn visit_node(&mut self, index: usize, is_first_visit: bool, is_marked: bool);

    /// Called after all nodes at one distance. Returns false to stop the search.
    fn finish_level(&mut self) -> bool;
}

pub(super) struct Wavefront {
    pub(super) layout: BlockedLayout,
    nodes: Vec<u8>,
}

impl Wavefront {
    pub(super) fn new(graph: &LatticeGraph) -> Result<Self, OutOfMemory> {
        let layout = BlockedLayout::new(graph.row_count, graph.column_count);
        let mut nodes = allocate_zeroed(layout.len())?;
        let chunk_size = (64 / STRIP_WIDTH * layout.strip_size()).max(1);
        let word_columns = Mutex::new(nodes.chunks_mut(chunk_size).enumerate());
        let take_column = || word_columns.lock().ok()?.next();
        parallel::run_on_threads(layout.len() / MIN_NODES_PER_THREAD, || {
            while let Some((word_column, strips)) = take_column() {
                unpack_word_column(graph, word_column, strips);
            }
        });
        Ok(Self { layout, nodes })
    }

    pub(super) fn mark(&mut self, node: Cell) {
        self.nodes[self.layout.cell_to_index(node)] |= MARKED;
    }

    /// Runs a BFS from `starts`, each with the move into it.
    pub(super) fn run(
        &mut self,
        starts: impl Iterator<Item = (Cell, Option<Move>)>,
        order: Order,
        visitor: &mut impl Visitor,
    ) -> Result<(), OutOfMemory> {
        let table = SuccessorTable::new(self.layout, order);
        let to_entry = |(node, direction): (Cell, Option<Move>)| {
            self.layout.cell_to_index(node) << DIRECTION_BITS
                | direction.map_or(NO_DIRECTION, |direction| direction as usize)
        };
        let start_entries: Vec<usize> = starts.map(to_entry).collect();
        dispatch!(Level::new(), _ => {
            let (mut entry_count, mut level, mut next_level) = (start_entries.len(), start_entries, Vec::new());
            while entry_count > 0 {
                if next_level.len() < 4 * entry_count {
                    next_level = allocate_zeroed(8 * entry_count)?;
                }
                entry_count = expand_level(&mut self.nodes, &table, &level[..entry_count], &mut next_level, visitor);
                if !visitor.finish_level() {
                    break;
                }
                std::mem::swap(&mut level, &mut next_level);
            }
            Ok(())
        })
    }

    /// Returns the move into the visited node at `index`, and the index of its predecessor.
    #[inline(always)]
    pub(super) fn get_predecessor(&self, index: usize) -> (Move, usize) {
        let direction = usize::from(self.nodes[index] >> MOVE_SHIFT) % 4;
        let column = index % STRIP_WIDTH;
        let offsets = self.layout.get_offsets(column == 0, column == STRIP_WIDTH - 1);
        (Move::STRAIGHT[direction], index.wrapping_add_signed(offsets[direction ^ 1]))
    }
}

/// Visits the entries of `level`, writes their successors to `next_level`, and returns their number.
#[inline(always)]
fn expand_level(
    nodes: &mut [u8],
    table: &SuccessorTable,
    level: &[usize],
    next_level: &mut [usize],
    visitor: &mut impl Visitor,
) -> usize {
    let mut successor_count = 0;
    for &entry in level {
        let index = entry >> DIRECTION_BITS;
        let node = nodes[index];
        let is_first_visit = node & VISITED == 0;
        nodes[index] =
            select_unpredictable(is_first_visit, VISITED | (entry as u8 % 4) << MOVE_SHIFT, node);
        visitor.visit_node(index, is_first_visit, node & MARKED != 0);

        let key = (usize::from(node) << DIRECTION_BITS | entry & DIRECTION_MASK) % TABLE_SIZE;
        let successors = table.offsets[key].map(|offset| entry.wrapping_add_signed(offset));
        next_level[successor_count..successor_count + 4].copy_from_slice(&successors);
        successor_count += usize::from(table.counts[key]);
    }
    successor_count
}

/// For each node byte and move into the node: the differences from its queue entry to those of its
/// successors, in the order of the search.
#[repr(align(64))]
struct SuccessorTable {
    offsets: [[isize; 4]; TABLE_SIZE],
    counts: [u8; TABLE_SIZE],
}

impl SuccessorTable {
    fn new(layout: BlockedLayout, order: Order) -> Self {
        let mut table = Self { offsets: [[0; 4]; TABLE_SIZE], counts: [0; TABLE_SIZE] };
        for node in 0..VISITED {
            let offsets = layout.get_offsets(node & FIRST_IN_STRIP != 0, node & LAST_IN_STRIP != 0);
            for incoming in 0..=NO_DIRECTION {
                let key = usize::from(node) << DIRECTION_BITS | incoming;
                for outgoing in order.moves().map(|direction| direction as usize) {
                    let is_reversal = outgoing ^ 1 == incoming;
                    table.offsets[key][usize::from(table.counts[key])] =
                        (offsets[outgoing] << DIRECTION_BITS) + outgoing as isize
                            - incoming as isize;
                    table.counts[key] += u8::from(node >> outgoing & 1 == 1 && !is_reversal);
                }
            }
        }
        table
    }
}

/// Byte `n` of `BITS_TO_BYTES[bits]` is bit `n` of `bits`.
const BITS_TO_BYTES: [u64; 256] = {
    let (mut table, mut bits) = ([0; 256], 1);
    while bits < 256 {
        table[bits] = table[bits / 2] << 8 | bits as u64 & 1;
        bits += 1;
    }
    table
};

/// Writes the bytes of the 64 node columns in `word_column` to their `strips`.
fn unpack_word_column(graph: &LatticeGraph, word_column: usize, strips: &mut [u8]) {
    let strip_rows = strips.as_chunks_mut::<STRIP_WIDTH>().0;
    let strip_count = strip_rows.len() / graph.row_count;
    for row in 0..graph.row_count {
        let index = (row + 1) * graph.stride + word_column;
        let right = graph.right_edges[index];
        let left = right << 1 | graph.right_edges[index - 1] >> 63;
        let edges = [right, left, graph.down_edges[index - graph.stride], graph.down_edges[index]];
        let unpack_byte = |byte_index: usize| {
            let unpack = |direction: usize| {
                BITS_TO_BYTES[usize::from((edges[direction] >> (8 * byte_index)) as u8)]
            };
            unpack(0) | unpack(1) << 1 | unpack(2) << 2 | unpack(3) << 3
        };
        for strip in 0..strip_count {
            let low = unpack_byte(2 * strip) | u64::from(FIRST_IN_STRIP);
            let high = unpack_byte(2 * strip + 1) | u64::from(LAST_IN_STRIP) << 56;
            strip_rows[strip * graph.row_count + row] =
                (u128::from(high) << 64 | u128::from(low)).to_le_bytes();
        }
    }
}
