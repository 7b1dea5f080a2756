//! An algorithm from outside the `algorithms` crate gets the whole command.

use std::process::ExitCode;

use trailbench_algorithms::Registry;
use trailbench_harness::{Study, try_hard_motions};

use crate::support::Desk;

#[expect(dead_code, reason = "the example's `main` is not called")]
#[path = "../../examples/own_algorithm.rs"]
mod example;

#[test]
fn an_outside_algorithm_is_set_measured_and_charted() {
    let mut registry = Registry::builtin();
    registry.add::<example::Rope>().unwrap();
    assert!(registry.add::<example::Rope>().is_err());

    let desk = Desk::new();
    let [study, out] = ["quick.toml", "out"].map(|name| desk.path(name).display().to_string());
    let arguments = ["trailbench", "line", "--study", &study, "--out", &out, "--set", "rope.stiffness=2"];
    assert_eq!(trailbench::run(&registry, arguments), ExitCode::SUCCESS);

    let runs = desk.runs("out");
    let rope = runs.iter().find(|run| run["algorithm"] == "rope").unwrap();
    // Twice as stiff is half as long, once the first half second has stretched it.
    assert!((-0.5..-0.43).contains(&rope["metrics"]["length_error"].as_f64().unwrap()), "{rope}");
    assert!(desk.read("out/charts/cost-segments.svg").contains("rope"));
    // A rope cannot be in two pieces.
    let mut study = Study::standard(&registry, Default::default()).unwrap();
    study.contenders.retain(|contender| contender.label == "rope");
    let motions = try_hard_motions(&study).unwrap();
    let attempt = &motions.iter().find(|motion| motion.name == "emission").unwrap().attempts[0];
    assert!(attempt.figures.iter().any(|own| own.name == "frames not in two pieces" && !own.is_within()));
}
