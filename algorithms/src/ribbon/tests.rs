//! The runs of mitres and the stretches between them, against the joins of a whole piece.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::joins::Joiner;
use super::*;
use crate::centreline::{Centreline, Sample};
use crate::settings::Setting;

const CAMERA: Vec3 = Vec3::new(3.0, -4.0, 60.0);

fn ribbon(changes: &[(Setting, &str)]) -> Ribbon {
    let mut settings = Settings::default();
    let shared = [(Settings::WIDTH, "0.5"), (Settings::SEGMENTS, "100")];
    shared.iter().chain(changes).for_each(|(setting, value)| settings.set(setting, value).unwrap());
    Ribbon { scrolled: [0.25, 0.5], ..Ribbon::new(&settings, Mapping::Age) }
}

/// The triangles by the stroker, and by the joins alone.
fn built(ribbon: &Ribbon, positions: &[Vec3]) -> [Vec<[Corner; 3]>; 2] {
    let mut line = Centreline::default();
    let sample =
        |(index, at): (usize, &Vec3)| Sample::new(*at, index as f32 / positions.len() as f32, index as f32);
    line.draw(ribbon.segments, |line| {
        positions.iter().enumerate().map(sample).for_each(|sample| line.push(sample))
    });
    [true, false].map(|by_stroker| {
        let (mut vertices, mut indices) = (vec![Corner::BLANK; 4000], vec![0; 12000]);
        let mut output = Output {
            vertices: &mut vertices,
            indices: &mut indices,
            vertex_count: 0,
            index_count: 0,
            level: fearless_simd::Level::new(),
        };
        if by_stroker {
            let mut stroker = Stroker::default();
            stroker.reserve(ribbon, ribbon.segments);
            stroker.stroke(ribbon, &mut line, CAMERA, &mut output);
        } else if !line.pieces.is_empty() {
            let mut strip = Strip::new(Texturing::new(ribbon, 0.0..line.length(), 0.0), &mut output);
            Joiner::default().lay(line.rungs(), Beyond::NOTHING, CAMERA, &mut strip).unwrap();
        }
        let count = output.index_count;
        indices[..count]
            .as_chunks()
            .0
            .iter()
            .map(|three: &[u32; 3]| three.map(|index| vertices[index as usize]))
            .collect()
    })
}

/// The first triangle of one mesh that the other lacks, in any order. Round joins need only have the same area.
fn difference(
    ribbon: &Ribbon,
    [own, mut expected]: [Vec<[Corner; 3]>; 2],
    is_gentle: bool,
    allowed: f32,
) -> Option<String> {
    if ribbon.has_round_joins && !is_gentle {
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
fn every_length_and_style_gives_the_mesh_of_the_joins_alone() {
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
        let mut last = Vec3::ZERO;
        let position = |index: usize| {
            let along = index as f32 * 0.3;
            let smooth = Vec3::new(along, along.sin(), (0.7 * along).cos());
            // A tail that has slid onto the sample before it.
            let is_slid = index > 1 && index + 1 == length && length.is_multiple_of(2);
            let step = if is_slid { Some(Vec3::ZERO) } else { fault.filter(|_| index == length / 2) };
            last = step.map_or(smooth, |step| last + step);
            last
        };
        let (ribbon, positions) = (ribbon(style), (0..length).map(position).collect::<Vec<_>>());
        // Where rungs are unfolded, the rounding hangs on where the stretch starts.
        let allowed = if fault.is_some() { 2e-3 } else { 2e-5 };
        assert_eq!(
            difference(&ribbon, built(&ribbon, &positions), fault.is_none(), allowed),
            None,
            "{length} samples, {fault:?}, {style:?}"
        );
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
    fn the_stretches_round_tight_turns_give_the_mesh_of_the_whole_piece(
        steps in prop::collection::vec(
            (prop_oneof![8 => -0.15f32..0.15, 1 => -3.1f32..3.1], prop_oneof![12 => 0.05f32..0.8, 1 => Just(0.0)]),
            2..50,
        ),
        joins in prop::sample::select(vec!["mitre", "round", "plain"]),
        width_curve in prop::sample::select(vec!["1", "1,0", "0.2,3"]),
    ) {
        let (mut position, mut heading) = (Vec3::ZERO, 0.0);
        let advance = |(turn, length): &(f32, f32)| {
            heading += turn;
            position += glam::Vec2::from_angle(heading).extend(0.1) * length;
            position
        };
        let positions: Vec<Vec3> = steps.iter().map(advance).collect();
        let ribbon = ribbon(&[(Settings::JOINS, joins), (Settings::WIDTH_CURVE, width_curve)]);
        prop_assert_eq!(difference(&ribbon, built(&ribbon, &positions), false, 1e-3), None);
    }
}
