//! What has changed of a trail, for whoever keeps the rest: a stream, or a blade's sweep.

use glam::{Vec3, Vec4};

use super::{Centreline, Sample};

/// A sample, and the span from the next older one to it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Knot {
    /// The span's newer end.
    pub sample: Sample,
    /// Whether the span is drawn, or is a gap.
    pub joined: bool,
    /// For a cubic Hermite span: how much its tangents differ from its chord, at the older end and at the newer.
    /// `w` has the same for the distance that the emitter travelled.
    pub bends: [Vec4; 2],
    /// How many quads the span is cut into, at even steps of time. It need not be whole.
    pub quads: f32,
    /// The fraction of a quad by which the sample lies past the last cut.
    pub phase: f32,
    /// As a rung has it.
    pub(crate) across: Vec3,
    /// The span's length, unless that is its chord.
    pub(crate) length: Option<f32>,
}

impl Knot {
    /// A knot whose span is one straight quad.
    #[inline(always)]
    pub fn new(sample: Sample, joined: bool) -> Self {
        Self {
            sample,
            joined,
            bends: [Vec4::ZERO; 2],
            quads: 1.0,
            phase: 0.0,
            across: Vec3::ZERO,
            length: None,
        }
    }

    /// The sample after a fraction of the span's time.
    pub(crate) fn at(&self, older: Sample, t: f32) -> Sample {
        let bend = (self.bends[0] * (1.0 - t) - self.bends[1] * t) * (t * (1.0 - t));
        let on_chord = older.lerp(self.sample, t);
        Sample::new(on_chord.position + bend.truncate(), on_chord.age, on_chord.behind - bend.w)
    }
}

/// What a trail says of itself beside its knots. Start from `Changes::default()`.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Changes {
    /// How many of the newest knots a later update may change or take back. The others only grow old, or go.
    pub unsettled: usize,
    /// It changes with each update that moves settled knots after all.
    pub revision: u32,
    /// A reading that every settled knot's age grows with, in lifetimes.
    pub clock: f64,
    /// As [`Centreline::set_odometer`] takes it.
    pub odometer: f64,
    /// The age of the oldest knot, if knots may go before the lifetime is up. No trail is drawn past an age of 1.
    pub end: Option<f32>,
}

/// How much of a trail its receiver has.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Known {
    /// Of the newest settled knot, if it has any.
    serial: f64,
    has_any: bool,
    revision: u32,
    generation: u32,
}

impl Known {
    /// A trail's `generation` changes whenever it is cleared or moved as a whole.
    #[inline(always)]
    pub(crate) fn of_generation(self, generation: u32) -> Self {
        Self { has_any: self.has_any && generation == self.generation, generation, ..self }
    }
}

/// What an [`Upload`] is written to.
#[derive(Clone, Debug, Default)]
pub(crate) struct Inbox {
    /// Newest first.
    pub knots: Vec<Knot>,
    /// Whether anything reads the `w` of the bends.
    pub needs_distances: bool,
    pub segments: usize,
    line: Centreline,
}

/// What came with the knots.
#[derive(Clone, Copy, Debug)]
pub(crate) struct News {
    pub changes: Changes,
    /// Whether the knots replace all that the receiver has, and not only its unsettled ones.
    pub is_whole: bool,
    /// What the receiver has once it has taken them.
    pub known: Known,
}

impl Inbox {
    /// Makes sure of the memory for trails of so many segments, and so many stored points.
    pub(crate) fn reserve(&mut self, segments: usize, points: usize) {
        self.knots.clear();
        self.knots.reserve(2 * segments + points);
    }

    #[inline(always)]
    pub(crate) fn receive(&mut self, known: Known, send: impl FnOnce(Upload<'_>)) -> News {
        let mut news = News { changes: Changes::default(), is_whole: true, known };
        self.knots.clear();
        send(Upload { inbox: self, news: &mut news });
        news
    }
}

impl News {
    /// Whether what is no older than a knot of this age reaches to the tail.
    #[inline(always)]
    pub(crate) fn reaches_tail(&self, age: f64) -> bool {
        // An age is a sum of many frames, and is rounded.
        age >= f64::from(self.changes.end.map_or(1.0, |end| end.min(1.0) - 5e-5))
    }
}

/// Takes what has changed of one trail, in [`TrailAlgorithm::stream`](crate::TrailAlgorithm::stream).
#[derive(Debug)]
pub struct Upload<'a> {
    inbox: &'a mut Inbox,
    news: &'a mut News,
}

impl Upload<'_> {
    /// Sends the knots that the receiver lacks. `knots` has them all from head to tail, and is read only as far as needed.
    ///
    /// Each comes with a serial number, such as the time at which it was laid. That is greater for a newer knot,
    /// and stays the same once the knot has settled.
    #[inline(always)]
    pub fn send(self, changes: &Changes, knots: impl IntoIterator<Item = (f64, Knot)>) {
        let Self { inbox, news } = self;
        let known =
            (news.known.has_any && news.known.revision == changes.revision).then_some(news.known.serial);
        let mut newest = None;
        for (index, (serial, knot)) in knots.into_iter().enumerate() {
            if index >= changes.unsettled {
                if known.is_some_and(|known| serial <= known) {
                    news.is_whole = false;
                    newest = newest.or(known);
                    break;
                }
                newest = newest.or(Some(serial));
            }
            inbox.knots.push(knot);
        }
        news.known = Known {
            serial: newest.unwrap_or_default(),
            has_any: newest.is_some(),
            revision: changes.revision,
            ..news.known
        };
        news.changes = Changes { unsettled: changes.unsettled.min(inbox.knots.len()), ..*changes };
    }

    /// Sends every sample that `draw` pushes onto the line.
    #[inline]
    pub fn send_all(self, draw: impl FnOnce(&mut Centreline)) {
        self.inbox.line.draw(self.inbox.segments, draw);
        self.send_line();
    }

    fn send_line(self) {
        let (Inbox { knots, line, needs_distances, .. }, News { changes, known, .. }) =
            (self.inbox, self.news);
        if *needs_distances {
            line.measure();
        }
        knots.extend(line.rungs().iter().enumerate().map(|(index, rung)| {
            let older = line.rungs().get(index + 1).filter(|older| older.joined);
            Knot {
                length: older.map(|older| older.distance - rung.distance),
                ..Knot::new(rung.sample, older.is_some())
            }
        }));
        known.has_any = false;
        *changes = Changes { unsettled: knots.len(), odometer: line.odometer, ..Changes::default() };
    }

    /// Whether the `w` of a knot's bends is read.
    #[inline(always)]
    pub fn needs_distances(&self) -> bool {
        self.inbox.needs_distances
    }
}
