//! Splits each motion into takes to tune on, and others that are held out to report on.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use trailbench_algorithms::Value;

use crate::import::{IDEAL_SETTINGS, TapeSource};
use crate::metrics::{IdealTrail, Scores};
use crate::replay::Replay;
use crate::study::results::MotionSplit;
use crate::study::spec::Study;
use crate::support::Error;
use crate::support::number_format::figure;
use crate::tape::{Clock, Tape};

/// The most takes of one motion. The second and the sixth are for tuning.
const TAKES: usize = 7;
/// A stretch of a file lasts this many lifetimes, if the file can hold two such.
const LIFETIMES: f64 = 2.5;
/// Stretches of a long file are longer, up to this many frames over all motions and frame rates.
const FRAMES: f64 = 1500.0;
/// Samples to a frame: two, less what an uneven log may fall short by.
const FINE_ENOUGH: f64 = 1.9;
/// At how many places in its part of a long file a stretch is tried, to find the most motion.
const PLACES: u32 = 256;

const STRETCHES: &str = "stretches";
const PHASES: &str = "phases";

/// Takes, each with its seed or its start.
type Marked = Vec<(f64, Tape)>;

/// A motion or a part of one, with the work that its runs share.
pub(crate) struct Take {
    pub tape: Tape,
    /// Its seed, or its start in seconds; `None` for the whole tape.
    pub mark: Option<f64>,
    /// For uneven frames.
    pub seed: u64,
    pub(super) ideal_trails: Mutex<Vec<([Value; IDEAL_SETTINGS.len()], IdealTrail)>>,
    /// By a hash of the meshes and of what they aim at.
    pub(super) scores: Mutex<HashMap<u64, Arc<OnceLock<Option<Scores>>>>>,
}

impl Take {
    pub(super) fn new(tape: Tape, mark: Option<f64>, seed: u64) -> Self {
        Self { tape, mark, seed, ideal_trails: Mutex::default(), scores: Mutex::default() }
    }
}

/// How one of so many `motions` is split, its takes to tune on, and those that are held out.
pub(super) fn split(
    study: &Study,
    source: &TapeSource,
    whole: &Tape,
    motions: usize,
) -> Result<(MotionSplit, Vec<Take>, Vec<Take>), Error> {
    let (split_by, takes) =
        match reseeded(source, whole, study.seed)?.filter(|_| whole.duration() >= shortest_take(study)) {
            Some(takes) => ("seeds", takes),
            None if whole.is_clip() && whole.duration() * study.fps <= FRAMES => {
                (PHASES, phases(whole, study, motions)?)
            }
            None => stretches(whole, study, motions).map_err(|error| error.in_file(&source.source))?,
        };
    let take_s = takes[0].1.duration();
    let (mut tuning, mut held_out) = (Vec::new(), Vec::new());
    for (index, (mark, mut tape)) in takes.into_iter().enumerate() {
        tape.name = whole.name.clone();
        let take = Take::new(tape, Some(mark), study.seed.wrapping_add(index as u64));
        if index % 4 == 1 { &mut tuning } else { &mut held_out }.push(take);
    }
    let marks = |takes: &[Take]| takes.iter().filter_map(|take| take.mark).collect();
    let mut motion = MotionSplit {
        name: whole.name.clone(),
        split_by: split_by.to_owned(),
        tuned_on: marks(&tuning),
        held_out: marks(&held_out),
        take_s,
        warnings: whole.reading.warnings.clone(),
    };
    motion.warnings.extend(caveats(whole, &motion, study).collect::<Vec<_>>());
    Ok((motion, tuning, held_out))
}

fn caveats(tape: &Tape, motion: &MotionSplit, study: &Study) -> impl Iterator<Item = String> {
    let few = ["one stretch is held out, so it gives no", "two stretches are held out, so they give a wide"];
    let enough = figure(TAKES as f64 * LIFETIMES * study.settings.lifetime());
    let few = few
        .get(motion.held_out.len() - 1)
        .filter(|_| motion.split_by == STRETCHES)
        .map(|few| format!("only {few} interval; {enough} s of motion give five"));
    let rate = (tape.facts().samples - 1) as f64 / tape.duration();
    let coarse = (rate < FINE_ENOUGH * study.fps).then(|| {
        format!(
            "it has {} samples a second and counts as straight between them, which favours trails of straight \
             chords; if the real motion curves, log it at twice the frame rate or more",
            figure(rate)
        )
    });
    few.into_iter().chain(coarse)
}

/// Jitter takes three frames, after the tenth of a lifetime at which probes start to count.
fn shortest_take(study: &Study) -> f64 {
    0.1 * study.settings.lifetime() + 4.0 / study.fps
}

/// The tape under each seed, unless the seed makes no difference to it.
fn reseeded(source: &TapeSource, first: &Tape, seed: u64) -> Result<Option<Marked>, Error> {
    let end = |tape: &Tape| tape.at(tape.duration()).settled;
    let mut takes = vec![(seed as f64, first.clone())];
    while takes.len() < TAKES {
        let seed = seed.wrapping_add(takes.len() as u64);
        match source.is_builtin().then(|| source.load(seed)).transpose()? {
            Some(tape) if end(&tape) != end(first) => takes.push((seed as f64, tape)),
            _ => return Ok(None),
        }
    }
    Ok(Some(takes))
}

/// A clip is all there is of its motion, and only where the frames fall on it differs from one time to the next.
fn phases(clip: &Tape, study: &Study, motions: usize) -> Result<Marked, Error> {
    // Many clips are many takes already.
    let count = if motions < 4 { 4 } else { 3 };
    let frame = study.fps.recip().min(clip.duration());
    let starts = (0..count).map(|phase| frame * f64::from(phase) / f64::from(count));
    starts.map(|from| Ok((from, clip.excerpt(from, clip.duration())?))).collect()
}

/// Two or more stretches that overlap by a frame at most, and in which the emitter draws. One short window has phases.
fn stretches(tape: &Tape, study: &Study, motions: usize) -> Result<(&'static str, Marked), Error> {
    let clock = Clock::new(study.fps, study.pacing, study.seed)?;
    let path = Replay::new(tape, &study.contenders[0].algorithm, &study.settings, clock)?
        .with_view(&study.view)
        .ideal()
        .path;
    let ends = path.place_leaving(0.0).zip(path.place_reaching(path.at(path.duration()).drawn));
    let (start, moving) = ends.map_or((0.0, 0.0), |(first, last)| (first.time, last.time - first.time));
    let lifetime = study.settings.lifetime();
    let min = 2.0 * shortest_take(study);
    if moving < min && moving * study.fps >= 2.0 && tape.facts().events.contains_key("stop") {
        let from = (start - study.fps.recip()).max(0.0);
        let window = tape.excerpt(from, (start + moving + lifetime).min(tape.duration()))?;
        return Ok((PHASES, phases(&window, study, motions)?));
    }
    ensure!(
        moving >= min,
        "the emitter draws for {} s; it takes {} s to tune on one half and report on the other",
        figure(moving),
        figure(min)
    );
    let parts = ((moving / (LIFETIMES * lifetime).max(min)) as usize).clamp(2, TAKES);
    let frames_a_second = study.rates().sum::<f64>() * motions as f64;
    let part = moving / parts as f64;
    let length = part.min((FRAMES / frames_a_second).max(LIFETIMES * lifetime).max(min));
    let drawn_from = |from: &f64| path.at(from + length).drawn - path.at(*from).drawn;
    let busiest = |index: usize| {
        let slack = |place: u32| (part - length) * f64::from(place) / f64::from(PLACES);
        let places = (0..=PLACES).map(|place| start + index as f64 * part + slack(place));
        places.max_by(|a, b| drawn_from(a).total_cmp(&drawn_from(b))).filter(|from| drawn_from(from) > 0.0)
    };
    // A log's samples are the game's frames, so a replay at its rate should fall on them.
    let on_sample =
        |from: f64| Some(tape.sample_time_by(from)).filter(|at| from - at < 1.0 / study.fps).unwrap_or(from);
    (0..parts)
        .filter_map(busiest)
        .map(on_sample)
        .map(|from| Ok((from, tape.stretch(from, from + length)?)))
        .collect::<Result<_, _>>()
        .map(|takes| (STRETCHES, takes))
}
