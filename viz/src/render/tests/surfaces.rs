//! Textures, blending, curves and the star, against values worked out by hand.

use glam::vec3;

use super::*;
use crate::model::{Blend, Combine};

/// Its red is `u`, and its green `v`.
fn ramp() -> Look {
    Look { first: painted(|u, v| Vec4::new(u, v, 0.0, 1.0)), ..plain(Shape::Streamed) }
}

/// Eight units along X, and so two tiles. Half of its life passes in the first two units.
fn strip(look: Look) -> Trails {
    strip_with(look, "")
}

fn strip_with(look: Look, changes: &str) -> Trails {
    polyline(&[Vec3::ZERO, Vec3::X * 2.0, Vec3::X * 8.0], look, changes)
}

fn from_above(renderer: &mut Renderer, trails: &[Trails]) -> Picture {
    Picture::take(renderer, 901, Lens::over_plane(Vec3::X * 4.0, 9.0, Vec2::ONE), trails)
}

#[track_caller]
fn assert_light(actual: Vec3, expected: Vec3) {
    assert!(actual.abs_diff_eq(expected, 0.012), "{actual}, not {expected}");
}

#[test]
fn each_texture_has_its_own_mapping_and_scrolling() {
    let Some(mut renderer) = renderer(false) else { return };
    let point = vec3(5.0, 0.25, 0.0);
    for (mapping, scroll, u) in
        [("age", "0", 0.75), ("stretch", "0", 0.625), ("tile", "0", 0.25), ("tile", "0.2", 0.75)]
    {
        let mut light =
            |look: Look, changes: &str| from_above(&mut renderer, &[strip_with(look, changes)]).at(point);
        assert_light(light(ramp(), &format!("mapping={mapping} scroll={scroll}")), vec3(u, 0.75, 0.0));
        let (second, placed) =
            (Some(ramp().first), format!("second_mapping={mapping} second_scroll={scroll}"));
        assert_light(
            light(Look { second: second.clone(), ..ramp() }, &placed),
            vec3(0.75 * u, 0.75 * 0.75, 0.0),
        );
        let first = painted(|_, _| Vec4::new(0.1, 0.5, 0.3, 1.0));
        assert_light(
            light(Look { first, second, combine: Combine::Add, ..ramp() }, &placed),
            vec3(0.1 + u, 1.0, 0.3),
        );
    }
}

#[test]
fn projective_uvs_put_the_middle_of_a_tapered_quad_on_its_axis() {
    let Some(mut renderer) = renderer(false) else { return };
    // Three widths at x = 0 and one at x = 8, so the diagonals cross at x = 6.
    let vertex = |x: f32, width: f32, v: f32| StyledVertex {
        position: [x, (v - 0.5) * width, 0.0],
        v,
        u: [x / 8.0; 4],
        q: width,
    };
    let vertices =
        vec![vertex(0.0, 3.0, 0.0), vertex(0.0, 3.0, 1.0), vertex(8.0, 1.0, 0.0), vertex(8.0, 1.0, 1.0)];
    let geometry = Geometry::Styled(Arc::new(StyledMesh { vertices, indices: vec![0, 2, 1, 1, 2, 3] }));
    let picture = from_above(&mut renderer, &[Trails { geometry, ..strip(ramp()) }]);
    assert_light(picture.at(Vec3::X * 6.0), vec3(0.5, 0.5, 0.0));
}

#[test]
fn alpha_hides_what_is_behind_and_additive_does_not() {
    let Some(mut renderer) = renderer(false) else { return };
    let behind = Look { first: painted(|_, _| Vec4::new(0.8, 0.0, 0.0, 1.0)), ..ramp() };
    for (blend, red) in [(Blend::Alpha, 0.6), (Blend::Additive, 0.8)] {
        let before = Look {
            first: painted(|_, _| Vec4::new(0.0, 0.25, 0.0, 0.25)),
            chosen_blend: Some(blend),
            ..ramp()
        };
        assert_light(
            from_above(&mut renderer, &[strip(behind.clone()), strip(before)]).at(Vec3::X),
            vec3(red, 0.25, 0.0),
        );
    }
}

#[test]
fn width_and_colour_follow_their_curves() {
    let Some(mut renderer) = renderer(false) else { return };
    let white = Look { first: painted(|_, _| Vec4::ONE), ..ramp() };
    let picture =
        from_above(&mut renderer, &[strip_with(white, "width_curve=1,3,0 colour_curve=ff0000,0000ff")]);
    let light = |srgb: f32| ((srgb + 0.055) / 1.055).powf(2.4);
    for (x, width, age) in [(1.0, 2.0, 0.25), (5.0, 1.5, 0.75)] {
        assert_light(picture.at(vec3(x, 0.48 * width, 0.0)), vec3(light(1.0 - age), 0.0, light(age)));
        assert_light(picture.at(vec3(x, 0.52 * width, 0.0)), Vec3::ZERO);
    }
}

#[test]
fn a_star_is_never_seen_edge_on_and_does_not_pinch_where_it_turns_towards_z() {
    let Some(mut renderer) = renderer(false) else { return };
    let white = |shape: Shape| Look { first: painted(|_, _| Vec4::ONE), ..plain(shape) };
    let width_seen = |renderer: &mut Renderer, trails: &Trails, target: Vec3, back: Vec3| {
        let lens = looking(target + back * 1000.0, -back, 1e-3);
        let picture = Picture::take(renderer, 200, lens, std::slice::from_ref(trails));
        move |across: Vec3| {
            (-90..90).filter(|step| picture.at(target + across * *step as f32 / 100.0).x > 0.0).count() as f32
                / 100.0
        }
    };
    for degrees in [0.0_f32, 30.0, 45.0, 90.0] {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let (back, across) = (vec3(0.0, sin, cos), vec3(0.0, cos, -sin));
        let [flat, star] = [Shape::Streamed, Shape::Star]
            .map(|shape| width_seen(&mut renderer, &strip(white(shape)), Vec3::X * 4.0, back)(across));
        let to_nearest_plane = ((degrees + 30.0) % 60.0 - 30.0).to_radians();
        assert!((flat - cos).abs() < 0.02, "{degrees}°: {flat}, {star}");
        assert!((star - to_nearest_plane.cos()).abs() < 0.02, "{degrees}°: {flat}, {star}");
    }
    // Through the direction at which a star's frame swings round. Twisted by 30° at most, the
    // planes are cos(15°) as wide half-way along, and from the worst side cos(30°) of that.
    let arc: Vec<Vec3> = (-6..=6)
        .map(|step| step as f32 * 0.1)
        .map(|angle| vec3(angle.cos(), 0.0, angle.sin()) * 20.0)
        .collect();
    let star = polyline(&arc, white(Shape::Star), "");
    for pair in arc.windows(2) {
        let middle = pair[0].midpoint(pair[1]);
        let seen = width_seen(&mut renderer, &star, middle, Vec3::Y)(middle.normalize());
        assert!(seen > 0.82, "{seen} at {middle}");
    }
}
