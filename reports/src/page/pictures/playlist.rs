//! Which stretches of which runs the player holds.

use trailbench_harness::internal::Texture;
use trailbench_harness::{Metric, Run, View};

use super::worst_of;
use crate::charts::Entry;
use crate::text::candidate::name;

/// A clip of one moment is short, so that playing it keeps to that moment.
const MOMENT_SECONDS: f64 = 1.0;
const MAX_FRAMES: usize = 120;
const MAX_TAPES: usize = 12;

pub(super) struct Item<'a> {
    pub title: String,
    /// A run on its take, at its frame rate.
    pub case: &'a Run,
    /// The time to play round. With none, it is when the trails have grown.
    pub moment: Option<f64>,
    pub frames: usize,
    /// The panel whose worst moment it is.
    pub worst_of: Option<usize>,
}

/// Where the first two differ most, then each tape, and then each panel's worst moment.
pub(super) fn playlist<'a>(entries: &[&Entry<'a>], view: &View) -> Vec<Item<'a>> {
    let of_moment = |title: &str, case: &'a Run, time: f64, worst_of: Option<usize>| Item {
        title: format!("{title}: {}, {time:.2} s", case.tape),
        case,
        moment: Some(time),
        frames: ((MOMENT_SECONDS * case.fps) as usize).clamp(2, MAX_FRAMES),
        worst_of,
    };
    let runs = || entries.iter().flat_map(|entry| &entry.setup.runs).copied();
    let mut items = Vec::new();
    if let [first, second, ..] = entries {
        let difference = greatest_difference(first, second, view.texture() != Texture::Glow);
        items.extend(difference.map(|(case, time)| of_moment("Where the two differ most", case, time, None)));
    }
    // A recording's tape comes first, on the recording's own frames.
    let mut tapes: Vec<&Run> = Vec::new();
    for run in runs().filter(|run| run.recording.is_some()).chain(runs()) {
        tapes.extend(
            Some(run).filter(|run| tapes.len() < MAX_TAPES && tapes.iter().all(|own| own.tape != run.tape)),
        );
    }
    for first in tapes {
        let is_shown = |run: &&Run| {
            if first.recording.is_some() { run.is_same_case(first) } else { run.tape == first.tape }
        };
        let worst = worst_of(runs().filter(is_shown)).filter(|(_, moment)| moment.times_threshold >= 1.0);
        let (case, moment) = worst.map_or((first, None), |(run, moment)| (run, Some(moment.time)));
        items.push(Item { title: first.tape.clone(), case, moment, frames: MAX_FRAMES, worst_of: None });
    }
    for (panel, entry) in entries.iter().enumerate() {
        let title = format!("{} at its worst", name(entry.candidate));
        let worst = worst_of(entry.setup.runs.iter().copied());
        items.extend(worst.map(|(case, moment)| of_moment(&title, case, moment.time, Some(panel))));
    }
    items
}

/// The run in which one fault of the two is the most thresholds apart, and when the worse one has it.
fn greatest_difference<'a>(
    first: &Entry<'a>,
    second: &Entry<'a>,
    shows_flicker: bool,
) -> Option<(&'a Run, f64)> {
    let gap = |fault: Metric, [one, other]: [&'a Run; 2]| {
        let gap = one.metrics.times_threshold(fault)? - other.metrics.times_threshold(fault)?;
        let worse = if gap > 0.0 { one } else { other };
        let of_worst = worse.worst_moment.filter(|moment| moment.fault == fault).map(|moment| moment.time);
        // A texture that is the same all along hides flicker, so any other difference shows more.
        let weight = if fault == Metric::FlickerPx && !shows_flicker { 0.1 } else { 1.0 };
        Some((weight * gap.abs(), worse, worse.visible_at.get(fault.name()).copied().or(of_worst)?))
    };
    let pair = |one: &&'a Run| Some([*one, *second.setup.runs.iter().find(|other| other.is_same_case(one))?]);
    let gaps = first
        .setup
        .runs
        .iter()
        .filter_map(pair)
        .flat_map(|pair| Metric::FAULTS.iter().filter_map(move |fault| gap(*fault, pair)));
    gaps.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, run, time)| (run, time))
}
