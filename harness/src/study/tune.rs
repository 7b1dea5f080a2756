//! Tunes every contender by the one rule, and with one budget of trials. Nothing here knows any algorithm by name.
//!
//! The first trials are the defaults at a spread of segment budgets. Each later one is a step away from the best so
//! far: one knob turned, another join, or the budget a little more or less. The first trials have round joins, since a
//! mitre's spike would hide all else.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use trailbench_algorithms::{Joins, Settings};

use super::decide::{Merit, SAME, Setup, ranked};
use super::results::{Run, Sweep};
use super::run::{Inputs, Job, Variation, measure, time};
use super::spec::{Contender, Goal};
use crate::replay::TIMED_TRAILS;
use crate::support::{Error, Progress, limits};

/// It has more rungs than the default has trials, so an algorithm with no knob gets them all too.
const SEGMENTS: [usize; 26] =
    [4, 5, 6, 7, 8, 9, 10, 12, 14, 15, 16, 18, 20, 24, 28, 30, 32, 36, 40, 48, 56, 60, 64, 80, 96, 128];
const FIRST_SEGMENTS: [usize; 5] = [32, 16, 64, 8, 128];
const STEPS: [isize; 6] = [2, -2, 1, -1, 4, -4];
const STEPS_DOWN: [isize; 3] = [-4, -2, -1];

/// One contender's search.
struct Search<'a> {
    inputs: &'a Inputs,
    contender: &'a Contender,
    /// What was changed in each trial that was run to its end, from the best to the worst.
    finished: Vec<(Settings, Merit)>,
    /// Those that were stopped, since they had already lost.
    stopped: Vec<Settings>,
    /// The places of a trial's jobs, with those first that were hardest or stopped a trial.
    hardest_first: Vec<usize>,
}

/// Each contender with its best settings, and how many it was tried with.
pub(super) fn tune(
    inputs: &Inputs,
    progress: &(impl Fn(Progress) + Sync),
) -> Result<(Vec<Contender>, BTreeMap<String, usize>), Error> {
    let study = &inputs.study;
    let total = study.tuning.trials * study.contenders.len();
    let seconds: f64 = inputs.tuning_takes.iter().map(|take| take.tape.duration()).sum();
    let frames = seconds * study.rates().sum::<f64>() * total as f64;
    if frames > limits::FRAMES_PER_SEARCH {
        return Err(error!(
            "tuning would take {frames:.1e} frames, over the limit of {:e}; give fewer motions, frame rates or trials",
            limits::FRAMES_PER_SEARCH
        )
        .in_file(&study.name));
    }
    let start =
        |contender| Search { inputs, contender, finished: vec![], stopped: vec![], hardest_first: vec![] };
    let mut searches: Vec<Search> = study.contenders.iter().map(start).collect();
    let tick = Progress::counter("tuning", total, progress);
    for _ in 0..study.tuning.trials {
        let trials = searches.par_iter_mut().with_max_len(1).map(Search::try_next).inspect(|_| tick());
        let trials: Vec<_> = trials.collect::<Result<_, _>>()?;
        for (search, (changes, jobs, mut runs)) in
            searches.iter_mut().zip(trials).filter_map(|(own, trial)| Some((own, trial?)))
        {
            time(&jobs, &mut runs, TIMED_TRAILS, &|_| ());
            search.finished.push((changes, Setup { runs: runs.iter().collect(), goal: &study.goal }.merit()));
            search.finished = ranked(std::mem::take(&mut search.finished), |(_, merit)| merit);
        }
    }
    let count = |search: &Search| (search.contender.label.clone(), search.tried().count());
    Ok((
        searches.iter().map(|search| search.with(&search.finished[0].0)).collect(),
        searches.iter().map(count).collect(),
    ))
}

/// Measures the jobs, but for the further takes of a budget that has lost on the first to its contender's own.
pub(super) fn measure_until_lost<'a>(
    jobs: Vec<Job<'a>>,
    goal: &Goal,
    progress: &(impl Fn(Progress) + Sync),
) -> (Vec<Job<'a>>, Vec<Run>) {
    let is_budget = |job: &Job| job.variation.sweep() == Sweep::Segments;
    let can_wait = |job: &Job| is_budget(job) && !job.is_timed && job.take.mark.is_some();
    let first: Vec<Job> = jobs.iter().filter(|job| !can_wait(job)).cloned().collect();
    let first_runs = measure("measuring", &first, progress);
    let measured = || first.iter().zip(&first_runs);
    let mut lost: Vec<&Job> = Vec::new();
    for contender in measured().map(|(job, _)| &job.contender).collect::<BTreeSet<_>>() {
        let own = || measured().filter(|(job, _)| job.contender == *contender);
        let runs = own().filter(|(job, _)| job.variation == Variation::Baseline && !job.is_round);
        let best = Setup { runs: runs.map(|(_, run)| run).collect(), goal }.merit();
        lost.extend(
            own().filter(|(job, run)| is_budget(job) && has_lost(run, &best, goal)).map(|(job, _)| job),
        );
    }
    let is_like = |a: &Job, b: &Job| {
        (&a.contender, &a.variation, a.is_round) == (&b.contender, &b.variation, b.is_round)
    };
    let mut jobs = jobs;
    jobs.retain(|job| !can_wait(job) || lost.iter().all(|other| !is_like(job, other)));
    let rest: Vec<Job> = jobs.iter().filter(|job| can_wait(job)).cloned().collect();
    let mut runs = [first_runs, measure("measuring more takes", &rest, progress)].map(Vec::into_iter);
    let runs = jobs.iter().filter_map(|job| runs[usize::from(can_wait(job))].next()).collect();
    (jobs, runs)
}

/// Whether this one run shows that its trial cannot beat `best`.
fn has_lost(run: &Run, best: &Merit, goal: &Goal) -> bool {
    let alone = Setup { runs: vec![run], goal };
    let is_faultier = match best.is_clean {
        true => !alone.visible().is_empty(),
        false => goal
            .severity(&run.metrics)
            .is_some_and(|own| own > SAME * best.severity() && !alone.visible().is_empty()),
    };
    best.miss == 0.0 && (is_faultier || !alone.is_ranked())
}

type Trial<'a> = (Settings, Vec<Job<'a>>, Vec<Run>);

impl<'a> Search<'a> {
    fn tried(&self) -> impl Iterator<Item = &Settings> {
        self.finished.iter().map(|(changes, _)| changes).chain(&self.stopped)
    }

    fn with(&self, changes: &Settings) -> Contender {
        let mut contender = self.contender.clone();
        contender.settings.overlay(changes);
        contender
    }

    /// `None` if there is nothing left to try, or if the trial was stopped.
    fn try_next(&mut self) -> Result<Option<Trial<'a>>, Error> {
        let Some(changes) = self.offers()?.into_iter().find(|offer| self.tried().all(|tried| tried != offer))
        else {
            return Ok(None);
        };
        let (inputs, goal) = (self.inputs, &self.inputs.study.goal);
        let jobs = inputs.plan(&inputs.tuning_takes, &[self.with(&changes)], &Variation::Baseline)?;
        self.hardest_first.extend(self.hardest_first.len()..jobs.len());
        let measure = |place: &usize| {
            let run = jobs[*place].measure();
            let has_lost = self.finished.first().is_some_and(|(_, best)| has_lost(&run, best, goal));
            if has_lost { Err(*place) } else { Ok((*place, run)) }
        };
        match self.hardest_first.par_iter().map(measure).collect::<Result<BTreeMap<usize, Run>, usize>>() {
            Ok(runs) => {
                let severity = |place: &usize| goal.severity(&runs[place].metrics).unwrap_or_default();
                self.hardest_first.sort_by(|a, b| severity(b).total_cmp(&severity(a)));
                Ok(Some((changes, jobs, runs.into_values().collect())))
            }
            Err(lost) => {
                self.hardest_first.sort_by_key(|place| *place != lost);
                self.stopped.push(changes);
                Ok(None)
            }
        }
    }

    /// What to try, from the most promising on. Some may have been tried.
    fn offers(&self) -> Result<Vec<Settings>, Error> {
        let study = &self.inputs.study;
        let given = study.settings_of(self.contender);
        let description = self.contender.algorithm.description();
        let changed = |from: &Settings, setting, value: &dyn ToString| {
            let mut settings = from.clone();
            (!given.has(setting)).then(|| settings.set(setting, value.to_string())).transpose()?;
            Ok::<_, Error>(settings)
        };
        let facing = |take: &super::run::Take| given.facing.or(take.tape.stage.settings.facing);
        let has_joins =
            self.inputs.tuning_takes.iter().any(|take| facing(take).is_none_or(|own| own.has_joins()));
        let streams = study.tuning.gpu_meshing && given.check_streaming().is_ok();
        // The shaders have no mitres, and a stream's round joins cost the CPU nothing.
        let with_joins = |from: &Settings, joins: Joins| match joins {
            _ if !has_joins || (joins == Joins::Mitre && streams) => Ok(from.clone()),
            _ => changed(from, &Settings::JOINS, &joins.name()),
        };

        let mut offers = Vec::new();
        let per_frame = description.at_frame_rate(&given, study.rates().fold(0.0, f64::max)).segments();
        let clean_at = self
            .finished
            .first()
            .filter(|(_, best)| best.is_clean && best.miss == 0.0)
            .map(|(own, _)| own.segments());
        for segments in
            description.has_segment_per_frame.then_some(per_frame).into_iter().chain(FIRST_SEGMENTS)
        {
            // Any other can only cost more than a smaller one that is clean.
            if clean_at.is_none_or(|enough| segments < enough) {
                offers.push(changed(
                    &with_joins(&Settings::default(), Joins::Round)?,
                    &Settings::SEGMENTS,
                    &segments,
                )?);
            }
        }
        let cleanness = self.finished.iter().map(|(_, merit)| merit.is_clean).chain(std::iter::repeat(false));
        for (from, is_clean) in self.tried().zip(cleanness) {
            let rung = SEGMENTS.partition_point(|segments| *segments < from.segments());
            let budgets = |steps: &[isize]| -> Result<Vec<Settings>, Error> {
                let budgets = steps.iter().filter_map(|step| SEGMENTS.get(rung.checked_add_signed(*step)?));
                budgets.map(|segments| changed(from, &Settings::SEGMENTS, segments)).collect()
            };
            // A mitre is cheaper and seldom cleaner, so it waits until no fault shows.
            if is_clean {
                offers.push(with_joins(from, Joins::Mitre)?);
                offers.extend(budgets(&STEPS_DOWN)?);
            } else {
                // A knob may have removed the fault that made more segments useless.
                let doubled = (2 * from.segments()).min(SEGMENTS[SEGMENTS.len() - 1]);
                offers
                    .extend([with_joins(from, Joins::Round)?, changed(from, &Settings::SEGMENTS, &doubled)?]);
            }
            for knob in description.knobs {
                for value in knob.values {
                    offers.push(changed(from, &knob.setting, value)?);
                }
                let mut unturned = from.clone();
                unturned.unset(&knob.setting);
                offers.push(unturned);
            }
            offers.extend(budgets(&STEPS)?);
            offers.push(with_joins(from, Joins::Mitre)?);
        }
        Ok(offers)
    }
}
