//! The short table that the terminal and the report share.

use std::io::{self, Write};

use comfy_table::{CellAlignment, Table, presets};
use trailbench_harness::Concern;
use trailbench_harness::Metric;
use trailbench_harness::internal::{Condition, Ranking, Standings, floored, listed, printable};

use super::findings;

const COLUMNS: [(&str, Concern); 6] = [
    ("flicker", Concern::Quality(Metric::Flicker)),
    ("path error", Concern::Quality(Metric::PathError)),
    ("swim", Concern::Quality(Metric::Swim)),
    ("tail pop", Concern::Quality(Metric::TailPop)),
    ("time", Concern::Time),
    ("drawn", Concern::Vertices),
];

pub(crate) struct Summary {
    /// A name and a unit for each column.
    pub headings: Vec<(&'static str, &'static str)>,
    pub rows: Vec<Row>,
    /// What the figures are means of.
    pub caption: String,
}

pub(crate) struct Row {
    pub label: String,
    pub cells: Vec<Cell>,
}

pub(crate) struct Cell {
    pub text: String,
    pub leads: bool,
}

impl Summary {
    pub(crate) fn new(standings: &Standings) -> Self {
        let field = &standings.field;
        let rankings = COLUMNS.map(|(_, of)| standings.ranking(field, Condition::Baseline, of));
        let row = |who: usize| {
            let cell = |((_, of), ranking): (&(&str, Concern), &Ranking)| {
                let mean = standings.mean(who, &field.tapes, Condition::Baseline, *of).map(|mean| mean.value);
                let is_contest = field.contenders.len() > 1 && *of != Concern::Vertices;
                Cell { text: floored(mean, of.floor()), leads: is_contest && ranking.is_led_by(who) }
            };
            let remark = if field.contenders.contains(&who) { "" } else { " [not ranked]" };
            Row {
                label: printable(standings.label(who)) + remark,
                cells: COLUMNS.iter().zip(&rankings).map(cell).collect(),
            }
        };
        Self {
            headings: COLUMNS.iter().map(|(name, of)| (*name, of.unit_per_trail())).collect(),
            rows: standings.all_contenders().map(row).collect(),
            caption: printable(&format!("{}, {}.", tapes_behind_means(standings), conditions(standings))),
        }
    }
}

fn tapes_behind_means(standings: &Standings) -> String {
    let left_out = standings.all_tapes().filter(|tape| !standings.field.tapes.contains(tape));
    let left_out: Vec<&str> = left_out.map(|tape| standings.tape_name(tape)).collect();
    let without =
        if left_out.is_empty() { String::new() } else { format!(" (without {})", listed(&left_out)) };
    match standings.field.tapes[..] {
        [only] => format!("On {}{without}", standings.tape_name(only)),
        ref tapes => format!("Geometric means over {} tapes{without}", tapes.len()),
    }
}

fn conditions(standings: &Standings) -> String {
    let shared = |key: &str| standings.shared_setting(key);
    let segments =
        shared("segments").map_or("each with its own budget".to_owned(), |count| format!("{count} segments"));
    let mapping =
        shared("mapping").map_or("each with its own mapping".to_owned(), |name| format!("{name} mapping"));
    format!("at {} fps, {segments}, {mapping}", standings.contenders[0].fps)
}

pub(crate) fn print(standings: &Standings, out: &mut impl Write) -> io::Result<()> {
    let summary = Summary::new(standings);
    let headings = summary.headings.iter().map(|(name, unit)| format!("{name}\n{unit}"));
    let rows = summary.rows.into_iter().map(|row| {
        let cells =
            row.cells.into_iter().map(|cell| if cell.leads { format!("*{}", cell.text) } else { cell.text });
        std::iter::once(row.label).chain(cells).collect()
    });
    writeln!(out, "{}\n\n{}\nLower is better; * leads or ties.", table(headings, rows), summary.caption)?;
    let remarks = [findings::recordings(standings), findings::unranked(standings)];
    remarks.iter().flatten().try_for_each(|text| writeln!(out, "{}", printable(text)))
}

/// Each row starts with its label, which has no heading.
pub(crate) fn table(
    headings: impl Iterator<Item = String>,
    rows: impl Iterator<Item = Vec<String>>,
) -> String {
    let mut table = Table::new();
    table
        .load_style(presets::NOTHING)
        .set_header(std::iter::once(String::new()).chain(headings))
        .add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((if index == 0 { 0 } else { 2 }, 0));
        column.set_cell_alignment(if index == 0 { CellAlignment::Left } else { CellAlignment::Right });
    }
    table.trim_fmt()
}
