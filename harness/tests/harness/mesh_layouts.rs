//! The same ribbon gives the same figures, however an engine lays out its triangles.

use glam::DVec2;
use trailbench_harness::Metric;

use crate::ribbons::{Frame, Ribbon, figure_of_eight};
use crate::support::*;

fn coarse_eight(mapping: &'static str) -> Ribbon {
    Ribbon { path: figure_of_eight, mapping, segments: 48, ..Ribbon::default() }
}

fn shuffle(frame: &mut Frame) {
    let mut triangles: Vec<Vec<usize>> = frame.indices.chunks(3).map(<[usize]>::to_vec).collect();
    for (index, triangle) in triangles.iter_mut().enumerate() {
        triangle.swap(0, (index + frame.number) % 3);
    }
    triangles.sort_by_key(|triangle| (triangle.iter().sum::<usize>() + frame.number) * 7919 % 101);
    frame.indices = triangles.concat();
}

fn unshare_vertices(frame: &mut Frame) {
    frame.positions = frame.indices.iter().map(|index| frame.positions[*index]).collect();
    frame.uvs = frame.indices.iter().map(|index| frame.uvs[*index]).collect();
    frame.indices = (0..frame.indices.len()).collect();
}

fn add_back_faces(frame: &mut Frame) {
    frame.indices.extend(frame.indices.clone().iter().rev());
}

#[test]
fn order_winding_sharing_and_back_faces_do_not_matter() {
    let layouts: [&[fn(&mut Frame)]; 4] =
        [&[shuffle], &[shuffle, unshare_vertices], &[add_back_faces], &[add_back_faces, unshare_vertices]];
    for mapping in ["age", "world"] {
        let plain = coarse_eight(mapping).score(|_| ());
        for layout in layouts {
            let laid_out = coarse_eight(mapping).score(|frame| layout.iter().for_each(|step| step(frame)));
            assert_same(&laid_out, &plain, 1e-6);
        }
    }
}

#[test]
fn seams_in_a_repeating_texture_do_not_matter() {
    let seamed = coarse_eight("world").score(|frame| {
        unshare_vertices(frame);
        for triangle in frame.uvs.chunks_mut(3) {
            let whole = triangle[0].x.floor();
            triangle.iter_mut().for_each(|uv| uv.x -= whole);
        }
    });
    assert_same(&seamed, &coarse_eight("world").score(|_| ()), 1e-6);
}

#[test]
fn a_ribbon_may_have_several_columns_of_quads() {
    for columns in [2, 5] {
        let metrics = Ribbon::default().score(|frame| {
            let fractions = || (0..=columns).map(|column| column as f64 / columns as f64);
            let quads = (0..frame.indices.len() / 6)
                .flat_map(|row| (0..columns).map(move |c| row * (columns + 1) + c));
            let corners = [0, 1, columns + 1, columns + 1, 1, columns + 2];
            frame.indices = quads.flat_map(|first| corners.map(|corner| first + corner)).collect();
            frame.positions =
                frame.positions.chunks(2).flat_map(|p| fractions().map(|v| p[0].lerp(p[1], v))).collect();
            frame.uvs =
                frame.uvs.chunks(2).flat_map(|pair| fractions().map(|v| DVec2::new(pair[0].x, v))).collect();
            frame.shift_u(frame.sign() / 256.0);
        });
        let answers = [(Metric::Flicker, 4.0), (Metric::WidthError, 0.0), (Metric::LengthError, 0.0)];
        answers.into_iter().for_each(|(metric, answer)| assert_within(&metrics, metric, answer, 1e-6));
    }
}
