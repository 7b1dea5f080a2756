//! An algorithm from outside the `algorithms` crate gets the whole command.

use std::process::ExitCode;

use trailbench_algorithms::Registry;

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
    assert!(desk.read("out/charts/cost-total.svg").contains("rope"));
    // A rope cannot be in two pieces.
    let page = desk.read("out/index.html");
    let row = page.split("<b>emission</b>").nth(1).unwrap().split("</tr>").next().unwrap();
    assert!(row.rsplit("<td").next().unwrap().contains("frames not in two pieces"), "{row}");
}
