//! Whether a team should leave the trail that it has: a candidate on the recording's own frames, beside it.

use super::Setup;
use crate::metrics::Metric;
use crate::study::results::{Run, Switch};
use crate::study::spec::Concern;

/// A switch is advised if it removes a fault and adds none that is more visible than that, or if the incumbent draws
/// too little to be ranked. The candidate must keep the limits.
pub(super) fn switch(incumbent: &Setup, candidate: &Setup, warnings: &[String]) -> Switch {
    let has_its_frames = |run: &&Run| {
        run.take.is_none() && incumbent.runs.iter().any(|own| (&own.tape, own.fps) == (&run.tape, run.fps))
    };
    let beside =
        Setup { runs: candidate.runs.iter().copied().filter(has_its_frames).collect(), goal: candidate.goal };
    let sides = [incumbent, &beside];
    let times = |side: &Setup, fault: Metric| {
        incumbent.fault(fault).and(side.fault(fault)).map(|own| own.times_threshold)
    };
    let [theirs, ours] = sides.map(|side| Metric::visible_by(|fault| times(side, fault)));
    let (keeps, removes): (Vec<Metric>, Vec<Metric>) = theirs.iter().partition(|fault| ours.contains(fault));
    let adds: Vec<Metric> = ours.into_iter().filter(|fault| !theirs.contains(fault)).collect();
    let gain = removes.first().and_then(|fault| times(incumbent, *fault));
    let loss = adds.first().and_then(|fault| times(&beside, *fault));
    let is_better = !beside.runs.is_empty() && (gain > loss || !incumbent.is_ranked());
    let size = |fault: &Metric| (*fault, sides.map(|side| side.fault(*fault).map(|own| own.size)));
    let of_meshes = incumbent.runs.iter().flat_map(|run| {
        let warnings = run.mesh.iter().flat_map(|mesh| &mesh.warnings);
        warnings.map(|warning| format!("{}: {warning}", run.recording.as_deref().unwrap_or_default()))
    });
    Switch {
        verdict: if is_better && candidate.breaches().is_empty() { Switch::SWITCH } else { Switch::KEEP }
            .to_owned(),
        algorithm: candidate.runs[0].algorithm.clone(),
        sizes: theirs.iter().chain(&adds).map(size).collect(),
        removes,
        adds,
        keeps,
        vertices: sides.map(|side| side.worst(Concern::Vertices).map(|(count, _)| count.value)),
        warnings: warnings.iter().cloned().chain(of_meshes).collect(),
    }
}
