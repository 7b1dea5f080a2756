//! A glTF's nodes, and where one clip puts them.

use glam::{DAffine3, DMat4, DVec3, DVec4};

use super::buffers::Buffers;
use super::curve::{Curve, Property, rotation};
use super::document::{Animation, Document, Interpolation, Node, item};
use crate::support::{Error, limits};

/// A step is taken within this many seconds, and samples are no nearer than half of it.
const INSTANT: f64 = 2e-5;

pub(super) struct Scene<'a> {
    nodes: &'a [Node],
    parents: Vec<Option<usize>>,
    /// Every node, each after its parent.
    pub order: Vec<usize>,
}

impl<'a> Scene<'a> {
    pub(super) fn new(document: &'a Document) -> Result<Self, Error> {
        let nodes = &document.nodes;
        let mut parents = vec![None; nodes.len()];
        for (parent, node) in nodes.iter().enumerate() {
            for &child in &node.children {
                item(nodes, "node", child)?;
                if parents[child].replace(parent).is_some_and(|other| other != parent) {
                    return Err(Error::new(format!("node {child} has two parents")));
                }
            }
        }
        let mut order: Vec<usize> = (0..nodes.len()).filter(|node| parents[*node].is_none()).collect();
        let mut generation = 0..order.len();
        let mut depth = 0;
        while !generation.is_empty() {
            depth += 1;
            limits::check_skeleton(nodes.len(), depth)?;
            for place in generation.clone() {
                let mut children = nodes[order[place]].children.clone();
                children.sort_unstable();
                children.dedup();
                order.extend(children);
            }
            generation = generation.end..order.len();
        }
        if order.len() < nodes.len() {
            return Err(Error::new("the nodes form a loop: one is its own ancestor"));
        }
        Ok(Self { nodes, parents, order })
    }

    /// The node and its ancestors, each after its parent.
    pub(super) fn lineage(&self, node: usize) -> Vec<usize> {
        let mut lineage: Vec<usize> = std::iter::successors(Some(node), |node| self.parents[*node]).collect();
        lineage.reverse();
        lineage
    }

    /// Puts these nodes, each listed after its parent, into `world` as the clip has them at `time`.
    pub(super) fn pose(&self, clip: &Clip, time: f64, nodes: &[usize], world: &mut [DAffine3]) {
        for &node in nodes {
            let local = local(&self.nodes[node], &clip.curves[node], time);
            world[node] = self.parents[node].map_or(local, |parent| world[parent] * local);
        }
    }

    /// The nodes that the clip moves, by themselves or by an ancestor.
    pub(super) fn moved_by(&self, clip: &Clip) -> Vec<usize> {
        let mut moves = vec![false; self.nodes.len()];
        for &node in &self.order {
            moves[node] =
                !clip.curves[node].is_empty() || self.parents[node].is_some_and(|parent| moves[parent]);
        }
        self.order.iter().copied().filter(|node| moves[*node]).collect()
    }
}

fn local(node: &Node, curves: &[Curve], time: f64) -> DAffine3 {
    let (mut scale, mut turn, mut position) = match &node.matrix {
        Some(matrix) if curves.is_empty() => return DAffine3::from_mat4(DMat4::from_cols_array(matrix)),
        Some(matrix) => DMat4::from_cols_array(matrix).to_scale_rotation_translation(),
        None => (
            node.scale.map_or(DVec3::ONE, DVec3::from),
            rotation(node.rotation.map_or(DVec4::W, DVec4::from)),
            node.translation.map_or(DVec3::ZERO, DVec3::from),
        ),
    };
    for curve in curves {
        match (curve.property, curve.at(time)) {
            (Property::Translation, value) => position = value.truncate(),
            (Property::Rotation, value) => turn = rotation(value),
            (Property::Scale, value) => scale = value.truncate(),
        }
    }
    DAffine3::from_scale_rotation_translation(scale, turn, position)
}

pub(super) struct Clip {
    /// For each node; at most one for each property.
    curves: Vec<Vec<Curve>>,
    /// The time of every key, and the instant before each step. It may be empty.
    keys: Vec<f64>,
}

impl Clip {
    pub(super) fn read(animation: &Animation, scene: &Scene, buffers: &Buffers) -> Result<Self, Error> {
        let mut curves: Vec<Vec<Curve>> = scene.nodes.iter().map(|_| Vec::new()).collect();
        for channel in &animation.channels {
            let Some((node, property)) = channel.target.node.zip(Property::named(&channel.target.path))
            else {
                continue;
            };
            item(scene.nodes, "node", node)?;
            let curve =
                Curve::read(item(&animation.samplers, "sampler", channel.sampler)?, property, buffers)?;
            curves[node].retain(|other| other.property != property);
            curves[node].push(curve);
        }
        let (mut keys, mut last_read): (Vec<f64>, Option<&Curve>) = (Vec::new(), None);
        for curve in curves.iter().flatten() {
            // Most curves of a baked clip have the same times.
            if last_read
                .replace(curve)
                .is_some_and(|last| (last.interpolation, &last.times) == (curve.interpolation, &curve.times))
            {
                continue;
            }
            let times = curve.times.iter().map(|time| f64::from(*time));
            let steps = times.clone().skip(1).filter(|_| curve.interpolation == Interpolation::Step);
            keys.extend(times.chain(steps.map(|time| (time - INSTANT).max(curve.times[0].into()))));
        }
        keys.sort_by(f64::total_cmp);
        keys.dedup();
        let clip = Self { curves, keys };
        limits::check_duration(clip.duration(), "glTF times are in seconds")?;
        Ok(clip)
    }

    pub(super) fn duration(&self) -> f64 {
        self.keys.last().map_or(0.0, |last| last - self.keys[0])
    }

    /// Every key, and between keys at least `rate` times a second and `min` times.
    pub(super) fn times(&self, rate: f64, min: usize) -> impl Iterator<Item = f64> + Clone {
        let between = move |&[from, to]: &[f64; 2]| {
            let max = ((to - from) / (0.5 * INSTANT)) as usize;
            // The slack keeps keys at just this rate from being split.
            let parts = (((to - from) * rate - 0.05).ceil() as usize).max(min.min(max)).max(1);
            (0..parts).map(move |part| from + (to - from) * part as f64 / parts as f64)
        };
        self.keys.array_windows().flat_map(between).chain(self.keys.last().copied())
    }
}
