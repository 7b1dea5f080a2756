//! A trail's own time, where a tape has a `time_scale`. The tape is then kept in that, and only its frames in the game's.

use std::sync::Arc;

use super::{Events, Row, Rows};

/// The game's time and the trail's at each row, from the first.
#[derive(Clone, Debug)]
pub(crate) struct OwnTime(Arc<[[f64; 2]]>);

impl OwnTime {
    /// The rows at the trail's times. What happens while that stands still is left to the next row.
    pub(crate) fn of(rows: Rows) -> (Rows, Option<Self>) {
        let (Some(first), true) = (rows.iter().next(), rows.iter().any(|row| row.time_scale.is_some()))
        else {
            return (rows, None);
        };
        let mut times = vec![[0.0; 2]];
        let mut own_rows = Rows::from(vec![first]);
        let mut waiting = Events::NONE;
        for row in rows.iter().skip(1) {
            let ([before, own_before], now) = (times[times.len() - 1], row.time - first.time);
            let own = own_before + (now - before) * row.time_scale.unwrap_or(1.0);
            times.push([now, own]);
            waiting = waiting.with(row.events);
            if own > own_before {
                own_rows.push(Row { time: first.time + own, events: std::mem::take(&mut waiting), ..row });
            }
        }
        own_rows.repeats += rows.repeats;
        (own_rows, Some(Self(times.into())))
    }

    /// Past the last row, time runs at its usual rate.
    pub(super) fn at(&self, time: f64) -> f64 {
        let next = self.0.partition_point(|[game, _]| *game <= time + super::SAME_TIME).max(1);
        let [start, own] = self.0[next - 1];
        let rate = self.0.get(next).map_or(1.0, |[end, own_end]| (own_end - own) / (end - start));
        own + if time - start > super::SAME_TIME { (time - start) * rate } else { 0.0 }
    }
}
