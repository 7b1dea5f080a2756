//! The tables that depend on the machine: times, memory, and recommendations, which weigh time.

use std::fs;
use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;
use trailbench_algorithms::Registry;
use trailbench_harness::internal::{Standings, figure, listed};
use trailbench_harness::{Concern, Machine, Profile, Results};

use super::blocks::{Block, on_this_machine, paragraph, table};
use super::jobs::{self, Job};
use super::json::{items, read_json, text};
use super::{Outcome, quality};

const OTHER_SEEDS: [u64; 2] = [8, 15];

pub fn tables() -> Outcome<Vec<Block>> {
    if !Machine::this().optimised {
        return Err("the timings of a debug build mean little; run with --release".into());
    }
    let folder = TempDir::new()?;
    let mut blocks = Vec::from(comparison(folder.path())?);
    blocks.extend(recommendations(folder.path())?);
    blocks.push(Block::new("docs/results.md", "long-tapes", on_this_machine(&jobs::long_tapes()?)));
    Ok(blocks)
}

fn copy(from: &Path, file: &'static str) -> Outcome<Block> {
    Ok(Block { file, name: None, text: fs::read_to_string(from)? })
}

fn comparison(folder: &Path) -> Outcome<[Block; 2]> {
    let job = Job::run(folder, "--out report", 0)?;
    let results = Results::read(&folder.join("report/results.json"))?;
    let rows = quality::baseline_rows(
        &Standings::new(&results),
        &[Concern::UpdateTime, Concern::Time, Concern::Vertices],
    );
    let costs =
        on_this_machine(&table(&["Contender", "Update, ns", "Update and mesh, ns", "Vertices"], 1, rows));
    let whole = format!(
        "The whole default comparison has {} runs. With its pictures, hard motions and claims it takes {} s and {} MB, and its page is {} MB.",
        results.runs.len(),
        figure(job.seconds),
        figure(job.megabytes),
        figure(fs::metadata(folder.join("report/index.html"))?.len() as f64 / 1e6),
    );
    Ok([
        Block::new("docs/results.md", "cost", format!("{costs}\n{}", paragraph(&whole))),
        copy(&folder.join("report/charts/segments-facets.svg"), "docs/facets-against-vertices.svg")?,
    ])
}

/// A candidate of `recommendation.json`, with what was tuned.
fn candidate(candidate: &Value) -> String {
    if candidate.is_null() {
        return "None".to_owned();
    }
    let tuned = items(&candidate["tuned"])
        .map(text)
        .map(|key| format!(", `{key}={}`", text(&candidate["settings"][&key])));
    format!("`{}`{}", text(&candidate["algorithm"]), tuned.collect::<String>())
}

/// With its fault that is furthest over its threshold, or least under it.
fn most_visible(own: &Value) -> String {
    let worst = &own["most_visible"];
    let [fault, motion] = ["fault", "motion"].map(|key| text(&worst[key]));
    format!("{}: {}, `{fault}` on `{motion}`", candidate(own), figure(worst["times_threshold"].as_f64()))
}

fn names<'a>(entries: impl Iterator<Item = &'a Value>) -> String {
    listed(&entries.map(|entry| format!("`{}`", text(&entry["algorithm"]))).collect::<Vec<_>>())
}

fn recommendations(folder: &Path) -> Outcome<Vec<Block>> {
    let recommend = |options: &str| -> Outcome<(Job, Value)> {
        let job = Job::run(folder, &format!("recommend --out advice {options}"), 0)?;
        Ok((job, read_json(&folder.join("advice/recommendation.json"))?))
    };
    let mut blocks = Vec::new();
    let mut verdicts = Vec::new();
    let mut answers = Vec::new();
    let mut reseeded = Vec::new();
    for name in Profile::builtin_names() {
        let (job, answer) = recommend(&format!("--profile {name}"))?;
        if blocks.is_empty() {
            blocks.push(copy(&folder.join("advice/charts/pareto.svg"), "docs/verdict.svg")?);
        }
        let about = Profile::load(name, &Registry::builtin())?.about;
        let [choice, runner_up] = ["choice", "runner_up"].map(|key| candidate(&answer[key]));
        let is_tie = items(&answer["ties"]).any(|tie| tie["algorithm"] == answer["runner_up"]["algorithm"]);
        let runner_up = runner_up + if is_tie { " (a tie)" } else { "" };
        verdicts.push(vec![format!("`{name}`: {about}"), choice, runner_up]);

        let [own, rivals] = ["choice", "runner_up"].map(|key| most_visible(&answer[key]));
        let time = figure(answer["runner_up"]["score"][1].as_f64());
        answers.push(vec![format!("`{name}`"), own, rivals, time, figure(job.seconds)]);

        let mut row = vec![format!("`{name}`")];
        for seed in OTHER_SEEDS {
            let (_, answer) = recommend(&format!("--profile {name} --seed {seed}"))?;
            row.push(names(std::iter::once(&answer["choice"]).chain(items(&answer["ties"]))));
        }
        reseeded.push(row);
    }
    let headings = [
        "Profile",
        "Choice, and its worst fault ÷ threshold",
        "Runner-up, and its",
        "Runner-up's time ÷ choice's",
        "Search, s",
    ];
    let [first, second] = OTHER_SEEDS.map(|seed| format!("`--seed {seed}`"));
    blocks.extend([
        Block::new("README.md", "verdict", table(&["Game", "Adopt", "Runner-up"], 3, verdicts)),
        Block::new("docs/recommend.md", "answers", on_this_machine(&table(&headings, 3, answers))),
        Block::new("docs/recommend.md", "seeds", table(&["Profile", &first, &second], 3, reseeded)),
    ]);
    Ok(blocks)
}
