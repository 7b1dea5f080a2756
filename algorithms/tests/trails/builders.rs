//! The typed builders against the settings by name.

use trailbench_algorithms::{Facing, Joins, Range, Registry, Steady};

use crate::rig::settings;

#[test]
fn a_builder_gives_the_settings_that_the_same_text_gives() {
    let built = Steady::builder()
        .width(0.5)
        .facing(Facing::Plane)
        .lifetime(0.3)
        .segments(12)
        .joins(Joins::Round)
        .plane_normal([0.0, 1.0, 0.0])
        .width_curve(&[1.0, 0.25])
        .colour_curve(&[0xffc060ff, 0x00400000])
        .smoothing(0.1);
    let by_name = settings(&[
        ("lifetime", "0.3"),
        ("segments", "12"),
        ("joins", "round"),
        ("plane_normal", "0,1,0"),
        ("width_curve", "1,0.25"),
        ("colour_curve", "ffc060ff,00400000"),
        ("steady.smoothing", "0.1"),
    ]);
    assert_eq!(built.settings(), Ok(by_name));
}

#[test]
fn every_setting_has_a_method_and_every_choice_a_variant() {
    let setters = include_str!("../../src/builder/setters.rs");
    let choices = include_str!("../../src/builder/choices.rs");
    for algorithm in Registry::builtin().algorithms() {
        for setting in algorithm.description().all_settings() {
            let name = setting.key.rsplit('.').next().unwrap();
            assert!(
                [format!(" {name}: "), format!("fn {name}(")].iter().any(|method| setters.contains(method)),
                "{name}"
            );
            if let Range::Choice(words) = setting.range
                && !name.ends_with("mapping")
                && name != "facing"
            {
                words
                    .iter()
                    .for_each(|word| assert!(choices.contains(&format!(" = \"{word}\",")), "{name}={word}"));
            }
        }
    }
}
