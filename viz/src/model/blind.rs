//! A blind test: the panels are shuffled and say nothing until one is picked.

use std::hash::{BuildHasher, RandomState};

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

#[derive(Clone, Debug)]
pub(crate) struct Blind {
    /// The contender in each panel.
    pub order: Vec<usize>,
    /// The panel that was picked.
    pub pick: Option<usize>,
}

impl Blind {
    /// The contender in the panel that was picked.
    pub(crate) fn picked(&self) -> Option<usize> {
        self.pick.map(|panel| self.order[panel])
    }

    /// With no seed, the order is one that no earlier test gives away.
    pub(crate) fn new(contenders: usize, seed: Option<u64>) -> Self {
        let seed = seed.unwrap_or_else(|| RandomState::new().hash_one(()));
        let mut order: Vec<usize> = (0..contenders).collect();
        order.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        Self { order, pick: None }
    }
}
