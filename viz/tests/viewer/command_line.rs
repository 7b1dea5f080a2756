//! Refusals, screenshots and animations, none of which needs a display.

use std::path::Path;
use std::process::Command;

use tempfile::tempdir;

use crate::skip::or_skip;
use crate::support::{FOUR, Picture, four_panels, viewer};

/// What it printed, or `None` on a machine with no adapter.
fn succeeds(folder: &Path, arguments: &str) -> Option<String> {
    let output = viewer(folder, arguments).output().unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr);
    or_skip((!complaint.contains("no graphics adapter")).then_some(()), "there is no graphics adapter")?;
    assert!(output.status.success(), "{arguments}: {complaint}");
    Some(String::from_utf8(output.stdout).unwrap())
}

#[track_caller]
fn fails(command: &mut Command, status: i32, parts: &[&str]) -> String {
    let output = command.output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(status), "{message}");
    assert!(output.stdout.is_empty(), "`{message}` should say {parts:?}");
    assert!(parts.iter().all(|part| message.contains(part)), "`{message}` should say {parts:?}");
    message
}

#[test]
#[cfg(all(target_os = "linux", feature = "window"))]
fn with_no_display_or_adapter_it_says_so_in_one_line_and_points_to_the_report() {
    let folder = tempdir().unwrap();
    let no_driver = |mut command: Command| {
        command.envs(
            ["VK_ICD_FILENAMES", "VK_DRIVER_FILES"].map(|name| (name, folder.path().join("none.json"))),
        );
        command
    };
    let mut with_display = no_driver(viewer(folder.path(), ""));
    with_display.env("DISPLAY", folder.path().join("no-display"));
    let cases = [
        (viewer(folder.path(), ""), "no display"),
        (with_display, "no graphics adapter"),
        (no_driver(viewer(folder.path(), "--screenshot out.png")), "no graphics adapter"),
    ];
    for (mut command, lack) in cases {
        let message = fails(&mut command, 1, &[&format!("there is {lack}"), "trailbench-report/index.html"]);
        assert_eq!(message.lines().count(), 1, "{message}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);

    if succeeds(folder.path(), "--screenshot out.png --size 64x64").is_some() {
        let mut command = viewer(folder.path(), "");
        let message =
            fails(command.env("DISPLAY", folder.path().join("no-display")), 1, &["trailbench-report"]);
        assert_eq!(message.lines().count(), 1, "{message}");
    }
}

#[test]
fn bad_input_is_refused_before_any_window_is_needed() {
    let folder = tempdir().unwrap();
    std::fs::write(folder.path().join("bad.csv"), "time,x,y\n0,0,0\n1,oops,0\n").unwrap();
    let cases = [
        ("bad.csv", "bad.csv, line 3"),
        ("--algorithm hermit", "did you mean `hermite`"),
        ("--set segments=1", "from 2 to 4096"),
        ("--study none.toml", "none.toml"),
        ("--fps 0", "from 1 to 2000"),
        ("line --at 7", "--at 7 is outside line, which plays from 0 to 6.000 s"),
        ("--at -1", "--at -1 is outside"),
        ("--at nan", "is outside"),
        ("--screenshot bad.csv", "must end in .png"),
        ("--screenshot none/out.png", "its folder does not exist"),
        ("--export out.mp4", ".png, .apng or .gif"),
        ("--export out.png --at 2 --until 1", "must end after its start"),
        ("--export out.png --fps 1000", "6001 frames, over the limit of 3600"),
        ("--texture flam", "did you mean `flame`"),
        ("--texture bad.csv", "cannot be read as a PNG"),
        ("--fleet 10001", "from 1 to 10000"),
        ("--size 10x10", "from 64 to 4096"),
        ("--set colour_curve=red", "RRGGBB"),
    ];
    for (arguments, part) in cases {
        fails(&mut viewer(folder.path(), arguments), 2, &[part]);
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_screenshot_shows_a_trail_in_every_panel_in_every_shape() {
    let folder = tempdir().unwrap();
    for shape in ["mesh", "planes", "star", "cylinders"] {
        for (time, has_trails) in [(2, true), (0, false)] {
            let arguments = format!(
                "circle {FOUR} --shape {shape} --at {time} --screenshot out.png --hide-controls --size 800x600"
            );
            let Some(said) = succeeds(folder.path(), &arguments) else { return };
            assert_eq!(said, format!("Wrote out.png: frame {}, at {time}.000 s\n", 60 * time));
            let picture = Picture::read(&folder.path().join("out.png"));
            let lit = four_panels(0, [800, 600]).map(|panel| picture.lit(panel));
            assert!(
                picture.size == [800, 600]
                    && lit.iter().all(|lit| if has_trails { *lit > 500 } else { *lit == 0 }),
                "{arguments}: {lit:?}"
            );
        }
    }
}

#[test]
fn an_animation_has_every_frame_of_its_span_at_its_own_pace() {
    let folder = tempdir().unwrap();
    // A blind test shows no timings, which would differ from run to run.
    let view = "circle --blind --seed 3 --hide-controls --size 320x240 --fps 30";
    let Some(said) =
        succeeds(folder.path(), &format!("{view} --at 1 --until 1.2 --speed 0.5 --export out.png"))
    else {
        return;
    };
    assert_eq!(said, "Wrote out.png: 7 frames, from 1.000 to 1.200 s\n");
    let frames = Picture::read_all(&folder.path().join("out.png"));
    assert!(frames.len() == 7 && frames.iter().all(|(_, delay)| *delay == Some(1.0 / 15.0)));
    assert!(frames.windows(2).all(|pair| pair[0].0 != pair[1].0));
    succeeds(folder.path(), &format!("{view} --at 1.1 --screenshot still.png"));
    assert!(Picture::read(&folder.path().join("still.png")) == frames[3].0);

    assert!(
        succeeds(folder.path(), &format!("{view} --at 1 --until 1.1 --export out.gif"))
            .unwrap()
            .contains("its speed is off")
    );
    let mut gif = gif::Decoder::new(std::fs::File::open(folder.path().join("out.gif")).unwrap()).unwrap();
    let delays: Vec<u16> =
        std::iter::from_fn(|| gif.read_next_frame().unwrap().map(|frame| frame.delay)).collect();
    assert_eq!(delays, [3; 4]);
}

#[test]
fn every_released_flag_and_value_is_accepted() {
    let folder = tempdir().unwrap();
    // Arguments are checked from the left, so `--help` is reached only if all are accepted.
    let is_accepted =
        |line: &str| viewer(folder.path(), &format!("{line} --help")).output().unwrap().status.success();
    let released = [
        include_str!("fixtures/b0a3ba6/command-lines.txt"),
        include_str!("fixtures/8cd4b29/command-lines.txt"),
    ];
    for line in released.into_iter().flat_map(str::lines) {
        assert!(is_accepted(line), "{line}");
    }
    assert!(!is_accepted("--layout never") && !is_accepted("--never"));
}
