//! A setting that changes over time.

use std::fmt;

use glam::DVec3;

use super::Value;

const MAX_KEYS: usize = 256;
const LOOP: &str = "loop";

/// Values at times in seconds, joined by straight lines, as `0.5@0/2@1.5`.
///
/// Outside its keys it holds the nearest. With `/loop` at the end it starts again after the last.
#[derive(Clone, Debug, PartialEq)]
pub struct TimeCurve {
    /// At least one, each later than the one before.
    keys: Vec<(f64, Value)>,
    loops: bool,
}

impl TimeCurve {
    /// `value_of` reads one key's value. An error says what is wrong.
    pub(crate) fn parse(
        text: &str,
        value_of: impl Fn(&str) -> Result<Value, String>,
    ) -> Result<Self, String> {
        let looped = text.rsplit_once('/').filter(|(_, last)| last.trim().eq_ignore_ascii_case(LOOP));
        let mut keys: Vec<(f64, Value)> = Vec::new();
        for key in looped.map_or(text, |(keys, _)| keys).split('/') {
            let (value, time) = key.split_once('@').ok_or_else(|| format!("`{key}` is not VALUE@SECONDS"))?;
            let seconds = time.trim().parse().ok().filter(|seconds| (0.0..=1e6).contains(seconds));
            let seconds = seconds.ok_or_else(|| format!("`{time}` is not a time from 0 to 1e6 seconds"))?;
            if keys.last().is_some_and(|(before, _)| seconds <= *before) {
                return Err(format!("the key at {seconds} s is not later than the one before"));
            }
            if keys.len() == MAX_KEYS {
                return Err(format!("it has over {MAX_KEYS} keys"));
            }
            keys.push((seconds, value_of(value)?));
        }
        Ok(Self { loops: looped.is_some() && keys.len() > 1, keys })
    }

    /// Each key's time and value.
    pub fn keys(&self) -> &[(f64, Value)] {
        &self.keys
    }

    fn end(&self) -> f64 {
        self.keys[self.keys.len() - 1].0
    }

    /// The value at this time.
    pub fn at(&self, time: f64) -> Value {
        self.within(if self.loops { time.rem_euclid(self.end()) } else { time })
    }

    fn within(&self, time: f64) -> Value {
        let next = self.keys.partition_point(|(at, _)| *at <= time);
        let (start, before) = &self.keys[next.saturating_sub(1)];
        let Some((end, after)) = self.keys.get(next).filter(|_| next > 0) else { return before.clone() };
        let fraction = (time - start) / (end - start);
        // Rounding must not take a value past its keys, and so out of its range.
        let mix = |a: f64, b: f64| (a + (b - a) * fraction).clamp(a.min(b), a.max(b));
        match (before, after) {
            (&Value::Number(a), &Value::Number(b)) => Value::Number(mix(a, b)),
            (&Value::Whole(a), &Value::Whole(b)) => Value::Whole(mix(a.into(), b.into()).round() as u32),
            (&Value::Vector(a), &Value::Vector(b)) => {
                Value::Vector(DVec3::from(a).lerp(b.into(), fraction).into())
            }
            (&Value::Colour(a), &Value::Colour(b)) => Value::Colour(a.lerp(b, fraction as f32)),
            _ => before.clone(),
        }
    }

    /// The area under a curve of numbers, from 0 to `time`.
    pub(crate) fn integral(&self, time: f64) -> f64 {
        let up_to = |end: f64| {
            let height = |time: f64| if let Value::Number(number) = self.within(time) { number } else { 0.0 };
            let corners = self.keys.iter().map(|(at, _)| *at).filter(|at| *at < end).chain([end]);
            corners
                .fold((0.0, 0.0), |(sum, from), to| {
                    (sum + 0.5 * (height(from) + height(to)) * (to - from), to)
                })
                .0
        };
        if self.loops {
            time.div_euclid(self.end()) * up_to(self.end()) + up_to(time.rem_euclid(self.end()))
        } else {
            up_to(time)
        }
    }
}

impl fmt::Display for TimeCurve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let keys = self.keys.iter().map(|(time, value)| format!("{value}@{time}"));
        f.write_str(&keys.chain(self.loops.then(|| LOOP.to_owned())).collect::<Vec<_>>().join("/"))
    }
}
