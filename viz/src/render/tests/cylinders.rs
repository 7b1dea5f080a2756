//! The ray-traced cylinders against closed forms, through the pipeline that the viewer draws with.

use std::f32::consts::{SQRT_2, TAU};

use glam::vec3;

use super::*;
use crate::render::uniforms::LIGHT_PER_WIDTH;

/// Dim enough that no ray of these tests reaches white, past which light is bent back.
const DIM: f32 = 0.05;

fn glow() -> Look {
    Look { brightness: DIM, ..plain(Shape::Cylinders) }
}

fn in_widths(light: Vec3) -> f32 {
    light.x / (DIM * LIGHT_PER_WIDTH)
}

fn ray_length(renderer: &mut Renderer, trails: &Trails, eye: Vec3, forward: Vec3) -> f32 {
    let lens = looking(eye, forward, 0.3);
    in_widths(Picture::take(renderer, 33, lens, std::slice::from_ref(trails)).at(eye + lens.forward))
}

/// Four long and one wide along X, cut into this many segments.
fn rod(segments: usize, changes: &str) -> Trails {
    let points = (0..=segments).map(|cut| Vec3::X * 4.0 * cut as f32 / segments as f32);
    polyline(&points.collect::<Vec<_>>(), glow(), changes)
}

#[test]
fn ray_lengths_agree_with_closed_forms() {
    let Some(mut renderer) = renderer(false) else { return };
    let chord = |off_axis: f32| 2.0 * (0.25 - off_axis * off_axis).sqrt();
    let cases = [
        ("through the axis", vec3(1.7, 0.0, 9.0), Vec3::NEG_Z, 1.0),
        ("through the axis, from far", vec3(1.7, 600.0, 800.0), vec3(0.0, -3.0, -4.0), 1.0),
        ("through the axis at 45°", vec3(-3.0, 5.0, 0.0), vec3(1.0, -1.0, 0.0), SQRT_2),
        ("along the axis", vec3(9.0, 0.0, 0.0), Vec3::NEG_X, 4.0),
        ("beside the axis", vec3(-2.0, 0.3, 0.3), Vec3::X, 4.0),
        ("beside the side", vec3(-2.0, 0.36, 0.36), Vec3::X, 0.0),
        ("grazing", vec3(1.7, 0.49, 9.0), Vec3::NEG_Z, chord(0.49)),
        ("grazing at 45°", vec3(-3.0, 0.495, 5.0), vec3(1.0, 0.0, -1.0), SQRT_2 * chord(0.495)),
        ("just missing", vec3(1.7, 0.505, 9.0), Vec3::NEG_Z, 0.0),
        ("through a cap", vec3(-3.0, 3.0, 0.0), vec3(1.0, -1.0, 0.0), 0.5 * SQRT_2),
        ("out through a cap", vec3(0.8, 0.0, 3.0), vec3(1.0, 0.0, -1.0), 0.7 * SQRT_2),
        ("through both caps", vec3(-4.0, -0.9, 0.0), vec3(4.0, 0.6, 0.0), 4.0_f32.hypot(0.6)),
        ("from inside, outwards", vec3(1.7, 0.1, 0.0), Vec3::Y, 0.4),
        ("from inside, along", vec3(1.1, 0.0, 0.2), Vec3::X, 2.9),
        ("looking away", vec3(5.0, 0.0, 0.0), Vec3::X, 0.0),
    ];
    let mut worst = 0.0_f32;
    for segments in [1, 7] {
        for (name, eye, forward, expected) in cases {
            let length = ray_length(&mut renderer, &rod(segments, ""), eye, forward);
            assert!(
                (length - expected).abs() <= 0.01 * expected,
                "{name}, in {segments}: {length}, not {expected}"
            );
            worst = worst.max((length / expected - 1.0).abs());
        }
    }
    println!("the worst ray length is off by {:.2}%", 100.0 * worst);
}

#[test]
fn a_width_curve_makes_cones_and_a_fade_is_summed_along_the_ray() {
    let Some(mut renderer) = renderer(false) else { return };
    let (tapered, faded) = ("width_curve=1,0", "colour_curve=ffffff,ffffff00");
    let cases = [
        (tapered, vec3(1.0, 0.0, 9.0), Vec3::NEG_Z, 0.75),
        (tapered, vec3(9.0, 0.25, 0.0), Vec3::NEG_X, 2.0),
        (tapered, vec3(-9.0, 0.0, 0.125), Vec3::X, 3.0),
        (tapered, vec3(-9.0, 0.0, 0.0), Vec3::X, 4.0),
        (faded, vec3(3.0, 0.0, 9.0), Vec3::NEG_Z, 0.25),
        (faded, vec3(9.0, 0.0, 0.0), Vec3::NEG_X, 2.0),
        (faded, vec3(2.0, 0.0, 0.0), Vec3::NEG_X, 1.5),
    ];
    for (change, eye, forward, expected) in cases {
        for segments in [1, 7] {
            let light = ray_length(&mut renderer, &rod(segments, change), eye, forward);
            assert!(
                (light / expected - 1.0).abs() < 0.01,
                "from {eye}, in {segments}: {light}, not {expected}"
            );
        }
    }
}

fn spread(lights: impl Iterator<Item = Vec3>) -> f32 {
    let (low, high) =
        lights.fold((f32::INFINITY, 0.0_f32), |(low, high), light| (low.min(light.x), high.max(light.x)));
    high / low - 1.0
}

#[test]
fn brightness_along_a_straight_trail_varies_under_two_percent_across_joints() {
    let mut worst = 0.0_f32;
    for smooth_edges in [false, true] {
        let Some(mut renderer) = renderer(smooth_edges) else { return };
        for (algorithm, segments) in [("hermite", "32"), ("hermite", "256"), ("homeworld", "32")] {
            let player = player(algorithm, "line", &format!("segments={segments}"), 200);
            let middle = player.emitter() - Vec3::X * 5.0;
            // From the side, and from two slants, at which a ray crosses several joints.
            for back in [Vec3::Z, vec3(1.0, 0.0, 1.0), vec3(-3.0, 0.0, 1.0)] {
                let lens = Lens::new(middle, back, Vec2::ZERO, 4000.0, Vec2::splat(5.0 / 4000.0));
                let picture = Picture::take(&mut renderer, 501, lens, &[streamed(player.fleet(), glow())]);
                for off_axis in [0.0, 0.2] {
                    let along = (-1000..=1000).map(|step| middle + vec3(step as f32 * 0.0035, off_axis, 0.0));
                    let spread = spread(along.map(|point| picture.at(point)));
                    assert!(spread < 0.02, "{algorithm} in {segments}, from {back}: {spread}");
                    worst = worst.max(spread);
                }
            }
        }
    }
    println!("brightness varies by at most {:.2}%", 100.0 * worst);
}

#[test]
fn bent_joints_have_no_gap_outside_and_no_overlap_inside() {
    let Some(mut renderer) = renderer(false) else { return };
    let lens = Lens::new(Vec3::ZERO, Vec3::Z, Vec2::ZERO, 4000.0, Vec2::splat(4.0 / 4000.0));
    for sides in [4, 6, 24] {
        let corner = |index: usize| (Vec2::from_angle(TAU * index as f32 / sides as f32) * 3.0).extend(0.0);
        let corners: Vec<Vec3> = (0..sides).map(corner).collect();
        let picture = Picture::take(&mut renderer, 801, lens, &[polyline(&corners, glow(), "")]);
        // A larger or smaller polygon runs at one distance from the axis, through every mitre.
        let to_side = 3.0 * (0.5 * TAU / sides as f32).cos();
        for off_axis in [-0.25_f32, 0.0, 0.25] {
            let expected = 2.0 * (0.25 - off_axis * off_axis).sqrt();
            for step in 250..(sides - 1) * 500 - 250 {
                let on_axis = corners[step / 500].lerp(corners[step / 500 + 1], (step % 500) as f32 / 500.0);
                let length = in_widths(picture.at(on_axis * (1.0 + off_axis / to_side)));
                assert!(
                    (length / expected - 1.0).abs() < 0.02,
                    "{sides} sides, at {on_axis}: {length}, not {expected}"
                );
            }
        }
    }
}

#[test]
fn no_pixel_is_unsound_at_stops_hairpins_or_breaks() {
    let Some(mut renderer) = renderer(false) else { return };
    for tape in ["stop-and-go", "sword", "teleport"] {
        let mut player = player("hermite", tape, "width_curve=0,2,0", 0);
        for (frame, shape) in
            (0..360).step_by(5).zip([Shape::Cylinders, Shape::Star, Shape::Streamed].into_iter().cycle())
        {
            player.seek(frame);
            let viewpoint = [crate::model::Viewpoint::Follow, crate::model::Viewpoint::Inside][frame % 2];
            let lens = crate::model::Camera::at(Some(viewpoint)).lens(&player, Vec2::splat(48.0));
            let trails = streamed(player.fleet(), Look { shape, ..glow() });
            let picture = Picture::take(&mut renderer, 48, lens, &[trails]);
            // No ray is inside for longer than the whole trail, which is 20 widths.
            let is_sound = |light: &Vec3| (0.0..22.0).contains(&in_widths(*light));
            assert!(picture.pixels.iter().all(is_sound), "{tape}, frame {frame}, {shape:?}");
        }
    }
}
