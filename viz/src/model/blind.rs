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
    /// An order that no earlier test gives away.
    pub(crate) fn new(contenders: usize) -> Self {
        Self::seeded(contenders, RandomState::new().hash_one(()))
    }

    /// The contender in the panel that was picked.
    pub(crate) fn picked(&self) -> Option<usize> {
        self.pick.map(|panel| self.order[panel])
    }

    pub(crate) fn seeded(contenders: usize, seed: u64) -> Self {
        let mut order: Vec<usize> = (0..contenders).collect();
        order.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        Self { order, pick: None }
    }
}
