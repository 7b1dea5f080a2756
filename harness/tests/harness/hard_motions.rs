//! Every algorithm under every hard condition. A miss must be one that its method has by nature.

use std::sync::LazyLock;

use trailbench_algorithms::glam::Vec3;
use trailbench_algorithms::{
    Centreline, Description, Mapping, Registry, Sample, Settings, Step, TrailAlgorithm,
};
use trailbench_harness::{HardMotion, Study, try_hard_motions};

/// The mistakes that the conditions come from: it starts at the origin, counts frames, and never breaks.
struct Careless;

impl TrailAlgorithm for Careless {
    const DESCRIPTION: Description = Description::new("careless", "", Mapping::Age);
    type State = ();
    type Point = Vec3;

    fn new(_: &Settings) -> Self {
        Self
    }

    fn capacity(&self) -> usize {
        20
    }

    fn update(&self, _: &mut (), points: &mut [Vec3], step: &Step) {
        points.rotate_right(1);
        points[0] = step.from + Vec3::Y * step.velocity.y * 0.01;
    }

    fn translate(&self, _: &mut (), _: &mut [Vec3], _: Vec3) {}

    fn centreline(&self, _: &(), points: &[Vec3], line: &mut Centreline) {
        points
            .iter()
            .zip(0..)
            .for_each(|(point, index)| line.push(Sample::new(*point, index as f32 / 19.0, 0.0)));
    }
}

static MOTIONS: LazyLock<Vec<HardMotion>> = LazyLock::new(|| {
    let mut registry = Registry::builtin();
    registry.add::<Careless>().unwrap();
    let mut study = Study::standard(&registry, Settings::default()).unwrap();
    study.contenders.retain(|own| !own.label.contains('(') || own.label.starts_with("h"));
    try_hard_motions(&study).unwrap()
});

fn misses(contender: &str) -> Vec<&'static str> {
    let missed = |motion: &&HardMotion| {
        motion.attempts.iter().any(|attempt| attempt.contender == contender && !attempt.handled)
    };
    let mut names: Vec<_> = MOTIONS.iter().filter(missed).map(|motion| motion.name.as_str()).collect();
    names.sort_unstable();
    names
}

fn figure(motion: &str, contender: &str, name: &str) -> f64 {
    let attempts = &MOTIONS.iter().find(|other| other.name == motion).unwrap().attempts;
    let figures = &attempts.iter().find(|attempt| attempt.contender == contender).unwrap().figures;
    figures.iter().find(|figure| figure.name.starts_with(name)).unwrap().value.unwrap()
}

#[test]
fn no_mesh_is_ever_broken() {
    assert_eq!(MOTIONS.len(), 26);
    for motion in MOTIONS.iter() {
        assert!(motion.attempts.iter().all(|attempt| attempt.figures[0].value == Some(0.0)), "{motion:?}");
    }
}

/// Only `steady` filters the noise of a crawl, and spends vertices on a curve between frames.
#[test]
fn each_algorithm_misses_only_what_its_method_must() {
    // It counts frames, and its slots have no age.
    assert_eq!(
        misses("homeworld (frames)"),
        ["crawl", "fast-display", "hitch", "resize", "slow-display", "steady-tail"]
    );
    assert_eq!(misses("homeworld"), ["crawl", "resize", "slow-display", "steady-tail"]);
    assert_eq!(figure("resize", "homeworld", "frames with a trail at rest"), 0.0);
    // Smoothing drags the particles beside a long segment along it.
    assert_eq!(misses("ronimo"), ["crawl", "hitch", "slow-display"]);
    assert_eq!(misses("resampled"), ["crawl", "hitch", "slow-display"]);
    // The spline cannot tell when the emitter stopped, and overshoots where the velocity jumps.
    assert_eq!(misses("hermite (velocity)"), ["crawl", "physics-steps", "slow-display", "standstill"]);
    assert_eq!(misses("classic"), ["crawl", "slow-display", "steady-tail"]);
    assert_eq!(misses("steady"), [""; 0]);
}

#[test]
fn misses_have_the_size_that_the_method_gives_them() {
    // Homeworld's 64 frames last 0.064 s at 1,000 fps, and 5 s more when one of them is the hitch.
    assert!((figure("fast-display", "homeworld (frames)", "change of length") - 0.94).abs() < 0.005);
    assert!((figure("hitch", "homeworld (frames)", "oldest part") - (5.0 + 63.0 / 60.0)).abs() < 0.02);
    // A point every fourth frame, each a third of a width: two of four second differences are 4/3,
    // in the five seconds of six after the trail has grown.
    assert!(
        (figure("steady-tail", "classic", "tail pop") / (4.0 / 3.0 * (0.5_f64 * 5.0 / 6.0).sqrt()) - 1.0)
            .abs()
            < 0.05
    );
}

#[test]
fn a_careless_trail_is_caught() {
    let caught = misses("careless");
    let conditions = "bad-sample bullet emission fast-display few-segments first-frames hitch origin-shift resize \
                      reversal standstill teleport vertical";
    for condition in conditions.split_whitespace() {
        assert!(caught.contains(&condition), "{condition} is not among {caught:?}");
    }
}
