//! `trailbench list`.

use std::io::{self, Write};

use serde_json::{Value, json};
use trailbench_algorithms::{Range, Registry, Setting, Settings};
use trailbench_harness::{BuiltinTape, Study, View};

pub(super) fn catalogue(registry: &Registry) -> Value {
    let algorithms = registry.algorithms().iter().map(|algorithm| {
        let description = algorithm.description();
        json!({
            "name": description.name,
            "summary": description.summary,
            "native_mapping": description.native_mapping.name(),
            "settings": description.all_settings().map(describe).collect::<Value>(),
        })
    });
    let tapes =
        [(BuiltinTape::ALL, false), (BuiltinTape::HARD, true)].into_iter().flat_map(|(tapes, hard)| {
            tapes.iter().map(move |tape| json!({ "name": tape.name, "summary": tape.summary, "hard": hard }))
        });
    let profiles =
        profiles(registry).map(|profile| json!({ "name": profile.name, "summary": profile.about }));
    json!({ "algorithms": algorithms.collect::<Value>(), "tapes": tapes.collect::<Value>(), "profiles": profiles.collect::<Value>() })
}

fn profiles(registry: &Registry) -> impl Iterator<Item = Study> {
    Study::profile_names().filter_map(|name| Study::profile(name, registry).ok())
}

fn default(setting: &Setting) -> String {
    setting.default_value().map(|value| value.to_string()).unwrap_or_default()
}

fn describe(setting: &Setting) -> Value {
    let mut entry = match setting.range {
        Range::Number(min, max) => json!({ "type": "number", "min": min, "max": max }),
        Range::Whole(min, max) => json!({ "type": "whole", "min": min, "max": max }),
        Range::Vector(min, max) => json!({ "type": "vector", "min": min, "max": max }),
        Range::Choice(choices) => json!({ "type": "choice", "choices": choices }),
        Range::Keys(min, max) => json!({ "type": "keys", "min": min, "max": max }),
        Range::Colour => json!({ "type": "colour" }),
        Range::Colours => json!({ "type": "colours" }),
        _ => json!({}),
    };
    entry["name"] = setting.key.into();
    entry["range"] = setting.range.to_string().into();
    entry["default"] = default(setting).into();
    entry["unit"] = setting.unit.into();
    entry["can_change"] = setting.range.can_change().into();
    entry["about"] = setting.about.into();
    entry
}

pub(super) fn print(registry: &Registry, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "Settings of every algorithm")?;
    print_settings(Settings::SHARED, out)?;
    for description in registry.algorithms().iter().map(|algorithm| algorithm.description()) {
        let name = description.name;
        let summary = description.summary;
        let mapping = description.native_mapping.name();
        writeln!(out, "\n{name}: {summary} Native mapping: {mapping}.")?;
        print_settings(description.settings, out)?;
    }
    writeln!(
        out,
        "\nA number, vector or colour can be a curve over time: width=0.5@0/2@1.5, with /loop to repeat."
    )?;
    writeln!(out, "\nKeys of the view")?;
    print_settings(View::SETTINGS, out)?;
    writeln!(
        out,
        "  resolution=1920x1080\n      The game camera's screen, in pixels.\n  \
         texture=glow  (checker, glow, flame or a PNG)\n      The trail's texture, with the head on its left.\n  \
         display=standard_fhd\n      The ColorVideoVDP display for which `jod` is worked out."
    )?;
    for (heading, tapes) in
        [("Built-in tapes", BuiltinTape::ALL), ("Tapes of hard motions", BuiltinTape::HARD)]
    {
        writeln!(out, "\n{heading}")?;
        tapes.iter().try_for_each(|tape| writeln!(out, "  {:<15}{}", tape.name, tape.summary))?;
    }
    writeln!(out, "\nProfiles to recommend for")?;
    profiles(registry).try_for_each(|profile| writeln!(out, "  {:<15}{}", profile.name, profile.about))
}

fn print_settings(settings: &[Setting], out: &mut impl Write) -> io::Result<()> {
    for setting @ Setting { key, range, unit, about, .. } in settings {
        let default = default(setting);
        let unit = if unit.is_empty() { String::new() } else { format!(" {unit}") };
        writeln!(out, "  {key}={default}  ({range}{unit})\n      {about}")?;
    }
    Ok(())
}
