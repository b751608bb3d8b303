//! The `maze-bfs` command. It uses only the library's public API.
//!
//! [`cli`] parses the arguments, and a module of [`commands`] runs. Each command calls
//! [`streams::open_streams`], then processes its items in parallel with [`batch`], and writes the
//! results through [`output`].

#[allow(unsafe_code)]
mod allocator;
mod args;
mod batch;
mod cli;
mod commands;
mod exit_status;
mod input;
mod message;
mod output;
mod progress;
mod streams;
mod terminal;

use std::process::ExitCode;

use anyhow::Result;
use clap::CommandFactory;

use cli::{Cli, Command};
use commands::{check, convert, distances, generate, inspect, manual, solve};
use exit_status::ExitStatus;
use output::broken_pipe;

fn main() -> ExitCode {
    allocator::install_abort_handler();
    let exit_status = run_command().unwrap_or_else(|error| {
        progress::finish();
        if broken_pipe::is_cause_of(&error) {
            return ExitStatus::BrokenPipe;
        }
        message::print_to_stderr(&message::format_error(&error));
        ExitStatus::Error
    });
    exit_status.into()
}

fn run_command() -> Result<ExitStatus> {
    let cli = match Cli::parse_process_args() {
        Ok(cli) => cli,
        Err(usage) => return manual::print_usage(&usage),
    };
    let notation = cli.notation();
    match cli.command {
        Command::Solve(args) => solve::run(&args, notation),
        Command::Distances(args) => distances::run(&args, notation),
        Command::Check(args) => check::run(&args, notation),
        Command::Convert(args) => convert::run(&args, notation),
        Command::Inspect(args) => inspect::run(&args, notation),
        Command::Generate(args) => generate::run(&args),
        Command::Completions { shell } => manual::print_completions(Cli::command(), shell),
        Command::Man { command } => manual::print_man_page(Cli::command(), command.as_deref()),
    }
}
