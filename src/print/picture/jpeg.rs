//! Writes a scene as JPEG.

use std::io::{self, Write};

use jpeg_encoder::{ColorType, Encoder, EncodingError, SamplingFactor};

use super::error::Error;
use super::layout::{PixelLayout, select_layout};
use super::palette::Rgb;
use super::scene::Scene;
use super::style::Style;
use super::{overlay, raster};
use crate::maze::OutOfMemory;

const QUALITY: u8 = 85;
/// The format allows 65535, but libjpeg does not decode more than this.
const MAX_SIDE: usize = 65_500;
/// Smaller images keep their full color resolution, since their lines are thin.
const MIN_SUBSAMPLED_PIXEL_COUNT: usize = 1 << 21;

/// Writes the image of [`png()`](super::png()) as a JPEG, which is much smaller for a photo.
///
/// # Errors
///
/// Fails as `png` does, or if a side would exceed 65,500 pixels.
pub fn jpeg(out: &mut impl Write, scene: &Scene<'_>, scale: usize) -> Result<(), Error> {
    let grid = scene.grid();
    let layout = select_layout(grid, scale, |scale| PixelLayout::for_cells(grid, scale))?;
    let [width, height] = layout.image_size(grid);
    if width.max(height) > MAX_SIDE {
        return Err(Error::TooLargeForJpeg { width, height });
    }
    let (pixels, color_type) = match overlay::render_overlay(scene, layout.cell_size())? {
        Some(pixmap) => (pixmap.take(), ColorType::Rgba),
        None => (render_rgb(scene, Style::new(layout))?.into_flattened(), ColorType::Rgb),
    };
    let is_subsampled = width * height >= MIN_SUBSAMPLED_PIXEL_COUNT;
    let mut encoder = Encoder::new(out, QUALITY);
    encoder.set_sampling_factor(if is_subsampled {
        SamplingFactor::R_4_2_0
    } else {
        SamplingFactor::R_4_4_4
    });
    encoder.encode(&pixels, width as u16, height as u16, color_type).map_err(|error| match error {
        EncodingError::IoError(error) => error.into(),
        error => io::Error::other(error).into(),
    })
}

fn render_rgb(scene: &Scene<'_>, style: Style) -> io::Result<Vec<Rgb>> {
    let [width, height] = style.layout.image_size(scene.grid());
    let palette = style.create_palette(scene);
    let mut pixels = Vec::new();
    pixels.try_reserve_exact(width * height).map_err(OutOfMemory::from)?;
    raster::render_rows(scene, style, &mut |row| {
        pixels.extend(row.iter().map(|&index| palette[usize::from(index)]));
        Ok(())
    })?;
    Ok(pixels)
}
