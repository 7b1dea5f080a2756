//! A ribbon that faces the camera, or lies in a plane.
//!
//! Joints are mitred, so the ribbon keeps its width round a bend. Past 120° a mitre would grow
//! into a spike, so there the ribbon is creased like paper instead: both legs end on one edge,
//! each with its own pair of vertices, which keeps the texture the same way up on both.

use glam::{Vec3, Vec3A};

use super::{CREASE_COSINE, Joint, Ribbon, Strip, Vertex};
use crate::centreline::Rung;
use crate::settings::Facing;

/// Below this squared sine, a direction points at the camera and gives no side.
pub(super) const END_ON: f32 = 1e-8;
/// A position may be off by this fraction of its size. That blurs the direction of a short segment,
/// which then counts as end-on at a greater squared sine, up to the second figure.
const ROUNDING: f32 = 1e-6;
pub(super) const BLURRED_END_ON: f32 = 0.01;

#[inline]
pub(super) fn lay<V: Vertex>(ribbon: &Ribbon, piece: &[Rung], camera: Vec3, strip: &mut Strip<'_, '_, V>) {
    let reach = [&piece[0], &piece[piece.len() - 1]].map(|end| end.sample.position.abs().max_element());
    let view = View { ribbon, camera, blur: (ROUNDING * reach[0].max(reach[1]) / ribbon.width).powi(2) };
    let mut last_side = None;
    for joint in ribbon.joints(piece) {
        let [before, after] =
            view.sides(&joint).unwrap_or_else(|| [last_side.unwrap_or_else(|| view.first_side(piece)); 2]);
        let cosine = before.dot(after);
        let flip = if cosine < CREASE_COSINE { -1.0 } else { 1.0 };
        let to_edge = (before + flip * after) * (0.5 * ribbon.width / (1.0 + flip * cosine));
        for rung in joint.rungs {
            strip.lay(rung, to_edge, if flip < 0.0 { joint.incoming } else { joint.along() }, rung.joined);
        }
        if flip < 0.0 {
            strip.lay(&joint.rungs[joint.rungs.len() - 1], -to_edge, joint.outgoing, false);
        }
        last_side = Some(after);
    }
}

struct View<'a> {
    ribbon: &'a Ribbon,
    camera: Vec3,
    /// The square of the rounding in a position, in widths.
    blur: f32,
}

impl View<'_> {
    /// The sides of the segments before and after a joint, unless both point at the camera.
    #[inline(always)]
    fn sides(&self, joint: &Joint<'_>) -> Option<[Vec3A; 2]> {
        let ribbon = self.ribbon;
        let view = if ribbon.facing == Facing::Camera {
            ribbon.offset_in_widths(joint.centre(), self.camera)
        } else {
            ribbon.plane_normal
        };
        match (self.side(joint.incoming, view), self.side(joint.outgoing, view)) {
            (Some(before), Some(after)) => Some([before, after]),
            (before, after) => before.or(after).map(|only| [only; 2]),
        }
    }

    /// The unit vector across a ribbon that runs along `direction` and faces `view`.
    #[inline(always)]
    fn side(&self, direction: Vec3A, view: Vec3A) -> Option<Vec3A> {
        let across = view.cross(direction);
        let squared = across.length_squared();
        let length = direction.length_squared();
        let clear = END_ON * length;
        let blurred = BLURRED_END_ON * length;
        let end_on = clear + if self.blur < blurred { self.blur } else { blurred };
        // The 1 is for a joint right at the camera, where the way to that is rounding noise too.
        let min = end_on * (view.length_squared() + 1.0) + f32::MIN_POSITIVE;
        (squared > min && squared.is_finite()).then(|| across / squared.sqrt())
    }

    /// A side for a head that points at the camera: the first that the piece has further on, so
    /// that it does not twist. With none, one that goes by the trail alone, and so does not flip
    /// as the trail passes through the camera.
    #[cold]
    fn first_side(&self, piece: &[Rung]) -> Vec3A {
        if let Some([before, _]) = self.ribbon.joints(piece).find_map(|joint| self.sides(&joint)) {
            return before;
        }
        let along =
            self.ribbon.offset_in_widths(piece[0].sample.position, piece[piece.len() - 1].sample.position);
        // The answer must jump at some direction of flight. This is none of the usual ones.
        Vec3A::new(0.31, 0.83, 0.46).cross(along).normalize_or(Vec3A::X)
    }
}
