//! What `time` does in the replaying programs, in Rust: `time-in-rust time ALGORITHM SETTINGS <FRAMES`.
//!
//! Each of 1,000 trails plays the frames from a start of its own. It prints the fastest round's nanoseconds for a trail and frame.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use trailbench_algorithms::{ColouredVertex, Emitter, Mesh, Pool, Registry, Settings};

const TRAILS: usize = 1000;
const ROUNDS: usize = 20;
const FRAMES_IN_A_ROUND: usize = 30;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, _, algorithm, pairs] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("give three arguments".into());
    };
    let registry = Registry::builtin();
    let mut settings = Settings::default();
    for (key, value) in pairs.split(';').filter_map(|pair| pair.split_once('=')) {
        settings.set(registry.setting(key)?, value)?;
    }
    let mut emitters = Vec::new();
    let mut camera = [0.0; 3];
    for line in std::io::stdin().lines().skip(1) {
        let numbers: Vec<f32> = line?.split(' ').map(str::parse).collect::<Result<_, _>>()?;
        let vectors = numbers[2..].as_chunks::<3>().0;
        camera = vectors[0];
        emitters.push(Emitter::new(vectors[1], vectors[2]));
    }
    emitters[0].teleported = true;

    let mut pool = Pool::new(registry.algorithm(algorithm)?.fleet(&settings, 0));
    let trails: Vec<_> = (0..TRAILS).map(|trail| pool.spawn(emitters[trail % emitters.len()])).collect();
    let mut mesh: Mesh<ColouredVertex> = Mesh::default();
    let mut fastest = f64::INFINITY;
    for round in 0..ROUNDS {
        let start = Instant::now();
        for frame in round * FRAMES_IN_A_ROUND..(round + 1) * FRAMES_IN_A_ROUND {
            for (number, trail) in trails.iter().enumerate() {
                pool.set_emitter(*trail, emitters[(frame + number + 1) % emitters.len()]);
            }
            pool.update(1.0 / 60.0);
            pool.fleet().build_mesh(camera, black_box(&mut mesh)).unwrap();
        }
        // In the first rounds the trails are still growing.
        if round >= ROUNDS / 4 {
            fastest = fastest.min(start.elapsed().as_nanos() as f64);
        }
    }
    println!("{:.1}", fastest / (TRAILS * FRAMES_IN_A_ROUND) as f64);
    Ok(())
}
