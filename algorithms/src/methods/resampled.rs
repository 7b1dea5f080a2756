//! The fix that the author of Ronimo's trails proposes: keep the particles, but lay the polygons
//! at equal distances along their path. The article leaves open where the cuts are anchored.

use glam::Vec3;

use super::ronimo::{self, Particle, Ronimo};
use crate::algorithm::{Description, Knob, TrailAlgorithm, Variant};
use crate::centreline::{Centreline, DrawnPath, Sample};
use crate::emitter::Step;
use crate::settings::{Builder, Mapping, Range, Setting, Settings, choice, settings};

settings! {
    Params in Params, "resampled.", [impl Builder<Resampled>] => {
        /// Where cuts lie: dividing the length equally, at a fixed spacing from the head, or where they were laid.
        anchor: Anchor = Anchor::Even;
        /// The distance between cuts under the head and world anchors.
        /// Auto: fits 22 widths a second into the budget, and doubles if the trail outgrows that.
        spacing: Option<f64> = None, Range::LENGTH, "units";
    }
}

choice! {
    /// Where a resampled trail's cuts lie.
    Anchor {
        /// They divide its length equally.
        Even,
        /// At a fixed spacing from the head.
        Head,
        /// Where they were laid.
        World,
    }
}

/// Its own two settings, and then those of the particles.
const SETTINGS: [Setting; Params::ALL.len() + ronimo::Params::ALL.len()] = {
    let mut all = [Params::ANCHOR; _];
    let (own, of_particles) = all.split_at_mut(Params::ALL.len());
    own.copy_from_slice(Params::ALL);
    of_particles.copy_from_slice(ronimo::Params::ALL);
    all
};

/// A tape's default width puts its top speed at 20 widths a second; this adds a tenth to spare.
const EXPECTED_WIDTHS_PER_SECOND: f64 = 22.0;
/// A cut this near to an end, in spacings, would only add a sliver.
const SLIVER: f32 = 1e-3;

/// The `resampled` algorithm: Ronimo's particles, with the quads at equal distances along their path.
///
/// ```
/// use trailbench_algorithms::{Anchor, Resampled};
///
/// let trails = Resampled::builder().width(0.5).anchor(Anchor::World).pool()?;
/// # Ok::<(), trailbench_algorithms::Error>(())
/// ```
pub struct Resampled {
    particles: Ronimo,
    anchor: Anchor,
    segments: f32,
    spacing: f32,
    spacing_may_double: bool,
}

/// What a trail stores once.
#[derive(Clone, Copy, Default)]
pub struct State {
    particles: ronimo::State,
    /// Under the head and world anchors.
    spacing: f32,
}

impl ronimo::Particles for Resampled {}

impl TrailAlgorithm for Resampled {
    const DESCRIPTION: Description = Description::new(
        "resampled",
        "Ronimo's particles, with the quads laid at equal distances along their path.",
        Mapping::Stretch,
    )
    .with_settings(&SETTINGS)
    .with_variants(&[
        Variant::new("head", &[(Params::ANCHOR.key, Anchor::Head.name())]),
        Variant::new("world", &[(Params::ANCHOR.key, Anchor::World.name())]),
    ])
    .with_knobs(&[
        Knob::new(Params::ANCHOR, &[Anchor::World.name(), Anchor::Head.name()]),
        ronimo::KNOBS[0],
        ronimo::KNOBS[1],
        ronimo::KNOBS[2],
    ]);
    type State = State;
    type Point = Particle;

    fn new(settings: &Settings) -> Self {
        let segments = settings.segments() as f64;
        let expected_length = EXPECTED_WIDTHS_PER_SECOND * settings.width() * settings.lifetime();
        let Params { anchor, spacing } = Params::of(settings);
        Self {
            particles: Ronimo::new(settings),
            anchor,
            segments: segments as f32,
            spacing: spacing.unwrap_or(expected_length / (segments - 1.0)) as f32,
            spacing_may_double: spacing.is_none(),
        }
    }

    fn capacity(&self) -> usize {
        self.particles.capacity()
    }

    #[inline(always)]
    fn update(&self, state: &mut State, particles: &mut [Particle], step: &Step) {
        self.particles.update(&mut state.particles, particles, step);
        if self.anchor == Anchor::Even {
            return;
        }
        let mut length = 0.0;
        let mut reached = 0.0;
        self.particles.visit_path(&state.particles, particles, |rung| {
            let along = if self.anchor == Anchor::World { rung.sample.behind } else { rung.distance };
            length += if rung.joined { along - reached } else { 0.0 };
            reached = along;
        });
        state.spacing = if length > 0.0 { state.spacing.max(self.spacing) } else { self.spacing };
        // Doubling leaves every other cut where it was.
        while self.spacing_may_double && state.spacing * (self.segments - 1.0) < length {
            state.spacing *= 2.0;
        }
    }

    fn keeps_to_path(&self) -> bool {
        self.particles.keeps_to_path()
    }

    fn translate(&self, state: &mut State, particles: &mut [Particle], offset: Vec3) {
        self.particles.translate(&mut state.particles, particles, offset);
    }

    #[inline(always)]
    fn centreline(&self, state: &State, particles: &[Particle], line: &mut Centreline) {
        line.set_odometer(state.particles.odometer);
        line.along_a_path(
            particles.len(),
            #[inline(always)]
            |path| self.particles.centreline(&state.particles, particles, path),
            #[inline(always)]
            |path, line| self.cut(path, state, line),
        );
    }

    fn stored_positions(&self, state: &State, particles: &[Particle]) -> Option<Vec<Vec3>> {
        self.particles.stored_positions(&state.particles, particles)
    }
}

impl Resampled {
    /// Chooses the spacing and the anchor of the cuts, and lays them along each piece of `path`.
    #[inline(always)]
    fn cut(&self, path: DrawnPath<'_>, state: &State, line: &mut Centreline) {
        // Length from the head changes as particles are smoothed; the emitter's travel does not.
        let along = if self.anchor == Anchor::World { path.distances_behind() } else { path.distances() };
        let Some(&end) = along.last() else { return };
        let spacing = match self.anchor {
            // Each break splits one quad in two.
            Anchor::Even => end / (self.segments + 1.0 - path.pieces().len() as f32).max(1.0),
            _ => state.spacing,
        };
        if spacing <= 0.0 {
            return;
        }
        let phase = if self.anchor == Anchor::World {
            (state.particles.odometer % f64::from(spacing)) as f32
        } else {
            0.0
        };
        for piece in path.pieces() {
            let head = piece.start;
            let last = piece.end - 1;
            let sliver = SLIVER * spacing;
            let cuts = Cuts {
                first: ((along[head] + sliver - phase) / spacing).floor() + 1.0,
                spacing,
                phase,
                until: along[last].min(end - sliver),
            };
            let walk = walk_at_equal_distances(path, along, head, cuts);
            line.push_at(path.sample(head), path.distances()[head]);
            line.extend_at(walk);
            line.push_at(path.sample(last), path.distances()[last]);
            line.end_piece();
        }
    }
}

/// Where one piece is cut: at `phase + n · spacing`, for each whole n from `first` on, and before `until`.
struct Cuts {
    first: f32,
    spacing: f32,
    phase: f32,
    until: f32,
}

/// The article's proposal: walks along the particles from `head`, and stops at equal distances.
///
/// `along` says how far along the path each particle is. Each cut has its sample, and its distance from the head.
#[inline(always)]
fn walk_at_equal_distances(
    path: DrawnPath<'_>,
    along: &[f32],
    head: usize,
    cuts: Cuts,
) -> impl Iterator<Item = (Sample, f32)> {
    let distances = path.distances();
    let along = &along[..distances.len()];
    let mut older = head + 1;
    let mut cut = cuts.first;
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let place = Some(cuts.phase + cut * cuts.spacing).filter(|place| *place < cuts.until)?;
            cut += 1.0;
            // A cut is before the piece's end, so this stops there at the latest.
            while along[older] <= place {
                older += 1;
            }
            let newer = older - 1;
            let passed = place - along[newer];
            let t = if passed > 0.0 { passed / (along[older] - along[newer]) } else { 0.0 };
            let distance = distances[newer] + (distances[older] - distances[newer]) * t;
            Some((path.sample(newer).lerp(path.sample(older), t), distance))
        },
    )
}
