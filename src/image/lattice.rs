//! Finds the regular lattice on which the colors of an exact image change.

use super::rectangle::Rectangle;
use crate::maze::{Bitmap, Cell, OutOfMemory, gcd, set_bit_indices};

/// The minimum width of a room in pixels. Narrower ones would fit almost any image.
const MIN_ROOM_WIDTH: usize = 3;

/// Divides `bounds` into tiles. Even rows and columns of tiles are `wall_width` pixels wide, and
/// odd ones `room_width`. In a grid of blocks, the two are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Lattice {
    pub(super) bounds: Rectangle,
    pub(super) wall_width: usize,
    pub(super) room_width: usize,
}

impl Lattice {
    /// Returns the largest square blocks within `bounds` in which each of `masks` is uniform.
    pub(super) fn fit_blocks(masks: &[Bitmap], bounds: Rectangle) -> Self {
        let block_size = find_edges(masks, bounds).into_iter().flatten().fold(0, gcd);
        Self { bounds, wall_width: block_size, room_width: block_size }
    }

    /// Returns the largest square rooms, with an outer wall, on whose tiles `walls` is uniform.
    pub(super) fn fit_rooms(walls: &Bitmap, bounds: Rectangle) -> Option<Self> {
        let [row_edges, col_edges] = find_edges(std::slice::from_ref(walls), bounds);
        let wall_width = row_edges[0].min(col_edges[0]);
        let max_period = gcd(bounds.height() - wall_width, bounds.width() - wall_width);
        let is_period = |period: &usize| {
            let is_on_lattice = |edge: &usize| [0, wall_width].contains(&(edge % period));
            max_period.is_multiple_of(*period)
                && row_edges.iter().chain(&col_edges).all(is_on_lattice)
        };
        let min_period = wall_width + MIN_ROOM_WIDTH.min(wall_width);
        let period = (min_period..=max_period).rev().find(is_period)?;
        Some(Self { bounds, wall_width, room_width: period - wall_width })
    }

    pub(super) fn has_rooms(&self) -> bool {
        self.wall_width != self.room_width
    }

    /// The distance between the walls of consecutive rooms.
    pub(super) fn period(&self) -> usize {
        self.wall_width + self.room_width
    }

    /// Returns the tile that holds `pixel`, or the nearest tile if it is out of bounds.
    pub(super) fn pixel_to_tile(&self, pixel: Cell) -> Cell {
        let Rectangle { top_left, bottom_right } = self.bounds;
        let to_index = |coordinate: usize, first: usize, last: usize| {
            let offset = coordinate.clamp(first, last) - first;
            offset / self.period() * 2 + usize::from(offset % self.period() >= self.wall_width)
        };
        Cell::new(
            to_index(pixel.row, top_left.row, bottom_right.row),
            to_index(pixel.col, top_left.col, bottom_right.col),
        )
    }

    /// Returns the center pixel of `tile`.
    pub(super) fn tile_to_pixel(&self, tile: Cell) -> Cell {
        let to_edge = |index: usize| index / 2 * self.period() + index % 2 * self.wall_width;
        let to_center = |index: usize| to_edge(index).midpoint(to_edge(index + 1) - 1);
        let origin = self.bounds.top_left;
        Cell::new(origin.row + to_center(tile.row), origin.col + to_center(tile.col))
    }

    /// Returns one bit of `mask` for each tile.
    pub(super) fn sample_mask(&self, mask: &Bitmap) -> Result<Bitmap, OutOfMemory> {
        let last_tile = self.pixel_to_tile(self.bounds.bottom_right);
        Bitmap::from_fn(last_tile.row + 1, last_tile.col + 1, |tile| {
            mask.get(self.tile_to_pixel(tile))
        })
    }
}

/// Returns the offsets in `bounds` of the rows, and of the columns, that differ from the previous
/// one in any of `masks`. Each list ascends, and ends with the size of `bounds`.
fn find_edges(masks: &[Bitmap], bounds: Rectangle) -> [Vec<usize>; 2] {
    let (rows, cols) = (bounds.rows(), bounds.cols());
    let mut row_edges = Vec::new();
    let mut col_changes = vec![0_u64; cols.end.div_ceil(64)];
    for row in rows.clone() {
        if row > rows.start {
            if masks.iter().all(|mask| mask.row(row) == mask.row(row - 1)) {
                continue;
            }
            row_edges.push(row - rows.start);
        }
        for mask in masks {
            let mut carry = 0;
            for (changes, &word) in col_changes.iter_mut().zip(mask.row(row)) {
                *changes |= word ^ (word << 1 | carry);
                carry = word >> 63;
            }
        }
    }
    let mut col_edges: Vec<usize> = (col_changes.into_iter().enumerate())
        .flat_map(|(index, changes)| set_bit_indices(changes).map(move |bit| 64 * index + bit))
        .filter(|&col| cols.start < col && col < cols.end)
        .map(|col| col - cols.start)
        .collect();
    row_edges.push(rows.len());
    col_edges.push(cols.len());
    [row_edges, col_edges]
}
