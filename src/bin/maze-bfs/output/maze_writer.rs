//! Writes the mazes of `convert` and `generate`.

use std::io::Write;

use anyhow::{Result, anyhow, bail, ensure};
use maze_bfs::print::grid::{self, Items};
use maze_bfs::print::picture::Sheet;
use maze_bfs::print::{self, json, rooms};
use maze_bfs::{Cell, Maze, NoRooms};
use serde::Serialize;

use super::ResultWriter;
use super::format::OutputFormat;
use super::picture::add_picture_hint;
use crate::args::output::OutputArgs;

#[derive(clap::Args)]
pub(crate) struct MazeWriterArgs {
    /// laby, ascii, csv, json, line-art, box, hex, npy, png or svg
    #[arg(short, long, hide_possible_values = true, long_help = FORMAT_HELP, value_parser = OutputFormat::create_parser(FORMATS))]
    format: Option<OutputFormat>,

    /// Make a printable png or svg with thin walls
    #[arg(long)]
    puzzle: bool,

    /// Pixels per cell in png and svg, or per room in a puzzle
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u16).range(1..), hide_short_help = true)]
    scale: Option<u16>,

    #[command(flatten)]
    pub(crate) output: OutputArgs,
}

const FORMAT_HELP: &str = "\
The output format [default: laby]

laby      0 open, 1 wall, 5 start and 8 goal, separated by spaces
ascii     `.`, `#`, `S` and `E`
csv       laby with commas
json      a JSON Lines record, for `solve` and `check`
line-art  rooms, drawn with `+---+`
box       rooms, drawn with Unicode lines
hex       rooms, one hex digit each, then the entry, the exit and the path
npy       a NumPy array with the values of laby
png       one pixel per cell
svg       one square per cell";

/// The first is the default.
const FORMATS: &[OutputFormat] = &[
    OutputFormat::Laby,
    OutputFormat::Ascii,
    OutputFormat::Csv,
    OutputFormat::Json,
    OutputFormat::LineArt,
    OutputFormat::Box,
    OutputFormat::Hex,
    OutputFormat::Npy,
    OutputFormat::Png,
    OutputFormat::Svg,
];

const DEFAULT_PNG_SCALE: usize = 1;
const DEFAULT_SVG_SCALE: usize = 9;

pub(crate) struct MazeWriter {
    pub(crate) format: OutputFormat,
    is_puzzle: bool,
    scale: Option<usize>,
}

impl MazeWriter {
    pub(crate) fn new(args: &MazeWriterArgs) -> Result<Self> {
        let format = args.output.resolve_format(args.format, FORMATS)?;
        ensure!(
            format.is_image() || !args.puzzle && args.scale.is_none(),
            "--puzzle and --scale apply only to images; add `-o maze.png` or `--format svg`"
        );
        Ok(Self { format, is_puzzle: args.puzzle, scale: args.scale.map(usize::from) })
    }

    /// Returns true if the output has rooms with thin walls, and not cells.
    pub(crate) fn writes_rooms(&self) -> bool {
        use OutputFormat::{Box, Hex, LineArt};
        self.is_puzzle || matches!(self.format, LineArt | Box | Hex)
    }

    /// Writes `maze`, after an empty line unless it is the first. Only `json` has `metadata`, and
    /// only `json` and `ascii` have `items`.
    pub(crate) fn write_maze(
        &self,
        out: &mut ResultWriter<'_>,
        maze: &Maze,
        metadata: impl Serialize,
        items: Items<'_>,
    ) -> Result<()> {
        if maze.grid().weights().is_some() {
            self.check_weights_fit(maze)?;
        }
        let room_maze =
            self.writes_rooms().then(|| maze.to_rooms()).transpose().map_err(add_rooms_hint)?;
        let maze = room_maze.as_deref().unwrap_or(maze);
        if !matches!(self.format, OutputFormat::Json | OutputFormat::Hex) {
            ensure!(
                !maze.starts().any(|start| maze.is_goal(start)),
                "a start is also a goal, which the {} format cannot represent; use --format json",
                self.format
            );
        }
        if !out.is_first_item() && self.format != OutputFormat::Json {
            writeln!(out)?;
        }
        let create_sheet = |default_scale: usize| match self.is_puzzle {
            true => Sheet::puzzle(maze, self.scale),
            false => Ok(Sheet::cells(maze, self.scale.unwrap_or(default_scale))),
        };
        match self.format {
            OutputFormat::Ascii => grid::write_ascii(out, maze, items)?,
            OutputFormat::Csv => grid::write_csv(out, maze)?,
            OutputFormat::Json => json::write_record(out, metadata, maze, items)?,
            OutputFormat::Npy => grid::write_npy(out, maze)?,
            OutputFormat::LineArt => rooms::write_line_art(out, maze).map_err(add_print_hint)?,
            OutputFormat::Box => rooms::write_box_drawing(out, maze).map_err(add_print_hint)?,
            OutputFormat::Hex => {
                rooms::write_hex(out, maze, maze.solve()?.as_ref()).map_err(add_print_hint)?
            }
            OutputFormat::Png => {
                create_sheet(DEFAULT_PNG_SCALE)?.png(out).map_err(add_picture_hint)?
            }
            OutputFormat::Svg => {
                create_sheet(DEFAULT_SVG_SCALE)?.svg(out).map_err(add_picture_hint)?
            }
            _ => grid::write_laby(out, maze)?,
        }
        Ok(())
    }

    /// Fails if the format would lose the weights or the endpoints of the weighted `maze`.
    fn check_weights_fit(&self, maze: &Maze) -> Result<()> {
        let (grid, format) = (maze.grid(), self.format);
        ensure!(!grid.has_rooms(), "no format has both rooms and weights; omit --weight");
        match format {
            OutputFormat::Json => {}
            OutputFormat::Laby | OutputFormat::Csv | OutputFormat::Npy => {
                // A matrix of weights has no markers, and is read with its corners as endpoints.
                let last_cell = Cell::new(grid.rows() - 1, grid.cols() - 1);
                let has_default_endpoints =
                    maze.starts().eq([Cell::new(0, 0)]) && maze.goals().eq([last_cell]);
                ensure!(
                    has_default_endpoints || maze.goals().next().is_none(),
                    "a matrix of weights in {format} cannot mark endpoints other than its corners; use --format json"
                );
            }
            _ => bail!("the {format} format cannot represent weights; use --format json"),
        }
        Ok(())
    }
}

fn add_rooms_hint(error: NoRooms) -> anyhow::Error {
    match error {
        NoRooms::OpenPost => anyhow!("{error}; choose a format of cells, such as ascii"),
        NoRooms::EndpointBetweenRooms => anyhow!("{error}; move it with --start or --goal"),
        error => error.into(),
    }
}

fn add_print_hint(error: print::Error) -> anyhow::Error {
    match error {
        print::Error::Io(error) => error.into(),
        print::Error::MultipleStarts(_) => anyhow!("{error}; choose one with --start"),
        print::Error::MultipleGoals(_) => anyhow!("{error}; choose one with --goal"),
        error => error.into(),
    }
}
