//! Formats that have one line per room, with its coordinates, in any order.

use super::{ParsedRooms, RoomError, RoomGridBuilder};
use crate::maze::Cell;
use crate::parse::{Error, LineReader, Location, Options};

/// The row that a format numbers first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FirstRow {
    Top,
    Bottom,
}

/// One line of a list. The coordinates count from 0, and are below 2^24.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ListedRoom {
    pub(crate) col: usize,
    pub(crate) row: usize,
    pub(crate) wall_mask: u8,
}

/// Reads all remaining lines with `parse_room`. `expected` describes a valid line.
pub(super) fn read(
    lines: &mut LineReader<'_>,
    parse_room: impl Fn(&[u8]) -> Option<ListedRoom>,
    expected: &'static str,
    first_row: FirstRow,
    options: &Options,
) -> Result<ParsedRooms, Error> {
    // The declared size may be far larger than the file, so the rooms are collected first.
    let (mut entries, mut row_count, mut col_count) = (Vec::new(), 0, 0);
    while let Some(line) = lines.next_line()? {
        let Some(ListedRoom { col, row, wall_mask }) = parse_room(line.text) else {
            // A spreadsheet saves an empty row as its delimiters.
            if line.is_blank() || line.is_fence() || line.text.iter().all(is_delimiter) {
                continue;
            }
            return Err(RoomError::UnexpectedText { expected }.at(Location::from_line(line)));
        };
        (row_count, col_count) = (row_count.max(row + 1), col_count.max(col + 1));
        options.check_size(row_count, col_count)?;
        if entries.len() == row_count * col_count {
            return Err(RoomError::DuplicateRoom.at(Location::from_line(line)));
        }
        entries.try_reserve(1)?;
        entries.push(to_sort_key(col, row) << 8 | u64::from(wall_mask));
        lines.reset_skipped_line_count();
    }
    entries.sort_unstable();

    let mut all_rooms = (0..col_count).flat_map(|col| (0..row_count).map(move |row| (col, row)));
    let mut keys = entries.iter().map(|entry| entry >> 8);
    if let Some((col, row)) =
        all_rooms.find(|&(col, row)| keys.next() != Some(to_sort_key(col, row)))
    {
        if entries.array_windows().any(|[first, second]| first >> 8 == second >> 8) {
            return Err(RoomError::DuplicateRoom.at(None));
        }
        let row = if first_row == FirstRow::Top { row } else { row_count - 1 - row };
        return Err(RoomError::MissingRoom { room: Cell::new(row, col) }.at(None));
    }
    let masks: Vec<u8> = entries.into_iter().map(|entry| entry as u8).collect();
    build_from_columns(&masks, row_count, first_row, options)
}

#[inline]
fn to_sort_key(col: usize, row: usize) -> u64 {
    (col as u64) << 24 | row as u64
}

/// Builds a grid from wall `masks` in column-major order.
pub(super) fn build_from_columns(
    masks: &[u8],
    row_count: usize,
    first_row: FirstRow,
    options: &Options,
) -> Result<ParsedRooms, Error> {
    if masks.is_empty() {
        return Err(RoomError::MissingRoom { room: Cell::default() }.at(None));
    }
    let mut builder = RoomGridBuilder::new(options);
    for row in 0..row_count {
        let offset = if first_row == FirstRow::Top { row } else { row_count - 1 - row };
        let row_masks: Vec<u8> = masks[offset..].iter().copied().step_by(row_count).collect();
        builder.push_masks(&row_masks, |_| None)?;
    }
    Ok(builder.finish())
}

#[inline]
fn is_delimiter(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t' | b',' | b';' | b'"' | b'(' | b')')
}

/// Parses exactly `N` integers of up to seven digits, between spaces and punctuation.
#[inline]
pub(super) fn parse_integers<const N: usize>(mut text: &[u8]) -> Option<[usize; N]> {
    let mut integers = [0; N];
    for integer in &mut integers {
        text = &text[text.iter().position(|byte| !is_delimiter(byte))?..];
        let digits;
        (digits, text) =
            text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
        if !(1..=7).contains(&digits.len()) {
            return None;
        }
        *integer = digits.iter().fold(0, |value, digit| 10 * value + usize::from(digit - b'0'));
    }
    text.iter().all(is_delimiter).then_some(integers)
}

/// Combines the `sides` whose flag is 1 into a mask. Returns `None` if a flag is not 0 or 1.
#[inline]
pub(super) fn combine_flags(flags: [usize; 4], sides: [u8; 4]) -> Option<u8> {
    let mask = || flags.iter().zip(sides).map(|(&flag, side)| flag as u8 * side).sum();
    flags.iter().all(|&flag| flag <= 1).then(mask)
}
