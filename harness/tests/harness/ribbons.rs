//! Perfect ribbons, built by hand from a path's formula and with none of the product's code.

use std::fmt::Write;

use glam::{DVec2, DVec3};
use serde_json::json;
use trailbench_harness::Metrics;

use crate::support;

pub const WIDTH: f64 = 0.5;
const TILE_LENGTH: f64 = 2.0;
/// Samples a second on the tape, and in the sums that give distances.
const FINE: f64 = 1200.0;

pub fn straight(time: f64) -> DVec3 {
    DVec3::X * 10.0 * time
}

pub fn figure_of_eight(time: f64) -> DVec3 {
    let angle = time * std::f64::consts::TAU / 0.9;
    DVec3::new(6.0 * angle.sin(), 3.0 * (2.0 * angle).sin(), 0.0)
}

pub struct Frame {
    pub number: usize,
    pub positions: Vec<DVec3>,
    pub uvs: Vec<DVec2>,
    pub q: Vec<f64>,
    pub indices: Vec<usize>,
}

impl Frame {
    pub fn shift_u(&mut self, by: f64) {
        self.uvs.iter_mut().for_each(|uv| uv.x += by);
    }

    pub fn move_sideways(&mut self, widths: f64) {
        self.positions.iter_mut().for_each(|position| position.y += widths * WIDTH);
    }

    /// 1 and -1 on alternate frames.
    pub fn sign(&self) -> f64 {
        if self.number.is_multiple_of(2) { 1.0 } else { -1.0 }
    }
}

#[derive(Clone)]
pub struct Ribbon {
    pub path: fn(f64) -> DVec3,
    pub mapping: &'static str,
    pub segments: usize,
    pub duration: f64,
    pub camera: Option<DVec3>,
    /// The age at which the mesh starts.
    pub head_age: f64,
    pub frame_time: fn(usize) -> f64,
    pub view: &'static str,
    pub with_jod: bool,
}

impl Default for Ribbon {
    fn default() -> Self {
        let frame_time = |frame| frame as f64 / 60.0;
        Self {
            path: straight,
            mapping: "age",
            segments: 40,
            duration: 3.0,
            camera: None,
            head_age: 0.0,
            frame_time,
            view: "",
            with_jod: false,
        }
    }
}

impl Ribbon {
    /// Scores the ribbon, after `spoil` has had its way with each frame.
    pub fn score(&self, spoil: impl Fn(&mut Frame)) -> Metrics {
        let (mut csv, mut travelled) = ("time,x,y,z\n".to_owned(), Vec::new());
        for time in (0..=(self.duration * FINE) as usize + 1).map(|sample| sample as f64 / FINE) {
            let point = (self.path)(time);
            writeln!(csv, "{time},{},{},{}", point.x, point.y, point.z).unwrap();
            travelled.push(
                travelled.last().map_or(0.0, |sum| sum + point.distance((self.path)(time - 1.0 / FINE))),
            );
        }
        let distance_at = |time: f64| {
            let sample = (time * FINE) as usize;
            travelled[sample] + (travelled[sample + 1] - travelled[sample]) * (time * FINE).fract()
        };
        let mut recording = json!({
            "format": "trailbench-meshes", "version": 1, "contender": "by hand", "lifetime": 1.0, "width": WIDTH,
            "mapping": self.mapping, "tile_length": TILE_LENGTH, "camera": self.camera.map(<[f64; 3]>::from),
        })
        .to_string();
        for (number, time) in (0..).map(self.frame_time).take_while(|time| *time < self.duration).enumerate()
        {
            let mut frame = self.frame(number, time, &distance_at);
            spoil(&mut frame);
            let line = json!({
                "time": time, "emitter": (self.path)(time).to_array(), "q": frame.q, "indices": frame.indices,
                "positions": frame.positions.iter().map(|p| p.to_array()).collect::<Vec<_>>(),
                "uvs": frame.uvs.iter().map(|uv| uv.to_array()).collect::<Vec<_>>(),
            });
            write!(recording, "\n{line}").unwrap();
        }
        support::score_in(recording, Some(&support::tape(csv).unwrap()), self.view, self.with_jod).metrics
    }

    fn frame(&self, number: usize, now: f64, distance_at: &dyn Fn(f64) -> f64) -> Frame {
        let mut frame = Frame { number, positions: vec![], uvs: vec![], q: vec![], indices: vec![] };
        let (head, tail) = (now - self.head_age, (now - 1.0).max(0.0));
        for pair in (0..=self.segments).filter(|_| head > tail) {
            let time = (head + (tail - head) * pair as f64 / self.segments as f64).max(0.0);
            let (centre, from_head) = ((self.path)(time), distance_at(now) - distance_at(time));
            let view = self.camera.map_or(DVec3::Z, |camera| camera - centre);
            let side =
                view.cross((self.path)(time + 1e-6) - (self.path)(time - 1e-6)).normalize() * WIDTH / 2.0;
            let u = match self.mapping {
                "age" => now - time,
                "stretch" => from_head / (distance_at(now) - distance_at(tail)),
                "tile" => from_head / TILE_LENGTH,
                _ => -distance_at(time) / TILE_LENGTH,
            };
            frame.positions.extend([centre - side, centre + side]);
            frame.uvs.extend([DVec2::new(u, 0.0), DVec2::new(u, 1.0)]);
        }
        Frame { indices: support::strip(frame.uvs.len() / 2), ..frame }
    }
}
