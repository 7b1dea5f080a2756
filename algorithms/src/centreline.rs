//! What an algorithm hands to the ribbon builder.

use glam::Vec3;

/// A point in the middle of the ribbon. Each becomes a pair of vertices.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// Where it is.
    pub position: Vec3,
    /// Its age as a share of the lifetime: the `u` of the `age` mapping.
    pub age: f32,
    /// How far the emitter has travelled since it was here; for the `world` mapping.
    pub behind: f32,
}

impl Sample {
    /// A sample with these values.
    #[inline]
    pub fn new(position: Vec3, age: f32, behind: f32) -> Self {
        Self { position, age, behind }
    }

    /// The sample a share `t` of the way to `other`.
    #[inline]
    pub fn lerp(self, other: Self, t: f32) -> Self {
        Self {
            position: self.position + (other.position - self.position) * t,
            age: self.age + (other.age - self.age) * t,
            behind: self.behind + (other.behind - self.behind) * t,
        }
    }
}

/// A sample, and its distance from the head along the trail.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rung {
    pub sample: Sample,
    pub distance: f32,
    /// Whether a quad joins it to the rung before.
    pub joined: bool,
}

/// One trail's samples from head to tail, in one or more pieces.
///
/// It holds every algorithm to the `segments` budget: samples past it, the oldest, are dropped.
#[derive(Clone, Debug, Default)]
pub struct Centreline {
    rungs: Vec<Rung>,
    quads_left: usize,
    piece_is_open: bool,
    odometer: f64,
}

impl Centreline {
    /// Adds the next sample towards the tail.
    #[inline]
    pub fn push(&mut self, sample: Sample) {
        let distance = self.rungs.last().map_or(0.0, |last| {
            let chord = last.sample.position.distance(sample.position);
            last.distance + if self.piece_is_open { chord } else { 0.0 }
        });
        self.push_at(sample, distance);
    }

    /// Adds a sample whose distance from the head is known better than chords would tell.
    #[inline]
    pub fn push_at(&mut self, sample: Sample, distance: f32) {
        if self.quads_left > 0 {
            self.rungs.push(Rung { sample, distance, joined: self.piece_is_open });
            self.quads_left -= usize::from(self.piece_is_open);
            self.piece_is_open = true;
        }
    }

    /// Leaves a gap: the next sample starts another piece.
    #[inline]
    pub fn end_piece(&mut self) {
        self.rungs.pop_if(|rung| !rung.joined);
        self.piece_is_open = false;
    }

    /// Says how far the emitter has travelled in all; for the `world` mapping.
    #[inline]
    pub fn set_odometer(&mut self, travelled: f64) {
        self.odometer = travelled;
    }

    pub(crate) fn reset(&mut self, segments: usize, most_segments: usize) {
        self.rungs.clear();
        // At worst every quad is a piece of its own.
        self.rungs.reserve(2 * most_segments);
        self.quads_left = segments;
        self.piece_is_open = false;
        self.odometer = 0.0;
    }

    pub(crate) fn pieces(&self) -> impl Iterator<Item = &[Rung]> {
        self.rungs.chunk_by(|_, next| next.joined)
    }

    pub(crate) fn length(&self) -> f32 {
        self.rungs.last().map_or(0.0, |rung| rung.distance)
    }

    pub(crate) fn odometer(&self) -> f64 {
        self.odometer
    }
}
