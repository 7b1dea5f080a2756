//! The page's tables. Every figure in them is of a set-up that the answer names, or of the same at another budget.

use trailbench_harness::internal::{figure, floored};
use trailbench_harness::{Candidate, Concern, Metric, Results, Setup};

use crate::charts::Entry;
use crate::text::candidate::{all, is_recording, name, pairs, standing};
use crate::text::lead::has_pixels;

#[derive(Default)]
pub(super) struct Table {
    /// For the style sheet: `cards` if it is too wide for a phone.
    pub class: &'static str,
    /// A name and a unit for each column.
    pub headings: Vec<(String, &'static str)>,
    pub rows: Vec<Row>,
}

#[derive(Default)]
pub(super) struct Row {
    pub name: String,
    pub standing: &'static str,
    pub settings: Vec<String>,
    pub cells: Vec<Cell>,
}

#[derive(Default)]
pub(super) struct Cell {
    pub text: String,
    pub note: String,
    /// For the style sheet: `visible`, `over` its limit, `unranked`, or nothing.
    pub kind: &'static str,
}

impl Row {
    fn of(own: &Candidate, results: &Results, cells: impl Iterator<Item = Cell>) -> Self {
        let standing = standing(own, &results.answer);
        Self { name: name(own).to_owned(), standing, settings: pairs(own), cells: cells.collect() }
    }
}

fn cell(value: Option<f64>, of: Concern, is_visible: bool) -> Cell {
    let text = value.map_or("not measured".to_owned(), |value| floored(Some(value), of.floor()));
    Cell { text, kind: if is_visible { "visible" } else { "" }, ..Cell::default() }
}

/// The faults, and then time, vertices and any other cost that the game weighs or limits.
fn columns(results: &Results) -> Vec<Concern> {
    let faults = if has_pixels(results) { Metric::FAULTS } else { &Metric::TWINS.map(|[plain, _]| plain) };
    let is_stated = |of: &Concern| {
        let own = results.answer.candidates[0].figure(*of);
        [Concern::Time, Concern::Vertices].contains(of)
            || own.is_some_and(|own| own.weight > 0.0 || own.limit.is_some())
    };
    let costs = Concern::all().filter(|of| of.is_cost()).filter(is_stated);
    faults.iter().copied().map(Concern::Quality).chain(costs).collect()
}

fn headings(columns: &[Concern]) -> Vec<(String, &'static str)> {
    let unit = |of: &Concern| if *of == Concern::Vertices { "drawn" } else { of.unit_per_trail() };
    columns.iter().map(|of| (of.noun(), unit(of))).collect()
}

impl Table {
    /// Each figure on its worst motion.
    pub(super) fn of_candidates(results: &Results) -> Self {
        let (answer, columns) = (&results.answer, columns(results));
        let per_trail = |of: Concern, figure: f64| figure / of.for_fleet(1.0, answer.trails);
        let worst = |own: &Candidate, of: Concern| {
            let estimate = own.figure(of);
            let most_visible = own.most_visible.as_ref().filter(|worst| Concern::Quality(worst.fault) == of);
            let value = most_visible
                .map(|worst| worst.size)
                .or(estimate.map(|estimate| per_trail(of, estimate.worst)));
            let place = own
                .worst_on
                .get(of.name())
                .and_then(|place| Some(place.strip_prefix("on ")?.rsplit_once(" at ")?.0));
            let is_visible = own.visible.iter().any(|fault| Concern::Quality(*fault) == of);
            let is_over = estimate.is_some_and(|estimate| estimate.is_over());
            let motion = most_visible.map(|worst| worst.motion.as_str()).or(place);
            let note = motion
                .filter(|_| answer.tapes.len() != 1 && (is_visible || is_over || most_visible.is_some()));
            let cell = Cell { note: note.unwrap_or_default().to_owned(), ..cell(value, of, is_visible) };
            if is_over { Cell { kind: "over", ..cell } } else { cell }
        };
        let mut rows: Vec<Row> =
            all(answer).map(|own| Row::of(own, results, columns.iter().map(|of| worst(own, *of)))).collect();
        let first = &answer.candidates[0];
        let mut add_row = |name: &str, value: &dyn Fn(Concern) -> Option<f64>| {
            let cells = columns
                .iter()
                .map(|of| Cell { text: value(*of).map(figure).unwrap_or_default(), ..Cell::default() });
            let row = Row { name: name.to_owned(), cells: cells.collect(), ..Row::default() };
            rows.extend(Some(row).filter(|row| row.cells.iter().any(|cell| !cell.text.is_empty())));
        };
        add_row("visible from", &|of| {
            if let Concern::Quality(fault) = of { first.metrics.threshold(fault) } else { None }
        });
        add_row("limit", &|of| Some(per_trail(of, first.figure(of)?.limit?)));
        let mut headings = headings(&columns);
        if first.severity.is_some() {
            headings.insert(0, ("severity".to_owned(), "all faults"));
            let cell = |own: &Candidate| {
                cell(own.severity, Concern::Quality(Metric::Severity), !own.visible.is_empty())
            };
            let cells = all(answer).map(cell).chain(std::iter::repeat_with(Cell::default));
            rows.iter_mut().zip(cells).for_each(|(row, cell)| row.cells.insert(0, cell));
        }
        Self { class: "cards", headings, rows }
    }

    /// The same on one motion.
    pub(super) fn of_motion(results: &Results, entries: &[Entry], motion: &str) -> Self {
        let columns = columns(results);
        let row = |entry: &Entry| {
            let mut setup = entry.setup.clone();
            setup.runs.retain(|run| run.tape == motion);
            let visible = setup.visible();
            let cell = |of: &Concern| {
                let is_visible = visible.iter().any(|fault| Concern::Quality(*fault) == *of);
                cell(setup.worst(*of).map(|(figure, _)| figure.value), *of, is_visible)
            };
            let standing = if setup.is_ranked() { "" } else { "out of bounds" };
            (!setup.runs.is_empty())
                .then(|| Row { standing, ..Row::of(entry.candidate, results, columns.iter().map(cell)) })
        };
        Self { class: "cards", headings: headings(&columns), rows: entries.iter().filter_map(row).collect() }
    }

    /// Each candidate's least budget with no visible fault, and its time at each budget that all were run with.
    pub(super) fn of_budgets(results: &Results, entries: &[Entry]) -> Self {
        let entries: Vec<&Entry> =
            entries.iter().filter(|entry| !is_recording(entry.candidate) && has_pixels(results)).collect();
        let at = |entry: &Entry, budget: usize| entry.budgets.iter().position(|own| own.segments() == budget);
        let mut budgets: Vec<usize> =
            entries.iter().take(1).flat_map(|entry| &entry.budgets).map(Setup::segments).collect();
        budgets.retain(|budget| entries.iter().all(|entry| at(entry, *budget).is_some()));
        let row = |entry: &&Entry| {
            let is_clean =
                |own: &&Setup| own.is_ranked() && own.most_visible().is_some_and(|worst| !worst.is_visible());
            let least = entry.budgets.iter().find(is_clean).map(Setup::segments);
            let least =
                Cell { text: least.map_or("none".to_owned(), |own| own.to_string()), ..Cell::default() };
            let time = |own: &Setup| {
                let time = own.worst(Concern::Time).map(|(time, _)| time.value);
                let cell = cell(time, Concern::Time, !is_clean(&own));
                if own.is_ranked() { cell } else { Cell { kind: "unranked", ..cell } }
            };
            let times = budgets.iter().filter_map(|budget| Some(time(&entry.budgets[at(entry, *budget)?])));
            let mut row = Row::of(entry.candidate, results, std::iter::once(least).chain(times));
            row.settings.retain(|pair| !pair.starts_with("segments="));
            Row { standing: "", ..row }
        };
        let least = ("least budget".to_owned(), "with no visible fault");
        let headings =
            std::iter::once(least).chain(budgets.iter().map(|budget| (budget.to_string(), "ns"))).collect();
        Self { class: "", headings, rows: entries.iter().map(row).collect() }
    }
}
