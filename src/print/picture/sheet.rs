//! A maze alone, as a monochrome scene that [`parse`](crate::parse) reads back.

use std::borrow::Cow;
use std::io::Write;

use super::error::Error;
use super::layout::{PixelLayout, select_layout};
use super::png::write_indexed_png;
use super::scene::Scene;
use super::style::Style;
use super::svg::write_styled_svg;
use crate::maze::{Bitmap, Cell, CellSet, Grid, Maze, Move, NoRooms};

/// The target length of a puzzle's longer side at the default scale, in pixels.
const DEFAULT_PUZZLE_SIDE: usize = 1800;

/// An image of a maze with black walls, green starts and red goals. It omits weights.
#[derive(Clone, Debug)]
pub struct Sheet<'a> {
    maze: Cow<'a, Maze>,
    scale: usize,
    create_layout: fn(usize) -> PixelLayout,
    shows_starts: bool,
    shows_goals: bool,
}

impl<'a> Sheet<'a> {
    /// Creates an image with a square of `scale` pixels for each cell.
    pub fn cells(maze: &'a Maze, scale: usize) -> Self {
        Self {
            maze: Cow::Borrowed(maze),
            scale,
            create_layout: PixelLayout::for_tiles,
            shows_starts: !maze.goal_set().is_empty(),
            shows_goals: true,
        }
    }

    /// Creates a printable puzzle with thin walls and `scale` pixels for each room. A single start
    /// or goal beside the outer wall gets an opening instead of a marker.
    ///
    /// # Errors
    ///
    /// Fails if [`Maze::to_rooms`] does.
    pub fn puzzle(maze: &Maze, scale: Option<usize>) -> Result<Self, NoRooms> {
        let maze = maze.to_rooms()?;
        let grid = maze.grid();
        let mut open_tiles = grid.open_tiles().try_clone()?;
        let (mut shows_starts, mut shows_goals) = (false, false);
        if !maze.goal_set().is_empty() {
            grid.open_tiles().border_cells().for_each(|tile| open_tiles.set(tile, false));
            let start_opening = add_opening(&mut open_tiles, grid, maze.start_set());
            let goal_opening = add_opening(&mut open_tiles, grid, maze.goal_set());
            // Of two unmarked openings, a reader takes the first in row-major order as the start.
            shows_starts =
                start_opening.is_none() || goal_opening.is_some() && goal_opening < start_opening;
            shows_goals = goal_opening.is_none();
        }
        let default_scale = (DEFAULT_PUZZLE_SIDE / grid.rows().max(grid.cols())).clamp(8, 80);
        let (starts, goals) = (maze.start_set().clone(), maze.goal_set().clone());
        Ok(Self {
            maze: Cow::Owned(Maze::from_endpoint_sets(Grid::from_rooms(open_tiles), starts, goals)),
            scale: scale.unwrap_or(default_scale),
            create_layout: PixelLayout::for_puzzle,
            shows_starts,
            shows_goals,
        })
    }

    /// Writes a PNG.
    ///
    /// # Errors
    ///
    /// Fails as [`png()`](super::png()) does.
    pub fn png(&self, out: &mut impl Write) -> Result<(), Error> {
        let layout = select_layout(self.maze.grid(), self.scale, self.create_layout)?;
        Ok(write_indexed_png(out, &Scene::new(&self.maze), self.create_style(layout))?)
    }

    /// Writes an SVG.
    ///
    /// # Errors
    ///
    /// Fails as [`svg()`](super::svg()) does.
    pub fn svg(&self, out: &mut impl Write) -> Result<(), Error> {
        let style = self.create_style((self.create_layout)(self.scale));
        write_styled_svg(out, &Scene::new(&self.maze), style)
    }

    fn create_style(&self, layout: PixelLayout) -> Style {
        let Self { shows_starts, shows_goals, .. } = *self;
        Style { layout, is_monochrome: true, shows_starts, shows_goals }
    }
}

/// If `rooms` is one room beside a closed tile of the outer wall, opens that tile and returns it.
fn add_opening(open_tiles: &mut Bitmap, grid: &Grid, rooms: &CellSet) -> Option<Cell> {
    let room = rooms.iter().next().filter(|_| rooms.len() == 1)?;
    let opening = [Move::Up, Move::Down, Move::Left, Move::Right]
        .into_iter()
        .filter(|&direction| !grid.contains(room.neighbor(direction)))
        .map(|direction| grid.cell_to_tile(room).neighbor(direction))
        .find(|&tile| !open_tiles.get(tile))?;
    open_tiles.set(opening, true);
    Some(opening)
}
