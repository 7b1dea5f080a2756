//! The ideal trail, and the stations along it at which probes stand.

use std::collections::VecDeque;

use glam::{DVec2, DVec3};
use trailbench_algorithms::Mapping;

use super::foot::Foot;
use super::statistics::History;
use crate::Tape;
use crate::seeded::golden_share;
use crate::tape::{Moment, Place};

/// How many stations the longest trail of a tape has.
const STATIONS: f64 = 64.0;
/// Where a station's three probes stand, in widths from the centre.
pub(super) const PROBE_OFFSETS: [f64; 3] = [0.0, -0.25, 0.25];

/// The trail that a mesh aims at, in the tape's units.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ideal {
    pub lifetime: f64,
    pub width: f64,
    pub mapping: Mapping,
    pub tile_length: f64,
    /// What the ribbon faces, before any shift of the world. With none it lies in the XY plane.
    pub camera: Option<DVec3>,
}

impl Ideal {
    pub(crate) fn camera_at(&self, now: &Moment) -> Option<DVec3> {
        self.camera.map(|camera| camera + now.carry.shifts)
    }

    pub(super) fn viewer(&self, now: &Moment) -> Viewer {
        Viewer(self.camera_at(now).map(|camera| (camera - now.carry.all) / self.width))
    }
}

/// Where the mesh is seen from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Viewer(Option<DVec3>);

impl Viewer {
    /// The unit vector from `point` to the viewer.
    pub(super) fn seen_from(self, point: DVec3) -> DVec3 {
        self.0.map_or(DVec3::Z, |camera| (camera - point).normalize_or(DVec3::Z))
    }
}

/// A point fixed on the ideal trail, with what its probes saw in the last two frames.
#[derive(Clone, Debug)]
pub(super) struct Station {
    /// Counts up along the tape.
    pub index: u64,
    pub centre: DVec3,
    /// The unit vector across the ideal ribbon.
    pub side: DVec3,
    /// Towards the tail. Shorter than 1 where the path turns sharply and has no one direction.
    pub tailward: DVec3,
    /// The length of drawn path before it, in the tape's units.
    drawn: f64,
    place: Place,
    pub uv_errors: [History<DVec2>; 3],
    pub offsets: History<DVec3>,
    pub last_foot: Option<Foot>,
}

/// The ideal trail as time goes on.
pub(super) struct IdealTrail {
    tape: Tape,
    ideal: Ideal,
    /// The trail's greatest length, in the tape's units.
    longest: f64,
    next_station: u64,
    now: Moment,
    tail_drawn: f64,
    /// From head to tail.
    pub stations: VecDeque<Station>,
}

impl IdealTrail {
    pub(super) fn new(tape: &Tape, ideal: Ideal) -> Self {
        let (longest, now) = (tape.longest_trail(ideal.lifetime), tape.at(0.0));
        Self {
            tape: tape.clone(),
            ideal,
            longest,
            next_station: 0,
            now,
            tail_drawn: 0.0,
            stations: VecDeque::new(),
        }
    }

    pub(super) fn advance_to(&mut self, now: Moment) {
        self.now = now;
        self.tail_drawn = self.tape.at(now.time - self.ideal.lifetime).drawn;
        while self.stations.pop_back_if(|station| station.drawn < self.tail_drawn).is_some() {}
        let spacing = self.longest / STATIONS;
        if spacing <= 0.0 {
            return;
        }
        let at = |index: u64| (index as f64 + golden_share(index)) * spacing;
        let mut index = self.next_station.max((self.tail_drawn / spacing) as u64);
        while at(index) < now.drawn {
            if let Some(station) =
                self.station_at(index, at(index)).filter(|station| station.drawn >= self.tail_drawn)
            {
                self.stations.push_front(station);
            }
            index += 1;
        }
        self.next_station = index;
    }

    fn station_at(&self, index: u64, drawn: f64) -> Option<Station> {
        let (tape, width) = (&self.tape, self.ideal.width);
        let place = tape.place_leaving(drawn)?;
        // A chord of half a width gives a direction that noise in the tape does not upset.
        let (start, end) = tape.piece_span(place.piece);
        let (from, to) = ((drawn - 0.25 * width).max(start), (drawn + 0.25 * width).min(end));
        let tailward = (tape.place_leaving(from)?.settled - tape.place_reaching(to)?.settled) / (to - from);
        let centre = place.settled / width;
        let view = self.ideal.viewer(&tape.at(place.time)).seen_from(centre);
        let side = view.cross(tailward).normalize_or(view.any_orthonormal_vector());
        Some(Station {
            index,
            centre,
            side,
            tailward,
            drawn,
            place,
            uv_errors: Default::default(),
            offsets: History::default(),
            last_foot: None,
        })
    }

    pub(super) fn length(&self) -> f64 {
        (self.now.drawn - self.tail_drawn) / self.ideal.width
    }

    /// Whether the trail is so short that a ratio to its length would be mostly noise.
    pub(super) fn is_stub(&self) -> bool {
        self.length() <= (0.05 * self.longest / self.ideal.width).min(1.0)
    }

    pub(super) fn distance_from_head(&self, station: &Station) -> f64 {
        (self.now.drawn - station.drawn) / self.ideal.width
    }

    /// The station's age as a share of the lifetime.
    pub(super) fn life(&self, station: &Station) -> f64 {
        (self.now.time - station.place.time) / self.ideal.lifetime
    }

    pub(super) fn u(&self, station: &Station) -> f64 {
        match self.ideal.mapping {
            Mapping::Age => self.life(station),
            Mapping::Tile => (self.now.drawn - station.drawn) / self.ideal.tile_length,
            Mapping::World => -station.place.travelled / self.ideal.tile_length,
            _ => self.distance_from_head(station) / self.length(),
        }
    }

    pub(super) fn head(&self) -> DVec3 {
        let head = self.tape.place_reaching(self.now.drawn);
        head.map_or(self.now.settled, |head| head.settled) / self.ideal.width
    }

    /// The tail and the piece that it is on, while there is a trail.
    pub(super) fn tail(&self) -> Option<(DVec3, u32)> {
        let tail = self.tape.place_leaving(self.tail_drawn).filter(|_| self.length() > 0.0)?;
        Some((tail.settled / self.ideal.width, tail.piece))
    }

    /// The ends of the path on the far side of the breaks before and after this piece.
    pub(super) fn across_breaks(&self, piece: u32) -> impl Iterator<Item = DVec3> {
        let (start, end) = self.tape.piece_span(piece);
        let after = self.tape.place_leaving(end).filter(|_| end < self.now.drawn);
        [self.tape.place_reaching(start), after]
            .into_iter()
            .flatten()
            .map(|place| place.settled / self.ideal.width)
    }
}
