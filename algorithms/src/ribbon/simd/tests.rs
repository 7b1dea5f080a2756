//! The vector code against the scalar code.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::centreline::Sample;
use crate::ribbon::Corner;
use crate::settings::{Setting, Settings};

const CAMERA: Vec3 = Vec3::new(3.0, -4.0, 60.0);

/// Three trails of this many samples: a smooth one, one with `fault` in its middle, and one with a gap.
fn batch(length: usize, fault: Option<Vec3>) -> Centreline {
    let mut line = Centreline::default();
    line.start_batch(3 * length);
    for trail in 0..3 {
        line.begin_trail(length.max(2) - 1);
        let mut last = Vec3::ZERO;
        line.set_odometer(123.4);
        for index in 0..length {
            let (before, along) = (last, index as f32 * 0.3 + trail as f32);
            let smooth = Vec3::new(along, along.sin(), (0.7 * along).cos());
            last = fault.filter(|_| trail == 1 && index == length / 2).map_or(smooth, |step| last + step);
            // A tail that has slid onto the sample before it.
            last = if trail == 0 && index > 1 && index + 1 == length && length.is_multiple_of(2) {
                before
            } else {
                last
            };
            let sample = Sample::new(last, index as f32 / length as f32, along);
            if trail == 2 && index % 5 == 3 {
                line.push_at(sample, 2.0 * along)
            } else {
                line.push(sample)
            }
            if trail == 2 && index == 6 {
                line.end_piece();
            }
        }
        line.end_trail(
            trail,
            if trail == 1 { Look { tint: [200, 100, 50, 128], width_scale: 0.75 } } else { Look::PLAIN },
        );
    }
    line
}

/// Vertices, indices, and whether the vector code left any sample to the scalar code.
type Built = (Vec<Corner>, Vec<u32>, bool);

/// With no level, by the scalar code.
fn built(level: Option<Level>, ribbon: &Ribbon, mut line: Centreline) -> Built {
    let mut vertices = vec![Corner::BLANK; 4000];
    let mut indices = vec![0; 12000];
    let mut output = Output {
        vertices: &mut vertices,
        indices: &mut indices,
        vertex_count: 0,
        index_count: 0,
        ends: &mut Vec::new(),
        strips: &mut Default::default(),
        next_states: Upcoming::NONE,
    };
    let mut builder = SimdBuilder::default();
    builder.reserve(line.points.len());
    let mut scalar = ScalarBuilder::default();
    match level {
        Some(level) => builder.build(level, ribbon, &mut line, &mut scalar, CAMERA, &mut output),
        None => line.trails.iter().for_each(|trail| {
            line.copy_to(trail, &mut scalar.path);
            ribbon.append(&mut scalar, CAMERA, &mut output);
        }),
    }
    let Output { vertex_count, index_count, .. } = output;
    (vertices[..vertex_count].into(), indices[..index_count].into(), !builder.hard.is_empty())
}

/// The first triangle of one mesh that the other lacks, in any order. Round joins need only have the same area.
fn difference(ribbon: &Ribbon, meshes: [&Built; 2], allowed: f32) -> Option<String> {
    let [own, mut expected] = meshes.map(|(vertices, indices, _)| {
        let triangles = indices.as_chunks::<3>().0.iter();
        triangles.map(|triangle| triangle.map(|index| vertices[index as usize])).collect::<Vec<_>>()
    });
    if ribbon.has_round_joins && meshes[0].2 {
        let area =
            |[a, b, c]: &[Corner; 3]| (b.position - a.position).cross(c.position - a.position).length() / 2.0;
        let [own, expected] = [own, expected].map(|triangles| triangles.iter().map(area).sum::<f32>());
        return ((own - expected).abs() > 0.01 * expected)
            .then(|| format!("an area of {own} for {expected}"));
    }
    let is_near = |own: &Corner, expected: &Corner| {
        own.position.abs_diff_eq(expected.position, allowed)
            && numbers(own).iter().zip(numbers(expected)).map(|(a, b)| (a - b).abs()).sum::<f32>() < allowed
            && own.rgba8.iter().zip(expected.rgba8).all(|(a, b)| a.abs_diff(b) <= 1)
    };
    for triangle in own {
        let is_same = |other: &[Corner; 3]| {
            (0..3).any(|turn| (0..3).all(|corner| is_near(&triangle[corner], &other[(corner + turn) % 3])))
        };
        let Some(place) = expected.iter().position(is_same) else { return Some(format!("{triangle:?}")) };
        expected.remove(place);
    }
    expected.pop().map(|triangle| format!("{triangle:?}"))
}

fn numbers(corner: &Corner) -> Vec<f32> {
    let Corner { position, uv, second_uv, q, colour, normal, u_by_mapping, .. } = corner;
    [
        &position.to_array()[..],
        &uv.to_array(),
        &second_uv.to_array(),
        &[*q],
        &colour.to_array(),
        &normal.to_array(),
        u_by_mapping,
    ]
    .concat()
}

#[test]
fn every_length_style_and_instruction_set_gives_the_scalar_mesh() {
    let styles: [&[(Setting, &str)]; 6] = [
        &[(Settings::JOINS, "plain")],
        &[(Settings::JOINS, "round")],
        &[(Settings::MAPPING, "age"), (Settings::COLOUR, "336699cc")],
        &[
            (Settings::MAPPING, "stretch"),
            (Settings::FACING, "plane"),
            (Settings::COLOUR_CURVE, "ff0000ff,00ff0080,0000ff00"),
        ],
        &[
            (Settings::MAPPING, "tile"),
            (Settings::WIDTH_CURVE, "0.5,2,0"),
            (Settings::SECOND_MAPPING, "world"),
        ],
        &[
            (Settings::MAPPING, "world"),
            (Settings::CURVES_BY, "length"),
            (Settings::WIDTH_CURVE, "1,0"),
            (Settings::COLOUR_CURVE, "ffffff,000000"),
        ],
    ];
    // None; a repeated sample; a step back; and one along the line of sight.
    let faults = [None, Some(Vec3::ZERO), Some(Vec3::X * -0.4), Some(Vec3::Z)];
    for (style, length, fault) in styles
        .iter()
        .flat_map(|style| (0..=70).flat_map(move |length| faults.map(|fault| (style, length, fault))))
    {
        let mut settings = Settings::default();
        style
            .iter()
            .chain(&[(Settings::WIDTH, "0.5")])
            .for_each(|(setting, value)| settings.set(setting, value).unwrap());
        let ribbon = Ribbon { scrolled: [0.25, 0.5], ..Ribbon::new(&settings, Mapping::Age) };
        let [scalar, best, baseline] = [None, Some(Level::new()), Some(Level::baseline())]
            .map(|level| built(level, &ribbon, batch(length, fault)));
        let case = format!("{length} samples, {fault:?}, {:?}", ribbon.mappings);
        assert!(best == baseline, "{case}");
        assert!(!best.2 || fault.is_some(), "{case}: an easy batch was left to the scalar code");
        // Where rungs are unfolded, the rounding hangs on where the stretch starts.
        assert_eq!(difference(&ribbon, [&best, &scalar], if best.2 { 2e-3 } else { 2e-5 }), None, "{case}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_stretches_round_hard_samples_give_the_scalar_mesh_of_the_whole_piece(
        steps in prop::collection::vec(
            (prop_oneof![8 => -0.15f32..0.15, 1 => -3.1f32..3.1], prop_oneof![12 => 0.05f32..0.8, 1 => Just(0.0)]),
            2..50,
        ),
        joins in prop::sample::select(vec!["mitre", "round", "plain"]),
        width_curve in prop::sample::select(vec!["1", "1,0", "0.2,3"]),
    ) {
        let mut line = Centreline::default();
        line.start_batch(steps.len());
        line.begin_trail(steps.len());
        let mut position = Vec3::ZERO;
        let mut heading = 0.0;
        for (index, (turn, length)) in steps.iter().enumerate() {
            heading += turn;
            position += glam::Vec2::from_angle(heading).extend(0.1) * length;
            line.push(Sample::new(position, index as f32 / steps.len() as f32, index as f32));
        }
        line.end_trail(0, Look::PLAIN);
        let mut settings = Settings::default();
        for (setting, value) in [(Settings::WIDTH, "0.5"), (Settings::JOINS, joins), (Settings::WIDTH_CURVE, width_curve)] {
            settings.set(&setting, value).unwrap();
        }
        let ribbon = Ribbon::new(&settings, Mapping::Age);
        let [scalar, vector] = [None, Some(Level::new())].map(|level| built(level, &ribbon, line.clone()));
        prop_assert_eq!(difference(&ribbon, [&vector, &scalar], 1e-3), None);
    }
}
