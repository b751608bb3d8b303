//! Reads mazes. The content decides the format.
//!
//! [`read`] returns the one maze of an input, and [`read_each`] all of them. To parse on several
//! threads, give the [`Document`]s of a [`DocumentReader`] to one [`MazeReader`] on each.
//!
//! ```text
//! bytes → input → documents → detect → formats, grid → ParsedGrid → endpoints → Reading
//! ```
//!
//! Only `detect` infers anything. The readers in `formats` and `grid` apply what it or the
//! [`Options`] chose, and every line and symbol either fits or is an error. `formats/laby.rs` is the
//! simplest of them.

mod chunks;
mod conventions;
mod detect;
mod documents;
mod endpoints;
mod error;
mod formats;
mod grid;
mod input;
mod interpretation;
mod labels;
mod maze_reader;
mod number_range;
mod options;
mod parsed_grid;
pub(crate) mod position;
mod preview;
pub mod queries;
mod reading;
mod simd;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

pub use documents::{Document, DocumentReader};
pub use endpoints::{Coordinates, Endpoint, EndpointKind, EndpointRule, ResolveError, Side};

pub use error::{Error, ErrorKind};
pub use formats::literal::LiteralError;
#[cfg(feature = "maps")]
pub use formats::maps::{MapError, list_referenced_files};
pub use formats::record::{Record, RecordError};
pub use formats::rooms::RoomError;
use input::normalize_text;
pub use input::{
    Line, LineReader, Location, MAX_RECORD_LENGTH, OwnedLine, escape_control_characters,
};
pub use interpretation::{
    Delimiter, DelimiterError, Interpretation, Role, Setting, SkippedLine, Suggestion, SymbolUse,
};
pub use maze_reader::{MazeReader, Origin};
pub use options::{Format, Needs, Options};
pub(crate) use parsed_grid::ParsedGrid;
pub use position::{Position, PositionError};
pub use reading::{Note, Reading};

use crate::maze::Maze;

/// Reads the one maze in `input`.
///
/// ```
/// use maze_bfs::{Cell, parse};
///
/// let options = parse::Options { walls: vec!["0".into()], ..Default::default() };
/// let maze = parse::read("S,1\n0,E".as_bytes(), &options)?;
/// assert!(!maze.grid().is_open(Cell::new(1, 0)));
/// # Ok::<(), parse::Error>(())
/// ```
///
/// # Errors
///
/// Fails if `input` cannot be read, or does not hold exactly one valid maze.
pub fn read(input: impl Read + Send, options: &Options) -> Result<Maze, Error> {
    Ok(DocumentReader::new(input, None, options).read_single(options)?.maze)
}

/// Reads the one maze in the file at `path`. Unlike [`read`], it also opens the files that a map
/// names, such as the image of a ROS map.
///
/// # Errors
///
/// If a file cannot be read, or does not hold exactly one valid maze.
pub fn read_file(path: impl AsRef<Path>, options: &Options) -> Result<Reading, Error> {
    let file = Arc::new(File::open(&path)?);
    DocumentReader::new(Arc::clone(&file), Some(file), options)
        .with_path(path.as_ref())
        .read_single(options)
}

/// Calls `on_maze` with each maze in `input`. An invalid maze does not affect the others.
///
/// ```
/// use maze_bfs::parse;
///
/// let mut steps = Vec::new();
/// parse::read_each("S.E\n\nS#E\n...".as_bytes(), &Default::default(), |reading| {
///     steps.push(reading.unwrap().maze.solve().unwrap().map(|route| route.steps()));
/// });
/// assert_eq!(steps.len(), 2);
/// ```
pub fn read_each(
    input: impl Read + Send,
    options: &Options,
    mut on_maze: impl FnMut(Result<Reading, Error>),
) {
    let mut reader = MazeReader::new(options);
    for document in DocumentReader::new(input, None, options) {
        match document {
            Ok(document) => reader.read_each(document, |_, reading| {
                on_maze(reading);
                true
            }),
            Err(error) => on_maze(Err(error)),
        }
    }
}

impl FromStr for Maze {
    type Err = Error;

    /// Reads any text form, with the default [`Options`].
    fn from_str(text: &str) -> Result<Self, Error> {
        read(text.as_bytes(), &Options::default())
    }
}
