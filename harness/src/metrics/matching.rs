//! Finds each probe's own stretch of the mesh, also where the trail crosses itself or doubles back.
//!
//! Stations and links both run from head to tail, so they are aligned in order, by dynamic
//! programming. `u` plays no part: a wrong texture must not move the probes that measure it.

use glam::{DVec3, Vec3, Vec4};

use super::ideal_trail::IdealTrail;
use super::surface::Link;

/// A station further than this from a link gains nothing by it, and so cannot drag others along.
const FAR: f32 = 2.0;
/// The cost of each width between where a station and its match lie along their trails.
/// It only separates stretches that are about equally near, such as laps of a circle.
const ALONG_COST: f32 = 0.03;
const MOST_ALONG_COST: f32 = 1.0;
/// The cost of a link that runs the opposite way.
pub(super) const OPPOSITE_COST: f32 = 0.5;

/// Four links side by side, placed relative to the head.
#[derive(Clone, Copy, Default)]
struct FourLinks {
    start: [Vec4; 3],
    direction: [Vec4; 3],
    length: Vec4,
    distance_from_head: Vec4,
}

impl FourLinks {
    fn new(links: &[Link], head: DVec3) -> Self {
        // The last link fills any spare lanes.
        let four: [&Link; 4] = std::array::from_fn(|lane| &links[lane.min(links.len() - 1)]);
        let by_axis =
            |[a, b, c, d]: [Vec3; 4]| [0, 1, 2].map(|axis| Vec4::new(a[axis], b[axis], c[axis], d[axis]));
        Self {
            start: by_axis(four.map(|link| (link.start - head).as_vec3())),
            direction: by_axis(four.map(|link| link.direction.as_vec3())),
            length: four.map(|link| link.length as f32).into(),
            distance_from_head: four.map(|link| link.distance_from_head as f32).into(),
        }
    }

    #[inline]
    fn costs(&self, centre: Vec3, tailward: Vec3, distance_from_head: f32) -> Vec4 {
        let [dx, dy, dz] = self.direction;
        let (x, y, z) = (centre.x - self.start[0], centre.y - self.start[1], centre.z - self.start[2]);
        let reach = (x * dx + y * dy + z * dz).clamp(Vec4::ZERO, self.length);
        let (x, y, z) = (x - dx * reach, y - dy * reach, z - dz * reach);
        let distance = (x * x + y * y + z * z).sqrt();
        let along = (self.distance_from_head + reach - distance_from_head).abs();
        let agreement = dx * tailward.x + dy * tailward.y + dz * tailward.z;
        distance.min(Vec4::splat(FAR)) + (along * ALONG_COST).min(Vec4::splat(MOST_ALONG_COST))
            - agreement.min(Vec4::ZERO) * OPPOSITE_COST
    }
}

/// Reused from frame to frame, for its buffers.
#[derive(Default)]
pub(super) struct Aligner {
    links: Vec<FourLinks>,
    /// For each station and link: the least cost of matching all stations so far, up to that link.
    table: Vec<f32>,
    matches: Vec<usize>,
}

impl Aligner {
    /// The link that each station belongs to; nothing if there are no links.
    pub(super) fn align(&mut self, trail: &IdealTrail, links: &[Link]) -> &[usize] {
        self.matches.clear();
        let Some(head) = links.first().map(|link| link.start) else { return &self.matches };
        self.links.clear();
        self.links.extend(links.chunks(4).map(|four| FourLinks::new(four, head)));
        let columns = 4 * self.links.len();
        self.table.resize(columns * (trail.stations.len() + 1), 0.0);
        self.table[..columns].fill(0.0);

        for (index, station) in trail.stations.iter().enumerate() {
            let (above, row) = self.table[index * columns..][..2 * columns].split_at_mut(columns);
            let (centre, tailward) = ((station.centre - head).as_vec3(), station.tailward.as_vec3());
            let distance_from_head = trail.distance_from_head(station) as f32;
            let mut least = f32::INFINITY;
            for (four, (above, row)) in
                self.links.iter().zip(above.chunks_exact(4).zip(row.chunks_exact_mut(4)))
            {
                let totals = four.costs(centre, tailward, distance_from_head) + Vec4::from_slice(above);
                for (cell, total) in row.iter_mut().zip(totals.to_array()) {
                    least = if total < least { total } else { least };
                    *cell = least;
                }
            }
        }
        let mut link = links.len() - 1;
        for row in self.table.chunks_exact(columns).skip(1).rev() {
            while link > 0 && row[link - 1] <= row[link] {
                link -= 1;
            }
            self.matches.push(link);
        }
        self.matches.reverse();
        &self.matches
    }
}
