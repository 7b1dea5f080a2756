//! When a motion emits, where the file does not say: in windows that are given, or while it swings.

use glam::{DVec3, Quat};
use trailbench_algorithms::{Facing, Settings};

use super::{Events, Row, Rows, SAME_TIME, Tape};
use crate::support::Error;

/// A swing rises to the first share of the top speed, and lasts while it keeps the second.
const PEAK: f64 = 0.6;
const EDGE: f64 = 0.25;
/// In blade lengths a second: what is slower is no swing.
const MIN_SPEED: f64 = 2.0;
/// Speed is taken over twice so many seconds, and a shorter lull than the second does not end a swing.
const SMOOTHING: f64 = 1.0 / 120.0;
const LULL: f64 = 0.02;
/// A stab's tip goes along the blade for more than this share of its way. In no particular direction, it has 0.5 to 0.64.
const STAB: f64 = 0.8;

impl Rows {
    /// The windows, in seconds from the first row, in which a point at `tip` in the emitter's axes is fast.
    pub(crate) fn swings(&self, tip: DVec3) -> Vec<[f64; 2]> {
        let samples = self.samples();
        let length = self.iter().map(|row| row.offset_of(tip).length()).fold(0.0, f64::max);
        let mut travel = vec![0.0];
        for (before, row) in self.iter().zip(self.iter().skip(1)) {
            let step = (row.position + row.offset_of(tip)).distance(before.position + before.offset_of(tip));
            travel.push(travel[travel.len() - 1] + if row.events.has(Events::JUMPS) { 0.0 } else { step });
        }
        let speed = |end: usize| {
            let from = samples.partition_point(|own| own.time < samples[end].time - SMOOTHING).min(end - 1);
            let to =
                samples.partition_point(|own| own.time < samples[end - 1].time + SMOOTHING).max(end + 1) - 1;
            (travel[to] - travel[from]) / (samples[to].time - samples[from].time)
        };
        let speeds: Vec<f64> = (1..samples.len()).map(speed).collect();
        let mut sorted = speeds.clone();
        sorted.sort_by(f64::total_cmp);
        // A glitch in a long take does not set the top speed.
        let top = sorted.get(sorted.len() * 99 / 100).copied().unwrap_or_default();
        let mut swings: Vec<([f64; 2], f64)> = Vec::new();
        for (step, speed) in speeds.into_iter().enumerate().filter(|(_, speed)| *speed > EDGE * top) {
            let [from, to] = [step, step + 1].map(|end| samples[end].time - samples[0].time);
            match swings.last_mut().filter(|([_, end], _)| from - end < LULL) {
                Some(([_, end], peak)) => (*end, *peak) = (to, peak.max(speed)),
                None => swings.push(([from, to], speed)),
            }
        }
        swings
            .into_iter()
            .filter(|(_, peak)| *peak >= (PEAK * top).max(MIN_SPEED * length))
            .map(|(own, _)| own)
            .collect()
    }

    /// The rows with a `start` and a `stop` for each window, which rise and do not touch. A row is added at each end.
    pub(crate) fn emitting_in(&self, windows: &[[f64; 2]]) -> Self {
        let mut rows = self.iter();
        let Some(mut before) = rows.next() else { return Self::default() };
        let ends: Vec<f64> = windows.as_flattened().iter().map(|end| before.time + end).collect();
        let mut passed = ends.partition_point(|end| *end <= before.time + SAME_TIME);
        let (mut all, mut emits) = (Self::default(), true);
        let mut push = |row: Row, passed: usize| {
            let event = match (std::mem::replace(&mut emits, passed % 2 == 1), passed % 2 == 1) {
                (true, false) => Events::STOP,
                (false, true) => Events::START,
                _ => Events::NONE,
            };
            all.push(Row { events: row.events.with(event), ..row });
        };
        push(before, passed);
        for row in rows {
            while let Some(&time) = ends.get(passed).filter(|end| **end < row.time - SAME_TIME) {
                let t = (time - before.time) / (row.time - before.time);
                let turns = before
                    .orientation
                    .zip(row.orientation)
                    .map(|(from, to)| [from, to].map(Quat::from_array));
                let orientation =
                    turns.map(|[from, to]| from.normalize().slerp(to.normalize(), t as f32).into());
                if time > before.time + SAME_TIME && !row.events.has(Events::JUMPS) {
                    let position = before.position.lerp(row.position, t);
                    push(Row { time, position, orientation, camera: None, ..row }, passed);
                }
                passed += 1;
            }
            push(row, passed);
            before = row;
        }
        all.repeats = self.repeats;
        all
    }
}

impl Tape {
    /// If these settings' blade mostly moves along itself while it emits: for what share of its tip's way.
    pub(crate) fn stab_share(&self, given: &Settings) -> Result<Option<f64>, Error> {
        let mut settings = self.stage.settings.clone();
        settings.overlay(given);
        self.scale_blade(&mut settings)?;
        if settings.facing() != Facing::Blade || self.orientations.is_empty() {
            return Ok(None);
        }
        let (mut along, mut way) = (0.0, 0.0);
        for [from, to] in self.knots.array_windows().filter(|[_, to]| to.draws()) {
            let [[_, tip_before], [base, tip]] = [from, to].map(|knot| {
                settings.blade().map(|end| knot.settled + self.offset_of(end.as_dvec3(), &self.at(knot.time)))
            });
            along += (tip - tip_before).dot((tip - base).normalize_or_zero()).abs();
            way += tip.distance(tip_before);
        }
        Ok(Some(along / way).filter(|share| *share > STAB))
    }
}
