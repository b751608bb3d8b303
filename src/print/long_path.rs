//! Formats the cells of a long path in bulk.

use std::io::{self, Write};

use super::buffer::{FormatBuffer, ITEM_BUFFER_SIZE, Item};
use crate::maze::Route;
use crate::notation::Notation;

/// A shorter path does not pay for the allocation of a [`FormatBuffer`].
pub(super) const MIN_STEP_COUNT: usize = 64;
/// The shortest run of equal moves for which it pays to format a constant coordinate only once.
const MIN_CACHED_RUN_LENGTH: usize = 8;
/// The maximum length of a prefix, a coordinate and a comma.
const MAX_HEAD_LENGTH: usize = 32;

/// Writes each cell of `route` after the start in `notation`, between `prefix` and `suffix`.
pub(super) fn write_route_cells<const PREFIX_LENGTH: usize, const SUFFIX_LENGTH: usize>(
    out: &mut impl Write,
    route: &Route,
    notation: Notation,
    prefix: &[u8; PREFIX_LENGTH],
    suffix: &[u8; SUFFIX_LENGTH],
) -> io::Result<()> {
    let mut buffer = FormatBuffer::new(out, route.steps());
    // `cell` is in `notation`, so `row` is the coordinate that is printed first.
    let mut cell = notation.show(route.start());
    for (direction, run_length) in route.runs() {
        let direction = if notation.xy { direction.transposed() } else { direction };
        if run_length < MIN_CACHED_RUN_LENGTH || direction.offset().0 != 0 {
            for _ in 0..run_length {
                cell = cell.neighbor(direction);
                buffer.write_item(
                    #[inline(always)]
                    |item| _ = item.push_bytes(prefix).push_cell(cell).push_bytes(suffix),
                )?;
            }
            continue;
        }
        let mut head = [0; ITEM_BUFFER_SIZE];
        let head_length =
            Item::new(&mut head).push_bytes(prefix).push_integer(cell.row).push_bytes(b",").len();
        for _ in 0..run_length {
            cell.col = cell.neighbor(direction).col;
            buffer.write_item(
                #[inline(always)]
                |item| {
                    item.push_truncated(&head[..MAX_HEAD_LENGTH], head_length);
                    item.push_integer(cell.col).push_bytes(suffix);
                },
            )?;
        }
    }
    buffer.flush()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::maze::{Cell, Move};
    use crate::testing::create_seeded_config;

    proptest! {
        #![proptest_config(create_seeded_config(64))]

        #[test]
        fn output_matches_the_standard_formatter(
            runs in prop::collection::vec((0..8_usize, 1..70_usize), 0..12),
            has_diagonals: bool,
            xy: bool,
            one_based: bool,
        ) {
            let direction_count = if has_diagonals { 8 } else { 4 };
            let moves: Vec<Move> = runs
                .into_iter()
                .flat_map(|(index, length)| vec![Move::EIGHT[index % direction_count]; length])
                .collect();
            let route = Route::from_moves(Cell::new(1000, 10_000), moves.into_iter()).unwrap();
            let notation = Notation { xy, one_based };
            let mut out = Vec::new();
            write_route_cells(&mut out, &route, notation, b"(", b") ").unwrap();
            let expected: String =
                route.cells().skip(1).map(|cell| format!("({}) ", notation.show(cell))).collect();
            prop_assert_eq!(String::from_utf8(out).unwrap(), expected);
        }
    }
}
