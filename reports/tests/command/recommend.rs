use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::support::Desk;

const GAME: &str = "jod = false\nabout = '<b>Ours</b>'\nmotions = ['arc.csv']\ntrails = 3\ntrials = 2\nmapping = 'world'\n\
                    look = { lifetime = 0.3, colour_curve = ['ffffffff', 'ffffff00'] }\nlimits.path_error = 0.006\npriorities.vertices = 1\n";
const RUN: &str = "recommend --profile game.toml --out out";

fn desk(more: &str) -> Desk {
    let desk = Desk::new();
    desk.write("game.toml", &format!("{GAME}{more}"));
    desk
}

#[test]
fn the_answer_is_in_the_terminal_the_json_and_the_top_of_the_page() {
    let desk = desk("limits.bytes = 8000");
    let (text, page, json) =
        (desk.run(RUN), desk.read("out/index.html"), desk.json(&format!("{RUN} --json")));
    assert_eq!(json, serde_json::from_str::<Value>(&desk.read("out/recommendation.json")).unwrap());
    let within_limits =
        json["candidates"].as_array().unwrap().iter().filter(|own| own["breaches"][0].is_null());
    let fewest = within_limits.map(|own| own["vertices"].as_f64().unwrap()).reduce(f64::min).unwrap();
    assert!(json["choice"]["vertices"].as_f64().unwrap() <= 1.05 * fewest);
    let (name, segments) = (&json["choice"]["algorithm"], &json["choice"]["settings"]["segments"]);
    let adopted = format!("Adopt {}, with segments={segments}", name.as_str().unwrap());
    assert!(json["choice"]["metrics"]["path_error"].as_f64().unwrap() < 0.006);
    let others = ["ties", "rejected"].map(|key| json[key].as_array().unwrap().len());
    assert_eq!(others[0] + others[1], 7);

    let top = page.split("<h2").next().unwrap();
    for place in [&*text, top] {
        for words in [&adopted, "cheapest in vertices within the limits", "Runner-up"] {
            assert!(place.contains(words), "no `{words}` in {place}");
        }
    }
    assert!([&text, &page].iter().all(|place| place.contains("wins or ties with vertices first")));
    assert!(top.matches("<canvas").count() == 2);
    assert!(page.contains(&desk.read("out/charts/pareto.svg")[..40]) && !page.contains("<b>Ours"));
    roxmltree::Document::parse(&desk.read("out/charts/pareto.svg")).unwrap();

    desk.run("--study out/study.toml --out compared --brief");
    let first = &desk.runs("compared")[0];
    assert_eq!((&first["algorithm"], &first["segments"]), (name, segments));
    assert_eq!(
        desk.json("recommend --profile out/profile.toml --out again --json")["choice"]["metrics"],
        json["choice"]["metrics"]
    );
}

#[test]
fn with_no_choice_it_says_so_and_leaves_no_snippet_but_an_edited_one() {
    let desk = desk("");
    desk.run(RUN);
    let snippet = desk.read("out/trail.rs");
    desk.write("game.toml", &format!("{GAME}limits.bytes = 10"));
    let text = desk.run(RUN);
    assert!(text.starts_with("Nothing meets the limits. The nearest is hermite"), "{text}");
    assert!(text.contains("bytes = 10"), "{text}");
    assert!(!desk.path("out/trail.rs").exists());

    desk.write("out/trail.rs", &(snippet.clone() + "// Mine."));
    assert!(desk.json(&format!("{RUN} --json"))["choice"].is_null());
    assert_eq!(desk.read("out/trail.rs"), snippet + "// Mine.");
}

#[test]
fn tapes_and_settings_on_the_command_line_win_over_the_profile() {
    let json = desk("").json(&format!("{RUN} line --set segments=5 --seed 3 --json"));
    assert_eq!(
        (&json["motions"][0]["name"], &json["choice"]["settings"]["segments"]),
        (&"line".into(), &5.into())
    );
    assert!(json["profile"].as_str().unwrap().contains("seed = 3"));
}

#[test]
fn bad_input_is_refused_before_anything_is_written() {
    let desk = desk("");
    desk.assert_refuses("recommend", "--profile");
    desk.assert_refuses("recommend --profile moblie", "did you mean `mobile`");
    desk.assert_refuses("recommend --profile none.toml", "none.toml");
    desk.assert_refuses(&format!("{RUN} none.csv"), "none.csv");
    assert!(!desk.path("out").exists());
    desk.write("out/index.html", "mine");
    desk.assert_refuses(RUN, "--out");
}

#[test]
fn the_built_in_profiles_are_listed() {
    let list = Desk::new().json("list --json");
    let names: Vec<&str> =
        list["profiles"].as_array().unwrap().iter().map(|own| own["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["action", "space", "mobile"]);
}

/// In a crate of its own, with `algorithms` as the only dependency.
#[test]
fn the_snippet_compiles_and_builds_the_chosen_trail() {
    let desk = Desk::new();
    let game = GAME.replace("limits.path_error = 0.006", "algorithms = ['hermite', 'classic']");
    desk.write("game.toml", &game.replace("vertices", "bytes"));
    let choice = desk.json(&format!("{RUN} --set segments=13 --json"))["choice"].clone();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    desk.write("game/Cargo.lock", &std::fs::read_to_string(root.join("Cargo.lock")).unwrap());
    desk.write(
        "game/Cargo.toml",
        &format!(
            "package = {{ name = 'game', edition = '2021' }}\ndependencies.trailbench-algorithms.path = {:?}\n[workspace]",
            root.join("algorithms")
        ),
    );
    desk.write("game/src/trail.rs", &desk.read("out/trail.rs"));
    desk.write(
        "game/src/main.rs",
        r#"#![deny(warnings)]
        mod trail;
        fn main() {
            trail::main().unwrap();
            let fleet = trail::build_trails(1).unwrap();
            fleet.settings().chosen().for_each(|(key, value)| println!("{key}={value}"));
            println!("spline: {}", fleet.description().name == "hermite");
        }"#,
    );
    let output = Command::new(env!("CARGO"))
        .args([
            "run",
            "--quiet",
            "--offline",
            "--target-dir",
            concat!(env!("CARGO_TARGET_TMPDIR"), "/snippet"),
        ])
        .current_dir(desk.path("game"))
        .output()
        .unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    // Three trails of 13 quads, or of 12 if a cut lies on the head.
    assert!(["78 triangles", "72 triangles"].contains(&printed.lines().next().unwrap()), "{printed}");
    assert!(choice["algorithm"] == "hermite");
    assert!(printed.contains("spline: true"));
    assert!(printed.contains("facing=plane"));
    for (key, value) in choice["settings"].as_object().unwrap() {
        let line = format!("{key}={}", value.as_str().map_or(value.to_string(), str::to_owned));
        assert!(printed.lines().any(|own| own == line), "no `{line}` in {printed}");
    }
}
