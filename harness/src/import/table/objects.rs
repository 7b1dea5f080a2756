//! Finds a column that tells objects apart, where their times do not clash.

use std::collections::HashMap;

use glam::DVec3;

use super::Table;
use crate::tape::{Events, Row, Rows};

const MAX_SUSPECTS: usize = 8;
/// So many values may come before any is repeated, and so many are enough to judge by.
const MAX_NEW_VALUES: usize = 2000;
const MAX_VALUES: usize = 50_000;
/// The step from one object to another is this many times a step of either.
const LEAP: f64 = 4.0;

/// A column that no other part of a tape uses.
#[derive(Default)]
pub(super) struct Suspect {
    pub column: usize,
    /// Whether it has a name such as `id`. Any other counts only if it holds words.
    is_named: bool,
    /// Each value's last position, and whether it stayed for only one row there.
    last_seen: HashMap<String, (DVec3, bool)>,
    before: Option<DVec3>,
    value_before: String,
    rows: usize,
    changes: usize,
    /// The sum of the steps at those changes.
    across: f64,
    /// The sum of the steps of one value, and of their squares.
    within: [f64; 2],
}

impl Suspect {
    pub(super) fn all(table: &dyn Table) -> Vec<Self> {
        let columns = table.columns();
        if columns.bodies.len() > 1 {
            return Vec::new();
        }
        let named: Vec<usize> = table.header().possible_tracks().take(MAX_SUSPECTS).collect();
        let others = (0..table.header().cells.len()).filter(|column| !named.contains(column));
        let spare = named
            .iter()
            .copied()
            .chain(others)
            .filter(|column| !columns.is_numeric(*column) && columns.event != Some(*column));
        spare
            .take(MAX_SUSPECTS)
            .map(|column| Self { column, is_named: named.contains(&column), ..Self::default() })
            .collect()
    }

    /// Says whether it is still a suspect.
    pub(super) fn add(&mut self, value: &str, row: &Row) -> bool {
        if self.last_seen.len() == MAX_VALUES {
            return true;
        }
        let is_same = self.before.is_some() && value == self.value_before;
        // A jump that an event marks is meant to be part of one path.
        let is_marked = row.events.has(Events::JUMPS.with(Events::START));
        if let Some(before) = self.before.replace(row.position).filter(|_| !is_same && !is_marked) {
            self.changes += 1;
            self.across += before.distance(row.position);
        }
        let last = match self.last_seen.get_mut(value) {
            Some(last) => Some(std::mem::replace(last, (row.position, !is_same))),
            None => self.last_seen.insert(value.to_owned(), (row.position, true)),
        };
        // Objects take turns row by row. A value that comes back after a longer run is a new life, or a state.
        if let Some((last, _)) = last.filter(|(_, was_brief)| (is_same || *was_brief) && !is_marked) {
            let step = last.distance(row.position);
            self.within = [self.within[0] + step, self.within[1] + step * step];
        }
        value.clone_into(&mut self.value_before);
        self.rows += 1;
        let is_number = value.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '-' | '(' | '['));
        self.last_seen.len() <= MAX_NEW_VALUES + self.rows / 2 && (self.is_named || !is_number)
    }

    pub(super) fn tells_objects_apart(&self) -> bool {
        // Weighted by length, so that time at rest does not make every move look like a leap.
        let own_step = self.within[1] / self.within[0].max(f64::MIN_POSITIVE);
        let takes_turns = 10 * self.changes > 9 * self.rows;
        let leap = if takes_turns { 1.0 } else { LEAP };
        own_step > 0.0
            && 2 * self.last_seen.len() <= self.rows
            && self.across > leap * own_step * self.changes as f64
    }
}

/// How many objects take turns in these rows, if each row is far nearer to the one so many before it than to the last.
pub(super) fn taking_turns(rows: &Rows) -> Option<usize> {
    let rows = &rows.samples()[..rows.len().min(MAX_VALUES)];
    let does = |count: &usize| {
        let steps = || {
            rows.windows(count + 1)
                .map(|rows| [0, count - 1].map(|from| rows[from].position.distance(rows[*count].position)))
        };
        let leaps = steps().filter(|[own, across]| *across > 2.0 * LEAP * own).count();
        rows.len() > 10 * count && 10 * leaps > 9 * steps().count() && steps().any(|[own, _]| own > 0.0)
    };
    (2..=MAX_SUSPECTS).find(does)
}
