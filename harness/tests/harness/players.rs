//! What the viewer plays must be what the report measures.

use trailbench_algorithms::glam::{DVec2, DVec3, Vec3};
use trailbench_algorithms::{BasicVertex, Mesh, Registry};
use trailbench_harness::{Clock, Pacing, Player, Replay, Sketch, TapeSource};

use crate::support::*;

fn vertices_at(player: &mut Player, frame: usize) -> Vec<BasicVertex> {
    let mut mesh = Mesh::default();
    player.seek(frame);
    player.fleet().build_mesh(player.framing().camera + player.world_shift(), &mut mesh).unwrap();
    mesh.vertices().to_vec()
}

#[test]
fn any_frame_reached_in_any_order_has_the_mesh_of_the_recording() {
    let clock = Clock::new(50.0, Pacing::Dropped, 3).unwrap();
    for name in ["teleport", "dogfight"] {
        let tape = builtin(name);
        for algorithm in Registry::builtin().algorithms().iter().map(|a| a.description().name) {
            let recorded = frames(&dump(algorithm, &tape, "", clock));
            let mut player = replay(algorithm, &tape, "joins=mitre", clock).player();
            assert_eq!(player.times().len(), recorded.len());
            for frame in [200, 199, 3, 128, 127, 129, 0, recorded.len() - 1, 64, 65, 230] {
                let origin = player.framing().origin;
                let in_file =
                    |vertex: &BasicVertex| (Vec3::from(vertex.position).as_dvec3() + origin).to_array();
                let positions: Vec<[f64; 3]> = vertices_at(&mut player, frame).iter().map(in_file).collect();
                assert_eq!(serde_json::json!(positions), recorded[frame]["positions"], "{algorithm} {frame}");
                assert_eq!(player.frame_at(recorded[frame]["time"].as_f64().unwrap()), frame);
            }
        }
    }
}

#[test]
fn live_figures_give_the_known_answers_whether_played_or_scrubbed() {
    let line = builtin("line");
    let homeworld = replay("homeworld", &line, "joins=mitre segments=20", steady(60.0));
    let (mut played, mut scrubbed) = (homeworld.player(), homeworld.player());
    assert_eq!(played.live_figures().unwrap().flicker, None);
    for frame in 0..=200 {
        played.seek(frame);
        played.live_figures();
    }
    for frame in [300, 200] {
        scrubbed.seek(frame);
        scrubbed.live_figures();
    }
    let figures = played.live_figures().unwrap();
    assert_eq!(figures, scrubbed.live_figures().unwrap());
    assert_eq!(scrubbed.frame(), 200);
    let flicker = 256.0 / 20.0 * (2.0_f64 / 3.0).sqrt();
    assert!((figures.flicker.unwrap() / flicker - 1.0).abs() < 0.05, "{figures:?}");
    let middle: Vec<_> =
        figures.flicker_along.iter().filter(|(along, _)| (0.4..0.8).contains(along)).collect();
    assert!(middle.len() > 20 && middle.iter().all(|(_, here)| (here / flicker - 1.0).abs() < 0.05));
}

#[test]
fn a_replay_scores_as_in_a_study_unless_it_is_called_off() {
    let sword = builtin("sword");
    let homeworld = replay("homeworld", &sword, "joins=round", steady(60.0));
    assert_eq!(
        homeworld.score(|| true).unwrap(),
        compare_one(TapeSource::new("sword")).unwrap().runs[0].metrics
    );
    assert_eq!(homeworld.score(|| false), None);
    assert_eq!(Replay::time_in_turns(&[homeworld.clone(), homeworld]).len(), 2);
    assert!(Replay::time_in_turns(&[]).is_empty());
}

#[test]
fn the_true_path_is_the_last_lifetime_of_the_tape_and_breaks_at_a_teleport() {
    let tape = tape("time,x,y,event\n0,0,0,\n1,10,0,\n1.1,11,5,teleport\n3,30,5,\n").unwrap();
    let mut player = replay("ronimo", &tape, "joins=mitre", steady(60.0)).player();
    assert!(player.true_path().is_empty());
    player.seek(90);
    let in_file = |point: &Vec3| point.as_dvec3() + player.framing().origin;
    let ends: Vec<DVec3> =
        player.true_path().iter().flat_map(|piece| [&piece[0], piece.last().unwrap()]).map(in_file).collect();
    let expected = [(15.0, 5.0), (11.0, 5.0), (10.0, 0.0), (5.0, 0.0)];
    assert_eq!(ends.len(), expected.len());
    assert!(
        ends.iter().zip(expected).all(|(end, (x, y))| end.distance(DVec3::new(x, y, 0.0)) < 0.02),
        "{ends:?}"
    );
}

#[test]
fn a_fleet_scrubs_like_one_trail_and_has_a_limit() {
    let circle = builtin("circle");
    let ronimo = replay("ronimo", &circle, "joins=mitre", steady(60.0));
    let (mut played, mut scrubbed) = (ronimo.fleet_player(20).unwrap(), ronimo.fleet_player(20).unwrap());
    scrubbed.seek(300);
    let (fleet, alone) = (vertices_at(&mut played, 100), vertices_at(&mut ronimo.player(), 100));
    assert_eq!(vertices_at(&mut scrubbed, 100), fleet);
    assert_eq!(fleet[..alone.len()], alone);
    assert!(fleet.len() > 19 * alone.len() && played.live_figures().is_none());
    assert_refused(ronimo.fleet_player(40_001), &["1 to 40000 trails, not 40001"]);
    assert_refused(ronimo.fleet_player(0), &["not 0"]);
}

#[test]
fn a_sketch_saves_as_the_tape_that_was_drawn() {
    let mut sketch = Sketch::default();
    sketch.advance(1.0, None);
    assert_refused(sketch.tape("drawn"), &["two samples"]);
    for frame in 0..100 {
        let pen = DVec2::new(f64::from(frame) / 7.0, if frame < 50 { 0.0 } else { 3.0 });
        sketch.advance(0.0167, Some(pen).filter(|_| !(40..60).contains(&frame)));
    }
    let (drawn, saved) = (sketch.tape("drawn").unwrap(), tape(sketch.to_csv()).unwrap());
    let facts = saved.facts();
    assert!((facts.path_length - 2.0 * 39.0 / 7.0).abs() < 1e-9);
    assert!((facts.duration_s - 99.0 * 0.0167).abs() < 1e-9);
    assert_eq!(facts.events, [("start", 1), ("stop", 1), ("teleport", 1)].into());
    assert!(facts.reading.warnings.is_empty());
    assert_eq!(dump("hermite", &drawn, "", steady(60.0)), dump("hermite", &saved, "", steady(60.0)));
}
