//! Lays a stretch flat, as it is seen: which way is across each of its segments, and how far each joint turns.

use glam::{Vec2, Vec3, Vec3A};

use super::{Joiner, Station};
use crate::centreline::Rung;
use crate::ribbon::strip::Frame;
use crate::ribbon::{Beyond, COINCIDENT, END_ON, Joint, Ribbon, Strip, Vertex};
use crate::settings::Facing;

/// A position may be off by this fraction of its size. That blurs the direction of a short segment,
/// which then counts as end-on at a greater squared sine, up to the second figure.
const ROUNDING: f32 = 1e-6;
pub(in crate::ribbon) const BLURRED_END_ON: f32 = 0.01;

/// Gives the joiner a station for each rung, or none if the stretch has no length.
#[inline]
pub(super) fn flatten<V: Vertex>(
    piece: &[Rung],
    beyond: Beyond,
    camera: Vec3,
    joiner: &mut Joiner,
    strip: &Strip<'_, '_, V>,
) {
    let ribbon = strip.ribbon();
    let reach = [&piece[0], &piece[piece.len() - 1]].map(|end| end.sample.position.abs().max_element());
    let view = View { ribbon, camera, blur: (ROUNDING * reach[0].max(reach[1]) / ribbon.width).powi(2) };
    let mut last_side = None;
    joiner.stations.clear();
    for joint in ribbon.joints_within(piece, beyond) {
        let [before, after] =
            view.sides(&joint).unwrap_or_else(|| [last_side.unwrap_or_else(|| view.first_side(piece)); 2]);
        let normal = view.towards(&joint).normalize_or_zero();
        let frame =
            Frame { side: after, forward: after.cross(normal), legs: [joint.incoming, joint.outgoing] };
        let turn = Vec2::new(before.dot(after), before.dot(frame.forward));
        if let [rung] = joint.rungs {
            joiner.stations.push(Station::new(
                frame,
                turn,
                joint.outgoing.dot(frame.forward),
                strip.radius_at(rung),
            ));
        } else {
            let inward = Frame { side: before, forward: before.cross(normal), ..frame };
            share_joint(&joint, [inward, frame], turn, joiner, strip);
        }
        last_side = Some(after);
    }
}

/// The stations of several samples that lie in one place, between the frames of its two legs.
#[cold]
fn share_joint<V: Vertex>(
    joint: &Joint<'_>,
    [inward, onward]: [Frame; 2],
    mut turn: Vec2,
    joiner: &mut Joiner,
    strip: &Strip<'_, '_, V>,
) {
    let offset_of = |rung: &Rung| strip.ribbon().offset_in_widths(joint.centre(), rung.sample.position);
    // Where the emitter rested, the turn is as old as its arrival.
    let resting = joint.rungs[1..].iter().take_while(|rung| offset_of(rung).length() <= COINCIDENT).count();
    let (younger, rungs) = joint.rungs.split_at(resting);
    joiner
        .stations
        .extend(younger.iter().map(|rung| Station::new(inward, Vec2::X, 0.0, strip.radius_at(rung))));
    let mut reached = 0.0;
    for (index, rung) in rungs.iter().enumerate() {
        let length =
            (rungs.get(index + 1).map_or(joint.outgoing, offset_of).dot(onward.forward) - reached).max(0.0);
        reached += length;
        joiner.stations.push(Station::new(onward, turn, length, strip.radius_at(rung)));
        turn = Vec2::X;
    }
}

struct View<'a> {
    ribbon: &'a Ribbon,
    camera: Vec3,
    /// The square of the rounding in a position, in widths.
    blur: f32,
}

impl View<'_> {
    #[inline(always)]
    fn towards(&self, joint: &Joint<'_>) -> Vec3A {
        match self.ribbon.facing {
            Facing::Camera => self.ribbon.offset_in_widths(joint.centre(), self.camera),
            Facing::Ground => joint.rungs[0].across.into(),
            _ => self.ribbon.plane_normal,
        }
    }

    /// The sides of the segments before and after a joint, unless both point at the camera.
    #[inline(always)]
    fn sides(&self, joint: &Joint<'_>) -> Option<[Vec3A; 2]> {
        let view = self.towards(joint);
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
