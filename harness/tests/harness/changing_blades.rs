//! Tapes whose blades grow, jump and taper, and whose time stands still.

use glam::DVec2;
use serde_json::{Value, json};
use trailbench_harness::{Metric, Tape};

use crate::support::*;

/// Two tracks that turn at 5 radians a second. The tip's reach grows from 1 to 2, and the swing restarts half-way.
fn growing() -> Tape {
    let table = csv("time,track,x,y,event", 480, 480.0, |sample, time| {
        let event = if sample == 241 { "teleport" } else { "" };
        let [base, tip] = [0.3, 1.0 + time].map(|reach| DVec2::from_angle(5.0 * (time % 0.501)) * reach);
        format!("{time},base,{},{},{event}\n{time},tip,{},{},{event}", base.x, base.y, tip.x, tip.y)
    });
    tape_with(table, json!({ "blade": "base,tip" })).unwrap()
}

fn reaches(frame: &Value) -> Vec<f64> {
    let positions: Vec<[f64; 3]> = serde_json::from_value(frame["positions"].clone()).unwrap();
    positions.iter().map(|[x, y, _]| x.hypot(*y)).collect()
}

#[test]
fn a_blade_between_two_tracks_grows_with_them_and_is_judged_so() {
    let tape = growing();
    for look in ["mapping=age", "mapping=stretch width_curve=1,0.2 taper_to=1"] {
        let recording = dump("steady", &tape, &format!("{look} lifetime=0.3"), steady(60.0));
        for frame in frames(&recording).iter().skip(1) {
            let furthest = reaches(frame).into_iter().fold(0.0, f64::max);
            let time = frame["time"].as_f64().unwrap();
            assert!((1.0 + time - 0.02..1.0 + time + 1e-3).contains(&furthest), "{furthest} at {time} s");
        }
        for tape in [Some(&tape), None] {
            let metrics = score_in(&recording, tape, "width_px=150", false).metrics;
            assert_eq!((metrics.visible(), metrics.unranked_because()), (vec![], None), "{look}");
            assert_within(&metrics, Metric::LengthError, 0.0, 0.05);
        }
    }
}

#[test]
fn a_time_scale_is_the_trails_own_and_the_frames_stay_the_games() {
    // It runs at 10 a second of its own time, which stands still from 1 s to 1.5 s, and then runs at half the rate.
    let mut own = 0.0;
    let table = csv("time,x,y,time_scale", 150, 60.0, |sample, time| {
        let rate = [1.0, 0.0, 0.5][usize::from(sample > 60) + usize::from(sample > 90)];
        own += if sample > 0 { rate / 60.0 } else { 0.0 };
        format!("{time},{},0,{rate}", 10.0 * own)
    });
    let tape_of_it = tape(&table).unwrap();
    let recording = dump("steady", &tape_of_it, "lifetime=0.3 width=0.5", steady(60.0));
    let all = frames(&recording);
    assert_eq!((all.len(), all[150]["time"].as_f64()), (151, Some(2.5)));
    assert_eq!(all[90]["positions"], all[60]["positions"]);
    for frame in [60, 90, 100, 150] {
        let reaches = reaches(&all[frame]);
        assert!((reaches[0] - reaches[reaches.len() - 1] - 3.0).abs() < 0.01, "{reaches:?}");
    }
    for tape in [Some(&tape_of_it), None] {
        assert_within(&score_in(&recording, tape, "", false).metrics, Metric::LengthError, 0.0, 1e-3);
    }
    assert_refused(tape(table.replacen(",0.5\n", ",-1\n", 1)), &["line 93", "time_scale", "from 0 to 1000"]);
}
