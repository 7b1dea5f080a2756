//! How many layers of triangles cover the average pixel of a trail.

use crate::mesh::Triangles;
use crate::support::seeded::golden_fraction;
use glam::{DVec2, DVec3};

/// Points tried in each frame that is looked at.
const SAMPLES: u64 = 96;

/// Drawn area over covered area. A point under n triangles is drawn n times and covered once.
#[derive(Default)]
pub(crate) struct Overdraw {
    drawn: f64,
    covered: f64,
    samples_taken: u64,
}

impl Overdraw {
    /// Adds a frame as seen from `camera`, or along `normal` where there is none.
    pub(crate) fn add(&mut self, triangles: &Triangles, camera: Option<DVec3>, normal: DVec3) {
        let Some(&target) = triangles.positions.first() else { return };
        let forward = camera.map_or(normal, |camera| (target - camera).normalize_or(DVec3::Z));
        let (right, up) = forward.any_orthonormal_pair();
        let on_screen = |vertex: u32| {
            let position = triangles.positions[vertex as usize];
            let scale =
                camera.map_or(1.0, |camera| camera.distance(target) / (position - camera).dot(forward));
            DVec2::new((position - target).dot(right), (position - target).dot(up)) * scale
        };
        let area_of = |[a, b, c]: &[DVec2; 3]| (b - a).perp_dot(c - a).abs();
        let all = triangles.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(on_screen));
        let flat: Vec<[DVec2; 3]> = all.filter(|triangle| area_of(triangle).is_normal()).collect();
        let stride = flat.iter().map(area_of).sum::<f64>() / SAMPLES as f64;

        // Samples are spread over the triangles by area.
        let mut area_to_next = 0.5 * stride;
        for (index, triangle @ [a, b, c]) in flat.iter().enumerate() {
            area_to_next -= area_of(triangle);
            while area_to_next < 0.0 {
                area_to_next += stride;
                self.samples_taken += 1;
                let reach = golden_fraction(self.samples_taken).sqrt();
                let across = (self.samples_taken as f64 * std::f64::consts::SQRT_2).fract();
                let point = a.lerp(b.lerp(*c, across), reach);
                let others = flat
                    .iter()
                    .enumerate()
                    .filter(|(other, triangle)| *other != index && covers(triangle, point));
                self.drawn += stride;
                self.covered += stride / (1 + others.count()) as f64;
            }
        }
    }

    pub(crate) fn get(&self) -> Option<f64> {
        (self.covered > 0.0).then(|| self.drawn / self.covered)
    }
}

fn covers([a, b, c]: &[DVec2; 3], point: DVec2) -> bool {
    let sides = [(b - a).perp_dot(point - a), (c - b).perp_dot(point - b), (a - c).perp_dot(point - c)];
    sides.iter().all(|side| *side > 0.0) || sides.iter().all(|side| *side < 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_unit_squares_that_share_half_their_area_draw_four_thirds() {
        let corners = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];
        let square = |left: f64| corners.map(|[x, y]| DVec3::new(left + x, y, 0.0));
        for (left, expected) in [(0.0, 2.0), (0.5, 4.0 / 3.0), (1.0, 1.0)] {
            for camera in [None, Some(DVec3::new(20.0, 30.0, 100.0))] {
                let triangles = Triangles {
                    positions: [square(0.0), square(left)].concat(),
                    indices: vec![0, 1, 2, 1, 3, 2, 4, 5, 6, 5, 7, 6],
                    ..Triangles::default()
                };
                let mut overdraw = Overdraw::default();
                (0..10).for_each(|_| overdraw.add(&triangles, camera, DVec3::Z));
                let measured = overdraw.get().unwrap();
                assert!((measured - expected).abs() < 0.02, "{measured}, not {expected}");
            }
        }
    }
}
