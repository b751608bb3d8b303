//! Why the endpoints of a maze cannot be resolved.

use std::fmt;

use super::{EndpointKind, Side};
use crate::maze::{Cell, Grid};
use crate::notation::Notation;
use crate::parse::{Error, ErrorKind, Location, Position, escape_control_characters};

/// The most object names that a message lists.
const MAX_LISTED_NAMES: usize = 40;

/// A position as the user writes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coordinates {
    /// A cell, in the notation of the options.
    Cell(Cell),
    /// `[x, y]` in meters, on a ROS map.
    Point([f64; 2]),
}

impl fmt::Display for Coordinates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cell(cell) => cell.fmt(f),
            Self::Point(point) => {
                let [x, y] = round_point(*point);
                write!(f, "{x},{y}")
            }
        }
    }
}

impl serde::Serialize for Coordinates {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Cell(cell) => cell.serialize(serializer),
            Self::Point(point) => round_point(*point).serialize(serializer),
        }
    }
}

/// Rounds to micrometers, which hides floating-point noise.
fn round_point(point: [f64; 2]) -> [f64; 2] {
    point.map(|meters| (meters * 1e6).round() / 1e6)
}

/// A start or goal that is missing, ambiguous or invalid. Cells are in the notation of the options.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ResolveError {
    /// Neither endpoint is marked, declared or implied by the layout.
    #[error("{reason}")]
    NotFound { reason: &'static str },
    #[error("there is a {} but no {kind}", if *kind == EndpointKind::Start { "goal" } else { "start" })]
    Missing { kind: EndpointKind },
    #[error("a second start at {second}, after {first}")]
    SecondStart { first: Cell, second: Cell },
    #[error(
        "unknown symbol `{}`, which occurs once and has no matching marker",
        escape_control_characters(symbol)
    )]
    UnpairedMarker { symbol: String },
    #[error("this text may declare an endpoint, but not in a recognized form")]
    Unexplained,
    #[error("this declares the {kind} {position} but not the other endpoint")]
    UnpairedDeclaration { kind: EndpointKind, position: Position },
    #[error("this declares the {kind} {second}, which conflicts with the {kind} {first}")]
    ConflictingDeclarations { kind: EndpointKind, first: Position, second: Position },
    #[error("the endpoints {start} and {goal} fit the grid in no notation")]
    NoNotation { start: Position, goal: Position },
    #[error("the endpoints {start} and {goal} fit the grid in more than one notation")]
    AmbiguousNotation { start: Position, goal: Position, notations: Vec<Notation> },
    #[error("no object is named `{}`; {}", escape_control_characters(name), list_names(names))]
    UnknownObject { name: String, names: Vec<String> },
    #[error("the {kind} {} is not a cell: only a ROS map takes fractions", Coordinates::Point(*point))]
    Fractional { kind: EndpointKind, point: [f64; 2] },
    #[error("the {kind} {position} is outside the {rows}x{cols} grid")]
    Outside { kind: EndpointKind, position: Coordinates, rows: usize, cols: usize },
    #[error("the {kind} {position} is a wall")]
    OnWall { kind: EndpointKind, position: Coordinates },
    #[error("the {kind} {position} is within the radius of a wall")]
    WithinRadius { kind: EndpointKind, position: Coordinates },
    #[error("the start `{}` has no open cell", side.name())]
    ClosedSide { side: Side },
    #[error("the grid has no open cell")]
    NoOpenCell,
}

impl ResolveError {
    pub(crate) fn at(self, location: impl Into<Option<Location>>) -> Error {
        ErrorKind::from(self).at(location)
    }

    /// Checks that `cell` is open in `grid`. The error calls it `position`.
    pub(crate) fn check_open(
        grid: &Grid,
        kind: EndpointKind,
        cell: Cell,
        position: Coordinates,
    ) -> Result<(), Self> {
        if grid.is_open(cell) {
            Ok(())
        } else if grid.is_near_wall(cell) {
            Err(Self::WithinRadius { kind, position })
        } else if grid.contains(cell) {
            Err(Self::OnWall { kind, position })
        } else {
            Err(Self::Outside { kind, position, rows: grid.rows(), cols: grid.cols() })
        }
    }
}

fn list_names(names: &[String]) -> String {
    if names.is_empty() {
        return "the map has no named objects".into();
    }
    let quote = |name: &String| format!("`{}`", escape_control_characters(name));
    let mut quoted: Vec<String> = names.iter().take(MAX_LISTED_NAMES).map(quote).collect();
    if names.len() > MAX_LISTED_NAMES {
        quoted.push(format!("and {} more", names.len() - MAX_LISTED_NAMES));
    }
    format!("the names are {}", quoted.join(", "))
}
