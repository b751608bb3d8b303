//! Separates foreground from background, under uneven illumination.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use image::RgbImage;

use crate::image::Polarity;
use crate::maze::{Bitmap, OutOfMemory, allocate_zeroed};

/// The number of blocks along the long side in which the background is measured.
const BLOCK_COUNT: usize = 48;
/// The radius in blocks of the largest foreground area that is not mistaken for a shadow.
const CLOSING_RADIUS: usize = 3;
/// A block below this fraction of the brightest background is a table top or thick wall.
const MIN_BACKGROUND_FRACTION: f32 = 0.45;

type Histogram = [usize; 256];

/// Each pixel's intensity relative to the local background, which is 255.
pub(super) struct IntensityImage {
    intensities: Vec<u8>,
    col_count: usize,
    histogram: Histogram,
}

impl IntensityImage {
    /// A pixel's intensity is that of its darkest channel, so that walls of any color have contrast.
    /// For light walls, the image is inverted first.
    pub(super) fn new(image: &RgbImage, polarity: Polarity) -> Result<Self, OutOfMemory> {
        let (col_count, pixels) = (image.width() as usize, image.as_chunks::<3>().0);
        let mut intensities: Vec<u8> = allocate_zeroed(pixels.len())?;
        let inversion = if polarity == Polarity::Dark { 0 } else { 255 };
        dispatch!(Level::new(), _ => {
            for (intensity, [red, green, blue]) in intensities.iter_mut().zip(pixels) {
                *intensity = (red ^ inversion).min(green ^ inversion).min(blue ^ inversion);
            }
            normalize_illumination(&mut intensities, col_count);
        });
        let mut histogram = [0; 256];
        for &intensity in intensities.iter().step_by((intensities.len() >> 20) | 1) {
            histogram[usize::from(intensity)] += 1;
        }
        Ok(Self { intensities, col_count, histogram })
    }

    /// Returns Otsu's threshold, and the mean intensity above it.
    pub(super) fn find_threshold_range(&self) -> Range<usize> {
        find_otsu_range(&self.histogram)
    }

    /// Like [`Self::find_threshold_range`], but splits the foreground into strong and faint lines.
    pub(super) fn find_dark_threshold_range(&self) -> Range<usize> {
        let mut histogram = self.histogram;
        histogram[self.find_threshold_range().start + 1..].fill(0);
        find_otsu_range(&histogram)
    }

    /// Returns the pixels whose intensity is at most `threshold`.
    pub(super) fn build_foreground(&self, threshold: u8) -> Result<Bitmap, OutOfMemory> {
        Bitmap::from_pixels(&self.intensities, self.col_count, |&intensity| intensity <= threshold)
    }
}

/// Divides each intensity by the background, which is interpolated bilinearly between blocks.
#[inline(always)]
fn normalize_illumination(intensities: &mut [u8], col_count: usize) {
    let block_size = col_count.max(intensities.len() / col_count).div_ceil(BLOCK_COUNT).max(4);
    let block_col_count = col_count.div_ceil(block_size);
    let background = estimate_background(intensities, col_count, block_size);
    let max_background = f32::from(background.iter().copied().max().unwrap_or(0).max(1));
    let min_background = MIN_BACKGROUND_FRACTION * max_background;
    let to_gain = |&level: &u8| {
        let level = f32::from(level);
        255.0 / if level < min_background { 2.0 * min_background } else { level }
    };
    let block_gains: Vec<f32> = background.iter().map(to_gain).collect();

    // Returns the blocks before and after `coordinate`, and the weight of the second.
    let find_blocks = |coordinate: usize, count: usize| {
        let position = (coordinate as f32 + 0.5) / block_size as f32 - 0.5;
        let position = position.clamp(0.0, (count - 1) as f32);
        (position as usize, (position as usize + 1).min(count - 1), position.fract())
    };
    let col_blocks: Vec<_> = (0..col_count).map(|col| find_blocks(col, block_col_count)).collect();
    let interpolate_row = |gains: &[f32]| {
        let interpolate = |&(left, right, weight): &(usize, usize, f32)| {
            gains[left] + (gains[right] - gains[left]) * weight
        };
        col_blocks.iter().map(interpolate).collect()
    };
    let row_gains: Vec<Vec<f32>> =
        block_gains.chunks(block_col_count).map(interpolate_row).collect();
    for (row, intensities) in intensities.chunks_mut(col_count).enumerate() {
        let (above, below, weight) = find_blocks(row, row_gains.len());
        let gains = row_gains[above].iter().zip(&row_gains[below]);
        for (intensity, (upper, lower)) in intensities.iter_mut().zip(gains) {
            let normalized =
                (f32::from(*intensity) * (upper + (lower - upper) * weight)).min(255.0);
            // Adding 2^23 leaves the integer part in the low bits. Unlike a cast, it vectorizes.
            *intensity = (normalized + 8_388_608.0).to_bits() as u8;
        }
    }
}

/// Returns the grayscale closing of the maximum intensity of each block, in row-major order.
#[inline(always)]
fn estimate_background(intensities: &[u8], col_count: usize, block_size: usize) -> Vec<u8> {
    let mut levels: Vec<u8> = Vec::new();
    for band in intensities.chunks(block_size * col_count) {
        let mut col_maxima = vec![0; col_count];
        for row in band.chunks(col_count) {
            col_maxima.iter_mut().zip(row).for_each(|(max, &intensity)| *max = intensity.max(*max));
        }
        levels.extend(col_maxima.chunks(block_size).filter_map(|block| block.iter().max()));
    }
    let block_col_count = col_count.div_ceil(block_size);
    let block_row_count = levels.len() / block_col_count;
    let get_window = |index: usize, count: usize| {
        index.saturating_sub(CLOSING_RADIUS)..(index + CLOSING_RADIUS + 1).min(count)
    };
    for select in [u8::max, u8::min] {
        let filter_block = |index: usize| {
            let cols = get_window(index % block_col_count, block_col_count);
            get_window(index / block_col_count, block_row_count)
                .flat_map(|row| &levels[row * block_col_count..][cols.clone()])
                .copied()
                .fold(levels[index], select)
        };
        levels = (0..levels.len()).map(filter_block).collect();
    }
    levels
}

/// Returns Otsu's threshold, in the middle of any that tie, and the mean intensity above it.
fn find_otsu_range(histogram: &Histogram) -> Range<usize> {
    let compute_count_and_mean = |intensities: Range<usize>| {
        let count = histogram[intensities.clone()].iter().sum::<usize>() as f64;
        let sum: f64 = intensities.map(|intensity| (intensity * histogram[intensity]) as f64).sum();
        (count, sum / count.max(1.0))
    };
    let compute_variance = |threshold: &usize| {
        let (low_count, low_mean) = compute_count_and_mean(0..threshold + 1);
        let (high_count, high_mean) = compute_count_and_mean(threshold + 1..256);
        (low_count * high_count * (high_mean - low_mean).powi(2)) as u128
    };
    let highest = (0..255).max_by_key(compute_variance).unwrap_or(0);
    let lowest = (0..255).rev().max_by_key(compute_variance).unwrap_or(0);
    let threshold = lowest.midpoint(highest);
    threshold..(compute_count_and_mean(threshold + 1..256).1 as usize).max(threshold)
}
