//! A set-up: the runs of one contender with one join and one budget, and its figures over them.

use std::fmt;

use itertools::Itertools;
use trailbench_algorithms::{Mapping, Settings, Value};

use crate::metrics::Metric;
use crate::study::results::{Results, Run, Sweep, WorstFault};
use crate::study::spec::{Concern, Goal, Interval};
use crate::support::statistics::geometric_mean;
use crate::tape::{BuiltinTape, Pacing};

/// Only games whose servers correct their emitters need this, so it counts only where it is asked for.
const SERVER_LAG: &str = "server-lag";

/// One point of a sweep.
#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    /// The study's own settings and clock.
    Baseline,
    /// A segment budget.
    Segments(usize),
    /// A mapping.
    Mapping(Mapping),
    /// A frame rate.
    Fps(f64),
    /// An uneven clock.
    Pacing(Pacing),
    /// Any other setting's key and value.
    Setting(String, Value),
}

impl Condition {
    /// What `run` varies.
    pub fn of(run: &Run) -> Self {
        Self::in_sweep_of(run, run)
    }

    /// Where `run` stands in the sweep that `swept` belongs to.
    fn in_sweep_of(swept: &Run, run: &Run) -> Self {
        let setting = || {
            let (key, value) = run.settings.get_key_value(swept.swept.as_ref()?)?;
            Some(Self::Setting(key.clone(), value.clone()))
        };
        match swept.sweep {
            Sweep::Baseline => Self::Baseline,
            Sweep::Segments => Self::Segments(run.segments),
            Sweep::Mapping => Self::Mapping(run.mapping),
            Sweep::Fps => Self::Fps(run.fps),
            Sweep::Pacing => Self::Pacing(run.pacing),
            Sweep::Setting => setting().unwrap_or(Self::Baseline),
        }
    }

    /// The name of what is varied.
    pub fn key(&self) -> &str {
        match self {
            Self::Baseline => "baseline",
            Self::Segments(_) => "segments",
            Self::Mapping(_) => "mapping",
            Self::Fps(_) => "fps",
            Self::Pacing(_) => "pacing",
            Self::Setting(key, _) => key,
        }
    }

    /// The budget, the frame rate, or a setting's value if that is a number.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Segments(count) => Some(count as f64),
            Self::Fps(number) | Self::Setting(_, Value::Number(number)) => Some(number),
            Self::Setting(_, Value::Whole(number)) => Some(number.into()),
            _ => None,
        }
    }

    fn holds_for(&self, run: &Run) -> bool {
        match self {
            Self::Baseline => true,
            Self::Segments(count) => run.segments == *count,
            Self::Mapping(mapping) => run.mapping == *mapping,
            Self::Fps(fps) => run.fps == *fps,
            Self::Pacing(pacing) => run.pacing == *pacing,
            Self::Setting(key, value) => run.settings.get(key) == Some(value),
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Baseline => f.write_str("baseline"),
            Self::Segments(count) => write!(f, "{count} segments"),
            Self::Mapping(mapping) => write!(f, "{} mapping", mapping.name()),
            Self::Fps(fps) => write!(f, "{fps} fps"),
            Self::Pacing(pacing) => write!(f, "{} frames", pacing.label()),
            Self::Setting(key, value) => write!(f, "{key}={value}"),
        }
    }
}

/// One contender with one join and one budget, on every motion, take and frame rate that counts. Or a recording.
#[derive(Clone)]
pub struct Setup<'a> {
    /// At least one, with the takes of a motion and a frame rate together.
    pub runs: Vec<&'a Run>,
    /// What its figures are judged by.
    pub goal: &'a Goal,
}

impl<'a> Setup<'a> {
    /// Its contender's label.
    pub fn contender(&self) -> &'a str {
        &self.runs[0].contender
    }

    /// Its budget. One that follows the frame rate or the lifetime is given at its largest.
    pub fn segments(&self) -> usize {
        self.runs.iter().map(|run| run.segments).max().unwrap_or_default()
    }

    /// Whether it is within bounds in every run.
    pub fn is_ranked(&self) -> bool {
        self.runs.iter().all(|run| run.unranked.is_none())
    }

    /// Its runs on each motion and frame rate.
    pub(super) fn cases(&self) -> impl Iterator<Item = &[&'a Run]> {
        self.runs.chunk_by(|a, b| (&a.tape, a.fps) == (&b.tape, b.fps))
    }

    /// One trail's figure on the motion and frame rate where it is highest, and a run of those. A fault that a player
    /// sees once is visible, so its figure is that of the worst take. Any other is the mean over the takes.
    pub fn worst(&self, concern: Concern) -> Option<(Interval, &'a Run)> {
        let of_case = |runs: &[&'a Run]| {
            let figures = runs.iter().filter_map(|run| concern.per_trail(&run.metrics, &run.cost));
            let worst = figures.clone().max_by(|a, b| a.value.total_cmp(&b.value))?;
            let is_fault = matches!(concern, Concern::Quality(metric) if Metric::FAULTS.contains(&metric));
            if is_fault || figures.clone().all(|figure| figure == worst) {
                return Some((worst, runs[0]));
            }
            let mean = geometric_mean(figures.map(|figure| figure.value), concern.min())?;
            Some((Interval::exact(mean), runs[0]))
        };
        self.cases().filter_map(of_case).max_by(|a, b| a.0.value.total_cmp(&b.0.value))
    }

    /// This fault where it is furthest over its threshold.
    pub fn fault(&self, fault: Metric) -> Option<WorstFault> {
        let runs =
            self.runs.iter().filter_map(|run| Some((self.goal.times_threshold(&run.metrics, fault)?, run)));
        let (times_threshold, run) = runs.max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(WorstFault { fault, size: run.metrics.get(fault)?, times_threshold, motion: run.tape.clone() })
    }

    /// The fault that is furthest over its threshold, or least under it. `None` if nothing is drawn.
    pub fn most_visible(&self) -> Option<WorstFault> {
        let faults = Metric::FAULTS.iter().filter_map(|fault| self.fault(*fault));
        faults.max_by(|a, b| a.times_threshold.total_cmp(&b.times_threshold))
    }

    /// The run that rules it out or shows its most visible fault, and the time at which that is largest.
    pub fn worst_moment(&self) -> Option<(&'a Run, f64)> {
        let moment = |run: &&'a Run| {
            let worst = Self { runs: vec![run], goal: self.goal }.most_visible()?;
            let time =
                run.visible_at.get(worst.fault.name()).copied().or(run.worst_moment.map(|own| own.time))?;
            Some((*run, time, worst.times_threshold))
        };
        let is_out = |run: &Run| run.unranked.is_some();
        let moments = self.runs.iter().filter_map(moment);
        let (run, time, _) =
            moments.max_by(|a, b| is_out(a.0).cmp(&is_out(b.0)).then(a.2.total_cmp(&b.2)))?;
        Some((run, time))
    }

    /// That of its worst run. `None` if nothing is drawn.
    pub fn severity(&self) -> Option<f64> {
        self.runs.iter().filter_map(|run| self.goal.severity(&run.metrics)).reduce(f64::max)
    }

    /// The faults that are over their thresholds, the furthest over first.
    pub fn visible(&self) -> Vec<Metric> {
        Metric::visible_by(|fault| Some(self.fault(fault)?.times_threshold))
    }
}

impl Results {
    /// The contenders' runs that count. A take on which nothing is ranked tells no two apart, unless all are so.
    fn counted_runs(&self) -> Vec<&Run> {
        let is_default =
            self.tapes.iter().map(|tape| &tape.name).eq(BuiltinTape::ALL.iter().map(|tape| tape.name));
        let runs = || self.all_runs().filter(|run| run.recording.is_none() && run.sweep.is_on_a_line());
        let mut left_out: Vec<&str> =
            self.tapes.iter().filter(|tape| !tape.is_ranked_on()).map(|tape| &*tape.name).collect();
        left_out.extend(is_default.then_some(SERVER_LAG));
        let ranked = runs().filter(|run| run.unranked.is_none() && !left_out.contains(&&*run.tape));
        let takes = ranked.map(|run| (&run.tape, run.take)).dedup().collect_vec();
        runs().filter(|run| takes.is_empty() || takes.contains(&(&run.tape, run.take))).collect()
    }

    /// `None` unless `runs` are on all of `like`'s tapes.
    fn whole<'a>(&'a self, runs: Vec<&'a Run>, like: &[&Run]) -> Option<Setup<'a>> {
        let is_whole = like.iter().all(|other| runs.iter().any(|run| run.tape == other.tape));
        (is_whole && !runs.is_empty()).then_some(Setup { runs, goal: &self.goal })
    }

    /// Every contender with each join that was tried: at its own budget, and at each other of the sweep.
    pub fn setups(&self) -> Vec<Setup<'_>> {
        let counted = self.counted_runs();
        let all: Vec<&Run> = counted.iter().copied().filter(|run| run.sweep == Sweep::Baseline).collect();
        let mut setups = Vec::new();
        for first in all.iter().unique_by(|run| (&run.contender, run.joins().map(Value::to_string))) {
            let line = || counted.iter().copied().filter(|run| is_same_line(first, run));
            let own: Vec<&Run> = line().filter(|run| run.sweep == Sweep::Baseline).collect();
            let swept = line().filter(|run| run.sweep == Sweep::Segments).sorted_by_key(|run| run.segments);
            let at_budget = |runs: &[&'_ Run]| {
                own.iter().copied().filter(|run| run.segments == runs[0].segments).collect::<Vec<_>>()
            };
            setups.extend(self.whole(own.clone(), &all));
            for runs in swept.as_slice().chunk_by(|a, b| a.segments == b.segments) {
                setups.extend(self.whole([runs, &at_budget(runs)].concat(), &all));
            }
        }
        setups
    }

    /// Each sweep's points but those of the budget, in rising order where they are numbers.
    pub fn sweeps(&self) -> Vec<Vec<Condition>> {
        let runs = || self.runs.iter().chain(&self.answer_runs).filter(|run| run.recording.is_none());
        let points = |swept: &Run| {
            let own = Condition::of(swept);
            let is_point = |run: &&Run| run.sweep == Sweep::Baseline || Condition::of(run).key() == own.key();
            let others = runs().filter(is_point).map(|run| Condition::in_sweep_of(swept, run));
            let all = [own.clone()].into_iter().chain(others.filter(|point| point.key() == own.key()));
            let place = |point: &Condition| point.number().unwrap_or(0.0);
            all.unique_by(Condition::to_string).sorted_by(|a, b| place(a).total_cmp(&place(b))).collect()
        };
        let swept = runs().filter(|run| !run.sweep.is_on_a_line());
        swept.unique_by(|run| Condition::of(run).key().to_owned()).map(points).collect()
    }

    /// The same set-up with one thing changed, if that was run.
    pub fn varied<'a>(&'a self, setup: &Setup<'a>, condition: &Condition) -> Option<Setup<'a>> {
        let first = setup.runs[0];
        let is_joins = condition.key() == Settings::JOINS.key;
        // A budget may follow the frame rate, the lifetime or the shape.
        let is_open = first.sweep == Sweep::Baseline;
        let is_varied = |run: &&Run| {
            let is_like = |own: &&Run| {
                (&own.tape, own.take) == (&run.tape, run.take) && (is_open || own.segments == run.segments)
            };
            run.contender == first.contender
                && (is_joins || run.joins() == first.joins())
                && setup.runs.iter().any(is_like)
                && Condition::of(run) == *condition
        };
        let unchanged = || setup.runs.iter().copied().filter(|run| condition.holds_for(run)).collect();
        let varied = self.all_runs().filter(is_varied).collect();
        self.whole(unchanged(), &setup.runs).or_else(|| self.whole(varied, &setup.runs))
    }

    /// The incumbent, which on each tape is the first recording, and then each other recording by its label.
    pub fn recorded(&self) -> Vec<Setup<'_>> {
        let mut setups: Vec<Setup> = Vec::new();
        for run in self.runs.iter().filter(|run| run.recording.is_some()) {
            let takes_it = |(place, setup): &(usize, &mut Setup)| {
                setup.runs.iter().all(|own| own.tape != run.tape)
                    && (*place == 0 || setup.contender() == run.contender)
            };
            match setups.iter_mut().enumerate().find(takes_it) {
                Some((_, setup)) => setup.runs.push(run),
                None => setups.push(Setup { runs: vec![run], goal: &self.goal }),
            }
        }
        setups
    }
}

impl Sweep {
    /// Whether its runs differ from the baseline at most in their budget. The answer goes by those.
    pub(crate) fn is_on_a_line(self) -> bool {
        matches!(self, Self::Baseline | Self::Segments)
    }
}

impl Run {
    fn joins(&self) -> Option<&Value> {
        self.settings.get(Settings::JOINS.key)
    }
}

/// Whether two runs are of one contender and one join, and so differ at most in their budgets.
pub fn is_same_line(first: &Run, second: &Run) -> bool {
    first.contender == second.contender && first.joins() == second.joins()
}
