//! The formats that have thin walls between rooms.

use crate::support::run;

#[track_caller]
fn assert_moves(input: impl AsRef<[u8]>, flags: &str, expected_moves: &str) {
    run(&format!("solve -f moves {flags}"), input).assert_output(0, &format!("{expected_moves}\n"));
}

#[test]
fn line_art_may_have_rooms_of_any_size() {
    assert_moves("+-+-+\n|S  |\n+-+ +\n|E  |\n+-+-+", "", "RDL");
    assert_moves(
        "+----+----+\n|         |\n| S       |\n+----+    +\n| E       |\n+----+----+",
        "",
        "RDL",
    );
    assert_moves("Level 1\n  +--+--+\n  |S   E|\n  +--+--+\nsolved in 1 step\n", "", "R");
}

#[test]
fn damaged_line_art_is_rejected_at_the_damage() {
    run("solve", "+--+--+\n| |S E|\n+--+--+").assert_rejected(":2:2: this does not fit");
    run("solve", "+--+--+\n|S   E|").assert_rejected("no bottom wall");
    run("solve", "|S    |\n+--+  +\n|E    |\n+--+--+").assert_rejected("top wall");
    run("solve", "+--+--+\n|     |\n+--S  +\n|     |\n+--+--+")
        .assert_rejected(":3:4: this does not fit");
    run("solve", "+--+--+\n|S    |\n|  |  |\n+--+--+").assert_rejected(":3:4: this does not fit");
}

#[test]
fn several_room_mazes_get_a_result_each() {
    assert_moves("+-+-+\n|S E|\n+-+-+\n\n+-+-+\n|E S|\n+-+-+\n", "", "R\nL");
    assert_moves("D53\nD56\n\nD3F\nFC7\n", "", "RRD\nRDR");
}

#[test]
fn box_drawing_is_read_between_its_posts() {
    assert_moves("┌───────┐\n│ S     │\n├───╴   │\n│ E     │\n└───────┘", "", "RDL");
    assert_moves("╔═══╗\n║S  ║\n╠═  ║\n║E  ║\n╚═══╝", "", "RDL");
    assert_moves("┏━━━━━┓\n┠───╴ ┃\n┃ ╶─╮ ┃\n┗━━━┷━┛", "--start 0,0 --goal 1,0", "RRDLL");
}

#[test]
fn an_arrow_that_points_inward_is_the_start() {
    assert_moves("┌───┐\n│   ⇨\n│ ──┤\n⇨   │\n└───┘", "", "UR");
    assert_moves("┌───⇨\n⇨ ──┤\n└───┘", "", "UR");
}

#[test]
fn underscores_are_south_walls() {
    assert_moves(" _ _ _\n|_  | |\n|_ _ _|", "", "RDR");
    assert_moves("  _______\n  |_  | |\n  |_____|", "", "RDR");
    assert_moves("   _ _\n| |  _|\n|_ _  |", "", "DRR");
    run("solve", " _ _ _\n|_  | |\n|     |").assert_rejected("no bottom wall");
}

#[test]
fn hex_digits_are_wall_masks() {
    assert_moves("D53\nD56\n\n0,0\n0,1\nEESWW\n", "", "RRDLL");
    assert_moves("d53\nd56\n\n(0, 0)\n(1, 0)\nEESWW\n", "", "RRDLL");
    assert_moves("D53\nD56\n\n0,0\n0,1\n", "--goal 0,1", "R");
    assert_moves("D53\nD56\n", "", "RRD");
}

#[test]
fn damaged_hex_is_rejected_at_the_damage() {
    run("solve", "D53\nD46\n").assert_rejected(":2:2: the rooms 0,1 and 1,1 disagree");
    run("solve", "953\nAF2\nC5z\n").assert_rejected(":2:3: the rooms 1,1 and 1,2 disagree");
    run("solve", "D53\nD5z\n").assert_rejected(":2:3: expected a hex digit");
    run("solve", "D53\nD56\n\n0,0\n").assert_rejected(":4:1: expected an exit");
    run("solve", "D53\nD56\n\n0,0\n7,1\n").assert_rejected(":5:1: the goal 7,1 is outside");
}

#[test]
fn the_path_of_a_hex_file_is_its_answer() {
    run("check", "D53\nD56\n\n0,0\n0,1\nEESWW\n").assert_output(0, "optimal: 5 steps\n");
    run("check", "D53\nD56\n\n0,0\n0,1\nS\n")
        .assert_output(1, "invalid: move 1 to 1,0 hits a wall\n");
}

/// The wall masks of an empty contest maze, in column-major order. The start opens only north.
fn create_contest_masks() -> Vec<u8> {
    let create_mask = |x: u8, y: u8| {
        let is_wall = [y == 15, x == 15 || (x, y) == (0, 0), y == 0, x == 0 || (x, y) == (1, 0)];
        (0..4).map(|side| u8::from(is_wall[side]) << side).sum()
    };
    (0..=255).map(|index: u8| create_mask(index / 16, index % 16)).collect()
}

#[test]
fn a_contest_maze_runs_from_the_bottom_left_to_the_center() {
    let maz = create_contest_masks();
    let format_room = |(index, mask): (usize, &u8)| {
        let [north, east, south, west] = [0, 1, 2, 3].map(|side| mask >> side & 1);
        format!("{} {} {north} {east} {south} {west}\n", index / 16, index % 16)
    };
    let num: String = maz.iter().enumerate().map(format_room).collect();
    let (wall, posts) = ("o---".repeat(16) + "o\n", "o   ".repeat(16) + "o\n");
    let rooms = format!("|{}|\n", " ".repeat(63));
    let line_art =
        format!("{wall}{}|   |{}{wall}", (rooms.clone() + &posts).repeat(15), &rooms[5..]);
    for input in [maz, num.clone().into(), line_art.into()] {
        run("solve -f moves", input)
            .assert_output(0, "URRRRRRRUUUUUU\n")
            .assert_stderr_contains("micromouse");
    }
    run("solve", num.replace("\n3 3 0 0 0 0\n", "\n")).assert_rejected("the room 12,3 is missing");
    run("solve", num.replace("\n3 3 0 0 0 0\n", "\n3 4 0 0 0 0\n")).assert_rejected("listed twice");
}

#[test]
fn markers_follow_the_rules_of_grids() {
    assert_moves("o-o-o\n|o  |\no-o o\n|x  |\no-o-o", "--start o --goal x", "RDL");
    assert_moves("+-+-+\n|@  |\n+-+ +\n|$  |\n+-+-+", "", "RDL");
    assert_moves("+-+-+\n    |\n+-+ +\n|E  |\n+-+-+", "", "RDL");
    assert_moves("+-+-+\n|é  |\n+-+ +\n|ü  |\n+-+-+", "--start ü --goal é", "RUL");
}

const PYAMAZE: &str = "  cell  ,E,W,N,S\r
\"(1, 1)\",1,0,0,0\r
\"(2, 1)\",1,0,0,0\r
\"(1, 2)\",0,1,0,1\r
\"(2, 2)\",0,1,1,0\r
";

#[test]
fn pyamaze_runs_from_the_bottom_right_to_the_top_left() {
    run("solve -f moves", PYAMAZE).assert_output(0, "UL\n").assert_stderr_contains("pyamaze");
    assert_moves(PYAMAZE, "--one-based --start 2,1", "RUL");
    assert_moves("Cell;S;N;W;E\n(1, 1);1;0;0;0\n;;;;\n(2, 1);0;1;0;0\n", "", "U");
}

#[test]
fn damaged_pyamaze_is_rejected() {
    run("solve", PYAMAZE.replace("0,1,1,0", "0,1,0,0")).assert_rejected("0,1 and 1,1 disagree");
    run("solve", PYAMAZE.replace("0,1,1,0", "0,1,2,0")).assert_rejected(":5:1: expected a room");
    run("solve", PYAMAZE.replace("(2, 2)", "(1000, 1000)"))
        .assert_rejected("the room 2,0 is missing");
}

#[test]
fn school_21_has_east_walls_and_then_south_walls() {
    assert_moves("2 2\n0 1\n0 1\n\n1 0\n1 1\n", "--start 0,0 --goal 1,0", "RDL");
    assert_moves("2 3\n1 0 0\n0 1 0\n\n0 0 0\n0 0 0\n", "", "DRURD");
    run("solve --from school21", "2 2\n0 1\n0 1\n\n1 0\n")
        .assert_rejected("4 rows of walls, but there are 3");
    run("solve --from school21", "2 2\n0 1\n0\n").assert_rejected(":3:1: this row has 1 rooms");
}

#[test]
fn every_example_in_the_formats_page_has_the_documented_path() {
    let page = include_str!("../../docs/formats.md").replace("\r\n", "\n");
    let mut example_count = 0;
    for (prose, rest) in page.split("```text\n").zip(page.split("```text\n").skip(1)) {
        let flags = "--start 0,0 --goal 1,2";
        let example = rest.split("```").next().unwrap_or_default();
        assert_moves(example, if prose.contains(flags) { flags } else { "" }, "RDR");
        example_count += 1;
    }
    assert_eq!(example_count, 12);
}
