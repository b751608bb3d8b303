//! Exact images as input.

mod decoding;
mod lattices;
mod pixel_grids;
mod round_trip;
mod svg;

use std::io::Cursor;

use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::Value;

use crate::support::run;

/// A maze in which the path around the outside is shorter than the path through it.
const DETOUR: [&str; 5] = ["# #######", "#       #", "####### #", "#       #", "# #######"];

/// Draws each symbol of `rows` as a square of `scale` pixels, in a white `margin`. `#` is black, `g`
/// green, `b` blue, `r` red, `=` gray, `-` transparent, `s` pale green, `e` pale red and a space white.
fn draw_symbols(rows: &[impl AsRef<str>], scale: u32, margin: u32) -> RgbaImage {
    let to_side = |count: usize| count as u32 * scale + 2 * margin;
    let to_index = |pixel: u32| (pixel.wrapping_sub(margin) / scale) as usize;
    RgbaImage::from_fn(to_side(rows[0].as_ref().len()), to_side(rows.len()), |x, y| {
        let row = rows.get(to_index(y)).map(AsRef::as_ref).unwrap_or_default();
        Rgba(match row.as_bytes().get(to_index(x)) {
            Some(b'#') => [0, 0, 0, 255],
            Some(b'g') => [34, 177, 76, 255],
            Some(b'b') => [0, 0, 255, 255],
            Some(b'r') => [237, 28, 36, 255],
            Some(b'=') => [160, 160, 160, 255],
            Some(b's') => [150, 200, 150, 255],
            Some(b'e') => [220, 160, 160, 255],
            Some(b'-') => [0, 0, 0, 0],
            _ => [255; 4],
        })
    })
}

fn encode_image(image: &RgbaImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    match format {
        ImageFormat::Png => image.write_to(&mut bytes, format),
        _ => image::DynamicImage::from(image.clone()).into_rgb8().write_to(&mut bytes, format),
    }
    .unwrap();
    bytes.into_inner()
}

fn encode_png(image: &RgbaImage) -> Vec<u8> {
    encode_image(image, ImageFormat::Png)
}

/// Returns the JSON result of solving `image` with `flags`.
#[track_caller]
fn solve_image(image: &RgbaImage, flags: &str) -> Value {
    let output = run(&format!("solve -f json {flags}"), encode_png(image));
    assert!(output.code < 2, "{}", output.stderr);
    output.parse_json_lines().remove(0)
}
