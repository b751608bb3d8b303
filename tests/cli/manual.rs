//! The help, and the transcripts in the docs.

use crate::support::run;

#[test]
fn transcripts_match_the_output() {
    trycmd::TestCases::new().env("COLUMNS", "80").case("README.md").case("docs/*.md");
}

#[test]
fn every_form_on_the_reading_page_has_the_same_path() {
    let page = include_str!("../../docs/reading.md");
    let examples: Vec<&str> =
        page.split("```").filter_map(|block| block.strip_prefix("text")).collect();
    assert!(examples.len() > 5);
    for example in examples.iter().map(|example| example.trim_start_matches(['\r', '\n'])) {
        let endpoint_flags =
            if example.starts_with("type") { "--start 0,0 --goal 1,2" } else { "" };
        run(&format!("solve -f moves {endpoint_flags}"), example).assert_output(0, "RDR\n");
    }
}

#[test]
fn short_help_fits_one_screen() {
    for command in ["", "solve", "distances", "check", "convert", "inspect", "generate"] {
        let help = run(&format!("{command} -h"), "").stdout;
        assert!((10..=24).contains(&help.lines().count()), "{help}");
        assert!(help.lines().all(|line| line.len() <= 80), "{help}");
        assert!(run(&format!("{command} --help"), "").stdout.contains("Examples:"));
    }
}

#[test]
fn man_pages_describe_every_option() {
    let top_page = run("man", "").stdout;
    let commands = list_commands();
    for command in &commands {
        assert!(top_page.contains(&format!("maze\\-bfs\\-{command}(1)")), "{command}");
    }
    for command in commands.iter().map(String::as_str).chain([""]) {
        let page = run(&format!("man {command}"), "").stdout;
        // A tagged paragraph is `.TP`, the tag, and the description.
        let paragraphs: Vec<Vec<&str>> =
            page.split(".TP\n").skip(1).map(|text| text.lines().take(2).collect()).collect();
        for paragraph in &paragraphs {
            let has_description = |line: &&str| !line.is_empty() && !line.starts_with('.');
            assert!(paragraph.get(1).is_some_and(has_description), "{command}: {paragraph:?}");
        }
        for option in list_options(command) {
            let tag = format!("\\fB{}\\fR", option.replace('-', "\\-"));
            assert!(paragraphs.iter().any(|lines| lines[0].contains(&tag)), "{command} {option}");
        }
    }
    run("man nothing", "").assert_rejected("there is no command `nothing`");
}

#[test]
fn completion_scripts_name_every_option() {
    let options: Vec<String> = list_commands().iter().flat_map(|name| list_options(name)).collect();
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = run(&format!("completions {shell}"), "").stdout;
        for option in &options {
            assert!(script.contains(option.trim_start_matches('-')), "{shell} {option}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_commands_options_and_values() {
    use crate::support::{TestDirectory, run_with_stdin};

    let directory = TestDirectory::with_files(&[("script", &run("completions bash", "").stdout)]);
    let complete = r#"source ./script; COMP_WORDS=(maze-bfs "$@") COMP_CWORD=$#
        _maze__bfs maze-bfs "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}""#;
    for (words, expected) in [
        ("gen", "generate\n"),
        ("solve --form", "--format\n"),
        ("solve maze.txt --format mo", "moves\n"),
        ("generate --algorithm w", "wilson\n"),
    ] {
        let mut command = directory.create_command("bash");
        command.args(["-c", complete, "-"]).args(words.split(' '));
        run_with_stdin(command, b"").assert_output(0, expected);
    }
}

/// Returns the subcommands that `-h` lists, except `help`.
fn list_commands() -> Vec<String> {
    let help = run("-h", "").stdout;
    let lines = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let names = lines.map_while(|line| line.split_whitespace().next());
    let commands: Vec<String> = names.take_while(|&name| name != "help").map(Into::into).collect();
    assert!(commands.len() >= 7, "{help}");
    commands
}

/// Returns the long options that `--help` lists for `command`.
fn list_options(command: &str) -> Vec<String> {
    let help = run(&format!("{command} --help"), "").stdout;
    // Descriptions are indented further than option names.
    let lines = help.lines().filter(|line| line.starts_with("  -") || line.starts_with("      --"));
    let names =
        lines.filter_map(|line| line.split([' ', '[', '.']).find(|word| word.starts_with("--")));
    let options: Vec<String> = names.map(Into::into).collect();
    assert!(options.contains(&"--help".into()), "{help}");
    options
}
