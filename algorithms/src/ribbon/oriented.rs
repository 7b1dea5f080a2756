//! A ribbon that lies as the emitter was turned when it passed, with no mitre.

use glam::Vec3A;

use super::strip::{Frame, Texturing};
use super::{COINCIDENT, Output, Ribbon, Strip, Vertex};
use crate::centreline::{Polyline, Rung};

/// A blade's stillest point is a hub if it is within this fraction of the way from the middle to an end,
/// and moves by less than the second fraction of what the ends do.
const MAX_HUB: f32 = 0.5;
const MAX_HUB_DRIFT: f32 = 0.1;

pub(super) fn lay<V: Vertex>(piece: &[Rung], strip: &mut Strip<'_, '_, V>) {
    let mut ends = None;
    for joint in strip.ribbon().joints(piece) {
        for rung in joint.rungs {
            strip.lay(rung, rung.across.into(), [joint.incoming, joint.outgoing], rung.joined);
            ends.get_or_insert([(rung.across, joint.along()); 2])[1] = (rung.across, joint.along());
        }
    }
    if let Some(ends) = ends {
        strip.cap_ends(piece, ends.map(|(side, along)| Frame::square_to(side.into(), along)));
    }
}

/// Each piece is a stroke of its own, with the whole of a texture or a curve that is stretched.
pub(super) fn lay_blades<V: Vertex>(ribbon: &Ribbon, path: &mut Polyline, output: &mut Output<V>) {
    for piece in path.rungs.chunk_by_mut(|_, next| next.joined) {
        let [start, end] = [piece[0].distance, piece[piece.len() - 1].distance];
        let texturing = Texturing { start, ..Texturing::new(ribbon, end - start, path.odometer) };
        let mut strip = Strip::new(texturing, output);
        for rung in piece.iter_mut().filter(|_| ribbon.taper_to != 0.0) {
            rung.sample.position += rung.across * (ribbon.taper_to * (1.0 - 2.0 * strip.radius_at(rung)));
        }
        lay_blade(piece, &mut strip);
    }
}

/// Unlike the other shapes, a blade draws where its middle stands still.
fn lay_blade<V: Vertex>(piece: &[Rung], strip: &mut Strip<'_, '_, V>) {
    let ribbon = strip.ribbon();
    let sweep = |from: &Rung, to: &Rung| {
        let moved = ribbon.offset_in_widths(from.sample.position, to.sample.position);
        let turned = ribbon.offset_in_widths(from.across, to.across);
        [moved, turned].into_iter().find(|offset| offset.length() > COINCIDENT).map(Vec3A::normalize_or_zero)
    };
    let Some(mut along) = piece.iter().find_map(|rung| sweep(&piece[0], rung)) else { return };
    for (index, rung) in piece.iter().enumerate() {
        let [newer, older] =
            [index.saturating_sub(1), index + 1].map(|other| piece.get(other).unwrap_or(rung));
        if V::READS_EXTRAS {
            along = (sweep(newer, rung).unwrap_or_default() + sweep(rung, older).unwrap_or_default())
                .normalize_or(along);
        }
        let across = Vec3A::from(rung.across) * ribbon.inv_width;
        let Some((offset, v)) = hub(newer, rung, strip).filter(|_| !ribbon.is_projective) else {
            strip.lay(rung, across, [along; 2], rung.joined);
            continue;
        };
        // One quad would be a bow tie, whose two triangles lie over each other.
        let frame = Frame::square_to(across.normalize_or_zero(), along);
        let [hub, _] = [(); 2].map(|()| strip.vertex(&newer.lerp(rung, 0.5), frame, offset, v));
        strip.lay(rung, across, [along; 2], false);
        strip.triangle([hub - 2, hub + 2, hub]);
        strip.triangle([hub - 1, hub + 1, hub + 3]);
    }
}

/// If a blade turned about a point of its own between two rungs: where that is from their middle, and its `v`.
#[inline(always)]
fn hub<V: Vertex>(from: &Rung, to: &Rung, strip: &Strip<'_, '_, V>) -> Option<(Vec3A, f32)> {
    let ribbon = strip.ribbon();
    let [start, end] =
        [from, to].map(|rung| Vec3A::from(rung.across) * (ribbon.inv_width * strip.radius_at(rung)));
    let moved = ribbon.offset_in_widths(from.sample.position, to.sample.position);
    let turned = end - start;
    // From -1 at the base to 1 at the tip.
    let stillest = Some(-moved.dot(turned))
        .filter(|along| along.abs() < MAX_HUB * turned.length_squared())?
        / turned.length_squared();
    let is_hub = (moved + turned * stillest).length() < MAX_HUB_DRIFT * turned.length();
    is_hub.then(|| (start.midpoint(end) * stillest, 0.5 + 0.5 * stillest))
}
