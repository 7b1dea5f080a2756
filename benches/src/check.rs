//! A wrong result is not worth timing.

use trailbench_algorithms::glam::Vec3;
use trailbench_algorithms::{ColouredVertex, Curves, Emitter, Mesh, Settings, SplitMesh, Stream, check_mesh};

use crate::motion::{Course, WIDTH};

pub(crate) fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault()) }
}

pub(crate) fn area(vertices: &[ColouredVertex], indices: &[u32]) -> f64 {
    let corners = indices
        .as_chunks()
        .0
        .iter()
        .map(|corners: &[u32; 3]| corners.map(|index| Vec3::from(vertices[index as usize].position)));
    corners.map(|[a, b, c]| f64::from((b - a).cross(c - a).length()) / 2.0).sum()
}

/// The trails keep to their budget, and fill it unless they take only what their bends need. They have the area of their speed, lifetime and width.
/// Each fades, and unless it has just jumped or stopped, starts on its emitter.
pub(crate) fn ribbons(
    mesh: &Mesh<ColouredVertex>,
    emitters: &[Emitter],
    settings: &Settings,
    course: Course,
    is_adaptive: bool,
) -> Result<(), String> {
    let count = emitters.len() as f64;
    let filled = mesh.indices().len() as f64 / 6.0 / count / settings.segments() as f64;
    let is_full_fleet = emitters.len() >= 100 && course != Course::Rough;
    require(is_adaptive || filled >= if is_full_fleet { 0.8 } else { 0.25 }, || {
        format!("it fills {filled:.2} of its budget")
    })?;
    let numbers = |vertex: &ColouredVertex| vertex.position.into_iter().chain(vertex.uv);
    check_mesh(mesh.vertices(), mesh.indices(), settings.max_indices() / 3 * emitters.len(), numbers)?;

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

    let speeds: f64 = emitters.iter().map(|emitter| f64::from(emitter.velocity.length())).sum();
    let ideal = speeds * settings.lifetime() * f64::from(WIDTH * settings.width_curve.at(0.5));
    let fraction = area(mesh.vertices(), mesh.indices()) / ideal;
    // Of a few rough trails, any number may be at rest just now.
    let is_known = course != Course::Rough || emitters.len() >= 100;
    require(!is_known || (0.85..1.15).contains(&fraction), || {
        format!("it has {fraction:.2} of the right area")
    })
}

/// Each trail's records hold its emitter's position.
pub(crate) fn records(stream: &Stream, emitters: &[Emitter]) -> Result<(), String> {
    let each = stream.slot_count() / emitters.len();
    let mut are_found = vec![false; emitters.len()];
    for write in stream.writes() {
        let trail = write.slot as usize / each;
        let position = Vec3::from_slice(&write.record.map(f32::from_bits));
        are_found[trail] |= position.distance(emitters[trail].position) < 0.01 * WIDTH;
    }
    require(!are_found.contains(&false), || "a trail's head is not among its writes".into())
}

pub(crate) fn parts(split: &SplitMesh<ColouredVertex>, whole: &Mesh<ColouredVertex>) -> Result<(), String> {
    let corners = |vertices: &[ColouredVertex], indices: &[u32]| -> Vec<[f32; 3]> {
        indices.iter().map(|index| vertices[*index as usize].position).collect()
    };
    let is_same = split
        .parts()
        .flat_map(|part| corners(part.vertices, part.indices))
        .eq(corners(whole.vertices(), whole.indices()));
    require(is_same, || "two threads draw another mesh than one".into())
}

pub(crate) fn splines(curves: &Curves, emitters: &[Emitter]) -> Result<(), String> {
    let on_emitters = curves
        .pieces
        .iter()
        .map(|piece| Vec3::from(piece.origin))
        .eq(emitters.iter().map(|emitter| emitter.position));
    let counted: u32 = curves.pieces.iter().map(|piece| piece.point_count).sum();
    require(on_emitters && counted as usize == curves.control_points.len() && counted > 0, || {
        "its splines are off their emitters".into()
    })
}
