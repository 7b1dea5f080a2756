//! The tables of `cargo bench`.

use std::process::Command;

use serde_json::Value;
use trailbench_harness::Machine;
use trailbench_harness::internal::figure;

use super::Outcome;
use super::blocks::{Block, checkout, on_this_machine, paragraph, table};

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

/// Nanoseconds for a trail.
fn time_ogre() -> Outcome<f64> {
    let script =
        "c++ -O2 benches/engines/ogre.cpp $(pkg-config --cflags --libs OGRE) -o target/ogre && target/ogre";
    let printed =
        String::from_utf8(Command::new("sh").args(["-c", script]).current_dir(checkout()).output()?.stdout)?;
    Ok(printed.split_whitespace().next().ok_or("OGRE did not run; install libogre-1.12-dev")?.parse()?)
}

pub fn tables() -> Outcome<Vec<Block>> {
    let filter = "/10000x32(-two-threads)?$|streamed.*/1000x(32|256)$";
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
    let label = |of: &Value| {
        of["variant"]
            .as_str()
            .map_or(text(&of["name"]), |variant| format!("{} ({variant})", text(&of["name"])))
    };
    let row = |of: &&Value| {
        let whole = per_trail(of, "frame", 1);
        let figures = [
            whole,
            per_trail(of, "update", 1),
            of["times_floor"].as_f64(),
            whole.map(|own| own / ogre),
            whole.zip(per_trail(of, "frame", 2)).map(|(one, two)| one / two),
        ];
        std::iter::once(label(of)).chain(figures.map(|value| value.map(figure).unwrap_or_default())).collect()
    };
    let headings =
        ["Contender", "ns a trail", "Update alone", "× floor", "× OGRE", "Speed-up on two threads"];

    let streamed =
        headline.iter().filter(|row| value(row, "bytes", "frame", 1000, 256, 1).is_some()).map(|of| {
            let per_trail =
                |key: &str, segments: u32| Some(value(of, key, "frame", 1000, segments, 1)? / 1000.0);
            let ratio = per_trail("ns_per_frame", 256)
                .zip(per_trail("ns_per_frame", 32))
                .map(|(long, short)| long / short);
            vec![label(of), figure(per_trail("bytes", 32)), figure(per_trail("bytes", 256)), figure(ratio)]
        });
    let streamed_headings =
        ["Streamed", "Bytes a trail at 32 segments", "At 256", "Time at 256 ÷ time at 32"];

    let [streams, meshes, lyon] = ["steady (streamed)", "steady", "lyon"].map(|name| {
        figure(headline.iter().find(|row| label(row) == name).and_then(|row| per_trail(row, "frame", 1)))
    });
    let speed = format!(
        "On one thread of {}, a frame of `steady` with round joins takes {streams} ns a trail when it is streamed, and {meshes} ns when it is meshed. OGRE's trail takes {} ns, and lyon's stroker {lyon} ns.",
        Machine::this().cpu,
        figure(ogre)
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
