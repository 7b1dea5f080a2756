use serde_json::json;
use trailbench_harness::{Error, TapeFacts};

use crate::support::*;

/// The root moves 3 along X, and turns a right angle about each of its first two axes.
pub const ARM: &str = "HIERARCHY
ROOT Hips
{
  OFFSET 100 100 100
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT rig:Left Hand {
    OFFSET 0 10 0
    CHANNELS 1 Zrotation
    End Site
    {
      OFFSET 0 2 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.5
0 0 0 0 0 0 0
3 0 0 90 90 0 90
";

fn read(contents: &str, track: Option<&str>) -> Result<TapeFacts, Error> {
    tape_with(contents, json!({ "track": track })).map(|tape| tape.facts())
}

#[track_caller]
fn assert_ends_at(contents: &str, track: &str, expected: [f64; 3]) {
    let end = read(contents, Some(track)).unwrap().last_position;
    assert!(end.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-12), "{track} ends at {end:?}");
}

#[test]
fn rotations_nest_in_the_order_of_their_channels() {
    // Z outside X: X turns Y to Z, which Z leaves. The hand's own turn takes its Y to −X, then to −Y.
    assert_ends_at(ARM, "rig:Left Hand", [3.0, 0.0, 10.0]);
    assert_ends_at(ARM, "rig:Left Hand_End", [3.0, -2.0, 10.0]);
    // X outside Z: Z turns Y to −X, which X leaves.
    let swapped = ARM.replace("Zrotation Xrotation", "Xrotation Zrotation");
    assert_ends_at(&swapped, "rig:Left Hand", [-7.0, 0.0, 0.0]);
    // A position channel is not turned by a rotation that is listed before it.
    let position_last = ARM.replace(
        "Xposition Yposition Zposition Zrotation Xrotation Yrotation",
        "Zrotation Xrotation Yrotation Xposition Yposition Zposition",
    );
    let position_last = position_last.replace("3 0 0 90 90 0", "90 90 0 3 0 0");
    assert_ends_at(&position_last, "rig:Left Hand", [3.0, 0.0, 10.0]);
}

#[test]
fn the_joint_that_moves_most_is_taken_and_all_are_listed() {
    let saved = ARM.to_lowercase().replace('\n', "\r\n").replace("0.5", "0,5").replace("90 90 0", "90\n90 0");
    for contents in [ARM, &saved] {
        let facts = read(contents, None).unwrap();
        let lengths: Vec<f64> =
            facts.reading.tracks.iter().map(|track| track.path_length.powi(2).round()).collect();
        assert_eq!((lengths, facts.duration_s, facts.oriented), (vec![9.0, 209.0, 305.0], 0.5, true));
        assert!(facts.reading.warnings[0].contains("_End` is the joint that moves most"), "{facts:?}");
    }
}

#[test]
fn bad_bvh_is_refused_with_line_and_cause() {
    let deep = format!("{}ROOT Hips", "ROOT a {\n".repeat(2000));
    let cases: [(&str, &str, &[&str]); 10] = [
        ("Frames: 2", "Frames: 4000000000000", &["line 16", "limit of 5000000"]),
        ("Frames: 2", "Frames: 9", &["line 16", "promises 9 frames, but 2"]),
        ("Time: 0.5", "Time: 0", &["line 17", "above 0"]),
        ("Time: 0.5", "Time: 1e9", &["line 17", "limit of 86400"]),
        ("CHANNELS 1", "CHANNELS 99999999999", &["line 8", "at most 9"]),
        ("1 Zrotation", "1 Wrotation", &["line 8", "`Wrotation`"]),
        ("3 0 0 90", "3 0 x 90", &["line 19", "`x`"]),
        ("0 0 0 0 0 0 0", "0 0 0 0 0 0", &["line 18", "6 values for 7 channels"]),
        ("}\nMOTION", "MOTION", &["line 14", "`MOTION`"]),
        ("ROOT Hips", &deep, &["line 1002", "limit of 1000"]),
    ];
    for (from, to, parts) in cases {
        assert_refused(read(&ARM.replace(from, to), None), parts);
    }
    assert_refused(read(ARM, Some("Hip")), &["did you mean `Hips`?"]);
}

#[test]
fn position_channels_that_are_all_0_keep_the_offset() {
    let ends = |x: u32| {
        let take = format!(
            "HIERARCHY\nROOT Hips {{ OFFSET 0 9 0 CHANNELS 2 Xposition Yposition\nJOINT Hand {{ OFFSET 10 0 0 CHANNELS 1 Xposition }} }}\n\
             MOTION\nFrames: 2\nFrame Time: 1\n0 0 0\n1 0 {x}\n"
        );
        let facts = read(&take, Some("Hand")).unwrap();
        [facts.first_position[0], facts.last_position[0]]
    };
    assert_eq!([ends(0), ends(4)], [[10.0, 11.0], [0.0, 5.0]]);
}
