//! JSON records, such as `{"id": 1, "maze": ["S.E"], "answer": "RR"}`.

mod error;
mod splitter;
pub(crate) mod values;

use std::borrow::Cow;
use std::fmt;

use serde::Deserializer as _;
use serde::de::{MapAccess, Visitor};
use serde_json::value::RawValue;

pub use error::RecordError;
pub(crate) use error::{locate_value, to_syntax_error};
pub(crate) use splitter::{RecordSplitter, is_filler};
use values::decode_string;

use crate::parse::{Error, Line};

/// The fields of a JSON object, in input order. Their values stay JSON text.
#[derive(Debug, Default)]
pub struct Record<'a> {
    pub(crate) fields: Vec<Field<'a>>,
}

#[derive(Debug)]
pub(crate) struct Field<'a> {
    pub(crate) key: Cow<'a, str>,
    pub(crate) value: &'a RawValue,
    /// Whether it gave the maze, an endpoint or the legend.
    pub(crate) defines_maze: bool,
}

impl Field<'_> {
    pub(crate) fn is_null(&self) -> bool {
        self.value.get() == "null"
    }
}

impl<'a> Record<'a> {
    /// Parses `line`, which must be one JSON object.
    pub(crate) fn parse(line: Line<'a>) -> Result<Self, Error> {
        let parsed = match str::from_utf8(line.text) {
            Ok(text) => Self::parse_text(text),
            // Only this parser reports where the invalid bytes are.
            Err(_) => serde_json::from_slice::<&RawValue>(line.text)
                .and_then(|value| Self::parse_text(value.get())),
        };
        parsed.map_err(|error| to_syntax_error(&error, line))
    }

    pub(crate) fn parse_text(text: &'a str) -> serde_json::Result<Self> {
        let mut deserializer = serde_json::Deserializer::from_str(text);
        let record = deserializer.deserialize_map(RecordVisitor)?;
        deserializer.end().map(|()| record)
    }

    /// The value of `key`, unless it is absent or null. Of repeated keys, the last counts.
    pub fn get(&self, key: &str) -> Option<&'a RawValue> {
        let field = self.fields.iter().rfind(|field| field.key == key)?;
        (!field.is_null()).then_some(field.value)
    }

    /// The keys and values that did not give the maze, its endpoints or its legend.
    pub fn other_fields(&self) -> impl Iterator<Item = (&str, &'a RawValue)> {
        let fields = self.fields.iter().filter(|field| !field.defines_maze);
        fields.map(|field| (&*field.key, field.value))
    }

    /// Returns true if there are no fields, as for a maze that is not a record.
    pub fn is_empty(&self) -> bool {
        self.fields.is_empty()
    }

    /// Returns the index of the field with `key` that is not null, or an error if there are two.
    pub(crate) fn find_unique(&self, key: &str) -> Result<Option<usize>, RecordError> {
        let fields = self.fields.iter().enumerate();
        let mut matches = fields.filter(|(_, field)| field.key == key && !field.is_null());
        match (matches.next(), matches.next()) {
            (_, Some(_)) => Err(RecordError::DuplicateKey { key: key.into() }),
            (first, None) => Ok(first.map(|(index, _)| index)),
        }
    }

    pub(crate) fn get_keys(&self) -> Vec<String> {
        self.fields.iter().map(|field| field.key.to_string()).collect()
    }
}

struct RecordVisitor;

impl<'a> Visitor<'a> for RecordVisitor {
    type Value = Record<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Record<'a>, A::Error> {
        let mut fields = Vec::with_capacity(12);
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            let key = decode_string(key.get()).unwrap_or_default();
            fields.push(Field { key, value, defines_maze: false });
        }
        Ok(Record { fields })
    }
}
