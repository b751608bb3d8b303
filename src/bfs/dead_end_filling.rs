//! Dead-end filling, bit-parallel: each pass removes the nodes that have only one edge.
//!
//! Such a node is on no shortest path, unless it is an endpoint. In a maze with few cycles, a few
//! passes remove most side branches.
//!
//! ```text
//! maze               after one pass     after two
//! S . . . . . G      S . . . . . G      S . . . . . G
//! # # . # # # #      # # . # # # #      # # # # # # #
//! . . . # . . .      # # . # # # #      # # # # # # #
//! ```

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::lattice::{LatticeGraph, get_edge_words};
use crate::maze::{Bitmap, Cell, Order, OutOfMemory, allocate_zeroed};

/// Beyond this depth, searching the remaining dead ends is cheaper than another pass.
const PASS_COUNT: usize = 24;
/// The number of words that get all of their passes while they are in the cache.
const BLOCK_SIZE: usize = 512;

/// Shortens each dead end of `graph` by up to [`PASS_COUNT`] nodes, but keeps the nodes at
/// `endpoint_tiles`. `graph` is made from `open`.
pub(super) fn fill_dead_ends(
    graph: &mut LatticeGraph,
    open: &Bitmap,
    endpoint_tiles: impl Iterator<Item = Cell>,
) -> Result<(), OutOfMemory> {
    let mut endpoints = allocate_zeroed(graph.nodes.len())?;
    let lattice = graph.lattice;
    for (node, _) in
        endpoint_tiles.flat_map(|tile| lattice.get_nodes_at(open, tile, Order::default()))
    {
        let (index, bit) = graph.locate(node);
        endpoints[index] |= bit;
    }
    let (stride, Range { start, end }) = (graph.stride, graph.word_range());
    // The passes are pipelined: each runs one row behind the pass before it.
    dispatch!(Level::new(), _ => for block_start in (start..end + PASS_COUNT * stride).step_by(BLOCK_SIZE) {
        let get_words = |pass: usize| {
            let shift = |index: usize| index.saturating_sub(pass * stride).clamp(start, end);
            shift(block_start)..shift(block_start + BLOCK_SIZE)
        };
        for pass in 0..PASS_COUNT {
            remove_leaf_nodes(graph, &endpoints, get_words(pass));
            graph.remove_dangling_edges(get_words(pass + 1));
        }
    });
    Ok(())
}

#[inline(always)]
fn remove_leaf_nodes(graph: &mut LatticeGraph, endpoints: &[u64], words: Range<usize>) {
    let edge_words =
        get_edge_words(&graph.right_edges, &graph.down_edges, graph.stride, words.clone());
    let nodes = graph.nodes[words.clone()].iter_mut().zip(&endpoints[words]);
    for ((nodes, endpoints), [right, left, up, down]) in nodes.zip(edge_words) {
        let has_two_edges = left & right | up & down | (left | right) & (up | down);
        *nodes = has_two_edges | endpoints;
    }
}
