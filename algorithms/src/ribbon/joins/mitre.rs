//! Mitred joins: one pair of vertices for each sample, on a rung that crosses no other.
//!
//! Samples whose rungs would cross are gathered into a cluster, which is then joined as one corner.
//! Its rungs turn about their samples until their inner ends meet, so the centreline and its `u`
//! stay as they were. Past 120° a mitre would grow into a spike, so there the ribbon is creased
//! like paper: both legs end on one rung, each with its own pair, and the texture stays the same way up.

use glam::Vec2;

use super::{ROUNDING, Station};
use crate::centreline::Rung;
use crate::ribbon::{CREASE_COSINE, Strip, Vertex};

/// A cluster's rungs may be this many times as long as one mitre of its whole turn.
const MITRE_SLACK: f32 = 1.15;
/// And at most so many half-widths, which is the mitre of 135°. A spline may turn that far at a corner of 120°.
const MAX_MITRE: f32 = 2.6;
/// A hairpin whose radius is over this fraction of the half-width is too round for a crease.
const MIN_ROUND_HAIRPIN: f32 = 0.3;
/// Past so many samples, a cluster grows by more than one at a time.
const LARGE_CLUSTER: usize = 128;

#[derive(Clone, Copy, Debug)]
struct Cluster {
    first: usize,
    last: usize,
    /// Whether it is a round hairpin or a tight loop, whose rungs stop short where they meet.
    is_loop: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Mitres {
    /// From each sample to one end of its rung.
    rungs: Vec<Vec2>,
    /// How much of each rung is drawn: of its other half, and of that one.
    reaches: Vec<[f32; 2]>,
    clusters: Vec<Cluster>,
}

/// The rung of a ribbon with a half-width of 1 between two directions, to the left of the first.
#[inline(always)]
fn mitre(incoming: Vec2, outgoing: Vec2) -> Vec2 {
    let cosine = incoming.dot(outgoing);
    let flip = if cosine < CREASE_COSINE { -1.0 } else { 1.0 };
    (incoming + flip * outgoing).perp() / (1.0 + flip * cosine)
}

#[inline(always)]
fn own_mitre(station: &Station) -> Vec2 {
    mitre(station.incoming(), station.direction) * station.radius
}

/// Past the sharpest turn that is mitred, it gets shorter again.
fn plain_mitre(station: &Station) -> Vec2 {
    (station.incoming() + station.direction).perp()
        * (station.radius / (1.0 + station.turn.x.max(CREASE_COSINE)))
}

/// The half of a rung that is to the left of this direction.
#[inline(always)]
fn to_left(rung: Vec2, direction: Vec2) -> Vec2 {
    if direction.perp_dot(rung) < 0.0 { -rung } else { rung }
}

impl Mitres {
    pub(super) fn reserve(&mut self, samples: usize) {
        self.rungs.clear();
        self.rungs.reserve(samples);
        self.reaches.clear();
        self.reaches.reserve(samples);
        self.clusters.clear();
        self.clusters.reserve(samples);
    }

    /// Mitres each joint by itself, and says whether any segment then has to be unfolded.
    pub(super) fn start(&mut self, stations: &[Station], is_plain: bool) -> bool {
        self.rungs.clear();
        self.rungs.extend(stations.iter().map(if is_plain { plain_mitre } else { own_mitre }));
        self.reaches.clear();
        self.reaches.resize(stations.len(), [1.0; 2]);
        !is_plain && (0..stations.len() - 1).any(|segment| self.folds(stations, segment))
    }

    /// The left halves of the rungs at a segment's two ends.
    #[inline(always)]
    fn ends(&self, stations: &[Station], segment: usize) -> [Vec2; 2] {
        [segment, segment + 1].map(|end| to_left(self.rungs[end], stations[segment].direction))
    }

    #[inline(always)]
    fn folds(&self, stations: &[Station], segment: usize) -> bool {
        let [start, end] = self.ends(stations, segment);
        (end - start).dot(stations[segment].direction).abs() > stations[segment].length + ROUNDING
    }

    pub(super) fn unfold(&mut self, stations: &[Station]) {
        self.clusters.clear();
        let mut next = 0;
        while next < stations.len() {
            let mut cluster = Cluster { first: next, last: next, is_loop: false };
            while let Some(before) = self.clusters.last().filter(|before| self.folds(stations, before.last)) {
                // Each merge goes over the whole cluster, so a large one takes more than it must.
                let extra = (cluster.last - before.first).saturating_sub(LARGE_CLUSTER) / 16;
                let first = before.first.saturating_sub(extra);
                let kept = self.clusters.partition_point(|other| other.last < first);
                let is_loop = cluster.is_loop || self.clusters[kept..].iter().any(|other| other.is_loop);
                cluster = Cluster {
                    first: self.clusters[kept].first,
                    last: (cluster.last + extra).min(stations.len() - 1),
                    is_loop,
                };
                cluster.is_loop = is_loop || !self.join_as_one(stations, cluster);
                if cluster.is_loop {
                    let range = cluster.first..=cluster.last;
                    self.rungs[range.clone()]
                        .iter_mut()
                        .zip(&stations[range])
                        .for_each(|(rung, at)| *rung = own_mitre(at));
                }
                self.clusters.truncate(kept);
            }
            self.clusters.push(cluster);
            next = cluster.last + 1;
        }
        for index in 0..self.clusters.len() {
            let Cluster { first, last, is_loop } = self.clusters[index];
            (first..last).filter(|_| is_loop).for_each(|segment| self.stop_short(stations, segment));
        }
    }

    /// Whether unfolding has left the head's rung as it was, and the tail's.
    pub(super) fn are_ends_alone(&self) -> [bool; 2] {
        [self.clusters.first(), self.clusters.last()].map(|end| end.is_some_and(|end| end.first == end.last))
    }

    /// Gives a cluster the rungs of one corner or crease, unless it is a loop.
    fn join_as_one(&mut self, stations: &[Station], Cluster { first, last, .. }: Cluster) -> bool {
        let stations = &stations[first..=last];
        let rungs = &mut self.rungs[first..=last];
        let radius = stations.iter().map(|station| station.radius).fold(f32::MIN_POSITIVE, f32::max);
        let incoming = stations[0].incoming();
        let outgoing = stations[stations.len() - 1].direction;
        if let Some(pivot) = pivot(stations, [incoming, outgoing], radius) {
            for (rung, station) in rungs.iter_mut().zip(stations) {
                *rung = (pivot - station.place) * (station.radius / radius);
            }
            return true;
        }
        let is_hairpin = incoming.dot(outgoing) < CREASE_COSINE;
        if is_hairpin && turning_radius(stations) > MIN_ROUND_HAIRPIN * radius {
            return false;
        }
        // A jog or a crease. Its rungs are parallel at the apex, and lean back towards each leg's normal.
        let unit = mitre(incoming, outgoing);
        let ahead = |station: &Station| station.place.perp_dot(unit);
        let rank = |station: &Station| if is_hairpin { ahead(station) } else { -station.turn.x };
        let apex = (0..stations.len()).max_by(|a, b| rank(&stations[*a]).total_cmp(&rank(&stations[*b])));
        let apex = apex.unwrap_or_default();
        for (index, (rung, station)) in rungs.iter_mut().zip(stations).enumerate() {
            let leg = if index <= apex { incoming } else { outgoing };
            let lean = to_left(unit, leg).dot(leg) * station.radius;
            let eased = (lean.abs() - (ahead(station) - ahead(&stations[apex])).abs()).max(0.0);
            *rung = leg.perp() * station.radius + leg * eased.copysign(lean);
        }
        true
    }

    /// Ends a segment's two rungs where they cross.
    fn stop_short(&mut self, stations: &[Station], segment: usize) {
        let [start, end] = self.ends(stations, segment);
        let span = stations[segment].direction * stations[segment].length;
        let crossings = [span.perp_dot(end), span.perp_dot(start)].map(|area| area / start.perp_dot(end));
        if self.folds(stations, segment) {
            for (index, (left, crossing)) in (segment..).zip([start, end].into_iter().zip(crossings)) {
                let reach =
                    &mut self.reaches[index][usize::from((crossing > 0.0) == (left == self.rungs[index]))];
                *reach = reach.min(crossing.abs());
            }
        }
    }

    /// Returns the first vertex of its last pair.
    pub(super) fn lay<V: Vertex>(
        &self,
        stations: &[Station],
        piece: &[Rung],
        are_open: [bool; 2],
        strip: &mut Strip<'_, '_, V>,
    ) -> u32 {
        for (index, (station, rung)) in stations.iter().zip(piece).enumerate() {
            let [before, after] =
                [station.incoming(), station.direction].map(|leg| to_left(self.rungs[index], leg));
            let [other, own] = self.reaches[index];
            let reaches = |left: Vec2| if left == self.rungs[index] { [other, own] } else { [own, other] };
            let is_crease = before != after && !strip.ribbon().has_plain_joins;
            let [incoming, outgoing] = station.frame.legs;
            let legs = [incoming, if is_crease { incoming } else { outgoing }];
            strip.lay_part(rung, station.lift(before), reaches(before), legs, index > 0);
            if is_crease {
                strip.lay_part(rung, station.lift(after), reaches(after), [outgoing; 2], false);
            }
        }
        let last_pair = (strip.written()[0] as u32).saturating_sub(2);
        let ends = [(0, -1.0), (stations.len() - 1, 1.0)].into_iter().zip(are_open);
        for ((index, outward), _) in ends.filter(|(_, is_open)| !is_open) {
            let station = &stations[index];
            let left = to_left(self.rungs[index], station.direction);
            let left = Vec2::new(left.dot(station.direction), station.direction.perp_dot(left));
            strip.cap(&piece[index], station.frame, [-left, left], outward);
        }
        last_pair
    }
}

/// Where the inner edges of a cluster's two legs meet, if its rungs can all end there.
fn pivot(stations: &[Station], [incoming, outgoing]: [Vec2; 2], radius: f32) -> Option<Vec2> {
    let sine = incoming.perp_dot(outgoing);
    let inward = radius.copysign(sine);
    let start = stations[0].place + incoming.perp() * inward;
    let end = stations[stations.len() - 1].place + outgoing.perp() * inward;
    let pivot = start + incoming * ((end - start).perp_dot(outgoing) / sine);
    let max = radius * (MITRE_SLACK * (2.0 / (1.0 + incoming.dot(outgoing))).sqrt()).min(MAX_MITRE);
    let can_reach = |station: &Station| {
        let rung = pivot - station.place;
        rung.length_squared() <= max * max && station.direction.perp_dot(rung) * sine > 0.0
    };
    stations.iter().all(can_reach).then_some(pivot)
}

/// The radius of the arc whose turning is spread as widely along the path as these stations' is.
fn turning_radius(stations: &[Station]) -> f32 {
    let turns = || {
        stations.iter().scan(0.0, |along, station| {
            let here = std::mem::replace(along, *along + station.length);
            Some((here, station.turn.distance(Vec2::X)))
        })
    };
    let total: f32 = turns().map(|(_, turn)| turn).sum();
    let middle = turns().map(|(along, turn)| along * turn).sum::<f32>() / total;
    4.0 * turns().map(|(along, turn)| (along - middle).abs() * turn).sum::<f32>() / (total * total)
}
