//! Hadlock's minimum-detour algorithm (1977), bit-parallel: up to 64 cells in one operation.
//!
//! It searches backward, from the goals to the start, and counts detours instead of steps. A move
//! toward the start is free, and a move away from it is one detour. Layer `n` is the set of cells
//! that need `n` detours, so the path length is the Manhattan distance plus twice the start's layer.
//!
//! ```text
//! S . . . .      1 1 1 1 1
//! # # # # .      # # # # 1      Only moves left and up are free.
//! . . . G .      0 0 0 0 1
//! ```
//!
//! [`layer_search`] fills the layers, [`layer_bitmaps`] stores them, and [`trace`] extracts the path.

mod corridor_skip;
mod expansion;
mod frontier;
mod inner_loop;
mod layer_bitmaps;
mod layer_search;
mod trace;

use fearless_simd::{Level, dispatch};

use self::layer_bitmaps::LayerBitmaps;
use self::layer_search::LayerSearch;
use super::query::TilePath;
use crate::maze::{Bitmap, Cell, Order, OutOfMemory};

/// The buffers for any number of searches of one bitmap: two bits for each tile.
pub(super) struct HadlockSearch {
    bitmaps: LayerBitmaps,
    layer_search: LayerSearch,
    level: Level,
}

impl HadlockSearch {
    pub(super) fn new(open: &Bitmap) -> Result<Self, OutOfMemory> {
        let bitmaps = LayerBitmaps::new(open)?;
        let max_frontier_length = (bitmaps.cells.len() / 16).max(1 << 16);
        Ok(Self {
            layer_search: LayerSearch::new(max_frontier_length),
            bitmaps,
            level: Level::new(),
        })
    }

    #[cfg(test)]
    pub(super) fn with_parameters(open: &Bitmap, level: Level, max_frontier_length: usize) -> Self {
        Self {
            level,
            layer_search: LayerSearch::new(max_frontier_length),
            ..Self::new(open).unwrap()
        }
    }

    /// The work of the last search.
    pub(super) fn work(&self) -> u64 {
        self.layer_search.work
    }

    /// Searches `open`, the bitmap that was passed to [`Self::new`], between open tiles. Traces the
    /// route if there is a `trace_order`.
    ///
    /// If [`Self::work`] exceeds `work_limit` afterward, the search gave up and its result is invalid.
    pub(super) fn find_path(
        &mut self,
        open: &Bitmap,
        start: Cell,
        goals: &mut [Cell],
        trace_order: Option<Order>,
        work_limit: u64,
    ) -> Result<Option<TilePath>, OutOfMemory> {
        let Self { bitmaps, layer_search, level } = self;
        layer_search.begin_query(work_limit, trace_order.is_some());

        // The distances of two neighbors differ by exactly 1 only if all goals have the same
        // parity of row + column. So each parity gets its own search, the nearest goal's first.
        let distance = |goal: &Cell| goal.manhattan_distance(start);
        let min_distance = goals.iter().map(distance).min().unwrap_or(0);
        let parity = |goal: &Cell| (distance(goal) - min_distance) % 2;
        goals.sort_unstable_by_key(|goal| (parity(goal), distance(goal)));

        let mut best: Option<TilePath> = None;
        for goals in goals.chunk_by(|first, second| parity(first) == parity(second)) {
            let step_limit = best.as_ref().map_or(usize::MAX, |path| path.steps);
            bitmaps.reset(start, trace_order.is_some());
            let steps = dispatch!(*level, _ => layer_search.run(open, bitmaps, goals, step_limit))?;
            if let Some(steps) = steps {
                // Free the longer route before the shorter one is allocated.
                drop(best.take());
                let trace =
                    |order| dispatch!(*level, _ => trace::trace_route(open, bitmaps, steps, order));
                best = Some(TilePath { steps, route: trace_order.map(trace).transpose()? });
            }
        }
        Ok(best)
    }
}
