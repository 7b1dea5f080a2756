//! The ribbons that the shaders build from a stream, pixel by pixel: against the CPU's mesh, and against closed forms.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::model::Blend;

/// Added, so that a second layer shows.
fn added(paint: fn(f32, f32) -> Vec4) -> Look {
    Look {
        first: painted(paint),
        chosen_blend: Some(Blend::Additive),
        brightness: 0.3,
        ..plain(Shape::Streamed)
    }
}

/// A change of 0.05 in it is one of 0.016 in `u`.
fn waves() -> Look {
    let paint =
        |u: f32, v: f32| Vec3::from((0.5 + 0.5 * Vec2::from_angle(std::f32::consts::TAU * u), v)).extend(1.0);
    Look { brightness: 1.0, ..added(paint) }
}

/// How many pixels the measured mesh lights, and in how many the shaders' ribbon is unlike it.
fn compare(renderer: &mut Renderer, fleet: &Fleet, lens: Lens, on_gpu: Trails) -> [usize; 2] {
    let [expected, picture] = [meshed(fleet, lens.eye, on_gpu.look.clone()), on_gpu]
        .map(|trails| Picture::take(renderer, 200, lens, &[trails]));
    [expected.lit(), picture.unlike(&expected)]
}

fn above(player: &Player) -> Lens {
    looking(player.emitter() + Vec3::Z * 40.0 * player.settings().width() as f32, Vec3::NEG_Z, 0.103)
}

#[test]
fn the_shaders_have_the_joins_and_caps_of_the_measured_mesh() {
    let Some(mut renderer) = renderer(false) else { return };
    for (joins, caps) in [("plain", "flat"), ("round", "flat"), ("round", "round")] {
        for (algorithm, segments) in [("steady", "32"), ("homeworld", "60"), ("hermite", "100")] {
            let changes = format!("joins={joins} caps={caps} segments={segments} width=1");
            // Just after a right angle, after a hairpin, and after a rest.
            for (tape, frame) in [("platformer", 78), ("reversal", 75), ("stop-and-go", 125)] {
                let player = player(algorithm, tape, &changes, frame);
                let on_gpu = streamed(player.fleet(), added(|_, v| Vec4::new(1.0, v, 0.0, 1.0)));
                let [lit, unlike] = compare(&mut renderer, player.fleet(), above(&player), on_gpu);
                assert!(lit > 1000, "{algorithm} {tape} {changes:?}: {unlike} of {lit} pixels");
                assert!(unlike < lit / 40, "{algorithm} {tape} {changes:?}: {unlike} of {lit} pixels");
            }
        }
    }
}

#[test]
fn each_key_of_the_width_is_drawn_at_its_full_value() {
    let Some(mut renderer) = renderer(false) else { return };
    for by in ["age", "length"] {
        let changes = format!("width_curve=0,3,1,1,1,1,1,0 curves_by={by} segments=12 width=1");
        for frame in 100..106 {
            let player = player("hermite", "line", &changes, frame);
            let on_gpu = streamed(player.fleet(), added(|_, _| Vec4::ONE));
            let [lit, unlike] = compare(&mut renderer, player.fleet(), above(&player), on_gpu);
            assert!(lit > 1000 && unlike * 100 < lit, "by {by}, frame {frame}: {unlike} of {lit} pixels");
        }
    }
}

#[test]
fn every_algorithm_and_mapping_has_the_texture_of_the_measured_mesh() {
    let Some(mut renderer) = renderer(false) else { return };
    for algorithm in Registry::builtin().algorithms().iter().map(|algorithm| algorithm.description().name) {
        for (tape, frame, facing) in
            [("dogfight", 200, "camera"), ("circle", 100, "plane"), ("sword", 100, "blade")]
        {
            for mapping in Mapping::ALL {
                let changes = format!("mapping={} width_curve=1,1.5 facing={facing}", mapping.name());
                let player = player(algorithm, tape, &changes, frame);
                let (fleet, lens) =
                    (player.fleet(), crate::model::Camera::default().lens(&player, Vec2::splat(200.0)));
                let basic = dressed(fleet, Geometries::default().mesh(fleet, lens.eye), waves());
                for trails in [basic, streamed(fleet, waves())] {
                    let [lit, unlike] = compare(&mut renderer, fleet, lens, trails);
                    assert!(lit > 500, "{algorithm} {tape} {mapping:?}: {unlike} of {lit} pixels");
                    assert!(unlike * 50 < lit, "{algorithm} {tape} {mapping:?}: {unlike} of {lit} pixels");
                }
            }
        }
    }
}

/// It weaves and climbs, pauses and teleports. If `is_sharp`, it also turns on the spot and rests.
fn advance(emitter: &mut Emitter, frame: u32, trail: u32, dt: f32, is_sharp: bool) {
    let phase = (frame + 41 * trail) % 150;
    let corners = if is_sharp { (frame / 37) as f32 * 2.1 } else { 0.0 };
    let heading = (frame as f32 * 0.03 + trail as f32).sin() + corners;
    let speed = if is_sharp && (20..35).contains(&phase) { 0.0 } else { 11.0 };
    let velocity = Vec2::from_angle(heading).extend(0.2 * heading.cos()) * speed;
    *emitter = Emitter::new(emitter.position + velocity * dt, velocity);
    emitter.emitting = !(60..68).contains(&phase);
    emitter.teleported = phase == 110;
    emitter.position *= if emitter.teleported { -0.1 } else { 1.0 };
    emitter.width_scale = 1.0 - 0.25 * trail as f32;
}

#[test]
fn a_stream_stays_the_mesh_through_wraps_breaks_a_long_frame_and_a_lost_one() {
    let Some(mut renderer) = renderer(false) else { return };
    let styles = [
        "facing=camera mapping=stretch width_curve=1,0.2",
        "facing=plane mapping=world caps=round",
        "facing=blade mapping=stretch width_curve=1,0.2 taper_to=1",
    ];
    let registry = Registry::builtin();
    for (algorithm, style) in itertools::iproduct!(registry.algorithms(), styles) {
        let mut fleet = algorithm.fleet(&settings(&format!("classic.tail=slide {style}")), 3);
        let mut geometries = Geometries::default();
        let mut emitters = [Emitter::at(Vec3::ZERO); 3];
        let [mut lit, mut unlike] = [0; 2];
        for frame in 0..330 {
            let dt = if frame == 200 { 0.4 } else { 1.0 / 60.0 };
            (0..)
                .zip(&mut emitters)
                .for_each(|(trail, emitter)| advance(emitter, frame, trail, dt, style.contains("plane")));
            fleet.update(dt, &emitters);
            let Some(Geometry::Streamed(writes)) = geometries.stream(0, &fleet, Shape::Streamed) else {
                panic!("{style:?}")
            };
            if frame % 23 == 16 {
                let lens = looking(emitters[frame as usize % 3].position + Vec3::Z * 60.0, Vec3::NEG_Z, 0.2);
                let on_gpu = dressed(&fleet, Geometry::Streamed(writes), waves());
                let counts = compare(&mut renderer, &fleet, lens, on_gpu);
                [lit, unlike] = [lit + counts[0], unlike + counts[1]];
            } else if frame != 122 {
                let mut encoder = renderer.gpu.device.create_command_encoder(&Default::default());
                renderer.rings.apply(&mut encoder, &writes);
                renderer.gpu.queue.submit([encoder.finish()]);
            }
        }
        // A mesh's round joins and caps are polygons, and the shaders' are circles.
        let allowed = if style.contains("plane") { lit / 40 } else { lit / 200 };
        assert!(lit > 3000, "{} {style:?}: {unlike} of {lit} pixels", algorithm.description().name);
        assert!(unlike < allowed, "{} {style:?}: {unlike} of {lit} pixels", algorithm.description().name);
    }
}

#[test]
fn a_tight_turn_has_one_layer_and_no_hole_and_a_crossing_has_two() {
    let Some(mut renderer) = renderer(false) else { return };
    let white = || added(|_, _| Vec4::ONE);
    let lens = Lens::over_plane(Vec3::ZERO, 12.0, Vec2::ONE);
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for path in 0..150 {
        // No two legs differ by over 130°, so there is no hairpin, and it never crosses itself.
        let mut at = Vec3::X * -4.5;
        let mut leg = || {
            Vec2::from_angle(rng.random_range(-1.13..1.13)).extend(0.0)
                * rng.random_range(0.03_f32..1.0).powi(2)
        };
        let points: Vec<Vec3> = (0..20).map(|_| (at += leg(), at).1).collect();
        let picture = Picture::take(&mut renderer, 240, lens, &[polyline(&points, white(), "caps=round")]);
        for (index, light) in picture.pixels.iter().enumerate() {
            let pixel = (Vec2::new((index % 240) as f32, -((index / 240) as f32)) + Vec2::new(-119.5, 119.5))
                .extend(0.0)
                / 20.0;
            let to_leg = |[a, b]: &[Vec3; 2]| {
                pixel.distance(a.lerp(*b, ((pixel - a).dot(b - a) / a.distance_squared(*b)).clamp(0.0, 1.0)))
            };
            let distance = points.array_windows().map(to_leg).fold(f32::MAX, f32::min);
            // Points within a fiftieth of a width share one joint.
            let layers = (light.x / 0.3).round();
            assert!(
                layers == f32::from(distance < 0.5) || layers <= 1.0 && (distance - 0.5).abs() < 0.021,
                "path {path}: {layers} at {pixel}"
            );
        }
    }
    let crossing = [[-3.0, 0.0], [3.0, 0.0], [3.0, 3.0], [0.0, 3.0], [0.0, -3.0]]
        .map(|point| Vec2::from(point).extend(0.0));
    let picture = Picture::take(&mut renderer, 240, lens, &[polyline(&crossing, white(), "")]);
    assert_eq!(
        [[0.1, 0.1], [2.8, 0.3]].map(|point| (picture.at(Vec2::from(point).extend(0.0)).x / 0.3).round()),
        [2.0, 1.0]
    );
}

#[test]
fn a_fleet_with_nothing_to_upload_and_a_refused_style_draw_nothing() {
    let Some(mut renderer) = renderer(false) else { return };
    let lens = Lens::over_plane(Vec3::ZERO, 9.0, Vec2::ONE);
    let (empty, mut geometries) = (fleet_through(&[Vec3::ZERO], ""), Geometries::default());
    for frame in 0..2 {
        let geometry = geometries.stream(0, &empty, Shape::Streamed).unwrap();
        assert_eq!(geometry.upload_bytes() == 0, frame == 1);
        assert_eq!(Picture::take(&mut renderer, 32, lens, &[dressed(&empty, geometry, waves())]).lit(), 0);
    }
    let mitred = fleet_through(&[Vec3::ZERO, Vec3::X], "joins=mitre");
    let star = streamed(&mitred, plain(Shape::Star));
    let lit = [Trails { look: waves(), ..star.clone() }, star]
        .map(|trails| Picture::take(&mut renderer, 32, lens, &[trails]).lit());
    assert!(lit[0] == 0 && lit[1] > 0 && geometries.stream(0, &mitred, Shape::Streamed).is_none());
}
