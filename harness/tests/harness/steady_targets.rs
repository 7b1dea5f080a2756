//! Our own trail against its targets, on a seed that it was not tuned on.

use std::path::Path;

use rayon::prelude::*;
use trailbench_algorithms::glam::{DVec2, DVec3, Vec3};
use trailbench_algorithms::{BasicVertex, Fleet, Mapping, Mesh, Registry, Settings, check_mesh};
use trailbench_harness::internal::{distance_to_chords, geometric_mean, sum_of_chords};
use trailbench_harness::{BuiltinTape, Contender, Metric, Metrics, Replay, Tape, TapeSource};

use crate::support::*;

fn tapes() -> Vec<Tape> {
    BuiltinTape::ALL.iter().map(|tape| TapeSource::new(tape.name).load(2027).unwrap()).collect()
}

fn ours() -> Contender {
    Contender::plain(Registry::builtin().algorithm("steady").unwrap())
}

fn everyone() -> Vec<Contender> {
    Contender::lineup(&Registry::builtin(), &Settings::default()).unwrap()
}

/// Joins are round unless `changes` say otherwise.
fn score(tape: &Tape, who: &Contender, fps: f64, changes: &str) -> Metrics {
    let mut all = who.settings.clone();
    all.overlay(&settings(&format!("joins=round {changes}")));
    Replay::new(tape, &who.algorithm, &all, steady(fps)).unwrap().score(|| true).unwrap()
}

#[test]
fn facets_on_a_slash_stay_small_with_few_segments_and_few_frames() {
    let sword = TapeSource::new("sword").load(2027).unwrap();
    for (segments, fps, max) in [("32", 60.0, 1.5), ("16", 60.0, 6.0), ("32", 30.0, 3.0)] {
        let facet =
            score(&sword, &ours(), fps, &format!("segments={segments}")).get(Metric::FacetPx).unwrap();
        assert!(facet <= max, "{facet} px with {segments} segments at {fps} fps");
    }
}

#[test]
fn with_its_defaults_no_fault_is_visible_under_any_mapping() {
    tapes().par_iter().for_each(|tape| {
        for (mapping, lifetime) in Mapping::ALL.iter().flat_map(|own| [(own, "0.3"), (own, "1")]) {
            let metrics =
                score(tape, &ours(), 60.0, &format!("mapping={} lifetime={lifetime}", mapping.name()));
            assert_eq!(metrics.visible(), [], "{} with {mapping:?} for {lifetime} s", tape.facts().name);
        }
    });
}

#[test]
fn a_cursor_that_hops_between_targets_and_is_logged_unevenly_shows_no_fault() {
    let targets = [[0.0, 0.0], [300.0, 40.0], [120.0, 260.0], [420.0, 300.0], [60.0, 90.0]].map(DVec2::from);
    let row = |sample: u32| {
        let time = f64::from(sample / 3) * 0.042 + [0.0, 0.017, 0.034][sample as usize % 3];
        let (hop, t) = ((time / 0.4) as usize, (time / 0.4).fract());
        let DVec2 { x, y } = targets[hop].lerp(targets[hop + 1], t * t * (3.0 - 2.0 * t));
        format!("{time},{x},{}\n", y + 30.0 * (std::f64::consts::PI * t).sin().powi(2))
    };
    let hops = tape(format!("time,x,y\n{}", (0..110).map(row).collect::<String>())).unwrap();
    assert_eq!(score(&hops, &ours(), 60.0, "width=16 lifetime=0.3").visible(), []);
}

#[test]
fn no_algorithm_overlaps_at_a_corner_from_a_crawl_to_a_bullet() {
    let corners = [90.0_f64, 120.0].map(|degrees| [1.0, 6.0, 20.0, 200.0].map(|speed| (degrees, speed)));
    corners.concat().into_par_iter().for_each(|(degrees, speed)| {
        // The corner falls between two frames.
        let row = |_, time: f64| {
            let heading = if time < 0.51 { DVec2::X } else { DVec2::from_angle(degrees.to_radians()) };
            let DVec2 { x, y } = heading * speed * (time - 0.51);
            format!("{time},{x},{y}")
        };
        let corner = tape(csv("time,x,y", 170, 100.0, row)).unwrap();
        for (who, joins) in everyone().iter().flat_map(|who| [(who, "mitre"), (who, "round")]) {
            let overlap =
                score(&corner, who, 60.0, &format!("width=1 joins={joins}")).get(Metric::OverlapPx2);
            assert!(overlap.unwrap() <= 16.0, "{} with {joins} at {degrees}° and {speed}", who.label);
        }
    });
}

/// The middles of each quad's two ends.
fn chords(fleet: &Fleet) -> Vec<[DVec3; 2]> {
    let mut mesh: Mesh<BasicVertex> = Mesh::default();
    fleet.build_mesh(Vec3::Z, &mut mesh).unwrap();
    let max_triangles = 2 * fleet.settings().segments();
    check_mesh(mesh.vertices(), mesh.indices(), max_triangles, |vertex: &BasicVertex| vertex.position)
        .unwrap();
    let corner = |index: u32| Vec3::from(mesh.vertices()[index as usize].position).as_dvec3();
    let middle = |a: u32, b: u32| corner(a).midpoint(corner(b));
    mesh.indices().as_chunks().0.iter().map(|&[a, c, b, _, _, d]| [middle(a, b), middle(c, d)]).collect()
}

#[test]
fn the_trail_at_30_fps_is_that_at_240() {
    let differences = tapes().into_iter().map(|tape| {
        let [mut slow, mut fast] =
            [30.0, 240.0].map(|fps| replay("steady", &tape, "joins=mitre", steady(fps)).player());
        let (mut lengths, mut squares, mut weight) = ([0.0; 2], 0.0, 0.0);
        for frame in 0..slow.times().len() {
            slow.seek(frame);
            fast.seek(8 * frame);
            let trails = [chords(slow.fleet()), chords(fast.fleet())];
            for (index, own) in trails.iter().enumerate() {
                lengths[index] += sum_of_chords(own.iter().copied());
                let other = &trails[1 - index];
                for [from, to] in own.iter().filter(|_| !other.is_empty()) {
                    for t in [0.125, 0.375, 0.625, 0.875] {
                        let apart = distance_to_chords(other.iter().copied(), from.lerp(*to, t));
                        squares += from.distance(*to) * apart * apart;
                        weight += from.distance(*to);
                    }
                }
            }
        }
        assert!(weight > 0.0, "nothing is drawn on {}", tape.facts().name);
        [(lengths[0] / lengths[1] - 1.0).abs(), (squares / weight).sqrt() / slow.settings().width()]
    });
    let differences: Vec<[f64; 2]> = differences.collect();
    let [length, apart] =
        [0, 1].map(|which| geometric_mean(differences.iter().map(|own| own[which]), 1e-4).unwrap());
    assert!(length <= 0.02 && apart <= 0.1, "{differences:?}");
}

#[test]
fn a_trail_of_32_segments_keeps_at_most_2168_bytes() {
    assert!(ours().algorithm.fleet(&settings("segments=32"), 1).state_bytes() <= 2168);
}

#[test]
#[ignore = "needs ../shared/clips/knight.glb"]
fn no_rival_avoids_a_fault_that_it_shows_on_a_knights_attacks() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/clips/knight.glb");
    let mut source = TapeSource::new(path.to_string_lossy());
    source.track = Some("1H_Sword".to_owned());
    let mut attacks = source.load(1).unwrap().facts().reading.clips;
    attacks.retain(|clip| clip.name.contains("Attack"));
    assert_eq!(attacks.len(), 16);
    let blade = "facing=blade blade_base=0,0.2,0 blade_tip=0,1.4,0 lifetime=0.3";
    for (attack, fps) in attacks.iter().flat_map(|clip| [(&clip.name, 30.0), (&clip.name, 60.0)]) {
        source.clip = Some(attack.clone());
        let tape = source.load(1).unwrap();
        let faults = score(&tape, &ours(), fps, blade).visible();
        for rival in everyone().iter().filter(|_| !faults.is_empty()) {
            let theirs = score(&tape, rival, fps, blade);
            let avoids = |fault: &Metric| theirs.times_threshold(*fault).is_some_and(|times| times < 1.0);
            // A rival that is out of bounds avoids a fault by drawing something else.
            assert!(
                theirs.unranked_because().is_some() || !faults.iter().any(avoids),
                "{} on {attack}",
                rival.label
            );
        }
    }
}
