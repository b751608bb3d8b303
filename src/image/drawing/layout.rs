//! Divides a thresholded image into walls, floor and outside, and finds the openings.
//!
//! ```text
//! ~~~~~~~~~~~
//! ~~###o###~~     ~ the outside: all that a disk three corridors wide can reach
//! ~~#  .  o~~     o an opening: where the main floor touches the outside
//! ~~#######~~
//! ```

use super::isolate;
use crate::image::components::{Component, Components, Connectivity};
use crate::image::morphology::Kernel;
use crate::image::rectangle::Rectangle;
use crate::maze::{Bitmap, Cell, OutOfMemory};

/// An outline with this many openings is an outer wall only if they are narrow.
const MAX_OPENING_COUNT: usize = 8;
const MAX_ENCLOSURE_GAP_COUNT: usize = 3;
/// If there are more small detached shapes than this, they are posts or dashes and not sprites.
const MAX_SPRITE_COUNT: usize = 2;

pub(super) struct Layout {
    /// Without an outer wall, this is all the foreground.
    pub(super) walls: Bitmap,
    pub(super) outside: Bitmap,
    /// The largest component of the floor inside the outline.
    pub(super) main_floor: Bitmap,
    /// The pixels of `main_floor` that touch the outside.
    pub(super) opening_pixels: Bitmap,
    /// The center of each opening, in row-major order.
    pub(super) openings: Vec<Cell>,
    /// The centers of letters, dots and arrows in the color of the walls. They are floor.
    pub(super) sprites: Vec<Cell>,
    pub(super) corridor_width: usize,
    /// Whether a wall follows the outline, apart from a few openings.
    pub(super) has_outer_wall: bool,
    /// Whether `main_floor` is most of the floor inside the outline.
    pub(super) is_connected: bool,
    /// Whether the walls enclose all of the floor, apart from an entrance and an exit or two.
    pub(super) is_enclosed: bool,
    /// Whether a gap that is too narrow for a corridor was closed.
    pub(super) has_sealed_cracks: bool,
}

impl Layout {
    /// Returns `None` if `foreground` has nothing that encloses floor.
    pub(super) fn find(foreground: Bitmap, is_bilevel: bool) -> Result<Option<Self>, OutOfMemory> {
        let components = isolate::remove_frames(&foreground, is_bilevel)?;
        let Some(maze_walls) = isolate::select_maze_walls(&components)? else { return Ok(None) };
        let Some(corridor_width) = maze_walls.estimate_gap_width()? else { return Ok(None) };
        let (outside, outline) = find_outside(&maze_walls, corridor_width)?;

        // A small component is a wall inside the outline, and a caption or arrow if it crosses it.
        let max_noise_area = if is_bilevel { 0 } else { (corridor_width.pow(2) / 100).max(2) };
        let detached = components.build_mask(|component| component.area > max_noise_area)?;
        let islands =
            Components::new(&detached.subtract(&maze_walls).union(&outside), Connectivity::Eight)?;
        let is_inside = |island: &Component| island.bounds.count_touched_edges(&foreground) == 0;
        let sprites = find_sprites(&islands, is_inside, &maze_walls, corridor_width)?;
        let is_sprite =
            |island: &Component| sprites.iter().any(|sprite| sprite.label == island.label);
        let inner_walls = islands.build_mask(|island| is_inside(island) && !is_sprite(island))?;
        let mut floor = inner_walls.subtract(&outside).union(&maze_walls);
        floor.invert();

        let unsealed_area = floor.count_ones();
        if corridor_width >= 8 {
            floor = remove_narrow_floor(floor, corridor_width, is_bilevel)?;
        }
        let has_sealed_cracks = floor.count_ones() < unsealed_area;
        let walls = floor.complement()?;
        let regions = Components::new(&floor.subtract(&outside), Connectivity::Four)?;
        let Some(largest) = regions.find_largest() else { return Ok(None) };
        let main_floor = regions.isolate_component(largest)?;
        let floor_area: usize = regions.list.iter().map(|region| region.area).sum();
        let is_connected = 5 * largest.area > 3 * floor_area;

        let outline_length = outline.count_ones();
        let opening_pixels = outline.try_clone()?.intersect(&main_floor);
        let openings = list_openings(&opening_pixels, corridor_width)?;
        // Smaller regions are the notches of a zigzag outer wall.
        let is_corridor = |region: &Component| region.area >= corridor_width.pow(2);
        let region_count = regions.list.iter().filter(|region| is_corridor(region)).count();
        let gap_count = if region_count > 1 {
            list_openings(&outline.intersect(&regions.build_mask(is_corridor)?), corridor_width)?
                .len()
        } else {
            openings.len()
        };
        // The corridors of a maze that fills the image may run along its edge.
        let fills_image = Rectangle::from_mask(&maze_walls)
            .is_some_and(|bounds| bounds.count_touched_edges(&maze_walls) == 4);
        let is_cropped = fills_image && gap_count > MAX_ENCLOSURE_GAP_COUNT && !is_connected;
        let open_percent = 100 * opening_pixels.count_ones() / outline_length.max(1);
        let has_outer_wall = if openings.len() < MAX_OPENING_COUNT {
            !is_cropped && open_percent < 25
        } else {
            !fills_image && open_percent < 12
        };
        Ok(Some(Self {
            walls: if has_outer_wall { walls } else { foreground },
            outside,
            main_floor,
            opening_pixels,
            openings,
            sprites: sprites.iter().map(|sprite| sprite.bounds.center()).collect(),
            corridor_width,
            has_outer_wall,
            is_connected,
            is_enclosed: has_outer_wall
                && gap_count <= MAX_ENCLOSURE_GAP_COUNT
                && (is_connected || region_count <= 3),
            has_sealed_cracks,
        }))
    }
}

/// Returns the outside, and the outline: the pixels that border it.
fn find_outside(walls: &Bitmap, corridor_width: usize) -> Result<(Bitmap, Bitmap), OutOfMemory> {
    let radius = (3 * corridor_width / 2).clamp(2, walls.rows().max(walls.cols()) / 3 + 2);
    let padding = 2 * radius as isize + 2;
    let mut disk_centers = walls.pad(padding)?.dilate(Kernel::Disk(radius))?;
    disk_centers.invert();
    // The first component has the top left corner of the padding.
    let reachable = Components::new(&disk_centers, Connectivity::Four)?
        .build_mask(|component| component.label == 0)?;
    // The outline is one pixel thick, so two pixels of the padding still matter.
    let outside = reachable.dilate(Kernel::Disk(radius))?.pad(2 - padding)?;
    let outline = outside.dilate(Kernel::Disk(1))?.subtract(&outside);
    Ok((outside.pad(-2)?, outline.pad(-2)?))
}

/// Returns the `islands` inside the maze that fit in a corridor and are unlike a post or a piece of
/// wall, which have the thickness of `walls`.
fn find_sprites(
    islands: &Components,
    is_inside: impl Fn(&Component) -> bool,
    walls: &Bitmap,
    corridor_width: usize,
) -> Result<Vec<Component>, OutOfMemory> {
    let is_small = |island: &Component| {
        is_inside(island)
            && ((corridor_width / 4).max(4)..corridor_width).contains(&island.bounds.long_side())
    };
    let mut sprites: Vec<Component> = islands.list.iter().copied().filter(is_small).collect();
    if sprites.is_empty() || sprites.len() > MAX_SPRITE_COUNT {
        return Ok(Vec::new());
    }
    let wall_width = walls.complement()?.estimate_gap_width()?.unwrap_or(0);
    sprites.retain(|sprite| {
        sprite.bounds.short_side() > 2 * wall_width + 1
            || 4 * sprite.bounds.long_side() < 3 * wall_width
    });
    Ok(sprites)
}

/// Removes the parts of `floor` that are narrower than about a quarter of a corridor.
fn remove_narrow_floor(
    floor: Bitmap,
    corridor_width: usize,
    is_bilevel: bool,
) -> Result<Bitmap, OutOfMemory> {
    // A square keeps the corners of exact rooms.
    let kernel = if is_bilevel { Kernel::Square } else { Kernel::Disk };
    floor.remove_narrow_parts(kernel(corridor_width / 8))
}

fn list_openings(opening_pixels: &Bitmap, corridor_width: usize) -> Result<Vec<Cell>, OutOfMemory> {
    let joined = opening_pixels.dilate(Kernel::Disk(corridor_width / 3))?;
    let gaps = Components::new(&joined, Connectivity::Eight)?;
    let mut openings: Vec<Cell> = (gaps.list.iter().take(2 * MAX_OPENING_COUNT))
        .filter_map(|gap| opening_pixels.find_nearest(gaps.find_center(gap), corridor_width))
        .collect();
    openings.sort_unstable();
    Ok(openings)
}
