//! Joins and caps, against a stroke that is worked out point by point.

use std::f32::consts::{PI, SQRT_2};

use itertools::iproduct;
use trailbench_algorithms::Corner;
use trailbench_algorithms::glam::{Vec2, Vec3};

use crate::rig::*;

const RADIUS: f32 = 0.5 * WIDTH;

fn area(triangle: &[Corner; 3]) -> f32 {
    crate::rig::area(triangle).z
}

/// The UV of each layer at a point.
fn layers_at(triangles: &[[Corner; 3]], point: Vec2) -> Vec<Vec2> {
    let uv_in = |triangle: &[Corner; 3]| {
        let [a, b, c] = triangle.map(|corner| corner.position.truncate() - point);
        let weights = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / (2.0 * area(triangle));
        let uv = triangle[0].uv * weights.x + triangle[1].uv * weights.y + triangle[2].uv * weights.z;
        (area(triangle).abs() > 1e-7 && weights.min_element() > 0.0).then_some(uv)
    };
    triangles.iter().filter_map(uv_in).collect()
}

/// Points round a place, in no step with any edge.
fn grid(middle: Vec3) -> impl Iterator<Item = Vec2> {
    let step = |index: i32| (index as f32 + 0.37) * WIDTH / 9.0;
    let points = (-12..12).flat_map(move |x| (-12..12).map(move |y| Vec2::new(step(x), step(y))));
    points.map(move |point| middle.truncate() + Vec2::from_angle(0.4).rotate(point))
}

fn distance_to(from: Vec3, to: Vec3, point: Vec2) -> f32 {
    let [from, span] = [from, to - from].map(Vec3::truncate);
    point.distance(from + span * ((point - from).dot(span) / span.length_squared()).clamp(0.0, 1.0))
}

/// The same corner at a fraction of the speed.
fn slowed(degrees: f32, slowness: f64) -> impl Fn(f64) -> Vec3 + Copy {
    move |time| corner(degrees)(1.0 + (time - 1.0) / slowness)
}

#[test]
fn no_corner_folds_at_any_speed_with_either_join_even_at_the_head() {
    for (joins, degrees, slowness) in iproduct!(["mitre", "round"], [30.0, 90.0, 120.0], [1.0, 3.0, 20.0]) {
        for mut rig in every_rig(&format!("joins={joins} segments=60")) {
            rig.fly(slowed(degrees, slowness), 60.0, 60);
            for frames in [1, 2, 7, 20, 27] {
                let drawn = rig.fly(slowed(degrees, slowness), 60.0, frames).triangles();
                let mirrored: f32 = drawn.iter().map(|triangle| (-area(triangle)).max(0.0)).sum();
                let doubled = grid(line(1.0)).filter(|point| layers_at(&drawn, *point).len() > 1).count();
                // A point stands for 1/81 of a square width.
                let case = format!("{}: {degrees}° at 1/{slowness}, {} s", rig.label, rig.time);
                assert!(mirrored < 0.01 * WIDTH * WIDTH && doubled <= 1, "{case}: {mirrored}, {doubled}");
            }
        }
    }
}

#[test]
fn a_mitre_keeps_its_pairs_on_both_edges_and_their_inner_ends_meet_at_a_point() {
    let mut rig = Rig::new("homeworld", "segments=60");
    let pairs = rig.fly(slowed(90.0, 4.0), 60.0, 90).pairs();
    assert_eq!(pairs.len(), 61);
    let inside = line(1.0) + Vec3::new(-RADIUS, RADIUS, 0.0);
    for (index, [inner, outer]) in pairs.into_iter().enumerate() {
        let sample = slowed(90.0, 4.0)(1.5 - index as f64 / 60.0);
        rig.near(inner.midpoint(outer).distance(sample), 0.0, 1e-4);
        if sample.distance(line(1.0)) < RADIUS {
            rig.near(inner.distance(inside), 0.0, 1e-4);
        }
        let across = if index < 30 { Vec3::X } else { Vec3::NEG_Y };
        rig.near((outer - inner).dot(across), WIDTH, 1e-4);
    }
}

#[test]
fn a_loop_that_is_tighter_than_the_ribbon_is_a_disc_with_no_mirrored_triangle() {
    let radius = 0.5 * RADIUS;
    let mut rig = Rig::new("homeworld", "segments=60");
    let drawn =
        rig.fly(|time| (Vec2::from_angle(7.0 * time as f32) * radius).extend(0.0), 60.0, 90).triangles();
    rig.near(drawn.iter().map(|triangle| area(triangle).min(0.0)).sum(), 0.0, 1e-3 * WIDTH * WIDTH);
    // Seven radians of it.
    rig.near(drawn.iter().map(area).sum(), 3.5 * (radius + RADIUS).powi(2), 0.01);
}

#[test]
fn round_joins_and_caps_draw_all_within_half_a_width_once_and_carry_the_texture_round() {
    for (degrees, slowness, frames) in
        [(90.0, 1.0, 30), (120.0, 5.0, 40), (45.0, 5.0, 1), (90.0, 5.0, 3), (115.0, 5.0, 6)]
    {
        let path = slowed(degrees, slowness);
        let mut rig = Rig::new("homeworld", "segments=60 joins=round caps=round");
        let drawn = rig.fly(path, 60.0, 60 + frames).triangles();
        let [tail, turn, head] = [rig.time - 1.0, 1.0, rig.time].map(path);
        let is_clear_of_head = head.distance(turn) > WIDTH;
        for point in grid(turn).chain(grid(head)).chain(grid(tail)) {
            let distance = distance_to(tail, turn, point).min(distance_to(turn, head, point));
            let layers = layers_at(&drawn, point);
            if (distance - RADIUS).abs() > 0.011 * WIDTH {
                assert_eq!(layers.len(), usize::from(distance < RADIUS), "{degrees}°, {frames}, {point}");
            }
            for uv in layers.iter().filter(|_| is_clear_of_head) {
                rig.near((uv.y - 0.5).abs(), distance / WIDTH, 0.011);
                // Outside the corner it is the corner's own.
                let from_turn = point - turn.truncate();
                let towards = |end: Vec3| from_turn.dot((end - turn).truncate().normalize());
                if towards(tail).max(towards(head)) < -0.2 * RADIUS {
                    rig.near(uv.x, frames as f32 / 60.0, 1e-4);
                }
            }
        }
    }
}

#[test]
fn a_flat_end_just_past_a_round_join_leaves_the_long_leg_whole() {
    let mut rig = Rig::new("homeworld", "segments=60 joins=round");
    let drawn = rig.fly(slowed(90.0, 4.0), 60.0, 63).triangles();
    let [long, short] = [57.0, 3.0].map(|frames| frames / 240.0 * SPEED);
    // The long leg, the outer half of the short one, and a quarter of a disc.
    rig.near(drawn.iter().map(area).sum(), long * WIDTH + short * RADIUS + 0.25 * PI * RADIUS * RADIUS, 1e-3);
}

#[test]
fn a_hairpin_is_two_passes_and_one_round_end() {
    let mut rig = Rig::new("homeworld", "segments=60 joins=round");
    let drawn = rig.fly(corner(180.0), 60.0, 90).triangles();
    rig.near(drawn.iter().map(area).sum(), SPEED * WIDTH + 0.5 * PI * RADIUS * RADIUS, 3e-3);
    let layers = [-0.9, 0.9, 1.1].map(|off| layers_at(&drawn, Vec2::new(SPEED + off * RADIUS, 0.01)).len());
    assert_eq!(layers, [2, 1, 0]);
}

#[test]
fn caps_add_a_disc_to_each_plane_of_any_shape_but_a_blade() {
    for (facing, planes) in [("plane", 1.0), ("emitter", 1.0), ("ground", 1.0), ("star", 3.0), ("blade", 0.0)]
    {
        let [flat, round] = ["flat", "round"].map(|caps| {
            Rig::new("steady", &format!("facing={facing} caps={caps}")).fly(line, 60.0, 90).area()
        });
        // A polygon of sixteen sides.
        let disc = 8.0 * (PI / 8.0).sin() * RADIUS * RADIUS;
        assert!((round - flat - planes * disc).abs() < 1e-3, "{facing}: {round} against {flat}");
    }
}

#[test]
fn round_joins_keep_a_spin_within_its_stroke_where_a_mitre_is_a_star() {
    let spin = |time: f64| Vec2::from_angle(20.0 * PI * time as f32).extend(0.0);
    let reach = |name: &str, joins: &str| {
        let mut rig = Rig::new(name, &format!("width=0.8 joins={joins}"));
        rig.fly(spin, 60.0, 100).corners().iter().map(|corner| corner.position.length()).fold(0.0, f32::max)
    };
    assert!(reach("steady", "round") < 1.5 && reach("homeworld", "round") < 1.41);
    assert!(reach("homeworld", "mitre") > 1.0 + 0.4 * SQRT_2);
}

#[test]
fn joins_and_caps_with_two_sides_or_projective_uvs_cover_the_same_area() {
    let area_with = |extra: &str| {
        let mut rig = Rig::new("homeworld", &format!("joins=round caps=round {extra}"));
        let areas: Vec<f32> = rig.fly(corner(100.0), 60.0, 90).triangles().iter().map(area).collect();
        [1.0, -1.0].map(|side| areas.iter().map(|area| (side * area).max(0.0)).sum::<f32>())
    };
    let [front, _] = area_with("sides=one");
    for (extra, back) in [("sides=two", front), ("uvs=projective", 0.0)] {
        let [own_front, own_back] = area_with(extra);
        assert!((own_front - front).abs() < 1e-3 && (own_back - back).abs() < 1e-3, "{extra:?}");
    }
}
