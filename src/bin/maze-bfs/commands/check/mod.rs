//! `maze-bfs check`.

mod args;
mod summary;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use maze_bfs::check::{AnswerReader, Grader, Rules, Trace, UnreadableReason, Verdict};
use maze_bfs::parse::{
    self, EndpointRule, LineReader, Needs, Options, Origin, OwnedLine, Reading,
    escape_control_characters,
};
use maze_bfs::print::json;
use maze_bfs::print::picture::Scene;
use maze_bfs::{Grid, Notation, Wall};

use crate::args::moves::check_diagonals_supported;
use crate::batch::mazes::{MazeItem, MazeRunner};
use crate::batch::{self, JobSource};
use crate::exit_status::ExitStatus;
use crate::input::Input;
use crate::output::format::OutputFormat;
use crate::output::label::{Label, Placeholder};
use crate::output::picture::PictureWriter;
use crate::output::{Output, ResultWriter, broken_pipe};
use crate::streams::open_streams;
pub(crate) use args::Args;
use args::FORMATS;
use summary::Summary;

pub(crate) fn run(args: &Args, notation: Notation) -> Result<ExitStatus> {
    let paths: Vec<PathBuf> =
        args.maze.iter().chain(&args.answers).chain(&args.each).cloned().collect();
    let inputs = Input::from_paths(&paths)?;
    let format = args.output.resolve_format(args.format, FORMATS)?;
    let output = open_streams(&inputs, &args.output, format, args.quiet)?;
    let runner = MazeRunner {
        options: Options {
            answer_key: args.answer_key.clone(),
            ..args.read.options(Needs::BothEnds, notation)
        },
        placeholder: match format {
            OutputFormat::Json => Placeholder::Json,
            OutputFormat::Text | OutputFormat::Picture => Placeholder::Line,
            _ => Placeholder::None,
        },
        passthrough_keys: args.keep.keys(format == OutputFormat::Json)?,
        single_maze_only: format.has_single_result(),
    };
    let checker = Checker {
        runner,
        rules: Rules {
            moves: args.moves.to_move_rules(),
            notation,
            accepts_count: args.accept_count,
            has_coordinate_endpoints: false,
        },
        format,
        picture_writer: PictureWriter::new(format, &args.picture, &output, args.each.len().max(1))?,
        summary: Summary::new(args.by.as_deref()),
    };

    let status = match &inputs[..] {
        [maze, answers] if args.each.is_empty() => checker.grade_answer_list(maze, answers, output),
        [maze, files @ ..] if !files.is_empty() => checker.grade_each_file(maze, files, output),
        records => checker.grade_records(records, output),
    }?;
    if !args.quiet && !broken_pipe::has_occurred() {
        checker.summary.print();
    }
    Ok(status)
}

impl JobSource for AnswerReader<'_> {
    fn is_ready(&self) -> bool {
        self.is_ready()
    }

    fn estimate_work(&self, answer: &Self::Item) -> usize {
        64 + answer.as_ref().map_or(0, |answer| answer.text.len())
    }
}

struct Checker<'a> {
    runner: MazeRunner<'a>,
    rules: Rules,
    format: OutputFormat,
    picture_writer: Option<PictureWriter>,
    summary: Summary<'a>,
}

impl Checker<'_> {
    fn grade_records(&self, inputs: &[Input], output: Output) -> Result<ExitStatus> {
        let on_error = |origin: &Origin<'_>| self.summary.add(None, origin);
        self.runner.run_with_error_callback(inputs, output, on_error, |item, out| {
            match (&item.reading.answer, &self.runner.options.answer_key) {
                (None, _) if item.origin.record.is_empty() => bail!(
                    "this is a maze without answers; add them, as in `maze-bfs check MAZE ANSWERS`"
                ),
                (None, Some(key))
                    if !item.origin.record.other_fields().any(|(name, _)| name == key) =>
                {
                    bail!(
                        "this record has no key `{}`, which --answer-key names",
                        escape_control_characters(key)
                    )
                }
                _ => {}
            }
            let response = item.reading.answer.as_deref().filter(|text| !text.trim().is_empty());
            self.grade_response(&self.create_grader(item.reading)?, response, item, out)
        })
    }

    fn grade_each_file(&self, maze: &Input, files: &[Input], output: Output) -> Result<ExitStatus> {
        let reading = self.runner.read_single_maze(maze, output.is_quiet())?;
        let grader = self.create_grader(&reading)?;
        batch::run_batch(Vec::from_iter(files).into_iter(), output, |file, out| {
            let response = file.open().and_then(|bytes| LineReader::new(bytes).read_all());
            let response = response.map(|text| Some(text).filter(|text| !text.line().is_blank()));
            self.grade_item(
                &grader,
                &reading,
                response,
                Label { shows_file_name: true, ..Label::new(file) },
                out,
            );
        })
    }

    fn grade_answer_list(&self, maze: &Input, file: &Input, output: Output) -> Result<ExitStatus> {
        let reading = self.runner.read_single_maze(maze, output.is_quiet())?;
        let grader = self.create_grader(&reading)?;
        let bytes =
            file.open().map_err(|cause| file.add_context(cause, None, &self.runner.options))?;
        let mut answers = AnswerReader::new(bytes, self.rules.moves.has_costs(reading.maze.grid()));
        // A solver that crashed before printing must not pass.
        ensure!(
            !answers.is_empty(),
            "{}: the input is empty; expected one answer per line",
            file.display_name()
        );

        let grade_answer = |answer: Result<OwnedLine, parse::Error>, out: &mut ResultWriter<'_>| {
            let line = match &answer {
                Ok(answer) => Some(answer.number),
                Err(error) => error.location().map(|location| location.line),
            };
            self.grade_item(
                &grader,
                &reading,
                answer.map(Some),
                Label { line, ..Label::new(file) },
                out,
            );
        };
        if !self.format.has_single_result() {
            return batch::run_batch(answers, output, grade_answer);
        }
        let first_answers: Vec<_> = answers.take(2).collect();
        ensure!(
            first_answers.len() == 1,
            "an image shows one answer; pass one at a time, or use --format picture"
        );
        batch::run_batch(first_answers.into_iter(), output, grade_answer)
    }

    fn create_grader<'r>(&self, reading: &'r Reading) -> Result<Grader<'r>> {
        ensure!(
            reading.frame.is_none(),
            "check grades paths of cells, and a ROS map is in meters; write its grid with `maze-bfs convert` first"
        );
        check_diagonals_supported(self.rules.moves.diagonals, reading.maze.grid())?;
        let options = &self.runner.options;
        let is_coordinates =
            |rule: EndpointRule| matches!(rule, EndpointRule::Options | EndpointRule::Record);
        let has_coordinate_endpoints = is_coordinates(reading.start_rule)
            && is_coordinates(reading.goal_rule)
            && options
                .starts
                .iter()
                .chain(&options.goals)
                .all(|endpoint| matches!(endpoint, parse::Endpoint::At(_)));
        Ok(Grader::with_rules(&reading.maze, Rules { has_coordinate_endpoints, ..self.rules })?)
    }

    /// Grades a response that is not in a record, or reports the error of reading it.
    fn grade_item(
        &self,
        grader: &Grader<'_>,
        reading: &Reading,
        response: Result<Option<OwnedLine>, parse::Error>,
        label: Label<'_>,
        out: &mut ResultWriter<'_>,
    ) {
        let origin = &Origin::default();
        let result = response
            .map_err(|cause| label.input.add_context(cause, None, &self.runner.options))
            .and_then(|response| {
                let text = response.map(OwnedLine::into_string);
                self.grade_response(
                    grader,
                    text.as_deref(),
                    MazeItem { reading, label, origin },
                    out,
                )
            });
        if result.is_err() {
            self.summary.add(None, origin);
        }
        label.finish_item(result, self.runner.placeholder, out);
    }

    /// Writes the verdict on `response`, which is `None` if it is missing.
    fn grade_response(
        &self,
        grader: &Grader<'_>,
        response: Option<&str>,
        MazeItem { reading, label, origin }: MazeItem<'_>,
        out: &mut ResultWriter<'_>,
    ) -> Result<()> {
        let verdict = response
            .map_or(Verdict::Unreadable { reason: UnreadableReason::Empty }, |response| {
                grader.grade(response)
            });
        out.record_status(ExitStatus::from_success(matches!(verdict, Verdict::Optimal { .. })));
        if let Some(writer) = &self.picture_writer {
            let trace = response.map(|response| grader.trace(response)).transpose()?;
            let route = trace.as_ref().map(|trace| &trace.route);
            let mistake = trace.as_ref().and_then(|trace| locate_error(trace, reading.maze.grid()));
            writer.draw(out, &Scene { route, mistake, ..Scene::new(&reading.maze) }, reading)?;
        }
        let is_count_only = verdict == Verdict::Unreadable { reason: UnreadableReason::CountOnly };
        let hint = if is_count_only { " (--accept-count takes that)" } else { "" };
        match self.format {
            OutputFormat::Json => json::write_object(out, label.to_json_origin(), verdict)?,
            OutputFormat::Text | OutputFormat::Picture => {
                label.write_prefix(out)?;
                writeln!(out, "{verdict}{hint}")?;
            }
            _ => out.write_note(format!("{}: {verdict}{hint}", label.format_location())),
        }
        self.summary.add(Some(verdict), origin);
        Ok(())
    }
}

/// Returns the cell or thin wall at which to mark the first invalid move of `trace`.
fn locate_error(trace: &Trace, grid: &Grid) -> Option<Wall> {
    let last_cell = trace.route.end();
    Some(match trace.error_cell? {
        cell if !grid.contains(cell) => Wall::Cell(last_cell),
        cell if grid.has_rooms() && cell.manhattan_distance(last_cell) == 1 => {
            Wall::Between(last_cell, cell)
        }
        cell => Wall::Cell(cell),
    })
}
