//! Follows the centreline of a recording's meshes, before they are measured.

use super::Ideal;
use super::ideal_trail::IdealTrail;
use super::surface::Surface;
use crate::mesh::Triangles;

pub(crate) struct Tracer {
    pub(super) trail: IdealTrail,
    pub(super) surface: Surface,
}

impl Tracer {
    pub(crate) fn new(ideal: &Ideal) -> Self {
        Self { trail: IdealTrail::new(ideal.clone()), surface: Surface::default() }
    }

    /// Takes the mesh that was drawn at this time of the tape, which must not be before the last.
    pub(super) fn trace(&mut self, time: f64, triangles: &Triangles) {
        let now = self.trail.advance_to(time);
        self.surface.rebuild(triangles, &now, &self.trail);
    }

    /// Stretches `u` over a ribbon that has none, since the metrics tell its layers and its rungs by that.
    pub(crate) fn lay_u_by_length(&mut self, time: f64, triangles: &mut Triangles) {
        self.trace(time, triangles);
        let Surface { cuts, runs, faces, .. } = &self.surface;
        let mut distances: Vec<Option<f64>> = vec![None; triangles.uvs.len()];
        let mut length = 0.0;
        // Two triangles make a quad, so every second edge that the centreline crosses is a diagonal.
        for quad in runs.iter().flat_map(|run| cuts[run.clone()].chunks(2)) {
            let [start, end] = [quad[0].ends[0], quad[quad.len() - 1].ends[1]];
            let at_start = length;
            length += start.position.distance(end.position);
            for (cut, rung, near, far) in
                [(&quad[0], start, at_start, length), (&quad[quad.len() - 1], end, length, at_start)]
            {
                for corner in faces[cut.face].corners {
                    distances[corner as usize].get_or_insert(if rung.edge.contains(&corner) {
                        near
                    } else {
                        far
                    });
                }
            }
        }
        // What the centreline misses, such as the rim of a round join, lies where its neighbours do.
        for corners in
            faces.iter().chain(faces.iter().rev()).map(|face| face.corners.map(|corner| corner as usize))
        {
            let known = corners.iter().find_map(|corner| distances[*corner]);
            corners.iter().for_each(|corner| distances[*corner] = distances[*corner].or(known));
        }
        for (uv, distance) in triangles.uvs.iter_mut().zip(distances) {
            uv.x = distance.unwrap_or(0.0) / length.max(f64::MIN_POSITIVE);
        }
    }
}
