//! The viewer under made-up input, with no window and no GPU.

use std::path::Path;

use clap::Parser;
use glam::Vec3;
use nannou::prelude::egui::{self, Event, Key, Modifiers, Pos2, Rect, pos2, vec2};
use trailbench_algorithms::{
    Centreline, Description, Mapping, Range, Registry, Setting, Settings, Step, TrailAlgorithm, Value,
};
use trailbench_harness::{Metric, Study};

use super::*;
use crate::arguments::Arguments;
use crate::model::Blind;
use crate::render::{Geometry, StyledVertex};

/// Somewhere in the first and the last of four panels.
const FIRST_PANEL: Pos2 = pos2(550.0, 180.0);
const LAST_PANEL: Pos2 = pos2(1040.0, 550.0);

struct User {
    viewer: Viewer,
    context: egui::Context,
    seconds: f64,
    scene: Scene,
    texts: Vec<(String, Rect)>,
}

impl User {
    fn starts(arguments: &str) -> Self {
        Self::starts_with(&Registry::builtin(), arguments)
    }

    fn starts_with(registry: &Registry, arguments: &str) -> Self {
        let arguments =
            Arguments::parse_from(["trailbench-viz"].into_iter().chain(arguments.split_whitespace()));
        let viewer = arguments.viewer(registry).unwrap().0;
        let mut user = Self {
            viewer,
            context: Default::default(),
            seconds: 0.0,
            scene: Scene::default(),
            texts: Vec::new(),
        };
        user.waits(2);
        user
    }

    fn frame(&mut self, input: egui::RawInput) {
        self.seconds += 1.0 / 60.0;
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1280.0, 800.0)));
        let input = egui::RawInput { screen_rect, time: Some(self.seconds), ..input };
        let output = self.context.run_ui(input, |ui| self.scene = self.viewer.frame(ui));
        let mut shapes: Vec<egui::Shape> = output.shapes.into_iter().map(|clipped| clipped.shape).collect();
        self.texts.clear();
        while let Some(shape) = shapes.pop() {
            match shape {
                egui::Shape::Vec(more) => shapes.extend(more),
                egui::Shape::Text(text) => {
                    self.texts.push((text.galley.text().to_owned(), text.visual_bounding_rect()))
                }
                _ => {}
            }
        }
    }

    fn does(&mut self, event: Event) -> &mut Self {
        self.frame(egui::RawInput { events: vec![event], ..Default::default() });
        self
    }

    fn waits(&mut self, frames: usize) -> &mut Self {
        (0..frames).for_each(|_| self.frame(Default::default()));
        self
    }

    fn types(&mut self, text: &str) -> &mut Self {
        self.does(Event::Text(text.to_owned())).waits(1)
    }

    fn presses(&mut self, key: Key) -> &mut Self {
        for pressed in [true, false] {
            self.does(Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers: Modifiers::NONE,
            });
        }
        self
    }

    /// Presses at the first place, moves through the others a frame each, and lets go.
    fn drags(&mut self, places: &[Pos2]) -> &mut Self {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: egui::PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.does(Event::PointerMoved(places[0])).does(button(places[0], true));
        places[1..].iter().for_each(|place| _ = self.does(Event::PointerMoved(*place)));
        self.does(button(places[places.len() - 1], false)).waits(3)
    }

    fn finds(&self, text: &str) -> Rect {
        self.texts
            .iter()
            .find(|(shown, _)| shown == text)
            .unwrap_or_else(|| panic!("`{text}` is not in {:?}", self.texts))
            .1
    }

    fn clicks(&mut self, text: &str) -> &mut Self {
        self.drags(&[self.finds(text).center()])
    }

    fn drops(&mut self, path: &Path) -> &mut Self {
        let dropped_files = vec![egui::DroppedFile { path: Some(path.to_owned()), ..Default::default() }];
        self.frame(egui::RawInput { dropped_files, ..Default::default() });
        self.waits(2)
    }

    fn saves(&mut self, button: &str, path: &Path) -> &mut Self {
        self.clicks(button).types(path.to_str().unwrap()).presses(Key::Enter).waits(2)
    }

    fn sees(&self, part: &str) -> bool {
        self.texts.iter().any(|(shown, _)| shown.contains(part))
    }

    /// Every trail on the screen.
    fn meshes(&self) -> Vec<Vec<StyledVertex>> {
        let trails = self.scene.views.iter().flat_map(|view| &view.trails);
        trails
            .map(
                |trails| {
                    if let Geometry::Styled(mesh) = &trails.geometry {
                        mesh.vertices.clone()
                    } else {
                        panic!()
                    }
                },
            )
            .collect()
    }

    /// Where a point of the world is on the screen, in the last panel.
    fn on_screen(&self, point: Vec3) -> Pos2 {
        let view = self.scene.views.last().unwrap();
        let ([left, top, width, height], [centred, _]) =
            (view.viewport, view.lens.project([point; 2]).unwrap());
        pos2(left + 0.5 * width * (1.0 + centred.x), top + 0.5 * height * (1.0 - centred.y))
    }
}

#[test]
fn playing_stepping_and_scrubbing_give_the_same_meshes() {
    let mut user = User::starts("dogfight --pacing dropped --at 0");
    user.presses(Key::Space).waits(130).presses(Key::Space);
    let (played, time) = (user.meshes(), user.viewer.setup.transport.time);
    assert!(played.len() == 4 && played.iter().all(|mesh| mesh.len() > 40));
    assert!((time - 132.0 / 60.0).abs() < 1e-6, "{time}");
    assert_ne!(user.presses(Key::ArrowLeft).meshes(), played);
    assert_eq!(user.presses(Key::ArrowRight).meshes(), played);
    assert_eq!(User::starts(&format!("dogfight --pacing dropped --at {time}")).meshes(), played);

    let bar = user.finds("loop").center();
    user.drags(&[pos2(1050.0, bar.y), pos2(900.0, bar.y), pos2(786.0, bar.y)]);
    let time = user.viewer.setup.transport.time;
    assert!((2.8..3.2).contains(&time), "{time}");
    assert_eq!(User::starts(&format!("dogfight --pacing dropped --at {time}")).meshes(), user.meshes());
}

#[test]
fn slow_motion_and_the_end_of_the_tape() {
    let mut user = User::starts("line --algorithm ronimo --at 5.5");
    user.presses(Key::ArrowDown).presses(Key::ArrowDown).presses(Key::Space).waits(58);
    assert!((user.viewer.setup.transport.time - 5.75).abs() < 1e-6);
    assert!(user.waits(70).viewer.setup.transport.time < 0.1);
    user.viewer.setup.transport.time = 5.99;
    assert!(user.types("l").waits(5).viewer.title().contains("frame 360"));
}

#[test]
fn the_panels_show_the_figures_of_the_report() {
    let mut user = User::starts("line --algorithm homeworld --set segments=20 --at 3");
    user.viewer.stage.wait_for_scores();
    // 256/20 · √(2/3), and 21 pairs of 20 bytes with 120 indices of 4.
    for part in ["10.5 texels  whole tape 10.", "vertices         42", "upload 1.32 kB"] {
        assert!(user.waits(1).sees(part), "{part} is not in {:?}", user.texts);
    }
    let heat = user.types("h").scene.views[0].trails[0].heat.clone().unwrap();
    assert!(heat[32][0] > 0.9 && heat[0][0] < 0.1, "the middle is hot, and the head has no probes");
    let mut lagging = User::starts("server-lag --algorithm ronimo --at 1");
    lagging.viewer.stage.wait_for_scores();
    assert!(lagging.waits(1).sees("Not ranked: "));
}

#[test]
fn overlay_and_flip_show_the_same_trails_in_one_place() {
    let mut user = User::starts("circle --at 2");
    let [homeworld, ronimo, _, hermite] = user.meshes().try_into().unwrap();
    assert_eq!((user.types("o").scene.views.len(), user.meshes().len()), (1, 4));
    let lens = user.types("a").scene.views[0].lens;
    assert_eq!(
        [user.meshes(), user.types("a").meshes(), user.types("2").meshes()].concat(),
        [homeworld, hermite.clone(), ronimo]
    );
    assert_eq!((user.types("a").meshes(), user.scene.views[0].lens), (vec![hermite], lens));
}

#[test]
fn the_mouse_pans_and_zooms_in_2d_and_orbits_in_3d() {
    let mut user = User::starts("circle --at 2");
    let before = user.on_screen(Vec3::X);
    user.drags(&[LAST_PANEL, LAST_PANEL + vec2(30.0, -20.0), LAST_PANEL + vec2(60.0, -40.0)]);
    let (held, other) = (user.on_screen(Vec3::X), user.on_screen(Vec3::Y));
    assert!((held - before - vec2(60.0, -40.0)).length() < 0.5, "{before} to {held}");
    user.does(Event::PointerMoved(held)).waits(1).does(Event::Zoom(2.0));
    assert!(
        user.on_screen(Vec3::X).distance(held) < 0.5
            && user.on_screen(Vec3::Y).distance(held + 2.0 * (other - held)) < 0.5
    );
    assert_eq!(user.types("r").on_screen(Vec3::X), before);

    let mut user = User::starts("dogfight --at 2 --camera stay");
    let (lens, centre) = (user.scene.views[0].lens, user.on_screen(Vec3::ZERO));
    user.drags(&[FIRST_PANEL, FIRST_PANEL + vec2(50.0, -30.0), FIRST_PANEL + vec2(100.0, -60.0)]);
    assert!(user.scene.views.iter().all(|view| view.lens.forward.dot(lens.forward) < 0.95));
    assert!(user.on_screen(Vec3::ZERO).distance(centre) < 0.5);
}

/// An algorithm that the viewer has never heard of.
struct Stranger;

const SAG: Setting = Setting::new("stranger.sag", Range::Number(0.0, 4.0), "1", "How far it hangs.");

impl TrailAlgorithm for Stranger {
    const DESCRIPTION: Description =
        Description::new("stranger", "Draws nothing.", Mapping::Age).with_settings(&[SAG]);
    type State = ();
    type Point = ();

    fn new(_: &Settings) -> Self {
        Self
    }
    fn capacity(&self) -> usize {
        0
    }
    fn update(&self, _: &mut (), _: &mut [()], _: &Step) {}
    fn translate(&self, _: &mut (), _: &mut [()], _: Vec3) {}
    fn centreline(&self, _: &(), _: &[()], _: &mut Centreline) {}
}

#[test]
fn a_new_algorithm_gets_a_panel_and_sliders_with_no_viewer_code() {
    let mut registry = Registry::builtin();
    registry.add::<Stranger>().unwrap();
    let mut user = User::starts_with(&registry, "--at 1");
    assert_eq!(user.types("5").waits(2).scene.views.len(), 5);
    let row = user.finds("sag").center().y;
    user.drags(&[pos2(160.0, row), pos2(200.0, row), pos2(300.0, row)]);
    assert_eq!(user.viewer.stage.player(4).settings().value(&SAG), Value::Number(4.0));
    user.clicks("⟲");
    assert_eq!(user.viewer.stage.player(4).settings().value(&SAG), Value::Number(1.0));
}

#[test]
fn looking_at_the_controls_changes_no_setting() {
    let mut user =
        User::starts("sword --set lifetime=0.123456789 --set ronimo.gravity=0,-9.80665,0 --fps 59.94 --at 1");
    let before = user.viewer.setup.study.to_toml().unwrap();
    "1234"
        .chars()
        .for_each(|key| _ = user.types(&key.to_string()).clicks("Shared settings, for this one alone"));
    assert_eq!(user.viewer.setup.study.to_toml().unwrap(), before);
}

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
    let runs = study.run(|_| ()).unwrap().runs;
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
    assert_eq!((study.sweeps.fps, study.contenders.len()), (vec![24.0], 8));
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
    assert!(
        user.drops(&folder.path().join("good.csv")).sees("repeat the time")
            && user.viewer.title().starts_with("good.csv")
    );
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

#[test]
fn a_blind_test_gives_nothing_away_until_the_pick() {
    let mut user = User::starts("circle --at 2 --show wireframe,flicker,points");
    let in_order = user.meshes();
    let orders: std::collections::BTreeSet<Vec<usize>> = (0..20).map(|_| Blind::new(4).order).collect();
    assert!(orders.len() > 3);
    let order = user.types("b").viewer.setup.blind.clone().unwrap().order;
    assert_eq!(user.meshes(), order.iter().map(|contender| in_order[*contender].clone()).collect::<Vec<_>>());
    let names = ["homeworld", "ronimo", "resampled", "hermite"];
    for telltale in names.iter().chain(&["flicker", "vertices"]) {
        assert!(!user.sees(telltale) && !user.viewer.title().contains(telltale), "{telltale}");
    }
    assert!(
        user.scene.views.iter().all(|view| view.trails[0].heat.is_none() && view.trails[0].tint == [1.0; 3])
    );
    assert!(user.drags(&[LAST_PANEL]).sees(&format!("You picked {}.", names[order[3]])));
    assert!(
        user.types("1").sees(&format!("{}\nyour pick", names[order[3]]))
            && names.iter().all(|name| user.sees(name))
    );
}

#[test]
fn the_fleet_scene_counts_its_upload_and_labels_a_software_driver() {
    // On this tape no ship runs out within the first frames, in which each lays one quad a frame.
    let mut user = User::starts("circle --algorithm homeworld --set segments=60 --fleet 10 --at 0.5");
    let bytes = 10 * (61 * 2 * 20 + 60 * 6 * 4);
    assert_eq!(user.scene.views[0].trails[0].geometry.upload_bytes(), bytes);
    assert!(
        user.sees("38.8 kB  a frame: vertices and indices")
            && user.sees("frame time     16.7 ms")
            && !user.sees("Software")
    );
    user.seconds += 1.0;
    assert!(user.waits(1).sees("frame time     16.7 ms"), "one slow frame moves no median");
    user.viewer.driver = Driver { name: "soft".into(), is_software: true };
    assert!(
        user.types("s").sees("Software driver, soft: these are not a GPU's timings")
            && user.sees("centrelines")
    );

    let mut user = User::starts("circle --algorithm hermite --shape star --fleet 10000 --at 0.02");
    assert!(
        user.sees("1.16 MB  a frame: control points"),
        "10,000 headers of 44 bytes, with two points of 36 each"
    );
    user.viewer.setup.study.settings.set(&Settings::SEGMENTS, 4096).unwrap();
    assert!(
        Viewer::new(user.viewer.setup).is_err_and(|refusal| refusal.to_string().contains("1 to 312 trails"))
    );
}

#[test]
fn the_question_mark_lists_the_keys_and_typing_in_a_field_presses_none() {
    let mut user = User::starts("--at 1");
    assert!(!user.sees("One frame back") && user.types("?").waits(2).sees("One frame back"));
    assert!(!user.presses(Key::Escape).waits(30).sees("One frame back"));
    user.clicks("Open").types("bold").presses(Key::Space).presses(Key::Escape).waits(2);
    assert!(
        user.viewer.dialog.is_none() && user.viewer.title() == "platformer - panels - frame 60 - Trailbench"
    );
}

#[test]
fn any_keys_in_any_order_leave_a_sound_scene() {
    use rand::{SeedableRng, seq::IndexedRandom};
    let mut rng = rand::rngs::ChaCha8Rng::seed_from_u64(7);
    let mut user = User::starts("--set segments=8");
    user.viewer.setup.ships = 5;
    let keys: Vec<char> = "ljndpoafbcrtswkehu?1259".chars().collect();
    for _ in 0..150 {
        user.types(&keys.choose(&mut rng).unwrap().to_string());
        if let Some(button) = ["Copy", "Remove", "", "", "", ""]
            .choose(&mut rng)
            .filter(|text| user.texts.iter().any(|(shown, _)| shown == *text && !shown.is_empty()))
        {
            user.clicks(button);
        } else {
            user.drags(&[FIRST_PANEL, LAST_PANEL]);
        }
        assert_eq!(user.scene.views.len(), user.viewer.setup.panels().len());
        assert!(user.scene.views.iter().all(|view| view.lens.eye.is_finite() && view.lens.distance > 0.0));
    }
}
