//! Micromouse `.num` and `.maz` files. In both, x counts from the left and y from the bottom.

use super::room_list::{self, FirstRow, ListedRoom, combine_flags, parse_integers};
use super::{EAST, NORTH, ParsedRooms, SOUTH, WEST};
use crate::parse::{Error, LineReader, Options};

/// Parses a line of a `.num` file: `x y N E S W`.
#[inline]
pub(crate) fn parse_room(text: &[u8]) -> Option<ListedRoom> {
    let [col, row, flags @ ..] = parse_integers::<6>(text)?;
    Some(ListedRoom { col, row, wall_mask: combine_flags(flags, [NORTH, EAST, SOUTH, WEST])? })
}

pub(crate) fn read_num(
    lines: &mut LineReader<'_>,
    options: &Options,
) -> Result<ParsedRooms, Error> {
    let expected = "a room as `x y N E S W`, with 1 for a wall";
    room_list::read(lines, parse_room, expected, FirstRow::Bottom, options)
}

/// Reads the wall `masks` of a square maze, in column-major order.
pub(crate) fn read_maz(masks: &[u8], options: &Options) -> Result<ParsedRooms, Error> {
    let row_count = masks.len().isqrt();
    room_list::build_from_columns(masks, row_count, FirstRow::Bottom, options)
}
