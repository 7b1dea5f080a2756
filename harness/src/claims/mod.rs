//! The articles' claims, each put to one experiment.
//!
//! An experiment is a function, and its verdict is a rule on its figures. Its control is the same
//! function and rule on a case that should come out the other way.

mod geometry;
mod lab;
mod sampling;
mod smoothing;
mod spline;
mod texture;

use rayon::prelude::*;
use serde::{Serialize, Serializer};

use crate::{Error, Results, Run, Tape};
use lab::Lab;

const SMOOTHING: &str = "Ronimo Games, “A simple way to smooth angular trails”";
const PARTICLES: &str = "Ronimo Games, “Creating crisper special effects with trails”";
const HOMEWORLD: &str = "BlitzCoder's tutorial on Homeworld's trails";
const EVE: &str = "CCP Mankiller, “Re-inventing the trails”";

/// An experiment, and then its control.
type Experiment = fn(&Lab) -> Result<[Trial; 2], Error>;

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

/// What an article says, and what an experiment made of it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Claim {
    /// The claim, in this project's words.
    pub claim: &'static str,
    /// The article.
    pub source: &'static str,
    /// The experiment.
    #[serde(flatten)]
    pub trial: Trial,
    /// The same experiment on a case that should come out the other way.
    pub control: Trial,
}

/// One experiment and its verdict.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Trial {
    /// What was done, and the rule for the verdict.
    pub experiment: String,
    /// Each figure's name with its unit, and its value. It serialises as a map.
    #[serde(serialize_with = "as_map")]
    pub figures: Vec<(String, f64)>,
    /// Whether the figures meet the rule.
    pub holds: bool,
    /// The cases that the figures sum up, where there are many.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub breakdown: Option<Breakdown>,
}

/// A table of figures.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Breakdown {
    /// What the values are.
    pub title: &'static str,
    /// A name for each value of a row.
    pub columns: Vec<String>,
    /// A name and the values, which are `None` where a run is not ranked.
    pub rows: Vec<(String, Vec<Option<f64>>)>,
}

impl Trial {
    fn new(
        experiment: &str,
        holds: bool,
        figures: impl IntoIterator<Item = (impl Into<String>, f64)>,
    ) -> Self {
        let figures = figures.into_iter().map(|(name, value)| (name.into(), value)).collect();
        Self { experiment: experiment.to_owned(), figures, holds, breakdown: None }
    }
}

fn as_map<S: Serializer>(figures: &[(String, f64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(figures.iter().map(|(name, value)| (name, value)))
}

/// Runs every experiment, on the built-in algorithms and on tapes made from `seed`.
pub fn test_claims(seed: u64) -> Result<Vec<Claim>, Error> {
    test_in(Lab::new(seed, Vec::new())?)
}

impl Results {
    /// What [`test_claims`] gives, sooner where these results hold its replays.
    pub fn test_claims(&self, seed: u64) -> Result<Vec<Claim>, Error> {
        let is_plain = |tape: &&Tape| {
            tape.stage.recorded.is_none() && tape.reading.choices.get("seed") == Some(&seed.to_string())
        };
        let is_known =
            |run: &&Run| self.loaded_tapes.iter().filter(is_plain).any(|tape| tape.name == run.tape);
        test_in(Lab::new(seed, self.runs.iter().filter(is_known).cloned().collect())?)
    }
}

fn test_in(lab: Lab) -> Result<Vec<Claim>, Error> {
    let test = |&(claim, source, experiment): &(&'static str, &'static str, Experiment)| {
        let [trial, control] = experiment(&lab)?;
        Ok(Claim { claim, source, trial, control })
    };
    CLAIMS.par_iter().map(test).collect()
}
