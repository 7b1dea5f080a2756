//! Hard settings, and hard calls from the game.

use glam::Vec3;
use trailbench_algorithms::{Emitter, Fleet, Range, Setting, Settings};

use super::paths::{FRAME, PACE, breaks, head_gap, length_error};

use super::{Condition, Figures, LEEWAY, at_most, greatest, never};
use crate::claims::rig::Rig;
use crate::claims::shot::{Shot, during};
use crate::mesh::Triangles;
use crate::replay::Frame;
use crate::tape::EVENT_TIME;

pub(super) const ALL: &[Condition] = &[
    Condition {
        name: "resize",
        tape: "standstill",
        condition: "Segments or lifetime change, in motion and at rest",
        right_result: "No stale points, and the new length within a lifetime",
        measure: resize,
    },
    Condition {
        name: "few-segments",
        tape: "line",
        condition: "Two segments, the fewest that are accepted",
        right_result: "A trail, from the emitter",
        measure: |rig| {
            rig.with("segments=2")?.fly().map(|shots| vec![breaks(&shots[1..]), head_gap(&shots[1..])])
        },
    },
    Condition {
        name: "many-trails",
        tape: "circle",
        condition: "One trail of a fleet is replaced",
        right_result: "The others do not change, and the new one inherits nothing",
        measure: many_trails,
    },
    Condition {
        name: "zero",
        tape: "line",
        condition: "A lifetime, width, budget or spacing is 0, negative or not finite",
        right_result: "Refused with the allowed range",
        measure: zero,
    },
    Condition {
        name: "bad-sample",
        tape: "line",
        condition: "One frame's position is NaN",
        right_result: "That frame is ignored, and the trail is right afterwards",
        measure: bad_sample,
    },
];

/// The emitter moves until 2 s and from 4 s on. Each setting changes at 3.5 s, or at 5.2 s.
fn resize(rig: &Rig) -> Figures {
    let changes =
        [("segments", 32.0, 12.0), ("segments", 12.0, 32.0), ("lifetime", 1.0, 0.5), ("lifetime", 0.5, 1.0)];
    let restart = 2.0 * EVENT_TIME;
    let mut ages = Vec::new();
    let mut errors = Vec::new();
    let mut ghosts = 0;
    for ((key, before, after), time) in changes.into_iter().flat_map(|change| [(change, 3.5), (change, 5.2)])
    {
        let shots = rig.with(&format!("{key}={before}@{time}/{after}@{}", time + 1e-3))?.fly()?;
        let lifetime = if key == "lifetime" { after } else { 1.0 };
        let settled = during(&shots, restart.max(time) + 1.0 + LEEWAY, f64::MAX);
        let mean_length = settled.clone().map(Shot::length).sum::<f64>() / settled.count() as f64;
        errors.push((mean_length / (PACE * lifetime) - 1.0).abs());
        ghosts += during(&shots, 3.5, restart).filter(|shot| !shot.quads.is_empty()).count();
        let laid_at = |x: f64| x / PACE + restart - EVENT_TIME;
        ages.extend(
            during(&shots, restart, f64::MAX)
                .flat_map(|shot| shot.centres().map(move |centre| shot.time - laid_at(centre.x))),
        );
    }
    Ok(vec![
        never("frames with a trail at rest", 0..ghosts),
        at_most(1.0 + LEEWAY, "oldest part, lifetimes", greatest(ages)),
        at_most(LEEWAY, "length error, share", greatest(errors)),
    ])
}

/// A fleet of three, against three fleets of one, of which the second is made anew.
fn many_trails(rig: &Rig) -> Figures {
    let replay = rig.replay()?;
    let fleet_of = |trails: usize| replay.algorithm.fleet(&replay.settings, trails);
    let mut together = fleet_of(3);
    let mut alone = [1; 3].map(fleet_of);
    let state_bytes = together.state_bytes();
    let mut differing = 0;
    let draw = |fleet: &mut Fleet, dt: f32, emitters: &[Emitter]| {
        fleet.update(dt, emitters);
        let mesh = Triangles::of(fleet, Vec3::Z);
        rig.check(fleet, &mesh, state_bytes);
        mesh.positions.into_iter().zip(mesh.uvs).collect::<Vec<_>>()
    };
    for Frame { moment, dt, emitter, .. } in replay.frames() {
        let is_replaced = moment.time >= EVENT_TIME;
        if is_replaced && moment.time < EVENT_TIME + 0.5 * FRAME {
            together.clear(1);
            alone[1] = fleet_of(1);
        }
        let emitters = [1.0, if is_replaced { -2.0 } else { 2.0 }, 0.5]
            .map(|size| Emitter::new(emitter.position * size, emitter.velocity * size));
        let apart: Vec<_> =
            alone.iter_mut().zip(emitters).flat_map(|(fleet, emitter)| draw(fleet, dt, &[emitter])).collect();
        differing += usize::from(draw(&mut together, dt, &emitters) != apart);
    }
    Ok(vec![never("frames that differ", 0..differing)])
}

/// A curve over time is how a setting changes in a running trail.
fn zero(rig: &Rig) -> Figures {
    let own = rig.algorithm.description().settings.iter();
    let spacings =
        own.filter(|setting| setting.key.ends_with("spacing") || setting.key.ends_with("distance"));
    let is_refused = |setting: &Setting, value: &str| {
        let says_range =
            |error: trailbench_algorithms::Error| error.to_string().contains(&setting.range.to_string());
        [value.to_owned(), format!("2@0/{value}@1")]
            .iter()
            .all(|text| setting.parse(text).is_err_and(says_range))
    };
    // A spacing may be 0 where its range says so, which then means no minimum distance.
    let is_bad =
        |setting: &Setting, value: &str| value != "0" || !matches!(setting.range, Range::Number(0.0, _));
    let settings =
        [Settings::LIFETIME, Settings::WIDTH, Settings::SEGMENTS].into_iter().chain(spacings.copied());
    let tries = settings.flat_map(|setting| ["0", "-1", "nan", "inf"].map(|value| (setting, value)));
    Ok(vec![never(
        "bad values accepted",
        tries.filter(|(setting, value)| is_bad(setting, value) && !is_refused(setting, value)),
    )])
}

fn bad_sample(rig: &Rig) -> Figures {
    let bad_frame = (EVENT_TIME / FRAME).round() as usize;
    let spoil = |time: f64, emitter: &mut Emitter, _: &mut Vec3| {
        if (time - EVENT_TIME).abs() < 0.5 * FRAME {
            emitter.position.x = f32::NAN;
        }
    };
    let shots = rig.fly_with(spoil, |place| place)?;
    let movement = shots[bad_frame].distance_to(&shots[bad_frame - 1]);
    let after = &shots[bad_frame + 1..];
    Ok(vec![
        at_most(0.0, "movement, widths", movement),
        breaks(after),
        head_gap(after),
        length_error(after, PACE),
    ])
}
