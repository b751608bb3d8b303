//! The index for path lengths: a subgoal graph (Uras, Koenig and Hernández, 2013).
//!
//! A shortest path needs to bend only at the corners of walls. [`corners`] finds them and the edges
//! between them, [`hierarchy`] contracts that graph, and [`query`] searches it with lower bounds
//! from [`landmarks`].

mod corners;
mod hierarchy;
mod landmarks;
mod query;

use fearless_simd::{Level, dispatch};

use self::corners::CornerMap;
pub(super) use self::corners::count_corners;
use self::hierarchy::{Edge, Hierarchy};
use self::landmarks::Landmarks;
pub(super) use self::query::QueryBuffers;
use crate::maze::{Cell, Corners, Diagonals, Grid, OutOfMemory};
use crate::parallel;

/// With more edges, the graph costs more than it saves.
const MAX_EDGE_COUNT: usize = 1 << 23;
/// The number of corners from which the edge count is estimated.
const SAMPLE_COUNT: usize = 64;
/// The number of corners whose edges a thread finds at a time.
const CHUNK_SIZE: usize = 256;

pub(super) struct SubgoalGraph {
    corner_map: CornerMap,
    hierarchy: Hierarchy,
    /// The cell of each rank.
    cells: Vec<Cell>,
    /// The connected component of each rank.
    component_labels: Vec<u32>,
    landmarks: Landmarks,
}

impl SubgoalGraph {
    /// Returns `None` if `grid` has rooms, or too many corners or edges.
    pub(super) fn new(
        grid: &Grid,
        diagonals: Option<Diagonals>,
    ) -> Result<Option<Self>, OutOfMemory> {
        let corner_map = CornerMap::new(grid, diagonals)?;
        let Some(corner_map) = corner_map.filter(|map| estimate_edge_count(map) <= MAX_EDGE_COUNT)
        else {
            return Ok(None);
        };
        let hierarchy = Hierarchy::new(find_edges(&corner_map));
        let mut cells = corner_map.cells.clone();
        for (&rank, &cell) in hierarchy.ranks.iter().zip(&corner_map.cells) {
            cells[rank as usize] = cell;
        }
        let (component_labels, largest_core) = hierarchy.label_components();
        let landmarks = Landmarks::new(&hierarchy, &cells, largest_core);
        Ok(Some(Self { corner_map, hierarchy, cells, component_labels, landmarks }))
    }
}

fn estimate_edge_count(corner_map: &CornerMap) -> usize {
    let (interval, mut edge_count) = (corner_map.cells.len() / SAMPLE_COUNT + 1, 0);
    for &cell in corner_map.cells.iter().step_by(interval) {
        corner_map.for_each_reachable_corner(cell, |_, _| edge_count += interval);
    }
    edge_count
}

/// Returns the adjacency list of each corner.
fn find_edges(corner_map: &CornerMap) -> Vec<Vec<Edge>> {
    let chunks: Vec<&[Cell]> = corner_map.cells.chunks(CHUNK_SIZE).collect();
    let chunk_lists: Vec<Vec<Vec<Edge>>> = parallel::map_indices(chunks.len(), |index| {
        let mut edges = Vec::new();
        let find_cell_edges = |&cell: &Cell| {
            edges.clear();
            dispatch!(Level::new(), _ => corner_map.for_each_reachable_corner(cell, |target, cost| edges.push(Edge { target, cost })));
            edges.clone()
        };
        chunks[index].iter().map(find_cell_edges).collect()
    });
    let mut adjacency_lists: Vec<Vec<Edge>> = chunk_lists.into_iter().flatten().collect();
    // Where paths may cut corners, direct reachability is not symmetric.
    if corner_map.corner_rule != Corners::Clear {
        add_reverse_edges(&mut adjacency_lists);
    }
    adjacency_lists
}

fn add_reverse_edges(adjacency_lists: &mut [Vec<Edge>]) {
    for source in 0..adjacency_lists.len() {
        for index in 0..adjacency_lists[source].len() {
            let Edge { target, cost } = adjacency_lists[source][index];
            let reverse_edges = &mut adjacency_lists[target as usize];
            if reverse_edges.iter().all(|edge| edge.target as usize != source) {
                reverse_edges.push(Edge { target: source as u32, cost });
            }
        }
    }
}
