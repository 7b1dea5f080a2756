//! The experiments on the articles' claims.

use std::f64::consts::PI;

use trailbench_harness::{Trial, test_claims};

#[test]
fn verdicts_stay_put_controls_come_out_the_other_way_and_figures_meet_their_closed_forms() {
    let claims = test_claims(1).unwrap();
    // The articles stand, but for the sixth claim: cuts that slide along a bent path add flicker of their own.
    let verdicts: Vec<bool> = claims.iter().map(|claim| claim.trial.holds).collect();
    assert_eq!(verdicts, [true, true, true, true, true, false, true, true, true, true, true]);
    for claim in &claims {
        assert_ne!(claim.trial.holds, claim.control.holds, "{}", claim.claim);
        assert!(
            claim.trial.figures.iter().chain(&claim.control.figures).all(|(_, value)| value.is_finite()),
            "{claim:?}"
        );
    }
    let near = |trial: &Trial, name: &str, expected: f64| {
        let (_, value) = trial.figures.iter().find(|(other, _)| other.starts_with(name)).unwrap();
        assert!((value / expected - 1.0).abs() < 0.05, "{name} is {value}, not {expected}");
    };
    // A frame at 20 widths a second.
    near(&claims[0].control, "head gap", 1.0 / 3.0);
    // Half a second at 4 per second, towards a chord's middle that is r·(1 − cos a) further in.
    let smoothed_away = 2.0 * 6.0 * (1.0 - (10.0_f64 / 3.0 / 60.0).cos());
    assert!(
        (0.6..1.0).contains(&(claims[1].trial.figures[0].1 / smoothed_away)),
        "the young half has had less"
    );
    // The error of a chord goes with its square.
    near(&claims[3].trial, "path error slow ÷ fast, uncapped", 100.0);
    near(&claims[7].trial, "length at interval 4", 20.0 * 4.0 / 3.0);
    near(&claims[9].trial, "length at speed 20", 20.0);
    near(&claims[10].control, "tube", PI / 4.0 / 20.0);
    let areas = &claims[10].trial.breakdown.as_ref().unwrap().rows;
    let round = |shape: &str| areas.iter().find(|(name, _)| name == shape).unwrap().1[..4].to_vec();
    let [cos_30, cos_60] = [0.75_f64.sqrt(), 0.5];
    for (shape, expected) in
        [("camera", [1.0; 4]), ("plane", [1.0, cos_30, cos_60, 0.0]), ("star", [1.0, cos_30, 1.0, cos_30])]
    {
        assert!(
            round(shape).iter().zip(expected).all(|(area, expected)| (area.unwrap() - expected).abs() < 0.01),
            "{shape}"
        );
    }
}
