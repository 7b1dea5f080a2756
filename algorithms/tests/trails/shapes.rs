//! Every shape, for every algorithm.

use std::f32::consts::PI;

use itertools::iproduct;
use trailbench_algorithms::glam::{Quat, Vec2, Vec3, vec3};
use trailbench_algorithms::{Corner, Mesh};

use crate::rig::*;

/// Plays 100 frames, turned as `orientation` says for each time.
fn fly_turning(rig: &mut Rig, path: fn(f64) -> Vec3, orientation: impl Fn(f32) -> Quat) {
    rig.swing(60.0, 100, |time| (path(time.into()), orientation(time)));
    assert!(rig.pairs().len() > 10, "{}", rig.label);
}

#[test]
fn a_ribbon_lies_in_any_plane_and_its_normals_face_the_way_it_is_wound() {
    for mut rig in every_rig("plane_normal=0,0.6,0.8") {
        for [left, right] in rig.fly(line, 60.0, 100).pairs() {
            rig.at(right - left, vec3(0.0, -0.8, 0.6) * WIDTH, 1e-5);
        }
        for triangle in rig.triangles() {
            rig.at(triangle[0].normal, vec3(0.0, 0.6, 0.8), 1e-5);
            assert!(area(&triangle).dot(triangle[0].normal) > 0.0);
        }
    }
}

#[test]
fn two_sides_are_four_triangles_a_segment_on_the_same_vertices() {
    // The tutorial's own count: 20 segments have 42 vertices.
    let mut rig = Rig::new("homeworld", "segments=20 sides=two");
    let corners = rig.fly(line, 60.0, 100).corners();
    let (front, back): (Vec<f32>, Vec<f32>) =
        rig.triangles().iter().map(|triangle| area(triangle).z).partition(|area| *area > 0.0);
    assert_eq!((corners.len(), front.len(), back.len()), (42, 40, 40));
    rig.near(front.iter().sum(), rig.centres()[0].distance(rig.centres()[20]) * WIDTH, 1e-3);
    rig.near(back.iter().sum(), -front.iter().sum::<f32>(), 1e-4);
}

#[test]
fn a_rolling_emitter_lays_a_helix() {
    for mut rig in every_rig("facing=emitter emitter_axis=0,0,1") {
        fly_turning(&mut rig, line, |time| Quat::from_rotation_x(3.0 * time));
        for [left, right] in rig.pairs() {
            let (sin, cos) = (3.0 * left.x / SPEED).sin_cos();
            rig.near((right - left).distance(vec3(0.0, -sin, cos) * WIDTH), 0.0, 1e-4);
        }
    }
}

#[test]
fn width_lies_across_the_heading_of_a_ship_that_drifts_rolls_and_climbs() {
    for mut rig in every_rig("facing=heading") {
        fly_turning(&mut rig, line, |time| {
            Quat::from_rotation_z(0.5 * time) * Quat::from_rotation_y(0.4) * Quat::from_rotation_x(time)
        });
        for [left, right] in rig.pairs() {
            let across = Vec2::from_angle(0.5 * left.midpoint(right).x / SPEED).perp().extend(0.0);
            rig.at(right - left, across * WIDTH, 1e-4);
        }
    }
    // With no orientation it heads the way it moves, which on a frame's chord is half a frame behind.
    let mut rig = Rig::new("homeworld", "facing=heading");
    for [left, right] in rig.fly(circle, 60.0, 100).pairs() {
        rig.near((left - right).angle_between(left.midpoint(right)), 0.5 * SPEED / RADIUS / 60.0, 1e-3);
    }
}

#[test]
fn a_blade_that_swings_about_a_still_hilt_sweeps_a_ring() {
    let changes = "facing=blade blade_base=1,0,0 blade_tip=3,0,0 ronimo.smoothing_strength=0 hermite.control_points=10 segments=30";
    for mut rig in every_rig(changes) {
        fly_turning(&mut rig, |_| Vec3::ZERO, |time| Quat::from_rotation_z(2.0 * time));
        let pairs = rig.pairs();
        rig.near(pairs[0][1].distance(Vec2::from_angle(200.0 / 60.0).extend(0.0) * 3.0), 0.0, 1e-5);
        rig.near(rig.length(), 4.0, 0.14);
        for [base, tip] in pairs {
            let direction = base.midpoint(tip).normalize();
            rig.near(base.distance(direction).max(tip.distance(3.0 * direction)), 0.0, 0.01);
        }
    }
}

#[test]
fn a_star_is_three_planes_sixty_degrees_apart_that_do_not_twist_over_the_pole() {
    let over_the_pole =
        |time: f64| Quat::from_rotation_x(0.5 * PI) * circle(time) + Vec3::Y * 0.01 * time as f32;
    for mut rig in every_rig("facing=star") {
        let pairs = rig.fly(over_the_pole, 60.0, 100).pairs();
        let planes: Vec<Vec<Vec3>> = pairs
            .chunks(pairs.len() / 3)
            .map(|plane| plane.iter().map(|[left, right]| right - left).collect())
            .collect();
        assert_eq!(planes.len(), 3);
        for (index, across) in planes[0].iter().enumerate() {
            rig.near(across.length(), WIDTH, 0.01);
            rig.near(across.angle_between(planes[1][index]), PI / 3.0, 0.02);
            rig.near(across.angle_between(planes[2][index]), 2.0 * PI / 3.0, 0.02);
        }
        let mut pairs = planes.iter().flat_map(|plane| plane.array_windows());
        assert!(pairs.all(|[a, b]| a.angle_between(*b) < PI / 6.0 + 0.1), "{}", rig.label);
    }
    // Mitred, the plane of a right angle reaches √2 as far.
    let mut rig = Rig::new("homeworld", "facing=star segments=60");
    let widest = rig.fly(corner(90.0), 60.0, 90).widest();
    rig.near(widest, WIDTH * 2_f32.sqrt(), 1e-3);
}

#[test]
fn flying_at_the_camera_and_through_it_neither_twists_nor_flips() {
    for (direction, miss) in iproduct!([Vec3::Z, Vec3::NEG_X, Vec3::Y, vec3(0.36, 0.48, 0.8)], [0.0, 0.05]) {
        for mut rig in every_rig("facing=camera") {
            let (camera, mut first) = (direction * 10.0 + direction.any_orthonormal_vector() * miss, None);
            for _ in 0..150 {
                rig.fly(|time| direction * SPEED * time as f32, 60.0, 1);
                rig.fleet.build_mesh(camera, &mut rig.mesh).unwrap();
                for across in rig.pairs().iter().map(|[left, right]| (right - left) / WIDTH) {
                    let turned = across.distance(*first.get_or_insert(across));
                    assert!(turned < 0.1, "{} along {direction}, {miss} off, at {}", rig.label, rig.time);
                }
            }
        }
    }
}

/// What a renderer gets at `point` from the plane of this triangle.
fn uv_at(point: Vec3, [a, b, c]: [Corner; 3]) -> Vec2 {
    let area = |from: Corner, to: Corner| (from.position - point).cross(to.position - point).z;
    let weighted: Vec3 = [(a, area(b, c)), (b, area(c, a)), (c, area(a, b))]
        .map(|(corner, area)| corner.uv.extend(1.0) * corner.q * area)
        .iter()
        .sum();
    weighted.truncate() / weighted.z
}

#[test]
fn projective_uvs_make_both_triangles_of_a_tapered_or_bent_quad_one_mapping() {
    for (path, taper) in [(line as fn(f64) -> Vec3, "3,0.5"), (circle, "3"), (circle, "3,1")] {
        let worst_kinks = ["affine", "projective"].map(|uvs| {
            let worst =
                every_rig(&format!("uvs={uvs} width_curve={taper} segments=6")).into_iter().map(|mut rig| {
                    let mut mesh = Mesh::<Corner>::default();
                    rig.fly(path, 60.0, 105).fleet.build_mesh(Vec3::Z, &mut mesh).unwrap();
                    let kink = |quad: &[u32; 6]| {
                        let [a, b, c, d, e, f] = quad.map(|index| mesh.vertices()[index as usize]);
                        uv_at(f.position, [a, b, c])
                            .distance(f.uv)
                            .max(uv_at(a.position, [d, e, f]).distance(a.uv))
                    };
                    // The end quads can be slivers that fold.
                    let quads = mesh.indices().as_chunks().0;
                    quads[1..quads.len() - 1].iter().map(kink).fold(0.0, f32::max)
                });
            worst.collect::<Vec<f32>>()
        });
        assert!(worst_kinks[0].iter().all(|kink| *kink > 0.02), "{taper}: {worst_kinks:?}");
        assert!(worst_kinks[1].iter().all(|kink| *kink < 1e-4), "{taper}: {worst_kinks:?}");
    }
}
