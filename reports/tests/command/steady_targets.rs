use trailbench_algorithms::{Registry, Settings};
use trailbench_harness::Study;

use crate::support::Desk;

#[expect(dead_code, reason = "the example's `main` is not called")]
#[path = "../../examples/steady_targets.rs"]
mod example;

#[test]
fn steady_keeps_its_targets_on_a_seed_that_it_was_not_tuned_on() {
    let registry = Registry::builtin();
    let mut study = Study::standard(&registry, Settings::default()).unwrap();
    study.seed = 2027;
    for target in example::measure(study, &registry).unwrap().0 {
        assert!(target.verdict() != "missed", "{} is {}, over {}", target.name, target.value, target.max);
    }
}

#[test]
fn the_report_says_where_steady_loses() {
    let desk = Desk::new();
    desk.run("--study quick.toml --algorithm steady --algorithm hermite --out out --brief");
    let page = desk.read("out/index.html");
    let losses = page.split("Where ours loses").nth(1).unwrap().split("</dd>").next().unwrap();
    assert!(losses.contains("bytes against hermite") && !losses.contains("path error"), "{losses}");
}
