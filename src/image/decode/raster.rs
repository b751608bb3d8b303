//! Decodes a raster image in one piece, with the `image` crate.

use std::io::{Cursor, Read};

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits, RgbImage};

use super::{check_buffered_size, check_size};
use crate::image::ImageError;
use crate::image::color::{Rgb, composite_over_white};
use crate::maze::{OutOfMemory, allocate_zeroed};

/// The bytes that are read before the header has stated the image's size.
const MAX_HEADER_LENGTH: u64 = 16 << 20;
/// No format needs more. A text PPM with 16-bit samples needs 18.
const MAX_BYTES_PER_PIXEL: u64 = 24;

/// Decodes the raster image in `bytes`, in its own color type and with its EXIF orientation applied.
/// The size is checked against `max_pixel_count` before any pixels are allocated.
pub(crate) fn decode_raster(
    bytes: &[u8],
    max_pixel_count: u64,
) -> Result<DynamicImage, ImageError> {
    let format = image::guess_format(bytes).map_err(|_| ImageError::UnknownFormat)?;
    let pixel_count = read_pixel_count(format, bytes, max_pixel_count)?;
    let is_truncated = match format {
        ImageFormat::Jpeg => !has_jpeg_end_marker(bytes),
        ImageFormat::Pnm => 8 * (bytes.len() as u64) < pixel_count,
        _ => false,
    };
    if is_truncated {
        return Err(ImageError::from_decoder("unexpected end of file"));
    }
    let mut decoder = create_decoder(format, bytes)?;
    // This bounds buffers whose size is not the image's, such as that of a GIF frame.
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(2 * decoder.total_bytes() + MAX_HEADER_LENGTH);
    decoder.set_limits(limits).map_err(ImageError::from_decoder)?;
    let orientation = decoder.orientation().map_err(ImageError::from_decoder)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(ImageError::from_decoder)?;
    image.apply_orientation(orientation);
    Ok(image)
}

/// Decodes the file that begins with `bytes` and continues in `input`.
pub(super) fn decode_to_rgb(
    format: ImageFormat,
    mut bytes: Vec<u8>,
    mut input: impl Read,
    max_pixel_count: u64,
) -> Result<RgbImage, ImageError> {
    input.by_ref().take(MAX_HEADER_LENGTH).read_to_end(&mut bytes)?;
    let pixel_count = read_pixel_count(format, &bytes, max_pixel_count)?;
    input.take(MAX_BYTES_PER_PIXEL * pixel_count).read_to_end(&mut bytes)?;
    let image = decode_raster(&bytes, max_pixel_count)?;
    drop(bytes);
    if !image.color().has_alpha() {
        return Ok(image.into_rgb8());
    }
    let image = image.into_rgba8();
    Ok(remove_alpha(image.dimensions(), &image)?)
}

/// Composites the RGBA `samples` over white.
pub(super) fn remove_alpha(
    (width, height): (u32, u32),
    samples: &[u8],
) -> Result<RgbImage, OutOfMemory> {
    let mut pixels: Vec<Rgb> = allocate_zeroed(samples.len() / 4)?;
    for (pixel, &rgba) in pixels.iter_mut().zip(samples.as_chunks().0) {
        *pixel = composite_over_white(rgba);
    }
    RgbImage::from_raw(width, height, pixels.into_flattened()).ok_or(OutOfMemory)
}

fn read_pixel_count(
    format: ImageFormat,
    bytes: &[u8],
    max_pixel_count: u64,
) -> Result<u64, ImageError> {
    let pixel_count = check_size(create_decoder(format, bytes)?.dimensions(), max_pixel_count)?;
    check_buffered_size(pixel_count)?;
    Ok(pixel_count)
}

fn create_decoder(format: ImageFormat, bytes: &[u8]) -> Result<impl ImageDecoder, ImageError> {
    ImageReader::with_format(Cursor::new(bytes), format)
        .into_decoder()
        .map_err(ImageError::from_decoder)
}

/// Returns true if an end-of-image marker follows the first scan. The decoder would fill a truncated
/// JPEG with gray. Earlier segments may hold a thumbnail, and a video may follow the marker.
fn has_jpeg_end_marker(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    let mut rest = bytes.get(2..).unwrap_or_default();
    while let [0xff, marker, high, low, ..] = *rest
        && marker != START_OF_SCAN
    {
        let is_padding = marker == 0xff;
        let length = if is_padding { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
        rest = rest.get(length..).unwrap_or_default();
    }
    memchr::memmem::find(rest, b"\xff\xd9").is_some()
}
