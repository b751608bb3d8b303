//! The index for paths in a grid without cycles. Such a grid is a forest, and the only path between
//! two cells leads up from both to their lowest common ancestor.

use crate::maze::{Cell, Grid, Move, OutOfMemory, Route, allocate_zeroed};

const MOVE_BITS: u32 = 2;

pub(super) struct SpanningForest {
    column_count: usize,
    /// For each open cell in row-major order: its depth, where a root has depth 1, above
    /// [`MOVE_BITS`] bits for the move to its parent.
    nodes: Vec<u32>,
}

impl SpanningForest {
    /// Returns `None` if `grid` has a cycle, or too many cells.
    pub(super) fn new(grid: &Grid) -> Result<Option<Self>, OutOfMemory> {
        if grid.cell_count() >= 1 << (u32::BITS - MOVE_BITS) {
            return Ok(None);
        }
        let mut forest =
            Self { column_count: grid.cols(), nodes: allocate_zeroed(grid.cell_count())? };
        for row in 0..grid.rows() {
            for root in (0..grid.cols()).map(|col| Cell::new(row, col)) {
                let is_new = grid.is_open(root) && forest.nodes[grid.cell_to_index(root)] == 0;
                if is_new && !forest.add_tree(grid, root)? {
                    return Ok(None);
                }
            }
        }
        Ok(Some(forest))
    }

    /// Adds the connected component of `root` by a depth-first search. Returns false at a cycle.
    fn add_tree(&mut self, grid: &Grid, root: Cell) -> Result<bool, OutOfMemory> {
        let mut stack = vec![(root, None)];
        self.nodes[grid.cell_to_index(root)] = 1 << MOVE_BITS;
        while let Some((cell, move_to_parent)) = stack.pop() {
            let child_depth = self.get_depth(grid.cell_to_index(cell)) + 1;
            stack.try_reserve(Move::STRAIGHT.len())?;
            for direction in Move::STRAIGHT {
                let Some(child) =
                    grid.step(cell, direction).filter(|_| Some(direction) != move_to_parent)
                else {
                    continue;
                };
                let node = &mut self.nodes[grid.cell_to_index(child)];
                if *node != 0 {
                    return Ok(false);
                }
                *node = child_depth << MOVE_BITS | direction.opposite() as u32;
                stack.push((child, Some(direction.opposite())));
            }
        }
        Ok(true)
    }

    fn get_depth(&self, index: usize) -> u32 {
        self.nodes[index] >> MOVE_BITS
    }

    /// `start` and `goal` must be open.
    pub(super) fn find_route(&self, start: Cell, goal: Cell) -> Result<Option<Route>, OutOfMemory> {
        let offsets = Move::flat_offsets(self.column_count);
        let [mut start_index, mut goal_index] =
            [start, goal].map(|cell| cell.row * self.column_count + cell.col);
        let (start_depth, goal_depth) = (self.get_depth(start_index), self.get_depth(goal_index));
        let (mut start_moves, mut goal_moves) = (Vec::new(), Vec::new());
        start_moves.try_reserve((start_depth + goal_depth) as usize)?;
        goal_moves.try_reserve(goal_depth as usize)?;
        let climb = |index: &mut usize, moves: &mut Vec<Move>| {
            let direction = self.nodes[*index] as usize % 4;
            moves.push(Move::STRAIGHT[direction]);
            *index = index.wrapping_add_signed(offsets[direction]);
        };

        (goal_depth..start_depth).for_each(|_| climb(&mut start_index, &mut start_moves));
        (start_depth..goal_depth).for_each(|_| climb(&mut goal_index, &mut goal_moves));
        for _ in 1..start_depth.min(goal_depth) {
            if start_index == goal_index {
                break;
            }
            climb(&mut start_index, &mut start_moves);
            climb(&mut goal_index, &mut goal_moves);
        }
        if start_index != goal_index {
            return Ok(None);
        }
        start_moves.extend(goal_moves.iter().rev().map(|direction| direction.opposite()));
        Route::from_moves(start, start_moves.into_iter()).map(Some)
    }
}
