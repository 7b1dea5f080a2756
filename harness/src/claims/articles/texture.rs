//! Claims about flicker.

use rayon::prelude::*;
use trailbench_algorithms::Mapping;

use super::cases::{UNSMOOTHED, each};
use crate::claims::rig::Rig;
use crate::claims::{Breakdown, Trial};
use crate::metrics::Metric;
use crate::support::Error;
use crate::support::statistics::{geometric_mean, mean};
use crate::tape::BuiltinTape;

/// Flicker of this many pixels, which is a tenth of a texel on a default trail, is taken to be there.
const NOTICED_PX: f64 = 0.3;
const HOMEWORLD: &str = "homeworld homeworld.clock=frames";
const PACINGS: [&str; 2] = ["even", "dropped"];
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
        let breakdown = Some(Breakdown { title: "Flicker, texels".into(), columns, rows });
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

/// For one tape, mapping and pacing: the flicker of `homeworld`, of `ronimo` and of each anchor.
struct Case {
    name: String,
    pacing: &'static str,
    flickers: [Option<f64>; 5],
}

pub(super) fn resampling_cures(rig: &Rig) -> Result<[Trial; 2], Error> {
    // No particles keep within bounds through a server's correction.
    let tapes = BuiltinTape::ALL.iter().map(|tape| tape.name).filter(|name| *name != "server-lag");
    let pairs = Mapping::ALL.iter().flat_map(|mapping| tapes.clone().map(move |tape| (tape, *mapping)));
    let conditions: Vec<_> =
        PACINGS.iter().flat_map(|pacing| pairs.clone().map(move |pair| (*pacing, pair))).collect();
    let measure = |&(pacing, (tape, mapping)): &(&'static str, (&str, Mapping))| -> Result<Case, Error> {
        let [even, head, world] = ANCHORS.map(|anchor| format!("resampled resampled.anchor={anchor}"));
        let flickers = each([HOMEWORLD, "ronimo", &even, &head, &world], |setup| {
            // The control needs only the mapping that Homeworld has.
            if setup == HOMEWORLD && mapping != Mapping::Age {
                return Ok(None);
            }
            let metrics = rig
                .on(tape)?
                .with(&format!("{setup} mapping={} pacing={pacing}", mapping.name()))?
                .metrics()?;
            Ok(metrics.get(Metric::FlickerPx).filter(|_| metrics.breaches().next().is_none()))
        })?;
        Ok(Case { name: format!("{}, {tape}, {pacing}", mapping.name()), pacing, flickers })
    };
    let cases: Vec<Case> = conditions.par_iter().map(measure).collect::<Result<_, _>>()?;

    let trial = |experiment: &str, (name, rival): (&str, usize)| {
        let mut figures = Vec::new();
        let mut holds = false;
        let worst = |column: usize, pacing: &str| {
            let paced = cases.iter().filter(|case| case.pacing == pacing);
            paced.filter_map(|case| case.flickers[column]).fold(f64::NAN, f64::max)
        };
        figures.extend(
            PACINGS.map(|pacing| (format!("{name}: worst with {pacing} frames, px"), worst(rival, pacing))),
        );
        for (column, anchor) in (2..).zip(ANCHORS) {
            let ratio = |case: &Case| {
                let before = case.flickers[rival].filter(|flicker| *flicker > NOTICED_PX)?;
                Some(case.flickers[column]?.max(Metric::FlickerPx.floor()?) / before)
            };
            let cured = |pacings: &[&str]| {
                let ratios = cases.iter().filter(|case| pacings.contains(&case.pacing)).filter_map(ratio);
                mean(ratios.map(|ratio| f64::from(ratio <= 0.5))).unwrap_or(f64::NAN)
            };
            let change = geometric_mean(cases.iter().filter_map(ratio), 0.0).unwrap_or(f64::NAN);
            figures.extend(
                PACINGS.map(|pacing| {
                    (format!("{anchor}: worst with {pacing} frames, px"), worst(column, pacing))
                }),
            );
            figures.extend([
                (format!("{anchor}: flicker after ÷ before"), change),
                (format!("{anchor}: share of cases cured"), cured(&PACINGS)),
                (format!("{anchor}: share cured with dropped frames"), cured(&["dropped"])),
            ]);
            holds |= PACINGS.iter().any(|pacing| cured(&[pacing]) > 0.5);
        }
        // The article does not say how it would map the texture, so ours cannot refute it.
        Trial {
            verdict: (!holds).then(|| "not reproduced".to_owned()),
            ..Trial::new(experiment, holds, figures)
        }
    };
    let columns = ["ronimo"].into_iter().chain(ANCHORS).map(str::to_owned).collect();
    let rows = cases.iter().map(|case| (case.name.clone(), case.flickers[1..].to_vec())).collect();
    let experiment = "Each anchor of resampled against ronimo, on eight tapes under our four mappings, with even and with dropped frames. A case counts if ronimo flickers by over 0.3 px there, and is cured if that is halved. It holds if any anchor cures most cases under either pacing. If none does, another mapping still might.";
    Ok([
        Trial {
            breakdown: Some(Breakdown { title: "Flicker, px".into(), columns, rows }),
            ..trial(experiment, ("ronimo", 1))
        },
        trial("Against homeworld under the age mapping, whose UVs are not compensated.", ("homeworld", 0)),
    ])
}
