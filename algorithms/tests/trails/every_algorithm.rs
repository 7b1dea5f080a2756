//! What holds for every algorithm and variant.

use itertools::iproduct;
use trailbench_algorithms::glam::Vec3;
use trailbench_algorithms::{
    ColouredVertex, Emitter, Mesh, Registry, Settings, SplitMesh, Waypoint, check_mesh,
};

use crate::rig::*;

#[test]
fn the_head_is_on_the_emitter_from_the_second_frame_at_any_budget_and_rate() {
    let far_circle = |time| circle(time) + 100.0;
    for (segments, fps) in [("2", 60.0), ("32", 20.0), ("32", 1000.0)] {
        for mut rig in every_rig(&format!("segments={segments}")) {
            for _ in 0..150 {
                let centres = rig.fly(far_circle, fps, 1).centres();
                rig.near(centres[0].distance(far_circle(rig.time)), 0.0, 1e-4);
                assert!(centres.iter().all(|centre| centre.x > 90.0), "{} reaches for the origin", rig.label);
            }
        }
    }
}

#[test]
fn each_mapping_matches_its_definition() {
    for mapping in ["stretch", "age", "tile", "world"] {
        // Homeworld's `age` is its index, which is exact on a frame that fills the head segment.
        for mut rig in every_rig(&format!("mapping={mapping} tile_length=3 segments=20")) {
            let centres = rig.fly(line, 60.0, 150).centres();
            for (centre, u) in centres.iter().zip(rig.us()) {
                let from_head = centres[0].x - centre.x;
                let miss = match mapping {
                    "tile" => u - from_head / 3.0,
                    "world" => (u + centre.x / 3.0 + 0.5).rem_euclid(1.0) - 0.5,
                    // The tails of these do not slide, so their trails are a little short.
                    "stretch" if ["classic", "history"].iter().any(|name| rig.label.starts_with(name)) => {
                        u - from_head / rig.length()
                    }
                    _ => u - from_head / SPEED,
                };
                rig.near(miss, 0.0, 1e-3);
            }
        }
    }
}

#[test]
fn a_teleport_leaves_the_old_piece_where_it_was() {
    for mut rig in every_rig("") {
        rig.fly(line, 60.0, 120).fly_with(line, 60.0, 1, |emitter| {
            emitter.position.y = 100.0;
            emitter.teleported = true;
        });
        rig.fly_with(line, 60.0, 20, |emitter| emitter.position.y = 100.0);
        let (new, old): (Vec<Vec3>, Vec<Vec3>) =
            rig.centres().into_iter().partition(|centre| centre.y > 50.0);
        rig.near(new[0].x - new[new.len() - 1].x, 20.0 * SPEED / 60.0, 1e-3);
        rig.near(old[0].distance(line(2.0)), 0.0, 1e-3);
        rig.near(rig.length(), SPEED, 0.1 * SPEED);
    }
}

#[test]
fn a_pause_in_emission_makes_two_pieces() {
    for mut rig in every_rig("mapping=world tile_length=100 segments=30") {
        rig.fly(line, 60.0, 120).fly_with(line, 60.0, 18, |emitter| emitter.emitting = false);
        rig.near(rig.centres()[0].x, 20.0, 1e-3);
        rig.fly(line, 60.0, 12);
        for (centre, u) in rig.centres().into_iter().zip(rig.us()) {
            assert!(!(20.001..22.999).contains(&centre.x), "{} draws in the gap", rig.label);
            rig.near(u, -centre.x / 100.0, 1e-4);
        }
        rig.near(rig.length(), 7.0, 0.7);
    }
}

#[test]
fn a_resting_emitter_loses_its_trail_and_gets_a_new_one() {
    let stop_and_go = |time: f64| line(time.min(2.0) + (time - 4.0).max(0.0));
    for mut rig in every_rig("segments=30") {
        // A spline cannot tell when, between two control points, the emitter stopped.
        let grace = if rig.label.starts_with("hermite") { 8 } else { 2 };
        rig.fly(stop_and_go, 60.0, 180 + grace);
        assert!(rig.mesh.indices().is_empty(), "{} lingers", rig.label);
        rig.fly(stop_and_go, 60.0, 61 - grace);
        rig.near(rig.centres()[0].x, 20.0 + SPEED / 60.0, 1e-3);
    }
}

#[test]
fn a_paused_game_and_a_shifted_world_leave_the_shape_alone() {
    let shift = Vec3::new(50.0, -20.0, 0.0);
    for mut rig in every_rig("") {
        let before = rig.fly(circle, 60.0, 100).centres();
        let mut emitter = Emitter::new(circle(rig.time), Vec3::ZERO);
        (0..30).for_each(|_| rig.frame(0.0, emitter));
        assert_eq!(rig.centres(), before);

        (emitter.position, emitter.world_shift) = (emitter.position + shift, shift);
        rig.frame(0.0, emitter);
        assert_eq!(rig.centres().len(), before.len());
        rig.centres().into_iter().zip(before).for_each(|(now, was)| rig.at(now, was + shift, 1e-4));
    }
}

#[test]
fn a_sample_that_is_no_number_is_skipped() {
    for mut rig in every_rig("segments=30") {
        let before = rig.fly(line, 60.0, 100).centres();
        rig.fly_with(line, 60.0, 1, |emitter| emitter.position.x = f32::NAN);
        assert_eq!(rig.centres(), before);
        rig.fly(line, 60.0, 10);
        rig.near(rig.length(), SPEED, 0.02 * SPEED);
    }
}

#[test]
fn trails_of_a_fleet_are_independent_and_allocate_nothing_once_running() {
    let styles = ["", "joins=round width_curve=1,2,0", "facing=blade"];
    for ((name, own), style) in iproduct!(every_setup(), styles) {
        let changes = &format!("{own} {style}");
        let mut fleet = fleet(name, changes, 2);
        let (mut first, mut second) = (Rig::new(name, changes), Rig::new(name, changes));
        let mut mesh: Mesh = Mesh::default();
        for frame in 0..200 {
            let time = f64::from(frame) / 60.0;
            let mut emitters = [Emitter::new(circle(time), Vec3::Y), Emitter::new(line(time.sin()), Vec3::X)];
            emitters[0].teleported = frame % 50 == 0;
            if frame == 150 {
                fleet.clear(1);
                second = Rig::new(name, changes);
            }
            let allocations = allocation_counter::measure(|| {
                fleet.update(1.0 / 60.0, &emitters);
                fleet.build_mesh(CAMERA, &mut mesh).unwrap();
            });
            assert_eq!(allocations.count_total > 0, frame == 0, "{name} on frame {frame}");
            first.frame(1.0 / 60.0, emitters[0]);
            second.frame(1.0 / 60.0, emitters[1]);
            let alone = [first.mesh.vertices(), second.mesh.vertices()].concat();
            assert!(mesh.vertices() == alone, "{} on frame {frame}", first.label);
        }
    }
}

/// Allocations are counted by thread, so the pool has only the one that the test runs on.
#[test]
fn a_large_fleet_is_the_same_in_parallel_and_neither_way_allocates() {
    let corners = |vertices: &[ColouredVertex], indices: &[u32]| -> Vec<ColouredVertex> {
        indices.iter().map(|index| vertices[*index as usize]).collect()
    };
    for ((name, ref changes), threads) in iproduct!(every_setup(), [1, 3]) {
        let mut serial = fleet(name, changes, 261);
        let (mut parallel, mut mesh, mut split) = (serial.clone(), Mesh::default(), SplitMesh::default());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        for frame in 0..70 {
            // Some turn back, and some never move.
            let place = |trail: u32| circle((f64::from(frame * (trail % 7)) / 90.0).sin()) + trail as f32;
            let emitters: Vec<Emitter> = (0..261).map(|trail| Emitter::new(place(trail), Vec3::Y)).collect();
            let allocations = pool.install(|| {
                allocation_counter::measure(|| {
                    serial.update(1.0 / 60.0, &emitters);
                    serial.build_mesh(CAMERA, &mut mesh).unwrap();
                    parallel.update_in_parallel(1.0 / 60.0, &emitters);
                    parallel.build_mesh_in_parallel(CAMERA, &mut split).unwrap();
                })
            });
            assert!(allocations.count_total == 0 || frame == 0 || threads > 1, "{name} on frame {frame}");
        }
        let in_parts: Vec<_> = split.parts().flat_map(|part| corners(part.vertices, part.indices)).collect();
        assert!(split.parts().count() == 4 && !in_parts.is_empty());
        assert!(in_parts == corners(mesh.vertices(), mesh.indices()), "{name}");
    }
}

#[test]
fn waypoints_that_make_no_sense_leave_a_sound_mesh() {
    let odd = [0.0, 1.0, 0.5, -3.0, 7.0, f32::NAN];
    for algorithm in Registry::builtin().algorithms() {
        let mut fleet = algorithm.fleet(&Settings::default(), 1);
        let mut mesh: Mesh = Mesh::default();
        for frame in 0..216 {
            let place = Vec3::X * frame as f32 / 6.0;
            let mut emitter = Emitter::new(place, Vec3::X * 10.0);
            emitter.stopped = Some(Waypoint::new(odd[frame % 6], place - 0.1));
            emitter.started = Some(Waypoint::new(odd[frame / 6 % 6], place * odd[frame / 36].min(1.0)));
            fleet.update(if frame % 7 == 0 { 0.0 } else { 1.0 / 60.0 }, &[emitter]);
            fleet.build_mesh(Vec3::Z * 50.0, &mut mesh).unwrap();
            let budget = fleet.settings().max_indices() / 3;
            check_mesh(mesh.vertices(), mesh.indices(), budget, |vertex| vertex.position).unwrap();
        }
    }
}
