//! Weights, turn costs, wall budgets and the radius, in each command.

use serde_json::json;

use crate::support::{ROOMS, TestDirectory, run};

/// The cheapest path is DDRR and costs 6. RRDD costs 20.
const MATRIX: &str = "1 9 9\n2 9 1\n1 2 1\n";
/// The shortest path, RRDRDR, has 4 turns. DDDRRRRU has 2.
const STAIRS: &str = "S..##\n.#..#\n.##.E\n.....\n";
/// The path takes 8 steps around the wall, or 4 through it.
const DETOUR: &str = "S.#.E\n..#..\n.....\n";
/// The wall has an opening of one cell and an opening of three.
const OPENINGS: &str = "...#...\nS.....E\n...#...\n...#...\n.......\n.......\n.......\n...#...\n";

#[track_caller]
fn assert_length(flags: &str, maze: &str, expected: &str) {
    run(&format!("solve --format length {flags}"), maze).assert_output(0, &format!("{expected}\n"));
}

#[test]
fn text_and_json_report_the_total_cost() {
    let expected = "Path:\n(1,0) (2,0) (2,1) (2,2) \ntotal steps:4\ntotal cost:6\n";
    run("solve --weights", MATRIX).assert_output(0, expected);
    let result = &run("solve --weights --format json", MATRIX).parse_json_lines()[0];
    assert_eq!(
        [&result["steps"], &result["length"], &result["moves"]],
        [&json!(4), &json!(6), &json!("DDRR")]
    );
    run("solve --weights --format steps", MATRIX).assert_output(0, "4\n");
}

#[test]
fn totals_are_exact() {
    assert_length("--weight a=0.1 --weight b=0.2 --weight c=0.7", "SabcE\n", "2");
    assert_length("--weight a=0", "SaaaE\n", "1");
    assert_length("--weight a=1e18", &format!("S{}E\n", "a".repeat(20)), "20000000000000000001");
    assert_length("--weight a=1e18 --weight b=0.25", "SaE\nbbb\n", "1.75000000");
    // 2 + 2√2 + 1.
    assert_length("--weights --diagonal", MATRIX, "5.82842712");
    assert_length("--weights --diagonal --cost unit", MATRIX, "5");
}

#[test]
fn a_turn_cost_trades_steps_for_turns() {
    run("solve --turn-cost 100 --format moves", STAIRS).assert_output(0, "DDDRRRRU\n");
    assert_length("--turn-cost 100", STAIRS, "208");
    assert_length("--turn-cost 0.25", STAIRS, "7");
    assert_length("--turn-cost 100 --facing right", STAIRS, "308");
    assert_length("--turn-cost 10 --facing left", "S.E\n", "22");
    // One diagonal move, one straight move, and a turn of 45°.
    assert_length("--turn-cost 3 --diagonal", "S..\n..E\n", "3.91421356");
}

#[test]
fn a_wall_budget_breaks_only_the_walls_that_shorten_the_path() {
    assert_length("--break-walls 0", DETOUR, "8");
    for count in ["1", "1000000", "99999999999999999999999"] {
        let result = &run(&format!("solve --break-walls {count} --format json"), DETOUR)
            .parse_json_lines()[0];
        assert_eq!([&result["steps"], &result["broken_walls"]], [&json!(4), &json!([[0, 2]])]);
    }
    run("solve --break-walls 2 --format moves", "S#\n.E\n").assert_output(0, "DR\n");
    run("solve --break-walls 1 --format steps", "S##E\n").assert_output(1, "no path\n");
}

#[test]
fn a_wall_budget_crosses_thin_walls_between_rooms() {
    let result = &run("solve --break-walls 1 --format json", ROOMS).parse_json_lines()[0];
    assert_eq!(
        [&result["moves"], &result["broken_walls"]],
        [&json!("D"), &json!([[[0, 0], [1, 0]]])]
    );
}

#[test]
fn a_radius_closes_narrow_openings() {
    assert_length("--radius 0.9", OPENINGS, "6");
    assert_length("--radius 1", OPENINGS, "14");
    run("solve --radius 2 --format steps", OPENINGS).assert_output(1, "no path\n");
    run("solve --radius 1 --start 1,3", OPENINGS).assert_rejected("--radius");
    run("solve --radius 1", ROOMS).assert_rejected("thin walls");
}

#[test]
fn the_cheapest_pair_of_endpoints_wins() {
    let flags = "solve --weights --start 0,1 --start 1,0 --goal 2,2 --format csv";
    run(flags, MATRIX).assert_output(0, "row,col\n1,0\n2,0\n2,1\n2,2\n");
    assert_length("--weights --start left --goal right", MATRIX, "3");
}

#[test]
fn direction_and_budget_carry_over_a_waypoint() {
    // 3 steps, and a reversal at the waypoint.
    assert_length("--turn-cost 10 --via 0,2", "SE.\n", "23");
    // The budget is kept for the second wall, which has no way around it.
    assert_length("--break-walls 1 --via 0,2", "S#.#E\n...##\n", "6");
    assert_length("--weights --via 0,2", MATRIX, "18");
}

#[test]
fn distances_are_costs() {
    let parse_table = |flags: &str, maze: &str| {
        let output = run(&format!("distances {flags}"), maze);
        assert_eq!(output.code, 0, "{}", output.stderr);
        output.stdout.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(parse_table("--weights", MATRIX), "0 9 16 2 11 7 3 5 6");
    assert_eq!(parse_table("--turn-cost 10", "S.\n.E\n"), "0 1 1 12");
    assert_eq!(parse_table("--weight a=0.5", "SaE\n"), "0 0.50000000 1.50000000");
    assert_eq!(parse_table("--break-walls 1", "S#E\n"), "0 1 2");
}

#[test]
fn queries_and_batches_use_the_costs() {
    let directory = TestDirectory::with_files(&[
        ("matrix.txt", MATRIX),
        ("stairs.txt", STAIRS),
        ("queries.txt", &"0,0 2,2\n2,2 0,1\n".repeat(20)),
    ]);
    let output =
        directory.run("solve matrix.txt --weights --queries queries.txt --format length", "");
    output.assert_output(0, &"6\n15\n".repeat(20));
    let output =
        directory.run("solve stairs.txt --turn-cost 100 --queries - --format length", "0,0 2,4\n");
    output.assert_output(0, "208\n");
    let output = run("solve --turn-cost 100 --format json", format!("{STAIRS}\nS.E\n"));
    let lengths: Vec<_> =
        output.parse_json_lines().iter().map(|result| result["length"].clone()).collect();
    assert_eq!(lengths, [208, 2]);
}

#[test]
fn a_large_grid_has_the_same_cost_in_solve_and_distances() {
    let get_digit =
        |row: usize, col: usize| char::from(b'1' + ((row * row + 7 * col + row * col) % 9) as u8);
    let format_row = |row| (0..90).map(|col| get_digit(row, col)).chain(['\n']).collect::<String>();
    let grid: String = (0..70).map(format_row).collect();
    for flags in ["--weights", "--weights --diagonal", "--weights --turn-cost 2.5"] {
        let distances = run(&format!("distances {flags}"), &grid).stdout;
        assert_length(flags, &grid, distances.split_whitespace().last().unwrap());
    }
}

#[test]
fn check_compares_costs_and_counts_broken_walls() {
    let directory = TestDirectory::with_files(&[
        ("stairs.txt", STAIRS),
        ("detour.txt", DETOUR),
        ("matrix.txt", MATRIX),
    ]);
    for (arguments, answer, expected_verdict) in [
        ("stairs.txt --turn-cost 100", "DDDRRRRU", "optimal"),
        ("stairs.txt --turn-cost 100", "RRDRDR", "longer"),
        ("matrix.txt --weights", "DDRR", "optimal"),
        ("matrix.txt --weights", "RRDD", "longer"),
        ("detour.txt --break-walls 1", "RRRR", "optimal"),
        ("detour.txt --break-walls 1", "RRDRRU", "invalid"),
    ] {
        let output = directory.run(&format!("check --format json {arguments} -"), answer);
        assert_eq!(
            output.parse_json_lines()[0]["verdict"],
            expected_verdict,
            "{arguments} {answer}"
        );
    }
}

#[test]
fn invalid_values_name_their_flag() {
    for flag in ["--turn-cost", "--radius", "--break-walls"] {
        for value in ["-1", "nan", "inf", "ten"] {
            run(&format!("solve {flag} {value}"), DETOUR).assert_rejected(flag);
        }
    }
    run("solve --facing up", DETOUR).assert_rejected("--turn-cost");
}

#[test]
fn unsupported_combinations_are_rejected() {
    for flags in [
        "--search dfs --turn-cost 1",
        "--search dfs --break-walls 1",
        "--search dfs --weight .=2",
        "--count --turn-cost 1",
        "--count --break-walls 1",
        "--collect E --turn-cost 1",
        "--explain --break-walls 1",
    ] {
        let first_flag = flags.split(' ').next().unwrap();
        run(&format!("solve {flags}"), DETOUR).assert_rejected(first_flag);
    }
}

#[test]
fn a_first_row_of_weights_that_matches_the_size_is_ambiguous() {
    let matrix = "3 2\n1 3\n4 1\n2 2\n";
    run("solve --weights -f length", matrix).assert_rejected("may or may not be a row");
    run("solve --weights -f length --skip-lines 1", matrix).assert_output(0, "6\n");
    run("solve --weights -f length --skip-lines 0", matrix).assert_output(0, "7\n");
}
