//! Pictures of the measured meshes, made without a GPU.

mod clip;
mod look;
mod playlist;
mod still;

use std::ops::Range;

use rayon::prelude::*;
use trailbench_harness::internal::{Failure, listed};
use trailbench_harness::{Inputs, Metric, Results, Run};

use crate::charts::Entry;
use crate::text::candidate::is_recording;
use clip::Clip;
use look::{Look, Panel};
use playlist::Cue;
use still::Still;

/// Pictures are of the first so many, which keeps the page small whatever the study.
const MAX_PANELS: usize = 16;
/// A figure has changed if it is off by this ratio.
const CHANGED: f64 = 1.05;

pub(super) struct Pictures {
    pub look: Look,
    /// The player starts with the first two.
    pub panels: Vec<Panel>,
    pub clips: Vec<Clip>,
    /// For each of the first clips, which are the motions: a cue for each panel.
    pub cues: Vec<Vec<Cue>>,
    pub stills: Vec<Still>,
}

impl Pictures {
    pub(super) fn new<'a>(
        results: &'a Results,
        inputs: &Inputs,
        entries: &[Entry<'a>],
    ) -> Result<Self, Failure> {
        let mut shown: Vec<&Entry> = entries.iter().collect();
        // The team's own trail stands beside the best of the rest.
        shown[1..].sort_by_key(|entry| !is_recording(entry.candidate));
        shown.truncate(MAX_PANELS);
        let (playlist, cues) = playlist::playlist(results, &shown);
        let share = clip::share_of_frames(&playlist, &shown);
        let clips = playlist.into_par_iter().map(|item| Clip::new(inputs, &shown, item, share));
        let stills = shown.par_iter().filter_map(|entry| Still::new(inputs, entry).transpose());
        Ok(Self {
            look: Look::new(&inputs.study.view)?,
            panels: shown.iter().map(|entry| Panel::new(inputs, entry)).collect::<Result<_, _>>()?,
            clips: clips.collect::<Result<_, _>>()?,
            cues,
            stills: stills.collect::<Result<_, _>>()?,
        })
    }

    /// Where this algorithm's candidate is at its worst.
    pub(super) fn worst_of(&self, algorithm: &str) -> Option<&Cue> {
        self.cues.iter().flatten().find(|cue| cue.is_worst && self.panels[cue.panel].algorithm == algorithm)
    }
}

/// Names the candidates that no longer draw what stored results measured, going by the shortest tape.
pub(crate) fn caveat(results: &Results, inputs: &Inputs) -> Result<Option<String>, Failure> {
    let duration = |run: &Run| {
        results.tapes.iter().find(|tape| tape.name == run.tape).map_or(0.0, |tape| tape.duration_s)
    };
    let mut changed = Vec::new();
    for setup in results.chosen_setups().iter().take(MAX_PANELS) {
        let Some(run) = setup.runs.iter().min_by(|a, b| duration(a).total_cmp(&duration(b))) else {
            continue;
        };
        let (today, _) = inputs.footage(run)?.score()?;
        let is_alike = |metric: &Metric| {
            let [stored, today] = [&run.metrics, &today]
                .map(|all| all.get(*metric).unwrap_or(0.0).max(metric.floor().unwrap_or(0.0)));
            (CHANGED.recip()..CHANGED).contains(&(today / stored))
        };
        changed
            .extend((![Metric::Flicker, Metric::PathError].iter().all(is_alike)).then(|| setup.contender()));
    }
    let verb = if changed.len() == 1 { "gives" } else { "give" };
    let names = listed(&changed);
    Ok((!changed.is_empty()).then(|| {
        format!(
            "The pictures are drawn by this version, in which {names} no longer {verb} the stored figures."
        )
    }))
}

/// The seconds of up to `count` frames with this time as near to their middle as the tape allows.
fn seconds_around(times: &[f64], time: f64, count: usize) -> Range<f64> {
    let end = (times.partition_point(|own| *own < time) + count.div_ceil(2)).max(count).min(times.len());
    let [first, after] =
        [end.saturating_sub(count), end].map(|frame| times.get(frame).copied().unwrap_or(f64::MAX));
    first..after
}
