//! The whole `trailbench` command, with one more algorithm in it.
//!
//! `cargo run --release --example own_algorithm -- sword`

use std::process::ExitCode;

use trailbench_algorithms::glam::Vec3;
use trailbench_algorithms::{
    Centreline, Description, Mapping, Range, Registry, Sample, Setting, Settings, Step, TrailAlgorithm,
};

const STIFFNESS: Setting = Setting::new(
    "rope.stiffness",
    Range::Number(0.1, 10.0),
    "1",
    "How tightly each point follows the one ahead.",
);

/// A rope: every point eases towards the one ahead of it.
pub struct Rope {
    segments: usize,
    /// How long each point lags behind the one ahead.
    lag: f32,
}

impl TrailAlgorithm for Rope {
    const DESCRIPTION: Description =
        Description::new("rope", "Every point eases towards the one ahead.", Mapping::Age)
            .with_settings(&[STIFFNESS]);
    /// How far the emitter has travelled.
    type State = f64;
    /// A position, and how far the emitter has travelled since.
    type Point = (Vec3, f32);

    fn new(settings: &Settings) -> Self {
        let segments = settings.segments();
        let stiffness = settings.number(&STIFFNESS).unwrap_or(1.0);
        Self { segments, lag: (settings.lifetime() / segments as f64 / stiffness) as f32 }
    }

    fn capacity(&self) -> usize {
        self.segments + 1
    }

    fn update(&self, odometer: &mut f64, points: &mut [(Vec3, f32)], step: &Step) {
        *odometer += f64::from(step.distance);
        // A rope cannot be in two pieces, so it starts anew at every break.
        if step.begins_piece || !step.drawing {
            points.fill((step.from, 0.0));
        }
        if step.drawing {
            let pull = step.dt / (step.dt + self.lag);
            points[0] = (step.to, 0.0);
            for index in 1..points.len() {
                let ahead = points[index - 1];
                let (position, behind) = points[index];
                let behind = behind + step.distance;
                points[index] = (position.lerp(ahead.0, pull), behind + (ahead.1 - behind) * pull);
            }
        }
    }

    fn translate(&self, _: &mut f64, points: &mut [(Vec3, f32)], offset: Vec3) {
        points.iter_mut().for_each(|(position, _)| *position += offset);
    }

    fn centreline(&self, odometer: &f64, points: &[(Vec3, f32)], line: &mut Centreline) {
        line.set_odometer(*odometer);
        for (index, (position, behind)) in points.iter().enumerate() {
            line.push(Sample::new(*position, index as f32 / self.segments as f32, *behind));
        }
    }
}

fn main() -> Result<ExitCode, trailbench_algorithms::Error> {
    let mut registry = Registry::builtin();
    registry.add::<Rope>()?;
    Ok(trailbench::run(&registry, std::env::args_os()))
}
