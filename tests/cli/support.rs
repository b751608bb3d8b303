use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_maze-bfs");

/// Its path is RDR.
pub(crate) const SMALL: &str = "5 0 1\n1 0 8\n";
pub(crate) const BLOCKED: &str = "5 0 1 1 8\n";
/// Its path is RDL.
pub(crate) const ROOMS: &str = "+--+--+\n|S    |\n+--+  +\n|E    |\n+--+--+\n";

#[derive(Debug)]
pub(crate) struct CommandOutput {
    pub(crate) code: i32,
    pub(crate) stdout_bytes: Vec<u8>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl CommandOutput {
    #[track_caller]
    pub(crate) fn assert_output(&self, code: i32, expected_stdout: &str) -> &Self {
        assert_eq!((self.code, self.stdout.as_str()), (code, expected_stdout), "{}", self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn assert_stderr_contains(&self, substring: &str) -> &Self {
        assert!(self.stderr.contains(substring), "{substring:?} is not in: {}", self.stderr);
        self
    }

    /// Exit 2, no result, and a message with `substring` in it.
    #[track_caller]
    pub(crate) fn assert_rejected(&self, substring: &str) -> &Self {
        self.assert_output(2, "").assert_stderr_contains(substring)
    }

    pub(crate) fn parse_json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// A temporary working directory for one test.
pub(crate) struct TestDirectory(pub(crate) TempDir);

impl TestDirectory {
    pub(crate) fn with_files(files: &[(&str, &str)]) -> Self {
        let directory = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| directory.write(name, text));
        directory
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    pub(crate) fn create_command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("COLUMNS", "80");
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    /// `args` are separated by spaces.
    pub(crate) fn run(&self, args: &str, stdin: impl AsRef<[u8]>) -> CommandOutput {
        let mut command = self.create_command(BINARY);
        command.args(args.split_whitespace());
        run_with_stdin(command, stdin.as_ref())
    }
}

pub(crate) fn run_with_stdin(command: Command, stdin: &[u8]) -> CommandOutput {
    let mut command = assert_cmd::Command::from_std(command);
    let output =
        command.write_stdin(stdin).timeout(std::time::Duration::from_secs(120)).output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let code = output.status.code().unwrap_or(-1);
    CommandOutput {
        code,
        stdout: text(&output.stdout),
        stderr: text(&output.stderr),
        stdout_bytes: output.stdout,
    }
}

pub(crate) fn run(args: &str, stdin: impl AsRef<[u8]>) -> CommandOutput {
    TestDirectory::with_files(&[]).run(args, stdin)
}
