//! A candidate's name, its settings and its standing.

use trailbench_algorithms::{Facing, Registry, Settings};
use trailbench_harness::internal::listed;
use trailbench_harness::{Answer, Candidate};

/// A variant's label only repeats its settings, but any other is the user's own.
pub(crate) fn name(own: &Candidate) -> &str {
    let is_variant = own.contender.strip_prefix(&own.algorithm).is_some_and(|rest| rest.starts_with(" ("));
    if is_variant && own.settings.keys().any(|key| key.contains('.')) {
        &own.algorithm
    } else {
        &own.contender
    }
}

/// Its budget, its join if its shape has any, and its algorithm's own settings, as `--set` takes them.
pub(crate) fn pairs(own: &Candidate) -> Vec<String> {
    let facing = own.settings.get(Settings::FACING.key).and_then(|name| Facing::from_name(&name.to_string()));
    let joins = Some(Settings::JOINS.key).filter(|_| facing.is_none_or(Facing::has_joins));
    let of_algorithm = own.settings.keys().map(String::as_str).filter(|key| key.contains('.'));
    let keys = std::iter::once(Settings::SEGMENTS.key).chain(joins).chain(of_algorithm);
    keys.filter_map(|key| Some(format!("{key}={}", own.settings.get(key)?))).collect()
}

/// Such as `steady, with segments=32 and joins=round`.
pub(crate) fn in_full(own: &Candidate) -> String {
    match &pairs(own)[..] {
        pairs if pairs.is_empty() || is_recording(own) => name(own).to_owned(),
        pairs => format!("{}, with {}", name(own), listed(pairs)),
    }
}

pub(crate) fn is_recording(own: &Candidate) -> bool {
    own.algorithm == "recording"
}

/// The candidates, and then the recordings.
pub(crate) fn all(answer: &Answer) -> impl Iterator<Item = &Candidate> + Clone {
    answer.candidates.iter().chain(&answer.incumbent).chain(&answer.other_recordings)
}

/// A word for a table.
pub(crate) fn standing(own: &Candidate, answer: &Answer) -> &'static str {
    let is_among = |some: &[Candidate]| some.iter().any(|other| other.contender == own.contender);
    let keeps_yours = answer.switch.as_ref().is_some_and(|switch| !switch.is_advised());
    match () {
        () if is_among(answer.incumbent.as_slice()) => "yours",
        () if is_among(answer.choice.as_slice()) && !keeps_yours => "choice",
        () if is_among(&answer.ties) && !keeps_yours => "tie",
        () if is_among(answer.nearest.as_slice()) && !own.breaches.is_empty() => "nearest",
        () if !own.breaches.is_empty() => "ruled out",
        () => "",
    }
}

/// The algorithm's place in the registry, or one after those for a recording or an algorithm that is not in it.
pub(crate) fn place(own: &Candidate, answer: &Answer, registry: &Registry) -> usize {
    let known = |own: &Candidate| {
        registry.algorithms().iter().position(|known| known.description().name == own.algorithm)
    };
    let before = all(answer).take_while(|other| other.contender != own.contender);
    known(own).unwrap_or_else(|| {
        registry.algorithms().len() + before.filter(|other| known(other).is_none()).count()
    })
}
