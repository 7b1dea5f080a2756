//! The command line, and what each command does.

mod arguments;
mod diff;
mod folder;
mod inspect;
mod limit;
mod list;
mod lock;
mod progress;
mod report;
mod score;
mod study;

use std::io::Write;

use serde::Serialize;
use trailbench_algorithms::Registry;
use trailbench_harness::internal::{Failure, warn};
use trailbench_harness::{
    Clock, Replay, Study, Tape, TapeFacts, TapeOptions, TapeSource, test_claims, try_hard_motions,
};

use crate::text::{claims, hard_motions};
use arguments::{Arguments, Claims, Command, Dump, warn_of_unused};
use progress::with_progress;

/// What a command that ran to its end found.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Outcome {
    Fine,
    /// A trail broke a limit, or got visibly worse.
    Worse,
}

impl Outcome {
    /// A team's CI must learn of a worse trail even if nobody reads what is printed.
    fn after(printed: Result<(), Failure>, is_fine: bool) -> Result<Self, Failure> {
        match printed {
            Ok(()) | Err(Failure::ClosedPipe) => Ok(if is_fine { Self::Fine } else { Self::Worse }),
            Err(failure) => Err(failure),
        }
    }
}

pub(crate) fn run(
    arguments: Arguments,
    registry: &Registry,
    out: &mut impl Write,
) -> Result<Outcome, Failure> {
    let done = match arguments.command {
        None => study::refuse_misspelt_command(&arguments.compare)
            .and_then(|()| study::compare(&arguments.compare, registry, out)),
        Some(Command::Compare(arguments)) => study::compare(&arguments, registry, out),
        Some(Command::Report(arguments)) => report::run(&arguments, registry, out),
        Some(Command::Recommend(arguments)) => study::recommend(&arguments, registry, out),
        Some(Command::List(format)) if format.json => print_json(&list::catalogue(registry), out),
        Some(Command::List(_)) => Ok(list::print(registry, out)?),
        Some(Command::Inspect(arguments)) => inspect::run(&arguments, out),
        Some(Command::Dump(arguments)) => dump(&arguments, registry, out),
        Some(Command::Score(arguments)) => return score::run(&arguments, out),
        Some(Command::Diff(arguments)) => return diff::run(&arguments, out),
        Some(Command::Thresholds(arguments)) => score::thresholds(&arguments, out),
        Some(Command::Claims(arguments)) => claims(&arguments, registry, out),
    };
    done.map(|()| Outcome::Fine)
}

fn claims(arguments: &Claims, registry: &Registry, out: &mut impl Write) -> Result<(), Failure> {
    let standard = || Study::standard(registry, Default::default());
    let mut study = arguments.study.as_deref().map_or_else(standard, |path| Study::read(path, registry))?;
    study.seed = arguments.seed.unwrap_or(study.seed);
    let claims = with_progress("testing the claims", |_| test_claims(study.seed))?;
    let hard_motions = with_progress("trying the hard motions", |_| try_hard_motions(&study))?;
    if arguments.format.json {
        // `json!` would sort each claim's figures by name.
        #[derive(Serialize)]
        struct Both<C, H> {
            claims: C,
            hard_motions: H,
        }
        return print_json(&Both { claims, hard_motions }, out);
    }
    claims::print(&claims, out)?;
    Ok(hard_motions::print(&hard_motions, out)?)
}

fn dump(arguments: &Dump, registry: &Registry, out: &mut impl Write) -> Result<(), Failure> {
    let algorithm = registry.algorithm(&arguments.algorithm)?;
    let settings = arguments.changes.settings(registry)?;
    warn_of_unused(&settings, &[*algorithm]);
    let clock = Clock::new(arguments.fps, arguments.pacing, arguments.reading.seed_or_default())?;
    let tape = load(&arguments.tape, &arguments.reading)?;
    if !tape.facts().reading.choices.contains_key("blade") {
        settings.check_effects()?;
    }
    warn_about(&arguments.tape, tape.blade_warning(&settings).as_slice());
    Ok(Replay::new(&tape, algorithm, &settings, clock)?
        .with_view(&arguments.view.view()?)
        .write_recording(out)?)
}

fn load(name: &str, options: &TapeOptions) -> Result<Tape, Failure> {
    let mut source = TapeSource::new(name);
    options.apply_to(&mut source);
    let tape = source.load(options.seed_or_default())?;
    let TapeFacts { name, reading, .. } = tape.facts();
    warn_about(&name, &reading.warnings);
    Ok(tape)
}

fn warn_about(tape: &str, warnings: &[String]) {
    warnings.iter().for_each(|warning| warn(&format!("{tape}: {warning}")));
}

fn print_json(value: &impl Serialize, out: &mut impl Write) -> Result<(), Failure> {
    Ok(writeln!(out, "{}", serde_json::to_string_pretty(value).map_err(Failure::other)?)?)
}
