//! The formats and options of `solve`, on one maze.

use serde_json::json;

use crate::support::{BLOCKED, ROOMS, SMALL, TestDirectory, run};

#[test]
fn each_format_prints_the_path() {
    let directory = TestDirectory::with_files(&[("laby.txt", SMALL)]);
    let json = r#"{"source":"laby.txt","rows":2,"cols":3,"start":[0,0],"goal":[1,2],"solved":true,"steps":3,"moves":"RDR","path":[[0,0],[0,1],[1,1],[1,2]]}"#;
    for (format, expected) in [
        ("text", "Path:\n(0,1) (1,1) (1,2) \ntotal steps:3"),
        ("steps", "3"),
        ("moves", "RDR"),
        ("csv", "row,col\n0,0\n0,1\n1,1\n1,2"),
        ("json", json),
    ] {
        let output = directory.run(&format!("solve laby.txt --format {format}"), "");
        assert_eq!(output.assert_output(0, &format!("{expected}\n")).stderr, "");
    }
}

#[test]
fn each_format_reports_no_path() {
    for format in ["text", "steps", "moves"] {
        run(&format!("solve -f {format}"), BLOCKED).assert_output(1, "no path\n");
    }
    run("solve -f csv", BLOCKED).assert_output(1, "row,col\n");
    let expected = json!({"source": "-", "rows": 1, "cols": 5, "start": [0, 0], "goal": null, "solved": false, "steps": null, "moves": null, "path": null});
    assert_eq!(run("solve -f json", BLOCKED).parse_json_lines(), [expected]);
}

#[test]
fn echo_prints_the_grid_as_the_classic_solver_does() {
    run("solve --echo", "S#\n.E")
        .assert_output(0, "5 1 \n0 8 \n\nPath:\n(1,0) (1,1) \ntotal steps:2\n");
}

#[test]
fn quiet_prints_no_result_or_note() {
    assert_eq!(run("solve -q", "0 0\n0 0").assert_output(0, "").stderr, "");
    assert_eq!(run("solve -q --explain -f csv", BLOCKED).assert_output(1, "").stderr, "");
}

#[test]
fn order_breaks_ties() {
    run("solve -f moves", "5 0\n0 8").assert_output(0, "RD\n");
    run("solve -f moves --order drul", "5 0\n0 8").assert_output(0, "DR\n");
    run("solve -f moves --order LRUD", "8 0 5 0 8").assert_output(0, "LL\n");
    run("solve --order RRUD", SMALL).assert_rejected("each of R, L, U and D");
}

#[test]
fn flags_override_markers() {
    run("solve -f moves --start -1,-1 --goal 0,0", SMALL).assert_output(0, "LUL\n");
    run("solve -f moves --goal 1,1 --goal 0,1", SMALL).assert_output(0, "R\n");
    run("solve --goal 0,0", SMALL).assert_output(0, "Path:\n\ntotal steps:0\n");
}

#[test]
fn a_maze_without_markers_gets_a_note() {
    run("solve -f moves", "1 0 1\n1 0 0\n1 1 1")
        .assert_output(0, "DR\n")
        .assert_stderr_contains("0,1 and goal 1,2 are the two openings");
    run("solve -f moves", "0 0\n-1 0").assert_output(0, "RD\n").assert_stderr_contains("corners");
}

#[test]
fn a_path_under_the_inverse_legend_gets_a_hint() {
    run("solve", "5 1 8").assert_output(1, "no path\n").assert_stderr_contains("--wall 0");
    assert_eq!(run("solve", BLOCKED).stderr, "");
    run("solve", "1 0\n1 1").assert_rejected("--wall 0");
    run("solve --start 0,2", SMALL).assert_rejected("--wall 0");
}

#[test]
fn explain_names_the_closest_cell_and_the_walls() {
    let text =
        "no path\nreachable cells: 2\nclosest to a goal: (0,1)\nwalls to open (2): (0,2) (0,3)\n";
    run("solve --explain", BLOCKED).assert_output(1, text);
    run("solve --explain -f steps", BLOCKED)
        .assert_output(1, "no path\n")
        .assert_stderr_contains("(0,2) (0,3)");
    let rooms = run("solve --explain -f json", "+-+-+\n|S|E|\n+-+-+").parse_json_lines();
    assert_eq!(
        rooms[0]["explain"],
        json!({"reachable": 1, "closest": [0, 0], "walls": [[[0, 0], [0, 1]]]})
    );
    run("solve --explain -f steps", SMALL).assert_output(0, "3\n");
}

#[test]
fn depth_first_follows_the_order_and_warns() {
    run("solve --search dfs -f moves", "5 0\n8 0")
        .assert_output(0, "RDL\n")
        .assert_stderr_contains("may not be the shortest");
    run("solve --search dfs -f steps --order DRUL", "5 0\n8 0").assert_output(0, "1\n");
    run("solve --search dfs", BLOCKED).assert_output(1, "no path\n");
}

#[test]
fn explored_counts_the_cells_visited() {
    run("solve --explored -f steps", SMALL)
        .assert_output(0, "3\n")
        .assert_stderr_contains("visited 4 cells");
    assert_eq!(run("solve --explored -f json", ROOMS).parse_json_lines()[0]["explored"], 4);
}

#[test]
fn a_large_file_has_the_same_path_as_the_reference_bfs() {
    let directory = TestDirectory::with_files(&[]);
    directory.run("generate --size 1501x1501 --loops 0.05 --seed 4 -o big.txt", "");
    // --explored runs the reference BFS.
    let expected = directory.run("solve --explored --order ULDR", directory.read("big.txt"));
    assert!(expected.stdout.len() > 30_000);
    directory.run("solve big.txt --order ULDR", "").assert_output(0, &expected.stdout);
}

#[test]
fn solve_is_the_default_command() {
    let directory = TestDirectory::with_files(&[("laby.txt", SMALL), ("plain", SMALL)]);
    for args in ["laby.txt -f moves", "-f moves plain", "plain -f moves", "--xy -f moves"] {
        directory.run(args, SMALL).assert_output(0, "RDR\n");
    }
    directory.run("slove laby.txt", "").assert_rejected("unrecognized subcommand 'slove'");
}

#[test]
fn cells_are_read_and_printed_in_one_notation() {
    let directory = TestDirectory::with_files(&[("maze", SMALL)]);
    directory.run("solve maze --xy -f csv", "").assert_output(0, "x,y\n0,0\n1,0\n1,1\n2,1\n");
    directory
        .run("solve maze --one-based --start 2,2", "")
        .assert_output(0, "Path:\n(2,3) \ntotal steps:1\n");
    directory
        .run("solve maze --xy --one-based --goal -1,-1 --start 2,1 -f moves", "")
        .assert_output(0, "DR\n");
    directory.run("solve maze --xy --start 2,0", "").assert_rejected("the start 2,0 is a wall");
    directory
        .run("solve maze --one-based --start 0,0", "")
        .assert_rejected("the start 0,0 is outside");
    directory.run("solve maze --xy --queries - -f moves", "1,0 2,1").assert_output(0, "DR\n");
    directory
        .run("check maze - --xy", "(1,0) (1,1) (2,1)\nRR")
        .assert_output(1, "optimal: 3 steps\ninvalid: move 2 to 2,0 hits a wall\n");
    let record = run(
        "solve --xy --one-based -f json",
        r#"{"maze": "000", "start": [0, 0], "goal": [0, 2]}"#,
    )
    .parse_json_lines();
    assert_eq!(record[0]["path"], json!([[1, 1], [2, 1], [3, 1]]));
}
