//! One query: link both endpoints to the graph, search upward from the goal, and then run A* from
//! the start, upward and through the core.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::{Level, dispatch};

use super::SubgoalGraph;
use super::hierarchy::{Edge, INFINITY, for_each_improving_edge};
use crate::maze::{Cell, Length};

const WORK_PER_QUERY: u64 = 1000;
const WORK_PER_LABEL: u64 = 20;
/// A corner index is less than 2^20.
const RANK_BITS: u32 = 20;

/// The memory that one thread reuses between queries.
#[derive(Default)]
pub(in crate::bfs) struct QueryBuffers {
    /// The work of the last query.
    pub(in crate::bfs) work: u64,
    /// By rank: the least cost found from the start, and to the goal.
    start_costs: Vec<u64>,
    goal_costs: Vec<u64>,
    /// The ranks whose costs must be reset.
    labeled_ranks: Vec<usize>,
    start_links: Vec<Edge>,
    goal_links: Vec<Edge>,
    rank_heap: BinaryHeap<Reverse<u32>>,
    open_heap: BinaryHeap<OpenNode>,
}

/// The complement of the estimate, above the low 44 bits of the cost, above the rank. So the lowest
/// estimate is the greatest, and of equal estimates the one with the highest cost so far.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct OpenNode(u128);

impl OpenNode {
    #[inline(always)]
    fn new(estimate: u64, cost: u64, rank: usize) -> Self {
        Self(u128::from(!estimate) << 64 | u128::from(Self::pack_label(cost, rank)))
    }

    #[inline(always)]
    fn pack_label(cost: u64, rank: usize) -> u64 {
        cost << RANK_BITS | rank as u64
    }

    #[inline(always)]
    fn estimate(&self) -> u64 {
        !(self.0 >> 64) as u64
    }

    #[inline(always)]
    fn rank(&self) -> usize {
        self.0 as usize % (1 << RANK_BITS)
    }

    /// Compares only the low bits of the costs. A false result merely expands a node twice.
    #[inline(always)]
    fn is_stale(&self, current_cost: u64) -> bool {
        self.0 as u64 != Self::pack_label(current_cost, self.rank())
    }
}

impl SubgoalGraph {
    /// `start` and `goal` must be open.
    pub(in crate::bfs) fn find_length(
        &self,
        start: Cell,
        goal: Cell,
        buffers: &mut QueryBuffers,
    ) -> Option<Length> {
        let (corner_map, metric) = (&self.corner_map, self.corner_map.metric);
        buffers.work = WORK_PER_QUERY;
        if corner_map.open.has_direct_path(start, goal, corner_map.corner_rule) {
            return Some(metric.cost_to_length(metric.distance(start, goal)));
        }
        buffers.start_costs.resize(self.cells.len(), INFINITY);
        buffers.goal_costs.resize(self.cells.len(), INFINITY);
        let cost = dispatch!(Level::new(), _ => {
            self.link_cell(start, &mut buffers.start_links);
            self.link_cell(goal, &mut buffers.goal_links);
            let get_component = |links: &[Edge]| links.first().map(|link| self.component_labels[link.target as usize]);
            if get_component(&buffers.start_links)? != get_component(&buffers.goal_links)? {
                return None;
            }
            self.search_upward_from_goal(buffers);
            Some(self.search_from_start(goal, buffers))
        });

        buffers.work += WORK_PER_LABEL * buffers.labeled_ranks.len() as u64;
        buffers.open_heap.clear();
        for rank in buffers.labeled_ranks.drain(..) {
            (buffers.start_costs[rank], buffers.goal_costs[rank]) = (INFINITY, INFINITY);
        }
        cost.filter(|&cost| cost < INFINITY).map(|cost| metric.cost_to_length(cost))
    }

    /// Replaces `links` by the edges from `cell` to the graph.
    #[inline(always)]
    fn link_cell(&self, cell: Cell, links: &mut Vec<Edge>) {
        links.clear();
        let mut add_link = |corner: u32, cost: u64| {
            links.push(Edge { target: self.hierarchy.ranks[corner as usize], cost })
        };
        match self.corner_map.get_corner_index(cell) {
            Some(corner) => add_link(corner, 0),
            None => self.corner_map.for_each_reachable_corner(cell, add_link),
        }
    }

    /// Fills `goal_costs`. Nodes are expanded in order of rank, so each cost is final by then.
    #[inline(always)]
    fn search_upward_from_goal(&self, buffers: &mut QueryBuffers) {
        let QueryBuffers { goal_costs, labeled_ranks, goal_links, rank_heap, .. } = buffers;
        let (mut edges, mut cost): (&[Edge], u64) = (goal_links, 0);
        loop {
            for edge in edges {
                let rank = edge.target as usize;
                if goal_costs[rank] == INFINITY {
                    labeled_ranks.push(rank);
                    if rank < self.hierarchy.first_core_rank {
                        rank_heap.push(Reverse(edge.target));
                    }
                }
                goal_costs[rank] = goal_costs[rank].min(cost + edge.cost);
            }
            let Some(Reverse(rank)) = rank_heap.pop() else { return };
            (edges, cost) = (self.hierarchy.get_edges(rank as usize), goal_costs[rank as usize]);
        }
    }

    /// Returns the least sum of a node's costs from the start and to the goal.
    #[inline(always)]
    fn search_from_start(&self, goal: Cell, buffers: &mut QueryBuffers) -> u64 {
        let QueryBuffers { start_costs, goal_costs, labeled_ranks, start_links, open_heap, .. } =
            buffers;
        let (metric, landmarks) = (self.corner_map.metric, &self.landmarks);
        let goal_distances = landmarks.get_cell_distances(&buffers.goal_links);
        // Without their inexact bits, the estimates of nodes on equally short paths are equal.
        let inexact_bit_count = landmarks.inexact_bit_count();
        // A path must cost less than `cost_limit` to be shorter than `best_cost`.
        let (mut best_cost, mut cost_limit) = (INFINITY, INFINITY);

        let (mut edges, mut source_cost): (&[Edge], u64) = (start_links, 0);
        loop {
            for_each_improving_edge(
                edges,
                source_cost,
                start_costs,
                #[inline(always)]
                |rank, cost| {
                    labeled_ranks.push(rank);
                    if cost + goal_costs[rank] < best_cost {
                        best_cost = cost + goal_costs[rank];
                        cost_limit = best_cost.saturating_sub(metric.min_difference(best_cost) - 1);
                    }
                    let landmark_bound = goal_distances
                        .as_ref()
                        .map_or(0, |target| landmarks.get_lower_bound(rank, target));
                    let estimate =
                        cost + metric.distance(self.cells[rank], goal).max(landmark_bound);
                    if estimate < cost_limit {
                        open_heap.push(OpenNode::new(estimate >> inexact_bit_count, cost, rank));
                    }
                },
            );
            let Some(node) =
                open_heap.pop().filter(|node| node.estimate() << inexact_bit_count < cost_limit)
            else {
                return best_cost;
            };
            source_cost = start_costs[node.rank()];
            edges = if node.is_stale(source_cost) {
                &[]
            } else {
                self.hierarchy.get_edges(node.rank())
            };
        }
    }
}
