//! The view: its keys, its cameras, and the thresholds of visibility that come from it.

use glam::DVec3;
use rayon::prelude::*;
use trailbench_harness::Metric::{self, *};
use trailbench_harness::internal::Specimen;
use trailbench_harness::{Metrics, Tape, Thresholds};

use crate::support::*;

fn seen(tape: &Tape, algorithm: &str, changes: &str, keys: &str) -> Metrics {
    replay(algorithm, tape, changes, steady(60.0)).with_view(&view(keys)).score(|| true).unwrap()
}

#[test]
fn a_study_keeps_its_view_and_names_the_line_of_a_bad_key() {
    let read = study;
    let study = read("[view]\ncamera = 'follow'\ndistance = 12\nresolution = [1280, 720]\nbackground = '101020'\ntexture = 'Flame'").unwrap();
    assert_eq!(
        study.view,
        view("camera=follow distance=12 resolution=1280x720 background=101020 texture=flame")
    );
    assert_eq!(read(&study.to_toml().unwrap()).unwrap().view, study.view);
    for (key, cause) in [
        ("widht_px = 3", "did you mean `width_px`"),
        ("width_px = 0", "must be"),
        ("width_px = '4@0/8@1'", "over time"),
        ("display = 'standard_fdh'", "did you mean `standard_fhd`"),
        ("resolution = 1080", "1920x1080"),
        ("texture = 'missing.png'", "missing.png: cannot be read"),
    ] {
        assert_refused(read(&format!("seed = 2\n[view]\n{key}")), &["line 3", cause]);
    }
    assert_refused(read("[view]\nwidth_px = 8\nfov = 50"), &["one or the other"]);

    let mut narrow = study.view;
    narrow.overlay(&view("width_px=6"));
    assert_eq!(narrow, view("camera=follow background=101020 texture=flame width_px=6"));
}

#[test]
fn a_game_camera_gives_the_trail_its_size_and_hides_what_is_off_the_screen() {
    let circle = builtin("circle");
    let flicker = |keys: &str| seen(&circle, "homeworld", "width=0.5", keys);
    // A focal length of 500 px, at 25 units, makes half a unit 10 px.
    let expected = flicker("width_px=10").get(FlickerPx).unwrap();
    for camera in ["fixed", "follow", "orthographic"] {
        let metrics = flicker(&format!("camera={camera} distance=25 fov=90 resolution=1000x1000"));
        assert_answer(&metrics, WidthPx, 10.0);
        assert_answer(&metrics, FlickerPx, expected);
    }
    // The circle's radius is 3, and this camera sees 1 unit to each side of its middle.
    assert_eq!(flicker("distance=1 fov=90 resolution=1000x1000").get(FlickerPx), None);
}

#[test]
fn ribbons_face_a_camera_that_the_tape_logs_and_a_recording_keeps_it() {
    // The camera flies beside the emitter, 20 units away, and swings from above it to its side.
    let offset = |time: f64| DVec3::new(0.0, (0.7 * time).sin(), (0.7 * time).cos()) * 20.0;
    let row = |_, time: f64| {
        let at = DVec3::new(5.0, 0.0, 0.01) * time;
        let DVec3 { x, y, z } = at + offset(time);
        format!("{time},{},{},{},{x},{y},{z}", at.x, at.y, at.z)
    };
    let filmed = tape(csv("time,x,y,z,camera_x,camera_y,camera_z", 240, 120.0, row)).unwrap();
    let recording = dump("steady", &filmed, "width=0.5", steady(60.0));
    let last = frames(&recording).pop().unwrap();
    let [left, right] = [0, 1].map(|end| vector(&last["positions"][end]));
    assert!((left - right).dot(offset(2.0)).abs() < 1e-2);

    for metrics in [seen(&filmed, "steady", "width=0.5", ""), score(&recording, None).unwrap()] {
        assert_answer(&metrics, WidthPx, 0.5 * 540.0 / 30_f64.to_radians().tan() / 20.0);
        assert_within(&metrics, WidthError, 0.0, 1e-3);
        assert_eq!(metrics.visible(), []);
    }
}

#[test]
fn a_fold_that_stands_still_does_not_flicker_when_the_head_passes_over_it() {
    // These rungs never move once they are laid, and cross at every turn.
    let laid_and_left = "mapping=world facing=heading";
    assert_within(&seen(&builtin("sword"), "homeworld", laid_and_left, ""), Flicker, 0.0, 0.01);
}

#[test]
fn shipped_thresholds_cost_a_quarter_of_a_jod() {
    let lasting = Metric::FAULTS.iter().map(|fault| ("", 60.0, *fault, false));
    let phone = "display=iphone_12_pro";
    let others = [
        ("", 60.0, Metric::SpikePx, true),
        (phone, 30.0, Metric::FacetPx, false),
        (phone, 30.0, Metric::SwimPx, true),
    ];
    lasting.chain(others).collect::<Vec<_>>().into_par_iter().for_each(|(keys, fps, fault, is_flash)| {
        let thresholds = Thresholds::shipped(&view(keys), fps);
        let size = if is_flash { thresholds.flash_size(fault) } else { thresholds.size(fault) }.unwrap();
        let specimen = Specimen::new(&view(keys), fps, fault, size).unwrap();
        let lost = if is_flash { specimen.in_one_frame() } else { specimen }.lost_jod().unwrap();
        assert!((lost / 0.25 - 1.0).abs() < 0.08, "{} of {size} costs {lost}", fault.name());
    });
}

#[test]
fn a_blade_that_swings_past_the_camera_keeps_its_size() {
    // The hilt hardly moves, so the usual camera is well within the blade's reach.
    let turning = csv("time,x,y,z,qx,qy,qz,qw", 600, 300.0, |_, time| {
        let [x, y, z, w] = glam::DQuat::from_rotation_x(6.0 * time).to_array();
        format!("{time},{},{},{},{x},{y},{z},{w}", 0.2 * time, 0.1 * time, 0.05 * time)
    });
    let blade = "facing=blade blade_tip=0,1.5,0 segments=8 ronimo.smoothing_strength=0";
    let metrics = seen(&tape(turning).unwrap(), "ronimo", blade, "fade=off");
    assert_answer(&metrics, WidthPx, 40.0);
    // A side spans at most 10 frames, or one radian, and no view can show more than its sagitta.
    assert!(metrics.get(FacetPx).unwrap() <= 40.0 * (1.0 - 0.5_f64.cos()), "{metrics:?}");
}

#[test]
fn the_perceptual_score_orders_the_algorithms_on_a_slash_as_a_second_renderer_does() {
    let sword = builtin("sword");
    let look = "mapping=stretch joins=mitre segments=32 hermite.advance=velocity width_curve=1,0";
    let replay = |name: &str| {
        let smoothing = if name == "ronimo" { "0" } else { "4" };
        replay(name, &sword, &format!("{look} ronimo.smoothing_strength={smoothing}"), steady(60.0))
    };
    // With the authors' own program, these got 7.6, 6.3, 5.9, 4.8 and 3.4.
    let replays = ["steady", "ronimo", "classic", "hermite", "resampled"].map(|name| replay(name).footage());
    let moments = replays.iter().filter_map(|replay| replay.score().unwrap().1);
    let worst = moments.max_by(|a, b| a.times_threshold.total_cmp(&b.times_threshold)).unwrap();
    let scores = replays.map(|replay| replay.jod(&worst).unwrap().unwrap());
    assert!(scores.is_sorted_by(|a, b| a > b), "{scores:?}");
}
