//! Tunes every algorithm by one rule, and with one budget of trials.
//!
//! The first trials are the defaults at a spread of segment budgets. Each later one is a step away
//! from the best so far: one knob turned, or the budget a little more or less. Under the rule the
//! join is a knob too, and the first trials have round ones, since a mitre's spike would hide all else.
//! A game that can mesh on the GPU tries plain joins too, which are then streamed.

use trailbench_algorithms::Settings;

use super::judge::Judge;
use super::splits::Takes;
use super::trial::{Setup, Trial};
use crate::replay::TIMED_TRAILS;
use crate::support::{Error, Progress};

/// It has more rungs than the default has trials, so an algorithm with no knob gets them all too.
const SEGMENTS: [usize; 26] =
    [4, 5, 6, 7, 8, 9, 10, 12, 14, 15, 16, 18, 20, 24, 28, 30, 32, 36, 40, 48, 56, 60, 64, 80, 96, 128];
const FIRST_SEGMENTS: [usize; 5] = [32, 16, 64, 8, 128];
const STEPS: [isize; 6] = [2, -2, 1, -1, 4, -4];
const STEPS_DOWN: [isize; 3] = [-4, -2, -1];
/// How many trials an algorithm gets before the best is looked for again.
const ROUND: usize = 3;

pub(super) fn tune(
    judge: &Judge,
    takes: &Takes,
    progress: impl Fn(Progress) + Sync,
) -> Result<Vec<Trial>, Error> {
    let profile = judge.profile;
    let mut trials = Vec::new();
    let tick = Progress::counter("tuning", profile.trials * profile.algorithms.len(), progress);
    loop {
        let mut round = Vec::new();
        for algorithm in 0..profile.algorithms.len() {
            round.extend(
                next_round(judge, &trials, algorithm)?
                    .into_iter()
                    .map(|settings| Setup { algorithm, settings }),
            );
        }
        if round.is_empty() {
            return Ok(trials);
        }
        trials.extend(profile.measure(round, takes, &tick)?);
        profile.time(&mut trials, takes, TIMED_TRAILS)?;
    }
}

/// The places of one algorithm's trials.
pub(super) fn places_of(trials: &[Trial], algorithm: usize) -> impl Iterator<Item = usize> + Clone {
    (0..trials.len()).filter(move |place| trials[*place].setup.algorithm == algorithm)
}

fn next_round(judge: &Judge, trials: &[Trial], algorithm: usize) -> Result<Vec<Settings>, Error> {
    let profile = judge.profile;
    let is_free = |key: &str| profile.look.chosen().all(|(decided, _)| decided != key);
    let with_segments = |settings: &Settings, segments: usize| {
        let mut settings = settings.clone();
        is_free(Settings::SEGMENTS.key).then(|| settings.set(&Settings::SEGMENTS, segments)).transpose()?;
        Ok::<_, Error>(settings)
    };
    let ranked = judge.ranked(trials, places_of(trials, algorithm), &profile.priorities);
    let tries_joins = profile.follows_rule && is_free(Settings::JOINS.key);
    let tries_streaming =
        profile.gpu_meshing && is_free(Settings::JOINS.key) && profile.look.check_streaming().is_ok();
    let with_join = |settings: &Settings, join: &str| {
        let mut settings = settings.clone();
        match join {
            "plain" if tries_streaming => settings.set(&Settings::JOINS, join)?,
            "mitre" | "round" if tries_joins => settings.set(&Settings::JOINS, join)?,
            "mitre" => settings.unset(&Settings::JOINS),
            _ => {}
        }
        Ok::<_, Error>(settings)
    };
    let mut offers: Vec<Settings> = Vec::new();
    if ranked.is_empty() {
        // A game keeps one budget at all frame rates, so one that follows them is set for the highest.
        let description = profile.algorithms[algorithm].description();
        let own = description.at_frame_rate(&profile.look, profile.fps[profile.fps.len() - 1]).segments();
        for segments in description.has_segment_per_frame.then_some(own).into_iter().chain(FIRST_SEGMENTS) {
            // A streamed trail's segments cost the CPU little, so it gets the larger budgets.
            let join = if tries_streaming && segments > FIRST_SEGMENTS[0] { "plain" } else { "round" };
            offers.push(with_segments(&with_join(&Settings::default(), join)?, segments)?);
        }
    }
    for trial in ranked.iter().map(|place| &trials[*place]) {
        let from = &trial.setup.settings;
        let rung = SEGMENTS.partition_point(|segments| *segments < from.segments());
        let budgets = |steps: &[isize]| -> Result<Vec<Settings>, Error> {
            let budgets = steps.iter().filter_map(|step| SEGMENTS.get(rung.checked_add_signed(*step)?));
            budgets.map(|segments| with_segments(from, *segments)).collect()
        };
        let is_clean = judge.merit(trial).fault < 1.0;
        // A mitre is cheaper and seldom cleaner, so one trial of it is enough while a fault shows.
        if is_clean || ranked.len() <= FIRST_SEGMENTS.len() {
            offers.extend([with_join(from, "plain")?, with_join(from, "mitre")?, with_join(from, "round")?]);
        }
        if profile.follows_rule && is_clean {
            offers.extend(budgets(&STEPS_DOWN)?);
        } else if profile.follows_rule {
            // A knob may have removed the fault that made more segments useless.
            offers.push(with_segments(from, (2 * from.segments()).min(SEGMENTS[SEGMENTS.len() - 1]))?);
        }
        let knobs = profile.algorithms[algorithm].description().knobs.iter();
        for knob in knobs.filter(|knob| is_free(knob.setting.key)) {
            let mut turned = from.clone();
            for value in knob.values {
                turned.set(&knob.setting, value)?;
                offers.push(turned.clone());
            }
            turned.unset(&knob.setting);
            offers.push(turned);
        }
        offers.extend(budgets(&STEPS)?);
    }
    let size =
        if ranked.is_empty() { FIRST_SEGMENTS.len() } else { ROUND }.min(profile.trials - ranked.len());
    let mut round: Vec<Settings> = Vec::new();
    for offer in offers {
        let is_new =
            || !round.contains(&offer) && ranked.iter().all(|place| trials[*place].setup.settings != offer);
        if round.len() < size && is_new() {
            round.push(offer);
        }
    }
    Ok(round)
}
