//! The tables of `cargo bench`.

use std::process::Command;

use serde_json::Value;
use trailbench_algorithms::Registry;
use trailbench_harness::Machine;
use trailbench_harness::internal::figure;

use super::Outcome;
use super::blocks::{Block, checkout, on_this_machine, paragraph, table};

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

pub fn tables() -> Outcome<Vec<Block>> {
    let filter = "/(10000|100000)x32(-two-threads)?$|streamed/1000x(32|256)$";
    if !Command::new(env!("CARGO"))
        .args(["bench", "--locked", "--", filter])
        .current_dir(checkout())
        .status()?
        .success()
    {
        return Err("`cargo bench` failed".into());
    }
    // An example runs from `TARGET/PROFILE/examples`.
    let path = std::env::current_exe()?.with_file_name("../../trailbench/bench/bench.json");
    let bench: Value = serde_json::from_slice(&std::fs::read(path)?)?;
    let all = || ["rows", "details"].into_iter().filter_map(|list| bench[list].as_array()).flatten();
    let is_at = |row: &Value, part: &str, trails: u32, segments: u32, threads: u32| {
        row["part"] == part
            && row["trails"] == trails
            && row["segments"] == segments
            && row["threads"] == threads
    };
    let headline: Vec<&Value> = all().filter(|row| is_at(row, "frame", 10_000, 32, 1)).collect();
    let value = |of: &Value, key: &str, part: &str, trails: u32, segments: u32, threads: u32| {
        let is_same = |row: &&Value| row["name"] == of["name"] && row["variant"] == of["variant"];
        all().filter(is_same).find(|row| is_at(row, part, trails, segments, threads))?[key].as_f64()
    };
    let per_trail = |of: &Value, part: &str, threads: u32| {
        Some(value(of, "ns_per_frame", part, 10_000, 32, threads)? / 10_000.0)
    };
    let in_a_millisecond = |of: &Value| Some(1e6 / per_trail(of, "frame", 1)?);
    let row = |of: &&Value| {
        let figures = [
            per_trail(of, "frame", 1),
            per_trail(of, "update", 1),
            per_trail(of, "mesh", 1),
            in_a_millisecond(of),
            of["times_floor"].as_f64(),
            of["lyon_over_this"].as_f64(),
            per_trail(of, "frame", 1).zip(per_trail(of, "frame", 2)).map(|(one, two)| one / two),
            value(of, "times_floor", "frame", 100_000, 32, 1),
        ];
        let label = of["variant"]
            .as_str()
            .map_or(text(&of["name"]), |variant| format!("{} ({variant})", text(&of["name"])));
        std::iter::once(label).chain(figures.map(|value| value.map(figure).unwrap_or_default())).collect()
    };
    let headings = [
        "Contender",
        "ns a trail",
        "Update alone",
        "Mesh alone",
        "Trails in 1 ms",
        "× floor",
        "lyon ÷ this",
        "Speed-up on two threads",
        "× floor at 100,000 trails",
    ];

    let streamed = headline.iter().filter(|row| row["variant"] == "streamed").map(|of| {
        let per_trail = |key: &str, segments: u32| Some(value(of, key, "frame", 1000, segments, 1)? / 1000.0);
        let ratio = per_trail("ns_per_frame", 256)
            .zip(per_trail("ns_per_frame", 32))
            .map(|(long, short)| long / short);
        vec![
            text(&of["name"]),
            figure(per_trail("bytes", 32)),
            figure(per_trail("bytes", 256)),
            figure(ratio),
        ]
    });
    let streamed_headings =
        ["Streamed", "Bytes a trail at 32 segments", "At 256", "Time at 256 ÷ time at 32"];

    let registry = Registry::builtin();
    let algorithms = headline
        .iter()
        .filter(|row| row["variant"].is_null() && registry.algorithm(&text(&row["name"])).is_ok());
    let mut speeds: Vec<f64> = algorithms.filter_map(|row| in_a_millisecond(row)).collect();
    speeds.sort_by(f64::total_cmp);
    let [slowest, fastest] = [speeds.first(), speeds.last()].map(|speed| figure(speed.copied()));
    let speed = format!(
        "One thread of {} updates and meshes {slowest} to {fastest} mitred trails of 32 segments in a millisecond, depending on the algorithm.",
        Machine::this().cpu
    );
    Ok(vec![
        Block::new(
            "docs/benchmarks.md",
            "results",
            on_this_machine(&table(&headings, 1, headline.iter().map(row))),
        ),
        Block::new("docs/benchmarks.md", "streamed", table(&streamed_headings, 1, streamed)),
        Block::new("README.md", "speed", paragraph(&speed)),
    ])
}
