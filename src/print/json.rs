//! Prints results as JSON Lines: one object on each line.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::value::RawValue;

use super::grid::{ASCII_SYMBOLS, Items, for_each_row, write_weight_row};
use super::json_object::{ObjectWriter, write_value};
use super::moves::write_move_names;
use super::path::write_route_cells;
use super::{Coordinates, Point};
use crate::bfs::{Distances, Explanation};
use crate::maze::{Cell, CellSet, Grid, Maze, MoveRules, Route, RouteCost, Wall};

/// The input that a result belongs to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Origin<'a> {
    /// A file name, or `-` for stdin.
    pub source: &'a str,
    /// The line number of a record, query or answer.
    pub line: Option<usize>,
    /// The fields of a record that the result repeats, such as `id`.
    pub kept: &'a [(&'a str, &'a RawValue)],
}

impl Origin<'_> {
    fn write_fields(self, object: &mut ObjectWriter<'_, impl Write>) -> io::Result<()> {
        object.write_field("source", self.source)?;
        object.write_optional_field("line", self.line)?;
        self.kept.iter().try_for_each(|(key, value)| object.write_escaped_field(key, value))
    }
}

/// The result of a search.
#[derive(Clone, Copy, Debug)]
pub struct Solution<'a> {
    /// The grid that was searched.
    pub grid: &'a Grid,
    /// The start to print if there is no route.
    pub start: Cell,
    /// `None` if there is no path.
    pub route: Option<&'a Route>,
    /// The coordinate system of the output.
    pub coordinates: Coordinates,
    /// The rules of the search, which determine `length` and `broken_walls`.
    pub rules: MoveRules,
    /// Whether `route` ends at the reachable cell closest to a goal, and not at a goal.
    pub is_partial: bool,
    /// The number of shortest paths in decimal, if they were counted.
    pub path_count: Option<&'a str>,
    /// The number of cells that the search visited, if they were counted.
    pub explored_count: Option<usize>,
    /// Why there is no path.
    pub explanation: Option<&'a Explanation>,
}

impl<'a> Solution<'a> {
    /// Creates the result of a search with the default rules.
    pub fn new(grid: &'a Grid, start: Cell, route: Option<&'a Route>) -> Self {
        Self {
            grid,
            start,
            route,
            coordinates: Coordinates::default(),
            rules: MoveRules::default(),
            is_partial: false,
            path_count: None,
            explored_count: None,
            explanation: None,
        }
    }
}

/// A [`Wall`] in the output's coordinates.
#[derive(Serialize)]
#[serde(untagged)]
enum WallPoints {
    Cell(Point),
    Between(Point, Point),
}

#[derive(Serialize)]
struct ExplanationFields {
    reachable: usize,
    closest: Point,
    walls: Vec<WallPoints>,
}

fn convert_walls(walls: &[Wall], coordinates: Coordinates) -> Vec<WallPoints> {
    let convert = |cell| coordinates.convert_cell(cell);
    let convert_wall = |&wall: &Wall| match wall {
        Wall::Cell(cell) => WallPoints::Cell(convert(cell)),
        Wall::Between(first, second) => WallPoints::Between(convert(first), convert(second)),
    };
    walls.iter().map(convert_wall).collect()
}

/// Writes `rows`, `cols`, `start`, `goal`, `solved`, `steps`, `moves` and `path`, and the optional
/// fields that apply: `length`, `broken_walls`, `paths`, `explored` and `explain`.
///
/// # Errors
///
/// Returns the first error of `out`.
pub fn write_solution(
    out: &mut impl Write,
    origin: Origin<'_>,
    solution: Solution<'_>,
) -> io::Result<()> {
    let Solution { grid, route, coordinates, rules, .. } = solution;
    let start = route.map_or(solution.start, Route::start);
    let goal = route.filter(|_| !solution.is_partial).map(Route::end);
    let mut object = begin_grid_result(out, origin, grid, coordinates.convert_cell(start))?;
    object.write_field("goal", goal.map(|goal| coordinates.convert_cell(goal)))?;
    object.write_field("solved", goal.is_some())?;
    object.write_field("steps", route.map(Route::steps))?;

    let is_in_meters = matches!(coordinates, Coordinates::Meters(_));
    if rules.diagonals.is_some() || rules.needs_dijkstra(grid) || is_in_meters {
        let cost = route.map(|route| rules.measure_route(grid, route));
        let length = cost.as_ref().map(|cost| coordinates.convert_cost(cost.total));
        object.write_field("length", length)?;
        if rules.wall_budget > 0 {
            let convert = |cost: RouteCost| convert_walls(&cost.broken_walls, coordinates);
            object.write_field("broken_walls", cost.map(convert))?;
        }
    }

    if let Some(route) = route {
        let out = object.write_key("moves")?;
        out.write_all(b"\"")?;
        write_move_names(out, route, rules.diagonals.is_some())?;
        out.write_all(b"\"")?;

        let out = object.write_key("path")?;
        out.write_all(b"[[")?;
        coordinates.write_cell(out, start)?;
        out.write_all(b"]")?;
        write_route_cells(out, route, coordinates, b",[", b"]")?;
        out.write_all(b"]")?;
    } else {
        object.write_field("moves", ())?;
        object.write_field("path", ())?;
    }

    object.write_optional_field("paths", solution.path_count)?;
    object.write_optional_field("explored", solution.explored_count)?;
    let explanation = solution.explanation.map(|explanation| ExplanationFields {
        reachable: explanation.reachable,
        closest: coordinates.convert_cell(explanation.closest),
        walls: convert_walls(&explanation.walls, coordinates),
    });
    object.write_optional_field("explain", explanation)?;
    object.finish()
}

/// Writes `rows`, `cols`, `start` and the matrix `distances`, in which a wall is null and an
/// unreachable cell is -1. If there are several starts, `starts` lists them.
///
/// # Errors
///
/// Returns the first error of `out`.
pub fn distances(
    out: &mut impl Write,
    origin: Origin<'_>,
    maze: &Maze,
    distances: &Distances,
    coordinates: impl Into<Coordinates>,
) -> io::Result<()> {
    let coordinates = coordinates.into();
    let start = coordinates.convert_cell(maze.start());
    let mut object = begin_grid_result(out, origin, maze.grid(), start)?;
    if maze.start_count() > 1 {
        let starts = maze.starts().map(|start| coordinates.convert_cell(start));
        write_array(object.write_key("starts")?, starts)?;
    }
    let out = object.write_key("distances")?;
    super::distances::write_json_rows(out, maze.grid(), distances, coordinates)?;
    object.finish()
}

fn begin_grid_result<'a, W: Write>(
    out: &'a mut W,
    origin: Origin<'_>,
    grid: &Grid,
    start: Point,
) -> io::Result<ObjectWriter<'a, W>> {
    let mut object = ObjectWriter::begin(out)?;
    origin.write_fields(&mut object)?;
    object.write_field("rows", grid.rows())?;
    object.write_field("cols", grid.cols())?;
    object.write_field("start", start)?;
    Ok(object)
}

/// Writes the fields of `result`, such as a [`Verdict`](crate::check::Verdict), then `origin`.
///
/// # Errors
///
/// Returns the first error of `out`. Fails if `result` is not a struct or a map.
pub fn write_object(
    out: &mut impl Write,
    origin: Origin<'_>,
    result: impl Serialize,
) -> io::Result<()> {
    let mut object = ObjectWriter::begin(out)?;
    object.write_fields(result)?;
    origin.write_fields(&mut object)?;
    object.finish()
}

/// Writes an object with the field `error`, instead of a result.
///
/// # Errors
///
/// Returns the first error of `out`.
pub fn write_error(out: &mut impl Write, origin: Origin<'_>, message: &str) -> io::Result<()> {
    let mut object = ObjectWriter::begin(out)?;
    origin.write_fields(&mut object)?;
    object.write_field("error", message)?;
    object.finish()
}

/// Writes a record that [`parse`](crate::parse) reads back: the fields of `metadata`, then `start`,
/// `goal` and `maze`. The rows of `maze` are strings, or arrays of weights with -1 for a wall.
///
/// # Errors
///
/// Returns the first error of `out`. Fails if `metadata` is not a struct, a map or `()`.
pub fn record(out: &mut impl Write, metadata: impl Serialize, maze: &Maze) -> io::Result<()> {
    write_record(out, metadata, maze, Items::default())
}

/// Like [`record`], with `items` in the rows of an unweighted maze.
///
/// # Errors
///
/// As for [`record`].
pub fn write_record(
    out: &mut impl Write,
    metadata: impl Serialize,
    maze: &Maze,
    items: Items<'_>,
) -> io::Result<()> {
    let grid = maze.grid();
    let mut object = ObjectWriter::begin(out)?;
    object.write_fields(metadata)?;
    if !maze.goal_set().is_empty() {
        write_endpoints(object.write_key("start")?, grid, maze.start_set())?;
        write_endpoints(object.write_key("goal")?, grid, maze.goal_set())?;
    }
    let out = object.write_key("maze")?;
    if grid.weights().is_some() {
        for row in 0..grid.open_tiles().rows() {
            out.write_all(if row == 0 { b"[[" } else { b"],[" })?;
            write_weight_row(out, grid, row, b',')?;
        }
        out.write_all(b"]]")?;
    } else {
        for_each_row(maze, ASCII_SYMBOLS, items, |row, symbols| {
            out.write_all(if row == 0 { b"[\"" } else { b"\",\"" })?;
            out.write_all(symbols)
        })?;
        out.write_all(b"\"]")?;
    }
    object.finish()
}

/// Writes the tile of the only one of `endpoints`, or an array of their tiles.
fn write_endpoints(out: &mut impl Write, grid: &Grid, endpoints: &CellSet) -> io::Result<()> {
    let mut tiles = endpoints.iter().map(|cell| grid.cell_to_tile(cell));
    if endpoints.len() == 1 { write_value(out, tiles.next()) } else { write_array(out, tiles) }
}

fn write_array(
    out: &mut impl Write,
    values: impl Iterator<Item = impl Serialize>,
) -> io::Result<()> {
    use serde::Serializer as _;
    Ok(serde_json::Serializer::new(out).collect_seq(values)?)
}
