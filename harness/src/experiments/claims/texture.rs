//! Claims about flicker.

use rayon::prelude::*;
use trailbench_algorithms::Mapping;

use super::cases::{UNSMOOTHED, each};
use crate::experiments::rig::Rig;
use crate::metrics::Metric;
use crate::results::{Breakdown, Trial};
use crate::support::Error;
use crate::support::statistics::geometric_mean;
use crate::tape::BuiltinTape;

/// Flicker of ten times the floor, in texels, is taken to be there.
const NOTICED: f64 = 0.1;
const FLOOR: f64 = Metric::Flicker.floor().unwrap();
const ANCHORS: [&str; 3] = ["even", "head", "world"];

pub(super) fn ends_flicker(rig: &Rig) -> Result<[Trial; 2], Error> {
    const BENT: [&str; 7] =
        ["circle", "platformer", "sword", "dogfight", "stop-and-go", "zigzag", "teleport"];
    let trial = |experiment: &str, tapes: &[&str]| -> Result<Trial, Error> {
        let flickers = |tape: &&str| {
            each(["", "pacing=dropped", "mapping=age"], |setup| {
                rig.on(tape)?.with(&format!("{UNSMOOTHED} {setup}"))?.metric(Metric::Flicker)
            })
        };
        let rows: Vec<[f64; 3]> = tapes.iter().map(flickers).collect::<Result<_, _>>()?;
        let [even, dropped, by_age] = [0, 1, 2]
            .map(|column| geometric_mean(rows.iter().map(|row| row[column]), FLOOR).unwrap_or(f64::NAN));
        let worse =
            rows.iter().filter(|[even, dropped, _]| dropped > even).count() as f64 / rows.len() as f64;
        let figures = [
            ("flicker, texels", even),
            ("under age, texels", by_age),
            ("with dropped frames, texels", dropped),
            ("share of tapes on which those add to it", worse),
        ];
        let rows =
            tapes.iter().zip(rows).map(|(tape, row)| (tape.to_string(), row.map(Some).into())).collect();
        let columns = ["steady", "dropped", "under age"].map(str::to_owned).into();
        let breakdown = Some(Breakdown { title: "Flicker, texels", columns, rows });
        Ok(Trial { breakdown, ..Trial::new(experiment, even > 2.0 * by_age && worse > 0.5, figures) })
    };
    Ok([
        trial(
            "Unsmoothed ronimo on seven tapes that bend. It holds if mean flicker is over twice that under the age mapping, which does not depend on the end segments' lengths, and if dropped frames add to it on most tapes.",
            &BENT,
        )?,
        trial("On line, where the end segments cut no corner.", &["line"])?,
    ])
}

/// For one tape and mapping: the flicker of `homeworld`, of `ronimo` and of each anchor.
struct Case {
    name: String,
    flickers: [Option<f64>; 5],
}

pub(super) fn resampling_cures(rig: &Rig) -> Result<[Trial; 2], Error> {
    // No particles keep within bounds through a server's correction.
    let tapes = BuiltinTape::ALL.iter().map(|tape| tape.name).filter(|name| *name != "server-lag");
    let pairs: Vec<(&str, &Mapping)> =
        Mapping::ALL.iter().flat_map(|mapping| tapes.clone().map(move |tape| (tape, mapping))).collect();
    let measure = |&(tape, mapping): &(&str, &Mapping)| -> Result<Case, Error> {
        let [even, head, world] = ANCHORS.map(|anchor| format!("resampled resampled.anchor={anchor}"));
        let flickers = each(["homeworld", "ronimo", &even, &head, &world], |setup| {
            // The control needs only the mapping that Homeworld has.
            if setup == "homeworld" && *mapping != Mapping::Age {
                return Ok(None);
            }
            let metrics = rig.on(tape)?.with(&format!("{setup} mapping={}", mapping.name()))?.metrics()?;
            Ok(metrics.get(Metric::Flicker).filter(|_| metrics.breaches().next().is_none()))
        })?;
        Ok(Case { name: format!("{}, {tape}", mapping.name()), flickers })
    };
    let cases: Vec<Case> = pairs.par_iter().map(measure).collect::<Result<_, _>>()?;

    let trial = |experiment: &str, rival: usize| {
        let mut figures = Vec::new();
        let mut holds = false;
        for (index, anchor) in ANCHORS.iter().enumerate() {
            let ratio = |case: &Case| {
                Some(
                    case.flickers[2 + index]?.max(FLOOR)
                        / case.flickers[rival].filter(|flicker| *flicker > NOTICED)?,
                )
            };
            let ratios: Vec<f64> = cases.iter().filter_map(ratio).collect();
            let cured = ratios.iter().filter(|ratio| **ratio <= 0.5).count() as f64 / ratios.len() as f64;
            let mean = geometric_mean(ratios.iter().copied(), 0.0).unwrap_or(f64::NAN);
            figures.extend([
                (format!("{anchor}: flicker after ÷ before"), mean),
                (format!("{anchor}: share of cases cured"), cured),
            ]);
            holds |= cured > 0.5;
        }
        Trial::new(experiment, holds, figures)
    };
    let columns = ["ronimo"].into_iter().chain(ANCHORS).map(str::to_owned).collect();
    let rows = cases.iter().map(|case| (case.name.clone(), case.flickers[1..].to_vec())).collect();
    let experiment = "Each anchor of resampled against ronimo, on eight tapes under four mappings. A case counts if ronimo flickers by over 0.1 texels there, and is cured if that is halved. It holds if any anchor cures most cases.";
    Ok([
        Trial {
            breakdown: Some(Breakdown { title: "Flicker, texels", columns, rows }),
            ..trial(experiment, 1)
        },
        trial("Against homeworld under the age mapping, whose UVs are not compensated.", 0),
    ])
}
