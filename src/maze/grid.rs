//! The cell matrix, and the conversions between cells and tiles.
//!
//! A grid is stored as *tiles*, one bit each. In most grids a tile is a cell. In line art a cell
//! is a room, and the walls between rooms take tiles of their own:
//!
//! ```text
//! +--+--+      #####
//! |     |      #...#     room r,c is tile 2r+1,2c+1
//! +--+--+      #####
//! ```

use std::fmt;

use super::dilation::dilate_by_disk;
use super::{Bitmap, Cell, Corners, Move, OutOfMemory, Weight, WeightCountError, Weights};

/// The maximum row count, and the maximum column count.
pub const MAX_SIDE: usize = 1 << 20;

/// The default limit on the cell count.
pub const MAX_CELLS: u64 = 1 << 32;

/// Which cells are open, and which moves between them are possible.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    open: Bitmap,
    rooms: bool,
    weights: Option<Box<Weights>>,
    /// The cells that only [`Self::inflate_walls`] blocked.
    near_wall: Option<Box<Bitmap>>,
}

/// An obstacle that blocks a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(untagged)]
pub enum Wall {
    /// A solid cell.
    Cell(Cell),
    /// A thin wall between two rooms of line art.
    Between(Cell, Cell),
}

impl fmt::Display for Wall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cell(cell) => write!(f, "{cell}"),
            Self::Between(first, second) => write!(f, "{first}|{second}"),
        }
    }
}

/// A start or goal where no path can begin or end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum EndpointError {
    #[error("the {role} {cell} is a wall")]
    OnWall { role: &'static str, cell: Cell },
    #[error("the {role} {cell} is outside the {rows}x{cols} grid")]
    Outside { role: &'static str, cell: Cell, rows: usize, cols: usize },
}

/// Why [`Grid::set`] failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum SetCellError {
    #[error("the cell {cell} is outside the {rows}x{cols} grid")]
    Outside { cell: Cell, rows: usize, cols: usize },
    #[error("this maze has thin walls between rooms, and a room cannot be a wall")]
    ThinWalls,
}

/// Why [`Grid::inflate_walls`] failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RadiusError {
    /// The radius is negative, infinite or NaN.
    #[error("a radius must be a finite number of at least 0, found {0}")]
    Invalid(String),
    /// The grid has rooms.
    #[error("a radius is measured from wall cells, and this maze has thin walls between rooms")]
    ThinWalls,
    /// An allocation failed.
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

impl Grid {
    /// A grid whose walls are given by `is_open`, which is called in row-major order.
    ///
    /// # Errors
    ///
    /// If the grid cannot be allocated.
    pub fn from_fn(
        rows: usize,
        cols: usize,
        is_open: impl FnMut(Cell) -> bool,
    ) -> Result<Self, OutOfMemory> {
        Bitmap::from_fn(rows, cols, is_open).map(Self::from_cells)
    }

    pub(crate) fn from_cells(open: Bitmap) -> Self {
        Self { open, rooms: false, weights: None, near_wall: None }
    }

    /// `open` has 2R+1 by 2C+1 tiles. The *posts*, where an even row meets an even column, must be
    /// walls, so that no path passes through a boundary opening.
    pub(crate) fn from_rooms(open: Bitmap) -> Self {
        Self { rooms: true, ..Self::from_cells(open) }
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> usize {
        self.open.rows() >> usize::from(self.rooms)
    }

    /// The number of columns.
    #[inline]
    pub fn cols(&self) -> usize {
        self.open.cols() >> usize::from(self.rooms)
    }

    /// Whether its cells are rooms, with thin walls between them.
    pub fn has_rooms(&self) -> bool {
        self.rooms
    }

    /// Whether `cell` is within the grid.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        cell.row < self.rows() && cell.col < self.cols()
    }

    /// False for a wall, and for a cell outside the grid.
    #[inline]
    pub fn is_open(&self, cell: Cell) -> bool {
        self.contains(cell) && self.open.get(self.cell_to_tile(cell))
    }

    /// The cells' weights, or `None` if every cell costs 1.
    #[inline]
    pub fn weights(&self) -> Option<&Weights> {
        self.weights.as_deref()
    }

    /// The cost of entering `cell`. It is 1 for a wall, and in a grid without weights.
    #[inline]
    pub fn weight(&self, cell: Cell) -> Weight {
        match &self.weights {
            Some(weights) if self.is_open(cell) => weights.get(self.cell_to_index(cell)),
            _ => Weight::ONE,
        }
    }

    /// Sets the cost of entering each cell.
    ///
    /// # Errors
    ///
    /// If there is not exactly one weight per cell.
    pub fn set_weights(&mut self, weights: Weights) -> Result<(), WeightCountError> {
        let (cell_count, weight_count) = (self.cell_count(), weights.cell_count());
        if weight_count != cell_count {
            return Err(WeightCountError { cell_count, weight_count });
        }
        self.weights = Some(Box::new(weights));
        Ok(())
    }

    /// Blocks every cell whose center is at most `radius` cells from the center of a wall cell.
    /// The outside of the grid is not a wall. The time is linear in the number of cells.
    ///
    /// ```
    /// use maze_bfs::{Cell, Grid};
    ///
    /// let mut grid = Grid::from_fn(3, 3, |cell| cell != Cell::new(1, 1))?;
    /// grid.inflate_walls(1.0)?;
    /// assert!(grid.is_near_wall(Cell::new(0, 1)) && grid.is_open(Cell::new(0, 0)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `radius` is negative or not finite, if the grid has rooms, or if an allocation fails.
    pub fn inflate_walls(&mut self, radius: f64) -> Result<(), RadiusError> {
        if !(0.0..f64::INFINITY).contains(&radius) {
            return Err(RadiusError::Invalid(radius.to_string()));
        }
        if self.rooms {
            return if radius == 0.0 { Ok(()) } else { Err(RadiusError::ThinWalls) };
        }
        let mut walls = self.open.try_clone()?;
        walls.invert();
        let mut near_wall = dilate_by_disk(&walls, radius)?;
        near_wall.combine(&self.open, |dilated, open| dilated & open);
        self.open.combine(&near_wall, |open, blocked| open & !blocked);
        if let Some(previous) = &self.near_wall {
            near_wall.combine(previous, |new, previous| new | previous);
        }
        self.near_wall = Some(Box::new(near_wall));
        Ok(())
    }

    /// Whether `cell` was open until [`Self::inflate_walls`] blocked it.
    #[inline]
    pub fn is_near_wall(&self, cell: Cell) -> bool {
        self.near_wall.as_ref().is_some_and(|near_wall| near_wall.get(cell))
    }

    /// The cells for which [`Self::is_near_wall`] is true, if the walls were inflated.
    #[cfg(feature = "pictures")]
    pub(crate) fn near_wall_cells(&self) -> Option<&Bitmap> {
        self.near_wall.as_deref()
    }

    /// Turns `cell` into an open cell or a wall. Its weight is unchanged.
    ///
    /// ```
    /// use maze_bfs::{Cell, Grid, Move};
    ///
    /// let mut grid = Grid::from_fn(1, 2, |_| true)?;
    /// grid.set(Cell::new(0, 1), false)?;
    /// assert_eq!(grid.step(Cell::new(0, 0), Move::Right), None);
    /// assert!(grid.set(Cell::new(1, 0), true).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `cell` is outside the grid, or if the grid has rooms, whose walls are not cells.
    pub fn set(&mut self, cell: Cell, is_open: bool) -> Result<(), SetCellError> {
        if self.rooms {
            return Err(SetCellError::ThinWalls);
        }
        if !self.contains(cell) {
            return Err(SetCellError::Outside { cell, rows: self.rows(), cols: self.cols() });
        }
        self.open.set(cell, is_open);
        if let Some(near_wall) = &mut self.near_wall {
            near_wall.set(cell, false);
        }
        Ok(())
    }

    /// Returns the target of a move from the open cell `from`, or `None` if a wall or the border
    /// blocks it. A diagonal move needs both adjacent cells to be open.
    #[inline]
    pub fn step(&self, from: Cell, direction: Move) -> Option<Cell> {
        self.step_with_corners(from, direction, Corners::Clear)
    }

    /// Like [`Self::step`], with any rule for `corners`. No diagonal move joins two rooms.
    #[inline(always)]
    pub fn step_with_corners(&self, from: Cell, direction: Move, corners: Corners) -> Option<Cell> {
        let to = from.neighbor(direction);
        let passable = if direction.is_diagonal() {
            let [first, second] =
                [(from.row, to.col), (to.row, from.col)].map(|cell| self.open.get(cell.into()));
            !self.rooms && self.open.get(to) && corners.allows_move(first, second)
        } else if self.rooms {
            self.is_open(to) && self.open.get(self.cell_to_tile(from).neighbor(direction))
        } else {
            self.open.get(to)
        };
        passable.then_some(to)
    }

    /// Checks that `start` and all of `goals` are open cells.
    ///
    /// # Errors
    ///
    /// For the first that is a wall or is outside the grid.
    pub fn check_endpoints(&self, start: Cell, goals: &[Cell]) -> Result<(), EndpointError> {
        let mut endpoints =
            [("start", start)].into_iter().chain(goals.iter().map(|&goal| ("goal", goal)));
        match endpoints.find(|&(_, cell)| !self.is_open(cell)) {
            None => Ok(()),
            Some((role, cell)) if self.contains(cell) => Err(EndpointError::OnWall { role, cell }),
            Some((role, cell)) => {
                Err(EndpointError::Outside { role, cell, rows: self.rows(), cols: self.cols() })
            }
        }
    }

    /// The number of cells, open or not.
    pub fn cell_count(&self) -> usize {
        self.rows() * self.cols()
    }

    /// Returns the row-major index of `cell`.
    #[inline]
    pub(crate) fn cell_to_index(&self, cell: Cell) -> usize {
        cell.row * self.cols() + cell.col
    }

    pub(crate) fn open_tiles(&self) -> &Bitmap {
        &self.open
    }

    pub(super) fn into_open_tiles(self) -> Bitmap {
        self.open
    }

    /// Tiles crossed by one move: 2 between rooms, else 1.
    #[inline]
    pub(crate) fn tiles_per_move(&self) -> usize {
        1 + usize::from(self.rooms)
    }

    #[inline]
    pub(crate) fn cell_to_tile(&self, cell: Cell) -> Cell {
        if self.rooms { Cell::new(2 * cell.row + 1, 2 * cell.col + 1) } else { cell }
    }

    /// Returns the cell that contains `tile`. The tiles of a thin wall belong to the room above or left of them,
    /// and those of the outer wall to the room inside.
    #[inline]
    pub(crate) fn tile_to_cell(&self, tile: Cell) -> Cell {
        let to_room_index = |index: usize| index.saturating_sub(1) / 2;
        if self.rooms { Cell::new(to_room_index(tile.row), to_room_index(tile.col)) } else { tile }
    }

    /// Returns the wall that `tile` stores, or `None` for a post or the outer wall of line art,
    /// which no move crosses.
    #[inline]
    pub(crate) fn tile_to_wall(&self, tile: Cell) -> Option<Wall> {
        if !self.rooms {
            return self.contains(tile).then_some(Wall::Cell(tile));
        }
        let (before, after) = (self.tile_to_cell(tile), Cell::new(tile.row / 2, tile.col / 2));
        match (tile.row % 2, tile.col % 2) {
            _ if !self.contains(after) => None,
            (1, 1) => Some(Wall::Cell(after)),
            (0, 0) => None,
            _ => (before != after).then_some(Wall::Between(before, after)),
        }
    }

    #[cfg(feature = "pictures")]
    pub(crate) fn wall_to_tile(&self, wall: Wall) -> Cell {
        match wall {
            Wall::Cell(cell) => self.cell_to_tile(cell),
            Wall::Between(first, second) => {
                Cell::new(first.row + second.row + 1, first.col + second.col + 1)
            }
        }
    }
}
