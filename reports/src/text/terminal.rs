//! The answer in the terminal, and the tables and paragraphs that all commands print.

use std::io::{self, Write};

use comfy_table::{CellAlignment, Table, presets};
use itertools::Itertools;
use trailbench_harness::internal::{figure, printable};
use trailbench_harness::{Candidate, Results};

use super::candidate::{all, name, pairs, standing};
use super::faults;
use super::lead::{Lead, remarks};

const LINE: usize = 100;

pub(crate) fn print(results: &Results, out: &mut impl Write) -> io::Result<()> {
    let answer = &results.answer;
    let Lead { headline, why, doubt, runner_up } = Lead::new(results);
    let runner_up = runner_up.map(|text| format!("Runner-up: {text}"));
    for line in [Some(headline), Some(why), doubt, runner_up].iter().flatten() {
        writeln!(out, "{}", printable(line))?;
    }
    let row = |own: &Candidate| {
        let worst = own.most_visible.as_ref();
        let fault = worst.map(|worst| {
            format!("{}\non {}", faults::sized(worst.fault, Some(worst.size)), printable(&worst.motion))
        });
        let mark = if worst.is_some_and(|worst| worst.is_visible()) { "!" } else { "" };
        let (shared, of_algorithm): (Vec<String>, Vec<String>) =
            pairs(own).into_iter().partition(|pair| !pair.contains('.'));
        vec![
            printable(name(own)),
            std::iter::once(shared.join(" ")).chain(of_algorithm).join("\n"),
            fault.unwrap_or_default(),
            format!("{mark}{}", figure(own.severity.or(worst.map(|worst| worst.times_threshold)))),
            figure(own.ns),
            figure(own.vertices),
            standing(own, answer).to_owned(),
        ]
    };
    let headings = ["", "at its best", "worst fault", "severity", "time\nns", "vertices", ""];
    writeln!(out, "\n{}", table(headings.map(str::to_owned), 3, all(answer).map(row)))?;
    writeln!(out, "\nEach figure is for one trail, on its worst motion. Lower is better, and ! is visible.")?;
    let ruled_out = answer.rejected.iter().filter(|own| own.limit.is_some());
    let ruled_out = ruled_out.map(|own| format!("Not {}: its {}.", own.algorithm, own.reason));
    let remarks = remarks(results).into_iter().map(|(_, text)| text);
    remarks.chain(ruled_out).try_for_each(|text| paragraph(&text, "", "  ", out))
}

/// The first `text_columns` are set to the left, and the figures to the right.
pub(crate) fn table(
    headings: impl IntoIterator<Item = String>,
    text_columns: usize,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(headings.into_iter().collect::<Vec<_>>()).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((if index == 0 { 0 } else { 2 }, 0));
        let side = if index < text_columns { CellAlignment::Left } else { CellAlignment::Right };
        column.set_cell_alignment(side);
    }
    table.trim_fmt()
}

pub(super) fn paragraph(
    text: &str,
    first_indent: &str,
    indent: &str,
    out: &mut impl Write,
) -> io::Result<()> {
    let options = textwrap::Options::new(LINE)
        .initial_indent(first_indent)
        .subsequent_indent(indent)
        .break_words(false);
    writeln!(out, "{}", textwrap::fill(&printable(text), options))
}
