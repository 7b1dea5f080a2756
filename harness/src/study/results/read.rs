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
use crate::tape::{Clock, TapeFacts};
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
            return Ok(
                Self::from(serde_json::from_str::<Recommendation>(text).map_err(not_results)?).migrated()
            );
        }
        let results: Self = serde_json::from_str(text).map_err(not_results)?;
        results.check().map_err(|Fault { list, index, cause }| {
            let items = json::fields(text.trim()).into_iter().flatten().find(|(key, _)| key == list);
            let item = items.and_then(|(_, items)| json::items(items)?.get(index).copied());
            let error = Error::new(format!("entry {} of `{list}` {cause}", index + 1));
            error.on_line(item.map_or(1, |item| text::line_of(text, item)))
        })?;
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
        answer.tapes.extend(
            self.tuned
                .iter()
                .filter(|_| answer.tapes.is_empty())
                .flat_map(|tuned| &tuned.motions)
                .map(|own| own.name.clone())
                .collect::<Vec<_>>(),
        );
        let trails = answer.trails;
        let lists = [&mut answer.candidates, &mut answer.ties, &mut answer.fronts];
        let singles = [&mut answer.choice, &mut answer.runner_up, &mut answer.nearest, &mut answer.incumbent];
        for own in lists
            .into_iter()
            .flatten()
            .chain(singles.into_iter().flatten())
            .filter(|own| own.contender.is_empty())
        {
            let per_trail = |of: Concern| Some(own.figure(of)?.worst / of.for_fleet(1.0, trails));
            (own.ns, own.vertices) = (per_trail(Concern::Time), per_trail(Concern::Vertices));
            own.contender = own.algorithm.clone();
            own.ranked = !own.breaches.iter().any(|breach| breach.contains("outside the bounds"));
        }
        self
    }

    /// The rule and the page rely on all of this.
    fn check(&self) -> Result<(), Fault> {
        check_each("tapes", &self.tapes, tape_fault)?;
        if self.runs.is_empty() {
            return Err(Fault { list: "runs", index: 0, cause: "is missing".to_owned() });
        }
        for (list, runs) in
            [("runs", &self.runs), ("round_runs", &self.round_runs), ("answer_runs", &self.answer_runs)]
        {
            check_each(list, runs, |index, run| {
                if index >= 2 * limits::RUNS {
                    Some(format!("is past the limit of {} runs", 2 * limits::RUNS))
                } else if self.tapes.iter().all(|tape| tape.name != run.tape) {
                    Some(format!("is on the tape {}, which `tapes` lacks", quoted(&run.tape)))
                } else {
                    run_fault(run)
                }
            })?;
        }
        Ok(())
    }
}

fn not_results(error: serde_json::Error) -> Error {
    let cause = json::cause(&error);
    Error::new(format!("this is not a whole `results.json` or `recommendation.json`: {cause}"))
        .on_line(error.line())
}

/// What is wrong with one entry of one of the file's lists.
struct Fault {
    list: &'static str,
    index: usize,
    cause: String,
}

fn check_each<'a, T>(
    list: &'static str,
    entries: &'a [T],
    mut fault_of: impl FnMut(usize, &'a T) -> Option<String>,
) -> Result<(), Fault> {
    let mut faults =
        entries.iter().enumerate().filter_map(|(index, entry)| Some((index, fault_of(index, entry)?)));
    faults.next().map_or(Ok(()), |(index, cause)| Err(Fault { list, index, cause }))
}

fn tape_fault(_: usize, tape: &TapeFacts) -> Option<String> {
    let is_possible = tape.duration_s.is_normal() && (0.0..=limits::DURATION_S).contains(&tape.duration_s);
    (!is_possible)
        .then(|| format!("has a `duration_s` that is not above 0 and at most {}", limits::DURATION_S))
}

fn run_fault(run: &Run) -> Option<String> {
    let needed = [Settings::LIFETIME, Settings::WIDTH, Settings::SEGMENTS, Settings::MAPPING];
    if let Some(setting) = needed.iter().find(|setting| !run.settings.contains_key(setting.key)) {
        return Some(format!("lacks the setting `{}`", setting.key));
    }
    Clock::new(run.fps, run.pacing, 0).err().map(|error| format!("is impossible: {error}"))
}
