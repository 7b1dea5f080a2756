//! An emitter's own tint and width, and settings that change while a fleet runs.

use itertools::iproduct;
use trailbench_algorithms::glam::Vec3;
use trailbench_algorithms::{Corner, Emitter};

use crate::rig::*;

const RED: [u8; 4] = [255, 0, 0, 128];

fn redden(emitter: &mut Emitter) {
    emitter.tint = RED;
    emitter.width_scale = 3.0;
}

fn width_of(pair: &[Corner]) -> f32 {
    pair[0].position.distance(pair[1].position)
}

#[test]
fn a_tint_and_a_width_scale_apply_to_the_whole_trail_or_from_then_on() {
    for (applies, facing) in iproduct!(["whole", "onward"], ["plane", "heading"]) {
        for mut rig in every_rig(&format!("changes_apply={applies} facing={facing} colour_curve=80ffffff")) {
            // The change comes between x = 20 and the next frame.
            rig.fly(line, 60.0, 120).fly_with(line, 60.0, 30, redden);
            let corners = rig.corners();
            let is_settled = |pair: &&[Corner]| !(19.99..20.2).contains(&pair[0].position.x);
            for pair in corners.chunks(2).filter(is_settled) {
                let is_new = applies == "whole" || pair[0].position.x > 20.0;
                let colour = if is_new { [128, 0, 0, 128] } else { [128, 255, 255, 255] };
                assert_eq!(pair[0].rgba8, colour, "{}", rig.label);
                rig.near(width_of(pair), if is_new { 3.0 * WIDTH } else { WIDTH }, 1e-4);
            }
            assert!(corners[0].position.x > 24.0 && corners[corners.len() - 1].position.x < 16.0);
        }
    }
}

#[test]
fn a_width_that_changes_in_every_frame_stays_where_it_was_laid() {
    for mut rig in every_rig("changes_apply=onward lifetime=3") {
        rig.fly_with(line, 60.0, 400, |emitter| emitter.width_scale = 1.0 + emitter.position.x / 50.0);
        for pair in rig.corners().chunks(2) {
            rig.near(width_of(pair), WIDTH * (1.0 + pair[0].position.x / 50.0), 1e-3);
        }
    }
}

#[test]
fn new_settings_move_neither_the_trail_nor_its_texture() {
    let style = "mapping=world scroll=0.7 segments=60";
    for (name, ref changes) in every_setup() {
        let mut rig = Rig::new(name, &format!("{changes} {style}"));
        rig.fly(circle, 60.0, 100);
        let [centres, us] = [rig.centres(), rig.us().into_iter().map(Vec3::splat).collect()];
        rig.fleet.set_settings(&settings(&format!("{changes} {style} width=0.25 scroll=-2")));
        rig.frame(0.0, Emitter::new(circle(rig.time), Vec3::ZERO));
        assert_eq!(rig.centres().len(), centres.len(), "{}", rig.label);
        for ((centre, u), (old_centre, old_u)) in
            rig.centres().into_iter().zip(rig.us()).zip(centres.iter().zip(us))
        {
            rig.near(centre.distance(*old_centre), 0.0, 1e-4);
            rig.near((u - old_u.x + 0.5).rem_euclid(1.0), 0.5, 1e-4);
        }
        rig.near(width_of(&rig.corners()), 0.25, 1e-4);
    }
}

#[test]
fn a_longer_lifetime_lets_the_trail_grow_with_no_jump() {
    for (name, ref changes) in every_setup() {
        let mut rig = Rig::new(name, changes);
        rig.fly(line, 60.0, 100).fleet.set_settings(&settings(&format!("{changes} lifetime=2 segments=120")));
        rig.fly(line, 60.0, 1);
        rig.near(rig.length(), SPEED, 0.3 * SPEED);
        rig.fly(line, 60.0, 200);
        rig.near(rig.length(), 2.0 * SPEED, 0.05 * SPEED);
    }
}

#[test]
fn a_trail_of_an_hour_is_as_long_and_as_round_as_its_orbit() {
    // Three quarters of an orbit in an hour, at 20 frames a second.
    const RADIUS: f64 = 400.0;
    const TURN_RATE: f64 = 1.5 * std::f64::consts::PI / 3600.0;
    let orbit = |time: f64| {
        Vec3::new((RADIUS * (TURN_RATE * time).cos()) as f32, (RADIUS * (TURN_RATE * time).sin()) as f32, 0.0)
    };
    // Under `frames`, Homeworld's length follows the frame rate.
    let counts_time = |rig: &Rig| !rig.label.starts_with("homeworld") || rig.label.contains("seconds");
    let rigs = every_rig("lifetime=3600 width=0.025 segments=64 hermite.control_points=16");
    for mut rig in rigs.into_iter().filter(counts_time) {
        for frame in 0..=90_000 {
            let [from, to] = [frame - 1, frame].map(|frame| orbit(f64::from(frame) / 20.0));
            rig.fleet.update(0.05, &[Emitter::new(to, (to - from) * 20.0)]);
        }
        rig.frame(0.0, Emitter::new(orbit(4500.0), Vec3::ZERO));
        rig.near(rig.length() / (RADIUS * TURN_RATE * 3600.0) as f32, 1.0, 0.03);
        // A chord of a sixty-fourth sags by 0.27. A spline's offsets gather the rounding of every frame.
        let allowed = if rig.label.starts_with("hermite") { 4.0 } else { 0.5 };
        rig.centres().iter().for_each(|centre| rig.near(centre.length(), RADIUS as f32, allowed));
    }
}
