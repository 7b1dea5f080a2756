//! A character's weapon, its swings and its stabs.

use trailbench_algorithms::Registry;
use trailbench_harness::{Study, TapeFacts, TapeSource};

use crate::gltf_files::{every_feature, fencer};
use crate::support::{assert_refused, file, source, tape_with};

fn auto(source: &mut TapeSource) {
    source.blade = Some("auto".to_owned());
}

fn windows(facts: &TapeFacts) -> Vec<f64> {
    facts.reading.choices["emit"].split(['-', ',']).map(|end| end.parse().unwrap()).collect()
}

#[test]
fn a_blade_runs_from_the_grip_along_the_mesh_that_the_track_carries() {
    for (tip, allowed) in [([0.0, 4.0], 0.0), ([-4.0, 0.0], 0.0), ([3.0, 3.0], 0.2)] {
        let model = every_feature().armed(tip).glb();
        let facts = tape_with(model, |source| {
            (source.track, source.clip) = (Some("arm".to_owned()), Some("slide".to_owned()));
            auto(source);
        });
        let blade = facts.unwrap().facts().blade.unwrap();
        let miss = (blade.tip[0] - tip[0]).hypot(blade.tip[1] - tip[1]).hypot(blade.tip[2]);
        assert!(blade.base == [0.0; 3] && miss <= allowed, "{blade:?}");
    }
    assert_refused(tape_with(every_feature().glb(), auto), &["carries no mesh", "--blade BASE,TIP"]);
}

#[test]
fn with_no_track_it_takes_the_weapon_or_a_joint_and_never_a_helper() {
    let slides = |model: String| {
        tape_with(model, |source| source.clip = Some("slide".to_owned())).unwrap().facts().reading
    };
    for helper in ["elbowIK.r", "ik_hand_gun", "control-toe-roll.l", "Bip01LToe0Nub"] {
        let model = every_feature().embedded().replace(r#""name":"tip""#, &format!(r#""name":"{helper}""#));
        assert_eq!(slides(model.replace(r#""name":"arm""#, r#""name":"Spike""#)).choices["track"], "Spike");
    }
    let armed = slides(every_feature().armed([0.0, 4.0]).embedded());
    assert!(
        armed.choices["track"] == "arm" && armed.warnings[0].ends_with("These move and carry a mesh: `arm`")
    );
    assert_eq!(armed.tracks[2].mesh, Some([[0.0, -1.0, -0.2], [0.0, 4.0, 0.2]]));
}

#[test]
fn a_clip_emits_while_it_swings_or_when_it_is_told_to() {
    let read = |emit: Option<&str>, loops: u32| {
        tape_with(fencer().armed([0.0, 4.0]).glb(), |source| {
            (source.track, source.clip) = (Some("arm".to_owned()), Some("cut".to_owned()));
            (source.emit, source.loops) = (emit.map(str::to_owned), Some(loops));
            auto(source);
        })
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
    let own = tape_with("time,x,y,event\n0,0,0,\n1,1,0,stop\n2,2,0,\n", |source| {
        source.emit = Some("0-2".to_owned())
    });
    assert_eq!(own.unwrap().facts().events["stop"], 1);
}

#[test]
fn a_short_swing_is_judged_and_a_stab_is_not() {
    let (model, profile) = (
        file(fencer().armed([0.0, 4.0]).glb()),
        file("algorithms = ['classic']\ntrials = 1\njod = false\nlook.lifetime = 0.3"),
    );
    let mut study = Study::profile(profile.path().to_str().unwrap(), &Registry::builtin()).unwrap();
    study.tapes = vec![source(&model)];
    (study.tapes[0].track, study.tapes[0].clip) = (Some("arm".to_owned()), Some("*".to_owned()));
    auto(&mut study.tapes[0]);
    let (results, _) = study.recommend(|_| ()).unwrap();
    assert!(results.tapes[1].is_stab() && results.answer.tapes == ["cut"] && results.answer.choice.is_some());

    let row = |sample: u32| format!("{},{sample},{}\n", f64::from(sample) / 200.0, sample * sample / 400);
    let log = file("time,x,y\n".to_owned() + &(0..400).map(row).collect::<String>());
    study.tapes = vec![source(&log)];
    study.tapes[0].emit = Some("1-1.16".to_owned());
    let answer = study.recommend(|_| ()).unwrap().0.answer;
    assert!(answer.choice.is_some() && answer.log_next.is_none(), "{answer:?}");
}
