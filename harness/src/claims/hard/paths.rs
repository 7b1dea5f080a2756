//! Hard shapes of path, and breaks in it.

use glam::DVec3;

use super::{Condition, Figures, LEEWAY, at_most, greatest, never, reported};
use crate::claims::HardFigure;
use crate::claims::rig::Rig;
use crate::claims::shot::{Edge, SAME_PLACE, Shot, during};
use crate::metrics::Metric;
use crate::tape::EVENT_TIME;
use crate::tape::builtin::{SPEED, WIDTH};

/// In widths a second, and so a trail's length.
pub(super) const PACE: f64 = SPEED / WIDTH;
pub(super) const FRAME: f64 = 1.0 / 60.0;
/// Where the emitter is along X at [`EVENT_TIME`], in widths.
const EVENT_PLACE: f64 = PACE * EVENT_TIME;

pub(super) const ALL: &[Condition] = &[
    Condition {
        name: "reversal",
        tape: "reversal",
        condition: "Out along a line, and straight back",
        right_result: "Full width on both legs, and no spike over two widths",
        measure: reversal,
    },
    Condition {
        name: "backstep",
        tape: "backstep",
        condition: "One step back of a tenth of a width",
        right_result: "No twist and no pinch",
        measure: backstep,
    },
    Condition {
        name: "standstill",
        tape: "standstill",
        condition: "Stands still for 2 s",
        right_result: "Gone after a lifetime, and back on the emitter within a frame",
        measure: standstill,
    },
    Condition {
        name: "teleport",
        tape: "far-teleport",
        condition: "Jumps 100 units, with the event",
        right_result: "Nothing across the gap, and the old piece fades in place",
        measure: teleport,
    },
    Condition {
        name: "emission",
        tape: "emission",
        condition: "Emission stops for 0.3 s",
        right_result: "Two pieces, of which the first fades in place",
        measure: emission,
    },
    Condition {
        name: "crawl",
        tape: "crawl",
        condition: "0.001 widths a frame, with as much noise",
        right_result: "No spinning and no flashing",
        measure: crawl,
    },
    Condition {
        name: "bullet",
        tape: "bullet",
        condition: "500 widths a frame",
        right_result: "One unbroken ribbon",
        measure: bullet,
    },
    Condition {
        name: "tight-turn",
        tape: "tight-turn",
        condition: "A circle with a radius of a quarter width",
        right_result: "No gap at any join",
        measure: |rig| {
            Ok(vec![breaks(&rig.fly()?[1..]), reported("folds", rig.metrics()?.get(Metric::Folds))])
        },
    },
    Condition {
        name: "taper",
        tape: "circle",
        condition: "The width falls to 0 at the tail",
        right_result: "Finite UVs",
        measure: |rig| {
            Ok(vec![reported("skew, texels", rig.with("width_curve=1,0")?.metrics()?.get(Metric::Skew))])
        },
    },
    Condition {
        name: "steady-tail",
        tape: "line",
        condition: "A straight line, at 16 segments",
        right_result: "The tail glides",
        measure: |rig| {
            let pop = rig.with("segments=16")?.metrics()?.get(Metric::TailPop);
            Ok(vec![at_most(SAME_PLACE, "tail pop, widths", pop)])
        },
    },
];

pub(super) fn pinch(shots: &[Shot]) -> HardFigure {
    at_most(0.05, "width lost, share", greatest(shots.iter().map(Shot::pinch)))
}

/// For a flight along X: whether some of these quads lie the other way up than the rest.
pub(super) fn lie_both_ways<'a>(quads: impl Iterator<Item = &'a [Edge; 2]> + Clone) -> bool {
    [1.0, -1.0].iter().all(|side| quads.clone().flatten().any(|edge| edge.across().y * side > 0.0))
}

/// The step itself may be folded back like paper. A quad whose sides cross may not be.
fn backstep(rig: &Rig) -> Figures {
    let shots = rig.fly()?;
    let is_twisted = |shot: &&Shot| {
        let long = shot.quads.iter().filter(|[newer, older]| newer.centre().distance(older.centre()) > 0.15);
        lie_both_ways(long) || shot.quads.iter().any(|quad| lie_both_ways(std::iter::once(quad)))
    };
    Ok(vec![never("frames with a twist", shots.iter().filter(is_twisted)), pinch(&shots)])
}

pub(super) fn breaks(shots: &[Shot]) -> HardFigure {
    never("frames not in one piece", shots.iter().filter(|shot| shot.pieces() != 1))
}

pub(super) fn head_gap<'a>(shots: impl IntoIterator<Item = &'a Shot>) -> HardFigure {
    at_most(SAME_PLACE, "head gap, widths", greatest(shots.into_iter().map(Shot::head_gap)))
}

pub(super) fn length_error<'a>(shots: impl IntoIterator<Item = &'a Shot>, right_length: f64) -> HardFigure {
    let errors = shots.into_iter().map(|shot| (shot.length() / right_length - 1.0).abs());
    at_most(LEEWAY, "length error, share", greatest(errors))
}

/// How long after [`EVENT_TIME`] something `is_there` for the last time, against one lifetime.
fn fades_on_time<'a>(shots: impl Iterator<Item = &'a Shot>, is_there: impl Fn(&Shot) -> bool) -> HardFigure {
    let last = greatest(shots.filter(|shot| is_there(shot)).map(|shot| shot.time));
    at_most(LEEWAY, "fades early or late, lifetimes", last.map(|last| (last - EVENT_TIME - 1.0).abs()))
}

fn reversal(rig: &Rig) -> Figures {
    let shots = rig.fly()?;
    let off_the_path = |corner: DVec3| corner.distance(DVec3::X * corner.x.clamp(0.0, EVENT_PLACE));
    let spike = greatest(shots.iter().flat_map(Shot::edges).flat_map(|edge| edge.0).map(off_the_path));
    let coverage = rig.metrics()?.get(Metric::Coverage);
    let uncovered = at_most(LEEWAY, "path not covered, share", coverage.map(|coverage| 1.0 - coverage));
    Ok(vec![pinch(&shots), at_most(2.0, "spike, widths", spike), uncovered])
}

fn standstill(rig: &Rig) -> Figures {
    let shots = rig.fly()?;
    let restart = 2.0 * EVENT_TIME;
    let fade = fades_on_time(during(&shots, EVENT_TIME, restart), |shot| shot.length() > SAME_PLACE);
    Ok(vec![fade, head_gap(during(&shots, restart + 2.0 * FRAME, f64::MAX))])
}

fn teleport(rig: &Rig) -> Figures {
    let shots = rig.fly()?;
    let is_old = |place: DVec3| place.y < 50.0 / WIDTH;
    let quads = shots.iter().flat_map(|shot| &shot.quads);
    let across = never(
        "quads across the gap",
        quads.filter(|[newer, older]| is_old(newer.centre()) != is_old(older.centre())),
    );
    Ok([vec![across], old_piece(&shots, is_old)].concat())
}

fn emission(rig: &Rig) -> Figures {
    let shots = rig.fly()?;
    let both = during(&shots, EVENT_TIME + 0.3 + 2.0 * FRAME, EVENT_TIME + 1.0 - LEEWAY);
    let pieces = never("frames not in two pieces", both.filter(|shot| shot.pieces() != 2));
    Ok([vec![pieces], old_piece(&shots, |place| place.x < EVENT_PLACE + 0.15 * PACE)].concat())
}

fn old_piece(shots: &[Shot], is_old: impl Fn(DVec3) -> bool) -> Vec<HardFigure> {
    let after = during(shots, EVENT_TIME, f64::MAX);
    let fronts = after.clone().filter_map(|shot| shot.centres().find(|centre| is_old(*centre)));
    let moved = greatest(fronts.map(|front| front.distance(DVec3::X * EVENT_PLACE)));
    vec![
        at_most(SAME_PLACE, "old piece moves, widths", moved),
        fades_on_time(after, |shot| shot.centres().any(&is_old)),
    ]
}

/// The whole trail is a sixteenth of a width long, so all that can be seen is how it is turned.
fn crawl(rig: &Rig) -> Figures {
    let shots = rig.fly()?;
    let grown = &shots[shots.len() / 4..];
    let slant = greatest(
        grown.iter().flat_map(Shot::edges).map(|edge| edge.across().angle_between(DVec3::NEG_Y).to_degrees()),
    );
    let flashes = grown
        .array_windows()
        .filter(|[before, now]| (now.length() / before.length()).ln().abs() > 2.0_f64.ln());
    Ok(vec![at_most(30.0, "spin, degrees", slant.unwrap_or_default()), never("flashes", flashes)])
}

fn bullet(rig: &Rig) -> Figures {
    let shots = rig.fly()?;
    Ok(vec![breaks(&shots[1..]), length_error(during(&shots, 1.0 + LEEWAY, f64::MAX), 500.0 / FRAME)])
}
