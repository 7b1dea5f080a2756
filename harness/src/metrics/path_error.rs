//! `path_error_px`, both ways: from the ideal centreline to the mesh's, and back. Where the mesh's ends too soon, or
//! is not there at all, what is missing is a notch too.

use glam::DVec3;

use super::faults::Faults;
use super::frames::Frames;
use super::ideal_trail::{COUNTED_LIFE, Station};
use super::projection::Projection;
use super::{Metric, Scene};
use crate::mesh::distance_to_chords;

/// Of a station, whose nearest point of the mesh's centreline is `nearest`.
#[inline]
pub(super) fn from_ideal(
    station: &Station,
    nearest: Option<&Projection>,
    scene: &Scene,
    frames: &Frames,
    faults: &mut Faults,
) {
    let Scene { trail, screen, surface, .. } = scene;
    let local = screen.at(station.centre);
    let weight = trail.opacity(station) * local.seen;
    let mut note = |fault: Metric, offset: Option<DVec3>| {
        let size = offset.map_or(f64::INFINITY, |offset| local.project(offset).length());
        faults.note_if_larger(fault, size * weight, station.centre, || {
            // The nearest mesh may be a teleport away, but no more is missing than the station's own piece.
            let most = trail.piece_length(station) * local.scale;
            (size.min(most) - frames.stray_at(station.place.time) * local.scale) * weight
        });
    };
    if weight <= 0.0 {
        return;
    }
    note(Metric::PathErrorPx, nearest.map(|nearest| nearest.position - station.centre));
    // Nobody can tell where a tail should be, so that is only path error.
    if trail.life(station) <= *COUNTED_LIFE.end() {
        note(Metric::NotchPx, nearest.map(|nearest| nearest.past_an_end(&surface.links, station)));
    }
}

pub(super) fn from_mesh(scene: &Scene, frames: &Frames, faults: &mut Faults) {
    let Scene { trail, spine, .. } = scene;
    // A taper to one side moves the centreline off the path, and a blade's whole surface is compared anyway.
    if trail.ideal.taper_shift(0.0) != 0.0 {
        return;
    }
    let points = &trail.course().points[trail.course_points()];
    for node in spine.nodes.iter().filter(|node| node.weight > 0.0) {
        let (position, in_pixels) = (node.rung.position, node.local.scale * node.weight);
        let Some(tied) = node.on_ideal else { continue };
        let bound = tied.position.distance(position) * in_pixels;
        faults.note_if_larger(Metric::PathErrorPx, bound, position, || {
            let chords = points.array_windows().filter(|[from, to]| from.piece == to.piece);
            let on_screen = |point: DVec3| node.local.project(point - position).extend(0.0);
            let chords = chords.map(|ends| ends.map(|end| on_screen(end.position)));
            let distance = distance_to_chords(chords, DVec3::ZERO).min(on_screen(tied.position).length());
            distance * node.weight - frames.stray_at(tied.time) * in_pixels
        });
    }
}
