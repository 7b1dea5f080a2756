//! The rigid meshes that a glTF's nodes carry. One that cannot be read is no error.

use glam::DVec3;
use serde::Deserialize;
use serde_json::Value;

use super::buffers::Buffers;
use super::document::{Document, Node};
use crate::import::animation::MAX_PROP_POINTS;
use crate::tape::Prop;

const TRIANGLES: usize = 4;

fn index(value: &Value) -> Option<usize> {
    value.as_f64().map(|number| number as usize)
}

fn primitives<'a>(document: &'a Document, node: &Node) -> Option<&'a [Value]> {
    Some(document.meshes[index(&node.mesh).filter(|_| node.skin.is_none())?]["primitives"].as_array()?)
}

/// As its accessors state it, which they do for a compressed mesh too.
pub(super) fn bounds(document: &Document, node: &Node) -> Option<[DVec3; 2]> {
    let stated = |primitive: &Value| {
        let accessor = document.accessors.get(index(&primitive["attributes"]["POSITION"])?)?;
        let [low, high] =
            [&accessor.min, &accessor.max].map(|end| <[f64; 3]>::deserialize(end).ok().map(DVec3::from));
        let unit = match accessor.component_type {
            _ if !accessor.normalized => 1.0,
            5120 => 127.0,
            5121 => 255.0,
            5122 => 32767.0,
            _ => 65535.0,
        };
        Some([low? / unit, high? / unit])
    };
    primitives(document, node)?
        .iter()
        .filter_map(stated)
        .reduce(|[a, b], [low, high]| [a.min(low), b.max(high)])
}

pub(super) fn prop(document: &Document, node: &Node, buffers: &Buffers) -> Option<Prop> {
    let mut prop = Prop::default();
    for primitive in primitives(document, node)? {
        let read = |accessor: &Value, width: usize, room: usize| {
            let is_plain = |own: &usize| {
                document.accessors.get(*own).is_some_and(|own| own.count <= room && own.buffer_view.is_some())
            };
            buffers.numbers(index(accessor).filter(is_plain)?, width).ok()
        };
        let first = prop.points.len();
        let numbers = read(&primitive["attributes"]["POSITION"], 3, MAX_PROP_POINTS - first)?;
        prop.points
            .extend(numbers.as_chunks().0.iter().map(|point: &[f32; 3]| DVec3::from(point.map(f64::from))));
        let corners = match &primitive["indices"] {
            _ if index(&primitive["mode"]).is_some_and(|mode| mode != TRIANGLES) => Vec::new(),
            Value::Null => (0..numbers.len() / 3).map(|corner| corner as f32).collect(),
            indices => read(indices, 1, (6 * MAX_PROP_POINTS).saturating_sub(prop.indices.len()))?,
        };
        let whole = corners.as_chunks::<3>().0.as_flattened();
        prop.indices.extend(whole.iter().map(|corner| (*corner as u32).saturating_add(first as u32)));
    }
    prop.indices.iter().all(|corner| (*corner as usize) < prop.points.len()).then_some(prop)
}
