//! A texture for a recording's ribbon that has none.

use super::Scene;
use super::surface::Surface;
use crate::mesh::Triangles;

impl Scene {
    /// Stretches `u` over a ribbon that has none, since the metrics tell its layers and its rungs by that.
    pub(crate) fn lay_u_by_length(&mut self, time: f64, triangles: &mut Triangles) {
        self.align(time, triangles);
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
