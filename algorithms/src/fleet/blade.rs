//! The cross-sections that a blade has swept. Those of a settled span are worked out once, and kept.
//!
//! The algorithm draws the path of the blade's lead. Each of its spans is halved until it follows the blade's arc. With
//! the budget spent, the cross-section that is missed least goes.

use std::collections::VecDeque;

use glam::{Vec3, Vec3A};

use super::pose_history::History;
use super::swing::LEAD;
use crate::centreline::{Centreline, Changes, Knot, Known, News, Rung, Sample, Upload};
use crate::memory::prefetch;
use crate::settings::{Settings, Uvs};

/// In blades: a quad is halved if an edge misses its arc by more than the first. So it is if its two triangles, which
/// are affine, move the texture by more than the second. That is a quarter of how far the blade turns.
const MAX_SAG: f32 = 0.003;
const MAX_SKEW: f32 = 0.0135;
/// That shows so many times as much where it goes across the texture's streaks, which then zigzag.
const ACROSS_STREAKS: f32 = 4.0;
/// Even the very tail is taken to keep the rest of its opacity.
const MAX_FADE: f32 = 0.8;
/// A span is halved at most so often, which bounds the time.
const MAX_DEPTH: usize = 6;
/// The texture runs along the middle's path, which counts as at least this fraction of the lead's.
pub(super) const MIN_TRAVEL: f32 = 0.1;
/// Room for the ends of a few pieces.
const SPARE_SECTIONS: usize = 8;
const NOT_WEIGHED: f32 = -1.0;

/// What the settings decide of how finely an arc is drawn.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fineness {
    segments: usize,
    /// What a turn counts for, beside a sag.
    skewing: f32,
    fade: f32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Section {
    middle: Vec3A,
    across: Vec3A,
    /// The square of how far the ribbon would move without it, in blades.
    miss: f32,
    /// Whether a quad joins it to the next older one.
    joined: bool,
    /// On the algorithm's clock.
    birth: f64,
    /// How far the middle had travelled, and how long the ribbon was.
    travel: f64,
    length: f64,
}

/// A section, and where it is on the algorithm's path.
#[derive(Clone, Copy, Debug, Default)]
struct Place {
    section: Section,
    odometer: f64,
    /// How far wind or waviness has moved it from where the blade was.
    drift: Vec3A,
}

/// Where the blade was.
pub(super) struct Arcs<'a> {
    pub history: History<'a>,
    /// Where its middle is now, and how far that has travelled in all.
    pub middle: Vec3A,
    pub travelled: f64,
    /// Whether the algorithm's samples are put where the blade was, from which a chord or a spline has taken them.
    pub keeps_to_path: bool,
    pub fineness: Fineness,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Sweep {
    /// Oldest first.
    sections: VecDeque<Section>,
    capacity: usize,
    quads: usize,
    pub known: Known,
    /// The newest settled knot.
    settled: Place,
    /// For a stream. Its revision goes up whenever the sweep starts afresh.
    changes: Changes,
}

impl Fineness {
    pub(super) fn new(settings: &Settings) -> Self {
        let skewing = if settings.uvs == Uvs::Affine { 0.25 * MAX_SAG / MAX_SKEW } else { 0.0 };
        Self { segments: settings.segments(), skewing, fade: MAX_FADE * settings.fade() }
    }

    /// The square of how far one quad from `older` to `newer` is from the section that lies a fraction `t` of the way
    /// along it, or of what its turn counts for if that is more. It is in blades.
    #[inline(always)]
    fn miss(&self, [older, own, newer]: [&Section; 3], t: f32) -> f32 {
        let [moved, turned] = [newer.middle - older.middle, newer.across - older.across];
        let middle = own.middle - older.middle - moved * t;
        let to_tip = 0.5 * (own.across - older.across - turned * t);
        let sag = (middle - to_tip).length_squared().max((middle + to_tip).length_squared());
        let way = moved.length_squared() + turned.length_squared() * MIN_TRAVEL;
        let aside = turned.cross(moved).length_squared() / way.max(f32::MIN_POSITIVE);
        let turn = turned.length_squared().max(aside * ACROSS_STREAKS * ACROSS_STREAKS);
        sag.max(turn * self.skewing * self.skewing) / own.across.length_squared().max(f32::MIN_POSITIVE)
    }
}

impl Arcs<'_> {
    #[inline(always)]
    fn place(&mut self, odometer: f64, birth: f64, drift: impl FnOnce(Vec3A) -> Vec3A) -> Place {
        let pose = self.history.at(odometer);
        let (lead, across) = (self.middle + Vec3A::from_vec4(pose.lead), pose.across());
        let drift = if self.keeps_to_path { Vec3A::ZERO } else { drift(lead) };
        let (middle, travel) = (lead - across * LEAD + drift, self.travelled - f64::from(pose.lead.w));
        let section =
            Section { middle, across, birth, travel, joined: true, miss: NOT_WEIGHED, ..Section::default() };
        Place { section, odometer, drift }
    }
}

impl Sweep {
    pub(super) fn reserve(&mut self, segments: usize) {
        self.capacity = self.capacity.max(segments + SPARE_SECTIONS);
        self.sections.reserve_exact(self.capacity - self.sections.len());
    }

    pub(super) fn clear(&mut self) {
        self.sections.clear();
        (self.quads, self.changes.unsettled, self.known) = (0, 0, Known::default());
    }

    /// Asks for its sections, or only for those at its ends.
    #[inline(always)]
    pub(super) fn fetch(&self, is_whole: bool) {
        let (older, newer) = self.sections.as_slices();
        if is_whole {
            return [older, newer].into_iter().for_each(|part| prefetch(part.as_ptr(), part.len()));
        }
        let head = if newer.is_empty() { older } else { newer }.as_ptr_range().end;
        prefetch(older.as_ptr(), 2);
        prefetch(head.wrapping_sub(3), 4);
    }

    /// Whether the next frame will most likely have to give up a section.
    pub(super) fn is_full(&self) -> bool {
        self.sections.len() + SPARE_SECTIONS >= self.capacity
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + self.capacity * size_of::<Section>()
    }

    /// Takes in what has changed of the lead's path.
    pub(super) fn follow(&mut self, knots: &[Knot], news: &News, arcs: &mut Arcs<'_>) {
        let Changes { clock, odometer, unsettled, end, .. } = news.changes;
        let revision = self.changes.revision.wrapping_add(news.is_whole.into());
        for _ in 0..if news.is_whole { self.sections.len() } else { self.changes.unsettled } {
            self.quads -= self.sections.pop_back().map_or(0, |section| section.joined.into());
        }
        self.changes = Changes { unsettled: 0, revision, clock, odometer: arcs.travelled, end };
        while self.sections.get(1).is_some_and(|next| news.reaches_tail(clock - next.birth)) {
            self.drop_oldest();
        }
        let mut last = self.settled;
        for (index, knot) in knots.iter().enumerate().rev() {
            let joined = knot.joined && !self.sections.is_empty();
            let older = Sample::new(
                (last.section.middle + last.section.across * LEAD).into(),
                (clock - last.section.birth) as f32,
                (odometer - last.odometer) as f32,
            );
            let cuts =
                if joined { (knot.quads.min(arcs.fineness.segments as f32) + 0.5) as usize } else { 1 };
            let between = (1..cuts).map(|cut| knot.at(older, cut as f32 / cuts as f32));
            for Sample { position, age, behind } in between.chain([knot.sample]) {
                let next = arcs.place(odometer - f64::from(behind), clock - f64::from(age), |lead| {
                    Vec3A::from(position) - lead
                });
                if joined {
                    self.halve([&last, &next], index < unsettled, arcs, MAX_DEPTH);
                }
                self.push(Section { joined, ..next.section }, index < unsettled, arcs.fineness);
                last = next;
            }
            if index >= unsettled {
                self.settled = last;
            }
        }
        while self.quads > arcs.fineness.segments && self.thin(arcs.fineness) {}
        self.known = news.known;
    }

    /// Adds the sections that lie between two places.
    fn halve(&mut self, [older, newer]: [&Place; 2], is_unsettled: bool, arcs: &mut Arcs<'_>, depth: usize) {
        let birth = older.section.birth.midpoint(newer.section.birth);
        let middle =
            arcs.place(older.odometer.midpoint(newer.odometer), birth, |_| older.drift.midpoint(newer.drift));
        if depth > 0
            && arcs.fineness.miss([&older.section, &middle.section, &newer.section], 0.5) > MAX_SAG * MAX_SAG
        {
            self.halve([older, &middle], is_unsettled, arcs, depth - 1);
            self.push(middle.section, is_unsettled, arcs.fineness);
            self.halve([&middle, newer], is_unsettled, arcs, depth - 1);
        }
    }

    #[inline(always)]
    fn push(&mut self, mut section: Section, is_unsettled: bool, fineness: Fineness) {
        if self.sections.len() == self.capacity && !self.thin(fineness) {
            self.drop_oldest();
        }
        if let Some(last) = self.sections.back() {
            let moved = section.middle - last.middle;
            let lead = (moved + (section.across - last.across) * LEAD) * MIN_TRAVEL;
            let length = moved.length_squared().max(lead.length_squared()).sqrt();
            section.length = last.length + if section.joined { f64::from(length) } else { 0.0 };
        }
        self.sections.push_back(section);
        self.quads += usize::from(section.joined);
        self.changes.unsettled += usize::from(is_unsettled);
    }

    fn drop_oldest(&mut self) {
        self.sections.pop_front();
        self.quads -= usize::from(std::mem::take(&mut self.sections[0].joined));
        self.changes.unsettled = self.changes.unsettled.min(self.sections.len());
    }

    /// Gives up the section whose loss shows least, if one lies within a piece.
    fn thin(&mut self, fineness: Fineness) -> bool {
        let count = self.sections.len();
        // The next frame goes on from this one.
        let settled = (count - self.changes.unsettled).wrapping_sub(1);
        let mut least = (f32::INFINITY, None);
        for index in (1..count - 1).filter(|index| *index != settled) {
            if self.sections[index].miss == NOT_WEIGHED {
                let [older, own, newer] = [index - 1, index, index + 1].map(|index| &self.sections[index]);
                let t =
                    ((own.birth - older.birth) / (newer.birth - older.birth).max(f64::MIN_POSITIVE)) as f32;
                let miss = fineness.miss([older, own, newer], t.clamp(0.0, 1.0));
                self.sections[index].miss =
                    if own.joined && newer.joined { miss.min(f32::MAX) } else { f32::INFINITY };
            }
            let own = &self.sections[index];
            let opacity = 1.0 - fineness.fade * (self.changes.clock - own.birth) as f32;
            if own.miss * opacity * opacity < least.0 {
                least = (own.miss * opacity * opacity, Some(index));
            }
        }
        let Some(index) = least.1 else { return false };
        self.sections.remove(index);
        [index - 1, index].into_iter().for_each(|beside| self.sections[beside].miss = NOT_WEIGHED);
        self.quads -= 1;
        self.changes.unsettled -= usize::from(index > settled || settled == usize::MAX);
        true
    }

    #[inline(always)]
    fn sample(&self, section: &Section) -> Sample {
        Sample::new(
            section.middle.into(),
            (self.changes.clock - section.birth) as f32,
            (self.changes.odometer - section.travel) as f32,
        )
    }

    pub(super) fn draw(&self, line: &mut Centreline) {
        line.set_odometer(self.changes.odometer);
        let length = self.sections.back().map_or(0.0, |head| head.length);
        let rung = |section: &Section| {
            let rung = Rung::new(self.sample(section), (length - section.length) as f32, true);
            (Rung { across: section.across.into(), ..rung }, section.joined)
        };
        let (older, newer) = self.sections.as_slices();
        [newer, older].into_iter().for_each(|part| line.extend_measured(part.iter().rev().map(rung)));
        // The tail glides along the oldest quad, which may have grown wide. So it follows the arc of an even turn.
        let end = self.changes.end.map_or(1.0, |end| end.min(1.0));
        if let [.., next, tail] = line.rungs_mut()
            && tail.sample.age > end.max(next.sample.age)
        {
            let t = ((end - next.sample.age) / (tail.sample.age - next.sample.age)).max(0.0);
            let turn = next.across.cross(tail.across) / next.across.length_squared().max(f32::MIN_POSITIVE);
            let bulge =
                |from: Vec3, to: Vec3| (to - from).cross(turn.clamp_length_max(1.0)) * (0.5 * t * (1.0 - t));
            let bulges = [bulge(next.sample.position, tail.sample.position), bulge(next.across, tail.across)];
            *tail = next.lerp(tail, t);
            tail.sample.position += bulges[0];
            tail.across += bulges[1];
        }
    }

    pub(super) fn stream(&self, upload: Upload<'_>) {
        let knots = self.sections.iter().enumerate().rev().map(|(index, section)| {
            let length =
                self.sections.get(index.wrapping_sub(1)).map(|older| (section.length - older.length) as f32);
            (
                section.birth,
                Knot {
                    across: section.across.into(),
                    length,
                    ..Knot::new(self.sample(section), section.joined)
                },
            )
        });
        upload.send(&self.changes, knots);
    }
}
