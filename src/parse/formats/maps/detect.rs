//! Recognizes a map by the first bytes of its file.

use std::fmt;
use std::io::{self, Read};

use quick_xml::events::Event;
use serde::Deserializer as _;
use serde::de::{IgnoredAny, MapAccess, Visitor};

use super::npy;
use crate::parse::{Format, Options};

/// The most bytes that detection examines.
const MAX_PREFIX_LENGTH: usize = 1 << 16;

const LDTK_KEYS: [&str; 4] = ["__header__", "jsonVersion", "layerInstances", "pxWid"];
/// A Tiled map has at least two of these before its first large array.
const TILED_KEYS: [&str; 7] =
    ["layers", "tilesets", "height", "tilewidth", "tileheight", "tiledversion", "infinite"];
const ROS_KEYS: [&str; 5] = ["resolution", "origin", "negate", "occupied_thresh", "free_thresh"];

/// What the start of an input shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Detection {
    Map(Format),
    NotMap,
    /// It may be a map; more bytes would tell.
    Incomplete,
}

/// The map format that `options` state or that `input` starts with, and the bytes that were read.
/// It reads more than once only while they may be a map, so a maze on a pipe is not delayed.
pub(crate) fn detect_map(
    input: &mut impl Read,
    options: &Options,
) -> io::Result<(Option<Format>, Vec<u8>)> {
    let mut prefix = Vec::new();
    if options.format.is_some() || options.maze_key.is_some() {
        let is_map = |format: &Format| {
            matches!(format, Format::Tiled | Format::Ldtk | Format::Ros | Format::Npy)
        };
        return Ok((options.format.filter(is_map), prefix));
    }
    let mut buffer = [0; 4096];
    while prefix.len() < MAX_PREFIX_LENGTH {
        match input.read(&mut buffer) {
            Ok(0) => break,
            Ok(count) => prefix.extend(&buffer[..count]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => return Err(error),
        }
        match detect_format(&prefix) {
            Detection::Map(format) => return Ok((Some(format), prefix)),
            Detection::NotMap => break,
            Detection::Incomplete => {}
        }
    }
    Ok((None, prefix))
}

fn detect_format(prefix: &[u8]) -> Detection {
    let text = prefix.strip_prefix("\u{feff}".as_bytes()).unwrap_or(prefix).trim_ascii_start();
    match text {
        _ if prefix.starts_with(npy::MAGIC) => Detection::Map(Format::Npy),
        _ if npy::MAGIC.starts_with(prefix) => Detection::Incomplete,
        [b'<', ..] => detect_xml(text),
        [b'{', members @ ..] if matches!(members.trim_ascii_start(), [] | [b'"', ..]) => {
            detect_json(text)
        }
        _ => detect_yaml(text),
    }
}

/// A TMX file has the root element `map`.
fn detect_xml(text: &[u8]) -> Detection {
    if !matches!(text, [_] | [_, b'?' | b'!' | b'm' | b't', ..]) {
        return Detection::NotMap;
    }
    let text = String::from_utf8_lossy(text);
    let mut reader = quick_xml::Reader::from_str(&text);
    loop {
        match reader.read_event() {
            Ok(Event::Start(root) | Event::Empty(root)) => {
                let is_tiled = matches!(root.name().0, "map" | "tileset" | "template");
                return if is_tiled { Detection::Map(Format::Tiled) } else { Detection::NotMap };
            }
            Ok(Event::Eof) | Err(_) => return Detection::Incomplete,
            Ok(_) => {}
        }
    }
}

/// Decides by the top-level keys. An object with a `maze` is a record, whatever else it has.
fn detect_json(text: &[u8]) -> Detection {
    let mut keys = Vec::new();
    let result =
        serde_json::Deserializer::from_slice(text).deserialize_map(KeyCollector(&mut keys));
    let count_keys =
        |names: &[&str]| names.iter().filter(|name| keys.iter().any(|key| key == *name)).count();
    if count_keys(&["maze"]) > 0 {
        Detection::NotMap
    } else if count_keys(&LDTK_KEYS) > 0 {
        Detection::Map(Format::Ldtk)
    } else if count_keys(&["layers", "tilesets"]) > 0 && count_keys(&TILED_KEYS) > 1 {
        Detection::Map(Format::Tiled)
    } else if count_keys(&["image"]) > 0 && count_keys(&ROS_KEYS) > 1 {
        Detection::Map(Format::Ros)
    } else if result.is_err_and(|error| error.is_eof()) {
        Detection::Incomplete
    } else {
        Detection::NotMap
    }
}

/// Collects the keys of an object, up to the first error.
struct KeyCollector<'a>(&'a mut Vec<String>);

impl<'de> Visitor<'de> for KeyCollector<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        while let Some(key) = members.next_key()? {
            self.0.push(key);
            members.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}

/// A ROS map has the key `image` and another of its keys, before any line that cannot be YAML.
fn detect_yaml(text: &[u8]) -> Detection {
    let (mut has_image, mut has_other_key, mut has_any_key) = (false, false, false);
    for line in text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii) {
        let is_ignored = matches!(line, [] | [b'#', ..] | [b'%', b'Y', ..] | b"---");
        if is_ignored || has_any_key && !line.contains(&b':') {
            continue;
        }
        if !line.contains(&b':') {
            return Detection::NotMap;
        }
        for entry in line.split(|byte| b"{,".contains(byte)) {
            let key = entry.split(|&byte| byte == b':').next().unwrap_or_default().trim_ascii();
            has_image |= key == b"image";
            has_other_key |= ROS_KEYS.iter().any(|name| name.as_bytes() == key);
        }
        has_any_key = true;
        if has_image && has_other_key {
            return Detection::Map(Format::Ros);
        }
    }
    if has_image || has_other_key { Detection::Incomplete } else { Detection::NotMap }
}
