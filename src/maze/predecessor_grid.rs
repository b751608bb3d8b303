//! The predecessor grid of a breadth-first search: the move that first entered each tile.
//!
//! It is a flat array with one byte for each tile. The rows are padded with walls, so a neighbor
//! is at a constant offset and needs no test for the edge of the grid:
//!
//! ```text
//! S . . #      # # # # # # # #
//! . # . .      S → → # # # # #
//! . . . G      ↓ # ↓ → # # # #      Undoing the moves from the goal gives the path.
//!              ↓ → ↓ ↓ # # # #
//!              # # # # # # # #
//! ```

use std::hint::select_unpredictable;

use super::route::ReversedMoves;
use super::{Cell, CellSet, Grid, Move, OutOfMemory, Route};

/// The bits of a visited tile that hold the discriminant of the move into it.
const MOVE_MASK: u8 = 0b11;
const UNVISITED: u8 = 1 << 2;
const START: u8 = 1 << 3;
const GOAL: u8 = 1 << 4;
/// A wall has no flag set, so it counts as visited.
const WALL: u8 = 0;

pub(crate) struct PredecessorGrid<'a> {
    grid: &'a Grid,
    tiles: Vec<u8>,
    /// The length of a padded row.
    stride: usize,
    /// The index offset of each straight move.
    offsets: [isize; 4],
}

impl<'a> PredecessorGrid<'a> {
    /// Creates a predecessor grid in which every open tile of `grid` is unvisited.
    #[inline]
    pub(crate) fn new(grid: &'a Grid, goals: &CellSet) -> Result<Self, OutOfMemory> {
        let open = grid.open_tiles();
        let stride = (open.cols() + 1).next_multiple_of(8);
        let tile_count = (open.rows() + 2) * stride;
        let mut tiles = Vec::new();
        tiles.try_reserve_exact(tile_count)?;
        tiles.resize(tile_count, WALL);
        for row in 0..open.rows() {
            open.unpack_row(row, &mut tiles[(row + 1) * stride..][..stride], WALL, UNVISITED);
        }
        let mut predecessors = Self { grid, tiles, stride, offsets: Move::flat_offsets(stride) };
        for goal in goals.iter() {
            let index = predecessors.cell_to_index(goal);
            predecessors.tiles[index] |= GOAL;
        }
        Ok(predecessors)
    }

    /// Marks the open cell `start` as visited, and returns its index.
    #[inline]
    pub(crate) fn add_start(&mut self, start: Cell) -> usize {
        let index = self.cell_to_index(start);
        self.tiles[index] = self.tiles[index] & !UNVISITED | START;
        index
    }

    #[inline]
    pub(crate) fn is_goal(&self, index: usize) -> bool {
        self.tiles[index] & GOAL != 0
    }

    #[inline]
    pub(crate) fn get_neighbor(&self, index: usize, direction: Move) -> usize {
        index.wrapping_add_signed(self.offsets[direction as usize % 4])
    }

    /// If the tile at `index` is open and unvisited, records `direction` as the move into it and
    /// returns true.
    #[inline]
    pub(crate) fn record_if_unvisited(&mut self, index: usize, direction: Move) -> bool {
        let tile = &mut self.tiles[index];
        let is_unvisited = *tile & UNVISITED != 0;
        *tile ^= select_unpredictable(is_unvisited, UNVISITED | direction as u8, 0);
        is_unvisited
    }

    /// Follows the recorded moves back from the visited tile at `end_index` to a start.
    #[inline]
    pub(crate) fn trace_route(&self, end_index: usize) -> Result<Route, OutOfMemory> {
        let mut moves = ReversedMoves::default();
        let mut index = end_index;
        while self.tiles[index] & START == 0 {
            let discriminant = usize::from(self.tiles[index] & MOVE_MASK);
            moves.push_front(Move::STRAIGHT[discriminant])?;
            let offset = self.offsets[discriminant] * self.grid.tiles_per_move() as isize;
            index = index.wrapping_sub_signed(offset);
        }
        let to_cell = |index: usize| self.grid.tile_to_cell(self.index_to_tile(index));
        moves.into_route(to_cell(index), to_cell(end_index))
    }

    /// Returns `None` for a passage between two rooms, which is a tile but not a cell.
    #[inline]
    pub(crate) fn index_to_cell(&self, index: usize) -> Option<Cell> {
        let tile = self.index_to_tile(index);
        let cell = self.grid.tile_to_cell(tile);
        (self.grid.cell_to_tile(cell) == tile).then_some(cell)
    }

    #[inline]
    fn index_to_tile(&self, index: usize) -> Cell {
        Cell::new(index / self.stride - 1, index % self.stride)
    }

    #[inline]
    fn cell_to_index(&self, cell: Cell) -> usize {
        let tile = self.grid.cell_to_tile(cell);
        (tile.row + 1) * self.stride + tile.col
    }
}
