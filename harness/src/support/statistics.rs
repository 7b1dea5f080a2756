//! Means, medians and rank correlation.

/// `None` if there are no values.
pub(crate) fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// The mean of two values or more, and half of its 95% interval by Student's t.
pub(crate) fn mean_with_margin(values: &[f64]) -> Option<(f64, f64)> {
    // By degrees of freedom, from one. More would only be a little less.
    const T_95: [f64; 4] = [12.706, 4.303, 3.182, 2.776];
    let freedom = values.len().checked_sub(1).filter(|freedom| *freedom > 0)?;
    let centre = mean(values.iter().copied())?;
    let variance = values.iter().map(|value| (value - centre).powi(2)).sum::<f64>() / freedom as f64;
    Some((centre, T_95[freedom.min(T_95.len()) - 1] * (variance / values.len() as f64).sqrt()))
}

/// Each value is first raised to the floor. A NaN among them makes the mean NaN.
pub fn geometric_mean(values: impl Iterator<Item = f64>, floor: f64) -> Option<f64> {
    // `max` would turn a NaN into the floor, which is the best value that there is.
    mean(values.map(|value| if value < floor { floor } else { value }.ln())).map(f64::exp)
}

/// The middle value, or the mean of the middle two. `None` if there are no values.
pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    let middle = [values.len().checked_sub(1)? / 2, values.len() / 2];
    let [low, high] = middle.map(|place| *values.select_nth_unstable_by(place, f64::total_cmp).1);
    Some(low.midpoint(high))
}

/// Spearman's: Pearson's correlation of the ranks, where equal values share their mean rank.
pub fn rank_correlation(pairs: &[[f64; 2]]) -> Option<f64> {
    let [first, second] = [0, 1].map(|side| {
        let mut sorted: Vec<f64> = pairs.iter().map(|pair| pair[side]).collect();
        sorted.sort_by(f64::total_cmp);
        let from_middle = |pair: &[f64; 2]| {
            let [below, up_to] = [
                sorted.partition_point(|other| *other < pair[side]),
                sorted.partition_point(|other| *other <= pair[side]),
            ];
            (below + up_to) as f64 - pairs.len() as f64
        };
        pairs.iter().map(from_middle).collect::<Vec<f64>>()
    });
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    Some(dot(&first, &second) / (dot(&first, &first) * dot(&second, &second)).sqrt())
        .filter(|correlation| correlation.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_broken_value_breaks_a_geometric_mean_instead_of_improving_it() {
        assert!((geometric_mean([0.0, 4.0].into_iter(), 0.01).unwrap() - 0.2).abs() < 1e-12);
        assert!(geometric_mean([f64::NAN, 4.0].into_iter(), 0.01).unwrap().is_nan());
    }

    #[test]
    fn the_interval_is_students() {
        // The standard error of 1 to 5 is √(2.5 / 5).
        let (centre, margin) = mean_with_margin(&[1.0, 2.0, 3.0, 4.0, 5.0]).unwrap();
        assert!(centre == 3.0 && (margin - 2.776 * 0.5_f64.sqrt()).abs() < 1e-12);
        assert_eq!(mean_with_margin(&[9.0]), None);
    }

    #[test]
    fn the_median_is_the_middle_value_or_lies_between_the_middle_two() {
        assert_eq!(
            [median([]), median([9.0, 1.0, 2.0]), median([9.0, 1.0, 4.0, 2.0])],
            [None, Some(2.0), Some(3.0)]
        );
    }

    #[test]
    fn rank_correlation_matches_its_closed_forms() {
        let of = |second: [f64; 4]| {
            rank_correlation(&[0, 1, 2, 3].map(|index| [f64::from(index as u8).exp(), second[index]]))
        };
        assert_eq!(
            [of([1.0, 5.0, 6.0, 90.0]), of([4.0, 3.0, 2.0, 1.0]), of([7.0; 4])],
            [Some(1.0), Some(-1.0), None]
        );
        // One swap of neighbours: 1 − 6·2 / (4·15). One tie: √(4.5 / 5).
        assert!((of([1.0, 3.0, 2.0, 4.0]).unwrap() - 0.8).abs() < 1e-12);
        assert!((of([1.0, 2.0, 2.0, 4.0]).unwrap() - 0.9_f64.sqrt()).abs() < 1e-12);
    }
}
