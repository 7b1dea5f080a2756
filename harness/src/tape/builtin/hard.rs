//! The motions that break trails in shipped games.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::DVec3;
use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::games::circle;
use super::trace;
use super::{BuiltinTape, SPEED, heading};
use crate::tape::{EVENT_TIME, Events, Row};

pub(crate) const WIDTH: f64 = 0.5;
const RATE: f64 = 1200.0;
const FRAME: f64 = 1.0 / 60.0;

pub(super) const TAPES: &[BuiltinTape] = &[
    hard("reversal", "Out along a line, and straight back.", reversal),
    hard("backstep", "Straight ahead, but for two single steps back of a tenth of a width.", backstep),
    hard("standstill", "Moves for 2 s, stands for 2 s, and moves again.", standstill),
    hard("first-frames", "Starts far from the origin, already moving.", first_frames),
    hard("far-teleport", "A straight flight, with a teleport of 100 units.", far_teleport),
    hard("emission", "Emission stops, and starts again 0.3 s later.", emission),
    hard("hitch", "Straight for 12 s, which is long enough for the `hitch` pacing.", |_| {
        trace(12.0, RATE, ahead)
    }),
    hard("slow-display", "A half circle in 0.1 s, between two straight legs.", slow_display),
    hard("physics-steps", "A flight that moves only 50 times a second.", physics_steps),
    hard("crawl", "A thousandth of a width a frame, with noise of the same size.", crawl),
    hard("bullet", "500 widths a frame.", |_| {
        trace(3.0, RATE, |time| DVec3::X * 500.0 * WIDTH * time / FRAME)
    }),
    hard("tight-turn", "A circle whose radius is a quarter of the width.", tight_turn),
    BuiltinTape {
        camera: Some(DVec3::ZERO),
        ..hard("end-on", "Straight at the camera, and through it.", end_on)
    },
    hard("vertical", "Along each of the six axis directions, and round a loop.", vertical),
    hard("far-away", "The `circle` tape, 1e6 units from the origin.", far_away),
    hard(
        "origin-shift",
        "The `circle` tape, on which the game moves its world by 5,000 units.",
        origin_shift,
    ),
    hard("long-haul", "An hour round a circle.", |_| {
        trace(3600.0, 60.0, |time| heading(time * SPEED / 3.0) * 3.0)
    }),
];

const fn hard(
    name: &'static str,
    summary: &'static str,
    generate: fn(&mut ChaCha8Rng) -> Vec<Row>,
) -> BuiltinTape {
    BuiltinTape { width: Some(WIDTH), ..BuiltinTape::new(name, summary, generate) }
}

/// Puts the event on the first sample after `time`, and moves all from there on by `jump`.
fn with_event(mut rows: Vec<Row>, time: f64, events: Events, jump: DVec3) -> Vec<Row> {
    let index = rows.partition_point(|row| row.time <= time + 1e-9);
    rows[index].events = events;
    rows[index..].iter_mut().for_each(|row| row.position += jump);
    rows
}

fn ahead(time: f64) -> DVec3 {
    DVec3::X * SPEED * time
}

fn reversal(_: &mut ChaCha8Rng) -> Vec<Row> {
    trace(4.0, RATE, |time| ahead(EVENT_TIME - (time - EVENT_TIME).abs()))
}

/// On an odd and an even frame, so that laying points on every other one cannot hide both.
fn backstep(_: &mut ChaCha8Rng) -> Vec<Row> {
    let lost = ahead(FRAME) + DVec3::X * 0.1 * WIDTH;
    let steps_back = |time: f64| -> f64 {
        [EVENT_TIME, EVENT_TIME + 91.0 * FRAME]
            .iter()
            .map(|start| ((time - start) / FRAME).clamp(0.0, 1.0))
            .sum()
    };
    trace(5.0, RATE, |time| ahead(time) - lost * steps_back(time))
}

fn standstill(_: &mut ChaCha8Rng) -> Vec<Row> {
    trace(7.0, RATE, |time| ahead(time.min(EVENT_TIME) + (time - 2.0 * EVENT_TIME).max(0.0)))
}

fn first_frames(_: &mut ChaCha8Rng) -> Vec<Row> {
    trace(2.0, RATE, |time| ahead(time) + DVec3::new(1000.0, 1000.0, 0.0))
}

fn far_teleport(_: &mut ChaCha8Rng) -> Vec<Row> {
    with_event(trace(4.0, RATE, ahead), EVENT_TIME, Events::TELEPORT, DVec3::Y * 100.0)
}

fn emission(_: &mut ChaCha8Rng) -> Vec<Row> {
    let stopped = with_event(trace(4.0, RATE, ahead), EVENT_TIME, Events::STOP, DVec3::ZERO);
    with_event(stopped, EVENT_TIME + 0.3, Events::START, DVec3::ZERO)
}

fn slow_display(_: &mut ChaCha8Rng) -> Vec<Row> {
    let radius = 0.1 * SPEED / PI;
    trace(3.5, RATE, |time| {
        let turning = (time - EVENT_TIME).clamp(0.0, 0.1);
        heading(PI * turning / 0.1 - FRAC_PI_2) * radius - ahead((time - EVENT_TIME - turning).abs())
    })
}

/// Each step is taken in the microseconds before its tick.
fn physics_steps(_: &mut ChaCha8Rng) -> Vec<Row> {
    let ticks = trace(3.0, 50.0, ahead);
    let held =
        ticks.array_windows().flat_map(|[tick, next]| [*tick, Row::at(next.time - 1e-5, tick.position)]);
    held.chain(ticks.last().copied()).collect()
}

fn crawl(rng: &mut ChaCha8Rng) -> Vec<Row> {
    let mut noise = || rng.random_range(-1.0..1.0);
    trace(4.0, 1.0 / FRAME, |time| DVec3::new(time / FRAME + noise(), noise(), 0.0) * 0.001 * WIDTH)
}

fn tight_turn(_: &mut ChaCha8Rng) -> Vec<Row> {
    let radius = 0.25 * WIDTH;
    trace(2.0, 5.0 * RATE, |time| heading(time * SPEED / radius) * radius)
}

/// Along no axis, so that rounding has its say.
fn end_on(_: &mut ChaCha8Rng) -> Vec<Row> {
    trace(4.0, RATE, |time| DVec3::new(1.0, 2.0, 2.0) / 3.0 * SPEED * time)
}

/// Each half second starts straight and ends in a quarter turn. The last four make the loop.
fn vertical(_: &mut ChaCha8Rng) -> Vec<Row> {
    let x = DVec3::X;
    let y = DVec3::Y;
    let z = DVec3::Z;
    let courses = [x, y, z, -x, -y, -z, x, y, -x, -y, x];
    let mut position = DVec3::ZERO;
    trace(5.0, RATE, |time| {
        let leg = ((2.0 * time) as usize).min(courses.len() - 2);
        let fraction = 2.0 * time - leg as f64;
        let turn = heading(FRAC_PI_2 * if leg < 6 { (2.0 * fraction - 1.0).max(0.0) } else { fraction });
        position += (courses[leg] * turn.x + courses[leg + 1] * turn.y) * SPEED / RATE;
        position
    })
}

fn far_away(rng: &mut ChaCha8Rng) -> Vec<Row> {
    circle(rng).into_iter().map(|row| Row::at(row.time, row.position + DVec3::new(1e6, 1e6, 0.0))).collect()
}

fn origin_shift(rng: &mut ChaCha8Rng) -> Vec<Row> {
    with_event(circle(rng), EVENT_TIME, Events::SHIFT, DVec3::X * 5000.0)
}
