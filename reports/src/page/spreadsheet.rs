//! `results.csv`: a row for each run.

use itertools::Itertools;
use trailbench_harness::internal::Failure;
use trailbench_harness::{Concern, Metric, Results, Run};

/// How every such file starts.
pub(crate) const FIRST_COLUMNS: &str = "algorithm,contender,tape,sweep,";

/// Columns are only ever added at the end, since scripts may count them.
const LAST_METRICS: [Metric; 3] = [Metric::SkewPx, Metric::UnavoidablePx, Metric::Severity];
const LAST_SETTINGS: [&str; 5] =
    ["corrections", "taper_to", "classic.overflow", "hermite.advance", "history.overflow"];

pub(crate) fn render(results: &Results) -> Result<String, Failure> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let order = |key: &&String| (LAST_SETTINGS.contains(&key.as_str()), key.contains('.'), key.to_string());
    let keys =
        results.runs.iter().flat_map(|run| run.settings.keys()).unique().sorted_by_key(order).collect_vec();
    for (index, run) in results.runs.iter().enumerate() {
        let mut cells = cells(run, results.version);
        cells.push(("swept".to_owned(), as_text(run.swept.as_deref().unwrap_or_default())));
        // The budget and the mapping have their columns already.
        for key in keys.iter().filter(|key| !["segments", "mapping"].contains(&key.as_str())) {
            let value = run.settings.get(*key).map(ToString::to_string).unwrap_or_default();
            cells.push((as_text(key), if value.parse::<f64>().is_ok() { value } else { as_text(&value) }));
        }
        cells.extend(LAST_METRICS.map(|metric| (metric.name().to_owned(), number(run.metrics.get(metric)))));
        cells.extend(results.tuned.as_ref().map(|_| ("take".to_owned(), number(run.take))));
        let (names, values): (Vec<String>, Vec<String>) = cells.into_iter().unzip();
        if index == 0 {
            writer.write_record(names).map_err(Failure::other)?;
        }
        writer.write_record(values).map_err(Failure::other)?;
    }
    String::from_utf8(writer.into_inner().map_err(Failure::other)?).map_err(Failure::other)
}

fn number(value: Option<f64>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn cells(run: &Run, version: u32) -> Vec<(String, String)> {
    let cost = &run.cost;
    let mut cells: Vec<(String, String)> = Vec::new();
    let mut add = |name: &str, value: String| cells.push((name.to_owned(), value));

    add("algorithm", as_text(&run.algorithm));
    add("contender", as_text(&run.contender));
    add("tape", as_text(&run.tape));
    add("sweep", format!("{:?}", run.sweep).to_lowercase());
    add("fps", run.fps.to_string());
    add("pacing", run.pacing.to_string());
    add("segments", run.segments.to_string());
    add("mapping", run.mapping.name().to_owned());
    let first_metrics = Metric::ALL.iter().filter(|metric| !Metric::FAULTS.contains(metric));
    first_metrics.for_each(|metric| add(metric.name(), number(run.metrics.get(*metric))));
    add("unranked", run.unranked.clone().unwrap_or_default());
    for (name, timing) in
        [("update_ns", cost.update_ns), ("mesh_ns", cost.mesh_ns), ("total_ns", cost.total_ns)]
    {
        for (suffix, value) in [("", timing.median), ("_low", timing.low), ("_high", timing.high)] {
            let text = if value.is_nan() { String::new() } else { format!("{value:.1}") };
            add(&format!("{name}{suffix}"), text);
        }
    }
    add("vertices", cost.vertices.to_string());
    add("state_bytes", number(Concern::Bytes.per_trail(&run.metrics, &run.cost).map(|bytes| bytes.value)));
    add("upload_bytes", cost.upload_bytes.to_string());
    add("shader_upload_bytes", number(cost.shader_upload_bytes));
    add("overdraw", number(cost.overdraw));
    add("settings", run.settings.iter().map(|(key, value)| format!("{key}={value}")).join(" "));
    add("version", version.to_string());
    for metric in Metric::FAULTS.iter().chain(&[Metric::WidthPx]).filter(|own| !LAST_METRICS.contains(own)) {
        add(metric.name(), number(run.metrics.get(*metric)));
    }
    add("visible", run.visible.iter().flatten().map(|fault| fault.name()).join(" "));
    cells
}

/// A spreadsheet would run a cell that starts like a formula; an apostrophe keeps it text.
fn as_text(text: &str) -> String {
    let looks_like_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    if looks_like_formula { format!("'{text}") } else { text.to_owned() }
}
