//! Maps tiles to pixels.

use std::ops::Range;

use super::error::Error;
use crate::maze::Grid;

/// The limits on an image that a smaller scale would shrink.
const MAX_PIXEL_COUNT: u64 = 1 << 28;
const MAX_SIDE: u64 = 1 << 24;
const MAX_SCALE: usize = 1 << 22;

/// The pixel sizes of tiles, which are the same on both axes. In a maze of rooms, tiles with an
/// even index are walls and posts, and tiles with an odd index are rooms.
#[derive(Clone, Copy, Debug)]
pub(super) struct PixelLayout {
    pub(super) even_tile_size: usize,
    pub(super) odd_tile_size: usize,
    /// The blank pixels on each side of the maze.
    pub(super) margin: usize,
}

impl PixelLayout {
    /// Draws every tile as a square of `scale` pixels.
    pub(super) fn for_tiles(scale: usize) -> Self {
        let size = scale.clamp(1, MAX_SCALE);
        Self { even_tile_size: size, odd_tile_size: size, margin: 0 }
    }

    /// Gives each cell of `grid` `scale` pixels. For a room, those include one thin wall.
    pub(super) fn for_cells(grid: &Grid, scale: usize) -> Self {
        if !grid.has_rooms() {
            return Self::for_tiles(scale);
        }
        let scale = scale.clamp(2, MAX_SCALE);
        let wall_size = (scale / 8).max(1);
        Self { even_tile_size: wall_size, odd_tile_size: scale - wall_size, margin: 0 }
    }

    /// Gives each room and its wall `scale` pixels, and adds a margin of one room.
    pub(super) fn for_puzzle(scale: usize) -> Self {
        let scale = scale.clamp(4, MAX_SCALE);
        let wall_size = scale.div_ceil(10);
        Self { even_tile_size: wall_size, odd_tile_size: scale - wall_size, margin: scale }
    }

    /// Returns the first pixel of the row or column of tiles at `tile_index`.
    #[inline]
    pub(super) fn tile_start(self, tile_index: usize) -> usize {
        let pair_size = self.even_tile_size + self.odd_tile_size;
        self.margin + tile_index / 2 * pair_size + tile_index % 2 * self.even_tile_size
    }

    #[inline]
    pub(super) fn tile_pixels(self, tile_index: usize) -> Range<usize> {
        self.tile_start(tile_index)..self.tile_start(tile_index + 1)
    }

    /// Returns the side of a cell or room, in pixels.
    pub(super) fn cell_size(self) -> usize {
        self.odd_tile_size
    }

    /// Returns the width and the height of the image of `grid`.
    pub(super) fn image_size(self, grid: &Grid) -> [usize; 2] {
        let tiles = grid.open_tiles();
        [tiles.cols(), tiles.rows()].map(|tile_count| self.tile_start(tile_count) + self.margin)
    }
}

/// Returns `create_layout(scale)`. Fails if its image of `grid` exceeds the limits, unless no
/// smaller scale gives a smaller image.
pub(super) fn select_layout(
    grid: &Grid,
    scale: usize,
    create_layout: impl Fn(usize) -> PixelLayout,
) -> Result<PixelLayout, Error> {
    let compute_size = |scale| create_layout(scale).image_size(grid).map(|side| side as u64);
    let min_size = compute_size(1);
    let is_allowed = |&scale: &usize| {
        let [width, height] = compute_size(scale);
        [width, height] == min_size
            || width.max(height) <= MAX_SIDE && width * height <= MAX_PIXEL_COUNT
    };
    if is_allowed(&scale) {
        return Ok(create_layout(scale));
    }
    let [width, height] = compute_size(scale);
    let max_scale = (1..scale).take_while(is_allowed).last().unwrap_or(1);
    Err(Error::TooManyPixels { width, height, max_scale })
}
