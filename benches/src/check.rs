//! A wrong result is not worth timing.

use trailbench_algorithms::glam::Vec3;
use trailbench_algorithms::{ColouredVertex, Emitter, Facing, Mesh, Settings, SplitMesh, Stream, check_mesh};

use crate::motion::{CAMERA, Course, WIDTH};

pub(crate) fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault()) }
}

fn triangles(vertices: &[ColouredVertex], indices: &[u32]) -> impl Iterator<Item = [Vec3; 3]> {
    let place = |index: u32| Vec3::from(vertices[index as usize].position);
    indices.as_chunks::<3>().0.iter().map(move |corners| corners.map(place))
}

pub(crate) fn area(vertices: &[ColouredVertex], indices: &[u32]) -> f64 {
    triangles(vertices, indices).map(|[a, b, c]| f64::from((b - a).cross(c - a).length()) / 2.0).sum()
}

/// The trails keep to their budget, and have the area of their speed, lifetime and width.
/// Each fades, and unless it has just jumped or stopped, starts on its emitter.
pub(crate) fn ribbons(
    mesh: &Mesh<ColouredVertex>,
    emitters: &[Emitter],
    settings: &Settings,
    course: Course,
) -> Result<(), String> {
    let numbers = |vertex: &ColouredVertex| vertex.position.into_iter().chain(vertex.uv);
    // On the gentle path no joint needs more than its quad.
    let allowed = if course == Course::Gentle { 2 * settings.segments() } else { settings.max_indices() / 3 };
    check_mesh(mesh.vertices(), mesh.indices(), allowed * emitters.len(), numbers)?;

    let is_right = |(number, emitter): (usize, &Emitter)| {
        let Some(trail) = mesh.trail(number) else { return false };
        let vertices = &mesh.vertices()[trail.vertices];
        let head = Vec3::from(vertices[0].position).midpoint(vertices[1].position.into());
        // A corner right behind the head cuts into its pair.
        let allowed = if course == Course::Gentle { 0.01 * WIDTH } else { WIDTH };
        (emitter.teleported || head.distance(emitter.position) < allowed)
            && vertices[0].colour[3] > vertices[vertices.len() - 1].colour[3]
    };
    require(emitters.iter().enumerate().all(is_right), || {
        "a trail is off its emitter, or does not fade".into()
    })?;

    // A triangle that folds shows its back.
    let backs = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).dot((CAMERA - a).normalize()).min(0.0);
    let facing: f64 = triangles(mesh.vertices(), mesh.indices()).map(|own| f64::from(backs(own)) / 2.0).sum();
    let is_unfolded =
        settings.facing() == Facing::Blade || -facing < 1e-3 * area(mesh.vertices(), mesh.indices());
    require(is_unfolded, || "it folds".into())?;

    let speeds: f64 = emitters.iter().map(|emitter| f64::from(emitter.velocity.length())).sum();
    let ideal = speeds * settings.lifetime() * f64::from(WIDTH * settings.width_curve.at(0.5));
    let fraction = area(mesh.vertices(), mesh.indices()) / ideal;
    // Of a few rough trails, any number may be at rest just now.
    let is_known = course != Course::Rough || emitters.len() >= 100;
    require(!is_known || (0.85..1.15).contains(&fraction), || {
        format!("it has {fraction:.2} of the right area")
    })
}

/// Each emitter's position is among the writes, in their order.
pub(crate) fn texels(stream: &Stream, emitters: &[Emitter]) -> Result<(), String> {
    let mut places = stream.writes().iter().map(|write| Vec3::from_slice(&write.texel.map(f32::from_bits)));
    let are_found =
        emitters.iter().all(|emitter| places.any(|place| place.distance(emitter.position) < 0.01 * WIDTH));
    require(are_found, || "a trail's head is not among its writes".into())
}

pub(crate) fn parts(split: &SplitMesh<ColouredVertex>, whole: &Mesh<ColouredVertex>) -> Result<(), String> {
    let apart = split.parts().flat_map(|part| triangles(part.vertices, part.indices));
    let is_same = apart.eq(triangles(whole.vertices(), whole.indices()));
    require(is_same, || "two threads draw another mesh than one".into())
}
