//! Hard places and directions in the world.

use glam::{DVec3, Vec3, Vec3Swizzles};
use trailbench_algorithms::Mesh;

use super::paths::breaks;

use super::{Condition, Figures, LEEWAY, at_most, greatest, never, reported};
use crate::claims::rig::Rig;
use crate::claims::shot::{SAME_PLACE, Shot};
use crate::mesh::Triangles;
use crate::metrics::{Metric, Scorer};

pub(super) const ALL: &[Condition] = &[
    Condition {
        name: "first-frames",
        tape: "first-frames",
        condition: "Starts far from the origin, already moving",
        right_result: "A trail from the second frame on, and none towards the origin",
        measure: first_frames,
    },
    Condition {
        name: "end-on",
        tape: "end-on",
        condition: "Straight at the camera, and through it",
        right_result: "No flip between frames, and a finite width",
        measure: end_on,
    },
    Condition {
        name: "vertical",
        tape: "vertical",
        condition: "Along all six axis directions, and round a loop",
        right_result: "The same trail, rotated",
        measure: vertical,
    },
    Condition {
        name: "far-away",
        tape: "far-away",
        condition: "1e6 units from the origin; and 1e4, as a game's f32 has it",
        right_result: "The same figures as at the origin",
        measure: far_away,
    },
    Condition {
        name: "origin-shift",
        tape: "origin-shift",
        condition: "The world moves by 5,000 units",
        right_result: "The trail moves with it, unchanged",
        measure: origin_shift,
    },
    Condition {
        name: "long-haul",
        tape: "long-haul",
        condition: "An hour under the world mapping",
        right_result: "No more flicker in the last minute than in the first",
        measure: long_haul,
    },
];

fn first_frames(rig: &Rig) -> Figures {
    let uncentred = rig.tape.placed_at(rig.tape.origin);
    let shots = rig.on_tape(uncentred).fly()?;
    let start = shots[0].emitter;
    let strays = |shot: &Shot| {
        greatest(shot.centres().map(|at| at.distance(start.with_x(at.x.clamp(start.x, shot.emitter.x)))))
    };
    Ok(vec![
        breaks(&shots[1..]),
        at_most(SAME_PLACE, "off the path, widths", greatest(shots.iter().filter_map(strays))),
    ])
}

fn end_on(rig: &Rig) -> Figures {
    let shots = rig.fly()?;
    let flips = shots.array_windows().filter(|[before, now]| {
        before
            .edges()
            .next()
            .is_some_and(|head| now.edges().any(|edge| edge.across().dot(head.across()) <= 0.0))
    });
    let widest = greatest(shots.iter().flat_map(Shot::edges).map(|edge| edge.across().length()));
    Ok(vec![never("flips", flips), at_most(2.0, "greatest width, widths", widest)])
}

/// Swapping the axes round is exact, so only an algorithm that favours one can tell.
fn vertical(rig: &Rig) -> Figures {
    let plain = rig.fly()?;
    let mut differences = Vec::new();
    let turns: [fn(Vec3) -> Vec3; 2] = [Vec3::yzx, Vec3::zxy];
    for (turn, back) in turns.into_iter().zip([DVec3::zxy, DVec3::yzx]) {
        let turned = rig.fly_with(
            |_, emitter, camera| {
                (emitter.position, emitter.velocity, *camera) =
                    (turn(emitter.position), turn(emitter.velocity), turn(*camera))
            },
            back,
        )?;
        differences.extend(turned.iter().zip(&plain).map(|(turned, plain)| turned.distance_to(plain)));
    }
    Ok(vec![breaks(&plain[1..]), at_most(SAME_PLACE, "difference, widths", greatest(differences))])
}

fn far_away(rig: &Rig) -> Figures {
    const COMPARED: [Metric; 4] = [Metric::Flicker, Metric::UvError, Metric::Swim, Metric::PathError];
    let far = rig.metrics()?;
    let circle = rig.on("circle")?;
    let near = circle.metrics()?;
    let rounded = circle.on_tape(circle.tape.placed_at(DVec3::new(1e4, 1e4, 0.0))).metrics()?;
    // Differences under a metric's floor are ties.
    let change = |metric: Metric| {
        Some((far.get(metric)? - near.get(metric)?).abs() / near.get(metric)?.max(100.0 * metric.floor()?))
    };
    let changes: Option<Vec<f64>> = COMPARED.into_iter().map(change).collect();
    let flickers = rounded.get(Metric::Flicker).zip(near.get(Metric::Flicker));
    let added = flickers.map(|(rounded, near)| (rounded - near).max(0.0));
    Ok(vec![
        at_most(0.01, "change of a figure, share", changes.and_then(greatest)),
        reported("flicker added at 1e4, texels", added),
    ])
}

fn origin_shift(rig: &Rig) -> Figures {
    let shifted = rig.metrics()?;
    let unshifted = rig.on("circle")?.metrics()?;
    let change = |metric: Metric| Some((shifted.get(metric)? - unshifted.get(metric)?).abs());
    Ok(vec![
        at_most(SAME_PLACE, "change of path error, widths", change(Metric::PathError)),
        at_most(SAME_PLACE, "change of swim, widths", change(Metric::Swim)),
        at_most(0.01, "change of length, share", change(Metric::LengthError)),
    ])
}

fn long_haul(rig: &Rig) -> Figures {
    let rig = rig.with("mapping=world")?;
    let replay = rig.replay()?;
    let ideal = replay.ideal();
    let mut fleet = replay.algorithm.fleet(&replay.settings, 1);
    let mut scorers = [(); 2].map(|()| Scorer::new(&ideal).of_probes_alone());
    let mut mesh = Mesh::default();
    let mut triangles = Triangles::default();
    for frame in replay.frames() {
        fleet.update(frame.dt, &[frame.emitter]);
        let time = frame.moment.time;
        if time.min(replay.tape.duration() - time) <= 60.0 {
            fleet.build_mesh(ideal.eye.at(&frame.moment).as_vec3(), &mut mesh)?;
            triangles.copy_from(&mesh);
            scorers[usize::from(time > 60.0)].add(time, &triangles);
        }
    }
    let [first, last] = scorers.map(|scorer| scorer.finish().metrics.get(Metric::Flicker));
    let floor = Metric::Flicker.floor().unwrap_or_default();
    let growth = first.zip(last).map(|(first, last)| (last - first).max(0.0) / first.max(floor / LEEWAY));
    Ok(vec![at_most(LEEWAY, "growth of flicker, share", growth)])
}
