//! Line art and box drawing: posts on a regular lattice, joined by thin walls.
//!
//! Each line becomes a row of tiles, whatever the width of a room:
//!
//! ```text
//! +---+---+      ┌───────┐      #####
//! | S     |      │ S     │      #S..#
//! +---+   +      ├───╴   │      ###.#
//! ```

use super::builder::{OPEN, WALL, to_tile};
use super::strokes::decode_strokes;
use super::{ParsedRooms, RoomError, RoomGridBuilder};
use crate::parse::{Error, Line, LineReader, Location, Options, OwnedLine};

/// Where the posts are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lattice {
    /// The column of the first post.
    pub(crate) indent: usize,
    /// The number of characters from one post to the next, at least 2.
    pub(crate) spacing: usize,
    pub(crate) col_count: usize,
    pub(crate) post_lines: PostLines,
}

/// Which lines hold posts. In box drawing a post may be blank, so its lines are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PostLines {
    /// Those that show a post.
    Visible,
    /// Every second line.
    Alternate,
    /// Every line. The down arms of the posts are the vertical walls.
    All,
}

impl Lattice {
    /// The location of a tile in `line`.
    fn locate(self, line: Line<'_>, tile_index: usize) -> Location {
        let first_column = self.indent + tile_index / 2 * self.spacing + tile_index % 2;
        let width = if tile_index % 2 == 1 { self.spacing - 1 } else { 1 };
        Location::new(line, first_column..first_column + width)
    }

    /// Converts `strokes` to `tiles`, or returns the index of the first tile that does not fit.
    fn convert(self, strokes: &[u8], is_post_line: bool, tiles: &mut [u8]) -> Result<(), usize> {
        // The most common spacing gets loops that are compiled for it.
        match (self.spacing, is_post_line) {
            (4, true) => convert_post_line(strokes, 4, tiles),
            (4, false) => convert_room_line(strokes, 4, tiles),
            (spacing, true) => convert_post_line(strokes, spacing, tiles),
            (spacing, false) => convert_room_line(strokes, spacing, tiles),
        }
    }
}

/// Reads one maze on `lattice`, from its top wall through its bottom wall.
pub(crate) fn read(
    lines: &mut LineReader<'_>,
    lattice: Lattice,
    options: &Options,
) -> Result<ParsedRooms, Error> {
    let Lattice { indent, spacing, col_count, post_lines } = lattice;
    options.check_size(1, col_count)?;
    let off_lattice = |location: Location| RoomError::OffLattice { spacing }.at(location);
    let line_width = indent + col_count * spacing + 1;
    let mut builder = RoomGridBuilder::new(options);
    let (mut strokes, mut tiles) = (Vec::new(), vec![OPEN; 2 * col_count + 1]);
    // The tiles since the last line of posts, and one of their lines for messages.
    let (mut room_tiles, mut room_line) = (tiles.clone(), None::<OwnedLine>);
    let (mut line_index, mut follows_blank) = (0, false);

    while let Some(line) = lines.next_line()? {
        decode_strokes(line, line_index == 0, &mut builder.codes, &mut strokes)?;
        if strokes.is_empty() {
            follows_blank = true;
            continue;
        }
        let mut post_columns = strokes.iter().skip(indent).step_by(spacing);
        let has_post = post_columns.any(|stroke| matches!(stroke, b'+' | b'o'));
        let is_complete = room_line.is_none() && line_index > 1;
        if is_complete && (follows_blank && has_post || line.is_fence() || is_prose(&strokes)) {
            lines.unread_line();
            break;
        }
        let first_column = strokes.len() - strokes.trim_ascii_start().len();
        if first_column < indent || strokes.len() > line_width {
            let column = if first_column < indent { first_column } else { line_width };
            return Err(off_lattice(Location::new(line, column..column + 1)));
        }
        strokes.resize(line_width, b' ');
        let is_post_line = match post_lines {
            PostLines::Visible => has_post,
            PostLines::Alternate => line_index % 2 == 0,
            PostLines::All => true,
        };
        (line_index, follows_blank) = (line_index + 1, false);

        let misfit = |tile_index: usize| off_lattice(lattice.locate(line, tile_index));
        lattice.convert(&strokes[indent..], is_post_line, &mut tiles).map_err(misfit)?;
        if !is_post_line {
            merge_room_line(&mut room_tiles, &tiles, room_line.is_none()).map_err(misfit)?;
            if room_line.is_none() || tiles.iter().any(|tile| ![WALL, OPEN].contains(tile)) {
                room_line = Some(line.try_to_owned()?);
            }
            continue;
        }
        // A marker on a post belongs to the wall below it, which only `PostLines::All` draws there.
        let mut markers = memchr::memchr2_iter(b'S', b'E', &strokes[indent..]);
        if post_lines != PostLines::All
            && let Some(column) = markers.find(|column| column % spacing == 0)
        {
            return Err(misfit(2 * column / spacing));
        }
        if builder.tile_row_count() > 0 {
            let room_line = room_line.take();
            let room_line = room_line.as_ref().map_or(line, OwnedLine::line);
            builder.push_tiles(&room_tiles, |index| Some(lattice.locate(room_line, index)))?;
        }
        builder.push_tiles(&tiles, |index| Some(lattice.locate(line, index)))?;
        room_tiles.fill(OPEN);
        if post_lines == PostLines::All {
            let posts = strokes[indent..].iter().step_by(spacing);
            for (tile, &post) in room_tiles.iter_mut().step_by(2).zip(posts) {
                *tile = if is_marker(post) { post } else { to_tile(matches!(post, b'+' | b'|')) };
            }
        }
        lines.reset_skipped_line_count();
    }
    let has_unread_marker = room_tiles.iter().any(|&tile| is_marker(tile));
    if room_line.is_some() || has_unread_marker || builder.tile_row_count() < 3 {
        let location = room_line.map(|line| Location::from_line(line.line()));
        return Err(RoomError::NoBottomWall.at(location));
    }
    Ok(builder.finish())
}

/// Returns true if a line below a wall is text and no line of rooms: it does not begin with a
/// stroke, and has a word, or a number and no wall.
pub(super) fn is_prose(strokes: &[u8]) -> bool {
    let strokes = strokes.trim_ascii_start();
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    let has_word = || strokes.array_windows().any(|pair: &[u8; 2]| pair.iter().all(is_letter));
    let has_number = || strokes.iter().any(u8::is_ascii_digit) && !strokes.contains(&b'|');
    let begins_with_stroke = matches!(strokes, [b'|' | b'+' | b'\'', ..] | [b'o', b'-' | b' ', ..]);
    !begins_with_stroke && (has_word() || has_number())
}

/// Returns true for the strokes that arrows decode to.
fn is_marker(stroke: u8) -> bool {
    matches!(stroke, b'S' | b'E')
}

#[inline(always)]
fn convert_post_line(strokes: &[u8], spacing: usize, tiles: &mut [u8]) -> Result<(), usize> {
    const IS_POST: [bool; 256] = {
        let (mut table, posts, mut index) = ([false; 256], b"+'o-| SE", 0);
        while index < posts.len() {
            table[posts[index] as usize] = true;
            index += 1;
        }
        table
    };
    let mut posts = strokes.iter().step_by(spacing);
    if let Some(post_index) = posts.position(|&stroke| !IS_POST[usize::from(stroke)]) {
        return Err(2 * post_index);
    }
    tiles[0] = WALL;
    let rooms = strokes[1..].chunks_exact(spacing).zip(tiles[1..].as_chunks_mut().0);
    for (col, (span, tile_pair)) in rooms.enumerate() {
        *tile_pair = [convert_wall(&span[..spacing - 1], b'-').ok_or(2 * col + 1)?, WALL];
    }
    Ok(())
}

#[inline(always)]
fn convert_room_line(strokes: &[u8], spacing: usize, tiles: &mut [u8]) -> Result<(), usize> {
    tiles[0] = convert_wall(&strokes[..1], b'|').ok_or(0_usize)?;
    let rooms = strokes[1..].chunks_exact(spacing).zip(tiles[1..].as_chunks_mut().0);
    for (col, (span, tile_pair)) in rooms.enumerate() {
        let (interior, wall) = span.split_at(spacing - 1);
        let interior = if is_uniform(interior, b' ') { Some(OPEN) } else { find_symbol(interior) };
        *tile_pair = [interior.ok_or(2 * col + 1)?, convert_wall(wall, b'|').ok_or(2 * col + 2)?];
    }
    Ok(())
}

#[inline(always)]
fn is_uniform(span: &[u8], expected: u8) -> bool {
    span.iter().fold(0, |difference, stroke| difference | stroke ^ expected) == 0
}

/// Returns the tile for a `span` that is either a wall of `wall_stroke`s or a passage. It does not
/// branch on which, since that is unpredictable.
#[inline(always)]
fn convert_wall(span: &[u8], wall_stroke: u8) -> Option<u8> {
    let is_wall = span[0] == wall_stroke;
    let expected = std::hint::select_unpredictable(is_wall, wall_stroke, b' ');
    if is_uniform(span, expected) { Some(to_tile(is_wall)) } else { find_symbol(span) }
}

/// Returns the only symbol in `span`, or `None` if it has several or part of a wall.
#[cold]
fn find_symbol(span: &[u8]) -> Option<u8> {
    match span.trim_ascii() {
        [] => Some(OPEN),
        [symbol] if !b"+'-|".contains(symbol) => Some(*symbol),
        _ => None,
    }
}

/// Merges `tiles` into `room_tiles`, for rooms that are several lines high. Returns the index of
/// the first tile on which the lines conflict.
fn merge_room_line(room_tiles: &mut [u8], tiles: &[u8], is_first_line: bool) -> Result<(), usize> {
    if is_first_line {
        room_tiles.copy_from_slice(tiles);
        return Ok(());
    }
    for (index, (merged, &tile)) in room_tiles.iter_mut().zip(tiles).enumerate() {
        match (*merged, tile) {
            (old, new) if old == new => {}
            (WALL, _) | (_, WALL) => return Err(index),
            (OPEN, symbol) => *merged = symbol,
            (_, OPEN) => {}
            _ => return Err(index),
        }
    }
    Ok(())
}
