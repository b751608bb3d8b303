//! Parses the values of a record from their JSON text.

use std::borrow::Cow;
use std::fmt;

use serde::Deserializer as _;
use serde::de::Visitor;
use serde_json::value::RawValue;

use super::Record;
use crate::notation::Notation;
use crate::parse::labels::contains_word;
use crate::parse::position::parse_integer;
use crate::parse::{Endpoint, Position};

/// Longer text is no position, whatever its indentation.
const MAX_POSITION_LENGTH: usize = 512;

/// Returns the content of `json` if it is a string. An unpaired surrogate becomes U+FFFD.
#[inline]
pub(crate) fn decode_string(json: &str) -> Option<Cow<'_, str>> {
    let content = json.strip_prefix('"')?.strip_suffix('"')?;
    if !content.bytes().any(|byte| byte == b'\\') {
        return Some(content.into());
    }
    serde_json::Deserializer::from_str(json).deserialize_bytes(LossyString).ok().map(Cow::Owned)
}

/// Accepts the strings that `String` rejects: a model's output may be truncated inside an emoji.
struct LossyString;

impl Visitor<'_> for LossyString {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
        Ok(String::from_utf8_lossy(bytes).into_owned())
    }
}

/// Returns the content of a string, or any other value as JSON text.
pub(crate) fn to_text(json: &str) -> Cow<'_, str> {
    decode_string(json).unwrap_or(json.into())
}

/// Returns the elements of `json` if it is an array.
pub(crate) fn parse_array(json: &str) -> Option<Vec<&RawValue>> {
    serde_json::from_str(json).ok()
}

/// Returns the number of `[` that `json` begins with, and the rest without leading whitespace.
pub(crate) fn skip_brackets(json: &[u8]) -> (usize, &[u8]) {
    let (mut depth, mut rest) = (0, json.trim_ascii_start());
    while let Some(inner) = rest.strip_prefix(b"[") {
        (depth, rest) = (depth + 1, inner.trim_ascii_start());
    }
    (depth, rest)
}

/// Parses `[row, col]`, `"row,col"`, or an object with `row` and `col` or `x` and `y`.
pub(crate) fn parse_position(json: &str) -> Option<Position> {
    if json.len() > MAX_POSITION_LENGTH {
        return None;
    }
    if !json.starts_with('{') {
        return json.parse().or_else(|_| json.replace('"', "").parse()).ok();
    }
    let object = Record::parse_text(json).ok()?;
    let get_coordinate = |keys: &[&str]| {
        let field = object.fields.iter().filter(|field| contains_word(keys, &field.key));
        // Next to `row` and `col`, `x` and `y` may be pixels.
        let field = field.min_by_key(|field| matches!(&*field.key, "x" | "y" | "X" | "Y"))?;
        parse_integer(field.value.get())
    };
    Some(Position([
        get_coordinate(&["row", "r", "y"])?,
        get_coordinate(&["col", "column", "c", "x"])?,
    ]))
}

/// Appends the endpoint in `json`, or the list of them, to `endpoints`. Positions are converted from
/// zero-based `row,col` to `notation`. Returns `None` if `json` is neither.
pub(crate) fn parse_endpoints(
    json: &str,
    notation: Notation,
    endpoints: &mut Vec<Endpoint>,
) -> Option<()> {
    let parse_endpoint = |json: &str| match parse_position(json) {
        Some(position) => Some(Endpoint::At(position.to_notation(notation))),
        None => decode_string(json)?.parse().ok(),
    };
    if let Some(endpoint) = parse_endpoint(json) {
        endpoints.push(endpoint);
        return Some(());
    }
    for element in parse_array(json)? {
        endpoints.push(parse_endpoint(element.get())?);
    }
    Some(())
}
