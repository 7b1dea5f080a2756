use crate::support::Desk;

const QUICK: &str = "--study quick.toml --algorithm hermite --out out --brief";

#[test]
fn a_second_report_replaces_the_first_and_nothing_else() {
    let desk = Desk::new();
    desk.run(&format!("{QUICK} arc.csv line"));
    let second_chart = desk.read("out/charts/flicker-over-time-2.svg");
    let own = [
        ("out/notes.txt", "mine"),
        ("out/charts/mine.svg", "<svg/>"),
        ("out/charts/copy.svg", &second_chart),
    ];
    own.iter().for_each(|(name, text)| desk.write(name, text));

    desk.run(QUICK);
    assert_eq!(desk.runs("out").len(), 1);
    assert!(
        !desk.path("out/charts/flicker-over-time-2.svg").exists()
            && !desk.read("out/study.toml").contains("line")
    );
    own.iter().for_each(|(name, text)| assert_eq!(desk.read(name), *text));
    assert_eq!(std::fs::read_dir(desk.path("out")).unwrap().count(), 6, "a temporary file was left");
}

#[test]
fn a_users_file_in_the_way_stops_the_whole_report() {
    for name in [
        "out/index.html",
        "out/results.json",
        "out/results.csv",
        "out/charts/cost-total.svg",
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
