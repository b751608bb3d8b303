//! The random number generator. Stored seeds depend on this arithmetic and on the order of calls.

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng as _, SeedableRng};

/// A seeded PCG generator whose output is the same on every platform and in every release.
#[derive(Clone, Debug)]
pub struct Rng(Pcg64Mcg);

impl Rng {
    /// Creates the generator for `seed`.
    pub fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }

    /// Returns a random index in `0..count`, with a bias of at most `count` / 2^64.
    #[inline]
    pub fn random_index(&mut self, count: usize) -> usize {
        ((u128::from(self.next_u64()) * count as u128) >> 64) as usize
    }

    #[inline]
    pub(super) fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Returns true with the given `probability`.
    #[inline]
    pub(super) fn random_bool(&mut self, probability: f64) -> bool {
        // x86-64 converts a signed integer to a float in one instruction.
        let mantissa = (self.next_u64() >> 11) as i64 as f64;
        mantissa < probability * (1_u64 << 53) as f64
    }
}

/// Returns the seed of maze `index` in the batch for `seed`.
///
/// Index 0 gives `seed` itself. The other seeds are pseudorandom, so that consecutive values of
/// `seed` give unrelated batches. They have 53 bits, so that JSON parsers read them exactly.
pub fn nth_seed(seed: u64, index: u64) -> u64 {
    if index == 0 {
        return seed;
    }
    let mut rng = Rng::new(seed);
    rng.0.advance(u128::from(index) << 64 | u128::from(index));
    rng.next_u64() >> 11
}
