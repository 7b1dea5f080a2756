use crate::rig::*;

#[test]
fn every_frame_of_the_last_lifetime_has_a_point() {
    let mut rig = Rig::new("history", "");
    let centres = rig.fly(circle, 60.0, 100).centres();
    assert_eq!(centres.len(), 61);
    for (frames_ago, centre) in centres.iter().enumerate() {
        rig.near(centre.distance(circle(rig.time - frames_ago as f64 / 60.0)), 0.0, 1e-4);
    }
}

#[test]
fn the_budget_is_the_lifetime_times_the_frame_rate_unless_it_is_given() {
    let budget = |name: &str, changes: &str, fps: f64| {
        fleet(name, "", 0).description().at_frame_rate(&settings(changes), fps).segments()
    };
    assert_eq!(budget("history", "lifetime=0.3", 120.0), 36);
    assert_eq!(budget("history", "lifetime=0.3", 45.0), 14);
    assert_eq!(budget("history", "lifetime=60", 240.0), 4096);
    assert_eq!(budget("history", "segments=32", 120.0), 32);
    assert_eq!(budget("classic", "", 120.0), 32);
    assert_eq!(budget("classic", "facing=blade", 120.0), 128);
    assert_eq!(
        ["0.3", "1"].map(|lifetime| budget("steady", &format!("lifetime={lifetime}"), 120.0)),
        [32, 64]
    );

    let mut given = Rig::new("history", "segments=15 history.overflow=shorten");
    given.fly(line, 60.0, 100);
    given.near(given.length(), SPEED * 15.0 / 60.0, 1e-3);
}
