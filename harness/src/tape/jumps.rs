//! Jumps that no event marks, such as a respawn, a screen wrap or a first row at the origin.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{Events, Reading, Row, Rows, width_for};
use crate::support::number_format::figure;

/// A step is held against so many to either side of it. Steps at rest do not count.
const NEIGHBOURS: usize = 8;
const MIN_NEIGHBOURS: usize = 4;
/// How many times as long and as fast as those it must be. A gap in a log is only long, and a late timestamp only fast.
const LONGER: f64 = 8.0;
const FASTER: f64 = 4.0;

/// What a jump that no event marks is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Jumps {
    /// A teleport, or a stray row.
    #[default]
    Break,
    /// Motion, which the trail is drawn across.
    Draw,
}

impl Rows {
    /// The rows on which they end.
    fn sudden_steps(&self) -> Vec<usize> {
        let samples = self.samples();
        let length =
            |end: &u32| samples[*end as usize].position.distance(samples[*end as usize - 1].position);
        let speed = |end: &u32| length(end) / (samples[*end as usize].time - samples[*end as usize - 1].time);
        let is_unmarked = |end: &u32| !samples[*end as usize].events.has(Events::JUMPS);
        let moving: Vec<u32> =
            (1..samples.len() as u32).filter(|end| is_unmarked(end) && length(end) > 0.0).collect();
        let is_sudden = |(place, end): &(usize, &u32)| {
            let near = &moving[place.saturating_sub(NEIGHBOURS)..moving.len().min(place + NEIGHBOURS + 1)];
            let bounds = [length(end) / LONGER, speed(end) / FASTER];
            // Besides itself one more may be as large, since a stray row has a step there and a step back.
            let mut alike = near.iter().filter(|other| length(other) > bounds[0] || speed(other) > bounds[1]);
            near.len() > MIN_NEIGHBOURS && alike.nth(2).is_none()
        };
        moving.iter().enumerate().filter(is_sudden).map(|(_, end)| *end as usize).collect()
    }

    fn step_to(&self, end: usize) -> f64 {
        self.samples()[end].position.distance(self.samples()[end - 1].position)
    }

    /// The trail's auto width, if these steps are not drawn.
    fn width_without(&self, jumps: &[usize]) -> f64 {
        let samples = self.samples();
        let is_jump =
            |end: usize| samples[end].events.has(Events::JUMPS) || jumps.binary_search(&end).is_ok();
        let drawn = |end: usize| if is_jump(end) { 0.0 } else { self.step_to(end) };
        let (mut start, mut second, mut longest) = (0, 0.0, 0.0_f64);
        for end in 1..samples.len() {
            second += drawn(end);
            while start + 1 < end && samples[end].time - samples[start].time > 1.0 {
                start += 1;
                second -= drawn(start);
            }
            longest = longest.max(second);
        }
        width_for(longest, DVec3::INFINITY)
    }

    /// Makes a teleport of each sudden step that is longer than a trail is wide. Rows at the origin before the first
    /// are dropped, and so is a row that is jumped to and straight back from.
    pub(crate) fn without_jumps(self, reading: &mut Reading) -> Self {
        let mut jumps = self.sudden_steps();
        let width = if jumps.is_empty() { 0.0 } else { self.width_without(&jumps) };
        jumps.retain(|end| self.step_to(*end) > width);
        let (Some(&first), samples) = (jumps.first(), self.samples()) else { return self };
        let is_unset = samples[..first].iter().all(|sample| sample.position == DVec3::ZERO);
        let is_jump = |end: usize| jumps.binary_search(&end).is_ok();
        let is_stray = |row: usize| match row < first {
            true => is_unset,
            false => {
                is_jump(row)
                    && is_jump(row + 1)
                    && FASTER * samples[row - 1].position.distance(samples[row + 1].position)
                        < self.step_to(row)
            }
        };
        let place = match samples[first].line {
            0 => format!("at {:.3} s", samples[first].time - samples[0].time),
            line => format!("in line {line}"),
        };
        let more =
            if jumps.len() > 1 { format!(", the first of {} jumps", jumps.len()) } else { String::new() };
        let how =
            if is_unset || is_stray(first) { "The stray row is dropped" } else { "The trail breaks there" };
        reading.warn(format!(
            "{place} the emitter jumps by {} with no event{more}. {how}; if it is motion, give --jumps draw",
            figure(self.step_to(first))
        ));
        let marked = |(index, row): (usize, Row)| {
            let breaks = is_jump(index) && !is_stray(index - 1);
            Row { events: row.events.with(if breaks { Events::TELEPORT } else { Events::NONE }), ..row }
        };
        let mut kept: Self =
            self.iter().enumerate().filter(|(index, _)| !is_stray(*index)).map(marked).collect();
        kept.repeats = self.repeats;
        kept
    }
}
