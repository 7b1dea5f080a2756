//! Time, layouts, the camera and the keys.

use super::*;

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
    // A flicker of 256/20 · √(2/3) texels, or of up to 40 px, and 21 pairs of 24 bytes with 120 indices of 4.
    for part in ["10.5 texels", "px      worst: visible, 3.", "vertices         42", "upload 1.49 kB"] {
        assert!(user.waits(1).sees(part), "{part} is not in {:?}", user.texts);
    }
    let heat = user.types("h").scene.views[0].trails[0].heat.clone().unwrap();
    assert!(heat[32][0] > 0.9 && heat[0][0] < 0.1, "the middle is hot, and the head has no probes");
    let mut lagging = User::starts("server-lag --algorithm ronimo --at 1");
    lagging.viewer.stage.wait_for_scores();
    assert!(lagging.waits(1).sees("Not ranked: "));
}

#[test]
fn the_panels_mark_who_leads_or_ties_by_the_reports_rule() {
    let mut user = User::starts("line --algorithm homeworld --algorithm hermite --set segments=20 --at 3");
    user.viewer.stage.wait_for_scores();
    // On a straight line both follow the path, but only homeworld's texture jumps.
    let marks = |text: &String| text.lines().take(3).map(|line| line.contains('*')).collect::<Vec<_>>();
    let mut panels: Vec<_> =
        user.waits(1).texts.iter().filter(|(text, _)| text.contains("last half second")).collect();
    panels.sort_by_key(|(_, place)| (place.left() + place.top()) as i32);
    assert_eq!(
        panels.iter().map(|(text, _)| marks(text)).collect::<Vec<_>>(),
        [[false, true, true], [true; 3]]
    );
}

#[test]
fn the_view_gives_the_look_the_camera_and_the_figures() {
    let view = "--view width_px=10 --view texture=flame --view blend=additive --view fade=off";
    let mut user = User::starts(&format!("line --algorithm homeworld --set segments=20 --at 3 {view}"));
    user.viewer.stage.wait_for_scores();
    // The texture jumps by one segment, which is one width.
    assert!(user.waits(1).sees("flicker        10.0 px"), "{:?}", user.texts);
    let panel = &user.scene.views[0];
    let trails = &panel.trails[0];
    assert_eq!(
        (trails.look.first.name(), trails.look.blend(), trails.colours.at(1.0).w),
        ("flame", crate::model::Blend::Additive, 1.0)
    );
    let width_px = 0.5 * panel.viewport[3] / (2.0 * panel.lens.tan_half.y * panel.lens.distance);
    assert!((width_px - 10.0).abs() < 0.1, "{width_px}");

    let saved = user.types("t").viewer.setup.to_study().unwrap().view.chosen();
    assert_eq!([&saved["texture"], &saved["width_px"]], ["checker", "10"]);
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
    assert!(user.on_screen(Vec3::X).distance(held) < 0.5);
    assert!(user.on_screen(Vec3::Y).distance(held + 2.0 * (other - held)) < 0.5);
    assert_eq!(user.types("r").on_screen(Vec3::X), before);

    let mut user = User::starts("dogfight --at 2 --camera stay");
    let (lens, centre) = (user.scene.views[0].lens, user.on_screen(Vec3::ZERO));
    user.drags(&[FIRST_PANEL, FIRST_PANEL + vec2(50.0, -30.0), FIRST_PANEL + vec2(100.0, -60.0)]);
    assert!(user.scene.views.iter().all(|view| view.lens.forward.dot(lens.forward) < 0.95));
    assert!(user.on_screen(Vec3::ZERO).distance(centre) < 0.5);
}

#[test]
fn a_blind_test_gives_nothing_away_until_the_pick() {
    let mut user = User::starts("circle --at 2 --show wireframe,flicker,points");
    let in_order = user.meshes();
    let orders: std::collections::BTreeSet<Vec<usize>> = (0..20).map(|_| Blind::new(4, None).order).collect();
    assert!(orders.len() > 3);
    let order = user.types("b").viewer.setup.blind.clone().unwrap().order;
    assert_eq!(user.meshes(), order.iter().map(|contender| in_order[*contender].clone()).collect::<Vec<_>>());
    let names = ["homeworld", "ronimo", "resampled", "hermite"];
    for telltale in names.iter().chain(&["flicker", "vertices"]) {
        assert!(!user.sees(telltale) && !user.viewer.title().contains(telltale), "{telltale}");
    }
    assert!(user.scene.views.iter().all(|view| view.trails[0].heat.is_none()
        && view.trails[0].colours == user.scene.views[0].trails[0].colours));
    assert!(user.drags(&[LAST_PANEL]).sees(&format!("You picked {}.", names[order[3]])));
    assert!(user.types("1").sees(&format!("{}\nyour pick", names[order[3]])));
    assert!(names.iter().all(|name| user.sees(name)));
}

#[test]
fn no_scenes_controls_widen_the_sidebar() {
    for scene in ["", "--fleet 10", "--layout overlay --second-texture flame"] {
        let user = User::starts(&format!("circle --at 0.5 {scene}"));
        let left = user.scene.views[0].viewport[0];
        assert!((310.0..315.0).contains(&left), "{scene}: {left}");
    }
}

#[test]
fn the_fleet_scene_counts_its_upload_and_labels_a_software_driver() {
    // On this tape no ship runs out within the first frames, in which each lays one quad a frame.
    let fleet = "circle --algorithm homeworld --set segments=60 --fleet 10 --at 0.5";
    // Once it has been paused for a few frames, only the fleet's clock is sent, which is one texel.
    let mut paused = User::starts(fleet);
    assert!(paused.waits(8).sees("20 B  a frame: changed texels"));
    assert_eq!(paused.scene.views[0].trails[0].geometry.upload_bytes(), 20);
    let mut user = User::starts(&format!("{fleet} --shape mesh"));
    let bytes = 10 * (61 * 2 * 20 + 60 * 6 * 4);
    assert_eq!(user.scene.views[0].trails[0].geometry.upload_bytes(), bytes);
    assert!(user.sees("38.8 kB  a frame: vertices and indices"));
    assert!(user.sees("frame time     16.7 ms"));
    assert!(!user.sees("Software"));
    user.seconds += 1.0;
    assert!(user.waits(1).sees("frame time     16.7 ms"), "one slow frame moves no median");
    user.viewer.driver = Driver { name: "soft".into(), is_software: true };
    assert!(
        user.types("s").sees("Software driver, soft: these are not a GPU's timings")
            && user.sees("changed texels")
    );

    let mut user = User::starts("circle --algorithm hermite --shape star --fleet 10000 --at 0.02");
    // Each ship sends its head in 40 bytes, but for the one in 360 that has just run out of tape.
    assert!(user.sees("399 kB  a frame: changed texels"));
    user.viewer.setup.study.settings.set(&Settings::SEGMENTS, 4096).unwrap();
    assert!(
        Viewer::new(user.viewer.setup, crate::capture::carry_out)
            .is_err_and(|refusal| refusal.to_string().contains("1 to 312 trails"))
    );
}

#[test]
fn the_question_mark_lists_the_keys_and_typing_in_a_field_presses_none() {
    let mut user = User::starts("--at 1");
    assert!(!user.sees("One frame back") && user.types("?").waits(2).sees("One frame back"));
    assert!(!user.presses(Key::Escape).waits(30).sees("One frame back"));
    user.clicks("Open").types("bold").presses(Key::Space).presses(Key::Escape).waits(2);
    assert!(user.viewer.dialog.is_none());
    assert!(user.viewer.title() == "platformer - panels - frame 60 - Trailbench");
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

#[test]
fn a_flag_on_an_emitter_that_stands_still_is_in_view() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("still.csv");
    std::fs::write(&path, "time,x,y\n0,3,3\n3,3,3\n").unwrap();
    let mut user = User::starts("--algorithm ronimo --set ronimo.preset=flag");
    let mesh = user.drops(&path).waits(100).meshes().remove(0);
    let lens = user.scene.views[0].lens;
    let is_in_view = |vertex: &StyledVertex| {
        lens.project([vertex.position.into(); 2]).unwrap()[0].abs().max_element() < 1.0
    };
    assert!(mesh.len() > 20 && mesh.iter().all(is_in_view));
}
