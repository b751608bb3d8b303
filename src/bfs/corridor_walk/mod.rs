//! A BFS for mazes that are mostly corridor, with few junctions.
//!
//! A corridor room that leaves the queue of a BFS adds exactly one room at its back. So the queue
//! is a list of frontier nodes that keep their order, and each level advances all of them in place,
//! with one lookup each. Only at a junction is a node replaced by several, and a predecessor recorded.

mod turn_table;

use fearless_simd::{Level, dispatch};

use self::turn_table::TurnTable;
use super::lattice::{LatticeGraph, LatticeQuery};
use super::query::TilePath;
use crate::maze::{Cell, Move, Order, OutOfMemory, Route, allocate_zeroed};

/// The direction of a start, which no move enters.
const NO_DIRECTION: usize = Move::STRAIGHT.len();

#[derive(Clone, Copy)]
struct FrontierNode {
    /// The room's position in the [`TurnTable`].
    position: usize,
    /// The discriminant of the move into the room.
    direction: usize,
    /// The index of the last [`JunctionExit`] on the path to the room.
    exit_index: usize,
}

/// A move out of a junction. These form the predecessor tree, whose roots are the start nodes.
#[derive(Clone, Copy, Default)]
struct JunctionExit {
    previous_index: u32,
    direction: u8,
}

struct CorridorWalk {
    graph: LatticeGraph,
    turns: TurnTable,
    start_nodes: Vec<FrontierNode>,
    exits: Vec<JunctionExit>,
    level: usize,
}

/// Finds the path that a textbook BFS finds. `graph` is a graph of rooms.
pub(super) fn find_path(
    graph: LatticeGraph,
    query: &LatticeQuery<'_, impl Iterator<Item = Cell> + Clone>,
) -> Result<Option<TilePath>, OutOfMemory> {
    let mut turns = dispatch!(Level::new(), _ => TurnTable::new(&graph))?;
    let mut goal_nodes: Vec<u64> = allocate_zeroed(graph.nodes.len())?;
    for node in query.goal_nodes() {
        let (index, bit) = graph.locate(node);
        goal_nodes[index] |= bit;
        turns.set_stop(turns.node_to_position(node));
    }
    let mut start_nodes = Vec::new();
    for (exit_index, (node, direction)) in query.start_nodes().enumerate() {
        let direction = direction.map_or(NO_DIRECTION, |direction| direction as usize);
        start_nodes.push(FrontierNode {
            position: turns.node_to_position(node),
            direction,
            exit_index,
        });
        turns.set_stop(turns.node_to_position(node));
    }
    let exits = vec![JunctionExit::default(); start_nodes.len()];
    let mut walk = CorridorWalk { graph, turns, start_nodes, exits, level: 0 };

    dispatch!(Level::new(), _ => {
        let Some((end, final_move)) = walk.search(query, &goal_nodes)? else { return Ok(None) };
        let steps = query.count_steps(walk.level, final_move);
        let route = if query.needs_route { Some(walk.trace_route(end, final_move, steps)?) } else { None };
        Ok(Some(TilePath { steps, route }))
    })
}

impl CorridorWalk {
    /// Returns the last node of the path, and the move from it into the goal if that is a door.
    #[inline(always)]
    fn search(
        &mut self,
        query: &LatticeQuery<'_, impl Iterator<Item = Cell> + Clone>,
        goal_nodes: &[u64],
    ) -> Result<Option<(FrontierNode, Option<Move>)>, OutOfMemory> {
        let (mut frontier, mut next_frontier) = (self.start_nodes.clone(), Vec::new());
        while !frontier.is_empty() {
            let advanced_count = self.advance_to_next_stop(&mut frontier);
            next_frontier.try_reserve(4 * frontier.len())?;
            self.exits.try_reserve(4 * frontier.len())?;
            next_frontier.extend_from_slice(&frontier[..advanced_count]);
            let mut path_end = None;
            for &node in &frontier[advanced_count..] {
                if let Some(successor) = node.follow_corridor(&self.turns) {
                    next_frontier.push(successor);
                } else if goal_nodes[node.position / 128] >> (node.position / 2 % 64) & 1 == 1 {
                    // A goal in a door is one step beyond its room, so a later room of this level may win.
                    match query.find_final_move(self.turns.position_to_node(node.position)) {
                        None => return Ok(Some((node, None))),
                        final_move => path_end = path_end.or(Some((node, final_move))),
                    }
                } else {
                    self.expand_junction(node, query.order, &mut next_frontier)?;
                }
            }
            if path_end.is_some() {
                return Ok(path_end);
            }
            std::mem::swap(&mut frontier, &mut next_frontier);
            next_frontier.clear();
            self.level += 1;
        }
        Ok(None)
    }

    /// Advances `frontier` by whole levels, until a node is at a stop. Returns that node's index;
    /// the nodes before it are already in the next level.
    #[inline(always)]
    fn advance_to_next_stop(&mut self, frontier: &mut [FrontierNode]) -> usize {
        // A single node stays in registers.
        if let [node] = frontier {
            let mut current = *node;
            while let Some(successor) = current.follow_corridor(&self.turns) {
                current = successor;
                self.level += 1;
            }
            *node = current;
            return 0;
        }
        loop {
            for (index, node) in frontier.iter_mut().enumerate() {
                let Some(successor) = node.follow_corridor(&self.turns) else { return index };
                (node.position, node.direction) = (successor.position, successor.direction);
            }
            self.level += 1;
        }
    }

    /// Pushes a successor for each other edge of `node`. Removes all of its edges, so that a later
    /// arrival has no successor.
    #[inline(always)]
    fn expand_junction(
        &mut self,
        node: FrontierNode,
        order: Order,
        frontier: &mut Vec<FrontierNode>,
    ) -> Result<(), OutOfMemory> {
        let previous_index = u32::try_from(node.exit_index).map_err(|_| OutOfMemory)?;
        for direction in order.moves() {
            if self.graph.take_edge(node.position / 2, direction)
                && direction.opposite() as usize != node.direction
            {
                let successor = node.step(&self.turns, direction as usize);
                frontier.push(FrontierNode { exit_index: self.exits.len(), ..successor });
                self.exits.push(JunctionExit { previous_index, direction: direction as u8 });
            }
        }
        Ok(())
    }

    /// Collects the junction exits backward from `end`, and then follows them forward.
    #[inline(always)]
    fn trace_route(
        &self,
        end: FrontierNode,
        final_move: Option<Move>,
        steps: usize,
    ) -> Result<Route, OutOfMemory> {
        let (mut exit_directions, mut exit_index) = (Vec::new(), end.exit_index);
        while exit_index >= self.start_nodes.len() {
            exit_directions.try_reserve(1)?;
            exit_directions.push(self.exits[exit_index].direction);
            exit_index = self.exits[exit_index].previous_index as usize;
        }
        let mut node = self.start_nodes[exit_index];
        let first_room =
            self.graph.lattice.node_to_tile(self.turns.position_to_node(node.position));
        let first_move = Move::STRAIGHT.get(node.direction).copied();
        let start =
            first_move.map_or(first_room, |direction| first_room.neighbor(direction.opposite()));

        let mut route = Route::with_capacity(start, steps)?;
        first_move.into_iter().for_each(|direction| route.push_run(direction, 1));
        for &direction in exit_directions.iter().rev() {
            let mut next = Some(node.step(&self.turns, direction.into()));
            while let Some(successor) = next {
                route.push_run(Move::STRAIGHT[successor.direction % 4], 2);
                (node, next) = (successor, successor.follow_corridor(&self.turns));
            }
        }
        final_move.into_iter().for_each(|direction| route.push_run(direction, 1));
        Ok(route)
    }
}

impl FrontierNode {
    #[inline(always)]
    fn step(self, turns: &TurnTable, direction: usize) -> Self {
        Self { position: turns.get_neighbor(self.position, direction), direction, ..self }
    }

    /// Returns the next room of the corridor, or `None` at a stop.
    #[inline(always)]
    fn follow_corridor(self, turns: &TurnTable) -> Option<Self> {
        turns.get_exit(self.position, self.direction).map(|direction| self.step(turns, direction))
    }
}
