//! Holds the probes' flicker against that of rendered pixels, which is found with no probes and no matching.

use std::convert::Infallible;

use trailbench_algorithms::{Registry, Settings};

use super::Replay;
use crate::metrics::{Metric, PixelScorer};
use crate::support::statistics::rank_correlation;
use crate::tape::{BuiltinTape, Clock, Pacing};

/// From the probes, and from pixels.
fn flickers(algorithm: &str, tape: &str, changes: &[(&str, &str)]) -> [f64; 2] {
    let (registry, mut settings) = (Registry::builtin(), Settings::default());
    changes.iter().for_each(|(key, value)| settings.set(registry.setting(key).unwrap(), value).unwrap());
    let tape = crate::import::TapeSource::new(tape).load(1).unwrap();
    let clock = Clock::new(60.0, Pacing::Steady, 1).unwrap();
    let replay = Replay::new(&tape, registry.algorithm(algorithm).unwrap(), &settings, clock).unwrap();
    let mut pixels = PixelScorer::new(&replay.ideal());
    let Ok(()) = replay.play(|frame, _, triangles| {
        pixels.add(frame.moment.time, triangles);
        Ok::<_, Infallible>(())
    });
    [replay.score(|| true).unwrap().get(Metric::Flicker), pixels.finish()].map(Option::unwrap)
}

#[test]
fn pixels_give_the_known_flicker_too() {
    for (tape, sides) in
        ["line", "circle", "dogfight"].into_iter().flat_map(|tape| [(tape, "one"), (tape, "two")])
    {
        let [_, flicker] = flickers("homeworld", tape, &[("segments", "20"), ("sides", sides)]);
        assert!((flicker / (256.0 / 20.0 * (2.0_f64 / 3.0).sqrt()) - 1.0).abs() < 0.05, "{tape}: {flicker}");
    }
    for mapping in ["stretch", "age", "tile", "world"] {
        assert!(
            flickers("ronimo", "line", &[("mapping", mapping), ("scroll", "0.7")])[1] < 0.01,
            "{mapping}"
        );
    }
}

#[test]
fn probes_and_pixels_put_runs_in_the_same_order() {
    let runs = BuiltinTape::ALL.iter().flat_map(|tape| {
        ["homeworld", "ronimo", "hermite", "steady"]
            .map(|name| flickers(name, tape.name, &[]).map(|own| own.max(0.01)))
    });
    let correlation = rank_correlation(&runs.collect::<Vec<_>>()).unwrap();
    assert!(correlation > 0.9, "{correlation}");
}
