//! The content of an image, in tiles (see [`Grid`]), independent of its format.

use super::palette::{self, PaletteIndex};
use crate::bfs::{Distances, Visits};
use crate::image::SourceImage;
use crate::maze::{Bitmap, Cell, Grid, Maze, Move, Route, Wall};

/// The target length of an image's longer side at the default scale, in pixels.
const DEFAULT_IMAGE_SIDE: usize = 1000;
const MAX_DEFAULT_SCALE: usize = 80;

/// A maze and the results to draw on it.
#[derive(Clone, Copy, Debug)]
pub struct Scene<'a> {
    /// The walls, weights, starts and goals.
    pub maze: &'a Maze,
    /// The path, which is drawn as a line.
    pub route: Option<&'a Route>,
    /// The coloring of the open cells.
    pub shading: Shading<'a>,
    /// Walls to open, broken walls or waypoints, which are marked with diamonds.
    pub highlighted_walls: &'a [Wall],
    /// The target of an answer's first invalid move.
    pub mistake: Option<Wall>,
    /// The image that the maze was read from, to draw over.
    pub source_image: Option<&'a SourceImage>,
}

/// The coloring of a [`Scene`]'s open cells.
#[derive(Clone, Copy, Debug)]
pub enum Shading<'a> {
    /// A gradient by weight if the grid has weights, and otherwise none.
    Plain,
    /// One color for the cells that are reachable from the start.
    Reachable(&'a Distances),
    /// A gradient by distance from the start.
    Heat(&'a Distances),
    /// A gradient by the order in which a search visited the cells.
    Explored(&'a Visits),
    /// Like `Explored`, for only this many of the first visited cells.
    Exploring(&'a Visits, usize),
    /// A tint on the pixels of the source image that were read as wall.
    Walls,
}

/// A disc for `palette::START`, a square for `palette::GOAL`, or else a diamond.
#[derive(Clone, Copy)]
pub(super) struct Marker {
    pub(super) tile: Cell,
    pub(super) color: PaletteIndex,
}

impl<'a> Scene<'a> {
    /// Creates a scene with only `maze`.
    pub fn new(maze: &'a Maze) -> Self {
        Self {
            maze,
            route: None,
            shading: Shading::Plain,
            highlighted_walls: &[],
            mistake: None,
            source_image: None,
        }
    }

    /// Returns the pixels per cell for an image of about 1000 pixels on its longer side. A source
    /// image keeps its size unless it is under a third of that.
    pub fn default_scale(&self) -> usize {
        let grid = self.grid();
        let scale = DEFAULT_IMAGE_SIDE / grid.rows().max(grid.cols()).max(1);
        let scale = if self.source_image.is_some() && scale < 3 { 1 } else { scale };
        scale.clamp(grid.tiles_per_move(), MAX_DEFAULT_SCALE)
    }

    pub(super) fn grid(&self) -> &'a Grid {
        self.maze.grid()
    }

    pub(super) fn tiles(&self) -> &'a Bitmap {
        self.grid().open_tiles()
    }

    pub(super) fn uses_gradient(&self) -> bool {
        match self.shading {
            Shading::Plain => self.max_weight().is_some(),
            Shading::Reachable(_) | Shading::Walls => false,
            Shading::Heat(_) | Shading::Explored(_) | Shading::Exploring(..) => true,
        }
    }

    /// Returns true if [`Self::fill_shaded_row`] can store indices other than wall and floor.
    pub(super) fn is_shaded(&self) -> bool {
        self.uses_gradient()
            || matches!(self.shading, Shading::Reachable(_))
            || self.grid().near_wall_cells().is_some()
    }

    /// Returns `None` if every weight is 1.
    fn max_weight(&self) -> Option<f64> {
        let (min, max) = self.grid().weights()?.range().into_inner();
        (min < max).then(|| max.get())
    }

    /// Stores `WALL`, `FLOOR` or `NEAR_WALL` for each tile of `row`.
    pub(super) fn fill_wall_row(&self, row: usize, indices: &mut [PaletteIndex]) {
        self.tiles().unpack_row(row, indices, palette::WALL, palette::FLOOR);
        let margin = self.source_image.and_then(SourceImage::margin);
        let near_wall_cells = self.grid().near_wall_cells();
        for (bitmap, index) in [(near_wall_cells, palette::NEAR_WALL), (margin, palette::FLOOR)] {
            if let Some(bitmap) = bitmap {
                bitmap.runs_in_row(row).for_each(|columns| indices[columns].fill(index));
            }
        }
    }

    /// Like [`Self::fill_wall_row`], with the shading of the open tiles.
    pub(super) fn fill_shaded_row(&self, row: usize, indices: &mut [PaletteIndex]) {
        self.fill_wall_row(row, indices);
        match self.shading {
            Shading::Plain if let Some(max_weight) = self.max_weight() => {
                let get_weight = |cell| Some(self.grid().weight(cell).get());
                self.apply_gradient(row, indices, max_weight, get_weight);
            }
            Shading::Plain | Shading::Walls => {}
            Shading::Reachable(distances) => {
                self.shade_open_tiles(row, indices, |cell| {
                    distances.cost(cell).map(|_| palette::REACHABLE)
                });
            }
            Shading::Heat(distances) if distances.counts_steps() => {
                let get_steps = |cell| Some(distances.to(cell)? as f64);
                self.apply_gradient(row, indices, distances.farthest() as f64, get_steps);
            }
            Shading::Heat(distances) => {
                let get_cost = |cell| Some(distances.cost(cell)?.to_f64());
                self.apply_gradient(row, indices, distances.max_cost().to_f64(), get_cost);
            }
            Shading::Explored(visits) => self.shade_visits(row, indices, visits, visits.count()),
            Shading::Exploring(visits, count) => self.shade_visits(row, indices, visits, count),
        }
    }

    fn shade_visits(
        &self,
        row: usize,
        indices: &mut [PaletteIndex],
        visits: &Visits,
        shown_count: usize,
    ) {
        let get_rank = |cell| Some(visits.rank(cell).filter(|&rank| rank < shown_count)? as f64);
        self.apply_gradient(row, indices, visits.count().saturating_sub(1) as f64, get_rank);
    }

    /// Maps values from 0 to `max_value` linearly onto the gradient.
    fn apply_gradient(
        &self,
        row: usize,
        indices: &mut [PaletteIndex],
        max_value: f64,
        get_value: impl Fn(Cell) -> Option<f64>,
    ) {
        let last_shade = palette::SHADE_COUNT - 1;
        let shades_per_unit = if max_value > 0.0 { f64::from(last_shade) / max_value } else { 0.0 };
        self.shade_open_tiles(row, indices, |cell| {
            let shade = (get_value(cell)? * shades_per_unit + 0.5) as u8;
            Some(palette::FIRST_SHADE + shade.min(last_shade))
        });
    }

    fn shade_open_tiles(
        &self,
        row: usize,
        indices: &mut [PaletteIndex],
        get_index: impl Fn(Cell) -> Option<PaletteIndex>,
    ) {
        for col in self.tiles().columns_in_row(row) {
            let cell = self.grid().tile_to_cell(Cell::new(row, col));
            indices[col] = get_index(cell).unwrap_or(palette::FLOOR);
        }
    }

    /// Returns each tile of the route except the last, with the direction of the move out of it.
    pub(super) fn route_tiles(&self) -> impl Iterator<Item = (Cell, Move)> {
        let grid = self.grid();
        let mut next_tile = grid.cell_to_tile(self.route.map_or(Cell::default(), Route::start));
        let moves = self.route.into_iter().flat_map(Route::moves);
        let tile_moves =
            moves.flat_map(|direction| std::iter::repeat_n(direction, grid.tiles_per_move()));
        tile_moves.map(move |direction| {
            let tile = next_tile;
            next_tile = tile.neighbor(direction);
            (tile, direction)
        })
    }

    /// Returns the markers in drawing order.
    pub(super) fn markers(&self) -> impl Iterator<Item = Marker> {
        let grid = self.grid();
        let mark_wall = |wall| Marker { tile: grid.wall_to_tile(wall), color: palette::HIGHLIGHT };
        let mark_cell = move |cell, color| Marker { tile: grid.cell_to_tile(cell), color };
        let highlights = self.highlighted_walls.iter().copied().map(mark_wall);
        let goals = self.maze.goals().map(move |goal| mark_cell(goal, palette::GOAL));
        let starts = self.maze.starts().map(move |start| mark_cell(start, palette::START));
        highlights.chain(goals).chain(starts).chain(self.mistake.map(mark_wall))
    }
}
