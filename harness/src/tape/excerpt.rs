//! A stretch of a tape, as a tape of its own.

use std::sync::Arc;

use trailbench_algorithms::Settings;

use super::{Events, Knot, SAME_TIME, Tape};
use crate::support::Error;

impl Tape {
    /// The motion between two times. It keeps the whole tape's origin, camera, plane and width.
    pub(crate) fn excerpt(&self, from: f64, to: f64) -> Result<Self, Error> {
        let [(first, start), (last, end)] = [from, to].map(|time| self.knot_at(time));
        let mut knots = vec![start];
        knots.extend(&self.knots[first + 1..=last]);
        if to - self.knots[last].time > SAME_TIME || last == first {
            knots.push(end);
        }
        for knot in &mut knots {
            knot.time -= from;
            knot.drawn -= start.drawn;
        }
        let samples = first..first + knots.len();
        let stretches =
            samples.clone().filter_map(|sample| self.stretches.get(sample).or(self.stretches.last()));
        let stretches = Arc::new(stretches.copied().collect());
        let mut turns: Vec<[f32; 4]> =
            samples.filter_map(|sample| self.orientations.get(sample).copied()).collect();
        if let [head, .., tail] = &mut turns[..] {
            [*head, *tail] = [from, to].map(|time| self.orientation(&self.at(time)).as_quat().into());
        }
        let mut stage = self.stage.clone();
        stage.camera_path = stage.camera_path.map(|path| path.starting_at(from));
        stage.own_time = None;
        stage.settings.set(&Settings::WIDTH, self.default_width())?;
        Ok(Self {
            start_time: self.start_time + from,
            orientations: Arc::new(turns),
            stretches,
            knots: Arc::new(knots),
            stage,
            ..self.clone()
        })
    }

    /// The same, as a stretch of a longer motion, which is not played out.
    pub(crate) fn stretch(&self, from: f64, to: f64) -> Result<Self, Error> {
        let mut stretch = self.excerpt(from, to)?;
        stretch.reading.is_whole = false;
        Ok(stretch)
    }

    pub(crate) fn sample_time_by(&self, time: f64) -> f64 {
        self.knots[self.at(time).sample].time
    }

    /// The last sample by this time, and a knot at that time.
    fn knot_at(&self, time: f64) -> (usize, Knot) {
        let now = self.at(time);
        let reached = self.knots[now.sample];
        let step = now.settled - reached.settled;
        let knot = Knot {
            time,
            settled: now.settled,
            motion: now.motion,
            travelled: reached.travelled + step.length(),
            drawn: now.drawn,
            piece: now.piece,
            events: Events::NONE,
            emitting: now.emitting && !now.vanishing,
            ..reached
        };
        (now.sample, knot)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use glam::{DQuat, DVec3, Quat};

    use crate::tape::{BuiltinTape, Reading, Row, Tape};

    #[test]
    fn an_excerpt_is_where_the_tape_is() {
        let rows = vec![Row::at(0.0, DVec3::ZERO), Row::at(3.0, DVec3::X), Row::at(6.0, DVec3::ONE)];
        let coarse = Tape::from_rows("coarse", rows, Reading::default()).unwrap();
        let corrected = BuiltinTape::every().find(|tape| tape.name == "server-lag").unwrap();
        for tape in [coarse, corrected.tape(1).unwrap()] {
            for (from, to) in [(0.0, 6.0), (0.41234, 2.65432), (1.00001, 5.5), (3.0, 4.9)] {
                let part = tape.excerpt(from, to).unwrap();
                assert!((part.duration() - (to - from)).abs() < 1e-9);
                assert_eq!((part.default_width(), part.camera()), (tape.default_width(), tape.camera()));
                for time in (0..=50).map(|step| part.duration() * f64::from(step) / 50.0) {
                    let own = part.at(time);
                    let whole = tape.at(from + time);
                    assert!(own.position().distance(whole.position()) < 1e-9);
                    assert!((own.drawn - (whole.drawn - tape.at(from).drawn)).abs() < 1e-9);
                }
            }
        }
    }

    #[test]
    fn an_excerpt_is_turned_as_the_tape_is_between_its_samples() {
        let rows: Vec<Row> =
            (0..4).map(|second| Row::at(second.into(), DVec3::X * f64::from(second))).collect();
        let turns = [0.0, 1.0, 2.0, 3.0].map(|angle| Quat::from_rotation_x(angle).into());
        let tape = Tape {
            orientations: Arc::new(turns.into()),
            ..Tape::from_rows("rolls", rows, Reading::default()).unwrap()
        };
        let part = tape.excerpt(0.5, 2.25).unwrap();
        for time in [0.0, 0.25, 1.0, 1.6, 1.75] {
            assert!(
                part.orientation(&part.at(time)).abs_diff_eq(DQuat::from_rotation_x(0.5 + time), 1e-6),
                "{time}"
            );
        }
    }
}
