//! A chart of figures that are not a study's.

use trailbench_harness::Interval;

use super::axis::Axis;
use super::draw::{Frame, Lines, Mark, Marks};
use super::look::Look;

/// A label, a colour and a dash pattern by number, and points of x, value, low and high.
pub type Series = (String, [usize; 2], Vec<[f64; 4]>);

/// The SVG of lines on logarithmic axes; `None` if there is no point to draw.
pub fn interval_chart([title, subtitle, x_label, y_label]: [&str; 4], series: &[Series]) -> Option<String> {
    let points = || series.iter().flat_map(|(.., points)| points);
    points().next()?;
    let mut ticks: Vec<f64> = points().map(|[x, ..]| *x).collect();
    ticks.sort_by(f64::total_cmp);
    ticks.dedup();
    let legend = series
        .iter()
        .map(|&(ref label, [algorithm, variant], _)| (label.clone(), Look { algorithm, variant }));
    let mark = |&[x, value, low, high]: &[f64; 4]| {
        Some((x, Mark { figure: Interval { value, low, high }, is_ranked: true }))
    };
    let frame = Frame {
        name: title.to_owned(),
        title: title.to_owned(),
        subtitle: subtitle.to_owned(),
        legend: legend.collect(),
    };
    let chart = frame.lines(
        Lines {
            x: (Axis::log_at(ticks), x_label.to_owned()),
            y: (Axis::log(points().flat_map(|[.., low, high]| [*low, *high]), None), y_label.to_owned()),
            series: series.iter().map(|(.., points)| points.iter().map(mark).collect()).collect(),
        },
        &Marks::default(),
    );
    chart.ok().map(|chart| chart.svg)
}
