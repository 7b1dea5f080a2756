//! Trails that come and go.

use itertools::iproduct;
use trailbench_algorithms::glam::Vec3;
use trailbench_algorithms::{Emitter, Mesh, Pool, TrailHandle};

use crate::rig::*;

const DT: f32 = 1.0 / 60.0;

fn pool(name: &str, changes: &str) -> Pool {
    Pool::new(fleet(name, changes, 0))
}

fn on(path: fn(f64) -> Vec3, frame: u32) -> Emitter {
    let [from, to] = [-1.0, 0.0].map(|before| path((f64::from(frame) + before) / 60.0));
    Emitter::new(to, (to - from) * 60.0)
}

fn drawn(pool: &Pool) -> Mesh {
    mesh_of(pool.fleet())
}

#[test]
fn a_trail_in_a_growing_pool_is_that_of_a_fleet_of_one() {
    for ((name, own), facing) in iproduct!(every_setup(), ["plane", "blade"]) {
        let changes = &format!("{own} facing={facing}");
        let mut pool = pool(name, changes);
        let mut alone = Rig::new(name, changes);
        pool.spawn(on(line, 0));
        let handle = pool.spawn(on(circle, 0));
        alone.frame(0.0, on(circle, 0));
        for frame in 1..100 {
            pool.spawn(on(line, frame));
            pool.set_emitter(handle, on(circle, frame));
            pool.update(DT);
            alone.frame(DT, on(circle, frame));
            let mesh = drawn(&pool);
            let trail = mesh.trail(pool.number(handle).unwrap()).unwrap();
            assert_eq!(&mesh.vertices()[trail.vertices], alone.mesh.vertices(), "{}", alone.label);
        }
        assert_eq!(pool.live_count(), 101);
    }
}

#[test]
fn a_released_trail_fades_for_a_lifetime_and_its_handle_then_harms_no_heir() {
    for (name, ref changes) in every_setup() {
        let mut pool = pool(name, &format!("{changes} segments=60"));
        let first = pool.spawn(on(line, 0));
        assert!(pool.is_empty(first));
        for frame in 1..=90 {
            pool.set_emitter(first, on(line, frame));
            pool.update(DT);
        }
        assert!(pool.release(first) && !pool.release(first) && !pool.set_emitter(first, on(circle, 0)));
        let mut frames = 0;
        while pool.live_count() > 0 && frames < 100 {
            assert!(!pool.is_empty(first) && !drawn(&pool).indices().is_empty(), "{name} {changes:?}");
            pool.update(DT);
            frames += 1;
        }
        assert!((58..=68).contains(&frames), "{name} {changes:?} faded in {frames} frames");

        let heir = pool.spawn(on(circle, 0));
        assert_eq!([pool.number(first), pool.number(heir)], [None, Some(0)]);
        for stale in [first, TrailHandle::default(), TrailHandle::from_bits(u64::MAX)] {
            assert!(!pool.set_emitter(stale, on(line, 500)) && !pool.release(stale) && pool.is_empty(stale));
        }
        pool.set_emitter(TrailHandle::from_bits(heir.to_bits()), on(circle, 1));
        pool.update(DT);
        let mesh = drawn(&pool);
        let [min, max] = mesh.bounds(&mesh.trail(0).unwrap());
        assert!(min.distance(max) < 0.6, "{name} {changes:?}");
        assert!(min.midpoint(max).distance(circle(0.0)) < 0.1, "{name} {changes:?}");
    }
}

#[test]
fn shots_that_come_and_go_allocate_nothing_in_a_pool_that_is_large_enough() {
    for (name, ref changes) in every_setup() {
        let mut pool = pool(name, &format!("{changes} lifetime=0.2"));
        pool.reserve(40);
        let mut mesh: Mesh = Mesh::default();
        let mut shots = [TrailHandle::default(); 10];
        for frame in 0..200 {
            let allocations = allocation_counter::measure(|| {
                shots.rotate_left(1);
                pool.release(shots[9]);
                shots[9] = pool.spawn(on(line, 0));
                for (age, shot) in (1..).zip(shots.iter().rev()) {
                    pool.set_emitter(*shot, on(line, age));
                }
                pool.update(DT);
                pool.fleet().build_mesh(CAMERA, &mut mesh).unwrap();
            });
            assert!(allocations.count_total == 0 || frame == 0, "{name} on frame {frame}");
        }
        assert_eq!(pool.fleet().trail_count(), 40);
    }
}

#[test]
fn a_shift_of_the_world_takes_fading_trails_along() {
    let mut pool = pool("steady", "");
    let shot = pool.spawn(on(line, 0));
    for frame in 1..=30 {
        pool.set_emitter(shot, on(line, frame));
        pool.update(DT);
    }
    pool.release(shot);
    pool.update(DT);
    pool.shift_world([0.0, 100.0, 0.0]);
    let late = pool.spawn(on(line, 0));
    pool.set_emitter(late, on(line, 1));
    pool.update(DT);
    let mesh = drawn(&pool);
    let boxes: Vec<Vec3> = mesh.trails().flat_map(|trail| mesh.bounds(&trail)).collect();
    let expected =
        [[0.0, 99.75, 0.0], [SPEED / 2.0, 100.25, 0.0], [0.0, -0.25, 0.0], [SPEED * DT, 0.25, 0.0]];
    assert!(boxes.len() == 4, "{boxes:?}");
    assert!(boxes.iter().zip(expected).all(|(own, corner)| own.distance(corner.into()) < 1e-3), "{boxes:?}");
}

#[test]
fn triangles_run_anticlockwise_as_the_camera_sees_them() {
    for joins in ["mitre", "round", "plain"] {
        let mut rig = Rig::new("steady", &format!("facing=camera joins={joins} caps=round"));
        for triangle in rig.fly(circle, 60.0, 40).triangles() {
            assert!(area(&triangle).dot(CAMERA - triangle[0].position) > 0.0);
        }
    }
}
