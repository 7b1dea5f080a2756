//! Claims about when points are laid and dropped.

use super::cases::{UNSMOOTHED, each, grows};
use crate::claims::Trial;
use crate::claims::rig::Rig;
use crate::metrics::Metric;
use crate::support::Error;

pub(super) fn cap_narrows(rig: &Rig) -> Result<[Trial; 2], Error> {
    let trial = |experiment: &str, fast: u32| -> Result<Trial, Error> {
        let [[capped_count, capped_error], [free_count, free_error]] = each([60, 10_000], |max| {
            let setups = [20, fast].map(|fps| {
                format!("{UNSMOOTHED} segments=256 ronimo.min_distance=0 ronimo.max_rate={max} fps={fps}")
            });
            let [slow_count, fast_count] = each(setups.each_ref(), |setup| {
                Ok(rig
                    .on("circle")?
                    .with(setup)?
                    .meshes()?
                    .last()
                    .map_or(f64::NAN, |mesh| mesh.positions.len() as f64))
            })?;
            let [slow_error, fast_error] =
                each(setups.each_ref(), |setup| rig.on("circle")?.with(setup)?.metric(Metric::PathError))?;
            Ok([fast_count / slow_count, slow_error / fast_error])
        })?;
        let figures = [
            ("vertices fast ÷ slow, capped", capped_count),
            ("vertices fast ÷ slow, uncapped", free_count),
            ("path error slow ÷ fast, capped", capped_error),
            ("path error slow ÷ fast, uncapped", free_error),
        ];
        Ok(Trial::new(
            experiment,
            capped_count < 0.5 * free_count && capped_error < 0.5 * free_error,
            figures,
        ))
    };
    Ok([
        trial(
            "20 fps against 200 fps on circle, with segments to spare, with the cap and without. It holds if the cap at least halves the ratio of vertices and that of path error.",
            200,
        )?,
        trial("20 fps against 60 fps, at which the cap is not reached.", 60)?,
    ])
}

pub(super) fn sliding_removes_pop(rig: &Rig) -> Result<[Trial; 2], Error> {
    let trial = |experiment: &str, setup: &str| -> Result<Trial, Error> {
        let [sliding, dropped] = each(["slide", "drop"], |tail| {
            rig.on("line")?.with(&format!("{setup} ronimo.tail={tail}"))?.metric(Metric::TailPop)
        })?;
        let figures = [("tail pop sliding, widths", sliding), ("tail pop dropped, widths", dropped)];
        Ok(Trial::new(experiment, dropped > 0.05 && sliding < 0.1 * dropped, figures))
    };
    Ok([
        trial(
            "Tail pop on line with 16 segments, as the last particle slides and as it is dropped. It holds if dropping pops by over 0.05 widths, and sliding leaves under a tenth of that.",
            "ronimo segments=16",
        )?,
        trial(
            "A particle on every frame, so that the tail moves on by one each frame and has no pop to remove.",
            "ronimo segments=64 lifetime=0.99",
        )?,
    ])
}

pub(super) fn longer_interval(rig: &Rig) -> Result<[Trial; 2], Error> {
    const INTERVALS: [u32; 3] = [1, 2, 4];
    let trial = |experiment: &str, tape: &str| -> Result<Trial, Error> {
        let setups = INTERVALS.map(|frames| {
            format!("homeworld homeworld.clock=frames segments=20 width=0.5 homeworld.interval={frames}")
        });
        let lengths = each(setups.each_ref(), |setup| rig.on(tape)?.with(setup)?.final_length())?;
        let floor = Metric::Roughness.floor().unwrap_or_default();
        let angles = each(setups.each_ref(), |setup| {
            Ok(rig.on(tape)?.with(setup)?.metric(Metric::Roughness)?.max(floor))
        })?;
        let named = |name: &'static str, unit: &'static str| {
            INTERVALS.map(|frames| format!("{name} at interval {frames}, {unit}"))
        };
        let figures = named("length", "widths")
            .into_iter()
            .zip(lengths)
            .chain(named("roughness", "degrees").into_iter().zip(angles));
        Ok(Trial::new(experiment, grows(&lengths, 1.1) && grows(&angles, 1.1), figures))
    };
    Ok([
        trial(
            "20 segments on circle, shifted every 1, 2 and 4 frames. It holds if length and roughness each grow by over a tenth at each step.",
            "circle",
        )?,
        trial("On line, which has no bend to be rough in.", "line")?,
    ])
}
