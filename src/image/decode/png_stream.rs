//! Decodes a PNG with few colors one row at a time, so that it never exists at a byte per pixel.

use std::cell::Cell;
use std::io::{self, BufReader, Read, Seek};

use super::{MAX_DRAWING_PIXEL_COUNT, check_buffered_size, check_size, has_drawing_size};
use crate::image::ImageError;
use crate::image::color::{Rgb, WHITE, composite_over_white};
use crate::image::indexed::{IndexedImage, NATIVE_PALETTE, Palette, Provenance};

/// Copies what it reads to `bytes` while `is_recording` is set.
struct RecordingReader<'a, R> {
    input: R,
    bytes: &'a mut Vec<u8>,
    is_recording: &'a Cell<bool>,
}

impl<R: Read> Read for RecordingReader<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        if self.is_recording.get() {
            self.bytes.try_reserve(count)?;
            self.bytes.extend(&buffer[..count]);
        }
        Ok(count)
    }
}

/// The decoder requires [`Seek`], but never calls it.
impl<R> Seek for RecordingReader<'_, R> {
    fn seek(&mut self, _: io::SeekFrom) -> io::Result<u64> {
        Err(io::ErrorKind::NotSeekable.into())
    }
}

/// Returns `None` if the image must be decoded in one piece: it is interlaced, may be rotated, or is
/// a drawing with many colors. Then `consumed` holds the bytes that were read from `input`.
pub(super) fn decode(
    input: impl Read,
    consumed: &mut Vec<u8>,
    max_pixel_count: u64,
) -> Result<Option<IndexedImage>, ImageError> {
    let is_recording = Cell::new(true);
    let input = RecordingReader { input, bytes: consumed, is_recording: &is_recording };
    let mut decoder = png::Decoder::new(BufReader::with_capacity(1 << 16, input));
    let header = decoder.read_header_info().map_err(ImageError::from_decoder)?;
    let pixel_count = check_size(header.size(), max_pixel_count)?;
    if header.interlaced {
        check_buffered_size(pixel_count)?;
        return Ok(None);
    }
    let (row_count, col_count) = (header.height as usize, header.width as usize);
    let is_packed = header.color_type.samples() == 1 && header.bit_depth as usize <= 8;
    if !is_packed {
        decoder.set_transformations(png::Transformations::normalize_to_color8());
    }
    let mut reader = decoder.read_info().map_err(ImageError::from_decoder)?;
    is_recording.set(pixel_count <= MAX_DRAWING_PIXEL_COUNT);
    if reader.info().exif_metadata.is_some() && is_recording.get() {
        return Ok(None);
    }
    let is_native = reader.info().palette.as_deref() == Some(NATIVE_PALETTE.as_flattened());
    let provenance = if is_native { Provenance::Native } else { Provenance::Unknown };
    let mut unpacker = is_packed.then(|| Unpacker::new(reader.info()));
    let channel_count = reader.output_color_type().0.samples();

    let mut image = IndexedImage::new(col_count, provenance)?;
    let mut indices = vec![0; (col_count + 8).next_multiple_of(64)];
    while let Some(row) = reader.next_row().map_err(ImageError::from_decoder)? {
        match &mut unpacker {
            Some(unpacker) => unpacker.index_row(row.data(), &mut image.palette, &mut indices),
            None => image.palette.index_row(row.data(), channel_count, &mut indices),
        }
        if image.palette.has_overflowed() && has_drawing_size(row_count, col_count) {
            return Ok(None);
        }
        indices[col_count..].fill(0);
        image.push_row(&indices)?;
    }
    reader.finish().map_err(ImageError::from_decoder)?;
    Ok(Some(image))
}

/// Maps the bytes of a gray or palette PNG to palette indices, which is faster than expanding them
/// to RGB.
struct Unpacker {
    bit_depth: usize,
    /// The color of each sample value.
    colors: Vec<Rgb>,
    /// The palette indices of the pixels in each byte value that has occurred.
    table: [Option<[u8; 8]>; 256],
}

impl Unpacker {
    fn new(info: &png::Info<'_>) -> Self {
        let bit_depth = info.bit_depth as usize;
        let max_value = (1 << bit_depth) - 1;
        let transparency = info.trns.as_deref().unwrap_or_default();
        let palette =
            info.palette.as_deref().filter(|_| info.color_type == png::ColorType::Indexed);
        let to_color = |value: usize| match palette {
            Some(palette) => {
                let [red, green, blue] =
                    palette.as_chunks().0.get(value).copied().unwrap_or_default();
                let alpha = transparency.get(value).copied().unwrap_or(255);
                composite_over_white([red, green, blue, alpha])
            }
            None if transparency.last() == Some(&(value as u8)) => WHITE,
            None => [(value * 255 / max_value) as u8; 3],
        };
        Self { bit_depth, colors: (0..=max_value).map(to_color).collect(), table: [None; 256] }
    }

    /// Overwrites up to 8 `indices` past the end of the row.
    fn index_row(&mut self, bytes: &[u8], palette: &mut Palette, indices: &mut [u8]) {
        let pixels_per_byte = 8 / self.bit_depth;
        for (&byte, col) in bytes.iter().zip((0..).step_by(pixels_per_byte)) {
            let unpacked = self.table[usize::from(byte)].get_or_insert_with(|| {
                std::array::from_fn(|pixel| {
                    let sample = byte << (pixel * self.bit_depth % 8) >> (8 - self.bit_depth);
                    palette.insert(self.colors[usize::from(sample)])
                })
            });
            indices[col..col + 8].copy_from_slice(unpacked);
        }
    }
}
