//! The ends of a pass with round joins.
//!
//! Just past a turn, the inner corner of the long leg sticks out beyond the end of the short one.
//! That overhang keeps the long leg's texture, so nothing that was laid there slides as the head moves on.

use glam::Vec2;

use super::Station;
use super::rim::{REACH, RimPoint, into_circle};
use super::round::{End, LEFT, Pass, fan};
use crate::ribbon::{Strip, Vertex};

/// In widths: a corner that sticks out less far is left out.
const MIN_OVERHANG: f32 = 0.01;

/// The head of a pass is its end 0, and the tail its end 1.
impl Pass<'_> {
    /// An end's station, and the direction out of it.
    fn end(&self, end: usize) -> (usize, Vec2) {
        let last = self.stations.len() - 1;
        if end == 0 { (0, -self.stations[0].direction) } else { (last, self.stations[last - 1].direction) }
    }

    fn is_capped<V: Vertex>(&self, end: usize, strip: &Strip<'_, '_, V>) -> bool {
        self.ends[end] == End::Own && strip.ribbon().has_round_caps
    }

    /// The `v` at this distance to one side of a station.
    pub(super) fn v_beside(&self, index: usize, distance: f32, side: usize) -> f32 {
        0.5 + 0.5 * LEFT[side] * (distance / self.stations[index].radius).min(1.0)
    }

    /// If a rim's point lies beyond a flat end: that end's station, and where the seam leaves it.
    pub(super) fn short_of_rim<V: Vertex>(
        &self,
        side: usize,
        point: usize,
        is_after: bool,
        strip: &Strip<'_, '_, V>,
    ) -> Option<(usize, Vec2)> {
        let RimPoint { place, first, last, .. } = self.rims[side][point];
        let end = usize::from(is_after);
        let (index, outward) = self.end(end);
        if [first, last][end] != index || self.rims[side].len() == 1 || self.is_capped(end, strip) {
            return None;
        }
        let corner = self.stations[self.corner_of(side, point)?].place;
        let [behind, beyond] = [corner, place].map(|at| (at - self.stations[index].place).dot(outward));
        (behind <= 0.0 && beyond > MIN_OVERHANG)
            .then(|| (index, corner.lerp(place, behind / (behind - beyond))))
    }

    /// The corners of whatever sticks out past an end on one side, each with its station unless
    /// it is where the end's line cuts that off. All places are from the end's middle.
    fn sticking_out(
        &self,
        end: usize,
        side: usize,
        edge: Vec2,
    ) -> impl Iterator<Item = (Option<usize>, Vec2)> {
        let (index, outward) = self.end(end);
        let Station { place, radius, .. } = self.stations[index];
        let sides = &self.sides[side][1..self.sides[side].len() - 1];
        let from_end =
            (0..sides.len()).map(move |count| sides[count.abs_diff(end * (sides.len() - 1))].corners());
        let near = from_end.take_while(move |corners| {
            (self.progress[corners[end].0].along - self.progress[index].along).abs() < REACH * radius
        });
        let pairs = near.flat_map(|[from, to]| [[from, to], [to, from]]);
        let beyond = pairs.filter(move |[(_, corner), _]| (*corner - place).dot(outward) > MIN_OVERHANG);
        let corners = beyond.flat_map(move |[(station, corner), (_, other)]| {
            let cut_off = |towards: Vec2| {
                let [ahead, behind] = [corner, towards].map(|at| (at - place).dot(outward));
                (behind < 0.0).then(|| (None, corner.lerp(towards, ahead / (ahead - behind)) - place))
            };
            [Some((Some(station), corner - place)), cut_off(other), cut_off(self.stations[station].place)]
        });
        let reach = edge.length().max(radius) + MIN_OVERHANG;
        corners.flatten().filter(move |(_, corner)| corner.length_squared() < reach * reach)
    }

    /// The convex outline of that, from the rim's `edge` round the end.
    fn overhang(&self, end: usize, side: usize, edge: Vec2) -> impl Iterator<Item = (Option<usize>, Vec2)> {
        let round = LEFT[side] * -LEFT[end];
        let next = move |&(_, last): &(Option<usize>, Vec2)| {
            let spoke = last.normalize_or_zero();
            let further = self
                .sticking_out(end, side, edge)
                .filter(|(_, corner)| spoke.perp_dot(*corner) * round > MIN_OVERHANG);
            // Of those in one line, the furthest.
            further.reduce(|best, other| {
                let [to_best, to_other] = [best.1 - last, other.1 - last];
                let outside = to_other.perp_dot(to_best) * round;
                let is_in_line = outside.abs() < MIN_OVERHANG * MIN_OVERHANG;
                if if is_in_line {
                    to_other.length_squared() > to_best.length_squared()
                } else {
                    outside > 0.0
                } {
                    other
                } else {
                    best
                }
            })
        };
        std::iter::successors(Some((None, edge)), next).skip(1)
    }

    /// Fills what sticks out beyond an end, and caps it if it is the piece's own. `vertices` are on its rims.
    /// A flat end takes no more than the `spare` vertices.
    pub(super) fn finish<V: Vertex>(
        &self,
        end: usize,
        vertices: [u32; 2],
        spare: &mut usize,
        strip: &mut Strip<'_, '_, V>,
    ) {
        let (index, _) = self.end(end);
        let station = &self.stations[index];
        let edges = [0, 1].map(|side| {
            let edge = self.rims[side][end * (self.rims[side].len() - 1)].place - station.place;
            if !self.is_capped(end, strip) {
                self.fill(end, side, edge, vertices[side], spare, strip);
                return edge;
            }
            let inside = self.overhang(end, side, edge).find(|(_, corner)| corner.length() < station.radius);
            let Some(met) = inside.and_then(|(_, corner)| into_circle(edge, corner, station.radius)) else {
                return edge;
            };
            let [centre, from, to] = [(Vec2::ZERO, 0.5), (edge, side as f32), (met, side as f32)]
                .map(|(offset, v)| self.vertex(index, station.place + offset, v, strip));
            fan(centre, [from, to], side != end, strip);
            met
        });
        if self.ends[end] == End::Own {
            let edges =
                edges.map(|edge| Vec2::new(edge.dot(station.direction), station.direction.perp_dot(edge)));
            strip.cap(&self.rungs[index], station.frame, edges, LEFT[end]);
        }
    }

    /// A fan from a flat end's middle over one side's overhang. The rim ends at `edge`, on the vertex `on_rim`.
    fn fill<V: Vertex>(
        &self,
        end: usize,
        side: usize,
        edge: Vec2,
        on_rim: u32,
        spare: &mut usize,
        strip: &mut Strip<'_, '_, V>,
    ) {
        let (index, _) = self.end(end);
        let middle = self.stations[index].place;
        let point = end * (self.rims[side].len() - 1);
        let seam = self.short_of_rim(side, point, end == 1, strip).map(|(_, place)| place - middle);
        let mut overhang = self.overhang(end, side, edge).peekable();
        let first = overhang.peek().and_then(|(station, _)| *station);
        let Some(corner) = seam.and(self.corner_of(side, point)).or(first).filter(|_| *spare >= 2) else {
            return;
        };
        *spare -= 2;

        let RimPoint { first, last, .. } = self.rims[side][point];
        let segments = self.stations.len() - 2;
        let long_leg = match end {
            0 => corner.min(segments)..=last.max(corner).min(segments),
            _ => first.min(corner).saturating_sub(1)..=corner.saturating_sub(1),
        };
        let inner_vertex = |offset: Vec2, strip: &mut Strip<'_, '_, V>| {
            let distances = long_leg.clone().map(|segment| {
                let Station { place, direction, length, .. } = self.stations[segment];
                let from_start = middle + offset - place;
                (segment, from_start.distance(direction * from_start.dot(direction).clamp(0.0, length)))
            });
            let (segment, distance) = distances.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
            self.beside_segment(
                segment,
                middle + offset,
                self.v_beside(segment, distance.max(MIN_OVERHANG), side),
                strip,
            )
        };
        let centre = inner_vertex(Vec2::ZERO, strip);
        if let Some(seam) = seam {
            fan(centre, [inner_vertex(seam, strip), on_rim], side != end, strip);
        }
        let mut last = on_rim;
        for (station, corner) in overhang.take(*spare) {
            let next = match station {
                Some(station) => self.vertex(station, middle + corner, side as f32, strip),
                None => inner_vertex(corner, strip),
            };
            fan(centre, [std::mem::replace(&mut last, next), next], side != end, strip);
            *spare -= 1;
        }
    }
}
