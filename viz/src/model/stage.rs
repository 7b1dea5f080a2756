//! The players that follow from a setup.

use std::sync::Arc;

use trailbench_algorithms::{Settings, Value};
use trailbench_harness::internal::Failure;
use trailbench_harness::{Clock, Player};

use super::recipe::Recipe;
use super::scores::{Score, Scores};
use super::{Drawing, Setup};

/// A picture waits for whole-tape figures only if the tape has no more frames than this.
const FRAMES_WORTH_WAITING: usize = 20_000;

/// A player for each contender; in the fleet scene, one for the selected contender alone.
#[derive(Default)]
pub(crate) struct Stage {
    recipes: Vec<Recipe>,
    players: Vec<Player>,
    scores: Option<Scores>,
    /// Counts up whenever a player is replaced.
    pub version: u64,
}

impl Stage {
    /// Replaces the players that no longer match `setup`. After an error nothing has changed.
    pub(crate) fn follow(&mut self, setup: &Setup, is_drawing: bool) -> Result<(), Failure> {
        let clock = Clock::new(setup.study.fps, setup.pacing, setup.study.seed)?;
        let mut recipes = Vec::new();
        for (index, contender) in setup.study.contenders.iter().enumerate() {
            let mut settings = setup.study.settings_of(contender);
            if is_drawing && settings.value(&Settings::WIDTH) == Value::Auto {
                settings.set(&Settings::WIDTH, Drawing::WIDTH)?;
            }
            if setup.fleet().is_none() || index == setup.selected {
                let tape = Arc::clone(&setup.tape.tape);
                let (algorithm, view, ships) = (contender.algorithm, setup.study.view.clone(), setup.fleet());
                recipes.push(Recipe { tape, algorithm, settings, clock, view, ships });
            }
        }
        if recipes == self.recipes {
            return Ok(());
        }
        let if_changed = |(index, recipe): (usize, &Recipe)| {
            (self.recipes.get(index) != Some(recipe)).then(|| recipe.player()).transpose()
        };
        let fresh: Vec<Option<Player>> =
            recipes.iter().enumerate().map(if_changed).collect::<Result<_, _>>()?;
        let mut old = std::mem::take(&mut self.players).into_iter();
        let players = fresh.into_iter().filter_map(|fresh| fresh.or(old.next())).collect();
        *self = Self { recipes, players, scores: None, version: self.version + 1 };
        Ok(())
    }

    /// The player that the clock and the camera go by: the first, whichever is selected.
    pub(crate) fn lead(&self) -> &Player {
        &self.players[0]
    }

    pub(crate) fn player(&self, contender: usize) -> &Player {
        &self.players[contender.min(self.players.len() - 1)]
    }

    /// The contender's player, moved to this time.
    pub(crate) fn player_at(&mut self, contender: usize, time: f64) -> &mut Player {
        let index = contender.min(self.players.len() - 1);
        let player = &mut self.players[index];
        player.seek(player.frame_at(time));
        player
    }

    /// As much of the contender's score as is known yet. Asking starts the work.
    pub(crate) fn score(&mut self, contender: usize) -> Score {
        self.scores.get_or_insert_with(|| Scores::in_background(self.recipes.clone())).get(contender)
    }

    pub(crate) fn wait_for_scores(&mut self) {
        self.scores = Some(Scores::at_once(&self.recipes, self.lead().times().len() <= FRAMES_WORTH_WAITING));
    }
}
