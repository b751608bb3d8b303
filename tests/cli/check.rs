use serde_json::json;

use crate::support::{BLOCKED, ROOMS, TestDirectory, run};

fn create_directory() -> TestDirectory {
    TestDirectory::with_files(&[
        ("maze", "5 0 0\n0 0 8\n1 0 0\n"),
        ("blocked", BLOCKED),
        ("rooms", ROOMS),
    ])
}

#[test]
fn every_spelling_of_a_shortest_path_passes() {
    let answers = [
        "RRD",
        "drr",
        "r,d,r",
        "right right down",
        "Right -> Down -> Right.",
        "[\"R\", \"R\", \"D\"]",
        "east, east, south",
        "EES",
        "→→↓",
        ">>v",
        "maze:RDR",
        "news: **R => D => R**",
        "Path: (0,1) (0,2) (1,2)\ntotal steps:3",
        "(0,1) (0,2) (1,2)",
        "[[0,0],[1,0],[1,1],[1,2]]",
        "0,0 -> 0,1 -> 1,1 -> 1,2",
        "(0,0)-(1,0)-(1,1)-(1,2)",
        "{\"solved\": true, \"moves\": \"DRR\"}",
        "Path:\n(0,1) (0,2) (1,2) \ntotal steps:3",
    ];
    let output = create_directory().run("check maze -", answers.join("\r\n"));
    output
        .assert_output(0, &"optimal: 3 steps\n".repeat(answers.len()))
        .assert_stderr_contains("19 graded: 19 optimal");
}

#[test]
fn a_wrong_answer_reports_its_first_error() {
    let cases = [
        ("RDDRU", "longer: 5 steps, but the shortest path has 3"),
        ("DDRRU", "invalid: move 2 to 2,0 hits a wall"),
        ("RU", "invalid: move 2 to -1,1 goes off the grid"),
        ("(0,1) (1,2)", "invalid: move 2 to 1,2 is a jump"),
        ("R", "invalid: stops short of a goal, at 0,1 after 1 step"),
        ("", "invalid: stops short of a goal, at 0,0 after 0 steps"),
        ("No path.", "invalid: a path exists, of 3 steps"),
        (
            "Path:\n(0,1) (0,2) (1,2)\ntotal steps:4",
            "invalid: wrong total, since the path has 3 steps",
        ),
        ("{\"moves\": \"RRD\", \"steps\": 2}", "invalid: wrong total, since the path has 3 steps"),
        ("No solution exists", "invalid: a path exists, of 3 steps"),
        ("LL: RRD", "unreadable: not moves, cells or `no path`"),
        ("no path: RRD", "unreadable: not moves, cells or `no path`"),
        ("I give up", "unreadable: not moves, cells or `no path`"),
        ("3", "unreadable: a number without a path (--accept-count takes that)"),
    ];
    let (answers, verdicts): (String, String) = cases
        .iter()
        .map(|(answer, verdict)| (format!("{answer}\n"), format!("{verdict}\n")))
        .unzip();
    create_directory()
        .run("check maze -", answers)
        .assert_output(1, &verdicts)
        .assert_stderr_contains("0 optimal, 1 longer, 9 invalid, 4 unreadable");
}

#[test]
fn no_path_is_optimal_for_an_unsolvable_maze() {
    create_directory()
        .run("check blocked -", "no path\n{\"solved\": false}")
        .assert_output(0, "optimal: no path\noptimal: no path\n");
}

#[test]
fn thin_walls_block_too() {
    let verdicts = create_directory().run("check rooms - -f json", "D\nRDL").parse_json_lines();
    assert_eq!(
        verdicts[0],
        json!({"verdict": "invalid", "reason": "wall", "move": 1, "cell": [1, 0], "shortest": 3, "source": "-", "line": 1})
    );
    assert_eq!(verdicts[1]["verdict"], "optimal");
}

#[test]
fn verdicts_keep_the_input_order() {
    let output = create_directory().run("check maze -", "RRD\n\nRDDRU\n?\n".repeat(250));
    let verdicts = output.stdout.lines().map(|line| line.split(':').next().unwrap());
    assert!(verdicts.eq(["optimal", "invalid", "longer", "unreadable"].repeat(250)));
}

#[test]
fn blank_lines_are_answers_unless_they_pad_the_end() {
    let lines = create_directory()
        .run("check maze - -f json", "RRD\n\n \n\nDRR\n\n  \n")
        .parse_json_lines();
    assert!(lines.iter().map(|verdict| verdict["line"].as_u64().unwrap()).eq(1..=5));
    create_directory().run("check maze -", "RRD\r\n\r\n").assert_output(0, "optimal: 3 steps\n");
    create_directory().run("check maze - --goal 0,0", "\n").assert_output(0, "optimal: 0 steps\n");
}

#[test]
fn records_carry_their_own_answers() {
    let records = "{\"id\": 4, \"maze\": \"58\", \"answer\": [\"right\"]}\n{\"maze\": \"58\"}\n{\"maze\": \"5\"}\n";
    let output = run("check -f json", records);
    let lines = output.parse_json_lines();
    assert_eq!(
        (output.code, &lines[0]["id"], &lines[0]["verdict"]),
        (2, &json!(4), &json!("optimal"))
    );
    assert!(lines[1]["verdict"] == "unreadable" && lines[2]["error"].is_string());
}

#[test]
fn having_nothing_to_grade_is_an_error() {
    create_directory().run("check maze -", "").assert_rejected("<stdin>: the input is empty");
    create_directory().run("check maze", "").assert_rejected("without answers");
}

#[test]
fn multiline_answers_count_once() {
    let (directory, path) = (create_directory(), "Path:\n(0,1) (0,2) (1,2) \ntotal steps:3\n");
    let csv = directory.run("solve maze -f csv", "").stdout;
    let answers = format!(
        "{path}\n{path}\n\n{csv}{csv}\n(1,0)\n(1,1)\n(1,2)\nYES\n3\nRRD\nStep 1: R\nStep 2: R\nStep 3: D\n"
    );
    directory.run("check maze -", answers).assert_output(0, &"optimal: 3 steps\n".repeat(7));
}

#[test]
fn an_answer_in_another_notation_gets_a_hint() {
    let output =
        create_directory().run("check maze -", "(1,0) (2,0) (2,1)\n\n(1,1) (1,2) (1,3) (2,3)");
    let hints: Vec<_> = output
        .stdout
        .lines()
        .filter_map(|line| line.split_once("valid as "))
        .map(|(_, hint)| hint)
        .collect();
    assert_eq!(hints, ["x,y from 0)", "row,col from 1)"]);
}

#[test]
fn each_file_may_be_one_answer() {
    let directory = create_directory();
    directory.write("first", "I tried DD first.\n\nAnswer: RRD\n");
    directory.write("second", "");
    let expected = "first:optimal: 3 steps\nsecond:unreadable: there is no answer\nmissing:error\n";
    directory
        .run("check maze --each first second missing", "")
        .assert_output(2, expected)
        .assert_stderr_contains("3 graded: 1 optimal, 0 longer, 0 invalid, 1 unreadable, 1 error");
}

#[test]
fn the_summary_groups_records_by_a_key() {
    let records = [("a", "R"), ("b", "L"), ("a", "R"), ("b", "R")]
        .map(|(model, answer)| json!({"maze": "SE", "model": model, "answer": answer}).to_string());
    let output = run("check --by model --keep model -f json", records.join("\n"));
    output
        .assert_stderr_contains("model a: 100.0% optimal; 2 graded")
        .assert_stderr_contains("model b: 50.0% optimal; 2 graded");
    assert!(
        output
            .parse_json_lines()
            .iter()
            .map(|result| result["model"].clone())
            .eq(["a", "b", "a", "b"])
    );
    assert_eq!(run("solve --keep model -f json", &records[1]).parse_json_lines()[0]["model"], "b");
    run("solve --keep steps -f json", &records[1]).assert_rejected("two members");
}

#[test]
fn a_picture_marks_the_first_bad_move() {
    let expected = "S\n    G\nX\ninvalid: move 2 to 2,0 hits a wall\n";
    create_directory().run("check maze - -f picture", "DDR").assert_output(1, expected);
    let invalid = create_directory().run("check maze - -f svg", "DDR");
    invalid.assert_stderr_contains("invalid: move 2 to 2,0 hits a wall");
    let optimal = create_directory().run("check maze - -f svg", "RRD");
    let has_error_mark = |svg: &str| svg.contains("#cc79a7");
    assert_eq!((invalid.code, has_error_mark(&invalid.stdout)), (1, true));
    assert_eq!((optimal.code, has_error_mark(&optimal.stdout)), (0, false));
    create_directory().run("check maze - -f png", "DDR\nRRD").assert_rejected("one answer");
}

#[test]
fn answer_key_names_the_field_to_grade() {
    let record = json!({"maze": "SE", "answer": "L", "response": "R"}).to_string();
    run("check --answer-key response", &record).assert_output(0, "optimal: 1 step\n");
    run("check --answer-key reply", &record).assert_rejected("no key `reply`");
    create_directory()
        .run("check maze - --answer-key response", "RRD")
        .assert_rejected("--answer-key");
}

#[test]
fn the_summary_counts_each_reason_for_unreadable_answers() {
    create_directory()
        .run("check maze -", "RRD\n(0,1) (0,\n3\nsorry\nhello\n")
        .assert_stderr_contains("80.0% unreadable, and so neither right nor wrong: 1 cut off, 1 only a count, 2 no answer\n5 graded");
}

#[test]
fn endpoints_with_swapped_axes_get_a_hint() {
    let record = |answer: &str| {
        json!({"maze": ["...", "...", "#.."], "start": [0, 0], "goal": [2, 1], "answer": answer})
            .to_string()
    };
    for answer in ["(0,0) (1,0) (2,0) (2,1)", "RRD"] {
        let verdict = run("check -f json", record(answer)).parse_json_lines().remove(0);
        assert_eq!(
            (&verdict["valid_as"], &verdict["swaps_endpoints"]),
            (&json!("x,y from 0"), &json!(true)),
            "{answer}"
        );
    }
    // Markers have no axes.
    let marked = json!({"maze": ["S..", "...", "#E."], "answer": "RRD"}).to_string();
    run("check", marked).assert_output(1, "invalid: stops short of a goal, at 1,2 after 3 steps\n");
}

#[test]
fn an_answer_may_leave_any_start() {
    create_directory().run("check maze - --start 0,0 --start 2,1", "UR\n(2,2) (1,2)\nRRD\nLL").assert_output(
        1,
        "optimal: 2 steps\noptimal: 2 steps\nlonger: 3 steps, but the shortest path has 2\ninvalid: move 1 to 0,-1 goes off the grid\n",
    );
}
