//! Plain mitres, as the shader of a streamed trail draws them: each sample by itself, with one pair of vertices.
//!
//! Where nothing folds they are the usual mitres. On the inside of a tight turn their rungs cross.

use glam::{Vec3, Vec3A};

use super::strip::Frame;
use super::{COINCIDENT, CREASE_COSINE, END_ON, Strip, Vertex, between};
use crate::centreline::Rung;

/// Returns the first vertex of its last pair.
pub(super) fn lay<V: Vertex>(piece: &[Rung], camera: Vec3, strip: &mut Strip<'_, '_, V>) -> u32 {
    let ribbon = strip.ribbon();
    let mut ends = None;
    for (index, rung) in piece.iter().enumerate() {
        let towards = |other: &Rung| ribbon.offset_in_widths(rung.sample.position, other.sample.position);
        let is_clear = |leg: &Vec3A| leg.length_squared() > COINCIDENT * COINCIDENT;
        let incoming = -piece[..index].iter().rev().map(towards).find(is_clear).unwrap_or_default();
        let outgoing = piece[index + 1..].iter().map(towards).find(is_clear).unwrap_or_default();
        if index == 0 && outgoing == Vec3A::ZERO {
            return 0;
        }
        let view = ribbon.faces(rung, camera);
        let across = mitre([incoming, outgoing].map(|leg| side(view, leg)));
        strip.lay(rung, across, [incoming, outgoing], rung.joined);
        let end = (across, between([incoming, outgoing]));
        ends.get_or_insert([end; 2])[1] = end;
    }
    let [vertices, _] = strip.written();
    if let Some(ends) = ends {
        strip.cap_ends(piece, ends.map(|(side, along)| Frame::square_to(side, along)));
    }
    vertices.saturating_sub(2) as u32
}

/// The unit vector across a leg, or zero if there is no leg or it points at the camera.
fn side(view: Vec3A, leg: Vec3A) -> Vec3A {
    let across = view.normalize_or_zero().cross(leg.normalize_or_zero());
    if across.length_squared() > END_ON { across.normalize() } else { Vec3A::ZERO }
}

/// With one side missing, this is the other. Past the sharpest turn that is mitred, it gets shorter again.
fn mitre([before, after]: [Vec3A; 2]) -> Vec3A {
    (before + after) / (1.0 + before.dot(after).max(CREASE_COSINE))
}
