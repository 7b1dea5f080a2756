//! Pictures of the measured meshes, made without a GPU.

mod canvas;
mod portrait;
mod reel;

use std::ops::Range;

use trailbench_algorithms::glam::DVec2;
use trailbench_harness::{Clock, Pacing, Player, Replay, Run, Study};

use crate::failure::Failure;
use crate::standings::{Condition, Standings};
pub(crate) use portrait::Portrait;
pub(crate) use reel::Reel;

/// Pictures are of the first so many, which keeps the page small whatever the study.
const MOST_CONTENDERS: usize = 16;
const MOST_TAPES: usize = 12;

pub(crate) struct Pictures {
    pub labels: Vec<String>,
    pub reels: Vec<Reel>,
    pub portraits: Vec<Portrait>,
    /// Whether any contender or tape is left out.
    pub is_partial: bool,
}

impl Pictures {
    pub(crate) fn new(standings: &Standings, study: &Study) -> Result<Self, Failure> {
        let contenders = 0..standings.algorithms().len().min(MOST_CONTENDERS);
        let tapes = 0..standings.results.tapes.len().min(MOST_TAPES);
        let studio = Studio { standings, study };
        let portraits = contenders.clone().filter_map(|who| Portrait::new(&studio, who).transpose());
        Ok(Self {
            labels: contenders.clone().map(|who| standings.label(who).to_owned()).collect(),
            reels: tapes
                .clone()
                .map(|tape| Reel::new(&studio, contenders.clone(), tape, tapes.len()))
                .collect::<Result<_, _>>()?,
            portraits: portraits.collect::<Result<_, _>>()?,
            is_partial: contenders != standings.algorithms() || tapes != standings.all_tapes(),
        })
    }
}

/// Plays the baseline runs again.
struct Studio<'a> {
    standings: &'a Standings<'a>,
    study: &'a Study,
}

impl Studio<'_> {
    fn player(&self, who: usize, tape: usize) -> Result<Player, Failure> {
        let (study, tape) = (self.study, &self.standings.results.loaded_tapes[tape]);
        let contender = &study.contenders[who];
        let clock = Clock::new(study.fps, Pacing::Steady, study.seed)?;
        Ok(Replay::new(tape, &contender.algorithm, &study.settings_of(contender), clock)?.player())
    }

    fn run(&self, who: usize, tape: usize) -> Option<&Run> {
        self.standings.run(who, tape, Condition::Baseline)
    }
}

/// Up to `count` frames with this time as near to their middle as the tape allows.
fn frames_around(player: &Player, time: f64, count: usize) -> Range<usize> {
    let end = (player.frame_at(time) + count.div_ceil(2)).max(count).min(player.times().len());
    end.saturating_sub(count)..end
}

/// The box round the longest piece of the true path. One round all would be mostly a teleport's gap.
fn subject(player: &Player) -> Option<[DVec2; 2]> {
    // An emitter at rest has no path, but may still have a flame or a flag.
    let mesh = || player.flat_mesh().vertices.iter().map(|vertex| vertex.place).collect();
    bounds(player.flat_path().into_iter().max_by_key(Vec::len).unwrap_or_else(mesh))
}

/// The corners of the box round these points, if there is one.
fn bounds(points: impl IntoIterator<Item = DVec2>) -> Option<[DVec2; 2]> {
    let corners = points.into_iter().filter(|point| point.is_finite()).map(|point| [point; 2]);
    corners.reduce(|[low, high], [point, _]| [low.min(point), high.max(point)])
}
