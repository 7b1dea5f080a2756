//! A place where the ribbon has a pair of vertices, and the curve from the one before.

use glam::{Vec3, Vec3A, Vec4};

use super::parabola::Parabola;
use crate::methods::elapsed::Elapsed;

/// In widths: the most that a cut is set outside a bend. More would show as a spike.
const MAX_LEAN: f32 = 0.08;

/// A cut of a `steady` trail. It stores its age and its distance without what has elapsed.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Cut {
    // In this order, each vector and the number after it are one load.
    pub(super) position: Vec3,
    pub(super) age: f32,
    /// How far smoothing has moved it.
    pub(super) rounding: Vec3,
    pub(super) distance_behind: f32,
    /// Of the arc from the cut before, along which the tail glides.
    pub(super) bow: [f32; 4],
    /// Whether the ribbon comes from the cut before.
    pub(super) joined: bool,
}

impl Cut {
    /// The first of a piece. `place` has its distance behind the emitter in `w`.
    #[inline(always)]
    pub(super) fn first(place: Vec4, age: f32) -> Self {
        Self { position: place.truncate(), age, distance_behind: place.w, ..Self::default() }
    }

    /// With its true age and distance.
    #[inline(always)]
    pub(super) fn after(&self, elapsed: Elapsed) -> Self {
        Self {
            age: self.age + elapsed.time,
            distance_behind: self.distance_behind + elapsed.distance,
            ..*self
        }
    }

    /// As it is stored.
    #[inline(always)]
    pub(super) fn before(&self, elapsed: Elapsed) -> Self {
        self.after(Elapsed { time: -elapsed.time, distance: -elapsed.distance })
    }

    #[inline(always)]
    pub(super) fn place(&self) -> Vec4 {
        self.position.extend(self.distance_behind)
    }

    #[inline(always)]
    pub(super) fn drawn(&self) -> Vec3 {
        self.position + self.rounding
    }

    /// The curve from this cut to the next newer one, as both are drawn.
    #[inline(always)]
    pub(super) fn arc_to(&self, next: &Self) -> Parabola {
        let [from, to] = [self, next].map(|cut| cut.drawn().extend(cut.distance_behind));
        Parabola { bow: next.bow.into(), ..Parabola::straight(from, to, [self.age, next.age]) }
    }

    /// How far outside its bend a cut is set. Chords through the path all lie inside a bend, and
    /// moved out by as much as the path lies beside them on average, they straddle it.
    #[inline(always)]
    pub(super) fn lean([older, own, newer]: [&Self; 3], width: f32) -> Vec3 {
        let beside = |from: &Self, to: &Self| {
            let chord = Vec3A::from(to.position - from.position);
            let bow = Vec3A::from_slice(&to.bow);
            let squared = chord.length_squared().max(f32::MIN_POSITIVE);
            (bow - chord * (bow.dot(chord) / squared), squared.sqrt())
        };
        let (before, length_before) = beside(older, own);
        let (after, length_after) = beside(own, newer);
        // Beside a short chord the move is less, or it would turn that chord sideways.
        let bow = before.lerp(after, length_before / (length_before + length_after));
        (bow * (2.0 / 3.0)).clamp_length_max(MAX_LEAN * width).into()
    }
}
