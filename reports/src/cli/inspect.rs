//! `trailbench inspect`.

use std::io::Write;

use trailbench_harness::Motion;
use trailbench_harness::internal::{Failure, figure, listed, printable};

use super::arguments::Inspect;
use super::{load, print_json};

pub(super) fn run(arguments: &Inspect, out: &mut impl Write) -> Result<(), Failure> {
    let facts = load(&arguments.tape, &arguments.reading)?.facts();
    if arguments.format.json {
        return print_json(&facts, out);
    }
    let rounded = |value: f64| format!("{value:.6e}").parse::<f64>().unwrap_or(value).to_string();
    let events: Vec<String> = facts.events.iter().map(|(name, count)| format!("{count} {name}")).collect();
    let rows = [
        ("name", facts.name.clone()),
        ("samples", facts.samples.to_string()),
        ("duration_s", rounded(facts.duration_s)),
        ("path_length", rounded(facts.path_length)),
        ("first_position", facts.first_position.map(rounded).join(", ")),
        ("last_position", facts.last_position.map(rounded).join(", ")),
        ("planar", if facts.planar { "yes" } else { "no" }.to_owned()),
        ("oriented", if facts.oriented { "yes" } else { "no" }.to_owned()),
        ("default_width", rounded(facts.default_width)),
        ("events", if events.is_empty() { "none".to_owned() } else { listed(&events) }),
    ];
    for (name, value) in rows.into_iter().chain(facts.reading.choices) {
        writeln!(out, "{name:<17} {}", printable(&value))?;
    }
    for (heading, motions) in [("clip", &facts.reading.clips), ("track", &facts.reading.tracks)] {
        if !motions.is_empty() {
            writeln!(out, "\n{:>12}{:>14}  {heading}", "duration_s", "path_length")?;
        }
        for Motion { name, duration_s, path_length, .. } in motions {
            writeln!(out, "{:>12}{:>14}  {}", figure(*duration_s), figure(*path_length), printable(name))?;
        }
    }
    Ok(())
}
