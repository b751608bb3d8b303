//! The stream set-up that every command shares.

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use same_file::Handle;

use crate::args::output::OutputArgs;
use crate::input::Input;
use crate::output::Output;
use crate::output::format::OutputFormat;
use crate::progress;

/// Opens the output, checks it against `inputs` and `format`, and starts the progress bar.
///
/// `is_quiet` suppresses notes, and results that would go to stdout.
pub(crate) fn open_streams(
    inputs: &[Input],
    args: &OutputArgs,
    format: OutputFormat,
    is_quiet: bool,
) -> Result<Output> {
    let stdin_count = inputs.iter().filter(|input| input.is_stdin()).count();
    ensure!(stdin_count <= 1, "two inputs cannot both be stdin; name a file for one");

    // A command that appends to its own input would read its output until the disk is full.
    if let Some(input) = find_same_file(inputs, Handle::stderr()) {
        anyhow::bail!("{} is also stderr; redirect it to another file", input.display_name());
    }
    let output = match args.path() {
        Some(path) => open_file(path, inputs, is_quiet)
            .with_context(|| format!("cannot write {}", path.display()))?,
        None if !is_quiet && let Some(input) = find_same_file(inputs, Handle::stdout()) => {
            anyhow::bail!("{} is also stdout; redirect it to another file", input.display_name())
        }
        None => Output::from_stdout(is_quiet)?,
    };
    ensure!(
        !(format.is_binary() && output.is_terminal()),
        "{format} is a binary format, which would garble the terminal; write it with -o FILE"
    );

    let is_typed_input = stdin_count > 0 && io::stdin().is_terminal();
    if !inputs.is_empty() && !is_typed_input {
        progress::track_bytes(|| inputs.iter().map(Input::file_size).sum());
    }
    Ok(output)
}

fn open_file(path: &Path, inputs: &[Input], is_quiet: bool) -> Result<Output> {
    if path.is_file() {
        // Replacing a file needs no write permission on it, so this also checks that permission.
        let file = std::fs::File::options().append(true).open(path)?;
        let input = find_same_file(inputs, Handle::from_file(file));
        ensure!(input.is_none(), "it is also an input; choose another name");
    }
    Ok(Output::from_path(path, is_quiet)?)
}

/// Returns the input that reads `output`, if that is a regular file.
fn find_same_file(inputs: &[Input], output: io::Result<Handle>) -> Option<&Input> {
    let output = output.ok()?;
    if !output.as_file().metadata().ok()?.is_file() {
        return None;
    }
    inputs.iter().find(|input| input.reads_file(&output))
}
