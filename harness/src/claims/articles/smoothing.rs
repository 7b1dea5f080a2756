//! Claims about Ronimo's smoothing.

use glam::DVec3;

use super::cases::{UNSMOOTHED, each, grows};
use crate::claims::Trial;
use crate::claims::rig::Rig;
use crate::mesh::{Triangles, distance_to_chords};
use crate::metrics::{Metric, Scorer};
use crate::support::Error;

/// In widths: far under a pixel, and far over `f32` rounding.
const UNSEEN: f64 = 1e-3;
/// In widths a second. On a ribbon 20 pixels wide, it is a pixel in half a second.
const SEEN_TO_MOVE: f64 = 0.1;

pub(super) fn leaves_alone(rig: &Rig) -> Result<[Trial; 2], Error> {
    const STRONG: &str = "ronimo ronimo.smoothing_strength=30";
    let trial = |experiment: &str, tape: &str, frames_late: usize| -> Result<Trial, Error> {
        let [smoothed, unsmoothed] =
            each([STRONG, UNSMOOTHED], |setup| rig.on(tape)?.with(setup)?.metric(Metric::PathError))?;
        let strong = rig.on("zigzag")?.with(STRONG)?;
        let zigzag = strong.replay()?;
        let mut scorer = Scorer::new(&zigzag.ideal()).of_probes_alone();
        zigzag
            .times()
            .skip(frames_late)
            .zip(strong.meshes()?)
            .for_each(|(time, mesh)| scorer.add(time, &mesh));
        let head_gap = scorer.finish().metrics.get(Metric::HeadGap).unwrap_or(f64::NAN);
        let figures = [
            ("path error smoothed, widths", smoothed),
            ("path error unsmoothed, widths", unsmoothed),
            ("head gap, widths", head_gap),
        ];
        Ok(Trial::new(experiment, (smoothed - unsmoothed).abs() < UNSEEN && head_gap < UNSEEN, figures))
    };
    Ok([
        trial(
            "Smoothing of strength 30: path error on line, and the largest head gap on zigzag. It holds if smoothing adds under 0.001 widths to the first, and the second is under that too.",
            "line",
            0,
        )?,
        trial("A circle in place of the line, and each mesh drawn one frame late.", "circle", 1)?,
    ])
}

pub(super) fn stronger_with_fewer(rig: &Rig) -> Result<[Trial; 2], Error> {
    // At 60 fps these lay a particle on every first, second and fourth frame.
    const BUDGETS: [u32; 3] = [61, 31, 16];
    let trial = |experiment: &str, strength_at: fn(f64) -> f64| -> Result<Trial, Error> {
        let cuts = each(BUDGETS, |segments| {
            let error_with = |strength: f64| {
                rig.on("circle")?
                    .with(&format!("ronimo segments={segments} ronimo.smoothing_strength={strength}"))?
                    .metric(Metric::PathError)
            };
            Ok(error_with(strength_at(segments.into()))? - error_with(0.0)?)
        })?;
        let figures =
            BUDGETS.map(|segments| format!("added at {segments} segments, widths")).into_iter().zip(cuts);
        Ok(Trial::new(experiment, grows(&cuts, 1.5), figures))
    };
    Ok([
        trial(
            "The path error that smoothing of strength 4 adds on circle. It holds if halving the segments makes that over 1.5 times as large, twice over.",
            |_| 4.0,
        )?,
        trial(
            "The strength retuned with the square of the segments, as an artist would have to.",
            |segments| 4.0 * ((segments - 1.0) / 30.0).powi(2),
        )?,
    ])
}

pub(super) fn short_is_steadier(rig: &Rig) -> Result<[Trial; 2], Error> {
    const SHORT: [f64; 2] = [12.0, 0.5];
    let setup = |[strength, seconds]: [f64; 2]| {
        format!(
            "ronimo lifetime=2 segments=61 ronimo.smoothing_strength={strength} ronimo.smoothing_duration={seconds}"
        )
    };
    let roughness =
        |smoothing: [f64; 2]| rig.on("zigzag")?.with(&setup(smoothing))?.metric(Metric::Roughness);
    let trial = |experiment: &str, other_seconds: f64| -> Result<Trial, Error> {
        let round = roughness(SHORT)?;
        let [mut low, mut high] = [0.0, 2.0 * SHORT[0]];
        for _ in 0..8 {
            let middle = f64::midpoint(low, high);
            if roughness([middle, other_seconds])? > round { low = middle } else { high = middle }
        }
        let other = [high, other_seconds];
        let [short_moves, other_moves] =
            each([SHORT, other], |smoothing| moving_fraction(rig, &setup(smoothing)))?;
        let [short_swim, other_swim] = each([SHORT, other], |smoothing| {
            rig.on("zigzag")?.with(&setup(smoothing))?.metric(Metric::Swim)
        })?;
        let figures = [
            ("strength of the other, per second", high),
            ("roughness short, degrees", round),
            ("roughness other, degrees", roughness(other)?),
            ("share moving, short", short_moves),
            ("share moving, other", other_moves),
            ("swim short, widths", short_swim),
            ("swim other, widths", other_swim),
        ];
        Ok(Trial::new(experiment, short_moves < 0.8 * other_moves, figures))
    };
    Ok([
        trial(
            "On zigzag with a lifetime of 2 s, strength 12 for 0.5 s against the strength that gives the same roughness over all 2 s. It holds if a fifth less of the trail moves sideways by over 0.1 widths a second. Swim, which counts abrupt movement, is given beside it.",
            2.0,
        )?,
        trial("The other also lasts 0.5 s.", SHORT[1])?,
    ])
}

/// The fraction of the trail's vertices, less two at each end, that are seen to leave last frame's line.
fn moving_fraction(rig: &Rig, setup: &str) -> Result<f64, Error> {
    let rig = rig.on("zigzag")?.with(setup)?;
    let replay = rig.replay()?;
    let min = SEEN_TO_MOVE * replay.settings.width() / replay.clock.fps;
    let centres = |mesh: &Triangles| {
        mesh.positions.as_chunks().0.iter().map(|[left, right]| left.midpoint(*right)).collect()
    };
    let lines: Vec<Vec<DVec3>> = rig.meshes()?.iter().map(centres).collect();
    let mut moving = 0.0;
    let mut all = 0.0;
    for [before, now] in lines.array_windows() {
        for point in now.iter().take(now.len().saturating_sub(2)).skip(2) {
            moving += f64::from(distance_to_chords(before.array_windows().copied(), *point) > min);
            all += 1.0;
        }
    }
    Ok(moving / all)
}
