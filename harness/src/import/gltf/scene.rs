//! A glTF's nodes, and where one clip puts them.

use glam::{DAffine3, DMat4, DVec3, DVec4};

use super::buffers::Buffers;
use super::curve::{Curve, Property, rotation};
use super::document::{Animation, Channel, Document, Interpolation, Node, item};
use crate::import::animation::{self, INSTANT, Rig, RigNode};
use crate::support::Error;
use crate::support::error::quoted;

pub(super) fn rig<'a>(document: &'a Document) -> Result<Rig<'a>, Error> {
    let of_rig = |node: &'a Node| RigNode {
        name: Some(&node.name),
        parent: None,
        mesh: super::mesh::bounds(document, node),
    };
    let mut nodes: Vec<RigNode> = document.nodes.iter().map(of_rig).collect();
    for (parent, node) in document.nodes.iter().enumerate() {
        for &child in &node.children {
            item(&nodes, "node", child)?;
            ensure!(
                nodes[child].parent.replace(parent).is_none_or(|other| other == parent),
                "node {child} has two parents"
            );
        }
    }
    Rig::new(nodes)
}

/// The node and the property that a channel moves, by itself or through `KHR_animation_pointer`.
pub(super) fn target_of(channel: &Channel) -> Result<Option<(usize, Property)>, Error> {
    let target = &channel.target;
    let Some(pointer) = target.extensions["KHR_animation_pointer"]["pointer"].as_str() else {
        return Ok(target.node.zip(target.path.parse().ok()));
    };
    let parts: Vec<&str> = pointer.split('/').collect();
    let ["", "nodes", node, path, ref rest @ ..] = parts[..] else { return Ok(None) };
    match (node.parse(), path.parse().ok(), rest) {
        (Ok(node), Some(property), []) => Ok(Some((node, property))),
        (_, None, _) if path != "matrix" => Ok(None),
        _ => Err(error!(
            "the pointer {} is not read; animate a node's whole translation, rotation or scale",
            quoted(pointer)
        )),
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

pub(super) struct Clip<'a> {
    nodes: &'a [Node],
    /// For each node; at most one for each property.
    curves: Vec<Vec<Curve>>,
    /// The time of every key, and the instant before each step. It may be empty.
    keys: Vec<f64>,
}

impl<'a> Clip<'a> {
    pub(super) fn read(animation: &Animation, nodes: &'a [Node], buffers: &Buffers) -> Result<Self, Error> {
        let mut curves: Vec<Vec<Curve>> = nodes.iter().map(|_| Vec::new()).collect();
        for channel in &animation.channels {
            let Some((node, property)) = target_of(channel)? else { continue };
            item(nodes, "node", node)?;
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
        Ok(Self { nodes, curves, keys })
    }
}

impl animation::Clip for Clip<'_> {
    fn keys(&self) -> &[f64] {
        &self.keys
    }

    fn moves(&self, node: usize) -> bool {
        !self.curves[node].is_empty()
    }

    fn local(&self, node: usize, time: f64) -> DAffine3 {
        local(&self.nodes[node], &self.curves[node], time)
    }
}
