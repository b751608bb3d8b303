//! The formats that have thin walls between rooms. Each reader feeds a [`RoomGridBuilder`].

mod builder;
mod error;
pub(crate) mod hex;
pub(crate) mod line_art;
pub(crate) mod micromouse;
pub(crate) mod pyamaze;
mod room_list;
pub(crate) mod school21;
pub(crate) mod strokes;
#[cfg(test)]
mod tests;
pub(crate) mod underscores;

pub(crate) use builder::{ParsedRooms, RoomGridBuilder, SymbolCodes};
pub use error::RoomError;

/// The bits of a wall mask, which describes one room. Hex and micromouse files use these values.
pub(crate) const NORTH: u8 = 1;
pub(crate) const EAST: u8 = 2;
pub(crate) const SOUTH: u8 = 4;
pub(crate) const WEST: u8 = 8;
pub(crate) const ALL_SIDES: u8 = NORTH | EAST | SOUTH | WEST;
