//! `maze-bfs solve`.

mod args;
mod queries;
mod report;
mod request;
mod walls;

use anyhow::{Result, ensure};
use maze_bfs::Notation;
use maze_bfs::bfs::{self, SearchOptions};
use maze_bfs::parse::{Needs, Note, Options, Reading};
use maze_bfs::print::csv::PathTable;

pub(crate) use self::args::Args;
use self::report::Report;
use self::request::{SearchKind, SolveRequest};
use crate::batch::mazes::{MazeItem, MazeRunner};
use crate::exit_status::ExitStatus;
use crate::input::Input;
use crate::message;
use crate::output::format::OutputFormat;
use crate::output::label::Placeholder;
use crate::output::picture::PictureWriter;
use crate::output::{Output, Verbosity};
use crate::streams::open_streams;

pub(crate) fn run(args: &Args, notation: Notation) -> Result<ExitStatus> {
    args.check_conflicts()?;
    let mut inputs = Input::from_paths(&args.files)?;
    inputs.extend(args.queries.as_ref().map(Input::new));
    let format = args.resolve_format()?;
    let mut output = open_streams(&inputs, &args.output, format, args.quiet)?;
    let pictures = create_picture_writer(args, format, &output, inputs.len())?;
    let runner = create_maze_runner(args, format, notation, inputs.len())?;
    if args.show_walls
        && let Some(pictures) = &pictures
    {
        return walls::show_walls(&inputs, &runner, pictures, output);
    }

    let prints_results = output.verbosity() != Verbosity::Silent;
    let needs_path =
        prints_results && !matches!(format, OutputFormat::Steps | OutputFormat::Length);
    let request = create_request(args, notation, needs_path);
    let has_source_column = is_csv(format) && inputs.len() > 1;
    let options = request.options;
    let report =
        Report { format, pictures, notation, options, echoes_grid: args.echo, has_source_column };
    if has_source_column && prints_results {
        let table =
            PathTable { coordinates: notation.into(), source: Some(""), ..PathTable::default() };
        let mut header = Vec::new();
        table.write_header(&mut header)?;
        output.write_all(&header)?;
    }
    if args.search == SearchKind::Dfs && !args.quiet {
        message::print_note("a depth-first path may not be the shortest");
    }

    if let (Some(_), [maze, queries]) = (&args.queries, &inputs[..]) {
        return queries::run([maze, queries], &runner, &request, &report, output);
    }
    runner.run(&inputs, output, |MazeItem { reading, label, .. }, out| {
        let result = request.solve(reading)?;
        report.write_report(reading, &result, label, out)?;
        // Waypoints, or a goal that may be a wall, can be unreachable under the right legend too.
        let suggests_wrong_legend =
            !result.is_solved() && result.waypoints.is_empty() && !args.questions.closest;
        if suggests_wrong_legend && !out.is_quiet() && has_path_if_inverted(reading)? {
            out.write_note(format!(
                "{}: there is a path if 1 means open; to read it so, add --wall 0",
                label.format_location()
            ));
        }
        Ok(())
    })
}

fn is_csv(format: OutputFormat) -> bool {
    matches!(format, OutputFormat::Csv | OutputFormat::Waypoints)
}

/// Returns `None` for a format that draws nothing.
fn create_picture_writer(
    args: &Args,
    format: OutputFormat,
    output: &Output,
    input_count: usize,
) -> Result<Option<PictureWriter>> {
    let Some(mut pictures) = PictureWriter::new(format, &args.picture, output, input_count)? else {
        ensure!(
            !args.show_walls,
            "--show-walls draws an image; add `-o walls.png` or `--format picture`"
        );
        return Ok(None);
    };
    if args.questions.animate && format == OutputFormat::Picture && !args.quiet {
        pictures.is_animated = output.supports_cursor_movement();
        if !pictures.is_animated {
            message::print_note(
                "the output cannot be redrawn, so it gets only the last frame; -o FILE.gif keeps all frames",
            );
        }
    }
    Ok(Some(pictures))
}

fn create_maze_runner(
    args: &Args,
    format: OutputFormat,
    notation: Notation,
    input_count: usize,
) -> Result<MazeRunner<'_>> {
    let needs =
        if args.queries.is_some() || args.show_walls { Needs::NoEnds } else { Needs::BothEnds };
    let options = Options {
        item: args.questions.collect.clone(),
        goals_may_be_walls: args.questions.closest,
        start_may_be_wall: args.questions.closest,
        ..args.read.options(needs, notation)
    };
    // With one input each maze has its own CSV table; with several, one table holds all paths.
    let placeholder = match format {
        _ if is_csv(format) && input_count == 1 => Placeholder::Line,
        _ => report::get_placeholder(format),
    };
    Ok(MazeRunner {
        options,
        placeholder,
        passthrough_keys: args.keep.keys(format == OutputFormat::Json)?,
        single_maze_only: args.questions.animate || format.has_single_result(),
    })
}

fn create_request(args: &Args, notation: Notation, needs_path: bool) -> SolveRequest {
    SolveRequest {
        options: SearchOptions {
            order: args.order.unwrap_or_default(),
            ..args.moves.to_search_options()
        },
        search_kind: args.search,
        explains: args.explain,
        records_visits: args.explored || args.questions.animate,
        counts_paths: args.questions.count,
        finds_closest: args.questions.closest,
        collects_items: args.questions.collect.is_some(),
        waypoints: args.questions.via.clone(),
        notation,
        needs_path,
    }
}

/// Returns true if 1 was read as wall by convention, and there is a path if 1 is open instead.
fn has_path_if_inverted(reading: &Reading) -> Result<bool> {
    // Inferred endpoints would differ under the other legend.
    let has_inferred_endpoints =
        reading.notes.iter().any(|note| matches!(note, Note::Endpoints { .. }));
    if !reading.is_zero_one || has_inferred_endpoints {
        return Ok(false);
    }
    Ok(bfs::steps(&reading.maze.clone().inverted())?.is_some())
}
