//! The CSV files of the Python library pyamaze: one line per room, counted from 1, where 1 is open.
//!
//! ```text
//!   cell  ,E,W,N,S
//! "(1, 1)",1,0,0,0
//! "(1, 2)",0,1,0,0
//! ```

use super::room_list::{self, FirstRow, ListedRoom, combine_flags, parse_integers};
use super::{ALL_SIDES, EAST, NORTH, ParsedRooms, RoomError, SOUTH, WEST};
use crate::maze::Cell;
use crate::parse::position::split_fields;
use crate::parse::{
    EndpointRule, Error, LineReader, Location, Options, ParsedGrid, normalize_text,
};

/// Parses `cell,E,W,N,S` in any case, with the sides in any order, and returns them in that order.
pub(crate) fn parse_header(text: &str) -> Option<[u8; 4]> {
    let mut fields = split_fields(text);
    fields.next().filter(|name| name.eq_ignore_ascii_case("cell"))?;
    let sides: Option<Vec<u8>> = fields
        .map(|name| match name {
            "N" | "n" => Some(NORTH),
            "E" | "e" => Some(EAST),
            "S" | "s" => Some(SOUTH),
            "W" | "w" => Some(WEST),
            _ => None,
        })
        .collect();
    let sides: [u8; 4] = sides?.try_into().ok()?;
    (sides.iter().fold(0, |mask, side| mask | side) == ALL_SIDES).then_some(sides)
}

/// Reads the header and all rooms.
pub(crate) fn read(lines: &mut LineReader<'_>, options: &Options) -> Result<ParsedRooms, Error> {
    let header = lines.next_line()?;
    let Some(sides) = header.and_then(|line| parse_header(&normalize_text(line.text))) else {
        let error = RoomError::UnexpectedText { expected: "the header `cell,E,W,N,S`" };
        return Err(error.at(header.map(Location::from_line)));
    };
    let expected = "a room as `\"(row, col)\",E,W,N,S`, counted from 1, with 1 for a passage";
    room_list::read(lines, |text| parse_room(text, sides), expected, FirstRow::Top, options)
}

/// Sets the endpoints that the library uses by default.
pub(crate) fn set_default_endpoints(parsed: &mut ParsedGrid) {
    let bottom_right = Cell::new(parsed.grid.rows() - 1, parsed.grid.cols() - 1);
    parsed.hints.set(bottom_right, Cell::default(), EndpointRule::Pyamaze);
}

fn parse_room(text: &[u8], sides: [u8; 4]) -> Option<ListedRoom> {
    let [row, col, flags @ ..] = parse_integers::<6>(text)?;
    let wall_mask = ALL_SIDES & !combine_flags(flags, sides)?;
    Some(ListedRoom { col: col.checked_sub(1)?, row: row.checked_sub(1)?, wall_mask })
}
