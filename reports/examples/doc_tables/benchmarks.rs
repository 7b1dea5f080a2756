//! The tables of `cargo bench`.

use std::process::Command;

use itertools::Itertools;
use serde_json::Value;
use trailbench_harness::Machine;
use trailbench_harness::internal::figure;

use super::Outcome;
use super::blocks::{Block, checkout, on_this_machine, table};

/// Nanoseconds for a trail.
fn time_ogre() -> Outcome<f64> {
    let script =
        "c++ -O2 benches/engines/ogre.cpp $(pkg-config --cflags --libs OGRE) -o target/ogre && target/ogre";
    let printed =
        String::from_utf8(Command::new("sh").args(["-c", script]).current_dir(checkout()).output()?.stdout)?;
    Ok(printed.split_whitespace().next().ok_or("OGRE did not run; install libogre-1.12-dev")?.parse()?)
}

pub fn tables() -> Outcome<Vec<Block>> {
    let filter = "/10000x32(-two-threads)?$";
    let before = time_ogre()?;
    if !Command::new(env!("CARGO"))
        .args(["bench", "--locked", "--", filter])
        .current_dir(checkout())
        .status()?
        .success()
    {
        return Err("`cargo bench` failed".into());
    }
    let ogre = before.min(time_ogre()?);
    // An example runs from `TARGET/PROFILE/examples`.
    let path = std::env::current_exe()?.with_file_name("../../trailbench/bench/bench.json");
    let bench: Value = serde_json::from_slice(&std::fs::read(path)?)?;
    let all = || ["rows", "details"].into_iter().filter_map(|list| bench[list].as_array()).flatten();
    let per_trail = |key: &str, name: &str, variant: Option<&str>, part: &str, threads: u32| {
        let is_of = |row: &&Value| row["name"] == name && row["variant"].as_str() == variant;
        let is_at =
            |row: &&Value| row["trails"] == 10_000 && row["part"] == part && row["threads"] == threads;
        Some(all().filter(is_of).find(is_at)?[key].as_f64()? / 10_000.0)
    };
    let time = |name: &str, variant: Option<&str>| per_trail("ns_per_frame", name, variant, "frame", 1);
    let row = |(name, shape): (&str, Option<&str>)| {
        let [whole, update, on_two] = [("frame", 1), ("update", 1), ("frame", 2)]
            .map(|(part, threads)| per_trail("ns_per_frame", name, shape, part, threads));
        let streamed = shape.map_or("streamed".to_owned(), |shape| format!("streamed-{shape}"));
        let figures = [
            whole,
            whole.map(|own| own / ogre),
            update,
            on_two,
            time(name, Some("rough")).filter(|_| shape.is_none()),
            time(name, Some(&streamed)),
            per_trail("bytes", name, Some(&streamed), "frame", 1),
        ];
        let label = shape.map_or(format!("`{name}`"), |shape| format!("`{name}`, {shape}"));
        std::iter::once(label).chain(figures.map(|value| value.map(figure).unwrap_or_default())).collect()
    };
    let names = all().filter_map(|row| row["name"].as_str()).unique();
    let rows = names.map(|name| (name, None)).chain([("steady", Some("blade"))]).map(row);
    let headings = ["", "Meshed", "× OGRE", "Update alone", "Two threads", "Rough", "Streamed", "Its bytes"];

    let [streams, meshes, lyon] =
        [time("steady", Some("streamed")), time("steady", None), time("lyon", None)].map(figure);
    let speed = format!(
        "On one thread of {}, a frame of `steady` takes {streams} ns a trail when it is streamed, and {meshes} ns when it is meshed. OGRE's trail takes {} ns, and lyon's stroker {lyon} ns.",
        Machine::this().cpu,
        figure(ogre)
    );
    Ok(vec![
        Block::new("docs/benchmarks.md", "results", on_this_machine(&table(&headings, 1, rows))),
        Block::new("README.md", "speed", speed),
    ])
}
