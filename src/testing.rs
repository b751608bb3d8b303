//! Helpers for the unit tests.

use fearless_simd::Level;
use proptest::test_runner::{Config, RngSeed};

/// Returns every SIMD level that this CPU supports.
pub(crate) fn list_cpu_levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let lower_levels = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let lower_levels = [None];
    lower_levels.into_iter().flatten().chain([Level::baseline(), best]).collect()
}

/// Returns a configuration that generates the same `cases` inputs on every run.
pub(crate) fn create_seeded_config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
