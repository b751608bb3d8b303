//! Selects the polarity of an exact image from its outer wall and the positions of its markers.

use super::boundary::Boundary;
use super::legend::Legend;
use crate::image::Polarity;
use crate::image::lattice::Lattice;
use crate::maze::{Bitmap, Cell, OutOfMemory};

/// A light outer wall needs this many rooms inside it as evidence.
const MIN_ROOM_COUNT: usize = 6;
/// A ring that is narrower than this many blocks encloses no maze.
const MIN_RING_BLOCK_COUNT: usize = 5;

/// Walls are dark unless the innermost closed ring is light. That ring is then an outer wall, a
/// margin or a corridor. Returns `None` if the rooms do not show which.
pub(super) fn select_polarity(legend: &Legend) -> Result<Option<Polarity>, OutOfMemory> {
    let light = legend.build_light_mask()?;
    let find_outer_wall =
        |mask: &Bitmap| Boundary::from_walls(mask).filter(Boundary::is_outer_wall);
    let dark_wall = find_outer_wall(&legend.dark);
    let Some(light_wall) = find_outer_wall(&light) else { return Ok(Some(Polarity::Dark)) };
    let block_size =
        Lattice::fit_blocks(std::slice::from_ref(&light), light_wall.bounds).room_width;
    let dark_bounds = dark_wall.as_ref().map(|wall| wall.bounds);
    if light_wall.bounds.short_side() < MIN_RING_BLOCK_COUNT * block_size
        || dark_bounds.is_some_and(|bounds| light_wall.bounds.encloses(bounds))
    {
        return Ok(Some(Polarity::Dark));
    }
    let markers = legend.starts.try_clone()?.union(&legend.goals);
    let has_endpoints = markers.count_ones() > 0 || !light_wall.list_openings().is_empty();
    if let Some(dark_wall) = &dark_wall
        && has_regular_rooms(&legend.dark, dark_wall, &markers)?
    {
        return Ok(Some(Polarity::Dark));
    }
    if has_endpoints && has_regular_rooms(&light, &light_wall, &markers)? {
        return Ok(Some(Polarity::Light));
    }
    // A dark ring that is one block thick is an outer wall, and a dark minority is obstacles.
    let is_dark_ring_thin = dark_bounds.is_some_and(|bounds| {
        bounds.top_left.manhattan_distance(light_wall.bounds.top_left) == 2 * block_size
    });
    let is_dark_sparse = 3 * legend.dark.count_ones() < 2 * light.count_ones();
    Ok((is_dark_ring_thin || is_dark_sparse).then_some(Polarity::Dark))
}

/// Returns true if `walls` has a lattice in which each room is open and each marker is in a room
/// or an opening.
fn has_regular_rooms(
    walls: &Bitmap,
    boundary: &Boundary,
    markers: &Bitmap,
) -> Result<bool, OutOfMemory> {
    let Some(lattice) = Lattice::fit_rooms(walls, boundary.bounds) else { return Ok(false) };
    let (wall_tiles, marker_tiles) = (lattice.sample_mask(walls)?, lattice.sample_mask(markers)?);
    let last = lattice.pixel_to_tile(lattice.bounds.bottom_right);
    let is_room = |tile: Cell| tile.row % 2 == 1 && tile.col % 2 == 1;
    let is_opening = |tile: Cell| {
        (tile.row + tile.col) % 2 == 1
            && ([0, last.row].contains(&tile.row) || [0, last.col].contains(&tile.col))
    };
    Ok((last.row / 2) * (last.col / 2) >= MIN_ROOM_COUNT
        && !wall_tiles.to_cell_set()?.iter().any(is_room)
        && marker_tiles.to_cell_set()?.iter().all(|tile| is_room(tile) || is_opening(tile)))
}
