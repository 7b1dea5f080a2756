use trailbench_algorithms::glam::{Quat, Vec3};

use crate::rig::*;

const TANGENTS: [&str; 3] = ["uniform", "centripetal", "bisector"];

#[test]
fn it_runs_through_each_sample_and_half_way_between_them_is_catmull_rom() {
    for tangents in TANGENTS {
        let mut rig = Rig::new("spline", &format!("spline.tangents={tangents} spline.pieces=2 segments=40"));
        let centres = rig.fly(circle, 10.0, 20).centres();
        let sample = |frames_ago: usize| circle(rig.time - frames_ago as f64 / 10.0);
        // Evenly spaced samples give all three kinds the same tangents.
        for frames_ago in 1..9 {
            let [a, b, c, d] = [0, 1, 2, 3].map(|older| sample(frames_ago - 1 + older));
            rig.near(centres[2 * frames_ago].distance(b), 0.0, 1e-4);
            rig.near(centres[2 * frames_ago + 1].distance((9.0 * (b + c) - a - d) / 16.0), 0.0, 1e-4);
        }
    }
}

#[test]
fn a_span_gets_the_pieces_that_keep_it_within_a_hundredth_of_a_width() {
    let mut straight = Rig::new("spline", "segments=200");
    assert_eq!(straight.fly(line, 10.0, 20).gaps().len(), 10);

    let mut bent = Rig::new("spline", "segments=200");
    let centres = bent.fly(circle, 10.0, 20).centres();
    // A chord of a third of a radian has a sagitta of 0.042, which three pieces cut to under 0.005.
    assert!((28..=31).contains(&centres.len()), "{}", centres.len());
    centres[4..].array_windows().for_each(|[a, b]| bent.near(a.midpoint(*b).length(), RADIUS, 0.006));
}

#[test]
fn only_uniform_tangents_overshoot_a_sudden_stop() {
    let stopping = |time: f64| line(time.min(1.0));
    let reach = TANGENTS.map(|tangents| {
        let mut rig = Rig::new("spline", &format!("spline.tangents={tangents} spline.pieces=3"));
        rig.fly(stopping, 10.0, 13).centres().iter().map(|centre| centre.x - SPEED).fold(0.0, f32::max)
    });
    // Its tangent there is half a chord, and t(1 − t)² is 4/27 at a third.
    assert!((reach[0] - 0.5 * 4.0 / 27.0).abs() < 1e-4 && reach[1].max(reach[2]) < 1e-4, "{reach:?}");
}

#[test]
fn it_keeps_its_whole_lifetime_within_any_budget_and_needs_no_velocity() {
    for (segments, fps) in [(2, 60.0), (7, 240.0), (32, 1000.0)] {
        let [mut told, mut untold] = [(); 2].map(|()| Rig::new("spline", &format!("segments={segments}")));
        told.fly(line, fps, 2 * fps as usize);
        untold.fly_with(line, fps, 2 * fps as usize, |emitter| emitter.velocity = Vec3::NEG_Y);
        told.near(told.length(), SPEED, 1e-3);
        assert!(told.gaps().len() <= segments && told.centres() == untold.centres());
    }
}

#[test]
fn a_blade_has_its_base_and_its_tip_where_each_frame_had_them() {
    let blade = "facing=blade blade_base=0,1,0 blade_tip=0,2,0 segments=200";
    let mut rig = Rig::new("spline", blade);
    let turn = |time: f64| Quat::from_rotation_z(time as f32 * 2.0);
    rig.swing(20.0, 20, |time| (line(0.1 * f64::from(time)), turn(time.into())));
    for time in (1..=20).map(|frame| f64::from(frame) / 20.0) {
        let ends = [1.0, 2.0].map(|reach| line(0.1 * time) + turn(time) * Vec3::Y * reach);
        let misses =
            rig.pairs().into_iter().map(|pair| pair[0].distance(ends[0]).max(pair[1].distance(ends[1])));
        rig.near(misses.fold(f32::MAX, f32::min), 0.0, 1e-3);
    }
}
