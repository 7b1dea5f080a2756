//! Writes the report of any results: for `compare` and `recommend`, and again for `trailbench report`.

use std::io::Write;
use std::path::{Path, PathBuf};

use askama::Template;
use serde::Serialize;
use trailbench_algorithms::Registry;
use trailbench_harness::internal::{Failure, warn};
use trailbench_harness::{Inputs, Overview, Programs, Results};

use super::arguments::Report;
use super::folder::{File, Folder, RECOMMENDATION, RESULTS};
use super::progress::with_progress;
use crate::page::{Page, SIGNATURE, pictures, spreadsheet};
use crate::text::terminal;

const PAGE: File = File::Signed("index.html", SIGNATURE);
const STUDY: File = File::Editable("study.toml", "study");
const SPREADSHEET: File = File::Signed("results.csv", spreadsheet::FIRST_COLUMNS);
const PROFILE: File = File::Editable("profile.toml", "profile");
const TEXTURE: File = File::Signed("trail-texture.png", MAKER);
const MAKER: &str = "Trailbench";
const PROGRAMS: [File; 5] = [
    File::Editable("trail.rs", "snippet"),
    File::Editable("trail.c", "snippet_c"),
    File::Editable("trail.cs", "snippet_csharp"),
    File::Editable("trail.js", "snippet_javascript"),
    File::Editable("engines.md", "snippet_engines"),
];

/// What a report's folder gets, the page last.
pub(super) fn files(has_runs: bool, is_tuned: bool) -> Vec<File> {
    let of_runs = [RESULTS, SPREADSHEET].into_iter().filter(|_| has_runs);
    let of_tuning = [RECOMMENDATION, PROFILE, TEXTURE].into_iter().chain(PROGRAMS).filter(|_| is_tuned);
    of_runs.chain(of_tuning).chain([STUDY, PAGE]).collect()
}

/// `results.json`. The overview follows from the runs, so it is not read back.
#[derive(Serialize)]
struct Stored<'a> {
    #[serde(flatten)]
    results: &'a Results,
    overview: Vec<Overview>,
}

pub(super) fn run(arguments: &Report, registry: &Registry, out: &mut impl Write) -> Result<(), Failure> {
    let path = &arguments.results;
    let results = Results::read(path)?;
    let root = arguments.out.clone().unwrap_or_else(|| default_folder(path));
    let mut files = files(!results.runs.is_empty(), results.tuned.is_some());
    files.retain(|file| !is_same_file(path, &root.join(file.name())));
    let folder = Folder::claim(&root, files)?;
    let mut notes = Vec::new();
    let mut inputs = None;
    if results.runs.is_empty() {
        notes.push("This file holds no runs, so most charts and the pictures are left out.".to_owned());
    } else if results.brief != Some(true) {
        match Inputs::of(&results, path.parent().unwrap_or(Path::new("")), registry) {
            Ok(loaded) => notes.extend(pictures::caveat(&results, inputs.insert(loaded))?),
            Err(cause) => notes
                .push(format!("The pictures are left out, since the trails cannot be replayed: {cause}.")),
        }
    }
    notes.iter().for_each(|note| warn(note));
    write(&results, inputs.as_ref(), &notes, &folder, registry)?;
    print(&results, &root, out)
}

/// There are pictures if there are `inputs` to play again. `notes` say what the page lacks. Returns the text of any
/// `recommendation.json`.
pub(super) fn write(
    results: &Results,
    inputs: Option<&Inputs>,
    notes: &[String],
    folder: &Folder,
    registry: &Registry,
) -> Result<Option<String>, Failure> {
    let page = with_progress("drawing", |_| Page::new(results, inputs, notes, registry))?;
    let stored = serde_json::to_string(&folder.with_kept(Stored { results, overview: results.overviews() }));
    let recommendation =
        results.recommendation().map(|own| serde_json::to_string_pretty(&folder.with_kept(own)));
    let recommendation = recommendation.transpose().map_err(Failure::other)?.map(|text| text + "\n");
    let mut texts = vec![
        (RESULTS, Some(stored.map_err(Failure::other)? + "\n")),
        (SPREADSHEET, Some(spreadsheet::render(results)?)),
        (RECOMMENDATION, recommendation.clone()),
        (STUDY, Some(results.study.clone())),
    ];
    if let Some(tuned) = results.tuned.clone() {
        let Programs { snippet, snippet_c, snippet_csharp, snippet_javascript, snippet_engines, .. } =
            tuned.programs;
        let programs = [snippet, snippet_c, snippet_csharp, snippet_javascript, snippet_engines];
        texts.extend(PROGRAMS.into_iter().zip(programs).chain([(PROFILE, Some(tuned.profile))]));
    }
    texts.push((PAGE, Some(page.render().map_err(Failure::other)?)));
    let mut texts: Vec<_> =
        texts.into_iter().map(|(file, text)| (file, text.map(String::into_bytes))).collect();
    if let Some(inputs) = inputs.filter(|_| results.tuned.is_some()) {
        let texture = inputs.study.view.texture().image().to_png(MAKER).map_err(Failure::other)?;
        texts.push((TEXTURE, Some(texture)));
    }
    folder.write(&texts, page.all_charts())?;
    Ok(recommendation)
}

/// The answer, and where its files are.
pub(super) fn print(results: &Results, root: &Path, out: &mut impl Write) -> Result<(), Failure> {
    terminal::print(results, out)?;
    let [page, study, program, engines] =
        [PAGE, STUDY, PROGRAMS[0], PROGRAMS[4]].map(|file| root.join(file.name()));
    writeln!(out, "\nReport:  {}", page.display())?;
    if let Some(programs) = results.tuned.as_ref().map(|tuned| &tuned.programs) {
        writeln!(out, "Viewer:  trailbench-viz --study {}", study.display())?;
        let others =
            if programs.snippet_c.is_some() { ", and beside it trail.c, trail.cs and trail.js" } else { "" };
        programs.snippet.iter().try_for_each(|_| writeln!(out, "Snippet: {}{others}", program.display()))?;
        if programs.snippet_engines.is_some() {
            writeln!(out, "Engines: {}, for Bevy, three.js and Unity", engines.display())?;
        }
    }
    Ok(())
}

/// A file under another name gets a folder of its own, so that it replaces no results beside it.
fn default_folder(results: &Path) -> PathBuf {
    if results.ends_with(RESULTS.name()) {
        return results.with_file_name("");
    }
    results.with_file_name(format!("{}-report", results.file_stem().unwrap_or_default().to_string_lossy()))
}

fn is_same_file(first: &Path, second: &Path) -> bool {
    first.canonicalize().is_ok_and(|first| second.canonicalize().is_ok_and(|second| first == second))
}
