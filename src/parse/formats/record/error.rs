//! The errors of a record, and their locations in its file.

use crate::maze::Cell;
use crate::parse::{Error, ErrorKind, Line, Location, escape_control_characters};

/// The maximum number of keys that a message lists.
const MAX_LISTED_KEYS: usize = 12;

/// A JSON record that holds no valid maze. Cells are `row,col`, counted from 0.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum RecordError {
    #[error("{}", escape_control_characters(message))]
    Syntax { message: String },
    /// `candidates` are the keys whose values were read as a maze.
    #[error("it has no {}; its keys are: {}", quote(key), list_keys(keys))]
    NoMaze { key: String, keys: Vec<String>, candidates: Vec<String> },
    #[error("the key {} occurs twice; remove one", quote(key))]
    DuplicateKey { key: String },
    #[error(
        "the keys {} and {} specify the same thing differently; remove one",
        quote(first),
        quote(second)
    )]
    ConflictingKeys { first: String, second: String },
    #[error("{} must be a 2-D array, a list of rows or one string", quote(key))]
    InvalidMaze { key: String },
    #[error("write {} as [ROW, COL]", quote(key))]
    InvalidEndpoint { key: String },
    #[error("each row of the maze must be an array of objects")]
    NotAnObjectGrid,
    #[error(
        "expected a boolean for `wall` or for each of four sides, found the keys: {}",
        list_keys(keys)
    )]
    UnknownSchema { keys: Vec<String> },
    #[error("this row has {found} objects but the first has {expected}")]
    RowLength { found: usize, expected: usize },
    #[error("this object is at {cell} in the array, but its {} says otherwise", quote(key))]
    MisplacedObject { cell: Cell, key: String },
    #[error("most of the outer wall is false, so true may mean a passage; true must mean a wall")]
    InvertedSides,
    #[error("a maze of objects has no symbols for a legend or weights")]
    NoSymbols,
}

impl RecordError {
    /// The error at the start of `value`.
    pub(crate) fn at(self, value: Line<'_>) -> Error {
        ErrorKind::from(self).at(Location::from_line(value))
    }
}

fn quote(key: &str) -> String {
    let key: String = key.chars().take(64).collect();
    format!("`{}`", escape_control_characters(&key))
}

fn list_keys(keys: &[String]) -> String {
    let mut quoted: Vec<String> = keys.iter().take(MAX_LISTED_KEYS).map(|key| quote(key)).collect();
    match keys.len().checked_sub(MAX_LISTED_KEYS) {
        _ if keys.is_empty() => quoted.push("none".into()),
        Some(omitted_count @ 1..) => quoted.push(format!("and {omitted_count} more")),
        _ => {}
    }
    quoted.join(", ")
}

/// Returns `value`, which is a part of `container`, with its line number and column.
pub(crate) fn locate_value<'a>(value: &'a str, container: Line<'_>) -> Line<'a> {
    let text = value.as_bytes();
    let offset = container.text.subslice_range(text).map_or(0, |range| range.start);
    let preceding = &container.text[..offset];
    match memchr::memrchr(b'\n', preceding) {
        None => Line { text, number: container.number, column: container.column + offset },
        Some(last_newline) => {
            let number = container.number + memchr::memchr_iter(b'\n', preceding).count();
            Line { text, number, column: offset - last_newline }
        }
    }
}

/// Converts an `error` from parsing `record`.
pub(crate) fn to_syntax_error(error: &serde_json::Error, record: Line<'_>) -> Error {
    let line_index = error.line().saturating_sub(1);
    let text = record.text.split(|&byte| byte == b'\n').nth(line_index).unwrap_or_default();
    let preceding = &text[..error.column().saturating_sub(1).min(text.len())];
    let index = String::from_utf8_lossy(preceding).chars().count();
    let column = if line_index == 0 { record.column } else { 1 };
    let location =
        Location::new(Line { text, number: record.number + line_index, column }, index..index + 1);
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause).into();
    ErrorKind::from(RecordError::Syntax { message }).at(location)
}
