//! `generate`.

use std::collections::HashSet;

use serde_json::Value;

use crate::support::run;

const ALGORITHMS: [&str; 4] = ["backtracker", "prim", "wilson", "scatter"];

/// Generates a maze with the metadata of `record` as options, and compares the two.
#[track_caller]
fn assert_reproducible(record: &Value) {
    let mut args = String::from("generate -f json");
    for (key, value) in record.as_object().unwrap() {
        if !["id", "start", "goal", "maze"].contains(&key.as_str()) {
            args +=
                &format!(" --{} {}", key.replace('_', "-"), value.to_string().trim_matches('"'));
        }
    }
    assert_eq!(run(&args, "").parse_json_lines()[0]["maze"], record["maze"], "{args}");
}

fn count_distinct_mazes(records: &[Value]) -> usize {
    records.iter().map(|record| record["maze"].to_string()).collect::<HashSet<_>>().len()
}

/// Users store seeds, so these bytes must never change.
#[test]
fn seeds_give_the_mazes_of_earlier_releases() {
    let algorithms =
        ["backtracker", "prim", "wilson", "wilson --loops 0.3", "scatter", "scatter --density 0.7"];
    let mut records = String::new();
    for algorithm in algorithms {
        records += &run(
            &format!("generate --size 9x14 --seed 42 -n 2 -f json --algorithm {algorithm}"),
            "",
        )
        .stdout;
    }
    records += &run("generate --size 5x61 --seed 42 -f json --algorithm wilson", "").stdout;
    for constraints in ["--ends random --unsolvable 0.5", "--ends farthest --min-steps 40 --unique"]
    {
        records +=
            &run(&format!("generate --size 9x14 --seed 42 -n 2 -f json {constraints}"), "").stdout;
    }
    assert_eq!(records, include_str!("pinned.jsonl").replace('\r', ""));
}

#[test]
fn every_cell_format_reads_back_as_the_same_solvable_maze() {
    for algorithm in ALGORITHMS {
        for (row_count, column_count) in [(1, 3), (3, 1), (4, 4), (5, 2), (3, 9), (6, 8), (21, 65)]
        {
            let args = format!(
                "generate --size {row_count}x{column_count} --algorithm {algorithm} --seed {row_count}"
            );
            let generate_and_solve =
                |format| run("solve --echo", run(&format!("{args} -f {format}"), "").stdout_bytes);
            let expected = generate_and_solve("laby").stdout;
            let grid_lines = expected.lines().take_while(|line| line.len() == 2 * column_count);
            assert_eq!(grid_lines.count(), row_count, "{args}");
            for format in ["ascii", "json", "npy", "png"] {
                generate_and_solve(format).assert_output(0, &expected);
            }
        }
    }
}

#[test]
fn the_metadata_of_a_record_reproduces_its_maze() {
    let args = "generate --size 9x11 --algorithm prim --loops 0.25 --seed 8 -n 5 -f json";
    let records = run(args, "").parse_json_lines();
    assert_eq!(count_distinct_mazes(&records), 5);
    records.iter().for_each(assert_reproducible);
}

#[test]
fn a_random_seed_is_printed() {
    let first_run = run("generate", "");
    let seed = first_run.stderr.split_whitespace().last().unwrap();
    assert_eq!(first_run.stdout.lines().count(), 21);
    run(&format!("generate --seed {seed}"), "").assert_output(0, &first_run.stdout);
}

#[test]
fn invalid_parameters_are_rejected() {
    for (args, expected_message) in [
        ("--size 2x2", "the size 2x2 is too small"),
        ("--size 9x", "expected ROWSxCOLS"),
        ("--size 2000000x3", "the size 2000000x3 is too large"),
        ("--size 100000x100000", "raise it with --max-cells"),
        ("--loops 1.5", "expected a fraction from 0 to 1"),
        ("--density 0.5", "--density requires --algorithm scatter"),
        ("--min-steps 9 --max-steps 8", "--min-steps 9 is greater than --max-steps 8"),
        ("-n 2 -f png", "the png format holds one maze"),
        ("-n 2 -f npy", "the npy format holds one maze"),
    ] {
        run(&format!("generate {args}"), "").assert_rejected(expected_message);
    }
}

#[test]
fn a_batch_satisfies_its_constraints_and_each_record_is_reproducible() {
    for algorithm in ALGORITHMS {
        for ends in ["corners", "random", "farthest"] {
            let args = format!(
                "generate --size 9x11 --seed 3 -n 8 -f json --algorithm {algorithm} --ends {ends} \
                 --min-steps 16 --max-steps 24 --unsolvable 0.25 --unique"
            );
            let generated = run(&args, "");
            let results = run("solve -f json", &generated.stdout).parse_json_lines();
            let step_counts: Vec<u64> =
                results.iter().filter_map(|result| result["steps"].as_u64()).collect();
            assert_eq!((results.len(), step_counts.len()), (8, 6), "{args}: {}", generated.stderr);
            assert!(step_counts.iter().all(|count| (16..=24).contains(count)), "{args}");
            generated.parse_json_lines().iter().for_each(assert_reproducible);
        }
    }
}

#[test]
fn unsatisfiable_constraints_are_reported() {
    run("generate --seed 1 --size 9x9 --min-steps 99", "").assert_rejected("found 12 to");

    // A 2 by 2 grid of rooms has 4 spanning trees, and a depth-first search from one corner has 2.
    for (algorithm, expected_count) in [("wilson", 4), ("backtracker", 2)] {
        let output = run(
            &format!("generate --seed 1 --size 5x5 -n 9 --unique -f json --algorithm {algorithm}"),
            "",
        );
        let records = output.assert_stderr_contains("only duplicate mazes").parse_json_lines();
        assert_eq!(
            (output.code, records.len(), count_distinct_mazes(&records)),
            (2, expected_count, expected_count)
        );
    }
}
