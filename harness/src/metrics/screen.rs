//! The view's camera at one moment, which projects a mesh onto the screen.

use glam::{DVec2, DVec3};
use trailbench_algorithms::Facing;

use super::Ideal;
use crate::mesh::{FlatMesh, FlatVertex, Triangles};
use crate::tape::Moment;

/// What is nearer than this fraction of the way to the camera's target is clipped.
const NEAR: f64 = 0.05;

/// The view's camera in one frame, in the coordinates that the algorithms get.
#[derive(Clone, Copy, Debug)]
pub struct GameCamera {
    /// What it looks at.
    pub target: DVec3,
    /// From the target to the camera.
    pub back: DVec3,
    /// If not, only the direction of `back` counts.
    pub is_in_perspective: bool,
    /// Pixels to a unit, at the target.
    pub scale: f64,
}

impl GameCamera {
    pub(crate) fn new(ideal: &Ideal, now: &Moment) -> Self {
        Self::looking_at(ideal, now, ideal.eye.target(now))
    }

    fn looking_at(ideal: &Ideal, now: &Moment, target: DVec3) -> Self {
        let eye = &ideal.eye;
        // A blade may swing right past the usual camera, which would make it far larger than its
        // `width_px`. A ribbon that does not turn to the camera needs no perspective.
        let is_parallel = !eye.is_game_camera() && !matches!(ideal.facing, Facing::Camera | Facing::Star);
        let seen = if is_parallel && !eye.moves() { now.carry.shifts } else { target };
        let to_eye = (!ideal.is_flat || eye.is_logged()).then(|| eye.at(now) - seen);
        Self {
            target,
            back: to_eye.unwrap_or(ideal.now.plane_normal),
            is_in_perspective: to_eye.is_some() && !eye.is_orthographic && !is_parallel,
            scale: eye.scale(now, ideal.width),
        }
    }
}

/// Points are settled, so a jump moves nothing on it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Screen {
    target: DVec3,
    right: DVec3,
    up: DVec3,
    back: DVec3,
    /// One over the camera's distance; 0 without perspective.
    pub nearness: f64,
    /// Pixels to a unit, at the target.
    pub scale: f64,
    /// The unit of the points that the metrics give it.
    width: f64,
    half_size: DVec2,
}

/// How the screen shows the surroundings of one point.
#[derive(Clone, Copy, Debug)]
pub(super) struct Local {
    /// From the middle of the screen, in pixels.
    pub place: DVec2,
    /// Pixels to a width.
    pub scale: f64,
    /// 1, or 0 where the point is off the screen.
    pub seen: f64,
    /// A circle that faces the camera is stretched by this away from the middle of the screen.
    pub stretch: f64,
    axes: [DVec3; 2],
}

impl Local {
    /// A short vector in widths, in pixels.
    #[inline]
    pub(super) fn project(&self, vector: DVec3) -> DVec2 {
        DVec2::from(self.axes.map(|axis| axis.dot(vector)))
    }
}

impl Screen {
    /// The view's camera in this frame.
    pub(crate) fn of_frame(ideal: &Ideal, now: &Moment) -> Self {
        Self::looking_at(ideal, now, ideal.eye.target(now))
    }

    /// The same, but a camera that does not move looks at the middle of the motion.
    pub(crate) fn steady(ideal: &Ideal, now: &Moment) -> Self {
        if ideal.eye.moves() {
            Self::of_frame(ideal, now)
        } else {
            Self::looking_at(ideal, &ideal.path.at(0.0), DVec3::ZERO)
        }
    }

    fn looking_at(ideal: &Ideal, now: &Moment, target: DVec3) -> Self {
        let camera = GameCamera::looking_at(ideal, now, target);
        let back = camera.back.normalize_or(DVec3::Z);
        let right = DVec3::Y.cross(back).normalize_or(DVec3::X);
        Self {
            target: target - now.carry.all,
            right,
            up: back.cross(right),
            back,
            nearness: if camera.is_in_perspective {
                camera.back.length().max(ideal.width).recip()
            } else {
                0.0
            },
            scale: camera.scale,
            width: ideal.width,
            half_size: 0.5 * ideal.eye.screen_size(),
        }
    }

    /// Whether it looks along this unit vector, near enough that a ribbon which faces that keeps its width.
    pub(super) fn looks_along(&self, normal: DVec3) -> bool {
        self.back.dot(normal).abs() > 0.999
    }

    /// Where a point is in the tape's units, and how much perspective enlarges it.
    #[inline]
    fn place(&self, point: DVec3) -> (DVec2, f64) {
        let point = point - self.target;
        let depth = 1.0 - point.dot(self.back) * self.nearness;
        let enlarged = if depth > NEAR { depth.recip() } else { f64::NAN };
        (DVec2::new(point.dot(self.right), point.dot(self.up)) * enlarged, enlarged)
    }

    /// A point from the target: to the right, up, and towards the camera.
    pub(crate) fn in_view(&self, point: DVec3) -> DVec3 {
        DVec3::from([self.right, self.up, self.back].map(|axis| axis.dot(point - self.target)))
    }

    /// A point in widths, in pixels. It is not finite behind the camera.
    #[inline]
    pub(crate) fn pixels(&self, point: DVec3) -> DVec2 {
        self.place(point * self.width).0 * self.scale
    }

    #[inline(always)]
    pub(super) fn at(&self, point: DVec3) -> Local {
        let (place, enlarged) = self.place(point * self.width);
        let scale = enlarged * self.scale * self.width;
        let slope = place * self.nearness;
        let place = place * self.scale;
        Local {
            place,
            scale,
            seen: f64::from(u8::from(place.abs().cmple(self.half_size).all())),
            stretch: if self.nearness > 0.0 { (1.0 + slope.length_squared()).sqrt() } else { 1.0 },
            axes: [(self.right + self.back * slope.x) * scale, (self.up + self.back * slope.y) * scale],
        }
    }

    pub(crate) fn vertex(&self, point: DVec3, uv: DVec2, q: f64) -> FlatVertex {
        let (place, enlarged) = self.place(point);
        FlatVertex { place, uv, weight: q * enlarged, along: 0.0 }
    }

    /// `carried` is how far jumps have moved the mesh.
    pub(crate) fn project(&self, triangles: &Triangles, carried: DVec3, flat: &mut FlatMesh) {
        let vertex = |index: usize| {
            let q = triangles.q.get(index).copied().unwrap_or(1.0);
            self.vertex(triangles.positions[index] - carried, triangles.uvs[index], q)
        };
        flat.vertices.clear();
        flat.vertices.extend((0..triangles.positions.len()).map(vertex));
        flat.indices.clone_from(&triangles.indices);
    }
}
