//! `maze-bfs distances`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use maze_bfs::parse::Needs;
use maze_bfs::print::picture::{Scene, Shading};
use maze_bfs::print::{self, Coordinates, json};
use maze_bfs::{Notation, bfs};

use crate::args::help;
use crate::args::moves::{MoveArgs, scale_search_options};
use crate::args::output::OutputArgs;
use crate::args::read::ReadArgs;
use crate::batch::mazes::{MazeItem, MazeRunner};
use crate::exit_status::ExitStatus;
use crate::input::Input;
use crate::output::format::OutputFormat;
use crate::output::label::Placeholder;
use crate::output::picture::{PictureArgs, PictureWriter};
use crate::streams::open_streams;

#[derive(clap::Args)]
#[command(after_long_help = EXAMPLES, mut_args(help::group_option))]
pub(crate) struct Args {
    /// The maze; stdin if there is none, or for `-`
    file: Option<PathBuf>,

    /// text, csv, json, npy, picture, png, jpeg or svg
    ///
    /// A wall is `#` in text, an empty field in csv, null in json and -1 in npy. An unreachable
    /// cell is `.` in text, and otherwise -1. The other formats draw a heat map.
    #[arg(short, long, hide_possible_values = true, value_parser = OutputFormat::create_parser(FORMATS))]
    format: Option<OutputFormat>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    moves: MoveArgs,

    #[command(flatten)]
    read: ReadArgs,

    #[command(flatten)]
    picture: PictureArgs,
}

const EXAMPLES: &str = "\
Examples:
  maze-bfs distances laby.txt
  maze-bfs distances --start 3,4 arena.map -o heat.png";

/// The first is the default.
const FORMATS: &[OutputFormat] = &[
    OutputFormat::Text,
    OutputFormat::Csv,
    OutputFormat::Json,
    OutputFormat::Npy,
    OutputFormat::Picture,
    OutputFormat::Png,
    OutputFormat::Jpeg,
    OutputFormat::Svg,
];

pub(crate) fn run(args: &Args, notation: Notation) -> Result<ExitStatus> {
    let inputs = Input::from_paths(args.file.as_slice())?;
    let format = args.output.resolve_format(args.format, FORMATS)?;
    let output = open_streams(&inputs, &args.output, format, false)?;
    let pictures = PictureWriter::new(format, &args.picture, &output, inputs.len())?;
    let placeholder = match format {
        OutputFormat::Json => Placeholder::Json,
        OutputFormat::Text | OutputFormat::Picture => Placeholder::Block,
        _ => Placeholder::None,
    };
    let runner = MazeRunner {
        options: args.read.options(Needs::Start, notation),
        placeholder,
        passthrough_keys: &[],
        single_maze_only: format.has_single_result(),
    };

    runner.run(&inputs, output, |MazeItem { reading, label, .. }, out| {
        let (maze, grid) = (&reading.maze, reading.maze.grid());
        let options = scale_search_options(args.moves.to_search_options(), reading)?;
        let distances = &bfs::Searcher::with_options(grid, options)?.compute_distances(maze)?;
        if !out.is_first_item() && format != OutputFormat::Json {
            writeln!(out)?;
        }
        if let Some(pictures) = &pictures {
            let scene = Scene { shading: Shading::Heat(distances), ..Scene::new(maze) };
            return pictures.draw(out, &scene, reading);
        }
        let coordinates = Coordinates::new(notation, reading.frame);
        match format {
            OutputFormat::Csv => print::distances::write_csv(out, grid, distances, coordinates)?,
            OutputFormat::Npy => print::distances::write_npy(out, grid, distances, coordinates)?,
            OutputFormat::Json => {
                json::distances(out, label.to_json_origin(), maze, distances, coordinates)?
            }
            _ => print::distances::write_table(out, grid, distances, coordinates)?,
        }
        Ok(())
    })
}
