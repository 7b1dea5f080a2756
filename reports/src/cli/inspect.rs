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
    let point = |point: [f64; 3]| point.map(figure).join(", ");
    let blade = facts.blade.map(|own| [own.base, own.tip].map(|end| point(end.map(f64::from))).join(" to "));
    for (name, value) in
        rows.into_iter().chain(blade.map(|blade| ("blade", blade))).chain(facts.reading.choices)
    {
        writeln!(out, "{name:<17} {}", printable(&value))?;
    }
    for (heading, motions) in [("clip", &facts.reading.clips), ("track", &facts.reading.tracks)] {
        if !motions.is_empty() {
            writeln!(out, "\n{:>12}{:>14}  {heading}", "duration_s", "path_length")?;
        }
        for Motion { name, duration_s, path_length, mesh, .. } in motions {
            let mesh = mesh.map(|corners| format!(", with a mesh from {}", corners.map(point).join(" to ")));
            let [duration, length] = [*duration_s, *path_length].map(figure);
            writeln!(out, "{duration:>12}{length:>14}  {}{}", printable(name), mesh.unwrap_or_default())?;
        }
    }
    Ok(())
}
