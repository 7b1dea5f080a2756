//! The real window, under real key and mouse events.

use std::fs;

use tempfile::tempdir;

use crate::desktop::{Desktop, SIZE};
use crate::support::{Area, FOUR, Picture, four_panels};

const SIDEBAR: usize = 310;
const TIMELINE: usize = 53;
/// The middle of a panel that has the window to itself.
const WHOLE: Area = [SIDEBAR + 10, 70, 940, 540];

fn panels() -> [Area; 4] {
    four_panels(SIDEBAR, [SIZE[0], SIZE[1] - TIMELINE])
}

fn has_four_trails(screen: &Picture) -> bool {
    // The ground shows that it is not a window that has yet to be drawn.
    panels().iter().all(|panel| (300..panel[2] * panel[3] / 2).contains(&screen.lit(*panel)))
}

fn all_changed(before: &Picture) -> impl Fn(&Picture) -> bool {
    move |screen| {
        has_four_trails(screen) && panels().iter().all(|panel| screen.cut(*panel) != before.cut(*panel))
    }
}

#[test]
fn every_panel_shows_its_trail_and_answers_to_keys_and_mouse() {
    let folder = tempdir().unwrap();
    let Some(mut desktop) = Desktop::open(folder.path(), &format!("circle --at 2 {FOUR}")) else { return };
    let paused = desktop.wait_to_see("a trail in every panel", has_four_trails);
    let as_paused = |screen: &Picture| panels().iter().all(|panel| screen.cut(*panel) == paused.cut(*panel));

    desktop.xdotool("key Right Right Right");
    desktop.wait_for_title("frame 123");
    desktop.wait_to_see("a later frame", all_changed(&paused));
    desktop.xdotool("key Left Left Left");
    desktop.wait_to_see("the first picture again, after stepping back", as_paused);
    desktop.xdotool("key Home");
    desktop
        .wait_to_see("an empty first frame", |screen| panels().iter().all(|panel| screen.lit(*panel) == 0));
    desktop.xdotool("key space");
    desktop.wait_for_title("playing");
    desktop.wait_to_see("trails that have grown", has_four_trails);

    // The middle of the scrubber.
    desktop.press_at(790, 763);
    desktop.wait_for_title("frame 18");
    desktop.xdotool("mouseup 1");
    let scrubbed = desktop.wait_to_settle("the middle of the tape", all_changed(&paused));

    desktop.press_at(1000, 520);
    desktop.wait_for("a pan in every panel", |desktop| {
        desktop.xdotool("mousemove_relative 2 0");
        all_changed(&scrubbed)(&desktop.screen()).then_some(())
    });
    desktop.xdotool("mouseup 1");
    let mut before = desktop.wait_to_settle("the end of the pan", has_four_trails);
    // The wheel, the camera's reset, star, cylinders, mesh, flame, wireframe and heat map.
    for input in ["click 5", "key r", "key s s", "key s", "key s", "key t", "key w", "key h"] {
        desktop.xdotool(input);
        before =
            desktop.wait_to_settle(&format!("a change in every panel after `{input}`"), all_changed(&before));
    }

    desktop.xdotool("key w h t t o");
    desktop.wait_for_title("overlay");
    for (keys, title) in
        [("a", "- homeworld -"), ("a", "- hermite -"), ("f", "fleet of hermite"), ("b", "blind test -")]
    {
        desktop.xdotool(&format!("key {keys}"));
        desktop.wait_for_title(title);
        before = desktop
            .wait_to_see(title, |screen| screen.lit(WHOLE) > 1000 && screen.cut(WHOLE) != before.cut(WHOLE));
    }
    desktop.point_at(1000, 520);
    desktop.xdotool("click 1");
    desktop.wait_for_title("revealed");
    desktop.xdotool("key Escape");
    desktop.wait_for_title("panels");

    let between_panels: Area = [300, 370, 400, 8];
    let before = desktop.wait_to_settle("the panels", has_four_trails);
    desktop.xdotool("key question");
    desktop
        .wait_to_see("the list of keys", |screen| screen.cut(between_panels) != before.cut(between_panels));
    desktop.xdotool("key Escape u");
    desktop.resize([900, 700]);
    desktop.wait_to_see("panels that fill a smaller window", |screen| {
        four_panels(0, [900, 700]).iter().all(|panel| screen.lit(*panel) > 300)
            && screen.lit([905, 0, 375, 800]) == 0
    });
    assert!(desktop.close());
}

#[test]
fn a_drawing_is_saved_and_dropped_files_are_opened() {
    let folder = tempdir().unwrap();
    let file = |name: &str| folder.path().join(name);
    let Some(mut desktop) =
        Desktop::open(folder.path(), &format!("circle --at 2 --set lifetime=30 --set segments=512 {FOUR}"))
    else {
        return;
    };
    desktop.wait_to_see("a trail in every panel", has_four_trails);
    desktop.xdotool("key d");
    desktop.wait_to_see("blank paper", |screen| panels().iter().all(|panel| screen.lit(*panel) == 0));
    desktop.press_at(400, 160);
    for step in 1..=10 {
        desktop.point_at(400 + 25 * step, 160 + step * step / 2);
    }
    desktop.wait_to_see("the stroke in every panel, while it is drawn", has_four_trails);
    desktop.xdotool("mouseup 1");

    for (keys, name, holds) in
        [("ctrl+d", "drawing.csv", "trailbench-tape"), ("ctrl+s", "study.toml", "drawing.csv")]
    {
        desktop.xdotool(&format!("key {keys}"));
        desktop.wait_for_title("choosing a file");
        desktop.wait_for_frames(1, "typing=true");
        desktop.xdotool("key Return");
        desktop.wait_for_title("drawing.csv - panels - playing");
        assert!(fs::read_to_string(file(name)).unwrap().contains(holds));
    }

    fs::write(file("bad.csv"), "time,x,y\n0,0,0\n1,oops,0\n").unwrap();
    desktop.drop_file(&file("bad.csv"));
    let is_red = |&[red, green, _]: &[u8; 3]| red > 200 && green < 140;
    desktop.wait_to_see("an error over the panels", |screen| {
        screen.cut([SIDEBAR, 0, 900, 20]).iter().filter(|pixel| is_red(pixel)).count() > 100
    });
    assert!(desktop.title().starts_with("drawing.csv"));
    fs::write(file("good.csv"), "time,x,y\n0,0,0\n3,10,3\n60,20,0\n").unwrap();
    desktop.drop_file(&file("good.csv"));
    desktop.wait_for_title("good.csv");
    assert!(desktop.close());
}

#[test]
fn a_file_is_opened_by_its_typed_path() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("typed.csv"), "time,x,y\n0,0,0\n3,10,3\n").unwrap();
    let Some(mut desktop) = Desktop::open(folder.path(), "line --at 1") else { return };
    desktop.wait_for_title("line");
    desktop.xdotool("key ctrl+o");
    desktop.wait_for_frames(1, "typing=true");
    desktop.xdotool("type typed.csv");
    desktop.wait_for_frames(2, "typing=true");
    desktop.xdotool("key Return");
    desktop.wait_for_title("typed.csv - panels");

    assert!(desktop.close());
}
