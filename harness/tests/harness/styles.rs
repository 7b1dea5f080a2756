//! Metrics of ribbons with other shapes, curves and UVs, and the check of flicker by pixels.

use glam::DVec3;
use trailbench_harness::Metric::*;
use trailbench_harness::Tape;

use crate::support::*;

/// A hilt that stands still, and turns about Z at 4 radians a second, sampled only five times a second.
fn swinging() -> Tape {
    let row = |_, time: f64| format!("{time},5,5,0,0,0,{},{}", (2.0 * time).sin(), (2.0 * time).cos());
    tape(csv("time,x,y,z,qx,qy,qz,qw", 20, 5.0, row)).unwrap()
}

const BLADE: &str = "facing=blade blade_base=1,0,0 blade_tip=3,0,0";

const STYLES: [&str; 11] = [
    "facing=emitter",
    "facing=heading",
    "facing=blade blade_base=0,-1,0 blade_tip=0,1,0.5",
    "facing=star",
    "sides=two",
    "width_curve=1,2,0",
    "width=1@0/2@0.7/1@1.4/loop curves_by=length width_curve=2,1",
    "lifetime=1@0/0.5@3/1@6 mapping=age",
    "scroll=1 mapping=tile",
    "scroll=0@0/-3@6 mapping=stretch",
    "uvs=projective mapping=world",
];

#[test]
fn a_faithful_ribbon_scores_well_in_every_style_and_the_same_from_its_recording() {
    for name in ["line", "dogfight"] {
        let tape = builtin(name);
        for style in STYLES {
            let changes = format!("{style} segments=64 ronimo.smoothing_strength=0");
            let metrics = measure("ronimo", &tape, &changes);
            println!("{name} {style:?}");
            assert_within(&metrics, Coverage, 1.0, 1e-3);
            let bounds =
                [(WidthError, 0.02), (LengthError, 0.01), (PathError, 0.02), (UvError, 0.5), (Flicker, 0.2)];
            bounds.into_iter().for_each(|(metric, allowed)| assert_within(&metrics, metric, 0.0, allowed));
            assert_same(&measure_dump("ronimo", &tape, &changes), &metrics, 1e-6);
        }
    }
}

#[test]
fn a_ribbon_that_ignores_its_style_is_found_out() {
    let line = builtin("line");
    let claiming = |settings: &str| {
        let recording = dump("hermite", &line, "", steady(60.0)).replacen(r#"{"caps":"flat"}"#, settings, 1);
        score(recording, Some(&line))
    };
    assert_answer(&claiming(r#"{"width_curve":"2"}"#).unwrap(), WidthError, -0.5);
    // The error in `u` runs evenly through every value of a repeat.
    assert_answer(&claiming(r#"{"scroll":1}"#).unwrap(), UvError, 256.0 / 12_f64.sqrt());
    assert_refused(claiming(r#"{"scrol":1}"#), &["line 1", "did you mean `scroll`"]);
}

#[test]
fn a_blades_path_error_counts_its_tip() {
    // Chords of angle a leave a circle of radius r by an RMS of r·a²/√120. The blade is 2 long, with
    // its middle at radius 2 and its tip at 3; a shift on every sixth frame makes a = 0.4.
    let metrics = measure("homeworld", &swinging(), &format!("{BLADE} segments=10"));
    let [middle, tip] = [2.0, 3.0].map(|radius: f64| radius * 0.16 / 120_f64.sqrt() / 2.0);
    assert_answer(&metrics, PathError, f64::midpoint(middle * middle, tip * tip).sqrt());

    let hilt = swinging();
    let player = replay("hermite", &hilt, BLADE, steady(60.0)).player();
    assert!(hilt.facts().reading.warnings.is_empty() && player.framing().extent.x == 6.0);
    let recording = dump("hermite", &swinging(), BLADE, steady(60.0));
    let head = &frames(&recording)[31]["positions"][1];
    let (sin, cos) = (4.0_f64 * 31.0 / 60.0).sin_cos();
    assert!(vector(head).distance(DVec3::new(5.0 + 3.0 * cos, 5.0 + 3.0 * sin, 0.0)) < 1e-5, "{head}");
    assert_within(&score(recording, None).unwrap(), PathError, 0.0, 0.01);
}

#[test]
fn orientation_is_read_under_its_usual_names_and_a_bad_one_is_only_counted() {
    for names in ["qx,qy,qz,qw", "q_x,q_y,q_z,q_w", "Rotation.X,Rotation.Y,Rotation.Z,Rotation.W"] {
        let tape =
            tape(format!("time,x,y,{names}\n0,0,0,3,0,0,3\n1,10,0,0,0,0,0\n2,20,0,oops,0,0,1\n")).unwrap();
        assert_eq!(
            tape.facts().reading.warnings,
            ["2 rows have no usable orientation, and keep the one before"]
        );
        // A quarter turn about X takes Y to Z.
        let edge =
            &frames(&dump("ronimo", &tape, "facing=emitter width=2", steady(60.0)))[100]["positions"][1];
        assert!(tape.facts().oriented && (edge[2].as_f64().unwrap() - 1.0).abs() < 1e-5, "{edge}");
    }
    assert!(
        tape("time,x,y,qx,qy,qz\n0,0,0,0,0,0\n1,1,0,0,0,0\n").unwrap().facts().reading.warnings[0]
            .contains("qw")
    );
    assert!(!tape("time,x,y,rot_x,rot_y,rot_z\n0,0,0,0,0,90\n1,1,0,0,0,90\n").unwrap().facts().oriented);
}

#[test]
fn projective_uvs_remove_the_skew_of_a_taper_and_a_bend() {
    for (name, taper) in [("line", "3,0.5"), ("circle", "2")] {
        let [affine, projective] = ["affine", "projective"].map(|uvs| {
            let changes = format!("uvs={uvs} width_curve={taper} segments=10");
            measure("homeworld", &builtin(name), &changes).get(Skew).unwrap()
        });
        assert!(affine > 0.5 && projective < 0.01, "{name}: {affine} and {projective}");
    }
}

#[test]
fn styles_are_stored_in_a_study() {
    let text = "tapes = ['line']\n[settings]\nwidth = '1@0/2@1/loop'\nwidth_curve = [1, 0.5]\ncolour_curve = ['#ffffff', 'ff800000']\nronimo.preset = 'flag'\n";
    let expected =
        settings("width=1@0/2@1/loop width_curve=1,0.5 colour_curve=ffffffff,ff800000 ronimo.preset=flag");
    let read = study(text).unwrap();
    assert_eq!([&read.settings, &study(&read.to_toml().unwrap()).unwrap().settings], [&expected; 2]);
}
