//! The tables of quality on the built-in tapes, which are the same on every machine.

use itertools::Itertools;
use trailbench_algorithms::{Registry, Settings};
use trailbench_harness::internal::{figure, floored};
use trailbench_harness::{
    Claim, HardMotion, Metric, Results, Setup, Study, Sweeps, Thresholds, Trial, View, test_claims,
    try_hard_motions,
};

use super::Outcome;
use super::blocks::{Block, table};

pub fn tables() -> Outcome<Vec<Block>> {
    let standard = Study::standard(&Registry::builtin(), Settings::default())?;
    let mut study = without_sweeps()?;
    study.sweeps.mappings = standard.sweeps.mappings.clone();
    let (results, _) = study.compare(|_| ())?;
    Ok(vec![
        Block::new("docs/method.md", "thresholds", thresholds()?),
        Block::new("docs/results.md", "worst-cases", worst_cases(&results)),
        Block::new("docs/results.md", "shared-mapping", shared_mapping(&results)),
        Block::new("docs/claims.md", "claims", claims(&test_claims(standard.seed)?)),
        Block::new("docs/claims.md", "hard-motions", hard_motions(&try_hard_motions(&standard)?)),
    ])
}

/// The standard study, with no sweeps.
pub fn without_sweeps() -> Outcome<Study> {
    let mut study = Study::standard(&Registry::builtin(), Settings::default())?;
    study.sweeps = Sweeps::default();
    Ok(study)
}

/// A fault on its worst tape. One that is visible is bold, and names the tape.
pub fn worst(setup: &Setup, fault: Metric) -> String {
    let worst = setup.fault(fault);
    let size = floored(worst.as_ref().map(|worst| worst.size), fault.floor());
    worst
        .filter(|worst| worst.is_visible())
        .map_or(size.clone(), |worst| format!("**{size}** `{}`", worst.motion))
}

/// A table with a column for each of these faults, after some of text.
pub fn table_of_faults(
    first: &[&str],
    faults: &[Metric],
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let names: Vec<String> =
        faults.iter().map(|fault| format!("{}, {}", fault.noun(), fault.unit())).collect();
    table(&[first, &names.iter().map(String::as_str).collect::<Vec<_>>()].concat(), first.len(), rows)
}

fn label(setup: &Setup) -> String {
    match setup.segments() {
        32 => format!("`{}`", setup.contender()),
        own => format!("`{}`, {own} segments", setup.contender()),
    }
}

fn worst_cases(results: &Results) -> String {
    let row = |setup: &Setup| {
        std::iter::once(label(setup)).chain(Metric::FAULTS.iter().map(|fault| worst(setup, *fault))).collect()
    };
    table_of_faults(&["Contender"], Metric::FAULTS, results.setups().iter().map(row))
}

fn shared_mapping(results: &Results) -> String {
    let mappings = results.sweeps().concat();
    let row = |setup: &Setup| {
        let cell = |mapping| {
            results.varied(setup, mapping).map_or(figure(None), |own| worst(&own, Metric::FlickerPx))
        };
        std::iter::once(label(setup)).chain(mappings.iter().map(cell)).collect()
    };
    let names: Vec<String> = mappings.iter().map(ToString::to_string).collect();
    let headings: Vec<&str> = std::iter::once("Contender").chain(names.iter().map(String::as_str)).collect();
    table(&headings, 1, results.setups().iter().map(row))
}

fn thresholds() -> Outcome<String> {
    let mut phone = View::default();
    phone.set("display", "iphone_12_pro")?;
    let [desktop, phone] = [Thresholds::shipped(&View::default(), 60.0), Thresholds::shipped(&phone, 30.0)];
    let row = |&fault: &Metric| {
        let sizes = [desktop.size(fault), desktop.flash_size(fault), phone.size(fault)];
        let cells = sizes.map(|size| size.map_or(figure(None), |size| format!("{size} {}", fault.unit())));
        let picture = format!("![{0} at three sizes](faults/{0}.png)", fault.name());
        std::iter::once(format!("`{}`", fault.name())).chain(cells).chain([picture]).collect()
    };
    let headings = [
        "Fault",
        "Desktop at 60 fps",
        "There, in one frame",
        "Phone at 30 fps",
        "At half, once and twice the first",
    ];
    Ok(table(&headings, 5, Metric::FAULTS.iter().map(row)))
}

fn claims(claims: &[Claim]) -> String {
    let verdict = |trial: &Trial| match &trial.verdict {
        Some(verdict) => format!("**It is {verdict}**"),
        None => if trial.holds { "Holds" } else { "**Fails**" }.to_owned(),
    };
    let row = |(number, claim): (usize, &Claim)| {
        vec![number.to_string(), claim.claim.clone(), verdict(&claim.trial)]
    };
    table(&["", "Claim", "Verdict"], 3, (1..).zip(claims).map(row))
}

fn hard_motions(motions: &[HardMotion]) -> String {
    let row = |motion: &HardMotion| {
        let missed = motion.attempts.iter().filter(|attempt| !attempt.handled);
        let missed = missed.map(|attempt| &attempt.contender).join(", ");
        vec![format!("`{}`", motion.name), motion.condition.clone(), motion.right_result.clone(), missed]
    };
    table(&["Name", "Condition", "Right result", "Missed by"], 4, motions.iter().map(row))
}
