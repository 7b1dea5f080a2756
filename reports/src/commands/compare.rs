//! `trailbench compare`.

use std::io::Write;
use std::path::Path;

use clap::CommandFactory;
use trailbench_algorithms::{Algorithm, Registry, nearest_name};
use trailbench_harness::{BuiltinTape, Contender, Study, try_hard_motions};

use crate::arguments::{Arguments, Compare, warn_of_unused};
use crate::failure::Failure;
use crate::output::{File, Folder, PAGE, STUDY};
use crate::pictures::Pictures;
use crate::standings::Standings;
use crate::{charts, page, spreadsheet, summary};

const FILES: [File; 4] = [
    File::Signed("results.json", r#"{"format":"trailbench-results""#),
    File::Signed("results.csv", spreadsheet::FIRST_COLUMNS),
    STUDY,
    PAGE,
];

pub(super) fn run(arguments: &Compare, registry: &Registry, out: &mut impl Write) -> Result<(), Failure> {
    let study = study(arguments, registry)?;
    let folder = Folder::claim(&arguments.out, &FILES)?;
    let mut results = super::with_progress("runs", |progress| study.run(progress))?;
    if !arguments.brief {
        results.hard_motions = try_hard_motions(&study)?;
    }
    results.tapes.iter().for_each(super::warn_of_reading);
    super::warn_of_debug_build(&results.machine);

    let standings = Standings::new(&results);
    let sections = charts::sections(&standings, registry)?;
    // Pictures are made on one thread, so the claims get the others meanwhile.
    let (pictures, claims) = rayon::join(
        || (!arguments.brief).then(|| Pictures::new(&standings, &study)).transpose(),
        || if arguments.brief { Ok(Vec::new()) } else { results.test_claims(study.seed) },
    );
    let (pictures, claims) = (pictures?, claims?);
    let json = serde_json::to_string(&results).map_err(Failure::other)? + "\n";
    let page = page::render(&standings, &sections, pictures.as_ref(), &claims)?;
    let texts = [Some(&*json), Some(&spreadsheet::render(&results)?), Some(&results.study), Some(&page)];
    let index = folder.write(texts, sections.iter().flat_map(|section| &section.charts))?;
    summary::print(&standings, out)?;
    Ok(writeln!(out, "\nReport: {}", index.display())?)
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
    study.seed = arguments.reading.seed.unwrap_or(study.seed);
    if !arguments.tapes.is_empty() {
        study.set_inputs(&arguments.tapes)?;
    }
    study.fps = arguments.fps.unwrap_or(study.fps);
    study.tapes.iter_mut().for_each(|tape| arguments.reading.apply_to(tape));

    if !arguments.algorithms.is_empty() {
        let mut offered = std::mem::take(&mut study.contenders);
        offered.retain(|_| arguments.study.is_some());
        for name in &arguments.algorithms {
            let algorithm = registry.algorithm(name)?;
            let uses_it = |contender: &Contender| {
                contender.algorithm.description().name == algorithm.description().name
            };
            study.contenders.extend(offered.extract_if(.., |contender| uses_it(contender)));
            if !study.contenders.iter().any(uses_it) {
                study.contenders.push(Contender::plain(algorithm));
            }
        }
    }
    let algorithms: Vec<Algorithm> = study.contenders.iter().map(|contender| contender.algorithm).collect();
    warn_of_unused(&study.settings, &algorithms);
    Ok(study)
}
