//! A blade's ribbon, which lies between its base and its tip.

use glam::Vec3A;

use super::edges::Edges;
use super::strip::Frame;
use super::{COINCIDENT, Strip, Vertex};
use crate::centreline::Rung;

/// A blade's stillest point is a hub if it is within this fraction of the way from the middle to an end,
/// and moves by less than the second fraction of what the ends do.
const MAX_HUB: f32 = 0.5;
const MAX_HUB_DRIFT: f32 = 0.1;

/// Moves each rung's middle towards what the blade narrows to.
#[inline(always)]
pub(super) fn taper<V: Vertex>(piece: &mut [Rung], strip: &Strip<'_, '_, V>) {
    let taper_to = strip.ribbon().taper_to;
    for rung in piece.iter_mut().filter(|_| taper_to != 0.0) {
        rung.sample.position += rung.across * (taper_to * (1.0 - 2.0 * strip.radius_at(rung)));
    }
}

/// Unlike the other shapes, a blade draws where its middle stands still.
#[inline(always)]
pub(super) fn lay_blade<V: Vertex>(piece: &[Rung], edges: &Edges, strip: &mut Strip<'_, '_, V>) {
    let ribbon = strip.ribbon();
    let sweep = |from: &Rung, to: &Rung| {
        let moved = ribbon.offset_in_widths(from.sample.position, to.sample.position);
        let turned = ribbon.offset_in_widths(from.across, to.across);
        [moved, turned].into_iter().find(|offset| offset.length() > COINCIDENT).map(Vec3A::normalize_or_zero)
    };
    let Some(first) = piece.iter().find_map(|rung| sweep(&piece[0], rung)) else { return };
    let along = |index: usize| {
        let rung = &piece[index];
        let [newer, older] = [index.wrapping_sub(1), index + 1].map(|other| piece.get(other).unwrap_or(rung));
        let along = sweep(newer, rung).unwrap_or_default() + sweep(rung, older).unwrap_or_default();
        along.normalize_or(first)
    };
    let mut start = 0;
    for (index, [newer, rung]) in (1..).zip(piece.array_windows()).filter(|_| !ribbon.is_projective) {
        let Some((offset, v)) =
            hub(rung.place() - newer.place(), [index - 1, index].map(|end| edges.to_edge(end)))
        else {
            continue;
        };
        // One quad would be a bow tie, whose two triangles lie over each other.
        strip.lay_run(piece, edges, std::mem::replace(&mut start, index)..index, None, along);
        let frame = Frame::square_to(edges.to_edge(index).normalize_or_zero(), along(index));
        let [hub, _] =
            [(); 2].map(|()| strip.vertex(&newer.lerp(rung, 0.5), frame, offset * ribbon.inv_width, v));
        strip.triangle([hub - 2, hub + 2, hub]);
        strip.triangle([hub - 1, hub + 1, hub + 3]);
    }
    strip.lay_run(piece, edges, start..piece.len(), None, along);
}

/// If a blade turned about a point of its own while its middle `moved`, between two offsets to its tip: where that is from their middle, and its `v`.
#[inline(always)]
fn hub(moved: Vec3A, [start, end]: [Vec3A; 2]) -> Option<(Vec3A, f32)> {
    let turned = end - start;
    // From -1 at the base to 1 at the tip.
    let stillest = Some(-moved.dot(turned))
        .filter(|along| along.abs() < MAX_HUB * turned.length_squared())?
        / turned.length_squared();
    let is_hub = (moved + turned * stillest).length() < MAX_HUB_DRIFT * turned.length();
    is_hub.then(|| (start.midpoint(end) * stillest, 0.5 + 0.5 * stillest))
}
