//! The scale and the mirror of a joint or a node, which a blade on it takes on.

use glam::{DMat3, DQuat, DVec3, Mat3};
use trailbench_algorithms::{Facing, Settings};

use super::{Moment, Rows, Tape};
use crate::support::Error;

/// A scale that is nearer to 1 than this is rounding.
const ROUNDING: f64 = 1e-4;

/// The rotation that keeps the X axis and the XY plane, and the scale, shear and mirror that come before it.
pub(super) fn rotation_and_scale(pose: DMat3) -> Option<(DQuat, DMat3)> {
    let x = pose.x_axis.try_normalize()?;
    let z = x.cross(pose.y_axis).try_normalize()?;
    let rotation = DMat3::from_cols(x, z.cross(x), z);
    Some((DQuat::from_mat3(&rotation), rotation.transpose() * pose))
}

/// The largest scale of all rows, and each row's as a stretch of that, unless all are the same.
/// A recording's are stretches already.
pub(super) fn scales(rows: &Rows, is_recording: bool) -> (Option<DMat3>, Vec<Mat3>) {
    let size = |scale: &Mat3| scale.to_cols_array().iter().map(|part| part * part).sum::<f32>();
    let largest = rows.iter().filter_map(|row| row.scale).max_by(|a, b| size(a).total_cmp(&size(b)));
    let largest = largest.map(|own| if is_recording { Mat3::IDENTITY } else { own });
    let inverse = largest.map(|largest| largest.inverse()).filter(Mat3::is_finite);
    let stretches = || rows.iter().map(|row| Some(row.scale? * inverse?)).map(Option::unwrap_or_default);
    let is_rigid = stretches().all(|stretch| stretch.abs_diff_eq(Mat3::IDENTITY, ROUNDING as f32));
    (largest.map(|largest| largest.as_dmat3()), if is_rigid { Vec::new() } else { stretches().collect() })
}

impl Tape {
    /// How a blade has grown, shrunk or been mirrored, on a tape where that changes.
    pub(crate) fn stretch_at(&self, now: &Moment) -> Option<DMat3> {
        let from = self.stretches.get(now.sample)?.as_dmat3();
        let towards = |t: f64| from + (self.stretches[now.sample + 1].as_dmat3() - from) * t;
        Some(self.fraction_of_step(now).map_or(from, towards))
    }

    /// From the emitter to a point that is fixed in its own axes.
    pub(crate) fn offset_of(&self, point: DVec3, now: &Moment) -> DVec3 {
        self.orientation(now) * self.stretch_at(now).map_or(point, |stretch| stretch * point)
    }

    /// Takes a blade from the node's own units into the world's. A recording's blade is there already.
    pub(crate) fn scale_blade(&self, settings: &mut Settings) -> Result<(), Error> {
        let applies = |scale: &DMat3| {
            settings.facing() == Facing::Blade
                && self.stage.recorded.is_none()
                && !scale.abs_diff_eq(DMat3::IDENTITY, ROUNDING)
        };
        let Some(scale) = self.stage.scale.filter(applies) else { return Ok(()) };
        // A key of a curve over time, or the whole value. Words such as `auto` stay.
        let scaled = |key: &str| {
            let (vector, time) = key.split_at(key.find('@').unwrap_or(key.len()));
            let parts: Vec<f64> = vector.split(',').filter_map(|part| part.parse().ok()).collect();
            let [x, y, z] = parts[..] else { return key.to_owned() };
            let [x, y, z] = (scale * DVec3::new(x, y, z)).as_vec3().to_array();
            format!("{x},{y},{z}{time}")
        };
        for end in [&Settings::BLADE_BASE, &Settings::BLADE_TIP] {
            let keys: Vec<String> = settings.value(end).to_string().split('/').map(scaled).collect();
            settings.set(end, keys.join("/")).map_err(|error| Error::from(error).in_file(&self.name))?;
        }
        Ok(())
    }

    /// What keeps a blade from following this tape, if these settings have one. It is not part of the stable API.
    #[doc(hidden)]
    pub fn blade_warning(&self, settings: &Settings) -> Option<String> {
        (settings.facing() == Facing::Blade && self.orientations.is_empty()).then(|| {
            "it has no orientation, so the blade is held across the motion in the XY plane; log qx, qy, qz and qw, or give --blade BASE,TIP".to_owned()
        })
    }
}
