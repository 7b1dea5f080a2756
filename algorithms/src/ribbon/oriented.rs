//! A ribbon that lies as the emitter was turned when it passed, with no mitre.

use glam::Vec3;

use super::{Ribbon, Strip, Vertex};
use crate::centreline::Rung;
use crate::settings::Facing;

/// The direction across the ribbon, where the emitter had travelled so far.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pose {
    pub odometer: f64,
    /// A unit vector, or a blade from base to tip.
    pub across: Vec3,
    pub age: f32,
}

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

/// The direction across the ribbon where the emitter had travelled so far.
fn across_at(poses: &[Pose], odometer: f64) -> Vec3 {
    let reached = poses.partition_point(|pose| pose.odometer > odometer);
    match (reached.checked_sub(1).map(|newer| poses[newer]), poses.get(reached)) {
        (Some(newer), Some(older)) => {
            let fraction = ((odometer - older.odometer) / (newer.odometer - older.odometer)) as f32;
            let length = older.across.length() + (newer.across.length() - older.across.length()) * fraction;
            older
                .across
                .lerp(newer.across, fraction)
                .try_normalize()
                .map_or(newer.across, |direction| direction * length)
        }
        (newer, older) => newer.or(older.copied()).unwrap_or_default().across,
    }
}
