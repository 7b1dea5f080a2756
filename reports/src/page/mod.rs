//! `index.html`, which is the whole report in one file with nothing to fetch, and the spreadsheet beside it.

pub(crate) mod pictures;
pub(crate) mod spreadsheet;
mod table;

use askama::Template;
use itertools::Itertools;
use trailbench_algorithms::Registry;
use trailbench_harness::internal::{Failure, figure, listed};
use trailbench_harness::{Claim, HardMotion, Inputs, Metric, MotionSplit, Results, TapeFacts};

use crate::charts::{Chart, Charts, Entry, pareto_chart};
use crate::text::lead::{Lead, has_pixels, remarks};
use crate::text::{claims, hard_motions};
use pictures::Pictures;
use table::Table;

/// Near the top of every page, where it marks the page as ours.
pub(crate) const SIGNATURE: &str = r#"<meta name="generator" content="Trailbench">"#;
const PAINTER: &str = include_str!("../../templates/painter.js");
const PLAYER: &str = include_str!("../../templates/player.js");

#[derive(Template)]
#[template(path = "report.html")]
pub(crate) struct Page<'a> {
    results: &'a Results,
    lead: Lead,
    pictures: Option<Pictures>,
    /// What the page lacks, and why.
    notes: &'a [String],
    charts: Vec<Chart>,
    pareto: Option<Chart>,
    sweeps: Vec<Chart>,
    candidates: Table,
    budgets: Table,
    motions: Vec<(&'a TapeFacts, Table)>,
}

impl<'a> Page<'a> {
    /// There are pictures if there are `inputs` to play again.
    pub(crate) fn new(
        results: &'a Results,
        inputs: Option<&Inputs>,
        notes: &'a [String],
        registry: &Registry,
    ) -> Result<Self, Failure> {
        let entries = &Entry::all(results);
        let charts = Charts { results, entries, registry };
        let motion = |tape: &'a TapeFacts| (tape, Table::of_motion(results, entries, &tape.name));
        Ok(Self {
            results,
            lead: Lead::new(results),
            pictures: inputs.map(|inputs| Pictures::new(results, inputs, entries)).transpose()?,
            notes,
            charts: charts.main()?,
            pareto: pareto_chart(&results.answer, registry)?,
            sweeps: charts.sweeps()?,
            candidates: Table::of_candidates(results),
            budgets: Table::of_budgets(results, entries),
            motions: results.tapes.iter().map(motion).collect(),
        })
    }

    pub(crate) fn all_charts(&self) -> impl Iterator<Item = &Chart> {
        self.charts.iter().chain(&self.pareto).chain(&self.sweeps)
    }

    /// The frame rates, the mapping, the lifetime and the view that every figure has.
    fn conditions(&self) -> String {
        let Some(first) = self.results.runs.first() else { return String::new() };
        let baselines =
            || self.results.runs.iter().filter(|run| run.sweep == first.sweep && run.recording.is_none());
        let each =
            |of: &dyn Fn(&trailbench_harness::Run) -> String| baselines().map(of).unique().collect_vec();
        let mapping = match &each(&|run| run.mapping.name().to_owned())[..] {
            [shared] => format!("{shared} mapping"),
            _ => "each algorithm's own mapping".to_owned(),
        };
        let view = first.view.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>();
        let view = match first.metrics.get(Metric::WidthPx) {
            _ if !view.is_empty() => format!(", seen with {}", listed(&view)),
            width => width.map(|width| format!(", {width:.0} px wide")).unwrap_or_default(),
        };
        let rates = listed(each(&|run| run.fps.to_string()));
        let lifetimes = listed(each(&|run| run.settings["lifetime"].to_string()));
        format!("All are at {rates} fps, with a lifetime of {lifetimes} s and {mapping}{view}.")
    }

    fn split(&self, tape: &TapeFacts) -> Option<&MotionSplit> {
        self.results.tuned.as_ref()?.motions.iter().find(|motion| motion.name == tape.name)
    }

    /// The claims and the hard motions that a stored file holds, as `trailbench claims` prints them.
    fn stored_claims(&self) -> String {
        let mut text = Vec::new();
        if let Some(Ok(all)) = self.results.claims.clone().map(serde_json::from_value::<Vec<Claim>>) {
            drop(claims::print(&all, &mut text));
        }
        if let Some(Ok(all)) =
            self.results.hard_motions.clone().map(serde_json::from_value::<Vec<HardMotion>>)
        {
            drop(hard_motions::print(&all, &mut text));
        }
        String::from_utf8_lossy(&text).into_owned()
    }
}

fn takes(motion: &MotionSplit, marks: &[f64]) -> String {
    let each = |text: &dyn Fn(f64) -> String| listed(marks.iter().copied().map(text));
    match motion.split_by.as_str() {
        "seeds" => format!("seeds {}", each(&|seed| seed.to_string())),
        "phases" => {
            format!("the whole clip, with its frames from {} ms", each(&|from| format!("{:.1}", 1e3 * from)))
        }
        _ => each(&|from| format!("{from:.2} to {:.2} s", from + motion.take_s)),
    }
}

fn bounds() -> String {
    let bound = |metric: &Metric| {
        metric.bounds().map(|(low, high)| format!("{} from {low} to {high}", metric.noun()))
    };
    listed(Metric::ALL.iter().filter_map(bound))
}

fn meaning(fault: &Metric) -> &'static str {
    match fault {
        Metric::FacetPx => "How far the drawn curve is from being smooth.",
        Metric::OverlapPx2 => "The area that is drawn in more layers than the path makes passes over it.",
        Metric::SpikePx => {
            "How far the mesh reaches past the ribbon's outline, or past where the blade went."
        }
        Metric::NotchPx => "How deep a missing part is: a pinch, a crack, a bite or the whole trail.",
        Metric::FlickerPx => "How far the texture jitters from frame to frame, at points fixed in the world.",
        Metric::SwimPx => "How far the centreline jitters.",
        Metric::TailPopPx => "How far the tail jitters.",
        Metric::HeadGapPx => "The gap between a moving emitter and the trail's head.",
        Metric::SkewPx => "How far the texture is warped at the diagonal of a quad.",
        _ => "How far the centreline is from the true path.",
    }
}
