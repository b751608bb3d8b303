//! Checks the word-parallel and run-based kernels against naive implementations.

use super::components::{Components, Connectivity};
use super::morphology::Kernel;
use crate::maze::{Bitmap, Cell};

/// Returns pseudorandom masks whose widths are on both sides of word boundaries.
fn list_masks() -> impl Iterator<Item = Bitmap> {
    let sizes = [(1, 1), (9, 63), (7, 64), (12, 65), (5, 130)];
    let cases = sizes.into_iter().flat_map(|size| [3, 45, 70].map(|percent| (size, percent)));
    cases.map(|((row_count, col_count), percent)| {
        let mut state = col_count as u64;
        let is_set = |_| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 33) % 100 < percent
        };
        Bitmap::from_fn(row_count, col_count, is_set).unwrap()
    })
}

fn list_pixels(mask: &Bitmap) -> Vec<Cell> {
    mask.to_cell_set().unwrap().iter().collect()
}

fn measure_chebyshev_distance(first: Cell, second: Cell) -> usize {
    first.row.abs_diff(second.row).max(first.col.abs_diff(second.col))
}

#[test]
fn square_dilation_matches_a_naive_one() {
    for (mask, radius) in list_masks().zip([0, 1, 2, 5, 14, 70].into_iter().cycle()) {
        let pixels = list_pixels(&mask);
        let is_covered =
            |pixel| pixels.iter().any(|&other| measure_chebyshev_distance(pixel, other) <= radius);
        let expected = Bitmap::from_fn(mask.rows(), mask.cols(), is_covered).unwrap();
        assert_eq!(mask.dilate(Kernel::Square(radius)).unwrap(), expected, "radius {radius}");
    }
}

#[test]
fn padding_translates_every_pixel_and_cropping_restores_it() {
    for (mask, width) in list_masks().zip([1, 63, 64, 65].into_iter().cycle()) {
        let padded = mask.pad(width as isize).unwrap();
        let translate = |pixel: Cell| Cell::new(pixel.row + width, pixel.col + width);
        assert_eq!(
            list_pixels(&padded),
            Vec::from_iter(list_pixels(&mask).into_iter().map(translate))
        );
        assert_eq!(padded.pad(-(width as isize)).unwrap(), mask);
    }
}

#[test]
fn components_match_a_flood_fill() {
    for mask in list_masks() {
        for connectivity in [Connectivity::Four, Connectivity::Eight] {
            let is_adjacent = |first: Cell, second: Cell| match connectivity {
                Connectivity::Four => first.manhattan_distance(second) == 1,
                Connectivity::Eight => measure_chebyshev_distance(first, second) == 1,
            };
            let components = Components::new(&mask, connectivity).unwrap();
            let mut remaining = list_pixels(&mask);
            for component in &components.list {
                let mut expected = vec![remaining.remove(0)];
                let mut index = 0;
                while let Some(&pixel) = expected.get(index) {
                    expected.extend(remaining.extract_if(.., |other| is_adjacent(pixel, *other)));
                    index += 1;
                }
                expected.sort_unstable();
                assert_eq!(
                    list_pixels(&components.isolate_component(component).unwrap()),
                    expected
                );
                assert_eq!(component.area, expected.len());
                assert!(expected.contains(&components.find_center(component)));
            }
            assert_eq!(remaining, []);
        }
    }
}
