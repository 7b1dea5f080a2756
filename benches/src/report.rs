//! The table in the terminal, `bench.json` and `index.html`.

use std::error::Error;
use std::fs;
use std::path::PathBuf;

use askama::Template;
use itertools::Itertools;
use serde::Serialize;
use trailbench::for_benchmarks::{STYLE, Series, interval_chart};
use trailbench_algorithms::Registry;
use trailbench_harness::internal::{figure, write_file};
use trailbench_harness::{Machine, Timing};

use crate::case::{Case, HEADLINE, SEGMENT_SWEEP_TRAILS, Size};
use crate::stopwatch::FrameTimes;

/// The floor counts as at most lyon's time over this.
const LYON_OVER_FLOOR: f64 = 25.0;

const FRAME: &str = "frame";
const HEADINGS: [&str; 8] =
    ["µs a frame", "interval", "mean", "slowest", "ns a trail", "trails in 1 ms", "× floor", "lyon ÷ this"];

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Row {
    name: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    variant: Option<&'static str>,
    part: &'static str,
    #[serde(flatten)]
    size: Size,
    #[serde(flatten)]
    times: FrameTimes,
    bytes: usize,
    times_floor: Option<f64>,
    lyon_over_this: Option<f64>,
    #[serde(skip)]
    label: String,
}

impl Row {
    pub(crate) fn new(case: &Case, times: FrameTimes, bytes: usize) -> Self {
        let Case { contender, size, part } = *case;
        let (name, variant, label) = (contender.name(), contender.variant(), contender.label());
        Self {
            name,
            variant,
            label,
            part: part.into(),
            size,
            times,
            bytes,
            times_floor: None,
            lyon_over_this: None,
        }
    }

    /// A tapered row is held against lyon's tapered stroke.
    fn with_ratios(mut self, all: &[Self]) -> Self {
        let peer = |name: &str, variant: Option<&str>| {
            all.iter().find(|row| (row.name, row.variant, row.size) == (name, variant, self.size))
        };
        let own = self.times.timing.median;
        // So that a floor which other work has slowed flatters nothing.
        let limit = peer("lyon", None).map_or(f64::MAX, |lyon| lyon.times.timing.median / LYON_OVER_FLOOR);
        self.times_floor = peer("floor", None).map(|floor| own / floor.times.timing.median.min(limit));
        let lyon = peer("lyon", self.variant.filter(|variant| *variant == "tapered"));
        // lyon strokes only the gentle fleet.
        let is_same_work =
            !matches!(self.variant, Some("blade" | "round" | "rough" | "streamed-blade" | "streamed-round"));
        self.lyon_over_this = lyon.filter(|_| is_same_work).map(|lyon| lyon.times.timing.median / own);
        self
    }

    fn cells(&self) -> [String; HEADINGS.len()] {
        let FrameTimes { timing: Timing { median: ns_per_frame, low, high, .. }, mean, slowest, .. } =
            self.times;
        let micros = |nanos: f64| figure(nanos / 1e3);
        let per_trail = ns_per_frame / self.size.trails as f64;
        let [floor, lyon] =
            [self.times_floor, self.lyon_over_this].map(|ratio| ratio.map_or("–".to_owned(), figure));
        let interval = format!("{}–{}", micros(low), micros(high));
        let [frame, mean, slowest] = [ns_per_frame, mean, slowest].map(micros);
        [frame, interval, mean, slowest, figure(per_trail), figure(1e6 / per_trail), floor, lyon]
    }

    fn heading(&self) -> String {
        let Size { trails, segments, threads } = self.size;
        let part = if self.part == FRAME { "update and mesh" } else { self.part };
        let threads = if threads == 1 { "one thread" } else { "two threads" };
        format!("{trails} × {segments} segments, {part}, on {threads}")
    }
}

#[derive(Template)]
#[template(path = "bench.html")]
struct Page<'a> {
    machine: &'a Machine,
    charts: Vec<String>,
    tables: &'a [&'a [Row]],
}

pub(crate) fn publish(timed: Vec<Row>, registry: &Registry) -> Result<(), Box<dyn Error>> {
    let mut all: Vec<Row> = timed.iter().map(|row| row.clone().with_ratios(&timed)).collect();
    let is_headline = |row: &Row| Size { threads: 1, ..row.size } == HEADLINE;
    all.sort_by_key(|row| !is_headline(row));
    let machine = Machine::this();
    let tables = all.chunk_by(|a, b| (a.size, a.part) == (b.size, b.part)).collect::<Vec<_>>();
    let page = Page { machine: &machine, charts: charts(&all, registry), tables: &tables }.render()?;
    let json = to_json(&all, &machine);

    let folder = target_folder()?.join("trailbench/bench");
    fs::create_dir_all(&folder)?;
    write_file(&folder.join("bench.json"), &format!("{json:#}\n"))?;
    write_file(&folder.join("index.html"), &page)?;

    let line = |label: &str, cells: &[String]| {
        println!("{label:<22}{}", cells.iter().map(|cell| format!("{cell:>16}")).collect::<String>())
    };
    for table in tables.iter().filter(|table| is_headline(&table[0]) || !is_headline(&all[0])) {
        println!("\n{}", table[0].heading());
        line("", &HEADINGS.map(str::to_owned));
        table.iter().for_each(|row| line(&row.label, &row.cells()));
    }
    println!("\nReport: {}", folder.join("index.html").display());
    Ok(())
}

fn to_json(all: &[Row], machine: &Machine) -> serde_json::Value {
    // A script finds one row for each name and size.
    let (rows, details): (Vec<&Row>, Vec<&Row>) =
        all.iter().partition(|row| row.variant.is_none() && row.part == FRAME);
    serde_json::json!({ "format": "trailbench-bench", "version": 1, "machine": machine, "rows": rows, "details": details })
}

/// Cargo runs a benchmark from `TARGET/PROFILE/deps`.
fn target_folder() -> Result<PathBuf, Box<dyn Error>> {
    Ok(std::env::current_exe()?.ancestors().nth(3).ok_or("the benchmark is in no target folder")?.to_owned())
}

fn charts(all: &[Row], registry: &Registry) -> Vec<String> {
    type Sweep = (&'static str, &'static str, fn(Size) -> Option<usize>);
    let sweeps: [Sweep; 2] = [
        ("segments", "1,000 trails, one thread", |size| {
            (size.trails == SEGMENT_SWEEP_TRAILS).then_some(size.segments)
        }),
        ("trails", "32 segments, one thread", |size| {
            (size.segments == HEADLINE.segments).then_some(size.trails)
        }),
    ];
    let names = registry.algorithms().iter().map(|algorithm| algorithm.description().name);
    let names = names.chain(["floor", "lyon"]).collect_vec();
    let chart = |(is_ratio, (x_label, subtitle, x_of)): (bool, Sweep)| {
        // A variant that has only one size would be a lone dot.
        let is_swept = |row: &Row| all.iter().any(|other| other.label == row.label && other.size != row.size);
        let rows = || all.iter().filter(|row| row.part == FRAME && row.size.threads == 1 && is_swept(row));
        let point = |row: &Row| {
            let Timing { median, low, high, .. } = row.times.timing;
            let scale = if is_ratio { row.times_floor? / median } else { 1.0 / row.size.trails as f64 };
            Some([x_of(row.size)? as f64, median * scale, low * scale, high * scale])
        };
        let line = |first: &Row| {
            let colour = names.iter().position(|name| *name == first.name).unwrap_or_default();
            let dashes =
                usize::from(first.variant.is_some()) + usize::from(first.variant == Some("streamed"));
            let points = rows().filter(|row| row.label == first.label).filter_map(point);
            (first.label.clone(), [colour, dashes], points.sorted_by(|a, b| a[0].total_cmp(&b[0])).collect())
        };
        let firsts = rows().filter(|row| point(row).is_some()).unique_by(|row| &row.label);
        let series: Vec<Series> = firsts.map(line).collect();
        let (what, y_label) = if is_ratio {
            ("Ratio to the floor", "times the floor")
        } else {
            ("Cost", "ns per trail and frame")
        };
        interval_chart(
            [&format!("{what} against {x_label}"), subtitle, x_label, &format!("{y_label}, lower is better")],
            &series,
        )
    };
    [false, true].into_iter().cartesian_product(sweeps).filter_map(chart).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ratios_are_to_the_peers_of_the_same_size_and_a_slow_floor_flatters_nothing() {
        let cases = Case::all(&Registry::builtin());
        let row = |label: &str, size: Size, ns_per_frame: f64, bytes: usize| {
            let case =
                cases.iter().find(|case| case.contender.label() == label && case.size == size).unwrap();
            let timing = Timing::of_samples(&[ns_per_frame; 2]).unwrap();
            Row::new(case, FrameTimes { timing, ..FrameTimes::default() }, bytes)
        };
        let peers = [
            row("floor", Size { trails: 1, ..HEADLINE }, 1.0, 1),
            row("floor", HEADLINE, 100.0, 1000),
            row("lyon-tapered", HEADLINE, 5000.0, 1000),
            row("lyon", HEADLINE, 3000.0, 1000),
        ];
        let own = row("ronimo", HEADLINE, 200.0, 500).with_ratios(&peers);
        assert_eq!((own.times_floor, own.lyon_over_this), (Some(2.0), Some(15.0)));
        let slow = [row("floor", HEADLINE, 400.0, 1000), row("lyon", HEADLINE, 2500.0, 1000)];
        assert_eq!(row("ronimo", HEADLINE, 200.0, 500).with_ratios(&slow).times_floor, Some(2.0));
        assert_eq!(row("steady-streamed", HEADLINE, 50.0, 10).with_ratios(&peers).times_floor, Some(0.5));
        assert_eq!(
            row("steady-tapered", HEADLINE, 200.0, 500).with_ratios(&peers).lyon_over_this,
            Some(25.0)
        );
    }

    #[test]
    fn every_row_and_key_of_a_released_file_is_still_written() {
        let timed: Vec<Row> = Case::all(&Registry::builtin())
            .iter()
            .map(|case| Row::new(case, FrameTimes::default(), 1))
            .collect();
        let today = to_json(&timed, &Machine::this());
        let released: serde_json::Value =
            serde_json::from_str(include_str!("../fixtures/b0a3ba6/bench.json")).unwrap();
        let has_keys_of = |own: &serde_json::Value, released: &serde_json::Value| {
            released.as_object().unwrap().keys().all(|key| own.get(key).is_some())
        };
        assert!(has_keys_of(&today, &released) && has_keys_of(&today["machine"], &released["machine"]));
        assert_eq!(today["format"], released["format"]);
        for list in ["rows", "details"] {
            for mut row in released[list].as_array().unwrap().clone() {
                if row["variant"] == "packed" {
                    row["variant"] = "streamed".into();
                }
                let names = ["name", "variant", "part", "trails", "segments", "threads"];
                let is_same = |own: &&serde_json::Value| names.iter().all(|key| own[key] == row[key]);
                let own = today[list].as_array().unwrap().iter().find(is_same);
                assert!(own.is_some_and(|own| has_keys_of(own, &row)), "{row}");
            }
        }
    }
}
