//! From what size each fault can be seen, and how much all of a run's faults weigh together.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Metric, Metrics};
use crate::view::{View, pixels_per_degree};

/// A player has no reference to hold the trail against, so path error counts only from this many widths.
const VISIBLE_PATH_ERROR: f64 = 0.25;
/// A fault that shows for this many seconds counts in full.
const LASTING: f64 = 1.0 / 15.0;
/// The frame rates that are measured. Jitter on alternate frames is too fast to see above these, but a pop is not.
const RATES: [f64; 2] = [30.0, 60.0];

/// The size at which each fault alone costs a quarter of a JOD. `trailbench thresholds --json` prints this.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Thresholds {
    /// Always `trailbench-thresholds`.
    pub format: String,
    /// The format's version.
    pub version: u32,
    /// What a fault of that size costs.
    pub lost_jod: f64,
    /// The keys in which the view differed from the default.
    pub view: BTreeMap<String, String>,
    /// Frames a second.
    pub fps: f64,
    /// Of a fault that lasts, by its name. It is `None` where no size costs that much.
    pub sizes: BTreeMap<String, Option<f64>>,
    /// The same of a fault that shows for one frame.
    pub flash_sizes: BTreeMap<String, Option<f64>>,
}

/// What a run is seen on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sight {
    fps: f64,
    /// For each fault, its size if it lasts and if it shows for one frame.
    sizes: [[f64; 2]; Metric::FAULTS.len()],
}

/// For each display that was measured, with the coarsest first: its pixels to a degree, and a row for each of `RATES`.
static SHIPPED: LazyLock<Vec<(f64, [Thresholds; 2])>> = LazyLock::new(|| {
    let rows = include_str!("thresholds.jsonl").lines().map(serde_json::from_str::<Thresholds>);
    let rows: Vec<Thresholds> =
        rows.collect::<Result<_, _>>().expect("`trailbench thresholds` wrote the lines");
    rows.into_iter()
        .tuples()
        .map(|(slow, fast)| (pixels_per_degree(&slow.view["display"]), [slow, fast]))
        .collect()
});

impl Default for Sight {
    fn default() -> Self {
        static DEFAULT: LazyLock<Sight> = LazyLock::new(|| Sight::new(View::DEFAULT_DISPLAY, RATES[1]));
        *DEFAULT
    }
}

impl Sight {
    /// Between the displays and the frame rates that were measured, sizes follow a power of each.
    pub(crate) fn new(display: &str, fps: f64) -> Self {
        let between = |[low, high]: [f64; 2], x: f64, [from, to]: [f64; 2]| {
            let t = ((x / low).ln() / (high / low).ln()).clamp(0.0, 1.0);
            if t == 1.0 { to } else { to_two_digits(from * (to / from).powf(t)) }
        };
        let own = pixels_per_degree(display);
        let next = SHIPPED.partition_point(|(known, _)| *known < own).clamp(1, SHIPPED.len() - 1);
        let displays = [&SHIPPED[next - 1], &SHIPPED[next]];
        let size = |fault: Metric, of: fn(&Thresholds, Metric) -> Option<f64>| {
            let at_rate = |(_, rows): &(f64, [Thresholds; 2])| {
                between(RATES, fps, rows.each_ref().map(|row| of(row, fault).unwrap_or(f64::MAX)))
            };
            between(displays.map(|(known, _)| *known), own, displays.map(at_rate))
        };
        let sizes = std::array::from_fn(|index| {
            [Thresholds::size, Thresholds::flash_size].map(|of| size(Metric::FAULTS[index], of))
        });
        Self { fps, sizes }
    }

    /// What a fault that shows for so many frames counts as, beside one of the same size that lasts.
    pub(super) fn discount(&self, fault: Metric, frames: usize) -> f64 {
        let [lasting, flash] = self.sizes[fault.place_in_faults()];
        // A jolt in one frame is in three second differences.
        let is_jitter = matches!(fault, Metric::FlickerPx | Metric::SwimPx | Metric::TailPopPx);
        let frames = if is_jitter { frames.div_ceil(3) } else { frames };
        let measured = self.fps.clamp(RATES[0], RATES[1]).recip();
        (lasting / flash).powf((frames as f64 / self.fps / LASTING).ln() / (measured / LASTING).ln()).min(1.0)
    }
}

impl Thresholds {
    /// Those by which runs are judged on the view's display, at this frame rate.
    pub fn shipped(view: &View, fps: f64) -> Self {
        let sight = Sight::new(view.display(), fps);
        let by_name = |size: &dyn Fn(Metric) -> f64| {
            Metric::FAULTS.iter().map(|fault| (fault.name().to_owned(), Some(size(*fault)))).collect()
        };
        let lasting = |fault: Metric| sight.sizes[fault.place_in_faults()][0];
        let flash = |fault: Metric| to_two_digits(lasting(fault) / sight.discount(fault, 1));
        let view = view.chosen().into_iter().filter(|(key, _)| key == "display").collect();
        Self { view, fps, sizes: by_name(&lasting), flash_sizes: by_name(&flash), ..SHIPPED[0].1[0].clone() }
    }

    /// The size for one fault that lasts.
    pub fn size(&self, fault: Metric) -> Option<f64> {
        *self.sizes.get(fault.name())?
    }

    /// The size for one that shows for one frame.
    pub fn flash_size(&self, fault: Metric) -> Option<f64> {
        *self.flash_sizes.get(fault.name())?
    }
}

pub(crate) fn to_two_digits(size: f64) -> f64 {
    format!("{size:.1e}").parse().unwrap_or(size)
}

/// The sum of faults that are given over their thresholds, each with its weight. `None` if there is no fault.
///
/// An area counts by its root, as a length. With nothing visible the sum is scaled to stay under the least that a
/// visible fault can have, so that a clean trail is never the more severe.
pub(crate) fn severity(faults: impl Iterator<Item = (Metric, f64, f64)>) -> Option<f64> {
    let (mut sum, mut largest, mut is_visible) = (None, 0.0_f64, false);
    for (fault, times, weight) in faults {
        let own = weight * if fault == Metric::OverlapPx2 { times.sqrt() } else { times };
        *sum.get_or_insert(0.0) += own;
        largest = largest.max(own);
        is_visible |= times >= 1.0;
    }
    sum.map(|sum| if is_visible || largest >= 1.0 { sum } else { sum / (1.0 + sum - largest) })
}

/// A run's most visible fault, in the frame in which it is largest.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WorstMoment {
    /// One of [`Metric::FAULTS`].
    pub fault: Metric,
    /// Its size in that frame.
    pub size: f64,
    /// The fault's figure over its threshold. A brief one counts as less than its size.
    pub times_threshold: f64,
    /// Seconds from the tape's start.
    pub time: f64,
    /// Where it is, from the middle of the motion, in the tape's units.
    pub position: [f64; 3],
}

impl Metrics {
    /// The size from which this fault is visible. It is `None` for a metric that is not in pixels.
    pub fn threshold(&self, fault: Metric) -> Option<f64> {
        match fault {
            Metric::PathErrorPx => Some(VISIBLE_PATH_ERROR * self.get(Metric::WidthPx)?),
            _ => Metric::FAULTS.contains(&fault).then(|| self.sight.sizes[fault.place_in_faults()][0]),
        }
    }

    /// The fault's size over its threshold, if it was measured.
    pub fn times_threshold(&self, fault: Metric) -> Option<f64> {
        Some(self.get(fault)? / self.threshold(fault)?)
    }

    /// With the severity of its faults.
    pub(super) fn summed_up(self) -> Self {
        let faults =
            Metric::FAULTS.iter().filter_map(|fault| Some((*fault, self.times_threshold(*fault)?, 1.0)));
        let sum = severity(faults);
        self.with(Metric::Severity, sum)
    }

    /// The faults that are over their thresholds, the furthest over first.
    pub fn visible(&self) -> Vec<Metric> {
        Metric::visible_by(|fault| self.times_threshold(fault))
    }

    /// The time of each visible fault's worst frame, by its name.
    pub(crate) fn visible_at(&self, moments: &[WorstMoment]) -> BTreeMap<String, f64> {
        let visible = self.visible();
        let of_visible = moments.iter().filter(|moment| visible.contains(&moment.fault));
        of_visible.map(|moment| (moment.fault.name().to_owned(), moment.time)).collect()
    }
}

impl Metric {
    pub(crate) fn visible_by(times_threshold: impl Fn(Self) -> Option<f64>) -> Vec<Self> {
        let faults = Self::FAULTS.iter().filter_map(|fault| Some((*fault, times_threshold(*fault)?)));
        let visible = faults.filter(|(_, times)| *times >= 1.0).sorted_by(|a, b| b.1.total_cmp(&a.1));
        visible.map(|(fault, _)| fault).collect()
    }
}
