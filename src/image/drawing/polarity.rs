//! Evidence for the polarity of a drawing. Whether a path exists is never evidence, because a route
//! along the walls also joins two points.

use std::cmp::Ordering;

use image::RgbImage;

use super::layout::Layout;
use super::markers::Markers;
use crate::image::color::compute_luma;
use crate::image::rectangle::Rectangle;
use crate::image::{Polarity, SpecifiedEndpoints};
use crate::maze::Cell;

/// The sample grid has prime sides, so that it does not alias with the maze.
const SAMPLE_ROW_COUNT: usize = 61;
const SAMPLE_COL_COUNT: usize = 59;
/// A region with a smaller range of luma is blank.
const MIN_CONTRAST: u8 = 40;
/// Walls that cover less than this percentage of the maze are thin.
const MAX_THIN_PERCENT: usize = 36;

/// Classifies pixels as dark or light with one global threshold.
pub(super) struct LumaSamples<'a> {
    image: &'a RgbImage,
    threshold: u8,
    dark_percent: usize,
}

impl<'a> LumaSamples<'a> {
    /// Samples the central 40% of each side, which excludes margins, or 80% if that is blank.
    pub(super) fn new(image: &'a RgbImage) -> Self {
        let mut lumas = Vec::new();
        let mut range = (0, 0);
        for percent in [40, 80] {
            let to_coordinate = |index: usize, count: usize, side: u32| {
                (side as usize * ((100 - percent) * count + 2 * percent * index) / (200 * count))
                    as u32
            };
            lumas = (0..SAMPLE_ROW_COUNT * SAMPLE_COL_COUNT)
                .map(|index| {
                    let x =
                        to_coordinate(index % SAMPLE_COL_COUNT, SAMPLE_COL_COUNT, image.width());
                    let y =
                        to_coordinate(index / SAMPLE_COL_COUNT, SAMPLE_ROW_COUNT, image.height());
                    compute_luma(image.get_pixel(x, y).0)
                })
                .collect();
            lumas.sort_unstable();
            range = (lumas[lumas.len() / 200], lumas[lumas.len() * 199 / 200]);
            if range.1 - range.0 >= MIN_CONTRAST {
                break;
            }
        }
        let threshold =
            if range.1 - range.0 < MIN_CONTRAST / 4 { 128 } else { range.0.midpoint(range.1) };
        let dark_percent = 100 * lumas.partition_point(|&luma| luma < threshold) / lumas.len();
        Self { image, threshold, dark_percent }
    }

    /// Walls usually cover less area than floor.
    pub(super) fn vote_by_area(&self) -> Option<Polarity> {
        if self.dark_percent < MAX_THIN_PERCENT {
            Some(Polarity::Dark)
        } else {
            (100 - self.dark_percent < MAX_THIN_PERCENT).then_some(Polarity::Light)
        }
    }

    /// A specified endpoint is on the floor, and so is a marker that one color surrounds.
    pub(super) fn vote_by_endpoints(
        &self,
        markers: &Markers,
        specified: &SpecifiedEndpoints,
    ) -> Option<Polarity> {
        let unmarked = specified.iter().filter(|&endpoint| !markers.mask.get(endpoint));
        let mut votes = (unmarked.filter_map(|endpoint| self.get_polarity_if_floor(endpoint)))
            .chain(markers.list.iter().filter_map(|marker| self.vote_by_perimeter(marker.bounds)));
        let first = votes.next()?;
        votes.all(|vote| vote == first).then_some(first)
    }

    fn vote_by_perimeter(&self, bounds: Rectangle) -> Option<Polarity> {
        let Rectangle { top_left, bottom_right } = bounds;
        let top_left = Cell::new(top_left.row.saturating_sub(1), top_left.col.saturating_sub(1));
        let bottom_right = Cell::new(bottom_right.row + 1, bottom_right.col + 1);
        let perimeter = Rectangle { top_left, bottom_right }.list_sides().concat();
        [Polarity::Dark, Polarity::Light].into_iter().find(|&polarity| {
            let is_floor = |pixel: &&Cell| self.get_polarity_if_floor(**pixel) == Some(polarity);
            10 * perimeter.iter().filter(is_floor).count() >= 9 * perimeter.len()
        })
    }

    /// Returns the polarity under which `pixel` is floor, or `None` if it is outside the image.
    fn get_polarity_if_floor(&self, pixel: Cell) -> Option<Polarity> {
        let color =
            self.image.get_pixel_checked(pixel.col.try_into().ok()?, pixel.row.try_into().ok()?)?;
        Some(if compute_luma(color.0) < self.threshold { Polarity::Light } else { Polarity::Dark })
    }
}

/// Returns the first of `layouts` whose walls enclose a mostly connected floor, if at least half do.
pub(super) fn find_enclosed_layout(layouts: &[Layout]) -> Option<&Layout> {
    let mut enclosed = layouts.iter().filter(|layout| layout.is_enclosed);
    (2 * enclosed.clone().count() >= layouts.len()).then(|| enclosed.next())?
}

/// The color that encloses the other is the walls. If both do, one is a margin: the one without
/// openings, or else the outer one. Returns both polarities if the outer one is dark, because the
/// light ring inside it may be a corridor.
pub(super) fn vote_by_enclosure(dark: Option<&Layout>, light: Option<&Layout>) -> Vec<Polarity> {
    let (Some(dark), Some(light)) = (dark, light) else {
        return [dark.map(|_| Polarity::Dark), light.map(|_| Polarity::Light)]
            .into_iter()
            .flatten()
            .collect();
    };
    match (dark.openings.is_empty(), light.openings.is_empty()) {
        (true, false) => vec![Polarity::Light],
        (false, true) => vec![Polarity::Dark],
        _ if dark.outside.count_ones() > light.outside.count_ones() => vec![Polarity::Dark],
        _ => vec![Polarity::Dark, Polarity::Light],
    }
}

/// Returns the polarity with the most `votes`, dark if there are none, and `None` for a tie.
pub(super) fn select_majority_polarity(votes: &[Polarity]) -> Option<Polarity> {
    let dark_count = votes.iter().filter(|&&vote| vote == Polarity::Dark).count();
    match (2 * dark_count).cmp(&votes.len()) {
        Ordering::Less => Some(Polarity::Light),
        Ordering::Equal if !votes.is_empty() => None,
        _ => Some(Polarity::Dark),
    }
}
