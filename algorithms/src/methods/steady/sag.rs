//! How much it shows that a quad is straight and evenly paced, where the path is not.

use glam::{Vec3A, Vec4};

use super::parabola::Parabola;
use crate::settings::{Mapping, Settings};

/// What a texture that lies a width too far along the trail counts for, as widths to the side.
/// A slip shows only when it changes, and then from about twelve times the size of a facet.
const ALONG: f32 = 0.08;
/// The same for a whole lifetime of error in the age, by which a trail usually fades.
const AGE: f32 = 0.1;

#[derive(Clone, Copy)]
pub(super) struct Sag {
    pub inv_width: f32,
    /// What a width along the trail counts for, and what a second of age does.
    per_width_along: f32,
    per_second: f32,
    /// The steepest change of the width, in widths a lifetime.
    pub taper: f32,
}

impl Sag {
    pub(super) fn new(settings: &Settings, width: f32) -> Self {
        let maps_age = settings.mappings(Mapping::Age).contains(&Mapping::Age);
        let widths = settings.width_curve;
        let steps = widths.keys().array_windows().map(|[from, to]| (to - from).abs());
        let steepest = steps.fold(0.0, f32::max) * (widths.keys().len() - 1) as f32;
        let edge_moves = if settings.curves_by() == Mapping::Age { 0.5 * steepest } else { 0.0 };
        Self {
            inv_width: width.recip(),
            per_width_along: if maps_age { ALONG } else { 0.0 },
            taper: steepest,
            per_second: (AGE + edge_moves) / settings.lifetime() as f32,
        }
    }

    /// In widths, for a quad of this chord and duration whose path is `off` it a fraction `t` through its time.
    #[inline(always)]
    pub(super) fn at(&self, chord: Vec3A, duration: f32, t: f32, off: Vec3A) -> f32 {
        let [chord, off] = [chord, off].map(|vector| vector * self.inv_width);
        let squared = chord.length_squared().max(f32::MIN_POSITIVE);
        let ahead = (off.dot(chord) / squared).max(-t).min(1.0 - t);
        let beside = (off - chord * ahead).length();
        beside + ahead.abs() * (squared.sqrt() * self.per_width_along + duration * self.per_second)
    }

    /// For one quad over the whole arc.
    #[inline(always)]
    pub(super) fn of(&self, arc: &Parabola) -> f32 {
        let [chord, bow]: [Vec4; 2] = [arc.to - arc.from, arc.bow];
        self.at(Vec3A::from_vec4(chord), arc.duration(), 0.5, Vec3A::from_vec4(bow))
    }
}
