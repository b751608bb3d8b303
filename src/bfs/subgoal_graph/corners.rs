//! The subgoals, which are the cells at convex corners of walls, and the edges between them.
//!
//! ```text
//! . . . . . .      A corner (c) is an open cell at which a path can bend around a wall.
//! . c . . c .      A corner is directly reachable from a cell if every shortest path between
//! . . # # . .      them is free of walls and of other corners.
//! . c . . c .
//! ```

use crate::bfs::bit_planes::{self, BitPlanes};
use crate::bfs::metric::Metric;
use crate::maze::{Bitmap, Cell, Corners, Diagonals, Grid, Move, OutOfMemory, set_bit_indices};

const MAX_CORNER_COUNT: usize = 1 << 19;

pub(super) struct CornerMap {
    pub(super) open: BitPlanes,
    /// The open cells that are not corners.
    non_corners: BitPlanes,
    corners: Bitmap,
    /// For each word of `corners`, the number of corners before it.
    prefix_counts: Vec<u32>,
    /// The corners in row-major order, which defines their indices.
    pub(super) cells: Vec<Cell>,
    pub(super) corner_rule: Corners,
    pub(super) metric: Metric,
}

/// Returns the corners in one word of `open`.
#[inline(always)]
fn find_corners(open: &Bitmap, row: usize, index: usize, diagonals: Option<Diagonals>) -> u64 {
    let cuts_corners = diagonals.is_some_and(|diagonals| diagonals.corners != Corners::Clear);
    let get_open = |direction: Move| open.neighbor_word(row, index, direction);
    let find_diagonal_corners = |diagonal: Move| {
        let [horizontal, vertical] = diagonal.components().map(get_open);
        if cuts_corners {
            get_open(diagonal) & !(horizontal & vertical)
        } else {
            !get_open(diagonal) & horizontal & vertical
        }
    };
    open.row(row)[index]
        & Move::EIGHT[4..]
            .iter()
            .fold(0, |union, &diagonal| union | find_diagonal_corners(diagonal))
}

pub(in crate::bfs) fn count_corners(open: &Bitmap, diagonals: Option<Diagonals>) -> usize {
    let words = (0..open.rows()).flat_map(|row| (0..open.stride()).map(move |index| (row, index)));
    words.map(|(row, index)| find_corners(open, row, index, diagonals).count_ones() as usize).sum()
}

impl CornerMap {
    /// Returns `None` if `grid` has rooms or too many corners.
    pub(super) fn new(
        grid: &Grid,
        diagonals: Option<Diagonals>,
    ) -> Result<Option<Self>, OutOfMemory> {
        let open = grid.open_tiles();
        if grid.has_rooms() {
            return Ok(None);
        }
        let (mut corners, mut prefix_counts, mut cells) =
            (Bitmap::new(open.rows(), open.cols())?, Vec::new(), Vec::new());
        prefix_counts.try_reserve_exact(open.rows() * open.stride())?;
        for row in 0..open.rows() {
            for (index, word) in corners.row_mut(row).iter_mut().enumerate() {
                *word = find_corners(open, row, index, diagonals);
                prefix_counts.push(cells.len() as u32);
                cells.extend(set_bit_indices(*word).map(|bit| Cell::new(row, 64 * index + bit)));
            }
            if cells.len() > MAX_CORNER_COUNT {
                return Ok(None);
            }
        }
        let mut non_corners = open.try_clone()?;
        non_corners.combine(&corners, |open, corners| open & !corners);
        Ok(Some(Self {
            open: BitPlanes::new(open)?,
            non_corners: BitPlanes::new(&non_corners)?,
            corners,
            prefix_counts,
            cells,
            corner_rule: diagonals.unwrap_or_default().corners,
            metric: Metric::for_lengths(diagonals),
        }))
    }

    /// Returns the index of the corner at `cell`, which must be within the grid.
    #[inline(always)]
    pub(super) fn get_corner_index(&self, cell: Cell) -> Option<u32> {
        let bits_up_to_cell = self.corners.row(cell.row)[cell.col / 64] << (63 - cell.col % 64);
        let prefix_count = || self.prefix_counts[cell.row * self.corners.stride() + cell.col / 64];
        (bits_up_to_cell >> 63 == 1).then(|| prefix_count() + bits_up_to_cell.count_ones() - 1)
    }

    /// Calls `on_corner` with the index and the cost of each corner that is directly reachable
    /// from `origin`.
    #[inline(always)]
    pub(super) fn for_each_reachable_corner(
        &self,
        origin: Cell,
        mut on_corner: impl FnMut(u32, u64),
    ) {
        let mut clearances = [0; 4];
        for direction in Move::STRAIGHT {
            clearances[direction as usize] =
                self.scan_line(origin, origin, direction, usize::MAX, &mut on_corner);
        }
        // A constant direction lets the compiler specialize each scan.
        self.scan_quadrant::<4>(origin, clearances, &mut on_corner);
        self.scan_quadrant::<5>(origin, clearances, &mut on_corner);
        self.scan_quadrant::<6>(origin, clearances, &mut on_corner);
        self.scan_quadrant::<7>(origin, clearances, &mut on_corner);
    }

    /// Moves along the diagonal `Move::EIGHT[DIAGONAL]`, and scans the row and the column from each
    /// cell. Each scan ends no later than the one before it.
    #[inline(always)]
    fn scan_quadrant<const DIAGONAL: usize>(
        &self,
        origin: Cell,
        clearances: [usize; 4],
        on_corner: &mut impl FnMut(u32, u64),
    ) {
        let (diagonal, [horizontal, vertical]) =
            (Move::EIGHT[DIAGONAL], Move::EIGHT[DIAGONAL].components());
        let (mut max_width, mut max_height) =
            (clearances[horizontal as usize], clearances[vertical as usize]);
        let mut cell = origin;
        while self.open.allows_move(cell, diagonal, self.corner_rule) {
            cell = cell.neighbor(diagonal);
            if let Some(corner) = self.get_corner_index(cell) {
                return on_corner(corner, self.metric.distance(origin, cell));
            }
            max_width = self.scan_line(origin, cell, horizontal, max_width, on_corner);
            max_height = self.scan_line(origin, cell, vertical, max_height, on_corner);
        }
    }

    /// Counts the open cells beyond `from` that are not corners, up to `max_count`. Reports the
    /// corner that ends them, if one does.
    #[inline(always)]
    fn scan_line(
        &self,
        origin: Cell,
        from: Cell,
        direction: Move,
        max_count: usize,
        on_corner: &mut impl FnMut(u32, u64),
    ) -> usize {
        let (plane, bit_index) = self.non_corners.select_plane(from, direction);
        let count = match direction {
            Move::Right | Move::Down => bit_planes::scan::<true>(bit_index, max_count, |index| {
                !plane.load_window::<true>(index)
            }),
            _ => bit_planes::scan::<false>(bit_index, max_count, |index| {
                !plane.load_window::<false>(index)
            }),
        };
        let end = from.offset_by(direction, count + 1);
        if count < max_count
            && self.open.get(end)
            && let Some(corner) = self.get_corner_index(end)
        {
            on_corner(corner, self.metric.distance(origin, end));
        }
        count.min(max_count)
    }
}
