//! What the fleet does for a blade and for a skid mark, whichever algorithm draws it.

use std::f32::consts::PI;
use std::iter::repeat;

use trailbench_algorithms::glam::{Quat, Vec3};
use trailbench_algorithms::{Emitter, Mapping};

use crate::rig::*;
use crate::streams::Gpu;

/// For where the blade is to be, and not only how far its tip reaches.
const FAITHFUL: &str = "ronimo.smoothing_strength=0 hermite.control_points=40";

#[test]
fn at_a_low_frame_rate_the_tip_keeps_to_its_arc_within_the_budget() {
    for lifetime in ["0.3", "1"] {
        // Ten is what `hermite` lays. CCP's five are too few for any blade.
        for mut rig in
            every_rig(&format!("facing=blade blade_tip=1,0,0 lifetime={lifetime} hermite.control_points=10"))
        {
            // Ten points at fixed ages are then further apart than two of the swing's three frames.
            if lifetime == "1" && rig.label.contains("sliding") {
                continue;
            }
            // 200° in three frames, at the end of an arm.
            rig.swing(20.0, 43, |time| {
                let turn =
                    Quat::from_rotation_z(((time - 2.0) / 0.15).clamp(0.0, 1.0) * 200_f32.to_radians());
                (turn * Vec3::X * 0.3, turn)
            });
            let pairs = rig.pairs();
            assert!(rig.gaps().len() <= rig.fleet.settings().segments(), "{}", rig.label);
            let mut swept = 0.0;
            for [[_, from], [_, to]] in pairs.array_windows() {
                rig.near(from.midpoint(*to).length(), 1.3, 0.03 * 1.3);
                swept += to.truncate().angle_to(from.truncate());
            }
            rig.near(swept.to_degrees(), 200.0, 5.0);
        }
    }
}

#[test]
fn a_blade_that_spins_about_its_middle_or_either_end_draws_a_fan() {
    for (base, tip) in [(-1.0_f32, 1.0_f32), (0.0, 1.0), (1.0, 0.0)] {
        let blade = format!("facing=blade blade_base=0,{base},0 blade_tip=0,{tip},0 lifetime=0.25");
        for mut rig in every_rig(&format!("{blade} {FAITHFUL}")) {
            rig.swing(60.0, 60, |time| (Vec3::ZERO, Quat::from_rotation_z(2.0 * PI * time)));
            let pairs = rig.pairs();
            let [head, tail] = [pairs[0], pairs[pairs.len() - 1]].map(|[base, tip]| tip - base);
            // `classic` drops a whole quad at a time.
            rig.near(head.angle_between(tail), 0.5 * PI, 0.35);
            rig.near(max(pairs.iter().flatten().map(|end| end.length())), 1.0, 0.01);
            assert!(rig.us().is_sorted() && rig.us()[pairs.len() - 1] > 0.9, "{}", rig.label);
        }
    }
}

#[test]
fn the_fan_of_a_staff_is_one_layer() {
    let staff = "facing=blade blade_base=0,-1,0 blade_tip=0,1,0 lifetime=0.25";
    let mut rig = Rig::new("steady", staff);
    rig.swing(60.0, 60, |time| (Vec3::ZERO, Quat::from_rotation_z(2.0 * PI * time)));
    // Two quarters of a disc.
    rig.near(rig.area(), 0.5 * PI, 0.02);
}

#[test]
fn the_middle_of_a_thrown_blade_flies_straight_and_is_what_a_shader_gets() {
    let blade = "facing=blade blade_base=0,-0.5,0 blade_tip=0,0.5,0 lifetime=0.2";
    for mut rig in every_rig(&format!("{blade} {FAITHFUL}")) {
        rig.swing(30.0, 30, |time| (Vec3::X * 20.0 * time, Quat::from_rotation_z(15.0 * time)));
        rig.centres().iter().for_each(|middle| rig.near(middle.y, 0.0, 0.03));
        let mut gpu = Gpu::default();
        gpu.receive(&rig.fleet);
        let ys: Vec<f32> = gpu.spans(0).iter().map(|span| span.0[0].position.y).collect();
        assert!(ys.len() > 2 && ys.iter().all(|y| y.abs() < 0.03), "{}: {ys:?}", rig.label);
    }
}

#[test]
fn wind_still_carries_the_trail_of_a_blade_along_it() {
    let [still, blown] = ["0,0,0", "0,1,0"].map(|wind| {
        let mut rig = Rig::new("ronimo", &format!("facing=blade ronimo.wind={wind} ronimo.drag=1000"));
        rig.swing(60.0, 90, |time| (Vec3::X * SPEED * time, Quat::IDENTITY));
        rig.tail().y
    });
    assert!((blown - still - 1.0).abs() < 0.05, "{still} and {blown}");
}

#[test]
fn a_skid_mark_has_its_full_width_and_lies_on_a_bank_that_steepens_while_the_car_slides_sideways() {
    let bank = |x: f32| Quat::from_rotation_x(0.05 * x);
    for mut rig in every_rig("facing=ground") {
        rig.swing(60.0, 90, |time| {
            (Vec3::X * SPEED * time, bank(SPEED * time) * Quat::from_rotation_z(0.5 * PI))
        });
        for [right, left] in rig.pairs() {
            rig.near(right.distance(left), WIDTH, 1e-3);
            rig.near((left - right).x, 0.0, 1e-3);
            rig.near(left.dot(bank(left.x) * Vec3::Z), 0.0, 0.01 * WIDTH);
        }
    }
}

/// Plays a blade that is given by its two ends, at 30 fps.
fn swing_ends(rig: &mut Rig, frames: std::ops::RangeInclusive<u16>, emitter_at: impl Fn(f32) -> Emitter) {
    frames.for_each(|frame| rig.frame(1.0 / 30.0, emitter_at(f32::from(frame) / 30.0)));
}

/// From 0.3 to 1.3 times `size`, at this angle to X.
fn turned(angle: f32, size: f32) -> Emitter {
    let [base, tip] = [0.3, 1.3].map(|reach| Quat::from_rotation_z(angle) * Vec3::X * reach * size);
    Emitter::blade(base, tip)
}

fn blades(extra: &str) -> Vec<Rig> {
    let mut rigs = every_rig(&format!("facing=blade lifetime=0.3 {extra}"));
    // These read a velocity, and count frames.
    rigs.retain(|rig| !rig.label.contains("velocity") && !rig.label.contains("frames"));
    rigs
}

#[test]
fn the_trail_never_passes_the_line_at_which_the_blade_turned_back_and_its_quads_are_narrow() {
    for mut rig in blades("") {
        for frame in 0..30 {
            swing_ends(&mut rig, frame..=frame, |time| turned(1.2 * (6.0 * PI * time).sin(), 1.0));
            let angles: Vec<f32> = rig.pairs().iter().map(|[_, tip]| tip.truncate().to_angle()).collect();
            assert!(angles.iter().all(|angle| angle.abs() < 1.2), "{}", rig.label);
            // Two triangles move a texture by a quarter of the turn. At 250 px, 4 px of that are visible.
            let mut quads = angles.array_windows().zip(rig.us());
            assert!(quads.all(|([a, b], u)| (a - b).abs() / 4.0 * 250.0 * (1.0 - u) < 4.0), "{}", rig.label);
        }
    }
}

#[test]
fn a_blade_that_grows_and_sweeps_a_cone_needs_no_setting() {
    for mut rig in blades("") {
        // Its tip keeps 45° from Z.
        swing_ends(&mut rig, 0..=30, |time| {
            let tip = Quat::from_rotation_z(15.0 * time) * Vec3::new(1.0, 0.0, 1.0) * (1.0 + 0.5 * time);
            Emitter::blade(Vec3::ZERO, tip)
        });
        for [base, tip] in rig.pairs() {
            rig.near(base.length(), 0.0, 0.02);
            rig.near(tip.truncate().length(), tip.z, 0.02);
        }
        rig.near(rig.pairs()[0][1].z, 1.5, 1e-3);
        rig.near(rig.pairs().last().unwrap()[1].z, 1.35, 0.02);
    }
}

#[test]
fn a_restarted_swing_and_a_mirror_flip_break_the_trail_and_each_stroke_has_the_whole_texture() {
    let restart = |time: f32| {
        let mut emitter = turned(2.0 * (time % 0.99), 1.0);
        emitter.teleported = time == 1.0;
        emitter
    };
    let flip = |time: f32| turned(if time < 0.99 { 2.0 * time - 1.6 } else { PI + 1.6 - 2.0 * time }, 1.0);
    let motions: [&dyn Fn(f32) -> Emitter; 2] = [&restart, &flip];
    for (motion, mut rig) in motions.into_iter().flat_map(|own| repeat(own).zip(blades("mapping=stretch"))) {
        swing_ends(&mut rig, 0..=34, motion);
        rig.pairs().iter().for_each(|[base, tip]| rig.near(base.length().max(tip.length() - 1.0), 0.3, 1e-3));
        // Eight frames of a ring's sector. A tail that does not glide may be one off.
        let frame = 0.5 * (1.3 * 1.3 - 0.3 * 0.3) * 2.0 / 30.0;
        rig.near(rig.area(), 8.0 * frame, 1.05 * frame);
        let us = rig.us();
        let strokes = us.chunk_by(|a, b| a <= b).map(|stroke| stroke[stroke.len() - 1] - stroke[0] > 0.999);
        assert!(strokes.eq([true; 2]), "{}: {us:?}", rig.label);
    }
}

#[test]
fn a_taper_closes_towards_the_tip_or_the_base() {
    for (taper_to, edge, reach) in [("1", 1, 1.3), ("0", 0, 0.3)] {
        for mut rig in blades(&format!("width_curve=1,0 taper_to={taper_to}")) {
            swing_ends(&mut rig, 0..=20, |time| turned(3.0 * time, 1.0));
            for (pair, u) in
                rig.pairs().into_iter().zip(rig.corners().iter().step_by(2).map(|own| own.u(Mapping::Age)))
            {
                rig.near(pair[edge].length(), reach, 3e-3);
                rig.near(pair[0].distance(pair[1]), 1.0 - u.min(1.0), 1e-3);
            }
        }
    }
}
