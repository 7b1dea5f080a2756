//! The means that every ranking goes by. It is no part of the stable API.

/// `None` of no values.
pub fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// With each value raised to the floor.
pub fn geometric_mean(values: impl Iterator<Item = f64>, floor: f64) -> Option<f64> {
    mean(values.map(|value| value.max(floor).ln())).map(f64::exp)
}

/// Geometric over the metric's floor; but plain for ratios and shares, which may be zero or less.
pub fn metric_mean(metric: crate::Metric, values: impl Iterator<Item = f64>) -> Option<f64> {
    match metric.floor() {
        Some(floor) => geometric_mean(values, floor),
        None => mean(values),
    }
}
