//! What a game gets that gives a width, a lifetime and positions, and no more.

use trailbench_algorithms::Pool;
use trailbench_algorithms::glam::Vec3;
use trailbench_algorithms::{Emitter, Joins, Mesh, Registry, Steady};

use crate::rig::*;

fn every_default(extra: &str) -> Vec<Rig> {
    Registry::builtin().algorithms().iter().map(|own| Rig::new(own.description().name, extra)).collect()
}

#[test]
fn the_mesh_has_round_joins_and_carries_its_colour_and_its_fade() {
    let mut fleet = Steady::builder().width(0.5).lifetime(0.5).colour(0x804020ff).fleet(1).unwrap();
    (0..60).for_each(|frame| fleet.update(1.0 / 60.0, &[Emitter::at(line(f64::from(frame) / 60.0))]));
    let mesh: Mesh = mesh_of(&fleet);
    let [head, .., tail] = mesh.vertices() else { panic!() };
    assert_eq!([head.colour, tail.colour], [[0x80, 0x40, 0x20, 255], [0x80, 0x40, 0x20, 0]]);
    assert_eq!(fleet.settings().joins, Joins::Round);
}

#[test]
fn a_trail_is_as_long_as_its_lifetime_at_any_frame_rate_whatever_velocity_it_is_given() {
    for (fps, velocity) in [(30.0, Vec3::ZERO), (144.0, Vec3::NEG_Y), (1000.0, Vec3::NAN)] {
        let small_distance = Rig::new("classic", "classic.min_distance=0.01");
        for mut rig in every_default("").into_iter().chain([small_distance]) {
            rig.fly_with(line, fps, 3 * fps as usize, |emitter| emitter.velocity = velocity);
            // A tail that drops may be a segment short.
            rig.near(rig.length(), 0.98 * SPEED, 0.025 * SPEED);
        }
    }
}

#[test]
fn a_correction_carries_the_trail_only_where_the_game_says_so_and_the_setting_does() {
    for (corrections, is_told) in [("auto", true), ("auto", false), ("carry", true), ("draw", true)] {
        for mut rig in every_default(&format!("corrections={corrections}")) {
            let told = Vec3::Y * 1.5 * f32::from(is_told);
            rig.fly(line, 60.0, 90);
            rig.fly_with(line, 60.0, 1, |emitter| (emitter.position.y, emitter.correction) = (1.5, told));
            rig.fly_with(line, 60.0, 10, |emitter| emitter.position.y = 1.5);
            let carries = corrections == "carry"
                || rig.label.starts_with("hermite")
                || corrections == "auto" && rig.label.starts_with("steady");
            rig.near(rig.tail().y, if carries { told.y } else { 0.0 }, 1e-3);
        }
    }
}

#[test]
fn a_hit_stop_freezes_one_trail_and_not_the_rest() {
    for facing in ["plane", "blade"] {
        for Rig { mut fleet, label, .. } in every_default(&format!("facing={facing} lifetime=0.25")) {
            fleet.grow(2);
            let mut mesh: Mesh = Mesh::default();
            let mut frozen = Vec::new();
            for frame in 0..60 {
                let running = Emitter::at(circle(f64::from(frame.min(30)) / 60.0));
                let mut stopped = running;
                stopped.time_scale = f32::from(frame <= 30);
                fleet.update(1.0 / 60.0, &[stopped, running]);
                fleet.build_mesh(CAMERA, &mut mesh).unwrap();
                if frame == 30 {
                    frozen = mesh.vertices()[mesh.trail(0).unwrap().vertices].to_vec();
                }
            }
            assert_eq!(mesh.vertices(), frozen, "{label}");
        }
    }
}

#[test]
fn a_pool_is_cleared_and_a_trail_removed_at_once() {
    let mut pool = Steady::builder().pool().unwrap();
    let trails = [(); 3].map(|()| pool.spawn(Emitter::at(Vec3::ZERO)));
    trails.iter().for_each(|trail| assert!(pool.set_emitter(*trail, Emitter::at(Vec3::X))));
    pool.update(0.1);
    let drawn = |pool: &Pool| {
        let mesh: Mesh = mesh_of(pool.fleet());
        (mesh.trails().map(|trail| trail.number).collect::<Vec<_>>(), pool.live_count())
    };
    assert!(pool.remove(trails[1]) && !pool.remove(trails[1]));
    assert_eq!(drawn(&pool), (vec![0, 2], 2));
    pool.clear();
    assert_eq!(drawn(&pool), (vec![], 0));
    let next = pool.spawn(Emitter::at(Vec3::ZERO));
    assert_eq!([next, trails[0]].map(|trail| pool.number(trail)), [Some(0), None]);
}
