//! Which cells become the starts and the goals.

use crate::support::{TestDirectory, run};

/// Between the corners the path is RRDD.
const UNMARKED: &str = "...\n##.\n...\n";
/// Has an opening in the top, left and right sides.
const THREE_EXITS: &str = "####.##\n#.....#\n..S#...\n#######\n";

#[track_caller]
fn assert_moves(input: &str, flags: &str, expected_moves: &str) {
    run(&format!("solve -f moves {flags}"), input).assert_output(0, &format!("{expected_moves}\n"));
}

#[test]
fn the_nearest_of_several_starts_wins() {
    assert_moves("S...E.S", "--start S", "LL");
    assert_moves("......E", "--start 0,0 --start 0,3", "RRR");
    run("solve -f csv --start S", "S...E.S").assert_output(0, "row,col\n0,6\n0,5\n0,4\n");
    run("solve", "S...E.S").assert_rejected("a second start at 0,6, after 0,0");
}

#[test]
fn a_side_stands_for_its_open_cells() {
    assert_moves(THREE_EXITS, "--goal border", "LL");
    assert_moves(THREE_EXITS, "--goal top", "URRU");
    assert_moves(THREE_EXITS, "--start right --goal top", "LLUU");
    run("solve -f moves --goal bottom", THREE_EXITS).assert_output(1, "no path\n");
    run("solve -f moves --start bottom --goal top", THREE_EXITS).assert_output(1, "no path\n");
    run("distances --start bottom", THREE_EXITS).assert_rejected("`bottom` has no open cell");
}

#[test]
fn a_side_of_goals_excludes_the_starts() {
    assert_moves(THREE_EXITS, "--start 0,4 --goal border", "DRDR");
    run("solve -f moves --start border --goal border", THREE_EXITS).assert_output(1, "no path\n");
}

#[test]
fn closest_moves_a_blocked_start_to_the_nearest_open_cell() {
    run("solve -f moves --closest --start 0,1", "###..E")
        .assert_output(0, "RR\n")
        .assert_stderr_contains("0,1 is blocked, so the nearest open cell is used: 0,3");
    // Of two equally near cells, only the second is connected to the goal.
    assert_moves(".#..E", "--closest --start 0,1", "RR");
    run("solve --closest --start 0,9", "###..E").assert_rejected("outside the 1x6 grid");
}

#[test]
fn an_endpoint_on_a_wall_suggests_closest() {
    run("solve --goal 0,2", "S.#")
        .assert_rejected("the goal 0,2 is a wall")
        .assert_stderr_contains("--closest");
}

#[test]
fn endpoints_are_validated_after_the_radius() {
    run("solve --radius 1", "#S..E")
        .assert_rejected("the start 0,1 is within the radius")
        .assert_stderr_contains("--radius");
    assert_moves("#S..E", "--radius 1 --closest", "RR");
    assert_moves("#S.S.E", "--radius 1 --start S", "RR");
    // The radius closes one of three openings, which must not make the other two the endpoints.
    run("solve --radius 1", "#.#...#\n#.....#\n#######\n")
        .assert_rejected("neither exactly two openings");
}

#[test]
fn labels_declare_endpoints() {
    for header in
        ["src: 0,1\ndest: 2,0", "startPoint = [0, 1]\nendPoint = [2, 0]", "From (0,1) to (2,0)"]
    {
        assert_moves(&format!("{header}\n{UNMARKED}"), "--goal 2,0", "RDDLL");
    }
}

#[test]
fn text_that_may_declare_an_endpoint_rules_out_the_corners() {
    for (header, message) in [
        ("The robot is at (0, 1)", "may declare an endpoint"),
        ("start row 0, column 1", "may declare an endpoint"),
        ("start: 2,2", "declares the start 2,2 but not the other endpoint"),
        ("start: 0,0\ngoal: (2,2) or (0,1)", "the goal 0,1, which conflicts with the goal 2,2"),
    ] {
        let input = format!("{header}\n{UNMARKED}");
        run("solve", &input).assert_rejected(message);
        assert_moves(&input, "--start 0,1 --goal 2,0", "RDDLL");
    }
}

#[test]
fn only_a_ros_map_takes_fractions() {
    run("solve --start 0.5,0 --goal 2,2", UNMARKED)
        .assert_rejected("the start 0.5,0 is not a cell");
}

#[test]
fn a_version_0_scenario_has_no_map_size() {
    let directory = TestDirectory::with_files(&[("maze", UNMARKED)]);
    for scenario in
        ["0\tmaze.map\t1\t0\t0\t2\t5\n", "version 0\n0\tmy own maze.map\t1\t0\t0\t2\t5\n"]
    {
        directory.run("solve maze --queries - -f moves", scenario).assert_output(0, "RDDLL\n");
    }
    directory
        .run("solve maze --queries -", "0 1 1 0 0 2 5\n")
        .assert_stderr_contains(":1:1: not a query");
}
