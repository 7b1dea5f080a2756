//! Who handles which hard motion, in words.

use std::io::{self, Write};

use itertools::Itertools;
use trailbench_harness::internal::{figure, listed};
use trailbench_harness::{Attempt, HardFigure, HardMotion};

use super::terminal::paragraph;

pub(crate) fn print(motions: &[HardMotion], out: &mut impl Write) -> io::Result<()> {
    for HardMotion { name, condition, right_result, tape, attempts, .. } in motions {
        paragraph(&format!("{name}, on {tape}: {condition}. {right_result}."), "", "   ", out)?;
        for Attempt { contender, figures, .. } in attempts.iter().filter(|attempt| !attempt.handled) {
            let past = figures.iter().filter(|figure| !figure.is_within()).map(past_limit).join("; ");
            paragraph(&format!("{contender} misses it, with {past}."), "   ", "      ", out)?;
        }
    }
    let tally = |first: &Attempt| {
        let attempts = motions.iter().flat_map(|motion| &motion.attempts);
        let handled = attempts.filter(|own| own.handled && own.contender == first.contender).count();
        format!("{} {handled}", first.contender)
    };
    let tallies = listed(motions.iter().take(1).flat_map(|motion| &motion.attempts).map(tally));
    writeln!(out)?;
    paragraph(&format!("Of {} hard motions, these are handled: {tallies}.", motions.len()), "", "", out)
}

fn past_limit(HardFigure { name, value, limit, .. }: &HardFigure) -> String {
    let count = value.filter(|value| value.fract() == 0.0 && *value < 1e6);
    let value = count.map_or_else(|| figure(*value), |count| count.to_string());
    format!("{name}: {value}, over {}", limit.unwrap_or_default())
}
