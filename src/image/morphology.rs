//! Set operations, binary morphology and measurements on masks, 64 pixels at a time.

use fearless_simd::{Level, dispatch};

use crate::maze::{Bitmap, Cell, OutOfMemory};

/// A shift in rows and columns.
type Offset = (isize, isize);

/// A structuring element.
#[derive(Clone, Copy)]
pub(super) enum Kernel {
    /// An octagon that approximates a disk of this radius.
    Disk(usize),
    /// A square with sides of `2 * radius + 1`.
    Square(usize),
}

impl Kernel {
    /// Returns the direction and half-length of each line whose Minkowski sum is the kernel.
    fn decompose(self) -> [(Offset, usize); 4] {
        let (straight, diagonal) = match self {
            Self::Disk(radius) => (radius - 2 * (radius * 3 / 10), radius * 3 / 10),
            Self::Square(radius) => (radius, 0),
        };
        [((0, 1), straight), ((1, 0), straight), ((1, 1), diagonal), ((1, -1), diagonal)]
    }
}

impl Bitmap {
    pub(super) fn complement(&self) -> Result<Self, OutOfMemory> {
        let mut copy = self.try_clone()?;
        copy.invert();
        Ok(copy)
    }

    pub(super) fn intersect(mut self, other: &Self) -> Self {
        self.combine(other, |word, other_word| word & other_word);
        self
    }

    pub(super) fn union(mut self, other: &Self) -> Self {
        self.combine(other, |word, other_word| word | other_word);
        self
    }

    pub(super) fn subtract(mut self, other: &Self) -> Self {
        self.combine(other, |word, other_word| word & !other_word);
        self
    }

    /// Adds `width` clear pixels on every side. A negative `width` crops.
    pub(super) fn pad(&self, width: isize) -> Result<Self, OutOfMemory> {
        let resize = |count: usize| count.saturating_add_signed(2 * width);
        let mut padded = Self::new(resize(self.rows()), resize(self.cols()))?;
        for row in 0..padded.rows() {
            padded.add_translated_row(row, self, (width, width));
        }
        Ok(padded)
    }

    /// Adds to `row` the pixels that `source` has there after a translation.
    #[inline(always)]
    fn add_translated_row(&mut self, row: usize, source: &Self, (row_offset, col_offset): Offset) {
        let source_row = row.checked_add_signed(-row_offset).filter(|&row| row < source.rows());
        let Some(source_words) = source_row.map(|row| source.row(row)) else { return };
        if source_words.iter().fold(0, |bits, word| bits | word) == 0 {
            return;
        }
        let word_offset = (-col_offset).div_euclid(64);
        let bit_offset = (-col_offset).rem_euclid(64) as u32;
        let padding_bit_count = self.stride() * 64 - self.cols();
        let words = self.row_mut(row);
        // Each word takes its low bits from one source word, and its high bits from the next.
        for (offset, is_low) in [(word_offset, true), (word_offset + 1, false)] {
            let targets = words.get_mut((-offset).max(0) as usize..).unwrap_or_default();
            let sources = source_words.get(offset.max(0) as usize..).unwrap_or_default();
            let pairs = targets.iter_mut().zip(sources);
            if is_low {
                pairs.for_each(|(target, word)| *target |= word >> bit_offset);
            } else if bit_offset > 0 {
                pairs.for_each(|(target, word)| *target |= word << (64 - bit_offset));
            }
        }
        if let Some(last) = words.last_mut() {
            *last &= u64::MAX >> padding_bit_count;
        }
    }

    /// Sets this mask to the union of `source` and its translations by `offset` and its negative.
    fn assign_dilated(&mut self, source: &Self, (row_offset, col_offset): Offset) {
        dispatch!(Level::new(), _ => for row in 0..source.rows() {
            self.row_mut(row).copy_from_slice(source.row(row));
            self.add_translated_row(row, source, (row_offset, col_offset));
            self.add_translated_row(row, source, (-row_offset, -col_offset));
        });
    }

    /// Takes time logarithmic in the kernel's radius, because each pass triples a line's length.
    pub(super) fn dilate(&self, kernel: Kernel) -> Result<Self, OutOfMemory> {
        let (mut dilated, mut previous) = (self.try_clone()?, Self::new(self.rows(), self.cols())?);
        for ((row_step, col_step), half_length) in kernel.decompose() {
            let mut covered = 0;
            while covered < half_length {
                let shift = (2 * covered + 1).min(half_length - covered) as isize;
                std::mem::swap(&mut dilated, &mut previous);
                dilated.assign_dilated(&previous, (row_step * shift, col_step * shift));
                covered += shift as usize;
            }
        }
        Ok(dilated)
    }

    /// Pixels beyond the edge count as set.
    pub(super) fn erode(&self, kernel: Kernel) -> Result<Self, OutOfMemory> {
        let mut eroded = self.complement()?.dilate(kernel)?;
        eroded.invert();
        Ok(eroded)
    }

    /// The morphological opening: removes every part that `kernel` does not fit into.
    pub(super) fn remove_narrow_parts(&self, kernel: Kernel) -> Result<Self, OutOfMemory> {
        self.erode(kernel)?.dilate(kernel)
    }

    /// Returns the lengths of the gaps between the runs of `row`.
    pub(super) fn gaps_in_row(&self, row: usize) -> impl Iterator<Item = usize> {
        let mut previous_end = None;
        self.runs_in_row(row)
            .filter_map(move |run| Some(run.start - previous_end.replace(run.end)?))
    }

    /// Estimates the width of the gaps between set pixels. A gap along a corridor or at an angle to
    /// it exceeds its width, so this is the 30th percentile.
    pub(super) fn estimate_gap_width(&self) -> Result<Option<usize>, OutOfMemory> {
        let mut gaps = Vec::new();
        for mask in [self, &self.transposed()?] {
            for row in (0..mask.rows()).step_by(mask.rows() / 200 + 1) {
                gaps.extend(mask.gaps_in_row(row));
            }
        }
        gaps.sort_unstable();
        // Noise inside thick walls makes many tiny gaps, which are a tiny part of the total length.
        let mut noise_budget = gaps.iter().sum::<usize>() / 20;
        let smallest_real_gap = gaps.iter().find(|&&gap| {
            noise_budget = noise_budget.saturating_sub(gap);
            noise_budget == 0
        });
        let max_noise =
            smallest_real_gap.map_or(0, |gap| gap / 4).min(self.rows().max(self.cols()) / 200);
        let gaps = &gaps[gaps.partition_point(|&gap| gap <= max_noise)..];
        Ok(gaps.get(gaps.len() * 3 / 10).copied())
    }

    /// Returns the set pixel that is nearest to `pixel`, within `radius` rows and columns.
    pub(super) fn find_nearest(&self, pixel: Cell, radius: usize) -> Option<Cell> {
        let end_row = pixel.row.saturating_add(radius + 1).min(self.rows());
        let nearest_in_runs = (pixel.row.saturating_sub(radius)..end_row).flat_map(|row| {
            self.runs_in_row(row)
                .map(move |run| Cell::new(row, pixel.col.clamp(run.start, run.end - 1)))
        });
        nearest_in_runs.filter(|other| other.col.abs_diff(pixel.col) <= radius).min_by_key(
            |other| {
                (
                    other.row.abs_diff(pixel.row).pow(2) + other.col.abs_diff(pixel.col).pow(2),
                    *other,
                )
            },
        )
    }

    pub(super) fn compute_centroid(&self) -> Option<Cell> {
        let (mut area, mut row_sum, mut col_sum) = (0, 0, 0);
        for row in 0..self.rows() {
            for run in self.runs_in_row(row) {
                area += run.len();
                row_sum += row * run.len();
                col_sum += run.start.midpoint(run.end) * run.len();
            }
        }
        Some(Cell::new(row_sum.checked_div(area)?, col_sum / area))
    }
}
