//! Writes a JSON object one field at a time, so that long values can bypass serde.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

/// Writes one object on one line.
pub(super) struct ObjectWriter<'a, W> {
    out: &'a mut W,
    is_empty: bool,
}

impl<'a, W: Write> ObjectWriter<'a, W> {
    pub(super) fn begin(out: &'a mut W) -> io::Result<Self> {
        out.write_all(b"{")?;
        Ok(Self { out, is_empty: true })
    }

    /// Writes `key`, which must need no escaping, and returns the writer for its value.
    #[inline]
    pub(super) fn write_key(&mut self, key: &str) -> io::Result<&mut W> {
        self.write_separator()?;
        self.out.write_all(b"\"")?;
        self.out.write_all(key.as_bytes())?;
        self.out.write_all(b"\":")?;
        Ok(self.out)
    }

    /// Writes a field whose `key` needs no escaping.
    #[inline]
    pub(super) fn write_field(&mut self, key: &str, value: impl Serialize) -> io::Result<()> {
        write_value(self.write_key(key)?, value)
    }

    /// Writes a field, unless `value` is `None`.
    #[inline]
    pub(super) fn write_optional_field(
        &mut self,
        key: &str,
        value: Option<impl Serialize>,
    ) -> io::Result<()> {
        value.map_or(Ok(()), |value| self.write_field(key, value))
    }

    /// Writes a field whose `key` may be any text.
    pub(super) fn write_escaped_field(
        &mut self,
        key: &str,
        value: impl Serialize,
    ) -> io::Result<()> {
        self.write_separator()?;
        write_value(self.out, key)?;
        self.out.write_all(b":")?;
        write_value(self.out, value)
    }

    /// Writes the fields of `object`, which is a struct, a map, or `()` for no fields.
    pub(super) fn write_fields(&mut self, object: impl Serialize) -> io::Result<()> {
        let mut text = Vec::with_capacity(128);
        write_value(&mut text, object)?;
        match &text[..] {
            b"{}" | b"null" => Ok(()),
            [b'{', fields @ .., b'}'] => {
                self.write_separator()?;
                self.out.write_all(fields)
            }
            _ => Err(io::Error::new(io::ErrorKind::InvalidInput, "expected a struct or a map")),
        }
    }

    pub(super) fn finish(self) -> io::Result<()> {
        self.out.write_all(b"}\n")
    }

    #[inline]
    fn write_separator(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.is_empty) { Ok(()) } else { self.out.write_all(b",") }
    }
}

#[inline]
pub(super) fn write_value(out: &mut impl Write, value: impl Serialize) -> io::Result<()> {
    Ok(value.serialize(&mut Serializer::with_formatter(out, ControlEscapingFormatter))?)
}

/// Escapes the control characters that JSON allows in strings but that terminals interpret.
struct ControlEscapingFormatter;

impl Formatter for ControlEscapingFormatter {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        let is_control = |character: char| {
            let is_bidi_control =
                matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            character.is_control() || is_bidi_control
        };
        for segment in text.split_inclusive(is_control) {
            let (printable, controls) =
                segment.split_at(segment.trim_end_matches(is_control).len());
            out.write_all(printable.as_bytes())?;
            // serde escapes C0 controls in strings, so any here are whitespace in a raw value.
            for control in controls.chars().filter(|&control| control > ' ') {
                write!(out, "\\u{:04x}", u32::from(control))?;
            }
        }
        Ok(())
    }

    fn write_raw_fragment<W: ?Sized + Write>(&mut self, out: &mut W, text: &str) -> io::Result<()> {
        self.write_string_fragment(out, text)
    }
}
