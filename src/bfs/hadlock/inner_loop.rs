//! The hot loop of the search. It makes no calls, so that the deques can stay in registers.

use std::ops::Range;

use super::expansion::StartPosition;
use super::frontier::{BorrowedDeque, FrontierDeque};
use super::layer_bitmaps::LayerBitmaps;

/// The state in which [`expand_frontier`] returned.
pub(super) struct Progress {
    pub(super) layer: usize,
    pub(super) has_reached_start: bool,
    pub(super) expansion_count: u64,
}

struct InnerLoop<'a> {
    start: StartPosition,
    expandable_words: Range<usize>,
    unvisited: &'a mut [u64],
    /// Empty if parity is not tracked.
    odd: &'a mut [u64],
    end_layer: usize,
    progress: Progress,
}

/// Expands the frontier of `layer`, and then of the following layers before `end_layer`. Returns
/// early at the start, at a word that is not expandable, and when a deque is full.
#[inline(always)]
pub(super) fn expand_frontier(
    bitmaps: &mut LayerBitmaps,
    [even_frontier, odd_frontier]: &mut [FrontierDeque; 2],
    layer: usize,
    end_layer: usize,
) -> Progress {
    let mut inner_loop = InnerLoop {
        start: StartPosition::new(bitmaps),
        expandable_words: bitmaps.expandable_words(),
        unvisited: &mut bitmaps.cells,
        odd: if bitmaps.tracks_parity { &mut bitmaps.odd } else { &mut [] },
        end_layer,
        progress: Progress { layer, has_reached_start: false, expansion_count: 0 },
    };
    even_frontier.with_borrowed(
        #[inline(always)]
        |even| {
            odd_frontier.with_borrowed(
                #[inline(always)]
                |odd| inner_loop.expand_layers(even, odd),
            )
        },
    );
    inner_loop.progress
}

impl InnerLoop<'_> {
    #[inline(always)]
    fn expand_layers(&mut self, even: &mut BorrowedDeque<'_>, odd: &mut BorrowedDeque<'_>) {
        while (self.progress.layer % 2 == 1 || self.expand_layer::<false>(even, odd))
            && self.expand_layer::<true>(odd, even)
        {}
    }

    /// Returns true if it completed the layer and advanced to the next.
    #[inline(always)]
    fn expand_layer<const IS_ODD: bool>(
        &mut self,
        current: &mut BorrowedDeque<'_>,
        next: &mut BorrowedDeque<'_>,
    ) -> bool {
        while let Some((word, entries)) = current.front() {
            let index = word.index();
            if !(self.expandable_words.contains(&index)
                && current.has_capacity()
                && next.has_capacity())
            {
                return false;
            }
            current.remove_front();
            self.progress.expansion_count += 1;
            let runs = self.start.fill_runs(word, self.unvisited[index], entries);
            self.unvisited[index] ^= runs;
            if IS_ODD && let Some(odd) = self.odd.get_mut(index) {
                *odd |= runs;
            }
            if self.start.enqueue_neighbors(self.unvisited, word, runs, current, next) {
                self.progress.has_reached_start = true;
                return false;
            }
        }
        let should_continue = self.progress.layer + 1 < self.end_layer && next.len() > 0;
        if should_continue {
            current.clear();
            self.progress.layer += 1;
        }
        should_continue
    }
}
