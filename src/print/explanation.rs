//! Prints why a maze has no path.

use std::io::{self, Write};

use super::Coordinates;
use crate::bfs::Explanation;
use crate::maze::Wall;

/// Writes three lines: the count of reachable cells, the closest of them, and the walls to open.
///
/// # Errors
///
/// Returns the first error of `out`.
pub fn write_explanation(
    out: &mut impl Write,
    explanation: &Explanation,
    coordinates: Coordinates,
) -> io::Result<()> {
    let convert = |cell| coordinates.convert_cell(cell);
    writeln!(out, "reachable cells: {}", explanation.reachable)?;
    writeln!(out, "closest to a goal: ({})", convert(explanation.closest))?;
    write!(out, "walls to open ({}):", explanation.walls.len())?;
    for &wall in &explanation.walls {
        match wall {
            Wall::Cell(cell) => write!(out, " ({})", convert(cell))?,
            Wall::Between(first, second) => {
                write!(out, " ({}|{})", convert(first), convert(second))?
            }
        }
    }
    writeln!(out)
}
