//! Whole-tape figures and costs, worked out beside the window so that it never waits for them.

use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread;
use std::time::Duration;

use trailbench_harness::{Metric, Metrics, Replay, Timing, leaders};

use super::recipe::Recipe;

/// While a slider is dragged, each set of settings is gone again before this.
const SETTLING: Duration = Duration::from_millis(150);
const BETWEEN_TIMINGS: Duration = Duration::from_secs(2);

#[derive(Clone, Debug, Default)]
pub(crate) struct Score {
    pub cost: Option<Timing>,
    pub whole_tape: Option<Metrics>,
    /// The faults on which it leads or ties over the whole tape, once all contenders are scored.
    pub leads: Vec<Metric>,
}

type Board = Mutex<Vec<Score>>;

/// A score for each recipe. Dropping this calls the work off.
#[derive(Default)]
pub(super) struct Scores(Arc<Board>);

impl Scores {
    pub(super) fn in_background(recipes: Vec<Recipe>) -> Self {
        let scores = Self::default();
        let board = Arc::downgrade(&scores.0);
        thread::spawn(move || {
            thread::sleep(SETTLING);
            let replays = replays(&recipes);
            time(&replays, &board);
            score(&replays, &board);
            while board.strong_count() > 0 {
                thread::sleep(BETWEEN_TIMINGS);
                time(&replays, &board);
            }
        });
        scores
    }

    pub(super) fn at_once(recipes: &[Recipe], whole_tape: bool) -> Self {
        let scores = Self::default();
        let replays = replays(recipes);
        time(&replays, &Arc::downgrade(&scores.0));
        if whole_tape {
            score(&replays, &Arc::downgrade(&scores.0));
        }
        scores
    }

    pub(super) fn get(&self, index: usize) -> Score {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get(index).cloned().unwrap_or_default()
    }
}

/// The stage has a player for each recipe, so none of them fails.
fn replays(recipes: &[Recipe]) -> Vec<Replay<'_>> {
    recipes.iter().flat_map(Recipe::replay).collect()
}

fn time(replays: &[Replay], board: &Weak<Board>) {
    if board.strong_count() > 0 {
        for (index, timing) in Replay::time_in_turns(replays).into_iter().enumerate() {
            post(board, index, |score| score.cost = Some(timing));
        }
    }
}

fn score(replays: &[Replay], board: &Weak<Board>) {
    let mut ranked: Vec<(usize, Metrics)> = Vec::new();
    for (index, replay) in replays.iter().enumerate() {
        let Some(metrics) = replay.score(|| board.strong_count() > 0) else { return };
        ranked.extend(metrics.unranked_because().is_none().then(|| (index, metrics.clone())));
        post(board, index, |score| score.whole_tape = Some(metrics));
    }
    // One contender alone leads nothing.
    for &fault in Metric::FAULTS.iter().filter(|_| ranked.len() > 1) {
        let figures: Vec<Option<f64>> = ranked.iter().map(|(_, all)| all.times_threshold(fault)).collect();
        for place in leaders(&figures) {
            post(board, ranked[place].0, |score| score.leads.push(fault));
        }
    }
}

fn post(board: &Weak<Board>, index: usize, change: impl FnOnce(&mut Score)) {
    if let Some(board) = board.upgrade() {
        let mut scores = board.lock().unwrap_or_else(PoisonError::into_inner);
        if scores.len() <= index {
            scores.resize_with(index + 1, Score::default);
        }
        change(&mut scores[index]);
    }
}
