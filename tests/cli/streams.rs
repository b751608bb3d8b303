//! Redirections, closed pipes, full disks, endless input and terminals.

use crate::shell::{READING_COMMANDS, create_directory, run_on_terminal, run_shell};
use crate::support::{SMALL, TestDirectory};

#[test]
fn no_command_reads_its_own_output() {
    for command in READING_COMMANDS {
        let directory = create_directory();
        run_shell(&directory, &format!("$M {command} >> maze")).assert_rejected("is also stdout");
        assert_eq!(directory.read("maze"), SMALL.as_bytes());

        run_shell(&directory, &format!("$M {command} 2>> maze")).assert_output(2, "");
        let content = String::from_utf8(directory.read("maze")).unwrap();
        let appended_text = content.strip_prefix(SMALL).unwrap();
        assert!(appended_text.ends_with("is also stderr; redirect it to another file\n"));
    }
}

#[test]
fn stdin_is_read_as_only_one_input() {
    for args in ["solve - -", "solve --queries -", "check - -"] {
        create_directory().run(args, SMALL).assert_rejected("cannot both be stdin");
    }
}

#[test]
fn a_write_error_is_exit_2() {
    let directory = create_directory();
    for command in [
        "solve maze",
        "solve maze -f png",
        "distances maze",
        "convert maze",
        "check maze answers",
        "generate --seed 1 -n 9999999",
        "completions bash",
        "man",
        "--help",
        "--version",
    ] {
        run_shell(&directory, &format!("$M {command} > /dev/full"))
            .assert_rejected("cannot write the output: No space left");
        run_shell(&directory, &format!("$M {command} 1< old"))
            .assert_rejected("cannot write the output: Bad file descriptor");
    }
}

#[test]
fn a_closed_pipe_is_silent() {
    let script =
        "$M generate --seed 1 -n 999999999 -f json | $M solve -f steps | head -n 1 | wc -l";
    assert_eq!(run_shell(&create_directory(), script).assert_output(0, "1\n").stderr, "");
}

#[test]
fn a_closed_pipe_is_exit_141_unless_every_item_was_processed() {
    let directory = create_directory();
    directory.write("answers", "RDR\n".repeat(200_000) + "L\n");
    let wall_rows = format!("{}\n", "1".repeat(2002)).repeat(50);
    directory.write("large", format!("5{}1\n{wall_rows}{}", "0".repeat(2000), "8".repeat(2002)));
    let get_exit_status = |command: &str| {
        run_shell(&directory, &format!("({command}; echo $? >&2) | head -c 1 > /dev/null")).stderr
    };
    assert_eq!(get_exit_status("$M check maze answers"), "141\n");
    assert_eq!(get_exit_status("$M solve --echo --wall 1 large"), "1\n");
}

#[test]
fn messages_stay_beside_their_results_in_a_merged_stream() {
    let directory = create_directory();
    directory.write("records", "{\"maze\": \"00\"}\n{\"maze\": \"000\"}\n");
    let merged = run_shell(&directory, "$M solve records -f steps 2>&1").stdout;
    let line_prefixes: Vec<&str> =
        merged.lines().filter_map(|line| line.split(": the").next()).collect();
    assert_eq!(line_prefixes, ["note: records:1", "1", "note: records:2", "2"]);

    let separate = directory.run("solve records -f steps", "");
    assert_eq!(separate.assert_output(0, "1\n2\n").stderr.lines().count(), 2);
}

#[test]
fn endless_input_is_rejected() {
    for (source, expected_message) in [
        ("yes '0 0'", "rows"),
        ("yes '# #'", "rows"),
        ("yes word", "1000 lines"),
        ("yes ''", "1000 lines"),
        ("cat /dev/zero", "binary"),
        ("yes 0 | tr -d '\\n'", "limit"),
        ("(echo '['; yes '[0, 0],')", "rows"),
        ("(echo '+-+'; yes '| |')", "1000 lines"),
    ] {
        run_shell(&create_directory(), &format!("{source} 2> /dev/null | $M solve"))
            .assert_rejected(expected_message);
    }
}

#[test]
fn an_answer_over_the_size_limit_does_not_affect_later_answers() {
    let script =
        "(echo RDR; head -c 34000000 /dev/zero | tr '\\0' R; echo; echo RDR) | $M check maze -";
    run_shell(&create_directory(), script)
        .assert_output(2, "optimal: 3 steps\nerror\noptimal: 3 steps\n")
        .assert_stderr_contains("1 error");
}

#[test]
fn file_names_and_ids_cannot_inject_escape_sequences() {
    let directory = TestDirectory::with_files(&[
        ("a\x1b[2J\u{9b}", "{\"id\": \"\u{9b}\x7f\", \"maze\": \"58\"}"),
        ("b", SMALL),
    ]);
    for format in ["csv", "json", "text", "steps"] {
        let output = run_shell(&directory, &format!("$M solve * -f {format}"));
        assert_eq!(output.code, 0, "{format}");
        assert!(!output.stdout.contains(['\x1b', '\u{9b}', '\x7f']), "{format}");
    }
    let results = run_shell(&directory, "$M solve a* -f json").parse_json_lines();
    assert_eq!(results[0]["id"], "\u{9b}\x7f");
}

#[test]
fn only_a_capable_terminal_gets_escape_sequences() {
    let directory = create_directory();
    let has_escapes = |term: &str, script: &str| {
        let screen = run_on_terminal(&directory, term, script);
        assert!(!screen.is_empty(), "{script}");
        screen.contains('\x1b')
    };
    for args in ["solve maze -f picture", "solve invalid", "solve --unknown", "--help"] {
        assert!(has_escapes("xterm", &format!("$M {args}")), "{args}");
        assert!(has_escapes("dumb", &format!("$M --color always {args}")), "{args}");
        assert!(!has_escapes("dumb", &format!("CI=true CLICOLOR=1 $M {args}")), "{args}");
        assert!(!has_escapes("xterm", &format!("NO_COLOR=1 $M {args}")), "{args}");
        assert!(!has_escapes("xterm", &format!("CLICOLOR_FORCE=1 $M --color=never {args}")));
    }
    assert!(!has_escapes("dumb", "$M solve maze --animate"));
    // The progress bar would appear after one second.
    assert!(!has_escapes("dumb", "(sleep 1.3; cat maze) | $M solve"));
}

#[test]
fn a_binary_format_is_not_written_to_a_terminal() {
    for args in ["solve maze", "distances maze", "convert maze", "generate", "check maze answers"] {
        let screen = run_on_terminal(&create_directory(), "dumb", &format!("$M {args} -f png"));
        assert!(screen.starts_with("error: png is a binary format"), "{args}: {screen}");
    }
}
