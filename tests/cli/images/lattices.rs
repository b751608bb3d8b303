//! Exact drawings of rooms: polarity, cracks, small markers and faint lines.

use image::{Rgba, RgbaImage};
use serde_json::json;

use super::{draw_symbols, encode_png, solve_image};
use crate::support::run;

const SOLVABLE: [&str; 7] =
    ["#########", "#g  #   #", "### # # #", "#   # # #", "# ### # #", "#     #r#", "#########"];
const MARGIN: usize = 8;

/// Draws the tiles of `rows` with the given widths in pixels. Markers are 2 pixels wide.
fn draw_rooms(rows: &[impl AsRef<str>], wall_width: usize, room_width: usize) -> RgbaImage {
    let list_tiles = |count: usize| -> Vec<(usize, usize)> {
        let get_width = |tile: usize| [wall_width, room_width][tile % 2];
        (0..count).flat_map(|tile| (0..get_width(tile)).map(move |offset| (tile, offset))).collect()
    };
    let cols = list_tiles(rows[0].as_ref().len());
    let is_central = |offset: usize| offset / 2 == room_width / 4;
    let draw_row = |(row, row_offset): (usize, usize)| -> String {
        let draw_pixel =
            |&(col, col_offset): &(usize, usize)| match rows[row].as_ref().as_bytes()[col] {
                symbol if symbol == b'#' || is_central(row_offset) && is_central(col_offset) => {
                    char::from(symbol)
                }
                _ => ' ',
            };
        cols.iter().map(draw_pixel).collect()
    };
    let pixel_rows: Vec<String> = list_tiles(rows.len()).into_iter().map(draw_row).collect();
    draw_symbols(&pixel_rows, 1, MARGIN as u32)
}

fn swap_black_and_white(mut image: RgbaImage) -> RgbaImage {
    for Rgba([red, green, blue, _]) in image.pixels_mut() {
        if red == green && green == blue {
            (*red, *green, *blue) = (!*red, !*green, !*blue);
        }
    }
    image
}

#[test]
fn two_pixel_markers_are_the_endpoints() {
    let result = solve_image(&draw_rooms(&SOLVABLE, 4, 40), "");
    assert_eq!(json!([result["start"], result["goal"]]), json!([[32, 32], [120, 164]]));
}

#[test]
fn light_walls_give_the_same_path_as_dark_walls() {
    for (wall_width, room_width) in [(1, 12), (2, 16), (10, 10)] {
        let image = draw_rooms(&SOLVABLE, wall_width, room_width);
        let expected = run("solve -f moves", encode_png(&image)).stdout;
        assert!(expected.len() > 8 * room_width, "{expected}");
        run("solve -f moves", encode_png(&swap_black_and_white(image)))
            .assert_output(0, &expected)
            .assert_stderr_contains("light");
    }
}

#[test]
fn an_unsolvable_maze_has_no_path_under_either_polarity() {
    let mut rows = SOLVABLE;
    rows[5] = "#   # #r#";
    for (wall_width, room_width) in [(2, 16), (10, 10)] {
        let image = draw_rooms(&rows, wall_width, room_width);
        for image in [image.clone(), swap_black_and_white(image)] {
            run("solve -f steps", encode_png(&image)).assert_output(1, "no path\n");
        }
    }
}

#[test]
fn a_crack_is_not_a_corridor() {
    let mut image = draw_rooms(&SOLVABLE, 4, 16);
    let expected = solve_image(&image, "")["steps"].clone();
    (0..image.width()).for_each(|x| image.put_pixel(x, MARGIN as u32 + 7, Rgba([255; 4])));
    assert_eq!(solve_image(&image, "")["steps"], expected);
}

#[test]
fn a_wall_that_faded_to_gray_is_not_a_shortcut() {
    let mut image = draw_rooms(&SOLVABLE, 1, 11);
    (9..20).for_each(|y| image.put_pixel(32, y, Rgba([160, 160, 160, 255])));
    let output = run("solve", encode_png(&image));
    output.assert_rejected("faint lines");
    assert!(!output.stderr.contains("--wall"), "{}", output.stderr);
}

#[test]
fn the_lines_of_graph_paper_are_floor() {
    let mut image = draw_rooms(&SOLVABLE, 1, 11);
    let expected = solve_image(&image, "")["steps"].clone();
    for (x, y, pixel) in image.enumerate_pixels_mut() {
        if (x % 12 == 8 || y % 12 == 8) && *pixel == Rgba([255; 4]) {
            *pixel = Rgba([160, 160, 160, 255]);
        }
    }
    assert_eq!(solve_image(&image, "")["steps"], expected);
}

#[test]
fn convert_gives_the_rooms_for_any_wall_width() {
    let expected = SOLVABLE.join("\n").replace(' ', ".").replace('g', "S").replace('r', "E") + "\n";
    for (wall_width, room_width) in [(1, 6), (3, 14), (9, 12)] {
        let image = draw_rooms(&SOLVABLE, wall_width, room_width);
        run("convert -f ascii", encode_png(&image)).assert_output(0, &expected);
    }
}
