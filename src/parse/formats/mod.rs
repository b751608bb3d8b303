//! One reader for each format. None of them infers anything.
//!
//! To add a text format, write its reader here and its detection in `detect`.

#[cfg(feature = "pictures")]
pub(super) mod image;
pub(super) mod laby;
pub(super) mod literal;
mod literal_syntax;
#[cfg(feature = "maps")]
pub(super) mod maps;
pub(super) mod moving_ai;
pub(super) mod objects;
pub(super) mod record;
pub(super) mod rooms;
