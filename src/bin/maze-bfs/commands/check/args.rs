//! The arguments of `maze-bfs check`.

use std::path::PathBuf;

use crate::args::help;
use crate::args::moves::MoveArgs;
use crate::args::output::OutputArgs;
use crate::args::read::{KeepArgs, ReadArgs};
use crate::output::format::OutputFormat;
use crate::output::picture::PictureArgs;

#[derive(clap::Args)]
#[command(after_long_help = EXAMPLES, mut_args(help::group_option))]
pub(crate) struct Args {
    /// The maze or, alone, JSON records that each have an `answer`
    pub(super) maze: Option<PathBuf>,

    /// One answer per line: moves, cells or `no path`
    ///
    /// Moves may be `RRD`, `r,r,d`, `2R 1D` or `right right down`. Cells may begin with the start
    /// or after it. What `solve` prints as text, moves, csv or json is an answer too.
    pub(super) answers: Option<PathBuf>,

    /// Grade each FILE as one answer
    #[arg(long, value_name = "FILE", num_args = 1.., requires = "maze", conflicts_with = "answers")]
    pub(super) each: Vec<PathBuf>,

    /// The record key that holds the answer [default: answer]
    #[arg(long, value_name = "KEY", conflicts_with_all = ["answers", "each"])]
    pub(super) answer_key: Option<String>,

    /// Accept a bare step count as an answer
    #[arg(long)]
    pub(super) accept_count: bool,

    /// Summarize for each value of this record key
    #[arg(long, value_name = "KEY", conflicts_with_all = ["answers", "each"])]
    pub(super) by: Option<String>,

    /// text, json, picture, png, svg or jpeg
    ///
    /// A picture draws the answer, and marks its first invalid move.
    #[arg(short, long, hide_possible_values = true, value_parser = OutputFormat::create_parser(FORMATS))]
    pub(super) format: Option<OutputFormat>,

    #[command(flatten)]
    pub(super) output: OutputArgs,

    #[command(flatten)]
    pub(super) moves: MoveArgs,

    #[command(flatten)]
    pub(super) read: ReadArgs,

    #[command(flatten)]
    pub(super) keep: KeepArgs,

    /// Print nothing; exit with 0 if every answer is optimal
    #[arg(short, long)]
    pub(super) quiet: bool,

    #[command(flatten)]
    pub(super) picture: PictureArgs,
}

const EXAMPLES: &str = "\
Examples:
  maze-bfs check maze.txt answers.txt
  maze-bfs check maze.txt --each homework/*.txt
  ./student-solver < maze.txt | maze-bfs check maze.txt -
  maze-bfs check answered.jsonl --by model";

/// The first is the default.
pub(super) const FORMATS: &[OutputFormat] = &[
    OutputFormat::Text,
    OutputFormat::Json,
    OutputFormat::Picture,
    OutputFormat::Png,
    OutputFormat::Svg,
    OutputFormat::Jpeg,
];
