//! Animates a search as a GIF.
//!
//! A cell's shade encodes when the search visited it, so one image of the finished search contains
//! every frame. Each frame reveals the pixels of one more shade, and the last adds the path.

use std::borrow::Cow;
use std::io::{self, Write};

use ::gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};

use super::error::Error;
use super::layout::PixelLayout;
use super::palette::{self, PaletteIndex};
use super::raster;
use super::scene::{Scene, Shading};
use super::style::Style;
use crate::bfs::Visits;

/// The maximum pixels on a side, which bounds the encoding time.
const MAX_SIDE: usize = 2048;
/// The maximum side without the outer wall of a maze of rooms, which adds up to an eighth.
const MAX_INNER_SIDE: usize = MAX_SIDE - MAX_SIDE / 8;
/// The minimum pixels that downsampling leaves on the short side of a narrow maze.
const MIN_SIDE: usize = 16;
/// Frame durations in hundredths of a second.
const SEARCH_FRAME_DELAY: u16 = 7;
const LAST_FRAME_DELAY: u16 = 200;
/// The index of pixels that keep their color from the previous frame.
const TRANSPARENT: PaletteIndex = palette::COLOR_COUNT;

/// Writes a GIF in which `visits` appear in order, followed by the route. It repeats every five
/// seconds. `scale` is as for [`png()`](super::png()), but no side exceeds 2048 pixels. A source
/// image has too many colors for a GIF, so its walls are drawn instead.
///
/// # Errors
///
/// Fails if memory runs out, or if `out` fails.
pub fn gif(
    out: &mut impl Write,
    scene: &Scene<'_>,
    visits: &Visits,
    scale: usize,
) -> Result<(), Error> {
    let grid = scene.grid();
    let scale = scale.min(MAX_INNER_SIDE / grid.rows().max(grid.cols()).max(1));
    let style = Style::new(PixelLayout::for_cells(grid, scale));
    let scene = Scene { shading: Shading::Explored(visits), ..*scene };
    let (width, search_pixels) = render_downsampled(&Scene { route: None, ..scene }, style)?;
    let (_, final_pixels) = render_downsampled(&scene, style)?;
    write_frames(out, width, &search_pixels, &final_pixels).map_err(|error| match error {
        EncodingError::Io(error) => error.into(),
        error => io::Error::other(error).into(),
    })
}

/// Returns the width and the pixels of `scene`, downsampled to at most [`MAX_SIDE`].
fn render_downsampled(scene: &Scene<'_>, style: Style) -> io::Result<(usize, Vec<PaletteIndex>)> {
    let [width, height] = style.layout.image_size(scene.grid());
    let stride = width.max(height).div_ceil(MAX_SIDE);
    // An even stride would sample only the posts of a lattice.
    let [x_stride, y_stride] = [width, height].map(|side| stride.min(side / MIN_SIDE) | 1);
    let (mut pixels, mut y) = (Vec::new(), 0);
    raster::render_rows(scene, style, &mut |row| {
        if y % y_stride == 0 {
            pixels.extend(row.iter().step_by(x_stride));
        }
        y += 1;
        Ok(())
    })?;
    Ok((width.div_ceil(x_stride), pixels))
}

fn write_frames(
    out: &mut impl Write,
    width: usize,
    search_pixels: &[PaletteIndex],
    final_pixels: &[PaletteIndex],
) -> Result<(), EncodingError> {
    let colors: Vec<u8> = (0..TRANSPARENT).flat_map(palette::get_color).chain([0; 3]).collect();
    let height = search_pixels.len() / width;
    let mut encoder = Encoder::new(out, width as u16, height as u16, &colors)?;
    encoder.set_repeat(Repeat::Infinite)?;
    let mut write_frame = |pixels: Vec<PaletteIndex>, delay: u16| {
        let is_changed = |row: &[PaletteIndex]| row.iter().any(|&index| index != TRANSPARENT);
        let top = pixels.chunks(width).position(is_changed).unwrap_or(0);
        let bottom = pixels.chunks(width).rposition(is_changed).unwrap_or(0) + 1;
        encoder.write_frame(&Frame {
            top: top as u16,
            width: width as u16,
            height: (bottom - top) as u16,
            buffer: Cow::Borrowed(&pixels[top * width..bottom * width]),
            transparent: Some(TRANSPARENT),
            dispose: DisposalMethod::Keep,
            delay,
            ..Frame::default()
        })
    };

    let remove_shade = |&index| if index < palette::FIRST_SHADE { index } else { palette::FLOOR };
    write_frame(search_pixels.iter().map(remove_shade).collect(), SEARCH_FRAME_DELAY)?;
    for shade in palette::FIRST_SHADE..palette::COLOR_COUNT {
        let keep_shade = |&index| if index == shade { shade } else { TRANSPARENT };
        write_frame(search_pixels.iter().map(keep_shade).collect(), SEARCH_FRAME_DELAY)?;
    }
    let keep_change = |(&old, &new)| if old == new { TRANSPARENT } else { new };
    write_frame(
        search_pixels.iter().zip(final_pixels).map(keep_change).collect(),
        LAST_FRAME_DELAY,
    )?;
    encoder.into_inner()?;
    Ok(())
}
