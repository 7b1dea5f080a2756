//! The fix that the author of Ronimo's trails proposes: keep the particles, but lay the polygons
//! at equal distances along their path. The article leaves open where the cuts are anchored.

use glam::Vec3;

use crate::centreline::Rung;
use crate::ronimo::{self, Particle, Ronimo};
use crate::{Centreline, Description, Mapping, Range, Setting, Settings, Step, TrailAlgorithm, Variant};

const ANCHOR: Setting = Setting::new(
    "resampled.anchor",
    Range::Choice(&["even", "head", "world"]),
    "even",
    "Where cuts lie: dividing the length equally, at a fixed spacing from the head, or where they were laid.",
);
const SPACING: Setting = Setting::new(
    "resampled.spacing",
    Range::LENGTH,
    "auto",
    "The distance between cuts under the head and world anchors. \
     Auto: fits 22 widths a second into the budget, and doubles if the trail outgrows that.",
)
.with_unit("units");

/// A tape's default width puts its top speed at 20 widths a second; this adds a tenth to spare.
const EXPECTED_WIDTHS_PER_SECOND: f64 = 22.0;
/// A cut this near to an end, in spacings, would only add a sliver.
const SLIVER: f32 = 1e-3;

#[derive(Clone, Copy, PartialEq)]
enum Anchor {
    Even,
    Head,
    World,
}

pub(crate) struct Resampled {
    particles: Ronimo,
    anchor: Anchor,
    segments: f32,
    spacing: f32,
    spacing_may_double: bool,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct State {
    particles: ronimo::State,
    spacing: f32,
    /// Where the path ends, in the anchor's measure.
    tail: f32,
}

impl TrailAlgorithm for Resampled {
    const DESCRIPTION: Description = Description::new(
        "resampled",
        "Ronimo's particles, with the quads laid at equal distances along their path.",
        Mapping::Stretch,
    )
    .with_settings(ronimo::particle_settings!(ANCHOR, SPACING))
    .with_variants(&[
        Variant::new("head", &[(ANCHOR.key, "head")]),
        Variant::new("world", &[(ANCHOR.key, "world")]),
    ]);
    type State = State;
    type Point = Particle;

    fn new(settings: &Settings) -> Self {
        let segments = settings.segments() as f64;
        let expected_length = EXPECTED_WIDTHS_PER_SECOND * settings.width() * settings.lifetime();
        let spacing = settings.number(&SPACING);
        Self {
            particles: Ronimo::new(settings),
            anchor: match settings.choice(&ANCHOR) {
                Some("head") => Anchor::Head,
                Some("world") => Anchor::World,
                _ => Anchor::Even,
            },
            segments: segments as f32,
            spacing: spacing.unwrap_or(expected_length / (segments - 1.0)) as f32,
            spacing_may_double: spacing.is_none(),
        }
    }

    fn capacity(&self) -> usize {
        self.particles.capacity()
    }

    fn update(&self, state: &mut State, particles: &mut [Particle], step: &Step) {
        self.particles.update(&mut state.particles, particles, step);
        let (mut length, mut pieces) = (0.0, 0.0);
        self.particles.walk(&state.particles, particles, |rung| {
            let along = self.along(&rung);
            if rung.joined {
                length += along - state.tail;
            } else {
                pieces += 1.0;
            }
            state.tail = along;
        });
        if self.anchor == Anchor::Even {
            // Each break splits one quad in two.
            state.spacing = length / (self.segments + 1.0 - pieces).max(1.0);
            return;
        }
        state.spacing = if length > 0.0 { state.spacing.max(self.spacing) } else { self.spacing };
        // Doubling leaves every other cut where it was.
        while self.spacing_may_double && state.spacing * (self.segments - 1.0) < length {
            state.spacing *= 2.0;
        }
    }

    fn translate(&self, state: &mut State, particles: &mut [Particle], offset: Vec3) {
        self.particles.translate(&mut state.particles, particles, offset);
    }

    fn centreline(&self, state: &State, particles: &[Particle], line: &mut Centreline) {
        let (odometer, spacing) = (state.particles.odometer, state.spacing);
        if spacing <= 0.0 {
            return;
        }
        line.set_odometer(odometer);
        let phase = if self.anchor == Anchor::World { (odometer % f64::from(spacing)) as f32 } else { 0.0 };
        let sliver = SLIVER * spacing;
        let mut cuts_left = self.segments;
        let mut next_cut = 0.0;
        let mut last: Option<Rung> = None;
        let finish_piece = |line: &mut Centreline, end: Option<Rung>| {
            if let Some(end) = end.filter(|end| end.joined) {
                line.push_at(end.sample, end.distance);
            }
            line.end_piece();
        };
        self.particles.walk(&state.particles, particles, |rung| {
            let to = self.along(&rung);
            if let Some(newer) = last.filter(|_| rung.joined) {
                let from = self.along(&newer);
                while phase + next_cut * spacing < to.min(state.tail - sliver) && cuts_left > 0.0 {
                    let t =
                        ((phase + next_cut * spacing - from) / (to - from).max(f32::MIN_POSITIVE)).max(0.0);
                    let distance = newer.distance + (rung.distance - newer.distance) * t;
                    line.push_at(newer.sample.lerp(rung.sample, t), distance);
                    next_cut += 1.0;
                    cuts_left -= 1.0;
                }
            } else {
                finish_piece(line, last);
                line.push_at(rung.sample, rung.distance);
                next_cut = ((to + sliver - phase) / spacing).floor() + 1.0;
            }
            last = Some(rung);
        });
        finish_piece(line, last);
    }

    fn stored_positions(&self, state: &State, particles: &[Particle]) -> Option<Vec<Vec3>> {
        self.particles.stored_positions(&state.particles, particles)
    }
}

impl Resampled {
    /// The measure along the path in which cuts are evenly spaced.
    fn along(&self, rung: &Rung) -> f32 {
        // Length from the head changes as particles are smoothed; the emitter's travel does not.
        if self.anchor == Anchor::World { rung.sample.behind } else { rung.distance }
    }
}
