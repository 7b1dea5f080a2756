//! From the finals to the answer.

use super::answer::RULE;
use super::finals::{Finals, other_priorities};
use super::incumbent::Incumbent;
use super::judge::Breach;
use super::screening::{JodClip, screen};
use super::search::places_of;
use super::splits::Split;
use super::switch::Trials;
use super::trial::Trial;
use super::{Candidate, Estimate, Recommendation, Rejection, Reweighting, Switch, snippet};
use crate::metrics::{Metric, Metrics};
use crate::ranking::{Amounts, Certainty, Concern, Interval, LogScores, WorstFault, amount_of, metric_mean};
use crate::study::{Study, Sweeps};
use crate::support::number_format::{figure, listed};
use crate::support::{Error, Machine};
use crate::tape::Pacing;

/// So many get a perceptual score, which takes seconds for each.
const FINALISTS: usize = 2;

pub(super) struct Verdict<'a> {
    finals: &'a Finals<'a>,
    /// Each algorithm's best, from the first to the last.
    standings: Vec<&'a Trial>,
    /// How many trials each algorithm had.
    trials: &'a [usize],
    jod_clip: Option<JodClip>,
    /// For the first of the standings.
    jods: Vec<Option<f64>>,
    incumbent: Option<Candidate>,
    /// With an incumbent, one for each of the standings.
    switches: Vec<Switch>,
}

impl<'a> Verdict<'a> {
    pub(super) fn new(
        finals: &'a Finals,
        trials: &'a [usize],
        split: &Split,
        incumbent: &Incumbent,
    ) -> Result<Self, Error> {
        let profile = finals.judge.profile;
        let mut standings = finals.standings(&profile.priorities);
        let mut switches = Vec::new();
        let contenders = standings.iter().map(|trial| profile.contender(trial)).collect();
        let beside =
            (!incumbent.takes.is_empty()).then(|| Trials::run(profile, incumbent, contenders)).transpose()?;
        if let Some(beside) = &beside {
            let switch = |(place, trial): (usize, &'a Trial)| {
                let name = profile.algorithms[trial.setup.algorithm].description().name;
                let switch = beside.switch(place, name, finals.judge.breaches(trial).is_empty());
                (trial, Switch { warnings: incumbent.warnings.clone(), ..switch })
            };
            let mut both: Vec<(&Trial, Switch)> = standings.into_iter().enumerate().map(switch).collect();
            both.sort_by_key(|(_, switch)| !switch.is_advised());
            (standings, switches) = both.into_iter().unzip();
        }
        let incumbent = beside.map(|beside| beside.incumbent(profile));
        let finalists = if profile.jod { standings.len().min(FINALISTS) } else { 0 };
        let (jod_clip, jods) = screen(profile, split, &standings[..finalists])?;
        Ok(Self { finals, standings, trials, jod_clip, jods, incumbent, switches })
    }

    pub(super) fn answer(&self, split: &Split) -> Result<Recommendation, Error> {
        let Finals { judge, held_out, timed_trails, .. } = self.finals;
        let profile = judge.profile;
        let first = self.standings[0];
        let is_within = |trial: &Trial| judge.breaches(trial).is_empty();
        let choice = is_within(first).then_some(first);
        let (ties, rejected): (Vec<&Trial>, Vec<&Trial>) =
            self.standings[usize::from(choice.is_some())..].iter().partition(|trial| {
                is_within(trial)
                    && !self.is_passed_over(trial)
                    && judge.ties(first, trial, &profile.priorities)
            });
        let front = |algorithm: usize| judge.front(held_out, places_of(held_out, algorithm));
        let candidates = |trials: &[&Trial]| trials.iter().map(|trial| self.candidate(trial)).collect();
        let chosen = choice.map(|choice: &Trial| {
            let algorithm = &profile.algorithms[choice.setup.algorithm];
            let given = profile.settings_of(&choice.setup);
            let replay = profile.replay(&split.held_out[0][0].tape, algorithm, &given, profile.fps[0], 0)?;
            Ok::<_, Error>(snippet::Chosen { replay, given, trails: profile.trails })
        });
        let chosen = chosen.transpose()?;
        let in_binding = |language: snippet::Language| chosen.as_ref()?.in_binding(&language);
        let study = self.study();
        let log_next = split.log_next(profile);
        let has_evidence = log_next.is_none() && judge.breaches(first).iter().all(Breach::is_measured);
        Ok(Recommendation {
            format: "trailbench-recommendation",
            version: 1,
            decided_by: if profile.follows_rule { RULE } else { "priorities" },
            certainty: Certainty::new(has_evidence, !ties.is_empty()),
            log_next,
            choice: choice.map(|trial| self.candidate(trial)),
            incumbent: self.incumbent.clone(),
            switch: self.switches.first().cloned(),
            ties: candidates(&ties),
            rejected: rejected.iter().map(|trial| self.rejection(trial)).collect(),
            runner_up: self
                .standings
                .get(1)
                .filter(|trial| is_within(trial) && !self.is_passed_over(trial))
                .map(|trial| self.candidate(trial)),
            nearest: choice.is_none().then(|| self.candidate(first)),
            other_priorities: choice
                .iter()
                .filter(|_| !profile.follows_rule)
                .flat_map(|_| other_priorities(&profile.priorities))
                .map(|other| self.reweigh(other))
                .collect(),
            candidates: candidates(&self.standings),
            fronts: (0..profile.algorithms.len())
                .flat_map(front)
                .map(|place| self.candidate(&held_out[place]))
                .collect(),
            motions: split.motions.clone(),
            jod_clip: self.jod_clip.clone(),
            trails: profile.trails,
            timed_trails: *timed_trails,
            trailbench: env!("CARGO_PKG_VERSION"),
            machine: Machine::this(),
            profile: profile.to_toml()?,
            study: study.to_toml()?,
            snippet: chosen.as_ref().map(|chosen| chosen.write(&snippet::RUST)),
            snippet_c: in_binding(snippet::C),
            snippet_csharp: in_binding(snippet::C_SHARP),
            snippet_javascript: in_binding(snippet::JAVASCRIPT),
            candidates_study: study,
        })
    }

    fn name(&self, trial: &Trial) -> &'static str {
        self.finals.judge.profile.algorithms[trial.setup.algorithm].description().name
    }

    /// Whether the first is worth a switch from the incumbent, and this one is not.
    fn is_passed_over(&self, trial: &Trial) -> bool {
        let own = self.switches.iter().find(|switch| switch.algorithm == self.name(trial));
        own.is_some_and(|own| !own.is_advised() && self.switches[0].is_advised())
    }

    /// Its score over the first's.
    fn behind(&self, trial: &Trial, weights: &Amounts) -> [f64; 3] {
        let judge = self.finals.judge;
        if std::ptr::eq(trial, self.standings[0]) {
            return [1.0; 3];
        }
        interval(&judge.score(trial, weights).minus(&judge.score(self.standings[0], weights)))
    }

    fn candidate(&self, trial: &Trial) -> Candidate {
        let judge = self.finals.judge;
        let profile = self.finals.judge.profile;
        let total: f64 = profile.priorities.iter().map(|(_, weight)| weight).sum();
        let estimate = |name: Concern| {
            let (worst, _) = judge.worst(trial, name)?;
            let [low, value, high] = interval(&judge.log_scores(trial, name, &[]));
            let weight = amount_of(&profile.priorities, name).unwrap_or(0.0) / total;
            Some(Estimate { name, value, low, high, worst, limit: amount_of(&profile.limits, name), weight })
        };
        let cases = || trial.cases.iter().flatten();
        let settings = profile.settings_of(&trial.setup);
        let means =
            Metrics::from_fn(|metric| metric_mean(metric, cases().filter_map(|case| case.mean(metric))));
        let jod = self.standings.iter().zip(&self.jods).find(|(finalist, _)| std::ptr::eq(**finalist, trial));
        let times_threshold = |fault: Metric| {
            let takes = cases().flat_map(|case| &case.takes);
            takes.filter_map(|(metrics, _)| metrics.times_threshold(fault)).reduce(f64::max)
        };
        let visible = Metric::visible_by(times_threshold);
        Candidate {
            algorithm: self.name(trial),
            settings: settings.chosen().map(|(key, value)| (key.to_owned(), value.clone())).collect(),
            tuned: trial.setup.settings.chosen().map(|(key, _)| key).collect(),
            metrics: means.with(Metric::Jod, jod.and_then(|(_, jod)| *jod)),
            visible,
            most_visible: judge.most_visible(trial),
            worst_on: Concern::all()
                .filter_map(|concern| Some((concern.name(), judge.worst(trial, concern)?.1)))
                .collect(),
            figures: Concern::all().filter_map(estimate).collect(),
            score: self.behind(trial, &profile.priorities),
            quality: match profile.follows_rule {
                true => [judge.merit(trial).fault / judge.merit(self.standings[0]).fault; 3],
                false => self.behind(trial, &judge.quality_weights()),
            },
            breaches: judge.breaches(trial).into_iter().map(|breach| breach.text).collect(),
            trials: self.trials[trial.setup.algorithm],
        }
    }

    fn rejection(&self, trial: &Trial) -> Rejection {
        let judge = self.finals.judge;
        let algorithm = self.name(trial);
        let breaches = judge.breaches(trial);
        if let Some(worst) = breaches.first() {
            let texts: Vec<&str> = breaches.iter().map(|breach| breach.text.as_str()).collect();
            return Rejection { algorithm, reason: texts.join("; "), limit: Some(worst.limit) };
        }
        if self.is_passed_over(trial) {
            let reason = "keeps every limit, but is not visibly better than your trail".to_owned();
            return Rejection { algorithm, reason, limit: None };
        }
        let priorities = &judge.profile.priorities;
        let score = figure(self.behind(trial, priorities)[1]);
        let first = self.name(self.standings[0]);
        if judge.profile.follows_rule {
            let reason = match judge.most_visible(trial).filter(WorstFault::is_visible) {
                Some(worst) => format!("shows {worst}"),
                None => format!("has no visible fault, but takes {score} times the time of {first}"),
            };
            return Rejection { algorithm, reason, limit: None };
        }
        let mut losses: Vec<(f64, Concern)> = priorities
            .iter()
            .map(|&(concern, weight)| (weight * self.behind(trial, &vec![(concern, 1.0)])[1].ln(), concern))
            .collect();
        losses.sort_by(|a, b| b.0.total_cmp(&a.0));
        // Those that make up a good part of the greatest loss.
        let causes = losses.iter().filter(|(loss, _)| *loss >= 0.5 * losses[0].0);
        let causes: Vec<String> = causes.map(|(_, concern)| concern.noun()).collect();
        let reason = format!(
            "keeps every limit, but its score is {score} times that of {first}, mostly for {}",
            listed(&causes)
        );
        Rejection { algorithm, reason, limit: None }
    }

    fn reweigh(&self, (priorities, weights): (String, Amounts)) -> Reweighting {
        let judge = self.finals.judge;
        let mut standings = self.finals.standings(&weights);
        standings.retain(|trial| !self.is_passed_over(trial));
        let is_chosen = |trial: &&&Trial| trial.setup.algorithm == self.standings[0].setup.algorithm;
        let choice_survives =
            standings.iter().find(is_chosen).is_some_and(|own| judge.ties(standings[0], own, &weights));
        Reweighting { priorities, winner: self.name(standings[0]), choice_survives }
    }

    fn study(&self) -> Study {
        let profile = self.finals.judge.profile;
        let pacings = Some(profile.pacing).filter(|pacing| *pacing != Pacing::Steady).into_iter().collect();
        Study {
            seed: profile.seed,
            fps: profile.fps[0],
            tapes: profile.motions.clone(),
            recordings: Vec::new(),
            settings: profile.look.clone(),
            view: profile.view.clone(),
            contenders: self.standings.iter().map(|trial| profile.contender(trial)).collect(),
            sweeps: Sweeps { fps: profile.fps[1..].to_vec(), pacings, ..Sweeps::default() },
            tries_both_joins: false,
        }
    }
}

fn interval(log_scores: &LogScores) -> [f64; 3] {
    let Interval { value, low, high } = log_scores.interval();
    [low, value, high].map(f64::exp)
}
