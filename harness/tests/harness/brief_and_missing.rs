//! Faults that are brief, that leave something out, or that are not the trail's.
//!
//! The ribbon is 40 px wide and 800 px long, and the blade is 200 px long.

use std::f64::consts::TAU;

use glam::{DQuat, DVec2, DVec3};
use itertools::{Itertools, iproduct};
use serde_json::json;
use trailbench_harness::Metric::*;
use trailbench_harness::{Metric, Metrics, Thresholds};

use crate::ribbons::{Frame, Ribbon, WIDTH};
use crate::support::*;

const PIXEL: f64 = WIDTH / 40.0;
/// A quad of the young half, and its first vertex.
const YOUNG: usize = 10;

/// The ideal ribbon, spoilt for so many frames of each second but the first.
fn spoilt(frames: usize, spoil: impl Fn(&mut Frame)) -> Metrics {
    Ribbon::default().score(|frame| {
        if frame.number >= 90 && (frame.number - 90) % 60 < frames {
            spoil(frame);
        }
    })
}

fn spike(pixels: f64) -> impl Fn(&mut Frame) {
    move |frame| frame.positions[2 * YOUNG + 1].y += pixels * PIXEL
}

#[track_caller]
fn assert_shows(metrics: &Metrics, fault: Metric) {
    assert!(metrics.visible().contains(&fault) && metrics.get(Severity) >= Some(1.0), "{metrics:?}");
}

#[test]
fn a_flash_is_visible_by_its_size_however_long_the_run() {
    assert_shows(&spoilt(1, spike(200.0)), SpikePx);
    assert_eq!(spoilt(1, spike(1.0)).visible(), []);
    let once = Ribbon { duration: 60.0, ..Ribbon::default() }.score(|frame| {
        if frame.number == 2000 {
            spike(200.0)(frame);
        }
    });
    assert_shows(&once, SpikePx);
}

#[test]
fn a_fault_counts_for_more_the_longer_it_lasts() {
    let widened = |frame: &mut Frame| {
        [(0, -8.0), (1, 8.0)].iter().for_each(|(side, by)| frame.positions[2 * YOUNG + side].y += by * PIXEL)
    };
    let sizes = [1, 2, 3, 4, 30].map(|frames| spoilt(frames, widened).get(SpikePx).unwrap());
    assert!(sizes[..4].is_sorted_by(|a, b| a * 1.2 < *b), "{sizes:?}");
    // A quarter of the way along, it has three quarters of its opacity.
    assert!(sizes[3..].iter().all(|size| (size / 6.0 - 1.0).abs() < 0.05), "{sizes:?}");
}

#[test]
fn what_should_be_there_and_is_not_is_a_notch() {
    assert_shows(&spoilt(1, |frame| frame.indices.clear()), NotchPx);
    assert_shows(&spoilt(5, |frame| drop(frame.indices.drain(6 * YOUNG..6 * YOUNG + 6))), NotchPx);
    // A gap of 200 px is far more than a crack.
    assert_shows(&spoilt(1, |frame| drop(frame.indices.drain(30..90))), NotchPx);
}

#[test]
fn a_wedge_out_of_the_head_is_a_notch_also_beside_its_middle() {
    // The head's quad is 20 px long. Its triangle at the head has one corner at the next pair.
    assert_shows(&spoilt(10, |frame| drop(frame.indices.drain(..3))), NotchPx);
    let beside_the_middle = spoilt(10, |frame| {
        let middle = frame.positions.len();
        frame.positions.push(frame.positions[0].midpoint(frame.positions[1]));
        frame.uvs.push(DVec2::new(0.0, 0.5));
        frame.indices.splice(..6, [0, middle, 2, 2, middle, 3]);
    });
    assert_shows(&beside_the_middle, NotchPx);
    assert_within(&beside_the_middle, HeadGapPx, 0.0, 0.01);
}

#[test]
fn caps_are_held_to_what_the_settings_ask_for() {
    let line = builtin("line");
    for (drawn, asked, fault) in [("flat", "round", NotchPx), ("round", "flat", SpikePx)] {
        let recording = dump("history", &line, &format!("caps={drawn}"), steady(60.0));
        let named = format!("\"caps\":\"{drawn}\"");
        let under = |caps: &str| score(recording.replacen(&named, caps, 1), Some(&line)).unwrap().visible();
        let faults = [&*named, "", &named.replace(drawn, asked)].map(under);
        assert_eq!(faults, [vec![], vec![], vec![fault]]);
    }
}

#[test]
fn a_smooth_offset_is_only_path_error() {
    // It takes so many widths to get from the emitter to its offset.
    let moved = |widths: f64, within: f64| {
        let metrics = Ribbon::default().score(|frame| {
            let head = frame.positions.first().map_or(0.0, |head| head.x);
            for position in &mut frame.positions {
                position.y +=
                    widths * WIDTH * (1.0 - (-((head - position.x) / (within * WIDTH)).powi(2)).exp());
            }
        });
        metrics.visible()
    };
    assert_eq!([moved(0.1, 2.5), moved(0.1, 0.5), moved(0.5, 2.5)], [vec![], vec![], vec![PathErrorPx]]);
}

#[test]
fn the_ideal_trail_has_next_to_no_severity_however_it_is_cut() {
    let in_four = |frame: &mut Frame| {
        for [a, b, c] in std::mem::take(&mut frame.indices).as_chunks().0.iter().copied() {
            let [ab, bc, ca] = [[a, b], [b, c], [c, a]].map(|[from, to]| {
                frame.positions.push(frame.positions[from].midpoint(frame.positions[to]));
                frame.uvs.push(frame.uvs[from].midpoint(frame.uvs[to]));
                frame.positions.len() - 1
            });
            frame.indices.extend([a, ab, ca, ab, b, bc, ca, bc, c, ab, bc, ca]);
        }
    };
    for metrics in [Ribbon::default().score(|_| ()), Ribbon::default().score(in_four)] {
        assert!(metrics.visible().is_empty() && metrics.get(Severity).unwrap() < 0.1, "{metrics:?}");
    }
}

#[test]
fn severity_is_one_at_a_threshold_and_grows_with_every_fault() {
    let threshold = Thresholds::shipped(&view(""), 60.0).size(FlickerPx).unwrap();
    let severity = |flicker: f64, offset: f64| {
        let metrics = Ribbon { view: "fade=off", ..Ribbon::default() }.score(|frame| {
            frame.shift_u(frame.sign() * flicker * threshold / 4.0 / 800.0);
            frame.move_sideways(offset / 40.0);
        });
        metrics.get(Severity).unwrap()
    };
    let all = [(0.5, 0.0), (0.5, 0.5), (0.99, 0.0), (1.01, 0.0), (1.01, 0.5)]
        .map(|(flicker, offset)| severity(flicker, offset));
    assert!(all.is_sorted_by(|a, b| a < b) && all[2] < 1.0 && (all[3] - 1.01).abs() < 0.01, "{all:?}");
}

/// A blade from 0.3 to 1.3 that swings to ±1 radian, whose trail has each `[angle, base, tip]` as `drawn` makes it.
fn swung(drawn: impl Fn([f64; 3]) -> [f64; 3]) -> Metrics {
    let angle = |time: f64| (TAU * time).sin();
    let turning = csv("time,x,y,z,qx,qy,qz,qw", 2400, 1200.0, |_, time| {
        let DQuat { z, w, .. } = DQuat::from_rotation_z(angle(time));
        format!("{time},0,0,0,0,0,{z},{w}")
    });
    let settings = json!({ "facing": "blade", "blade_base": "0.3,0,0", "blade_tip": "1.3,0,0" });
    let header = json!({ "format": "trailbench-meshes", "version": 1, "lifetime": 0.3, "width": 1, "mapping": "age", "ribbon_settings": settings });
    let frame = |frame: u32| {
        let time = f64::from(frame) / 60.0;
        let ages = (0..=(4 * frame).min(72)).map(|rung| f64::from(rung) / 240.0);
        let rung = |age: f64| {
            let [angle, base, tip] = drawn([angle(time - age), 0.3, 1.3]);
            [(base, 0.0), (tip, 1.0)]
                .map(|(reach, v)| ((DVec2::from_angle(angle) * reach).extend(0.0).to_array(), [age / 0.3, v]))
        };
        let (positions, uvs): (Vec<_>, Vec<_>) = ages.flat_map(rung).unzip();
        let indices = strip(positions.len() / 2);
        json!({ "time": time, "emitter": [0, 0, 0], "positions": positions, "uvs": uvs, "indices": indices })
    };
    let recording = format!("{header}\n{}", (0..120).map(frame).join("\n"));
    score_in(recording, Some(&tape(turning).unwrap()), "width_px=200 fade=off", false).metrics
}

#[test]
fn a_blade_is_held_to_all_that_it_swept() {
    assert_eq!(swung(|rung| rung).visible(), []);
    let overshot = swung(|[angle, base, tip]| [angle * (1.0 + 0.1 / tip), base, tip]);
    assert_shows(&overshot, SpikePx);
    assert_answer(&overshot, SpikePx, 20.0);
    assert_answer(&swung(|[angle, _, tip]| [angle, 0.8, tip]), NotchPx, 100.0);
}

#[test]
fn what_no_curve_through_the_frames_could_know_is_reported_and_held_against_nobody() {
    // Between two frames of every tenth, the emitter darts 30 px aside and back.
    let darting = |time: f64| {
        let dart = (1.0 - ((60.0 * time) % 10.0 - 0.5).abs() * 2.0).max(0.0);
        DVec3::new(10.0 * time, 30.0 * PIXEL * dart, 0.0)
    };
    let metrics =
        Ribbon { path: darting, segments: 60, view: "fade=off", ..Ribbon::default() }.score(|frame| {
            for pair in frame.positions.chunks_mut(2) {
                let x = pair[0].midpoint(pair[1]).x;
                pair.copy_from_slice(&[-0.5, 0.5].map(|side| DVec3::new(x, side * WIDTH, 0.0)));
            }
        });
    assert_answer(&metrics, UnavoidablePx, 30.0);
    [PathErrorPx, SpikePx, NotchPx].into_iter().for_each(|fault| assert_within(&metrics, fault, 0.0, 0.5));
}

#[test]
fn thresholds_follow_the_display_and_the_frame_rate() {
    let shipped = |display: &str, fps: f64| Thresholds::shipped(&view(&format!("display={display}")), fps);
    for (fps, &fault, phone) in iproduct!([30.0, 60.0], Metric::FAULTS, ["iphone_12_pro", "standard_phone"]) {
        assert!(
            shipped(phone, fps).size(fault) > shipped("standard_fhd", fps).size(fault),
            "{fault:?} {fps}"
        );
    }
    // Jitter at 15 Hz is easier to see than at 30 Hz.
    assert!(shipped("standard_fhd", 30.0).size(SwimPx) < shipped("standard_fhd", 60.0).size(SwimPx));
    let on_phone = Ribbon {
        view: "display=iphone_12_pro",
        frame_time: |frame| frame as f64 / 30.0,
        ..Ribbon::default()
    };
    assert_eq!(on_phone.score(|_| ()).threshold(SwimPx), shipped("iphone_12_pro", 30.0).size(SwimPx));
}
