//! Ronimo's particles in flight, and Homeworld's waves.

use std::f32::consts::TAU;

use trailbench_algorithms::glam::{Vec3, vec3};

use crate::rig::*;

fn still(_: f64) -> Vec3 {
    Vec3::ZERO
}

/// Holds every sample but the sliding tail to the place that `expected` gives for its age.
#[track_caller]
fn assert_flight(changes: &str, path: fn(f64) -> Vec3, expected: impl Fn(f32) -> Vec3) {
    for fps in [20.0, 60.0, 240.0] {
        let mut rig = Rig::new("ronimo", &format!("{changes} ronimo.smoothing_strength=0 mapping=age"));
        let centres = rig.fly(path, fps, 2 * fps as usize).centres();
        assert!(centres.len() > 15, "{}", rig.label);
        for (centre, age) in centres.iter().zip(rig.us()).filter(|(_, age)| *age < 0.999) {
            rig.near(centre.distance(expected(age)), 0.0, 1e-3);
        }
    }
}

#[test]
fn a_segment_shot_from_a_standing_emitter_follows_its_parabola() {
    let changes = "ronimo.launch=4,6,1 ronimo.gravity=0,-9,0";
    assert_flight(changes, still, |age| vec3(4.0 * age, 6.0 * age - 4.5 * age * age, age));
}

#[test]
fn drag_brings_a_particle_to_its_terminal_speed() {
    for drag in [0.1_f32, 3.0] {
        let changes = format!("ronimo.launch=8,0,0 ronimo.gravity=0,-9,0 ronimo.drag={drag}");
        let coasted = |age: f32| -(-drag * age).exp_m1() / drag;
        assert_flight(&changes, still, |age| {
            vec3(8.0 * coasted(age), -9.0 / drag * (age - coasted(age)), 0.0)
        });
    }
}

#[test]
fn wind_carries_particles_and_they_inherit_a_share_of_the_emitters_speed() {
    assert_flight("ronimo.wind=-3,0,0 ronimo.drag=5", still, |age| Vec3::X * -3.0 * age);
    let changes = "ronimo.inherit=0.25 ronimo.wind=0,2,0";
    assert_flight(changes, line, |age| line(2.0) + vec3(-0.75 * SPEED, 2.0, 0.0) * age);
}

#[test]
fn waves_travel_down_a_flag_and_grow() {
    let changes = "ronimo.wind=8,0,0 ronimo.waviness=0.4 ronimo.wave_frequency=1.5";
    assert_flight(changes, still, |age| vec3(8.0 * age, 0.4 * age * (TAU * 1.5 * (2.0 - age)).sin(), 0.0));
}

#[test]
fn the_world_mapping_rides_on_shot_particles() {
    let mut rig = Rig::new("ronimo", "ronimo.launch=0,6,0 mapping=world tile_length=100");
    let centres = rig.fly(still, 60.0, 120).centres();
    centres.iter().zip(rig.us()).for_each(|(centre, u)| rig.near(u, (centre.y - 12.0) / 100.0, 1e-4));
}

#[test]
fn presets_rise_stream_and_hang_in_proportion_to_the_width() {
    for name in ["ronimo", "resampled"] {
        for (preset, direction) in [("flame", Vec3::Y), ("flag", Vec3::NEG_X), ("cape", Vec3::NEG_Y)] {
            let [narrow, wide] = ["0.5", "4"].map(|width| {
                Rig::new(name, &format!("ronimo.preset={preset} width={width}")).fly(still, 60.0, 150).tail()
            });
            assert!(narrow.dot(direction) > 1.9, "{name} {preset}: {narrow}");
            assert!(narrow.normalize().dot(direction) > 0.95, "{name} {preset}: {narrow}");
            assert!(wide.distance(8.0 * narrow) < 1e-3, "{name} {preset}: {wide}");
        }
    }
    let mut overridden = Rig::new("ronimo", "ronimo.preset=flag ronimo.wind=3,0,0");
    assert!(overridden.fly(still, 60.0, 150).tail().x > 2.0);
}

#[test]
fn a_capped_trail_is_never_longer_than_its_cap_however_it_flies() {
    for name in ["ronimo", "resampled"] {
        for preset in ["none", "flame", "flag", "cape"] {
            let mut rig = Rig::new(name, &format!("ronimo.preset={preset} ronimo.max_length=1.5"));
            let longest = (0..150).map(|_| rig.fly(circle, 60.0, 1).length()).fold(0.0, f32::max);
            assert!((1.45..=1.5001).contains(&longest), "{}: {longest}", rig.label);
        }
    }
}

#[test]
fn the_rate_cap_and_a_dropped_tail_are_as_stated() {
    for (max, frames_apart) in [("60", 4.0), ("120", 2.0)] {
        let mut rig = Rig::new("ronimo", &format!("segments=500 ronimo.max_rate={max}"));
        let gap = rig.fly(line, 240.0, 400).gaps()[5];
        rig.near(gap, frames_apart * SPEED / 240.0, 1e-4);
    }
    // A particle every six frames, so the length saws between 54 and 60 frames' worth.
    let mut rig = Rig::new("ronimo", "segments=11 ronimo.tail=drop");
    rig.fly(line, 60.0, 100);
    let lengths: Vec<f32> = (0..6).map(|_| rig.fly(line, 60.0, 1).length() / SPEED * 60.0).collect();
    rig.near(max(lengths.clone()) - min(lengths), 5.0, 1e-2);
}

#[test]
fn a_homeworld_interval_sets_the_length() {
    for (clock, fps, seconds) in [("frames", 60.0, 1.5), ("frames", 30.0, 3.0), ("seconds", 30.0, 1.5)] {
        let mut rig =
            Rig::new("homeworld", &format!("segments=30 homeworld.interval=3 homeworld.clock={clock}"));
        let length = rig.fly(line, fps, 180).length();
        rig.near(length, seconds * SPEED, 1e-2);
    }
}

#[test]
fn homeworlds_waves_are_a_seeded_random_walk_in_the_plane() {
    let rig =
        |seed| Rig::new("homeworld", &format!("segments=60 homeworld.waviness=0.01 homeworld.seed={seed}"));
    let [first, again, other] = ["1", "1", "2"].map(|seed| rig(seed).fly(line, 60.0, 100).centres());
    assert!(first == again && first != other && first[0] == line(100.0 / 60.0));
    let mut rig = rig("1");
    let (mut sum, frames) = (0.0, 3000);
    rig.fly(line, 60.0, 60);
    for _ in 0..frames {
        let after_48_shifts = rig.fly(line, 60.0, 1).centres()[48];
        assert_eq!(after_48_shifts.z, 0.0);
        sum += after_48_shifts.y.powi(2);
    }
    // Each even step within ±a has a variance of a²/3.
    rig.near((sum / frames as f32).sqrt(), 0.01 * (48.0_f32 / 3.0).sqrt(), 0.002);
}
