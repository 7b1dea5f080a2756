//! The steps from a study to its results, and from a stored file to the same.

use std::path::Path;

use rayon::prelude::*;
use trailbench_algorithms::Settings;

use super::decide::Setup;
use super::results::{JodClip, Programs, Results, Run, Sweep, Tuned};
use super::run::{Inputs, Job, Variation, measure, time};
use super::spec::{Contender, Study};
use super::tune::{measure_until_lost, tune};
use crate::metrics::Metric;
use crate::replay::TIMED_TRAILS;
use crate::support::{Error, Progress, limits};

/// Fleets are timed at the game's size, up to this many trails and segments in each.
const MAX_TIMED_TRAILS: usize = 512;
const MAX_TIMED_SEGMENTS: usize = 512 * 128;
/// A tuned budget is only just enough, and may not be on other motion. So one this much larger is run too.
const MARGIN: f64 = 1.25;

impl Study {
    /// Measures every run, and decides. The inputs can play any of them again.
    pub fn compare(&self, progress: impl Fn(Progress) + Sync) -> Result<(Results, Inputs), Error> {
        self.check(&progress)?;
        let inputs = Inputs::load(self, false, &progress)?;
        Ok((inputs.run(Results::new(self.to_toml()?), &progress)?, inputs))
    }

    /// Tunes every contender on one part of the motions, and then compares them on the rest.
    pub fn recommend(&self, progress: impl Fn(Progress) + Sync) -> Result<(Results, Inputs), Error> {
        self.check(&progress)?;
        let (study, warnings) = self.with_look_of_recordings()?;
        warnings.iter().for_each(|warning| progress(Progress::Warning(warning)));
        let mut inputs = Inputs::load(&study, true, &progress)?;
        let (contenders, trials) = tune(&inputs, &progress)?;
        inputs.study.contenders = contenders;
        inputs.tuning_takes.clear();
        let tuned = Tuned {
            gpu_meshing: inputs.study.tuning.gpu_meshing,
            profile: study.to_profile()?,
            motions: inputs.motions.clone(),
            trials,
            timed_trails: study.timed_trails(),
            jod_clip: None,
            programs: Programs::default(),
        };
        let mut results =
            inputs.run(Results { tuned: Some(tuned), warnings, ..Results::new(String::new()) }, &progress)?;

        let jod_clip = if study.tuning.jod { inputs.score_first_two(&mut results)? } else { None };
        let chosen = results.chosen_setups();
        let programs =
            chosen.first().filter(|_| results.answer.choice.is_some()).map(|choice| inputs.programs(choice));
        let programs = programs.transpose()?.unwrap_or_default();
        let contenders = chosen.iter().map(|setup| inputs.contender_of(setup)).collect::<Result<_, _>>()?;
        let settings = study.view.with_fade(&study.settings);
        results.study = Study { contenders, settings, sweeps: Default::default(), ..study }.to_toml()?;
        results.tuned = results.tuned.map(|tuned| Tuned { jod_clip, programs, ..tuned });
        Ok((results, inputs))
    }

    fn check(&self, progress: &impl Fn(Progress)) -> Result<(), Error> {
        self.goal
            .warnings()
            .chain(self.notes.clone())
            .for_each(|warning| progress(Progress::Warning(&warning)));
        let tapes = self.tapes.len().max(self.recordings.len());
        match self.variations(&[])?.len() * tapes * self.rates().count() * self.contenders.len() {
            0 => Err(Error::new("a study needs at least one tape and one contender")),
            runs if runs > limits::RUNS => Err(too_many(runs)),
            _ => Ok(()),
        }
    }

    fn timed_trails(&self) -> usize {
        let max = MAX_TIMED_TRAILS.min(MAX_TIMED_SEGMENTS / self.settings.segments());
        self.goal.trails.min(max).max(TIMED_TRAILS)
    }
}

fn too_many(runs: usize) -> Error {
    error!("the study has {runs} runs, over the limit of {}", limits::RUNS)
}

impl Inputs {
    /// Fills in `results`.
    fn run(&self, mut results: Results, progress: &(impl Fn(Progress) + Sync)) -> Result<Results, Error> {
        let study = &self.study;
        let recorded = self.measure_recordings()?;
        // Each recording's own budget joins the sweep, so that the algorithms meet it on equal terms.
        let variations = study.variations(&recorded.iter().map(|run| run.segments).collect::<Vec<_>>())?;
        let (jobs, mut runs) = measure_until_lost(self.jobs(&variations)?, &study.goal, progress);
        time(&jobs, &mut runs, study.timed_trails(), progress);
        for (job, run) in jobs.iter().zip(runs) {
            if job.is_round { &mut results.round_runs } else { &mut results.runs }.push(run);
        }
        let baselines = results.runs.partition_point(|run| run.sweep == Sweep::Baseline);
        results.runs.splice(baselines..baselines, recorded);
        results.name = study.name.clone();
        results.tapes = self.tapes.clone();
        results.goal = study.goal.clone();
        results.settings =
            study.settings.chosen().map(|(key, value)| (key.to_owned(), value.clone())).collect();
        results.answer = results.decide();
        results.answer_runs = measure("sweeping", &self.jobs_of_answer(&results, &variations)?, progress);
        Ok(results)
    }

    fn jobs(&self, variations: &[Variation]) -> Result<Vec<Job<'_>>, Error> {
        let study = &self.study;
        let mut plans: Vec<(&[Contender], Variation)> = variations
            .iter()
            .filter(|own| !(study.sweeps.answer_only && own.is_for_leaders()))
            .map(|own| (&study.contenders[..], own.clone()))
            .collect();
        if !self.motions.is_empty() && !study.settings.has(&Settings::SEGMENTS) {
            let larger = |own: &Contender| {
                Variation::budget((MARGIN * own.settings.segments() as f64).ceil().min(128.0))
            };
            let margins = study.contenders.chunks(1).map(|own| (own, larger(&own[0])));
            plans.extend(margins.filter(|(_, margin)| !variations.contains(margin)));
        }
        let mut jobs = Vec::new();
        let mut frames = 0.0;
        for (contenders, variation) in plans {
            let tries_joins = match &variation {
                Variation::Setting(setting, _) => ![Settings::MAPPING, Settings::JOINS].contains(setting),
                other => *other == Variation::Baseline,
            };
            for job in self.plan(&self.takes, contenders, &variation)? {
                frames += job.take.tape.frame_count(job.replay.clock)?;
                // A tuned join may not hold on other motion either.
                let is_tuned = !self.motions.is_empty() && !study.settings.has(&Settings::JOINS);
                let is_open = study.sweeps.round_joins
                    && !study.contender(&job.contender)?.settings.has(&Settings::JOINS);
                let round = job.rounded().filter(|_| tries_joins && (is_tuned || is_open));
                jobs.extend(std::iter::once(job).chain(round));
            }
            ensure!(
                frames <= limits::FRAMES_PER_STUDY,
                "the study has more than the limit of {:e} frames; use shorter tapes or fewer sweeps",
                limits::FRAMES_PER_STUDY
            );
            if jobs.len() > 2 * limits::RUNS {
                return Err(too_many(jobs.len()));
            }
        }
        Ok(jobs)
    }

    /// The sweeps again, round the answer's own set-ups: every sweep for its first two, and those of a setting for all.
    fn jobs_of_answer(&self, results: &Results, variations: &[Variation]) -> Result<Vec<Job<'_>>, Error> {
        let mut jobs = Vec::new();
        for (place, setup) in results.chosen_setups().iter().enumerate() {
            let mut contender = [self.contender_of(setup)?];
            // A budget that follows the frame rate or the lifetime goes on doing so.
            let own = &self.study.contender(setup.contender())?.settings;
            if setup.runs.iter().all(|run| run.sweep == Sweep::Baseline) && !own.has(&Settings::SEGMENTS) {
                contender[0].settings.unset(&Settings::SEGMENTS);
            }
            let is_wanted =
                |own: &&Variation| !own.sweep().is_on_a_line() && (place < 2 || !own.is_for_leaders());
            for variation in variations.iter().filter(is_wanted) {
                let mut own = self.plan(&self.takes, &contender, variation)?;
                own.retain(|job| {
                    results.answer.tapes.contains(&job.take.tape.name) && !job.is_among(results)
                });
                jobs.extend(own);
            }
        }
        Ok(jobs)
    }

    /// The set-up's contender, with its budget and its join.
    pub(super) fn contender_of(&self, setup: &Setup) -> Result<Contender, Error> {
        let mut contender = self.study.contender(setup.contender())?.clone();
        contender.settings.set(&Settings::SEGMENTS, setup.segments())?;
        contender.settings.set(&Settings::JOINS, &setup.runs[0].settings[Settings::JOINS.key])?;
        Ok(contender)
    }

    /// Gives the first two candidates a `jod`, on one clip round the most visible fault of either.
    fn score_first_two(&self, results: &mut Results) -> Result<Option<JodClip>, Error> {
        let chosen = results.chosen_setups();
        let runs = || chosen.iter().take(2).flat_map(|setup| &setup.runs).copied();
        let moments = runs().filter_map(|run| Some((run, run.take?, run.worst_moment?)));
        let Some((worst, take, moment)) =
            moments.max_by(|a, b| a.2.times_threshold.total_cmp(&b.2.times_threshold))
        else {
            return Ok(None);
        };
        let scored: Vec<Run> = runs().filter(|run| run.is_same_case(worst)).cloned().collect();
        let clip = JodClip { motion: worst.tape.clone(), take, fps: worst.fps, moment };
        let scores: Vec<Option<f64>> =
            scored.par_iter().map(|run| self.footage(run)?.jod(&moment)).collect::<Result<_, _>>()?;
        for (scored, jod) in scored.iter().zip(scores) {
            let is_it = |run: &&mut Run| {
                run.is_same_case(scored)
                    && (&run.contender, &run.settings) == (&scored.contender, &scored.settings)
            };
            for run in results.runs.iter_mut().chain(&mut results.round_runs).filter(is_it) {
                run.metrics = run.metrics.clone().with(Metric::Jod, jod);
            }
        }
        results.answer = results.decide();
        Ok(Some(clip))
    }
}

impl Job<'_> {
    fn is_among(&self, results: &Results) -> bool {
        let Self { replay, take, contender, .. } = self;
        let settings = || replay.algorithm.description().all_settings();
        results.all_runs().any(|run| {
            (&run.contender, &run.tape, run.take, run.fps, run.pacing)
                == (contender, &take.tape.name, take.mark, replay.clock.fps, replay.clock.pacing)
                && run.sweep == self.variation.sweep()
                && settings().all(|own| run.settings.get(own.key) == Some(&replay.settings.value(own)))
        })
    }
}

impl Results {
    /// Reads a `results.json` or a `recommendation.json` of this release or an earlier one. The first is decided anew;
    /// the second holds no runs, and keeps its answer.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let mut results = Self::read_stored(path).map_err(|error| error.in_file(path.display()))?;
        if !results.runs.is_empty() {
            results.answer = results.decide();
        }
        match results.answer.candidates.is_empty() {
            true => Err(Error::new("no contender has a run on every tape").in_file(path.display())),
            false => Ok(results),
        }
    }
}
