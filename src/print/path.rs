//! Prints a path as text.
//!
//! The search stores each cell's predecessor. Following the predecessors from the goal back to the
//! start, and reversing them, gives a [`Route`]. A route of `None` means that there is no path.

use std::fmt::{Display, NumBuffer};
use std::io::{self, Write};

use super::{Coordinates, long_path};
use crate::maze::Route;

pub(super) const NO_PATH: &[u8] = b"no path\n";

/// Writes `route` as the classic C++ solver does: the cells after the start, then the step count.
///
/// # Errors
///
/// Returns the first error of `out`.
pub fn text(out: &mut impl Write, route: Option<&Route>) -> io::Result<()> {
    write_text(out, route, Coordinates::default())
}

/// Like [`text`], with the cells in `coordinates`.
///
/// # Errors
///
/// Returns the first error of `out`.
pub fn write_text(
    out: &mut impl Write,
    route: Option<&Route>,
    coordinates: Coordinates,
) -> io::Result<()> {
    let Some(route) = route else {
        return out.write_all(NO_PATH);
    };
    out.write_all(b"Path:\n")?;
    write_route_cells(out, route, coordinates, b"(", b") ")?;
    writeln!(out, "\ntotal steps:{}", route.steps())
}

/// Writes each cell of `route` after the start, between `prefix` and `suffix`.
pub(super) fn write_route_cells<const PREFIX_LENGTH: usize, const SUFFIX_LENGTH: usize>(
    out: &mut impl Write,
    route: &Route,
    coordinates: Coordinates,
    prefix: &[u8; PREFIX_LENGTH],
    suffix: &[u8; SUFFIX_LENGTH],
) -> io::Result<()> {
    if let Coordinates::Cells(notation) = coordinates
        && route.steps() >= long_path::MIN_STEP_COUNT
    {
        // The same bytes as the loop below, formatted in bulk.
        return long_path::write_route_cells(out, route, notation, prefix, suffix);
    }
    for cell in route.cells().skip(1) {
        out.write_all(prefix)?;
        coordinates.write_cell(out, cell)?;
        out.write_all(suffix)?;
    }
    Ok(())
}

/// Writes one line with `value`, such as a length.
///
/// # Errors
///
/// Returns the first error of `out`.
pub fn steps(out: &mut impl Write, value: Option<impl Display>) -> io::Result<()> {
    match value {
        Some(value) => writeln!(out, "{value}"),
        None => out.write_all(NO_PATH),
    }
}

/// Like [`steps`] for an integer, and several times faster.
///
/// # Errors
///
/// Returns the first error of `out`.
#[inline]
pub fn write_step_count(out: &mut impl Write, step_count: Option<usize>) -> io::Result<()> {
    let Some(step_count) = step_count else {
        return out.write_all(NO_PATH);
    };
    out.write_all(step_count.format_into(&mut NumBuffer::new()).as_bytes())?;
    out.write_all(b"\n")
}
