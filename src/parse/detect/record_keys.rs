//! Decides which keys of a JSON record hold the maze, the endpoints and the legend.

use crate::parse::formats::record::values::{decode_string, parse_array, parse_position, to_text};
use crate::parse::formats::record::{Field, Record, RecordError};
use crate::parse::labels::{classify_label, contains_word, parse_labels, split_words};
use crate::parse::{EndpointKind, Options};

/// The keys that hold the maze of a record without `maze`.
const OTHER_MAZE_KEYS: [&str; 8] =
    ["grid", "tiles", "map", "layout", "board", "matrix", "cells", "labyrinth"];
/// Words that may accompany a label in an endpoint key, as in `start_pos`.
const POSITION_WORDS: [&str; 13] = [
    "state",
    "states",
    "pos",
    "position",
    "positions",
    "point",
    "points",
    "cell",
    "node",
    "coord",
    "coords",
    "loc",
    "location",
];
/// Words in the key of a pair of numbers that is no position.
const SIZE_WORDS: [&str; 6] = ["size", "shape", "dim", "dims", "dimension", "dimensions"];
const WALL_KEYS: [&str; 7] =
    ["wall", "wall_value", "wall_char", "wall_symbol", "wallValue", "wallChar", "wallSymbol"];

/// Returns the index of the field that holds the maze.
pub(super) fn find_maze(
    record: &Record<'_>,
    options: &Options,
) -> Result<Option<usize>, RecordError> {
    let index = record.find_unique(options.maze_key.as_deref().unwrap_or("maze"))?;
    if index.is_some() || options.maze_key.is_some() || options.strict {
        return Ok(index);
    }
    let mut candidates = (0..record.fields.len()).filter(|&index| {
        let Field { key, value, .. } = &record.fields[index];
        OTHER_MAZE_KEYS.contains(&&**key) && value.get().starts_with('[')
    });
    Ok(candidates.next().filter(|_| candidates.next().is_none()))
}

/// Returns the index of the field that holds the endpoints of one `kind`. The key `start` or `goal`
/// always does. A synonym does only if its value fits, since `source` or `target` may be unrelated.
pub(super) fn find_endpoint(
    record: &Record<'_>,
    kind: EndpointKind,
    maze_json: &str,
) -> Result<Option<usize>, RecordError> {
    let index = record.find_unique(if kind == EndpointKind::Start { "start" } else { "goal" })?;
    if index.is_some() {
        return Ok(index);
    }
    let mut synonyms = record.fields.iter().enumerate().filter(|(_, field)| {
        classify_key(&field.key) == Some(kind) && contains_endpoints(field, maze_json)
    });
    let Some((index, first)) = synonyms.next() else { return Ok(None) };
    let get_value =
        |field: &Field<'_>| parse_position(field.value.get()).ok_or(field.value.get().to_owned());
    match synonyms.find(|(_, other)| get_value(other) != get_value(first)) {
        None => Ok(Some(index)),
        Some((_, second)) => Err(RecordError::ConflictingKeys {
            first: first.key.to_string(),
            second: second.key.to_string(),
        }),
    }
}

/// Returns the endpoint that `key` names, if it is one label and any [`POSITION_WORDS`].
fn classify_key(key: &str) -> Option<EndpointKind> {
    let mut words = split_words(key).filter(|word| !contains_word(&POSITION_WORDS, word));
    classify_label(words.next()?).filter(|_| words.next().is_none())
}

/// A position, a character that occurs in the maze or, under a plural key, a list of positions.
fn contains_endpoints(field: &Field<'_>, maze_json: &str) -> bool {
    let json = field.value.get();
    let is_symbol = |text: &str| text.chars().count() == 1 && maze_json.contains(text);
    let is_plural = field.key.ends_with('s') && !field.key.to_ascii_lowercase().ends_with("pos");
    let is_list = || {
        parse_array(json).is_some_and(|elements| {
            !elements.is_empty()
                && elements.iter().all(|element| parse_position(element.get()).is_some())
        })
    };
    parse_position(json).is_some()
        || decode_string(json).is_some_and(|text| is_symbol(&text))
        || is_plural && is_list()
}

/// Returns the index of the field that names the wall symbol, and that symbol: `"wall": 0`, or the
/// same inside `legend`, in either direction.
pub(super) fn find_wall_symbol(record: &Record<'_>) -> Option<(usize, String)> {
    let get_symbol = |field: &Field<'_>| {
        let symbol = to_text(field.value.get());
        let is_symbol = symbol.chars().count() == 1 || symbol.parse::<i64>().is_ok();
        (is_symbol && WALL_KEYS.contains(&&*field.key)).then(|| symbol.into_owned())
    };
    record.fields.iter().enumerate().find_map(|(index, field)| {
        let symbol = match &*field.key {
            "legend" => {
                Record::parse_text(field.value.get()).ok()?.fields.iter().find_map(|entry| {
                    let is_wall = to_text(entry.value.get()).eq_ignore_ascii_case("wall");
                    get_symbol(entry).or_else(|| is_wall.then(|| entry.key.to_string()))
                })
            }
            key if key.starts_with("wall") => get_symbol(field),
            _ => None,
        };
        Some((index, symbol?))
    })
}

/// Returns true if `field` could specify an endpoint: it holds one position, its key has a label
/// and its value a small number or a list, or its value has a labeled position.
pub(super) fn may_specify_endpoint(field: &Field<'_>) -> bool {
    let (json, words) = (field.value.get(), || split_words(&field.key));
    let has_label = words().any(|word| classify_label(word).is_some());
    let is_coordinate = words().all(|word| {
        classify_label(word).is_some()
            || contains_word(&POSITION_WORDS, word)
            || contains_word(
                &["x", "y", "r", "c", "i", "j", "row", "col", "column", "index", "idx"],
                word,
            )
    });
    let is_size = words().any(|word| contains_word(&SIZE_WORDS, word));
    parse_position(json).is_some() && !is_size
        || has_label
            && is_coordinate
            && json.starts_with(|first: char| first.is_ascii_digit() || "[{".contains(first))
        || parse_labels(json).position_count() > 0
}
