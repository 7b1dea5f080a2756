//! Criterion benchmarks of every registered algorithm and two peers. `cargo bench` runs them,
//! prints a table, and writes a report.

mod case;
mod check;
mod motion;
mod peers;
mod report;
mod stopwatch;
mod subject;

use std::error::Error;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use trailbench_algorithms::Registry;

use case::Case;
use report::Row;
use stopwatch::Stopwatch;
use subject::Flight;

/// The fewest that criterion takes, since the largest fleets take a third of a second a frame.
const SAMPLES: usize = 10;

/// Runs the benchmarks that the command line selects.
pub fn run() -> Result<(), Box<dyn Error>> {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500))
        .sample_size(SAMPLES)
        .nresamples(10_000)
        .configure_from_args();
    let is_quick = std::env::args().any(|argument| argument == "--quick");
    let registry = Registry::builtin();
    let mut rows = Vec::new();
    let two_threads = rayon::ThreadPoolBuilder::new().num_threads(2).build()?;
    for case in Case::all(&registry) {
        let mut group = criterion.benchmark_group(<&str>::from(case.part));
        group.throughput(Throughput::Elements(case.size.trails as u64)).sampling_mode(SamplingMode::Flat);
        let mut flight = None;
        let mut stopwatch = Stopwatch::new();
        let sample = |stopwatch: &mut Stopwatch, flight: &mut Flight, frames: u64| {
            let mut sample = || stopwatch.sample((0..frames).map(|_| flight.frame(case.part)));
            if case.size.threads == 1 { sample() } else { two_threads.install(sample) }
        };
        group.bench_function(BenchmarkId::new(case.contender.label(), case.size), |bencher| {
            let flight = flight.get_or_insert_with(|| {
                two_threads
                    .install(|| Flight::warmed(&case))
                    .unwrap_or_else(|fault| panic!("{case:?} is not timed, because {fault}"))
            });
            bencher.iter_custom(|frames| sample(&mut stopwatch, flight, frames));
        });
        group.finish();
        // Criterion counts a large fleet's warming as its first frame, and then has no time left for a second.
        if let Some(flight) = flight.as_mut().filter(|_| is_quick && stopwatch.times().is_none()) {
            sample(&mut stopwatch, flight, 2);
        }
        rows.extend(
            flight.zip(stopwatch.times()).map(|(flight, times)| Row::new(&case, times, flight.bytes)),
        );
    }
    criterion.final_summary();
    // With `--test` or `--list` nothing is measured, and the last report stands.
    if rows.is_empty() { Ok(()) } else { report::publish(rows, &registry) }
}
