//! Writes a maze of rooms as text that [`parse`](crate::parse) reads back. Weights are omitted.

use std::io::{self, Write};

use super::grid::{Items, Symbols, for_each_row};
use super::moves::{LetterTable, create_letter_table, write_letters};
use crate::maze::{Bitmap, Maze, NoRooms, Route};

/// The reason that a maze was not written as rooms.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    NoRooms(#[from] NoRooms),
    #[error("the hex format has one entry, but the maze has {0} starts")]
    MultipleStarts(usize),
    #[error("the hex format has one exit, but the maze has {0} goals")]
    MultipleGoals(usize),
}

// The bits of a wall mask, as in the hex format.
const NORTH: u8 = 1;
const EAST: u8 = 2;
const SOUTH: u8 = 4;
const WEST: u8 = 8;

/// Indices into the glyph tables of [`write_drawing`].
const GLYPH_INDICES: Symbols = Symbols { wall: 0, open: 1, start: 2, goal: 3 };
/// The longest glyph is three box-drawing characters of three bytes each.
const GLYPH_CAPACITY: usize = 12;

static COMPASS_LETTERS: LetterTable = create_letter_table(*b"EWNS");

/// Writes `+---+` line art, with `S` and `E`.
///
/// # Errors
///
/// Fails if [`Maze::to_rooms`] or `out` does.
pub fn write_line_art(out: &mut impl Write, maze: &Maze) -> Result<(), Error> {
    write_drawing(out, maze, "---", "|", ["+"; 16])
}

/// Writes Unicode box drawing, with `S` and `E`.
///
/// # Errors
///
/// Fails if [`Maze::to_rooms`] or `out` does.
pub fn write_box_drawing(out: &mut impl Write, maze: &Maze) -> Result<(), Error> {
    let posts = [" ", "╵", "╶", "└", "╷", "│", "┌", "├", "╴", "┘", "─", "┴", "┐", "┤", "┬", "┼"];
    write_drawing(out, maze, "───", "│", posts)
}

/// The text of one tile, padded so that it can be copied without a branch on its length.
#[derive(Clone, Copy)]
struct Glyph {
    bytes: [u8; GLYPH_CAPACITY],
    length: usize,
}

impl Glyph {
    fn new(text: &str) -> Self {
        let mut bytes = [0; GLYPH_CAPACITY];
        bytes[..text.len()].copy_from_slice(text.as_bytes());
        Self { bytes, length: text.len() }
    }
}

/// `posts` is indexed by the mask of the walls that meet at a post.
fn write_drawing(
    out: &mut impl Write,
    maze: &Maze,
    horizontal_wall: &str,
    vertical_wall: &str,
    posts: [&str; 16],
) -> Result<(), Error> {
    let maze = maze.to_rooms()?;
    let tiles = maze.grid().open_tiles();
    let odd_column_glyphs = [horizontal_wall, "   ", " S ", " E "].map(Glyph::new);
    let even_column_glyphs = [vertical_wall, " "].map(Glyph::new);
    let inner_posts = posts.map(Glyph::new);
    // The reader finds the lattice from the first and last rows, so their posts are never blank.
    let mut outer_posts = inner_posts;
    outer_posts[0] = inner_posts[usize::from(NORTH | EAST | SOUTH | WEST)];
    let newline = Glyph::new("\n");

    let mut wall_masks = WallMasks::new(tiles);
    let mut line = vec![0; (tiles.cols() / 2 + 2) * GLYPH_CAPACITY];
    for_each_row(&maze, GLYPH_INDICES, Items::default(), |row, indices| {
        let posts = if row == 0 || row + 1 == tiles.rows() { &outer_posts } else { &inner_posts };
        let post_masks: &[u8] = if row % 2 == 0 { wall_masks.compute_row(row, 0) } else { &[] };
        let mut length = 0;
        let mut append = |glyph: &Glyph| {
            line[length..][..GLYPH_CAPACITY].copy_from_slice(&glyph.bytes);
            length += glyph.length;
        };
        for (pair_index, pair) in indices.chunks(2).enumerate() {
            append(match post_masks.get(pair_index) {
                Some(mask) => &posts[usize::from(mask % 16)],
                None => &even_column_glyphs[usize::from(pair[0] % 2)],
            });
            if let Some(index) = pair.get(1) {
                append(&odd_column_glyphs[usize::from(index % 4)]);
            }
        }
        append(&newline);
        out.write_all(&line[..length])
    })?;
    Ok(())
}

/// Writes a hex digit for each room, the entry and the exit as `x,y`, and the moves of `route`,
/// which must be a route through [`Maze::to_rooms`]. The outer wall is always closed.
///
/// # Errors
///
/// Fails if [`Maze::to_rooms`] or `out` does, or if there are several starts or goals.
pub fn write_hex(out: &mut impl Write, maze: &Maze, route: Option<&Route>) -> Result<(), Error> {
    let maze = maze.to_rooms()?;
    if maze.start_count() > 1 {
        return Err(Error::MultipleStarts(maze.start_count()));
    }
    if maze.goal_set().len() > 1 {
        return Err(Error::MultipleGoals(maze.goal_set().len()));
    }
    let grid = maze.grid();
    let mut wall_masks = WallMasks::new(grid.open_tiles());
    for row in 0..grid.rows() {
        let masks = wall_masks.compute_row(2 * row + 1, 1);
        masks[0] |= WEST;
        masks[grid.cols() - 1] |= EAST;
        let outer_walls =
            if row == 0 { NORTH } else { 0 } | if row + 1 == grid.rows() { SOUTH } else { 0 };
        for mask in &mut *masks {
            *mask = b"0123456789ABCDEF"[usize::from((*mask | outer_walls) % 16)];
        }
        out.write_all(masks)?;
        out.write_all(b"\n")?;
    }
    if let Some(goal) = maze.goals().next() {
        writeln!(out, "\n{}\n{}", maze.start().transposed(), goal.transposed())?;
    }
    if let Some(route) = route {
        write_letters(out, route, &COMPASS_LETTERS)?;
        writeln!(out)?;
    }
    Ok(())
}

/// Computes which of a tile's four neighbors are walls, a row at a time.
struct WallMasks<'a> {
    open_tiles: &'a Bitmap,
    /// Three consecutive rows with 1 for a wall, padded with zeros on both sides.
    rows: [Vec<u8>; 3],
    masks: Vec<u8>,
}

impl<'a> WallMasks<'a> {
    fn new(open_tiles: &'a Bitmap) -> Self {
        let rows = std::array::from_fn(|_| vec![0; open_tiles.cols() + 3]);
        Self { open_tiles, rows, masks: Vec::new() }
    }

    /// Returns the mask of every second tile in `row`, beginning at `first_column`.
    fn compute_row(&mut self, row: usize, first_column: usize) -> &mut [u8] {
        let column_count = self.open_tiles.cols();
        for (walls, row) in self.rows.iter_mut().zip([row.wrapping_sub(1), row, row + 1]) {
            if row < self.open_tiles.rows() {
                self.open_tiles.unpack_row(row, &mut walls[1..=column_count], 1, 0);
            } else {
                walls.fill(0);
            }
        }
        // Iterating over pairs vectorizes, whereas `step_by(2)` does not.
        let get_pairs = |row_index: usize, offset: usize| {
            self.rows[row_index][first_column + offset..].as_chunks::<2>().0.iter()
        };
        let horizontal = get_pairs(1, 0).zip(get_pairs(1, 2));
        let vertical = get_pairs(0, 0).zip(get_pairs(2, 0));
        self.masks.clear();
        self.masks.extend(horizontal.zip(vertical).map(|((west, east), (north, south))| {
            (north[1] * NORTH) | (east[0] * EAST) | (south[1] * SOUTH) | (west[0] * WEST)
        }));
        self.masks.truncate((column_count - first_column).div_ceil(2));
        &mut self.masks
    }
}
