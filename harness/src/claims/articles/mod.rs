//! The articles' claims, each put to one experiment.
//!
//! An experiment is a function, and its verdict is a rule on its figures. Its control is the same
//! function and rule on a case that should come out the other way.

mod cases;
mod geometry;
mod sampling;
mod smoothing;
mod spline;
mod texture;

use rayon::prelude::*;

use super::rig::Rig;
use crate::claims::{Claim, Trial};
use crate::support::Error;

const SMOOTHING: &str = "Ronimo Games, “A simple way to smooth angular trails”";
const PARTICLES: &str = "Ronimo Games, “Creating crisper special effects with trails”";
const HOMEWORLD: &str = "BlitzCoder's tutorial on Homeworld's trails";
const EVE: &str = "CCP Mankiller, “Re-inventing the trails”";

/// An experiment, and then its control.
type Experiment = fn(&Rig) -> Result<[Trial; 2], Error>;

const CLAIMS: [(&str, &str, Experiment); 11] = [
    (
        "Smoothing leaves a straight trail alone, and keeps the head on the emitter.",
        SMOOTHING,
        smoothing::leaves_alone,
    ),
    ("Smoothing is stronger with fewer segments.", SMOOTHING, smoothing::stronger_with_fewer),
    (
        "Strong and short smoothing is steadier than weak and long, at equal roundness.",
        SMOOTHING,
        smoothing::short_is_steadier,
    ),
    (
        "The cap of 60 segments a second narrows the difference between frame rates.",
        PARTICLES,
        sampling::cap_narrows,
    ),
    (
        "The moving end segments, and dropped frames, make the texture flicker although UVs are compensated.",
        PARTICLES,
        texture::ends_flicker,
    ),
    ("Polygons at equal distances cure that flicker.", PARTICLES, texture::resampling_cures),
    ("The sliding last segment removes the pop at the tail.", PARTICLES, sampling::sliding_removes_pop),
    ("A longer Homeworld interval gives a longer, rougher trail.", HOMEWORLD, sampling::longer_interval),
    (
        "A spline needs far fewer stored points, and far fewer uploaded bytes, for the same error.",
        EVE,
        spline::needs_less,
    ),
    (
        "Offsets from the ship keep the trail's shape through a server correction; a faster ship has a longer trail.",
        EVE,
        spline::offsets_keep_shape,
    ),
    ("Flat geometry thins out or vanishes from some directions.", EVE, geometry::flat_vanishes),
];

/// Runs every experiment, on the built-in algorithms and on tapes made from `seed`.
pub fn test_claims(seed: u64) -> Result<Vec<Claim>, Error> {
    let rig = Rig::new(seed)?;
    let test = |&(claim, source, experiment): &(&'static str, &'static str, Experiment)| {
        let [trial, control] = experiment(&rig)?;
        Ok(Claim { claim: claim.to_owned(), source: source.to_owned(), trial, control })
    };
    CLAIMS.par_iter().map(test).collect()
}
