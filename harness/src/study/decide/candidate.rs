//! A set-up as the answer gives it.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;
use trailbench_algorithms::{Settings, Value};

use super::Setup;
use super::rule::Merit;
use crate::metrics::{Metric, Metrics};
use crate::study::results::{Candidate, Estimate, Results, Sweep};
use crate::study::spec::{Concern, stored};

impl Results {
    /// `first` is what its cost and its severity are set against.
    pub(super) fn candidate(&self, setup: &Setup, first: Option<&Merit>) -> Candidate {
        let run = setup.runs[0];
        let settings = self.settings_of(setup);
        let merit = setup.merit();
        let severity = Some(merit.severity()).filter(|severity| severity.is_finite());
        let over = |own: f64, other: f64| Some(own / other).filter(|ratio| ratio.is_finite());
        let worst = |concern: Concern| setup.worst(concern).map(|(figure, _)| figure.value);
        let place = |concern: Concern| Some((concern.name().to_owned(), setup.worst(concern)?.1.place()));
        let breaches = setup.breaches().into_iter().map(|breach| breach.text);
        let off_rate = setup.runs.iter().filter(|run| run.metrics.breaches().next().is_none());
        let is_given = |key: &String| self.settings.contains_key(key) || key == Settings::COLOUR_CURVE.key;
        let is_tuned = |key: &&String| !is_given(key) && first.is_some();
        let is_unmeasured = |fault: &Metric| setup.fault(*fault).is_none();
        Candidate {
            algorithm: run.algorithm.clone(),
            contender: run.contender.clone(),
            tuned: settings.keys().filter(is_tuned).cloned().collect(),
            settings,
            ranked: setup.is_ranked(),
            ns: worst(Concern::Time),
            vertices: worst(Concern::Vertices),
            severity,
            most_visible: setup.most_visible(),
            visible: setup.visible(),
            unmeasured: Metric::FAULTS.iter().copied().filter(is_unmeasured).collect(),
            metrics: setup.means(),
            figures: Concern::all().filter_map(|concern| setup.estimate(concern)).collect(),
            worst_on: Concern::all().filter_map(place).collect(),
            score: first.map_or([None; 3], |first| {
                [merit.cost.low, merit.cost.value, merit.cost.high].map(|own| over(own, first.cost.value))
            }),
            quality: [first.and_then(|first| over(severity?, first.severity())); 3],
            breaches: off_rate.filter_map(|run| run.unranked.clone()).chain(breaches).collect(),
            trials: self.tuned.iter().filter_map(|tuned| tuned.trials.get(&run.contender)).sum(),
        }
    }

    /// A run also has what its tape decided, so the study's own values stand in for those.
    fn settings_of(&self, setup: &Setup) -> BTreeMap<String, Value> {
        let run = setup.runs[0];
        if run.recording.is_some() {
            return run.settings.clone();
        }
        let is_distinctive = |(key, value): &(&String, &Value)| {
            let default = stored::builtin(key).and_then(|setting| setting.default_value().ok());
            [Settings::JOINS.key, Settings::COLOUR_CURVE.key].contains(&key.as_str())
                || (key.contains('.') && default.as_ref() != Some(value))
        };
        let given = self.settings.iter().filter(|(key, _)| run.settings.contains_key(*key));
        let own = given.chain(run.settings.iter().filter(is_distinctive));
        let budget = (Settings::SEGMENTS.key.to_owned(), Value::Whole(setup.segments() as u32));
        own.map(|(key, value)| (key.clone(), value.clone())).chain([budget]).collect()
    }

    /// The runs behind each of the answer's candidates.
    pub fn chosen_setups(&self) -> Vec<Setup<'_>> {
        let setups = self.setups();
        let find = |candidate: &Candidate| {
            let is_it = |own: &&Setup| {
                own.contender() == candidate.contender && self.settings_of(own) == candidate.settings
            };
            // A budget that follows the lifetime may come to one of the sweep's on some tape.
            let same = setups.iter().filter(is_it);
            same.min_by_key(|own| own.worst(Concern::Time).map(|(time, _)| time.value) != candidate.ns)
                .cloned()
        };
        self.answer.candidates.iter().filter_map(find).collect()
    }

    /// Each contender's worst cases and means, with the study's own settings.
    pub fn overviews(&self) -> Vec<Overview> {
        let mut setups = self.setups();
        setups.retain(|setup| setup.runs.iter().all(|run| run.sweep == Sweep::Baseline));
        let overview = |setup: &Setup| {
            let worst = |fault: &Metric| {
                setup.fault(*fault).map(|own| (*fault, WorstTape { value: own.size, tape: own.motion }))
            };
            let worst = Metric::FAULTS.iter().filter_map(worst).collect();
            Overview {
                contender: setup.contender().to_owned(),
                tapes: setup.tapes(),
                worst,
                means: setup.means(),
            }
        };
        setups.iter().chain(&self.recorded()).unique_by(|setup| setup.contender()).map(overview).collect()
    }
}

/// One contender with the study's own settings, as `results.json` has it.
#[derive(Serialize)]
pub struct Overview {
    contender: String,
    tapes: Vec<String>,
    worst: BTreeMap<Metric, WorstTape>,
    means: Metrics,
}

#[derive(Serialize)]
struct WorstTape {
    value: f64,
    tape: String,
}

impl Setup<'_> {
    pub(super) fn tapes(&self) -> Vec<String> {
        self.runs.iter().map(|run| &run.tape).unique().cloned().collect()
    }

    fn means(&self) -> Metrics {
        let mut means = Metrics::from_fn(|metric| {
            metric.mean(self.runs.iter().filter_map(|run| run.metrics.get(metric)))
        });
        means.sight = self.runs[0].metrics.sight;
        means
    }

    fn estimate(&self, name: Concern) -> Option<Estimate> {
        let for_fleet = |own: f64| name.for_fleet(own, self.goal.trails);
        let mean = self.mean(name)?.map(for_fleet);
        let total: f64 = self.goal.priorities.values().sum();
        let weight = match self.goal.priorities.get(&name) {
            Some(weight) => weight / total,
            None => f64::from(total == 0.0 && name == Concern::Time),
        };
        Some(Estimate {
            name,
            value: mean.value,
            low: mean.low,
            high: mean.high,
            worst: for_fleet(self.worst(name)?.0.value),
            limit: self.goal.limits.get(&name).copied(),
            weight,
        })
    }
}
