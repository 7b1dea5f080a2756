//! Trails packed for a vertex shader, which builds the triangles itself.

use bytemuck::{Pod, Zeroable};

use crate::centreline::{Centreline, Polyline};
use crate::ribbon::world_phase;

/// Buffers that the caller owns and reuses, filled by [`Fleet::pack_curves`](crate::Fleet::pack_curves).
///
/// An algorithm with a spline fills `control_points`; any other gets its `samples` packed.
#[derive(Clone, Debug, Default)]
pub struct Curves {
    /// The unbroken pieces of all trails, each trail from head to tail. Each is one instance.
    pub pieces: Vec<CurvePiece>,
    /// The points of all pieces, if they are cubic Hermite splines.
    pub control_points: Vec<CurveControlPoint>,
    /// The points of all pieces, if they are polylines.
    pub samples: Vec<CurveSample>,
    pub(crate) scratch: Centreline,
    pub(crate) path: Polyline,
}

/// An unbroken piece of one trail, in 44 bytes. This layout is fixed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct CurvePiece {
    /// What the control points are offsets from.
    pub origin: [f32; 3],
    /// The index of its newest point.
    pub first_point: u32,
    /// How many points it has: at least two.
    pub point_count: u32,
    /// A spline is cut at its ends, at this age in seconds, and every `cut_interval` after.
    pub first_cut: f32,
    /// The time between a spline's cuts.
    pub cut_interval: f32,
    /// The age at which a spline ends: by the lifetime, or where the `segments` budget runs out.
    pub end: f32,
    /// On a spline, a point's `behind` less this is its distance from the head.
    pub undrawn: f32,
    /// The length of the whole trail, for the `stretch` mapping.
    pub trail_length: f32,
    /// The `world` mapping's `u` is `behind / tile_length` less this.
    pub world_phase: f32,
}

/// A control point of a cubic Hermite spline over age, in 36 bytes. This layout is fixed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct CurveControlPoint {
    /// The offset from the piece's origin, and then [`Sample::behind`](crate::Sample::behind).
    pub offset: [f32; 4],
    /// How `offset` changes with age.
    pub tangent: [f32; 4],
    /// In seconds. It may be past the piece's end.
    pub age: f32,
}

/// A point of a polyline, in 24 bytes. This layout is fixed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct CurveSample {
    /// Where it is.
    pub position: [f32; 3],
    /// See [`Sample::behind`](crate::Sample::behind).
    pub behind: f32,
    /// Its age as a fraction of the lifetime.
    pub age: f32,
    /// Its distance from the head along the trail.
    pub distance: f32,
}

impl Curves {
    /// Adds `path` as polylines.
    pub(crate) fn push_polylines(&mut self, tile_length: f64) {
        let Self { pieces, samples, path: line, .. } = self;
        for piece in line.pieces() {
            pieces.push(CurvePiece {
                first_point: samples.len() as u32,
                point_count: piece.len() as u32,
                trail_length: line.length(),
                world_phase: world_phase(line.odometer, tile_length),
                ..CurvePiece::default()
            });
            samples.extend(piece.iter().map(|rung| CurveSample {
                position: rung.sample.position.into(),
                behind: rung.sample.behind,
                age: rung.sample.age,
                distance: rung.distance,
            }));
        }
    }
}
