//! Runs the binary from `sh`, or on a pseudo-terminal.

use std::fs::File;
use std::io::Read;
use std::process::Stdio;

use rustix::pty::{self, OpenptFlags};

use crate::support::{BINARY, BLOCKED, CommandOutput, SMALL, TestDirectory, run_with_stdin};

/// One invocation of each command that reads the file `maze`.
pub(crate) const READING_COMMANDS: [&str; 7] = [
    "solve maze",
    "solve < maze",
    "solve blocked --queries maze",
    "distances maze",
    "convert maze",
    "check maze answers",
    "check blocked --each maze",
];

/// Creates a directory with the files `maze`, `blocked`, `invalid`, `answers` and `old`.
pub(crate) fn create_directory() -> TestDirectory {
    TestDirectory::with_files(&[
        ("maze", SMALL),
        ("blocked", BLOCKED),
        ("invalid", "5 ? 8"),
        ("answers", "RDR\n"),
        ("old", "old content"),
    ])
}

/// Runs `script`, in which `$M` is the binary.
pub(crate) fn run_shell(directory: &TestDirectory, script: &str) -> CommandOutput {
    let mut command = directory.create_command("sh");
    command.args(["-c", script]).env("M", BINARY);
    run_with_stdin(command, b"")
}

/// Runs `script` with stdout and stderr on a terminal of type `term`, and returns what it shows.
pub(crate) fn run_on_terminal(directory: &TestDirectory, term: &str, script: &str) -> String {
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let mut controller = File::from(pty::openpt(flags).unwrap());
    pty::unlockpt(&controller).unwrap();
    let open_terminal = || pty::ioctl_tiocgptpeer(&controller, flags).unwrap();
    let mut child = directory
        .create_command("sh")
        .args(["-c", script])
        .envs([("M", BINARY), ("TERM", term)])
        .stdin(Stdio::null())
        .stdout(open_terminal())
        .stderr(open_terminal())
        .spawn()
        .unwrap();
    let mut screen = Vec::new();
    // The read fails with EIO when the child has closed the terminal.
    let _ = controller.read_to_end(&mut screen);
    child.wait().unwrap();
    String::from_utf8_lossy(&screen).replace("\r\n", "\n")
}
