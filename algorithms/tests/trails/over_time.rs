//! Settings that change over time, curves along the trail, and the two sets of UVs.

use trailbench_algorithms::glam::{Vec3, Vec4};
use trailbench_algorithms::{Emitter, Range, Registry, Settings, Value};

use crate::rig::*;

#[test]
fn a_curve_is_linear_between_its_keys_holds_outside_them_or_loops() {
    let width_at = |curve, time| {
        let mut settings = Settings::default();
        settings.set(&Settings::WIDTH, curve).unwrap();
        settings.at(time).width()
    };
    assert_eq!(
        [0.0, 1.0, 1.5, 2.5, 9.0].map(|time| width_at("2@1 / 4@2/1@3", time)),
        [2.0, 2.0, 3.0, 2.5, 1.0]
    );
    assert_eq!([0.5, 2.25, 7.5].map(|time| width_at("1@0/3@1/1@2/loop", time)), [2.0, 1.5, 2.0]);
    for (key, text) in [
        ("width", "1@0/3@1/loop"),
        ("ronimo.gravity", "0,0,0@0/0,-9.8,0@2"),
        ("colour", "ff000080@0/0000ffff@1"),
        ("width_curve", "1,0.3,0"),
        ("colour_curve", "ffffffff,ff800000"),
    ] {
        assert_eq!(Registry::builtin().setting(key).unwrap().parse(text).unwrap().to_string(), text);
    }
    let refusals = [
        ("width", "1@0/0@1", "`0` is not a number from 1e-9"),
        ("width", "1@1/2@1", "not later than"),
        ("width", "1@0/2", "`2` is not VALUE@SECONDS"),
        ("width", "1@soon", "`soon` is not a time"),
        ("segments", "8@0/8.5@1", "whole number"),
        ("mapping", "age@0/tile@1", "must be one of"),
        ("width_curve", "1,1,1,1,1,1,1,1,1", "up to 8 numbers"),
        ("width_curve", "1,,2", "up to 8 numbers"),
        ("colour", "+fffff", "RRGGBB"),
    ];
    for (key, text, cause) in refusals {
        let refusal = Registry::builtin().setting(key).unwrap().parse(text).unwrap_err().to_string();
        assert!(refusal.contains(cause) && refusal.contains(key), "{refusal}");
    }
}

#[test]
fn width_and_colour_change_with_time_and_along_the_trail() {
    let changes = "width=0.2@0/1@4 width_curve=1,2,0 colour=ffffff@0/ff0000@4 colour_curve=ffffffff,00ffff00 segments=30";
    for by in ["age", "length"] {
        for mut rig in every_rig(&format!("{changes} curves_by={by}")) {
            for [left, right] in rig.fly(line, 60.0, 120).corners().as_chunks().0 {
                let along = (line(2.0).x - left.position.x) / SPEED;
                let width = 0.6 * if along < 0.5 { 1.0 + 2.0 * along } else { 4.0 - 4.0 * along };
                rig.near(left.position.distance(right.position), width, 1e-3);
                rig.near(left.colour.distance(Vec4::new(1.0 - along, 0.5, 0.5, 1.0 - along)), 0.0, 1e-3);
            }
        }
    }
}

#[test]
fn lifetime_and_segments_change_while_running_with_no_streak_or_allocation() {
    for mut rig in every_rig("lifetime=0.5@1/2@1.1/2@5/0.25@5.1 segments=10@1/60@1.1/60@5/5@5.1") {
        for frame in 1..=480 {
            let emitter = Emitter::new(line(f64::from(frame) / 60.0) + 100.0, Vec3::X * SPEED);
            let allocations = allocation_counter::measure(|| rig.frame(1.0 / 60.0, emitter)).count_total;
            assert!(allocations == 0 || frame == 1, "{} allocates on frame {frame}", rig.label);
            assert!(rig.centres().iter().all(|centre| (centre.y - 100.0).abs() < 1e-3), "{}", rig.label);
            assert!(rig.gaps().len() <= rig.fleet.settings().segments());
            if let Some((_, seconds)) =
                [(55, 0.5), (290, 2.0), (480, 0.25)].into_iter().find(|(at, _)| *at == frame)
            {
                // Homeworld's head segment, a fifth of the last length, may have only just begun.
                rig.near(rig.length() / SPEED, 0.9 * seconds, 0.101 * seconds);
            }
        }
    }
}

#[test]
fn every_numeric_setting_can_be_a_curve() {
    for algorithm in Registry::builtin().algorithms() {
        for setting in algorithm.description().all_settings() {
            let curve = match setting.range {
                Range::Number(low, high) => {
                    format!("{}@0/{}@0.5/loop", 0.1_f64.clamp(low, high), 1.9_f64.clamp(low, high))
                }
                Range::Whole(low, high) => format!("{}@0/{}@0.5/loop", low + 1, high.min(low + 20)),
                Range::Vector(..) => "0,1,0@0/1,0,1@0.5/loop".to_owned(),
                _ => continue,
            };
            let mut rig = Rig::new(algorithm.description().name, &format!("{}={curve}", setting.key));
            let before = rig.fleet.settings().value(setting);
            let centres = rig.fly(circle, 60.0, 135).centres();
            assert!(centres.iter().all(|centre| centre.is_finite()) && !centres.is_empty(), "{}", rig.label);
            let now = rig.fleet.settings().value(setting);
            assert!(now != before && !matches!(now, Value::Curve(_)), "{}", rig.label);
        }
    }
}

#[test]
fn a_gust_blows_by_its_integral() {
    let mut rig = Rig::new("ronimo", "ronimo.wind=0,0,0@0/0,8,0@2 ronimo.smoothing_strength=0 mapping=age");
    let centres = rig.fly(line, 1000.0, 2000).centres();
    for (centre, age) in centres.iter().zip(rig.us()) {
        rig.near(centre.y, 8.0 - 2.0 * (2.0 - age).powi(2), 5e-3);
    }
}

#[test]
fn each_set_of_uvs_has_its_own_mapping_and_scrolling() {
    // By 2.5 s the second has gone twice round its loop, of area 0.3, and then 0.075 more.
    let changes = "mapping=age scroll=-0.1 second_mapping=tile second_scroll=0@0/0.6@1/loop segments=30";
    for mut rig in every_rig(changes) {
        for corner in rig.fly(line, 60.0, 150).corners() {
            let from_head = line(2.5).x - corner.position.x;
            rig.near(corner.uv.x, from_head / SPEED - 0.75, 1e-3);
            rig.near(corner.second_uv.x, from_head / 2.0 - 0.675, 1e-3);
            assert_eq!(corner.uv.y, corner.second_uv.y);
        }
    }
}

#[test]
fn a_pulsing_width_leaves_the_tiles_alone() {
    let mut settings = Settings::default();
    settings.set(&Settings::WIDTH, "1@0/3@1/loop").unwrap();
    assert_eq!([0.0, 0.4].map(|time| settings.at(time).tile_length()), [12.0; 2]);
}
