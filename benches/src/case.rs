//! What is timed: who, on which fleet, and which part of the frame.

use std::fmt;

use itertools::Itertools;
use strum::IntoStaticStr;
use trailbench_algorithms::{Algorithm, Error, Registry, Settings};

use crate::motion::{Course, FPS, WIDTH};

/// The fleet that the targets are stated for.
pub(crate) const HEADLINE: Size = Size { trails: 10_000, segments: 32, threads: 1 };
pub(crate) const SEGMENT_SWEEP_TRAILS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub(crate) struct Size {
    pub trails: usize,
    pub segments: usize,
    pub threads: usize,
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}{}", self.trails, self.segments, if self.threads > 1 { "-two-threads" } else { "" })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Part {
    Frame,
    Update,
    Mesh,
}

#[derive(Clone, Copy, Debug, PartialEq, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Approach {
    /// With its defaults, meshed on the CPU.
    Plain,
    /// With `homeworld.storage=ring`.
    Ring,
    /// Writing only what has changed: on the gentle path, on the one with corners, and as a blade.
    Streamed,
    StreamedRound,
    StreamedBlade,
    /// With a width that falls to a tenth at the tail. At nothing, lyon gives NaN.
    Tapered,
    /// As a blade that lies across the path.
    Blade,
    /// On a path with corners.
    Round,
    /// On a path that stops, turns sharply and teleports.
    Rough,
    /// In place of its mesh, a copy of as many bytes.
    Floor,
    /// In place of its mesh, lyon's stroke of its polylines.
    Lyon,
    /// The same, tapered.
    TaperedLyon,
}

impl Approach {
    pub(crate) fn course(self) -> Course {
        match self {
            Self::Round | Self::StreamedRound => Course::Corners,
            Self::Rough => Course::Rough,
            _ => Course::Gentle,
        }
    }

    pub(crate) fn is_streamed(self) -> bool {
        matches!(self, Self::Streamed | Self::StreamedRound | Self::StreamedBlade)
    }

    pub(crate) fn is_tapered(self) -> bool {
        matches!(self, Self::Tapered | Self::TaperedLyon)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Contender {
    pub algorithm: Algorithm,
    pub approach: Approach,
}

impl Contender {
    pub(crate) fn name(&self) -> &'static str {
        match self.approach {
            Approach::Floor => "floor",
            Approach::Lyon | Approach::TaperedLyon => "lyon",
            _ => self.algorithm.description().name,
        }
    }

    pub(crate) fn variant(&self) -> Option<&'static str> {
        match self.approach {
            Approach::Plain | Approach::Floor | Approach::Lyon => None,
            Approach::TaperedLyon => Some("tapered"),
            other => Some(other.into()),
        }
    }

    pub(crate) fn label(&self) -> String {
        [Some(self.name()), self.variant()].into_iter().flatten().join("-")
    }
}

impl fmt::Debug for Contender {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.label())
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Case {
    pub contender: Contender,
    pub size: Size,
    pub part: Part,
}

impl Case {
    /// Those of one size follow each other, so that a ratio is between timings seconds apart.
    pub(crate) fn all(registry: &Registry) -> Vec<Self> {
        let mut contenders = Vec::new();
        for &algorithm in registry.algorithms() {
            use Approach::*;
            let approaches: &[Approach] = match algorithm.description().name {
                // Its trails are always full, so the peers take theirs from it.
                "homeworld" => &[Lyon, TaperedLyon, Floor, Plain, Ring, Streamed, Tapered, Rough],
                "steady" => &[Plain, Streamed, StreamedRound, StreamedBlade, Tapered, Blade, Round, Rough],
                _ => &[Plain, Streamed, Rough],
            };
            contenders.extend(approaches.iter().map(|&approach| Contender { algorithm, approach }));
        }
        let budgets = [8, 16, 32, 64, 128, 256].map(|segments| Size {
            trails: SEGMENT_SWEEP_TRAILS,
            segments,
            ..HEADLINE
        });
        let fleets = [1, 100, 100_000, HEADLINE.trails].map(|trails| Size { trails, ..HEADLINE });
        let sizes = budgets.into_iter().chain(fleets).chain([Size { threads: 2, ..HEADLINE }]);
        let whole = sizes.map(|size| (size, Part::Frame));
        let conditions = whole.chain([(HEADLINE, Part::Update), (HEADLINE, Part::Mesh)]);
        let cases = conditions.cartesian_product(contenders).map(|((size, part), contender)| Self {
            contender,
            size,
            part,
        });
        let applies = |case: &Self| match case.contender.approach {
            Approach::Floor => case.part == Part::Frame,
            Approach::Lyon => case.part == Part::Frame && case.size.threads == 1,
            Approach::Streamed => case.size.threads == 1,
            Approach::StreamedBlade => case.size.threads == 1 && case.size.trails >= SEGMENT_SWEEP_TRAILS,
            Approach::TaperedLyon => case.part == Part::Frame && case.size == HEADLINE,
            Approach::Plain | Approach::Ring => true,
            _ => case.size == HEADLINE,
        };
        cases.filter(applies).collect()
    }

    /// The lifetime grows with the budget, so that each algorithm lays a point every second frame
    /// and fills it. One that has a segment for each frame gets a lifetime of as many frames.
    pub(crate) fn settings(&self) -> Result<Settings, Error> {
        let mut settings = Settings::default();
        settings.set(&Settings::SEGMENTS, self.size.segments)?;
        let frames = match self.contender.algorithm.description().has_segment_per_frame {
            true => self.size.segments,
            false => 2 * (self.size.segments - 1),
        };
        settings.set(&Settings::LIFETIME, frames as f64 / f64::from(FPS))?;
        settings.set(&Settings::WIDTH, WIDTH)?;
        settings.set(&Settings::FACING, "camera")?;
        settings.set(&Settings::COLOUR_CURVE, "ffc060ff,ff400000")?;
        let (key, value) = match self.contender.approach {
            // An array's shift would take longer than all the rest of a streamed frame.
            Approach::Ring | Approach::Streamed => ("homeworld.storage", "ring"),
            Approach::Tapered | Approach::TaperedLyon => ("width_curve", "1,0.1"),
            Approach::Blade | Approach::StreamedBlade => ("facing", "blade"),
            _ => return Ok(settings),
        };
        settings.set(Registry::builtin().setting(key)?, value)?;
        if key == "facing" {
            settings.set(&Settings::BLADE_BASE, format!("0,{},0", -WIDTH / 2.0))?;
        }
        Ok(settings)
    }
}
