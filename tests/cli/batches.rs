//! Several files, records, queries or answers in one run.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::json;

use crate::support::{BINARY, BLOCKED, ROOMS, SMALL, TestDirectory, run};

fn create_levels() -> TestDirectory {
    TestDirectory::with_files(&[("a", SMALL), ("b", "5 ? 8"), ("c", BLOCKED), ("=d,e", "5 8")])
}

#[test]
fn several_files_are_labeled_and_an_invalid_one_does_not_stop_the_batch() {
    let directory = create_levels();
    directory
        .run("solve a b c -f steps", "")
        .assert_output(2, "a:3\nb:error\nc:no path\n")
        .assert_stderr_contains("b:1:3");
    directory.run("solve c - -f moves", SMALL).assert_output(1, "c:no path\n-:RDR\n");
    let text = "==> a <==\nPath:\n(0,1) (1,1) (1,2) \ntotal steps:3\n==> c <==\nno path\n";
    directory.run("solve a c", "").assert_output(1, text);
    let table = "source,row,col\n\"./=d,e\",0,0\n\"./=d,e\",0,1\n";
    directory.run("solve c =d,e -f csv", "").assert_output(1, table);

    let lines = directory.run("solve b missing a -f json", "").parse_json_lines();
    assert_eq!(
        lines.iter().map(|line| line["error"].is_string()).collect::<Vec<_>>(),
        [true, true, false]
    );
}

#[test]
fn five_hundred_files_keep_their_order() {
    let directory = TestDirectory::with_files(&[]);
    let names: Vec<String> = (0..500).map(|index| index.to_string()).collect();
    for (name, maze) in names.iter().zip([SMALL, BLOCKED, "5 ? 8", SMALL, SMALL].iter().cycle()) {
        directory.write(name, maze);
    }
    let output = directory.run(&format!("solve --explain {}", names.join(" ")), "");
    let headings: Vec<&str> = output
        .stdout
        .lines()
        .filter_map(|line| line.strip_prefix("==> ")?.strip_suffix(" <=="))
        .collect();
    assert_eq!(headings, names);
    assert_eq!((output.code, output.stdout.matches("walls to open (2)").count()), (2, 100));
}

#[test]
fn an_invalid_record_does_not_affect_other_records() {
    let records = "oops\n{\"id\": \"a\\\"\", \"maze\": \"58\"}\n{\"maze\": [[5,\n\n{\"id\": [1], \"maze\": \"5?8\"}\n{\"maze\": \"85\"}\n";
    run("solve -f moves", records)
        .assert_output(2, "error\nR\nerror\nerror\nL\n")
        .assert_stderr_contains(":1:")
        .assert_stderr_contains(":3:")
        .assert_stderr_contains(":5:");
    let lines = run("solve -f json", records).parse_json_lines();
    assert_eq!(
        lines.iter().map(|line| line["line"].as_u64().unwrap()).collect::<Vec<_>>(),
        [1, 2, 3, 5, 6]
    );
    assert_eq!((lines[1]["id"].as_str(), lines[3]["id"][0].as_u64()), (Some("a\""), Some(1)));
}

#[test]
fn an_invalid_first_record_has_a_placeholder_only_if_another_follows() {
    let invalid_record = "{\"maze\": \"5?8\"}\n";
    run("solve -f moves", invalid_record).assert_rejected("<stdin>:1:");
    run("solve -f moves", invalid_record.repeat(2)).assert_output(2, "error\nerror\n");
    run("solve -q", invalid_record.repeat(2)).assert_rejected("<stdin>:2:");
}

#[test]
fn a_stream_of_grids_gives_the_same_results_as_its_records() {
    let directory = TestDirectory::with_files(&[]);
    let generate = "generate --size 11x13 --seed 1 -n 3000 --loops 0.1 --ends random";
    directory.run(&format!("{generate} -o grids.txt"), "").assert_output(0, "");
    directory.run(&format!("{generate} -o records.jsonl"), "").assert_output(0, "");
    let expected = directory.run("solve records.jsonl -f moves", "").stdout;
    assert_eq!(expected.lines().count(), 3000);
    directory.run("solve grids.txt -f moves", "").assert_output(0, &expected);
    directory.run("solve -f moves", directory.read("grids.txt")).assert_output(0, &expected);
}

#[test]
fn a_data_set_is_generated_solved_and_graded_in_order() {
    let records = run("generate --size 11x11 --seed 1 -n 3000 --loops 0.1 --format json", "");
    let solutions = run("solve --format json", &records.stdout).parse_json_lines();
    assert!(solutions.iter().map(|line| line["id"].as_u64().unwrap()).eq(0..3000));
    let answered =
        records.parse_json_lines().into_iter().zip(&solutions).map(|(mut record, solution)| {
            record["answer"] = solution["path"].clone();
            format!("{record}\n")
        });
    let graded = run("check", answered.collect::<String>());
    assert_eq!(graded.assert_stderr_contains("3000 graded: 3000 optimal").code, 0);
}

#[test]
fn long_results_keep_their_order() {
    let format_record = |length: usize| format!("{{\"maze\": \"5{}8\"}}\n", "0".repeat(length));
    let lengths = [300_000, 1, 200_000, 250_000, 2];
    let output = run("solve", lengths.map(format_record).concat());
    let totals = output
        .stdout
        .lines()
        .filter_map(|line| line.strip_prefix("total steps:")?.parse::<usize>().ok());
    assert!(totals.eq(lengths.map(|length| length + 1)));
}

#[test]
fn each_item_is_answered_before_the_next_is_sent() {
    let directory = create_levels();
    let closed_grid = "1 1 1 1\n1 5 8 1\n1 0 0 1\n1 1 1 1\n";
    for (args, request, expected_response) in [
        ("solve -f moves", closed_grid, "R"),
        ("solve -f moves", "{\"maze\":\"58\"}", "R"),
        ("solve -f moves", "[[8,5]]", "L"),
        ("solve a --queries - -f steps", "0,0 1,1", "2"),
        ("check a -", "RDR", "optimal: 3 steps"),
        ("check =d,e -", "R", "optimal: 1 step"),
    ] {
        let mut command = directory.create_command(BINARY);
        let mut child = command
            .args(args.split(' '))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let (sender, responses) = std::sync::mpsc::channel();
        let output = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        // An empty line, with the same line ending as its rows, ends a grid.
        let line_endings =
            if request == closed_grid { ["\n"; 4] } else { ["\n", "\r\n", "\r\n", "\n"] };
        for line_ending in line_endings {
            child
                .stdin
                .as_ref()
                .unwrap()
                .write_all(format!("{request}{line_ending}").as_bytes())
                .unwrap();
            assert_eq!(
                responses.recv_timeout(std::time::Duration::from_secs(20)).unwrap(),
                expected_response
            );
        }
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn queries_get_one_result_each() {
    let directory = TestDirectory::with_files(&[
        ("map", "type octile\nheight 2\nwidth 4\nmap\n..@.\nT.@.\n"),
        ("rooms", ROOMS),
    ]);
    let queries = "0,0 1,1\n\n# a comment\n0,0 0,3\nnonsense\n1,0 0,0\n(1, -1) (0, -1)\n";
    let output = directory.run("solve map --queries - -f moves", queries);
    output
        .assert_output(2, "RD\nno path\nerror\nerror\nU\n")
        .assert_stderr_contains(":5:1: not a query")
        .assert_stderr_contains(":6:1: the start 1,0 is a wall");
    let results = directory.run("solve map --queries - -f json", queries).parse_json_lines();
    let summaries: Vec<_> = results
        .iter()
        .map(|result| json!([result["line"], result["moves"], result["error"].is_string()]))
        .collect();
    let expected = json!([
        [1, "RD", false],
        [4, null, false],
        [5, null, true],
        [6, null, true],
        [7, "U", false]
    ]);
    assert_eq!(json!(summaries), expected);

    let scenario = "version 1\n0\tmy map\t4\t2\t1\t0\t1\t1\t1\n0\tmap\t4\t2\t0\t0\t1\t1\t1.41\n";
    directory.run("solve map --queries - -f moves", scenario).assert_output(0, "D\nRD\n");
    directory
        .run("solve rooms --queries -", scenario)
        .assert_output(2, "error\nerror\n")
        .assert_stderr_contains("is for a 2x4 map");
    directory.run("solve rooms --queries - -f moves", "1,0 0,0").assert_output(0, "RUL\n");
    directory
        .run("solve map --queries - -f steps --explain", "0,0 0,3")
        .assert_output(1, "no path\n")
        .assert_stderr_contains("walls to open (1): (0,2)");
}
