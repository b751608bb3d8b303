//! Rooms drawn with `_` and `|`, one line per row.
//!
//! ```text
//!  _ _ _      #######
//! |_  | |     #...#.#     `_` at column 2c+1 is the south wall of room c,
//! |_ _ _|     ###.#.#     and `|` at column 2c is its west wall.
//! ```

use std::ops::Range;

use super::builder::{OPEN, WALL, to_tile};
use super::{ParsedRooms, RoomError, RoomGridBuilder};
use crate::parse::{Error, LineReader, Location, Options, normalize_text};

/// Returns true if `text` is mostly walls and spaces, and has a wall.
pub(crate) fn is_room_row(text: &str) -> bool {
    let drawn_count = text.bytes().filter(|byte| matches!(byte, b'|' | b'_' | b' ')).count();
    2 * drawn_count > text.chars().count() && text.contains(['|', '_'])
}

/// Reads one maze, from its top wall on. It occupies an odd number of `columns`.
pub(crate) fn read(
    lines: &mut LineReader<'_>,
    columns: Range<usize>,
    options: &Options,
) -> Result<ParsedRooms, Error> {
    let mut builder = RoomGridBuilder::new(options);
    let closed_posts: Vec<u8> = (0..columns.len()).map(|index| to_tile(index % 2 == 0)).collect();
    let (mut room_tiles, mut south_tiles) = (vec![OPEN; columns.len()], closed_posts.clone());
    let mut has_bottom_wall = false;
    while let Some(line) = lines.next_line()? {
        let text = normalize_text(line.text);
        let is_top_wall = builder.tile_row_count() == 0;
        if !is_top_wall && (!is_room_row(&text) || has_bottom_wall && !text.contains('|')) {
            lines.unread_line();
            break;
        }
        let locate_column = |column: usize| Location::new(line, column..column + 1);
        room_tiles.fill(OPEN);
        south_tiles.copy_from_slice(&closed_posts);
        for (column, symbol) in text.chars().enumerate().filter(|&(_, symbol)| symbol != ' ') {
            match (columns.contains(&column).then(|| column - columns.start), symbol) {
                (Some(index), '_') => south_tiles[index] = WALL,
                (Some(index), '|') if index % 2 == 0 => room_tiles[index] = WALL,
                (Some(index), _) if symbol != '|' && index % 2 == 1 => {
                    let code = builder.codes.encode(symbol);
                    let code = code.map_err(|error| error.at(locate_column(column)))?;
                    // A symbol in the top wall marks an opening.
                    let tiles = if is_top_wall { &mut south_tiles } else { &mut room_tiles };
                    tiles[index] = code;
                }
                _ => return Err(RoomError::OffLattice { spacing: 2 }.at(locate_column(column))),
            }
        }
        let locate_tile = |index: usize| Some(locate_column(columns.start + index));
        if !is_top_wall {
            builder.push_tiles(&room_tiles, locate_tile)?;
        }
        builder.push_tiles(&south_tiles, locate_tile)?;
        let opening_count = south_tiles.iter().filter(|&&tile| tile == OPEN).count();
        has_bottom_wall = !is_top_wall && opening_count <= 2;
        lines.reset_skipped_line_count();
    }
    if !has_bottom_wall {
        return Err(RoomError::NoBottomWall.at(None));
    }
    Ok(builder.finish())
}
