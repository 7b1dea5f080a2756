//! Finds each probe's own stretch of the mesh, also where the trail crosses itself or doubles back.
//!
//! Stations and links both run from head to tail, so they are aligned in order, by dynamic
//! programming. `u` plays no part: a wrong texture must not move the probes that measure it.

use glam::{DVec3, Vec3, Vec4};

use super::face::Hit;
use super::ideal::{IdealTrail, Station};
use super::surface::{Link, Surface};

/// A station further than this from a link gains nothing by it, and so cannot drag others along.
const FAR: f32 = 2.0;
/// The cost of each width between where a station and its match lie along their trails.
/// It only separates stretches that are about equally near, such as laps of a circle.
const ALONG_COST: f32 = 0.03;
const MOST_ALONG_COST: f32 = 1.0;
/// The cost of a link that runs the opposite way.
const OPPOSITE_COST: f32 = 0.5;
/// A link that has turned by more than this cosine is on the way back: another stretch.
const DOUBLED_BACK: f64 = -0.5;
/// How far along the centreline, past the nearest point so far, a nearer one is looked for.
const FOOT_SEARCH: f64 = 0.5;
/// Two triangles are equally near on their shared edge; rounding must not choose between them.
const TIE: f64 = 1e-12;
/// Links shorter than this are too short to have a trustworthy direction.
const SHORT_LINK: f64 = 0.01;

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
        let lanes = |value: &dyn Fn(&Link) -> f64| {
            Vec4::from(std::array::from_fn::<f32, 4, _>(|lane| {
                value(&links[lane.min(links.len() - 1)]) as f32
            }))
        };
        Self {
            start: [0, 1, 2].map(|axis| lanes(&|link| link.start[axis] - head[axis])),
            direction: [0, 1, 2].map(|axis| lanes(&|link| link.direction[axis])),
            length: lanes(&|link| link.length),
            distance_from_head: lanes(&|link| link.distance_from_head),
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

/// The point of the centreline nearest to a station.
#[derive(Clone, Copy, Debug)]
pub(super) struct Foot {
    link: usize,
    pub position: DVec3,
    distance_from_head: f64,
}

impl Foot {
    /// Searches round the aligned link, and on for as long as the centreline comes nearer.
    ///
    /// The choice rests on geometry alone, so on a mesh that stands still the foot does too.
    pub(super) fn find(links: &[Link], aligned: usize, station: &Station) -> Self {
        let on = |index: usize| {
            let (link, reach) = (&links[index], links[index].reach_towards(station.centre));
            let position = link.start + link.direction * reach;
            let (distance, agreement) =
                (position.distance(station.centre), link.direction.dot(station.tailward));
            // At a corner both links are equally near; the one that runs the station's way wins.
            let cost = distance - f64::from(OPPOSITE_COST) * agreement.min(0.0) - 1e-5 * agreement;
            (cost, Self { link: index, position, distance_from_head: link.distance_from_head + reach })
        };
        let mut best = on(aligned);
        for tailward in [true, false] {
            for (cost, foot) in connected(links, aligned, tailward).map(on) {
                if cost < best.0 - TIE {
                    best = (cost, foot);
                } else if (foot.distance_from_head - best.1.distance_from_head).abs() > FOOT_SEARCH {
                    break;
                }
            }
        }
        best.1
    }

    /// The nearest point to `probe` on the triangles within a width of here.
    pub(super) fn nearest_on_mesh(&self, surface: &Surface, probe: DVec3) -> Option<Hit> {
        let links = &surface.links;
        // A quad is two links, and on a long quad a probe may be over the further one's triangle.
        let is_near = |link: &usize| {
            let middle = links[*link].distance_from_head + 0.5 * links[*link].length;
            link.abs_diff(self.link) <= 2
                || (middle - self.distance_from_head).abs() < 1.0 + 0.5 * links[*link].length
        };
        let own = &links[self.link];
        let runs_on = |link: &usize| {
            let link = &links[*link];
            link.length.min(own.length) <= SHORT_LINK || link.direction.dot(own.direction) >= DOUBLED_BACK
        };
        let in_stretch = |link: &usize| is_near(link) && runs_on(link);
        let mut sides =
            [true, false].map(|tailward| connected(links, self.link, tailward).take_while(in_stretch).fuse());
        let mut best: Option<Hit> = None;
        // Outwards from here, so that of two overlapping triangles the probe's own is found first.
        let mut ring = [Some(self.link), None];
        while ring != [None, None] {
            for face in ring.into_iter().flatten().flat_map(|link| surface.faces_of(link)) {
                let hit = face.nearest(&surface.points, probe);
                if best.is_none_or(|best| hit.distance_squared < best.distance_squared - TIE) {
                    if hit.is_inside {
                        return Some(hit);
                    }
                    best = Some(hit);
                }
            }
            ring = [sides[0].next(), sides[1].next()];
        }
        best
    }
}

/// The links on one side of `from`, up to a break.
fn connected(links: &[Link], from: usize, tailward: bool) -> impl Iterator<Item = usize> {
    let mut at = from;
    std::iter::from_fn(move || {
        let next = if tailward { at + 1 } else { at.checked_sub(1)? };
        links.get(at.max(next)).filter(|link| link.is_connected)?;
        at = next;
        Some(next)
    })
}
