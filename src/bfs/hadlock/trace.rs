//! Extracts the path from the layer bitmaps, which serve as the predecessor grid.
//!
//! The distances of two visited neighbors from the goal differ by exactly 1, and the parity of their
//! layers tells which is smaller. Free moves lead toward the start. So a neighbor that is farther
//! from the start is closer to the goal if it is in the same layer, and a nearer neighbor if it is
//! in a different layer. Taking the first such move in the order gives the path of a textbook BFS.

use std::hint::select_unpredictable;

use super::layer_bitmaps::LayerBitmaps;
use crate::maze::{Bitmap, Cell, Move, Order, OutOfMemory, Route};

/// After this many consecutive vertical moves, the rest of their run is measured in one scan.
const MIN_VERTICAL_RUN_LENGTH: usize = 12;

/// One word of each bitmap.
#[derive(Clone, Copy, Default)]
struct LayerWord {
    visited: u64,
    odd: u64,
}

#[inline(always)]
fn to_mask(condition: bool) -> u64 {
    u64::from(condition).wrapping_neg()
}

/// Returns the route of `steps` moves from the start of `bitmaps` to a goal.
#[inline(always)]
pub(super) fn trace_route(
    open: &Bitmap,
    bitmaps: &mut LayerBitmaps,
    steps: usize,
    order: Order,
) -> Result<Route, OutOfMemory> {
    bitmaps.finish(open);
    // `precedence[a][b]` is all ones if move `b` comes before move `a` in `order`.
    let precedence = Move::STRAIGHT.map(|direction| {
        Move::STRAIGHT.map(|other| to_mask(order.rank(other) < order.rank(direction)))
    });

    let mut route = Route::with_capacity(bitmaps.start, steps)?;
    let mut vertical_run_length = 0;
    while route.steps() < steps {
        let cell = route.end();
        let candidates = find_moves_toward_goal(bitmaps, cell);
        // The cells of this word whose first move toward the goal is `direction`.
        let select_cells = |direction: Move| {
            let precedence = &precedence[direction as usize];
            let overridden =
                (0..4).fold(0, |union, other| union | candidates[other] & precedence[other]);
            candidates[direction as usize] & !overridden
        };

        // Take the whole horizontal run, which may be empty, and then one vertical move.
        let bit_index = cell.col % 64;
        let right_count = (select_cells(Move::Right) >> bit_index).trailing_ones() as usize;
        let left_count = (select_cells(Move::Left) << (63 - bit_index)).leading_ones() as usize;
        let horizontal_count = right_count + left_count;
        route.push_run(
            select_unpredictable(right_count > 0, Move::Right, Move::Left),
            horizontal_count,
        );
        vertical_run_length =
            select_unpredictable(horizontal_count == 0, vertical_run_length + 1, 0);

        let bit_index = (bit_index + right_count).wrapping_sub(left_count);
        if bit_index < 64 && route.steps() < steps {
            let is_up = select_cells(Move::Up) >> bit_index & 1 == 1;
            let direction = select_unpredictable(is_up, Move::Up, Move::Down);
            route.push_run(direction, 1);
            if vertical_run_length > MIN_VERTICAL_RUN_LENGTH {
                let count =
                    measure_vertical_run(bitmaps, route.end(), is_up, steps - route.steps());
                route.push_run(direction, count);
                vertical_run_length = 0;
            }
        }
    }
    Ok(route)
}

/// For each straight move, the cells of `cell`'s word from which it leads closer to the goal.
#[inline(always)]
fn find_moves_toward_goal(bitmaps: &LayerBitmaps, cell: Cell) -> [u64; 4] {
    let (start, stride) = (bitmaps.start, bitmaps.stride);
    let (index, word_column) = (bitmaps.cell_to_word_index(cell), cell.col / 64);
    let get_word =
        |index: usize| LayerWord { visited: bitmaps.cells[index], odd: bitmaps.odd[index] };
    let current = get_word(index);
    let previous = if word_column > 0 { get_word(index - 1) } else { LayerWord::default() };
    let next = if word_column + 1 < stride { get_word(index + 1) } else { LayerWord::default() };
    let right = LayerWord {
        visited: current.visited >> 1 | next.visited << 63,
        odd: current.odd >> 1 | next.odd << 63,
    };
    let left = LayerWord {
        visited: current.visited << 1 | previous.visited >> 63,
        odd: current.odd << 1 | previous.odd >> 63,
    };

    let (start_column, bits_below_start) = (start.col / 64, (1_u64 << (start.col % 64)) - 1);
    let (left_of_start, right_of_start) = if word_column == start_column {
        (bits_below_start, !bits_below_start << 1)
    } else {
        (to_mask(word_column < start_column), to_mask(word_column > start_column))
    };
    let select_closer = |neighbor: LayerWord, is_nearer_to_start: u64| {
        neighbor.visited & !(neighbor.odd ^ current.odd ^ is_nearer_to_start)
    };
    [
        select_closer(right, left_of_start),
        select_closer(left, right_of_start),
        select_closer(get_word(index - stride), to_mask(cell.row > start.row)),
        select_closer(get_word(index + stride), to_mask(cell.row < start.row)),
    ]
}

/// Counts the further moves, up to `max_count`, of a vertical run that has reached `cell`. A cell
/// whose neighborhood equals the one two rows earlier has the same move.
#[inline(always)]
fn measure_vertical_run(
    bitmaps: &LayerBitmaps,
    cell: Cell,
    is_up: bool,
    max_count: usize,
) -> usize {
    // The rule for moves changes at the start's row.
    let start_distance = cell.row.abs_diff(bitmaps.start.row);
    if start_distance < 4 {
        return 0;
    }
    let is_leaving_start = (cell.row < bitmaps.start.row) == is_up;
    let max_count = if is_leaving_start { max_count } else { max_count.min(start_distance) };

    let row_offset = if is_up { bitmaps.stride.wrapping_neg() } else { bitmaps.stride };
    let differs_from_earlier_row = |index: usize, mask: u64| {
        let earlier = index.wrapping_sub(row_offset.wrapping_mul(2));
        let (visited, odd) = (&bitmaps.cells, &bitmaps.odd);
        ((visited[index] ^ visited[earlier]) | (odd[index] ^ odd[earlier])) & mask != 0
    };
    let bit_index = cell.col % 64;
    let neighborhood = 1 << bit_index | 1 << bit_index << 1 | 1 << bit_index >> 1;
    // At the edge of a word, one neighbor is in the adjacent word.
    let adjacent_offset = match bit_index {
        0 if cell.col > 0 => usize::MAX,
        63 if cell.col / 64 + 1 < bitmaps.stride => 1,
        _ => 0,
    };
    let is_repeated = |&index: &usize| {
        index < bitmaps.cells.len()
            && !differs_from_earlier_row(index, neighborhood)
            && (adjacent_offset == 0
                || !differs_from_earlier_row(
                    index.wrapping_add(adjacent_offset),
                    1 << (63 - bit_index),
                ))
    };
    let first_index = bitmaps.cell_to_word_index(cell).wrapping_sub(row_offset);
    let indices =
        (0..max_count + 2).map(|row| first_index.wrapping_add(row_offset.wrapping_mul(row)));
    indices.take_while(is_repeated).count().saturating_sub(2)
}
