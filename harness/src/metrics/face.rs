//! One triangle: its nearest point to a probe, and the texture there.

use glam::{DVec2, DVec3};

use super::ideal::Viewer;

/// Twice the area, in square widths, below which a triangle draws nothing.
const NO_AREA: f64 = 1e-12;
/// Twice the area below which a triangle's winding may be rounding noise.
const SLIVER_AREA: f64 = 1e-4;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Point {
    pub position: DVec3,
    pub uv: DVec2,
    pub q: f64,
}

impl Point {
    pub(super) fn is_finite(&self) -> bool {
        self.position.is_finite() && self.uv.is_finite() && self.q.is_finite()
    }

    /// The point a share `t` of the way to `other`, with its projective texture coordinates.
    pub(super) fn lerp(&self, other: &Self, t: f64) -> Self {
        let q = self.q + (other.q - self.q) * t;
        let uv = self.uv + (other.uv - self.uv) * (t * other.q / q);
        Self { position: self.position + (other.position - self.position) * t, uv, q }
    }
}

/// The point of a triangle nearest to a probe.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    pub distance_squared: f64,
    pub uv: DVec2,
    /// How wide a ribbon with this triangle's `v` looks.
    pub width: f64,
    /// Whether the probe lies over the triangle, not beside it.
    pub is_inside: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Face {
    pub corners: [u32; 3],
    /// Twice the area.
    pub area: f64,
    /// Which way round the texture looks: 1 or -1, and 0 where that cannot be told.
    pub handedness: i8,
    width: f64,
    /// Dotted with an offset from the first corner, these give the other two corners' weights.
    to_weights: [DVec3; 2],
}

impl Face {
    pub(super) fn new(corners: [u32; 3], points: &[Point], viewer: Viewer) -> Self {
        let [a, b, c] = corners.map(|corner| &points[corner as usize]);
        let (ab, ac) = (b.position - a.position, c.position - a.position);
        let normal = ab.cross(ac);
        let view = viewer.seen_from(a.position);
        let seen_area = normal.dot(view);
        let uv_area = (b.uv - a.uv).perp_dot(c.uv - a.uv);
        let can_tell = seen_area.abs() > SLIVER_AREA && uv_area.abs() > 1e-9;

        // The width is one over the slope of `v`, as seen.
        let [va, vb, vc] = [a, b, c].map(|point| (point.uv.y - 0.5) * point.q);
        let slope = (ab * (vc - va) - ac * (vb - va)).cross(view).length() * 3.0 / (a.q + b.q + c.q);
        let per_area_squared = normal.length_squared().recip();
        Self {
            corners,
            area: normal.length(),
            handedness: if can_tell { (seen_area * uv_area).signum() as i8 } else { 0 },
            width: if slope > 0.0 { seen_area.abs() / slope } else { 0.0 },
            to_weights: [ac.cross(normal) * per_area_squared, normal.cross(ab) * per_area_squared],
        }
    }

    pub(super) fn has_area(&self) -> bool {
        self.area > NO_AREA
    }

    pub(super) fn nearest(&self, points: &[Point], probe: DVec3) -> Hit {
        let [a, b, c] = self.corners.map(|corner| &points[corner as usize]);
        let [wb, wc] = self.to_weights.map(|to_weight| to_weight.dot(probe - a.position));
        let wa = 1.0 - wb - wc;
        let hit = |position: DVec3, uv: DVec2, is_inside: bool| Hit {
            distance_squared: position.distance_squared(probe),
            uv,
            width: self.width,
            is_inside,
        };
        if wa.min(wb).min(wc) >= -1e-9 {
            let [qa, qb, qc] = [wa * a.q, wb * b.q, wc * c.q];
            let uv = (a.uv * qa + b.uv * qb + c.uv * qc) / (qa + qb + qc);
            return hit(a.position * wa + b.position * wb + c.position * wc, uv, true);
        }
        let mut best = Hit { distance_squared: f64::INFINITY, ..hit(a.position, a.uv, false) };
        // Only an edge that the probe lies beyond can hold the nearest point.
        for (_, from, to) in [(wa, b, c), (wb, c, a), (wc, a, b)].into_iter().filter(|edge| edge.0 < 0.0) {
            let edge = to.position - from.position;
            let point =
                from.lerp(to, ((probe - from.position).dot(edge) / edge.length_squared()).clamp(0.0, 1.0));
            let candidate = hit(point.position, point.uv, false);
            if candidate.distance_squared < best.distance_squared {
                best = candidate;
            }
        }
        best
    }
}
