//! The top-level command. Here and in each subcommand, doc comments are the help text.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::Path;

use clap::{ColorChoice, Parser, Subcommand, ValueEnum};
use maze_bfs::Notation;

use crate::commands::{check, convert, distances, generate, inspect, solve};
use crate::terminal;

/// Find the shortest path through a maze in text, JSON, a tile map or an image
#[derive(Parser)]
#[command(name = "maze-bfs", version, max_term_width = 100, after_help = EXAMPLES)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,

    /// Read and print cells as x,y instead of row,col
    #[arg(long, global = true, help_heading = GLOBAL_HEADING, hide_short_help = true)]
    xy: bool,

    /// Count rows and columns from 1 instead of 0
    #[arg(long, global = true, help_heading = GLOBAL_HEADING, hide_short_help = true)]
    one_based: bool,

    /// When to use color
    ///
    /// `auto` uses color on a terminal, unless NO_COLOR is set or TERM is `dumb`.
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value_t,
        help_heading = GLOBAL_HEADING,
        hide_short_help = true
    )]
    color: ColorChoice,
}

const GLOBAL_HEADING: &str = "Coordinates and color";

const EXAMPLES: &str = "\
Examples:
  maze-bfs laby.txt                  (short for `maze-bfs solve laby.txt`)
  maze-bfs maze.jpg -o solved.png

Exit status: 0 path found, 1 no path or answer rejected, 2 bad input or I/O.";

#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    /// Print the shortest path from the start to the nearest goal
    Solve(solve::Args),
    /// Print the distance from the start to every cell
    Distances(distances::Args),
    /// Grade answers to a maze; every shortest path passes
    Check(check::Args),
    /// Write a maze in another format
    Convert(convert::Args),
    /// Show how a maze is read: format, symbols and endpoints
    Inspect(inspect::Args),
    /// Generate mazes from a seed
    Generate(generate::Args),
    /// Print a shell completion script
    Completions {
        /// The shell that will load the script
        shell: clap_complete::Shell,
    },
    /// Print a man page, in roff
    Man {
        /// The command whose page to print
        command: Option<String>,
    },
}

impl Cli {
    /// Parses the arguments, with `solve` as the default subcommand, and applies `--color`.
    pub(crate) fn parse_process_args() -> Result<Self, clap::Error> {
        let mut args: Vec<OsString> = std::env::args_os().collect();
        if !args.is_empty() && omits_subcommand(&args[1..]) {
            args.insert(1, "solve".into());
        }
        let result = Self::try_parse_from(&args);
        terminal::set_color_choice(match &result {
            Ok(cli) => cli.color,
            Err(_) => find_color_choice(&args).unwrap_or_default(),
        });
        result
    }

    pub(crate) fn notation(&self) -> Notation {
        Notation { xy: self.xy, one_based: self.one_based }
    }
}

/// Finds the value of `--color` for help and usage errors, where clap returns no parsed arguments.
fn find_color_choice(args: &[OsString]) -> Option<ColorChoice> {
    let value = args.array_windows().find_map(|[previous, arg]| match arg.to_str()? {
        value if previous == "--color" => Some(value),
        arg => arg.strip_prefix("--color="),
    });
    ColorChoice::from_str(value?, false).ok()
}

/// Returns true if `args` are those of `solve`. A word that names no file is a mistyped subcommand.
fn omits_subcommand(args: &[OsString]) -> bool {
    let is_global_option = |arg: &OsString| {
        let arg = arg.to_string_lossy();
        arg.starts_with("--color")
            || ["--xy", "--one-based", "auto", "always", "never"].contains(&&*arg)
    };
    let Some(first_arg) = args.iter().find(|arg| !is_global_option(arg)) else {
        return !io::stdin().is_terminal();
    };
    let name = first_arg.to_string_lossy();
    let is_top_level = ["help", "-h", "--help", "-V", "--version"].contains(&&*name)
        || Command::has_subcommand(&name);
    let is_word = name.chars().all(char::is_alphabetic);
    !is_top_level && (!is_word || Path::new(first_arg).exists())
}
