//! A cubic curve of samples.

use glam::Vec4;

use super::Sample;

/// A stretch of trail whose samples are cubic polynomials in `t`, for [`Centreline::extend_along`](super::Centreline::extend_along).
#[derive(Clone, Copy, Debug)]
pub struct Cubic {
    places: [Vec4; 4],
    distances_behind: [f32; 4],
}

impl Cubic {
    /// Takes the coefficients of 1, t, t² and t³: of a sample's position with its age in `w`, and of its `behind`.
    #[inline(always)]
    pub fn new(places: [Vec4; 4], distances_behind: [f32; 4]) -> Self {
        Self { places, distances_behind }
    }

    /// The sample at `t`.
    #[inline(always)]
    pub fn at(&self, t: f32) -> Sample {
        let place = horner(self.places, Vec4::splat(t));
        let [a, b, c, d] = self.distances_behind;
        Sample::new(place.truncate(), place.w, a + (b + (c + d * t) * t) * t)
    }
}

#[inline(always)]
fn horner([a, b, c, d]: [Vec4; 4], t: Vec4) -> Vec4 {
    a + (b + (c + d * t) * t) * t
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::centreline::Centreline;

    #[test]
    fn any_count_and_budget_gives_the_samples_of_the_plain_polynomial() {
        let cubic =
            Cubic { places: [Vec4::W, Vec4::X, Vec4::Y, Vec4::Z], distances_behind: [1.0, 2.0, 3.0, 4.0] };
        for (count, segments) in (0..20).flat_map(|count| (1..20).map(move |segments| (count, segments))) {
            let mut line = Centreline::default();
            line.draw(segments, |line| line.extend_along(&cubic, 0.5, 0.25, count));
            assert_eq!(line.rungs().len(), if count < 2 { 0 } else { count.min(segments + 1) });
            for (index, rung) in line.rungs().iter().enumerate() {
                let t = 0.5 + 0.25 * index as f32;
                let behind = 1.0 + 2.0 * t + 3.0 * t * t + 4.0 * t * t * t;
                assert_eq!(rung.sample, Sample::new([t, t * t, t * t * t].into(), 1.0, behind));
            }
        }
    }
}
