//! The report's opening sentences, computed from the runs.

use trailbench_harness::internal::{Condition, Field, Interval, Ranking, Standings, figure, floored, listed};
use trailbench_harness::{Concern, Metric, Sweep};

use super::{Finding, hard_motions, own_losses};

/// A trail whose length changes by less than this across frame rates keeps it.
const STEADY_LENGTH: f64 = 0.1;

pub(crate) fn findings(standings: &Standings) -> Vec<Finding> {
    let lead = |concern: Concern, praise: &str| lead(standings, concern, praise);
    let quality = |metric: Metric, praise: &str| lead(Concern::Quality(metric), praise);
    let mut budgets = standings.points(Sweep::Segments);
    if let [min, .., max] = budgets[..] {
        budgets = vec![min, max];
    }
    let found = [
        ("Texture", quality(Metric::Flicker, "the least flicker")),
        ("One mapping", lowest_flicker(standings, &standings.points(Sweep::Mapping))),
        ("Other budgets", lowest_flicker(standings, &budgets)),
        ("Path", quality(Metric::PathError, "the least error against the true path")),
        ("Steadiness", quality(Metric::Swim, "the least swim of the ribbon itself")),
        ("Tail", quality(Metric::TailPop, "the least pop at the tail")),
        ("Roundness", quality(Metric::Roughness, "the least angular shape")),
        ("Time", lead(Concern::Time, "the lowest cost for each trail and frame on this CPU")),
        ("Memory", lead(Concern::Bytes, "the smallest state for each trail")),
        ("Frame rate", frame_rate(standings)),
        ("Recordings", recordings(standings)),
        ("Hard motions", hard_motions::finding(&standings.results.hard_motions)),
        ("Where ours loses", own_losses::finding(standings)),
        ("Not ranked", unranked(standings)),
    ];
    found.into_iter().filter_map(|(topic, text)| Some(Finding { topic, text: text? })).collect()
}

fn names(standings: &Standings, contenders: &[usize]) -> String {
    listed(&contenders.iter().map(|who| standings.label(*who)).collect::<Vec<_>>())
}

/// The names of one or more leaders, and their figure; as a range where those that tie differ.
fn name_and_amount(standings: &Standings, leaders: &[(usize, Interval)], of: Concern) -> (String, String) {
    let contenders: Vec<usize> = leaders.iter().map(|(who, _)| *who).collect();
    let mut ends: Vec<String> =
        [0, leaders.len() - 1].map(|place| floored(Some(leaders[place].1.value), of.floor())).into();
    ends.dedup();
    (names(standings, &contenders), format!("{} {}", ends.join(" to "), of.unit_per_trail()))
}

/// Who leads, by how much, and on how many tapes.
fn lead(standings: &Standings, of: Concern, praise: &str) -> Option<String> {
    let field = &standings.field;
    let Ranking { leaders, others } = standings.ranking(field, Condition::Baseline, of);
    let &(first, best) = leaders.first()?;
    let (who, at) = name_and_amount(standings, &leaders, of);
    let mut text = match (leaders.len(), others.len()) {
        (1, 0) => return Some(format!("{who}, the only one ranked, is at {at} for {}.", of.noun())),
        (count, 0) => return Some(format!("It is a tie between the {count} ranked contenders, at {at}.")),
        (1, _) => format!("{who} has {praise}: {at}."),
        _ => format!("{who} tie for {praise}: {at}."),
    };
    let behind = |(who, other): (usize, Interval)| {
        let ratio = other.value / best.value;
        let more = if ratio < 2.0 {
            format!("{:.1}% more", 100.0 * (ratio - 1.0))
        } else {
            format!("{} times that", figure(ratio))
        };
        format!("{} with {} ({more})", standings.label(who), figure(other.value))
    };
    text += &format!(" Next is {}", behind(others[0]));
    if let [_, .., last] = others[..] {
        text += &format!("; last is {}", behind(last));
    }
    text.push('.');

    let leads_on = |tape: &&usize| {
        let one_tape = Field { contenders: field.contenders.clone(), tapes: vec![**tape] };
        standings.ranking(&one_tape, Condition::Baseline, of).is_led_by(first)
    };
    let led = field.tapes.iter().filter(leads_on).count();
    let all = field.tapes.len();
    if leaders.len() == 1 && led < all {
        text += &format!(" Tape by tape, {who} leads or ties on {led} of {all}.");
    }
    Some(text)
}

/// Who flickers least at each of these points of a sweep, each ranked in a field of its own.
fn lowest_flicker(standings: &Standings, conditions: &[Condition]) -> Option<String> {
    let flicker = Concern::Quality(Metric::Flicker);
    let verdict = |&condition: &Condition| {
        let field = standings.field_under(condition);
        let Ranking { leaders, .. } = standings.ranking(&field, condition, flicker);
        if leaders.is_empty() {
            return format!("With {condition}, none is ranked.");
        }
        let (who, at) = name_and_amount(standings, &leaders, flicker);
        let verdict = match leaders.len() {
            1 => format!("{who} flickers least"),
            count if count == standings.contenders.len() => "all tie on flicker".to_owned(),
            _ => format!("{who} tie for the least flicker"),
        };
        let tapes = match field.tapes.len() {
            _ if field.tapes == standings.field.tapes => String::new(),
            count => format!(", on {count} of the tapes"),
        };
        format!("With {condition}, {verdict} ({at}{tapes}).")
    };
    let is_contest = standings.contenders.len() > 1 && !standings.field.contenders.is_empty();
    (is_contest && !conditions.is_empty())
        .then(|| conditions.iter().map(verdict).collect::<Vec<_>>().join(" "))
}

/// Whose trail changes its length with the frame rate.
fn frame_rate(standings: &Standings) -> Option<String> {
    let rates = standings.points(Sweep::Fps);
    let (&Condition::Fps(slowest), &Condition::Fps(fastest)) = (rates.first()?, rates.last()?) else {
        return None;
    };
    let mut sentences = Vec::new();
    let mut steady = Vec::new();
    let mut largest_change = 0.0_f64;
    for who in standings.algorithms() {
        let error_at = |rate: &Condition| {
            standings.mean(who, &standings.field.tapes, *rate, Concern::Quality(Metric::LengthError))
        };
        let lengths: Vec<f64> =
            rates.iter().map(|rate| Some(1.0 + error_at(rate)?.value)).collect::<Option<_>>()?;
        let change = lengths.iter().copied().fold(f64::MIN, f64::max)
            - lengths.iter().copied().fold(f64::MAX, f64::min);
        if change < STEADY_LENGTH {
            steady.push(who);
            largest_change = largest_change.max(change);
        } else {
            let label = standings.label(who);
            let slow = lengths[0];
            let fast = lengths[lengths.len() - 1];
            sentences.push(format!(
                "The trail of {label} is {slow:.2} times the right length at {slowest} fps, and {fast:.2} at {fastest}."
            ));
        }
    }
    if !steady.is_empty() {
        let who = match (steady.len(), sentences.len()) {
            (1, _) => names(standings, &steady),
            (_, 0) => "all contenders".to_owned(),
            _ => "the others".to_owned(),
        };
        let percent = 100.0 * largest_change;
        sentences.push(format!(
            "From {slowest} to {fastest} fps, the length of {who} changes by {percent:.1}% at most."
        ));
    }
    Some(sentences.join(" "))
}

/// Where each recording stands on its own tape.
pub(crate) fn recordings(standings: &Standings) -> Option<String> {
    let flicker = Concern::Quality(Metric::Flicker);
    let on_tape = |(who, tape): (usize, usize)| {
        let run = standings.run(who, tape, Condition::Baseline)?;
        let label = standings.label(who);
        let name = standings.tape_name(tape);
        if let Some(reason) = &run.unranked {
            return Some(format!("On {name}, {label} is not ranked: {reason}."));
        }
        let mapping = Condition::Mapping(run.mapping.name());
        let rivals =
            standings.algorithms().filter(|rival| standings.is_ranked(*rival, tape, mapping)).collect();
        let Ranking { leaders, .. } =
            standings.ranking(&Field { contenders: rivals, tapes: vec![tape] }, mapping, flicker);
        let own = floored(run.metrics.get(Metric::Flicker), flicker.floor());
        let best = (!leaders.is_empty()).then(|| name_and_amount(standings, &leaders, flicker));
        let best = best
            .map(|(who, at)| format!("; the least of the algorithms under its {mapping} is {at}, by {who}"));
        Some(format!("On {name}, {label} has a flicker of {own} texels{}.", best.unwrap_or_default()))
    };
    let recorded = standings.algorithms().end..standings.contenders.len();
    let sentences: Vec<String> = recorded
        .flat_map(|who| standings.all_tapes().map(move |tape| (who, tape)))
        .filter_map(on_tape)
        .collect();
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

/// The algorithms' baseline runs that are out of bounds, and what that leaves out of the means.
pub(crate) fn unranked(standings: &Standings) -> Option<String> {
    let on_tape = |tape: usize| {
        let is_ranked = |who: &usize| standings.is_ranked(*who, tape, Condition::Baseline);
        let (within, outside): (Vec<usize>, Vec<usize>) = standings.algorithms().partition(is_ranked);
        let runs: Vec<_> =
            outside.iter().filter_map(|who| standings.run(*who, tape, Condition::Baseline)).collect();
        if !runs.is_empty() && runs.iter().all(|run| run.metrics.get(Metric::Coverage).is_none()) {
            let name = standings.tape_name(tape);
            return Some(format!(
                "On {name}, nothing can be measured: no trail gets a tenth of a lifetime old."
            ));
        }
        let is_breached =
            |metric: &&Metric| runs.iter().any(|run| run.metrics.breaches().any(|other| other == **metric));
        let causes: Vec<String> =
            Metric::ALL.iter().filter(is_breached).map(|m| Concern::Quality(*m).noun()).collect();
        let verb = |count: usize| if count == 1 { "is" } else { "are" };
        let who = match (within.len(), outside.len()) {
            (_, 0) => return None,
            (0, _) => "no contender is within".to_owned(),
            (few, many) if few < many => format!("only {} {} within", names(standings, &within), verb(few)),
            (_, count) => format!("{} {} outside", names(standings, &outside), verb(count)),
        };
        let left_out = if standings.field.tapes.contains(&tape) {
            ""
        } else {
            ", so that tape is left out of the means"
        };
        Some(format!("On {}, {who} the bounds for {}{left_out}.", standings.tape_name(tape), listed(&causes)))
    };
    let sentences: Vec<String> = standings.all_tapes().filter_map(on_tape).collect();
    (!sentences.is_empty()).then(|| sentences.join(" "))
}
