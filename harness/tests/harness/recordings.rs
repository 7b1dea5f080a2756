use itertools::Itertools;
use serde_json::json;
use trailbench_harness::{Metric, Tape};

use crate::support::*;

const VERSION_1: &str = include_str!("fixtures/recording-v1.jsonl");

#[test]
fn a_version_1_recording_opens_whole_however_it_was_saved() {
    let utf16: Vec<u8> = format!("\u{feff}{VERSION_1}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let only_floats = VERSION_1.replace(":1,", ":1.0,").replace(",3]", ",3.0]");
    let one_list =
        format!("```json\n[\n{},\n]\n```", VERSION_1.trim().replace('\n', ",\n").replace(",\"", ",\n\""));
    let as_text =
        VERSION_1.replace(":1,", ":\"1\",").replace("[0.5,1]", "[\"0.5\",1,]").replace("\"age\"", "\"Age.\"");
    for contents in [
        VERSION_1.into(),
        only_floats.into(),
        one_list.into(),
        as_text.into(),
        VERSION_1.replace('\n', "\r\n\r\n").into(),
        utf16,
    ] {
        let metrics = score(contents, None).unwrap();
        assert_answer(&metrics, Metric::PathError, 0.25);
        assert_answer(&metrics, Metric::UvError, 0.0);
    }
    let broken = score(VERSION_1.replace("[105,1.5,0]", "[NaN,-Infinity,0]"), None).unwrap();
    assert_answer(&broken, Metric::Folds, 1.0 / 6.0);
}

#[test]
fn bad_recordings_are_refused_with_line_and_cause() {
    let cases: [(&str, &str, &[&str]); 11] = [
        ("\"lifetime\":1.0", "\"lifetime\":NaN", &["line 1", "in `lifetime`", "a finite number"]),
        ("2,1,3]", "2,1,2.5]", &["line 3", "in `indices`", "2.5 is not a whole number"]),
        ("\"version\":1", "\"version\":2", &["line 1", "version 2"]),
        ("\"age\"", "\"native\"", &["line 1", "stretch, age, tile, world"]),
        ("\"width\":2.0", "\"width\":0", &["line 1", "`width` must be"]),
        ("\"time\":1.0", "\"time\":0.1", &["line 4", "backwards"]),
        ("[0.5,0],", "", &["line 3", "4 `positions` but 3 `uvs`"]),
        ("\"q\":[1,1,1,1]", "\"q\":[1]", &["line 4", "`q`"]),
        ("2,1,3]", "2,1,4]", &["line 3", "index 4"]),
        ("2,1,3]", "2,1]", &["line 3", "whole number of triangles"]),
        ("2,1,3]}", "2", &["line 3", "one whole JSON object"]),
    ];
    for (from, to, parts) in cases {
        assert_refused(score(VERSION_1.replace(from, to), None), parts);
    }
    assert_refused(score(VERSION_1, Some(&builtin("circle"))), &["not made on the tape `circle`"]);
}

#[test]
fn a_recording_may_share_its_tapes_clock_or_start_in_mid_flight() {
    let late_tape = tape("time,x,y\n100,0,0\n104,40,0").unwrap();
    let recording = dump("hermite", &late_tape, "", steady(60.0));
    let late =
        rewritten(&recording, |_, frame| frame["time"] = json!(frame["time"].as_f64().unwrap() + 100.0));
    let in_mid_flight = late.lines().take(1).chain(late.lines().skip(91)).join("\n");
    for metrics in [score(&late, Some(&late_tape)), score(in_mid_flight, None)] {
        assert_answer(&metrics.unwrap(), Metric::LengthError, 0.0);
    }
}

/// A curve, sampled at 600 Hz, with `edit` applied to each time, position and event.
fn swerve(edit: impl Fn(u32, [f64; 3]) -> ([f64; 3], &'static str)) -> Tape {
    let row = |sample, time: f64| {
        let ([x, y, z], event) = edit(sample, [9.0 * time, 2.0 * (3.0 * time).sin(), (2.0 * time).cos()]);
        format!("{time},{x},{y},{z},{event}")
    };
    tape(csv("time,x,y,z,event", 1800, 600.0, row)).unwrap()
}

#[test]
fn figures_do_not_change_when_a_tape_is_scaled_moved_or_shifted_in_flight() {
    let plain = swerve(|_, point| (point, ""));
    let edited = [
        swerve(|_, point| (point.map(|value| value * 1234.5), "")),
        swerve(|_, point| (point.map(|value| value * 1e-4), "")),
        swerve(|_, point| (point.map(|value| value + 1e7), "")),
        swerve(|at, point| {
            (point.map(|x| if at < 905 { x } else { x + 20.0 }), if at == 905 { "shift" } else { "" })
        }),
    ];
    for algorithm in ["homeworld", "ronimo", "resampled", "hermite", "classic"] {
        let expected = measure_dump(algorithm, &plain, "");
        edited.iter().for_each(|tape| assert_same(&measure_dump(algorithm, tape, ""), &expected, 0.01));
    }
}

#[test]
fn the_ideal_trail_jumps_with_a_correction() {
    let corrected = tape("time,x,y,event\n0,0,0,\n2,20,0,\n2.001,20.01,0.25,correction\n5,50,0.25,").unwrap();
    assert_answer(&measure_dump("hermite", &corrected, ""), Metric::PathError, 0.0);
    // A trail that stays put is half a width off, for half a lifetime out of 4.5 on average.
    let stayed = measure_dump("ronimo", &corrected, "ronimo.smoothing_strength=0 width=0.5");
    assert_answer(&stayed, Metric::PathError, 0.5 * (0.5f64 / 4.5).sqrt());
}

#[test]
fn breaks_in_the_trail_are_not_counted_as_faults() {
    let broken = swerve(|at, [x, y, z]| {
        let event =
            [(365, "stop"), (545, "start"), (1003, "teleport")].into_iter().find(|event| event.0 == at);
        ([x, if at < 1003 { y } else { y + 100.0 }, z], event.map_or("", |event| event.1))
    });
    for algorithm in ["homeworld", "ronimo", "resampled", "hermite"] {
        for mapping in ["native", "world"] {
            let metrics = measure_dump(algorithm, &broken, &format!("mapping={mapping} segments=30"));
            assert_eq!(metrics.unranked_because(), None, "{algorithm}, {mapping}");
            assert_answer(&metrics, Metric::HeadGap, 0.0);
            assert_within(&metrics, Metric::TailPop, 0.0, if algorithm == "homeworld" { 1.0 } else { 0.05 });
        }
    }
    let events = frames(&dump("ronimo", &broken, "", steady(60.0)));
    assert_eq!([37, 55, 101].map(|frame| events[frame]["event"].clone()), ["stop", "start", "teleport"]);
}
