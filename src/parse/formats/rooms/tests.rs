//! Writes random room mazes in each format, and checks every wall that is read back.

use proptest::prelude::*;

use super::{EAST, NORTH, SOUTH, WEST};
use crate::maze::{Cell, Move};
use crate::parse::{self, Needs, Options};
use crate::testing::create_seeded_config;

/// The wall mask of each room, by row. The outer wall is closed.
type Masks = Vec<Vec<u8>>;

fn generate_masks() -> impl Strategy<Value = Masks> {
    let sizes = (2..6_usize, prop_oneof![2..6_usize, 30..70_usize]);
    sizes.prop_flat_map(|(row_count, col_count)| {
        let walls = prop::collection::vec(any::<[bool; 2]>(), row_count * col_count);
        walls.prop_map(move |walls| {
            let has_east =
                |row: usize, col: usize| col + 1 == col_count || walls[row * col_count + col][0];
            let has_south =
                |row: usize, col: usize| row + 1 == row_count || walls[row * col_count + col][1];
            let get_mask = |row: usize, col: usize| {
                NORTH * u8::from(row == 0 || has_south(row - 1, col))
                    + EAST * u8::from(has_east(row, col))
                    + SOUTH * u8::from(has_south(row, col))
                    + WEST * u8::from(col == 0 || has_east(row, col - 1))
            };
            (0..row_count)
                .map(|row| (0..col_count).map(|col| get_mask(row, col)).collect())
                .collect()
        })
    })
}

/// Concatenates `prefix`, then `wall` or `passage` for the `side` of each of `masks`.
fn format_line(prefix: &str, masks: &[u8], side: u8, wall: &str, passage: &str) -> String {
    let spans: String =
        masks.iter().map(|mask| if mask & side != 0 { wall } else { passage }).collect();
    format!("{prefix}{spans}\n")
}

fn format_line_art(
    masks: &Masks,
    room_width: usize,
    [post, horizontal, vertical]: [&str; 3],
) -> String {
    let blank = " ".repeat(room_width);
    let format_posts = |row: &[u8], side: u8| {
        format_line(
            post,
            row,
            side,
            &(horizontal.repeat(room_width) + post),
            &format!("{blank}{post}"),
        )
    };
    let mut text = format_posts(&masks[0], NORTH);
    for row in masks {
        text +=
            &format_line(vertical, row, EAST, &format!("{blank}{vertical}"), &format!("{blank} "));
        text += &format_posts(row, SOUTH);
    }
    text
}

fn format_underscores(masks: &Masks) -> String {
    let format_room = |mask: &u8| {
        [if mask & SOUTH != 0 { '_' } else { ' ' }, if mask & EAST != 0 { '|' } else { ' ' }]
    };
    let format_row =
        |row: &Vec<u8>| format!("|{}\n", String::from_iter(row.iter().flat_map(format_room)));
    format_line("", &masks[0], NORTH, " _", "") + &String::from_iter(masks.iter().map(format_row))
}

fn format_hex(masks: &Masks) -> String {
    let format_row =
        |row: &Vec<u8>| String::from_iter(row.iter().map(|mask| format!("{mask:X}"))) + "\n";
    masks.iter().map(format_row).collect()
}

fn format_school21(masks: &Masks) -> String {
    let format_matrix = |side: u8| {
        String::from_iter(masks.iter().map(|row| format_line("", row, side, "1 ", "0 ")))
    };
    format!("{} {}\n{}\n{}", masks.len(), masks[0].len(), format_matrix(EAST), format_matrix(SOUTH))
}

/// Returns the pyamaze file and the micromouse `.num` file.
fn format_room_lists(masks: &Masks) -> [String; 2] {
    let (mut pyamaze, mut num) = (String::from("  cell  ,E,W,N,S\n"), String::new());
    let get_flags = |mask: u8| [NORTH, EAST, SOUTH, WEST].map(|side| u8::from(mask & side != 0));
    for col in 0..masks[0].len() {
        for (index, (top_down, bottom_up)) in masks.iter().zip(masks.iter().rev()).enumerate() {
            let [north, east, south, west] = get_flags(!top_down[col]);
            pyamaze += &format!("\"({}, {})\",{east},{west},{north},{south}\n", index + 1, col + 1);
            let [north, east, south, west] = get_flags(bottom_up[col]);
            num += &format!("{col} {index} {north} {east} {south} {west}\n");
        }
    }
    [pyamaze, num]
}

proptest! {
    #![proptest_config(create_seeded_config(48))]

    #[test]
    fn every_format_is_detected_and_keeps_every_wall(masks in generate_masks(), room_width in 1..6_usize) {
        let [pyamaze, num] = format_room_lists(&masks);
        let texts = [
            format_line_art(&masks, room_width, ["+", "-", "|"]),
            format_line_art(&masks, room_width, ["┼", "─", "│"]),
            format_underscores(&masks),
            format_hex(&masks),
            format_school21(&masks),
            pyamaze,
            num,
        ];
        for text in texts {
            let options = Options { needs: Needs::NoEnds, ..Options::default() };
            let maze = parse::read(text.as_bytes(), &options);
            let maze = maze.map_err(|error| TestCaseError::fail(format!("{error}\n{text}")))?;
            let grid = maze.grid();
            let get_mask = |room: Cell| -> u8 {
                let sides = [(Move::Up, NORTH), (Move::Right, EAST), (Move::Down, SOUTH), (Move::Left, WEST)];
                sides.iter().filter(|(step, _)| grid.step(room, *step).is_none()).map(|(_, side)| side).sum()
            };
            let read_row = |row: usize| (0..grid.cols()).map(|col| get_mask(Cell::new(row, col))).collect();
            let actual: Masks = (0..grid.rows()).map(read_row).collect();
            prop_assert_eq!(&actual, &masks, "\n{}", text);
        }
    }
}
