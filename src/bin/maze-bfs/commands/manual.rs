//! Help, shell completions and man pages, all generated from the clap definition.

use anyhow::{Context, Result};
use clap::Command;
use clap_complete::Shell;

use crate::exit_status::ExitStatus;
use crate::output::{Output, broken_pipe};
use crate::{message, terminal};

/// Prints what clap returned instead of arguments: help or the version, or a usage error.
pub(crate) fn print_usage(usage: &clap::Error) -> Result<ExitStatus> {
    let render = |uses_color: bool| {
        if uses_color { usage.render().ansi().to_string() } else { usage.render().to_string() }
    };
    if usage.use_stderr() {
        message::print_to_stderr(render(terminal::stderr_uses_color()).trim_end());
        return Ok(ExitStatus::Error);
    }
    print_to_stdout(render(terminal::stdout_uses_color()).as_bytes())
}

pub(crate) fn print_completions(mut command: Command, shell: Shell) -> Result<ExitStatus> {
    // The generators panic on a write error, so they write to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "maze-bfs", &mut script);
    // For bash, clap_complete 4.6 encodes the hyphen in `maze-bfs` in two ways, so that no `case`
    // label of a subcommand matches.
    let script = String::from_utf8(script)?.replace("maze__subcmd__bfs", "maze__bfs");
    print_to_stdout(script.as_bytes())
}

/// Prints the man page of the subcommand `name`, or of `command` itself.
pub(crate) fn print_man_page(command: Command, name: Option<&str>) -> Result<ExitStatus> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    if let Some(name) = name {
        command = command
            .find_subcommand(name)
            .with_context(|| format!("there is no command `{name}`; see --help"))?
            .clone();
    }
    // clap_mangen omits the description of an option that `-h` hides.
    let command = command.mut_args(|arg| arg.hide_short_help(false));
    let mut page = Vec::new();
    clap_mangen::Man::new(command)
        .source(concat!("maze-bfs ", env!("CARGO_PKG_VERSION")))
        .render(&mut page)?;
    print_to_stdout(&page)
}

fn print_to_stdout(text: &[u8]) -> Result<ExitStatus> {
    match Output::from_stdout(false)?.write_all(text) {
        Err(error) if !broken_pipe::has_occurred() => Err(error).context("cannot write the output"),
        _ => Ok(ExitStatus::Success),
    }
}
