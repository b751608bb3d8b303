//! Input that is rejected, and what the message says.

use crate::support::{BINARY, ROOMS, SMALL, TestDirectory, run, run_with_stdin};

#[test]
fn an_error_shows_the_location_the_text_and_the_flags() {
    let expected = "\
error: laby.txt:2:3: unknown symbol `7`; correct the file, or pass \
`--wall 1 --wall 7` if `7` is wall, or `--wall 1` if `7` is floor
  |
2 | 0 7 8
  |   ^
";
    let directory = TestDirectory::with_files(&[("laby.txt", "5 0 1\n0 7 8\n")]);
    assert_eq!(directory.run("solve laby.txt", "").assert_output(2, "").stderr, expected);
    directory.run("solve laby.txt -f moves --open 0 --open 7", "").assert_output(0, "RDR\n");
}

#[test]
fn bad_input_is_rejected_with_its_cause() {
    let cases = [
        ("", "empty"),
        (" \n\n", "empty"),
        ("(,)", "empty"),
        ("title\n\",,\"", "no line is a grid row"),
        ("\x7fELF\0\0\x01", "binary"),
        ("hello there\n", ":1:1: no line is a grid row"),
        ("5 0 0\n0 0\n0 0 8", ":2:4: this row has 2 cells"),
        ("5 0 0\n0 0 0 0\n0 0 8", ":2:7: this row has 4 cells"),
        ("5 0 0\n0 0 0 // mid\n0 0 8\n0 0 0\n0 0 0", ":2:7: this row has 5 cells"),
        ("A#B\n # \n \n", ":3:1: this blank space may be margin or floor"),
        ("S#E\n.#.\n?.?", ":3:1: unknown symbol `?`"),
        ("[[5 0 ... 1]\n [0 0 ... 8]]", "printed with `...`"),
        ("[[5 0]\n ...\n [0 8]]", "printed with `...`"),
        ("5 0\n0 5\n0 8", ":2:3: a second start"),
        ("5 0\n0 0", "no goal; mark both endpoints, or pass --start"),
        ("1 1\n0 1", "no markers"),
        ("5,,8", ":1:3: an empty field"),
        ("5 0 3\n0 0 8", ":1:5: unknown symbol `3`"),
        ("S#\n.X\n.E", ":2:2: unknown symbol `X`"),
        ("#S  .E#", "unknown symbol `.`"),
        ("\t#S#\n    # #\n\t#E#", ":2:1: the control character \\t"),
        ("0 0\n0 0\n\n0 0\n0 0", ":4:1: an empty line divides"),
        ("5 0\nand then\n0 8", ":2:1: expected a grid row, found the text `and then`"),
        ("3 3\n5 0 0\n0 0 8", "says 3x3 but the grid is 2x3"),
        ("2 3\n0 0\n5 0 0\n0 0 8", "not the grid's size"),
        ("3 2\n0 0\n0 0\n0 0", ":1:1: this line may or may not be a row"),
        ("[[5,0],[1,8]", "1 unclosed bracket"),
        ("[5,0,\n1,8]", "one pair of brackets"),
        ("[[False, True], [False, True]]", "unknown symbols `False`, `True`"),
        ("[[[5,8]]]", "has 3 dimensions"),
        ("a = [[5,8]]\nb = [[5,8]]", "a second array"),
        ("m = [[5, 0],\n     [8,\n   7]]", ":3:4: unknown symbol"),
        ("{\n \"maze\": [[5, 7, 8]]\n}", ":2:15: unknown symbol"),
        ("{\"grid\": 1}", "no `maze`"),
        ("type octile\nheight 2\nwidth 2\nmap\n..", "declares the height 2 but has 1"),
        ("type octile\nheight 1\nwidth 2\nmap\n..\n..", ":6:1: more rows"),
        ("+--+--+\n|S   E|", "no bottom wall"),
        ("+--+--+\n| |S E|\n+--+--+", "lattice"),
    ];
    for (input, message) in cases {
        run("solve", input).assert_rejected(message);
    }
}

#[test]
fn nothing_unexplained_is_dropped() {
    for (input, flags, message) in [
        ("..xyzw\nS#E...\n.#....", "", ":1:3: unknown symbols"),
        ("0,0,0,0\n0,1,1,0\nnone,0,0", "", ":3:9: this row has 3 cells"),
        ("hi", "", "unknown symbols `h`, `i`"),
        ("r,c\n0,0\n0,1\n1,1", "", ":1:1: unknown symbols `r`, `c`"),
        ("5,0,0\n0,#REF!,0\n0,0,0", "", "unknown symbol `#REF!`"),
        ("S#E\n...", "--wall %", "no cell holds `%`"),
        ("0 4 0\n0 0 0", "--wall 10-20", "no cell holds `10-20`"),
        (".@..\n###.\n.$!.", "--wall #", ":1:2: this text may declare an endpoint"),
        ("start 0 0\nend 1 1\n0 0 0\n0 1 0", "", ":1:1: this line may or may not be a row"),
        ("1,0\n2,0\n3,0\n4,0", "--open 0", "row numbers or cells"),
        ("int m[3][2] = {{0, 0}, {1, 0}};", "", "smaller than its declared size"),
        (
            "type octile\nheight 1\nwidth 3\nmap\n.t.",
            "--start 0,0 --goal 0,2",
            "unknown symbol `t`",
        ),
    ] {
        run(&format!("solve {flags}"), input).assert_rejected(message);
    }
    run("solve", b"####\n#S\xa7#\n#\xb7E#\n####")
        .assert_rejected(":2:3: this row is not valid UTF-8");
}

#[test]
fn a_damaged_first_row_is_never_taken_for_a_title() {
    for first in [
        "0 O 1 0",
        "#DIV/0! 0 1 0",
        "O l O O",
        "0 0 1",
        "0,0,1,0",
        "0 0 1 0 # top row",
        "top: 0 0 1 0",
    ] {
        run("solve", format!("{first}\n5 0 0 0\n0 0 1 8\n0 0 0 0")).assert_rejected(":1:");
    }
    run("solve", "maze = \"\"\"####\n#S #\n#E #\n####").assert_rejected(":1:");
    run("solve", ROOMS.replacen("--", "-x", 1)).assert_rejected(":1:");
    run("solve", &ROOMS[8..]).assert_rejected("top wall");
    run("solve --wall #", "Maze\nS.#.\n#..E").assert_rejected("may or may not be a row");
    run("solve --wall #", "====\nS.#.\n#..E\n====").assert_rejected("may or may not be a row");
    run("solve --wall 1", "V7,W2,V3\n5,1,8\n0,1,0").assert_rejected("may or may not be a row");
}

#[test]
fn bad_endpoints_are_rejected() {
    run("solve --start 1,0", SMALL).assert_rejected("the start 1,0 is a wall");
    run("solve --goal 2,0", SMALL).assert_rejected("the goal 2,0 is outside the 2x3 grid");
    run("solve --goal -3,0", SMALL).assert_rejected("the goal -3,0 is outside");
    run("solve --start Z", SMALL).assert_rejected("no cell holds `Z`");
    run("solve --wall 1 --open 1", SMALL).assert_rejected("`1` two different roles");
}

#[test]
fn unreadable_paths_are_named() {
    run("solve missing.txt", "").assert_rejected("missing.txt: ");
    #[cfg(unix)]
    run("solve .", "").assert_rejected("is a directory");
}

#[test]
fn limits_hold_exactly() {
    run("solve -f steps --max-cells 6", SMALL).assert_output(0, "3\n");
    run("solve --max-cells 5", SMALL).assert_rejected("--max-cells");
    run("solve -f steps", "\n".repeat(1000) + SMALL).assert_output(0, "3\n");
    run("solve", "\n".repeat(1001) + SMALL).assert_rejected("more than 1000 lines");
    run("solve -f steps", "0".repeat(1 << 20)).assert_output(0, "1048575\n");
    run("solve", "0".repeat((1 << 20) + 1)).assert_rejected("columns");
    run("solve -f steps", "0\n".repeat(1 << 20)).assert_output(0, "1048575\n");
    run("solve", "0\n".repeat((1 << 20) + 1)).assert_rejected("rows");
    run("solve", "type octile\nheight 999999\nwidth 999999\nmap\n").assert_rejected("--max-cells");
}

#[test]
fn input_cannot_inject_escape_sequences() {
    let output = run("solve", "5 0 0\n0 \x1b[2J 8\n");
    assert!(!output.assert_rejected("␛").stderr.contains('\x1b'));
}

/// The flags between backticks in a message, as a shell would pass them.
fn extract_suggestions(message: &str) -> Vec<Vec<String>> {
    let quoted = message.split('`').skip(1).step_by(2).filter(|text| text.starts_with("--"));
    let words = |text: &str| {
        text.replace("' '", "\0")
            .split(' ')
            .map(|word| word.trim_matches('\'').replace('\0', " "))
            .collect()
    };
    quoted.map(words).collect()
}

#[test]
fn every_suggested_flag_gives_the_expected_path() {
    let cases: [(&str, &[&str]); 8] = [
        ("5 7 8\n0 0 0", &["DRRU", "RR"]),
        ("S?E\n.?#\n...", &["no path", "RR"]),
        ("5/0/1\n1/0/8", &["RDR"]),
        ("5 0 5\n0 0 8", &["RRD", "D"]),
        ("A#B\n # \n \n", &["DDRRUU"]),
        ("3 2\n0 1\n0 0\n1 0", &["DRD", "L"]),
        ("0 1\n1 2\n...\n...\n...", &["RD", "RD"]),
        ("0 0 0 0 0\n0 2 1 1 0\n0 0 0 1 0\n0 3 1 1 0\n0 0 0 0 0", &["DD", "RRDDLL"]),
    ];
    for (input, expected_moves) in cases {
        let message = run("solve", input).assert_output(2, "").stderr.clone();
        let solve_with = |flags: Vec<String>| {
            let mut command = std::process::Command::new(BINARY);
            command.args(["solve", "-f", "moves"]).args(flags);
            run_with_stdin(command, input.as_bytes()).stdout.trim().to_owned()
        };
        let moves: Vec<String> =
            extract_suggestions(&message).into_iter().map(solve_with).collect();
        assert_eq!(moves, expected_moves, "{message}");
    }
}

#[test]
fn a_symbol_that_repeats_is_no_start_marker() {
    run("solve --start 0,0 --goal 0,2", "0 2 0\n0 2 0\n0 0 0")
        .assert_rejected("unknown symbol `2`");
    run("solve --start 0,0 --goal 0,2", "0 8 0\n0 8 0\n0 0 0")
        .assert_rejected("unknown symbol `8`");
    run("solve --wall 1", "5 0 ... 0\n0 0 ... 8").assert_rejected("printed with `...`");
}
