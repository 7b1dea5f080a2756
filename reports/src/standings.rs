//! From runs to means over tapes, and who may be ranked by them.

use std::collections::{HashMap, HashSet};
use std::fmt;

use trailbench_harness::means::{geometric_mean, metric_mean};
use trailbench_harness::{Concern, Metric, Pacing, Results, Run, Sweep, Timing};

/// One point of a sweep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Condition {
    Baseline,
    Segments(usize),
    Mapping(&'static str),
    Fps(f64),
    Pacing(Pacing),
}

impl Condition {
    /// Where `run` stands in this sweep.
    pub(crate) fn of(run: &Run, sweep: Sweep) -> Self {
        match sweep {
            Sweep::Segments => Self::Segments(run.segments),
            Sweep::Mapping => Self::Mapping(run.mapping.name()),
            Sweep::Fps => Self::Fps(run.fps),
            Sweep::Pacing => Self::Pacing(run.pacing),
            _ => Self::Baseline,
        }
    }

    fn sweep(self) -> Sweep {
        match self {
            Self::Baseline => Sweep::Baseline,
            Self::Segments(_) => Sweep::Segments,
            Self::Mapping(_) => Sweep::Mapping,
            Self::Fps(_) => Sweep::Fps,
            Self::Pacing(_) => Sweep::Pacing,
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Baseline => f.write_str("baseline"),
            Self::Segments(count) => write!(f, "{count} segments"),
            Self::Mapping(name) => write!(f, "{name} mapping"),
            Self::Fps(fps) => write!(f, "{fps} fps"),
            Self::Pacing(pacing) => write!(f, "{pacing} frames"),
        }
    }
}

/// Something that every run has, and of which less is better.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Quantity {
    Quality(Metric),
    TotalTime,
    UpdateTime,
    Vertices,
    StateBytes,
}

/// A value, and the interval within which another is a tie with it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Figure {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Figure {
    pub(crate) fn exact(value: f64) -> Self {
        Self { value, low: value, high: value }
    }
}

impl Quantity {
    pub(crate) fn name(self) -> String {
        match self {
            Self::Quality(metric) => Concern::Quality(metric).noun(),
            Self::TotalTime => "update and mesh".to_owned(),
            Self::UpdateTime => "update".to_owned(),
            Self::Vertices => "drawn".to_owned(),
            Self::StateBytes => "state".to_owned(),
        }
    }

    pub(crate) fn unit(self) -> &'static str {
        match self {
            Self::Quality(metric) => metric.unit(),
            Self::TotalTime | Self::UpdateTime => "ns",
            Self::Vertices => "vertices",
            Self::StateBytes => "bytes",
        }
    }

    pub(crate) fn floor(self) -> Option<f64> {
        if let Self::Quality(metric) = self { metric.floor() } else { None }
    }

    pub(crate) fn of(self, run: &Run) -> Option<Figure> {
        let timed = |timing: Timing| Figure { value: timing.median, low: timing.low, high: timing.high };
        Some(match self {
            Self::TotalTime | Self::UpdateTime | Self::StateBytes if run.recording.is_some() => return None,
            Self::Quality(metric) => Figure::exact(run.metrics.get(metric)?),
            Self::TotalTime => timed(run.cost.total_ns),
            Self::UpdateTime => timed(run.cost.update_ns),
            Self::Vertices => Figure::exact(run.cost.vertices),
            Self::StateBytes => Figure::exact(run.cost.state_bytes as f64),
        })
    }

    fn mean(self, values: impl Iterator<Item = f64>) -> f64 {
        let mean = if let Self::Quality(metric) = self {
            metric_mean(metric, values)
        } else {
            geometric_mean(values, 0.0)
        };
        mean.unwrap_or(f64::NAN)
    }

    /// Whether `other` is no real step down from `best`.
    pub(crate) fn ties(self, best: Figure, other: Figure) -> bool {
        other.low - best.high < self.floor().unwrap_or(1e-9 * best.high.abs())
    }
}

/// Who can be ranked under one condition, and on which tapes. Both are indices.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    pub contenders: Vec<usize>,
    pub tapes: Vec<usize>,
}

impl Field {
    /// A mean is fair only over tapes that all share. Those within bounds on under half of the
    /// tapes that anyone manages are left out first, so that they cannot take those tapes along.
    fn choose(contenders: usize, tapes: usize, is_ranked: impl Fn(usize, usize) -> bool) -> Self {
        let managed = (0..tapes).filter(|tape| (0..contenders).any(|who| is_ranked(who, *tape))).count();
        let ranked_on = |who: &usize| (0..tapes).filter(|tape| is_ranked(*who, *tape)).count();
        let mut field: Vec<usize> =
            (0..contenders).filter(|who| 2 * ranked_on(who) >= managed.max(1)).collect();
        loop {
            let shared: Vec<usize> =
                (0..tapes).filter(|tape| field.iter().all(|who| is_ranked(*who, *tape))).collect();
            match field.iter().copied().map(|who| ranked_on(&who)).min() {
                Some(fewest) if shared.is_empty() => field.retain(|who| ranked_on(who) > fewest),
                _ => return Self { contenders: field, tapes: shared },
            }
        }
    }
}

/// A study's runs, by contender, tape and condition.
pub(crate) struct Standings<'a> {
    pub results: &'a Results,
    /// Each contender's first run, which gives its label and algorithm. Recordings come last.
    pub contenders: Vec<&'a Run>,
    /// The field of the baseline. Its tapes are behind every mean in tables and charts.
    pub field: Field,
    runs: HashMap<(&'a str, &'a str), Vec<&'a Run>>,
}

impl<'a> Standings<'a> {
    pub(crate) fn new(results: &'a Results) -> Self {
        let mut runs: HashMap<_, Vec<&Run>> = HashMap::new();
        for run in &results.runs {
            runs.entry((run.contender.as_str(), run.tape.as_str())).or_default().push(run);
        }
        let mut seen = HashSet::new();
        let contenders = results.runs.iter().filter(|run| seen.insert(&run.contender)).collect();
        let mut standings =
            Self { results, contenders, field: Field { contenders: vec![], tapes: vec![] }, runs };
        standings.field = standings.field_under(Condition::Baseline);
        standings
    }

    pub(crate) fn label(&self, contender: usize) -> &'a str {
        &self.contenders[contender].contender
    }

    pub(crate) fn tape_name(&self, tape: usize) -> &'a str {
        &self.results.tapes[tape].name
    }

    pub(crate) fn all_contenders(&self) -> std::ops::Range<usize> {
        0..self.contenders.len()
    }

    /// The contenders that are no recordings, and so are timed and swept.
    pub(crate) fn algorithms(&self) -> std::ops::Range<usize> {
        0..self.contenders.partition_point(|run| run.recording.is_none())
    }

    pub(crate) fn all_tapes(&self) -> std::ops::Range<usize> {
        0..self.results.tapes.len()
    }

    pub(crate) fn run(&self, contender: usize, tape: usize, condition: Condition) -> Option<&'a Run> {
        let (runs, sweep) =
            (self.runs.get(&(self.label(contender), self.tape_name(tape)))?, condition.sweep());
        // The baseline comes first, and stands in where the sweep has no run of its own.
        let mut in_sweep = runs.iter().rev().filter(|run| run.sweep == sweep || run.sweep == Sweep::Baseline);
        in_sweep.find(|run| Condition::of(run, sweep) == condition).copied()
    }

    pub(crate) fn is_ranked(&self, contender: usize, tape: usize, condition: Condition) -> bool {
        self.run(contender, tape, condition).is_some_and(|run| run.unranked.is_none())
    }

    pub(crate) fn field_under(&self, condition: Condition) -> Field {
        let is_ranked = |contender: usize, tape: usize| self.is_ranked(contender, tape, condition);
        Field::choose(self.contenders.len(), self.results.tapes.len(), is_ranked)
    }

    /// The points of a sweep, in rising order where they have one; none if it was not run.
    pub(crate) fn points(&self, sweep: Sweep) -> Vec<Condition> {
        let runs = self.results.runs.iter().filter(|run| run.recording.is_none());
        if !runs.clone().any(|run| run.sweep == sweep) {
            return Vec::new();
        }
        let mut points: Vec<Condition> = Vec::new();
        // Native mappings differ between contenders, so they are no point of the mapping sweep.
        for run in
            runs.filter(|run| run.sweep == sweep || (run.sweep == Sweep::Baseline && sweep != Sweep::Mapping))
        {
            let point = Condition::of(run, sweep);
            if !points.contains(&point) {
                points.push(point);
            }
        }
        let order = |point: &Condition| match *point {
            Condition::Segments(count) => count as f64,
            Condition::Fps(fps) => fps,
            _ => 0.0,
        };
        points.sort_by(|a, b| order(a).total_cmp(&order(b)));
        points
    }

    /// The mean over these tapes; `None` if it is missing on any.
    pub(crate) fn mean(
        &self,
        contender: usize,
        tapes: &[usize],
        condition: Condition,
        of: Quantity,
    ) -> Option<Figure> {
        let figures = tapes.iter().map(|tape| of.of(self.run(contender, *tape, condition)?));
        let figures: Vec<Figure> = figures.collect::<Option<_>>()?;
        let mean = |part: fn(&Figure) -> f64| of.mean(figures.iter().map(part));
        Some(Figure { value: mean(|f| f.value), low: mean(|f| f.low), high: mean(|f| f.high) })
    }

    /// Ranks the field's contenders that have this mean.
    pub(crate) fn ranking(&self, field: &Field, condition: Condition, of: Quantity) -> Ranking {
        let mean = |who: &usize| Some((*who, self.mean(*who, &field.tapes, condition, of)?));
        let mut leaders: Vec<(usize, Figure)> = field.contenders.iter().filter_map(mean).collect();
        leaders.sort_by(|a, b| a.1.value.total_cmp(&b.1.value));
        // Whoever is ahead of one that ties is no worse, and so ties too.
        let last_tie = leaders.iter().rposition(|(_, figure)| of.ties(leaders[0].1, *figure));
        let others = leaders.split_off(last_tie.map_or(0, |last| last + 1));
        Ranking { leaders, others }
    }

    /// A setting's value at the baseline, if all algorithms have the same.
    pub(crate) fn shared_setting(&self, key: &str) -> Option<String> {
        let first = &self.contenders[0].settings[key];
        self.algorithms().all(|who| self.contenders[who].settings[key] == *first).then(|| first.to_string())
    }
}

/// Contenders with their means, the best first.
pub(crate) struct Ranking {
    /// The best, and all that tie with it.
    pub leaders: Vec<(usize, Figure)>,
    pub others: Vec<(usize, Figure)>,
}

impl Ranking {
    pub(crate) fn is_led_by(&self, contender: usize) -> bool {
        self.leaders.iter().any(|(who, _)| *who == contender)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn field(ranked: &[&str]) -> (Vec<usize>, Vec<usize>) {
        let field =
            Field::choose(ranked.len(), ranked[0].len(), |who, tape| ranked[who].as_bytes()[tape] == b'y');
        (field.contenders, field.tapes)
    }

    #[test]
    fn means_are_over_the_tapes_that_the_whole_field_manages() {
        assert_eq!(field(&["yyy", "yny", "yyy"]), (vec![0, 1, 2], vec![0, 2]));
        assert_eq!(field(&["yyy", "ynn", "nnn"]), (vec![0], vec![0, 1, 2]));
        assert_eq!(field(&["ynnn", "ynnn"]), (vec![0, 1], vec![0]));
        assert_eq!(field(&["yyyy", "yynn", "nnyy"]), (vec![0], vec![0, 1, 2, 3]));
        assert_eq!(field(&["nn", "nn"]), (vec![], vec![0, 1]));
    }

    #[test]
    fn means_are_geometric_over_a_floor() {
        let mean = |metric, values: [f64; 2]| Quantity::Quality(metric).mean(values.into_iter());
        assert!((mean(Metric::Flicker, [2.0, 8.0]) - 4.0).abs() < 1e-12);
        assert!((mean(Metric::Flicker, [0.0, 4.0]) - 0.2).abs() < 1e-12);
        assert_eq!(mean(Metric::LengthError, [-0.5, 0.25]), -0.125);
    }

    #[test]
    fn differences_under_the_floor_and_overlapping_timings_are_ties() {
        let flicker_ties = |a, b| Quantity::Quality(Metric::Flicker).ties(Figure::exact(a), Figure::exact(b));
        assert!(flicker_ties(0.01, 0.019) && flicker_ties(5.0, 5.009) && !flicker_ties(5.0, 5.011));
        let timing = |value: f64| Figure { value, low: value - 10.0, high: value + 10.0 };
        assert!(Quantity::TotalTime.ties(timing(100.0), timing(119.0)));
        assert!(!Quantity::TotalTime.ties(timing(100.0), timing(121.0)));
    }
}
