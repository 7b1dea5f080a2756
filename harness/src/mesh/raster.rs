//! Triangles on the screen, and the pixels that they cover. No GPU is needed.

use std::ops::ControlFlow;

use glam::{DVec2, IVec2};

/// A vertex on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FlatVertex {
    /// In the tape's units, with Y up.
    pub place: DVec2,
    /// Its texture coordinates.
    pub uv: DVec2,
    /// `(uv · weight, weight)` is linear on the screen. It holds both `q` and perspective.
    pub weight: f64,
}

/// Triangles on the screen.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FlatMesh {
    /// Some may not be finite, and their triangles then cover nothing.
    pub vertices: Vec<FlatVertex>,
    /// Three for each triangle, from the head on.
    pub indices: Vec<u32>,
}

impl FlatMesh {
    /// Visits each covered pixel with the texture coordinates at its centre, from the tail on.
    ///
    /// A vertex is at `to_pixels` of its place. Only pixels from `low` up to `high` are visited.
    pub fn rasterise(
        &self,
        to_pixels: impl Fn(DVec2) -> DVec2,
        [low, high]: [IVec2; 2],
        mut visit: impl FnMut(IVec2, DVec2) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for corners in self.indices.as_chunks::<3>().0.iter().rev() {
            let vertices = corners.map(|corner| self.vertices[corner as usize]);
            // Whole numbers are now the pixels' centres.
            let [a, b, c] = vertices.map(|vertex| to_pixels(vertex.place) - 0.5);
            let area = (b - a).perp_dot(c - a);
            if !area.is_normal() {
                continue;
            }
            let [at_a, at_b, at_c] = vertices.map(|vertex| vertex.uv.extend(1.0) * vertex.weight);
            let rows =
                round_up(a.y.min(b.y).min(c.y)).max(low.y)..round_up(a.y.max(b.y).max(c.y)).min(high.y);
            for y in rows {
                let mut left = f64::INFINITY;
                let mut right = f64::NEG_INFINITY;
                for [from, to] in [[a, b], [b, c], [c, a]] {
                    // The same way round in both triangles of an edge, so that they leave no crack.
                    let [from, to] = if from.y < to.y { [from, to] } else { [to, from] };
                    if (from.y..to.y).contains(&f64::from(y)) {
                        let x = from.x + (to.x - from.x) * (f64::from(y) - from.y) / (to.y - from.y);
                        left = left.min(x);
                        right = right.max(x);
                    }
                }
                for x in round_up(left).max(low.x)..round_up(right).min(high.x) {
                    let offset = IVec2::new(x, y).as_dvec2() - a;
                    let weighted = at_a
                        + ((at_b - at_a) * offset.perp_dot(c - a) + (at_c - at_a) * (b - a).perp_dot(offset))
                            / area;
                    visit(IVec2::new(x, y), weighted.truncate() / weighted.z)?;
                }
            }
        }
        ControlFlow::Continue(())
    }
}

/// `ceil` is a library call on the oldest x86.
#[inline]
fn round_up(value: f64) -> i32 {
    let whole = value as i32;
    whole.saturating_add(i32::from(f64::from(whole) < value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_square_covers_each_of_its_pixels_once_with_the_uv_of_its_centre() {
        let corner = |[u, v]: [f64; 2], weight| FlatVertex {
            place: DVec2::new(u, v) * 4.0,
            uv: DVec2::new(u, v),
            weight,
        };
        for far in [1.0, 3.0] {
            let vertices = vec![
                corner([0.0, 0.0], 1.0),
                corner([0.0, 1.0], 1.0),
                corner([1.0, 0.0], far),
                corner([1.0, 1.0], far),
            ];
            let mut seen = Vec::new();
            let square = FlatMesh { vertices, indices: vec![0, 2, 1, 1, 2, 3] };
            let _ = square.rasterise(
                |place| place,
                [IVec2::splat(-9), IVec2::new(3, 9)],
                |pixel, uv| {
                    let fraction = (f64::from(pixel.x) + 0.5) / 4.0;
                    assert!(
                        (uv.x - fraction * far / (1.0 - fraction + fraction * far)).abs() < 1e-12,
                        "{pixel}: {uv}"
                    );
                    seen.push(pixel.to_array());
                    ControlFlow::Continue(())
                },
            );
            seen.sort();
            assert_eq!(seen, (0..3).flat_map(|x| (0..4).map(move |y| [x, y])).collect::<Vec<_>>());
        }
    }
}
