//! The tables of quality on the built-in tapes. A test fails when one of them is stale.

use trailbench_algorithms::{Mapping, Registry, Settings};
use trailbench_harness::internal::{Agreement, Condition, Field, Standings, figure, floored, listed};
use trailbench_harness::{
    Claim, Concern, HardMotion, Metric, Pacing, Results, Study, Sweep, Sweeps, try_hard_motions,
};

use super::Outcome;
use super::blocks::{Block, table};
use super::steady_targets::{self, Target};

const FLICKER: Concern = Concern::Quality(Metric::Flicker);
const PATH_ERROR: Concern = Concern::Quality(Metric::PathError);
const SWIM: Concern = Concern::Quality(Metric::Swim);

/// Measures them all.
pub fn tables() -> Outcome<Vec<Block>> {
    let registry = Registry::builtin();
    let study = Study::standard(&registry, Settings::default())?;
    let measured = steady_targets::measure(study.clone(), &registry)?;
    let results = without_extra_rivals(measured.results, &study);
    let standings = Standings::new(&results);
    let agreement = Agreement::new(&results);
    let correlations = [("All", false), ("Those that are ranked", true)].map(|(runs, ranked_only)| {
        let (count, correlation) = agreement.over(ranked_only);
        vec![runs.to_owned(), count.to_string(), figure(correlation)]
    });
    Ok(vec![
        Block::new("README.md", "headline", headline(&standings, &registry)),
        Block::new("docs/results.md", "own-mapping", own_mapping(&standings)),
        Block::new("docs/results.md", "shared-mapping", shared_mapping(&standings)),
        Block::new(
            "docs/results.md",
            "pixels",
            table(&["Runs on the built-in tapes", "Count", "Correlation"], 1, correlations),
        ),
        Block::new("docs/results.md", "seeds", seeds(&study)?),
        Block::new("docs/claims.md", "claims", claims(&results.test_claims(study.seed)?)),
        Block::new("docs/hard-motions.md", "hard-motions", hard_motions(&try_hard_motions(&study)?)),
        Block::new("docs/algorithms/steady.md", "targets", targets(&measured.quality)),
        Block::new("docs/algorithms/steady.md", "losses", losses(&standings, &study)?),
    ])
}

/// Only the runs of the default comparison's contenders.
pub fn without_extra_rivals(mut results: Results, standard: &Study) -> Results {
    results.runs.retain(|run| standard.contenders.iter().any(|contender| contender.label == run.contender));
    results
}

/// A contender's mean over these tapes, as a table shows it.
pub fn cell(standings: &Standings, who: usize, tapes: &[usize], condition: Condition, of: Concern) -> String {
    let mean = standings.mean(who, tapes, condition, of).map(|mean| mean.value);
    match of {
        // State is counted, so it is given in full.
        Concern::Bytes => mean.map_or(figure(None), |bytes| format!("{bytes:.0}")),
        _ => floored(mean, of.floor()),
    }
}

/// A row for each contender, with its baseline means.
pub fn baseline_rows(standings: &Standings, columns: &[Concern]) -> Vec<Vec<String>> {
    let row = |who: usize| {
        let cells =
            columns.iter().map(|of| cell(standings, who, &standings.field.tapes, Condition::Baseline, *of));
        std::iter::once(standings.label(who).to_owned()).chain(cells).collect()
    };
    standings.all_contenders().map(row).collect()
}

fn headline(standings: &Standings, registry: &Registry) -> String {
    let rows = baseline_rows(standings, &[FLICKER, PATH_ERROR]).into_iter().filter_map(|mut row| {
        row.insert(1, registry.algorithm(&row[0]).ok()?.description().summary.to_owned());
        row[0] = format!("`{}`", row[0]);
        Some(row)
    });
    table(&["Algorithm", "Idea", "Flicker, texels", "Path error, widths"], 2, rows)
}

fn left_out(standings: &Standings, condition: Condition) -> String {
    let field = standings.field_under(condition);
    let tapes = standings.all_tapes().filter(|tape| !field.tapes.contains(tape));
    listed(&tapes.map(|tape| format!("`{}`", standings.tape_name(tape))).collect::<Vec<_>>())
}

fn own_mapping(standings: &Standings) -> String {
    let headings = [
        "Contender",
        "Flicker, texels",
        "Path error, widths",
        "Swim, widths",
        "Tail pop, widths",
        "State, bytes",
    ];
    let columns = [FLICKER, PATH_ERROR, SWIM, Concern::Quality(Metric::TailPop), Concern::Bytes];
    let table = table(&headings, 1, baseline_rows(standings, &columns));
    format!("{table}\n\nThe means leave out {}.", left_out(standings, Condition::Baseline))
}

fn shared_mapping(standings: &Standings) -> String {
    let conditions = standings.points(Sweep::Mapping);
    let row = |label: &str, cell: &dyn Fn(Condition) -> String| {
        std::iter::once(label.to_owned()).chain(conditions.iter().copied().map(cell)).collect::<Vec<_>>()
    };
    let rows = standings.all_contenders().map(|who| {
        row(standings.label(who), &|mapping| {
            cell(standings, who, &standings.field_under(mapping).tapes, mapping, FLICKER)
        })
    });
    let headings = row("Contender", &|mapping| mapping.to_string());
    let headings: Vec<&str> = headings.iter().map(String::as_str).collect();
    table(&headings, 1, rows.chain([row("Tapes left out", &|mapping| left_out(standings, mapping))]))
}

fn leaders(standings: &Standings, of: Concern) -> String {
    let leaders = standings.ranking(&standings.field, Condition::Baseline, of).leaders;
    let named = leaders
        .iter()
        .map(|(who, own)| format!("{} {}", standings.label(*who), floored(Some(own.value), of.floor())));
    named.collect::<Vec<_>>().join(", ")
}

fn seeds(standard: &Study) -> Outcome<String> {
    let row = |seed: u64| -> Outcome<Vec<String>> {
        let mut study = standard.clone();
        study.seed = seed;
        study.sweeps = Sweeps::default();
        let results = study.run(|_| ())?;
        let standings = Standings::new(&results);
        Ok(vec![seed.to_string(), leaders(&standings, FLICKER), leaders(&standings, PATH_ERROR)])
    };
    let rows: Vec<_> = (2..=5).map(row).collect::<Outcome<_>>()?;
    Ok(table(&["Seed", "Leads or ties on flicker, texels", "Leads or ties on path error, widths"], 3, rows))
}

fn claims(claims: &[Claim]) -> String {
    let verdict = |holds: bool| if holds { "Holds" } else { "**Fails**" };
    let row = |(number, claim): (usize, &Claim)| {
        // Under this, a figure is `f32` rounding, which differs between machines.
        let figures = claim
            .trial
            .figures
            .iter()
            .map(|(name, value)| format!("{name}: {}", floored(Some(*value), Some(1e-4))));
        let control = format!(
            "{} It {}.",
            claim.control.experiment,
            if claim.control.holds { "holds" } else { "fails" }
        );
        vec![
            number.to_string(),
            claim.claim.to_owned(),
            verdict(claim.trial.holds).to_owned(),
            figures.collect::<Vec<_>>().join("<br>"),
            control,
        ]
    };
    table(&["", "Claim", "Verdict", "Figures", "Control"], 5, (1..).zip(claims).map(row))
}

fn hard_motions(motions: &[HardMotion]) -> String {
    let row = |motion: &HardMotion| {
        let missed = motion
            .attempts
            .iter()
            .filter(|attempt| !attempt.handled)
            .map(|attempt| attempt.contender.as_str());
        let missed: Vec<&str> = missed.collect();
        let [name, tape] = [motion.name, motion.tape].map(|name| format!("`{name}`"));
        vec![name, tape, motion.condition.to_owned(), motion.right_result.to_owned(), missed.join(", ")]
    };
    table(&["Name", "Tape", "Condition", "Right result", "Missed by"], 5, motions.iter().map(row))
}

/// `steady` against its targets.
pub fn targets(targets: &[Target]) -> String {
    let row = |target: &Target| {
        let shown = |value: f64| floored(Some(value), Some(target.floor).filter(|floor| *floor > 0.0));
        vec![
            target.name.replace('_', " "),
            shown(target.value),
            shown(target.max),
            target.verdict().to_owned(),
            target.remark.clone(),
        ]
    };
    table(&["Figure", "`steady`", "At most", "Verdict", "Remark"], 5, targets.iter().map(row))
}

/// The figures on which `steady` is known to lose, against the best rival.
fn losses(standings: &Standings, standard: &Study) -> Outcome<String> {
    let row = |standings: &Standings, name: &str, tapes: &[usize], condition: Condition, of: Concern| {
        let (own, rivals): (Vec<usize>, Vec<usize>) =
            standings.all_contenders().partition(|who| standings.label(*who) == "steady");
        let field = Field { contenders: rivals, tapes: tapes.to_vec() };
        let (rival, _) = standings.ranking(&field, condition, of).leaders[0];
        let [own, best] = [own[0], rival].map(|who| cell(standings, who, tapes, condition, of));
        vec![format!("{name}, {}", of.unit()), standings.label(rival).to_owned(), best, own]
    };
    let tapes = &standings.field.tapes;
    let means = [Metric::Roughness, Metric::Skew, Metric::Folds]
        .map(Concern::Quality)
        .into_iter()
        .chain([Concern::Bytes]);
    let mut rows: Vec<_> =
        means.map(|of| row(standings, &of.noun(), tapes, Condition::Baseline, of)).collect();
    let sword: Vec<usize> =
        standings.all_tapes().filter(|tape| standings.tape_name(*tape) == "sword").collect();
    rows.push(row(
        standings,
        "flicker under `world` on `sword`",
        &sword,
        Condition::Mapping(Mapping::World.name()),
        FLICKER,
    ));

    let mut study = standard.clone();
    study.contenders.retain(|contender| ["steady", "ronimo (unsmoothed)"].contains(&&*contender.label));
    study.settings.set(&Settings::MAPPING, "age")?;
    study.sweeps = Sweeps::default();
    study.sweeps.pacings = vec![Pacing::Hitch];
    let results = study.run(|_| ())?;
    let hitched = Standings::new(&results);
    for of in [FLICKER, SWIM, PATH_ERROR] {
        let name = format!("{} with hitches, under `age`", of.noun());
        rows.push(row(&hitched, &name, tapes, Condition::Pacing(Pacing::Hitch), of));
    }
    Ok(table(&["Figure", "Rival", "The rival's", "`steady`'s"], 2, rows))
}
