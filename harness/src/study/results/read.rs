//! Reads stored results and recommendations, and refuses what no study could have written.

use std::path::Path;

use serde::Deserialize;
use trailbench_algorithms::Settings;

use super::tuned::RECOMMENDATION;
use super::{RESULTS, Recommendation, Results, Run, VERSION};
use crate::metrics::Sight;
use crate::study::spec::{Concern, stored};
use crate::support::error::{check_format, check_version, quoted};
use crate::support::{Error, json, limits, text};
use crate::tape::Clock;
use crate::view::View;

/// Read before the rest, which a newer version may lay out differently.
#[derive(Deserialize)]
struct Signature {
    format: String,
    version: u32,
}

impl Results {
    /// Results come with no answer yet.
    pub(crate) fn read_stored(path: &Path) -> Result<Self, Error> {
        let text = &json::to_strict(text::read(path, limits::RESULTS_BYTES)?)?;
        let first_value = serde_json::Deserializer::from_str(text).into_iter().next();
        let Signature { format, version } =
            first_value.ok_or_else(|| Error::new("the file is empty"))?.map_err(not_results)?;
        let expected = if format == RECOMMENDATION { RECOMMENDATION } else { RESULTS };
        check_format(&format, expected)?;
        check_version(expected, version, VERSION)?;
        if expected == RECOMMENDATION {
            let stored: Recommendation = serde_json::from_str(text).map_err(not_results)?;
            return Ok(Self::from(stored).migrated());
        }
        let results: Self = serde_json::from_str(text).map_err(not_results)?;
        results.check(text)?;
        Ok(results.migrated())
    }

    /// Fills in the thresholds, and what the files of b0a3ba6 and 8cd4b29 lack, from what they hold.
    fn migrated(mut self) -> Self {
        if self.brief.is_none() {
            self.brief = Some(self.hard_motions.is_none());
            let given = self.study.parse::<toml::Table>().ok().and_then(|mut study| study.remove("settings"));
            self.settings =
                given.and_then(|given| stored::settings::deserialize(given).ok()).unwrap_or_default();
        }
        for run in self.runs.iter_mut().chain(&mut self.round_runs).chain(&mut self.answer_runs) {
            run.metrics.sight =
                Sight::new(run.view.get("display").map_or(View::DEFAULT_DISPLAY, String::as_str), run.fps);
        }
        let answer = &mut self.answer;
        if let Some(tuned) = self.tuned.as_ref().filter(|_| answer.tapes.is_empty()) {
            answer.tapes = tuned.motions.iter().map(|own| own.name.clone()).collect();
        }
        let trails = answer.trails;
        let lists = [&mut answer.candidates, &mut answer.ties, &mut answer.fronts];
        let singles = [&mut answer.choice, &mut answer.runner_up, &mut answer.nearest, &mut answer.incumbent];
        let all = lists.into_iter().flatten().chain(singles.into_iter().flatten());
        for own in all.filter(|own| own.contender.is_empty()) {
            let per_trail = |of: Concern| Some(own.figure(of)?.worst / of.for_fleet(1.0, trails));
            (own.ns, own.vertices) = (per_trail(Concern::Time), per_trail(Concern::Vertices));
            own.contender = own.algorithm.clone();
            own.ranked = !own.breaches.iter().any(|breach| breach.contains("outside the bounds"));
        }
        self
    }

    /// The rule and the page rely on all of this.
    fn check(&self, text: &str) -> Result<(), Error> {
        let refuse = |list: &str, index: usize, cause: String| {
            let items = json::fields(text.trim()).into_iter().flatten().find(|(key, _)| key == list);
            let item = items.and_then(|(_, items)| json::items(items)?.get(index).copied());
            let line = item.map_or(1, |item| text::line_of(text, item));
            Err(error!("entry {} of `{list}` {cause}", index + 1).on_line(line))
        };
        let is_possible = |seconds: f64| seconds.is_normal() && (0.0..=limits::DURATION_S).contains(&seconds);
        if let Some(index) = self.tapes.iter().position(|tape| !is_possible(tape.duration_s)) {
            let cause = format!("has a `duration_s` that is not above 0 and at most {}", limits::DURATION_S);
            return refuse("tapes", index, cause);
        }
        if self.runs.is_empty() {
            return refuse("runs", 0, "is missing".to_owned());
        }
        let lists =
            [("runs", &self.runs), ("round_runs", &self.round_runs), ("answer_runs", &self.answer_runs)];
        for (list, runs) in lists {
            for (index, run) in runs.iter().enumerate() {
                self.check_run(index, run).or_else(|cause| refuse(list, index, cause.to_string()))?;
            }
        }
        Ok(())
    }

    fn check_run(&self, index: usize, run: &Run) -> Result<(), Error> {
        ensure!(index < 2 * limits::RUNS, "is past the limit of {} runs", 2 * limits::RUNS);
        let has_tape = self.tapes.iter().any(|tape| tape.name == run.tape);
        ensure!(has_tape, "is on the tape {}, which `tapes` lacks", quoted(&run.tape));
        for setting in [Settings::LIFETIME, Settings::WIDTH, Settings::SEGMENTS, Settings::MAPPING] {
            ensure!(run.settings.contains_key(setting.key), "lacks the setting `{}`", setting.key);
        }
        Clock::new(run.fps, run.pacing, 0).map(drop).map_err(|error| error!("is impossible: {error}"))
    }
}

fn not_results(error: serde_json::Error) -> Error {
    let cause = json::cause(&error);
    error!("this is not a whole `results.json` or `recommendation.json`: {cause}").on_line(error.line())
}
