//! The ideal trail, and the stations along it at which probes stand.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::DVec3;
use trailbench_algorithms::{Facing, Mapping};

use super::Ideal;
use super::course::Course;
use crate::support::seeded::golden_fraction;
use crate::tape::{Moment, Place};

/// How many stations the longest trail of a tape has.
const STATIONS: f64 = 64.0;
/// So many of a tape's first stations are kept for all its runs.
const MAX_SHARED: f64 = 50_000.0;
/// The part of its life in which a probe counts.
pub(super) const COUNTED_LIFE: std::ops::RangeInclusive<f64> = 0.1..=0.9;
/// Where a station's three probes stand, in widths from the centre.
pub(super) const PROBE_OFFSETS: [f64; 3] = [0.0, -0.25, 0.25];
/// A mesh may have the seam between two legs elsewhere, so it is looked for this much further out.
const SEAM_MARGIN: f64 = 1.6;
/// A ribbon that is meant to be seen narrower than this has no width or texture to judge.
pub(super) const EDGEWISE: f64 = 0.2;

/// A point fixed on the ideal trail.
#[derive(Clone, Debug)]
pub(super) struct Station {
    /// Counts up along the tape.
    pub index: u64,
    pub centre: DVec3,
    /// The unit vector across the ideal ribbon.
    pub side: DVec3,
    /// For each probe: whether the ideal trail shows another leg's texture there, or nearly.
    pub is_covered: [bool; 3],
    /// The length of a blade as it passed here.
    blade: Option<f64>,
    /// Towards the tail. Shorter than 1 where the path turns sharply and has no one direction.
    pub tailward: DVec3,
    /// In widths a second.
    speed: f64,
    /// The length of drawn path before it, in the tape's units.
    drawn: f64,
    pub place: Place,
}

/// The ideal trail as time goes on. Clones share what has been worked out of the path.
#[derive(Clone)]
pub(crate) struct IdealTrail {
    pub ideal: Ideal,
    /// Between stations, in the tape's units.
    spacing: f64,

    next_station: u64,
    pub(super) now: Moment,
    tail_drawn: f64,
    /// From head to tail.
    pub(super) stations: VecDeque<Station>,
    course: Arc<OnceLock<Course>>,
    known_stations: Arc<[OnceLock<Option<Station>>]>,
}

impl IdealTrail {
    pub(crate) fn new(ideal: Ideal) -> Self {
        let spacing = ideal.longest / STATIONS;
        let now = ideal.path.at(0.0);
        let all = ideal.path.at(ideal.path.duration()).drawn / spacing + 1.0;
        let shared = if ideal.changes || spacing <= 0.0 { 0 } else { all.min(MAX_SHARED) as usize };
        Self {
            ideal,
            spacing,
            next_station: 0,
            now,
            tail_drawn: 0.0,
            stations: VecDeque::new(),
            course: Arc::default(),
            known_stations: std::iter::repeat_with(OnceLock::new).take(shared).collect(),
        }
    }

    /// It is worked out when it is first needed.
    pub(super) fn course(&self) -> &Course {
        self.course.get_or_init(|| Course::new(&self.ideal))
    }

    pub(super) fn advance_to(&mut self, time: f64) -> Moment {
        self.ideal.move_to(time);
        let now = self.ideal.path.at(time);
        let spacing = self.spacing;
        self.now = now;
        self.tail_drawn = self.ideal.path.at(time - self.ideal.now.lifetime).drawn;
        while self.stations.pop_back_if(|station| station.drawn < self.tail_drawn).is_some() {}
        if spacing <= 0.0 {
            return now;
        }
        let at = |index: u64| (index as f64 + golden_fraction(index)) * spacing;
        let mut index = self.next_station.max((self.tail_drawn / spacing) as u64);
        while at(index) < now.drawn {
            let make = || self.station_at(index, at(index));
            let known = self.known_stations.get(index as usize);
            let station = known.map_or_else(make, |known| known.get_or_init(make).clone());
            if let Some(station) = station.filter(|station| station.drawn >= self.tail_drawn) {
                self.stations.push_front(station);
            }
            index += 1;
        }
        self.next_station = index;
        if self.ideal.taper_shift(0.0) != 0.0 {
            for index in 0..self.stations.len() {
                let station = &self.stations[index];
                self.stations[index].centre = self.centre_of(&station.place, station.drawn);
            }
        }
        if self.ideal.eye.moves() && !self.ideal.facing.follows_orientation() {
            let viewer = self.ideal.viewer(&now);
            for station in &mut self.stations {
                station.side =
                    viewer.seen_from(station.centre).cross(station.tailward).normalize_or(station.side);
            }
        }
        now
    }

    fn station_at(&self, index: u64, drawn: f64) -> Option<Station> {
        let tape = &self.ideal.path;
        let width = self.ideal.width;
        let place = tape.place_leaving(drawn)?;
        // A chord of half a width gives a direction that noise in the tape does not upset.
        let (start, end) = tape.piece_span(place.piece);
        let from = (drawn - 0.25 * width).max(start);
        let to = (drawn + 0.25 * width).min(end);
        let [older, newer] = [tape.place_leaving(from)?, tape.place_reaching(to)?];
        let tailward = (older.settled - newer.settled) / (to - from);
        let centre = place.settled / width;
        let view = self.ideal.viewer(&tape.at(place.time)).seen_from(centre);
        let view = self.ideal.ground(place.time).unwrap_or(view);
        let across = self.ideal.across(place.time);
        let side = across.unwrap_or(view.cross(tailward)).normalize_or(view.any_orthonormal_vector());
        // A blade that stabs lays its rungs along each other.
        let is_stab = across.is_some() && side.cross(tailward).length() < EDGEWISE * tailward.length();
        let is_covered = PROBE_OFFSETS.map(|offset| {
            let offset = offset * SEAM_MARGIN;
            let course = (offset != 0.0 && across.is_none()).then(|| self.course());
            is_stab
                || course.is_some_and(|course| {
                    course.is_under_another_leg(drawn / width, centre + side * offset, offset.abs(), view)
                })
        });
        Some(Station {
            is_covered,
            index,
            centre,
            side,
            blade: across.filter(|_| self.ideal.facing == Facing::Blade).map(|blade| blade.length()),
            tailward,
            // A noisy tape has steps that are far faster than the trail grows.
            speed: place.speed.min((to - from) / (newer.time - older.time)) / width,
            drawn,
            place,
        })
    }

    /// The middle of the ribbon at a place of the path, in widths.
    fn centre_of(&self, place: &Place, drawn: f64) -> DVec3 {
        let width = self.ideal.width;
        let shift = self.ideal.taper_shift(self.width_curve_at(place.time, (self.now.drawn - drawn) / width));
        let across = (shift != 0.0).then(|| self.ideal.across(place.time)).flatten();
        (place.settled + across.unwrap_or_default() * shift) / width
    }

    /// The distances from the head between which a texture is stretched: those of the whole trail, or of a blade's
    /// stroke at this time.
    fn stretch_at(&self, time: f64) -> [f64; 2] {
        let path = &self.ideal.path;
        let (start, end) = match self.ideal.facing {
            Facing::Blade => path.piece_span(path.at(time).piece),
            _ => (self.tail_drawn, self.now.drawn),
        };
        [end, start]
            .map(|drawn| (self.now.drawn - drawn.max(self.tail_drawn).min(self.now.drawn)) / self.ideal.width)
    }

    pub(super) fn length(&self) -> f64 {
        (self.now.drawn - self.tail_drawn) / self.ideal.width
    }

    /// That of the ribbon's middle, which a taper towards a blade's tip takes off the path.
    pub(super) fn middle_length(&self) -> f64 {
        if self.ideal.taper_shift(0.0) == 0.0 {
            return self.length();
        }
        let pairs = self.stations.iter().zip(self.stations.iter().skip(1));
        let gains = pairs.filter(|(a, b)| a.place.piece == b.place.piece).map(|(a, b)| {
            a.centre.distance(b.centre) - a.place.settled.distance(b.place.settled) / self.ideal.width
        });
        self.length() + gains.sum::<f64>()
    }

    /// From 0 at the head to 1 at the tail: of the lifetime under `age`, and else of the length.
    pub(super) fn fraction_along(&self, station: &Station, by: Mapping) -> f64 {
        match by {
            Mapping::Age => self.life(station),
            _ => self.fraction_of(station.place.time, self.distance_from_head(station), by),
        }
    }

    /// From one edge of the ribbon to the other, along the station's side.
    pub(super) fn width_at(&self, station: &Station) -> f64 {
        let Ideal { width_curve, curves_by, now, width, .. } = &self.ideal;
        let along = self.fraction_along(station, *curves_by);
        station.blade.unwrap_or(now.width) / width * f64::from(width_curve.at(along as f32))
    }

    /// The opacity at a station.
    pub(super) fn opacity(&self, station: &Station) -> f64 {
        self.opacity_at(self.fraction_along(station, self.ideal.curves_by))
    }

    /// The opacity at this fraction of what the colours run over.
    pub(super) fn opacity_at(&self, along: f64) -> f64 {
        f64::from(self.ideal.now.colours.at(along as f32).w)
    }

    /// The drawn length at the head, in widths.
    pub(super) fn head_drawn(&self) -> f64 {
        self.now.drawn / self.ideal.width
    }

    /// The points of the course that the trail lies on.
    pub(super) fn course_points(&self) -> Range<usize> {
        self.course().around(self.now.time - self.ideal.now.lifetime, self.now.time)
    }

    /// The fraction along the trail, under `age` and else of the length, of a point that was drawn
    /// at this time and lies this far from the head.
    pub(super) fn fraction_of(&self, time: f64, distance_from_head: f64, by: Mapping) -> f64 {
        let fraction = match by {
            Mapping::Age => (self.now.time - time) / self.ideal.now.lifetime,
            _ => {
                let [from, to] = self.stretch_at(time);
                (distance_from_head - from) / (to - from).max(f64::MIN_POSITIVE)
            }
        };
        fraction.clamp(0.0, 1.0)
    }

    /// The width at such a point.
    pub(super) fn width_of(&self, time: f64, distance_from_head: f64) -> f64 {
        let Ideal { now, width, facing, .. } = &self.ideal;
        let now = if *facing == Facing::Blade { now.blade_length } else { now.width };
        now / width * self.width_curve_at(time, distance_from_head)
    }

    pub(super) fn width_curve_at(&self, time: f64, distance_from_head: f64) -> f64 {
        let along = self.fraction_of(time, distance_from_head, self.ideal.curves_by);
        self.ideal.width_curve.at(along as f32).into()
    }

    /// Of the trail's piece that a station is on.
    pub(super) fn piece_length(&self, station: &Station) -> f64 {
        let (start, end) = self.ideal.path.piece_span(station.place.piece);
        (end.min(self.now.drawn) - start.max(self.tail_drawn)) / self.ideal.width
    }

    /// How many widths of trail one unit of `u` covers at a station.
    pub(super) fn length_per_u(&self, station: &Station) -> f64 {
        match self.ideal.mapping {
            Mapping::Age => station.speed * self.ideal.now.lifetime,
            Mapping::Stretch => {
                let [from, to] = self.stretch_at(station.place.time);
                to - from
            }
            _ => self.ideal.now.tile_length / self.ideal.width,
        }
    }

    /// Whether any of the path has outlived the lifetime.
    pub(super) fn has_expired(&self) -> bool {
        self.tail_drawn > 0.0
    }

    /// Whether the trail is so short that a ratio to its length would be mostly noise.
    pub(super) fn is_stub(&self) -> bool {
        self.length() <= (0.05 * self.ideal.longest / self.ideal.width).min(1.0)
    }

    pub(super) fn distance_from_head(&self, station: &Station) -> f64 {
        (self.now.drawn - station.drawn) / self.ideal.width
    }

    /// The station's age as a fraction of the lifetime.
    pub(super) fn life(&self, station: &Station) -> f64 {
        (self.now.time - station.place.time) / self.ideal.now.lifetime
    }

    pub(super) fn u(&self, station: &Station) -> f64 {
        let along = self.fraction_along(station, self.ideal.mapping);
        self.u_of(along, self.now.drawn - station.drawn, station.place.travelled)
    }

    /// From a point's fraction along the trail, its distance from the head, and that from the tape's start.
    pub(super) fn u_of(&self, along: f64, from_head: f64, travelled: f64) -> f64 {
        let u = match self.ideal.mapping {
            Mapping::Tile => from_head / self.ideal.now.tile_length,
            Mapping::World => -travelled / self.ideal.now.tile_length,
            _ => along,
        };
        u - self.ideal.now.scrolled.unwrap_or_default()
    }

    pub(super) fn head(&self) -> DVec3 {
        let head = self.ideal.path.place_reaching(self.now.drawn);
        head.map_or(self.now.settled, |head| head.settled) / self.ideal.width
    }

    /// The tail and the piece that it is on, while there is a trail.
    pub(super) fn tail(&self) -> Option<(DVec3, u32)> {
        let tail = self.ideal.path.place_leaving(self.tail_drawn).filter(|_| self.length() > 0.0)?;
        Some((self.centre_of(&tail, self.tail_drawn), tail.piece))
    }

    /// The ends of the path on the far side of the breaks before and after this piece.
    pub(super) fn across_breaks(&self, piece: u32) -> impl Iterator<Item = DVec3> {
        let (start, end) = self.ideal.path.piece_span(piece);
        let after = self.ideal.path.place_leaving(end).filter(|_| end < self.now.drawn);
        let before = self.ideal.path.place_reaching(start);
        before.into_iter().chain(after).map(|place| place.settled / self.ideal.width)
    }
}
