//! A ribbon that lies as the emitter was turned when it passed, with no mitre.

use super::{Ribbon, Strip};
use crate::path::Rung;
use crate::poses::{Pose, across_at};
use crate::{Facing, Vertex};

pub(super) fn lay<V: Vertex>(
    ribbon: &Ribbon,
    piece: &[Rung],
    poses: &[Pose],
    odometer: f64,
    strip: &mut Strip<'_, '_, V>,
) {
    let half = if ribbon.facing == Facing::Blade { 0.5 } else { 0.5 * ribbon.width };
    for joint in ribbon.joints(piece) {
        for rung in joint.rungs {
            let across = across_at(poses, odometer - f64::from(rung.sample.behind));
            strip.lay(rung, (across * half).into(), joint.along(), rung.joined);
        }
    }
}
