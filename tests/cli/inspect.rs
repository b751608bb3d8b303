//! `maze-bfs inspect`.

use serde_json::json;

use crate::support::{BINARY, ROOMS, TestDirectory, run, run_with_stdin};

const TITLED: &str = "Level one\n2 3\n0,0,1\n1,0,0\n";

#[test]
fn the_report_lists_the_layout_the_symbols_and_the_endpoints() {
    let expected = "\
format      grid
size        2x3 cells (rows x columns)
skip-lines  2
delimiter   ,
skipped     line 1 (text): Level one
skipped     line 2 (numbers): 2 3
symbol      `0`   open  4 cells
symbol      `1`   wall  2 cells
start       0,0 (the top left and bottom right corners)
goal        1,2 (the top left and bottom right corners)
flags       --from grid --skip-lines 2 --delimiter , --wall 1 --open 0 --start 0,0 --goal 1,2
";
    run("inspect", TITLED).assert_output(0, expected);
}

#[test]
fn json_has_the_same_facts() {
    let report = &run("inspect -f json --one-based", TITLED).parse_json_lines()[0];
    assert_eq!(report["format"], "grid");
    assert_eq!([&report["rows"], &report["cols"]], [2, 3]);
    assert_eq!(report["layout"]["delimiter"], ",");
    assert_eq!(report["skipped_lines"][0], json!({"line": 1, "role": "text", "text": "Level one"}));
    assert_eq!(report["symbols"][1], json!({"symbol": "1", "count": 2, "role": "wall"}));
    assert_eq!(
        report["goal"],
        json!({"cells": [[2, 3]], "rule": "the top left and bottom right corners"})
    );
}

#[test]
fn a_grid_without_endpoints_has_a_report_but_no_flags() {
    let map = "type octile\nheight 1\nwidth 2\nmap\n.@\n";
    let report = &run("inspect -f json", map).parse_json_lines()[0];
    assert_eq!((&report["format"], &report["start"]), (&json!("moving-ai"), &json!(null)));
    run("inspect -f flags", map).assert_rejected("no markers");
}

#[test]
fn an_ambiguous_input_lists_each_candidate_and_exits_2() {
    let output = run("inspect -f json", "S7E\n.7.\n.#.\n...\n");
    assert_eq!(output.code, 2);
    let candidates = output.parse_json_lines()[0]["candidates"].as_array().unwrap().clone();
    let mut step_counts: Vec<u64> =
        candidates.iter().map(|candidate| candidate["steps"].as_u64().unwrap()).collect();
    step_counts.sort_unstable();
    assert_eq!(step_counts, [2, 8]);
}

#[test]
fn each_maze_of_a_stream_gets_a_report() {
    let stream = "{\"maze\": [\"S.E\"]}\n{\"maze\": 1}\n{\"maze\": [\"S\", \"E\"]}\n";
    let reports = run("inspect -f json", stream).parse_json_lines();
    let rows: Vec<Option<u64>> = reports.iter().map(|report| report["rows"].as_u64()).collect();
    assert_eq!(rows, [Some(1), None, Some(2)]);
    assert!(reports[1]["error"].as_str().unwrap().contains("must be a 2-D array"));
    run("inspect -f flags", stream).assert_rejected("several mazes");
}

#[test]
fn an_image_has_a_report_but_no_flags() {
    let image = run("convert -f png", "#####\n#S.E#\n#####\n").stdout_bytes;
    assert_eq!(run("inspect -f json", &image).parse_json_lines()[0]["image"]["polarity"], "dark");
    run("inspect -f flags", &image).assert_rejected("--format flags is for a maze of text");
}

/// Splits flags that are quoted for a POSIX shell.
fn split_shell_words(line: &str) -> Vec<String> {
    let (mut words, mut is_quoted, mut characters) =
        (vec![String::new()], false, line.trim_end().chars());
    while let Some(character) = characters.next() {
        let word = words.last_mut().unwrap();
        match character {
            '\'' => is_quoted = !is_quoted,
            '\\' if !is_quoted => word.extend(characters.next()),
            ' ' if !is_quoted => words.push(String::new()),
            _ => word.push(character),
        }
    }
    words
}

#[track_caller]
fn assert_flags_reproduce(input: &str, args: &str) {
    let (expected, flags) = (
        run(&format!("solve -f json {args}"), input),
        run(&format!("inspect -f flags {args}"), input),
    );
    assert!(expected.code < 2 && flags.code == 0, "{input}\n{}{}", expected.stderr, flags.stderr);
    let directory = TestDirectory::with_files(&[]);
    let mut command = directory.create_command(BINARY);
    command.args(["solve", "-f", "json", "--strict"]).args(split_shell_words(&flags.stdout));
    let actual = run_with_stdin(command, input.as_bytes());
    assert_eq!(
        (actual.code, &actual.stdout),
        (expected.code, &expected.stdout),
        "{input}\n{}{}",
        flags.stdout,
        actual.stderr
    );
}

#[test]
fn flags_reproduce_every_documented_format_under_strict() {
    let page = include_str!("../../docs/formats.md").replace("\r\n", "\n");
    let examples: Vec<&str> =
        page.split("```").filter_map(|block| block.strip_prefix("text\n")).collect();
    assert_eq!(examples.len(), 12);
    for example in examples {
        assert_flags_reproduce(
            example,
            if example.starts_with("type") { "--start 0,0 --goal 1,2" } else { "" },
        );
    }
}

#[test]
fn flags_reproduce_generated_mazes_under_strict() {
    for (seed, format) in ["line-art", "box", "hex", "json", "ascii", "csv"].into_iter().enumerate()
    {
        let maze =
            run(&format!("generate --size 9x13 --loops 0.2 --seed {seed} -f {format}"), "").stdout;
        for args in ["", "--xy --one-based", "--start 1,1 --goal border"] {
            assert_flags_reproduce(&maze, args);
        }
    }
}

#[test]
fn flags_reproduce_what_was_inferred_from_a_record_or_a_room_maze() {
    assert_flags_reproduce(
        r#"{"grid": [[1, 1], [0, 1]], "wall": 0, "src": [1, 1], "dest": [0, 0]}"#,
        "",
    );
    assert_flags_reproduce(
        r#"{"maze": [".@.", "'''", "$.."], "entry": "$", "end": "@"}"#,
        "--wall '",
    );
    assert_flags_reproduce(r#"{"level": "Title\n..#\n#.."}"#, "--maze-key level");
    assert_flags_reproduce(r#"{"maze": ["+-+-+", "|@ $|", "+-+-+"]}"#, "");
    assert_flags_reproduce(&format!("Level one\n\n{ROOMS}the end\n"), "");
}
