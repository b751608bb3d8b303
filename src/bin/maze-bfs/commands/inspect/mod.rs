//! `maze-bfs inspect`.

mod report;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use maze_bfs::Notation;
use maze_bfs::parse::{self, MazeReader, Needs, Options, Origin, Reading};
use maze_bfs::print::json;

use crate::args::help;
use crate::args::output::OutputArgs;
use crate::args::read::ReadArgs;
use crate::batch::run_batch;
use crate::exit_status::ExitStatus;
use crate::input::Input;
use crate::output::ResultWriter;
use crate::output::format::OutputFormat;
use crate::output::label::Label;
use crate::streams::open_streams;
use report::Report;

#[derive(clap::Args)]
#[command(after_long_help = EXAMPLES, mut_args(help::group_option))]
pub(crate) struct Args {
    /// The maze; stdin if there is none, or for `-`
    file: Option<PathBuf>,

    /// text, json or flags
    ///
    /// `flags` prints one line of shell-quoted flags with which `solve --strict` reads one maze of
    /// text as `solve` does.
    #[arg(short, long, hide_possible_values = true, value_parser = OutputFormat::create_parser(FORMATS))]
    format: Option<OutputFormat>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    read: ReadArgs,
}

const EXAMPLES: &str = "\
Examples:
  maze-bfs inspect maze.txt
  maze-bfs inspect level.tmx --layer walls
  maze-bfs inspect maze.txt --format flags | xargs maze-bfs solve --strict maze.txt";

/// The first is the default.
const FORMATS: &[OutputFormat] = &[OutputFormat::Text, OutputFormat::Json, OutputFormat::Flags];

pub(crate) fn run(args: &Args, notation: Notation) -> Result<ExitStatus> {
    let inputs = Input::from_paths(args.file.as_slice())?;
    let format = args.output.resolve_format(args.format, FORMATS)?;
    let output = open_streams(&inputs, &args.output, format, false)?;
    // A report is useful without endpoints too, but flags must read the maze as `solve` does.
    let needs = if format == OutputFormat::Flags { Needs::BothEnds } else { Needs::BothOrNone };
    let options = Options { describe: true, ..args.read.options(needs, notation) };

    run_batch(vec![&inputs[0]].into_iter(), output, |input, out| {
        if format == OutputFormat::Flags {
            let result = write_flags(input, &options, out);
            out.finish_item(result);
        } else {
            write_reports(input, &options, format, out);
        }
    })
}

fn write_flags(input: &Input, options: &Options, out: &mut ResultWriter<'_>) -> Result<()> {
    let reading =
        input.open_documents(options).and_then(|documents| documents.read_single(options));
    let reading = reading.map_err(|cause| input.add_context(cause, None, options))?;
    let flags = report::format_flags(&reading, options).with_context(|| {
        let location = Label::new(input).format_location();
        format!("{location}: --format flags is for a maze of text; use --format text or json")
    })?;
    Ok(writeln!(out, "{flags}")?)
}

/// Writes a report on each maze of `input`, including those that are rejected.
fn write_reports(
    input: &Input,
    options: &Options,
    format: OutputFormat,
    out: &mut ResultWriter<'_>,
) {
    let mut on_maze = |origin: Origin<'_>, reading: Result<Reading, parse::Error>| {
        if !out.begin_item() {
            return false;
        }
        let label = Label { line: origin.line, level: origin.level, ..Label::new(input) };
        let (report, result) = match reading {
            Ok(reading) => (Report::from_reading(&reading, options), Ok(())),
            Err(cause) => {
                (Report::from_error(&cause), Err(input.add_origin_context(cause, &origin, options)))
            }
        };
        let written = write_report(&report, label, format, out);
        out.finish_item(result.and(written));
        true
    };
    let documents = match input.open_documents(options) {
        Ok(documents) => documents,
        Err(cause) => {
            on_maze(Origin::default(), Err(cause));
            return;
        }
    };
    let (mut reader, mut should_continue) = (MazeReader::new(options), true);
    for document in documents {
        match document {
            Ok(document) => reader.read_each(document, |origin, reading| {
                should_continue = on_maze(origin, reading);
                should_continue
            }),
            Err(cause) => should_continue = on_maze(Origin::default(), Err(cause)),
        }
        if !should_continue {
            break;
        }
    }
}

fn write_report(
    report: &Report,
    label: Label<'_>,
    format: OutputFormat,
    out: &mut ResultWriter<'_>,
) -> Result<()> {
    if format == OutputFormat::Json {
        return Ok(json::write_object(out, label.to_json_origin(), report)?);
    }
    if !out.is_first_item() {
        writeln!(out)?;
    }
    if label.line.is_some() || label.level.is_some() {
        writeln!(out, "==> {} <==", label.format_location())?;
    }
    Ok(report.write_text(out)?)
}
