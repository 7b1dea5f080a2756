//! The answer in sentences: what to adopt and why, what the runner-up would cost, and what else bears on it.

use trailbench_harness::internal::{figure, floored, listed};
use trailbench_harness::{Answer, Candidate, Certainty, Concern, Metric, Results, Switch, WorstFault};

use super::candidate::{in_full, name};
use super::faults;

/// Ratios that are nearer to 1 than this are about the same.
const SAME: f64 = 1.05;

const LEFT_OUT: &str = "A motion does not count if it is a stab or if no trail keeps the bounds on it, and server-lag only where it is asked for.";
const STREAMED: &str = "A trail whose style the shaders have is streamed. Its time is only the CPU's, for the update and for writing what is uploaded.";

pub(crate) struct Lead {
    pub headline: String,
    pub why: String,
    /// What makes the answer less than clear.
    pub doubt: Option<String>,
    pub runner_up: Option<String>,
}

impl Lead {
    pub(crate) fn new(results: &Results) -> Self {
        let answer = &results.answer;
        let first = &answer.candidates[0];
        let no_choice = |why: &str| ("There is no choice.".to_owned(), why.to_owned());
        let (headline, why) = match (answer.switch.as_ref().zip(answer.incumbent.as_ref()), &answer.choice) {
            (Some((switch, yours)), _) if has_pixels(results) => {
                (switch_or_keep(answer, switch, yours), beside_yours(first, switch, yours))
            }
            (_, Some(_)) => (format!("Adopt {}.", in_full(first)), why(results)),
            _ if !has_pixels(results) => no_choice(
                "These results have no figures in pixels, which the answer goes by. Run their study again.",
            ),
            _ if first.most_visible.is_none() => {
                no_choice("No trail is drawn for long enough to be measured.")
            }
            _ => (
                format!("Nothing meets the limits. The nearest is {}.", in_full(first)),
                format!("Its {}.", first.breaches.join("; its ")),
            ),
        };
        let keeps_yours = answer.switch.as_ref().is_some_and(|switch| !switch.is_advised());
        let names: Vec<&str> = answer.ties.iter().map(name).collect();
        let doubt = match (answer.certainty, &answer.log_next) {
            (_, Some(log_next)) => Some(format!("Cannot tell. {log_next}")),
            _ if keeps_yours || first.most_visible.is_none() => None,
            (Certainty::Clear, _) => None,
            (Certainty::Tie, _) => Some(format!(
                "It ties with {}: the figures cannot tell them apart. Take whichever suits your code.",
                listed(&names)
            )),
            _ => Some("Cannot tell. A figure could not be measured.".to_owned()),
        };
        let runner_up =
            answer.runner_up.as_ref().filter(|_| !keeps_yours).map(|second| as_runner_up(second, first));
        Self { headline, why, doubt, runner_up }
    }
}

/// Stored results may have none.
pub(crate) fn has_pixels(results: &Results) -> bool {
    match results.runs.first() {
        Some(run) => run.visible.is_some(),
        None => results.answer.candidates[0].most_visible.is_some(),
    }
}

fn visible(own: &Candidate) -> Option<&WorstFault> {
    own.most_visible.as_ref().filter(|worst| worst.is_visible())
}

fn why(results: &Results) -> String {
    let answer = &results.answer;
    let choice = &answer.candidates[0];
    let vertices =
        choice.vertices.map(|count| format!(" and {} vertices", figure(count))).unwrap_or_default();
    let cost = format!("At worst a trail takes {} ns a frame{vertices}.", figure(choice.ns));
    if !answer.follows_rule() {
        return format!("It had the best score by the profile's priorities. {cost}");
    }
    let motions = answer.tapes.len();
    let among = if choice.figures.iter().any(|own| own.limit.is_some()) { " within the limits" } else { "" };
    let on = if motions > 1 { format!(" on any of the {motions} motions") } else { String::new() };
    let by = match &results.goal.costs()[..] {
        [(Concern::Time, _)] => String::new(),
        costs => format!(" in {}", listed(costs.iter().map(|(cost, _)| cost.noun()))),
    };
    let hardest = choice.most_visible.as_ref().filter(|_| motions > 1);
    let hardest =
        hardest.map(|worst| format!(" The hardest motion is {}.", worst.motion)).unwrap_or_default();
    let unmeasured = faults::unmeasured("Its", &choice.unmeasured);
    match (visible(choice), answer.runner_up.as_ref().map(visible)) {
        (None, Some(None)) => {
            format!("It is the cheapest{by}{among} with no visible fault{on}.{unmeasured} {cost}{hardest}")
        }
        (None, Some(_)) => {
            format!("It is the only one{among} with no visible fault{on}.{unmeasured} {cost}{hardest}")
        }
        (None, None) => format!("It has no visible fault{on}.{unmeasured} {cost}{hardest}"),
        (Some(worst), None) => format!("A player can see its {worst}. {cost}"),
        (Some(worst), _) => {
            format!(
                "All{among} have a visible fault, and it is the cheapest{by} of the mildest, with {worst}. {cost}"
            )
        }
    }
}

/// What taking it would mean, in place of the choice.
fn as_runner_up(second: &Candidate, choice: &Candidate) -> String {
    let times = |(figures, noun): ([Option<f64>; 2], &str)| {
        let ratio = figures[0]? / figures[1]?;
        let is_same = (SAME.recip()..SAME).contains(&ratio);
        Some(if is_same {
            format!("about the same {noun}")
        } else {
            format!("{} times the {noun}", figure(ratio))
        })
    };
    let costs = [([second.ns, choice.ns], "time"), ([second.vertices, choice.vertices], "vertices")];
    let fault = match (&second.most_visible, visible(second)) {
        (_, Some(worst)) => format!(", and shows {worst}"),
        (Some(_), _) => ", and has no visible fault".to_owned(),
        _ => String::new(),
    };
    format!("{}. It takes {}{fault}.", in_full(second), listed(costs.into_iter().filter_map(times)))
}

fn switch_or_keep(answer: &Answer, switch: &Switch, yours: &Candidate) -> String {
    let first = in_full(&answer.candidates[0]);
    let why_keep = match (&answer.choice, &switch.removes[..], &switch.keeps[..]) {
        (_, [], _) if switch.is_advised() => {
            return format!("Switch to {first}. Yours is not the trail that it aims at.");
        }
        (_, removes, _) if switch.is_advised() => {
            return format!("Switch to {first}. That removes your {}.", faults::nouns(removes));
        }
        _ if switch.vertices[1].is_none() => "No algorithm could be measured on its frames.",
        (_, [], []) if yours.ranked && yours.unmeasured.is_empty() => {
            "It has no visible fault for a switch to remove."
        }
        (_, [], []) if yours.ranked => "Of the faults that could be measured in it, none is visible.",
        (None, ..) => "None of the algorithms meets the limits.",
        _ => "None of the algorithms that meet the limits is visibly better.",
    };
    format!("Keep yours. {why_keep}")
}

/// The first candidate beside the incumbent, on the recording's frames.
fn beside_yours(first: &Candidate, switch: &Switch, yours: &Candidate) -> String {
    let sized = |fault: &Metric| {
        let [yours, ours] =
            switch.sizes.get(fault).copied().unwrap_or_default().map(|size| floored(size, fault.floor()));
        format!("{} ({yours} to {ours} {})", fault.noun(), fault.unit())
    };
    let part = |verb: &str, faults: &[Metric]| {
        (!faults.is_empty()).then(|| format!(" It {verb} {}.", listed(faults.iter().map(sized))))
    };
    let [own, other] = switch.vertices.map(figure);
    let parts = [
        switch.vertices[1].map(|_| {
            format!("On your frames, {}, draws {other} vertices where yours draws {own}.", in_full(first))
        }),
        part("removes your", &switch.removes),
        part("still shows", &switch.keeps),
        part("adds", &switch.adds),
        (!yours.ranked).then(|| format!(" Yours is not ranked: {}.", yours.breaches.join("; "))),
        Some(faults::unmeasured("Your", &yours.unmeasured)),
    ];
    parts.into_iter().flatten().collect::<String>().trim().to_owned()
}

/// What else bears on the answer, each under a heading.
pub(crate) fn remarks(results: &Results) -> Vec<(&'static str, String)> {
    let answer = &results.answer;
    let left_out = results.tapes.iter().filter(|tape| !answer.tapes.contains(&tape.name));
    let left_out: Vec<&str> = left_out.map(|tape| tape.name.as_str()).collect();
    let meshes = results
        .runs
        .iter()
        .filter_map(|run| Some(format!("{}: {}", run.recording.as_ref()?, run.mesh.as_ref()?.found)));
    let left_out =
        (!left_out.is_empty()).then(|| format!("The answer leaves out {}. {LEFT_OUT}", listed(&left_out)));
    let is_streamed = results.tuned.as_ref().is_some_and(|tuned| tuned.gpu_meshing);
    let remarks = [
        ("Left out", left_out),
        ("Your trail", meshes.reduce(|text, next| format!("{text} {next}"))),
        ("Between frames", unavoidable(results)),
        ("Perceived", perceived(results)),
        ("On the GPU", is_streamed.then(|| STREAMED.to_owned())),
        ("Other priorities", other_priorities(answer)),
    ];
    remarks.into_iter().filter_map(|(topic, text)| Some((topic, text?))).collect()
}

/// Where the motion does what no frame shows.
fn unavoidable(results: &Results) -> Option<String> {
    let runs = results.chosen_setups().into_iter().next()?.runs;
    let sizes = runs.iter().filter_map(|run| Some((run.metrics.get(Metric::UnavoidablePx)?, run)));
    let (size, run) = sizes.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (Some(size) >= run.metrics.threshold(Metric::NotchPx)).then(|| {
        format!(
            "On {} the motion turns between two frames, and the best curve through them misses up to {} px of the trail. That is held against nobody.",
            run.tape,
            figure(size)
        )
    })
}

fn perceived(results: &Results) -> Option<String> {
    let clip = results.tuned.as_ref()?.jod_clip.as_ref()?;
    let score =
        |own: &Candidate| Some(format!("{} scores {:.2} JOD", name(own), own.metrics.get(Metric::Jod)?));
    let scores: Vec<String> = results.answer.candidates.iter().filter_map(score).collect();
    let place = format!("on {} at {} fps", clip.motion, clip.fps);
    (!scores.is_empty()).then(|| {
        format!("Round the worst moment of either, {place}, {}. The ideal trail scores 10.", listed(&scores))
    })
}

fn other_priorities(answer: &Answer) -> Option<String> {
    let (kept, lost): (Vec<_>, Vec<_>) =
        answer.other_priorities.iter().partition(|other| other.choice_survives);
    let kept: Vec<&str> = kept.iter().map(|other| other.priorities.as_str()).collect();
    let kept = (!kept.is_empty()).then(|| format!("The choice wins or ties with {}.", listed(&kept)));
    let lost = lost.iter().map(|other| format!("With {}, {} wins.", other.priorities, other.winner));
    kept.into_iter().chain(lost).reduce(|text, next| format!("{text} {next}"))
}
