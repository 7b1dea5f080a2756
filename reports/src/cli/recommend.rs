//! `trailbench recommend`.

use std::io::Write;

use askama::Template;
use trailbench_algorithms::Registry;
use trailbench_harness::internal::{Condition, Contest, Entry, Failure};
use trailbench_harness::{Profile, Sweeps, try_hard_motions};

use super::arguments::{Recommend, warn_of_unused};
use super::folder::{File, Folder, PAGE, STUDY};
use crate::render::advice_page::Advice;
use crate::render::card::Card;
use crate::render::charts::pareto_chart;
use crate::render::pictures::Pictures;

/// At which the page shows each candidate, besides its own.
const BUDGETS: [u32; 5] = [8, 16, 32, 64, 128];
const SNIPPET: File = File::Editable("trail.rs", "snippet");
const FILES: [File; 8] = [
    File::Signed("recommendation.json", r#""format": "trailbench-recommendation""#),
    File::Editable("profile.toml", "profile"),
    STUDY,
    SNIPPET,
    File::Editable("trail.c", "snippet_c"),
    File::Editable("trail.cs", "snippet_csharp"),
    File::Editable("trail.js", "snippet_javascript"),
    PAGE,
];

pub(super) fn run(arguments: &Recommend, registry: &Registry, out: &mut impl Write) -> Result<(), Failure> {
    let profile = profile(arguments, registry)?;
    let folder = Folder::claim(&arguments.out, &FILES)?;
    let answer = super::with_progress("trials", |progress| {
        profile.recommend_with_warnings(super::warn_about, progress)
    })?;
    super::warn_of_debug_build(&answer.machine);

    let mut first_alone = answer.candidates_study.clone();
    first_alone.contenders.truncate(1);
    let chart = pareto_chart(&answer, &profile.name, registry)?;
    let mut swept = answer.candidates_study.clone();
    swept.sweeps = Sweeps::default();
    swept.sweeps.segments = BUDGETS.into();
    let results = super::with_progress("runs", |progress| swept.run(progress))?;
    let contest = Contest::new(&results);
    let at_its_best = |who: usize| contest.ranked(&[who], &[Condition::Baseline]);
    let best: Vec<Entry> = (0..swept.contenders.len()).flat_map(at_its_best).collect();
    let card = Card::new(&contest, &best, registry)?;
    let pictures = Pictures::new(&results, &swept, &best)?;
    let advice = Advice::new(&profile, &answer, &try_hard_motions(&first_alone)?, &chart, &card, &pictures);
    let stored = folder.with_kept(&answer);
    let json = serde_json::to_string_pretty(&stored).map_err(Failure::other)? + "\n";
    let page = advice.render().map_err(Failure::other)?;
    let texts = [
        Some(&*json),
        Some(&answer.profile),
        Some(&answer.study),
        answer.snippet.as_deref(),
        answer.snippet_c.as_deref(),
        answer.snippet_csharp.as_deref(),
        answer.snippet_javascript.as_deref(),
        Some(&page),
    ];
    let index = folder.write(&stored, texts, card.charts.iter().chain([&chart]))?;
    if arguments.format.json {
        return Ok(out.write_all(json.as_bytes())?);
    }
    advice.print(out)?;
    let [study, snippet] = [STUDY, SNIPPET].map(|file| arguments.out.join(file.name()));
    writeln!(out, "\nReport:  {}\nViewer:  trailbench-viz --study {}", index.display(), study.display())?;
    if answer.snippet.is_some() {
        let others =
            if answer.snippet_c.is_some() { ", and beside it trail.c, trail.cs and trail.js" } else { "" };
        writeln!(out, "Snippet: {}{others}", snippet.display())?;
    }
    Ok(())
}

/// The profile, as the command line changes it.
fn profile(arguments: &Recommend, registry: &Registry) -> Result<Profile, Failure> {
    let mut profile = Profile::load(&arguments.profile, registry)?;
    profile.seed = arguments.reading.seed.unwrap_or(profile.seed);
    profile.look.overlay(&arguments.changes.settings(registry)?);
    profile.view.overlay(&arguments.view.view()?);
    if !arguments.tapes.is_empty() {
        profile.set_inputs(&arguments.tapes);
    }
    profile.motions.iter_mut().for_each(|tape| arguments.reading.apply_to(tape));
    warn_of_unused(&profile.look, profile.algorithms());
    Ok(profile)
}
