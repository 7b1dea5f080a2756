//! What every mesh must satisfy, whichever algorithm built it.

/// Checks that a mesh is safe to draw and within its budget, or says what is wrong with it.
///
/// `numbers` lists the values of a vertex that must be finite. The property tests, the hard motions
/// and the benchmarks share this function. It is not part of the stable API.
pub fn check_mesh<V, N: IntoIterator<Item = f32>>(
    vertices: &[V],
    indices: &[u32],
    max_triangles: usize,
    numbers: impl Fn(&V) -> N,
) -> Result<(), &'static str> {
    if !vertices.iter().flat_map(numbers).all(f32::is_finite) {
        Err("a vertex is not finite")
    } else if indices.iter().any(|index| *index as usize >= vertices.len()) {
        Err("an index is past the last vertex")
    } else if !indices.len().is_multiple_of(3) {
        Err("the last triangle is incomplete")
    } else if indices.len() > 3 * max_triangles {
        Err("it has more triangles than its budget allows")
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_fault_is_named() {
        let check =
            |last: f32, indices: &[u32]| check_mesh(&[0.0, 1.0, last], indices, 1, |vertex| [*vertex]);
        assert_eq!(check(2.0, &[0, 1, 2]), Ok(()));
        assert_eq!(check(f32::NAN, &[0, 1, 2]), Err("a vertex is not finite"));
        assert_eq!(check(2.0, &[0, 1, 3]), Err("an index is past the last vertex"));
        assert_eq!(check(2.0, &[0, 1]), Err("the last triangle is incomplete"));
        assert_eq!(check(2.0, &[0, 1, 2, 2, 1, 0]), Err("it has more triangles than its budget allows"));
    }
}
