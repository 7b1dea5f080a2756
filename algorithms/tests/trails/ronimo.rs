use trailbench_algorithms::glam::Vec3;

use crate::rig::*;

fn inner_gaps(rig: &Rig) -> Vec<f32> {
    let gaps = rig.gaps();
    gaps[1..gaps.len() - 1].to_vec()
}

#[test]
fn lays_at_most_sixty_particles_a_second() {
    let mut rig = Rig::new("ronimo", "segments=500 ronimo.min_distance=0");
    rig.fly(line, 240.0, 500);
    inner_gaps(&rig).iter().for_each(|gap| rig.near(*gap, SPEED / 60.0, 1e-3));
}

#[test]
fn keeps_the_minimum_distance() {
    // Seven frames of 1/6 are the first to reach 1.1.
    let mut rig = Rig::new("ronimo", "ronimo.min_distance=1.1");
    rig.fly(line, 60.0, 200);
    inner_gaps(&rig).iter().for_each(|gap| rig.near(*gap, 7.0 * SPEED / 60.0, 1e-3));
}

#[test]
fn tail_slides_and_stretch_is_compensated_at_every_budget() {
    for segments in 2..70 {
        let mut rig = Rig::new("ronimo", &format!("segments={segments}"));
        rig.fly(line, 60.0, 100);
        for _ in 0..10 {
            let head = line(rig.fly(line, 60.0, 1).time).x;
            rig.near(rig.length(), SPEED, 1e-3);
            for (centre, u) in rig.centres().into_iter().zip(rig.us()) {
                rig.near(u, (head - centre.x) / SPEED, 1e-4);
            }
        }
    }
}

#[test]
fn smoothing_moves_a_corner_as_the_formula_says_and_spares_two_at_each_end() {
    let mut rig = Rig::new("ronimo", "segments=100 ronimo.smoothing_strength=30");
    let apex = corner(90.0)(1.0);
    rig.fly(corner(90.0), 60.0, 61);
    rig.near(rig.centres()[1].distance(apex), 0.0, 1e-5);

    rig.fly(corner(90.0), 60.0, 1);
    let to_middle = Vec3::new(-0.5, 0.5, 0.0) * SPEED / 60.0;
    rig.near(rig.centres()[2].distance(apex + to_middle * (1.0 - (-0.5f32).exp())), 0.0, 1e-5);

    let mut rig = Rig::new("ronimo", "ronimo.smoothing_duration=9");
    let centres = rig.fly(circle, 60.0, 41).centres();
    for (index, centre) in centres.iter().enumerate() {
        let spared = index < 2 || index >= centres.len() - 2;
        assert_eq!((centre.length() - RADIUS).abs() < 1e-5, spared, "particle {index}");
    }
}

#[test]
fn smoothing_stops_after_its_duration_and_its_strength_is_per_second() {
    let shrinkage_at = |fps: f64| {
        let mut rig = Rig::new("ronimo", "ronimo.smoothing_duration=0.5 segments=31");
        let centres = rig.fly(circle, fps, 3 * fps as usize).centres();
        rig.near(centres[20].length(), centres[26].length(), 1e-4);
        RADIUS - centres[20].length()
    };
    // Each second takes strength × sagitta off the radius, from the third particle to half a second.
    let expected = 4.0 * RADIUS * (1.0 - (SPEED / 30.0 / RADIUS).cos()) * (0.5 - 1.0 / 30.0);
    for fps in [60.0, 240.0] {
        let shrinkage = shrinkage_at(fps);
        assert!((shrinkage / expected - 1.0).abs() < 0.12, "{shrinkage} at {fps} fps, not {expected}");
    }
}

#[test]
fn particles_fall_along_a_parabola() {
    let mut rig = Rig::new("ronimo", "ronimo.smoothing_strength=0 ronimo.gravity=0,-8,0 mapping=age");
    for (centre, age) in rig.fly(line, 60.0, 41).centres().into_iter().zip(rig.us()) {
        rig.near(centre.y, -4.0 * age * age, 1e-4);
    }
}

#[test]
fn a_capped_trail_is_as_long_as_its_cap() {
    for name in ["ronimo", "resampled"] {
        let mut rig = Rig::new(name, "ronimo.max_length=3.3");
        rig.fly(line, 60.0, 100);
        rig.near(rig.length(), 3.3, 1e-4);
    }
}
