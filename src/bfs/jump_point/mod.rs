//! Jump point search (Harabor and Grastien, 2011): A* that stops only where a wall forces a turn.
//!
//! Of equally short paths, it follows only those that take their diagonal moves first. Such a path
//! keeps its direction unless it has just passed the end of a wall, so all other cells are skipped.
//!
//! ```text
//! . # # . .      Moving right, the next jump point is J: no diagonal move
//! S → → J .      could have reached the cell above J sooner.
//! ```

mod bucket_queue;
mod jumps;

use fearless_simd::{Level, dispatch};

use self::bucket_queue::BucketQueue;
use self::jumps::JumpScanner;
use super::bit_planes::BitPlanes;
use super::metric::Metric;
use crate::maze::{
    Bitmap, Cell, Corners, Diagonals, Grid, Move, OutOfMemory, Route, allocate_zeroed,
    set_bit_indices,
};

const MOVE_BITS: u32 = 3;
const UNREACHED: u64 = u64::MAX;
const WORK_PER_SCAN: u64 = 12;
const WORK_PER_NODE: u64 = 60;
const WORK_PER_TRACED_MOVE: u64 = 10;

/// The buffers for any number of searches of one bitmap.
pub(super) struct JumpPointSearch {
    open: BitPlanes,
    corners: Corners,
    nodes: SearchNodes,
    work: u64,
}

/// The state of the A* search.
struct SearchNodes {
    metric: Metric,
    column_count: usize,
    /// For each cell, 0 until it is reached. Then its cost plus 1, above [`MOVE_BITS`] bits for the
    /// move into it.
    labels: Vec<u64>,
    reached_indices: Vec<usize>,
    /// The row, the column and the cost of each open node.
    queue: BucketQueue<(u32, u32, u64)>,
}

impl JumpPointSearch {
    pub(super) fn new(open: &Bitmap, diagonals: Diagonals) -> Result<Self, OutOfMemory> {
        let metric = Metric::for_routes(diagonals.cost);
        let nodes = SearchNodes {
            metric,
            column_count: open.cols(),
            labels: allocate_zeroed(open.rows() * open.cols())?,
            reached_indices: Vec::new(),
            queue: BucketQueue::new(2 * metric.diagonal * (open.rows() + open.cols()) as u64)?,
        };
        Ok(Self { open: BitPlanes::new(open)?, corners: diagonals.corners, nodes, work: 0 })
    }

    /// The work of the last search.
    pub(super) fn work(&self) -> u64 {
        self.work
    }

    /// `start` and `goal` must be open.
    pub(super) fn find_route(
        &mut self,
        start: Cell,
        goal: Cell,
    ) -> Result<Option<Route>, OutOfMemory> {
        dispatch!(Level::new(), _ => match self.corners {
            Corners::Clear => self.search::<false>(start, goal),
            _ => self.search::<true>(start, goal),
        })?;
        if self.nodes.get_cost(goal) == UNREACHED {
            return Ok(None);
        }
        let route = self.nodes.trace_route(start, goal)?;
        self.work += WORK_PER_TRACED_MOVE * route.steps() as u64;
        Ok(Some(route))
    }

    #[inline(always)]
    fn search<const CUTS_CORNERS: bool>(
        &mut self,
        start: Cell,
        goal: Cell,
    ) -> Result<(), OutOfMemory> {
        let (nodes, corners) = (&mut self.nodes, self.corners);
        let metric = nodes.metric;
        let mut scanner =
            JumpScanner::<CUTS_CORNERS> { open: &self.open, corners, goal, scan_count: 0 };
        nodes.reset(metric.distance(start, goal));
        nodes.relax(start, Move::Right, 0, goal)?;
        while let Some((row, col, cost)) = nodes.queue.pop_below(nodes.get_cost(goal)) {
            let cell = Cell::new(row as usize, col as usize);
            if cost != nodes.get_cost(cell)
                || cost + metric.distance(cell, goal) >= nodes.get_cost(goal)
            {
                continue;
            }
            let directions = if cell == start {
                0xff
            } else {
                scanner.select_directions(cell, nodes.get_move(cell))
            };
            for direction in set_bit_indices(directions).map(|index| Move::EIGHT[index % 8]) {
                if let Some(count) = scanner.jump(cell, direction) {
                    let next_cost = cost + count as u64 * metric.move_cost(direction);
                    nodes.relax(cell.offset_by(direction, count), direction, next_cost, goal)?;
                }
            }
        }
        self.work =
            WORK_PER_SCAN * scanner.scan_count + WORK_PER_NODE * nodes.reached_indices.len() as u64;
        Ok(())
    }
}

impl SearchNodes {
    fn reset(&mut self, min_estimate: u64) {
        self.reached_indices.drain(..).for_each(|index| self.labels[index] = 0);
        self.queue.reset(min_estimate);
    }

    #[inline(always)]
    fn cell_to_index(&self, cell: Cell) -> usize {
        cell.row * self.column_count + cell.col
    }

    /// Returns the least cost found so far, or [`UNREACHED`].
    #[inline(always)]
    fn get_cost(&self, cell: Cell) -> u64 {
        (self.labels[self.cell_to_index(cell)] >> MOVE_BITS).wrapping_sub(1)
    }

    #[inline(always)]
    fn get_move(&self, cell: Cell) -> Move {
        Move::EIGHT[self.labels[self.cell_to_index(cell)] as usize % 8]
    }

    #[inline(always)]
    fn relax(
        &mut self,
        cell: Cell,
        incoming: Move,
        cost: u64,
        goal: Cell,
    ) -> Result<(), OutOfMemory> {
        if cost < self.get_cost(cell) {
            let index = self.cell_to_index(cell);
            self.reached_indices.try_reserve(1)?;
            self.reached_indices.push(index);
            self.labels[index] = (cost + 1) << MOVE_BITS | incoming as u64;
            let estimate = cost + self.metric.distance(cell, goal);
            self.queue.push(estimate, (cell.row as u32, cell.col as u32, cost))?;
        }
        Ok(())
    }

    /// Goes back in one direction until it meets a jump point whose cost is the remaining cost.
    fn trace_route(&self, start: Cell, goal: Cell) -> Result<Route, OutOfMemory> {
        let (mut remaining_cost, mut direction) = (self.get_cost(goal), Move::Right);
        Route::trace_back(start, goal, |cell| {
            if self.get_cost(cell) == remaining_cost {
                direction = self.get_move(cell);
            }
            remaining_cost -= self.metric.move_cost(direction);
            direction
        })
    }
}

/// Returns the route of diagonal moves and then straight moves, if no wall blocks it. No route is
/// shorter. `start` must be open.
pub(super) fn find_direct_route(
    grid: &Grid,
    start: Cell,
    goal: Cell,
    corners: Corners,
) -> Result<Option<Route>, OutOfMemory> {
    let (mut cell, mut moves) = (start, Vec::new());
    while let Some(direction) = cell.direction_to(goal) {
        let Some(next) = grid.step_with_corners(cell, direction, corners) else { return Ok(None) };
        moves.try_reserve(1)?;
        moves.push(direction);
        cell = next;
    }
    Route::from_moves(start, moves.into_iter()).map(Some)
}
