//! Rasterizes the markers. Coordinates are in half pixels, so that every tile's center is exact.

use crate::maze::OutOfMemory;
use crate::print::picture::palette::{self, PaletteIndex};
use crate::print::picture::scene::Scene;
use crate::print::picture::style::Style;

/// In an image with a longer side than this, markers have at least [`MIN_DIAMETER`] pixels.
const LARGE_IMAGE_SIDE: usize = 500;
const MIN_DIAMETER: usize = 16;

#[derive(Clone, Copy)]
struct MarkerCenter {
    x: usize,
    y: usize,
    color: PaletteIndex,
}

pub(super) struct MarkerLayer {
    /// Sorted by `y`.
    centers: Vec<MarkerCenter>,
    /// The index of the first marker that is not entirely above the last row drawn.
    first_active: usize,
    /// The radius in half pixels, which equals the diameter in pixels.
    radius: usize,
    is_square_only: bool,
}

impl MarkerLayer {
    pub(super) fn new(
        scene: &Scene<'_>,
        style: Style,
        halo_width: usize,
    ) -> Result<Self, OutOfMemory> {
        let layout = style.layout;
        let [width, height] = layout.image_size(scene.grid());
        let diameter = match layout.cell_size() {
            cell_size if style.is_monochrome => cell_size,
            _ if halo_width > 1 => 5 * halo_width,
            cell_size @ 20.. => cell_size * 4 / 5,
            cell_size @ 3.. if width.max(height) > LARGE_IMAGE_SIDE => cell_size.max(MIN_DIAMETER),
            cell_size => cell_size,
        };
        let radius = diameter.min(width).min(height);
        // A marker that is larger than its tile moves inward, so that the edge does not clip it.
        let to_center = |tile_index: usize, image_side: usize| {
            let center = layout.tile_start(tile_index) + layout.tile_start(tile_index + 1);
            center.clamp(radius, 2 * image_side - radius)
        };
        let mut centers = Vec::new();
        for marker in style.visible_markers(scene) {
            let (x, y) = (to_center(marker.tile.col, width), to_center(marker.tile.row, height));
            centers.try_reserve(1)?;
            centers.push(MarkerCenter { x, y, color: marker.color });
        }
        centers.sort_by_key(|center| center.y);
        Ok(Self { centers, first_active: 0, radius, is_square_only: style.is_monochrome })
    }

    /// Draws the markers on `pixels`. Calls must have increasing values of `pixel_row`.
    pub(super) fn draw_row(&mut self, pixel_row: usize, pixels: &mut [PaletteIndex]) {
        let (y, radius) = (2 * pixel_row + 1, self.radius);
        let remaining = self.centers[self.first_active..].iter();
        self.first_active += remaining.take_while(|center| center.y + radius <= y).count();
        let remaining = self.centers[self.first_active..].iter();
        for center in remaining.take_while(|center| center.y < y + radius) {
            let dy = y.abs_diff(center.y);
            let half_width = match center.color {
                palette::START if !self.is_square_only => (radius * radius - dy * dy).isqrt(),
                // A diamond of up to 4 pixels would be hard to see.
                palette::HIGHLIGHT if radius > 4 => radius - dy,
                _ => radius,
            };
            pixels[(center.x - half_width) / 2..(center.x + half_width).div_ceil(2)]
                .fill(center.color);
        }
    }
}
