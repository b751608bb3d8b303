//! A cache-blocked layout of cells, and the cell array of the specialized searches.
//!
//! In row-major order a frontier touches a cache line and a page in every row, and the search waits
//! for the TLB. Here the cells are stored in tiles of 16 rows and 8 columns. A row of tiles is a
//! *band*.

use std::hint::select_unpredictable;
use std::ops::Range;

use bytemuck::Pod;

use super::zeroed_buffer::ZeroedBuffer;
use crate::maze::{Cell, Grid, Move, OutOfMemory};

const TILE_HEIGHT: usize = 16;
const TILE_WIDTH: usize = 8;
const TILE_SIZE: usize = TILE_HEIGHT * TILE_WIDTH;

/// Whether `grid` has no thin walls, and a [`Step`] can hold its cell indices.
pub(super) fn supports_grid(grid: &Grid) -> bool {
    let layout = TiledLayout::new(grid);
    !grid.has_rooms() && layout.element_count() + 3 * layout.band_size < 1 << 30
}

/// The indices of a grid's cells, and of a border of one cell around it.
#[derive(Clone, Copy, Debug)]
pub(super) struct TiledLayout {
    band_count: usize,
    band_size: usize,
}

impl TiledLayout {
    pub(super) fn new(grid: &Grid) -> Self {
        Self {
            band_count: (grid.rows() + 2).div_ceil(TILE_HEIGHT),
            band_size: (grid.cols() + 2).div_ceil(TILE_WIDTH) * TILE_SIZE,
        }
    }

    pub(super) fn element_count(self) -> usize {
        self.band_count * self.band_size
    }

    #[inline(always)]
    pub(super) fn cell_index(self, cell: Cell) -> usize {
        let (row, col) = (cell.row.wrapping_add(1), cell.col.wrapping_add(1));
        let row_offset = row / TILE_HEIGHT * self.band_size + row % TILE_HEIGHT * TILE_WIDTH;
        let column_offset = col / TILE_WIDTH * TILE_SIZE + col % TILE_WIDTH;
        row_offset + column_offset
    }

    /// The indices of the eight neighbors of the cell at `index`, by the discriminant of the move.
    #[inline(always)]
    pub(super) fn get_neighbors(self, index: usize) -> [usize; 8] {
        let (row, col) = (index % TILE_SIZE / TILE_WIDTH, index % TILE_WIDTH);
        let (next_tile, next_band) =
            (TILE_SIZE - TILE_WIDTH + 1, self.band_size - TILE_SIZE + TILE_WIDTH);
        let right = select_unpredictable(col == TILE_WIDTH - 1, next_tile, 1);
        let left = select_unpredictable(col == 0, next_tile, 1);
        let above = index - select_unpredictable(row == 0, next_band, TILE_WIDTH);
        let below = index + select_unpredictable(row == TILE_HEIGHT - 1, next_band, TILE_WIDTH);
        [
            index + right,
            index - left,
            above,
            below,
            below + right,
            above - left,
            above + right,
            below - left,
        ]
    }

    pub(super) fn cell_at(self, index: usize) -> Cell {
        let row = index / self.band_size * TILE_HEIGHT + index % TILE_SIZE / TILE_WIDTH;
        let col = index % self.band_size / TILE_SIZE * TILE_WIDTH + index % TILE_WIDTH;
        Cell::new(row - 1, col - 1)
    }
}

/// A cell index and the direction of the move into that cell, which is the entry of a queue.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Step(u32);

impl Step {
    pub(super) fn new(index: usize, direction: Move) -> Self {
        Self(index as u32 * 4 + direction as u32)
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.0 as usize / 4
    }

    /// The discriminant of the direction: 0 or 1 if horizontal, and 2 or 3 if vertical.
    #[inline(always)]
    pub(super) fn direction_bits(self) -> u8 {
        self.0 as u8 % 4
    }

    pub(super) fn direction(self) -> Move {
        Move::STRAIGHT[usize::from(self.direction_bits())]
    }
}

/// For each position in a tile and each direction, the wrapping offsets of the next steps.
#[derive(Debug)]
pub(super) struct SuccessorTable(Box<[[u32; 3]; 4 * TILE_SIZE]>);

impl SuccessorTable {
    fn new(layout: TiledLayout) -> Self {
        Self(Box::new(std::array::from_fn(|bits| {
            // This tile has a neighboring tile above and to the left.
            let first_index = layout.band_size + TILE_SIZE;
            let (step, direction) = (Step((4 * first_index + bits) as u32), bits % 4);
            let neighbors = layout.get_neighbors(step.index());
            [direction, direction ^ 2, direction ^ 3]
                .map(|next| Step::new(neighbors[next], Move::STRAIGHT[next]).0.wrapping_sub(step.0))
        })))
    }

    /// The step straight ahead of `step`, and the two that turn. No cheapest path reverses.
    #[inline(always)]
    pub(super) fn get_successors(&self, step: Step) -> [Step; 3] {
        // `array::map` is not inlined in a build with several codegen units.
        let [straight, first_turn, second_turn] = self.0[step.0 as usize % (4 * TILE_SIZE)];
        [
            Step(step.0.wrapping_add(straight)),
            Step(step.0.wrapping_add(first_turn)),
            Step(step.0.wrapping_add(second_turn)),
        ]
    }
}

/// Two steps at the cell `index` whose successors include all four of its neighbors.
pub(super) fn list_source_steps(index: usize) -> [Step; 2] {
    [Move::Right, Move::Left].map(|direction| Step::new(index, direction))
}

/// An element per cell, with a border of zeros. Bands are initialized as the search approaches
/// them, so a short search does not pay for the whole grid.
#[derive(Debug)]
pub(super) struct TiledGrid<'a, T> {
    grid: &'a Grid,
    pub(super) cells: ZeroedBuffer<T>,
    pub(super) successors: SuccessorTable,
    pub(super) layout: TiledLayout,
    initialized_bands: Range<usize>,
    /// How many more waves of moves are certain to stay within `initialized_bands`.
    safe_wave_count: usize,
}

/// Computes the initial elements of a row from its index and its open masks, which are 255 for an
/// open cell and 0 for a wall.
pub(super) trait RowInitializer<T>: Fn(usize, &[u8], &mut [T]) {}
impl<T, F: Fn(usize, &[u8], &mut [T])> RowInitializer<T> for F {}

impl<'a, T: Pod> TiledGrid<'a, T> {
    /// Initializes the bands that `sources`, which are in row-major order, span.
    pub(super) fn new(
        grid: &'a Grid,
        sources: impl Iterator<Item = Cell>,
        initialize: impl RowInitializer<T>,
    ) -> Result<Self, OutOfMemory> {
        let mut bands = sources.map(|source| (source.row + 1) / TILE_HEIGHT);
        let first_band = bands.next().unwrap_or(0);
        let last_band = bands.last().unwrap_or(first_band);
        let layout = TiledLayout::new(grid);
        let mut tiled = Self {
            grid,
            cells: ZeroedBuffer::new(layout.element_count())?,
            successors: SuccessorTable::new(layout),
            layout,
            initialized_bands: first_band..last_band + 1,
            safe_wave_count: 0,
        };
        (first_band..=last_band).for_each(|band| tiled.initialize_band(band, &initialize));
        Ok(tiled)
    }

    /// Initializes the cells that one more wave of moves can reach.
    #[inline(always)]
    pub(super) fn prepare_wave(&mut self, initialize: impl RowInitializer<T>) {
        if self.safe_wave_count == 0 {
            self.extend_bands(&initialize);
            self.safe_wave_count = TILE_HEIGHT;
        }
        self.safe_wave_count -= 1;
    }

    #[inline(never)]
    fn extend_bands(&mut self, initialize: &impl RowInitializer<T>) {
        if self.initialized_bands.start > 0 {
            self.initialized_bands.start -= 1;
            self.initialize_band(self.initialized_bands.start, initialize);
        }
        if self.initialized_bands.end < self.layout.band_count {
            self.initialize_band(self.initialized_bands.end, initialize);
            self.initialized_bands.end += 1;
        }
    }

    fn initialize_band(&mut self, band: usize, initialize: &impl RowInitializer<T>) {
        let mut open_masks = vec![0; self.grid.cols()];
        let mut elements = vec![T::zeroed(); self.layout.band_size / TILE_HEIGHT];
        let (tiles, _) = self.cells[band * self.layout.band_size..][..self.layout.band_size]
            .as_chunks_mut::<TILE_SIZE>();
        for row_in_tile in 0..TILE_HEIGHT {
            let row = (band * TILE_HEIGHT + row_in_tile).wrapping_sub(1);
            if row >= self.grid.rows() {
                continue;
            }
            self.grid.open_tiles().unpack_row(row, &mut open_masks, 0, u8::MAX);
            initialize(row, &open_masks, &mut elements[1..=self.grid.cols()]);
            for (tile, chunk) in tiles.iter_mut().zip(elements.as_chunks::<TILE_WIDTH>().0) {
                tile.as_chunks_mut().0[row_in_tile] = *chunk;
            }
        }
    }

    #[inline(always)]
    pub(super) fn is_initialized(&self, index: usize) -> bool {
        let Range { start, end } = self.initialized_bands;
        (start * self.layout.band_size..end * self.layout.band_size).contains(&index)
    }
}
