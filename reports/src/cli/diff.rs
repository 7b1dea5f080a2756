//! `trailbench diff`.

use std::collections::HashMap;
use std::io::Write;
use std::path::Path;

use serde::Serialize;
use trailbench_harness::internal::{Failure, figure, is_recording, printable, warn};
use trailbench_harness::{Condition, RecordingScore, Regression, Results, Run, Sweep};

use super::arguments::Diff;
use super::{Outcome, load, print_json, warn_about};

/// The terminal lists so many, and the JSON all.
const MAX_LISTED: usize = 20;

#[derive(Serialize)]
struct Difference {
    /// How many pairs of runs were compared.
    compared: usize,
    worse: Vec<Worse>,
}

#[derive(Serialize)]
struct Worse {
    /// `None` for a recording.
    contender: Option<String>,
    tape: String,
    /// What a sweep varied; `None` at the baseline.
    condition: Option<String>,
    #[serde(flatten)]
    regression: Regression,
}

pub(super) fn run(arguments: &Diff, out: &mut impl Write) -> Result<Outcome, Failure> {
    let difference = match [&arguments.before, &arguments.after].map(|path| is_recording(path)) {
        [true, true] => of_recordings(arguments)?,
        [false, false] => of_results(arguments)?,
        [is_first, _] => {
            let other = if is_first { &arguments.after } else { &arguments.before };
            Results::read(other)?;
            let name = other.display();
            return Err(Failure::Input(format!(
                "{name} holds results, but the other file is a recording; give two of a kind"
            )));
        }
    };
    let printed = if arguments.format.json { print_json(&difference, out) } else { print(&difference, out) };
    Outcome::after(printed, difference.worse.is_empty())
}

fn of_recordings(arguments: &Diff) -> Result<Difference, Failure> {
    let view = arguments.view.view()?;
    let tape = arguments.tape.as_ref().map(|tape| load(tape, &arguments.reading)).transpose()?;
    let score = |path: &Path| {
        let score = RecordingScore::new(path, tape.as_ref(), &view, false)?;
        warn_about(&path.display().to_string(), &score.mesh.warnings);
        Ok::<_, Failure>(score)
    };
    let before = score(&arguments.before)?;
    let after = score(&arguments.after)?;
    let own_tape = || arguments.after.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let tape = tape.map_or_else(own_tape, |tape| tape.facts().name);
    let worse =
        |regression: Regression| Worse { contender: None, tape: tape.clone(), condition: None, regression };
    let regressions = Regression::between(&before.metrics, &after.metrics, &after.visible_at);
    Ok(Difference { compared: 1, worse: regressions.into_iter().map(worse).collect() })
}

fn of_results(arguments: &Diff) -> Result<Difference, Failure> {
    let before = Results::read(&arguments.before)?;
    let after = Results::read(&arguments.after)?;
    let is_wanted = |run: &&Run| arguments.tape.as_ref().is_none_or(|tape| *tape == run.tape);
    let wanted: Vec<&Run> = after.runs.iter().filter(is_wanted).collect();
    let earlier: HashMap<_, &Run> = before.runs.iter().map(|run| (key(&before, run), run)).collect();
    let pairs: Vec<(&Run, &Run)> =
        wanted.iter().filter_map(|run| Some((*earlier.get(&key(&after, run))?, *run))).collect();
    let names = format!("{} and {}", arguments.before.display(), arguments.after.display());
    if pairs.is_empty() {
        let on = arguments.tape.as_ref().map(|tape| format!(" on the tape `{tape}`")).unwrap_or_default();
        return Err(Failure::Input(format!("{names} have no run in common{on}")));
    }
    let unpaired = wanted.len() + before.runs.iter().filter(is_wanted).count() - 2 * pairs.len();
    if unpaired > 0 {
        warn(&format!("{names}: {unpaired} of their runs are in only one, and are not compared"));
    }
    if pairs.iter().any(|(before, after)| before.view != after.view) {
        warn(&format!("{names} were measured under different views"));
    }
    if pairs.iter().any(|(before, after)| before.visible.is_none() || after.visible.is_none()) {
        warn(&format!(
            "{names}: one has no figures in pixels, so only the bounds are compared; run its study again"
        ));
    }
    let worse = |(before, after): &(&Run, &Run)| {
        let regressions = Regression::between(&before.metrics, &after.metrics, &after.visible_at);
        let worse = |regression: Regression| Worse {
            contender: Some(after.contender.clone()),
            tape: after.tape.clone(),
            condition: (after.sweep != Sweep::Baseline).then(|| Condition::of(after).to_string()),
            regression,
        };
        regressions.into_iter().map(worse).collect::<Vec<_>>()
    };
    Ok(Difference { compared: pairs.len(), worse: pairs.iter().flat_map(worse).collect() })
}

/// What pairs two runs. A file's name may stand in a recording's label and in its tape's, and may
/// have changed, so the only recording of a study needs neither.
fn key<'a>(results: &Results, run: &'a Run) -> (&'a str, &'a str, String) {
    let mut recordings = results.runs.iter().filter(|run| run.recording.is_some());
    let is_only_recording = run.recording.is_some() && recordings.nth(1).is_none();
    let rate = Some(run.fps).filter(|fps| *fps != results.runs[0].fps);
    let condition = format!("{} {:?} {rate:?}", Condition::of(run), run.take);
    if is_only_recording { ("", "", condition) } else { (&run.contender, &run.tape, condition) }
}

fn print(Difference { compared, worse }: &Difference, out: &mut impl Write) -> Result<(), Failure> {
    if worse.is_empty() {
        let runs = if *compared > 1 { format!(" in {compared} runs") } else { String::new() };
        return Ok(writeln!(out, "No fault got visibly worse{runs}.")?);
    }
    for Worse { contender, tape, condition, regression } in worse.iter().take(MAX_LISTED) {
        let Regression { fault, before, after, threshold, time } = regression;
        let who = contender.as_ref().map(|name| format!(" of {name}")).unwrap_or_default();
        let with = condition.as_ref().map(|condition| format!(" with {condition}")).unwrap_or_default();
        let why =
            threshold.map_or("out of bounds".to_owned(), |size| format!("visible from {}", figure(size)));
        let when = time.map(|time| format!(", worst at {time:.2} s")).unwrap_or_default();
        let ([from, to], noun, name, unit) =
            ([*before, *after].map(figure), fault.noun(), fault.name(), fault.unit());
        let line =
            format!("The {noun} ({name}){who} on {tape}{with} went from {from} to {to} {unit}, {why}{when}.");
        writeln!(out, "{}", printable(&line))?;
    }
    if let Some(more @ 1..) = worse.len().checked_sub(MAX_LISTED) {
        writeln!(out, "There are {more} more, which --json lists.")?;
    }
    Ok(())
}
