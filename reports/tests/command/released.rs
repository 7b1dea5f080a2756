//! Scripts and files of a release keep working. `docs/architecture.md` says how the fixtures were made.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use trailbench_algorithms::Registry;

use crate::support::Desk;

pub const RELEASES: [&str; 2] = ["b0a3ba6", "8cd4b29"];

pub fn fixture(release: &str, name: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/command/fixtures").join(release);
    fs::read_to_string(folder.join(name)).unwrap()
}

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// Holds the release's inputs. They were written in a folder `/game`, which this one stands in for.
pub fn released_desk(release: &str) -> Desk {
    let desk = Desk::new();
    for name in ["tape.csv", "tracks.csv", "recording.jsonl", "study.toml", "profile.toml", "results.json"] {
        desk.write(name, &fixture(release, name).replace("/game/", ""));
    }
    desk
}

/// The way to every value that is not `null`, and that value's type.
fn key_paths(value: &Value, path: &str, paths: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Object(fields) => {
            return fields.iter().for_each(|(key, field)| key_paths(field, &format!("{path}.{key}"), paths));
        }
        Value::Array(items) => {
            return items.iter().for_each(|item| key_paths(item, &format!("{path}[]"), paths));
        }
        Value::Null => return paths.extend([path.to_owned()]),
        Value::Bool(_) => "bool",
        Value::Number(_) => "number",
        Value::String(_) => "string",
    };
    paths.extend([path.to_owned(), format!("{path}: {kind}")]);
}

#[track_caller]
fn assert_keeps_keys(released: &Value, today: &Value) {
    let [released, today] = [released, today].map(|json| {
        let mut paths = BTreeSet::new();
        key_paths(json, "", &mut paths);
        paths
    });
    assert_eq!(released.difference(&today).collect::<Vec<_>>(), [&""; 0], "these keys are gone");
}

#[test]
fn every_released_flag_and_value_is_accepted() {
    for release in RELEASES {
        let desk = Desk::new();
        // Arguments are checked from the left, so `--help` is reached only if all are accepted.
        fixture(release, "command-lines.txt")
            .lines()
            .for_each(|line| drop(desk.run(&format!("{line} --help"))));
        assert_eq!(desk.attempt("dump --pacing never --help").0, 2);
        assert_eq!(desk.attempt("dump --never --help").0, 2);
    }
}

#[test]
fn every_released_name_and_setting_is_still_offered_or_has_its_upgrade_step() {
    for release in RELEASES {
        let (released, today) = (parsed(&fixture(release, "list.json")), Desk::new().json("list --json"));
        assert_keeps_keys(&released, &today);
        for kind in ["algorithms", "tapes", "profiles"] {
            for entry in released[kind].as_array().unwrap() {
                assert!(
                    today[kind].as_array().unwrap().iter().any(|own| own["name"] == entry["name"]),
                    "{entry}"
                );
            }
        }
        let registry = Registry::builtin();
        for algorithm in released["algorithms"].as_array().unwrap() {
            for entry in algorithm["settings"].as_array().unwrap() {
                let name = entry["name"].as_str().unwrap();
                let Ok(setting) = registry.setting(name) else {
                    assert!(include_str!("../../../CHANGELOG.md").contains(&format!("`{name}`")), "{name}");
                    continue;
                };
                let parts = if entry["type"] == "vector" { 3 } else { 1 };
                let limits = ["min", "max"].into_iter().filter_map(|end| entry.get(end));
                let words = entry["choices"].as_array().into_iter().flatten().chain([&entry["default"]]);
                let values = limits.map(|limit| vec![limit.to_string(); parts].join(","));
                for value in values.chain(words.map(|word| word.as_str().unwrap().to_owned())) {
                    setting.parse(&value).unwrap();
                }
            }
        }
    }
}

#[test]
fn inspect_score_and_claims_keep_their_keys() {
    for release in RELEASES {
        let desk = released_desk(release);
        for (name, line) in [
            ("inspect.json", "inspect tracks.csv --json"),
            ("score.json", "score recording.jsonl --json"),
            ("claims.json", "claims --json"),
        ] {
            assert_keeps_keys(&parsed(&fixture(release, name)), &desk.json(line));
        }
    }
}

#[test]
fn a_released_tape_opens_whole_and_dump_keeps_its_keys() {
    for release in RELEASES {
        let desk = released_desk(release);
        let facts = desk.json("inspect tape.csv --json");
        assert_eq!(facts["samples"], fixture(release, "tape.csv").lines().count() - 2);
        assert_eq!(facts["events"], parsed(r#"{"start": 1, "stop": 1, "teleport": 1}"#));

        let lines = |text: &str| text.lines().map(parsed).collect::<Value>();
        let dumped = desk.run("dump --algorithm classic --tape tape.csv --fps 20 --set lifetime=0.5");
        assert_keeps_keys(&lines(&fixture(release, "recording.jsonl")), &lines(&dumped));
    }
}

#[test]
fn a_released_study_runs_whole_and_results_keep_their_keys_and_columns() {
    for release in RELEASES {
        let desk = released_desk(release);
        desk.run("--study study.toml --out out");
        let (released, today) =
            (parsed(&fixture(release, "results.json")), parsed(&desk.read("out/results.json")));
        // `trailbench claims` has these two, and the third is a test.
        let mut asked_for = released.clone();
        ["claims", "hard_motions"]
            .iter()
            .for_each(|key| drop(asked_for.as_object_mut().unwrap().remove(*key)));
        for run in asked_for["runs"].as_array_mut().unwrap() {
            run.as_object_mut().unwrap().remove("pixel_flicker");
        }
        // Timings decide who has which place.
        asked_for["answer"] =
            asked_for["answer"].get("candidates").map_or(json!({}), |all| json!({ "candidates": all }));
        assert_keeps_keys(&asked_for, &today);
        let conditions = |results: &Value| -> Vec<Value> {
            let keys = ["algorithm", "contender", "tape", "sweep", "fps", "pacing", "segments", "mapping"];
            // The runs at the recording's own budget come on top of those that the study asks for.
            let runs = results["runs"].as_array().unwrap().iter();
            let asked_for = runs.filter(|run| run["sweep"] != "segments" || run["segments"] == 8);
            asked_for.flat_map(|run| keys.map(|key| run[key].clone())).collect()
        };
        assert_eq!(conditions(&today), conditions(&released));

        // Scripts may go by a column's number, so new ones come last.
        let [released, today] = [fixture(release, "results.csv"), desk.read("out/results.csv")];
        assert!(today.starts_with(released.lines().next().unwrap()));
    }
}

#[test]
fn a_released_profile_runs_whole_and_the_recommendation_keeps_its_keys() {
    for release in RELEASES {
        let desk = released_desk(release);
        let (mut released, mut today) = (
            parsed(&fixture(release, "recommendation.json")),
            // A recording replaces this, with a warning.
            desk.json("recommend --profile profile.toml --set lifetime=0.3 --json"),
        );
        let written = today["profile"].as_str().unwrap().replace(desk.path("").to_str().unwrap(), "/game/");
        assert!(
            fixture(release, "profile.toml")
                .replace("version = 1", "version = 2")
                .lines()
                .all(|line| written.lines().any(|own| own == line)),
            "{written}"
        );

        // Timings decide who ties and who is rejected, so all candidates' keys are held in one list.
        for answer in [&mut released, &mut today] {
            for key in ["choice", "runner_up", "nearest", "ties", "fronts"] {
                *answer.get_mut(key).unwrap() = Value::Null;
            }
            answer["candidates"]
                .as_array_mut()
                .unwrap()
                .iter_mut()
                .for_each(|own| own["settings"] = Value::Null);
        }
        desk.write("strict.toml", "motions = ['line']\ntrials = 1\nlimits.bytes = 1");
        let refusal = desk.json("recommend --profile strict.toml --json");
        today["rejected"] = refusal["rejected"].clone();
        today["candidates"][0]["breaches"] = refusal["nearest"]["breaches"].clone();
        assert_keeps_keys(&released, &today);
    }
}

#[expect(unused_must_use, reason = "`build_mesh` gave no result then")]
#[path = "fixtures/b0a3ba6/trail.rs"]
#[rustfmt::skip]
mod first_snippet;
#[expect(unused_must_use, reason = "`build_mesh` gave no result then")]
#[path = "fixtures/8cd4b29/trail.rs"]
#[rustfmt::skip]
mod second_snippet;

#[test]
fn a_released_snippet_compiles_and_runs() {
    first_snippet::main().unwrap();
    second_snippet::main().unwrap();
    let fleets = [first_snippet::build_trails(3), second_snippet::build_trails(3)];
    assert_eq!(fleets.map(|fleet| fleet.unwrap().trail_count()), [3; 2]);
}
