//! Lee's algorithm (1961): a breadth-first wavefront over the nodes of a [`LatticeGraph`].
//!
//! It visits nodes in the order of the textbook BFS, and so finds the same path. In a maze of rooms
//! and doors it visits only the rooms.

mod distance_map;
mod wavefront;

pub(super) use self::distance_map::DistanceMap;
use self::wavefront::{Visitor, Wavefront};
use super::lattice::{LatticeGraph, LatticeQuery};
use super::query::TilePath;
use crate::maze::{Cell, Move, OutOfMemory, ReversedMoves, Route};

/// The last node of a path.
#[derive(Clone, Copy)]
struct PathEnd {
    index: usize,
    level: usize,
    /// The move from the node into the goal, if that is a door.
    final_move: Option<Move>,
}

/// Finds the path that a textbook BFS finds.
pub(super) fn find_path(
    graph: &LatticeGraph,
    query: &LatticeQuery<'_, impl Iterator<Item = Cell> + Clone>,
) -> Result<Option<TilePath>, OutOfMemory> {
    let mut wavefront = Wavefront::new(graph)?;
    query.goal_nodes().for_each(|node| wavefront.mark(node));

    let mut search = GoalSearch::default();
    wavefront.run(query.start_nodes(), query.order, &mut search)?;
    // A goal in a door is one step beyond its room, so a goal in a room of the same level wins.
    let path_ends = search.goal_indices.iter().map(|&index| {
        let final_move = query.find_final_move(wavefront.layout.index_to_cell(index));
        PathEnd { index, level: search.level, final_move }
    });
    let Some(path_end) = path_ends.min_by_key(|end| end.final_move.is_some()) else {
        return Ok(None);
    };
    let steps = query.count_steps(path_end.level, path_end.final_move);
    let route =
        query.needs_route.then(|| trace_route(graph, &wavefront, path_end, query.starts_in_door()));
    Ok(Some(TilePath { steps, route: route.transpose()? }))
}

/// Stops the wavefront after the first level that has a marked node.
#[derive(Default)]
struct GoalSearch {
    level: usize,
    goal_indices: Vec<usize>,
}

impl Visitor for GoalSearch {
    #[inline(always)]
    fn visit_node(&mut self, index: usize, _is_first_visit: bool, is_marked: bool) {
        if is_marked {
            std::hint::cold_path();
            self.goal_indices.push(index);
        }
    }

    #[inline(always)]
    fn finish_level(&mut self) -> bool {
        let should_continue = self.goal_indices.is_empty();
        self.level += usize::from(should_continue);
        should_continue
    }
}

fn trace_route(
    graph: &LatticeGraph,
    wavefront: &Wavefront,
    path_end: PathEnd,
    starts_in_door: bool,
) -> Result<Route, OutOfMemory> {
    let index_to_tile =
        |index: usize| graph.lattice.node_to_tile(wavefront.layout.index_to_cell(index));
    let (mut moves, mut end) = (ReversedMoves::default(), index_to_tile(path_end.index));
    if let Some(direction) = path_end.final_move {
        moves.push_front(direction)?;
        end = end.neighbor(direction);
    }
    let mut index = path_end.index;
    for _ in 0..path_end.level {
        let (direction, predecessor) = wavefront.get_predecessor(index);
        moves.push_front(direction)?;
        if graph.lattice.spacing == 2 {
            moves.push_front(direction)?;
        }
        index = predecessor;
    }
    let mut start = index_to_tile(index);
    if starts_in_door {
        let (direction, _) = wavefront.get_predecessor(index);
        moves.push_front(direction)?;
        start = start.neighbor(direction.opposite());
    }
    moves.into_route(start, end)
}
