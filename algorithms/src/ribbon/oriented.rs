//! A ribbon that lies as the emitter was turned when it passed, with no mitre.

use glam::Vec3A;

use super::strip::{Frame, Texturing};
use super::{COINCIDENT, Output, Ribbon, Strip, Vertex};
use crate::centreline::{Centreline, Rung};

/// A blade's stillest point is a hub if it is within this fraction of the way from the middle to an end,
/// and moves by less than the second fraction of what the ends do.
const MAX_HUB: f32 = 0.5;
const MAX_HUB_DRIFT: f32 = 0.1;

pub(super) fn lay<V: Vertex>(piece: &[Rung], strip: &mut Strip<'_, '_, V>) {
    let ribbon = strip.ribbon();
    let mut joints = ribbon.joints(piece).map(|joint| joint.along());
    let Some(head) = joints.next() else { return };
    let side = |index: usize| Vec3A::from(piece[index].across);
    strip.lay_run(piece, 0..piece.len(), None, |index| (side(index), ribbon.along(piece, index).normalize_or(head)));
    if ribbon.has_round_caps {
        strip.cap_ends(piece, [(side(0), head), (side(piece.len() - 1), joints.last().unwrap_or(head))]);
    }
}

/// Each piece is a stroke of its own, with the whole of a texture or a curve that is stretched.
#[inline(always)]
pub(super) fn lay_blades<V: Vertex>(ribbon: &Ribbon, line: &mut Centreline, output: &mut Output<V>) {
    for stroke in 0..line.pieces.len() {
        let (range, odometer) = (line.pieces[stroke].clone(), line.odometer);
        let piece = &mut line.rungs_mut()[range];
        let texturing = Texturing::new(ribbon, piece[0].distance..piece[piece.len() - 1].distance, odometer);
        let mut strip = Strip::new(texturing, output);
        for rung in piece.iter_mut().filter(|_| ribbon.taper_to != 0.0) {
            rung.sample.position += rung.across * (ribbon.taper_to * (1.0 - 2.0 * strip.radius_at(rung)));
        }
        lay_blade(piece, &mut strip);
    }
}

/// Unlike the other shapes, a blade draws where its middle stands still.
#[inline(always)]
fn lay_blade<V: Vertex>(piece: &[Rung], strip: &mut Strip<'_, '_, V>) {
    let ribbon = strip.ribbon();
    let sweep = |from: &Rung, to: &Rung| {
        let moved = ribbon.offset_in_widths(from.sample.position, to.sample.position);
        let turned = ribbon.offset_in_widths(from.across, to.across);
        [moved, turned].into_iter().find(|offset| offset.length() > COINCIDENT).map(Vec3A::normalize_or_zero)
    };
    let Some(first) = piece.iter().find_map(|rung| sweep(&piece[0], rung)) else { return };
    let lie = |index: usize| {
        let rung = &piece[index];
        let [newer, older] = [index.wrapping_sub(1), index + 1].map(|other| piece.get(other).unwrap_or(rung));
        let along = sweep(newer, rung).unwrap_or_default() + sweep(rung, older).unwrap_or_default();
        (Vec3A::from(rung.across) * ribbon.inv_width, along.normalize_or(first))
    };
    let mut start = 0;
    for (index, [newer, rung]) in (1..).zip(piece.array_windows()).filter(|_| !ribbon.is_projective) {
        let Some((offset, v)) = hub(newer, rung, strip) else { continue };
        // One quad would be a bow tie, whose two triangles lie over each other.
        strip.lay_run(piece, std::mem::replace(&mut start, index)..index, None, lie);
        let (across, along) = lie(index);
        let frame = Frame::square_to(across.normalize_or_zero(), along);
        let [hub, _] = [(); 2].map(|()| strip.vertex(&newer.lerp(rung, 0.5), frame, offset, v));
        strip.triangle([hub - 2, hub + 2, hub]);
        strip.triangle([hub - 1, hub + 1, hub + 3]);
    }
    strip.lay_run(piece, start..piece.len(), None, lie);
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
