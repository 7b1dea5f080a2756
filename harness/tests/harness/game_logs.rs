//! What logs from games hold besides one clean path: jumps, many objects, takes, flat motion and a game's own events.

use glam::DVec2;
use glam::{DQuat, DVec3};
use serde_json::json;
use trailbench_algorithms::Registry;
use trailbench_algorithms::{Range, Setting};
use trailbench_harness::Tape;

use crate::support::*;
use crate::tape_files::{assert_reads, assert_reads_with};

/// Two seconds at 100 Hz. `row` gets a sample's number, its time, and its place on a circle of radius 3 at 6 units a second.
fn log(header: &str, row: impl Fn(u32, f64, [f64; 2]) -> String) -> String {
    csv(header, 200, 100.0, |at, time| row(at, time, (3.0 * DVec2::from_angle(2.0 * time)).into()))
}

fn warnings(contents: impl AsRef<[u8]>) -> String {
    tape(contents).unwrap().facts().reading.warnings.join("\n")
}

#[test]
fn a_jump_that_no_event_marks_is_a_teleport_and_a_stray_row_is_dropped() {
    type Place = fn(u32, f64) -> f64;
    let cases: [(Place, &str, usize, usize); 4] = [
        (
            |sample, x| x + if sample < 50 { 0.0 } else { 200.0 },
            "in line 52 the emitter jumps by 200 with no event.",
            1,
            201,
        ),
        (|sample, x| if sample == 0 { 0.0 } else { x + 500.0 }, "in line 3 the emitter jumps by 503", 0, 200),
        (|sample, x| x + if sample == 70 { 90.0 } else { 0.0 }, "the first of 2 jumps", 0, 200),
        (|sample, x| x + f64::from(sample / 30 % 2) * 16.0, "the first of 6 jumps", 6, 201),
    ];
    for (place, words, teleports, samples) in cases {
        let contents = log("time,x,y", |sample, time, [x, y]| format!("{time},{},{y}", place(sample, x)));
        let facts = tape(&contents).unwrap().facts();
        // It draws 6 units in a second, and the width is a twentieth of that.
        assert!((facts.default_width - 0.3).abs() < 0.01, "{facts:?}");
        assert!((facts.path_length - 12.0).abs() < 0.07, "{facts:?}");
        assert_eq!((facts.events.get("teleport").copied().unwrap_or(0), facts.samples), (teleports, samples));
        assert!(matches!(&facts.reading.warnings[..], [only] if only.contains(words)), "{facts:?}");
        let drawn = tape_with(contents, json!({ "jumps": "draw" })).unwrap().facts();
        assert!(drawn.path_length > 100.0 && drawn.events.is_empty());
    }
}

#[test]
fn times_that_cannot_be_seconds_and_objects_with_no_names_are_refused_by_their_cause() {
    assert_refused(
        tape(log("time,x,y", |sample, _, [x, y]| format!("{},{x},{y}", 8 * sample))),
        &["--time-unit ms"],
    );
    let two = log("time,x,y", |_, time, [x, y]| format!("{time},{x},{y}\n{},{},{y}", time + 3e-4, x + 20.0));
    assert_refused(tape(two), &["line 3", "between 2 paths", "`track`"]);
}

#[test]
fn a_fault_in_one_track_does_not_refuse_another() {
    let contents =
        log("time,track,x,y", |sample, time, [x, y]| format!("{time},good,{x},{y}\n{},bad,0,0", sample % 50));
    let read = |track: &str| tape_with(&contents, json!({ "track": track }));
    assert_eq!(read("good").unwrap().facts().samples, 201);
    assert_refused(read("bad"), &["line 103", "backwards"]);
}

#[test]
fn each_short_lived_object_is_a_motion() {
    let bullets =
        file(log("time,id,x,y", |sample, time, _| format!("{time},{},{},0", sample / 41, sample % 41)));
    let results = compare_one(source(&bullets, json!({}))).unwrap();
    let lengths: Vec<f64> = results.tapes.iter().map(|tape| tape.path_length).collect();
    assert_eq!(lengths, [40.0, 40.0, 40.0, 40.0, 36.0]);
}

#[test]
fn a_marked_jump_a_gap_a_dash_and_a_position_that_is_seldom_updated_are_no_such_jumps() {
    let marked = log("time,x,y,event", |sample, time, [x, y]| {
        let event = if sample == 150 { "teleport" } else { "" };
        format!("{time},{},{y},{event}", x + f64::from(sample / 150) * 99.0)
    });
    let gap = log("time,x,y", |sample, time, [x, y]| match sample {
        50..90 => String::new(),
        _ => format!("{time},{x},{y}"),
    });
    let dash =
        log("time,x,y", |sample, time, [x, y]| format!("{time},{},{y}", x + f64::from(sample.clamp(50, 55))));
    let stale = log("time,x,y", |sample, time, _| format!("{time},{},0", sample / 20));
    for contents in [marked, gap, dash, stale] {
        assert!(!warnings(&contents).contains("jumps by"), "{}", warnings(&contents));
    }
}

#[test]
fn objects_that_take_turns_or_follow_each_other_are_tracks() {
    let in_turns = |column: &str, apart: f64| {
        log(&format!("time,{column},x,y"), |_, time, [x, y]| {
            format!("{time},player,{x},{y}\n{},enemy,{},{}", time + 0.003, x + apart, 0.99 * y)
        })
    };
    let bullets = log("time,id,x,y", |sample, time, _| format!("{time},{},{},0", sample / 67, sample % 67));
    for (contents, count, length) in [
        (in_turns("name", 10.0), 2, 12.0),
        (in_turns("who", 10.0), 2, 12.0),
        (in_turns("bone", 0.1), 2, 12.0),
        (bullets, 3, 66.0),
    ] {
        let facts = tape(contents).unwrap().facts();
        assert!(facts.reading.tracks.len() == count, "{facts:?}");
        assert!((facts.path_length - length).abs() < 0.01, "{facts:?}");
    }

    // One object, whose state changes as it starts from rest and stops.
    let states = log("time,state_name,x,y", |sample, time, _| {
        let x = f64::from(sample / 50 * 5 + (sample % 50).saturating_sub(44)) + 1e-4 * f64::from(sample % 2);
        format!("{time},{},{x},0", if sample % 50 > 44 { "dash" } else { "idle" })
    });
    assert_eq!(warnings(states), "");
}

#[test]
fn one_flat_motion_has_the_same_figures_in_any_plane() {
    let placed = |place: &dyn Fn(u32, DVec3) -> DVec3| {
        log("time,x,y,z", |sample, time, [x, y]| {
            let [x, y, z] = place(sample, DVec3::new(x, y * (1.5 + x).abs().min(1.0), 0.0)).to_array();
            format!("{time},{x},{y},{z}")
        })
    };
    let figures = |tape: &Tape| measure("ronimo", tape, "width=0.3 joins=round");
    let flat = figures(&tape(placed(&|_, point| point)).unwrap());
    let others = [
        (placed(&|sample, point| point + DVec3::Z * 1e-7 * f64::from(sample % 3)), "xy"),
        (placed(&|_, point| DVec3::new(point.x, 7.0, point.y)), "xz"),
        (placed(&|_, point| DVec3::new(-2.0, point.x, point.y)), "yz"),
        (placed(&|_, point| DQuat::from_rotation_x(0.6) * point), "tilted"),
    ];
    for (contents, plane) in &others {
        let tape = tape(contents).unwrap();
        assert!(tape.facts().planar && tape.facts().reading.choices["plane"] == *plane);
        assert_same(&figures(&tape), &flat, 0.05);
        assert_same(&measure_dump("ronimo", &tape, "width=0.3 joins=round"), &flat, 0.05);
    }

    let header = |tape: Tape| dump("classic", &tape, "", steady(2.0)).lines().next().unwrap().to_owned();
    assert!(header(tape_with(&others[1].0, json!({ "plane": "none" })).unwrap()).contains("camera"));
    let helix = placed(&|sample, point| point + DVec3::Z * 0.01 * f64::from(sample));
    assert!(header(tape(&helix).unwrap()).contains("camera") && !builtin("dogfight").facts().planar);
    assert!(
        header(tape_with(helix, json!({ "plane": "yz" })).unwrap()).contains(r#""plane_normal":"1,0,0""#)
    );
}

#[test]
fn a_log_whose_time_starts_again_has_takes() {
    let reloaded = "time,x,y\nms,m,m\n0,0,0\n1000,1,0\n2000,2,0\n0,0,0\n500,3,4\n";
    assert_refused(tape(reloaded), &["line 6", "a new take", "--clip 2"]);
    let take = |number: &str| tape_with(reloaded, json!({ "clip": number })).map(|tape| tape.facts());
    for (number, duration, length) in [("1", 2.0, 2.0), ("2", 0.5, 5.0), ("*", 0.5, 5.0)] {
        let facts = take(number).unwrap();
        assert_eq!((facts.duration_s, facts.path_length, facts.reading.clips.len()), (duration, length, 2));
    }
    assert_refused(take("3"), &["2 takes counted from 1"]);
}

#[test]
fn a_games_own_events_are_ignored_and_counted() {
    let facts =
        tape("time,x,y,event\n0,0,0,\n1,1,0,jump\n2,2,0,stop attack\n3,9,0,hit+teleport\n4,10,0,jump")
            .unwrap()
            .facts();
    assert_eq!((facts.events.len(), facts.path_length), (1, 4.0));
    assert!(
        facts.reading.warnings[0]
            .starts_with("ignored 4 unknown events, from line 3 on: `jump`, `stop attack`, `hit`.")
    );
}

#[test]
fn columns_that_are_given_by_number_overrule_a_preamble() {
    let rows = "0 1.5 0 0 7\n0.25 4.5 4 0 7\n0.5 4.5 4 1200 7";
    for preamble in ["racer: the blue team\nlaps: 1", "a, b, c, d, e", "3 5", "time: one of three"] {
        assert_reads_with(format!("{preamble}\n{rows}"), json!({ "time": "1", "position": "2,3,4" }));
    }
}

#[test]
fn the_markers_of_a_trc_are_tracks() {
    let trc = "PathFileType,4,(X/Y/Z),a.trc\nDataRate,CameraRate,NumFrames,NumMarkers,Units\n4,4,3,2,mm\n\
               Frame#,Time,Hilt,,,Tip,,\n,,X1,Y1,Z1,X2,Y2,Z2\n\n1,0,0,0,0,1.5,0,0\n2,0.25,1,0,0,4.5,4,0\n3,0.5,2,0,0,4.5,4,1200";
    for contents in [trc.to_owned(), trc.replace(',', "\t")] {
        assert!(assert_reads(&contents)[0].contains("of 2 tracks, `Tip`"));
        assert_reads_with(contents, json!({ "time": "Time" }));
    }
}

#[test]
fn a_format_that_is_not_read_is_named_with_the_way_out() {
    let cases: [(&[u8], &str, &str); 7] = [
        (b"\x02\x50\x14\0\0\0\x01\0", "C3D", "TRC"),
        (b"PK\x03\x04\x14\0\0\0[Content_Types].xml", "XLSX", "CSV"),
        (b"\xef\xbb\xbfFileType=text/acmi/tacview\nFileVersion=2.2\n#0\n1,T=1|2|3\n", "ACMI", "CSV"),
        (b"BLENDER-v402\0\0", "Blender", "glTF"),
        (b"%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n", "Unity", "FBX"),
        (b"<?xml version=\"1.0\"?><COLLADA version=\"1.4\">", "COLLADA", "Blender"),
        (b"\x1f\x8b\x08\0\0\0", "gzip", "unpack"),
    ];
    for (contents, name, remedy) in cases {
        assert_refused(tape(contents), &[name, "not read", remedy]);
    }
    assert_reads("BLENDER export\ntime,x,y,z\n0,1.5,0,0\n0.25,4.5,4,0\n0.5,4.5,4,1200");
}

#[test]
fn whatever_dump_writes_score_reads() {
    let short = tape("time,x,y\n0,0,0\n0.2,1,1\n0.4,2,0").unwrap();
    let registry = Registry::builtin();
    for Setting { key, range, .. } in registry.algorithm("classic").unwrap().description().all_settings() {
        let Range::Number(min, max) = *range else { continue };
        for (value, mapping) in [min, max].into_iter().flat_map(|value| [(value, "tile"), (value, "world")]) {
            let recording =
                dump("classic", &short, &format!("{key}={value} mapping={mapping}"), steady(30.0));
            assert_eq!(score(recording, None).err(), None, "{key} = {value}");
        }
    }
    assert_eq!(score(dump("classic", &short, "", steady(1.0)), None).err(), None, "one frame");
}
