//! Which stretches of which runs the player holds, and the cues that open them at a contender's worst moment.

use itertools::Itertools;
use trailbench_harness::{Results, Run, Setup};

use crate::charts::Entry;

const MAX_FRAMES: usize = 120;
/// Round a fault on another take than the one that its motion is played on.
const MOMENT_FRAMES: usize = 24;
const MAX_TAPES: usize = 64;

pub(super) struct Item<'a> {
    /// A run on its take, at its frame rate.
    pub case: &'a Run,
    /// The time to play round. With none, it is when the trails have grown.
    pub moment: Option<f64>,
    pub frames: usize,
    /// The panels that it holds, where it is only for one's fault.
    pub only: Option<[usize; 2]>,
}

/// One contender on one motion.
pub(crate) struct Cue {
    pub panel: usize,
    /// The item to play, and the time to open it at.
    pub reel: usize,
    pub time: f64,
    /// For the grid: its mark, its class in the style sheet, and the same in words.
    pub mark: String,
    pub kind: &'static str,
    pub meaning: String,
    /// Whether this is where the contender is at its worst.
    pub is_worst: bool,
}

/// Each motion, with the one that decided first, and then any further moments. With them, each motion's cues.
pub(super) fn playlist<'a>(results: &'a Results, entries: &[&Entry<'a>]) -> (Vec<Item<'a>>, Vec<Vec<Cue>>) {
    let worst: Vec<Option<(&Run, f64)>> = entries.iter().map(|entry| entry.setup.worst_moment()).collect();
    // The second one's fault decided, if it has one that can be seen.
    let lost = |panel: &usize| entries.get(*panel).is_some_and(|own| !own.candidate.visible.is_empty());
    let decided = worst[Some(1).filter(lost).unwrap_or(0)];
    let runs = || entries.iter().flat_map(|entry| &entry.setup.runs).copied();
    let recorded = runs().filter(|run| run.recording.is_some());
    let all = decided.map(|(run, _)| run).into_iter().chain(recorded).chain(runs()).chain(&results.runs);
    let firsts = all.unique_by(|run| &run.tape).take(MAX_TAPES).collect_vec();

    let among = |runs: Vec<&'a Run>| Setup { runs, goal: &results.goal };
    let whole = |first: &&'a Run| {
        // A recording has only its own frames.
        let pinned = runs().find(|run| run.recording.is_some() && run.tape == first.tape);
        let shown = among(
            runs().filter(|run| pinned.map_or(run.tape == first.tape, |own| run.is_same_case(own))).collect(),
        );
        let fault = decided
            .filter(|(run, _)| run.tape == first.tape && pinned.is_none_or(|own| run.is_same_case(own)));
        let fault = fault.or(shown.worst_moment().filter(|_| !shown.visible().is_empty()));
        let case = fault.map_or(pinned.unwrap_or(first), |(run, _)| run);
        Item { case, moment: fault.map(|(_, time)| time), frames: MAX_FRAMES, only: None }
    };
    let mut items: Vec<Item> = firsts.iter().map(whole).collect();
    let mut cues: Vec<Vec<Cue>> = firsts.iter().map(|_| Vec::new()).collect();
    for (motion, (panel, entry)) in (0..firsts.len()).cartesian_product(entries.iter().enumerate()) {
        let (case, middle) = (items[motion].case, items[motion].moment);
        let own = among(entry.setup.runs.iter().copied().filter(|run| run.tape == case.tape).collect());
        let is_stab = results.tapes.iter().any(|tape| tape.name == case.tape && tape.is_stab());
        let (mark, kind, meaning) = match own.most_visible() {
            _ if !own.is_ranked() => ("×".to_owned(), "over", "out of bounds".to_owned()),
            Some(fault) if fault.is_visible() => {
                (figure_of(fault.times_threshold), "visible", fault.to_string())
            }
            Some(_) => ("✓".to_owned(), "clean", "no visible fault".to_owned()),
            None if is_stab => ("–".to_owned(), "", "a stab, which is not ranked on".to_owned()),
            None => ("–".to_owned(), "", "it does not count".to_owned()),
        };
        let is_worst = worst[panel].is_some_and(|(run, _)| run.tape == case.tape);
        let (mut reel, mut time) = (motion, middle.unwrap_or_default());
        if let Some((run, moment)) = own.worst_moment() {
            let is_held = run.is_same_case(case) && middle == Some(moment);
            if !is_held && (is_worst || kind != "clean") {
                reel = items.len();
                let only = Some([panel, usize::from(panel == 0 && entries.len() > 1)]);
                items.push(Item { case: run, moment: Some(moment), frames: MOMENT_FRAMES, only });
            }
            time = moment;
        }
        cues[motion].push(Cue { panel, reel, time, mark, kind, meaning, is_worst });
    }
    (items, cues)
}

/// Short enough for a phone's grid.
fn figure_of(times: f64) -> String {
    if times < 9.95 { format!("{times:.1}") } else { format!("{:.0}", times.min(99.0)) }
}
