//! The typed builders against the settings by name.

use trailbench_algorithms::{Caps, Facing, Joins, Settings, Steady};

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
        .fade(0.1);
    let by_name = settings(
        "lifetime=0.3 segments=12 joins=round plane_normal=0,1,0 width_curve=1,0.25 colour_curve=ffc060ff,00400000 steady.fade=0.1",
    );
    assert_eq!(built.settings(), Ok(by_name));
}

#[test]
fn a_builder_takes_the_ends_of_a_range_and_refuses_what_is_past_them() {
    let builder = Steady::builder;
    assert!(builder().lifetime(0.01).width(1e-9).width_curve(&[0.0, 3.0]).settings().is_ok());
    let refused = [
        (builder().lifetime(0.009), "`lifetime` must be"),
        (builder().width(f32::NAN), "`width` must be"),
        (builder().segments(1), "`segments` must be"),
        (builder().plane_normal([0.0, 2.0, 0.0]), "`plane_normal` must be"),
        (builder().width_curve(&[]), "`width_curve` must be"),
        (builder().colour_curve(&[0; 9]), "`colour_curve` must be"),
        (builder().fade(1.5).fade(0.5), "`steady.fade` must be"),
        (builder().taper_to(1.0), "`taper_to` would do nothing with `facing=camera`"),
        (builder().blade_tip([1.0; 3]), "`blade_tip` would do nothing"),
        (builder().facing(Facing::Blade).caps(Caps::Round), "`caps` would do nothing"),
    ];
    for (built, cause) in refused {
        assert!(built.settings().unwrap_err().to_string().starts_with(cause), "{cause}");
    }
}

#[test]
fn a_setting_by_name_is_read_as_a_field_until_it_is_unset() {
    let mut settings = settings("joins=Plain lifetime=0.5@0/2@1");
    assert_eq!((settings.joins, settings.lifetime, settings.at(0.5).lifetime), (Joins::Plain, 0.5, 1.25));
    settings.unset(&Settings::JOINS);
    assert_eq!((settings.joins, settings.longest_lifetime()), (Joins::Round, 2.0));
}
