//! Collects the cost of each cell, at one byte a cell while every cost is a small integer.

use fearless_simd::{Level, dispatch};

use crate::maze::{OutOfMemory, Weight, Weights};

#[derive(Debug, Default)]
pub(super) struct CostMatrix {
    /// The costs so far, if all are integers from 0 to 255.
    bytes: Vec<u8>,
    /// The costs so far, otherwise.
    weights: Vec<Weight>,
    /// If not empty, each cost is an index into this. Index 1 is the weight 1.
    palette: Vec<Weight>,
}

impl CostMatrix {
    /// For cells whose weights are 1 or among `weights`, which need not be integers.
    pub(super) fn with_palette(weights: impl Iterator<Item = Weight>) -> Self {
        let palette: Vec<Weight> = [Weight::ONE; 2].into_iter().chain(weights).collect();
        if palette.len() <= 256 { Self { palette, ..Self::default() } } else { Self::default() }
    }

    /// The number that stands for `weight` in a row of costs. For the weight 1 it is 1.
    pub(super) fn encode_weight(&self, weight: Weight) -> f64 {
        self.palette
            .iter()
            .rposition(|&entry| entry == weight)
            .map_or(weight.get(), |index| index as f64)
    }

    /// Appends a row of `costs` that are all valid weights.
    pub(super) fn push_row(&mut self, costs: &[f64]) -> Result<(), OutOfMemory> {
        if self.weights.is_empty() && self.push_bytes(costs)? {
            return Ok(());
        }
        let bytes = std::mem::take(&mut self.bytes);
        self.weights.try_reserve(bytes.len() + costs.len())?;
        self.weights.extend(bytes.iter().map(|&byte| to_weight(byte.into())));
        self.weights.extend(costs.iter().map(|&cost| to_weight(cost)));
        Ok(())
    }

    /// Returns false, and appends nothing, if one of `costs` does not fit in a byte.
    fn push_bytes(&mut self, costs: &[f64]) -> Result<bool, OutOfMemory> {
        /// Adding this rounds to an integer and leaves it in the low bits; unlike `as`, it vectorizes.
        const ROUNDING_BIAS: f64 = (1_u64 << 52) as f64;
        let old_length = self.bytes.len();
        self.bytes.try_reserve(costs.len())?;
        self.bytes.resize(old_length + costs.len(), 0);
        let bytes = &mut self.bytes[old_length..];
        let is_exact = dispatch!(Level::new(), _ => {
            let mut mismatches = 0;
            for (byte, &cost) in bytes.iter_mut().zip(costs) {
                let biased = cost + ROUNDING_BIAS;
                *byte = biased.to_bits() as u8;
                mismatches |= u64::from((biased - ROUNDING_BIAS != cost) | (cost > 255.0));
            }
            mismatches == 0
        });
        if !is_exact {
            self.bytes.truncate(old_length);
        }
        Ok(is_exact)
    }

    /// Exchanges rows and columns. The rows so far have `row_length` costs each.
    pub(super) fn transposed(self, row_length: usize) -> Result<Self, OutOfMemory> {
        Ok(Self {
            bytes: transpose(&self.bytes, row_length)?,
            weights: transpose(&self.weights, row_length)?,
            palette: self.palette,
        })
    }

    pub(super) fn into_weights(self) -> Weights {
        if !self.palette.is_empty() {
            let get_weight = |code: usize| self.palette.get(code).copied().unwrap_or(Weight::ONE);
            Weights::from_codes(self.bytes, std::array::from_fn(get_weight))
        } else if self.weights.is_empty() {
            // Only the codes that may occur count toward the range of the weights.
            let (min, max) = self
                .bytes
                .iter()
                .fold((u8::MAX, 0), |(min, max), &byte| (min.min(byte), max.max(byte)));
            let get_weight = |code: usize| to_weight((code as u8).max(min).min(max).into());
            Weights::from_codes(self.bytes, std::array::from_fn(get_weight))
        } else {
            Weights::from_values(self.weights)
        }
    }
}

fn to_weight(cost: f64) -> Weight {
    Weight::new(cost).unwrap_or(Weight::ONE)
}

fn transpose<T: Copy>(values: &[T], row_length: usize) -> Result<Vec<T>, OutOfMemory> {
    let mut transposed = Vec::new();
    transposed.try_reserve_exact(values.len())?;
    for column in 0..row_length {
        transposed.extend(values.iter().skip(column).step_by(row_length));
    }
    Ok(transposed)
}
