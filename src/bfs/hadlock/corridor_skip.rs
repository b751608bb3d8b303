//! Skips the layers in which the frontier only advances along straight corridors.
//!
//! Each move away from the start begins a layer, so a horizontal corridor that leads away costs a
//! layer for each cell. If the whole frontier is in such corridors, the layers of their cells are
//! known without a search: they alternate between even and odd.

use super::frontier::FrontierWord;
use super::layer_bitmaps::LayerBitmaps;
use crate::maze::EVEN_COLUMNS;

/// A longer frontier is seldom entirely in corridors, so testing it is wasted work.
const MAX_FRONTIER_LENGTH: usize = 8;

/// Advances the `frontier` of `layer` by up to `max_count` layers. Returns the count, which is even.
#[inline(always)]
pub(super) fn skip_corridors(
    bitmaps: &mut LayerBitmaps,
    frontier: &mut [FrontierWord],
    layer: usize,
    max_count: usize,
) -> usize {
    if frontier.len() > MAX_FRONTIER_LENGTH {
        return 0;
    }
    let min_length = frontier.iter().map(|&entry| measure_corridor(bitmaps, entry)).min();
    let layer_count = min_length.unwrap_or(0).saturating_sub(1).min(max_count) / 2 * 2;
    if layer_count == 0 {
        return 0;
    }
    for (word, entry_bit) in frontier {
        let outward = if word.column() < bitmaps.start.col / 64 { -1 } else { 1 };
        // A word has an even number of cells, so one mask serves every word of the corridor.
        let odd_mask = EVEN_COLUMNS << ((entry_bit.trailing_zeros() as usize + layer + 1) % 2);
        let mut remaining_count = layer_count;
        while remaining_count > 0 {
            let available_count = entry_bit.trailing_zeros() as usize + 1;
            let count = remaining_count.min(available_count);
            let visited = u64::MAX >> (64 - count) << (available_count - count);
            bitmaps.cells[word.index()] &= !visited;
            if bitmaps.tracks_parity {
                bitmaps.odd[word.index()] |= visited & odd_mask;
            }
            (*word, *entry_bit) = if count == available_count {
                (word.offset_horizontally(outward), 1 << 63)
            } else {
                (*word, *entry_bit >> count)
            };
            remaining_count -= count;
        }
    }
    layer_count
}

/// Counts the cells, from `entries` outward, whose only unvisited neighbor is the next one outward.
#[inline(always)]
fn measure_corridor(bitmaps: &LayerBitmaps, (mut word, entries): FrontierWord) -> usize {
    let (unvisited, stride, start_column) =
        (&bitmaps.cells, bitmaps.stride, bitmaps.start.col / 64);
    let is_closed_inward = entries.is_power_of_two()
        && entries < 1 << 63
        && unvisited[word.index()] & entries << 1 == 0;
    let is_expandable = bitmaps.expandable_words().contains(&word.index());
    if !is_closed_inward || word.column() == start_column || !is_expandable {
        return 0;
    }
    let outward = if word.column() < start_column { -1 } else { 1 };
    let (mut bit_offset, mut length) = (entries.leading_zeros(), 0);
    loop {
        let index = word.index();
        let corridor = unvisited[index] & !unvisited[index - stride] & !unvisited[index + stride];
        let count = (corridor << bit_offset).leading_ones();
        length += count as usize;
        if bit_offset + count < 64 || word.column().wrapping_add_signed(outward) >= stride {
            return length;
        }
        (word, bit_offset) = (word.offset_horizontally(outward), 0);
    }
}
