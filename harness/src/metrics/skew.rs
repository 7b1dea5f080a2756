//! `skew_px`: how far a quad's two triangles move its texture from where the whole quad would have it.
//!
//! Each triangle is affine, so the middle of the texture lies on the middle of their diagonal. That is a quarter of the
//! quad's twist from the mean of its corners. The right `q` leaves no twist.

use super::Scene;
use super::faults::Sighting;

/// Texture coordinates that are this near are the same.
const SAME: f64 = 1e-9;

/// A triangle with a right angle in the texture: the diagonal from its lesser `v`, and the corner at that angle.
pub(super) type Half = ([u32; 2], u32);

/// Raises `worst` to the largest skew. `unpaired` is only a buffer.
pub(super) fn find(scene: &Scene, unpaired: &mut Vec<Half>, worst: &mut Sighting) {
    let point = |vertex: u32| &scene.surface.points[vertex as usize];
    let as_half = |[a, b, c]: [u32; 3]| {
        [[a, b, c], [b, c, a], [c, a, b]].into_iter().find_map(|[corner, first, second]| {
            let is_same = [first, second]
                .map(|other| (point(other).uv - point(corner).uv).abs().to_array().map(|apart| apart < SAME));
            let diagonal =
                if point(first).uv.y < point(second).uv.y { [first, second] } else { [second, first] };
            matches!(is_same, [[true, false], [false, true]] | [[false, true], [true, false]])
                .then_some((diagonal, corner))
        })
    };
    // Meshes that repeat their vertices share a diagonal only in space, and across a seam not even in `u`.
    let key =
        |(diagonal, _): &Half| diagonal.map(|end| (point(end).position + 0.0).to_array().map(f64::to_bits));
    let mut try_quad = |first: &Half, second: &Half| {
        let is_quad =
            (first.0 == second.0 || key(first) == key(second)) && point(first.1).uv.y != point(second.1).uv.y;
        if is_quad {
            let corners = [first.0[0], first.0[1], first.1, second.1];
            let weight =
                corners.iter().map(|corner| scene.spine.vertices[*corner as usize].weight).sum::<f64>() / 4.0;
            let middle = point(corners[0]).position.midpoint(point(corners[1]).position);
            let [a, b, c, d] =
                corners.map(|corner| (point(corner).position - middle).extend(1.0) / point(corner).q);
            let twist = (a + b - c - d).truncate() / (a + b + c + d).w;
            let node = &scene.spine.nodes[scene.spine.vertices[first.1 as usize].node];
            worst.offer(node.local.project(twist).length() * weight, middle);
        }
        is_quad
    };
    unpaired.clear();
    for half in scene.surface.seen_faces().filter_map(|face| as_half(face.corners)) {
        // A quad's triangles mostly come one after the other.
        if unpaired.pop_if(|last| try_quad(last, &half)).is_none() {
            unpaired.push(half);
        }
    }
    unpaired.sort_unstable_by_key(key);
    unpaired.array_windows().for_each(|[first, second]| _ = try_quad(first, second));
}
