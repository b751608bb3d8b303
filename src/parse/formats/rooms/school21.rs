//! School 21: the size, a matrix of the rooms' east walls, and a matrix of their south walls. The
//! outer wall is closed whatever the matrices say.
//!
//! ```text
//! 2 2       +--+--+
//! 0 1       |     |
//! 0 1       +--+  +
//!           |     |
//! 1 0       +--+--+
//! 1 1
//! ```

use super::builder::{OPEN, WALL};
use super::room_list::parse_integers;
use super::{ParsedRooms, RoomError, RoomGridBuilder};
use crate::parse::{Error, LineReader, Location, Options};

/// Parses `rows cols`.
pub(crate) fn parse_size(text: &[u8]) -> Option<[usize; 2]> {
    parse_integers(text).filter(|size| !size.contains(&0))
}

/// Parses a row of a matrix into one tile per room.
pub(crate) fn parse_walls(text: &[u8]) -> Option<Vec<u8>> {
    let fields = text.split(u8::is_ascii_whitespace).filter(|field| !field.is_empty());
    fields
        .map(|field| match field {
            b"0" => Some(OPEN),
            b"1" => Some(WALL),
            _ => None,
        })
        .collect()
}

/// Reads one maze, from its size line on.
pub(crate) fn read(lines: &mut LineReader<'_>, options: &Options) -> Result<ParsedRooms, Error> {
    let size_line = lines.next_line()?;
    let size_location = size_line.map(Location::from_line);
    let Some([row_count, col_count]) = size_line.and_then(|line| parse_size(line.text)) else {
        return Err(
            RoomError::UnexpectedText { expected: "the size as `rows cols`" }.at(size_location)
        );
    };
    options.check_size(row_count, col_count).map_err(|kind| kind.at(size_location.clone()))?;

    let mut wall_rows = Vec::new();
    while wall_rows.len() < 2 * row_count {
        let Some(line) = lines.next_line()? else {
            let error = RoomError::RowCount { found: wall_rows.len(), expected: 2 * row_count };
            return Err(error.at(size_location));
        };
        let error = match parse_walls(line.text) {
            _ if line.is_blank() => continue,
            Some(walls) if walls.len() == col_count => {
                wall_rows.push(walls);
                lines.reset_skipped_line_count();
                continue;
            }
            Some(walls) => RoomError::RowLength { found: walls.len(), expected: col_count },
            None => RoomError::UnexpectedText { expected: "a row of 0 and 1 between spaces" },
        };
        return Err(error.at(Location::from_line(line)));
    }

    let mut builder = RoomGridBuilder::new(options);
    let outer_wall = vec![WALL; 2 * col_count + 1];
    let (east_rows, south_rows) = wall_rows.split_at(row_count);
    for (row, east_walls) in east_rows.iter().enumerate() {
        let mut tiles = outer_wall.clone();
        if let Some(north_walls) = row.checked_sub(1).map(|row_above| &south_rows[row_above]) {
            tiles[1..]
                .iter_mut()
                .step_by(2)
                .zip(north_walls)
                .for_each(|(tile, &wall)| *tile = wall);
        }
        builder.push_tiles(&tiles, |_| None)?;
        for (tile_pair, &east_wall) in tiles[1..].as_chunks_mut().0.iter_mut().zip(east_walls) {
            *tile_pair = [OPEN, east_wall];
        }
        tiles[2 * col_count] = WALL;
        builder.push_tiles(&tiles, |_| None)?;
    }
    builder.push_tiles(&outer_wall, |_| None)?;
    Ok(builder.finish())
}
