//! Random numbers that are the same on every machine.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

/// A generator of its own for each `purpose`, so that adding one use never changes another.
pub(crate) fn generator(seed: u64, purpose: &str) -> ChaCha8Rng {
    let mut key = [0; 32];
    let bytes = seed.to_le_bytes().into_iter().chain(purpose.bytes());
    key.iter_mut().zip(bytes).for_each(|(slot, byte)| *slot = byte);
    ChaCha8Rng::from_seed(key)
}

/// The `index`th of a sequence that fills 0 to 1 evenly and never falls into step with a grid.
pub(crate) fn golden_fraction(index: u64) -> f64 {
    (0.5 + index as f64 * 0.618_033_988_749_895).fract()
}
