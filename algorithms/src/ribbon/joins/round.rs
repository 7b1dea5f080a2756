//! Round joins: the area within half a width of the path, drawn once for each pass over it.
//!
//! Each [`rim`] is joined to the centreline by fans. A sample at which both rims are plain keeps
//! its pair of vertices, and any other has one more in the middle. A fan has the `u` of its sample,
//! and `v` runs from there to the rim, so the texture carries on round the turn.

use glam::Vec2;

use super::rim::{self, HAIRPIN, MAX_SIDES, Progress, RimPoint, Side};
use super::{ARC_STEP, ARC_STEP_COSINE, Station, TooShort};
use crate::centreline::Rung;
use crate::ribbon::{Strip, Vertex};

/// The most vertices, and triangles, for each segment. A joint has at most its middle, its polygon and
/// two vertices on each side, and a hairpin two ends of three and a fan. What is left is for overhangs.
pub(in crate::ribbon) const MAX_PER_SEGMENT: usize = 16;
/// The most triangles round a hairpin.
const MAX_FAN: usize = 8;
/// The right rim and the left.
pub(super) const LEFT: [f32; 2] = [-1.0, 1.0];

#[derive(Clone, Debug, Default)]
pub(super) struct Rounds {
    progress: Vec<Progress>,
    sides: [Vec<Side>; 2],
    rims: [Vec<RimPoint>; 2],
}

/// The vertices on which a segment starts or ends.
#[derive(Clone, Copy)]
struct Section {
    centre: Option<u32>,
    edges: [u32; 2],
}

/// A stretch of a piece with no hairpin in it.
pub(super) struct Pass<'a> {
    pub stations: &'a [Station],
    pub rungs: &'a [Rung],
    pub progress: &'a [Progress],
    pub sides: &'a [Vec<Side>; 2],
    pub rims: &'a [Vec<RimPoint>; 2],
    pub ends: [End; 2],
}

/// What a pass ends on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    /// The piece's own head or tail.
    Own,
    Hairpin,
    /// A mitred pair, from which other code goes on.
    Open,
}

impl Rounds {
    pub(super) fn reserve(&mut self, samples: usize) {
        self.progress.clear();
        self.progress.reserve(samples);
        for (sides, rim) in self.sides.iter_mut().zip(&mut self.rims) {
            sides.clear();
            sides.reserve(MAX_SIDES * samples);
            rim.clear();
            rim.reserve(MAX_SIDES * samples);
        }
    }

    pub(super) fn lay<V: Vertex>(
        &mut self,
        stations: &[Station],
        piece: &[Rung],
        are_open: [bool; 2],
        strip: &mut Strip<'_, '_, V>,
    ) -> Result<u32, TooShort> {
        self.progress.clear();
        let mut reached = Progress { along: 0.0, heading: 0.0, is_hairpin: false };
        for station in stations {
            reached.heading += angle_of(station.turn);
            self.progress.push(reached);
            reached.along += station.length;
        }
        mark_hairpins(stations, &mut self.progress);
        let mut first = 0;
        let mut before: Option<Section> = None;
        while first + 1 < stations.len() {
            let hairpin = (first + 1..stations.len()).find(|index| self.progress[*index].is_hairpin);
            let range = first..hairpin.map_or(stations.len(), |index| index + 1);
            let progress = &self.progress[range.clone()];
            let is_outermost = [range.start == 0, range.end == stations.len()];
            let ends = [0, 1].map(|end| match (is_outermost[end], are_open[end]) {
                (false, _) => End::Hairpin,
                (true, false) => End::Own,
                (true, true) => End::Open,
            });
            let are_open = ends.map(|end| end == End::Open);
            for ((sides, rim), left) in self.sides.iter_mut().zip(&mut self.rims).zip(LEFT) {
                rim::trace(&stations[range.clone()], progress, left, are_open, sides, rim);
                TooShort::unless(
                    are_open,
                    [is_plain(rim, 0, 0), is_plain(rim, rim.len() - 1, range.len() - 1)],
                )?;
            }
            let pass = Pass {
                stations: &stations[range.clone()],
                rungs: &piece[range.clone()],
                progress,
                sides: &self.sides,
                rims: &self.rims,
                ends,
            };
            let [start, end] = pass.lay(strip);
            if let Some(before) = before.replace(end) {
                pass.turn_round(before, start, strip);
            }
            first = range.end - 1;
        }
        Ok(before.map_or(0, |last| last.edges[0]))
    }
}

/// Whether a rim's point is this station's only one, and where it would be if nothing else were near.
#[inline(always)]
fn is_plain(rim: &[RimPoint], point: usize, station: usize) -> bool {
    let RimPoint { first, last, is_own, .. } = rim[point];
    is_own && [first, last] == [station; 2] && rim.get(point + 1).is_none_or(|next| next.first > station)
}

/// Most turns are gentle, and a series is then as good as a library call.
#[inline(always)]
fn angle_of(turn: Vec2) -> f32 {
    let squared = turn.y * turn.y;
    if turn.x < ARC_STEP_COSINE {
        turn.to_angle()
    } else {
        turn.y * (1.0 + squared * (1.0 / 6.0 + squared * 0.075))
    }
}

/// Marks the station in the middle of each hairpin. It goes from the tail, so that the marks stay as the head moves on.
fn mark_hairpins(stations: &[Station], progress: &mut [Progress]) {
    let mut pass_end = stations.len() - 1;
    // Bounds on the headings so far, within which there can be no hairpin to look for.
    let mut bounds = [progress[pass_end].heading; 2];
    for segment in (0..pass_end).rev() {
        let heading = progress[segment].heading;
        if bounds.iter().any(|bound| (heading - bound).abs() > HAIRPIN) {
            let reach = progress[segment + 1].along + (2.0 * stations[segment + 1].radius).min(1.0);
            let near =
                progress[segment + 1..pass_end].iter().take_while(|older| older.along <= reach).count();
            let turn_to = |older: usize| progress[older].heading - heading;
            if let Some(opposite) =
                (segment + 1..=segment + near).find(|older| turn_to(*older).abs() > HAIRPIN)
            {
                pass_end = (segment + 1..opposite)
                    .find(|joint| turn_to(*joint) / turn_to(opposite) > 0.5)
                    .unwrap_or(opposite);
                progress[pass_end].is_hairpin = true;
            }
            let headings =
                progress[segment..pass_end.min(segment + 1 + near)].iter().map(|older| older.heading);
            bounds = headings.fold([heading; 2], |[min, max], heading| [min.min(heading), max.max(heading)]);
        }
        bounds = [bounds[0].min(heading), bounds[1].max(heading)];
    }
}

impl Pass<'_> {
    /// The vertex at a place on the flat path, with a station's `u` and colour.
    #[inline(always)]
    pub(super) fn vertex<V: Vertex>(
        &self,
        index: usize,
        place: Vec2,
        v: f32,
        strip: &mut Strip<'_, '_, V>,
    ) -> u32 {
        let station = &self.stations[index];
        strip.vertex(&self.rungs[index], station.frame, station.lift(place - station.place), v)
    }

    /// A rim's vertex, with the `u` and colour of its foot on the segment that starts at this station.
    pub(super) fn beside_segment<V: Vertex>(
        &self,
        index: usize,
        place: Vec2,
        v: f32,
        strip: &mut Strip<'_, '_, V>,
    ) -> u32 {
        let station = &self.stations[index];
        let (Some(next), true) = (self.rungs.get(index + 1), station.length > 0.0) else {
            return self.vertex(index, place, v, strip);
        };
        let rung = &self.rungs[index];
        let offset = place - station.place;
        let span = strip.ribbon().offset_in_widths(rung.sample.position, next.sample.position);
        let seen = span.dot(station.frame.forward).max(station.length);
        // A segment that was laid short is measured from its nearer end.
        let along = offset.dot(station.direction).clamp(0.0, station.length);
        let t =
            if along < 0.5 * station.length { along / seen } else { 1.0 - (station.length - along) / seen };
        strip.vertex(&rung.lerp(next, t), station.frame, station.lift(offset - station.direction * along), v)
    }

    /// The vertex of a rim's point for the segments up to its seam, and the station of that if it has one.
    #[inline(always)]
    fn rim_vertex<V: Vertex>(
        &self,
        side: usize,
        point: usize,
        strip: &mut Strip<'_, '_, V>,
    ) -> (u32, Option<usize>) {
        let RimPoint { place, first, .. } = self.rims[side][point];
        match self.corner_of(side, point) {
            None => (self.vertex(first, place, side as f32, strip), None),
            corner => (self.seam_vertex(side, point, false, strip), corner),
        }
    }

    /// The vertex at the end of a seam, for the segments before it or for those after.
    fn seam_vertex<V: Vertex>(
        &self,
        side: usize,
        point: usize,
        is_after: bool,
        strip: &mut Strip<'_, '_, V>,
    ) -> u32 {
        let RimPoint { place, first, last, .. } = self.rims[side][point];
        if let Some((index, short)) = self.short_of_rim(side, point, is_after, strip) {
            let v = self.v_beside(index, short.distance(self.stations[index].place), side);
            return self.vertex(index, short, v, strip);
        }
        match if is_after { Some(last) } else { first.checked_sub(1) } {
            Some(segment) => self.beside_segment(segment, place, side as f32, strip),
            None => self.vertex(first, place, side as f32, strip),
        }
    }

    /// Where two legs cut into each other, each keeps its own `u`, as the sides of a picture frame
    /// do. This is the station at which their seam starts, if a rim's point is the end of one.
    #[inline(always)]
    pub(super) fn corner_of(&self, side: usize, point: usize) -> Option<usize> {
        let RimPoint { first, last, .. } = self.rims[side][point];
        let inward = |index: usize| self.stations[index].turn.y * LEFT[side];
        if first == last {
            let is_joint = first > 0 && first + 1 < self.stations.len();
            return (is_joint && inward(first) > 0.0 && self.stations[first].turn.x < ARC_STEP_COSINE)
                .then_some(first);
        }
        let [before, after] = [first.saturating_sub(1), last.min(self.stations.len() - 2)]
            .map(|segment| self.progress[segment].heading);
        let is_past = |index: &usize| (self.progress[*index].heading - before) / (after - before) > 0.5;
        Some((first..last).find(is_past).unwrap_or(last))
    }

    /// Returns its two ends.
    fn lay<V: Vertex>(&self, strip: &mut Strip<'_, '_, V>) -> [Section; 2] {
        let last = self.stations.len() - 1;
        let started = strip.written();
        let mut points = [0; 2];
        let starts = [0, 1].map(|side| self.rim_vertex(side, 0, strip));
        let mut section = Section { centre: None, edges: starts.map(|(vertex, _)| vertex) };
        let mut ends = [section; 2];
        // For each end, the vertices on the two rims' last points, as the leg further in has them.
        let mut outermost = [section.edges; 2];
        let mut corners = starts.map(|(_, corner)| corner);
        for (index, station) in self.stations.iter().enumerate() {
            let before = section;
            for (side, point) in points.iter_mut().enumerate() {
                if self.rims[side][*point].last < index {
                    *point += 1;
                    (section.edges[side], corners[side]) = self.rim_vertex(side, *point, strip);
                    outermost[1][side] = section.edges[side];
                }
            }
            let is_plain = |side: usize| is_plain(&self.rims[side], points[side], index);
            let end = [0, last].iter().position(|end| *end == index);
            let is_simple =
                end.map_or(station.turn.x >= ARC_STEP_COSINE, |end| self.ends[end] != End::Hairpin);
            let is_pair = is_simple && is_plain(0) && is_plain(1);
            section.centre = (!is_pair).then(|| self.vertex(index, station.place, 0.5, strip));
            match (index, before.centre, section.centre) {
                (0, ..) => ends[0] = section,
                (_, None, None) if strip.ribbon().is_projective => self.lay_projective(index, strip),
                _ => join(before, section, strip),
            }
            for (side, point) in points.iter_mut().enumerate() {
                loop {
                    if corners[side] == Some(index) {
                        section.edges[side] = self.seam_vertex(side, *point, true, strip);
                        if *point == 0 {
                            outermost[0][side] = section.edges[side];
                        }
                    }
                    let goes_on = self.rims[side].get(*point + 1).is_some_and(|next| next.first == index);
                    let Some(centre) = section.centre.filter(|_| goes_on) else { break };
                    *point += 1;
                    let (next, corner) = self.rim_vertex(side, *point, strip);
                    corners[side] = corner;
                    outermost[1][side] = next;
                    fan(centre, [std::mem::replace(&mut section.edges[side], next), next], side == 0, strip);
                }
            }
        }
        ends[1] = section;
        let [vertices, triangles] = strip.written();
        let used = (vertices - started[0]).max(triangles - started[1])
            + if self.ends[0] == End::Hairpin { MAX_FAN } else { 0 };
        let mut spare = (MAX_PER_SEGMENT * last).saturating_sub(used);
        for end in (0..2).filter(|end| self.ends[*end] != End::Open) {
            self.finish(end, outermost[end], &mut spare, strip);
        }
        ends
    }

    /// The plain quad that ends at this station, on four vertices of its own.
    fn lay_projective<V: Vertex>(&self, index: usize, strip: &mut Strip<'_, '_, V>) {
        for end in [index - 1, index] {
            let station = &self.stations[end];
            let left = self.rims[1][self.rims[1].partition_point(|point| point.last < end)].place;
            let to_edge = station.lift(left - station.place);
            strip.lay_part(&self.rungs[end], to_edge, [1.0; 2], station.frame.legs, end == index);
        }
    }

    /// The fan round the outside of the hairpin at which this pass starts.
    fn turn_round<V: Vertex>(&self, before: Section, start: Section, strip: &mut Strip<'_, '_, V>) {
        let station = &self.stations[0];
        let turn = station.turn.to_angle();
        let side = usize::from(turn < 0.0);
        let steps = (turn.abs() / ARC_STEP).ceil().min(MAX_FAN as f32);
        let step = Vec2::from_angle(turn / steps);
        let mut spoke = station.incoming().perp() * (LEFT[side] * station.radius);
        let mut last = before.edges[side];
        for remaining in (0..steps as usize).rev() {
            spoke = step.rotate(spoke);
            let next = match remaining {
                0 => start.edges[side],
                _ => self.vertex(0, station.place + spoke, side as f32, strip),
            };
            start.centre.into_iter().for_each(|centre| fan(centre, [last, next], side == 0, strip));
            last = next;
        }
    }
}

pub(super) fn fan<V: Vertex>(
    centre: u32,
    [from, to]: [u32; 2],
    is_anticlockwise: bool,
    strip: &mut Strip<'_, '_, V>,
) {
    strip.triangle(if is_anticlockwise { [centre, from, to] } else { [centre, to, from] });
}

/// The triangles of one segment.
#[inline(always)]
fn join<V: Vertex>(from: Section, to: Section, strip: &mut Strip<'_, '_, V>) {
    let [[right, left], [next_right, next_left]] = [from.edges, to.edges];
    let triangles: &[[u32; 3]] = match (from.centre, to.centre) {
        (None, None) => &[[right, next_right, left], [left, next_right, next_left]],
        (None, Some(next)) => &[[right, next_right, next], [right, next, left], [left, next, next_left]],
        (Some(centre), None) => {
            &[[right, next_right, centre], [centre, next_right, next_left], [centre, next_left, left]]
        }
        (Some(centre), Some(next)) => &[
            [right, next_right, centre],
            [centre, next_right, next],
            [centre, next, left],
            [left, next, next_left],
        ],
    };
    let has_area = |[a, b, c]: &&[u32; 3]| a != b && b != c && a != c;
    triangles.iter().filter(has_area).for_each(|triangle| strip.triangle(*triangle));
}
