//! The charts of the answer's set-ups: cost, segment-count sensitivity, UV stability, and one for each other sweep.

use itertools::Itertools;
use trailbench_algorithms::Registry;
use trailbench_harness::internal::Failure;
use trailbench_harness::{Candidate, Concern, Condition, Interval, Metric, Results, Setup, is_same_line};

use super::axis::Axis;
use super::draw::{Chart, Frame, Lines, Mark, Marks, Stems};
use super::look::Look;
use crate::text::candidate::{all, is_recording};
use crate::text::lead::has_pixels;

pub(super) const FAULT_LABEL: &str = "severity, lower is better";
pub(super) const TIME_LABEL: &str = "ns a trail and frame, lower is better";
pub(super) const THRESHOLD_NOTE: &str = "Dotted: visible from here on.";
/// Of the severity. Less makes no difference.
pub(super) const FAULT_FLOOR: f64 = 0.1;

/// A candidate or a recording, with its runs.
pub(crate) struct Entry<'a> {
    pub candidate: &'a Candidate,
    pub setup: Setup<'a>,
    /// The same contender and join at each budget that was run, in rising order.
    pub budgets: Vec<Setup<'a>>,
}

impl<'a> Entry<'a> {
    /// The candidates, and then the recordings. A stored recommendation has no runs, and so none.
    pub(crate) fn all(results: &'a Results) -> Vec<Self> {
        let setups = results.setups();
        let entry = |(candidate, setup): (&'a Candidate, Setup<'a>)| {
            let others = setups.iter().filter(|other| is_same_line(other.runs[0], setup.runs[0]));
            let budgets = [&setup].into_iter().chain(others).unique_by(|own| own.segments());
            Self { candidate, budgets: budgets.cloned().sorted_by_key(Setup::segments).collect(), setup }
        };
        all(&results.answer)
            .zip(results.chosen_setups().into_iter().chain(results.recorded()))
            .map(entry)
            .collect()
    }
}

pub(crate) struct Charts<'a> {
    pub results: &'a Results,
    pub entries: &'a [Entry<'a>],
    pub registry: &'a Registry,
}

type Points = Vec<Option<(f64, Mark)>>;

fn mark(setup: &Setup, figure: Interval) -> Mark {
    Mark { figure, is_ranked: setup.is_ranked() }
}

fn severity(setup: &Setup) -> Option<Mark> {
    Some(mark(setup, Interval::exact(setup.severity()?)))
}

impl Charts<'_> {
    /// The three that every page has, as far as its results allow.
    pub(crate) fn main(&self) -> Result<Vec<Chart>, Failure> {
        match self.entries {
            [] => Ok(Vec::new()),
            _ if has_pixels(self.results) => {
                Ok(vec![self.cost()?, self.sensitivity()?, self.uv_stability(Metric::FlickerPx)?])
            }
            _ => Ok(vec![self.cost()?, self.uv_stability(Metric::Flicker)?]),
        }
    }

    pub(crate) fn sweeps(&self) -> Result<Vec<Chart>, Failure> {
        let sweeps = self.results.sweeps().into_iter().filter(|_| has_pixels(self.results));
        sweeps.filter_map(|points| self.sweep(&points).transpose()).collect()
    }

    fn frame<'e>(&self, file: &str, title: &str, entries: impl IntoIterator<Item = &'e Entry<'e>>) -> Frame {
        let subtitle = match &self.results.answer.tapes[..] {
            [only] => format!("On {only}"),
            tapes => format!("The worst of {} motions", tapes.len()),
        };
        let label = |entry: &Entry| Look::labelled(entry.candidate, &self.results.answer, self.registry);
        let legend = entries.into_iter().map(label).collect();
        Frame { name: file.to_owned(), title: title.to_owned(), subtitle, legend }
    }

    fn over_budgets(
        entries: &[&Entry],
        figure: impl Fn(&Setup) -> Option<Mark>,
    ) -> ((Axis, String), Vec<Points>) {
        let line = |entry: &&Entry| {
            entry.budgets.iter().map(|own| Some((own.segments() as f64, figure(own)?))).collect()
        };
        let series: Vec<Points> = entries.iter().map(line).collect();
        let budgets =
            || series.iter().flatten().flatten().map(|(budget, _)| *budget).filter(|budget| *budget > 0.0);
        let [min, max] =
            [budgets().reduce(f64::min), budgets().reduce(f64::max)].map(|end| end.unwrap_or(32.0).log2());
        let ticks = (min.floor() as i32..=max.ceil() as i32).map(|power| 2_f64.powi(power)).collect();
        ((Axis::log_at(ticks), "segments".to_owned()), series)
    }

    fn cost(&self) -> Result<Chart, Failure> {
        let timed: Vec<&Entry> = self.entries.iter().filter(|entry| !is_recording(entry.candidate)).collect();
        let (x, series) = Self::over_budgets(&timed, |own| Some(mark(own, own.worst(Concern::Time)?.0)));
        let times =
            series.iter().flatten().flatten().flat_map(|(_, mark)| [mark.figure.low, mark.figure.high]);
        let y = (Axis::log(times, None), TIME_LABEL.to_owned());
        self.frame("cost-segments", "Cost", timed).lines(Lines { x, y, series }, &Marks::default())
    }

    fn sensitivity(&self) -> Result<Chart, Failure> {
        let (x, series) = Self::over_budgets(&self.entries.iter().collect::<Vec<_>>(), severity);
        with_threshold(&self.frame("segments-faults", "Segment-count sensitivity", self.entries), x, series)
    }

    fn uv_stability(&self, flicker: Metric) -> Result<Chart, Failure> {
        let of_entry =
            |Entry { setup, .. }: &Entry| Some(mark(setup, setup.worst(Concern::Quality(flicker))?.0));
        let marks: Vec<Option<Mark>> = self.entries.iter().map(of_entry).collect();
        let threshold = self.entries[0].candidate.metrics.threshold(flicker);
        let values = marks.iter().flatten().map(|mark| mark.figure.value);
        let values = values.chain([0.0]).chain(threshold.map(|size| 1.1 * size));
        let x =
            (Axis::log(values, flicker.floor()), format!("flicker ({}), lower is better", flicker.unit()));
        let mut frame = self.frame("uv-stability", "UV stability", self.entries);
        for ((label, _), Entry { setup, .. }) in frame.legend.iter_mut().zip(self.entries) {
            *label += &format!(", {} mapping, {} segments", setup.runs[0].mapping.name(), setup.segments());
        }
        let rule = threshold.map(|size| (size, THRESHOLD_NOTE));
        frame.stems(&Stems { x, groups: vec![(None, marks)], rule })
    }

    /// Of the candidates that were run at more than one of its points.
    fn sweep(&self, points: &[Condition]) -> Result<Option<Chart>, Failure> {
        let row = |entry| {
            let Entry { setup, .. }: &Entry = entry;
            let marks: Vec<Option<Mark>> =
                points.iter().map(|at| severity(&self.results.varied(setup, at)?)).collect();
            (marks.iter().flatten().count() > 1).then_some((entry, marks))
        };
        let (entries, rows): (Vec<&Entry>, Vec<Vec<Option<Mark>>>) =
            self.entries.iter().filter_map(row).unzip();
        if rows.is_empty() {
            return Ok(None);
        }
        let key = points[0].key();
        let file = format!("sweep-{}", key.replace('.', "-"));
        let frame = self.frame(&file, &format!("Faults against {key}"), entries);
        let numbers: Option<Vec<f64>> =
            points.iter().map(|at| at.number().filter(|number| *number >= 0.0)).collect();
        let Some(numbers) = numbers else {
            let group = |(place, at): (usize, &Condition)| {
                (Some(at.to_string()), rows.iter().map(|row| row[place]).collect())
            };
            let faults = rows.iter().flatten().flatten().map(|mark| mark.figure.value);
            let x = (Axis::log(faults.chain([0.0, 1.1]), Some(FAULT_FLOOR)), FAULT_LABEL.to_owned());
            let groups = points.iter().enumerate().map(group).collect();
            return frame.stems(&Stems { x, groups, rule: Some((1.0, THRESHOLD_NOTE)) }).map(Some);
        };
        let line = |row: &Vec<Option<Mark>>| {
            numbers.iter().zip(row).filter_map(|(x, mark)| Some(Some((*x, (*mark)?)))).collect()
        };
        let series = rows.iter().map(line).collect();
        let axis = match numbers[..] {
            [0.0, .., last] => Axis::from_zero(last.max(1e-9)),
            _ => Axis::log_at(numbers),
        };
        with_threshold(&frame, (axis, key.to_owned()), series).map(Some)
    }
}

fn with_threshold(frame: &Frame, x: (Axis, String), series: Vec<Points>) -> Result<Chart, Failure> {
    let faults = series.iter().flatten().flatten().map(|(_, mark)| mark.figure.value);
    let y = (Axis::log(faults.chain([0.9, 1.1]), Some(FAULT_FLOOR)), FAULT_LABEL.to_owned());
    let marks = Marks { level: Some(1.0), notes: vec![THRESHOLD_NOTE], ..Marks::default() };
    frame.lines(Lines { x, y, series }, &marks)
}
