//! A team's own trail beside the algorithms.

use serde_json::Value;

use crate::support::Desk;

fn baseline<'a>(runs: &'a [Value], contender: &str) -> &'a Value {
    runs.iter().find(|run| run["contender"] == contender).unwrap_or_else(|| panic!("no run of {contender}"))
}

/// A recording of an algorithm must get that algorithm's figures, which it can only if the
/// algorithm is given the recording's frames, lifetime, width and camera.
#[test]
fn a_recording_and_the_algorithms_are_measured_alike() {
    let desk = Desk::new();
    let dump = "dump --algorithm hermite --tape dogfight --fps 45 --pacing jittered --set lifetime=0.6 --set width=3";
    desk.write("ours.jsonl", &desk.run(dump));
    let table = desk.run("line ours.jsonl dogfight --study quick.toml --algorithm hermite --out out --brief");
    assert!(table.starts_with("Keep yours.") && table.contains("hermite (recorded)"), "{table}");

    let runs: Vec<Value> = desk.runs("out").into_iter().filter(|run| run["tape"] == "dogfight").collect();
    let (recorded, replayed) = (baseline(&runs, "hermite (recorded)"), baseline(&runs, "hermite"));
    for (name, value) in replayed["metrics"].as_object().unwrap().iter().filter(|(name, _)| *name != "jod") {
        let (own, value) = (recorded["metrics"][name].as_f64().unwrap(), value.as_f64().unwrap());
        assert!((own - value).abs() <= 1e-6 * (1.0 + value.abs()), "{name}: {own} and {value}");
    }
    assert_eq!(recorded["cost"]["vertices"], replayed["cost"]["vertices"]);
    assert!(recorded["cost"]["total_ns"]["median"].is_null() && recorded["cost"]["state_bytes"].is_null());
    assert!(
        ["index.html", "results.csv"].iter().all(|file| !desk.read(&format!("out/{file}")).contains("NaN"))
    );
    assert!(desk.read("out/charts/uv-stability.svg").contains("hermite (recorded)"));
}

#[test]
fn a_recording_alone_is_its_own_tape_and_its_study_repeats_it() {
    let desk = Desk::new();
    desk.write(
        "ours.jsonl",
        &desk.run("dump --algorithm classic --tape arc.csv --fps 30").replace("\"classic\"", "\"=<b>\""),
    );
    desk.run("ours.jsonl --study quick.toml --algorithm ronimo --out out --brief");
    desk.run("--study out/study.toml --out again --brief");
    let (runs, again) = (desk.runs("out"), desk.runs("again"));
    assert!(
        runs.iter().all(|run| run["tape"] == "ours.jsonl" && run["fps"] == 30.0 && run["unranked"].is_null())
    );
    assert_eq!(baseline(&runs, "=<b> (recorded)")["metrics"], baseline(&again, "=<b> (recorded)")["metrics"]);
    assert!(!desk.read("out/index.html").contains("=<b>") && desk.read("out/results.csv").contains(",'=<b>"));

    let table = desk.run("ours.jsonl --study quick.toml --algorithm ronimo --fps 60 --out out --brief");
    assert!(table.contains("is not ranked: it was recorded at 30 fps"), "{table}");
    desk.assert_refuses(
        "ours.jsonl --set lifetime=2 --out out",
        "its `lifetime` is 1, but that of `homeworld` is 2",
    );
    desk.assert_refuses("ours.jsonl line zigzag --out out", "none of the tapes");
}

#[test]
fn the_algorithms_are_added_at_a_recordings_own_budget() {
    let desk = Desk::new();
    desk.write("ours.jsonl", &desk.run("dump --algorithm history --tape arc.csv --set lifetime=0.8"));
    desk.run("arc.csv ours.jsonl --study quick.toml --algorithm ronimo --algorithm steady --algorithm history --out out --brief");
    assert!(desk.read("out/index.html").contains("<th>48<small>ns"));
    let runs = desk.runs("out");
    let at_48: Vec<&Value> =
        runs.iter().filter(|run| run["segments"] == 48).map(|run| &run["contender"]).collect();
    assert_eq!(at_48, ["history", "history (recorded)", "ronimo", "ronimo (unsmoothed)", "steady"]);
}

#[test]
fn a_comparison_with_a_recording_leads_with_keep_or_switch_and_plays_it() {
    let desk = Desk::new();
    let first_screen = |name: &str| {
        let text = desk.run(&format!(
            "arc.csv {name} --study quick.toml --algorithm steady --algorithm classic --out out"
        ));
        let page = desk.read("out/index.html");
        let top = page.split("<h2").next().unwrap().to_owned();
        assert!(top.contains(text.lines().next().unwrap()), "{text}");
        assert!(
            top.split(" selected>").skip(1).take(2).any(|shown| shown
                .split('<')
                .next()
                .unwrap()
                .contains("(recorded)"))
        );
        top
    };
    desk.write("coarse.jsonl", &desk.run("dump --algorithm homeworld --tape arc.csv --set segments=6"));
    assert!(first_screen("coarse.jsonl").contains("Switch to "));
    let fine = desk.run("dump --algorithm history --tape arc.csv");
    desk.write("fine.jsonl", &fine);
    assert!(first_screen("fine.jsonl").contains("Keep yours. It has no visible fault"));

    // With no `u`, nothing can be said of its texture.
    let untextured = fine.lines().map(|line| {
        let mut frame: Value = serde_json::from_str(line).unwrap();
        let uvs = frame.get_mut("uvs").and_then(Value::as_array_mut);
        uvs.into_iter().flatten().for_each(|uv| uv[0] = 0.into());
        format!("{frame}\n")
    });
    desk.write("bare.jsonl", &untextured.collect::<String>());
    let top = first_screen("bare.jsonl");
    assert!(top.contains("Your flicker and skew could not be measured"), "{top}");
    assert!(!top.contains("It has no visible fault"), "{top}");
}

const PROFILE: &str =
    "fps = [30, 120]\ntrials = 5\njod = false\nalgorithms = ['classic', 'steady']\n[look]\nlifetime = 0.3";

#[test]
fn a_recording_is_the_incumbent_and_is_left_only_for_a_fault_that_a_switch_removes() {
    let desk = Desk::new();
    desk.write("game.toml", PROFILE);
    desk.write(
        "coarse.jsonl",
        &desk.run("dump --algorithm homeworld --tape arc.csv --set segments=6 --set joins=mitre"),
    );
    let (status, json, warnings) =
        desk.attempt("recommend arc.csv coarse.jsonl --profile game.toml --out out --json");
    assert!(status == 0, "{warnings}");
    assert!(warnings.contains("lifetime 0.3 with 1"), "{warnings}");
    assert!(warnings.contains("30 or 120 fps with its own at 60"), "{warnings}");
    let answer: Value = serde_json::from_str(&json).unwrap();
    assert_eq!(answer["motions"].as_array().unwrap().len(), 1);
    assert_eq!(answer["choice"]["settings"]["lifetime"], 1.0);
    let switch = &answer["switch"];
    assert!(switch["verdict"] == "switch", "{switch}");
    assert!(switch["removes"].as_array().unwrap().contains(&"facet_px".into()), "{switch}");
    // Six quads have fourteen vertices, and the first frame has none.
    assert!((switch["vertices"][0].as_f64().unwrap() - 14.0 * 180.0 / 181.0).abs() < 1e-9);
    assert_eq!(
        answer["incumbent"]["visible"],
        desk.json("score coarse.jsonl --tape arc.csv --json")["visible"]
    );
    // Any three letters turn up in the base64 of a picture.
    let page = desk.read("out/index.html");
    assert!(page.contains("Switch to ") && !page.split([' ', '<', '>', '"']).any(|word| word == "NaN"));
    assert!(desk.run("recommend --profile out/profile.toml --out again").starts_with("Switch to "));

    desk.write("fine.jsonl", &desk.run("dump --algorithm history --tape arc.csv"));
    assert!(
        desk.run("recommend fine.jsonl --profile game.toml --out out")
            .starts_with("Keep yours. It has no visible fault")
    );
    assert!(desk.json("recommend arc.csv --profile game.toml --out out --json")["incumbent"].is_null());
}

#[test]
fn diff_and_limits_exit_with_3_for_a_worse_trail_and_for_nothing_else() {
    let desk = Desk::new();
    for (name, settings) in [
        ("fine", "segments=60"),
        ("finer", "segments=64"),
        ("coarse", "segments=6"),
        ("short", "classic.min_distance=0.01 --set classic.overflow=shorten --set segments=20"),
    ] {
        desk.write(
            &format!("{name}.jsonl"),
            &desk.run(&format!("dump --algorithm classic --tape arc.csv --set {settings}")),
        );
        desk.run(&format!("--study quick.toml --algorithm classic --set {settings} --brief --out {name}"));
    }
    for kind in [".jsonl", "/results.json"] {
        let diff = |before: &str, after: &str| {
            desk.attempt(&format!("diff {before}{kind} {after}{kind} --tape arc.csv"))
        };
        assert_eq!([diff("fine", "finer").0, diff("coarse", "fine").0, diff("coarse", "coarse").0], [0; 3]);
        let (status, text, _) = diff("fine", "coarse");
        assert!(status == 3, "{text}");
        assert!(["facet_px", "on arc.csv", "worst at "].iter().all(|part| text.contains(part)), "{text}");
        let (status, text, _) = diff("fine", "short");
        assert!(status == 3 && text.contains("length_error"), "{text}");
    }
    let worse: Value =
        serde_json::from_str(&desk.attempt("diff fine.jsonl coarse.jsonl --tape arc.csv --json").1).unwrap();
    // A sixth of a second spans 5/9 radians of a circle that is six widths of 40 px in radius.
    let facet = worse["worse"].as_array().unwrap().iter().find(|worse| worse["fault"] == "facet_px").unwrap();
    assert!(facet["after"].as_f64().unwrap() <= 240.0 * (1.0 - (5.0_f64 / 18.0).cos()), "{facet}");
    assert!(facet["time"].is_number(), "{facet}");
    desk.assert_refuses("diff fine.jsonl fine/results.json", "two of a kind");
    desk.assert_refuses("diff fine.jsonl nothing.jsonl", "nothing.jsonl: cannot be read");
    desk.assert_refuses("diff fine/results.json fine/results.json --tape sword", "no run in common");

    let status = |line: &str| desk.attempt(&format!("score {line}")).0;
    assert_eq!(status("fine.jsonl --limit facet_px=1 --limit coverage=0.9 --limit length_error=0.1"), 0);
    let broken = [
        "coarse.jsonl --limit facet_px=1 --json",
        "short.jsonl --limit coverage=0.9",
        "short.jsonl --limit length_error=0.1",
    ];
    assert_eq!(broken.map(status), [3; 3]);
    desk.assert_refuses("score fine.jsonl --limit facet=1", "did you mean `facet_px`");
    desk.assert_refuses("score fine.jsonl --limit facet_px=nan", "a number from 0 up");
}
