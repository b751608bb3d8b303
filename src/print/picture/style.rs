//! How a renderer draws a scene.

use super::layout::PixelLayout;
use super::palette::{self, PaletteIndex, Rgb};
use super::scene::{Marker, Scene};

#[derive(Clone, Copy, Debug)]
pub(super) struct Style {
    pub(super) layout: PixelLayout,
    /// Whether to use [`palette::MONOCHROME`], with markers that fill their tiles exactly. The
    /// scene must then have no route, shading or highlights.
    pub(super) is_monochrome: bool,
    pub(super) shows_starts: bool,
    pub(super) shows_goals: bool,
}

impl Style {
    /// Creates the colored style.
    pub(super) fn new(layout: PixelLayout) -> Self {
        Self { layout, is_monochrome: false, shows_starts: true, shows_goals: true }
    }

    pub(super) fn get_color(self, index: PaletteIndex) -> Rgb {
        if self.is_monochrome {
            palette::MONOCHROME[usize::from(index)]
        } else {
            palette::get_color(index)
        }
    }

    /// Returns the colors of all palette indices that `scene` can use.
    pub(super) fn create_palette(self, scene: &Scene<'_>) -> Vec<Rgb> {
        match (self.is_monochrome, scene.uses_gradient()) {
            (true, _) => palette::MONOCHROME.into(),
            (false, true) => (0..palette::COLOR_COUNT).map(palette::get_color).collect(),
            (false, false) => (0..palette::FIRST_SHADE).map(palette::get_color).collect(),
        }
    }

    /// Stores the palette indices of one row of tiles, without the path and the markers.
    pub(super) fn fill_row(self, scene: &Scene<'_>, row: usize, indices: &mut [PaletteIndex]) {
        if self.is_monochrome {
            scene.tiles().unpack_row(row, indices, palette::WALL, palette::FLOOR);
        } else {
            scene.fill_shaded_row(row, indices);
        }
    }

    pub(super) fn visible_markers(self, scene: &Scene<'_>) -> impl Iterator<Item = Marker> {
        scene.markers().filter(move |marker| match marker.color {
            palette::START => self.shows_starts,
            palette::GOAL => self.shows_goals,
            _ => true,
        })
    }
}
