//! How a caller specifies an endpoint, and the rules that can give one.

use std::convert::Infallible;
use std::fmt;
use std::str::FromStr;

use crate::notation::Notation;
use crate::parse::Position;

/// One or more starts or goals.
///
/// ```
/// use maze_bfs::parse::{Endpoint, Position, Side};
///
/// assert_eq!("3,4".parse(), Ok(Endpoint::At(Position([3, 4]))));
/// assert_eq!("1.5,-2".parse(), Ok(Endpoint::Point([1.5, -2.0])));
/// assert_eq!("top".parse(), Ok(Endpoint::Side(Side::Top)));
/// assert_eq!("@".parse(), Ok(Endpoint::Symbol("@".into())));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Endpoint {
    /// The cell at a position. On a ROS map, the position is `x,y` in meters.
    At(Position),
    /// The cell of a ROS map that contains `[x, y]`, in meters.
    Point([f64; 2]),
    /// All open cells on a side of the grid. As goals, they exclude the starts.
    Side(Side),
    /// All cells that hold a symbol, or all map objects with that name.
    Symbol(String),
}

impl Endpoint {
    pub(crate) fn symbol(&self) -> Option<&str> {
        if let Self::Symbol(symbol) = self { Some(symbol) } else { None }
    }

    pub(crate) fn position(&self) -> Option<Position> {
        if let Self::At(position) = self { Some(*position) } else { None }
    }
}

impl FromStr for Endpoint {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(if let Ok(position) = text.parse() {
            Self::At(position)
        } else if let Some(point) = parse_point(text) {
            Self::Point(point)
        } else if let Some(side) = Side::ALL.into_iter().find(|side| side.name() == text) {
            Self::Side(side)
        } else {
            Self::Symbol(text.into())
        })
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::At(Position([first, second])) => write!(f, "{first},{second}"),
            Self::Point([x, y]) => write!(f, "{x},{y}"),
            Self::Side(side) => f.write_str(side.name()),
            Self::Symbol(symbol) => f.write_str(symbol),
        }
    }
}

/// Parses two finite decimal numbers, as in `1.5,-2` or `(1.5, -2)`.
fn parse_point(text: &str) -> Option<[f64; 2]> {
    let (x, y) = text.trim().trim_matches(['(', ')', '[', ']']).split_once(',')?;
    let parse_finite =
        |text: &str| text.trim().parse().ok().filter(|value: &f64| value.is_finite());
    Some([parse_finite(x)?, parse_finite(y)?])
}

/// The first or last row or column of a grid, or all four.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Side {
    Border,
    Top,
    Bottom,
    Left,
    Right,
}

impl Side {
    const ALL: [Self; 5] = [Self::Border, Self::Top, Self::Bottom, Self::Left, Self::Right];

    /// The word that parses as this side.
    pub fn name(self) -> &'static str {
        match self {
            Self::Border => "border",
            Self::Top => "top",
            Self::Bottom => "bottom",
            Self::Left => "left",
            Self::Right => "right",
        }
    }
}

/// Whether an endpoint is a start or a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum EndpointKind {
    Start,
    Goal,
}

impl fmt::Display for EndpointKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Start => "start",
            Self::Goal => "goal",
        })
    }
}

/// The source of a maze's starts or goals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum EndpointRule {
    /// The options.
    Options,
    /// A key of a JSON record.
    Record,
    /// Conventional markers, such as `S` and `E`, or green and red.
    #[default]
    Markers,
    /// Coordinates in the file, in the notation that its format defines.
    Format,
    /// The options do not require this endpoint.
    NotRequired,
    /// Two symbols that occur once each.
    UniqueSymbols,
    /// A marker, and the only opening in the outer wall.
    MarkerAndOpening,
    /// Coordinates in the file, which fit the grid in this notation.
    Declared(Notation),
    /// Two openings in the outer wall.
    Openings,
    /// Two colored marks in an image.
    Colors,
    /// The only opening of an image, and a room at its center.
    Center,
    /// The top left and bottom right corners.
    Corners,
    /// The bottom left room and the center.
    Micromouse,
    /// The bottom right and top left rooms.
    Pyamaze,
}

impl EndpointRule {
    /// Returns true if the rule infers nothing, so that it needs no note.
    pub fn is_explicit(self) -> bool {
        matches!(
            self,
            Self::Options | Self::Record | Self::Markers | Self::Format | Self::NotRequired
        )
    }
}

impl fmt::Display for EndpointRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Options => "specified by the options",
            Self::Record => "specified by the record",
            Self::Markers => "marked in the grid",
            Self::Format => "specified by the file",
            Self::NotRequired => "not required",
            Self::UniqueSymbols => "the two symbols that occur once",
            Self::MarkerAndOpening => "the one marker and the one opening in the outer wall",
            Self::Declared(notation) => return write!(f, "the file's numbers, read as {notation}"),
            Self::Openings => "the two openings in the outer wall",
            Self::Colors => "the two colored marks",
            Self::Center => "the one opening and the room at the center",
            Self::Corners => "the top left and bottom right corners",
            Self::Micromouse => "a micromouse contest's defaults: the bottom left and the center",
            Self::Pyamaze => "pyamaze's defaults: the bottom right and the top left",
        })
    }
}
