//! Writes a scene as SVG. One unit is one tile, tile centers have integer coordinates, and each
//! straight run of tiles is one stroke.

use std::io::{self, Write};

use super::error::Error;
use super::layout::PixelLayout;
use super::palette::{self, PaletteIndex};
use super::scene::Scene;
use super::style::Style;
use crate::maze::{Cell, Move};
use crate::print::buffer::{Item, write_items};

const MAX_CELL_COUNT: usize = 1 << 25;
/// XML parsers limit the length of an attribute.
const MAX_RUNS_PER_PATH: usize = 1 << 14;
/// The width of the walls between rooms in the colored style, in tiles.
const THIN_WALL_WIDTH: f64 = 0.25;
/// The path is at least this fraction of the image's longer side wide.
const MIN_PATH_WIDTH_DIVISOR: f64 = 250.0;
const CRISP_EDGES: &str = r#" shape-rendering="crispEdges""#;

/// Writes an SVG whose intrinsic size is `scale` pixels per cell.
///
/// # Errors
///
/// Fails if the maze has more than 2^25 cells, or if `out` fails.
pub fn svg(out: &mut impl Write, scene: &Scene<'_>, scale: usize) -> Result<(), Error> {
    write_styled_svg(out, scene, Style::new(PixelLayout::for_cells(scene.grid(), scale)))
}

pub(super) fn write_styled_svg(
    out: &mut impl Write,
    scene: &Scene<'_>,
    style: Style,
) -> Result<(), Error> {
    let cell_count = scene.tiles().rows() * scene.tiles().cols();
    if cell_count > MAX_CELL_COUNT {
        return Err(Error::TooManyCells { cell_count, max_cell_count: MAX_CELL_COUNT });
    }
    let mut writer = SvgWriter::new(out, scene, style);
    writer.write_header()?;
    if scene.is_shaded() && !style.is_monochrome {
        writer.write_shading()?;
    }
    writer.write_walls()?;
    writeln!(writer.out, "</g>")?;
    writer.write_route()?;
    writer.write_markers()?;
    Ok(writeln!(writer.out, "</svg>")?)
}

/// Consecutive tiles in a row or a column.
#[derive(Clone, Copy)]
struct Run {
    first_tile: Cell,
    is_vertical: bool,
    length: usize,
}

/// The wall tiles directly above the current row, in one column.
#[derive(Clone, Copy, Default)]
struct WallColumn {
    length: usize,
    /// Whether one of the tiles is in no horizontal run.
    needs_stroke: bool,
}

struct SvgWriter<'a, W> {
    out: &'a mut W,
    scene: &'a Scene<'a>,
    style: Style,
    pixels_per_tile: f64,
    wall_width: f64,
    /// The minimum x and y of the view box.
    origin: f64,
    /// The width and height of the view box.
    size: [f64; 2],
}

impl<'a, W: Write> SvgWriter<'a, W> {
    fn new(out: &'a mut W, scene: &'a Scene<'a>, style: Style) -> Self {
        let layout = style.layout;
        let pixels_per_tile = (layout.even_tile_size + layout.odd_tile_size) as f64 / 2.0;
        let wall_width = if scene.grid().has_rooms() && !style.is_monochrome {
            THIN_WALL_WIDTH
        } else {
            layout.even_tile_size as f64 / pixels_per_tile
        };
        let padding = wall_width / 2.0 + layout.margin as f64 / pixels_per_tile;
        let tiles = scene.tiles();
        let size = [tiles.cols(), tiles.rows()].map(|count| count as f64 - 1.0 + 2.0 * padding);
        Self { out, scene, style, pixels_per_tile, wall_width, origin: -padding, size }
    }

    fn format_color(&self, index: PaletteIndex) -> String {
        let [red, green, blue] = self.style.get_color(index);
        format!("#{red:02x}{green:02x}{blue:02x}")
    }

    /// Writes the root element and the background, and opens the group of tile strokes.
    fn write_header(&mut self) -> io::Result<()> {
        let Self { origin, size: [view_width, view_height], style, .. } = *self;
        let grid = self.scene.grid();
        let [width, height] = if style.is_monochrome {
            style.layout.image_size(grid)
        } else {
            self.size.map(|tiles| (tiles * self.pixels_per_tile).ceil() as usize)
        };
        write!(self.out, r#"<svg xmlns="http://www.w3.org/2000/svg""#)?;
        if style.is_monochrome && style.layout.margin == 0 {
            // The reader rasterizes such an image at one pixel per cell.
            write!(self.out, r#" data-cols="{}""#, self.scene.tiles().cols())?;
        }
        let root_rendering = if style.is_monochrome { CRISP_EDGES } else { "" };
        writeln!(
            self.out,
            r#" width="{width}" height="{height}" viewBox="{origin} {origin} {view_width} {view_height}"{root_rendering}>"#
        )?;
        let fill = self.format_color(palette::FLOOR);
        writeln!(
            self.out,
            r#"<rect x="{origin}" y="{origin}" width="{view_width}" height="{view_height}" fill="{fill}"/>"#
        )?;
        // Without antialiasing, the walls of smaller cells would vanish.
        let pixels_per_cell = self.pixels_per_tile * grid.tiles_per_move() as f64;
        let rendering =
            if pixels_per_cell >= 3.0 && !style.is_monochrome { CRISP_EDGES } else { "" };
        writeln!(self.out, r#"<g fill="none" stroke-linecap="square"{rendering}>"#)
    }

    /// Writes and clears `runs`.
    fn write_runs(
        &mut self,
        runs: &mut Vec<Run>,
        color: PaletteIndex,
        width: f64,
    ) -> io::Result<()> {
        for chunk in runs.chunks(MAX_RUNS_PER_PATH) {
            let stroke = self.format_color(color);
            write!(self.out, r#"<path stroke="{stroke}" stroke-width="{width}" d=""#)?;
            write_items(self.out, chunk.iter(), |item, run| {
                item.push_bytes(b"M").push_integer(run.first_tile.col);
                item.push_bytes(b" ").push_integer(run.first_tile.row);
                item.push_bytes(if run.is_vertical { b"v" } else { b"h" })
                    .push_integer(run.length - 1);
            })?;
            self.out.write_all(b"\"/>\n")?;
        }
        runs.clear();
        Ok(())
    }

    /// Writes the horizontal runs of two or more tiles, and the vertical runs that cover the rest.
    fn write_walls(&mut self) -> io::Result<()> {
        let tiles = self.scene.tiles();
        let mut runs = Vec::new();
        let mut indices = vec![0; tiles.cols()];
        let mut wall_columns = vec![WallColumn::default(); tiles.cols()];
        for row in 0..=tiles.rows() {
            if row == tiles.rows() {
                // An extra open row ends the remaining vertical runs.
                indices.fill(palette::FLOOR);
            } else if self.style.is_monochrome {
                self.style.fill_row(self.scene, row, &mut indices);
            } else {
                self.scene.fill_wall_row(row, &mut indices);
            }
            let mut col = 0;
            for equal_tiles in indices.chunk_by(|left, right| left == right) {
                let (is_wall, length) = (equal_tiles[0] == palette::WALL, equal_tiles.len());
                if is_wall && length > 1 {
                    runs.push(Run { first_tile: Cell::new(row, col), is_vertical: false, length });
                }
                for column in &mut wall_columns[col..col + length] {
                    if is_wall {
                        column.length += 1;
                        column.needs_stroke |= length == 1;
                    } else if let WallColumn { length, needs_stroke: true } = std::mem::take(column)
                    {
                        let first_tile = Cell::new(row - length, col);
                        runs.push(Run { first_tile, is_vertical: true, length });
                    }
                    col += 1;
                }
            }
            if runs.len() >= MAX_RUNS_PER_PATH / 2 || row == tiles.rows() {
                self.write_runs(&mut runs, palette::WALL, self.wall_width)?;
            }
        }
        Ok(())
    }

    /// Writes horizontal runs of one color. A run continues under walls, which are drawn later.
    fn write_shading(&mut self) -> io::Result<()> {
        let grid = self.scene.grid();
        let mut indices = vec![0; self.scene.tiles().cols()];
        let mut runs_by_color: Vec<Vec<Run>> = vec![Vec::new(); usize::from(palette::COLOR_COUNT)];
        for cell_row in 0..grid.rows() {
            let Cell { row, col: first_column } = grid.cell_to_tile(Cell::new(cell_row, 0));
            self.scene.fill_shaded_row(row, &mut indices);
            let cells =
                indices.iter().enumerate().skip(first_column).step_by(grid.tiles_per_move());
            let mut previous_color = palette::FLOOR;
            for (col, &color) in cells.filter(|&(_, &color)| color != palette::WALL) {
                let runs = &mut runs_by_color[usize::from(color)];
                match runs.last_mut() {
                    _ if color == palette::FLOOR => {}
                    Some(run) if color == previous_color => {
                        run.length = col - run.first_tile.col + 1
                    }
                    _ => runs.push(Run {
                        first_tile: Cell::new(row, col),
                        is_vertical: false,
                        length: 1,
                    }),
                }
                previous_color = color;
            }
            for (color, runs) in (0..).zip(&mut runs_by_color) {
                if runs.len() >= MAX_RUNS_PER_PATH / 2 || cell_row + 1 == grid.rows() {
                    self.write_runs(runs, color, grid.tiles_per_move() as f64)?;
                }
            }
        }
        Ok(())
    }

    /// Returns the width of a path that fits its cells, and of one that is visible at full size.
    fn compute_path_widths(&self) -> (f64, f64) {
        let longer_side = self.size[0].max(self.size[1]).round();
        (0.4 * self.scene.grid().tiles_per_move() as f64, longer_side / MIN_PATH_WIDTH_DIVISOR)
    }

    fn write_route(&mut self) -> io::Result<()> {
        const ATTRIBUTES: &str =
            r#"class="route" fill="none" stroke-linecap="round" stroke-linejoin="round""#;
        let (fitting_width, visible_width) = self.compute_path_widths();
        let (width, stroke) = (fitting_width.max(visible_width), palette::PATH);
        let mut tile_moves = self.scene.route_tiles().peekable();
        while let Some(&(Cell { row, col }, _)) = tile_moves.peek() {
            let stroke = self.format_color(stroke);
            write!(
                self.out,
                r#"<path {ATTRIBUTES} stroke="{stroke}" stroke-width="{width}" d="M{col} {row}"#
            )?;
            let runs = std::iter::from_fn(|| {
                let (_, direction) = tile_moves.next()?;
                let mut length = 1;
                while tile_moves.next_if(|&(_, next)| next == direction).is_some() {
                    length += 1;
                }
                Some((direction, length))
            });
            write_items(self.out, runs.take(MAX_RUNS_PER_PATH), push_line_command)?;
            self.out.write_all(b"\"/>\n")?;
        }
        Ok(())
    }

    fn write_markers(&mut self) -> io::Result<()> {
        let (fitting_width, visible_width) = self.compute_path_widths();
        let radius = if self.style.is_monochrome {
            self.style.layout.cell_size() as f64 / self.pixels_per_tile / 2.0
        } else if visible_width > fitting_width {
            (3.0 * visible_width).min(self.size[0].min(self.size[1]) / 2.0)
        } else {
            0.42 * self.scene.grid().tiles_per_move() as f64
        };
        let precision = if self.style.is_monochrome { 4 } else { 2 };
        for marker in self.style.visible_markers(self.scene) {
            // A marker that is larger than its tile moves inward, so that the edge does not clip it.
            let [x, y] = [(marker.tile.col, self.size[0]), (marker.tile.row, self.size[1])].map(
                |(center, side)| {
                    (center as f64).min(self.origin + side - radius).max(self.origin + radius)
                },
            );
            let [x, y] = [x, y].map(|center| (center * 100.0).round() / 100.0);
            let (left, top, side) = (x - radius, y - radius, 2.0 * radius);
            match marker.color {
                palette::START if !self.style.is_monochrome => {
                    write!(self.out, r#"<circle cx="{x}" cy="{y}" r="{radius:.2}""#)?;
                }
                palette::START | palette::GOAL => write!(
                    self.out,
                    r#"<rect x="{left:.precision$}" y="{top:.precision$}" width="{side:.precision$}" height="{side:.precision$}""#
                )?,
                _ => write!(
                    self.out,
                    r#"<path d="M{left:.2} {y}l{0:.2}-{0:.2} {0:.2} {0:.2}-{0:.2} {0:.2}z""#,
                    radius
                )?,
            }
            let fill = self.format_color(marker.color);
            writeln!(self.out, r#" fill="{fill}"/>"#)?;
        }
        Ok(())
    }
}

/// Appends the relative path command for `length` moves in `direction`.
#[inline]
fn push_line_command(item: &mut Item<'_>, (direction, length): (Move, usize)) {
    match direction {
        Move::Right => item.push_bytes(b"h"),
        Move::Left => item.push_bytes(b"h-"),
        Move::Down => item.push_bytes(b"v"),
        Move::Up => item.push_bytes(b"v-"),
        Move::DownRight => item.push_bytes(b"l").push_integer(length).push_bytes(b" "),
        Move::UpRight => item.push_bytes(b"l").push_integer(length).push_bytes(b"-"),
        Move::DownLeft => item.push_bytes(b"l-").push_integer(length).push_bytes(b" "),
        Move::UpLeft => item.push_bytes(b"l-").push_integer(length).push_bytes(b"-"),
    }
    .push_integer(length);
}
