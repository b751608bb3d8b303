//! Decodes image files to pixels, in bounded time and memory.

mod encoding;
mod png_stream;
mod raster;
mod svg;

use std::io::Read;

use image::{ImageFormat, RgbImage};

pub(crate) use encoding::{Encoding, detect_encoding};
pub(crate) use raster::decode_raster;

use super::ImageError;
use super::color::{FREE_GRAY, UNKNOWN_GRAY};
use super::indexed::{IndexedImage, Provenance};
use crate::maze::{MAX_SIDE, OutOfMemory};

/// The maximum size of an image that is decoded in one piece.
const MAX_BUFFERED_PIXEL_COUNT: u64 = 1 << 28;
/// The minimum long side of a drawing.
const MIN_DRAWING_SIDE: usize = 32;
/// The maximum size of a drawing.
pub(super) const MAX_DRAWING_PIXEL_COUNT: u64 = 1 << 26;

pub(super) enum DecodedImage {
    /// It has few colors, or a size at which it cannot be a drawing.
    Indexed(IndexedImage),
    Rgb(RgbImage),
}

/// Returns true if an image of this size may be a drawing. Any other is a pixel grid.
pub(super) fn has_drawing_size(row_count: usize, col_count: usize) -> bool {
    row_count.max(col_count) >= MIN_DRAWING_SIDE
        && row_count as u64 * col_count as u64 <= MAX_DRAWING_PIXEL_COUNT
}

pub(super) fn decode(
    encoding: Encoding,
    mut input: impl Read,
    max_pixel_count: u64,
) -> Result<DecodedImage, ImageError> {
    let mut bytes = Vec::new();
    if encoding == Encoding::Raster(ImageFormat::Png)
        && let Some(image) = png_stream::decode(&mut input, &mut bytes, max_pixel_count)?
    {
        return Ok(DecodedImage::Indexed(image));
    }
    let (image, provenance) = match encoding {
        Encoding::Svg => svg::rasterize(input, max_pixel_count)?,
        Encoding::Raster(format) => (
            raster::decode_to_rgb(format, bytes, input, max_pixel_count)?,
            if format == ImageFormat::Pnm { Provenance::Netpbm } else { Provenance::Unknown },
        ),
    };
    Ok(index_colors(image, provenance)?)
}

/// Returns the pixel count, or an error if it is 0 or exceeds a limit.
fn check_size((width, height): (u32, u32), max_pixel_count: u64) -> Result<u64, ImageError> {
    let (row_count, col_count) = (height as usize, width as usize);
    match u64::from(width) * u64::from(height) {
        0 => Err(ImageError::Empty),
        pixel_count if pixel_count > max_pixel_count || row_count.max(col_count) > MAX_SIDE => {
            Err(ImageError::TooManyCells { row_count, col_count })
        }
        pixel_count => Ok(pixel_count),
    }
}

fn check_buffered_size(pixel_count: u64) -> Result<(), ImageError> {
    let max_pixel_count = MAX_BUFFERED_PIXEL_COUNT;
    if pixel_count > max_pixel_count {
        return Err(ImageError::TooLargeToDecode { pixel_count, max_pixel_count });
    }
    Ok(())
}

fn index_colors(mut image: RgbImage, provenance: Provenance) -> Result<DecodedImage, OutOfMemory> {
    if is_occupancy_grid(&image, provenance) {
        let threshold = UNKNOWN_GRAY.midpoint(FREE_GRAY);
        for pixel in image.as_chunks_mut::<3>().0 {
            *pixel = [if pixel[1] < threshold { UNKNOWN_GRAY } else { FREE_GRAY }; 3];
        }
    }
    let (row_count, col_count) = (image.height() as usize, image.width() as usize);
    let mut indexed = IndexedImage::new(col_count, provenance)?;
    let mut indices = vec![0; col_count.next_multiple_of(64)];
    for row in image.chunks(3 * col_count) {
        indexed.palette.index_row(row, 3, &mut indices);
        if indexed.palette.has_overflowed() && has_drawing_size(row_count, col_count) {
            return Ok(DecodedImage::Rgb(image));
        }
        indexed.push_row(&indices)?;
    }
    Ok(DecodedImage::Indexed(indexed))
}

/// Returns true if the most frequent grays are those of unknown and free cells. This recognizes an
/// occupancy grid with too many grays for a palette. In a Netpbm file either gray is enough.
fn is_occupancy_grid(image: &RgbImage, provenance: Provenance) -> bool {
    let pixels = image.as_chunks::<3>().0;
    let samples = pixels.iter().step_by((pixels.len() >> 16) | 1);
    let min_count = samples.len() / 50;
    let mut histogram = [0_usize; 256];
    for &[red, green, blue] in samples {
        histogram[usize::from(red)] += usize::from(red == green && green == blue);
    }
    let find_mode = |grays: std::ops::RangeInclusive<u8>| {
        let count = |gray: &u8| histogram[usize::from(*gray)];
        grays.max_by_key(count).filter(|gray| count(gray) > min_count)
    };
    let has_unknown = find_mode(100..=230) == Some(UNKNOWN_GRAY);
    let has_free = find_mode(231..=255) == Some(FREE_GRAY);
    if provenance == Provenance::Netpbm { has_unknown || has_free } else { has_unknown && has_free }
}
