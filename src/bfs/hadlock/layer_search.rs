//! The outer loop of the search: fills layer after layer, until one contains the start.

use std::ops::Range;

use super::corridor_skip::skip_corridors;
use super::expansion::StartPosition;
use super::frontier::{FrontierDeque, WordIndex};
use super::inner_loop::expand_frontier;
use super::layer_bitmaps::LayerBitmaps;
use crate::maze::{Bitmap, Cell, OutOfMemory};

/// The most layers between two attempts to skip corridors. The interval doubles after a failure.
const MAX_SKIP_INTERVAL: usize = 128;
/// A rescan pauses after this many frontier words, so that they are expanded while still cached.
const RESCAN_BATCH_SIZE: usize = 64;
const WORK_PER_EXPANSION: u64 = 8;

#[derive(Default)]
pub(super) struct LayerSearch {
    /// The frontiers of the even layer and of the odd layer. One is current, and one is next.
    frontiers: [FrontierDeque; 2],
    /// Among scattered obstacles, nearly every word is in the next frontier. Beyond this length
    /// the frontier is discarded, and a rescan of the bitmaps recovers it when its layer begins.
    max_frontier_length: usize,
    pub(super) work: u64,
    work_limit: u64,
    /// Whether to complete the start's layer, which the tie-break between paths needs.
    completes_last_layer: bool,
}

impl LayerSearch {
    pub(super) fn new(max_frontier_length: usize) -> Self {
        Self { max_frontier_length, ..Self::default() }
    }

    pub(super) fn begin_query(&mut self, work_limit: u64, completes_last_layer: bool) {
        (self.work, self.work_limit) = (0, work_limit);
        self.completes_last_layer = completes_last_layer;
    }

    /// Returns the steps from the nearest goal to the start of `bitmaps`, if they are fewer than
    /// `step_limit`. `goals` have one parity, and are sorted by Manhattan distance from the start.
    #[inline(always)]
    pub(super) fn run(
        &mut self,
        open: &Bitmap,
        bitmaps: &mut LayerBitmaps,
        goals: &[Cell],
        step_limit: usize,
    ) -> Result<Option<usize>, OutOfMemory> {
        let start = bitmaps.start;
        let min_distance = goals.first().map_or(usize::MAX, |goal| goal.manhattan_distance(start));
        let layer_count = step_limit.saturating_sub(min_distance).div_ceil(2);
        // A farther goal joins the search in a later layer.
        let get_goal_layer = |goal: &Cell| (goal.manhattan_distance(start) - min_distance) / 2;
        let mut pending_goals = goals.iter().peekable();

        self.frontiers.iter_mut().for_each(FrontierDeque::clear);
        let (mut layer, mut has_reached_start) = (0, false);
        let (mut is_next_discarded, mut rescan_words) = (false, 0..0);
        let (mut skip_interval, mut next_skip_layer) = (1, 0);
        while layer < layer_count && (self.completes_last_layer || !has_reached_start) {
            if self.work > self.work_limit {
                return Ok(None);
            }
            let next_goal_layer = pending_goals
                .peek()
                .map_or(layer_count, |goal| get_goal_layer(goal).min(layer_count));
            let [even, odd] = &mut self.frontiers;
            let (current, next) = if layer % 2 == 0 { (even, odd) } else { (odd, even) };
            if !next.has_capacity() && next.len() > self.max_frontier_length {
                next.clear();
                is_next_discarded = true;
            }
            current.reserve()?;
            next.reserve()?;

            if let Some((word, _)) = current.front() {
                if !bitmaps.expandable_words().contains(&word.index()) {
                    self.work += bitmaps.load_rows_around(open, word.index()) as u64;
                }
                let may_advance =
                    !has_reached_start && !is_next_discarded && rescan_words.is_empty();
                let end_layer = if may_advance { next_goal_layer.min(next_skip_layer) } else { 0 };
                let progress = expand_frontier(bitmaps, &mut self.frontiers, layer, end_layer);
                layer = progress.layer;
                has_reached_start |= progress.has_reached_start;
                self.work += WORK_PER_EXPANSION * progress.expansion_count;
            } else if let Some(&goal) = pending_goals.next_if(|goal| get_goal_layer(goal) == layer)
            {
                let word = WordIndex::new(bitmaps.cell_to_word_index(goal), goal.col / 64);
                current.push_back(
                    word,
                    bitmaps.convert_bit_order(1 << (goal.col % 64), word.column()),
                );
            } else if !rescan_words.is_empty() {
                current.clear();
                rescan_frontier(open, bitmaps, &mut rescan_words, layer, current, next);
            } else if has_reached_start {
                break;
            } else if is_next_discarded {
                bitmaps.begin_tracking_parity(open, layer);
                (is_next_discarded, rescan_words) = (false, bitmaps.expandable_words());
                layer += 1;
            } else if next.len() == 0 {
                layer = next_goal_layer;
            } else {
                current.clear();
                layer += 1;
                let max_count = next_goal_layer.saturating_sub(layer);
                let skipped_count = skip_corridors(bitmaps, next.as_mut_slice(), layer, max_count);
                layer += skipped_count;
                skip_interval =
                    if skipped_count > 0 { 1 } else { MAX_SKIP_INTERVAL.min(2 * skip_interval) };
                next_skip_layer = layer + skip_interval;
            }
        }
        Ok(has_reached_start.then(|| min_distance + 2 * layer))
    }
}

/// Consumes `words` until `current` has a batch of the discarded frontier of `layer`.
#[inline(always)]
fn rescan_frontier(
    open: &Bitmap,
    bitmaps: &LayerBitmaps,
    words: &mut Range<usize>,
    layer: usize,
    current: &mut FrontierDeque,
    next: &mut FrontierDeque,
) {
    let start = StartPosition::new(bitmaps);
    next.with_borrowed(
        #[inline(always)]
        |next| {
            current.with_borrowed(
                #[inline(always)]
                |current| {
                    while current.len() < RESCAN_BATCH_SIZE
                        && current.has_capacity()
                        && let Some(index) = words.next()
                    {
                        let previous_layer =
                            bitmaps.get_visited_cells(open, index, layer.is_multiple_of(2));
                        let word = WordIndex::new(index, index % bitmaps.stride);
                        // The previous layer visited all of its nearer neighbors, so `next` gets none.
                        start.enqueue_neighbors(
                            &bitmaps.cells,
                            word,
                            previous_layer,
                            next,
                            current,
                        );
                    }
                },
            );
        },
    );
}
