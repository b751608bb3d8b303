//! Why an input could not be read.

use std::collections::TryReserveError;
use std::{fmt, io};

use super::{Location, Role, Suggestion, escape_control_characters};
use crate::maze::{MAX_SIDE, OutOfMemory};

/// The most symbols that a message lists.
const MAX_LISTED_SYMBOLS: usize = 12;

/// Why an input could not be read, and where.
#[derive(Debug, thiserror::Error)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    location: Option<Location>,
    suggestions: Vec<Suggestion>,
    is_input_abandoned: bool,
}

impl Error {
    /// What is wrong.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// Where it is wrong, unless the error concerns the whole input.
    pub fn location(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }

    /// The interpretations under which the input is valid. Each was tried.
    pub fn suggestions(&self) -> &[Suggestion] {
        &self.0.suggestions
    }

    /// Returns true if the rest of the input was not read.
    pub fn is_input_abandoned(&self) -> bool {
        self.0.is_input_abandoned
    }

    pub(super) fn abandon_input(mut self) -> Self {
        self.0.is_input_abandoned = true;
        self
    }

    pub(super) fn set_suggestions(&mut self, suggestions: Vec<Suggestion>) {
        self.0.suggestions = suggestions;
    }

    pub(super) fn location_mut(&mut self) -> &mut Option<Location> {
        &mut self.0.location
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = self.location() {
            write!(f, "{}:{}: ", location.line, location.column)?;
        }
        self.kind().fmt(f)
    }
}

impl<K: Into<ErrorKind>> From<K> for Error {
    fn from(kind: K) -> Self {
        kind.into().at(None)
    }
}

impl From<TryReserveError> for ErrorKind {
    fn from(_: TryReserveError) -> Self {
        OutOfMemory.into()
    }
}

fn quote(symbol: &str) -> String {
    format!("`{}`", escape_control_characters(symbol))
}

/// Quotes `symbols`, with commas between them.
pub(super) fn list_symbols(symbols: &[String]) -> String {
    let mut quoted: Vec<String> =
        symbols.iter().take(MAX_LISTED_SYMBOLS).map(|symbol| quote(symbol)).collect();
    if symbols.len() > MAX_LISTED_SYMBOLS {
        quoted.push(format!("and {} more", symbols.len() - MAX_LISTED_SYMBOLS));
    }
    quoted.join(", ")
}

fn join_integers(integers: &[isize], separator: &str) -> String {
    integers.iter().map(isize::to_string).collect::<Vec<_>>().join(separator)
}

/// Everything that can be wrong with an input. Cells are in the [`Notation`](crate::Notation) of
/// the options.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ErrorKind {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
    #[error("the input is empty; give a grid such as `5 0 8`")]
    Empty,
    #[error("this is binary data, not a maze; give UTF-8 text or an image")]
    Binary,
    #[error("this row is not valid UTF-8; save the file as UTF-8")]
    InvalidUtf8,
    #[error("there are several mazes, but one is expected; pass one at a time")]
    SeveralMazes,
    #[error("{flag} has no effect on {format}")]
    UnsupportedSetting { flag: &'static str, format: &'static str },

    #[error("more than {MAX_SIDE} rows, which is the limit")]
    TooManyRows,
    #[error("more than {MAX_SIDE} columns, which is the limit")]
    TooManyColumns,
    #[error("more than {0} cells")]
    TooManyCells(u64),
    #[error("longer than {} MiB, which is the limit for one line or record", .0 >> 20)]
    LineTooLong(usize),
    #[error("more than {0} lines in a row are not grid rows; remove them")]
    TooManySkippedLines(usize),

    #[error("no line is a grid row")]
    NoRows,
    #[error("this row has {found} cells, but the grid has {expected} columns")]
    UnequalRow { found: usize, expected: usize },
    #[error("expected a grid row, found the text {}; remove it, or give each maze a size", quote(.0))]
    TextInsideGrid(String),
    #[error("this row belongs to no maze; correct it or remove it")]
    RowOutsideMaze,
    #[error("this line may or may not be a row")]
    AmbiguousLine,
    #[error("the first column may hold row numbers or cells")]
    AmbiguousColumn,
    #[error(
        "an empty line divides rows without markers, which may be one maze or two; remove it, or give each maze a size"
    )]
    AmbiguousEmptyLine,
    #[error("this blank space may be margin or floor")]
    AmbiguousMargin,
    #[error("the size line says {} but the grid is {rows}x{cols}", join_integers(declared, "x"))]
    WrongSize { declared: Vec<isize>, rows: usize, cols: usize },
    #[error("the numbers {} are not the grid's size, its endpoints or a whole row", join_integers(.0, " "))]
    UnexplainedNumbers(Vec<isize>),
    #[error("the file declares {declared} mazes but holds {found}; it may be truncated")]
    WrongMazeCount { declared: usize, found: usize },

    /// `walls` and `floors` are the symbols whose role is known.
    #[error("unknown symbol{} {}", if unknown.len() > 1 { "s" } else { "" }, list_symbols(unknown))]
    UnknownSymbols { unknown: Vec<String>, walls: Vec<String>, floors: Vec<String> },
    #[error(
        "{} is usually the wall, but this grid also reads as a maze with {} as the wall",
        quote(wall),
        quote(floor)
    )]
    AmbiguousWall { wall: String, floor: String },
    #[error("{} could each mark the {role}", list_symbols(symbols))]
    ConflictingMarkers { role: Role, symbols: Vec<String> },
    #[error("the options give {} two different roles or weights", quote(.0))]
    ConflictingRoles(String),
    #[error("no cell holds {}", quote(.0))]
    SymbolNotFound(String),
    #[error("{} is one of over 120 distinct symbols without a role", quote(.0))]
    TooManySymbols(String),
    #[error("this cell is {length} bytes long, and the limit is {limit}; check the delimiter")]
    SymbolTooLong { length: usize, limit: usize },
    #[error("an empty field; fill it in, or remove a delimiter")]
    EmptyField,
    #[error("the control character {} is in a row; remove it, and indent with spaces", .0.escape_default())]
    ControlCharacter(char),
    #[error("the array was printed with `...` for some cells; print all of it, or save it as CSV")]
    ElidedArray,
    #[error("{} is not a weight: expected a number above 0 and at most 1e18", quote(.0))]
    InvalidWeight(String),
    #[error("weights were requested, but no cell holds one")]
    NoWeights,

    #[error("a Moving AI map needs a valid `{key}` line above its rows")]
    InvalidMapHeader { key: &'static str },
    #[error("more rows than the height {height} that the map declares")]
    TooManyMapRows { height: usize },
    #[error("the map declares the height {height} but has {row_count} rows; it may be truncated")]
    TooFewMapRows { height: usize, row_count: usize },
    #[error(transparent)]
    Literal(#[from] super::LiteralError),
    #[error("bad JSON record: {0}")]
    Record(#[from] super::RecordError),
    #[error(transparent)]
    Rooms(#[from] super::RoomError),
    #[error(transparent)]
    Query(#[from] super::queries::QueryError),
    #[cfg(feature = "maps")]
    #[error(transparent)]
    Map(#[from] super::MapError),
    #[cfg(feature = "pictures")]
    #[error(transparent)]
    Image(#[from] crate::image::ImageError),

    #[error(transparent)]
    Endpoints(#[from] super::ResolveError),
    #[error(transparent)]
    Radius(#[from] crate::maze::RadiusError),
}

impl ErrorKind {
    pub(crate) fn at(self, location: impl Into<Option<Location>>) -> Error {
        let location = location.into();
        Error(Box::new(Details {
            kind: self,
            location,
            suggestions: Vec::new(),
            is_input_abandoned: false,
        }))
    }

    /// Returns true if the rest of the input cannot be read either.
    pub(super) fn is_fatal(&self) -> bool {
        use ErrorKind::*;
        let is_limit = matches!(
            self,
            TooManyRows
                | TooManyColumns
                | TooManyCells(_)
                | LineTooLong(_)
                | TooManySkippedLines(_)
        );
        is_limit || matches!(self, Io(_) | OutOfMemory(_) | Binary)
    }
}
