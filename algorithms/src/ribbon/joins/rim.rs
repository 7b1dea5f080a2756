//! One edge of a ribbon with round joins: the path's offset, with its loops cut out.
//!
//! The offset has a side for each segment, and a polygon round the outside of each turn. A walk
//! along it changes over to a later side wherever it would go under the ribbon.

use glam::Vec2;

use super::{ARC_STEP, ARC_STEP_COSINE, ROUNDING, Station};

/// In radians: a path that turns by more within one width of its length passes over itself again.
/// It is well over 120°, since chords and splines may turn further than the path that they follow.
pub(super) const HAIRPIN: f32 = 2.4;
/// The most that a joint within a pass can add to the offset.
pub(super) const MAX_SIDES: usize = (HAIRPIN / ARC_STEP) as usize + 1;
/// In half-widths: how far from a turn of that angle its inner edges meet.
pub(in crate::ribbon) const REACH: f32 = 2.6;

/// In widths: a point that is less far under the ribbon counts as on its rim.
const MIN_DEPTH: f32 = 1e-3;

/// A corner of the rim, and the stations whose rungs end on it.
#[derive(Clone, Copy, Debug)]
pub(super) struct RimPoint {
    pub place: Vec2,
    pub first: usize,
    pub last: usize,
    /// Whether it is where it would be if nothing else were near.
    pub is_own: bool,
}

/// How far a station is from the head, and how far the path has turned once it is past it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Progress {
    pub along: f32,
    pub heading: f32,
    /// Whether one pass ends here, and the next starts.
    pub is_hairpin: bool,
}

/// A straight part of the offset.
#[derive(Clone, Copy, Debug)]
pub(super) struct Side {
    from: Vec2,
    to: Vec2,
    /// The stations at its two ends. They are one, but for a segment's side.
    first: usize,
    last: usize,
    /// Where it meets the next side's line.
    corner: Vec2,
    /// Whether the mitres at its ends leave nothing of it.
    is_short: bool,
}

impl Side {
    /// Its two ends, each with its station.
    pub(super) fn corners(&self) -> [(usize, Vec2); 2] {
        [(self.first, self.from), (self.last, self.to)]
    }
}

/// Fills `rim` for one pass. `left` is 1 for that edge, and -1 for the other.
pub(super) fn trace(
    stations: &[Station],
    progress: &[Progress],
    left: f32,
    are_open: [bool; 2],
    sides: &mut Vec<Side>,
    rim: &mut Vec<RimPoint>,
) {
    offset(stations, progress, left, are_open, sides);
    rim.clear();
    let mut index = 0;
    let mut at = sides[0].from;
    let mut next_short = 0;
    while index + 1 < sides.len() {
        let side = sides[index];
        let span = side.to - side.from;
        let inv_squared = span.length_squared().max(f32::MIN_POSITIVE).recip();
        let fraction = |point: Vec2| (point - side.from).dot(span) * inv_squared;
        let start = fraction(at);
        let mut end = if sides[index + 1].is_short { 1.0 } else { fraction(side.corner) };
        let mut next = None;
        let mut under = None;

        next_short = next_short.max(index);
        next_short += sides[next_short..].iter().take_while(|side| !side.is_short).count();
        let own = progress[side.last];
        let heading = progress[side.first].heading;
        let reach = 2.0 * REACH * stations[side.last].radius;
        let near = sides.iter().enumerate().skip(next_short.max(index + 1)).take_while(|(_, other)| {
            progress[other.first].along - own.along <= reach
                && (progress[other.first].heading - heading).abs() <= HAIRPIN + ARC_STEP
        });
        for (other_index, other) in near {
            let other_span = other.to - other.from;
            // Where three legs meet, it may have come out from under one only to be under another.
            let is_beside = (0.0..other_span.length_squared()).contains(&(at - other.from).dot(other_span));
            if is_beside && other.first < other.last && !rim.is_empty() {
                let depth = (at - other.from).perp_dot(other_span) * left / other_span.length();
                under = (MIN_DEPTH..stations[other.first].radius)
                    .contains(&depth)
                    .then_some(other_index)
                    .or(under);
            }
            let area = span.perp_dot(other_span) * left;
            let [here, there] = [other_span, span].map(|span| (other.from - side.from).perp_dot(span) * left);
            let is_within = |part: f32, [from, to]: [f32; 2]| {
                ((from - ROUNDING) * area..=(to + ROUNDING) * area).contains(&part)
            };
            if area > 0.0 && is_within(there, [0.0, 1.0]) && is_within(here, [start, end]) {
                end = here / area;
                next = Some(other_index);
            }
        }

        let is_own = next.is_none_or(|next| next == index + 1);
        let place = if is_own { side.corner } else { side.from + span * end };
        // Rounding, or a width that changes fast, may let it miss a crossing. It must not go back.
        let forward = if side.first < side.last { stations[side.first].direction } else { span };
        let stays = under.is_some() || next.is_none() && (place - at).dot(forward) < -ROUNDING;
        if let Some(other) = under.map(|under| sides[under]) {
            // The older legs keep their own corner, so that it holds still while the head goes by.
            let other_span = other.to - other.from;
            let corner = side.from
                + span * ((other.from - side.from).perp_dot(other_span) / span.perp_dot(other_span));
            if corner.distance(at) < stations[side.last].radius && fraction(corner) < start {
                rim.iter_mut().rev().take_while(|point| point.place == at).for_each(|point| {
                    *point = RimPoint { place: corner, is_own: false, ..*point };
                });
                at = corner;
            }
        }
        at = if stays { at } else { place };
        index = under.or(next).unwrap_or(index + 1);
        rim.push(RimPoint {
            place: at,
            first: side.last,
            last: sides[index].first,
            is_own: is_own && !stays,
        });
    }
    // Two short legs would meet far beyond both their ends, and instead meet as soon as they are past them.
    if let [only] = &mut rim[..] {
        let ends = [&stations[0], &stations[stations.len() - 1]];
        let middle = ends[0].place.midpoint(ends[1].place);
        let met = ends.map(|end| {
            Some(end.place + into_circle(only.place - end.place, middle - end.place, end.radius)?)
        });
        if let [Some(first), Some(second)] = met {
            only.place =
                if first.distance_squared(middle) > second.distance_squared(middle) { first } else { second };
        }
    }
}

/// Where the line from a point outside a circle round the origin to one inside it comes in.
pub(super) fn into_circle(outside: Vec2, inside: Vec2, radius: f32) -> Option<Vec2> {
    let direction = (inside - outside).try_normalize()?;
    let nearest = -outside.dot(direction);
    let distance = nearest - (nearest * nearest + radius * radius - outside.length_squared()).sqrt();
    (distance > MIN_DEPTH).then(|| outside + direction * distance)
}

/// The offset with all its loops. It runs on past both ends, for an end that is just past a turn.
fn offset(
    stations: &[Station],
    progress: &[Progress],
    left: f32,
    are_open: [bool; 2],
    sides: &mut Vec<Side>,
) {
    let last = stations.len() - 1;
    let edge = |index: usize, direction: Vec2| {
        stations[index].place + direction.perp() * (left * stations[index].radius)
    };
    let within = |index: usize, from: Vec2, to: Vec2| Side {
        from,
        to,
        first: index,
        last: index,
        corner: to,
        is_short: false,
    };
    sides.clear();
    let before_head = if are_open[0] { stations[0].incoming() } else { stations[0].direction };
    let past_tail = stations[last - usize::from(!are_open[1])].direction;
    let mut from = edge(0, before_head) - before_head * (REACH * stations[0].radius);
    // How much the mitre at its start takes off the next side.
    let mut taken = 0.0;
    for index in 0..=last {
        let first = index.saturating_sub(1);
        let Station { direction, length, .. } = stations[first];
        let (direction, length) = if index > 0 { (direction, length) } else { (before_head, f32::INFINITY) };
        let Station { place, radius, turn, .. } = stations[index];
        let is_joint = (index > 0 || are_open[0]) && (index < last || are_open[1]);
        let turn = if is_joint { Vec2::new(turn.x, left * turn.y) } else { Vec2::X };
        let inward = turn.y;
        let mut steps = 1.0;
        let mut half_step = turn + Vec2::X;
        if inward < 0.0 && turn.x < ARC_STEP_COSINE {
            let angle = left * (progress[index].heading - progress[first].heading);
            steps = (-angle / ARC_STEP).ceil().max(1.0);
            half_step = Vec2::from_angle(0.5 * angle / steps);
        }
        let lean = radius * half_step.y / half_step.x;
        let square = edge(index, direction);
        let corner = square - direction * lean;
        let to = if inward > 0.0 { square } else { corner };
        let is_short = taken + lean.max(0.0) > length + ROUNDING;
        sides.push(Side { from, to, first, last: index, corner, is_short });
        taken = lean.max(0.0);
        from = if inward > 0.0 { edge(index, stations[index].direction) } else { corner };
        let step = half_step.rotate(half_step) * Vec2::new(1.0, left);
        for _ in 1..steps as usize {
            let to = place + step.rotate(from - place);
            sides.push(within(index, from, to));
            from = to;
        }
    }
    sides.push(within(last, from, from + past_tail * (REACH * stations[last].radius)));
}
