//! A row of numbers of any type, compared with a range 64 values at a time.

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

use crate::parse::number_range::NumberRange;

/// One row of a numeric layer.
pub(crate) trait Row {
    /// Sets bit `i % 64` of `mask[i / 64]` if value `i` is in `range`, and clears it otherwise.
    /// The bits past the last value are unspecified.
    fn match_range(&self, range: NumberRange, mask: &mut [u64]);

    /// The value for a message: an `f32` has its own shortest decimal form.
    fn get_value(&self, index: usize) -> f64;

    /// Converts every value. `output` is as long as the row.
    fn copy_values(&self, output: &mut [f64]);
}

/// A primitive number type.
pub(crate) trait Number: bytemuck::Pod + PartialOrd + ToString {
    /// The least and the greatest value of this type in `range`, if there is any.
    fn convert_bounds(range: NumberRange) -> Option<(Self, Self)>;

    fn to_f64(self) -> f64;

    fn swap_bytes(self) -> Self;
}

macro_rules! impl_integers {
    ($($integer:ty),*) => {$(
        impl Number for $integer {
            fn convert_bounds(range: NumberRange) -> Option<(Self, Self)> {
                let min = range.min.ceil().max(Self::MIN as f64);
                let max = range.max.floor().min(Self::MAX as f64);
                (min <= max).then_some((min as Self, max as Self))
            }

            #[inline]
            fn to_f64(self) -> f64 {
                self as f64
            }

            #[inline]
            fn swap_bytes(self) -> Self {
                <$integer>::swap_bytes(self)
            }
        }
    )*};
}

macro_rules! impl_floats {
    ($($float:ty),*) => {$(
        impl Number for $float {
            /// Rounds the bounds, so that `0.1` matches the nearest value of this type.
            fn convert_bounds(range: NumberRange) -> Option<(Self, Self)> {
                Some((range.min as Self, range.max as Self))
            }

            #[inline]
            fn to_f64(self) -> f64 {
                self.into()
            }

            #[inline]
            fn swap_bytes(self) -> Self {
                Self::from_bits(self.to_bits().swap_bytes())
            }
        }
    )*};
}

impl_integers!(u8, i8, u16, i16, u32, i32, u64, i64);
impl_floats!(f32, f64);

impl<T: Number> Row for &[T] {
    fn match_range(&self, range: NumberRange, mask: &mut [u64]) {
        let Some((min, max)) = T::convert_bounds(range) else {
            return mask.fill(0);
        };
        let (blocks, remainder) = self.as_chunks::<64>();
        let mut last_block = [T::zeroed(); 64];
        last_block[..remainder.len()].copy_from_slice(remainder);
        dispatch!(Level::new(), simd => {
            for (word, block) in mask.iter_mut().zip(blocks) {
                *word = match_block(simd, block, min, max);
            }
            if let Some(word) = mask.get_mut(blocks.len()) {
                *word = match_block(simd, &last_block, min, max);
            }
        });
    }

    fn get_value(&self, index: usize) -> f64 {
        self[index].to_string().parse().unwrap_or(f64::NAN)
    }

    fn copy_values(&self, output: &mut [f64]) {
        dispatch!(Level::new(), _ => for (converted, value) in output.iter_mut().zip(*self) {
            *converted = value.to_f64();
        });
    }
}

#[inline(always)]
fn match_block<S: Simd, T: Number>(simd: S, block: &[T; 64], min: T, max: T) -> u64 {
    let mut flags = [0; 64];
    for (flag, value) in flags.iter_mut().zip(block) {
        *flag = if (min <= *value) & (*value <= max) { u8::MAX } else { 0 };
    }
    u8x64::load_array(simd, flags).simd_eq(u8::MAX).to_bitmask()
}
