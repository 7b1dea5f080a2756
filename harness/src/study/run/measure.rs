//! Makes a job's run: its quality in parallel with the others', and then its time alone.

use std::convert::Infallible;
use std::hash::{BuildHasher, Hash, Hasher};

use rayon::prelude::*;
use trailbench_algorithms::{Mesh, Setting, Settings};

use super::{Job, Take, Variation};
use crate::import::IDEAL_SETTINGS;
use crate::metrics::{Ideal, IdealTrail, Scorer, Scores, Sight};
use crate::replay::{Cost, Meter, Replay, time_in_turns};
use crate::study::results::{Run, Sweep};
use crate::support::Progress;
use crate::tape::Clock;

/// So many segments, of all fleets together, take turns at being timed. They are in memory at once.
const TIMED_TOGETHER: usize = 400_000;

/// A run's meshes are kept for scoring up to so many indices, and else drawn again.
const KEPT_INDICES: usize = 1 << 20;

/// Everything but time.
pub(crate) fn measure(stage: &'static str, jobs: &[Job], progress: &(impl Fn(Progress) + Sync)) -> Vec<Run> {
    let tick = Progress::counter(stage, jobs.len(), progress);
    jobs.par_iter().with_max_len(1).map(Job::measure).inspect(|_| tick()).collect()
}

/// Gives the runs of timed jobs their times, from fleets of so many trails, with nothing beside them.
pub(crate) fn time(jobs: &[Job], runs: &mut [Run], trails: usize, progress: &impl Fn(Progress)) {
    let mut timed: Vec<(&Job, &mut Run)> = jobs.iter().zip(runs).filter(|(job, _)| job.is_timed).collect();
    // Those that are set against each other take turns, so that a slow spell of the machine falls on all alike.
    let case = |job: &Job| {
        (job.take.tape.name.clone(), job.replay.clock.fps.to_bits(), job.replay.clock.pacing as u8)
    };
    timed.sort_by_cached_key(|(job, _)| case(job));
    let total = timed.len();
    let mut mesh = Mesh::default();
    let mut rest = &mut timed[..];
    while !rest.is_empty() {
        let mut segments = 0;
        let fits = |(job, _): &&(&Job, &mut Run)| {
            segments += trails * job.replay.settings.segments();
            segments < TIMED_TOGETHER
        };
        let mut count = rest.iter().take_while(fits).count().max(1);
        count += rest[count..].iter().take_while(|(job, _)| case(job) == case(rest[count - 1].0)).count();
        let (batch, later) = rest.split_at_mut(count);
        let groups = batch.chunk_by(|a, b| case(a.0) == case(b.0));
        let groups: Vec<Vec<&Replay>> =
            groups.map(|group| group.iter().map(|(job, _)| &job.replay).collect()).collect();
        for (rounds, (_, run)) in time_in_turns(&groups, trails, &mut mesh).iter().flatten().zip(batch) {
            run.cost.set_timings(rounds);
        }
        rest = later;
        progress(Progress::Step { stage: "timing", done: total - rest.len(), total });
    }
}

impl Job<'_> {
    pub(crate) fn measure(&self) -> Run {
        let Self { replay, take, .. } = self;
        let (place, trail) = take.ideal_trail(replay);
        let mut meter = Meter::new(&trail.ideal, &replay.settings);
        let mut hasher = foldhash::quality::FixedState::default().build_hasher();
        (place, trail.ideal.mapping, replay.clock.fps.to_bits()).hash(&mut hasher);
        let (mut meshes, mut indices) = (Vec::new(), 0);
        let Ok(()) = replay.play(|frame, fleet, triangles| -> Result<(), Infallible> {
            if replay.tape.is_scored_at(frame.moment.time) {
                meter.add(&frame.moment, triangles, triangles.size(), &trail.ideal);
                meter.add_state(fleet, replay.is_streamed());
                hasher.write_u64(frame.moment.time.to_bits());
                triangles.hash(&mut hasher);
                indices += triangles.indices.len() + 1;
                meshes.extend((indices <= KEPT_INDICES).then(|| (frame.moment.time, triangles.clone())));
            }
            Ok(())
        });
        // Many runs draw what another has, as when a budget is larger than the algorithm can use.
        let scores = take.scores(hasher.finish(), || {
            let mut scorer = Scorer::following(trail.clone());
            if indices > KEPT_INDICES {
                return replay.scores(scorer, || true);
            }
            meshes.iter().for_each(|(time, triangles)| scorer.add(*time, triangles));
            Some(scorer.finish())
        });
        let description = replay.algorithm.description();
        let sweep = self.variation.sweep();
        let mut run = Run::new(&trail.ideal, replay.clock, scores.unwrap_or_default(), meter.finish());
        run.set_settings(&replay.settings, description.all_settings());
        run.flicker_over_time.retain(|_| sweep == Sweep::Baseline && !self.is_round);
        Run {
            algorithm: description.name.to_owned(),
            contender: self.contender.clone(),
            take: take.mark,
            sweep,
            swept: match &self.variation {
                Variation::Setting(setting, _) if sweep == Sweep::Setting => Some(setting.key.to_owned()),
                _ => None,
            },
            ..run
        }
    }
}

impl Take {
    /// The replay's ideal trail, and its number among this take's. Runs that aim at the same share its work.
    fn ideal_trail(&self, replay: &Replay) -> (usize, IdealTrail) {
        let key = IDEAL_SETTINGS.map(|setting| replay.settings.value(&setting));
        let mut known = self.ideal_trails.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        let place = known.iter().position(|(own, _)| *own == key).unwrap_or_else(|| {
            known.push((key, IdealTrail::new(replay.ideal())));
            known.len() - 1
        });
        let mut trail = known[place].1.clone();
        trail.ideal.mapping = replay.mapping();
        trail.ideal.sight = Sight::new(trail.ideal.view.display(), replay.clock.fps);
        (place, trail)
    }

    fn scores(&self, meshes: u64, score: impl FnOnce() -> Option<Scores>) -> Option<Scores> {
        let known = || self.scores.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        let slot = known().entry(meshes).or_default().clone();
        slot.get_or_init(score).clone()
    }
}

impl Run {
    /// A baseline run with no name or settings yet.
    pub(super) fn new(ideal: &Ideal, clock: Clock, scores: Scores, cost: Cost) -> Self {
        let Scores { metrics, moments, flicker_over_time } = scores;
        Self {
            algorithm: String::new(),
            contender: String::new(),
            tape: ideal.path.name.clone(),
            take: None,
            recording: None,
            mesh: None,
            sweep: Sweep::Baseline,
            swept: None,
            fps: clock.fps,
            pacing: clock.pacing,
            segments: 0,
            mapping: ideal.mapping,
            settings: Default::default(),
            view: ideal.view.chosen(),
            visible: Some(metrics.visible()),
            visible_at: metrics.visible_at(&moments),
            worst_moment: moments.first().copied(),
            unranked: metrics.unranked_because(),
            metrics,
            pixel_flicker: None,
            cost,
            flicker_over_time,
        }
    }

    pub(super) fn set_settings<'a>(&mut self, settings: &Settings, all: impl Iterator<Item = &'a Setting>) {
        self.segments = settings.segments();
        self.settings = all.map(|setting| (setting.key.to_owned(), settings.value(setting))).collect();
    }
}
