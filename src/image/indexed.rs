//! An image with few colors, stored as bit planes of palette indices.

use fearless_simd::{Level, dispatch};
use image::RgbImage;

use super::color::{BLACK, ColorClass, GREEN, RED, Rgb, WHITE, composite_over_white};
use crate::maze::{Bitmap, OutOfMemory, allocate_zeroed};

/// An image with more colors than this is not exact.
const MAX_EXACT_COLOR_COUNT: usize = 8;

/// The palette of the PNG files that `convert` and `generate` write.
pub(super) const NATIVE_PALETTE: [Rgb; 4] = [BLACK, WHITE, GREEN, RED];

/// What the file format says about the meaning of the colors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Provenance {
    #[default]
    Unknown,
    /// Written by `convert` or `generate`, so the colors are those of [`NATIVE_PALETTE`].
    Native,
    /// A Netpbm file, which is the usual format of a ROS occupancy grid.
    Netpbm,
}

/// The distinct colors of an image, in order of appearance.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Palette {
    colors: Vec<Rgb>,
    has_overflowed: bool,
}

impl Palette {
    /// Returns true if the image has too many colors to be exact.
    pub(super) fn has_overflowed(&self) -> bool {
        self.has_overflowed
    }

    /// Returns the index of `color`. Past the limit, a new color is quantized to its class.
    pub(super) fn insert(&mut self, mut color: Rgb) -> u8 {
        if self.colors.len() >= MAX_EXACT_COLOR_COUNT && !self.colors.contains(&color) {
            self.has_overflowed = true;
            color = ColorClass::from_color(color).to_color();
        }
        let index = self.colors.iter().position(|&known| known == color).unwrap_or_else(|| {
            self.colors.push(color);
            self.colors.len() - 1
        });
        index as u8
    }

    /// Writes the index of each pixel. A `channel_count` of 1 to 4 is gray, gray and alpha, RGB or
    /// RGBA.
    pub(super) fn index_row(&mut self, samples: &[u8], channel_count: usize, indices: &mut [u8]) {
        match channel_count {
            1 => self.index_pixels(samples, indices, |[gray]| [gray; 3]),
            2 => self.index_pixels(samples, indices, |[gray, alpha]| {
                composite_over_white([gray, gray, gray, alpha])
            }),
            3 => self.index_pixels(samples, indices, |color| color),
            _ => self.index_pixels(samples, indices, composite_over_white),
        }
    }

    /// Makes one vectorized pass for each of the first distinct pixel values in the row.
    #[inline(always)]
    fn index_pixels<const N: usize>(
        &mut self,
        samples: &[u8],
        indices: &mut [u8],
        to_color: impl Fn([u8; N]) -> Rgb,
    ) {
        const UNASSIGNED: u8 = u8::MAX;
        let pixels = samples.as_chunks::<N>().0;
        let indices = &mut indices[..pixels.len()];
        indices.fill(UNASSIGNED);
        for _ in 0..=MAX_EXACT_COLOR_COUNT {
            let Some(first) = memchr::memchr(UNASSIGNED, indices) else { return };
            let target = pixels[first];
            let target_index = self.insert(to_color(target));
            dispatch!(Level::new(), _ => for (index, pixel) in indices[first..].iter_mut().zip(&pixels[first..]) {
                let difference = (0..N).fold(0, |bits, channel| bits | pixel[channel] ^ target[channel]);
                *index = if difference == 0 { target_index } else { *index };
            });
        }
        for (index, &pixel) in indices.iter_mut().zip(pixels) {
            if *index == UNASSIGNED {
                *index = self.insert(to_color(pixel));
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct IndexedImage {
    pub(super) palette: Palette,
    pub(super) provenance: Provenance,
    /// Plane `i` holds bit `i` of each pixel's palette index. There is at least one.
    planes: Vec<Bitmap>,
}

impl IndexedImage {
    /// Creates an image with no rows.
    pub(super) fn new(col_count: usize, provenance: Provenance) -> Result<Self, OutOfMemory> {
        let planes = vec![Bitmap::new(0, col_count)?];
        Ok(Self { palette: Palette::default(), provenance, planes })
    }

    pub(super) fn row_count(&self) -> usize {
        self.planes[0].rows()
    }

    pub(super) fn col_count(&self) -> usize {
        self.planes[0].cols()
    }

    pub(super) fn colors(&self) -> &[Rgb] {
        &self.palette.colors
    }

    pub(super) fn planes(&self) -> &[Bitmap] {
        &self.planes
    }

    /// Appends a row of palette indices, which is padded with zeros to a multiple of 64.
    pub(super) fn push_row(&mut self, indices: &[u8]) -> Result<(), OutOfMemory> {
        while self.colors().len() > 1 << self.planes.len() {
            self.planes.push(Bitmap::new(self.row_count(), self.col_count())?);
        }
        for (bit, plane) in self.planes.iter_mut().enumerate() {
            // The multiplication gathers the lowest bit of eight bytes in the top byte.
            let gather_bits = |bytes: [u8; 8]| {
                let bits = u64::from_le_bytes(bytes) >> bit & 0x0101_0101_0101_0101;
                (bits.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
            };
            let blocks = indices.as_chunks::<8>().0.as_chunks::<8>().0;
            for (word, block) in plane.push_row()?.iter_mut().zip(blocks) {
                *word = u64::from_le_bytes(block.map(gather_bits));
            }
        }
        Ok(())
    }

    /// Returns the pixels whose color satisfies `is_selected`.
    pub(super) fn build_mask(
        &self,
        is_selected: impl Fn(Rgb) -> bool,
    ) -> Result<Bitmap, OutOfMemory> {
        let mut mask = Bitmap::new(self.row_count(), self.col_count())?;
        for (index, _) in self.colors().iter().enumerate().filter(|(_, color)| is_selected(**color))
        {
            let first_plane = &self.planes[0];
            let mut matches =
                if index & 1 == 1 { first_plane.try_clone()? } else { first_plane.complement()? };
            for (bit, plane) in self.planes.iter().enumerate().skip(1) {
                let is_set = index >> bit & 1 == 1;
                matches = if is_set { matches.intersect(plane) } else { matches.subtract(plane) };
            }
            mask = mask.union(&matches);
        }
        Ok(mask)
    }

    pub(super) fn to_rgb(&self) -> Result<RgbImage, OutOfMemory> {
        let (row_count, col_count) = (self.row_count(), self.col_count());
        let mut pixels: Vec<Rgb> = allocate_zeroed(row_count * col_count)?;
        for &color in self.colors() {
            let mask = self.build_mask(|other| other == color)?;
            for (row, row_pixels) in pixels.chunks_mut(col_count).enumerate() {
                mask.runs_in_row(row).for_each(|run| row_pixels[run].fill(color));
            }
        }
        RgbImage::from_raw(col_count as u32, row_count as u32, pixels.into_flattened())
            .ok_or(OutOfMemory)
    }
}
