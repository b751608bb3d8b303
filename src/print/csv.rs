//! Prints paths as CSV, with one cell in each row.

use std::io::{self, Write};

use super::Coordinates;
use super::path::write_route_cells;
use crate::maze::{Cell, Route};

/// The layout of a CSV table of paths.
///
/// ```
/// use maze_bfs::{Maze, print::csv::PathTable};
///
/// let route = "S..\n##E".parse::<Maze>()?.solve()?.unwrap();
/// let table = PathTable { waypoints_only: true, ..PathTable::default() };
/// let mut out = Vec::new();
/// table.write_header(&mut out)?;
/// table.write_rows(&mut out, &route)?;
/// assert_eq!(out, b"row,col\n0,0\n0,2\n1,2\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct PathTable<'a> {
    /// The coordinate system of the cells.
    pub coordinates: Coordinates,
    /// Whether to list only the endpoints and the cells where the direction changes.
    pub waypoints_only: bool,
    /// The value of a first column `source`, which tells several paths apart.
    pub source: Option<&'a str>,
}

impl PathTable<'_> {
    /// Writes the column names.
    ///
    /// # Errors
    ///
    /// Returns the first error of `out`.
    pub fn write_header(&self, out: &mut impl Write) -> io::Result<()> {
        let source_column = if self.source.is_some() { "source," } else { "" };
        writeln!(out, "{source_column}{}", self.coordinates.axis_names())
    }

    /// Writes the cells of `route`, including both endpoints.
    ///
    /// # Errors
    ///
    /// Returns the first error of `out`.
    pub fn write_rows(&self, out: &mut impl Write, route: &Route) -> io::Result<()> {
        if self.waypoints_only {
            self.write_cells(out, find_waypoints(route))
        } else if self.source.is_some() {
            self.write_cells(out, route.cells())
        } else {
            self.write_cells(out, [route.start()].into_iter())?;
            write_route_cells(out, route, self.coordinates, b"", b"\n")
        }
    }

    fn write_cells(
        &self,
        out: &mut impl Write,
        cells: impl Iterator<Item = Cell>,
    ) -> io::Result<()> {
        let prefix = self.source.map_or_else(String::new, |source| escape_field(source) + ",");
        for cell in cells {
            out.write_all(prefix.as_bytes())?;
            self.coordinates.write_cell(out, cell)?;
            out.write_all(b"\n")?;
        }
        Ok(())
    }
}

/// Returns the endpoints of `route` and the cells where it turns, in order.
fn find_waypoints(route: &Route) -> impl Iterator<Item = Cell> {
    let mut previous_direction = None;
    let run_starts = route.cells().zip(route.moves()).filter_map(move |(cell, direction)| {
        (previous_direction.replace(direction) != Some(direction)).then_some(cell)
    });
    run_starts.chain([route.end()])
}

fn escape_field(file_name: &str) -> String {
    // A spreadsheet would evaluate these as formulas. With `./` the path names the same file.
    let prefix = if file_name.starts_with(['=', '+', '-', '@']) { "./" } else { "" };
    if file_name.contains([',', '"', '\n', '\r']) {
        format!("\"{prefix}{}\"", file_name.replace('"', "\"\""))
    } else {
        format!("{prefix}{file_name}")
    }
}
