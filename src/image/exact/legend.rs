//! Assigns each color of an exact image to walls, floor or markers.

use crate::image::color::{
    ColorClass, FREE_GRAY, MIN_PALE_CHROMA, Rgb, UNKNOWN_GRAY, compute_chroma, compute_luma,
};
use crate::image::indexed::{IndexedImage, Provenance};
use crate::image::rectangle::Rectangle;
use crate::maze::{Bitmap, OutOfMemory};

/// Colors with a lower luma are dark.
const DEFAULT_LUMA_THRESHOLD: u8 = 128;
/// The minimum difference in luma between walls and floor on the same side of that threshold.
const MIN_CONTRAST: u8 = 32;
/// A color with at most this many pixels does not draw walls.
const MAX_RARE_PIXEL_COUNT: usize = 8;

/// The pixels of each role. A pixel in none of the masks is light.
pub(super) struct Legend {
    pub(super) dark: Bitmap,
    pub(super) starts: Bitmap,
    pub(super) goals: Bitmap,
    /// Whether walls and floor have one color each.
    pub(super) is_bilevel: bool,
    pub(super) is_occupancy_grid: bool,
    /// Whether the start and goal were assigned to two colors that have no such meaning.
    pub(super) has_unconventional_markers: bool,
}

struct ColorEntry {
    color: Rgb,
    pixel_count: usize,
    class: ColorClass,
}

impl ColorEntry {
    fn is_marker(&self) -> bool {
        matches!(self.class, ColorClass::Start | ColorClass::Goal)
    }
}

impl Legend {
    pub(super) fn from_image(image: &IndexedImage) -> Result<Self, OutOfMemory> {
        let mut entries = Vec::new();
        for &color in image.colors() {
            let pixel_count = image.build_mask(|other| other == color)?.count_ones();
            entries.push(ColorEntry { color, pixel_count, class: ColorClass::from_color(color) });
        }
        entries.retain(|entry| entry.pixel_count > 0);
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.pixel_count));

        let has_gray = |gray: u8| entries.iter().any(|entry| entry.color == [gray; 3]);
        let is_occupancy_grid = has_gray(UNKNOWN_GRAY)
            && (has_gray(FREE_GRAY) || image.provenance == Provenance::Netpbm);
        let mut has_unconventional_markers = false;
        if image.provenance != Provenance::Native {
            reclassify_colored_walls(image, &mut entries)?;
            has_unconventional_markers = reclassify_marker_pair(&mut entries);
            let threshold = if is_occupancy_grid {
                UNKNOWN_GRAY.midpoint(FREE_GRAY)
            } else {
                select_luma_threshold(&entries)
            };
            for entry in entries.iter_mut().filter(|entry| !entry.is_marker()) {
                let is_dark = compute_luma(entry.color) < threshold;
                entry.class = if is_dark { ColorClass::Dark } else { ColorClass::Light };
            }
        }
        let build_mask = |class: ColorClass| {
            image.build_mask(|color| {
                entries.iter().any(|entry| entry.color == color && entry.class == class)
            })
        };
        Ok(Self {
            dark: build_mask(ColorClass::Dark)?,
            starts: build_mask(ColorClass::Start)?,
            goals: build_mask(ColorClass::Goal)?,
            is_bilevel: entries.iter().filter(|entry| !entry.is_marker()).count() <= 2,
            is_occupancy_grid,
            has_unconventional_markers,
        })
    }

    pub(super) fn build_light_mask(&self) -> Result<Bitmap, OutOfMemory> {
        Ok(self.dark.complement()?.subtract(&self.starts).subtract(&self.goals))
    }
}

/// A green, blue or red that is far more frequent than the second neutral color draws the walls or
/// the floor, unless it is one compact shape.
fn reclassify_colored_walls(
    image: &IndexedImage,
    entries: &mut [ColorEntry],
) -> Result<(), OutOfMemory> {
    let second_neutral = entries.iter().filter(|entry| !entry.is_marker()).nth(1);
    let max_marker_area =
        second_neutral.map_or(0, |entry| 4 * entry.pixel_count).max(MAX_RARE_PIXEL_COUNT);
    let image_area = image.row_count() * image.col_count();
    for entry in entries.iter_mut().filter(|entry| entry.is_marker()) {
        if entry.pixel_count <= max_marker_area {
            continue;
        }
        let bounds = Rectangle::from_mask(&image.build_mask(|color| color == entry.color)?);
        let is_compact = bounds.is_some_and(|bounds| {
            3 * entry.pixel_count > 2 * bounds.long_side().pow(2) && 2 * bounds.area() <= image_area
        });
        if !is_compact {
            entry.class = ColorClass::Light;
        }
    }
    Ok(())
}

/// Without a red marker, two rare tinted colors mark the endpoints, and the greener is the start.
/// Returns true if there is such a pair.
fn reclassify_marker_pair(entries: &mut [ColorEntry]) -> bool {
    if entries.iter().any(|entry| entry.class == ColorClass::Goal) {
        return false;
    }
    let is_rare_tint = |entry: &ColorEntry| {
        entry.pixel_count <= MAX_RARE_PIXEL_COUNT && compute_chroma(entry.color) >= MIN_PALE_CHROMA
    };
    let mut tinted: Vec<&mut ColorEntry> =
        entries.iter_mut().filter(|entry| entry.is_marker() || is_rare_tint(entry)).collect();
    tinted.sort_by_key(|entry| i16::from(entry.color[0]) - i16::from(entry.color[1]));
    let [start, goal] = &mut tinted[..] else { return false };
    (start.class, goal.class) = (ColorClass::Start, ColorClass::Goal);
    true
}

/// Separates the two most frequent colors if nearly every pixel is on their side of the default
/// threshold, as with gray walls on white. `entries` are in descending order of frequency.
fn select_luma_threshold(entries: &[ColorEntry]) -> u8 {
    let colors = entries.iter().filter(|entry| !entry.is_marker());
    let [first, second, ..] = colors.clone().collect::<Vec<_>>()[..] else {
        return DEFAULT_LUMA_THRESHOLD;
    };
    let is_dark = |entry: &ColorEntry| compute_luma(entry.color) < DEFAULT_LUMA_THRESHOLD;
    let opposite = colors.filter(|entry| is_dark(entry) != is_dark(first));
    let opposite_count: usize = opposite.map(|entry| entry.pixel_count).sum();
    let (first_luma, second_luma) = (compute_luma(first.color), compute_luma(second.color));
    if second.pixel_count > (32 * opposite_count).max(MAX_RARE_PIXEL_COUNT)
        && first_luma.abs_diff(second_luma) >= MIN_CONTRAST
    {
        first_luma.midpoint(second_luma)
    } else {
        DEFAULT_LUMA_THRESHOLD
    }
}
