//! Raster formats, and files that are truncated or too large.

use image::ImageFormat;
use png::{BitDepth, ColorType};
use serde_json::json;

use super::{DETOUR, draw_symbols, encode_image};
use crate::support::run;

const FORMATS: [ImageFormat; 6] = [
    ImageFormat::Png,
    ImageFormat::Bmp,
    ImageFormat::Pnm,
    ImageFormat::Gif,
    ImageFormat::Jpeg,
    ImageFormat::WebP,
];

/// Empty `samples` give a header with no valid image data.
fn encode_gray_png((width, height): (u32, u32), depth: BitDepth, samples: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(ColorType::Grayscale);
    encoder.set_depth(depth);
    let mut writer = encoder.write_header().unwrap();
    match samples {
        [] => writer.write_chunk(png::chunk::IDAT, &[0]).unwrap(),
        _ => writer.write_image_data(samples).unwrap(),
    }
    drop(writer);
    bytes
}

#[test]
fn every_format_gives_the_path_through_the_maze() {
    for format in FORMATS {
        let bytes = encode_image(&draw_symbols(&DETOUR, 9, 12), format);
        let result = run("solve -f json", bytes).parse_json_lines().remove(0);
        let actual = json!([result["start"], result["goal"], result["steps"]]);
        assert_eq!(actual, json!([[12, 25], [56, 25], 44 + 2 * 50]), "{format:?}");
    }
}

#[test]
fn a_truncated_file_is_an_error() {
    for format in FORMATS {
        let bytes = encode_image(&draw_symbols(&DETOUR, 9, 12), format);
        run("solve", &bytes[..bytes.len() * 4 / 5]).assert_rejected("truncated or corrupt");
    }
}

#[test]
fn a_huge_size_is_rejected_before_decoding() {
    let encode_header = |size| encode_gray_png(size, BitDepth::One, &[]);
    run("solve", encode_header((100_000, 100_000))).assert_rejected("--max-cells");
    run("solve", encode_header((2_000_000, 1))).assert_rejected("columns");
    run("solve", "P5\n60000 60000\n255\n").assert_rejected("has 3600000000 pixels");
}

#[test]
fn a_gif_frame_larger_than_its_screen_is_not_allocated() {
    let screen = b"GIF89a\x02\0\x02\0\x80\0\0\0\0\0\xff\xff\xff";
    let frame = b",\0\0\0\0\x60\xea\x60\xea\0\x02\x02D\x01\0;";
    run("solve", [&screen[..], frame].concat()).assert_rejected("limit");
}

#[test]
fn gray_pngs_of_every_depth_are_read() {
    for (depth, samples) in [
        (BitDepth::One, &[0b1101_0000][..]),
        (BitDepth::Two, &[0b1110_0111]),
        (BitDepth::Four, &[0xf9, 0x6f]),
        (BitDepth::Eight, &[255, 130, 120, 205]),
        (BitDepth::Sixteen, &[255, 0, 130, 0, 120, 255, 205, 0]),
    ] {
        let bytes = encode_gray_png((4, 1), depth, samples);
        run("distances --start 0,0", bytes).assert_output(0, "0 1 # .\n");
    }
}

#[test]
fn netpbm_headers_may_have_comments_and_any_key_order() {
    let pam = b"P7\nMAXVAL 255\n# note\nDEPTH 1\nHEIGHT 1\nTUPLTYPE GRAYSCALE\nWIDTH 3\nENDHDR\n\xff\0\xff";
    for bytes in [&pam[..], b"P2 # note\n3 # width\n1\n255\n255 0 255\n", b"P1\n3 1\n010\n"] {
        run("distances --start 0,0", bytes).assert_output(0, "0 # .\n");
    }
}

#[test]
fn unknown_cells_of_an_occupancy_grid_are_walls() {
    run("distances --start 0,0", b"P5 3 1 255\n\xfe\xcd\xfe").assert_output(0, "0 # .\n");
    // The single unknown cell is in the wall of column 20, which ends above the last row.
    let mut samples = [[254; 40]; 40];
    samples[..39].iter_mut().for_each(|row| row[20] = 0);
    samples[0][20] = 205;
    let bytes = [b"P5 40 40 255\n", samples.as_flattened()].concat();
    run("solve --start 0,19 --goal 0,21 -f steps", &bytes).assert_output(0, "80\n");
    run("solve", &bytes).assert_rejected("--start");
}
