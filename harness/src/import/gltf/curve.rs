//! One animated property of one node, interpolated as the glTF specification defines it.

use glam::{DQuat, DVec4};

use super::buffers::Buffers;
use super::document::{Interpolation, Sampler};
use crate::support::Error;

/// What moves no node, such as morph weights, is none of these.
#[derive(Clone, Copy, PartialEq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Property {
    Translation,
    Rotation,
    Scale,
}

impl Property {
    fn width(self) -> usize {
        if self == Self::Rotation { 4 } else { 3 }
    }
}

pub(super) struct Curve {
    pub property: Property,
    pub interpolation: Interpolation,
    /// At least one, and never falling.
    pub times: Vec<f32>,
    /// A cubic key has three: the tangent that arrives, the value, and the tangent that leaves.
    values: Vec<f32>,
}

impl Curve {
    pub(super) fn read(sampler: &Sampler, property: Property, buffers: &Buffers) -> Result<Self, Error> {
        let &Sampler { input, output, interpolation } = sampler;
        let times = buffers.numbers(input, 1)?;
        if let Some(key) = times.array_windows().position(|[before, time]| time < before) {
            return Err(error!("accessor {input}: time runs backwards, at key {}", key + 1));
        }
        let values = buffers.numbers(output, property.width())?;
        let keys = times.len();
        let found = values.len() / property.width();
        if keys == 0 || found != keys * if interpolation == Interpolation::CubicSpline { 3 } else { 1 } {
            return Err(error!("accessor {output} has {found} values for {keys} keys"));
        }
        Ok(Self { property, interpolation, times, values })
    }

    /// Before the first key and after the last, it holds.
    pub(super) fn at(&self, time: f64) -> DVec4 {
        let next = self.times.partition_point(|key| f64::from(*key) <= time);
        let from = next.saturating_sub(1);
        let to = next.min(self.times.len() - 1);
        let start = f64::from(self.times[from]);
        let end = f64::from(self.times[to]);
        let t = if end > start { (time - start) / (end - start) } else { 0.0 };
        match self.interpolation {
            Interpolation::Step => self.value(from),
            Interpolation::Linear if self.property == Property::Rotation => {
                rotation(self.value(from)).slerp(rotation(self.value(to)), t).into()
            }
            Interpolation::Linear => self.value(from).lerp(self.value(to), t),
            Interpolation::CubicSpline => {
                let [first, last] = [3 * from + 1, 3 * to + 1].map(|place| self.value(place));
                let [leaving, arriving] =
                    [3 * from + 2, 3 * to].map(|place| self.value(place) * (end - start));
                first.lerp(last, t * t * (3.0 - 2.0 * t))
                    + t * (1.0 - t) * (leaving * (1.0 - t) - arriving * t)
            }
        }
    }

    fn value(&self, place: usize) -> DVec4 {
        let width = self.property.width();
        let mut value = DVec4::ZERO;
        (0..width).for_each(|part| value[part] = self.values[place * width + part].into());
        value
    }
}

pub(super) fn rotation(parts: DVec4) -> DQuat {
    DQuat::from_vec4(parts.normalize_or(DVec4::W))
}
