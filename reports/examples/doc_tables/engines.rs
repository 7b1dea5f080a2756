//! Other engines' trails beside ours, from the recordings that `benches/engines/run` leaves.

use trailbench_harness::internal::figure;
use trailbench_harness::{Concern, Metric, Setup, TapeSource};

use super::Outcome;
use super::blocks::{Block, checkout};
use super::quality::{table_of_faults, without_sweeps, worst};

const ENGINES: [&str; 4] = ["babylon", "drei", "pixi", "trailbench"];
const TAPES: [&str; 3] = ["sword", "zigzag", "platformer"];
const FAULTS: [Metric; 6] = [
    Metric::FacetPx,
    Metric::OverlapPx2,
    Metric::SpikePx,
    Metric::NotchPx,
    Metric::FlickerPx,
    Metric::PathErrorPx,
];

pub fn are_recorded() -> bool {
    checkout().join("target/engines").is_dir()
}

pub fn tables() -> Outcome<Vec<Block>> {
    let mut rows = Vec::new();
    for engine in ENGINES {
        let mut study = without_sweeps()?;
        study.tapes = TAPES.map(TapeSource::new).into();
        study.recordings =
            TAPES.map(|tape| checkout().join(format!("target/engines/{engine}-{tape}.jsonl"))).into();
        study.contenders.retain(|own| own.label == "steady");
        let (results, _) = study.compare(|_| ())?;
        let readings = results.runs.iter().filter_map(|run| run.mesh.as_ref());
        if let Some(warning) = readings.flat_map(|mesh| &mesh.warnings).next() {
            return Err(format!("{engine}: {warning}").into());
        }
        let recorded = results.recorded().into_iter().next().ok_or("there is no recording")?;
        let mut ours = results.setups();
        ours.retain(|own| engine != "trailbench" && own.segments() == recorded.segments());
        let row = |name: String, setup: &Setup| {
            let name = name + if setup.is_ranked() { "" } else { " (not ranked)" };
            let vertices = figure(setup.worst(Concern::Vertices).map(|(count, _)| count.value));
            [name, vertices].into_iter().chain(FAULTS.map(|fault| worst(setup, fault))).collect()
        };
        let name = recorded.contender().trim_end_matches(" (recorded)");
        rows.push(row(format!("**{name}**, {} s", recorded.runs[0].settings["lifetime"]), &recorded));
        rows.extend(
            ours.iter().map(|own| row(format!("{}, {} segments", own.contender(), own.segments()), own)),
        );
    }
    Ok(vec![Block::new("docs/results.md", "engines", table_of_faults(&["Trail", "Vertices"], &FAULTS, rows))])
}
