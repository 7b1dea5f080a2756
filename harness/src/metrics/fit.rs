//! The lifetime, width and mapping that a recording's meshes fit best, whatever its header says.

use glam::DVec3;
use trailbench_algorithms::Mapping;

use super::statistics::wrap;
use super::{Ideal, Scene};
use crate::mesh::Triangles;
use crate::support::statistics::{mean, median};

/// At so many places along each mesh, its `u` and its width are read.
const PLACES: u32 = 18;
/// A mesh that is shorter than this many widths tells nothing.
const MIN_LENGTH: f64 = 0.5;
/// A lifetime or a width that is within this ratio of the header's agrees with it.
const AGREES: f64 = 1.15;
/// A better fit misses by at most this fraction of what the header's does.
const BETTER: f64 = 0.6;
/// A miss under these is none: of the tail in widths, and of `u`.
const MIN_TAIL_MISS: f64 = 0.25;
const MIN_U_MISS: f64 = 0.04;
/// No one place counts for more, so that a few broken frames do not decide.
const MAX_U_MISS: f64 = 0.25;
/// What a miss in length counts beside one of the tail. It tells the laps of a circle apart.
const LENGTH_COST: f64 = 0.1;

struct Place {
    /// Of the mesh's length, from the head.
    fraction: f64,
    u: f64,
    /// Over the ideal width there.
    width: Option<f64>,
}

/// Lengths are in widths.
struct Frame {
    time: f64,
    tail: DVec3,
    length: f64,
    head_u: f64,
    /// How much `u` grows from head to tail, over any seams.
    rise: f64,
    places: Vec<Place>,
}

pub(crate) struct Fit {
    ideal: Ideal,
    scene: Scene,
    frames: Vec<Frame>,
}

/// A mapping, and how far a mesh's `u` typically is from it.
#[derive(Clone, Copy)]
pub(crate) struct MappingFit {
    pub mapping: Mapping,
    /// In the tape's units.
    pub tile_length: f64,
    miss: f64,
}

impl MappingFit {
    pub(crate) fn is_better_than(&self, other: &Self) -> bool {
        other.miss > MIN_U_MISS && self.miss < BETTER * other.miss
    }
}

impl Fit {
    pub(crate) fn new(ideal: &Ideal) -> Self {
        Self { ideal: ideal.clone(), scene: Scene::of(ideal), frames: Vec::new() }
    }

    /// Adds the mesh drawn at this time of the tape, which must not be before the last.
    pub(crate) fn add(&mut self, time: f64, triangles: &Triangles) {
        self.scene.align(time, triangles);
        let Scene { trail, surface, .. } = &self.scene;
        let links = &surface.links;
        let Some(last) = links.last() else { return };
        let length = last.distance_from_head + last.length;
        let place = |index: u32| {
            let fraction = (f64::from(index) + 0.5) / f64::from(PLACES);
            let at = links.partition_point(|link| link.distance_from_head <= fraction * length) - 1;
            let link = &links[at];
            let from_head = fraction * trail.length();
            let laid = trail.ideal.path.place_leaving(trail.now.drawn - from_head * trail.ideal.width);
            let ideal_width = trail.width_of(laid.map_or(time, |laid| laid.time), from_head);
            let face = surface.faces_of(at..at + 1).next().filter(|_| ideal_width > 0.3);
            Place {
                fraction,
                u: link.start_u + link.u_per_length * (fraction * length - link.distance_from_head),
                width: face.map(|face| face.width / ideal_width),
            }
        };
        if length > MIN_LENGTH {
            self.frames.push(Frame {
                time,
                tail: last.end(),
                length,
                head_u: links[0].start_u,
                rise: links.iter().map(|link| (link.u_per_length * link.length).max(0.0)).sum(),
                places: (0..PLACES).map(place).collect(),
            });
        }
    }

    fn tail_miss(&self, lifetime: f64) -> f64 {
        let Ideal { path, width, .. } = &self.ideal;
        let miss = |frame: &Frame| {
            let [now, then] = [frame.time, frame.time - lifetime].map(|time| path.at(time));
            let tail = path.place_leaving(then.drawn).map_or(then.settled, |place| place.settled);
            frame.tail.distance(tail / *width)
                + LENGTH_COST * (frame.length - (now.drawn - then.drawn) / width).abs()
        };
        mean(self.frames.iter().map(miss)).unwrap_or(0.0)
    }

    /// A lifetime that puts the tail clearly better than the header's. It is the shortest such.
    pub(crate) fn better_lifetime(&self) -> Option<f64> {
        let given = self.ideal.now.lifetime;
        let tried =
            std::iter::successors(Some(0.01_f64), |last| Some(last * 1.005).filter(|next| *next <= 60.0));
        let (miss, best) =
            tried.map(|lifetime| (self.tail_miss(lifetime), lifetime)).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let of_given = self.tail_miss(given);
        (!agrees(best / given) && of_given > MIN_TAIL_MISS && miss < BETTER * of_given).then_some(best)
    }

    /// The mesh's width at its head and at its tail, as multiples of the header's, if they disagree.
    /// The two are the same unless it clearly tapers.
    pub(crate) fn better_widths(&self) -> Option<[f64; 2]> {
        let within = |fractions: std::ops::Range<f64>| {
            let places = self.frames.iter().flat_map(|frame| &frame.places);
            median(places.filter(|place| fractions.contains(&place.fraction)).filter_map(|place| place.width))
        };
        let [front, back] = [within(0.0..1.0 / 3.0)?, within(2.0 / 3.0..1.0)?];
        if front.min(back) * AGREES * AGREES < front.max(back) {
            let step = 0.25 * (front - back);
            // The wide end is only extrapolated, so where it is near the header's width, it is taken for that.
            return Some(
                [front + step, back - step].map(|width| if agrees(width) { 1.0 } else { width.max(0.0) }),
            );
        }
        within(0.0..1.0).filter(|width| !agrees(*width)).map(|width| [width; 2])
    }

    /// `lifetime` is the one that the meshes fit, and `tile_length` is in the tape's units.
    pub(crate) fn mapping(&self, mapping: Mapping, lifetime: f64, tile_length: f64) -> MappingFit {
        let Ideal { path, width, .. } = &self.ideal;
        let miss = |frame: &Frame, place: &Place| {
            let tiles = place.fraction * frame.length * width / tile_length;
            match mapping {
                Mapping::Age => {
                    let [now, then] = [frame.time, frame.time - lifetime].map(|time| path.at(time).drawn);
                    let laid = path.place_leaving(now - place.fraction * (now - then));
                    place.u - (frame.time - laid.map_or(frame.time, |laid| laid.time)) / lifetime
                }
                Mapping::Tile => wrap(place.u - tiles),
                Mapping::World if self.texture_stays_put() => wrap(place.u - frame.head_u - tiles),
                Mapping::World => MAX_U_MISS,
                _ => place.u - place.fraction,
            }
        };
        let misses =
            self.frames.iter().flat_map(|frame| frame.places.iter().map(move |place| (frame, place)));
        let miss = mean(misses.map(|(frame, place)| miss(frame, place).abs().min(MAX_U_MISS)));
        MappingFit { mapping, tile_length, miss: miss.unwrap_or(0.0) }
    }

    /// Under every other mapping, the head keeps its `u`.
    fn texture_stays_put(&self) -> bool {
        let moves = |[a, b]: &[Frame; 2]| wrap(a.head_u - b.head_u).abs() > 1e-4;
        2 * self.frames.array_windows().filter(|pair| moves(pair)).count() >= self.frames.len()
    }

    /// The best mapping, and the next best if neither fits and the two cannot be told apart.
    pub(crate) fn best_mapping(&self, lifetime: f64) -> (MappingFit, Option<Mapping>) {
        let rising = self.frames.iter().filter(|frame| frame.rise > 1e-6);
        let tile_length = median(rising.map(|frame| frame.length * self.ideal.width / frame.rise));
        let fit = |mapping: Mapping| {
            self.mapping(mapping, lifetime, tile_length.unwrap_or(self.ideal.now.tile_length))
        };
        let [stretch, age, tile, world] =
            [Mapping::Stretch, Mapping::Age, Mapping::Tile, Mapping::World].map(fit);
        let (plain, other) = if age.miss < stretch.miss - 1e-3 { (age, stretch) } else { (stretch, age) };
        // A free tile length fits any trail of constant length, so a repeating mapping must do clearly better.
        let repeating = if world.miss < BETTER * tile.miss { world } else { tile };
        if repeating.is_better_than(&plain) {
            return (repeating, None);
        }
        let is_ambiguous = plain.miss > 2.0 * MIN_U_MISS && other.miss < AGREES * plain.miss;
        (plain, is_ambiguous.then_some(other.mapping))
    }
}

fn agrees(ratio: f64) -> bool {
    (AGREES.recip()..=AGREES).contains(&ratio)
}
