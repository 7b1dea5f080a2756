//! A blade between two tracks, loops, globs of clips, and clips that are played out.

use serde_json::json;
use trailbench_harness::{Metric, Tape};

use crate::gltf_files::every_feature;
use crate::support::*;

/// Two points of a rod that turns at 3 radians a second, about a point that moves at `drift`.
fn rod([base, tip]: [f64; 2], drift: [f64; 2]) -> Tape {
    let row = |_, time: f64| {
        let (sin, cos) = (3.0 * time).sin_cos();
        let [x, y] = drift.map(|speed| speed * time);
        format!("{time},{},{},{},{}", x + base * cos, y + base * sin, x + tip * cos, y + tip * sin)
    };
    let table = csv("time,hilt_x,hilt_y,point_x,point_y", 480, 240.0, row);
    tape_with(table, json!({ "blade": "hilt, point" })).unwrap()
}

#[test]
fn a_blades_edges_follow_its_two_tracks() {
    let frames = frames(&dump("history", &rod([1.0, 3.0], [0.0; 2]), "", steady(60.0)));
    let (sin, cos) = 1.5_f64.sin_cos();
    for (vertex, radius) in [(0, 1.0), (1, 3.0)] {
        let [x, y] = [0, 1].map(|axis| frames[30]["positions"][vertex][axis].as_f64().unwrap());
        assert!((x - radius * cos).hypot(y - radius * sin) < 1e-5, "{x}, {y}");
    }
    let with = |blade: &str| tape_with(every_feature().glb(), json!({ "blade": blade }));
    assert_refused(with("arm"), &["BASE,TIP"]);
    assert_refused(with("arm,arm"), &["lie on each other"]);
    assert_refused(with("arm,tpi"), &["did you mean `tip`"]);
}

#[test]
fn a_fine_mesh_of_a_blade_that_slides_along_itself_or_pivots_has_no_fault() {
    for tape in [rod([1.0, 3.0], [4.0, 0.0]), rod([-0.5, 1.5], [0.5, 0.0])] {
        let changes = "lifetime=0.3 segments=128";
        let metrics = score(dump("history", &tape, changes, steady(240.0)), Some(&tape)).unwrap();
        assert_within(&metrics, Metric::WidthError, 0.0, 0.01);
        assert_within(&metrics, Metric::OverlapPx2, 0.0, 16.0);
    }
}

#[test]
fn loops_go_on_from_each_others_ends() {
    let facts = tape_with("time,x,y\n0,0,0\n1,3,4\n", json!({ "loop": 3 })).unwrap().facts();
    assert_eq!((facts.duration_s, facts.path_length, facts.last_position), (3.0, 15.0, [9.0, 12.0, 0.0]));
    assert!(facts.reading.warnings[0].contains("does not end as it starts"));
    let closed = tape_with("time,x,y\n0,0,0\n1,3,4\n2,0,0\n", json!({ "loop": 2 })).unwrap().facts();
    assert!(closed.path_length == 20.0 && closed.reading.warnings.is_empty());
    assert_refused(tape_with("time,x,y\n0,0,0\n1,3,4\n", json!({ "loop": u32::MAX })), &["limit"]);
}

#[test]
fn each_clip_that_a_glob_or_a_list_matches_is_a_motion() {
    let model = file(every_feature().glb());
    let names = |clips: &str| {
        let results = compare_one(source(&model, json!({ "clip": clips })));
        results.map(|results| results.tapes.into_iter().map(|tape| tape.name).collect::<Vec<_>>())
    };
    assert_eq!(names("*R*").unwrap(), ["turn", "arc"]);
    assert_refused(names("{slide,{t,x}urn}"), &["`xurn`"]);
    assert_eq!(names("{slide, t*,3}").unwrap(), ["slide", "turn", "arc"]);
}

#[test]
fn a_clip_is_played_until_its_trail_is_gone() {
    let tape = tape_with(every_feature().glb(), json!({ "clip": "slide" })).unwrap();
    let frames = frames(&dump("classic", &tape, "lifetime=0.5", steady(20.0)));
    assert_eq!((tape.facts().duration_s, frames.len()), (2.0, 51));
    assert!(frames[45]["indices"][0].is_number() && frames[50]["indices"][0].is_null());
}

#[test]
fn a_thrown_staff_looks_like_the_ideal_where_its_fan_lies_over_itself() {
    let row = |_, time: f64| {
        let (sin, cos) = (3.0 * time).sin_cos();
        format!("{time},{},0,0,0,{sin},{cos}", 3.0 * time)
    };
    let throw = tape(csv("time,x,y,qx,qy,qz,qw", 120, 120.0, row)).unwrap();
    let staff = "facing=blade blade_base=-1,0,0 blade_tip=1,0,0";
    let fine = "lifetime=0.4 segments=128";
    let recording = dump("classic", &throw, &format!("{staff} {fine}"), steady(60.0));
    let jod = score_in(recording, Some(&throw), "", true).metrics.get(Metric::Jod).unwrap();
    // The same shape loses a little to its coarser quads. With a layer missing from the ideal, it would lose over 1.
    assert!(jod > 9.5, "{jod}");
}
