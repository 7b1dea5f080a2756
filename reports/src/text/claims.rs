//! The articles' claims and their verdicts, in words.

use std::io::{self, Write};

use trailbench_harness::internal::figure;
use trailbench_harness::{Breakdown, Claim, Trial};

use super::terminal::{paragraph, table};

fn verdict(trial: &Trial) -> &str {
    trial.verdict.as_deref().unwrap_or(if trial.holds { "holds" } else { "fails" })
}

pub(crate) fn print(claims: &[Claim], out: &mut impl Write) -> io::Result<()> {
    for (number, Claim { claim, source, trial, control, .. }) in (1..).zip(claims) {
        paragraph(&format!("{number}. {}: {claim}", verdict(trial).to_uppercase()), "", "   ", out)?;
        paragraph(source, "   ", "   ", out)?;
        print_trial(&trial.experiment, trial, out)?;
        print_trial(&format!("Control, which {}: {}", verdict(control), control.experiment), control, out)?;
        writeln!(out)?;
    }
    let held = claims.iter().filter(|claim| claim.trial.holds).count();
    writeln!(out, "{held} of {} claims hold.\n", claims.len())
}

fn print_trial(opening: &str, trial: &Trial, out: &mut impl Write) -> io::Result<()> {
    paragraph(opening, "   ", "   ", out)?;
    for (name, value) in &trial.figures {
        writeln!(out, "     {name:<44}{:>10}", figure(*value))?;
    }
    let Some(Breakdown { title, columns, rows, .. }) = &trial.breakdown else { return Ok(()) };
    let headings = std::iter::once(title.clone()).chain(columns.iter().cloned());
    let cell = |value: &Option<f64>| value.map_or("not ranked".to_owned(), figure);
    let rows =
        rows.iter().map(|(name, values)| [name.clone()].into_iter().chain(values.iter().map(cell)).collect());
    table(headings, 1, rows).lines().try_for_each(|line| writeln!(out, "     {line}"))
}
