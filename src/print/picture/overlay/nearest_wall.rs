//! Finds the wall pixel that is nearest to a point.

use resvg::tiny_skia::Point;

use crate::maze::Bitmap;

/// Returns the center of the wall pixel nearest to `point`, if one is within `max_distance`.
/// Everything outside the bitmap is wall.
pub(super) fn find_nearest_wall(open: &Bitmap, point: Point, max_distance: f32) -> Option<Point> {
    let (center_row, center_column) = (point.y as isize, (point.x as usize).min(open.cols() - 1));
    let (mut nearest, mut min_squared_distance) = (None, max_distance * max_distance);
    for (first_row, row_step) in [(center_row, -1), (center_row + 1, 1)] {
        let mut row = first_row;
        loop {
            let dy = row as f32 + 0.5 - point.y;
            if dy * dy >= min_squared_distance {
                break;
            }
            let columns = match usize::try_from(row) {
                Ok(row) if row < open.rows() => {
                    find_walls_in_row(open.row(row), center_column, max_distance as usize + 1)
                }
                _ => [center_column as isize; 2],
            };
            for col in columns {
                let dx = col as f32 + 0.5 - point.x;
                if dx * dx + dy * dy < min_squared_distance {
                    min_squared_distance = dx * dx + dy * dy;
                    nearest = Some(Point::from_xy(point.x + dx, point.y + dy));
                }
            }
            row += row_step;
        }
    }
    nearest
}

/// Returns the columns of the nearest zero bits at or before `col`, and at or after it. A column
/// that is more than `max_distance` away means that there is none on that side.
#[inline]
fn find_walls_in_row(words: &[u64], col: usize, max_distance: usize) -> [isize; 2] {
    let get_walls = |index: usize| words.get(index).map_or(u64::MAX, |word| !word);
    let (center_index, bit_index, max_word_count) = (col / 64, col % 64, max_distance / 64 + 2);

    let (mut index, mut walls) =
        (center_index, get_walls(center_index) & u64::MAX >> (63 - bit_index));
    while walls == 0 && index > 0 && center_index - index < max_word_count {
        index -= 1;
        walls = get_walls(index);
    }
    let left = (64 * index + 63) as isize - walls.leading_zeros() as isize;

    let (mut index, mut walls) = (center_index, get_walls(center_index) & u64::MAX << bit_index);
    while walls == 0 && index - center_index < max_word_count {
        index += 1;
        walls = get_walls(index);
    }
    [left, (64 * index) as isize + walls.trailing_zeros() as isize]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::maze::Cell;
    use crate::testing::create_seeded_config;

    proptest! {
        #![proptest_config(create_seeded_config(64))]

        #[test]
        fn distance_matches_an_exhaustive_search(
            walls in prop::collection::vec((0..150_usize, 0..192_usize), 0..6),
            (x, y) in (0.0..192.0_f32, 0.0..150.0_f32),
            max_distance in 1.0..90.0_f32,
        ) {
            let open = Bitmap::from_fn(150, 192, |cell| !walls.contains(&(cell.row, cell.col))).unwrap();
            let point = Point::from_xy(x, y);
            let expected = (-1..=150_isize)
                .flat_map(|row| (-1..=192_isize).map(move |col| (row, col)))
                .filter(|&(row, col)| !open.get(Cell::new(row as usize, col as usize)))
                .map(|(row, col)| point.distance(Point::from_xy(col as f32 + 0.5, row as f32 + 0.5)))
                .fold(max_distance, f32::min);
            let nearest = find_nearest_wall(&open, point, max_distance);
            let distance = nearest.map_or(max_distance, |wall| point.distance(wall));
            prop_assert!((distance - expected).abs() < 1e-3, "{distance} != {expected}");
        }
    }
}
