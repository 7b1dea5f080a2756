use std::f64::consts::PI;

use itertools::Itertools;
use trailbench_harness::{BuiltinTape, Clock, Pacing, TapeSource};

use crate::support::*;

#[test]
fn steady_tapes_have_the_length_of_their_speed_whatever_their_jumps() {
    for name in ["line", "circle", "zigzag", "server-lag", "teleport"] {
        let facts = builtin(name).facts();
        assert!((facts.path_length - 60.0).abs() < 1e-3, "{name}: {}", facts.path_length);
        assert!((facts.default_width - 0.5).abs() < 1e-3, "{name}: {}", facts.default_width);
    }
    let [x, y, _] = builtin("circle").facts().last_position;
    assert!((y.atan2(x) - (20.0 - 6.0 * PI)).abs() < 1e-9);
    assert_eq!(builtin("teleport").facts().events["teleport"], 2);
    assert_eq!(builtin("server-lag").facts().events["correction"], 2);
}

#[test]
fn a_seed_decides_a_tape_and_only_the_dogfight_leaves_the_plane() {
    for tape in BuiltinTape::ALL {
        let facts = |seed| TapeSource::new(tape.name).load(seed).unwrap().facts();
        assert_eq!(facts(7).last_position, facts(7).last_position);
        assert_eq!(facts(7).last_position == facts(8).last_position, ["line", "circle"].contains(&tape.name));
        assert_eq!(facts(7).planar, tape.name != "dogfight");
    }
    assert_refused(TapeSource::new("cirle").load(1), &["did you mean `circle`?"]);
}

fn frame_numbers(pacing: Pacing) -> Vec<f64> {
    let recording = dump("hermite", &builtin("line"), "segments=2", Clock::new(200.0, pacing, 3).unwrap());
    frames(&recording).iter().map(|frame| frame["time"].as_f64().unwrap() * 200.0).collect()
}

#[test]
fn clocks_are_steady_jittered_or_drop_frames() {
    let lateness =
        |pacing| frame_numbers(pacing).into_iter().zip(0..).map(|(at, frame)| (at - f64::from(frame)).abs());
    assert_eq!(frame_numbers(Pacing::Steady).len(), 1201);
    assert!(lateness(Pacing::Steady).all(|late| late < 1e-9));
    assert!((0.24..0.25).contains(&lateness(Pacing::Jittered).fold(0.0, f64::max)));

    // One frame in twenty loses two on average, so eleven take the time of ten.
    let kept = frame_numbers(Pacing::Dropped);
    assert!(kept.iter().all(|at| (at - at.round()).abs() < 1e-9));
    assert!((kept.len() as f64 * 1.1 / 1201.0 - 1.0).abs() < 0.04, "{}", kept.len());
    let steps = |pacing| {
        let steps = frame_numbers(pacing).into_iter().tuple_windows().map(|(a, b)| (b - a).round());
        steps.filter(|step| *step != 1.0).collect_vec()
    };
    assert_eq!(steps(Pacing::Pause), [0.0; 30]);
    // The second hitch runs past this tape's end.
    assert_eq!(steps(Pacing::Hitch), [100.0]);
    assert_refused(Clock::new(0.0, Pacing::Steady, 1), &["from 1 to 2000"]);
}
