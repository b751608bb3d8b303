//! Renders a scene to palette indices a row at a time: the tiles, then the path, then the markers.

mod markers;
mod path;

use std::io;

use self::markers::MarkerLayer;
use self::path::PathLayer;
use super::palette::{self, PaletteIndex};
use super::scene::Scene;
use super::style::Style;

/// A path through cells of fewer pixels than this gets a halo, and larger markers.
const MIN_VISIBLE_SCALE: usize = 3;

/// Calls `on_row` with each row of pixels, from the top.
pub(super) fn render_rows(
    scene: &Scene<'_>,
    style: Style,
    on_row: &mut dyn FnMut(&[PaletteIndex]) -> io::Result<()>,
) -> io::Result<()> {
    let (tiles, layout) = (scene.tiles(), style.layout);
    let [width, height] = layout.image_size(scene.grid());
    let scale = layout.tile_start(scene.grid().tiles_per_move()) - layout.margin;
    let needs_halo = scale < MIN_VISIBLE_SCALE && !style.is_monochrome;
    let halo_width = if needs_halo { compute_halo_width(width, height) } else { 0 };
    let path =
        scene.route.map(|route| PathLayer::new(scene, route, layout, halo_width)).transpose()?;
    let mut markers = MarkerLayer::new(scene, style, halo_width)?;

    let blank_row = vec![palette::FLOOR; width];
    let mut tile_indices = vec![0; tiles.cols()];
    let (mut tile_pixels, mut pixels) = (blank_row.clone(), blank_row.clone());
    (0..layout.margin).try_for_each(|_| on_row(&blank_row))?;
    for row in 0..tiles.rows() {
        if width == tiles.cols() {
            style.fill_row(scene, row, &mut tile_pixels);
        } else {
            style.fill_row(scene, row, &mut tile_indices);
            for (col, &index) in tile_indices.iter().enumerate() {
                tile_pixels[layout.tile_pixels(col)].fill(index);
            }
        }
        for y in layout.tile_pixels(row) {
            pixels.copy_from_slice(&tile_pixels);
            if let Some(path) = &path {
                path.draw_row(row, y, &mut pixels);
            }
            markers.draw_row(y, &mut pixels);
            on_row(&pixels)?;
        }
    }
    (0..layout.margin).try_for_each(|_| on_row(&blank_row))
}

/// Returns the odd width in pixels at which a line is visible when the whole image is on a screen.
fn compute_halo_width(width: usize, height: usize) -> usize {
    let longer_side = width.max(height);
    (longer_side / 90).min(longer_side.isqrt() / 4).min(width.min(height) / 10) | 1
}
