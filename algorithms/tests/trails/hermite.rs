use trailbench_algorithms::glam::Vec3;

use crate::rig::*;
use crate::streams::Gpu;

#[test]
fn follows_a_circle_to_the_cubic_error_bound() {
    let mut rig = Rig::new("hermite", "hermite.control_points=6");
    let centres = rig.fly(circle, 600.0, 1400).centres();
    // A cubic Hermite span of angle a is off by at most r·a⁴/384, in its middle. Chords: r·a²/8.
    let bound = RADIUS * (SPEED / RADIUS / 4.0).powi(4) / 384.0;
    let behind_head_span = &centres[8..];
    let worst = behind_head_span.iter().map(|centre| (centre.length() - RADIUS).abs()).fold(0.0, f32::max);
    rig.near(worst, bound, 0.1 * bound);
}

#[test]
fn jumps_with_a_correction_where_particles_kink() {
    let correction = Vec3::new(0.0, 2.0, 0.0);
    for (name, tail_y) in [("hermite", 2.0), ("ronimo", 0.0)] {
        let mut rig = Rig::new(name, "hermite.advance=velocity");
        rig.fly(line, 60.0, 100).fly_with(line, 60.0, 5, |emitter| emitter.position += correction);
        rig.near(rig.centres()[0].y, 2.0, 1e-5);
        rig.near(rig.tail().y, tail_y, 1e-5);
    }
}

#[test]
fn uploads_only_its_control_points() {
    let mut rig = Rig::new("hermite", "hermite.control_points=6 segments=1000 joins=round");
    let mut gpu = Gpu::default();
    gpu.receive(&rig.fly(line, 60.0, 100).fleet);
    // Two texels for each point, after a header. In the next frame, only the head's.
    assert_eq!((gpu.stream.trail_bytes(), gpu.spans(0).len()), ((1 + 6 * 2) * 20, 5));
    gpu.receive(&rig.fly(line, 60.0, 1).fleet);
    assert_eq!(gpu.stream.trail_bytes(), 2 * 20);
}

#[test]
fn sliding_points_are_where_the_emitter_was_at_five_fixed_ages() {
    let mut rig = Rig::new("hermite", "hermite.points=sliding");
    rig.fly(circle, 60.0, 70);
    for _ in 0..10 {
        let points = rig.fly(circle, 60.0, 1).fleet.stored_positions(0);
        assert_eq!(points.len(), 5);
        for (index, point) in points.iter().enumerate() {
            rig.near(point.distance(circle(rig.time - index as f64 / 4.0)), 0.0, 1e-3);
        }
    }
    // Midway along a span of angle a, a Catmull-Rom spline is at (9·cos(a/2) − cos(3a/2)) / 8 of the radius.
    let angle = SPEED / RADIUS / 4.0;
    let midway = RADIUS * (9.0 * (angle / 2.0).cos() - (1.5 * angle).cos()) / 8.0;
    let innermost = rig.centres()[10..22].iter().map(|centre| centre.length()).fold(RADIUS, f32::min);
    rig.near(innermost, midway, 0.1 * (RADIUS - midway));
}

#[test]
fn a_trail_starts_afresh_when_its_points_change_their_kind() {
    for [before, after] in [["laid", "sliding"], ["sliding", "laid"]] {
        let mut rig = Rig::new("hermite", &format!("hermite.points={before}"));
        rig.fly(line, 60.0, 100);
        rig.fleet.set_settings(&settings(&format!("hermite.points={after}")));
        rig.fly(line, 60.0, 30);
        rig.near(rig.length(), 5.0, 1e-3);
    }
}
