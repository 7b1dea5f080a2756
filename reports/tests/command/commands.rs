use std::io::Read;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::Desk;

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|entry| entry["name"].as_str().unwrap()).collect()
}

#[test]
fn list_gives_every_algorithm_setting_and_tape() {
    let desk = Desk::new();
    let list = desk.json("list --json");
    assert_eq!(
        names(&list["algorithms"]),
        ["homeworld", "ronimo", "resampled", "hermite", "classic", "steady", "history", "spline"]
    );
    assert_eq!(
        names(&list["tapes"])[..9].join(" "),
        "line circle platformer sword dogfight stop-and-go zigzag server-lag teleport"
    );
    assert_eq!([&list["tapes"][9]["name"], &list["tapes"][9]["hard"]], [&json!("reversal"), &json!(true)]);
    let lifetime = &list["algorithms"][0]["settings"][0];
    assert_eq!(
        [&lifetime["unit"], &lifetime["min"], &lifetime["max"]],
        [&json!("seconds"), &json!(0.01), &json!(3600.0)]
    );

    let text = desk.run("list");
    for algorithm in list["algorithms"].as_array().unwrap() {
        assert!(names(&algorithm["settings"]).iter().all(|key| text.contains(&format!("  {key}="))));
    }
}

#[test]
fn inspect_gives_the_size_and_the_reading() {
    let desk = Desk::new();
    let facts = desk.json("inspect arc.csv --json");
    assert_eq!(
        [&facts["samples"], &facts["duration_s"], &facts["delimiter"]],
        [&json!(601), &json!(3.0), &json!("comma")]
    );
    assert!((facts["path_length"].as_f64().unwrap() - 30.0).abs() < 1e-3);
    assert!(desk.run("inspect arc.csv --time-unit ms").contains("duration_s        0.003\n"));
    // A file that had the name first keeps it.
    assert_eq!(desk.json("inspect bullet --json")["format"], "built-in");
    desk.write("bullet", &desk.read("arc.csv"));
    assert_eq!(desk.json("inspect bullet --json")["format"], "csv");
}

#[test]
fn dump_then_score_gives_the_figures_of_compare() {
    let desk = Desk::new();
    desk.write(
        "one-of-each.toml",
        "sweeps = { segments = [12], mappings = ['world'], fps = [45], pacings = ['dropped'] }",
    );
    desk.run(
        "arc.csv dogfight --study one-of-each.toml --algorithm ronimo --algorithm hermite --seed 9 --out out --brief",
    );
    let runs = desk.runs("out");
    // Five conditions, two tapes, and the study's two ronimos and two hermites.
    assert_eq!(runs.len(), 5 * 2 * 4);
    for run in runs {
        let text = |value: &Value| value.as_str().map_or(value.to_string(), str::to_owned);
        let [algorithm, tape, fps, pacing] =
            ["algorithm", "tape", "fps", "pacing"].map(|key| text(&run[key]));
        let settings = run["settings"].as_object().unwrap().iter();
        let sets: String = settings.map(|(key, value)| format!(" --set {key}={}", text(value))).collect();
        let dump = format!(
            "dump --algorithm {algorithm} --tape {tape} --fps {fps} --pacing {pacing} --seed 9{sets}"
        );
        desk.write("recording.jsonl", &desk.run(&dump));
        let scored = desk.json(&format!("score recording.jsonl --tape {tape} --seed 9 --json"));
        assert!(scored["jod"].is_null() && scored["visible"] == run["visible"]);
        for (metric, compared) in
            run["metrics"].as_object().unwrap().iter().filter(|(name, _)| *name != "jod")
        {
            let (scored, compared) = (scored[metric].as_f64().unwrap(), compared.as_f64().unwrap());
            assert!(
                (scored - compared).abs() <= 1e-6 * (1.0 + compared.abs()),
                "{dump}: {metric} {scored} {compared}"
            );
        }
    }
}

#[test]
fn score_says_what_is_missing_and_why_a_run_is_not_ranked() {
    let desk = Desk::new();
    let header = r#"{"format":"trailbench-meshes","version":1,"lifetime":1,"width":0.5,"mapping":"age"}"#;
    let frame = |time: f64| json!({ "time": time, "emitter": [10.0 * time, 0, 0], "positions": [], "uvs": [], "indices": [] });
    desk.write("empty.jsonl", &format!("{header}\n{}\n{}\n", frame(0.0), frame(0.5)));
    let scores = desk.json("score empty.jsonl --json");
    assert_eq!(
        [&scores["flicker"], &scores["coverage"], &scores["ranked"]],
        [&json!(null), &json!(0.0), &json!(false)]
    );
    let text = desk.run("score empty.jsonl");
    assert!(text.contains("missing") && text.contains("coverage 0.000 is under 0.9"), "{text}");
}

#[test]
fn mistakes_get_status_two_and_a_way_out() {
    let desk = Desk::new();
    desk.write("bad.csv", "time,x,y\n0,0,0\n1,one,0\n");
    for (line, message) in [
        ("--algorithm ronin", "did you mean `ronimo`?"),
        ("--set segmens=3", "did you mean `segments`?"),
        ("--set segments=0", "from 2 to 4096"),
        ("--set segments", "KEY=VALUE"),
        ("--fps -5", "from 1 to 2000"),
        ("--seed 18446744073709551615", "--seed"),
        ("sord", "did you mean `sword`?"),
        ("inpsect arc.csv", "did you mean `inspect`?"),
        ("--seed 2 inspect arc.csv", "inspect"),
        ("missing.csv", "no file `missing.csv`"),
        ("bad.csv", "bad.csv, line 3: `one` in column `x` is not a number"),
        ("--study arc.csv", "arc.csv, line 1"),
        ("inspect arc.csv --position x,yy", "did you mean `y`?"),
        ("inspect arc.csv --time-unit hours", "s, ms, us, ns"),
        ("dump --algorithm hermite --tape line --pacing jitter", "did you mean `jittered`?"),
        ("score arc.csv", "arc.csv, line 1"),
    ] {
        desk.assert_refuses(line, message);
    }
    assert!(!desk.path("trailbench-report").exists());
    let (_, _, stderr) =
        desk.attempt("dump --algorithm hermite --tape arc.csv --set homeworld.clock=seconds");
    assert!(stderr.contains("`homeworld.clock` has no effect"), "{stderr}");
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_trailbench"));
    command
        .args(["dump", "--algorithm", "ronimo", "--tape", "line"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn score_follows_the_view_and_gives_a_perceptual_score_on_request() {
    let desk = Desk::new();
    desk.write(
        "coarse.jsonl",
        &desk.run("dump --algorithm ronimo --tape circle --set segments=9 --set ronimo.smoothing_strength=0"),
    );
    let score = |options: &str| desk.json(&format!("score coarse.jsonl --tape circle --json {options}"));
    let (wide, narrow) = (score("--jod --view fade=off"), score("--view fade=off --view width_px=4"));
    // A particle on every eighth frame turns by 4/9 of a radian, on a radius of 6 widths.
    let sagitta = 240.0 * (1.0 - (2.0_f64 / 9.0).cos());
    for (scores, expected) in [(&wide, sagitta), (&narrow, sagitta / 10.0)] {
        assert!((scores["facet_px"].as_f64().unwrap() / expected - 1.0).abs() < 0.05, "{scores}");
    }
    assert!(wide["visible"][0] == "facet_px", "{wide} {narrow}");
    assert!(narrow["visible"].as_array().unwrap().is_empty(), "{wide} {narrow}");
    assert!(wide["jod"].as_f64().unwrap() < 9.75, "a visible fault costs a quarter of a JOD or more");
    let (status, _, message) = desk.attempt("score coarse.jsonl --view fade=of");
    assert!(status == 2 && message.contains("`fade`"), "{message}");
}
