//! The scorer's readings over the last few frames alone, for showing beside a moving trail.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use super::scorer::StationReading;
use super::statistics::Mean;
use super::{IdealTrail, Scorer};
use crate::mesh::Triangles;

/// At high frame rates the window is cut to this many frames, so that scrubbing stays quick.
const MAX_FRAMES: usize = 120;
/// Jitter needs the two frames before the one that it is read on.
const LEAD_IN: usize = 2;

/// A trail's figures over the last half second, and at most 120 frames.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LiveFigures {
    /// [`Metric::Flicker`](crate::Metric::Flicker), where it can be measured.
    pub flicker: Option<f64>,
    /// For each place with probes: its fraction of the mesh's length from the head, and its flicker.
    pub flicker_along: Vec<(f64, f64)>,
}

pub(crate) struct LiveScorer {
    scorer: Scorer,
    next_frame: usize,
    /// Each frame's readings, the latest first.
    recent: VecDeque<Vec<StationReading>>,
}

impl LiveScorer {
    /// In seconds.
    pub(crate) const WINDOW: f64 = 0.5;

    /// The frames to add for a reading of those after `window.start`, up to `window.end`.
    pub(crate) fn frames_wanted(window: Range<usize>) -> Range<usize> {
        let end = window.end + 1;
        end.saturating_sub(window.len().clamp(1, MAX_FRAMES) + LEAD_IN)..end
    }

    pub(crate) fn new(trail: IdealTrail, first_frame: usize) -> Self {
        let scorer = Scorer::following(trail).of_probes_alone();
        Self { scorer, next_frame: first_frame, recent: VecDeque::new() }
    }

    pub(crate) fn next_frame(&self) -> usize {
        self.next_frame
    }

    pub(crate) fn add(&mut self, time: f64, triangles: &Triangles) {
        self.scorer.add(time, triangles);
        self.recent.truncate(MAX_FRAMES - 1);
        self.recent.push_front(self.scorer.readings.clone());
        self.next_frame += 1;
    }

    /// The figures of these frames, less their lead-in. The last of them must be the last added.
    pub(crate) fn read(&self, frames: Range<usize>) -> LiveFigures {
        let mut flicker = Mean::default();
        let mut by_station: BTreeMap<u64, Mean> = BTreeMap::new();
        for reading in self.recent.iter().take(frames.len().saturating_sub(LEAD_IN)).flatten() {
            flicker.merge(reading.flicker);
            by_station.entry(reading.station).or_default().merge(reading.flicker);
        }
        let length = self.scorer.centreline_length;
        let along = |reading: &StationReading| {
            Some((reading.distance_from_head / length, by_station.get(&reading.station)?.root()?))
        };
        let flicker_along = self.scorer.readings.iter().filter(|_| length > 0.0).filter_map(along).collect();
        LiveFigures { flicker: flicker.root(), flicker_along }
    }
}
