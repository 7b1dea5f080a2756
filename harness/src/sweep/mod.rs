//! Runs a study: quality in parallel, and then timings alone.

mod bench;
mod recordings;

use std::convert::Infallible;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use trailbench_algorithms::{Mesh, Setting, Settings};

use crate::cost::{TIMED_TRAILS, time_in_turns};
use crate::recording::Recording;
use crate::{Clock, Contender, Error, Machine, Pacing, Replay, Results, Run, Study, Sweep, Tape, limits};
use bench::Bench;

/// How many groups of runs take turns at being timed. All their fleets are in memory at once.
const TIMED_TOGETHER: usize = 45;

/// How far a study has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// "measuring" or "timing"; for a recommendation, "tuning" or "checking".
    pub stage: &'static str,
    /// Runs finished in this stage.
    pub done: usize,
    /// Runs in all.
    pub total: usize,
}

impl Progress {
    /// A call for each thing that is finished, from any thread.
    pub(crate) fn counter(
        stage: &'static str,
        total: usize,
        report: impl Fn(Self) + Sync,
    ) -> impl Fn() + Sync {
        let done = AtomicUsize::new(0);
        move || report(Self { stage, done: done.fetch_add(1, Ordering::Relaxed) + 1, total })
    }
}

/// One departure from the baseline, which every contender makes on every tape.
struct Condition {
    sweep: Sweep,
    clock: Clock,
    change: Option<(&'static Setting, String)>,
}

struct Job<'a> {
    contender: &'a Contender,
    sweep: Sweep,
    replay: Replay<'a>,
    /// The mapping sweep comes to each contender's native one, which draws the same meshes.
    repeats_baseline: bool,
}

impl Study {
    /// Loads the tapes, and measures every run.
    pub fn run(&self, progress: impl Fn(Progress) + Sync) -> Result<Results, Error> {
        let (conditions, study) = (self.conditions()?, self.to_toml()?);
        let most_runs =
            conditions.len() * self.tapes.len().max(self.recordings.len()) * self.contenders.len();
        if most_runs == 0 {
            return Err(Error::new("a study needs at least one tape and one contender"));
        }
        if most_runs > limits::RUNS {
            return Err(Error::new(format!(
                "the study has {most_runs} runs, over the limit of {}",
                limits::RUNS
            )));
        }
        let recordings: Vec<Recording> =
            self.recordings.iter().map(|path| Recording::open(path)).collect::<Result<_, _>>()?;
        let mut tapes = self.load_tapes()?;
        let recorded_runs = self.measure_recordings(&recordings, &mut tapes)?;
        drop(recordings);
        let groups = self.plan(&conditions, &tapes)?;
        let jobs: Vec<&Job> = groups.iter().flatten().collect();

        let total = jobs.len();
        let tick = Progress::counter("measuring", total, &progress);
        let measure = |job: &&Job| {
            let run = (!job.repeats_baseline).then(|| job.measure());
            tick();
            run
        };
        let measured: Vec<Option<Run>> = jobs.par_iter().with_max_len(1).map(measure).collect();
        let mut runs: Vec<Run> = Vec::with_capacity(total);
        for (job, run) in jobs.iter().zip(measured) {
            let run = run.or_else(|| job.copy_of_baseline(&runs)).unwrap_or_else(|| job.measure());
            runs.push(run);
        }

        let (mut done, mut mesh) = (0, Mesh::default());
        for batch in groups.chunks(TIMED_TOGETHER) {
            let replays: Vec<Vec<&Replay>> =
                batch.iter().map(|group| group.iter().map(|job| &job.replay).collect()).collect();
            for rounds in time_in_turns(&replays, TIMED_TRAILS, &mut mesh).iter().flatten() {
                runs[done].cost.set_timings(rounds);
                done += 1;
            }
            progress(Progress { stage: "timing", done, total });
        }
        let baselines = runs.partition_point(|run| run.sweep == Sweep::Baseline);
        runs.splice(baselines..baselines, recorded_runs);
        Ok(Results {
            format: "trailbench-results".to_owned(),
            version: 1,
            trailbench: env!("CARGO_PKG_VERSION").to_owned(),
            machine: Machine::this(),
            study,
            tapes: tapes.iter().map(Tape::facts).collect(),
            runs,
            hard_motions: Vec::new(),
            loaded_tapes: tapes,
        })
    }

    fn conditions(&self) -> Result<Vec<Condition>, Error> {
        let clock = |fps: f64, pacing: Pacing| Clock::new(fps, pacing, self.seed);
        let steady = clock(self.fps, Pacing::Steady)?;
        let changing = |sweep: Sweep, setting: &'static Setting, value: String| Condition {
            sweep,
            clock: steady,
            change: Some((setting, value)),
        };
        let sweeps = &self.sweeps;
        let mut all = vec![Condition { sweep: Sweep::Baseline, clock: steady, change: None }];
        all.extend(
            sweeps.segments.iter().map(|n| changing(Sweep::Segments, &Settings::SEGMENTS, n.to_string())),
        );
        all.extend(
            sweeps
                .mappings
                .iter()
                .map(|name| changing(Sweep::Mapping, &Settings::MAPPING, name.to_lowercase())),
        );
        for fps in &sweeps.fps {
            all.push(Condition { sweep: Sweep::Fps, clock: clock(*fps, Pacing::Steady)?, change: None });
        }
        for pacing in &sweeps.pacings {
            all.push(Condition { sweep: Sweep::Pacing, clock: clock(self.fps, *pacing)?, change: None });
        }
        let mut distinct: Vec<Condition> = Vec::new();
        for condition in all.into_iter().take(limits::RUNS + 1) {
            if !distinct
                .iter()
                .any(|other| (other.clock, &other.change) == (condition.clock, &condition.change))
            {
                distinct.push(condition);
            }
        }
        Ok(distinct)
    }

    fn load_tapes(&self) -> Result<Vec<Tape>, Error> {
        let mut tapes: Vec<Tape> = Vec::new();
        for source in &self.tapes {
            add_tape(&mut tapes, source.load(self.seed)?);
        }
        Ok(tapes)
    }

    /// The jobs, grouped by condition and tape.
    fn plan<'a>(&'a self, conditions: &[Condition], tapes: &'a [Tape]) -> Result<Vec<Vec<Job<'a>>>, Error> {
        let (mut groups, mut frames) = (Vec::new(), 0.0);
        for condition in conditions {
            for tape in tapes {
                let mut group = Vec::new();
                for contender in &self.contenders {
                    let mut settings = self.settings_of(contender);
                    let [baseline_mapping, _] =
                        settings.mappings(contender.algorithm.description().native_mapping);
                    if let Some((setting, value)) = &condition.change {
                        if settings.value(setting) == setting.parse(value)? {
                            continue;
                        }
                        settings.set(setting, value)?;
                    }
                    frames += condition.clock.frame_count(tape)?;
                    if frames > limits::FRAMES_PER_STUDY {
                        return Err(Error::new(format!(
                            "the study has more than the limit of {:e} frames; use shorter tapes or fewer sweeps",
                            limits::FRAMES_PER_STUDY
                        )));
                    }
                    let replay = Replay::new(tape, &contender.algorithm, &settings, condition.clock)?;
                    let repeats_baseline =
                        condition.sweep == Sweep::Mapping && settings.mapping() == Some(baseline_mapping);
                    group.push(Job { contender, sweep: condition.sweep, replay, repeats_baseline });
                }
                groups.extend((!group.is_empty()).then_some(group));
            }
        }
        Ok(groups)
    }
}

fn add_tape(tapes: &mut Vec<Tape>, mut tape: Tape) {
    tape.name = free_name(&tape.name, |name| tapes.iter().any(|other| other.name == name));
    tapes.push(tape);
}

/// The name, with a number after it if it is taken.
pub(crate) fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|copy: usize| format!("{name} ({copy})"));
    std::iter::once(name.to_owned()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

impl Job<'_> {
    fn copy_of_baseline(&self, runs: &[Run]) -> Option<Run> {
        let baseline = runs
            .iter()
            .find(|run| run.contender == self.contender.label && run.tape == self.replay.tape.name)?;
        let mut run = Run { sweep: self.sweep, flicker_over_time: Vec::new(), ..baseline.clone() };
        run.settings.insert(Settings::MAPPING.key.to_owned(), self.replay.settings.value(&Settings::MAPPING));
        Some(run)
    }

    fn measure(&self) -> Run {
        self.replay.measure(self.sweep, &self.contender.label)
    }
}

impl Replay<'_> {
    /// Everything but time.
    pub(crate) fn measure(&self, sweep: Sweep, label: &str) -> Run {
        let mut bench = Bench::new(self.ideal(), sweep);
        let Ok(()) = self.play(|frame, fleet, triangles| -> Result<(), Infallible> {
            if self.tape.is_scored_at(frame.moment.time) {
                bench.add(&frame.moment, triangles);
                bench.meter.add_state(fleet);
            }
            Ok(())
        });
        let description = self.algorithm.description();
        bench.finish(description.name, label, self.clock, description.all_settings())
    }
}
