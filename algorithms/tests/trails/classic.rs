use itertools::iproduct;

use crate::rig::*;

#[test]
fn a_point_is_laid_on_the_first_frame_past_the_distance_and_dropped_after_the_lifetime() {
    // A frame goes a sixth of a unit, so 0.6 takes four.
    let mut rig = Rig::new("classic", "classic.min_distance=0.6");
    rig.fly(line, 60.0, 100);
    let mut lengths = Vec::new();
    for _ in 0..4 {
        let gaps = rig.fly(line, 60.0, 1).gaps();
        gaps[1..].iter().for_each(|gap| rig.near(*gap, 4.0 / 6.0, 1e-4));
        lengths.push((rig.length() * 6.0).round());
    }
    lengths.sort_by(f32::total_cmp);
    assert_eq!(lengths, [57.0, 58.0, 59.0, 60.0]);
}

#[test]
fn a_corner_is_not_smoothed() {
    let mut rig = Rig::new("classic", "");
    let centres = rig.fly(corner(90.0), 60.0, 90).centres();
    assert!(centres.iter().all(|centre| centre.y.abs() < 1e-4 || (centre.x - SPEED).abs() < 1e-4));
}

#[test]
fn the_default_fits_the_budget_at_any_speed_and_a_given_distance_is_obeyed() {
    let fast = |time: f64| line(time) * 50.0;
    let mut fitted = Rig::new("classic", "");
    fitted.fly(fast, 60.0, 120);
    fitted.near(fitted.length(), 50.0 * SPEED, 50.0 * SPEED * 2.0 / 60.0);
    // With a point on every frame the buffer is full after 32, and the oldest go.
    let mut given = Rig::new("classic", "classic.min_distance=0.3 classic.overflow=shorten");
    given.fly(fast, 60.0, 120);
    given.near(given.length(), 50.0 * SPEED * 32.0 / 60.0, 0.01);
}

#[test]
fn a_sliding_tail_is_where_the_emitter_was_a_lifetime_ago() {
    let mut rig = Rig::new("classic", "classic.tail=slide segments=9");
    rig.fly(line, 60.0, 70);
    for _ in 0..30 {
        let tail = rig.fly(line, 60.0, 1).tail();
        rig.near(tail.x, line(rig.time - 1.0).x, 1e-3);
    }
}

#[test]
fn every_budget_up_to_the_frame_rate_is_mostly_used_and_never_overrun() {
    for (tail, segments) in iproduct!(["drop", "slide"], 8..=60) {
        let mut rig = Rig::new("classic", &format!("classic.tail={tail} segments={segments}"));
        rig.fly(line, 60.0, 70);
        for _ in 0..30 {
            let quads = rig.fly(line, 60.0, 1).gaps().len();
            assert!(quads as f32 >= 0.85 * segments as f32, "{}: {quads}", rig.label);
            // A trail that overran its budget would lose more than one spacing of its length.
            let spacing = (60.0 / segments as f32).ceil() / 60.0 * SPEED;
            rig.near(rig.length(), SPEED, if tail == "slide" { 1e-3 } else { spacing });
        }
    }
}
