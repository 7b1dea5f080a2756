//! Criterion benchmarks of every registered algorithm. `cargo bench` runs them.

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use trailbench_algorithms::glam::Vec3;
use trailbench_algorithms::{Algorithm, Emitter, Fleet, Mesh, Registry, Settings};
use trailbench_harness::{Clock, Error, Pacing, Study, TapeSource, fleet_frames};

const TRAILS: usize = 1000;
const SEGMENTS: [u32; 3] = [8, 32, 128];
/// Ten seconds of motion, played in a loop.
const FRAMES: usize = 600;
const WARM_FRAMES: usize = 90;
const CAMERA: Vec3 = Vec3::new(100.0, 100.0, 400.0);

type Frames = [(f32, Vec<Emitter>)];

/// Runs the benchmarks that the command line selects.
pub fn run() -> Result<(), Error> {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_millis(1500))
        .sample_size(30)
        .configure_from_args();
    let frames = looping_dogfight()?;
    for (part, timed) in [("frame", [true, true]), ("update", [true, false]), ("mesh", [false, true])] {
        let mut group = criterion.benchmark_group(part);
        group.throughput(Throughput::Elements(TRAILS as u64)).sampling_mode(SamplingMode::Flat);
        for algorithm in Registry::builtin().algorithms() {
            for segments in SEGMENTS {
                let mut settings = Settings::default();
                settings.set(&Settings::SEGMENTS, segments)?;
                let mut flight: Option<Flight> = None;
                group.bench_function(BenchmarkId::new(algorithm.description().name, segments), |bencher| {
                    let flight = flight.get_or_insert_with(|| Flight::warmed(algorithm, &settings, &frames));
                    bencher.iter_custom(|count| (0..count).map(|_| flight.frame(timed)).sum());
                });
            }
        }
        group.finish();
    }
    criterion.final_summary();
    Ok(())
}

fn looping_dogfight() -> Result<Vec<(f32, Vec<Emitter>)>, Error> {
    let tape = TapeSource::new("dogfight").load(Study::DEFAULT_SEED)?;
    let clock = Clock::new(Study::DEFAULT_FPS, Pacing::Steady, Study::DEFAULT_SEED)?;
    let mut frames = fleet_frames(&tape, clock, TRAILS, FRAMES + 1).split_off(1);
    frames[0].1.iter_mut().for_each(|emitter| emitter.teleported = true);
    Ok(frames)
}

/// A fleet in flight. Every frame has new input, so no branch predictor can learn it.
struct Flight<'a> {
    fleet: Fleet,
    mesh: Mesh,
    frames: &'a Frames,
    played: usize,
}

impl<'a> Flight<'a> {
    fn warmed(algorithm: &Algorithm, settings: &Settings, frames: &'a Frames) -> Self {
        let mut flight =
            Self { fleet: algorithm.fleet(settings, TRAILS), mesh: Mesh::default(), frames, played: 0 };
        for _ in 0..WARM_FRAMES {
            flight.frame([false, false]);
        }
        flight.frame([true, true]);
        if let Err(fault) = check(&flight.mesh, settings.segments()) {
            panic!("{} is not timed, because {fault}", algorithm.description().name);
        }
        flight
    }

    /// Plays one frame, and returns the time of the parts that are asked for.
    fn frame(&mut self, [time_update, time_mesh]: [bool; 2]) -> Duration {
        let (dt, emitters) = &self.frames[self.played % self.frames.len()];
        self.played += 1;
        let start = Instant::now();
        self.fleet.update(*dt, black_box(emitters));
        let updated = Instant::now();
        if time_mesh {
            self.fleet.build_mesh(CAMERA, &mut self.mesh);
            black_box(&self.mesh);
        }
        if time_update { start.elapsed() } else { updated.elapsed() }
    }
}

/// A wrong result is not worth timing. Some algorithms rightly stop at a quad for each of a lifetime's 60 frames.
fn check(mesh: &Mesh, segments: usize) -> Result<(), String> {
    let quads = mesh.indices().len() as f64 / 6.0 / TRAILS as f64;
    if !(0.75 * segments.min(60) as f64..=segments as f64).contains(&quads) {
        return Err(format!("it draws {quads} quads a trail on a budget of {segments}"));
    }
    let is_finite =
        mesh.vertices().iter().flat_map(|v| v.position.iter().chain(&v.uv)).all(|n| n.is_finite());
    let is_in_range = mesh.indices().iter().all(|index| (*index as usize) < mesh.vertices().len());
    if is_finite && is_in_range { Ok(()) } else { Err("its mesh is broken".to_owned()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_check_passes_every_warm_fleet_and_fails_an_empty_or_oversized_mesh() {
        let frames = looping_dogfight().unwrap();
        for algorithm in Registry::builtin().algorithms() {
            let flight = Flight::warmed(algorithm, &Settings::default(), &frames);
            assert_eq!(check(&flight.mesh, 32), Ok(()));
            assert!(check(&flight.mesh, 16).is_err());
        }
        assert!(check(&Mesh::default(), 32).is_err());
    }
}
