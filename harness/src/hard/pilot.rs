//! Flies one contender under a hard condition, and keeps what it draws.

use glam::{DVec3, Vec3};
use trailbench_algorithms::{Algorithm, BasicVertex, Emitter, Fleet, Mesh, Registry, Settings};

use super::{SAME_PLACE, greatest};
use crate::builtin::WIDTH;
use crate::replay::Frame;
use crate::{Clock, Error, Metric, Pacing, Replay, Study, Tape};

pub(super) struct Pilot {
    pub tape: Tape,
    pub algorithm: Algorithm,
    pub settings: Settings,
    pub clock: Clock,
    pub seed: u64,
    /// Those with a number that is not finite, an index out of range, too many quads, or more state.
    pub broken_frames: usize,
}

/// One frame. Lengths are in widths, and places are in the tape's own coordinates.
#[derive(Clone, PartialEq)]
pub(super) struct Shot {
    pub time: f64,
    pub emitter: DVec3,
    /// From head to tail. Each has its newer edge first, and each edge the end where `v` is 0.
    pub quads: Vec<[Edge; 2]>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Edge(pub [DVec3; 2]);

impl Edge {
    pub(super) fn centre(&self) -> DVec3 {
        self.0[0].midpoint(self.0[1])
    }

    pub(super) fn across(&self) -> DVec3 {
        self.0[1] - self.0[0]
    }

    /// How far apart their ends are, whichever way round they lie.
    fn gap_to(&self, Self([c, d]): &Self) -> f64 {
        let [a, b] = self.0;
        a.distance(*c).max(b.distance(*d)).min(a.distance(*d).max(b.distance(*c)))
    }
}

impl Shot {
    pub(super) fn edges(&self) -> impl Iterator<Item = &Edge> + Clone {
        self.quads.iter().flatten()
    }

    pub(super) fn centres(&self) -> impl Iterator<Item = DVec3> + Clone {
        self.edges().map(Edge::centre)
    }

    pub(super) fn length(&self) -> f64 {
        self.quads.iter().map(|[newer, older]| newer.centre().distance(older.centre())).sum()
    }

    pub(super) fn pieces(&self) -> usize {
        self.quads.chunk_by(|[_, end], [start, _]| end.gap_to(start) < SAME_PLACE).count()
    }

    /// With no trail, it is infinite.
    pub(super) fn head_gap(&self) -> f64 {
        self.centres().next().map_or(f64::INFINITY, |head| head.distance(self.emitter))
    }

    /// The share of the width that is missing at the narrowest edge.
    pub(super) fn pinch(&self) -> f64 {
        self.edges().map(|edge| 1.0 - edge.across().length()).fold(0.0, f64::max)
    }

    /// How far its vertices are from those of another; infinite if it has other quads.
    pub(super) fn distance_to(&self, other: &Self) -> f64 {
        let ends = self.edges().zip(other.edges()).flat_map(|(own, other)| own.0.into_iter().zip(other.0));
        let furthest = greatest(ends.map(|(own, other)| own.distance(other))).unwrap_or_default();
        if self.quads.len() == other.quads.len() { furthest } else { f64::INFINITY }
    }
}

/// The shots from one time up to another, both included.
pub(super) fn during(shots: &[Shot], from: f64, to: f64) -> impl Iterator<Item = &Shot> + Clone {
    shots.iter().filter(move |shot| (from - 1e-9..=to + 1e-9).contains(&shot.time))
}

impl Pilot {
    pub(super) fn new(tape: &Tape, algorithm: Algorithm, given: &Settings, seed: u64) -> Result<Self, Error> {
        let (given, mut settings) = (given.at(0.0), Settings::default());
        settings.set(&Settings::WIDTH, WIDTH)?;
        for setting in
            algorithm.description().settings.iter().filter(|setting| !setting.unit.starts_with("units"))
        {
            settings.set(setting, given.value(setting))?;
        }
        let clock = Clock::new(Study::DEFAULT_FPS, Pacing::Steady, seed)?;
        Ok(Self { tape: tape.clone(), algorithm, settings, clock, seed, broken_frames: 0 })
    }

    pub(super) fn with(&mut self, key: &str, value: &str) -> Result<&mut Self, Error> {
        self.settings.set(Registry::builtin().setting(key)?, value)?;
        Ok(self)
    }

    pub(super) fn at(&mut self, fps: f64, pacing: Pacing) -> Result<&mut Self, Error> {
        self.clock = Clock::new(fps, pacing, self.seed)?;
        Ok(self)
    }

    pub(super) fn on(&mut self, tape: Tape) -> &mut Self {
        self.tape = tape;
        self
    }

    pub(super) fn replay(&self) -> Result<Replay<'_>, Error> {
        Replay::new(&self.tape, &self.algorithm, &self.settings, self.clock)
    }

    /// The report's own figures.
    pub(super) fn score<const N: usize>(&mut self, wanted: [Metric; N]) -> Result<[Option<f64>; N], Error> {
        self.fly()?;
        let metrics = self.replay()?.score(|| true);
        Ok(wanted.map(|metric| metrics.as_ref()?.get(metric)))
    }

    pub(super) fn fly(&mut self) -> Result<Vec<Shot>, Error> {
        self.fly_with(|_, _, _| (), |place| place)
    }

    /// `edit` may change each frame's emitter and camera, and `undo` takes that off the vertices.
    pub(super) fn fly_with(
        &mut self,
        edit: impl Fn(f64, &mut Emitter, &mut Vec3),
        undo: impl Fn(Vec3) -> Vec3,
    ) -> Result<Vec<Shot>, Error> {
        let replay = self.replay()?;
        let (mut fleet, mut mesh) = (self.algorithm.fleet(&replay.settings, 1), Mesh::default());
        let (state_bytes, mut broken_frames) = (fleet.state_bytes(), 0);
        let in_widths = |place: DVec3| (place + self.tape.origin) / WIDTH;
        let shoot = |Frame { moment, dt, mut emitter, .. }| {
            let mut camera = self.tape.camera_at(&moment);
            edit(moment.time, &mut emitter, &mut camera);
            fleet.update(dt, &[emitter]);
            fleet.build_mesh(camera, &mut mesh);
            let is_sound = is_sound(&mesh, &fleet) && fleet.state_bytes() == state_bytes;
            broken_frames += usize::from(!is_sound);
            let corner =
                |index: u32| in_widths(undo(mesh.vertices()[index as usize].position.into()).as_dvec3());
            let quads = mesh.indices().as_chunks().0.iter().filter(|_| is_sound);
            let quads = quads.map(|&[a, c, b, _, _, d]| [Edge([a, b].map(corner)), Edge([c, d].map(corner))]);
            Shot { time: moment.time, emitter: in_widths(moment.position()), quads: quads.collect() }
        };
        let shots = replay.frames().map(shoot).collect();
        self.broken_frames += broken_frames;
        Ok(shots)
    }
}

pub(super) fn is_sound(mesh: &Mesh, fleet: &Fleet) -> bool {
    let is_finite =
        |vertex: &BasicVertex| vertex.position.iter().chain(&vertex.uv).all(|number| number.is_finite());
    mesh.vertices().iter().all(is_finite)
        && mesh.indices().iter().all(|index| (*index as usize) < mesh.vertices().len())
        && mesh.indices().len() <= 6 * fleet.settings().segments() * fleet.trail_count()
}
