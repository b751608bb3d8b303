//! Closes the floor around a maze, so that no path leaves by one opening and returns by another.

use crate::bfs;
use crate::maze::{Bitmap, Cell, Grid, Maze, Order, OutOfMemory};

/// Returns the floor pixels of `outside` that must be closed. Each of `endpoints` that is outside
/// keeps a path to the nearest of `opening_pixels`.
pub(super) fn find_margin(
    walls: &Bitmap,
    outside: &Bitmap,
    opening_pixels: &Bitmap,
    endpoints: impl Iterator<Item = Cell>,
) -> Result<Bitmap, OutOfMemory> {
    let mut margin = outside.try_clone()?.subtract(walls);
    let mut approach_pixels = Vec::new();
    for endpoint in endpoints.filter(|&endpoint| margin.get(endpoint)) {
        let grid = Grid::from_cells(margin.try_clone()?.union(opening_pixels));
        let maze = Maze::from_parts(grid, endpoint, opening_pixels.to_cell_set()?);
        match bfs::solve(&maze, Order::default())? {
            Some(route) => approach_pixels.extend(route.cells()),
            None => approach_pixels.push(endpoint),
        }
    }
    approach_pixels.into_iter().for_each(|pixel| margin.set(pixel, false));
    Ok(margin)
}

/// Returns the grid whose open cells are in neither `walls` nor `margin`.
pub(super) fn build_grid(walls: Bitmap, margin: Option<&Bitmap>) -> Grid {
    let mut open = margin.into_iter().fold(walls, Bitmap::union);
    open.invert();
    Grid::from_cells(open)
}
