//! A recommendation in words.

use trailbench_harness::internal::{Interval, figure, floored, listed, scores_tie};
use trailbench_harness::{Candidate, Concern, Estimate, HardMotion, Metric, Recommendation, Switch};

use super::lead::{self, Lead, Pick};
use super::{Finding, faults};

pub(crate) fn lead(answer: &Recommendation) -> Lead {
    let first = &answer.candidates[0];
    let pick = |candidate| Pick::of_candidate(candidate, answer.trails);
    let second = answer.runner_up.as_ref().map(pick);
    let has_limits = first.figures.iter().any(|own| own.limit.is_some());
    let why = match (&answer.switch, &answer.choice) {
        (Some(switch), _) => beside_yours(first, switch),
        (_, None) => format!("Its {}.", first.breaches.join("; its ")),
        _ if answer.follows_rule() => pick(first).why(
            second.as_ref(),
            answer.motions.len(),
            if has_limits { " within the limits" } else { "" },
        ),
        _ => format!("It has the best score by the profile's priorities. {}", visible(first)),
    };
    let headline = match (&answer.switch, &answer.choice) {
        (Some(switch), _) if switch.is_advised() => {
            format!(
                "Switch to {}. That removes your {}.",
                with_settings(first),
                listed(&faults::nouns(&switch.removes))
            )
        }
        (Some(switch), _) => format!("Keep yours. {}", why_keep(answer, switch)),
        (_, Some(_)) => format!("Adopt {}.", with_settings(first)),
        _ => format!("Nothing meets the limits. The nearest is {}.", with_settings(first)),
    };
    let keeps_yours = answer.switch.as_ref().is_some_and(|switch| !switch.is_advised());
    let runner_up = answer.choice.as_ref().filter(|_| !keeps_yours).map(|choice| {
        match second.filter(|_| answer.follows_rule()) {
            Some(second) => second.as_runner_up(&pick(choice)),
            None => runner_up(answer, choice),
        }
    });
    let ties: Vec<Pick> = answer.ties.iter().map(pick).collect();
    let doubt = lead::doubt(answer.certainty, &ties, answer.log_next.as_ref())
        .filter(|_| !keeps_yours || answer.log_next.is_some());
    Lead { headline, why, runner_up, doubt }
}

fn why_keep(answer: &Recommendation, switch: &Switch) -> &'static str {
    match (&answer.choice, &switch.removes[..], &switch.keeps[..]) {
        (_, [], []) => "It has no visible fault for a switch to remove.",
        (None, ..) => "None of the algorithms meets the limits.",
        _ => "None of the algorithms that meet the limits is visibly better.",
    }
}

/// The first candidate beside the incumbent, on the recording's frames.
fn beside_yours(first: &Candidate, switch: &Switch) -> String {
    let sized = |fault: &Metric| {
        let [yours, ours] = switch.sizes[fault.name()].map(figure);
        format!("{} ({yours} to {ours} {})", Concern::Quality(*fault).noun(), fault.unit())
    };
    let part = |verb: &str, faults: &[Metric]| {
        (!faults.is_empty())
            .then(|| format!(" It {verb} {}.", listed(&faults.iter().map(sized).collect::<Vec<_>>())))
    };
    let parts = [
        part("removes your", &switch.removes).or_else(|| Some(" It removes no visible fault.".to_owned())),
        part("still shows", &switch.keeps),
        part("adds", &switch.adds),
    ];
    let [yours, ours] = switch.vertices.map(figure);
    let parts: String = parts.into_iter().flatten().collect();
    format!(
        "On your frames, {}, draws {ours} vertices where yours draws {yours}.{parts}",
        with_settings(first)
    )
}

/// `hard_motions` are those of the first candidate.
pub(crate) fn reasons(answer: &Recommendation, hard_motions: &[HardMotion]) -> Vec<Finding> {
    let first = &answer.candidates[0];
    let found = [
        ("Figures", Some(figures(first))),
        ("Visible", Some(visible(first))),
        ("Perceived", perceived(answer)),
        ("On the GPU", on_gpu(answer)),
        ("Close call", answer.choice.as_ref().and_then(close_calls)),
        ("Other priorities", (!answer.other_priorities.is_empty()).then(|| other_priorities(answer))),
        ("Hard motions", Some(missed(first, hard_motions))),
    ];
    found.into_iter().filter_map(|(topic, text)| Some(Finding { topic, text: text? })).collect()
}

fn on_gpu(answer: &Recommendation) -> Option<String> {
    let is_plain =
        |own: &Candidate| own.settings.get("joins").is_some_and(|joins| joins.to_string() == "plain");
    answer.candidates.iter().any(is_plain).then(|| {
        "A trail with joins=plain is left to a vertex shader. Its time is only the CPU's, for the update and for \
         writing what is uploaded. The GPU's time is not measured."
            .to_owned()
    })
}

/// What was tuned, as `--set` takes it.
pub(crate) fn tuned(candidate: &Candidate) -> Vec<String> {
    lead::pairs(candidate.tuned.iter().map(|key| (*key, &candidate.settings[*key])))
}

fn with_settings(candidate: &Candidate) -> String {
    lead::with_settings(candidate.algorithm, &tuned(candidate))
}

/// The figures that the profile weighs or limits, and time and vertices in any case.
pub(crate) fn stated(candidate: &Candidate) -> impl Iterator<Item = &Estimate> {
    candidate.figures.iter().filter(|own| {
        own.weight > 0.0 || own.limit.is_some() || matches!(own.name, Concern::Time | Concern::Vertices)
    })
}

/// On the worst motion and frame rate.
pub(crate) fn amount(estimate: &Estimate) -> String {
    floored(Some(estimate.worst), estimate.name.floor())
}

/// `None` where its ends would read the same.
pub(crate) fn range(low: f64, high: f64) -> Option<String> {
    let [low, high] = [low, high].map(figure);
    (low != high).then(|| format!("{low} to {high}"))
}

fn bracketed(low: f64, high: f64) -> String {
    range(low, high).map(|range| format!(" ({range})")).unwrap_or_default()
}

/// Such as `on sword at 60 fps`. Memory is the same everywhere.
pub(crate) fn worst_on(candidate: &Candidate, concern: Concern) -> Option<&str> {
    candidate.worst_on.get(concern.name()).filter(|_| concern != Concern::Bytes).map(String::as_str)
}

/// Lists the candidate's figures, each with where it is worst. A place that all share is named once.
fn with_places(candidate: &Candidate, figures: Vec<(String, Concern)>) -> String {
    let mut places: Vec<&str> =
        figures.iter().filter_map(|(_, concern)| worst_on(candidate, *concern)).collect();
    places.dedup();
    let one = |(text, concern): (String, Concern)| match worst_on(candidate, concern) {
        Some(place) if places.len() > 1 => format!("{text} {place}"),
        _ => text,
    };
    let list = listed(&figures.into_iter().map(one).collect::<Vec<_>>());
    if let [place] = places[..] { format!("{list}, {place}") } else { list }
}

fn figures(candidate: &Candidate) -> String {
    let one = |own: &Estimate| (format!("{} {} {}", own.name.noun(), amount(own), own.name.unit()), own.name);
    format!("At worst it has {}.", with_places(candidate, stated(candidate).map(one).collect()))
}

fn visible(candidate: &Candidate) -> String {
    let one = |fault: &Metric| {
        let concern = Concern::Quality(*fault);
        (faults::sized(*fault, candidate.figure(concern).map(|own| own.worst)), concern)
    };
    match candidate.visible[..] {
        [] => "It has no visible fault.".to_owned(),
        _ => format!(
            "A player can see its {}.",
            with_places(candidate, candidate.visible.iter().map(one).collect())
        ),
    }
}

fn perceived(answer: &Recommendation) -> Option<String> {
    let clip = answer.jod_clip.as_ref()?;
    let score =
        |own: &Candidate| Some(format!("{} scores {:.2} JOD", own.algorithm, own.metrics.get(Metric::Jod)?));
    let scores: Vec<String> = answer.candidates.iter().filter_map(score).collect();
    (!scores.is_empty()).then(|| {
        format!(
            "Round the worst moment of either, on {} at {} fps, {}. The ideal trail scores 10.",
            clip.motion,
            clip.fps,
            listed(&scores)
        )
    })
}

fn close_calls(choice: &Candidate) -> Option<String> {
    let is_close = |own: &&Estimate| {
        own.limit.is_some_and(|limit| own.high > own.value && own.worst * own.high / own.value > limit)
    };
    let close: Vec<String> = choice.figures.iter().filter(is_close).map(|own| own.name.noun()).collect();
    (!close.is_empty())
        .then(|| format!("It keeps the limit on {} by less than the uncertainty.", listed(&close)))
}

fn runner_up(answer: &Recommendation, choice: &Candidate) -> String {
    let Some(second) = &answer.runner_up else {
        let is_switch = answer.switch.as_ref().is_some_and(Switch::is_advised);
        return format!(
            "No other algorithm keeps the limits{}.",
            if is_switch { " and is worth a switch" } else { "" }
        );
    };
    let change = |own: &Estimate| {
        let ratio = own.worst / choice.figure(own.name)?.worst;
        let noun = own.name.noun();
        Some(match ratio {
            2.0.. => format!("{} times the {noun}", figure(ratio)),
            _ if scores_tie(Interval::exact(ratio.ln().abs())) => format!("about the same {noun}"),
            1.0.. => format!("{:.0}% more {noun}", 100.0 * (ratio - 1.0)),
            _ => format!("{:.0}% less {noun}", (100.0 * (1.0 - ratio)).min(99.0)),
        })
    };
    let [low, score, high] = second.score;
    format!(
        "{}. It would mean {}. Its score is {} times the choice's{}.",
        with_settings(second),
        listed(&stated(second).filter_map(change).collect::<Vec<_>>()),
        figure(score),
        bracketed(low, high)
    )
}

fn other_priorities(answer: &Recommendation) -> String {
    let (kept, lost): (Vec<_>, Vec<_>) =
        answer.other_priorities.iter().partition(|other| other.choice_survives);
    let kept: Vec<&str> = kept.iter().map(|other| other.priorities.as_str()).collect();
    let kept = match (&kept[..], lost.len()) {
        ([], _) => "The choice survives none of them.".to_owned(),
        (_, 0) => format!("The choice survives them all: {}.", listed(&kept)),
        _ => format!("The choice wins or ties with {}.", listed(&kept)),
    };
    lost.iter().fold(kept, |text, other| format!("{text} With {}, {} wins.", other.priorities, other.winner))
}

fn missed(first: &Candidate, motions: &[HardMotion]) -> String {
    let missed: Vec<&str> =
        motions.iter().filter(|motion| !motion.attempts[0].handled).map(|motion| motion.name).collect();
    match missed.len() {
        0 => format!("{} handles all {}.", first.algorithm, motions.len()),
        _ => format!(
            "Of {}, {} misses {}. They are no part of the score.",
            motions.len(),
            first.algorithm,
            listed(&missed)
        ),
    }
}
