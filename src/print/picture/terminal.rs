//! Draws a scene as text, as large as the terminal's width allows.
//!
//! | Characters per tile | A character covers | Walls |
//! |---|---|---|
//! | 2 | half a tile | `██` |
//! | 1 | 2 by 1 tiles | `▀▄` |
//! | 1/2 | 4 by 2 tiles | Braille dots |
//! | Fewer | 2N by N tiles | `░▒█`, by the fraction of wall |
//!
//! Walls use the terminal's foreground color, so they suit dark and light themes. A shaded scene
//! sets both colors.

use std::io::{self, Write};

use anstyle::{Ansi256Color, Style};

use super::palette::{self, PaletteIndex};
use super::scene::Scene;
use crate::maze::{Cell, OutOfMemory, allocate_zeroed};

/// The characters that cover tiles: none, an arrow for each `Move` in order, and the markers.
const GLYPHS: [char; 12] = [' ', '→', '←', '↑', '↓', '↘', '↖', '↗', '↙', 'X', 'G', 'S'];
/// The same with solid arrows, which are visible among Braille dots.
const SOLID_GLYPHS: [char; 12] = [' ', '►', '◄', '▲', '▼', '◢', '◤', '◥', '◣', 'X', 'G', 'S'];
const NO_GLYPH: u8 = 0;
const FIRST_ARROW_GLYPH: u8 = 1;
const HIGHLIGHT_GLYPH: u8 = 9;
const GOAL_GLYPH: u8 = 10;
const START_GLYPH: u8 = 11;

const BLANK_BRAILLE: u32 = 0x2800;
/// The bit of each dot of a Braille character, by row and column.
const BRAILLE_DOTS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];

/// Writes lines of at most `width` characters, with ANSI colors if `uses_color` is set.
///
/// # Errors
///
/// Fails if memory runs out, or if `out` fails.
pub fn terminal(
    out: &mut impl Write,
    scene: &Scene<'_>,
    width: usize,
    uses_color: bool,
) -> io::Result<()> {
    let tiles = scene.tiles();
    let block = BlockSize::new(scene, width);
    let column_count = tiles.cols().div_ceil(block.columns);
    let glyph_indices = place_glyphs(scene, block, column_count)?;
    let glyphs = if block.columns > 1 { SOLID_GLYPHS } else { GLYPHS };
    let has_colored_tiles = uses_color && scene.is_shaded();
    let ansi_colors: Vec<_> = (0..palette::COLOR_COUNT).map(to_ansi_color).collect();
    let to_ansi = |index: PaletteIndex| ansi_colors[usize::from(index)];

    let mut tile_indices = vec![0; tiles.cols()];
    let mut cells = vec![CharacterCell::default(); column_count];
    let mut line = LineBuffer::default();
    for (line_index, line_glyphs) in glyph_indices.chunks(column_count.max(1)).enumerate() {
        cells.fill(CharacterCell::default());
        let rows = (line_index * block.rows..tiles.rows()).take(block.rows);
        for (row_offset, row) in rows.enumerate() {
            scene.fill_shaded_row(row, &mut tile_indices);
            for (cell, indices) in cells.iter_mut().zip(tile_indices.chunks(block.columns)) {
                cell.add_tiles(row_offset, indices);
            }
        }
        for (cell, &glyph) in cells.iter().zip(line_glyphs) {
            let (character, colors) = match glyph {
                NO_GLYPH if has_colored_tiles => (
                    cell.to_wall_character(block),
                    Colors::Tiles(to_ansi(cell.max_index.max(palette::FLOOR))),
                ),
                NO_GLYPH => (cell.to_uncolored_character(block), Colors::Default),
                _ => (glyphs[usize::from(glyph)], Colors::Glyph(to_ansi(get_glyph_color(glyph)))),
            };
            if uses_color {
                line.set_colors(colors);
            }
            line.text.push(character);
            if block.rows == 1 {
                line.text.push(if matches!(character, '█' | '░') { character } else { ' ' });
            }
        }
        line.write_line(out)?;
    }
    Ok(())
}

/// Returns the number of lines that [`terminal()`] writes at this `width`.
pub fn count_terminal_lines(scene: &Scene<'_>, width: usize) -> usize {
    scene.tiles().rows().div_ceil(BlockSize::new(scene, width).rows)
}

/// The tiles that one character covers. A character is about twice as tall as it is wide. With one
/// row, a tile takes two characters.
#[derive(Clone, Copy)]
struct BlockSize {
    rows: usize,
    columns: usize,
}

impl BlockSize {
    fn new(scene: &Scene<'_>, width: usize) -> Self {
        let tile_columns = scene.tiles().cols();
        let columns = tile_columns.div_ceil(width.max(1)).max(1);
        Self { rows: if 2 * tile_columns <= width { 1 } else { 2 * columns }, columns }
    }
}

/// Returns the index into [`GLYPHS`] of each block, in row-major order.
fn place_glyphs(
    scene: &Scene<'_>,
    block: BlockSize,
    column_count: usize,
) -> Result<Vec<u8>, OutOfMemory> {
    let tiles = scene.tiles();
    let mut glyph_indices = allocate_zeroed(tiles.rows().div_ceil(block.rows) * column_count)?;
    let mut set_glyph = |tile: Cell, glyph: u8| {
        if tiles.in_bounds(tile) {
            glyph_indices[tile.row / block.rows * column_count + tile.col / block.columns] = glyph;
        }
    };
    scene
        .route_tiles()
        .for_each(|(tile, direction)| set_glyph(tile, FIRST_ARROW_GLYPH + direction as u8));
    for marker in scene.markers() {
        let glyph = match marker.color {
            palette::START => START_GLYPH,
            palette::GOAL => GOAL_GLYPH,
            _ => HIGHLIGHT_GLYPH,
        };
        set_glyph(marker.tile, glyph);
    }
    Ok(glyph_indices)
}

fn get_glyph_color(glyph: u8) -> PaletteIndex {
    match glyph {
        START_GLYPH => palette::START,
        GOAL_GLYPH => palette::GOAL,
        HIGHLIGHT_GLYPH => palette::HIGHLIGHT,
        _ => palette::PATH,
    }
}

/// A summary of the tiles that one character covers.
#[derive(Clone, Copy, Default)]
struct CharacterCell {
    tile_count: usize,
    wall_count: usize,
    /// The walls among the first 4 by 2 tiles, as [`BRAILLE_DOTS`].
    wall_dots: u8,
    /// The highest palette index, which is that of the darkest shade.
    max_index: PaletteIndex,
}

impl CharacterCell {
    #[inline]
    fn add_tiles(&mut self, row_offset: usize, indices: &[PaletteIndex]) {
        self.tile_count += indices.len();
        if let &[index] = indices {
            // The vectorized loops below have a high fixed cost.
            self.wall_count += usize::from(index == palette::WALL);
            self.max_index = self.max_index.max(index);
        } else {
            self.wall_count += indices.iter().filter(|&&index| index == palette::WALL).count();
            self.max_index = indices.iter().copied().fold(self.max_index, PaletteIndex::max);
        }
        if let Some(dots) = BRAILLE_DOTS.get(row_offset) {
            for (dot, &index) in dots.iter().zip(indices) {
                self.wall_dots |= dot * u8::from(index == palette::WALL);
            }
        }
    }

    #[inline]
    fn to_wall_character(self, block: BlockSize) -> char {
        match (block.rows, block.columns) {
            (1, _) => [' ', '█'][self.wall_count],
            (_, 1) => [' ', '▀', '▄', '█'][usize::from(self.wall_dots)],
            (_, 2) if self.wall_dots > 0 => {
                char::from_u32(BLANK_BRAILLE + u32::from(self.wall_dots)).unwrap_or(' ')
            }
            _ if self.wall_count == self.tile_count => '█',
            _ => [' ', '░', '░', '▒'][(self.wall_count * 3).div_ceil(self.tile_count)],
        }
    }

    /// A shade is a digit, by tenths of the gradient. In a block of one or two tiles, a wall takes
    /// precedence over shading.
    #[inline]
    fn to_uncolored_character(self, block: BlockSize) -> char {
        match self.max_index {
            _ if block.columns == 1 && self.wall_count > 0 => self.to_wall_character(block),
            palette::NEAR_WALL if self.wall_count == 0 => '░',
            palette::REACHABLE => '·',
            index @ palette::FIRST_SHADE.. => {
                char::from(b'0' + (index - palette::FIRST_SHADE) / (palette::SHADE_COUNT / 10))
            }
            _ => self.to_wall_character(block),
        }
    }
}

/// The colors of a character.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Colors {
    #[default]
    Default,
    /// Walls on this background.
    Tiles(Ansi256Color),
    /// A bold white glyph on this background.
    Glyph(Ansi256Color),
}

impl Colors {
    fn to_style(self) -> Style {
        let create_style = |foreground: PaletteIndex, background: Ansi256Color| {
            Style::new()
                .fg_color(Some(to_ansi_color(foreground).into()))
                .bg_color(Some(background.into()))
        };
        match self {
            Self::Default => Style::new(),
            Self::Tiles(background) => create_style(palette::WALL, background),
            Self::Glyph(background) => create_style(palette::FLOOR, background).bold(),
        }
    }
}

/// Returns the nearest color of the 6×6×6 cube, whose levels are 0, 95, 135, 175, 215 and 255.
fn to_ansi_color(index: PaletteIndex) -> Ansi256Color {
    let to_level = |channel: u8| if channel < 48 { 0 } else { (channel.max(75) - 35) / 40 };
    let [red, green, blue] = palette::get_color(index).map(to_level);
    Ansi256Color(16 + 36 * red + 6 * green + blue)
}

/// One line of output, with its escape sequences.
#[derive(Default)]
struct LineBuffer {
    text: String,
    colors: Colors,
    /// The escape sequence of each of the colors used so far.
    sequences: Vec<(Colors, String)>,
}

impl LineBuffer {
    fn set_colors(&mut self, colors: Colors) {
        if colors == self.colors {
            return;
        }
        if std::mem::replace(&mut self.colors, colors) != Colors::Default {
            self.text.push_str("\x1b[0m");
        }
        let index = self.sequences.iter().position(|(cached, _)| *cached == colors);
        let (_, sequence) = match index {
            Some(index) => &self.sequences[index],
            None => &*self.sequences.push_mut((colors, colors.to_style().to_string())),
        };
        self.text.push_str(sequence);
    }

    /// Writes the line without trailing spaces, and clears it.
    fn write_line(&mut self, out: &mut impl Write) -> io::Result<()> {
        self.set_colors(Colors::Default);
        self.text.truncate(self.text.trim_ascii_end().len());
        self.text.push('\n');
        out.write_all(self.text.as_bytes())?;
        self.text.clear();
        Ok(())
    }
}
