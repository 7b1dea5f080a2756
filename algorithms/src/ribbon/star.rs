//! Three planes through the centreline, 60° apart.

use std::f32::consts::PI;

use glam::Vec3A;

use super::{CREASE_COSINE, Strip, Vertex};
use crate::centreline::Rung;

pub(super) const PLANES: usize = 3;
const BETWEEN_PLANES: f32 = PI / PLANES as f32;

pub(super) fn lay<V: Vertex>(piece: &[Rung], strip: &mut Strip<'_, '_, V>) {
    let ribbon = strip.ribbon();
    for plane in 0..PLANES {
        let mut last: Option<Vec3A> = None;
        let mut ends = None;
        for joint in ribbon.joints(piece) {
            let incoming = joint.incoming.normalize_or_zero();
            let outgoing = joint.outgoing.normalize_or_zero();
            let cosine = incoming.dot(outgoing);
            let is_hairpin = cosine < CREASE_COSINE;
            let along = if is_hairpin { incoming } else { joint.along() };
            // A star is turned by its own direction alone, so it holds still while the head moves
            // on. Each plane then runs to the nearest of the next star's, and so hardly twists.
            let first = ribbon.plane_normal.cross(along).normalize_or(along.any_orthonormal_vector());
            let second = along.cross(first);
            let turns = last.map_or(plane as f32, |last| {
                (last.dot(second).atan2(last.dot(first)) / BETWEEN_PLANES).round()
            });
            let (sin, cos) = (turns * BETWEEN_PLANES).sin_cos();
            let mut across = *last.insert(first * cos + second * sin);
            if !is_hairpin && incoming != Vec3A::ZERO && outgoing != Vec3A::ZERO {
                let inwards = (outgoing - incoming).normalize_or_zero();
                across += inwards * across.dot(inwards) * ((2.0 / (1.0 + cosine)).sqrt() - 1.0);
            }
            joint.rungs.iter().for_each(|rung| strip.lay(rung, across, [along; 2], rung.joined));
            ends.get_or_insert([(across, along); 2])[1] = (across, along);
        }
        if let Some(ends) = ends {
            strip.cap_ends(piece, ends);
        }
    }
}
