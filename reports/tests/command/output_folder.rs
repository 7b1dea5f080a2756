use crate::support::Desk;

const QUICK: &str = "--study quick.toml --algorithm spline --out out --brief";

#[test]
fn a_second_report_replaces_the_first_and_nothing_else() {
    let desk = Desk::new();
    desk.run(&format!("{QUICK} arc.csv line --sweep lifetime=0.5"));
    assert!(desk.read("out/study.toml").contains("\"line\""));
    let second_chart = desk.read("out/charts/sweep-lifetime.svg");
    let own = [
        ("out/notes.txt", "mine"),
        ("out/charts/mine.svg", "<svg/>"),
        ("out/charts/copy.svg", &second_chart),
    ];
    own.iter().for_each(|(name, text)| desk.write(name, text));

    desk.run(QUICK);
    assert_eq!(desk.runs("out").len(), 1);
    assert!(!desk.path("out/charts/sweep-lifetime.svg").exists());
    assert!(!desk.read("out/study.toml").contains("\"line\""));
    own.iter().for_each(|(name, text)| assert_eq!(desk.read(name), *text));
    assert_eq!(std::fs::read_dir(desk.path("out")).unwrap().count(), 6, "a temporary file was left");
}

#[test]
fn a_users_file_in_the_way_stops_the_whole_report() {
    for name in [
        "out/index.html",
        "out/results.json",
        "out/results.csv",
        "out/charts/cost-segments.svg",
        "out/charts",
        "out",
    ] {
        let desk = Desk::new();
        desk.write(name, "mine");
        desk.assert_refuses(QUICK, "--out");
        assert_eq!(desk.read(name), "mine");
        assert!(!desk.path("out/study.toml").exists());
    }
}

#[test]
fn an_edited_study_is_kept() {
    let desk = Desk::new();
    desk.run(QUICK);
    let edited = desk.read("out/study.toml").replace("fps = 60.0", "fps = 30.0 # for the handheld");
    desk.write("out/study.toml", &edited);
    desk.run("--study out/study.toml --out out --brief");
    assert_eq!((desk.read("out/study.toml"), desk.runs("out")[0]["fps"].as_f64()), (edited, Some(30.0)));
}

#[test]
fn a_failed_run_leaves_the_last_report() {
    let desk = Desk::new();
    desk.run(QUICK);
    let page = desk.read("out/index.html");
    desk.write("arc.csv", "time,x,y\n");
    desk.assert_refuses(QUICK, "arc.csv");
    assert_eq!(desk.read("out/index.html"), page);
}

#[test]
fn an_edited_file_is_kept_however_many_runs_follow() {
    let desk = Desk::new();
    desk.write("game.toml", "jod = false\nmotions = ['line']\ntrials = 1\nalgorithms = ['classic']");
    let cases = [
        ("study.toml", "--study quick.toml --algorithm hermite --brief", "--brief --study"),
        ("profile.toml", "recommend --profile game.toml", "recommend --profile"),
    ];
    for (name, other, with_edit) in cases {
        desk.run(&format!("{other} --out {name}.d"));
        // This is just what the next run would write.
        let path = format!("{name}.d/{name}");
        let edited = desk.read(&path).replace("seed = 1", "seed = 5");
        desk.write(&path, &edited);
        for line in [&*format!("{with_edit} {path}"), other, other] {
            desk.run(&format!("{line} --out {name}.d"));
            assert!(desk.read(&path) == edited && edited.contains("seed = 5"), "after `{line}`");
        }
        std::fs::remove_file(desk.path(&path)).unwrap();
        for seed in [2, 3] {
            desk.run(&format!("{other} --seed {seed} --out {name}.d"));
            assert!(desk.read(&path).contains(&format!("seed = {seed}")));
        }
    }
}

#[test]
fn a_comparison_and_a_recommendation_replace_each_others_untouched_study() {
    let desk = Desk::new();
    desk.write("game.toml", "jod = false\nmotions = ['line']\ntrials = 1\nalgorithms = ['classic']");
    let recommend = "recommend --profile game.toml --out out";
    for (line, algorithm) in [(QUICK, "spline"), (recommend, "classic"), (QUICK, "spline")] {
        let (status, _, warnings) = desk.attempt(line);
        assert!(status == 0 && !warnings.contains("your own"), "{warnings}");
        assert!(desk.read("out/study.toml").contains(algorithm));
    }
}

/// The run waits for its tape on stdin, so it lasts until the line has come.
#[cfg(unix)]
#[test]
fn long_work_prints_its_progress_where_stderr_is_no_terminal() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};
    let desk = Desk::new();
    let mut run = Command::new(env!("CARGO_BIN_EXE_trailbench"));
    run.args(["/dev/stdin", "--out"]).arg(desk.path("out")).stdin(Stdio::piped()).stderr(Stdio::piped());
    let mut run = run.spawn().unwrap();
    let line = BufReader::new(run.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    run.kill().unwrap();
    run.wait().unwrap();
    assert!(line.starts_with("reading, after "), "{line}");
}

/// The first run waits for its tape on stdin, so it holds the folder until it is killed.
#[cfg(unix)]
#[test]
fn a_second_run_is_refused_and_what_a_killed_one_left_is_cleared() {
    let desk = Desk::new();
    let mut first = std::process::Command::new(env!("CARGO_BIN_EXE_trailbench"));
    first.args(["/dev/stdin", "--out"]).arg(desk.path("out")).stdin(std::process::Stdio::piped());
    let mut first = first.spawn().unwrap();
    // A pipe holds less than this, so the run has begun to read.
    std::io::Write::write_all(first.stdin.as_mut().unwrap(), &vec![b'#'; 1 << 21]).unwrap();
    desk.assert_refuses(QUICK, "another run is writing to out");
    first.kill().unwrap();
    first.wait().unwrap();

    let left = ["out/.trailbench-a1B2c3", "out/charts/.trailbench-d4E5f6"];
    left.iter().for_each(|name| desk.write(name, "half"));
    desk.run(QUICK);
    assert!(left.iter().chain(&["out/.trailbench-lock"]).all(|name| !desk.path(name).exists()));
}

#[test]
fn the_folder_and_the_warnings_come_before_the_work() {
    let desk = Desk::new();
    // At 2,000 fps these 9,000 s are refused as too much work, which is found after reading.
    desk.write(
        "ticks.csv",
        &("time(s),x,y,event\n".to_owned()
            + &(0..10).map(|row| format!("{row}000,{row},0,hop\n")).collect::<String>()),
    );
    desk.write("game.toml", "fps = 2000\nlook.lifetime = 60\ntrials = 200");
    for line in ["ticks.csv --fps 2000", "recommend ticks.csv --profile game.toml"] {
        let (status, _, messages) = desk.attempt(line);
        assert!(status == 2, "{messages}");
        assert!(messages.contains("unknown events"), "{messages}");
        assert!(messages.contains("limit"), "{messages}");
        let (status, _, messages) = desk.attempt(&format!("{line} --out {}", "a".repeat(300)));
        assert!(status == 1, "{messages}");
        assert!(messages.contains("cannot write"), "{messages}");
        assert!(!messages.contains("unknown events"), "{messages}");
    }
}
