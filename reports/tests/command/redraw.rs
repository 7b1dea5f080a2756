//! `trailbench report`, which draws stored results again.

use std::fs;

use serde_json::{Value, json};

use crate::released::{RELEASES, fixture, released_desk};
use crate::support::Desk;

const LAST: &str = RELEASES[1];

/// Every file of a report, by its name.
fn files(desk: &Desk, folder: &str) -> Vec<(String, String)> {
    let charts = fs::read_dir(desk.path(folder).join("charts")).unwrap();
    let mut names: Vec<String> =
        charts.map(|entry| format!("charts/{}", entry.unwrap().file_name().display())).collect();
    names.sort();
    names.extend(["index.html", "results.json", "results.csv", "study.toml"].map(str::to_owned));
    names.into_iter().map(|name| (name.clone(), desk.read(&format!("{folder}/{name}")))).collect()
}

fn edited(edit: impl FnOnce(&mut Value)) -> String {
    let mut results: Value = serde_json::from_str(&fixture(LAST, "results.json")).unwrap();
    edit(&mut results);
    format!("{results:#}")
}

#[test]
fn a_report_is_drawn_again_byte_for_byte() {
    let desk = released_desk(LAST);
    for options in ["", " --brief"] {
        let table = desk.run(&format!("--study study.toml --out first{options}"));
        assert_eq!(desk.run("report first/results.json --out second"), table.replace("first", "second"));
        assert!(files(&desk, "first") == files(&desk, "second"), "with `{options}`");
        assert_eq!(desk.read("second/index.html").contains("data-reel"), options.is_empty());
    }
}

#[test]
fn released_results_are_drawn_whole_and_stay_as_they_are() {
    for release in RELEASES {
        let desk = released_desk(release);
        let stored = desk.read("results.json");
        desk.run("report results.json");
        assert_eq!(desk.read("results.json"), stored);
        // The release wrote this file from the runs in its memory, so it checks every value that was read.
        let [released, today] = [fixture(release, "results.csv"), desk.read("results.csv")];
        assert_eq!(released.lines().count(), today.lines().count());
        assert!(released.lines().zip(today.lines()).all(|(released, today)| today.starts_with(released)));
        let page = desk.read("index.html");
        for part in ["data-reel", "id=\"hard-motions\"", "classic (recorded)"] {
            assert!(page.contains(part), "{part}");
        }

        desk.write("old.json", &stored);
        desk.run("report old.json");
        let [mut read, written] = [stored, desk.read("old-report/results.json")]
            .map(|text| serde_json::from_str::<Value>(&text).unwrap());
        // These follow from the runs.
        ["answer", "overview"].iter().for_each(|key| drop(read.as_object_mut().unwrap().remove(*key)));
        assert!(holds(&written, &read), "{release}");
        assert_eq!(written["runs"][0].get("visible").is_some(), release == LAST);
    }
}

#[test]
fn a_released_recommendation_is_drawn_with_its_own_answer() {
    for release in RELEASES {
        let (desk, stored) = (Desk::new(), fixture(release, "recommendation.json"));
        desk.write("old.json", &stored);
        let text = desk.run("report old.json --out out");
        let [read, written] = [stored, desk.read("out/recommendation.json")]
            .map(|text| serde_json::from_str::<Value>(&text).unwrap());
        let lost: Vec<&String> = read
            .as_object()
            .unwrap()
            .iter()
            .filter(|(key, own)| !holds(&written[*key], own))
            .map(|(key, _)| key)
            .collect();
        assert_eq!(lost, [""; 0], "{release}");
        assert!(
            text.lines().take(2).any(|line| line.contains(read["choice"]["algorithm"].as_str().unwrap())),
            "{text}"
        );
        assert_eq!(
            [desk.read("out/trail.rs"), desk.read("out/profile.toml")],
            ["snippet", "profile"].map(|key| read[key].as_str().unwrap())
        );
    }
}

/// Whether `whole` has every key and value of `part`.
fn holds(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (Value::Object(whole), Value::Object(part)) => {
            part.iter().all(|(key, value)| whole.get(key).is_some_and(|own| holds(own, value)))
        }
        (Value::Array(whole), Value::Array(part)) => {
            whole.len() == part.len() && whole.iter().zip(part).all(|(own, value)| holds(own, value))
        }
        _ => whole == part,
    }
}

#[test]
fn the_figures_come_from_the_file_and_not_from_a_replay() {
    let desk = released_desk(LAST);
    let results = edited(|results| {
        for list in ["runs", "round_runs"] {
            results[list].as_array_mut().unwrap().iter_mut().for_each(|run| {
                ["facet_px", "flicker"].iter().for_each(|key| run["metrics"][key] = json!(77.7))
            });
        }
    });
    desk.write("results.json", &results.replace("/game/", ""));
    assert!(desk.run("report results.json").contains("facet of 77.7 px"));
    assert!(desk.read("index.html").contains(" no longer give the stored figures"));
}

#[test]
fn pictures_are_left_out_with_the_cause_where_a_run_cannot_be_replayed() {
    type Spoil = fn(&Desk);
    let cases: [(Spoil, &str); 4] = [
        (|desk| fs::remove_file(desk.path("tape.csv")).unwrap(), "there is no file"),
        (|desk| fs::remove_file(desk.path("recording.jsonl")).unwrap(), "recording.jsonl"),
        (|desk| desk.write("tape.csv", &(fixture(LAST, "tape.csv") + "3,9,9,\n")), "has changed since"),
        (
            |desk| desk.write("results.json", &desk.read("results.json").replace("ronimo", "rope")),
            "unknown algorithm",
        ),
    ];
    for (spoil, cause) in cases {
        let desk = released_desk(LAST);
        spoil(&desk);
        let (status, _, warnings) = desk.attempt("report results.json --out out");
        let page = desk.read("out/index.html");
        assert!(status == 0 && warnings.contains(cause), "{cause}: {warnings}");
        assert!(
            page.contains("pictures are left out") && page.contains(cause) && !page.contains("data-reel")
        );
        assert!(desk.read("out/charts/cost-segments.svg").contains("heavy"));
    }
}

#[test]
fn results_that_no_comparison_wrote_are_refused_with_file_line_and_cause() {
    let desk = Desk::new();
    let cases = [
        (String::new(), "bad.json: the file is empty"),
        (
            fixture(LAST, "results.json")[..9000].to_owned(),
            "bad.json, line 1: this is not a whole `results.json`",
        ),
        (fixture(LAST, "recording.jsonl"), "the format is `trailbench-meshes`"),
        (edited(|results| results["version"] = json!(2)), "this is version 2"),
        (edited(|results| results["runs"] = json!([])), "entry 1 of `runs` is missing"),
        (edited(|results| results["runs"][2]["mapping"] = json!("tiles")), "did you mean `tile`?"),
        (edited(|results| results["runs"][2]["settings"] = json!({})), "entry 3 of `runs` lacks the setting"),
        (edited(|results| results["tapes"][1]["duration_s"] = json!(0)), "entry 2 of `tapes`"),
    ];
    for (text, message) in cases {
        desk.write("bad.json", &text);
        desk.assert_refuses("report bad.json", message);
    }
    assert!(!desk.path("bad-report").exists());

    let text = edited(|results| results["runs"][0]["tape"] = json!("lost"));
    let line = text.lines().position(|line| line.contains("\"runs\": [")).unwrap() + 2;
    desk.write("bad.json", &text);
    desk.assert_refuses("report bad.json", &format!("line {line}: entry 1 of `runs` is on the tape `lost`"));
}

#[test]
fn no_value_in_the_results_makes_the_report_panic() {
    let desk = Desk::new();
    let brief: Value = serde_json::from_str(&edited(|results| results["brief"] = json!(true))).unwrap();
    let in_a_run = [
        "fps",
        "segments",
        "contender",
        "algorithm",
        "sweep",
        "recording",
        "unranked",
        "pixel_flicker",
        "settings/lifetime",
        "metrics/flicker_px",
        "metrics/length_error",
        "cost/vertices",
        "cost/total_ns/median",
        "cost/total_ns/low",
        "flicker_over_time/3/0",
        "flicker_over_time/3/1",
    ];
    for key in in_a_run {
        for value in [json!(0), json!(-1.7e308), json!(1.7e308), json!(5e-324), json!(null), json!("<b>")] {
            let mut results = brief.clone();
            for run in results["runs"].as_array_mut().unwrap().iter_mut().step_by(2) {
                run.pointer_mut(&format!("/{key}")).into_iter().for_each(|own| *own = value.clone());
            }
            desk.write("odd.json", &results.to_string());
            let (status, _, message) = desk.attempt("report odd.json");
            assert!(status == 0 || status == 2, "{key} = {value}: {message}");
        }
    }
}
