//! Writes a scene as PNG.

use std::io::{self, BufWriter, Write};

use ::png::{BitDepth, ColorType, Compression, Encoder, Writer, chunk};
use flate2::write::ZlibEncoder;
use resvg::tiny_skia::Pixmap;

use super::error::Error;
use super::layout::{PixelLayout, select_layout};
use super::scene::Scene;
use super::style::Style;
use super::{overlay, raster};

const CHUNK_SIZE: usize = 1 << 16;
/// The first byte of a row whose bytes are stored as they are.
const NO_FILTER: [u8; 1] = [0];
/// Images with more pixels use the fastest compression level.
const LARGE_PIXEL_COUNT: usize = 1 << 19;

/// Writes a PNG with `scale` pixels per cell, and at least 2 per room. A maze that was read from a
/// drawing or a photo is drawn over that image.
///
/// # Errors
///
/// Fails if the image would exceed 2^28 pixels and `scale` is not the minimum, if memory runs out,
/// or if `out` fails.
pub fn png(out: &mut impl Write, scene: &Scene<'_>, scale: usize) -> Result<(), Error> {
    let grid = scene.grid();
    let layout = select_layout(grid, scale, |scale| PixelLayout::for_cells(grid, scale))?;
    match overlay::render_overlay(scene, layout.cell_size())? {
        Some(pixmap) => write_rgb_png(out, &pixmap)?,
        None => write_indexed_png(out, scene, Style::new(layout))?,
    }
    Ok(())
}

/// Renders and compresses a row at a time, so memory does not grow with the image's height.
pub(super) fn write_indexed_png(
    out: &mut impl Write,
    scene: &Scene<'_>,
    style: Style,
) -> io::Result<()> {
    let [width, height] = style.layout.image_size(scene.grid());
    let palette = style.create_palette(scene);
    let bit_depth = if palette.len() <= 16 { BitDepth::Four } else { BitDepth::Eight };
    let level = if width * height > LARGE_PIXEL_COUNT { 1 } else { 6 };
    let mut encoder = Encoder::new(out, width as u32, height as u32);
    encoder.set_color(ColorType::Indexed);
    encoder.set_depth(bit_depth);
    encoder.set_palette(palette.as_flattened());

    // `png`'s stream writer calls the compressor twice for each row, which is over ten times slower
    // for a narrow image. So the rows are buffered and compressed here.
    let mut writer = encoder.write_header()?;
    let chunks = BufWriter::with_capacity(CHUNK_SIZE, DataChunkWriter(&mut writer));
    let compressor = ZlibEncoder::new(chunks, flate2::Compression::new(level));
    let mut stream = BufWriter::with_capacity(CHUNK_SIZE, compressor);
    let mut packed_row = vec![0; width.div_ceil(2)];
    raster::render_rows(scene, style, &mut |row| {
        stream.write_all(&NO_FILTER)?;
        if bit_depth == BitDepth::Eight {
            return stream.write_all(row);
        }
        pack_nibbles(row, &mut packed_row);
        stream.write_all(&packed_row)
    })?;
    stream.into_inner().map_err(io::IntoInnerError::into_error)?.finish()?.flush()?;
    Ok(writer.finish()?)
}

/// Writes each buffer as one `IDAT` chunk.
struct DataChunkWriter<'a, W: Write>(&'a mut Writer<W>);

impl<W: Write> Write for DataChunkWriter<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write_chunk(chunk::IDAT, bytes)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Packs two `values` into each byte, the first in the high nibble.
fn pack_nibbles(values: &[u8], packed: &mut [u8]) {
    let (pairs, remainder) = values.as_chunks();
    for (byte, &pair) in packed.iter_mut().zip(pairs) {
        // Shifting the pair as one integer vectorizes well.
        let pair = u16::from_le_bytes(pair);
        *byte = (pair << 4 | pair >> 8) as u8;
    }
    if let [last_value] = remainder {
        packed[pairs.len()] = last_value << 4;
    }
}

fn write_rgb_png(out: &mut impl Write, pixmap: &Pixmap) -> io::Result<()> {
    let (pixels, width) = (pixmap.data().as_chunks::<4>().0, pixmap.width() as usize);
    let is_large = pixels.len() > 2 * LARGE_PIXEL_COUNT;
    let mut encoder = Encoder::new(out, pixmap.width(), pixmap.height());
    encoder.set_color(ColorType::Rgb);
    encoder.set_compression(if is_large { Compression::Fastest } else { Compression::Fast });

    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(CHUNK_SIZE)?;
    let mut rgb_row = vec![[0; 3]; width];
    for rgba_row in pixels.chunks(width) {
        for (rgb, &[red, green, blue, _]) in rgb_row.iter_mut().zip(rgba_row) {
            *rgb = [red, green, blue];
        }
        stream.write_all(rgb_row.as_flattened())?;
    }
    stream.finish()?;
    Ok(writer.finish()?)
}
