//! Opening, drawing and saving.

use super::*;

#[test]
fn a_saved_study_runs_with_the_figures_shown_and_opens_again() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my study.toml");
    let mut user = User::starts("sword --algorithm ronimo --set segments=16 --fps 30 --at 2");
    let row = user.clicks("Copy").finds("smoothing strength").center().y;
    let meshes = user.drags(&[pos2(160.0, row), pos2(100.0, row)]).meshes();
    assert!(meshes[0] != meshes[1] && user.sees("ronimo 2\nsmoothing_strength=0"), "{:?}", user.texts);
    assert!(user.saves("Save study", &path).sees("Saved "));

    let mut study = Study::read(&path, &Registry::builtin()).unwrap();
    study.sweeps = Default::default();
    let runs = study.compare(|_| ()).unwrap().0.runs;
    user.viewer.stage.wait_for_scores();
    assert_eq!(runs.len(), 2);
    for (index, run) in runs.iter().enumerate() {
        assert!(run.metrics.get(Metric::Flicker).is_some());
        assert_eq!(user.viewer.stage.score(index).whole_tape.as_ref(), Some(&run.metrics));
    }
    let mut other = User::starts("circle");
    other.drops(&path).viewer.setup.transport.pause_at(2.0);
    assert_eq!(other.waits(1).meshes(), meshes);
}

#[test]
fn a_file_is_replaced_only_after_asking_and_a_study_keeps_all_its_tapes() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mine) =
        (folder.path().join("study.toml"), "tapes = [\"line\", \"circle\"]\n[sweeps]\nfps = [24]\n");
    std::fs::write(&path, mine).unwrap();
    let mut user = User::starts("--at 1");
    assert!(user.drops(&path).types("n").saves("Save study", &path).sees("That file exists"));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), mine);
    user.clicks("Replace");
    let study = Study::read(&path, &Registry::builtin()).unwrap();
    assert_eq!(study.tapes.iter().map(|tape| &tape.source).collect::<Vec<_>>(), ["circle", "line"]);
    let lineup = trailbench_harness::Contender::lineup(&Registry::builtin(), &study.settings).unwrap();
    assert_eq!((study.sweeps.fps, study.contenders.len()), (vec![24.0], lineup.len()));
    assert!(
        user.saves("Save study", &folder.path().join("none/study.toml")).sees("its folder does not exist")
    );
}

#[test]
fn a_bad_file_shows_its_error_and_keeps_what_was_open() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::starts("circle --fps 2000 --algorithm ronimo --at 0.5");
    let before = user.meshes();
    let cases = [
        ("tape.csv", "time,x,y\n0,0,0\n1,oops,0\n", "tape.csv, line 3"),
        ("study.toml", "\nfps = \"fast\"", "study.toml, line 2"),
        ("nobody.toml", "contenders = []", "nobody.toml: the viewer shows 1 to 16 contenders, not 0"),
        ("nowhere.toml", "tapes = []", "nowhere.toml: the study has no tape"),
        ("its-tape.toml", "tapes = [\"tape.csv\"]", "tape.csv, line 3"),
        ("texture.png", "not a picture", "texture.png: cannot be read as a PNG"),
        ("day.csv", "time,x,y\n0,0,0\n80000,1,0\n", "day.csv: at 2000 fps the tape has"),
    ];
    for (name, contents, message) in cases {
        std::fs::write(folder.path().join(name), contents).unwrap();
        assert!(user.drops(&folder.path().join(name)).sees(message), "{:?}", user.viewer.notice);
        assert_eq!(user.presses(Key::Escape).meshes(), before, "{name}");
    }
    std::fs::write(folder.path().join("good.csv"), "time,x,y\n0,0,0\n1,1,0\n1,2,0\n").unwrap();
    assert!(user.drops(&folder.path().join("good.csv")).sees("repeat the time"));
    assert!(user.viewer.title().starts_with("good.csv"));
}

#[test]
fn drawing_is_live_in_every_panel_and_saves_as_a_tape() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::starts("dogfight");
    assert!(user.types("d").waits(2).meshes().is_empty());
    let stroke: Vec<Pos2> =
        (0..=30).map(|step| LAST_PANEL + vec2(5.0 * step as f32, -2.0 * step as f32)).collect();
    user.drags(&stroke);
    for mesh in user.meshes() {
        let head = user.on_screen(Vec3::from(mesh[0].position).midpoint(mesh[1].position.into()));
        assert!(head.distance(stroke[30]) < 1.0, "{head}");
    }
    let panel_height = user.scene.views[0].viewport[3];
    let path = folder.path().join("drawn.csv");
    assert!(
        user.waits(200).saves("Save study", &folder.path().join("study.toml")).sees("save the drawing first")
    );
    user.clicks("Cancel").types("n").saves("Save drawing", &path);
    let facts = trailbench_harness::TapeSource::new(path.to_str().unwrap()).load(0).unwrap().facts();
    let length = stroke[0].distance(stroke[30]) / panel_height * Drawing::HEIGHT;
    assert!((facts.path_length as f32 / length - 1.0).abs() < 1e-3, "{facts:?}");
    // Half a second of drawing, and a lifetime and a quarter of fading; the idle rest is left out.
    assert!((facts.duration_s - 1.75).abs() < 0.04, "{facts:?}");
}
