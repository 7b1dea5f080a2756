//! `trailbench score` and `trailbench thresholds`.

use std::collections::BTreeMap;
use std::io::Write;

use serde::Serialize;
use trailbench_harness::internal::{Failure, figure};
use trailbench_harness::{
    Clock, MeshReading, Metric, Metrics, Pacing, RecordingScore, Thresholds, WorstMoment,
};

use super::arguments::{self, Score};
use super::limit::Broken;
use super::progress::with_progress;
use super::{Outcome, load, print_json, warn_about};
use crate::text::faults;

#[derive(Serialize)]
struct Scores<'a> {
    #[serde(flatten)]
    metrics: &'a Metrics,
    visible: Vec<Metric>,
    visible_at: &'a BTreeMap<String, f64>,
    worst_moment: Option<WorstMoment>,
    ranked: bool,
    unranked: Option<String>,
    mesh: &'a MeshReading,
    broken_limits: Vec<Broken>,
}

pub(super) fn run(arguments: &Score, out: &mut impl Write) -> Result<Outcome, Failure> {
    let view = arguments.view.view()?;
    let tape = arguments.tape.as_ref().map(|tape| load(tape, &arguments.reading)).transpose()?;
    let with_jod = arguments.jod || arguments.limits.iter().any(|limit| limit.metric == Metric::Jod);
    let score = RecordingScore::new(&arguments.recording, tape.as_ref(), &view, with_jod)?;
    warn_about(&arguments.recording.display().to_string(), &score.mesh.warnings);
    let metrics = &score.metrics;
    let scores = Scores {
        metrics,
        visible: metrics.visible(),
        visible_at: &score.visible_at,
        worst_moment: score.worst_moment,
        ranked: metrics.unranked_because().is_none(),
        unranked: metrics.unranked_because(),
        mesh: &score.mesh,
        broken_limits: arguments.limits.iter().filter_map(|limit| limit.broken_by(metrics)).collect(),
    };
    let printed =
        if arguments.format.json { print_json(&scores, out) } else { print(&scores, with_jod, out) };
    Outcome::after(printed, scores.broken_limits.is_empty())
}

fn print(scores: &Scores, with_jod: bool, out: &mut impl Write) -> Result<(), Failure> {
    let Scores { metrics, worst_moment, unranked, .. } = scores;
    let shown = Metric::ALL.iter().filter(|metric| Metric::TWINS.iter().all(|[plain, _]| plain != *metric));
    let others = [Metric::WidthPx, Metric::UnavoidablePx, Metric::Severity];
    for metric in shown.chain(&others).chain(with_jod.then_some(&Metric::Jod)) {
        let threshold = metrics.threshold(*metric).map(|size| format!("  visible from {}", figure(size)));
        let (name, value, unit) = (metric.name(), figure(metrics.get(*metric)), metric.unit());
        let line = format!("{name:<15}{value:>10}  {unit:<3}{}", threshold.unwrap_or_default());
        writeln!(out, "{}", line.trim_end())?;
    }
    writeln!(out, "{}\n{}", scores.mesh.found, faults::visible(metrics))?;
    if let Some(moment) = worst_moment {
        writeln!(out, "The worst frame has {}.", faults::moment(moment))?;
    }
    if let Some(reason) = unranked {
        writeln!(out, "Not ranked: {reason}.")?;
    }
    Ok(scores.broken_limits.iter().try_for_each(|broken| writeln!(out, "{}", broken.in_words()))?)
}

pub(super) fn thresholds(arguments: &arguments::Thresholds, out: &mut impl Write) -> Result<(), Failure> {
    let view = arguments.view.view()?;
    let fps = arguments.fps;
    Clock::new(fps, Pacing::Steady, 0)?;
    let mut thresholds = Thresholds::shipped(&view, fps);
    if arguments.measure || thresholds.view != view.chosen() {
        thresholds = with_progress("searching", |progress| Thresholds::measure(&view, fps, progress))?;
    }
    if arguments.format.json {
        return print_json(&thresholds, out);
    }
    writeln!(out, "{:<14}{:>10}{:>14}", "", "if it lasts", "in one frame")?;
    for &fault in Metric::FAULTS {
        let [lasting, flash] = [thresholds.size(fault), thresholds.flash_size(fault)]
            .map(|size| size.map_or("never".to_owned(), |size| size.to_string()));
        writeln!(out, "{:<14}{lasting:>11}{flash:>14}  {}", fault.name(), fault.unit())?;
    }
    Ok(writeln!(
        out,
        "At these sizes, each fault alone costs {} JOD. Path error counts as visible only from a quarter of a width.",
        thresholds.lost_jod
    )?)
}
