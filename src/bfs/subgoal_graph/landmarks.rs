//! Lower bounds for A* from landmarks and the triangle inequality (Goldberg and Harrelson, 2005).
//!
//! If one node is 70 from a landmark and another is 20, then they are at least 50 apart.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::hierarchy::{Edge, Hierarchy, for_each_improving_edge};
use crate::maze::Cell;
use crate::parallel;

const LANDMARK_COUNT: usize = 16;
/// In a core of up to this many nodes, landmarks save nothing.
const MAX_SMALL_CORE_SIZE: usize = 24;
/// Distances are rounded to this many bits, so that a sum of two fits an `i32`.
const DISTANCE_BITS: u32 = 29;
const UNREACHABLE: u64 = u64::MAX;

/// The cost from each landmark, without its low bits.
pub(super) type LandmarkDistances = [i32; LANDMARK_COUNT];

#[derive(Default)]
pub(super) struct Landmarks {
    /// By rank. Empty if the core is small.
    distances: Vec<LandmarkDistances>,
    /// The number of low bits that were dropped.
    shift: u32,
}

impl Landmarks {
    /// Selects landmarks among the ranks `candidates`. `cells` is indexed by rank.
    pub(super) fn new(hierarchy: &Hierarchy, cells: &[Cell], candidates: Vec<usize>) -> Self {
        if candidates.len() <= MAX_SMALL_CORE_SIZE {
            return Self::default();
        }
        let landmarks = select_landmarks(cells, candidates);
        let cost_tables = parallel::map_indices(LANDMARK_COUNT, |index| {
            compute_costs(hierarchy, landmarks[index])
        });
        let max_cost =
            cost_tables.iter().flatten().copied().filter(|&cost| cost != UNREACHABLE).max();
        let shift = (max_cost.unwrap_or(0).max(1).ilog2() + 1).saturating_sub(DISTANCE_BITS);
        let round = |cost: u64| if cost == UNREACHABLE { 0 } else { (cost >> shift) as i32 };
        let get_distances =
            |rank: usize| std::array::from_fn(|landmark| round(cost_tables[landmark][rank]));
        Self { distances: (0..hierarchy.node_count()).map(get_distances).collect(), shift }
    }

    /// Returns the distances of a cell whose edges to the graph are `links`, or `None` if there are
    /// no landmarks or a link is too long to represent.
    #[inline(always)]
    pub(super) fn get_cell_distances(&self, links: &[Edge]) -> Option<LandmarkDistances> {
        links.iter().try_fold([i32::MAX; LANDMARK_COUNT], |min_distances, link| {
            let distances = self.distances.get(link.target as usize)?;
            let cost = i32::try_from(link.cost >> self.shift)
                .ok()
                .filter(|&cost| cost < 1 << DISTANCE_BITS)?;
            Some(std::array::from_fn(|landmark| {
                min_distances[landmark].min(distances[landmark] + cost)
            }))
        })
    }

    /// The number of low bits of a bound that rounding may have changed, with a margin.
    pub(super) fn inexact_bit_count(&self) -> u32 {
        if self.shift > 0 { self.shift + 6 } else { 0 }
    }

    /// Returns a lower bound on the cost from `rank` to a cell with `target_distances`.
    #[inline(always)]
    pub(super) fn get_lower_bound(&self, rank: usize, target_distances: &LandmarkDistances) -> u64 {
        let differences = self.distances[rank]
            .iter()
            .zip(target_distances)
            .map(|(node, target)| (node - target).abs());
        // Each of two dropped remainders may have made the difference too large by 1.
        let rounding_error = if self.shift > 0 { 2 } else { 0 };
        (differences.fold(0, i32::max) as u64).saturating_sub(rounding_error) << self.shift
    }
}

/// Divides `candidates` into equal sectors around their centroid, and takes the outermost of each.
fn select_landmarks(cells: &[Cell], mut candidates: Vec<usize>) -> [usize; LANDMARK_COUNT] {
    let get_mean = |get_coordinate: fn(Cell) -> usize| {
        candidates.iter().map(|&rank| get_coordinate(cells[rank]) as f32).sum::<f32>()
            / candidates.len() as f32
    };
    let (center_row, center_col) = (get_mean(|cell| cell.row), get_mean(|cell| cell.col));
    let get_offset =
        |rank: usize| (cells[rank].row as f32 - center_row, cells[rank].col as f32 - center_col);
    // A pseudo-angle is monotonic in the angle, and needs no trigonometry.
    let get_pseudo_angle =
        |(dy, dx): (f32, f32)| (1.0 - dx / (dy.abs() + dx.abs() + 1e-3)).copysign(dy);
    candidates.sort_by_cached_key(|&rank| (get_pseudo_angle(get_offset(rank)) * 1e6) as i32);

    let get_squared_radius = |&rank: &usize| {
        let (dy, dx) = get_offset(rank);
        (dy * dy + dx * dx) as u64
    };
    std::array::from_fn(|sector| {
        let get_boundary = |sector: usize| sector * candidates.len() / LANDMARK_COUNT;
        let members = &candidates[get_boundary(sector)..get_boundary(sector + 1)];
        members.iter().copied().max_by_key(get_squared_radius).unwrap_or(candidates[0])
    })
}

/// Returns the cost from the core node `landmark` to every rank: Dijkstra's algorithm on the core,
/// and then one downward sweep.
fn compute_costs(hierarchy: &Hierarchy, landmark: usize) -> Vec<u64> {
    let mut costs = vec![UNREACHABLE; hierarchy.node_count()];
    costs[landmark] = 0;
    // One integer, the cost above the rank, compares faster than a tuple.
    let mut heap = BinaryHeap::from([Reverse(landmark as u128)]);
    while let Some(Reverse(entry)) = heap.pop() {
        let (cost, rank) = ((entry >> 64) as u64, entry as u32 as usize);
        if cost != costs[rank] {
            continue;
        }
        for_each_improving_edge(hierarchy.get_edges(rank), cost, &mut costs, |rank, cost| {
            heap.push(Reverse(u128::from(cost) << 64 | rank as u128));
        });
    }
    for rank in (0..hierarchy.first_core_rank).rev() {
        let get_cost = |edge: &Edge| costs[edge.target as usize].saturating_add(edge.cost);
        costs[rank] = hierarchy.get_edges(rank).iter().map(get_cost).min().unwrap_or(UNREACHABLE);
    }
    costs
}
