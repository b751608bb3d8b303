//! Writes a maze as a matrix that [`parse`](crate::parse) reads back. A maze of R by C rooms is
//! written as its 2R+1 by 2C+1 tiles.

use std::io::{self, Write};

use super::buffer::FormatBuffer;
use super::npy;
use crate::maze::{Cell, Grid, Maze};

/// The byte that represents each kind of tile.
#[derive(Clone, Copy)]
pub(super) struct Symbols {
    pub(super) wall: u8,
    pub(super) open: u8,
    pub(super) start: u8,
    pub(super) goal: u8,
}

pub(super) const ASCII_SYMBOLS: Symbols =
    Symbols { wall: b'#', open: b'.', start: b'S', goal: b'E' };
const LABY_SYMBOLS: Symbols = Symbols { wall: b'1', open: b'0', start: b'5', goal: b'8' };
const LABY_VALUES: Symbols = Symbols { wall: 1, open: 0, start: 5, goal: 8 };

/// Open cells that are written with their own symbol, such as coins. The default is none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Items<'a> {
    symbol: u8,
    cells: &'a [Cell],
}

impl<'a> Items<'a> {
    /// `cells` must be in the grid, in row-major order. Returns `None` unless `symbol` is one
    /// printable ASCII character other than `#`, `.`, `S`, `E`, `"` and `\`.
    pub fn new(symbol: &str, cells: &'a [Cell]) -> Option<Self> {
        let &[symbol] = symbol.as_bytes() else { return None };
        (symbol.is_ascii_graphic() && !br#"#.SE"\"#.contains(&symbol))
            .then_some(Self { symbol, cells })
    }
}

/// Calls `on_row` with the index and the symbols of each row of tiles. A maze with no goal is a
/// grid without endpoints, so its start is omitted.
pub(super) fn for_each_row(
    maze: &Maze,
    symbols: Symbols,
    items: Items<'_>,
    mut on_row: impl FnMut(usize, &[u8]) -> io::Result<()>,
) -> io::Result<()> {
    let tiles = maze.grid().open_tiles();
    let mut fill_row = create_row_filler(maze, symbols, items);
    let mut row_symbols = vec![0; tiles.cols()];
    for row in 0..tiles.rows() {
        fill_row(row, &mut row_symbols);
        on_row(row, &row_symbols)?;
    }
    Ok(())
}

/// Returns a function that stores the symbols of a row. It must be called for each row in order.
fn create_row_filler(
    maze: &Maze,
    symbols: Symbols,
    items: Items<'_>,
) -> impl FnMut(usize, &mut [u8]) {
    let grid = maze.grid();
    let has_endpoints = !maze.goal_set().is_empty();
    let to_tile = move |cell| grid.cell_to_tile(cell);
    let mut item_tiles = items.cells.iter().copied().map(to_tile).peekable();
    let mut goals = maze.goals().map(to_tile).peekable();
    let mut starts = maze.starts().filter(move |_| has_endpoints).map(to_tile).peekable();
    move |row, row_symbols| {
        grid.open_tiles().unpack_row(row, row_symbols, symbols.wall, symbols.open);
        let is_in_row = |tile: &Cell| tile.row == row;
        while let Some(tile) = item_tiles.next_if(is_in_row) {
            row_symbols[tile.col] = items.symbol;
        }
        while let Some(tile) = goals.next_if(is_in_row) {
            row_symbols[tile.col] = symbols.goal;
        }
        while let Some(tile) = starts.next_if(is_in_row) {
            row_symbols[tile.col] = symbols.start;
        }
    }
}

/// Writes the laby.txt format: 0 open, 1 wall, 5 start and 8 goal, separated by spaces. For a
/// weighted maze it writes the weights, -1 for a wall, and no endpoints.
///
/// # Errors
///
/// Returns the first error of `out`.
pub fn write_laby(out: &mut impl Write, maze: &Maze) -> io::Result<()> {
    write_delimited(out, maze, b' ')
}

/// Like [`write_laby`], with commas.
///
/// # Errors
///
/// Returns the first error of `out`.
pub fn write_csv(out: &mut impl Write, maze: &Maze) -> io::Result<()> {
    write_delimited(out, maze, b',')
}

/// Writes the grid as the classic C++ solver echoes it: 0, 1, 5 or 8 and a space for each cell,
/// then an empty line.
///
/// # Errors
///
/// Returns the first error of `out`.
pub fn write_echo(out: &mut impl Write, maze: &Maze) -> io::Result<()> {
    write_laby_rows(out, maze, b' ', true)?;
    out.write_all(b"\n")
}

/// Writes `#` for a wall, `.` for an open cell, `S`, `E` and `items`. It omits weights.
///
/// # Errors
///
/// Returns the first error of `out`.
pub fn write_ascii(out: &mut impl Write, maze: &Maze, items: Items<'_>) -> io::Result<()> {
    for_each_row(maze, ASCII_SYMBOLS, items, |_, symbols| {
        out.write_all(symbols)?;
        out.write_all(b"\n")
    })
}

/// Writes a NumPy array of `uint8` with the values of [`write_laby`]. For a weighted maze it writes
/// `float64` weights, infinity for a wall, and no endpoints.
///
/// # Errors
///
/// Returns the first error of `out`.
pub fn write_npy(out: &mut impl Write, maze: &Maze) -> io::Result<()> {
    let (grid, tiles) = (maze.grid(), maze.grid().open_tiles());
    if grid.weights().is_none() {
        let fill_row = create_row_filler(maze, LABY_VALUES, Items::default());
        return npy::write_array(out, tiles.rows(), tiles.cols(), fill_row);
    }
    npy::write_array(out, tiles.rows(), tiles.cols(), |row, weights: &mut [f64]| {
        for (col, weight) in weights.iter_mut().enumerate() {
            *weight = get_tile_weight(grid, Cell::new(row, col)).unwrap_or(f64::INFINITY);
        }
    })
}

fn write_delimited(out: &mut impl Write, maze: &Maze, delimiter: u8) -> io::Result<()> {
    let grid = maze.grid();
    if grid.weights().is_none() {
        return write_laby_rows(out, maze, delimiter, false);
    }
    for row in 0..grid.open_tiles().rows() {
        write_weight_row(out, grid, row, delimiter)?;
        out.write_all(b"\n")?;
    }
    Ok(())
}

fn write_laby_rows(
    out: &mut impl Write,
    maze: &Maze,
    delimiter: u8,
    has_trailing_delimiter: bool,
) -> io::Result<()> {
    let pairs_length = 2 * maze.grid().open_tiles().cols();
    let newline_index = pairs_length.saturating_sub(usize::from(!has_trailing_delimiter));
    let mut line = vec![0; pairs_length + 1];
    for_each_row(maze, LABY_SYMBOLS, Items::default(), |_, symbols| {
        for (pair, &symbol) in line.as_chunks_mut().0.iter_mut().zip(symbols) {
            *pair = [symbol, delimiter];
        }
        line[newline_index] = b'\n';
        out.write_all(&line[..=newline_index])
    })
}

/// Writes the weights of one row of tiles, with -1 for a wall.
pub(super) fn write_weight_row(
    out: &mut impl Write,
    grid: &Grid,
    row: usize,
    delimiter: u8,
) -> io::Result<()> {
    let column_count = grid.open_tiles().cols();
    let mut buffer = FormatBuffer::new(out, column_count);
    for col in 0..column_count {
        buffer.write_item(|item| {
            item.push_truncated(&[delimiter], usize::from(col > 0));
            match get_tile_weight(grid, Cell::new(row, col)) {
                None => item.push_bytes(b"-1"),
                Some(weight) if weight == (weight as usize) as f64 => {
                    item.push_integer(weight as usize)
                }
                // `Debug` uses an exponent for tiny values, which bounds the length.
                Some(weight) => item.push_bytes(format!("{weight:?}").as_bytes()),
            };
        })?;
    }
    buffer.flush()
}

/// Returns `None` for a wall.
#[inline]
fn get_tile_weight(grid: &Grid, tile: Cell) -> Option<f64> {
    grid.open_tiles().get(tile).then(|| grid.weight(grid.tile_to_cell(tile)).get())
}
