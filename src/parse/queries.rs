//! Many queries on one grid: `ROW,COL ROW,COL` lines, or a Moving AI scenario.

use std::fmt;
use std::io::Read;

use super::position::{parse_integer, split_fields};
use super::{
    Coordinates, EndpointKind, Error, ErrorKind, LineReader, Location, Position, ResolveError,
};
use crate::frame::MapFrame;
use crate::maze::{Cell, Grid};
use crate::notation::Notation;

/// A version 1 scenario line: bucket, map, width, height, start x and y, goal x and y, length.
const VERSION_1_FIELD_COUNT: usize = 9;
/// Version 0 has no width and height.
const VERSION_0_FIELD_COUNT: usize = 7;

/// A start and a goal, both open cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Query {
    /// Where the path begins.
    pub start: Cell,
    /// Where the path ends.
    pub goal: Cell,
    /// The line of the query, counted from 1.
    pub line: usize,
    /// The length that a scenario gives, and the tolerance that its rounding needs.
    pub published: Option<(f64, f64)>,
}

/// A line that is no valid query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum QueryError {
    /// The line has the wrong number of fields, or one that is no number.
    #[error("not a query; write two cells, as in `0,0 3,4`, or a line of a .scen file")]
    Syntax,
    /// A scenario line gives another size than the grid has.
    #[error("this scenario is for a {rows}x{cols} map; give the map that it names")]
    #[allow(missing_docs)]
    WrongMap { rows: isize, cols: isize },
}

/// An iterator over the queries of an input. An invalid line does not affect later lines.
pub struct Queries<'a> {
    lines: LineReader<'a>,
    parser: QueryParser<'a>,
}

impl<'a> Queries<'a> {
    /// Reads positions in `notation` from `input`, and validates them against `grid`.
    pub fn new(input: impl Read + Send + 'a, grid: &'a Grid, notation: Notation) -> Self {
        let parser = QueryParser { grid, notation, frame: None, is_version_0: false };
        Self { lines: LineReader::new(input), parser }
    }

    /// With the `frame` of a ROS map, reads each position as `x,y` in meters.
    #[must_use]
    pub fn with_frame(mut self, frame: Option<MapFrame>) -> Self {
        self.parser.frame = frame;
        self
    }

    /// The length in bytes of a typical upcoming line, for estimating the number of queries.
    pub fn line_length(&mut self) -> usize {
        let get_max_length = |lines: &mut LineReader<'_>| {
            (0..3).map_while(|_| Some(lines.next_line().ok()??.text.len())).max()
        };
        1 + self.lines.look_ahead(get_max_length).unwrap_or(0)
    }

    /// Returns true if there is another line, and reading it will not block.
    pub fn is_ready(&self) -> bool {
        self.lines.is_ready()
    }
}

impl Iterator for Queries<'_> {
    type Item = Result<Query, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let line = match self.lines.next_line() {
                Ok(line) => line?,
                Err(error) => return Some(Err(self.lines.recover(error))),
            };
            let text = String::from_utf8_lossy(line.text.trim_ascii());
            if let Some(version) = text.strip_prefix("version") {
                self.parser.is_version_0 = parse_integer(version.trim()) == Some(0);
            } else if !text.is_empty() && !text.starts_with('#') {
                let query = self.parser.parse_query(&text, line.number);
                let query = query.map_err(|kind| kind.at(Location::from_line(line)));
                self.lines.reset_skipped_line_count();
                return Some(query);
            }
        }
    }
}

impl fmt::Debug for Queries<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Queries").field("notation", &self.parser.notation).finish_non_exhaustive()
    }
}

struct QueryParser<'a> {
    grid: &'a Grid,
    notation: Notation,
    frame: Option<MapFrame>,
    /// Whether the last `version` line said 0.
    is_version_0: bool,
}

impl QueryParser<'_> {
    fn parse_query(&self, text: &str, line: usize) -> Result<Query, ErrorKind> {
        // Fields are counted from the right, since the name of a map may contain spaces.
        let (mut fields, mut field_count) = ([""; VERSION_1_FIELD_COUNT], 0);
        for (slot, field) in fields.iter_mut().rev().zip(split_fields(text).rev()) {
            *slot = field;
            field_count += 1;
        }
        if field_count == 4 {
            let [.., start_first, start_second, goal_first, goal_second] = fields;
            let start = self.parse_endpoint(EndpointKind::Start, [start_first, start_second])?;
            let goal = self.parse_endpoint(EndpointKind::Goal, [goal_first, goal_second])?;
            return Ok(Query { start, goal, line, published: None });
        }

        let [.., width, height, start_x, start_y, goal_x, goal_y, length] = fields;
        // A version 0 file usually has no `version` line. Its map is where the height would be.
        let is_version_0 = field_count == VERSION_0_FIELD_COUNT && parse_integer(height).is_none()
            || field_count >= VERSION_0_FIELD_COUNT && self.is_version_0;
        if !is_version_0 {
            if field_count != VERSION_1_FIELD_COUNT {
                return Err(QueryError::Syntax.into());
            }
            let Position([rows, cols]) = parse_position([height, width])?;
            if (rows, cols) != (self.grid.rows() as isize, self.grid.cols() as isize) {
                return Err(QueryError::WrongMap { rows, cols }.into());
            }
        }
        let parse_cell = |kind: EndpointKind, row_col: [&str; 2]| {
            self.validate(kind, parse_position(row_col)?.in_grid(self.grid, Notation::default()))
        };
        Ok(Query {
            start: parse_cell(EndpointKind::Start, [start_y, start_x])?,
            goal: parse_cell(EndpointKind::Goal, [goal_y, goal_x])?,
            line,
            published: length.parse().ok().map(|value| (value, get_tolerance(length))),
        })
    }

    fn parse_endpoint(&self, kind: EndpointKind, fields: [&str; 2]) -> Result<Cell, ErrorKind> {
        let Some(frame) = self.frame else {
            return self.validate(kind, parse_position(fields)?.in_grid(self.grid, self.notation));
        };
        let parse_meters =
            |field: &str| field.parse().ok().filter(|meters: &f64| meters.is_finite());
        let [Some(x), Some(y)] = fields.map(parse_meters) else {
            return Err(QueryError::Syntax.into());
        };
        let cell = frame.to_cell([x, y]);
        ResolveError::check_open(self.grid, kind, cell, Coordinates::Point([x, y]))?;
        Ok(cell)
    }

    fn validate(&self, kind: EndpointKind, cell: Cell) -> Result<Cell, ErrorKind> {
        let position = Coordinates::Cell(self.notation.show(cell));
        ResolveError::check_open(self.grid, kind, cell, position)?;
        Ok(cell)
    }
}

fn parse_position(fields: [&str; 2]) -> Result<Position, QueryError> {
    match fields.map(parse_integer) {
        [Some(first), Some(second)] => Ok(Position([first, second])),
        _ => Err(QueryError::Syntax),
    }
}

/// One unit in the last decimal of `length`, between 0.01 and 10^-9.
fn get_tolerance(length: &str) -> f64 {
    let decimal_count = length.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    0.1_f64.powi(decimal_count.clamp(2, 9) as i32)
}
