//! What a renderer can ask of a fleet besides its basic mesh.

use itertools::iproduct;
use trailbench_algorithms::glam::Vec3;
use trailbench_algorithms::{Emitter, Mapping, Mesh};

use crate::rig::*;
use crate::streams::Gpu;

#[test]
fn a_corner_knows_its_u_under_every_mapping() {
    let corners = Rig::new("ronimo", "").fly(circle, 60.0, 100).corners();
    for mapping in Mapping::ALL {
        let us = Rig::new("ronimo", &format!("mapping={}", mapping.name())).fly(circle, 60.0, 100).us();
        assert_eq!(corners.iter().step_by(2).map(|corner| corner.u(*mapping)).collect::<Vec<_>>(), us);
    }
}

#[test]
fn a_stream_spans_the_trail_and_allocates_nothing_once_warm() {
    for ((name, ref changes), facing) in iproduct!(every_setup(), ["plane", "blade"]) {
        let (mut rig, mut gpu) =
            (Rig::new(name, &format!("{changes} joins=round facing={facing}")), Gpu::default());
        gpu.receive(&rig.fly(line, 60.0, 100).fleet);
        rig.near(gpu.spans(0)[0].0[0].position.distance(rig.centres()[0]), 0.0, 1e-5);
        let frame = || rig.fly(line, 60.0, 1).fleet.stream(&mut gpu.stream).unwrap();
        assert_eq!(allocation_counter::measure(frame).count_total, 0, "{name} {changes:?} {facing}");
    }
}

#[test]
fn stored_positions_are_particles_or_control_points_rather_than_cuts() {
    let frames_apart = |name, changes| {
        let positions = Rig::new(name, changes).fly(line, 60.0, 100).fleet.stored_positions(0);
        (positions[1].x - positions[2].x) / SPEED * 60.0
    };
    let cases = [
        ("hermite", "hermite.control_points=6", 15.0),
        ("ronimo", "segments=11", 6.0),
        ("resampled", "segments=11 resampled.anchor=head", 6.0),
        ("homeworld", "segments=20", 3.0),
    ];
    for (name, changes, expected) in cases {
        assert!((frames_apart(name, changes) - expected).abs() < 1e-3, "{name}");
    }
}

#[test]
fn a_cloned_fleet_goes_on_alone() {
    for (name, ref changes) in every_setup() {
        let mut original = Rig::new(name, changes);
        original.fly(circle, 60.0, 50);
        let mut copy = Rig { fleet: original.fleet.clone(), time: original.time, ..Rig::new(name, changes) };
        original.fly(circle, 60.0, 20);
        assert_eq!(copy.fly(circle, 60.0, 20).mesh.vertices(), original.mesh.vertices());
    }
}

#[test]
fn a_mesh_that_is_used_again_is_the_same_as_a_new_one() {
    let styles = ["", "joins=round", "facing=star"];
    let mut fleets = styles.map(|style| fleet("homeworld", style, 4));
    let mut used: Mesh = Mesh::default();
    for frame in 0..600 {
        let time = f64::from(frame) / 60.0;
        // Now and then the second turns back, and the third breaks.
        let places = [circle(time), line(time.sin()), circle(time) + 9.0, line(time)];
        let mut emitters = places.map(|place| Emitter::new(place, Vec3::X));
        emitters[2].teleported = frame % 200 == 0;
        fleets.iter_mut().for_each(|fleet| fleet.update(1.0 / 60.0, &emitters));
        let fleet = &fleets[frame as usize / 7 % 3];
        let new: Mesh = mesh_of(fleet);
        fleet.build_mesh(CAMERA, &mut used).unwrap();
        assert_eq!(used.indices(), new.indices(), "frame {frame}");
    }
}
