//! `maze-bfs convert`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use maze_bfs::parse::{Needs, escape_control_characters};
use maze_bfs::print::grid::Items;
use maze_bfs::{Cell, Notation, Weight};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use crate::args::help;
use crate::args::read::{KeepArgs, ReadArgs};
use crate::batch::mazes::{MazeItem, MazeRunner};
use crate::exit_status::ExitStatus;
use crate::input::Input;
use crate::output::ResultWriter;
use crate::output::format::OutputFormat;
use crate::output::label::Placeholder;
use crate::output::maze_writer::{MazeWriter, MazeWriterArgs};
use crate::streams::open_streams;

#[derive(clap::Args)]
#[command(after_long_help = EXAMPLES, mut_args(help::group_option))]
pub(crate) struct Args {
    /// Maze files; stdin if there is none, or for `-`
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    #[command(flatten)]
    writer: MazeWriterArgs,

    #[command(flatten)]
    read: ReadArgs,

    #[command(flatten)]
    keep: KeepArgs,
}

const EXAMPLES: &str = "\
Examples:
  maze-bfs convert maze.png -o matrix.csv
  maze-bfs convert maze.hex --format box
  maze-bfs convert maze.txt --puzzle -o print.svg";

pub(crate) fn run(args: &Args, notation: Notation) -> Result<ExitStatus> {
    let inputs = Input::from_paths(&args.files)?;
    let writer = MazeWriter::new(&args.writer)?;
    let format = writer.format;
    ensure!(
        !format.has_single_result() || inputs.len() == 1,
        "the {format} format holds one maze; run the command once for each"
    );
    let output = open_streams(&inputs, &args.writer.output, format, false)?;
    let is_json = format == OutputFormat::Json;
    let runner = MazeRunner {
        options: args.read.options(Needs::BothOrNone, notation),
        placeholder: if is_json { Placeholder::Json } else { Placeholder::None },
        passthrough_keys: args.keep.keys(is_json)?,
        single_maze_only: format.has_single_result(),
    };
    runner.run(&inputs, output, |item, out| convert_maze(&writer, item, out))
}

fn convert_maze(writer: &MazeWriter, item: MazeItem<'_>, out: &mut ResultWriter<'_>) -> Result<()> {
    let MazeItem { reading, label, origin } = item;
    let format = writer.format;
    let drawn_maze = reading.drawn_maze()?;
    let maze = drawn_maze.as_ref().unwrap_or(&reading.maze);
    let fields = OtherFields(origin.record.other_fields().collect());
    let item_cells: Vec<Cell> = reading.items().collect();
    let has_symbols = matches!(format, OutputFormat::Ascii | OutputFormat::Json)
        && maze.grid().weights().is_none();
    let items = match &reading.item_symbols[..] {
        [symbol] if has_symbols && !item_cells.is_empty() => Items::new(symbol, &item_cells),
        _ => None,
    };
    writer.write_maze(out, maze, &fields, items.unwrap_or_default())?;

    let mut notes = Vec::new();
    let is_drawing = reading.source_image.as_ref().is_some_and(|image| image.has_background());
    if reading.frame.is_some() {
        notes.push("the output is in cells, without the map's origin and resolution".into());
    } else if is_drawing && drawn_maze.is_none() && !writer.writes_rooms() {
        notes.push("the image has no square lattice, so each pixel is a cell".into());
    }
    if items.is_none() && !reading.item_symbols.is_empty() {
        let symbols = format_names(reading.item_symbols.iter().map(String::as_str));
        notes.push(format!("cells with {symbols} are written as plain open cells"));
    }
    if format == OutputFormat::Json
        && maze.grid().has_rooms()
        && origin.record.get("answer").is_some()
    {
        notes.push("`answer` counts rooms, but the output has two moves for each".into());
    }
    // These apply to every maze of a typical batch, so one note is enough.
    if out.is_first_item() {
        if let Some(weights) = maze.grid().weights() {
            let wall = if format == OutputFormat::Npy { "inf" } else { "-1" };
            let zero_flag =
                if *weights.range().start() == Weight::ZERO { " --weight 0=0" } else { "" };
            notes.push(format!(
                "the output holds weights; read it with --weights --wall {wall}{zero_flag}"
            ));
        }
        if format != OutputFormat::Json && !fields.0.is_empty() {
            let keys = format_names(fields.0.iter().map(|&(key, _)| key));
            notes.push(format!("only --format json keeps the record keys {keys}"));
        }
    }
    if !notes.is_empty() {
        out.write_note(format!("{}: {}", label.format_location(), notes.join("; ")));
    }
    Ok(())
}

/// Formats the first few of `names` as a quoted list.
fn format_names<'a>(mut names: impl Iterator<Item = &'a str>) -> String {
    const MAX_NAME_COUNT: usize = 8;
    let listed: Vec<String> =
        names.by_ref().take(MAX_NAME_COUNT).map(escape_control_characters).collect();
    let ellipsis = if names.next().is_some() { ", ..." } else { "" };
    format!("`{}`{ellipsis}", listed.join("`, `"))
}

/// The fields of a record that do not describe its maze. It serializes as an object.
struct OtherFields<'a>(Vec<(&'a str, &'a RawValue)>);

impl Serialize for OtherFields<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
}
