//! The answers for the built-in profiles, and for files of real motion. They go by time, and so depend on the machine.

use std::fs;
use std::process::ExitCode;

use serde_json::Value;
use tempfile::TempDir;
use trailbench_algorithms::Registry;
use trailbench_harness::internal::{figure, listed, warn};
use trailbench_harness::{Answer, Candidate, Machine, Results, Study};

use super::Outcome;
use super::blocks::{Block, checkout, on_this_machine, table};

pub fn tables() -> Outcome<Vec<Block>> {
    if !Machine::this().optimised {
        return Err("the timings of a debug build mean little; run with --release".into());
    }
    let folder = TempDir::new()?;
    let answer = |words: &[&str]| -> Outcome<Answer> {
        let out = folder.path().to_string_lossy();
        if trailbench::run(&Registry::builtin(), [&["trailbench"], words, &["--out", &out]].concat())
            != ExitCode::SUCCESS
        {
            return Err(format!("{words:?} failed").into());
        }
        Ok(Results::read(&folder.path().join("results.json"))?.answer)
    };
    let mut blocks = Vec::new();
    let mut rows = Vec::new();
    for name in Study::profile_names() {
        let about = Study::profile(name, &Registry::builtin())?.about;
        rows.push(row(format!("`{name}`: {about}"), &answer(&["recommend", "--profile", name])?));
        if blocks.is_empty() {
            let text = fs::read_to_string(folder.path().join("charts/pareto.svg"))?;
            blocks.push(Block { file: "docs/verdict.svg", name: None, text });
        }
    }
    blocks.push(Block::new("README.md", "verdict", table_of("Game", rows)));

    let real = checkout().join("../shared/tapes");
    let Ok(facts) = fs::read(real.join("facts.json")) else {
        warn("the table of real motion stays as it is, since there is no ../shared/tapes");
        return Ok(blocks);
    };
    let mut rows = Vec::new();
    for entry in serde_json::from_slice::<Vec<Value>>(&facts)? {
        let file = entry["file"].as_str().unwrap_or_default();
        let path = real.join(file).display().to_string();
        let options = entry["options"].as_array().into_iter().flatten().filter_map(Value::as_str);
        rows.push(row(
            format!("`{file}`"),
            &answer(&[&*path, "--brief"].into_iter().chain(options).collect::<Vec<_>>())?,
        ));
    }
    blocks.push(Block::new("docs/results.md", "real-motion", on_this_machine(&table_of("Motion", rows))));
    Ok(blocks)
}

fn table_of(first: &str, rows: Vec<Vec<String>>) -> String {
    table(&[first, "Adopt", "Runner-up", "Its time ÷ the choice's"], 3, rows)
}

fn row(name: String, answer: &Answer) -> Vec<String> {
    let in_words = |own: &Option<Candidate>| {
        let Some(own) = own else { return "None".to_owned() };
        let tuned = own.tuned.iter().map(|key| format!("`{key}={}`", own.settings[key]));
        let mut words = vec![format!("`{}`", own.algorithm)];
        words.extend(tuned.filter(|pair| pair != "`joins=round`"));
        if !own.visible.is_empty() {
            words.push(format!("with {}", listed(own.visible.iter().map(|fault| fault.noun()))));
        }
        if answer.ties.iter().any(|tie| tie.contender == own.contender) {
            words.push("a tie".to_owned());
        }
        words.join(", ")
    };
    let [own, other] = [&answer.choice, &answer.runner_up].map(|own| own.as_ref()?.ns);
    vec![
        name,
        in_words(&answer.choice),
        in_words(&answer.runner_up),
        figure(other.zip(own).map(|(a, b)| a / b)),
    ]
}
