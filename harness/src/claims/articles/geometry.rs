//! The claim that led EVE to ray-traced cylinders.

use std::collections::HashSet;
use std::f64::consts::TAU;
use std::ops::ControlFlow;

use glam::{DVec2, DVec3, IVec2};

use crate::claims::rig::{Rig, straight};
use crate::claims::{Breakdown, Trial};
use crate::mesh::{FlatMesh, FlatVertex, Triangles};
use crate::support::Error;

const SHAPES: [&str; 6] = ["camera", "plane", "emitter", "heading", "blade", "star"];
/// Degrees from straight above: round the trail's axis, and towards its tail.
const VIEWS: [[f64; 2]; 7] =
    [[0.0, 0.0], [30.0, 0.0], [60.0, 0.0], [90.0, 0.0], [0.0, 30.0], [0.0, 60.0], [0.0, 90.0]];
const LENGTH: f64 = 20.0;
const PIXELS_PER_WIDTH: f64 = 24.0;
const VANISHED: f64 = 0.01;

pub(super) fn flat_vanishes(rig: &Rig) -> Result<[Trial; 2], Error> {
    let rig = rig.on_tape(straight(LENGTH)?);
    let mut flat = Vec::new();
    for shape in SHAPES {
        let mut player = rig.with(&format!("ronimo width=1 facing={shape}"))?.replay()?.player();
        player.seek(usize::MAX);
        let seen_from = |back: DVec3| Triangles::of(player.fleet(), (back * 1e6).as_vec3());
        flat.push((shape, areas(seen_from)));
    }
    Ok([
        trial(
            "The area that a straight trail 20 widths long covers, in each shape, seen from round its axis and from ever further behind. It holds if every shape has a direction with under 1% of length × width.",
            &flat,
        ),
        trial("A solid tube, as the ray-traced cylinders are.", &[("tube", areas(|_| tube()))]),
    ])
}

fn trial(experiment: &str, shapes: &[(&str, Vec<f64>)]) -> Trial {
    let min = |areas: &[f64]| areas.iter().copied().fold(f64::INFINITY, f64::min);
    let figures =
        shapes.iter().map(|(shape, areas)| (format!("{shape}: least area ÷ (length × width)"), min(areas)));
    let column = |[round, behind]: [f64; 2]| {
        if behind > 0.0 { format!("{behind}° behind") } else { format!("{round}° round") }
    };
    let rows = shapes
        .iter()
        .map(|(shape, areas)| (shape.to_string(), areas.iter().copied().map(Some).collect()))
        .collect();
    let breakdown =
        Some(Breakdown {
            title: "Area ÷ (length × width)".into(), columns: VIEWS.map(column).into(), rows
        });
    Trial {
        breakdown,
        ..Trial::new(experiment, shapes.iter().all(|(_, areas)| min(areas) < VANISHED), figures)
    }
}

/// The covered area from each view, as a fraction of length × width.
fn areas(mesh_seen_from: impl Fn(DVec3) -> Triangles) -> Vec<f64> {
    let area = |[round, behind]: [f64; 2]| {
        let [across, above] = round.to_radians().sin_cos().into();
        let [level, back] = [behind.to_radians().cos(), behind.to_radians().sin()];
        let to_eye = DVec3::new(-back, across * level, above * level);
        let mesh = mesh_seen_from(to_eye);
        let (right, up) = to_eye.any_orthonormal_pair();
        // At a slant to the pixels, so that the count does not jump by whole rows.
        let place =
            |point: &DVec3| DVec2::from_angle(0.4).rotate(DVec2::new(point.dot(right), point.dot(up)));
        let vertices = mesh
            .positions
            .iter()
            .map(|point| FlatVertex { place: place(point), uv: DVec2::ZERO, weight: 1.0, along: 0.0 })
            .collect();
        let mut covered: HashSet<IVec2> = HashSet::new();
        let _ = FlatMesh { vertices, indices: mesh.indices }.rasterise(
            |place| place * PIXELS_PER_WIDTH,
            [IVec2::MIN, IVec2::MAX],
            |pixel, _| {
                covered.insert(pixel);
                ControlFlow::Continue(())
            },
        );
        covered.len() as f64 / (LENGTH * PIXELS_PER_WIDTH * PIXELS_PER_WIDTH)
    };
    VIEWS.map(area).into()
}

/// One wide along X, with both ends closed.
fn tube() -> Triangles {
    const SIDES: u32 = 48;
    let ring = |side: u32| DVec2::from_angle(TAU * f64::from(side) / f64::from(SIDES)) * 0.5;
    let positions =
        (0..=SIDES).map(ring).flat_map(|rim| [0.0, LENGTH].map(|x| DVec3::new(x, rim.x, rim.y))).collect();
    let indices = (0..SIDES)
        .map(|side| 2 * side)
        .flat_map(|at| [at, at + 1, at + 2, at + 2, at + 1, at + 3, 0, at, at + 2, 1, at + 1, at + 3]);
    Triangles { positions, indices: indices.collect(), ..Triangles::default() }
}
