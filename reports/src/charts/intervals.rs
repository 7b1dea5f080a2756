//! A chart of figures that are not a study's.

use itertools::Itertools;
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
    let ticks = points().map(|[x, ..]| *x).sorted_by(f64::total_cmp).dedup().collect();
    let legend = series
        .iter()
        .map(|&(ref label, [algorithm, variant], _)| (label.clone(), Look { algorithm, variant }));
    let mark = |&[x, value, low, high]: &[f64; 4]| {
        Some((x, Mark { figure: Interval { value, low, high }, is_ranked: true }))
    };
    let [name, title, subtitle] = [title, title, subtitle].map(str::to_owned);
    let x = (Axis::log_at(ticks), x_label.to_owned());
    let y = (Axis::log(points().flat_map(|[.., low, high]| [*low, *high]), None), y_label.to_owned());
    let series = series.iter().map(|(.., points)| points.iter().map(mark).collect()).collect();
    let frame = Frame { name, title, subtitle, legend: legend.collect() };
    Some(frame.lines(Lines { x, y, series }, &Marks::default()).ok()?.svg)
}
