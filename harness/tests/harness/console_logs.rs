use serde_json::json;

use crate::support::*;
use crate::tape_files::assert_reads_with;

type Line = fn(usize, f64, [f64; 3]) -> String;

/// The three samples of `assert_reads`, among other lines.
fn log(line: Line) -> String {
    let places = [[1.5, 0.0, 0.0], [4.5, 4.0, 0.0], [4.5, 4.0, 1200.0]].into_iter().enumerate();
    let lines = places.map(|(frame, place)| {
        line(frame, 0.25 * frame as f64, place) + "\nTrail:Update () (at Trail.cs:12)\n\n"
    });
    "Engine 4.3.1 on device 0, window (1920, 1080)\n\n".to_owned() + &lines.collect::<String>()
}

/// The pattern that the refusal shows.
#[track_caller]
fn suggested(contents: &str) -> String {
    let message = tape(contents).err().map(|error| error.to_string()).unwrap_or_default();
    assert!(message.contains("--pattern '"), "`{message}` for\n{contents}");
    message.split('\'').nth(1).unwrap().to_owned()
}

#[test]
fn a_refusal_shows_a_pattern_that_reads_the_log() {
    let lines: [Line; 12] = [
        |_, time, [x, y, z]| format!("Time: {time:.3} Position: ({x:.2}, {y:.2}, {z:.2})"),
        |_, time, [x, y, z]| format!("Time: {time:.3} Position: ({x:.2}, {y:.2}, {z:.2})").replace('.', ","),
        |_, time, [x, y, z]| format!("{time} ({x}, {y}, {z})"),
        |_, time, [x, y, z]| format!("{time:.2} X={x:.3} Y={y:.3} Z={z:.3}"),
        |frame, _, [x, y, z]| {
            format!(
                "[2026.03.01-12.30.05:{:03}][{:3}]LogTemp: [BP_Sword_C_0] X={x} Y={y} Z={z}",
                250 * frame,
                99 + frame
            )
        },
        |frame, _, [x, y, z]| {
            format!(
                "\x1b[2m2026-03-01T12:30:05.{:03}Z\x1b[0m  INFO game::trail: Vec3({x:?}, {y:?}, {z:?})",
                250 * frame
            )
        },
        |frame, _, [x, y, z]| {
            format!("03-01 12:30:05.{:03}  812  840 I Unity   : ({x}, {y}, {z})", 250 * frame)
        },
        |frame, time, [x, y, z]| format!("frame {frame} vel=(1, {frame}, 0) pos=[{x},{y},{z}] t={time}"),
        |_, time, [x, y, z]| format!("[{time:.3}] player's sword at {x} {y} {z}"),
        |_, time, [x, y, z]| format!("t={time} x={x} y={y} z={z} hp=7"),
        |_, time, [x, y, z]| format!("{time}s: Vector3 {{ x: {x}, y: {y}, z: {z} }}"),
        |frame, _, [x, y, z]| format!("0:00:01:{:03} <{x}, {y}, {z}>", 250 * frame),
    ];
    for contents in lines.map(log) {
        let pattern = suggested(&contents);
        let warnings = assert_reads_with(&contents, json!({ "pattern": pattern }));
        assert_eq!(warnings, ["skipped 4 lines that the pattern does not match, from line 1 on"]);
    }
}

#[test]
fn a_pattern_takes_units_tracks_and_vectors() {
    let in_ticks = log(|frame, _, [x, y, z]| format!("{} ({x}, {y}, {z})", 812 + 250 * frame));
    assert_refused(tape(&in_ticks), &["line 3", "--pattern '{time} ({x}, {y}, {z})'", "--time-unit"]);
    assert_reads_with(&in_ticks, json!({ "pattern": "{time} {position}", "time_unit": "ms" }));
    let two = log(|frame, _, [x, y, z]| {
        format!("{0}ms [Bullet (1)] hp=7 {x};{y};{z}\n{0}ms [Bullet (2)] hp=7 {frame};0;0", 250 * frame)
    });
    let warnings = assert_reads_with(&two, json!({ "pattern": "{time}ms [{name}] {_} {x};{y};{z}" }));
    assert!(warnings[1].contains("of 2 tracks, `Bullet (1)`"), "{warnings:?}");
}

#[test]
fn a_bad_pattern_or_line_is_refused_with_its_cause() {
    let contents = log(|frame, _, [x, y, z]| format!("t={} p=({x}, {y}, {z})", [0.0, 0.5, 0.25][frame]));
    let with = |pattern: &str| tape_with(&contents, json!({ "pattern": pattern }));
    assert_refused(with("t=%f"), &["--pattern", "no field"]);
    assert_refused(with("t={time} p=({x},"), &["--pattern", "no x and y"]);
    assert_refused(
        with("time={time} p=({x}, {y}, {z})"),
        &["matches no line", "'t={time} p=({x}, {y}, {z})'"],
    );
    assert_refused(with("t={time} p=({x}, {y}, {z})"), &["line 9", "backwards"]);
}
