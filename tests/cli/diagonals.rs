//! `--diagonal`, and `--queries` with its index.

use crate::support::{ROOMS, TestDirectory, run};

const CENTER_WALL: &str = "S...\n.#..\n...E";

#[test]
fn each_rule_and_cost_has_its_length() {
    for (maze, flags, steps, length) in [
        (CENTER_WALL, "--diagonal", "4", "4.41421356"),
        (CENTER_WALL, "--diagonal=corner", "3", "3.82842712"),
        (CENTER_WALL, "--diagonal --cost unit", "4", "4"),
        (CENTER_WALL, "", "5", "5"),
        ("S#\n#E", "--diagonal=corner", "no path", "no path"),
        ("S#\n#E", "--diagonal=always", "1", "1.41421356"),
        ("S....\n.....\n....E", "--diagonal", "4", "4.82842712"),
        ("E....\n..S..\nE...E", "--diagonal", "2", "2.41421356"),
    ] {
        let get_stdout = |format: &str| run(&format!("solve {flags} -f {format}"), maze).stdout;
        assert_eq!(
            [get_stdout("steps"), get_stdout("length")],
            [steps, length].map(|line| format!("{line}\n")),
            "{flags}"
        );
    }
    run("solve --diagonal --cost unit -f moves", "S...E\n.....").assert_output(0, "R R R R\n");
    run("solve --diagonal", ROOMS).assert_rejected("no move can be diagonal");
    run("solve --cost unit", CENTER_WALL).assert_rejected("--diagonal");
}

#[test]
fn every_output_shows_diagonal_moves() {
    let maze = "S..\n..E";
    let line = &run("solve --diagonal -f json", maze).parse_json_lines()[0];
    assert_eq!((line["moves"].as_str(), line["length"].as_f64()), (Some("DR R"), Some(2.41421356)));
    run("solve --diagonal", maze).assert_output(0, "Path:\n(1,1) (1,2) \ntotal steps:2\n");
    run("solve --diagonal -f picture", "...E\n....\nS...")
        .assert_output(0, "    → G\n  ↗\nS\ntotal steps:3\n");
    assert!(run("solve --diagonal -f svg", maze).stdout.contains("M0 0l1 1h1"));
    run("distances --diagonal -f csv", maze).assert_output(0, "0,1,2\n1,1.41421356,2.41421356\n");
    run("distances --diagonal --cost unit", maze).assert_output(0, "0 1 2\n1 1 2\n");
}

#[test]
fn check_reads_diagonal_moves_and_compares_lengths() {
    let directory =
        TestDirectory::with_files(&[("maze", "S....\n.....\n....E"), ("center-wall", CENTER_WALL)]);
    let correct_answers = "DR DR R R\ndown-right, right, right, down-right\nE SE SE E\n↘→↘→\n(1,1) (1,2) (1,3) (2,4)\n";
    directory
        .run("check maze - --diagonal", correct_answers)
        .assert_output(0, &"optimal: 4 steps, length 4.82842712\n".repeat(5));
    directory
        .run("check maze - --diagonal", "DR UR DR DR")
        .assert_output(1, "longer: length 5.65685425, but the shortest path has 4.82842712\n");
    directory
        .run("check maze - --diagonal --cost unit", "DR UR DR DR")
        .assert_output(0, "optimal: 4 steps, length 4\n");
    directory
        .run("check center-wall - --diagonal", "R DR DR")
        .assert_output(1, "invalid: move 2 to 1,2 cuts a corner\n");
}

const OPEN_MAP: &str = "type octile\nheight 2\nwidth 2\nmap\n..\n..\n";
const CORRECT_SCENARIO: &str = "version 1\n0\tmap\t2\t2\t0\t0\t1\t1\t1.41421\n";

#[test]
fn a_scenario_length_that_disagrees_is_a_failure() {
    let directory = TestDirectory::with_files(&[("map", OPEN_MAP)]);
    let solve =
        |scenario: &str| directory.run("solve map --queries - --diagonal -f length", scenario);
    solve(CORRECT_SCENARIO)
        .assert_output(0, "1.41421356\n")
        .assert_stderr_contains("1 of 1 lengths agree");
    solve(&format!("{CORRECT_SCENARIO}0\tmap\t2\t2\t0\t0\t1\t0\t2\n"))
        .assert_output(1, "1.41421356\n1\n")
        .assert_stderr_contains(":3: the length is 1, but the scenario gives 2")
        .assert_stderr_contains("1 of 2 lengths agree");
}

#[test]
fn scenario_lengths_are_not_compared_under_other_move_rules() {
    let directory = TestDirectory::with_files(&[("map", OPEN_MAP)]);
    for (flags, expected) in
        [("", "2\n"), ("--diagonal --cost unit", "1\n"), ("--turn-cost 5", "7\n")]
    {
        directory
            .run(&format!("solve map --queries - -f length {flags}"), CORRECT_SCENARIO)
            .assert_output(0, expected)
            .assert_stderr_contains("lengths are for diagonal moves");
    }
}

#[test]
fn a_long_stream_of_queries_matches_separate_searches() {
    let endpoints =
        (0..4).map(|index| (format!("{},1", 24 * index + 1), format!("99,{}", 99 - 20 * index)));
    let queries: String =
        endpoints.clone().map(|(start, goal)| format!("{start} {goal}\n")).collect();
    for recipe in ["--loops 0.2", "--algorithm wilson"] {
        let directory = TestDirectory::with_files(&[]);
        directory
            .run(&format!("generate --size 101x101 --seed 5 {recipe} -o maze"), "")
            .assert_output(0, "");
        for flags in
            ["-f steps", "-f moves", "-f length --diagonal=corner", "-f moves --diagonal=corner"]
        {
            let solve_separately = |(start, goal)| {
                let output =
                    directory.run(&format!("solve maze --start {start} --goal {goal} {flags}"), "");
                assert_eq!((output.code, output.stdout.lines().count()), (0, 1));
                output.stdout
            };
            let expected: String = endpoints.clone().map(solve_separately).collect();
            directory
                .run(&format!("solve maze --queries - {flags}"), queries.repeat(100))
                .assert_output(0, &expected.repeat(100));
        }
    }
}
