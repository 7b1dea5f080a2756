//! Hard frame clocks.

use glam::{DVec2, DVec3};

use super::paths::{PACE, breaks, head_gap, length_error, lie_both_ways, pinch};

use super::{Condition, Figures, LEEWAY, at_most, greatest, never, reported};
use crate::claims::rig::Rig;
use crate::claims::shot::{Shot, during};
use crate::mesh::Triangles;
use crate::metrics::{Metric, Scorer};
use crate::replay::Replay;
use crate::tape::HITCHES;

pub(super) const ALL: &[Condition] = &[
    Condition {
        name: "pause",
        tape: "circle",
        condition: "30 frames in which no time passes",
        right_result: "The mesh does not change",
        measure: pause,
    },
    Condition {
        name: "hitch",
        tape: "hitch",
        condition: "A frame of 0.5 s, and one of 5 s",
        right_result: "Nothing older than the lifetime, and the right length a lifetime later",
        measure: hitch,
    },
    Condition {
        name: "fast-display",
        tape: "first-frames",
        condition: "240 and 1,000 fps",
        right_result: "The head on the emitter, and the length within 5% of that at 60 fps",
        measure: fast_display,
    },
    Condition {
        name: "slow-display",
        tape: "slow-display",
        condition: "A half circle in 0.1 s, at 30 fps",
        right_result: "Less path error than chords between the frames",
        measure: slow_display,
    },
    Condition {
        name: "physics-steps",
        tape: "physics-steps",
        condition: "Moves at 50 Hz, and is shown at 144",
        right_result: "No gap, flip or quad of no width",
        measure: |rig| {
            let shots = rig.with("fps=144")?.fly()?;
            let flips =
                never("frames with a flip", shots.iter().filter(|shot| lie_both_ways(shot.quads.iter())));
            Ok(vec![breaks(&shots[3..]), flips, pinch(&shots)])
        },
    },
];

fn pause(rig: &Rig) -> Figures {
    let shots = rig.with("pacing=pause")?.fly()?;
    let paused = shots.array_windows().filter(|[before, now]| before.time == now.time);
    Ok(vec![at_most(0.0, "movement, widths", greatest(paused.map(|[before, now]| now.distance_to(before))))])
}

fn hitch(rig: &Rig) -> Figures {
    let shots = rig.with("pacing=hitch")?.fly()?;
    let ages = shots.iter().flat_map(|shot| shot.centres().map(|centre| (shot.emitter.x - centre.x) / PACE));
    let recovered = HITCHES.map(|(start, length)| start + length + 1.0 + LEEWAY);
    let later = recovered.iter().flat_map(|from| during(&shots, *from, from + 0.3));
    Ok(vec![at_most(1.0 + LEEWAY, "oldest part, lifetimes", greatest(ages)), length_error(later, PACE)])
}

fn fast_display(rig: &Rig) -> Figures {
    let mean_length = |shots: &[Shot]| {
        let grown = during(shots, 1.0 + LEEWAY, f64::MAX);
        grown.clone().map(Shot::length).sum::<f64>() / grown.count() as f64
    };
    let usual = mean_length(&rig.fly()?);
    let fast = [rig.with("fps=240")?.fly()?, rig.with("fps=1000")?.fly()?];
    let change = greatest(fast.iter().map(|shots| (mean_length(shots) / usual - 1.0).abs()));
    Ok(vec![
        head_gap(fast.iter().flat_map(|shots| &shots[1..])),
        at_most(0.05, "change of length, share", change),
    ])
}

fn slow_display(rig: &Rig) -> Figures {
    let rig = rig.with("fps=30")?;
    let own = rig.metrics()?.get(Metric::PathError);
    let against_chords = own.zip(path_error_of_chords(&rig.replay()?)).map(|(own, chords)| own / chords);
    Ok(vec![
        at_most(1.0 - LEEWAY, "path error over that of chords", against_chords),
        reported("path error, widths", own),
    ])
}

/// Of a ribbon straight through the emitter's place in each frame of the last lifetime.
fn path_error_of_chords(replay: &Replay) -> Option<f64> {
    let mut scorer = Scorer::new(&replay.ideal()).of_probes_alone();
    let mut places = Vec::new();
    let kept = replay.clock.fps as usize + 1;
    for frame in replay.frames() {
        places.insert(0, frame.moment.position());
        places.truncate(kept);
        let mut ribbon = Triangles::default();
        for (index, place) in places.iter().enumerate() {
            let along = places[(index + 1).min(places.len() - 1)] - places[index.saturating_sub(1)];
            // So narrow that it cannot fold.
            let side = DVec3::Z.cross(along).normalize_or_zero() * 0.1 * replay.settings.width();
            ribbon.positions.extend([place - side, place + side]);
            ribbon.uvs.extend([0.0, 1.0].map(|v| DVec2::new(index as f64 / kept as f64, v)));
            let quad =
                index.checked_sub(1).map(|quad| [0, 2, 1, 1, 2, 3].map(|corner| 2 * quad as u32 + corner));
            ribbon.indices.extend(quad.into_iter().flatten());
        }
        scorer.add(frame.moment.time, &ribbon);
    }
    scorer.finish().metrics.get(Metric::PathError)
}
