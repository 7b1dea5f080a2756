//! Other engines' trails beside ours, from the recordings that `benches/engines/run` leaves.

use trailbench_algorithms::{Registry, Settings};
use trailbench_harness::internal::{Condition, Standings, figure};
use trailbench_harness::{Concern, Contender, Metric, Study, Sweeps, TapeSource};

use super::Outcome;
use super::blocks::{Block, checkout, table};
use super::quality::worst_of;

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
    let registry = Registry::builtin();
    let mut rows = Vec::new();
    for engine in ENGINES {
        let mut study = Study::standard(&registry, Settings::default())?;
        study.settings.set(&Settings::JOINS, "round")?;
        study.tapes = TAPES.map(TapeSource::new).into();
        study.recordings =
            TAPES.map(|tape| checkout().join(format!("target/engines/{engine}-{tape}.jsonl"))).into();
        study.sweeps = Sweeps::default();
        study
            .contenders
            .retain(|Contender { label, .. }| ["classic (slide)", "steady"].contains(&label.as_str()));
        let results = study.run(|_| ())?;
        let readings = results.runs.iter().filter_map(|run| run.mesh.as_ref());
        if let Some(warning) = readings.flat_map(|mesh| &mesh.warnings).next() {
            return Err(format!("{engine}: {warning}").into());
        }
        let standings = Standings::new(&results);
        let tapes: Vec<usize> = standings.all_tapes().collect();
        let [classic, steady, recorded] = [0, 1, 2];
        let own = Condition::Segments(standings.contenders[recorded].segments);
        let shown = [(recorded, own), (steady, Condition::Baseline), (steady, own), (classic, own)];
        for (who, condition) in shown.into_iter().take(if engine == "trailbench" { 1 } else { shown.len() }) {
            let run = standings.run(who, 0, condition).ok_or("a run is missing")?;
            let name = match run.recording {
                Some(_) => format!(
                    "**{}**, {} s",
                    run.contender.trim_end_matches(" (recorded)"),
                    run.settings["lifetime"]
                ),
                None => format!("{}, {} segments", run.contender, run.segments),
            };
            let is_ranked = tapes.iter().all(|tape| standings.is_ranked(who, *tape, condition));
            let vertices = standings.worst(who, &tapes, condition, Concern::Vertices);
            let cells = [
                name + if is_ranked { "" } else { " (not ranked)" },
                figure(vertices.map(|worst| worst.figure.value)),
            ];
            rows.push(
                cells
                    .into_iter()
                    .chain(FAULTS.map(|fault| worst_of(&standings, who, &tapes, condition, fault)))
                    .collect(),
            );
        }
    }
    let names = FAULTS.map(|fault| format!("`{}`", fault.name()));
    let headings: Vec<&str> =
        ["Trail", "Vertices"].into_iter().chain(names.iter().map(String::as_str)).collect();
    // The page shows the very code that logged drei's trail.
    let snippet = std::fs::read_to_string(checkout().join("benches/engines/trail-log.js"))?;
    Ok(vec![
        Block::new("docs/results.md", "engines", table(&headings, 1, rows)),
        Block::new("docs/logging.md", "three", format!("```js\n{snippet}```")),
    ])
}
