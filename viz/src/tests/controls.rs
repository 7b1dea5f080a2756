//! The controls that are made from settings.

use super::*;

/// An algorithm that the viewer has never heard of.
struct Stranger;

const SAG: Setting = Setting::new("stranger.sag", Range::Number(0.0, 4.0), "1", "How far it hangs.");

impl TrailAlgorithm for Stranger {
    const DESCRIPTION: Description =
        Description::new("stranger", "Draws nothing.", Mapping::Age).with_settings(&[SAG]);
    type State = ();
    type Point = ();

    fn new(_: &Settings) -> Self {
        Self
    }
    fn capacity(&self) -> usize {
        0
    }
    fn update(&self, _: &mut (), _: &mut [()], _: &Step) {}
    fn translate(&self, _: &mut (), _: &mut [()], _: Vec3) {}
    fn centreline(&self, _: &(), _: &[()], _: &mut Centreline) {}
}

#[test]
fn a_new_algorithm_gets_a_panel_and_sliders_with_no_viewer_code() {
    let mut registry = Registry::builtin();
    registry.add::<Stranger>().unwrap();
    let mut user = User::starts_with(&registry, "--at 1");
    let count = registry.algorithms().len();
    assert_eq!(user.types(&count.to_string()).waits(2).scene.views.len(), count);
    let row = user.finds("sag").center().y;
    user.drags(&[pos2(160.0, row), pos2(200.0, row), pos2(300.0, row)]);
    assert_eq!(user.viewer.stage.player(count - 1).settings().value(&SAG), Value::Number(4.0));
    user.clicks("⟲");
    assert_eq!(user.viewer.stage.player(count - 1).settings().value(&SAG), Value::Number(1.0));
}

#[test]
fn every_setting_has_a_control_and_a_number_can_become_a_curve_over_time() {
    let mut user = User::starts("line --algorithm resampled --algorithm homeworld --at 2");
    user.height = 2000.0;
    user.waits(2).clicks("Shape, curves and UVs, for all").waits(20);
    for (key, contender) in ["1", "2"].into_iter().zip(user.viewer.setup.study.contenders.clone()) {
        user.types(key).waits(2);
        for setting in contender.algorithm.description().all_settings() {
            user.finds(&setting.key.rsplit('.').next().unwrap().replace('_', " "));
        }
    }
    let row = user.finds("width").center().y;
    let (_, switch) =
        *user.texts.iter().find(|(text, at)| text == "~" && (at.center().y - row).abs() < 8.0).unwrap();
    user.drags(&[switch.center()]).clicks("0.5@0/0.5@1/loop");
    let select_all = key_event(Key::A, true, Modifiers::COMMAND);
    user.does(select_all).types("1").types("@0/").types("3@4").presses(Key::Enter);
    let mesh = &user.meshes()[0];
    assert!((Vec3::from(mesh[0].position).distance(mesh[1].position.into()) - 2.0).abs() < 1e-4);

    let graph = pos2(180.0, user.finds("width curve").center().y);
    user.drags(&[graph, graph + vec2(0.0, 60.0)]);
    assert_eq!(user.viewer.setup.study.settings.width_curve.keys(), [0.0]);
}

#[test]
fn looking_at_the_controls_changes_no_setting() {
    let mut user =
        User::starts("sword --set lifetime=0.123456789 --set ronimo.gravity=0,-9.80665,0 --fps 59.94 --at 1");
    let before = user.viewer.setup.study.to_toml().unwrap();
    user.height = 2000.0;
    user.waits(2).clicks("Shape, curves and UVs, for all").waits(20);
    "1234"
        .chars()
        .for_each(|key| _ = user.types(&key.to_string()).clicks("Shared settings, for this one alone"));
    assert_eq!(user.viewer.setup.study.to_toml().unwrap(), before);
}
