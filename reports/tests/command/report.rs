use std::fs;

use serde_json::Value;
use trailbench_harness::internal::figure;

use crate::support::{Desk, arc};

/// Each chart's name and texts. Parsing them also shows that they are well-formed XML.
fn charts(desk: &Desk) -> Vec<(String, Vec<String>)> {
    let read = |entry: fs::DirEntry| {
        let svg = fs::read_to_string(entry.path()).unwrap();
        let document = roxmltree::Document::parse(&svg).unwrap();
        assert!(!svg.contains("NaN") && document.descendants().all(|node| !node.has_tag_name("script")));
        let texts = document.descendants().filter(|node| node.has_tag_name("text"));
        (
            entry.file_name().into_string().unwrap(),
            texts.map(|node| node.text().unwrap().trim().to_owned()).collect(),
        )
    };
    fs::read_dir(desk.path("out/charts")).unwrap().flatten().map(read).collect()
}

#[test]
fn a_users_tape_gets_the_whole_report_in_one_page() {
    let desk = Desk::new();
    let table = desk.run("arc.csv --out out --brief");
    assert!(
        ["homeworld", "ronimo", "resampled", "hermite", "on arc.csv"].iter().all(|word| table.contains(word))
    );

    let (page, charts) = (desk.read("out/index.html"), charts(&desk));
    let mut names: Vec<&str> = charts.iter().map(|(name, _)| name.trim_end_matches(".svg")).collect();
    names.sort_unstable();
    assert_eq!(
        names.join(" "),
        "cost-segments pareto segments-faults sweep-fps sweep-mapping sweep-pacing uv-stability"
    );
    for (name, texts) in &charts {
        assert!(page.contains(&desk.read(&format!("out/charts/{name}"))), "{name} is not in the page");
        assert!(texts.iter().any(|text| text.ends_with("is better") || text.ends_with("is best")), "{name}");
    }
    assert!(!page.contains("<script") && !page.contains("src=") && !page.contains("href=\"http"));
    assert_eq!(desk.read("out/results.csv").lines().count(), 1 + desk.runs("out").len());
    assert!(desk.read("out/results.json").starts_with(r#"{"format":"trailbench-results","version":1,"#));
}

#[test]
fn the_answer_follows_the_data() {
    let desk = Desk::new();
    let page_of = |first: u32, second: u32| {
        let entry = |label: &str, segments: u32| {
            format!(
                "[[contenders]]\nalgorithm = 'homeworld'\nlabel = '{label}'\nsettings.segments = {segments}\n"
            )
        };
        let study =
            format!("tapes = ['line']\nsweeps.fps = [30, 120]\n{}{}", entry("A", first), entry("B", second));
        desk.write("pair.toml", &study);
        desk.run("--study pair.toml --out out --brief");
        desk.read("out/index.html")
    };
    // At 30 segments Homeworld's texture jumps by 800/30 px, where its opacity is at most 0.9. With
    // 60 it shifts on every frame, and does not jump.
    let page = page_of(30, 60);
    assert!(page.contains("Adopt B, with segments=60") && page.contains("shows flicker of 2"), "{page}");
    assert!(page_of(60, 30).contains("Adopt A"));
    let faulty = page_of(20, 30);
    assert!(faulty.contains("Adopt B") && faulty.contains("of the mildest, with flicker of 2"));
}

#[test]
fn a_headline_is_the_worst_tapes_figure_and_the_mean_stays_in_the_json() {
    let desk = Desk::new();
    let table =
        desk.run("line sword --study quick.toml --algorithm history --set joins=mitre --out out --brief");
    let results: Value = serde_json::from_str(&desk.read("out/results.json")).unwrap();
    let facet = |run: usize| results["runs"][run]["metrics"]["facet_px"].as_f64().unwrap();
    let overview = &results["overview"][0];
    assert_eq!(overview["worst"]["facet_px"], serde_json::json!({ "value": facet(1), "tape": "sword" }));
    // The line's facet is under the floor of 0.01.
    assert!((overview["means"]["facet_px"].as_f64().unwrap() - (0.01 * facet(1)).sqrt()).abs() < 1e-9);
    let cell = format!("<span class=\"visible\">{:.2}</span><small>sword", facet(1));
    assert!(desk.read("out/index.html").contains(&cell) && table.contains("on sword"), "{cell}");
}

#[test]
fn every_figure_on_the_page_is_of_the_set_up_that_the_answer_names() {
    let desk = Desk::new();
    desk.write("both.toml", "settings = { joins = 'mitre', segments = 32 }\nsweeps.round_joins = true");
    let text =
        desk.run("line zigzag --study both.toml --algorithm steady --algorithm hermite --out out --brief");
    let (page, results) = (desk.read("out/index.html"), desk.read("out/results.json"));
    // Its mitres show at the corners, and its round joins do not.
    assert!(text.starts_with("Adopt steady, with segments=32 and joins=round."), "{text}");
    assert!(desk.runs("out").iter().any(|run| run["algorithm"] == "steady" && run["visible"][0].is_string()));
    let rows: Vec<&str> =
        page.split("<tr>").filter(|row| row.starts_with("<th scope=\"row\">steady")).collect();
    assert!(rows.len() == 4 && rows.iter().all(|row| row.contains("round") && !row.contains("\"visible\"")));

    let results: Value = serde_json::from_str(&results).unwrap();
    let own = results["round_runs"].as_array().unwrap().iter().filter(|run| run["algorithm"] == "steady");
    let slowest = figure(own.map(|run| run["cost"]["total_ns"]["median"].as_f64().unwrap()).reduce(f64::max));
    assert!(page.contains(&format!("takes {slowest} ns")));
    assert!(rows[..2].iter().all(|row| row.contains(&slowest)));
}

#[test]
fn drawing_less_does_not_win() {
    let desk = Desk::new();
    let contenders = "contenders = [{ algorithm = 'homeworld' }, \
                      { algorithm = 'ronimo', label = 'stub', settings = { 'ronimo.max_length' = 1 } }]";
    desk.write("stub.toml", &format!("tapes = ['line']\n{contenders}\n[sweeps]"));
    let table = desk.run("--study stub.toml --out out --brief");
    assert!(table.starts_with("Adopt homeworld") && table.contains("Not ronimo: its "), "{table}");
    assert!(table.contains("outside the bounds"));
    assert!(desk.read("out/index.html").contains("stub <b>ruled out"));
    assert!(charts(&desk).iter().all(|(_, texts)| texts.iter().any(|text| text.starts_with("Hollow"))));
}

#[test]
fn a_tape_with_nothing_to_measure_is_shown_as_missing() {
    let desk = Desk::new();
    desk.write("still.csv", "time,x,y\n0,1,1\n2,1,1\n");
    let (status, table, stderr) = desk.attempt("still.csv --out out");
    assert!(status == 0, "{stderr}");
    assert!(stderr.contains("never moves"), "{stderr}");
    assert!(table.contains("missing"), "{stderr}");
    assert!(table.starts_with("There is no choice"), "{stderr}");
    assert!(
        desk.runs("out").iter().all(|run| run["metrics"]["flicker"].is_null() && run["unranked"].is_string())
    );
    assert!(charts(&desk).iter().any(|(_, texts)| {
        texts.iter().any(|text| text.starts_with("homeworld") && text.ends_with("missing"))
    }));
}

#[test]
fn the_reports_study_reproduces_it_from_another_folder() {
    let desk = Desk::new();
    desk.run(
        "arc.csv zigzag --study quick.toml --seed 3 --fps 50 --set ronimo.smoothing_strength=9 --out out --brief",
    );
    let elsewhere = Desk::new();
    elsewhere.write("saved.toml", &desk.read("out/study.toml"));
    elsewhere.run("--study saved.toml --out again --brief");
    let figures = |runs: Vec<Value>| -> Vec<String> {
        runs.iter()
            .map(|run| format!("{} {} {}", run["contender"], run["settings"], run["metrics"]))
            .collect()
    };
    assert_eq!(figures(elsewhere.runs("again")), figures(desk.runs("out")));
}

#[cfg(unix)]
#[test]
fn a_users_text_stays_text() {
    let desk = Desk::new();
    desk.write("<script>&.csv", &arc().replace('\n', ",=1+1<script>\n").replacen("=1+1<script>", "track", 1));
    let contenders = r#"contenders = [{ algorithm = "hermite", label = "=1+1 \u001b\"</svg>" }]"#;
    desk.write("odd.toml", &format!("tapes = ['<script>&.csv']\n{contenders}\n[sweeps]"));
    assert!(!desk.run("--study odd.toml --out out --brief").contains('\u{1b}'));

    let (page, charts) = (desk.read("out/index.html"), charts(&desk));
    assert!(!page.contains("<script") && page.matches("</svg>").count() == charts.len());
    assert!(charts.iter().any(|(_, texts)| texts.iter().any(|text| text.contains("<script>&.csv"))));
    let mut table = csv::Reader::from_path(desk.path("out/results.csv")).unwrap();
    let row = table.records().next().unwrap().unwrap();
    assert!(row[1].starts_with("'=1+1") && row.iter().all(|cell| !cell.starts_with('=')));
}
