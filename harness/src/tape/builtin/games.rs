//! Seeded tapes that look like games. Units are metres, give or take.

use std::f64::consts::{PI, TAU};

use glam::{DQuat, DVec3};
use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::{BuiltinTape, SPEED, heading};
use crate::tape::{Events, Row};

/// A multiple of the usual frame rates, and 25 times the highest that is swept by default.
const SAMPLE_RATE: f64 = 6000.0;
const DT: f64 = 1.0 / SAMPLE_RATE;
const DURATION: f64 = 6.0;

pub(super) const TAPES: &[BuiltinTape] = &[
    BuiltinTape::new("line", "Straight ahead at a steady speed.", line),
    BuiltinTape::new("circle", "Round a circle at a steady speed.", circle),
    BuiltinTape::new("platformer", "Running, jumping, landing and turning round.", platformer),
    BuiltinTape::new("sword", "A sword's tip: fast slashes, with slow wind-ups between them.", sword),
    BuiltinTape::new("dogfight", "A fighter rolling and pulling through turns, in 3D.", dogfight),
    BuiltinTape::new(
        "stop-and-go",
        "Dashes, and full stops both shorter and longer than a second.",
        stop_and_go,
    ),
    BuiltinTape::new("zigzag", "Straight legs with sharp corners.", zigzag),
    BuiltinTape::new("server-lag", "A cruising ship that the server twice puts somewhere else.", server_lag),
    BuiltinTape::new("teleport", "A curving flight, broken by two teleports.", teleport),
];

fn trace(position: impl FnMut(f64) -> DVec3) -> Vec<Row> {
    super::trace(DURATION, SAMPLE_RATE, position)
}

/// Sums `velocity` over time.
fn drive(mut velocity: impl FnMut(f64) -> DVec3) -> Vec<Row> {
    let mut position = DVec3::ZERO;
    trace(|time| {
        let here = position;
        position += velocity(time) * DT;
        here
    })
}

/// Gives each row its orientation.
fn turned(mut rows: Vec<Row>, orientations: &[DQuat]) -> Vec<Row> {
    rows.iter_mut()
        .zip(orientations)
        .for_each(|(row, turn)| row.orientation = Some(turn.as_quat().to_array()));
    rows
}

/// From 0 to 1, starting and ending at rest.
fn ease(fraction: f64) -> f64 {
    let fraction = fraction.clamp(0.0, 1.0);
    fraction * fraction * (3.0 - 2.0 * fraction)
}

/// A smooth signal between -1 and 1, like a hand on a stick.
fn wander(rng: &mut ChaCha8Rng) -> impl Fn(f64) -> f64 + use<> {
    let waves = [0.15..0.3, 0.4..0.7].map(|hertz| (rng.random_range(hertz), rng.random_range(0.0..TAU)));
    move |time| waves.iter().map(|(hertz, phase)| 0.5 * (TAU * hertz * time + phase).sin()).sum()
}

fn line(_: &mut ChaCha8Rng) -> Vec<Row> {
    trace(|time| DVec3::X * SPEED * time)
}

pub(super) fn circle(_: &mut ChaCha8Rng) -> Vec<Row> {
    let radius = 3.0;
    trace(|time| heading(time * SPEED / radius) * radius)
}

fn platformer(rng: &mut ChaCha8Rng) -> Vec<Row> {
    let run_speed = 8.0;
    let grip = 70.0;
    let gravity = 40.0;
    let mut position = DVec3::ZERO;
    let mut velocity = DVec3::X * run_speed;
    let mut facing = 1.0;
    let mut next_turn = rng.random_range(1.2..2.0);
    let mut next_jump = 0.4;
    let mut floor = 0.0;
    let mut airborne = false;
    trace(|time| {
        if time >= next_turn {
            facing = -facing;
            next_turn = time + rng.random_range(1.2..2.4);
        }
        if !airborne && time >= next_jump {
            // Even the weakest jump clears the highest ledge.
            velocity.y = rng.random_range(12.0..15.0);
            floor += rng.random_range(-1.2..1.2);
            airborne = true;
        }
        if airborne && velocity.y < 0.0 && position.y <= floor {
            velocity.y = 0.0;
            airborne = false;
            next_jump = time + rng.random_range(0.15..0.6);
        }
        velocity.x += (facing * run_speed - velocity.x).clamp(-grip * DT, grip * DT);
        velocity.y -= if airborne { gravity * DT } else { 0.0 };
        position += velocity * DT;
        position
    })
}

fn sword(rng: &mut ChaCha8Rng) -> Vec<Row> {
    // A pose is the blade's angle, the arm's reach, and how far the fighter has stepped.
    let mut from = DVec3::new(0.6, 1.3, 0.0);
    let mut to = from;
    let mut start = 0.0;
    let mut end = 0.0;
    let mut slashing = true;
    let mut direction = 1.0;
    let mut orientations = Vec::new();
    let rows = trace(|time| {
        if time >= end {
            from = to;
            start = end;
            slashing = !slashing;
            if slashing {
                let sweep = direction * rng.random_range(2.4..3.3);
                to = DVec3::new(
                    from.x + sweep,
                    rng.random_range(1.6..1.9),
                    from.z + rng.random_range(0.3..0.7),
                );
                end += rng.random_range(0.2..0.3);
            } else {
                direction = -direction;
                to = DVec3::new(-direction * rng.random_range(1.4..2.0), rng.random_range(1.0..1.3), from.z);
                end += rng.random_range(0.35..0.7);
            }
        }
        let pose = from.lerp(to, ease((time - start) / (end - start)));
        // The sword's own Y runs along it, towards the tip.
        orientations.push(DQuat::from_rotation_z(pose.x - 0.5 * PI));
        heading(pose.x) * pose.y + DVec3::X * pose.z
    });
    turned(rows, &orientations)
}

fn dogfight(rng: &mut ChaCha8Rng) -> Vec<Row> {
    let [roll, pitch, throttle] = [(); 3].map(|()| wander(rng));
    let mut attitude = DQuat::IDENTITY;
    let mut orientations = Vec::new();
    let rows = drive(|time| {
        let turn_rates = DVec3::new(3.0 * roll(time), 0.0, 1.3 + 1.5 * pitch(time));
        attitude = (attitude * DQuat::from_scaled_axis(turn_rates * DT)).normalize();
        orientations.push(attitude);
        attitude * DVec3::X * (40.0 + 12.0 * throttle(time))
    });
    turned(rows, &orientations)
}

fn stop_and_go(rng: &mut ChaCha8Rng) -> Vec<Row> {
    let mut start = 0.0;
    let mut end = rng.random_range(1.0..1.4);
    let mut angle = 0.0;
    let mut rests = [0.4, 1.3].into_iter().cycle();
    let mut restart = end + rests.next().unwrap_or_default();
    drive(|time| {
        if time >= restart {
            start = restart;
            end = restart + rng.random_range(0.8..1.3);
            restart = end + rests.next().unwrap_or_default();
            angle += rng.random_range(-1.2..1.2);
        }
        heading(angle) * SPEED * ease((time - start) / 0.15) * ease((end - time) / 0.15)
    })
}

fn zigzag(rng: &mut ChaCha8Rng) -> Vec<Row> {
    let mut angle = -1.0_f64;
    let mut next_corner = 0.0;
    drive(|time| {
        if time >= next_corner {
            angle = -angle.signum() * rng.random_range(0.18 * PI..0.4 * PI);
            next_corner += rng.random_range(0.3..0.6);
        }
        heading(angle) * SPEED
    })
}

fn cruise(rng: &mut ChaCha8Rng) -> Vec<Row> {
    let rudder = wander(rng);
    let mut angle = 0.0;
    drive(|time| {
        angle += 1.5 * rudder(time) * DT;
        heading(angle) * SPEED
    })
}

/// Moves everything from two moments on, each by a distance from `sizes`, to the left or right.
fn add_jumps(
    mut rows: Vec<Row>,
    rng: &mut ChaCha8Rng,
    event: Events,
    sizes: std::ops::Range<f64>,
) -> Vec<Row> {
    for moments in [1.5..2.5, 3.7..4.7] {
        let index = (rng.random_range::<f64, _>(moments) * SAMPLE_RATE) as usize;
        let course = (rows[index].position - rows[index - 1].position).truncate().to_angle();
        let side = if rng.random_bool(0.5) { 1.0 } else { -1.0 };
        let jump =
            heading(course + side * rng.random_range(0.25 * PI..0.75 * PI)) * rng.random_range(sizes.clone());
        rows[index].events = event;
        rows[index..].iter_mut().for_each(|row| row.position += jump);
    }
    rows
}

fn server_lag(rng: &mut ChaCha8Rng) -> Vec<Row> {
    add_jumps(cruise(rng), rng, Events::CORRECTION, 1.0..2.0)
}

fn teleport(rng: &mut ChaCha8Rng) -> Vec<Row> {
    add_jumps(cruise(rng), rng, Events::TELEPORT, 20.0..40.0)
}
