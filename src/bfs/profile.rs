//! The statistics of a grid that [`select_algorithm`](super::select::select_algorithm) depends on.

use std::sync::OnceLock;

use fearless_simd::{Level, dispatch};

use super::lattice::Lattice;
use super::subgoal_graph;
use crate::maze::{Bitmap, Diagonals, EVEN_COLUMNS, Grid, Move};

/// The number of pairs of rows that [`RunCounts`] is sampled from.
const SAMPLE_COUNT: usize = 96;

/// Each statistic takes up to one pass over the grid, so it is computed only on request.
pub(super) trait GridProfile {
    /// `None` unless the grid is a lattice of rooms and doors.
    fn room_counts(&self) -> Option<RoomCounts>;
    fn run_counts(&self) -> RunCounts;
    fn has_open_2x2_block(&self) -> bool;
    /// The number of nodes that a subgoal graph would have.
    fn corner_count(&self) -> usize;
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RoomCounts {
    pub(super) room_count: usize,
    /// The doors beyond those of a spanning tree.
    pub(super) cycle_count: usize,
    /// The rooms with a door down and a door to one side.
    pub(super) turn_count: usize,
    /// The rooms with a door down and doors to both sides.
    pub(super) junction_count: usize,
}

/// The open tiles of some sample rows, and the maximal runs of open tiles that begin in them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RunCounts {
    pub(super) open_count: usize,
    pub(super) horizontal_run_count: usize,
    pub(super) vertical_run_count: usize,
}

#[derive(Default)]
pub(super) struct ProfileCache {
    room_lattice: OnceLock<Option<Lattice>>,
    room_counts: OnceLock<Option<RoomCounts>>,
    run_counts: OnceLock<RunCounts>,
    has_open_2x2_block: OnceLock<bool>,
    corner_count: OnceLock<usize>,
}

/// The [`GridProfile`] of `grid`. `get_cache` is not called unless a statistic is requested.
pub(super) struct CachedProfile<'a, GetCache> {
    pub(super) grid: &'a Grid,
    pub(super) diagonals: Option<Diagonals>,
    pub(super) get_cache: GetCache,
}

impl ProfileCache {
    pub(super) fn get_room_lattice(&self, grid: &Grid) -> Option<Lattice> {
        let detect = || dispatch!(Level::new(), _ => Lattice::detect_rooms(grid.open_tiles()));
        *self.room_lattice.get_or_init(detect)
    }
}

impl<'a, GetCache: Fn() -> &'a ProfileCache> GridProfile for CachedProfile<'a, GetCache> {
    fn room_counts(&self) -> Option<RoomCounts> {
        let cache = (self.get_cache)();
        *cache.room_counts.get_or_init(|| {
            let lattice = cache.get_room_lattice(self.grid)?;
            Some(dispatch!(Level::new(), _ => count_rooms(self.grid.open_tiles(), lattice)))
        })
    }

    fn run_counts(&self) -> RunCounts {
        let count = || dispatch!(Level::new(), _ => count_runs(self.grid.open_tiles()));
        *(self.get_cache)().run_counts.get_or_init(count)
    }

    fn has_open_2x2_block(&self) -> bool {
        *(self.get_cache)()
            .has_open_2x2_block
            .get_or_init(|| has_open_2x2_block(self.grid.open_tiles()))
    }

    fn corner_count(&self) -> usize {
        let count = || subgoal_graph::count_corners(self.grid.open_tiles(), self.diagonals);
        *(self.get_cache)().corner_count.get_or_init(count)
    }
}

#[inline(always)]
fn count_ones(word: u64) -> usize {
    word.count_ones() as usize
}

#[inline(always)]
fn count_rooms(open: &Bitmap, lattice: Lattice) -> RoomCounts {
    let (mut room_count, mut door_count, mut turn_count, mut junction_count) = (0, 0, 0, 0);
    let room_columns = EVEN_COLUMNS << lattice.origin.col;
    for row in (lattice.origin.row..open.rows().saturating_sub(1)).step_by(2) {
        for (&word, &word_below) in open.row(row).iter().zip(open.row(row + 1)) {
            room_count += count_ones(word & room_columns);
            door_count += count_ones(word & !room_columns | word_below);
            turn_count += count_ones(word_below & (word << 1 | word >> 1));
            junction_count += count_ones(word_below & word << 1 & word >> 1);
        }
    }
    RoomCounts {
        room_count,
        cycle_count: door_count.saturating_sub(room_count),
        turn_count,
        junction_count,
    }
}

#[inline(always)]
fn count_runs(open: &Bitmap) -> RunCounts {
    let mut counts = RunCounts::default();
    let inner_row_count = open.rows().saturating_sub(2);
    for sample in 0..inner_row_count.min(SAMPLE_COUNT) {
        // Multiples of the golden ratio do not alias with any periodic pattern of walls.
        let fraction = (sample as f64 * std::f64::consts::GOLDEN_RATIO).fract();
        let first_row = 1 + (fraction * inner_row_count as f64) as usize;
        for row in first_row..first_row + 2 {
            for (index, (&word, word_above)) in
                open.row(row).iter().zip(open.row(row - 1)).enumerate()
            {
                counts.open_count += count_ones(word);
                counts.horizontal_run_count +=
                    count_ones(word & !open.neighbor_word(row, index, Move::Left));
                counts.vertical_run_count += count_ones(word & !word_above);
            }
        }
    }
    counts
}

fn has_open_2x2_block(open: &Bitmap) -> bool {
    (1..open.rows()).any(|row| {
        let mut carry = 0;
        open.row(row).iter().zip(open.row(row - 1)).any(|(word, word_above)| {
            let vertical_pairs = word & word_above;
            let left_pairs = vertical_pairs << 1 | carry;
            carry = vertical_pairs >> 63;
            vertical_pairs & left_pairs != 0
        })
    })
}
