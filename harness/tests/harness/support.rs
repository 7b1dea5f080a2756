//! Files, runs and assertions that several tests share.

use std::io::Write;

use itertools::Itertools;
use serde_json::{Value, json};
use tempfile::NamedTempFile;
use trailbench_algorithms::{Registry, Settings};
use trailbench_harness::{
    Clock, Error, Metric, Metrics, Pacing, RecordingScore, Replay, Results, Study, Sweeps, Tape, TapeSource,
    View, score_recording,
};

pub fn file(contents: impl AsRef<[u8]>) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(contents.as_ref()).unwrap();
    file
}

/// A table with the samples from 0 to `last`, at so many a second. `row` gets each one's number and time.
pub fn csv(header: &str, last: u32, rate: f64, mut row: impl FnMut(u32, f64) -> String) -> String {
    format!("{header}\n{}\n", (0..=last).map(|sample| row(sample, f64::from(sample) / rate)).join("\n"))
}

/// With the options that a study would give it.
pub fn source(file: &NamedTempFile, mut options: Value) -> TapeSource {
    options["source"] = json!(file.path());
    serde_json::from_value(options).unwrap()
}

pub fn tape(contents: impl AsRef<[u8]>) -> Result<Tape, Error> {
    tape_with(contents, json!({}))
}

pub fn tape_with(contents: impl AsRef<[u8]>, options: Value) -> Result<Tape, Error> {
    source(&file(contents), options).load(0)
}

pub fn builtin(name: &str) -> Tape {
    TapeSource::new(name).load(1).unwrap()
}

pub fn steady(fps: f64) -> Clock {
    Clock::new(fps, Pacing::Steady, 1).unwrap()
}

fn pairs(words: &str) -> impl Iterator<Item = (&str, &str)> {
    words.split_whitespace().map(|word| word.split_once('=').unwrap())
}

/// From words such as `joins=round`.
pub fn settings(changes: &str) -> Settings {
    let (registry, mut settings) = (Registry::builtin(), Settings::default());
    pairs(changes).for_each(|(key, value)| settings.set(registry.setting(key).unwrap(), value).unwrap());
    settings
}

pub fn view(keys: &str) -> View {
    let mut view = View::default();
    pairs(keys).for_each(|(key, value)| view.set(key, value).unwrap());
    view
}

pub fn study(text: &str) -> Result<Study, Error> {
    Study::read(file(text).path(), &Registry::builtin())
}

/// The first contender alone, with no sweeps.
pub fn compare_one(source: TapeSource) -> Result<Results, Error> {
    let mut study = Study::standard(&Registry::builtin(), Settings::default()).unwrap();
    (study.tapes, study.sweeps) = (vec![source], Sweeps::default());
    study.contenders.truncate(1);
    Ok(study.compare(|_| ())?.0)
}

pub fn replay<'a>(algorithm: &str, tape: &'a Tape, changes: &str, clock: Clock) -> Replay<'a> {
    Replay::new(tape, Registry::builtin().algorithm(algorithm).unwrap(), &settings(changes), clock).unwrap()
}

pub fn measure(algorithm: &str, tape: &Tape, changes: &str) -> Metrics {
    replay(algorithm, tape, changes, steady(60.0)).score(|| true).unwrap()
}

/// Joins are mitres unless `changes` say otherwise, so that a mesh is a row of pairs.
pub fn dump(algorithm: &str, tape: &Tape, changes: &str, clock: Clock) -> String {
    let mut recording = Vec::new();
    replay(algorithm, tape, &format!("joins=mitre {changes}"), clock)
        .write_recording(&mut recording)
        .unwrap();
    String::from_utf8(recording).unwrap()
}

pub fn measure_dump(algorithm: &str, tape: &Tape, changes: &str) -> Metrics {
    score(dump(algorithm, tape, changes, steady(60.0)), Some(tape)).unwrap()
}

pub fn frames(recording: &str) -> Vec<Value> {
    recording.lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The recording, with each frame edited by its number.
pub fn rewritten(recording: &str, edit: impl Fn(usize, &mut Value)) -> String {
    let mut frames = frames(recording);
    frames.iter_mut().enumerate().for_each(|(number, frame)| edit(number, frame));
    format!("{}\n{}", recording.lines().next().unwrap(), frames.iter().join("\n"))
}

pub fn vector(list: &Value) -> glam::DVec3 {
    serde_json::from_value::<[f64; 3]>(list.clone()).unwrap().into()
}

/// The triangles between so many pairs of vertices.
pub fn strip(pairs: usize) -> Vec<usize> {
    (1..pairs).flat_map(|pair| [0, 1, 2, 2, 1, 3].map(|corner| 2 * pair - 2 + corner)).collect()
}

pub fn score(recording: impl AsRef<[u8]>, tape: Option<&Tape>) -> Result<Metrics, Error> {
    score_recording(file(recording).path(), tape)
}

pub fn score_in(recording: impl AsRef<[u8]>, tape: Option<&Tape>, keys: &str, jod: bool) -> RecordingScore {
    RecordingScore::new(file(recording).path(), tape, &view(keys), jod).unwrap()
}

#[track_caller]
pub fn assert_within(metrics: &Metrics, metric: Metric, expected: f64, allowed: f64) {
    let actual = metrics.get(metric).unwrap_or(f64::NAN);
    assert!((actual - expected).abs() <= allowed, "{metric:?} is {actual}, not {expected} ± {allowed}");
}

/// Within 5% of the known answer, or 0.001 of an answer of zero.
#[track_caller]
pub fn assert_answer(metrics: &Metrics, metric: Metric, expected: f64) {
    assert_within(metrics, metric, expected, if expected == 0.0 { 1e-3 } else { 0.05 * expected.abs() });
}

/// Every figure agrees to this fraction, or to its floor.
#[track_caller]
pub fn assert_same(actual: &Metrics, expected: &Metrics, fraction: f64) {
    for &metric in Metric::ALL {
        let value = expected.get(metric).unwrap();
        assert_within(actual, metric, value, (fraction * value.abs()).max(metric.floor().unwrap_or(1e-3)));
    }
}

#[track_caller]
pub fn assert_refused<T>(outcome: Result<T, Error>, parts: &[&str]) {
    let Err(error) = outcome else { panic!("accepted, but should say {parts:?}") };
    assert!(parts.iter().all(|part| error.to_string().contains(part)), "`{error}` should say {parts:?}");
}
