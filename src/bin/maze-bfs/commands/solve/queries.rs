//! `maze-bfs solve --queries`: one grid, read once, and many pairs of endpoints.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use maze_bfs::bfs::{self, Searcher};
use maze_bfs::parse::Reading;
use maze_bfs::parse::queries::{Queries, Query};
use maze_bfs::{Diagonals, Maze};

use super::report::Report;
use super::request::{SearchKind, SolveRequest, SolveResult};
use crate::batch::mazes::MazeRunner;
use crate::batch::{self, CHUNK_SIZE, JobSource};
use crate::exit_status::ExitStatus;
use crate::input::Input;
use crate::message;
use crate::output::label::Label;
use crate::output::{Output, ResultWriter, broken_pipe};

/// Some published scenarios were summed in single precision.
const RELATIVE_TOLERANCE: f64 = 2e-5;

impl JobSource for Queries<'_> {
    fn is_ready(&self) -> bool {
        self.is_ready()
    }

    fn estimate_work(&self, _: &Self::Item) -> usize {
        CHUNK_SIZE / 32
    }
}

pub(super) fn run(
    [maze_input, query_input]: [&Input; 2],
    runner: &MazeRunner<'_>,
    request: &SolveRequest,
    report: &Report,
    output: Output,
) -> Result<ExitStatus> {
    let is_quiet = output.is_quiet();
    let reading = runner.read_single_maze(maze_input, is_quiet)?;
    let mut searcher = request.create_searcher(&reading)?;
    let add_context = |cause| query_input.add_context(cause, None, &runner.options);
    let stream = query_input.open().map_err(add_context)?;
    let mut queries =
        Queries::new(stream, searcher.grid(), request.notation).with_frame(reading.frame);
    if let Some(byte_count) = query_input.file_size() {
        searcher.set_expected_query_count(byte_count / queries.line_length() as u64);
    }
    let scenario = ScenarioCheck::new(&searcher);

    // The clones share one index.
    let prototype = Mutex::new(searcher);
    let clone_searcher = || prototype.lock().unwrap_or_else(PoisonError::into_inner).clone();
    let status =
        batch::run_batch_with_state(queries, output, clone_searcher, |searcher, query, out| {
            let line = match &query {
                Ok(query) => Some(query.line),
                Err(error) => error.location().map(|location| location.line),
            };
            let label = Label { line, ..Label::new(query_input) };
            let outcome = query.map_err(add_context).and_then(|query| {
                let result = answer_query(searcher, query, &reading, request, report, label, out)?;
                scenario.compare(query, &result, label, out);
                Ok(())
            });
            label.finish_item(outcome, runner.placeholder, out);
        })?;
    if !is_quiet && !broken_pipe::has_occurred() {
        scenario.print_summary();
    }
    Ok(status)
}

fn answer_query(
    searcher: &mut Searcher<'_>,
    Query { start, goal, .. }: Query,
    reading: &Reading,
    request: &SolveRequest,
    report: &Report,
    label: Label<'_>,
    out: &mut ResultWriter<'_>,
) -> Result<SolveResult> {
    if report.pictures.is_none() && request.search_kind == SearchKind::Bfs {
        let result = request.search(searcher, bfs::Query::new(&[start], &[goal]))?;
        report.write_result(reading, start, &result, label, out)?;
        return Ok(result);
    }
    // A picture or a depth-first search needs a `Maze`, and takes longer than this copy.
    let mut reading = reading.clone();
    reading.maze = Maze::new(searcher.grid().clone(), start, vec![goal])?;
    let result = request.solve(&reading)?;
    report.write_report(&reading, &result, label, out)?;
    Ok(result)
}

/// Compares results with the lengths that a Moving AI scenario publishes.
struct ScenarioCheck {
    /// Whether the search has the scenario's rules: octile moves that cut no corner.
    has_scenario_rules: bool,
    published_count: AtomicUsize,
    agreeing_count: AtomicUsize,
}

impl ScenarioCheck {
    fn new(searcher: &Searcher<'_>) -> Self {
        let options = searcher.options();
        Self {
            has_scenario_rules: options.diagonals == Some(Diagonals::default())
                && !options.has_costs(searcher.grid()),
            published_count: AtomicUsize::new(0),
            agreeing_count: AtomicUsize::new(0),
        }
    }

    fn compare(
        &self,
        query: Query,
        result: &SolveResult,
        label: Label<'_>,
        out: &mut ResultWriter<'_>,
    ) {
        let Some((published_length, tolerance)) = query.published else { return };
        self.published_count.fetch_add(1, Relaxed);
        let Some(cost) = result.cost.filter(|_| self.has_scenario_rules && result.is_solved())
        else {
            return;
        };
        let difference = (cost.total.to_f64() - published_length).abs();
        if difference <= tolerance.max(RELATIVE_TOLERANCE * published_length) {
            self.agreeing_count.fetch_add(1, Relaxed);
        } else {
            out.record_status(ExitStatus::Failure);
            let location = label.format_location();
            out.write_note(format!(
                "{location}: the length is {}, but the scenario gives {published_length}",
                cost.total
            ));
        }
    }

    fn print_summary(self) {
        let (published_count, agreeing_count) =
            (self.published_count.into_inner(), self.agreeing_count.into_inner());
        if published_count == 0 {
            return;
        }
        if self.has_scenario_rules {
            message::print_to_stderr(&format!(
                "{agreeing_count} of {published_count} lengths agree with the scenario"
            ));
        } else {
            message::print_note(
                "the scenario's lengths are for diagonal moves that cut no corner, so they were not compared; plain --diagonal compares them",
            );
        }
    }
}
