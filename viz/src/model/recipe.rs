//! What one panel plays.

use std::sync::Arc;

use trailbench_algorithms::{Algorithm, Settings};
use trailbench_harness::{Clock, Player, Replay, Tape, View};

/// Everything that decides one panel's trails.
#[derive(Clone)]
pub(super) struct Recipe {
    pub tape: Arc<Tape>,
    pub algorithm: Algorithm,
    pub settings: Settings,
    pub clock: Clock,
    pub view: View,
    pub ships: Option<usize>,
}

impl Recipe {
    pub(super) fn replay(&self) -> Result<Replay<'_>, trailbench_harness::Error> {
        Ok(Replay::new(&self.tape, &self.algorithm, &self.settings, self.clock)?.with_view(&self.view))
    }

    pub(super) fn player(&self) -> Result<Player, trailbench_harness::Error> {
        let replay = self.replay()?;
        self.ships.map_or_else(|| Ok(replay.player()), |ships| replay.fleet_player(ships))
    }
}

impl PartialEq for Recipe {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.tape, &other.tape)
            && self.algorithm.description().name == other.algorithm.description().name
            && (&self.settings, self.clock, self.ships) == (&other.settings, other.clock, other.ships)
            && self.view.chosen() == other.view.chosen()
    }
}
