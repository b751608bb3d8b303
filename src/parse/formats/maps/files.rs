//! Reads a map's text, and the files that it names.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::MapError;
use crate::parse::Error;

/// The most bytes in a Tiled or LDtk file, or in a ROS image.
pub(super) const MAX_FILE_LENGTH: u64 = 1 << 31;

/// Reads all of `input`, unless it is longer than `max_length` bytes.
pub(super) fn read_bytes(input: impl Read, max_length: u64) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    input.take(max_length + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > max_length {
        return Err(MapError::TooLarge { max_length }.into());
    }
    Ok(bytes)
}

/// Like [`read_bytes`], for UTF-8 text.
pub(super) fn read_text(input: impl Read, max_length: u64) -> Result<String, Error> {
    read_bytes(input, max_length).map(decode_text)
}

/// Removes a byte order mark. Invalid bytes become U+FFFD, which is an error in layer data.
pub(super) fn decode_text(bytes: Vec<u8>) -> String {
    let mut text = String::from_utf8(bytes).unwrap_or_else(|error| error.into_utf8_lossy());
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    text
}

/// Calls `read` on the file that a map in `directory` calls `name`. Any error names that file.
pub(super) fn read_referenced_file<T>(
    directory: Option<&Path>,
    name: &str,
    read: impl FnOnce(File) -> Result<T, Error>,
) -> Result<T, Error> {
    let path = directory.map_or_else(|| PathBuf::from(name), |directory| directory.join(name));
    let open_file = || -> Result<File, Error> {
        directory.ok_or(MapError::NoDirectory)?;
        // Opening a FIFO would block, so the file type is checked first.
        if !fs::metadata(&path)?.is_file() {
            return Err(MapError::NotRegularFile.into());
        }
        Ok(File::open(&path)?)
    };
    let result = open_file().and_then(read);
    result.map_err(|error| MapError::ReferencedFile { path, cause: Box::new(error) }.into())
}
