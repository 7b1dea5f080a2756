//! A character's weapon, its swings and its stabs.

use serde_json::json;
use trailbench_algorithms::Registry;
use trailbench_harness::{Study, TapeFacts};

use crate::gltf_files::{every_feature, fencer};
use crate::support::*;

fn windows(facts: &TapeFacts) -> Vec<f64> {
    facts.reading.choices["emit"].split(['-', ',']).map(|end| end.parse().unwrap()).collect()
}

#[test]
fn a_blade_runs_from_the_grip_along_the_mesh_that_the_track_carries() {
    for (tip, allowed) in [([0.0, 4.0], 0.0), ([-4.0, 0.0], 0.0), ([3.0, 3.0], 0.2)] {
        let model = every_feature().armed(tip).glb();
        let facts = tape_with(model, json!({ "track": "arm", "clip": "slide", "blade": "auto" }));
        let blade = facts.unwrap().facts().blade.unwrap();
        let miss = (blade.tip[0] - tip[0]).hypot(blade.tip[1] - tip[1]).hypot(blade.tip[2]);
        assert!(blade.base == [0.0; 3] && miss <= allowed, "{blade:?}");
    }
    let unarmed = tape_with(every_feature().glb(), json!({ "blade": "auto" }));
    assert_refused(unarmed, &["carries no mesh", "--blade BASE,TIP"]);
}

#[test]
fn with_no_track_it_takes_the_weapon_or_a_joint_and_never_a_helper() {
    let slides = |model: String| tape_with(model, json!({ "clip": "slide" })).unwrap().facts().reading;
    for helper in ["elbowIK.r", "ik_hand_gun", "control-toe-roll.l", "Bip01LToe0Nub"] {
        let model = every_feature().embedded().replace(r#""name":"tip""#, &format!(r#""name":"{helper}""#));
        assert_eq!(slides(model.replace(r#""name":"arm""#, r#""name":"Spike""#)).choices["track"], "Spike");
    }
    let armed = slides(every_feature().armed([0.0, 4.0]).embedded());
    assert!(armed.choices["track"] == "arm");
    assert!(armed.warnings[0].ends_with("These move and carry a mesh: `arm`"));
    assert_eq!(armed.tracks[2].mesh, Some([[0.0, -1.0, -0.2], [0.0, 4.0, 0.2]]));
}

#[test]
fn a_clip_emits_while_it_swings_or_when_it_is_told_to() {
    let read = |emit: Option<&str>, loops: u32| {
        let options = json!({ "track": "arm", "clip": "cut", "blade": "auto", "emit": emit, "loop": loops });
        tape_with(fencer().armed([0.0, 4.0]).glb(), options)
    };
    let swing = windows(&read(None, 1).unwrap().facts());
    assert!(
        matches!(swing[..], [from, to] if (from - 1.0).abs() < 0.01 && (to - 1.2).abs() < 0.01),
        "{swing:?}"
    );
    assert!(read(Some("all"), 1).unwrap().facts().events.is_empty());
    let given = read(Some("0-0.5,1-1.16"), 2).unwrap().facts();
    assert_eq!(
        (windows(&given), given.events["start"], given.events["stop"]),
        (vec![0.0, 0.5, 1.0, 1.16], 3, 4)
    );
    assert_refused(read(Some("1-0.5"), 1), &["--emit", "`1-0.5`"]);
    let own = tape_with("time,x,y,event\n0,0,0,\n1,1,0,stop\n2,2,0,\n", json!({ "emit": "0-2" }));
    assert_eq!(own.unwrap().facts().events["stop"], 1);
}

#[test]
fn a_short_swing_is_judged_and_a_stab_is_not() {
    let model = file(fencer().armed([0.0, 4.0]).glb());
    let profile = file("algorithms = ['classic']\ntrials = 1\njod = false\nlook.lifetime = 0.3");
    let mut study = Study::profile(profile.path().to_str().unwrap(), &Registry::builtin()).unwrap();
    study.tapes = vec![source(&model, json!({ "track": "arm", "clip": "*", "blade": "auto" }))];
    let (results, _) = study.recommend(|_| ()).unwrap();
    assert!(results.tapes[1].is_stab() && results.answer.tapes == ["cut"] && results.answer.choice.is_some());

    let log = file(csv("time,x,y", 399, 200.0, |at, time| format!("{time},{at},{}", at * at / 400)));
    study.tapes = vec![source(&log, json!({ "emit": "1-1.16" }))];
    let answer = study.recommend(|_| ()).unwrap().0.answer;
    assert!(answer.choice.is_some() && answer.log_next.is_none(), "{answer:?}");
}
