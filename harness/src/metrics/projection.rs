//! From a station's aligned link to the points of the mesh that its probes measure.

use glam::DVec3;

use super::face::{Face, Hit};
use super::ideal_trail::Station;
use super::matching::OPPOSITE_COST;
use super::statistics::wrap;
use super::surface::{Link, Surface};
use crate::mesh::nearest_fraction;

/// How much further than the nearest stretch the one that a station had last frame may be.
const HOP_REACH: f64 = 0.5;
/// How unlike two projections are, in widths: their distance, plus these for each radian and unit of `u`.
const TURN_COST: f64 = 0.1;
const SLIP_COST: f64 = 5.0;
/// A projection more like the last one than this is taken to be on the same stretch.
const MIN_HOP: f64 = 0.03;
/// A link that has turned by more than this cosine is on the way back: another stretch.
const DOUBLED_BACK: f64 = -0.5;
/// How far a stretch reaches along the centreline, to either side of a projection.
const STRETCH: f64 = 0.5;
/// Two triangles are equally near on their shared edge; rounding must not choose between them.
const TIE: f64 = 1e-12;
/// A probe over a triangle and this near to it is on it, and needs no other.
const ON_THE_FACE: f64 = 0.05;
/// A point of the mesh that has moved less than this is the same one.
const SAME_POINT: f64 = 0.01;
/// Links shorter than this are too short to have a trustworthy direction.
const SHORT_LINK: f64 = 0.01;

/// A point of the centreline, and how well it suits a station.
#[derive(Clone, Copy, Debug)]
pub(super) struct Projection {
    link: usize,
    pub position: DVec3,
    direction: DVec3,
    pub distance_from_head: f64,
    /// The mesh's `u` here, less the station's.
    u_error: f64,
    cost: f64,
}

impl Projection {
    #[inline(always)]
    fn on(links: &[Link], index: usize, station: &Station, ideal_u: f64) -> Self {
        let link = &links[index];
        let reach = links[index].reach_towards(station.centre);
        let position = link.start + link.direction * reach;
        let agreement = link.direction.dot(station.tailward);
        Self {
            link: index,
            position,
            direction: link.direction,
            distance_from_head: link.distance_from_head + reach,
            u_error: link.start_u + link.u_per_length * reach - ideal_u,
            // At a corner both links are equally near; the one that runs the station's way wins.
            cost: position.distance(station.centre)
                - f64::from(OPPOSITE_COST) * agreement.min(0.0)
                - 1e-5 * agreement,
        }
    }

    /// Searches round the aligned link, and on for as long as the centreline comes nearer.
    pub(super) fn nearest(links: &[Link], aligned: usize, station: &Station, ideal_u: f64) -> Self {
        let on = |index: usize| Self::on(links, index, station, ideal_u);
        let mut best = on(aligned);
        for tailward in [true, false] {
            for projection in connected(links, aligned, tailward).map(on) {
                if projection.cost < best.cost - TIE {
                    best = projection;
                } else if (projection.distance_from_head - best.distance_from_head).abs() > STRETCH {
                    break;
                }
            }
        }
        best
    }

    /// The station's projection on the stretch that it had last frame, if this projection is on another.
    ///
    /// Where a trail scribbles over itself, some other stretch may pass a hair nearer for one
    /// frame. Hopping there and back would count as jitter, although nothing on screen moved.
    pub(super) fn hopped_from(
        &self,
        last: &Self,
        links: &[Link],
        station: &Station,
        ideal_u: f64,
        is_modular: bool,
    ) -> Option<Self> {
        let moved = |projection: &Self| {
            projection.position.distance(last.position)
                + TURN_COST * projection.direction.distance(last.direction)
        };
        let jump = |projection: &Self| {
            let slip = projection.u_error - last.u_error;
            moved(projection) + SLIP_COST * if is_modular { wrap(slip) } else { slip }.abs()
        };
        if moved(self) < 0.1 * MIN_HOP || jump(self) < MIN_HOP {
            return None;
        }
        let on = |index: usize| Self::on(links, index, station, ideal_u);
        // A stretch offers only its own nearest point, so this cannot slide along to hide a fault.
        let is_nearest_of_stretch = |projection: &Self| {
            let neighbours = [true, false].map(|tailward| connected(links, projection.link, tailward).next());
            neighbours.into_iter().flatten().all(|neighbour| on(neighbour).cost >= projection.cost - TIE)
        };
        let reach = self.position.distance(station.centre) + HOP_REACH;
        let may_reach = |index: &usize| {
            links[*index].start.distance_squared(station.centre) < (reach + links[*index].length).powi(2)
        };
        let is_likelier =
            |own: &Self| own.position.distance(station.centre) < reach && jump(own) < 0.5 * jump(self);
        let others = (0..links.len()).filter(may_reach).map(on).filter(is_likelier);
        others.filter(is_nearest_of_stretch).min_by(|a, b| jump(a).total_cmp(&jump(b)))
    }

    /// How far the station lies past an end of the centreline, along that.
    pub(super) fn past_an_end(&self, links: &[Link], station: &Station) -> DVec3 {
        let link = &links[self.link];
        let reach = (station.centre - link.start).dot(link.direction);
        let past = reach - reach.clamp(0.0, link.length);
        let runs_on = links.get(self.link + usize::from(past > 0.0)).is_some_and(|link| link.is_connected);
        if runs_on { DVec3::ZERO } else { link.direction * past }
    }

    /// The links round this one, up to a break or to where the trail doubles back.
    pub(super) fn stretch(&self, links: &[Link]) -> Stretch {
        let own = &links[self.link];
        let belongs = |index: usize| {
            let link = &links[index];
            let from_here = link.distance_from_head + 0.5 * link.length - self.distance_from_head;
            // A quad is two links, and on a long quad a probe may be over the further one's triangle.
            let is_near = index.abs_diff(self.link) <= 2 || from_here.abs() < STRETCH + 0.5 * link.length;
            is_near
                && (link.direction.dot(own.direction) >= DOUBLED_BACK
                    || link.length.min(own.length) <= SHORT_LINK)
        };
        let mut first = self.link;
        let mut last = self.link;
        while links[first].is_connected && belongs(first - 1) {
            first -= 1;
        }
        while links.get(last + 1).is_some_and(|next| next.is_connected) && belongs(last + 1) {
            last += 1;
        }
        Stretch { first, own: self.link, last }
    }
}

/// The links whose triangles a station's probes are matched with.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    first: usize,
    own: usize,
    last: usize,
}

impl Stretch {
    /// The vector to the ribbon's edge where `v` is 1, which a blade's tip draws.
    pub(super) fn to_far_edge(self, surface: &Surface, probe: DVec3) -> Option<DVec3> {
        let offset = |face: &Face| {
            let corners = face.corners.iter().map(|corner| &surface.points[*corner as usize]);
            let mut on_edge = corners.filter(|point| point.uv.y > 0.999).map(|point| point.position);
            let from = on_edge.next()?;
            let to = on_edge.next().unwrap_or(from);
            Some(from + (to - from) * nearest_fraction([from, to], probe) - probe)
        };
        let offsets = surface.faces_of(self.first..self.last + 1).filter_map(offset);
        offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
    }

    #[inline(always)]
    pub(super) fn nearest(self, surface: &Surface, probe: DVec3) -> Option<Hit> {
        // Most probes lie on their own link's triangle.
        for face in surface.faces_of(self.own..self.own + 1) {
            match face.under(&surface.points, probe) {
                Some(hit) if hit.distance_squared < ON_THE_FACE * ON_THE_FACE => return Some(hit),
                Some(_) => break,
                None => {}
            }
        }
        self.search(surface, probe)
    }

    /// The points of this stretch's triangles that are nearest to `probe`, and that lie where its last one did.
    pub(super) fn still_at(self, surface: &Surface, probe: DVec3, last: DVec3) -> Vec<Hit> {
        let mut hits = Vec::new();
        for face in surface.faces_of(self.first..self.last + 1) {
            hits.extend(face.under(&surface.points, probe));
            face.beside(&surface.points, probe, |hit| hits.push(hit));
        }
        hits.retain(|hit| hit.position.distance(last) < SAME_POINT);
        hits
    }

    fn search(self, surface: &Surface, probe: DVec3) -> Option<Hit> {
        let mut best: Option<Hit> = None;
        let mut offer = |hit: Hit| {
            if best.is_none_or(|best| hit.distance_squared < best.distance_squared - TIE) {
                best = Some(hit);
            }
        };
        // Outwards, so that of two overlapping triangles the probe's own is found first.
        for step in 0..2 * (self.last - self.own).max(self.own - self.first) + 1 {
            let link =
                if step % 2 == 1 { self.own + step.div_ceil(2) } else { self.own.wrapping_sub(step / 2) };
            if !(self.first..=self.last).contains(&link) {
                continue;
            }
            for face in surface.faces_of(link..link + 1) {
                match face.under(&surface.points, probe) {
                    Some(hit) if hit.distance_squared < ON_THE_FACE * ON_THE_FACE => return Some(hit),
                    Some(hit) => offer(hit),
                    None => {}
                }
            }
        }
        for face in surface.faces_of(self.first..self.last + 1) {
            face.beside(&surface.points, probe, &mut offer);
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
