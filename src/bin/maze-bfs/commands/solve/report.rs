//! Prints the results of `solve`.

use std::io::Write;

use anyhow::{Result, ensure};
use maze_bfs::bfs::{SearchOptions, Searcher, Visits};
use maze_bfs::parse::Reading;
use maze_bfs::print::csv::PathTable;
use maze_bfs::print::explanation::write_explanation;
use maze_bfs::print::json::{self, Solution};
use maze_bfs::print::moves::write_moves;
use maze_bfs::print::picture::{Scene, Shading};
use maze_bfs::print::{Coordinates, grid, path};
use maze_bfs::{Cell, Notation, Route, Wall};

use super::request::SolveResult;
use crate::args::moves::scale_search_options;
use crate::exit_status::ExitStatus;
use crate::output::ResultWriter;
use crate::output::format::OutputFormat;
use crate::output::label::{Label, Placeholder};
use crate::output::picture::PictureWriter;

/// Returns what `solve` prints in `format` for a maze that fails.
#[inline]
pub(super) fn get_placeholder(format: OutputFormat) -> Placeholder {
    match format {
        OutputFormat::Json => Placeholder::Json,
        OutputFormat::Steps | OutputFormat::Length | OutputFormat::Moves => Placeholder::Line,
        OutputFormat::Text | OutputFormat::Picture => Placeholder::Block,
        _ => Placeholder::None,
    }
}

/// The output settings of one run.
pub(super) struct Report {
    pub(super) format: OutputFormat,
    pub(super) pictures: Option<PictureWriter>,
    pub(super) notation: Notation,
    pub(super) options: SearchOptions,
    pub(super) echoes_grid: bool,
    /// Whether one CSV table holds all paths, with a column that names their source.
    pub(super) has_source_column: bool,
}

impl Report {
    /// Writes the heading, the grid or its picture, and the result.
    #[inline]
    pub(super) fn write_report(
        &self,
        reading: &Reading,
        result: &SolveResult,
        label: Label<'_>,
        out: &mut ResultWriter<'_>,
    ) -> Result<()> {
        // The status must be known even if a write fails.
        out.record_status(ExitStatus::from_success(result.is_solved()));
        if get_placeholder(self.format) == Placeholder::Block {
            label.write_heading(out)?;
        }
        if self.echoes_grid {
            grid::write_echo(out, &reading.maze)?;
        }
        if let Some(pictures) = &self.pictures {
            self.draw_picture(pictures, reading, result, out)?;
        }
        self.write_result(reading, reading.maze.start(), result, label, out)
    }

    /// Writes only the result. It uses `start`, and not the endpoints of `reading`.
    #[inline]
    pub(super) fn write_result(
        &self,
        reading: &Reading,
        start: Cell,
        result: &SolveResult,
        label: Label<'_>,
        out: &mut ResultWriter<'_>,
    ) -> Result<()> {
        out.record_status(ExitStatus::from_success(result.is_solved()));
        let coordinates = Coordinates::new(self.notation, reading.frame);
        if result.unreachable_waypoint.is_some() || result.is_partial {
            write_unreachable_notes(result, coordinates, label, out);
        }
        if get_placeholder(self.format) == Placeholder::Line {
            label.write_prefix(out)?;
        }
        let route = result.route.as_ref();
        let step_count = result.cost.map(|cost| cost.steps);
        let get_length = || result.cost.map(|cost| coordinates.convert_cost(cost.total));
        match self.format {
            _ if out.discards_results() => {}
            OutputFormat::Steps => path::write_step_count(out, step_count)?,
            OutputFormat::Moves => write_moves(out, route, self.options.diagonals.is_some())?,
            OutputFormat::Length => path::steps(out, get_length())?,
            OutputFormat::Text | OutputFormat::Picture => {
                if self.format == OutputFormat::Text {
                    path::write_text(out, route, coordinates)?;
                } else {
                    path::steps(out, step_count.map(|count| format!("total steps:{count}")))?;
                }
                let has_costs = self.options.to_move_rules().has_costs(reading.maze.grid())
                    || reading.frame.is_some();
                if has_costs && let Some(length) = get_length() {
                    writeln!(out, "total cost:{length}")?;
                }
            }
            OutputFormat::Csv | OutputFormat::Waypoints => {
                self.write_csv(route, coordinates, label, out)?
            }
            OutputFormat::Json => {
                let solution = Solution {
                    coordinates,
                    rules: scale_search_options(self.options, reading)?.to_move_rules(),
                    is_partial: result.is_partial,
                    path_count: result.path_count.as_deref(),
                    explored_count: result.visits.as_deref().map(Visits::count),
                    explanation: result.explanation.as_deref(),
                    ..Solution::new(reading.maze.grid(), start, route)
                };
                return Ok(json::write_solution(out, label.to_json_origin(), solution)?);
            }
            _ if route.is_none() => out.write_note(format!("{}: no path", label.format_location())),
            _ => {}
        }
        if result.path_count.is_some() || result.explanation.is_some() || result.visits.is_some() {
            self.write_details(result, coordinates, label, out)?;
        }
        Ok(())
    }

    fn draw_picture(
        &self,
        pictures: &PictureWriter,
        reading: &Reading,
        result: &SolveResult,
        out: &mut ResultWriter<'_>,
    ) -> Result<()> {
        let (maze, route) = (&reading.maze, result.route.as_ref());
        let distances;
        let shading = match &result.visits {
            Some(visits) => Shading::Explored(visits),
            None if result.is_solved() => Shading::Plain,
            None => {
                distances =
                    Searcher::with_options(maze.grid(), self.options)?.compute_distances(maze)?;
                Shading::Reachable(&distances)
            }
        };
        let mut highlighted_walls: Vec<Wall> = match &result.explanation {
            Some(explanation) => explanation.walls.clone(),
            None => result.waypoints.iter().copied().map(Wall::Cell).collect(),
        };
        if let Some(route) = route.filter(|_| self.options.wall_budget > 0) {
            highlighted_walls.extend(
                self.options.to_move_rules().measure_route(maze.grid(), route).broken_walls,
            );
        }
        let scene =
            Scene { route, shading, highlighted_walls: &highlighted_walls, ..Scene::new(maze) };
        pictures.draw(out, &scene, reading)
    }

    fn write_csv(
        &self,
        route: Option<&Route>,
        coordinates: Coordinates,
        label: Label<'_>,
        out: &mut ResultWriter<'_>,
    ) -> Result<()> {
        let source = self.has_source_column.then(|| label.format_location());
        let waypoints_only = self.format == OutputFormat::Waypoints;
        let table = PathTable { coordinates, waypoints_only, source: source.as_deref() };
        if self.has_source_column {
            // The header was written before any file was read.
            ensure!(
                coordinates.axis_names() == self.notation.axis_names(),
                "the path on a ROS map is x,y in meters, but the table's header is row,col; add --xy"
            );
        } else {
            table.write_header(out)?;
        }
        Ok(route.map_or(Ok(()), |route| table.write_rows(out, route))?)
    }

    /// Writes the results of `--count`, `--explain` and `--explored`. They go to stderr if the
    /// format is meant for programs.
    #[cold]
    fn write_details(
        &self,
        result: &SolveResult,
        coordinates: Coordinates,
        label: Label<'_>,
        out: &mut ResultWriter<'_>,
    ) -> Result<()> {
        let mut details = Vec::new();
        if let Some(path_count) = &result.path_count {
            writeln!(details, "shortest paths: {path_count}")?;
        }
        if let Some(explanation) = &result.explanation {
            write_explanation(&mut details, explanation, coordinates)?;
        }
        let location = label.format_location();
        if get_placeholder(self.format) == Placeholder::Block {
            out.write_all(&details)?;
        } else if !details.is_empty() {
            let line = String::from_utf8(details)?.trim_end().replace('\n', "; ");
            out.write_note(format!("{location}: {line}"));
        }
        if let Some(visits) = &result.visits {
            out.write_note(format!("{location}: the search visited {} cells", visits.count()));
        }
        Ok(())
    }
}

#[cold]
fn write_unreachable_notes(
    result: &SolveResult,
    coordinates: Coordinates,
    label: Label<'_>,
    out: &mut ResultWriter<'_>,
) {
    let location = label.format_location();
    if let Some(waypoint) = result.unreachable_waypoint {
        let point = coordinates.convert_cell(waypoint);
        out.write_note(format!("{location}: {point} cannot be reached"));
    }
    if let Some(route) = result.route.as_ref().filter(|_| result.is_partial) {
        let point = coordinates.convert_cell(route.end());
        out.write_note(format!("{location}: no goal can be reached; the closest cell is {point}"));
    }
}
