//! A bit-parallel flood fill: finds the reachable tiles, but no distances.

use std::borrow::Cow;

use super::queue::Queue;
use crate::maze::{Bitmap, Cell, Grid, OutOfMemory, allocate_zeroed};

pub(super) struct FloodFill {
    /// The open tiles that are not filled yet. Each row ends in a word of zeros, and there is a row
    /// of zeros above and below.
    unfilled: Vec<u64>,
    /// For each word in `queue`, the tiles from which to fill it.
    pending: Vec<u64>,
    queue: Queue,
    stride: usize,
}

impl FloodFill {
    pub(super) fn new(open: &Bitmap) -> Result<Self, OutOfMemory> {
        let stride = open.stride() + 1;
        let word_count = (open.rows() + 2) * stride;
        let mut unfilled = allocate_zeroed(word_count)?;
        for row in 0..open.rows() {
            unfilled[(row + 1) * stride..][..open.stride()].copy_from_slice(open.row(row));
        }
        Ok(Self { unfilled, pending: allocate_zeroed(word_count)?, queue: Queue::new(), stride })
    }

    /// Returns the tiles of `open` that straight moves reach from the tiles `starts`.
    pub(super) fn find_reachable(
        open: &Bitmap,
        starts: impl Iterator<Item = Cell>,
    ) -> Result<Bitmap, OutOfMemory> {
        let (mut fill, mut reachable) = (Self::new(open)?, Bitmap::new(open.rows(), open.cols())?);
        fill.add_start_tiles(starts)?;
        fill.run(|row, word_column, tiles| reachable.row_mut(row)[word_column] |= tiles)?;
        Ok(reachable)
    }

    pub(super) fn add_start_tiles(
        &mut self,
        mut starts: impl Iterator<Item = Cell>,
    ) -> Result<(), OutOfMemory> {
        starts.try_for_each(|tile| self.add_starts(tile.row, tile.col / 64, 1 << (tile.col % 64)))
    }

    /// Adds `tiles`, a word of `row`, to those from which the next run fills. They may be walls.
    #[inline(always)]
    pub(super) fn add_starts(
        &mut self,
        row: usize,
        word_column: usize,
        tiles: u64,
    ) -> Result<(), OutOfMemory> {
        self.queue.reserve()?;
        self.enqueue((row + 1) * self.stride + word_column, tiles);
        Ok(())
    }

    #[inline(always)]
    fn enqueue(&mut self, index: usize, tiles: u64) {
        let pending = &mut self.pending[index];
        self.queue.push_if((*pending == 0) & (tiles != 0), index);
        *pending |= tiles;
    }

    /// Fills all that the starts reach. Calls `on_fill` with the row, the word column and the tiles
    /// of each word that it fills, possibly several times for one word.
    #[inline(always)]
    pub(super) fn run(
        &mut self,
        mut on_fill: impl FnMut(usize, usize, u64),
    ) -> Result<(), OutOfMemory> {
        while let Some(index) = self.queue.pop() {
            let starts = std::mem::take(&mut self.pending[index]);
            let tiles = fill_word(self.unfilled[index] | starts, starts);
            self.unfilled[index] &= !tiles;
            on_fill(index / self.stride - 1, index % self.stride, tiles);

            self.queue.reserve()?;
            self.enqueue(index - self.stride, tiles & self.unfilled[index - self.stride]);
            self.enqueue(index + self.stride, tiles & self.unfilled[index + self.stride]);
            self.enqueue(index - 1, tiles << 63 & self.unfilled[index - 1]);
            self.enqueue(index + 1, tiles >> 63 & self.unfilled[index + 1]);
        }
        Ok(())
    }
}

/// Converts a set of the tiles of `grid` to the set of its cells.
pub(super) fn tiles_to_cells<'a>(
    grid: &Grid,
    tiles: &'a Bitmap,
) -> Result<Cow<'a, Bitmap>, OutOfMemory> {
    if !grid.has_rooms() {
        return Ok(Cow::Borrowed(tiles));
    }
    Bitmap::from_fn(grid.rows(), grid.cols(), |cell| tiles.get(grid.cell_to_tile(cell)))
        .map(Cow::Owned)
}

/// Returns the runs of `open` that contain any of `starts`, a subset of it.
#[inline(always)]
fn fill_word(open: u64, starts: u64) -> u64 {
    // A carry fills toward the high bits, and a Kogge-Stone fill toward the low bits.
    let upward = (open.wrapping_add(starts) ^ open) & open;
    let (mut downward, mut propagators) = (starts, open);
    for shift in [1, 2, 4, 8, 16, 32] {
        downward |= propagators & downward >> shift;
        propagators &= propagators >> shift;
    }
    upward | downward
}
