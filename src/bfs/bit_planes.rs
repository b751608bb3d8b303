//! A bitmap that can be scanned 56 cells at a time in each of the four straight directions.
//!
//! A border of zeros surrounds the cells, so a scan needs no test for the edge. Columns are scanned
//! in a transposed copy.

use crate::maze::{Bitmap, Cell, Corners, Move, OutOfMemory, allocate_zeroed};

/// The number of valid cells in an unaligned 64-bit load.
const WINDOW_SIZE: usize = 56;

pub(super) struct BitPlane {
    bytes: Vec<u8>,
    /// The number of bits in a row.
    pub(super) stride: usize,
}

impl BitPlane {
    fn new(cells: &Bitmap) -> Result<Self, OutOfMemory> {
        // A word of zeros precedes each row.
        let words_per_row = cells.stride() + 1;
        let mut bytes = allocate_zeroed(8 * ((cells.rows() + 2) * words_per_row + 3))?;
        for row in 0..cells.rows() {
            let targets = &mut bytes.as_chunks_mut().0[(row + 1) * words_per_row + 1..];
            for (target, word) in targets.iter_mut().zip(cells.row(row)) {
                *target = word.to_le_bytes();
            }
        }
        Ok(Self { bytes, stride: 64 * words_per_row })
    }

    /// `cell` may be one step outside the grid.
    #[inline(always)]
    fn cell_to_bit_index(&self, cell: Cell) -> usize {
        (cell.row.wrapping_add(1) * self.stride + 64).wrapping_add(cell.col)
    }

    #[inline(always)]
    pub(super) fn get(&self, bit_index: usize) -> bool {
        self.bytes[bit_index / 8] >> (bit_index % 8) & 1 == 1
    }

    /// Returns at least [`WINDOW_SIZE`] cells: those from `bit_index` on in the low bits if
    /// `FORWARD`, and else those up to `bit_index` in the high bits.
    #[inline(always)]
    pub(super) fn load_window<const FORWARD: bool>(&self, bit_index: usize) -> u64 {
        let load = |offset: usize| {
            self.bytes[offset..].first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes))
        };
        if FORWARD {
            load(bit_index / 8) >> (bit_index % 8)
        } else {
            load(bit_index / 8 - 7) << (7 - bit_index % 8)
        }
    }
}

/// Counts the cells between `bit_index` and the first cell that is set in a window of
/// `get_stop_window`. It may end early with a count of at least `max_count`.
#[inline(always)]
pub(super) fn scan<const FORWARD: bool>(
    bit_index: usize,
    max_count: usize,
    get_stop_window: impl Fn(usize) -> u64,
) -> usize {
    let mut count = 0;
    loop {
        let stops =
            get_stop_window(if FORWARD { bit_index + count + 1 } else { bit_index - count - 1 });
        let clear_count =
            if FORWARD { stops.trailing_zeros() } else { stops.leading_zeros() } as usize;
        count += clear_count.min(WINDOW_SIZE);
        if clear_count < WINDOW_SIZE || count >= max_count {
            return count;
        }
    }
}

pub(super) struct BitPlanes {
    rows: BitPlane,
    columns: BitPlane,
}

impl BitPlanes {
    pub(super) fn new(cells: &Bitmap) -> Result<Self, OutOfMemory> {
        Ok(Self { rows: BitPlane::new(cells)?, columns: BitPlane::new(&cells.transposed()?)? })
    }

    #[inline(always)]
    pub(super) fn get(&self, cell: Cell) -> bool {
        self.rows.get(self.rows.cell_to_bit_index(cell))
    }

    /// Returns the plane in which `direction` runs along a row, and the bit index of `cell` in it.
    #[inline(always)]
    pub(super) fn select_plane(&self, cell: Cell, direction: Move) -> (&BitPlane, usize) {
        match direction {
            Move::Right | Move::Left => (&self.rows, self.rows.cell_to_bit_index(cell)),
            _ => (&self.columns, self.columns.cell_to_bit_index(cell.transposed())),
        }
    }

    /// Whether a move from an open cell is legal, if these are the open cells.
    #[inline(always)]
    pub(super) fn allows_move(&self, from: Cell, direction: Move, corners: Corners) -> bool {
        let to = from.neighbor(direction);
        let passes_corners = || {
            corners.allows_move(
                self.get(Cell::new(from.row, to.col)),
                self.get(Cell::new(to.row, from.col)),
            )
        };
        self.get(to) && (!direction.is_diagonal() || passes_corners())
    }

    /// Whether the path of diagonal moves and then straight moves is free of walls.
    pub(super) fn has_direct_path(&self, mut from: Cell, to: Cell, corners: Corners) -> bool {
        while let Some(direction) = from.direction_to(to) {
            if !self.allows_move(from, direction, corners) {
                return false;
            }
            from = from.neighbor(direction);
        }
        true
    }
}
