use trailbench_algorithms::Emitter;
use trailbench_algorithms::glam::Vec3;

use crate::rig::*;

fn distance_to(centres: &[Vec3], point: Vec3) -> f32 {
    let to_chord = |[a, b]: &[Vec3; 2]| {
        let fraction = (point - a).dot(b - a) / a.distance_squared(*b).max(1e-20);
        point.distance(a.lerp(*b, fraction.clamp(0.0, 1.0)))
    };
    centres.array_windows().map(to_chord).fold(f32::MAX, f32::min)
}

/// Of 0.008 widths.
const TOLERANCE: f32 = 0.008 * WIDTH;

#[test]
fn a_circle_gets_the_quads_that_its_bend_needs_at_any_frame_rate() {
    // A chord of length c has a sagitta of c² / 8r.
    let needed = SPEED / (8.0 * RADIUS * TOLERANCE).sqrt();
    for fps in [30.0, 60.0, 144.0, 1000.0] {
        let mut rig = Rig::new("steady", "");
        let centres = rig.fly(circle, fps, 3 * fps as usize).centres();
        centres.array_windows().for_each(|[a, b]| rig.near(a.midpoint(*b).length(), RADIUS, 1.1 * TOLERANCE));
        // Each span rounds its quads up.
        rig.near(rig.gaps().len() as f32, needed + 5.0, 5.0);
        rig.near(rig.length(), SPEED, 2e-3 * SPEED);
    }
}

#[test]
fn a_straight_run_gets_a_quad_for_each_eighth_of_a_lifetime_and_two_drafts() {
    let mut rig = Rig::new("steady", "");
    assert!((9..=12).contains(&rig.fly(line, 240.0, 600).gaps().len()));
}

#[test]
fn it_never_passes_a_stop_or_a_reversal() {
    for (fps, back) in [(10.0, 0.0), (30.0, 1.0), (30.0, 0.3), (60.0, 4.0)] {
        let mut rig = Rig::new("steady", "");
        for _ in 0..2 * fps as usize {
            let centres =
                rig.fly(|time| line(time.min(1.0) - back * (time - 1.0).max(0.0)), fps, 1).centres();
            assert!(centres.iter().all(|at| at.x < SPEED + 1e-4), "at {fps} fps, back at {back}");
        }
    }
}

#[test]
fn its_knots_span_a_lifetime_however_busy_the_path() {
    let scribble = |time: f64| line(time) + Vec3::Y * (90.0 * time).sin() as f32;
    for segments in ["2", "8", "32"] {
        let mut rig = Rig::new("steady", &format!("segments={segments}"));
        rig.fly(line, 240.0, 300);
        for _ in 0..600 {
            let tail = *rig.fly(scribble, 240.0, 1).us().last().unwrap();
            rig.near(tail, 1.0, 1e-4);
        }
    }
}

#[test]
fn a_quick_slash_gets_the_quads_that_a_slow_wind_up_does_not_need() {
    // 0.1 radians in 0.8 s, and then 3 in 0.2 s.
    let slash = |time: f64| circle(0.3 * (0.125 * time + 14.875 * (time - 0.8).max(0.0)));
    let mut rig = Rig::new("steady", "segments=32");
    let centres = rig.fly(slash, 60.0, 60).centres();
    // Even steps of time would give the slash six quads, which miss it by r·a²/8 = 0.09.
    for frame in 0..100 {
        rig.near(distance_to(&centres, slash(f64::from(frame) / 100.0)), 0.0, 0.015);
    }
    assert!(rig.gaps().len() <= 32);
}

#[test]
fn a_faded_tail_gives_up_its_quads_first_unless_it_is_said_not_to_fade() {
    // The turn tightens, so the budget is always spent.
    let spiral = |time: f64| circle(0.2 * (2.0 * time).exp());
    let [fading, opaque] = ["1", "0"].map(|fade| {
        let mut rig = Rig::new("steady", &format!("steady.fade={fade} segments=16"));
        rig.fly(spiral, 60.0, 72).us().iter().filter(|age| **age > 0.4).count()
    });
    assert!(fading < opaque, "{fading} against {opaque}");
}

#[test]
fn a_corner_between_two_frames_gets_a_knot_on_its_tip() {
    for (degrees, fps) in [(20.0, 31.3), (90.0, 47.5), (150.0, 60.9), (110.0, 143.1)] {
        let mut rig = Rig::new("steady", "");
        let centres = rig.fly(corner(degrees), fps, (1.5 * fps) as usize).centres();
        rig.near(centres.iter().map(|at| at.distance(line(1.0))).fold(f32::MAX, f32::min), 0.0, 1e-3);
        rig.near(rig.length(), SPEED, 0.01 * SPEED);
    }
}

#[test]
fn a_settled_knot_never_changes_however_tight_the_budget() {
    let mut rig = Rig::new("steady", "segments=14");
    let before = rig.fly(circle, 60.0, 300).fleet.stored_positions(0);
    let after = rig.fly(circle, 60.0, 20).fleet.stored_positions(0);
    let settled = after.iter().skip_while(|knot| **knot != before[3]);
    assert!(settled.clone().count() > 2 && settled.zip(&before[3..]).all(|(now, then)| now == then));
}

#[test]
fn the_tail_follows_the_curve_and_not_the_chord() {
    let mut rig = Rig::new("steady", "segments=12");
    rig.fly(circle, 60.0, 420);
    for _ in 0..30 {
        let tail = rig.fly(circle, 60.0, 1).tail();
        rig.near(tail.distance(circle(rig.time - 1.0)), 0.0, 2.0 * TOLERANCE);
    }
}

#[test]
fn a_rest_has_a_knot_for_its_arrival_and_one_for_its_leaving() {
    let mut rig = Rig::new("steady", "");
    let centres = rig.fly(|time| line(time.min(1.0) + (time - 1.5).max(0.0)), 60.0, 105).centres();
    let ages = rig.us().into_iter().zip(centres).filter(|(_, at)| at.distance(line(1.0)) < 1e-3);
    let ages: Vec<f32> = ages.map(|(age, _)| age).collect();
    assert_eq!(ages.len(), 2);
    rig.near(ages[0], 0.25, 0.01);
    rig.near(ages[1], 0.75, 0.01);
}

#[test]
fn no_velocity_changes_the_trail() {
    let [mut told, mut untold] = [(); 2].map(|()| Rig::new("steady", ""));
    told.fly(corner(170.0), 60.0, 90);
    untold.fly_with(corner(170.0), 60.0, 90, |emitter| emitter.velocity = Vec3::new(-40.0, 7.0, 3.0));
    assert_eq!(told.centres(), untold.centres());
}

#[test]
fn physics_at_20_hz_gives_its_whole_path_at_240_fps() {
    let mut rig = Rig::new("steady", "");
    rig.fly(|time| circle((20.0 * time + 1e-6).floor() / 20.0), 240.0, 366);
    rig.near(rig.length(), SPEED, 0.01 * SPEED);
}

#[test]
fn a_frozen_frame_moves_nothing_and_a_jump_that_is_not_announced_is_drawn() {
    let mut rig = Rig::new("steady", "");
    rig.fly(circle, 60.0, 60).fly_with(circle, 60.0, 6, |emitter| emitter.position = circle(1.0));
    let centres = rig.fly(|time| circle(time - 0.1), 60.0, 20).centres();
    centres.iter().for_each(|at| rig.near(at.length(), RADIUS, 0.02 * WIDTH));

    let mut rig = Rig::new("steady", "");
    let eased = |time: f64| line(time) + Vec3::Y * 1.5 * ((time - 1.0) * 20.0).clamp(0.0, 1.0) as f32;
    let centres = rig.fly(eased, 60.0, 90).centres();
    [0.5, 0.99, 1.025, 1.06]
        .into_iter()
        .for_each(|time| rig.near(distance_to(&centres, eased(time)), 0.0, 0.01));
}

#[test]
fn positions_in_whole_pixels_do_not_spin_the_head() {
    for speed in [[28.0, 11.5], [9.0, 20.0], [45.0, 40.0]] {
        let mut rig = Rig::new("steady", "width=8");
        let path = |time| (Vec3::new(speed[0], speed[1], 0.0) * time as f32).round();
        let edges: Vec<Vec3> = (0..150)
            .filter_map(|_| rig.fly(path, 60.0, 1).pairs().first().map(|[right, left]| left - right))
            .collect();
        assert!(edges.len() > 130);
        edges.array_windows().for_each(|[a, b]| rig.near(a.angle_between(*b).to_degrees(), 0.0, 30.0));
    }
}

#[test]
fn short_dashes_all_get_a_quad() {
    let mut rig = Rig::new("steady", "");
    for _ in 0..30 {
        rig.fly(line, 60.0, 2).fly_with(line, 60.0, 2, |emitter| emitter.emitting = false);
    }
    rig.near(rig.length(), 0.5 * SPEED, 1e-3);
}

#[test]
fn a_break_takes_its_extra_quad_from_within_and_leaves_the_tail_alone() {
    let mut rig = Rig::new("steady", "segments=12");
    for _ in 0..6 {
        rig.fly(line, 60.0, 29).fly_with(line, 60.0, 1, |emitter| emitter.emitting = false);
    }
    rig.fly(line, 60.0, 10);
    rig.near(rig.tail().x, line(rig.time - 1.0).x, 1e-3);
    rig.near(rig.length(), SPEED * 58.0 / 60.0, 1e-3);
}

#[test]
fn a_vast_gap_does_not_take_the_length_of_the_piece_before_it() {
    let mut rig = Rig::new("steady", "mapping=tile tile_length=1");
    rig.fly(line, 60.0, 6).fly_with(line, 60.0, 1, |emitter| {
        (emitter.teleported, emitter.position.y, emitter.velocity.y) = (true, 1e10, 6e11);
    });
    rig.fly_with(line, 60.0, 6, |emitter| emitter.position.y = 1e10);
    assert!(rig.us().is_sorted() && rig.us()[rig.us().len() - 1] >= 0.999, "{:?}", rig.us());
}

#[test]
fn distances_stay_in_order_after_a_vast_frame() {
    let mut rig = Rig::new("steady", "mapping=stretch segments=3 width=1e-9");
    let far = Vec3::new(-9.213952e10, 0.0, 6.394251e9);
    rig.frame(0.0, Emitter::new(Vec3::ZERO, Vec3::ZERO));
    rig.frame(1e4, Emitter::new(far, Vec3::Z * -1.6e10));
    rig.frame(0.032, Emitter::new(far + Vec3::Z * 270.0, Vec3::ZERO));
    let us = rig.us();
    assert!(us.is_sorted() && (us[us.len() - 1] - 1.0).abs() < 1e-6, "{us:?}");
}
