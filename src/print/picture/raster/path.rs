//! Rasterizes the path as a line through the centers of its tiles.

use std::ops::Range;

use crate::maze::{Bitmap, Move, OutOfMemory, Route, set_bit_indices};
use crate::print::picture::layout::PixelLayout;
use crate::print::picture::palette::{self, PaletteIndex};
use crate::print::picture::scene::Scene;

/// In smaller cells, the line is as wide as the cell.
const MIN_INSET_CELL_SIZE: usize = 6;

// Indices into `PathLayer::edges`.
const RIGHT: usize = 0;
const DOWN: usize = 1;
const DOWN_LEFT: usize = 2;
const DOWN_RIGHT: usize = 3;

pub(super) struct PathLayer {
    layout: PixelLayout,
    /// For each direction, the tiles that the path connects to their neighbor in that direction.
    /// The diagonal directions are present only if the path uses one.
    edges: Vec<Bitmap>,
    /// The pixels between a cell's border and the line.
    inset: usize,
    /// The tiles on each side of the path that the halo covers.
    halo_radius: usize,
}

impl PathLayer {
    pub(super) fn new(
        scene: &Scene<'_>,
        route: &Route,
        layout: PixelLayout,
        halo_width: usize,
    ) -> Result<Self, OutOfMemory> {
        let tiles = scene.tiles();
        let direction_count = if route.has_diagonals() { 4 } else { 2 };
        let mut edges = (0..direction_count)
            .map(|_| Bitmap::new(tiles.rows(), tiles.cols()))
            .collect::<Result<Vec<_>, _>>()?;
        for (tile, direction) in scene.route_tiles() {
            let index = match direction {
                Move::Right | Move::Left => RIGHT,
                Move::Down | Move::Up => DOWN,
                Move::DownLeft | Move::UpRight => DOWN_LEFT,
                Move::DownRight | Move::UpLeft => DOWN_RIGHT,
            };
            edges[index].set(tile.min(tile.neighbor(direction)), true);
        }
        let cell_size = layout.cell_size();
        let inset = if cell_size < MIN_INSET_CELL_SIZE { 0 } else { cell_size * 3 / 10 };
        let halo_radius = halo_width / 2 * tiles.cols() / layout.tile_start(tiles.cols());
        Ok(Self { layout, edges, inset, halo_radius })
    }

    /// Draws on `pixels`, which is the pixel row `y` within the tile row `row`.
    pub(super) fn draw_row(&self, row: usize, y: usize, pixels: &mut [PaletteIndex]) {
        if self.halo_radius > 0 {
            self.draw_halo(row, pixels);
        }
        if self.edges.len() > DOWN_LEFT {
            for top_row in row.saturating_sub(1)..=row {
                self.draw_diagonal_edges(top_row, row, y, pixels);
            }
        }
        let line_rows = self.line_pixels(row);
        if line_rows.contains(&y) {
            for col in self.edges[RIGHT].columns_in_row(row) {
                pixels[self.line_pixels(col).start..self.line_pixels(col + 1).end]
                    .fill(palette::PATH);
            }
        }
        let mut draw_vertical_edges = |top_row: usize| {
            for col in self.edges[DOWN].columns_in_row(top_row) {
                pixels[self.line_pixels(col)].fill(palette::PATH);
            }
        };
        if row > 0 && y < line_rows.end {
            draw_vertical_edges(row - 1);
        }
        if y >= line_rows.start {
            draw_vertical_edges(row);
        }
    }

    /// Returns the pixels that the line's width covers in a row or column of tiles.
    #[inline]
    fn line_pixels(&self, tile_index: usize) -> Range<usize> {
        let pixels = self.layout.tile_pixels(tile_index);
        let inset = if pixels.len() == self.layout.cell_size() { self.inset } else { 0 };
        pixels.start + inset..pixels.end - inset
    }

    /// Draws the diagonal edges that begin in `top_row`. Each is the area that the line's square
    /// cross section sweeps from one tile to the next.
    fn draw_diagonal_edges(
        &self,
        top_row: usize,
        row: usize,
        y: usize,
        pixels: &mut [PaletteIndex],
    ) {
        let (square, cell_size) = (self.line_pixels(top_row), self.layout.cell_size());
        // The range of displacements at which the square covers `y`.
        let mut min_shift = (y + 1).saturating_sub(square.end);
        let Some(mut max_shift) = y.checked_sub(square.start).map(|shift| shift.min(cell_size))
        else {
            return;
        };
        if min_shift > max_shift {
            return;
        }
        if self.inset == 0 {
            // Sweeping a whole cell would cover the walls beside the move.
            min_shift = (row - top_row) * cell_size;
            max_shift = min_shift;
        }
        for Range { start, end } in
            self.edges[DOWN_LEFT].columns_in_row(top_row).map(|col| self.line_pixels(col))
        {
            pixels[start - max_shift..end - min_shift].fill(palette::PATH);
        }
        for Range { start, end } in
            self.edges[DOWN_RIGHT].columns_in_row(top_row).map(|col| self.line_pixels(col))
        {
            pixels[start + min_shift..end + max_shift].fill(palette::PATH);
        }
    }

    /// Tints the tiles of `row` that are within `halo_radius` of the path.
    fn draw_halo(&self, row: usize, pixels: &mut [PaletteIndex]) {
        let (radius, bitmap) = (self.halo_radius, &self.edges[RIGHT]);
        let mut path_columns = vec![0; bitmap.stride()];
        for nearby_row in row.saturating_sub(radius)..bitmap.rows().min(row + radius + 1) {
            for edges in &self.edges {
                for (union, word) in path_columns.iter_mut().zip(edges.row(nearby_row)) {
                    *union |= word;
                }
            }
        }
        let mut tinted_end = 0;
        for (word_index, &word) in path_columns.iter().enumerate() {
            for col in set_bit_indices(word).map(|bit_index| word_index * 64 + bit_index) {
                let start = self.layout.tile_start(col.saturating_sub(radius)).max(tinted_end);
                tinted_end = self.layout.tile_start(bitmap.cols().min(col + radius + 1));
                for pixel in &mut pixels[start..tinted_end] {
                    *pixel = if *pixel == palette::WALL {
                        palette::WALL_IN_HALO
                    } else {
                        palette::FLOOR_IN_HALO
                    };
                }
            }
        }
    }
}
