//! The plane in which a flat motion lies.

use std::str::FromStr;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::Tape;
use crate::support::Error;
use crate::support::error::quoted;

/// A motion is flat if it is no thicker than this, in auto widths.
const MAX_THICKNESS: f64 = 0.02;

/// The plane in which a tape's ribbons lie, unless `facing` says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Plane {
    /// `xy`.
    Xy,
    /// `xz`.
    Xz,
    /// `yz`.
    Yz,
    /// `none`: they face a camera.
    None,
}

impl Plane {
    /// Each normal is its first axis crossed with its second, so that a motion is never mirrored.
    const ALL: [(Self, &str, Option<DVec3>); 4] = [
        (Self::Xy, "xy", Some(DVec3::Z)),
        (Self::Xz, "xz", Some(DVec3::NEG_Y)),
        (Self::Yz, "yz", Some(DVec3::X)),
        (Self::None, "none", None),
    ];
}

impl FromStr for Plane {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().find(|(_, name, _)| name.eq_ignore_ascii_case(text.trim()));
        found
            .map(|(plane, ..)| *plane)
            .ok_or_else(|| error!("a plane must be one of xy, xz, yz, none, not {}", quoted(text)))
    }
}

impl Tape {
    /// Takes the plane that is given, or else finds one.
    pub(crate) fn set_plane(&mut self, given: Option<Plane>) {
        let given = Plane::ALL.iter().find(|(plane, ..)| Some(*plane) == given);
        self.normal = given.map_or_else(|| self.find_normal(), |(.., normal)| *normal);
        let named = Plane::ALL.iter().find(|(.., normal)| *normal == self.normal);
        self.reading.choices.insert("plane", named.map_or("tilted", |(_, name, _)| name).to_owned());
    }

    fn find_normal(&self) -> Option<DVec3> {
        let width = self.default_width();
        let mut axes = Plane::ALL.iter().filter_map(|(.., normal)| *normal);
        let along_an_axis = axes.find(|normal| self.extent.dot(normal.abs()) <= MAX_THICKNESS * width);
        // Under a game's own camera, a flat path in another plane than XY is one over the ground of a 3D world.
        if self.stage.camera_path.is_some() {
            return along_an_axis.filter(|normal| *normal == DVec3::Z);
        }
        along_an_axis.or_else(|| self.tilted_normal(width))
    }

    fn tilted_normal(&self, width: f64) -> Option<DVec3> {
        let points = || self.knots.iter().map(|knot| knot.unshifted(&self.carries) - self.knots[0].settled);
        let longest = |a: &DVec3, b: &DVec3| a.length_squared().total_cmp(&b.length_squared());
        let along = points().max_by(longest)?.try_normalize()?;
        // A straight line lies in many planes, and any three points lie in one.
        let across = points().map(|point| along.cross(point)).max_by(longest)?;
        let normal = (across.length() > width && self.knots.len() > 3).then(|| across.normalize())?;
        let depths = || points().map(|point| point.dot(normal));
        let thickness = depths().fold(0.0, f64::max) - depths().fold(0.0, f64::min);
        (thickness <= MAX_THICKNESS * width).then(|| normal * normal.z.signum())
    }
}
