//! Finds color markers: compact dots, arrows, words and sprites that may show the endpoints.

use fearless_simd::{Level, dispatch};
use image::RgbImage;

use crate::image::color::{MIN_PALE_CHROMA, Rgb, compute_chroma};
use crate::image::components::{Component, Components, Connectivity};
use crate::image::morphology::Kernel;
use crate::image::rectangle::Rectangle;
use crate::maze::{Bitmap, Cell, OutOfMemory};

const MIN_STRONG_CHROMA: u8 = 72;
/// Beside colored walls, a JPEG has specks of the complementary color with less chroma than this.
const MIN_CHROMA_BESIDE_COLORED_WALLS: u8 = 108;
/// A hue with this many blobs is a texture.
const MAX_BLOB_COUNT: usize = 64;
/// A marker's area is at least this fraction of the largest one's. Smaller blobs are noise.
const MIN_AREA_DIVISOR: usize = 12;

const MAX_SPECK_AREA: usize = 32;

/// The indices of the green, blue and red channels. Markers are listed in this order.
const CHANNELS: [usize; 3] = [1, 2, 0];

#[derive(Clone, Copy, Debug)]
pub(super) struct Marker {
    pub(super) center: Cell,
    pub(super) bounds: Rectangle,
    pub(super) is_red: bool,
    /// Whether it is tiny or pale, so that it could be an artifact.
    pub(super) is_faint: bool,
    area: usize,
}

pub(super) struct Markers {
    pub(super) list: Vec<Marker>,
    /// The pixels of markers, which are floor.
    pub(super) mask: Bitmap,
    /// Whether some hue draws the walls or the floor.
    has_colored_structure: bool,
}

impl Markers {
    /// Faint markers are returned only if they complete a pair.
    pub(super) fn find(image: &RgbImage) -> Result<Self, OutOfMemory> {
        let pixels = image.as_chunks::<3>().0;
        let max_chroma = dispatch!(Level::new(), _ => {
            pixels.iter().fold(0, |max, &pixel| compute_chroma(pixel).max(max))
        });
        let find_with_chroma = |min_chroma: u8| {
            let channels = if max_chroma >= min_chroma { &CHANNELS[..] } else { &[] };
            Self::find_in_channels(image, channels, min_chroma)
        };
        let mut markers = find_with_chroma(MIN_STRONG_CHROMA)?;
        if markers.has_colored_structure && !markers.list.is_empty() {
            markers = find_with_chroma(MIN_CHROMA_BESIDE_COLORED_WALLS)?;
        } else if !markers.has_colored_structure && markers.has_no_clear_pair() {
            let pale = find_with_chroma(MIN_PALE_CHROMA)?;
            if pale.list.len() == 2 && !pale.has_colored_structure {
                markers = pale;
            }
        }
        if markers.list.len() != 2 {
            markers.list.retain(|marker| !marker.is_faint);
        }
        Ok(markers)
    }

    /// A pale marker may have a few strong pixels at its edge, which are far smaller than it.
    fn has_no_clear_pair(&self) -> bool {
        self.list.iter().filter(|marker| !marker.is_faint && marker.area > MAX_SPECK_AREA).count()
            < 2
    }

    /// Finds the blobs with at least `min_chroma` whose largest channel is one of `channels`.
    fn find_in_channels(
        image: &RgbImage,
        channels: &[usize],
        min_chroma: u8,
    ) -> Result<Self, OutOfMemory> {
        let (row_count, col_count) = (image.height() as usize, image.width() as usize);
        let long_side = row_count.max(col_count);
        let is_pale = min_chroma < MIN_STRONG_CHROMA;
        let mask = Bitmap::new(row_count, col_count)?;
        let mut markers = Self { list: Vec::new(), mask, has_colored_structure: false };
        for &channel in channels {
            let hue_mask = build_hue_mask(image, channel, min_chroma)?;
            if hue_mask.count_ones() == 0 {
                continue;
            }
            // The dilation joins the letters of a word.
            let letter_gap = long_side / 150;
            let dilated = hue_mask.dilate(Kernel::Disk(letter_gap))?;
            let blobs = Components::new(&dilated, Connectivity::Eight)?;
            if blobs.list.len() >= MAX_BLOB_COUNT
                || blobs.list.iter().any(|blob| is_sprawling(blob, long_side))
                || !is_pale && has_pale_walls(image, channel)?
            {
                markers.has_colored_structure = true;
                if is_pale {
                    break;
                }
                continue;
            }
            for blob in &blobs.list {
                let is_tiny = blob.bounds.long_side() <= 2 * letter_gap + long_side / 200;
                if !is_pale || 2 * blob.area > blob.bounds.area() && !is_tiny {
                    markers.list.push(Marker {
                        center: blobs.find_center(blob),
                        bounds: blob.bounds,
                        is_red: channel == 0,
                        is_faint: is_tiny || is_pale,
                        area: blob.area,
                    });
                }
            }
            markers.mask = markers.mask.union(&hue_mask);
        }
        let max_area = markers.list.iter().map(|marker| marker.area).max().unwrap_or(0);
        markers.list.retain(|marker| MIN_AREA_DIVISOR * marker.area > max_area);
        Ok(markers)
    }
}

fn build_hue_mask(image: &RgbImage, channel: usize, min_chroma: u8) -> Result<Bitmap, OutOfMemory> {
    // A constant channel lets the comparison vectorize.
    #[inline(always)]
    fn has_hue<const CHANNEL: usize>(pixel: &Rgb, min_chroma: u8) -> bool {
        (compute_chroma(*pixel) >= min_chroma)
            & (pixel[CHANNEL] > pixel[(CHANNEL + 1) % 3])
            & (pixel[CHANNEL] >= pixel[(CHANNEL + 2) % 3])
    }
    let (pixels, col_count) = (image.as_chunks::<3>().0, image.width() as usize);
    match channel {
        0 => Bitmap::from_pixels(pixels, col_count, |pixel| has_hue::<0>(pixel, min_chroma)),
        1 => Bitmap::from_pixels(pixels, col_count, |pixel| has_hue::<1>(pixel, min_chroma)),
        _ => Bitmap::from_pixels(pixels, col_count, |pixel| has_hue::<2>(pixel, min_chroma)),
    }
}

/// Returns true if `blob` is too large for a marker in an image with `long_side` pixels.
fn is_sprawling(blob: &Component, long_side: usize) -> bool {
    let max_side = if blob.is_solid() { long_side.max(32) / 2 } else { long_side / 4 };
    blob.bounds.long_side() > max_side
}

/// Returns true if a pale version of the hue forms a network of thin lines. Such walls lose most of
/// their chroma in a JPEG, except at junctions.
fn has_pale_walls(image: &RgbImage, channel: usize) -> Result<bool, OutOfMemory> {
    let long_side = image.width().max(image.height()) as usize;
    let pale = build_hue_mask(image, channel, MIN_PALE_CHROMA)?;
    Ok(Components::new(&pale, Connectivity::Eight)?.list.iter().any(|blob| {
        is_sprawling(blob, long_side)
            && 3 * blob.area < blob.bounds.area()
            && 6 * blob.bounds.short_side() > long_side
    }))
}
