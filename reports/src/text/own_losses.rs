//! Where Trailbench's own algorithm loses, which a report must not leave its reader to dig out.

use trailbench_harness::internal::{Condition, Field, Standings, floored, listed};
use trailbench_harness::{Concern, Metric, Sweep};

const OWN: &str = "steady";
const METRICS: [Metric; 7] = [
    Metric::Flicker,
    Metric::PathError,
    Metric::Swim,
    Metric::TailPop,
    Metric::Roughness,
    Metric::Skew,
    Metric::Folds,
];

pub(crate) fn finding(standings: &Standings) -> Option<String> {
    let is_own = |who: &usize| standings.contenders[*who].algorithm == OWN;
    let own = standings.all_contenders().find(is_own)?;
    standings.all_contenders().find(|who| !is_own(who))?;
    let label = standings.label(own);
    if !standings.field.contenders.contains(&own) {
        return Some(format!("{label}, Trailbench's own, is not ranked."));
    }
    let flicker = Concern::Quality(Metric::Flicker);
    let by_mapping: Vec<_> =
        standings.points(Sweep::Mapping).into_iter().map(|mapping| (flicker, mapping)).collect();
    let at_baseline = |of: Concern| (of, Condition::Baseline);
    let name = |(of, condition): (Concern, Condition)| match condition {
        Condition::Mapping(mapping) => format!("flicker under {mapping}"),
        _ => of.noun(),
    };
    // The leader, its figure and ours, unless ours leads or ties.
    let loss = |field: &Field, (of, condition): (Concern, Condition)| {
        let ranking = standings.ranking(field, condition, of);
        let (_, behind) = ranking.others.iter().find(|(who, _)| *who == own)?;
        let (leader, best) = ranking.leaders.first().filter(|(who, _)| !is_own(who))?;
        let [behind, best] = [behind, best].map(|figure| floored(Some(figure.value), of.floor()));
        Some(format!("{behind} {} against {}'s {best}", of.unit_per_trail(), standings.label(*leader)))
    };

    let concerns = METRICS.map(Concern::Quality).into_iter().chain([Concern::Time, Concern::Bytes]);
    let in_the_mean = concerns.map(at_baseline).chain(by_mapping.iter().copied()).filter_map(|contest| {
        Some(format!("{} ({})", name(contest), loss(&standings.field_under(contest.1), contest)?))
    });
    let mut text = match &in_the_mean.collect::<Vec<_>>()[..] {
        [] => format!("{label}, Trailbench's own, loses on no mean."),
        losses => format!("{label}, Trailbench's own, loses on {}.", listed(losses)),
    };

    let shape = METRICS[1..4].iter().map(|metric| at_baseline(Concern::Quality(*metric)));
    let on_tapes = by_mapping.iter().copied().chain(shape).filter_map(|contest| {
        let is_lost = |tape: &usize| {
            let contenders = standings
                .all_contenders()
                .filter(|who| standings.is_ranked(*who, *tape, contest.1))
                .collect();
            loss(&Field { contenders, tapes: vec![*tape] }, contest).is_some()
        };
        let lost: Vec<&str> =
            standings.all_tapes().filter(is_lost).map(|tape| standings.tape_name(tape)).collect();
        (!lost.is_empty()).then(|| format!("{} on {}", name(contest), listed(&lost)))
    });
    let on_tapes: Vec<String> = on_tapes.collect();
    if !on_tapes.is_empty() && standings.all_tapes().len() > 1 {
        text += &format!(" Tape by tape, another has less {}.", on_tapes.join("; less "));
    }
    Some(text)
}
