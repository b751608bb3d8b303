//! The options of `solve`.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use maze_bfs::{Corners, Order, Weight};

use super::request::SearchKind;
use crate::args::help;
use crate::args::moves::MoveArgs;
use crate::args::output::OutputArgs;
use crate::args::read::{KeepArgs, ReadArgs};
use crate::args::search::QuestionArgs;
use crate::output::format::OutputFormat;
use crate::output::picture::PictureArgs;

#[derive(clap::Args)]
#[command(after_long_help = EXAMPLES, mut_args(help::group_option))]
pub(crate) struct Args {
    /// Maze files; stdin if there is none, or for `-`
    #[arg(value_name = "FILE")]
    pub(super) files: Vec<PathBuf>,

    /// text, steps, moves, csv, json, picture, png, ...
    #[arg(short, long, hide_possible_values = true, long_help = FORMAT_HELP, value_parser = OutputFormat::create_parser(FORMATS))]
    format: Option<OutputFormat>,

    #[command(flatten)]
    pub(super) output: OutputArgs,

    #[command(flatten)]
    pub(super) questions: QuestionArgs,

    #[command(flatten)]
    pub(super) moves: MoveArgs,

    #[command(flatten)]
    pub(super) read: ReadArgs,

    /// The move order that breaks ties between paths [default: RLUD]
    #[arg(long, value_name = "MOVES", conflicts_with = "diagonal")]
    pub(super) order: Option<Order>,

    /// With no path, list the fewest walls to open
    ///
    /// Also prints the number of reachable cells, and the one that is closest to a goal.
    #[arg(long)]
    pub(super) explain: bool,

    /// Count the visited cells, and shade them in images
    #[arg(long)]
    pub(super) explored: bool,

    /// The algorithm: bfs (default), or dfs for comparison
    ///
    /// A depth-first path may not be the shortest.
    #[arg(
        long,
        value_name = "KIND",
        default_value = "bfs",
        hide_possible_values = true,
        hide_default_value = true
    )]
    pub(super) search: SearchKind,

    /// Solve each start and goal pair in FILE
    ///
    /// A line is `ROW,COL ROW,COL`, or a line of a Moving AI .scen file. The maze is read once.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["start", "goal", "echo"])]
    pub(super) queries: Option<PathBuf>,

    /// Print the grid first, as 0, 1, 5 and 8
    #[arg(long)]
    pub(super) echo: bool,

    /// Draw the walls and candidate endpoints as read, without solving
    #[arg(long, conflicts_with_all = ["queries", "echo", "explain", "explored"])]
    pub(super) show_walls: bool,

    /// Print only errors; the exit status is the result
    #[arg(short, long)]
    pub(super) quiet: bool,

    #[command(flatten)]
    pub(super) keep: KeepArgs,

    #[command(flatten)]
    pub(super) picture: PictureArgs,
}

/// The first is the default.
const FORMATS: &[OutputFormat] = &[
    OutputFormat::Text,
    OutputFormat::Steps,
    OutputFormat::Length,
    OutputFormat::Moves,
    OutputFormat::Csv,
    OutputFormat::Waypoints,
    OutputFormat::Json,
    OutputFormat::Picture,
    OutputFormat::Png,
    OutputFormat::Jpeg,
    OutputFormat::Svg,
    OutputFormat::Gif,
];

const FORMAT_HELP: &str = "\
What to print [default: text]

text       the cells after the start, then the total, as the classic C++ solver prints them
steps      the number of moves
length     the total cost, with eight decimals unless it is an integer
moves      one letter for each move: R, L, U or D
csv        row,col for each cell, including both endpoints
waypoints  like csv, with only the endpoints and the turns
json       all of that on one line
picture    the maze and its path, for a terminal
png        the same as an image
jpeg       the same as a smaller image, for photos
svg        the same as a vector image
gif        the search as an animation, with --animate";

const EXAMPLES: &str = "\
Examples:
  maze-bfs solve laby.txt
  cat laby.txt | maze-bfs solve --format moves
  maze-bfs solve --wall 0 --start 0,0 --goal -1,-1 grid.csv
  maze-bfs solve --weights --turn-cost 2 terrain.csv
  maze-bfs solve --explain levels/*.txt
  maze-bfs solve --collect C --format moves level.ber
  maze-bfs solve maze.png -o solved.png";

impl Args {
    /// Rejects combinations that conflict only for some values, which clap cannot express.
    pub(super) fn check_conflicts(&self) -> Result<()> {
        let (questions, rules) = (&self.questions, self.moves.to_move_rules());
        let diagonals = rules.diagonals;
        let bfs_only_flags = [
            ("--diagonal", diagonals.is_some()),
            ("--turn-cost", rules.turn_cost > Weight::ZERO),
            ("--break-walls", rules.wall_budget > 0),
            ("--via", !questions.via.is_empty()),
            ("--collect", questions.collect.is_some()),
            ("--count", questions.count),
            ("--closest", questions.closest),
        ];
        for (flag, is_set) in bfs_only_flags {
            ensure!(
                !is_set || self.search == SearchKind::Bfs,
                "--search dfs cannot be used with {flag}; drop one of them"
            );
        }
        ensure!(
            !self.explain || diagonals.is_none_or(|rules| rules.corners != Corners::Always),
            "--explain cannot be used with --diagonal=always, whose paths pass between walls; drop one of them"
        );
        ensure!(
            !self.explain || rules.wall_budget == 0,
            "--explain cannot be used with --break-walls; drop one of them"
        );
        if self.files.len() > 1 {
            ensure!(self.queries.is_none(), "--queries applies to one maze; name only one file");
            ensure!(!questions.animate, "--animate plays one maze; name only one file");
        }
        Ok(())
    }

    /// Returns the format from `--format`, `-o` and `--animate`.
    pub(super) fn resolve_format(&self) -> Result<OutputFormat> {
        use OutputFormat::{Gif, Length, Moves, Picture, Steps, Text};

        let format = self.output.resolve_format(self.format, FORMATS)?;
        let format = match (format, self.questions.animate) {
            (Text, true) if self.format.is_none() => Picture,
            (Picture | Gif, true) => format,
            (_, true) => {
                bail!("--animate cannot play in this format; use the terminal, or -o FILE.gif")
            }
            (Gif, false) => bail!("a .gif file plays the search; add --animate, or write a .png"),
            (_, false) => format,
        };
        ensure!(
            !self.echo || matches!(format, Text | Steps | Length | Moves | Picture),
            "--echo would make {format} output invalid; use it with text, steps, moves or picture"
        );
        Ok(format)
    }
}
