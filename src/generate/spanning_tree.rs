//! A spanning tree of rooms, which are the cells in every second row and column.

use super::rng::Rng;
use crate::maze::{Bitmap, Cell, Grid, Maze, Move, OutOfMemory, allocate_zeroed};

// State flags of a room. Bits 0 and 1 hold the direction to its parent, as a `Move` discriminant.
pub(super) const BLOCKED: u8 = 0;
pub(super) const UNVISITED: u8 = 4;
pub(super) const IN_TREE: u8 = 8;
pub(super) const ROOT: u8 = 16;

pub(super) struct SpanningTree {
    /// The maze's rows and columns, in cells.
    grid_size: (usize, usize),
    /// The cell of the top left room.
    origin: Cell,
    /// The size in rooms.
    pub(super) row_count: usize,
    pub(super) column_count: usize,
    /// The state of each room in row-major order, with `BLOCKED` padding around the grid.
    pub(super) states: Vec<u8>,
    /// The change of index in `states` for each direction.
    neighbor_offsets: [isize; 4],
}

impl SpanningTree {
    /// Creates an empty tree for a maze of `cell_rows` by `cell_columns` cells. A dimension of 5 or
    /// more has an outer wall, and an even one ends with an extra line of wall.
    pub(super) fn new(cell_rows: usize, cell_columns: usize) -> Result<Self, OutOfMemory> {
        let origin = Cell::new(usize::from(cell_rows >= 5), usize::from(cell_columns >= 5));
        let row_count = cell_rows.div_ceil(2) - origin.row;
        let column_count = cell_columns.div_ceil(2) - origin.col;
        let stride = column_count + 1;
        let mut states = allocate_zeroed((row_count + 2) * stride)?;
        for row in states.chunks_mut(stride).skip(1).take(row_count) {
            row[..column_count].fill(UNVISITED);
        }
        Ok(Self {
            grid_size: (cell_rows, cell_columns),
            origin,
            row_count,
            column_count,
            states,
            neighbor_offsets: Move::flat_offsets(stride),
        })
    }

    fn room_at(&self, row: usize, col: usize) -> usize {
        (row + 1) * (self.column_count + 1) + col
    }

    /// Returns the room at index `major` on the longer axis and `minor` on the shorter axis.
    pub(super) fn room_on_axes(&self, major: usize, minor: usize) -> usize {
        if self.row_count > self.column_count {
            self.room_at(major, minor)
        } else {
            self.room_at(minor, major)
        }
    }

    pub(super) fn center_room(&self) -> usize {
        self.room_at(self.row_count / 2, self.column_count / 2)
    }

    /// Makes `room` the root, and returns it.
    pub(super) fn set_root(&mut self, room: usize) -> usize {
        self.states[room] = IN_TREE | ROOT;
        room
    }

    /// Returns the room adjacent to `room`. Only bits 0 and 1 of `direction` are used.
    #[inline]
    pub(super) fn neighbor(&self, room: usize, direction: u8) -> usize {
        room.wrapping_add_signed(self.neighbor_offsets[usize::from(direction % 4)])
    }

    /// Returns a random direction from `room` to a neighbor that has `state_flag`, if there is one.
    #[inline]
    pub(super) fn choose_direction(
        &self,
        room: usize,
        state_flag: u8,
        rng: &mut Rng,
    ) -> Option<u8> {
        // The candidates are packed at two bits each, which avoids unpredictable branches.
        let (mut candidates, mut count) = (0_u32, 0);
        for direction in 0..4 {
            let matches = u32::from(self.states[self.neighbor(room, direction)] & state_flag != 0);
            candidates |= (u32::from(direction) * matches) << (2 * count);
            count += matches;
        }
        (count > 0).then(|| (candidates >> (2 * rng.random_index(count as usize))) as u8 % 4)
    }

    /// Opens the rooms and the tree's edges, and each other inner wall with `loop_probability`.
    pub(super) fn into_maze(
        self,
        loop_probability: f64,
        rng: &mut Rng,
    ) -> Result<Maze, OutOfMemory> {
        let mut open_cells = Bitmap::new(self.grid_size.0, self.grid_size.1)?;
        let to_cell = |row: usize, col: usize| {
            Cell::new(self.origin.row + 2 * row, self.origin.col + 2 * col)
        };
        let has_parent =
            |room: usize, direction: Move| self.states[room] == IN_TREE | direction as u8;
        for row in 0..self.row_count {
            for col in 0..self.column_count {
                let (room, cell) = (self.room_at(row, col), to_cell(row, col));
                open_cells.set(cell, true);
                let mut write_passage = |direction: Move| {
                    let neighbor = self.neighbor(room, direction as u8);
                    let is_tree_edge =
                        has_parent(room, direction) | has_parent(neighbor, direction.opposite());
                    let is_loop = loop_probability > 0.0 && rng.random_bool(loop_probability);
                    open_cells.set(cell.neighbor(direction), is_tree_edge | is_loop);
                };
                if col + 1 < self.column_count {
                    write_passage(Move::Right);
                }
                if row + 1 < self.row_count {
                    write_passage(Move::Down);
                }
            }
        }
        let goal = to_cell(self.row_count - 1, self.column_count - 1);
        Ok(Maze::from_endpoints(Grid::from_cells(open_cells), self.origin, goal))
    }
}
