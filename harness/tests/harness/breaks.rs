//! Emitters that stop, start or jump between two frames.

use glam::DVec3;
use trailbench_algorithms::Registry;
use trailbench_harness::Metric::Flicker;
use trailbench_harness::Metric::{PathError, TailPop, TailPopPx};
use trailbench_harness::Tape;

use crate::support::*;

/// Half a second at 1,000 Hz. `row` gives x, y and any event for each millisecond.
fn logged(row: impl Fn(u32) -> (f64, f64, &'static str)) -> Tape {
    let row = |millisecond, time| {
        let (x, y, event) = row(millisecond);
        format!("{time},{x},{y},{event}")
    };
    tape(csv("time,x,y,event", 500, 1000.0, row)).unwrap()
}

fn event(now: u32, events: &[(u32, &'static str)]) -> &'static str {
    events.iter().find(|(time, _)| *time == now).map_or("", |(_, event)| event)
}

/// At 0.4 s every algorithm must have drawn just these stretches of x, each at its y, at any frame rate.
#[track_caller]
fn assert_drawn(tape: &Tape, stretches: &[(f64, [f64; 2])]) {
    for algorithm in Registry::builtin().algorithms().iter().map(|algorithm| algorithm.description().name) {
        for fps in [20.0, 30.0, 60.0] {
            let recording = dump(algorithm, tape, "width=0.4", steady(fps));
            let frame = &frames(&recording)[(0.4 * fps) as usize];
            let positions: Vec<[f64; 3]> = serde_json::from_value(frame["positions"].clone()).unwrap();
            let indices: Vec<usize> = serde_json::from_value(frame["indices"].clone()).unwrap();
            let triangles =
                indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|at| DVec3::from(positions[at])));
            let area: f64 = triangles.map(|[a, b, c]| 0.5 * (b - a).cross(c - a).length()).sum();
            let length: f64 = stretches.iter().map(|(_, [from, to])| to - from).sum();
            assert!((area / 0.4 - length).abs() < 0.01, "{algorithm} at {fps} fps: an area of {area}");
            for (y, ends) in stretches {
                let xs = || positions.iter().filter(|at| (at[1] - y).abs() < 0.3).map(|at| at[0]);
                let drawn = [xs().fold(f64::MAX, f64::min), xs().fold(f64::MIN, f64::max)];
                assert!(
                    (0..2).all(|at| (drawn[at] - ends[at]).abs() < 0.01),
                    "{algorithm}, {fps}: {drawn:?}"
                );
            }
            // The recording alone says where the breaks were.
            let own = score(&recording, None).unwrap();
            assert!(own.get(PathError).is_none_or(|error| error < 0.01), "{algorithm} at {fps} fps: {own:?}");
        }
    }
}

#[test]
fn a_shot_reaches_the_wall() {
    let shot = logged(|ms| (0.1 * f64::from(ms.min(123)), 0.0, event(ms, &[(124, "stop")])));
    assert_drawn(&shot, &[(0.0, [0.0, 12.3])]);
}

#[test]
fn a_shot_that_starts_and_stops_within_one_frame_is_drawn() {
    let events = [(0, "stop"), (104, "start"), (114, "stop")];
    let shot = logged(|ms| (0.5 * f64::from(ms.clamp(103, 113) - 103), 0.0, event(ms, &events)));
    assert_drawn(&shot, &[(0.0, [0.0, 5.0])]);
}

#[test]
fn both_pieces_touch_a_portal() {
    let portal = logged(|ms| {
        (0.05 * f64::from(ms), if ms < 209 { 0.0 } else { 8.0 }, event(ms, &[(209, "teleport")]))
    });
    assert_drawn(&portal, &[(0.0, [0.0, 10.4]), (8.0, [10.45, 20.0])]);
}

#[test]
fn a_pooled_bullet_is_not_drawn_on_its_way_back() {
    let place = |ms: u32| match ms {
        ..205 => (0.05 * f64::from(ms.min(202)), 0.0),
        _ => (0.05 * f64::from(ms.max(210) - 210), 6.0),
    };
    let pooled = logged(|ms| (place(ms).0, place(ms).1, event(ms, &[(203, "stop"), (211, "start")])));
    assert_drawn(&pooled, &[(0.0, [0.0, 10.1]), (6.0, [0.0, 9.5])]);
}

#[test]
fn a_teleport_does_not_shake_a_tiled_texture() {
    for algorithm in ["homeworld", "hermite", "classic", "steady"] {
        assert_within(&measure(algorithm, &builtin("teleport"), "mapping=tile"), Flicker, 0.0, 0.05);
    }
}

#[test]
fn a_clip_in_which_nothing_expires_has_no_tail_pop() {
    let line = logged(|ms| (0.02 * f64::from(ms), 0.0, ""));
    for (lifetime, is_measured) in [("1", false), ("0.2", true)] {
        let metrics = measure_dump("classic", &line, &format!("lifetime={lifetime}"));
        assert_eq!([TailPop, TailPopPx].map(|metric| metrics.get(metric).is_some()), [is_measured; 2]);
    }
}
