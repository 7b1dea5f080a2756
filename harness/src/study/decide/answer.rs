//! From a study's runs to its answer. Nothing here knows any algorithm by name.

use itertools::Itertools;
use trailbench_algorithms::Settings;

use super::Setup;
use super::rule::{Breach, Merit, ranked, winners};
use super::switch::switch;
use crate::metrics::Metric;
use crate::study::results::{Answer, Certainty, MotionSplit, Rejection, Results, Reweighting, Sweep, Switch};
use crate::study::run::TOO_COARSE;
use crate::study::spec::{Concern, Goal};
use crate::support::number_format::{figure, listed};
use crate::tape::TapeFacts;

/// A log shows enough from this many lifetimes on. Tuning cuts it into four stretches, and holds three out.
const ENOUGH_LIFETIMES: f64 = 10.0;
const ENOUGH_STRETCHES: usize = 3;
/// What is put first outweighs all other priorities together so many times.
const FIRST: f64 = 3.0;

/// An algorithm at its best.
struct Entry<'a> {
    setup: Setup<'a>,
    merit: Merit,
    /// Beside an incumbent.
    switch: Option<Switch>,
}

impl Entry<'_> {
    fn is_within(&self) -> bool {
        self.merit.miss == 0.0 && self.merit.severity().is_finite()
    }

    fn is_worth_a_switch(&self) -> bool {
        self.switch.as_ref().is_some_and(Switch::is_advised)
    }

    fn algorithm(&self) -> &str {
        &self.setup.runs[0].algorithm
    }
}

impl Results {
    /// Applies the rule to the runs.
    pub(crate) fn decide(&self) -> Answer {
        let fields = self.fields();
        let recorded = self.recorded();
        let entries = self.standings(&fields, &self.goal);
        let Some(first) = entries.first() else { return Answer::default() };
        let candidate = |entry: &Entry| self.candidate(&entry.setup, Some(&first.merit));
        let tied = tied(&entries);
        let others = (usize::from(first.is_within())..entries.len()).filter(|place| !tied.contains(place));
        let is_rival =
            |entry: &&Entry| entry.is_within() && entry.is_worth_a_switch() == first.is_worth_a_switch();
        let log_next = self.log_next(&first.setup);
        let has_evidence = log_next.is_none()
            && first.merit.severity().is_finite()
            && first.setup.breaches().iter().all(Breach::is_measured)
            && first.switch.as_ref().is_none_or(|switch| switch.vertices[1].is_some());
        let mut recordings = recorded.iter().map(|setup| self.candidate(setup, None));
        Answer {
            decided_by: Answer::RULE.to_owned(),
            certainty: match (has_evidence, tied.len()) {
                (false, _) => Certainty::CannotTell,
                (_, 0 | 1) => Certainty::Clear,
                _ => Certainty::Tie,
            },
            log_next,
            choice: first.is_within().then(|| candidate(first)),
            runner_up: entries.get(1).filter(is_rival).map(candidate),
            nearest: (!first.is_within()).then(|| candidate(first)),
            incumbent: recordings.next(),
            switch: first.switch.clone(),
            other_recordings: recordings.collect(),
            ties: tied.iter().skip(1).map(|place| candidate(&entries[*place])).collect(),
            rejected: others.map(|place| self.rejection(&entries[place], first)).collect(),
            other_priorities: self.other_priorities(&fields, first),
            candidates: entries.iter().map(candidate).collect(),
            fronts: fields
                .iter()
                .flat_map(|field| front(field))
                .map(|own| self.candidate(own, Some(&first.merit)))
                .collect(),
            tapes: first.setup.tapes(),
            trails: self.goal.trails,
        }
    }

    /// The set-ups that each algorithm may enter. A contender enters by itself if it is no variant, such as
    /// `ronimo (unsmoothed)`, or if the study has one algorithm.
    fn fields(&self) -> Vec<Vec<Setup<'_>>> {
        let mut setups = self.setups();
        // A budget that the user gave is kept.
        if self.settings.contains_key(Settings::SEGMENTS.key) {
            setups.retain(|setup| setup.runs.iter().all(|run| run.sweep == Sweep::Baseline));
        }
        let has_one_algorithm =
            setups.iter().all(|setup| setup.runs[0].algorithm == setups[0].runs[0].algorithm);
        let name = |setup: &Setup| {
            let algorithm = &setup.runs[0].algorithm;
            let is_variant = setup.contender().starts_with(&format!("{algorithm} ("));
            if is_variant && !has_one_algorithm { algorithm } else { setup.contender() }.to_owned()
        };
        let field = |wanted: String| setups.iter().filter(|setup| name(setup) == wanted).cloned().collect();
        setups.iter().map(name).unique().map(field).collect()
    }

    /// The winner of each field, from the best to the worst. Those that are worth a switch come first.
    fn standings<'a>(&'a self, fields: &[Vec<Setup<'a>>], goal: &'a Goal) -> Vec<Entry<'a>> {
        let incumbent = self.recorded().into_iter().next();
        let best_of = |field: &Vec<Setup<'a>>| {
            let mut setups: Vec<Setup> =
                field.iter().map(|setup| Setup { runs: setup.runs.clone(), goal }).collect();
            let mut merits: Vec<Merit> = setups.iter().map(Setup::merit).collect();
            let place = *winners(&merits.iter().collect::<Vec<_>>()).first()?;
            let setup = setups.swap_remove(place);
            let switch = incumbent.as_ref().map(|incumbent| switch(incumbent, &setup, &self.warnings));
            Some(Entry { setup, merit: merits.swap_remove(place), switch })
        };
        let mut entries = ranked(fields.iter().filter_map(best_of).collect(), |entry| &entry.merit);
        entries.sort_by_key(|entry| !entry.is_worth_a_switch());
        entries
    }

    fn rejection(&self, entry: &Entry, first: &Entry) -> Rejection {
        let breaches = entry.setup.breaches();
        let reason = match entry.setup.most_visible() {
            _ if !breaches.is_empty() => breaches.iter().map(|breach| &*breach.text).join("; "),
            None => "has no figures in pixels".to_owned(),
            Some(_) if first.is_worth_a_switch() && !entry.is_worth_a_switch() => {
                "keeps every limit, but is not visibly better than your trail".to_owned()
            }
            Some(worst) if worst.is_visible() => format!("shows {worst}"),
            Some(_) => {
                let costs: Vec<String> = self.goal.costs().iter().map(|(cost, _)| cost.noun()).collect();
                let times = figure(entry.merit.cost.value / first.merit.cost.value);
                format!(
                    "has no visible fault, but takes {times} times the {} of {}",
                    listed(&costs),
                    first.algorithm()
                )
            }
        };
        let limit = breaches.first().map(|breach| breach.limit.to_owned());
        Rejection { algorithm: entry.algorithm().to_owned(), reason, limit }
    }

    /// The rule again, with each priority in turn put first, and with all alike.
    fn other_priorities(&self, fields: &[Vec<Setup>], choice: &Entry) -> Vec<Reweighting> {
        let own = &self.goal.priorities;
        if own.is_empty() || !choice.is_within() {
            return Vec::new();
        }
        let usual = [Metric::Flicker, Metric::PathError]
            .map(Concern::Quality)
            .into_iter()
            .chain([Concern::Time, Concern::Bytes]);
        let concerns = own.keys().copied().chain(usual).unique_by(|concern| concern.noun()).collect_vec();
        let put_first = |first: &Concern| {
            let mut weights = own.clone();
            weights.insert(*first, FIRST * own.values().sum::<f64>().max(1.0));
            (format!("{} first", first.noun()), weights)
        };
        let alike = ("all alike".to_owned(), concerns.iter().map(|concern| (*concern, 1.0)).collect());
        let reweigh = |(name, priorities)| {
            let goal = Goal { priorities, ..self.goal.clone() };
            let entries = self.standings(fields, &goal);
            let choice_survives =
                tied(&entries).iter().any(|place| entries[*place].algorithm() == choice.algorithm());
            Reweighting { priorities: name, winner: entries[0].algorithm().to_owned(), choice_survives }
        };
        concerns.iter().map(put_first).chain([alike]).map(reweigh).collect()
    }

    /// What to log, if there is too little motion or it is too coarse. A built-in tape or a clip is the whole of its motion, but a log is
    /// a sample of it.
    fn log_next(&self, first: &Setup) -> Option<String> {
        let lifetime: f64 = first.runs[0].settings[Settings::LIFETIME.key].to_string().parse().ok()?;
        let names = first.tapes();
        let tapes = self.tapes.iter().filter(|tape| names.contains(&tape.name));
        if let Some((tape, rounding)) =
            tapes.clone().find_map(|tape| Some((tape, tape.reading.choices.get(TOO_COARSE)?)))
        {
            let name = &tape.name;
            return Some(format!(
                "{name} is too coarse for this view: its positions are rounded to {rounding}. Log more decimals."
            ));
        }
        let (seconds, is_enough) = match &self.tuned {
            // Each log is split by itself, so it is the longest that has to grow.
            Some(tuned) => {
                let used = |own: &MotionSplit| own.take_s * (own.tuned_on.len() + own.held_out.len()) as f64;
                let held_out: usize = tuned.motions.iter().map(|motion| motion.held_out.len()).sum();
                (tuned.motions.iter().map(used).fold(0.0, f64::max), held_out >= ENOUGH_STRETCHES)
            }
            None => {
                let seconds = tapes.clone().map(|tape| tape.duration_s).sum();
                (seconds, seconds >= ENOUGH_LIFETIMES * lifetime)
            }
        };
        (!is_enough && tapes.into_iter().all(TapeFacts::is_log)).then(|| {
            format!(
                "{} s of motion is too little to tell. Log {} s or more in which the emitter moves, with its fastest moves and sharpest turns.",
                figure(seconds),
                figure(ENOUGH_LIFETIMES * lifetime)
            )
        })
    }
}

/// The places of the choice and of those that tie with it; none if there is no choice.
fn tied(entries: &[Entry]) -> Vec<usize> {
    let is_rival =
        |entry: &&Entry| entry.is_within() && entry.is_worth_a_switch() == entries[0].is_worth_a_switch();
    let mut tied =
        winners(&entries.iter().take_while(is_rival).map(|entry| &entry.merit).collect::<Vec<_>>());
    // The first may have won among more rivals than these.
    if !tied.is_empty() {
        tied.retain(|place| *place > 0);
        tied.insert(0, 0);
    }
    tied
}

/// Those that no other beats on both time and severity, the fastest first. Ranked ones are beaten only by their like.
fn front<'s, 'a>(field: &'s [Setup<'a>]) -> Vec<&'s Setup<'a>> {
    let has_ranked = field.iter().any(Setup::is_ranked);
    let point = |setup: &'s Setup<'a>| Some((setup.worst(Concern::Time)?.0.value, setup.severity()?, setup));
    let points = field.iter().filter(|setup| setup.is_ranked() == has_ranked).filter_map(point);
    let unbeaten = points.sorted_by(|a, b| a.0.total_cmp(&b.0)).dedup_by(|kept, slower| slower.1 >= kept.1);
    unbeaten.map(|(.., setup)| setup).collect()
}
