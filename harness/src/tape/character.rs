//! Who swings the emitter: a skeleton's poses and the mesh that the track carries, to draw beside a trail.

use glam::{Affine3A, DAffine3, DVec3, Vec3};

use super::Tape;

/// A character has no more points than this over all its poses, or it is left out.
const MAX_POINTS: f64 = 2e6;

/// A rigid mesh, in the axes of the node that carries it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Prop {
    /// Its vertices.
    pub points: Vec<DVec3>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
}

impl Prop {
    pub(crate) fn of_box([low, high]: [DVec3; 2]) -> Self {
        let corner = |bits: u8| DVec3::select([1, 2, 4].map(|bit| bits & bit > 0).into(), high, low);
        let faces = [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];
        let indices = faces.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]).collect();
        Self { points: (0..8).map(corner).collect(), indices }
    }

    /// The far end of its long axis, which is one of its own unless it was modelled aslant.
    pub(crate) fn tip(&self) -> Option<DVec3> {
        let points = || self.points.iter().copied();
        let furthest_by =
            |measure: &dyn Fn(DVec3) -> f64| points().max_by(|a, b| measure(*a).total_cmp(&measure(*b)));
        let end = furthest_by(&DVec3::length)?;
        let aslant = (end - furthest_by(&|point| point.distance(end))?).try_normalize()?;
        let [low, high] = [DVec3::min, DVec3::max].map(|extreme| points().fold(end, extreme));
        let square = DVec3::AXES[(high - low).max_position()];
        let girth =
            |axis: DVec3| points().map(|point| (point - end).reject_from(axis).length()).fold(0.0, f64::max);
        let axis = if girth(aslant) < 0.5 * girth(square) { aslant } else { square };
        Some(axis * furthest_by(&|point| point.dot(axis).abs())?.dot(axis) + 0.0)
    }
}

/// Poses are in the file's own space and time.
#[derive(Clone, Debug, Default)]
pub(crate) struct Character {
    /// Each joins two nodes.
    pub bones: Vec<[usize; 2]>,
    pub prop: Prop,
    times: Vec<f64>,
    /// For each time: both ends of every bone, and the pose of the prop.
    ends: Vec<Vec3>,
    poses: Vec<Affine3A>,
    /// How far it moves on in each lap, if it is looped.
    pub lap: Option<DVec3>,
}

impl Character {
    pub(crate) fn new(bones: Vec<[usize; 2]>, prop: Prop) -> Self {
        Self { bones, prop, ..Self::default() }
    }

    pub(crate) fn has_room_for(&self, poses: usize) -> bool {
        (2 * self.bones.len() + 5) as f64 * poses as f64 <= MAX_POINTS
    }

    /// `world` has every node's pose, and `holder` is the node with the prop.
    pub(crate) fn add(&mut self, time: f64, world: &[DAffine3], holder: usize) {
        self.times.push(time);
        self.ends.extend(self.bones.as_flattened().iter().map(|node| world[*node].translation.as_vec3()));
        self.poses.push(Affine3A::from_cols_array(&world[holder].to_cols_array().map(|part| part as f32)));
    }

    /// Both ends of every bone, and then the prop's origin and the ends of its three axes.
    fn at(&self, time: f64) -> Vec<DVec3> {
        let [first, .., last] = self.times[..] else { return Vec::new() };
        let laps = ((time - first) / (last - first) - 1e-9).floor().max(0.0) * f64::from(self.lap.is_some());
        let time = time - laps * (last - first);
        let next = self.times.partition_point(|own| *own < time).clamp(1, self.times.len() - 1);
        let fraction =
            ((time - self.times[next - 1]) / (self.times[next] - self.times[next - 1])).clamp(0.0, 1.0);
        let points = |pose: usize| {
            let axes =
                [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|end| self.poses[pose].transform_point3(end));
            self.ends[2 * self.bones.len() * pose..][..2 * self.bones.len()].iter().copied().chain(axes)
        };
        let between = |(from, to): (Vec3, Vec3)| from.as_dvec3().lerp(to.as_dvec3(), fraction);
        points(next - 1)
            .zip(points(next))
            .map(|ends| between(ends) + laps * self.lap.unwrap_or_default())
            .collect()
    }
}

impl Tape {
    /// As [`Character::at`], from the tape's start and its origin. It is empty if there is no character.
    pub(crate) fn character_at(&self, time: f64) -> Vec<DVec3> {
        let points = self
            .reading
            .character
            .iter()
            .flat_map(|own| own.at(self.start_time + time.min(self.last().time)));
        points.map(|point| point - self.origin).collect()
    }
}
