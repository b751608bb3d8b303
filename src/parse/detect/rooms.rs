//! Recognizes the room formats by their first lines.

use super::lattice;
use super::legend::read_room_symbols;
use crate::maze::{Cell, Move};
use crate::notation::Notation;
use crate::parse::formats::rooms::{
    EAST, NORTH, ParsedRooms, SOUTH, WEST, hex, line_art, micromouse, pyamaze, school21,
    underscores,
};
use crate::parse::grid::ReadContext;
use crate::parse::preview::LinePreview;
use crate::parse::{EndpointRule, Error, Format, LineReader, Options, ParsedGrid};

/// Recognizing School 21 takes the whole maze, so a larger one needs [`Format::School21`].
const MAX_DETECTED_SCHOOL21_SIDE: usize = 256;

/// How a room format is recognized and read.
#[derive(Clone, Copy)]
pub(crate) struct RoomFormat {
    pub(crate) format: Format,
    /// Returns true if a maze begins on the first of the previewed lines.
    pub(crate) matches_header: fn(&[LinePreview], &mut LineReader<'_>, &ReadContext<'_>) -> bool,
    /// Reads that maze, and leaves the reader after its last line.
    pub(crate) read: fn(&mut LineReader<'_>, &ReadContext<'_>) -> Result<ParsedGrid, Error>,
}

pub(crate) const ROOM_FORMATS: [RoomFormat; 6] = [
    RoomFormat {
        format: Format::LineArt,
        matches_header: |previews, _, context| matches_underscores(previews, context.options),
        read: |lines, context| {
            let columns = lines.look_ahead(lattice::measure_underscores)?;
            read_room_symbols(underscores::read(lines, columns, context.options)?, context.options)
        },
    },
    RoomFormat {
        format: Format::LineArt,
        matches_header: |previews, _, context| lattice::matches_line_art(previews, context.options),
        read: |lines, context| {
            let lattice = lines.look_ahead(lattice::measure_line_art)?;
            read_room_symbols(line_art::read(lines, lattice, context.options)?, context.options)
        },
    },
    RoomFormat {
        format: Format::Hex,
        matches_header: |previews, _, context| {
            !context.options.has_symbols() && matches_hex(previews)
        },
        read: read_hex,
    },
    RoomFormat {
        format: Format::Pyamaze,
        matches_header: |previews, _, _| pyamaze::parse_header(&previews[0].text).is_some(),
        read: |lines, context| {
            let mut parsed =
                read_room_symbols(pyamaze::read(lines, context.options)?, context.options)?;
            pyamaze::set_default_endpoints(&mut parsed);
            Ok(parsed)
        },
    },
    RoomFormat {
        format: Format::School21,
        matches_header: |previews, lines, context| {
            !context.options.has_symbols() && matches_school21(&previews[0], lines)
        },
        read: |lines, context| {
            read_room_symbols(school21::read(lines, context.options)?, context.options)
        },
    },
    RoomFormat {
        format: Format::Micromouse,
        matches_header: |previews, _, _| matches_num(previews),
        read: |lines, context| {
            finish_micromouse(micromouse::read_num(lines, context.options)?, context.options)
        },
    },
];

/// Returns true if `bytes` are a `.maz` file: the wall masks of 16 by 16 or 32 by 32 rooms.
pub(crate) fn is_maz(bytes: &[u8]) -> bool {
    matches!(bytes.len(), 256 | 1024) && bytes.iter().all(|&wall_mask| wall_mask < 16)
}

pub(crate) fn read_maz(bytes: &[u8], options: &Options) -> Result<ParsedGrid, Error> {
    finish_micromouse(micromouse::read_maz(bytes, options)?, options)
}

fn finish_micromouse(rooms: ParsedRooms, options: &Options) -> Result<ParsedGrid, Error> {
    let mut parsed = read_room_symbols(rooms, options)?;
    parsed.hints.set_micromouse(&parsed.grid)?;
    Ok(parsed)
}

/// A top wall of underscores, then a row of rooms with a vertical wall.
fn matches_underscores(previews: &[LinePreview], options: &Options) -> bool {
    let [top_wall, first_row, ..] = previews else { return false };
    let top_wall = top_wall.text.trim();
    top_wall.starts_with('_')
        && top_wall.bytes().all(|byte| matches!(byte, b'_' | b' '))
        && underscores::is_room_row(&first_row.text)
        && first_row.text.contains('|')
        && !lattice::has_legend_for(options, "|")
}

/// A row of rooms that is closed at the top and at both ends, and a second that is closed on the left.
fn matches_hex(previews: &[LinePreview]) -> bool {
    let has_wall = |digit: Option<&u8>, wall: u8| {
        digit
            .is_some_and(|&digit| digit.is_ascii_hexdigit() && hex::to_wall_mask(digit) & wall != 0)
    };
    let first_row = previews[0].text.trim().as_bytes();
    let second_row = previews.get(1).map_or("", |preview| preview.text.trim()).as_bytes();
    let is_closed_below = || has_wall(first_row.first(), SOUTH);
    let continues = || second_row.len() == first_row.len() && has_wall(second_row.first(), WEST);
    first_row.len() > 1
        && first_row.iter().all(|digit| has_wall(Some(digit), NORTH))
        && has_wall(first_row.first(), WEST)
        && (has_wall(first_row.last(), EAST) || !previews[0].is_complete())
        && if second_row.is_empty() { is_closed_below() } else { continues() }
}

/// Reads the endpoints as `row,col` if the file's path joins them only in that notation.
fn read_hex(lines: &mut LineReader<'_>, context: &ReadContext<'_>) -> Result<ParsedGrid, Error> {
    let mut parsed = read_room_symbols(hex::read_rows(lines, context.options)?, context.options)?;
    hex::read_footer(lines, &mut parsed)?;
    let ParsedGrid { grid, hints, answer, .. } = &mut parsed;
    let (Some(path), [(start, _)], [(goal, _)]) =
        (answer, &hints.declared_starts[..], &hints.declared_goals[..])
    else {
        return Ok(parsed);
    };
    let follow_letter = |room: Cell, letter: u8| {
        let direction = match letter {
            b'N' => Move::Up,
            b'E' => Move::Right,
            b'S' => Move::Down,
            _ => Move::Left,
        };
        grid.step(room, direction)
    };
    let joins_endpoints = |notation: Notation| {
        let (start, goal) = (notation.to_cell(start.0), notation.to_cell(goal.0));
        grid.is_open(start) && path.bytes().try_fold(start, follow_letter) == Some(goal)
    };
    let row_col = Notation::default();
    if !joins_endpoints(hex::NOTATION) && joins_endpoints(row_col) {
        hints.declared_notation = Some(row_col);
        hints.rule = EndpointRule::Declared(row_col);
    }
    Ok(parsed)
}

/// A size line, and two matrices of 0 and 1 of that size with a blank line between them.
fn matches_school21(size_line: &LinePreview, lines: &mut LineReader<'_>) -> bool {
    let size = school21::parse_size(size_line.text.as_bytes());
    let Some(
        [row_count @ ..=MAX_DETECTED_SCHOOL21_SIDE, col_count @ ..=MAX_DETECTED_SCHOOL21_SIDE],
    ) = size
    else {
        return false;
    };
    let has_matrices = |lines: &mut LineReader<'_>| {
        lines.skip_to(size_line.number + 1).ok()?;
        let (mut found_count, mut follows_blank) = (0, false);
        while found_count < 2 * row_count {
            let line = lines.next_line().ok()??;
            if !line.is_blank() {
                let is_row = school21::parse_walls(line.text)?.len() == col_count;
                let is_separated = found_count == 0 || follows_blank == (found_count == row_count);
                (is_row && is_separated).then_some(())?;
                found_count += 1;
            }
            follows_blank = line.is_blank();
        }
        Some(())
    };
    lines.look_ahead(has_matrices).is_some()
}

/// At least four rooms in order from 0,0, with the outer wall on the left and at the bottom.
fn matches_num(previews: &[LinePreview]) -> bool {
    let rooms =
        previews.iter().map_while(|preview| micromouse::parse_room(preview.text.as_bytes()));
    let rooms: Vec<_> = rooms.collect();
    let is_in_order = rooms.array_windows().all(|[room, next]| {
        let (col, row) = (room.col, room.row);
        [(col, row + 1), (col + 1, 0), (col + 1, row), (0, row + 1)].contains(&(next.col, next.row))
    });
    let has_outer_wall = rooms.iter().all(|room| {
        (room.col > 0 || room.wall_mask & WEST != 0)
            && (room.row > 0 || room.wall_mask & SOUTH != 0)
    });
    rooms.len() >= 4 && (rooms[0].col, rooms[0].row) == (0, 0) && is_in_order && has_outer_wall
}
