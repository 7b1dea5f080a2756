//! `trailbench compare` and `trailbench recommend`: two ways into one pipeline.

use std::io::Write;
use std::path::Path;

use clap::CommandFactory;
use itertools::Itertools;
use trailbench_algorithms::{Algorithm, Registry, Settings, nearest_name};
use trailbench_harness::internal::{Failure, select_contenders, warn};
use trailbench_harness::{BuiltinTape, Results, Study, TapeOptions, ViewOptions};

use super::arguments::{Arguments, Compare, Recommend, warn_of_unused};
use super::folder::Folder;
use super::progress::with_progress;
use super::report;

pub(super) fn compare(arguments: &Compare, registry: &Registry, out: &mut impl Write) -> Result<(), Failure> {
    let study = study(arguments, registry)?;
    check_effects(&study, &arguments.changes.settings(registry)?)?;
    let (results, _) = run(&study, false, arguments.brief, &arguments.out, registry)?;
    report::print(&results, &arguments.out, out)
}

pub(super) fn recommend(
    arguments: &Recommend,
    registry: &Registry,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let mut study = Study::profile(&arguments.profile, registry)?;
    let changes = arguments.changes.settings(registry)?;
    study.change_settings(&changes);
    let incumbent = study.recordings.clone();
    change(&mut study, &arguments.tapes, &arguments.view, &arguments.reading)?;
    if study.recordings.is_empty() {
        study.recordings = incumbent;
    }
    check_effects(&study, &changes)?;
    match run(&study, true, false, &arguments.out, registry)? {
        (_, Some(json)) if arguments.format.json => Ok(out.write_all(json.as_bytes())?),
        (results, _) => report::print(&results, &arguments.out, out),
    }
}

/// Refuses a setting of the command line that the ribbon's shape would ignore, where only the settings decide that.
fn check_effects(study: &Study, changes: &Settings) -> Result<(), Failure> {
    let is_open = study.tapes.iter().any(|tape| tape.blade.is_some())
        || !study.recordings.is_empty()
        || study.sweeps.settings.contains_key(Settings::FACING.key)
        || study.contenders.iter().any(|own| own.settings.has(&Settings::FACING));
    let mut shaped = changes.clone();
    shaped.set(&Settings::FACING, study.settings.facing().name())?;
    Ok(if is_open { Ok(()) } else { shaped.check_effects() }?)
}

/// Runs the study and writes its report. Returns the results, and the text of any `recommendation.json`.
fn run(
    study: &Study,
    tunes: bool,
    is_brief: bool,
    root: &Path,
    registry: &Registry,
) -> Result<(Results, Option<String>), Failure> {
    let algorithms: Vec<Algorithm> = study.contenders.iter().map(|contender| contender.algorithm).collect();
    warn_of_unused(&study.settings, &algorithms);
    let folder = Folder::claim(root, report::files(true, tunes))?;
    let (mut results, inputs) =
        with_progress(
            "reading",
            |progress| if tunes { study.recommend(progress) } else { study.compare(progress) },
        )?;
    if !results.machine.optimised {
        warn("this is a debug build, whose timings mean little; run with --release");
    }
    results.brief = Some(is_brief);
    let json = report::write(&results, (!is_brief).then_some(&inputs), &[], &folder, registry)?;
    Ok((results, json))
}

/// Applies the options that both commands have.
fn change(
    study: &mut Study,
    inputs: &[String],
    view: &ViewOptions,
    reading: &TapeOptions,
) -> Result<(), Failure> {
    study.view.overlay(&view.view()?);
    study.seed = reading.seed.unwrap_or(study.seed);
    if !inputs.is_empty() {
        study.set_inputs(inputs);
    }
    study.tapes.iter_mut().for_each(|tape| reading.apply_to(tape));
    Ok(())
}

/// With no command, `trailbench inpsect` would be taken for the name of a tape.
pub(super) fn refuse_misspelt_command(arguments: &Compare) -> Result<(), Failure> {
    let is_bare_word = |word: &&String| word.chars().all(char::is_alphabetic) && !Path::new(word).exists();
    let Some(word) = arguments.tapes.first().filter(is_bare_word) else { return Ok(()) };
    let program = Arguments::command();
    let commands = || program.get_subcommands().map(clap::Command::get_name);
    match nearest_name(word, commands().chain(BuiltinTape::every().map(|tape| tape.name))) {
        Some(nearest) if nearest == word && commands().any(|command| command == nearest) => {
            Err(Failure::Input(format!("the command `{word}` must come before any option")))
        }
        Some(nearest) if commands().any(|command| command == nearest) => Err(Failure::Input(format!(
            "`{word}` is no command, file or built-in tape; did you mean `{nearest}`?"
        ))),
        _ => Ok(()),
    }
}

/// The study file, or else the standard study, as the command line changes it.
fn study(arguments: &Compare, registry: &Registry) -> Result<Study, Failure> {
    let mut study = arguments.changes.study(arguments.study.as_deref(), registry)?;
    change(&mut study, &arguments.tapes, &arguments.view, &arguments.reading)?;
    if let Some(fps) = arguments.fps {
        (study.fps, study.faster_fps) = (fps, Vec::new());
    } else if !arguments.tapes.is_empty() {
        study.take_recorded_fps()?;
    }
    for sweep in &arguments.sweeps {
        let malformed =
            || Failure::Input(format!("--sweep takes KEY=V1,V2,…, as in lifetime=0.2,0.4, not `{sweep}`"));
        let (key, values) = sweep.split_once('=').ok_or_else(malformed)?;
        let values: Vec<&str> = values.split(if values.contains(';') { ';' } else { ',' }).collect();
        study.sweeps.set(key.trim(), &values, registry)?;
    }

    if !arguments.algorithms.is_empty() {
        // The standard study's variants are not wanted, and a name that is repeated counts once.
        study.contenders.retain(|_| arguments.study.is_some());
        let names =
            arguments.algorithms.iter().unique_by(|name| name.to_ascii_lowercase()).cloned().collect_vec();
        study.contenders = select_contenders(&names, study.contenders, registry)?;
    }
    Ok(study)
}
