//! Parses the JSON of Tiled and LDtk files.
//!
//! `serde_json` needs five times as long to step over an array of numbers as
//! [`NumberReader`](super::numbers::NumberReader) needs to decode it. So each large array of tiles
//! is first turned into a string, in place, which `serde_json` skips with one search.

use std::borrow::Cow;
use std::fmt;
use std::io::Read;
use std::ops::Range;

use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::MapError;
use super::files::{MAX_FILE_LENGTH, decode_text, read_bytes};
use crate::parse::Error;

/// The keys of the arrays that hold tiles.
const TILE_KEYS: [&str; 2] = ["\"data\"", "\"intGridCsv\""];
/// Shorter arrays are left as they are.
const MIN_QUOTED_LENGTH: usize = 1 << 16;

/// The tiles of a layer or chunk, as a file stores them.
#[derive(Debug)]
pub(super) enum StoredTiles<'a> {
    /// CSV or base64, as the layer's `encoding` says.
    Text(Cow<'a, str>),
    Values(Vec<u32>),
}

/// Reads a map or a level. If it is JSON, the brackets of its large tile arrays become quotes.
pub(super) fn read_map_text(input: impl Read) -> Result<String, Error> {
    let mut bytes = read_bytes(input, MAX_FILE_LENGTH)?;
    let is_json = bytes.iter().find(|byte| b"{<".contains(byte)) == Some(&b'{');
    let mut offset = 0;
    while is_json && let Some(array) = find_tile_array(&bytes, offset) {
        if array.len() >= MIN_QUOTED_LENGTH {
            (bytes[array.start], bytes[array.end - 1]) = (b'"', b'"');
        }
        offset = array.end;
    }
    Ok(decode_text(bytes))
}

/// The next array after `offset` that has one of [`TILE_KEYS`] and holds no string or array. Such a
/// key cannot be within a string, where its quotes would be escaped.
fn find_tile_array(bytes: &[u8], offset: usize) -> Option<Range<usize>> {
    memchr::memchr_iter(b'[', &bytes[offset..]).find_map(|index| {
        let start = offset + index;
        let key = bytes[..start].trim_ascii_end().strip_suffix(b":")?.trim_ascii_end();
        TILE_KEYS.iter().find(|tile_key| key.ends_with(tile_key.as_bytes()))?;
        let end = start + 1 + memchr::memchr3(b']', b'[', b'"', &bytes[start + 1..])?;
        (bytes[end] == b']').then_some(start..end + 1)
    })
}

pub(super) fn parse_json<'a, T: Deserialize<'a>>(
    format: &'static str,
    text: &'a str,
) -> Result<T, Error> {
    serde_json::from_str(text).map_err(|error| {
        let message = error.to_string();
        let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
        MapError::from_syntax(format, message).at_line(text, error.line(), error.column())
    })
}

impl<'de: 'a, 'a> Deserialize<'de> for StoredTiles<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Unlike a string, bytes may contain the line breaks of a quoted array.
        deserializer.deserialize_bytes(TilesVisitor)
    }
}

struct TilesVisitor;

impl<'de> Visitor<'de> for TilesVisitor {
    type Value = StoredTiles<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an array of tiles or a base64 string")
    }

    fn visit_borrowed_bytes<E: serde::de::Error>(self, bytes: &'de [u8]) -> Result<Self::Value, E> {
        Ok(StoredTiles::Text(str::from_utf8(bytes).map_err(E::custom)?.into()))
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self::Value, E> {
        Ok(StoredTiles::Text(String::from_utf8_lossy(bytes).into_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<Self::Value, A::Error> {
        let values = std::iter::from_fn(|| elements.next_element().transpose());
        Ok(StoredTiles::Values(values.collect::<Result<_, _>>()?))
    }
}
