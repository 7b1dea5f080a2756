//! One trail, flown by hand.

use itertools::Itertools;
use trailbench_algorithms::Vertex;
use trailbench_algorithms::glam::Quat;
use trailbench_algorithms::glam::Vec3;
use trailbench_algorithms::{Corner, Emitter, Fleet, Mesh, Registry, Settings, Uvs};

pub const WIDTH: f32 = 0.5;
pub const SPEED: f32 = 10.0;
pub const CAMERA: Vec3 = Vec3::new(3.0, -4.0, 60.0);

/// From words such as `caps=round`. Joins are mitres, so that a mesh is a row of pairs.
pub fn settings(changes: &str) -> Settings {
    let (registry, mut settings) = (Registry::builtin(), Settings::default());
    for word in format!("width=0.5 facing=plane joins=mitre {changes}").split_whitespace() {
        let (key, value) = word.split_once('=').unwrap();
        settings.set(registry.setting(key).unwrap(), value).unwrap();
    }
    settings
}

pub fn fleet(name: &str, changes: &str, trails: usize) -> Fleet {
    Registry::builtin().algorithm(name).unwrap().fleet(&settings(changes), trails)
}

pub fn mesh_of<V: Vertex>(fleet: &Fleet) -> Mesh<V> {
    let mut mesh = Mesh::default();
    fleet.build_mesh(CAMERA, &mut mesh).unwrap();
    mesh
}

pub fn max(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().reduce(f32::max).unwrap()
}

pub fn min(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().reduce(f32::min).unwrap()
}

/// A triangle's area, along its normal.
pub fn area([a, b, c]: &[Corner; 3]) -> Vec3 {
    0.5 * (b.position - a.position).cross(c.position - a.position)
}

/// Every algorithm, plain and in each of its variants, and CCP's spline.
pub fn every_setup() -> Vec<(&'static str, String)> {
    let mut setups = vec![("hermite", "hermite.points=sliding".to_owned())];
    for own in Registry::builtin().algorithms().iter().map(|algorithm| algorithm.description()) {
        for changes in own.variants.iter().map(|variant| variant.settings).chain([&[][..]]) {
            setups.push((own.name, changes.iter().map(|(key, value)| format!("{key}={value}")).join(" ")));
        }
    }
    setups
}

pub fn every_rig(extra: &str) -> Vec<Rig> {
    every_setup().into_iter().map(|(name, changes)| Rig::new(name, &format!("{changes} {extra}"))).collect()
}

pub struct Rig {
    pub fleet: Fleet,
    pub mesh: Mesh,
    pub time: f64,
    pub label: String,
}

impl Rig {
    pub fn new(name: &str, changes: &str) -> Self {
        Self {
            fleet: fleet(name, changes, 1),
            mesh: Mesh::default(),
            time: 0.0,
            label: format!("{name} {changes}"),
        }
    }

    pub fn frame(&mut self, dt: f32, emitter: Emitter) {
        self.fleet.update(dt, &[emitter]);
        let is_projective = self.fleet.settings().uvs == Uvs::Projective;
        assert_eq!(self.fleet.build_mesh(CAMERA, &mut self.mesh).is_err(), is_projective);
    }

    /// Plays `frames` more frames of `path`, with `adjust` applied to each emitter.
    pub fn fly_with(
        &mut self,
        path: impl Fn(f64) -> Vec3,
        fps: f64,
        frames: usize,
        adjust: impl Fn(&mut Emitter),
    ) {
        if self.time == 0.0 {
            self.frame(0.0, Emitter::new(path(0.0), Vec3::ZERO));
        }
        for _ in 0..frames {
            let from = path(self.time);
            self.time += 1.0 / fps;
            let mut emitter = Emitter::new(path(self.time), (path(self.time) - from) * fps as f32);
            adjust(&mut emitter);
            self.frame(1.0 / fps as f32, emitter);
        }
    }

    pub fn fly(&mut self, path: impl Fn(f64) -> Vec3, fps: f64, frames: usize) -> &mut Self {
        self.fly_with(path, fps, frames, |_| ());
        self
    }

    pub fn corners(&self) -> Vec<Corner> {
        mesh_of(&self.fleet).vertices().to_vec()
    }

    pub fn triangles(&self) -> Vec<[Corner; 3]> {
        let corners = self.corners();
        self.mesh.indices().as_chunks().0.iter().map(|three| three.map(|at| corners[at as usize])).collect()
    }

    pub fn area(&self) -> f32 {
        self.triangles().iter().map(|triangle| area(triangle).length()).sum()
    }

    pub fn widest(&self) -> f32 {
        max(self.pairs().iter().map(|[left, right]| left.distance(*right)))
    }

    pub fn tail(&self) -> Vec3 {
        *self.centres().last().unwrap()
    }

    /// Plays frames from the start, with the emitter's place and orientation at each time.
    pub fn swing(&mut self, fps: f32, frames: u16, pose: impl Fn(f32) -> (Vec3, Quat)) {
        for time in (0..=frames).map(|frame| f32::from(frame) / fps) {
            let (position, orientation) = pose(time);
            let mut emitter = Emitter::new(position, (position - pose(time - 1.0 / fps).0) * fps);
            emitter.orientation = Some(orientation);
            self.frame(time.min(1.0 / fps), emitter);
        }
    }

    pub fn pairs(&self) -> Vec<[Vec3; 2]> {
        let pairs = self.mesh.vertices().chunks(2);
        pairs.map(|pair| [pair[0].position.into(), pair[1].position.into()]).collect()
    }

    pub fn centres(&self) -> Vec<Vec3> {
        self.pairs().iter().map(|[left, right]| left.midpoint(*right)).collect()
    }

    pub fn us(&self) -> Vec<f32> {
        self.mesh.vertices().iter().step_by(2).map(|vertex| vertex.uv[0]).collect()
    }

    /// The length of each quad.
    pub fn gaps(&self) -> Vec<f32> {
        let centres = self.centres();
        let quads = self.mesh.indices().chunks(6).map(|quad| quad[0] as usize / 2);
        quads.map(|pair| centres[pair].distance(centres[pair + 1])).collect()
    }

    pub fn length(&self) -> f32 {
        self.gaps().iter().sum()
    }

    #[track_caller]
    pub fn near(&self, actual: f32, expected: f32, allowed: f32) {
        let miss = (actual - expected).abs();
        assert!(miss <= allowed, "{}: {actual} misses {expected} by {miss}, over {allowed}", self.label);
    }

    #[track_caller]
    pub fn at(&self, actual: Vec3, expected: Vec3, allowed: f32) {
        assert!(actual.distance(expected) <= allowed, "{}: {actual} is not at {expected}", self.label);
    }
}

pub fn line(time: f64) -> Vec3 {
    Vec3::X * SPEED * time as f32
}

pub const RADIUS: f32 = 3.0;

pub fn circle(time: f64) -> Vec3 {
    let (sin, cos) = (time * f64::from(SPEED / RADIUS)).sin_cos();
    Vec3::new(cos as f32, sin as f32, 0.0) * RADIUS
}

/// Along X for a second, then turning left by this many degrees.
pub fn corner(degrees: f32) -> impl Fn(f64) -> Vec3 + Copy {
    let (sin, cos) = degrees.to_radians().sin_cos();
    move |time| line(time.min(1.0)) + Vec3::new(cos, sin, 0.0) * SPEED * (time - 1.0).max(0.0) as f32
}
