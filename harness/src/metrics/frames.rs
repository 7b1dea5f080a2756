//! What the frames so far can tell of the path. What they cannot is the tape's fault, and is held against nobody.

use std::collections::VecDeque;

use glam::DVec3;
use trailbench_algorithms::Facing;

use super::ideal_trail::IdealTrail;
use crate::mesh::distance_to_chords;
use crate::tape::Moment;

/// A span between two frames is compared with the path in so many parts.
const PARTS: usize = 8;
/// In widths: a curve that is this near to the path leaves no better one to look for.
const EXACT: f64 = 1e-3;

/// A ribbon's middle, or a blade's base and tip.
type Tracks = [DVec3; 2];

#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub moment: Moment,
    tracks: Tracks,
    /// In widths: how far the path strays from the best curve through the frames, since the frame before.
    stray: f64,
    /// Whether the trail stopped, started or jumped since then.
    is_broken: bool,
}

/// Those of the last lifetime or so, the newest first.
#[derive(Default)]
pub(super) struct Frames {
    pub recent: VecDeque<Frame>,
    /// The path between the newest two.
    path: [Tracks; PARTS - 1],
}

impl Frames {
    pub(super) fn add(&mut self, trail: &IdealTrail) {
        let (ideal, time) = (&trail.ideal, trail.now.time);
        let before = self.recent.front().map(|frame| frame.moment.time);
        if before == Some(time) {
            return;
        }
        let is_blade = ideal.facing == Facing::Blade;
        let tracks_at = |now: &Moment| {
            let half = ideal.across(now.time).filter(|_| is_blade).unwrap_or_default() * 0.5;
            [now.settled - half, now.settled + half].map(|point| point / ideal.width)
        };
        let moment = ideal.head_path.at(time);
        self.recent.push_front(Frame { moment, tracks: tracks_at(&moment), stray: 0.0, is_broken: false });
        while self.recent.len() > 4
            && self.recent.pop_back_if(|old| time - old.moment.time > 2.0 * ideal.now.lifetime).is_some()
        {
        }
        let Some(before) = before else { return };
        // The new frame tells more of the span before it.
        self.judge(1, is_blade, ideal.width);
        self.path = std::array::from_fn(|part| {
            tracks_at(&ideal.head_path.at(before + (time - before) * (part + 1) as f64 / PARTS as f64))
        });
        self.judge(0, is_blade, ideal.width);
    }

    /// Works out the `stray` of the frame at this index, whose span `path` holds.
    fn judge(&mut self, index: usize, is_blade: bool, width: f64) {
        let (to, Some(&from)) = (self.recent[index], self.recent.get(index + 1)) else { return };
        if from.moment.piece != to.moment.piece
            || from.moment.vanishing
            || to.moment.vanishing
            || !to.moment.emitting
        {
            // Only a game that gives waypoints can draw a frame in which the trail breaks.
            self.recent[index].is_broken = true;
            return self.recent[index].stray = (to.moment.drawn - from.moment.drawn) / width;
        }
        let duration = to.moment.time - from.moment.time;
        let stray_of = |track: usize| {
            // A neighbour's chord at this span's pace, and this span's share of the two durations.
            let beside = |other: usize, end: &Frame| {
                let other = self.recent.get(other).filter(|other| other.moment.piece == end.moment.piece)?;
                let apart = other.moment.time - end.moment.time;
                Some((
                    (other.tracks[track] - end.tracks[track]) * (duration / apart),
                    duration / (duration + apart.abs()),
                ))
            };
            let sides = [beside(index + 2, &from), beside(index.wrapping_sub(1), &to)];
            let start = from.tracks[track];
            least_stray(to.tracks[track] - start, sides, self.path.map(|tracks| tracks[track] - start))
        };
        self.recent[index].stray = (0..=usize::from(is_blade)).map(stray_of).fold(0.0, f64::max);
    }

    /// Of the span that has just been drawn, unless the trail breaks in it.
    pub(super) fn newest_stray(&self) -> f64 {
        let is_unbroken =
            self.recent.get(1).is_some_and(|before| before.moment.piece == self.recent[0].moment.piece);
        if is_unbroken { self.recent[0].stray } else { 0.0 }
    }

    /// The frame in which this time fell.
    fn at(&self, time: f64) -> Option<&Frame> {
        self.recent.get(self.recent.partition_point(|frame| frame.moment.time >= time).saturating_sub(1))
    }

    /// In widths: how far the best curve is from the path that was drawn at this time.
    pub(super) fn stray_at(&self, time: f64) -> f64 {
        self.at(time).map_or(0.0, |frame| frame.stray)
    }

    /// Whether the trail broke in the frame of this time. No game knows how a blade lay at the break.
    pub(super) fn is_broken_at(&self, time: f64) -> bool {
        self.at(time).is_some_and(|frame| frame.is_broken)
    }
}

/// How far a span's `path` is from the nearest of a chord, a cubic, and a corner where the two `sides` meet.
fn least_stray(chord: DVec3, sides: [Option<(DVec3, f64)>; 2], path: [DVec3; PARTS - 1]) -> f64 {
    let stray = |curve: &[DVec3]| {
        path.iter()
            .map(|point| distance_to_chords(curve.array_windows().copied(), *point))
            .fold(0.0, f64::max)
    };
    let mut least = stray(&[DVec3::ZERO, chord]);
    if least < EXACT {
        return least;
    }
    let [early, late] = sides.map(|side| side.map(|(other, share)| (other - chord) * share));
    // With one neighbour it is a parabola.
    let [early, late] =
        [early.or(late.map(|bend| -bend)), late.or(early.map(|bend| -bend))].map(Option::unwrap_or_default);
    let on_cubic = |part: usize| {
        let t = part as f64 / PARTS as f64;
        chord * t + (early * (1.0 - t) - late * t) * (t * (1.0 - t))
    };
    least = least.min(stray(&std::array::from_fn::<_, { PARTS + 1 }, _>(on_cubic)));
    if let [Some((before, _)), Some((after, _))] = sides {
        let t = (chord - after).dot(before - after) / before.distance_squared(after).max(f64::MIN_POSITIVE);
        least = least.min(stray(&[DVec3::ZERO, before * t.clamp(0.0, 1.0), chord]));
    }
    least
}
