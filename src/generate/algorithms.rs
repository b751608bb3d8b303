//! Algorithms that build a random spanning tree of the rooms, which is a perfect maze.

use super::rng::Rng;
use super::spanning_tree::{BLOCKED, IN_TREE, ROOT, SpanningTree, UNVISITED};
use crate::maze::OutOfMemory;

/// How far ahead of its first room a random walk may go on a narrow grid, in grid widths.
///
/// An unbounded walk takes time quadratic in the grid's length. The probability that a walk this
/// long would survive loop erasure decreases exponentially with the distance.
const MAX_WALK_WIDTHS: usize = 12;

/// Randomized depth-first search. The parent directions replace the stack.
pub(super) fn run_backtracker(mut tree: SpanningTree, rng: &mut Rng) -> SpanningTree {
    let mut room = tree.set_root(tree.center_room());
    loop {
        if let Some(direction) = tree.choose_direction(room, UNVISITED, rng) {
            room = tree.neighbor(room, direction);
            // Opposite directions differ in bit 0.
            tree.states[room] = IN_TREE | direction ^ 1;
        } else if tree.states[room] & ROOT == 0 {
            room = tree.neighbor(room, tree.states[room]);
        } else {
            return tree;
        }
    }
}

/// Randomized Prim's algorithm: connects a random frontier room until the frontier is empty.
pub(super) fn run_prim(mut tree: SpanningTree, rng: &mut Rng) -> Result<SpanningTree, OutOfMemory> {
    let mut room = tree.set_root(tree.center_room());
    let mut frontier = Vec::new();
    loop {
        frontier.try_reserve(4)?;
        for direction in 0..4 {
            let neighbor = tree.neighbor(room, direction);
            if tree.states[neighbor] == UNVISITED {
                // A frontier room must not be added twice or become a parent.
                tree.states[neighbor] = BLOCKED;
                frontier.push(neighbor);
            }
        }
        if frontier.is_empty() {
            return Ok(tree);
        }
        room = frontier.swap_remove(rng.random_index(frontier.len()));
        let parent_direction = tree.choose_direction(room, IN_TREE, rng).unwrap_or_default();
        tree.states[room] = IN_TREE | parent_direction;
    }
}

/// Wilson's algorithm: adds a loop-erased random walk from each room that is not in the tree.
pub(super) fn run_wilson(mut tree: SpanningTree, rng: &mut Rng) -> SpanningTree {
    let length = tree.row_count.max(tree.column_count);
    let width = tree.row_count.min(tree.column_count);
    let max_walk_distance = MAX_WALK_WIDTHS * width;
    if length <= max_walk_distance {
        tree.set_root(tree.center_room());
        for room in 0..tree.states.len() {
            add_loop_erased_walk(&mut tree, room, rng);
        }
        return tree;
    }

    let set_cross_section = |tree: &mut SpanningTree, major: usize, state: u8| {
        if major < length {
            for minor in 0..width {
                let room = tree.room_on_axes(major, minor);
                tree.states[room] = state;
            }
        }
    };
    tree.set_root(tree.room_on_axes(0, 0));
    for major in 0..length {
        set_cross_section(&mut tree, major + max_walk_distance, BLOCKED);
        for minor in 0..width {
            let room = tree.room_on_axes(major, minor);
            add_loop_erased_walk(&mut tree, room, rng);
        }
        set_cross_section(&mut tree, major + max_walk_distance, UNVISITED);
    }
    tree
}

/// Walks at random from `first_room` to the tree, and adds the walk to it. Each room stores only
/// its last exit direction, which erases the loops.
#[inline]
fn add_loop_erased_walk(tree: &mut SpanningTree, first_room: usize, rng: &mut Rng) {
    let mut room = first_room;
    let (mut random_bits, mut remaining_directions) = (0, 0);
    while tree.states[room] & UNVISITED != 0 {
        if remaining_directions == 0 {
            (random_bits, remaining_directions) = (rng.next_u64(), 32);
        }
        let direction = random_bits as u8 % 4;
        random_bits >>= 2;
        remaining_directions -= 1;
        // Rejection sampling keeps the unblocked directions equally likely.
        let neighbor = tree.neighbor(room, direction);
        if tree.states[neighbor] != BLOCKED {
            tree.states[room] = UNVISITED | direction;
            room = neighbor;
        }
    }
    room = first_room;
    while tree.states[room] & UNVISITED != 0 {
        tree.states[room] ^= UNVISITED | IN_TREE;
        room = tree.neighbor(room, tree.states[room]);
    }
}
