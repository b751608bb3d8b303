//! Runs every script of docs/recipes.md, and compares its output with the page.

use std::path::Path;
use std::{env, fs};

use crate::support::{BINARY, BLOCKED, SMALL, TestDirectory, run_with_stdin};

const RESPONSES: &str = r#"{"id": 0, "model": "large", "answer": "Final answer: UUURRDDDDDDDDRRRRRRUUUUUUUULLLLDDRRDDD"}
{"id": 0, "model": "small", "answer": "no path"}
"#;

/// The files that the recipes name.
const INPUT_FILES: [(&str, &str); 10] = [
    ("levels/1.txt", SMALL),
    ("levels/2.txt", BLOCKED),
    ("maze.txt", SMALL),
    ("homework/1.txt", "RDR\n"),
    ("homework/2.txt", "RR\n"),
    ("answers.txt", "RDR\nRLRDR\nRR\n"),
    ("names.txt", "student-1\nstudent-2\nstudent-3\n"),
    ("responses.jsonl", RESPONSES),
    ("arena.map", "type octile\nheight 3\nwidth 5\nmap\n.....\n.....\n.....\n"),
    (
        "arena.map.scen",
        "version 1\n0\tarena.map\t5\t3\t0\t0\t2\t2\t2.82842712\n0\tarena.map\t5\t3\t0\t0\t4\t0\t4\n",
    ),
];

#[test]
fn every_recipe_prints_what_the_page_shows() {
    let directory = TestDirectory::with_files(&[]);
    let root = directory.0.path();
    for name in ["levels", "homework"] {
        fs::create_dir(root.join(name)).unwrap();
    }
    for (name, content) in INPUT_FILES {
        directory.write(name, content);
    }
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("mazes");
    std::os::unix::fs::symlink(samples, root.join("mazes")).unwrap();
    let binary_directory = Path::new(BINARY).parent().unwrap().display();
    let search_path = format!("{binary_directory}:{}", env::var("PATH").unwrap());
    let has_jq = directory.create_command("jq").arg("--version").output().is_ok();

    let page = include_str!("../../docs/recipes.md");
    let mut code_blocks = page.split("```").skip(1).step_by(2).peekable();
    while let Some(block) = code_blocks.next() {
        let script = block.strip_prefix("sh\n").unwrap();
        let expected = code_blocks.next_if(|block| block.starts_with("text\n"));
        let expected = expected.map_or("", |block| &block["text\n".len()..]);
        if !has_jq && script.contains("jq ") {
            eprintln!("jq is not installed; skipping:\n{script}");
            continue;
        }
        let mut command = directory.create_command("sh");
        command.args(["-c", &format!("exec 2>&1\n{script}")]).env("PATH", &search_path);
        let output = run_with_stdin(command, b"");
        assert_eq!(output.stdout, expected, "{script}");
        assert!(output.code <= 1, "{script}");
    }
    for name in ["bfs.png", "dfs.png", "feedback.png"] {
        assert!(directory.read(name).starts_with(b"\x89PNG"), "{name}");
    }
}
