//! Why a map cannot be read.

use std::fmt::Display;
use std::path::PathBuf;

use crate::maze::Cell;
use crate::parse::{
    Coordinates, EndpointKind, Error, ErrorKind, Line, Location, escape_control_characters,
};

/// The most names that a message lists.
const MAX_LISTED_NAMES: usize = 40;
/// The most characters of one name or value that a message quotes.
const MAX_QUOTED_LENGTH: usize = 200;

/// What is wrong with a Tiled, LDtk, ROS or NumPy file, or with the options for it. Cells are in
/// the notation of the options.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum MapError {
    #[error("invalid {format}: {}", escape_control_characters(message))]
    Syntax { format: &'static str, message: String },
    #[error("the file is larger than {} MiB, which is the limit for this format", max_length >> 20)]
    TooLarge { max_length: u64 },
    #[error("{}: {cause}", quote(path.display()))]
    ReferencedFile { path: PathBuf, cause: Box<Error> },
    #[error("it is not a regular file")]
    NotRegularFile,
    #[error("a map on stdin or a pipe has no directory to find it in; pass the map's path instead")]
    NoDirectory,

    #[error("{flag} applies only to {formats}, and the input was not read as one")]
    InapplicableFlag { flag: &'static str, formats: &'static str },
    /// `kind` is `layer` or `level`, as in the flag.
    #[error("the map has no {kind} that holds a grid")]
    NothingToSelect { kind: &'static str },
    /// `facts` describe the layers and objects, as [`Reading::facts`](crate::parse::Reading::facts) do.
    #[error("the map has {} layers; select one with --layer: {}", names.len(), format_list(names))]
    LayerRequired { facts: Vec<(&'static str, String)>, names: Vec<String> },
    #[error(
        "no {kind} that holds a grid is named {}; --{kind} takes {}",
        quote(name),
        format_list(names)
    )]
    UnknownName { kind: &'static str, name: String, names: Vec<String> },
    #[error("{} {kind}s are named {}; --{kind} takes {}", names.len(), quote(name), format_list(names))]
    AmbiguousName { kind: &'static str, name: String, names: Vec<String> },
    #[error(
        "the layers {} and {} do not share a grid; select one of them",
        quote(first),
        quote(second)
    )]
    MisalignedLayers { first: String, second: String },
    #[error(
        "a tile map marks no endpoints; --start and --goal take a cell{}",
        format_alternatives(names)
    )]
    EndpointsRequired { names: Vec<String> },
    #[error("a ROS map marks no endpoints; --start and --goal take X,Y in meters")]
    PointsRequired,
    /// `corners` are the centers of the bottom left and the top right cell.
    #[error("the {kind} {position} is outside the map, whose corner cells are at {} and {} meters", corners[0], corners[1])]
    PointOutside { kind: EndpointKind, position: Coordinates, corners: [Coordinates; 2] },
    #[error("the project has {} levels, where one is expected; select it with --level: {}", names.len(), format_list(names))]
    LevelRequired { names: Vec<String> },
    #[error(
        "expected two numbers with a comma between them{}, not {}",
        format_alternatives(names),
        quote(name)
    )]
    UnknownPosition { name: String, names: Vec<String> },
    #[error("objects in {cell_count} cells are named {}; give the position of one", quote(name))]
    AmbiguousObject { name: String, cell_count: usize },
    #[error("the object {} is outside the {rows}x{cols} grid", quote(name))]
    ObjectOutside { name: String, rows: usize, cols: usize },
    #[error("cannot locate the objects named {}: {reason}", quote(name))]
    UnresolvedObject { name: String, reason: String },

    #[error(
        "the map's orientation is {}; only orthogonal, isometric and oblique maps have square neighborhoods",
        quote(orientation)
    )]
    UnsupportedOrientation { orientation: String },
    #[error("the layer {} has invalid data: {}", quote(layer), escape_control_characters(message))]
    InvalidLayerData { layer: String, message: String },
    #[error("the map stores {tile_count} tiles but spans {rows}x{cols}; remove the distant ones")]
    SparseChunks { tile_count: u64, rows: usize, cols: usize },
    #[error("`{key}` is {}, but must be {expected}", quote(value))]
    InvalidField { key: &'static str, value: String, expected: &'static str },
    #[error("--weights does not apply to occupancy values; give costs as in `--weight unknown=5`")]
    OccupancyAsWeights,

    #[error(
        "the array's dtype is {}; save booleans, integers, or floats of 16 to 64 bits",
        quote(dtype)
    )]
    UnsupportedDtype { dtype: String },
    #[error("the array's shape is {shape:?}, but a grid is 2-D; save one channel or slice")]
    UnsupportedShape { shape: Vec<usize> },
    #[error(
        "the data is too short for the array's shape, {rows}x{cols}; the file may be truncated"
    )]
    TruncatedArray { rows: usize, cols: usize },
    #[error("there is more data after the {rows}x{cols} array; save one array in each file")]
    TrailingData { rows: usize, cols: usize },

    #[error(
        "{flag} takes a number, a range such as 5-8{}, not {}",
        format_alternatives(names),
        quote(symbol)
    )]
    InvalidSymbol { flag: &'static str, symbol: String, names: Vec<String> },
    #[error("{} and {} overlap; give each value one role", quote(first), quote(second))]
    OverlappingFlags { first: String, second: String },
    #[error(
        "{} matches no cell, and no flag names the value {value} at {cell}; correct the flag, or name every value with --wall and --open",
        quote(flag)
    )]
    UnmatchedFlag { flag: String, value: f64, cell: Cell },
    #[error(
        "the value {value} at {cell} has no role; add `--wall {value}` or `--open {value}`, or --weights if the values are costs"
    )]
    UnknownValue { value: f64, cell: Cell },
    #[error("the value at {cell} is NaN; add `--wall nan` if such cells are impassable")]
    NotANumber { cell: Cell },
    #[error(
        "the value {value} at {cell} is not a positive cost of at most 1e18; add `--wall {value}` or `--weight {value}=COST`"
    )]
    InvalidCost { value: f64, cell: Cell },
}

impl MapError {
    pub(super) fn from_syntax(format: &'static str, message: impl Display) -> Self {
        Self::Syntax { format, message: truncate(&message.to_string()) }
    }

    pub(super) fn from_field(
        key: &'static str,
        value: impl Display,
        expected: &'static str,
    ) -> Self {
        Self::InvalidField { key, value: value.to_string(), expected }
    }

    /// Adds the location of the byte at `offset` in `text`.
    pub(super) fn at_offset(self, text: &str, offset: usize) -> Error {
        let (before, after) = text.split_at(text.floor_char_boundary(offset));
        let line_start = before.rfind('\n').map_or(0, |index| index + 1);
        let line_end = before.len() + after.find(['\r', '\n']).unwrap_or(after.len());
        let number = memchr::memchr_iter(b'\n', before.as_bytes()).count() + 1;
        let line = Line { text: &text.as_bytes()[line_start..line_end], number, column: 1 };
        let column_index = before[line_start..].chars().count();
        ErrorKind::from(self).at(Location::new(line, column_index..column_index + 1))
    }

    /// Adds a location in `text`, from a line and a byte column that both count from 1.
    pub(super) fn at_line(self, text: &str, line: usize, column: usize) -> Error {
        let lines_above = text.split_inclusive('\n').take(line.saturating_sub(1));
        let line_start: usize = lines_above.map(str::len).sum();
        self.at_offset(text, line_start + column.saturating_sub(1))
    }
}

fn truncate(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED_LENGTH) {
        Some((index, _)) => format!("{}…", &text[..index]),
        None => text.into(),
    }
}

fn quote(text: impl Display) -> String {
    format!("`{}`", escape_control_characters(&truncate(&text.to_string())))
}

fn format_list(names: &[String]) -> String {
    let mut quoted: Vec<String> = names.iter().take(MAX_LISTED_NAMES).map(quote).collect();
    if names.len() > MAX_LISTED_NAMES {
        quoted.push(format!("and {} more", names.len() - MAX_LISTED_NAMES));
    }
    quoted.join(", ")
}

fn format_alternatives(names: &[String]) -> String {
    if names.is_empty() { String::new() } else { format!(", or one of {}", format_list(names)) }
}
