//! The one rule for the answer, in `compare` and `recommend`.

use serde_json::{Value, json};

use crate::support::Desk;

/// The answer of a study with no sweeps, and what the terminal says.
fn compare(desk: &Desk, study: &str, options: &str) -> (Value, String) {
    desk.write("study.toml", &format!("{study}\n[sweeps]"));
    let text = desk.run(format!("--study study.toml --out out --brief {options}").trim_end());
    (serde_json::from_str::<Value>(&desk.read("out/results.json")).unwrap()["answer"].take(), text)
}

const COARSE_AND_FINE: &str = "tapes = ['circle']\nsettings = { width = 0.5, mapping = 'world' }\ncontenders = [\
    { algorithm = 'ronimo', settings = { segments = 11, ronimo.smoothing_strength = 0 } }, \
    { algorithm = 'hermite', settings.segments = 512 }]";

#[test]
fn a_narrow_trail_gets_the_cheap_one_and_a_wide_trail_the_fine_one() {
    // Ten chords on 10/3 radians of a circle of 6 widths have a sagitta of 0.083 widths: 0.5 px, or 6.7 px.
    let desk = Desk::new();
    let (narrow, text) = compare(&desk, COARSE_AND_FINE, "--view width_px=6");
    assert_eq!([&narrow["choice"]["algorithm"], &narrow["certainty"]], ["ronimo", "clear"], "{text}");
    assert!(text.contains("the cheapest with no visible fault"), "{text}");

    let (wide, text) = compare(&desk, COARSE_AND_FINE, "--view width_px=80");
    assert!(wide["choice"]["algorithm"] == "hermite", "{text}");
    assert!(text.contains("the only one with no visible"), "{text}");
    let facet = &wide["runner_up"]["most_visible"];
    assert!(facet["fault"] == "facet_px", "{facet}");
    assert!((facet["size"].as_f64().unwrap() / 6.7 - 1.0).abs() < 0.15, "{facet}");
}

#[test]
fn the_motion_decides_and_a_fault_that_all_have_is_named() {
    let desk = Desk::new();
    let pair = "contenders = [{ algorithm = 'hermite' }, { algorithm = 'history' }]";
    // A spline through ten points loops at a slash's turns, and a history draws a server's correction.
    let (slash, text) = compare(&desk, pair, "sword");
    assert_eq!([&slash["choice"]["algorithm"], &slash["choice"]["settings"]["joins"]], ["history", "round"]);
    assert!(
        text.contains("All have a visible fault, and it is the cheapest of the mildest, with facet of"),
        "{text}"
    );
    assert_eq!(compare(&desk, pair, "server-lag").0["choice"]["algorithm"], "hermite");
}

#[test]
fn a_join_that_the_user_set_is_kept_and_server_lag_counts_only_when_asked_for() {
    let desk = Desk::new();
    let (answer, _) = compare(&desk, "", "--algorithm steady --set joins=mitre");
    assert_eq!(answer["choice"]["settings"]["joins"], "mitre");
    let tapes = answer["tapes"].as_array().unwrap();
    assert!(tapes.len() == 8 && !tapes.contains(&json!("server-lag")));
    assert_eq!(
        compare(&desk, "", "line server-lag --algorithm steady").0["tapes"],
        json!(["line", "server-lag"])
    );
}

#[test]
fn one_short_stretch_cannot_tell_and_says_what_to_log() {
    let desk = Desk::new();
    let two = "contenders = [{ algorithm = 'hermite' }, { algorithm = 'steady' }]";
    let (short, text) = compare(&desk, two, "arc.csv");
    assert!(short["certainty"] == "cannot tell" && text.contains("Log 10.0 s or more"), "{text}");
    assert_ne!(compare(&desk, two, "arc.csv --set lifetime=0.25").0["certainty"], "cannot tell");

    desk.write("game.toml", "jod = false\ntrials = 1\nalgorithms = ['hermite', 'steady']");
    let short = desk.json("recommend arc.csv --profile game.toml --json");
    assert!(
        short["certainty"] == "cannot tell" && short["log_next"].is_string() && short["choice"].is_object()
    );
    let enough = desk.json("recommend arc.csv --profile game.toml --set lifetime=0.25 --json");
    assert!(enough["certainty"] != "cannot tell" && enough["log_next"].is_null());
}

#[test]
fn any_setting_is_swept_with_a_chart_and_has_a_column() {
    let desk = Desk::new();
    desk.run("line --study quick.toml --algorithm spline --sweep lifetime=0.2,0.4 --sweep width_curve=1,0;1,1 --out out --brief");
    let mut table = csv::Reader::from_path(desk.path("out/results.csv")).unwrap();
    let headings = table.headers().unwrap().clone();
    let [swept, lifetime] =
        ["swept", "lifetime"].map(|name| headings.iter().position(|own| own == name).unwrap());
    let rows: Vec<String> =
        table.records().flatten().map(|row| format!("{} {}", &row[swept], &row[lifetime])).collect();
    assert_eq!(rows, [" 1", "lifetime 0.2", "lifetime 0.4", "width_curve 1", "width_curve 1"]);
    assert!(desk.read("out/charts/sweep-lifetime.svg").contains("Faults against lifetime"));

    desk.run("--study out/study.toml --out again --brief");
    assert_eq!(desk.runs("again").len(), 5);
    desk.assert_refuses("line --sweep lifetme=1,2", "did you mean `lifetime`");
    desk.assert_refuses("line --sweep lifetime=1,-2", "from 0.01");
    desk.assert_refuses("line --algorithm hermite --sweep classic.tail=slide", "no contender reads it");
}

#[test]
fn a_comparison_says_nothing_of_the_articles_or_of_us() {
    let desk = Desk::new();
    desk.run("circle --study quick.toml --algorithm steady --algorithm hermite --out out");
    let (page, json) = (desk.read("out/index.html"), desk.read("out/results.json"));
    assert!(["claims", "hard motions"].iter().all(|part| !page.contains(part)));
    assert!(["\"claims", "hard_motions", "pixel_flicker"].iter().all(|key| !json.contains(key)));
}

#[test]
fn the_standard_sweeps_vary_the_first_two_as_they_are_named_and_one_that_is_asked_for_varies_all() {
    let desk = Desk::new();
    let swept = |options: &str| {
        desk.run(&format!(
            "zigzag --algorithm classic --algorithm steady --algorithm hermite --brief --out out{options}"
        ));
        let results: Value = serde_json::from_str(&desk.read("out/results.json")).unwrap();
        let at_30 = |list: &str| -> Vec<Value> {
            let runs = results[list].as_array().into_iter().flatten().filter(|run| run["fps"] == 30.0);
            runs.map(|run| json!([run["algorithm"], run["segments"], run["settings"]["joins"]])).collect()
        };
        let named = ["choice", "runner_up"].map(|key| &results["answer"][key]);
        let named =
            named.map(|own| json!([own["algorithm"], own["settings"]["segments"], own["settings"]["joins"]]));
        (at_30("runs").len(), at_30("answer_runs") == named)
    };
    assert_eq!([swept(""), (swept(" --sweep fps=30").0, true)], [(0, true), (3, true)]);
}

#[test]
fn a_blade_with_no_orientation_is_warned_of_and_the_snippet_passes_its_ends_on() {
    let desk = Desk::new();
    desk.write("game.toml", "jod = false\ntrials = 1\nalgorithms = ['steady']\nlook.lifetime = 0.25");
    for command in ["--study quick.toml --algorithm steady --brief", "recommend arc.csv --profile game.toml"]
    {
        let (status, _, warnings) = desk.attempt(&format!("{command} --set facing=blade"));
        assert!(status == 0 && warnings.contains("it has no orientation"), "{warnings}");
    }
    assert!(desk.read("trailbench-recommendation/trail.rs").contains("emitter.blade = Some("));
}
