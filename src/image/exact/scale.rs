//! Decides whether an exact image is a grid of blocks or of rooms, and at what scale.

use super::boundary::Boundary;
use crate::image::decode::has_drawing_size;
use crate::image::indexed::{IndexedImage, Provenance};
use crate::image::lattice::Lattice;
use crate::image::rectangle::Rectangle;
use crate::maze::{Bitmap, Cell};

/// Returns the lattice of cells or rooms in `image`. If `is_final`, there always is one.
pub(super) fn select_lattice(
    image: &IndexedImage,
    walls: &Bitmap,
    boundary: Option<&Boundary>,
    start_area: usize,
    is_final: bool,
) -> Option<Lattice> {
    let bottom_right = Cell::new(walls.rows() - 1, walls.cols() - 1);
    let blocks =
        Lattice::fit_blocks(image.planes(), Rectangle { top_left: Cell::default(), bottom_right });
    let block_size = blocks.room_width;
    let has_block_start = start_area == block_size.pow(2);
    let Some(bounds) = boundary.map(|boundary| boundary.bounds) else { return Some(blocks) };
    if has_block_start && (block_size > 1 || image.provenance == Provenance::Native) {
        return Some(blocks);
    }
    let rooms = Lattice::fit_rooms(walls, bounds);
    // `--puzzle` draws a margin of one period, and walls of a tenth of it.
    let is_puzzle = |rooms: &Lattice| {
        bounds.top_left == Cell::new(rooms.period(), rooms.period())
            && rooms.wall_width == rooms.period().div_ceil(10)
            && rooms.room_width >= 3
    };
    if let Some(rooms) = rooms.filter(is_puzzle) {
        return Some(rooms);
    }
    let is_tiny = !has_drawing_size(walls.rows(), walls.cols());
    if is_final && (image.provenance == Provenance::Native || is_tiny && block_size > 1)
        || has_narrow_corridors(walls, 1)
    {
        return Some(blocks);
    }
    let inner_blocks = Lattice::fit_blocks(std::slice::from_ref(walls), bounds);
    let is_grid = |blocks: &Lattice| {
        let block_count = blocks.bounds.long_side() / blocks.room_width;
        blocks.room_width > 1
            && (!has_drawing_size(block_count, 1) || has_narrow_corridors(walls, blocks.room_width))
    };
    (rooms.filter(|rooms| rooms.has_rooms() && !is_final))
        .or_else(|| {
            [blocks, inner_blocks]
                .into_iter()
                .filter(is_grid)
                .rev()
                .max_by_key(|blocks| blocks.room_width)
        })
        .or(is_final.then_some(blocks))
}

/// Returns true if many corridors are at most 2 blocks of `block_size` pixels wide.
fn has_narrow_corridors(walls: &Bitmap, block_size: usize) -> bool {
    let (mut narrow_count, mut gap_count) = (0, 0);
    for row in (0..walls.rows()).step_by((walls.rows() / 32) | 1) {
        let gaps: Vec<usize> = walls.gaps_in_row(row).take(256).collect();
        // The first and last gaps may be those inside a thin frame.
        let inner_gaps = if gaps.len() > 2 { &gaps[1..gaps.len() - 1] } else { &gaps };
        narrow_count += inner_gaps.iter().filter(|&&gap| gap <= 2 * block_size).count();
        gap_count += inner_gaps.len();
    }
    gap_count == 0 || 8 * narrow_count > gap_count
}
