//! One frame's arrays as an engine logs them, and the triangles that they draw.

use glam::{DVec2, DVec3};
use itertools::Itertools;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_with::As;

use super::layout::{GivenLayout, Topology};
use super::parse;
use crate::mesh::Triangles;
use crate::support::lenient::{Number, NumberOrNan};
use crate::support::{Error, json, limits};

#[derive(Deserialize)]
struct Logged<'a> {
    emitter: Vec<serde::de::IgnoredAny>,
    #[serde(borrow)]
    positions: &'a RawValue,
    #[serde(borrow)]
    uvs: Option<&'a RawValue>,
    #[serde(default, deserialize_with = "As::<Option<Vec<NumberOrNan>>>::deserialize")]
    q: Option<Vec<f64>>,
    #[serde(default, deserialize_with = "As::<Option<Vec<Number>>>::deserialize")]
    indices: Option<Vec<u32>>,
}

#[derive(Clone)]
pub(super) struct Arrays {
    /// With no UVs, they are all zero.
    pub mesh: Triangles,
    has_uvs: bool,
    /// Whether it has a list of them, be that empty.
    pub has_indices: bool,
}

/// A list of vectors, or their numbers in one flat list.
struct Vectors {
    numbers: Vec<f64>,
    /// `None` for a flat list.
    parts: Option<usize>,
}

impl Vectors {
    fn read(key: &str, list: &str, allowed_parts: &[usize]) -> Result<Self, Error> {
        let refuse = |cause: String| error!("in `{key}`: {cause}");
        let reader = &mut serde_json::Deserializer::from_str(list);
        // What no renderer's f32 could square is as broken as a NaN.
        let number = |value: f64| if value.abs() < 1e18 { value } else { f64::NAN };
        if !list.strip_prefix('[').is_some_and(|items| items.trim_start().starts_with('[')) {
            let numbers: Vec<f64> =
                As::<Vec<NumberOrNan>>::deserialize(reader).map_err(|error| refuse(json::cause(&error)))?;
            return Ok(Self { numbers: numbers.into_iter().map(number).collect(), parts: None });
        }
        let vectors: Vec<Vec<f64>> =
            As::<Vec<Vec<NumberOrNan>>>::deserialize(reader).map_err(|error| refuse(json::cause(&error)))?;
        let parts = vectors[0].len();
        if let Some(odd) =
            vectors.iter().find(|vector| vector.len() != parts || !allowed_parts.contains(&parts))
        {
            let allowed = allowed_parts.iter().join(", or all ");
            return Err(refuse(format!("one has {} numbers, where all need {allowed}", odd.len())));
        }
        Ok(Self { numbers: vectors.into_iter().flatten().map(number).collect(), parts: Some(parts) })
    }

    fn split(&self, key: &str, parts: usize) -> Result<std::slice::ChunksExact<'_, f64>, Error> {
        let count = self.numbers.len();
        ensure!(
            count.is_multiple_of(parts),
            "`{key}` has {count} numbers, which is not {parts} for each vertex"
        );
        Ok(self.numbers.chunks_exact(parts))
    }
}

impl Arrays {
    /// Positions in 2D get this `z`.
    pub(super) fn read(line: &str, given: &GivenLayout, z: f64) -> Result<Self, Error> {
        let logged: Logged = parse(line)?;
        let positions = Vectors::read("positions", logged.positions.get(), &[2, 3])?;
        let uvs = Vectors::read("uvs", logged.uvs.map_or("[]", RawValue::get), &[2])?;
        let mut uvs: Vec<DVec2> = uvs.split("uvs", 2)?.map(DVec2::from_slice).collect();
        let by_uvs = [2, 3].into_iter().find(|parts| parts * uvs.len() == positions.numbers.len());
        let parts = positions.parts.or(given.dimensions.map(|count| count as usize)).or(by_uvs);
        let positions: Vec<DVec3> = positions
            .split("positions", parts.unwrap_or(logged.emitter.len()))?
            .map(|parts| DVec3::new(parts[0], parts[1], parts.get(2).copied().unwrap_or(z)))
            .collect();
        let vertices = positions.len();
        let has_uvs = !uvs.is_empty();
        if !has_uvs {
            uvs.resize(vertices, DVec2::ZERO);
        }
        let q = logged.q.unwrap_or_default();
        let has_indices = logged.indices.is_some();
        let indices = logged.indices.unwrap_or_default();
        let fault = if uvs.len() != vertices {
            format!("there are {vertices} `positions` but {} `uvs`", uvs.len())
        } else if !q.is_empty() && q.len() != vertices {
            format!("there are {vertices} `positions` but {} values of `q`", q.len())
        } else if let Some(weight) = q.iter().find(|weight| **weight < 0.0) {
            format!("`q` must not be negative, but one is {weight}")
        } else if indices.len().max(vertices) > 3 * limits::TRIANGLES_PER_FRAME {
            too_many_triangles()
        } else if let Some(index) = indices.iter().find(|index| **index as usize >= vertices) {
            format!("index {index} is past the frame's {vertices} vertices")
        } else {
            // A taper's tip has a weight of 0, which must not be divided by.
            let q =
                q.into_iter().map(|weight| if weight < 1e18 { weight + 1e-30 } else { f64::NAN }).collect();
            return Ok(Self { mesh: Triangles { positions, uvs, q, indices }, has_uvs, has_indices });
        };
        Err(Error::new(fault))
    }

    /// The vertices in the order in which they are drawn.
    fn sequence(&self, topology: Topology) -> Vec<u32> {
        match topology {
            Topology::Strip | Topology::Triangles if self.mesh.indices.is_empty() => {
                (0..self.mesh.positions.len() as u32).collect()
            }
            _ => self.mesh.indices.clone(),
        }
    }

    pub(super) fn checked(self, topology: Topology) -> Result<Self, Error> {
        let count = self.sequence(topology).len();
        let noun = if self.mesh.indices.is_empty() { "`positions`" } else { "`indices`" };
        match topology {
            Topology::Strip if count > limits::TRIANGLES_PER_FRAME + 2 => {
                Err(Error::new(too_many_triangles()))
            }
            Topology::Indexed | Topology::Triangles if !count.is_multiple_of(3) => Err(error!(
                "{count} {noun} are not a whole number of triangles; for a strip, give the header \
                 \"layout\":{{\"topology\":\"strip\"}}"
            )),
            _ => Ok(self),
        }
    }

    /// Only what is drawn: no unused vertex, and no triangle that merely bridges two strips.
    pub(super) fn into_triangles(self, topology: Topology) -> Triangles {
        let sequence = self.sequence(topology);
        let mesh = &self.mesh;
        let is_same = |a: u32, b: u32| mesh.vertex_bits(a as usize) == mesh.vertex_bits(b as usize);
        let mut triangles: Vec<[u32; 3]> = if topology == Topology::Strip {
            // With neither width nor UVs, every pair looks like a bridge.
            let has_bridges = !sequence.as_chunks().0.iter().all(|[a, b]| is_same(*a, *b));
            let is_bridge = |[a, b, c]: &[u32; 3]| has_bridges && (is_same(*a, *b) || is_same(*b, *c));
            sequence.array_windows().copied().filter(|corners| !is_bridge(corners)).collect()
        } else {
            sequence.as_chunks().0.to_vec()
        };
        triangles.retain(|[a, b, c]| a != b && b != c && a != c);
        // The part of a buffer that was never written is all zeros, and may still be indexed.
        let is_at_origin = |vertex: &u32| mesh.positions[*vertex as usize] == DVec3::ZERO;
        let has_blanks = self.has_uvs
            && sequence.array_windows().any(|[a, b]| a != b && is_at_origin(a) && is_at_origin(b))
            && sequence
                .iter()
                .filter(|vertex| is_at_origin(vertex))
                .all(|vertex| mesh.uvs[*vertex as usize] == DVec2::ZERO);
        triangles.retain(|corners| !(has_blanks && corners.iter().any(is_at_origin)));
        Triangles { indices: triangles.into_flattened(), ..self.mesh }.compacted()
    }
}

fn too_many_triangles() -> String {
    format!("the frame has more than the limit of {} triangles", limits::TRIANGLES_PER_FRAME)
}
