//! A partial contraction hierarchy (Geisberger and others, 2008).
//!
//! Contracting a node removes it, and adds a shortcut between two of its neighbors wherever it was
//! on their only shortest path. It keeps its edges, which now lead upward, to nodes that are
//! contracted later or never. The nodes that remain are the core. For every shortest path there is
//! one of equal cost that goes up, through the core, and down.

use crate::maze::set_bit_indices;

/// The phases of the contraction, by the greatest degree of a node that they contract.
const DEGREE_LIMITS: [usize; 4] = [2, 4, 6, 10];
/// A phase ends after a round that contracts at most one node in this many.
const MIN_PROGRESS_RATIO: usize = 32;
/// A contraction may add this many more edges than it removes.
const MAX_EDGE_DIFFERENCE: usize = 2;
pub(super) const INFINITY: u64 = u64::MAX / 2;

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) target: u32,
    pub(super) cost: u64,
}

/// Relaxes `edges`, whose targets are distinct, from a node at `source_cost`. Calls `on_improved`
/// with each target whose entry in `costs` decreases, and its new cost.
#[inline(always)]
pub(super) fn for_each_improving_edge(
    edges: &[Edge],
    source_cost: u64,
    costs: &mut [u64],
    mut on_improved: impl FnMut(usize, u64),
) {
    for chunk in edges.chunks(64) {
        // Which edges improve is unpredictable, so they are collected without a branch.
        let is_improving = |edge: &Edge| source_cost + edge.cost < costs[edge.target as usize];
        let improving_edges =
            chunk.iter().rev().fold(0, |bits, edge| bits << 1 | u64::from(is_improving(edge)));
        for edge in set_bit_indices(improving_edges).map(|index| chunk[index]) {
            costs[edge.target as usize] = source_cost + edge.cost;
            on_improved(edge.target as usize, source_cost + edge.cost);
        }
    }
}

/// Nodes are identified by rank: the contracted nodes in order of contraction, and then the core.
pub(super) struct Hierarchy {
    /// The rank of each node of the original graph.
    pub(super) ranks: Vec<u32>,
    pub(super) first_core_rank: usize,
    /// The edges of `rank` are `edges[edge_offsets[rank]..edge_offsets[rank + 1]]`.
    edge_offsets: Vec<u32>,
    edges: Vec<Edge>,
}

impl Hierarchy {
    /// `adjacency_lists` has each edge in both directions.
    pub(super) fn new(adjacency_lists: Vec<Vec<Edge>>) -> Self {
        let node_count = adjacency_lists.len();
        let mut contractor = Contractor {
            adjacency_lists,
            edge_costs: vec![INFINITY; node_count],
            shortcuts: Vec::new(),
        };
        let (contracted_nodes, core_nodes) = contractor.contract_all();
        let nodes_by_rank =
            || contracted_nodes.iter().chain(&core_nodes).map(|&node| node as usize);

        let mut ranks = vec![0; node_count];
        for (node, rank) in nodes_by_rank().zip(0..) {
            ranks[node] = rank;
        }
        let (mut edge_offsets, mut edges) = (vec![0], Vec::new());
        for node in nodes_by_rank() {
            let to_ranked = |edge: &Edge| Edge { target: ranks[edge.target as usize], ..*edge };
            edges.extend(contractor.adjacency_lists[node].iter().map(to_ranked));
            edge_offsets.push(edges.len() as u32);
        }
        Self { ranks, first_core_rank: contracted_nodes.len(), edge_offsets, edges }
    }

    pub(super) fn node_count(&self) -> usize {
        self.ranks.len()
    }

    /// The upward edges of a contracted node, or the core edges of a core node.
    #[inline(always)]
    pub(super) fn get_edges(&self, rank: usize) -> &[Edge] {
        &self.edges[self.edge_offsets[rank] as usize..self.edge_offsets[rank + 1] as usize]
    }

    /// Returns a label for the connected component of each rank, and the core nodes of the
    /// component that has the most.
    pub(super) fn label_components(&self) -> (Vec<u32>, Vec<usize>) {
        const UNLABELED: u32 = u32::MAX;
        let (mut labels, mut largest_core) = (vec![UNLABELED; self.node_count()], Vec::new());
        for root in self.first_core_rank..self.node_count() {
            if labels[root] != UNLABELED {
                continue;
            }
            labels[root] = root as u32;
            let (mut component, mut visited_count) = (vec![root], 0);
            while let Some(&node) = component.get(visited_count) {
                visited_count += 1;
                for edge in self.get_edges(node) {
                    if std::mem::replace(&mut labels[edge.target as usize], root as u32)
                        == UNLABELED
                    {
                        component.push(edge.target as usize);
                    }
                }
            }
            if component.len() > largest_core.len() {
                largest_core = component;
            }
        }
        for rank in (0..self.first_core_rank).rev() {
            labels[rank] = self
                .get_edges(rank)
                .first()
                .map_or(rank as u32, |edge| labels[edge.target as usize]);
        }
        (labels, largest_core)
    }
}

struct Contractor {
    adjacency_lists: Vec<Vec<Edge>>,
    /// Scratch space: the cost of the edge from one node to each other, or [`INFINITY`].
    edge_costs: Vec<u64>,
    /// Scratch space: the source and the edge of each shortcut that one contraction needs.
    shortcuts: Vec<(u32, Edge)>,
}

impl Contractor {
    /// Returns the contracted nodes in order, and the core.
    fn contract_all(&mut self) -> (Vec<u32>, Vec<u32>) {
        let node_count = self.adjacency_lists.len();
        let (mut contracted, mut remaining) =
            (Vec::new(), (0..node_count as u32).collect::<Vec<_>>());
        // A node is skipped in the round that contracts a neighbor, which keeps upward paths short.
        let (mut last_change_rounds, mut round) = (vec![0; node_count], 0);
        for degree_limit in DEGREE_LIMITS {
            let first_round = round + 1;
            loop {
                let previous_count = remaining.len();
                round += 1;
                remaining.retain(|&node| {
                    let last_change = last_change_rounds[node as usize];
                    let is_candidate =
                        last_change < round && (round == first_round || last_change == round - 1);
                    let degree = self.adjacency_lists[node as usize].len();
                    if !(is_candidate && degree <= degree_limit && self.find_shortcuts(node)) {
                        return true;
                    }
                    self.contract(node);
                    for edge in &self.adjacency_lists[node as usize] {
                        last_change_rounds[edge.target as usize] = round;
                    }
                    contracted.push(node);
                    false
                });
                if MIN_PROGRESS_RATIO * (previous_count - remaining.len()) <= remaining.len() {
                    break;
                }
            }
        }
        (contracted, remaining)
    }

    /// Fills `shortcuts` for contracting `node`. Returns false if they are too many.
    fn find_shortcuts(&mut self, node: u32) -> bool {
        let Self { adjacency_lists, edge_costs, shortcuts } = self;
        let edges = &adjacency_lists[node as usize];
        shortcuts.clear();
        for (index, first) in edges.iter().enumerate().skip(1) {
            let neighbor_edges = &adjacency_lists[first.target as usize];
            for edge in neighbor_edges.iter().filter(|edge| edge.target != node) {
                edge_costs[edge.target as usize] = edge.cost;
            }
            for second in &edges[..index] {
                // A witness path of one or two edges makes the shortcut unnecessary.
                let cost = first.cost + second.cost;
                let completes_witness =
                    |edge: &Edge| edge_costs[edge.target as usize] + edge.cost <= cost;
                let has_witness = edge_costs[second.target as usize] <= cost
                    || adjacency_lists[second.target as usize].iter().any(completes_witness);
                if !has_witness {
                    shortcuts.push((first.target, Edge { target: second.target, cost }));
                }
            }
            neighbor_edges.iter().for_each(|edge| edge_costs[edge.target as usize] = INFINITY);
            if shortcuts.len() > edges.len() + MAX_EDGE_DIFFERENCE {
                return false;
            }
        }
        true
    }

    /// Removes the edges into `node`, and adds `shortcuts`.
    fn contract(&mut self, node: u32) {
        let lists = &mut self.adjacency_lists;
        for index in 0..lists[node as usize].len() {
            let neighbor = lists[node as usize][index].target as usize;
            lists[neighbor].retain(|edge| edge.target != node);
        }
        for &(source, Edge { target, cost }) in &self.shortcuts {
            for (source, target) in [(source, target), (target, source)] {
                let edges = &mut lists[source as usize];
                match edges.iter_mut().find(|edge| edge.target == target) {
                    Some(edge) => edge.cost = cost,
                    None => edges.push(Edge { target, cost }),
                }
            }
        }
    }
}
