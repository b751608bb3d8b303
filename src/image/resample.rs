//! Converts a maze of pixels to the rooms or blocks that it draws, keeping every wall and endpoint.

use std::ops::RangeInclusive;

use super::lattice::Lattice;
use super::rectangle::Rectangle;
use crate::bfs;
use crate::maze::{Bitmap, Cell, CellSet, EVEN_COLUMNS, Grid, Maze, OutOfMemory};

/// Samples `walls` on the exact `lattice`.
pub(super) fn resample_exact(
    pixel_maze: &Maze,
    walls: &Bitmap,
    lattice: &Lattice,
) -> Result<Option<Maze>, OutOfMemory> {
    let mut open = lattice.sample_mask(walls)?;
    open.invert();
    build_maze(pixel_maze, open, lattice.has_rooms(), |pixel| lattice.pixel_to_tile(pixel))
}

/// Returns a maze of rooms if `is_thin_walled` and it can hold every wall and endpoint, or else a
/// maze with a cell for each tile. Returns `None` if an endpoint is lost.
fn build_maze(
    pixel_maze: &Maze,
    mut open: Bitmap,
    is_thin_walled: bool,
    pixel_to_tile: impl Fn(Cell) -> Cell,
) -> Result<Option<Maze>, OutOfMemory> {
    let mut goals: Vec<Cell> = pixel_maze.goals().map(&pixel_to_tile).collect();
    let mut start = pixel_to_tile(pixel_maze.start());
    if is_thin_walled {
        // Where no walls meet, a drawing may omit the post.
        for row in (0..open.rows()).step_by(2) {
            open.row_mut(row).iter_mut().for_each(|word| *word &= !EVEN_COLUMNS);
        }
    }
    if goals.is_empty() && !open.get(start) {
        // Without goals, the start is an arbitrary open cell.
        let mut cells =
            (0..open.rows()).filter_map(|row| Some(Cell::new(row, open.row_span(row)?.start)));
        start = cells.next().unwrap_or(start);
    }
    let is_merged = goals.contains(&start) && !pixel_maze.is_goal(pixel_maze.start());
    if is_merged || goals.iter().chain([&start]).any(|&tile| !open.get(tile)) {
        return Ok(None);
    }
    goals.dedup();
    let has_filled_room = (1..open.rows())
        .step_by(2)
        .any(|row| open.columns_in_row(row).filter(|col| col % 2 == 1).count() < open.cols() / 2);
    let cell_maze = Maze::from_parts(Grid::from_cells(open), start, CellSet::from_cells(goals)?);
    let room_maze =
        (is_thin_walled && !has_filled_room).then(|| cell_maze.to_rooms().ok()).flatten();
    Ok(Some(room_maze.map(std::borrow::Cow::into_owned).unwrap_or(cell_maze)))
}

/// The center coordinates in pixels of the rows, or the columns, of tiles.
type Axis = Vec<usize>;

/// Fits a lattice of rooms or blocks to `walls`, on which each tile is clearly open or closed.
pub(super) fn resample_drawing(
    pixel_maze: &Maze,
    walls: &Bitmap,
) -> Result<Option<Maze>, OutOfMemory> {
    let (Some(bounds), Some(gap_width)) =
        (Rectangle::from_mask(walls), walls.estimate_gap_width()?)
    else {
        return Ok(None);
    };
    let transposed = walls.transposed()?;
    let wall_width = walls.complement()?.estimate_gap_width()?.unwrap_or(0);
    // In a small maze, most gaps may be several rooms long.
    let max_room_count = if bounds.short_side() < 5 * gap_width { 4 } else { 1 };
    for corridor_width in (1..=max_room_count.min(gap_width)).map(|count| gap_width / count) {
        let lines = [walls, &transposed].map(|walls| find_wall_lines(walls, corridor_width));
        let spacings =
            lines.each_ref().map(|lines| lines.array_windows().map(|[a, b]| b - a).min());
        let mut lattices = Vec::new();
        if let [Some(row_spacing), Some(col_spacing)] = spacings {
            // One axis may have no wall between most of its rooms, which are then square.
            for spacings in [[row_spacing, col_spacing], [row_spacing.min(col_spacing); 2]] {
                let axes = [0, 1].map(|axis| place_rooms(&lines[axis], spacings[axis]));
                lattices.push(FittedLattice { axes, has_rooms: true });
            }
        }
        let axes = [bounds.rows(), bounds.cols()].map(|range| place_blocks(range, corridor_width));
        // Blocks can hold an endpoint between two rooms, so they come first if walls are as wide.
        let index = if 4 * wall_width.abs_diff(corridor_width) <= corridor_width {
            0
        } else {
            lattices.len()
        };
        lattices.insert(index, FittedLattice { axes, has_rooms: false });
        for lattice in lattices {
            if let Some(maze) = lattice.resample(pixel_maze, walls)? {
                return Ok(Some(maze));
            }
        }
    }
    Ok(None)
}

/// Returns the rows along which walls run. A row of rooms only crosses walls, so its runs are short.
fn find_wall_lines(walls: &Bitmap, corridor_width: usize) -> Vec<usize> {
    let measure_longest_run = |row| walls.runs_in_row(row).map(|run| run.len()).max().unwrap_or(0);
    let longest_runs: Vec<usize> = (0..walls.rows()).map(measure_longest_run).collect();
    let mut lengths: Vec<usize> =
        longest_runs.iter().copied().filter(|&length| length > 0).collect();
    let rank = lengths.len() / 5;
    let wall_width = *lengths.select_nth_unstable(rank).1;
    let is_wall_row = |row: &usize| longest_runs[*row] > wall_width + corridor_width * 3 / 4;
    let wall_rows: Vec<usize> = (0..walls.rows()).filter(is_wall_row).collect();
    wall_rows.chunk_by(|row, next| row + 1 == *next).map(|band| band[band.len() / 2]).collect()
}

/// Places a row of rooms between rows of walls that are about `spacing` apart. A row with only posts
/// is absent from `lines`.
fn place_rooms(lines: &[usize], spacing: usize) -> Axis {
    let tiles = lines.array_windows().flat_map(|&[first, second]| {
        let tile_count = 2 * ((second - first + spacing / 3) / spacing);
        (0..tile_count).map(move |tile| first + tile * (second - first) / tile_count)
    });
    tiles.chain(lines.last().copied()).collect()
}

fn place_blocks(range: std::ops::Range<usize>, block_size: usize) -> Axis {
    let count = ((range.len() + block_size / 2) / block_size).max(1);
    (0..count).map(|index| range.start + (2 * index + 1) * range.len() / (2 * count)).collect()
}

struct FittedLattice {
    /// Rows, then columns.
    axes: [Axis; 2],
    /// Whether even tiles are thin walls.
    has_rooms: bool,
}

impl FittedLattice {
    fn resample(&self, pixel_maze: &Maze, walls: &Bitmap) -> Result<Option<Maze>, OutOfMemory> {
        let Some(open) = self.sample_tiles(walls)? else { return Ok(None) };
        let find_nearest = |axis: &Axis, coordinate: usize| {
            let (first, step) = if self.has_rooms { (1, 2) } else { (0, 1) };
            (first..axis.len())
                .step_by(step)
                .min_by_key(|&tile| axis[tile].abs_diff(coordinate))
                .unwrap_or(0)
        };
        let [rows, cols] = &self.axes;
        let pixel_to_tile =
            |pixel: Cell| Cell::new(find_nearest(rows, pixel.row), find_nearest(cols, pixel.col));
        let Some(maze) = build_maze(pixel_maze, open, self.has_rooms, pixel_to_tile)? else {
            return Ok(None);
        };
        // The path in pixels cuts corners, but must otherwise be as long.
        let [row_step, col_step] = self
            .axes
            .each_ref()
            .map(|axis| maze.grid().tiles_per_move() * (measure_spacing(axis) + 1));
        let has_same_path = match (bfs::steps(pixel_maze)?, bfs::steps(&maze)?) {
            (Some(pixel_steps), Some(steps)) => (steps * row_step.min(col_step) / 3
                ..=(steps + 4) * row_step.max(col_step))
                .contains(&pixel_steps),
            (pixel_steps, steps) => pixel_steps == steps,
        };
        Ok(has_same_path.then_some(maze))
    }

    /// Returns the open tiles, or `None` if a tile is partly wall.
    fn sample_tiles(&self, walls: &Bitmap) -> Result<Option<Bitmap>, OutOfMemory> {
        let [rows, cols] = &self.axes;
        let (row_spacing, col_spacing) = (measure_spacing(rows), measure_spacing(cols));
        // The middle of a tile. A thin wall may be a single pixel wide.
        let get_core = |axis: &Axis, spacing: usize, tile: usize| -> RangeInclusive<usize> {
            let radius = match self.has_rooms {
                true if tile.is_multiple_of(2) => 0,
                true => spacing * 2 / 5,
                false => spacing / 4,
            };
            axis[tile].saturating_sub(radius)..=axis[tile] + radius
        };
        let mut is_uniform = true;
        let open = Bitmap::from_fn(rows.len(), cols.len(), |Cell { row, col }| {
            let (is_post, is_room) = ((row | col) & 1 == 0, row & col & 1 == 1);
            if self.has_rooms && is_post {
                return false;
            }
            let vertical = get_core(rows, row_spacing, row).map(|y| Cell::new(y, cols[col]));
            let horizontal = get_core(cols, col_spacing, col).map(|x| Cell::new(rows[row], x));
            let is_wall = walls.get(Cell::new(rows[row], cols[col]));
            is_uniform &= vertical.chain(horizontal).all(|pixel| walls.get(pixel) == is_wall)
                && !(self.has_rooms && is_room && is_wall);
            !is_wall
        })?;
        // Thin walls may all run between the centers of blocks.
        let has_walls = open.count_ones() < rows.len() * cols.len();
        Ok((is_uniform && has_walls).then_some(open))
    }
}

fn measure_spacing(axis: &Axis) -> usize {
    (axis[axis.len() - 1] - axis[0]) / (axis.len().max(2) - 1)
}
