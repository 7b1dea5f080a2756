//! Files, runs and assertions that several tests share.

use std::io::Write;

use serde_json::Value;
use tempfile::NamedTempFile;
use trailbench_algorithms::{Registry, Settings};
use trailbench_harness::{
    Clock, Error, Metric, Metrics, Pacing, RecordingScore, Replay, Tape, TapeSource, View, score_recording,
};

pub fn file(contents: impl AsRef<[u8]>) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(contents.as_ref()).unwrap();
    file
}

pub fn source(file: &NamedTempFile) -> TapeSource {
    TapeSource::new(file.path().to_str().unwrap())
}

pub fn tape(contents: impl AsRef<[u8]>) -> Result<Tape, Error> {
    tape_with(contents, |_| ())
}

pub fn tape_with(contents: impl AsRef<[u8]>, options: impl FnOnce(&mut TapeSource)) -> Result<Tape, Error> {
    let file = file(contents);
    let mut source = source(&file);
    options(&mut source);
    source.load(0)
}

pub fn builtin(name: &str) -> Tape {
    TapeSource::new(name).load(1).unwrap()
}

pub fn steady(fps: f64) -> Clock {
    Clock::new(fps, Pacing::Steady, 1).unwrap()
}

pub fn settings(changes: &[(&str, &str)]) -> Settings {
    let mut settings = Settings::default();
    for (key, value) in changes {
        settings.set(Registry::builtin().setting(key).unwrap(), value).unwrap();
    }
    settings
}

/// Joins are mitres unless `changes` say otherwise, so that a mesh is a row of pairs.
pub fn dump(algorithm: &str, tape: &Tape, changes: &[(&str, &str)], clock: Clock) -> String {
    let (registry, mut recording) = (Registry::builtin(), Vec::new());
    let replay = Replay::new(
        tape,
        registry.algorithm(algorithm).unwrap(),
        &settings(&[&[("joins", "mitre")], changes].concat()),
        clock,
    );
    replay.unwrap().write_recording(&mut recording).unwrap();
    String::from_utf8(recording).unwrap()
}

pub fn frames(recording: &str) -> Vec<Value> {
    recording.lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn score(recording: impl AsRef<[u8]>, tape: Option<&Tape>) -> Result<Metrics, Error> {
    score_recording(file(recording).path(), tape)
}

/// From words such as `fade=off`.
pub fn view(keys: &str) -> View {
    let mut view = View::default();
    keys.split_whitespace()
        .filter_map(|key| key.split_once('='))
        .for_each(|(key, value)| view.set(key, value).unwrap());
    view
}

pub fn score_in(
    recording: impl AsRef<[u8]>,
    tape: Option<&Tape>,
    keys: &str,
    with_jod: bool,
) -> RecordingScore {
    RecordingScore::new(file(recording).path(), tape, &view(keys), with_jod).unwrap()
}

#[track_caller]
pub fn assert_within(metrics: &Metrics, metric: Metric, expected: f64, allowed: f64) {
    let actual = metrics.get(metric).unwrap_or(f64::NAN);
    assert!(
        (actual - expected).abs() <= allowed,
        "{} is {actual}, not {expected} ± {allowed}",
        metric.name()
    );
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
