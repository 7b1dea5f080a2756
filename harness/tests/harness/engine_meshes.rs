//! Our own dumps, rewritten in each way that engines have, give the figures that they gave before.

use std::fmt::Write as _;
use std::io::Write;

use flate2::write::GzEncoder;
use glam::{DVec2, DVec3};
use itertools::iproduct;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use trailbench_harness::{Metric, Tape};

use crate::support::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Ribbon,
    Line,
    Tube(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Topology {
    Indexed,
    Strip,
    List,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Along {
    FromHead,
    FromTail,
    Nothing,
    NoUvs,
}

#[derive(Clone, Copy, Debug)]
struct Scramble {
    shape: Shape,
    topology: Topology,
    along: Along,
    swaps_uvs: bool,
    has_unused: bool,
    is_2d: bool,
    is_flat: bool,
    has_camera_in_frames: bool,
    is_cut_off: bool,
    is_zipped: bool,
}

const PLAIN: Scramble = Scramble {
    shape: Shape::Ribbon,
    topology: Topology::Indexed,
    along: Along::FromHead,
    swaps_uvs: false,
    has_unused: false,
    is_2d: false,
    is_flat: false,
    has_camera_in_frames: false,
    is_cut_off: false,
    is_zipped: false,
};

type Vertex = (DVec3, DVec2);

fn vectors<const N: usize>(list: &Value) -> Vec<[f64; N]> {
    let parts = |vector: &Value| std::array::from_fn(|part| vector[part].as_f64().unwrap());
    list.as_array().unwrap().iter().map(parts).collect()
}

impl Scramble {
    /// The rings of a dump's pairs, and the triangles between them.
    fn reshape(&self, frame: &Value) -> (Vec<Vertex>, Vec<usize>) {
        let positions = vectors::<3>(&frame["positions"]).into_iter().map(DVec3::from);
        let vertices: Vec<Vertex> =
            positions.zip(vectors::<2>(&frame["uvs"]).into_iter().map(DVec2::from)).collect();
        let indices: Vec<usize> = serde_json::from_value(frame["indices"].clone()).unwrap();
        let pairs = vertices
            .chunks(2)
            .map(|pair| (pair[0].0.midpoint(pair[1].0), (pair[1].0 - pair[0].0) / 2.0, pair[0].1.x));
        match self.shape {
            Shape::Ribbon => (vertices, indices),
            Shape::Line => (
                pairs.flat_map(|(centre, _, u)| [0.0, 1.0].map(|v| (centre, DVec2::new(u, v)))).collect(),
                indices,
            ),
            Shape::Tube(sides) => {
                let ring = |(centre, side, u): (DVec3, DVec3, f64)| {
                    let side = side.normalize() * WIDTH / 2.0;
                    let up = DVec3::Z.reject_from(side).normalize() * WIDTH / 2.0;
                    (0..=sides).map(move |step| step as f64 / sides as f64).map(move |v| {
                        let (sin, cos) = (v * std::f64::consts::TAU).sin_cos();
                        (centre + side * cos + up * sin, DVec2::new(u, v))
                    })
                };
                let quads = indices
                    .chunks(6)
                    .flat_map(|quad| (0..sides).map(|side| quad[0] / 2 * (sides + 1) + side));
                let corners = [0, 1, sides + 1, sides + 1, 1, sides + 2];
                (
                    pairs.flat_map(ring).collect(),
                    quads.flat_map(|first| corners.map(|corner| first + corner)).collect(),
                )
            }
        }
    }

    fn frame(&self, mut frame: Value, camera: &Value) -> Value {
        let (mut vertices, mut indices) = self.reshape(&frame);
        for (_, uv) in &mut vertices {
            uv.x = match self.along {
                Along::FromHead => uv.x,
                Along::FromTail => 1.0 - uv.x,
                _ => 0.0,
            };
            *uv = if self.swaps_uvs { DVec2::new(uv.y, uv.x) } else { *uv };
        }
        if self.topology == Topology::List {
            vertices = indices.iter().map(|index| vertices[*index]).collect();
        }
        if self.has_unused {
            vertices.splice(
                0..0,
                [Vertex::default(); 3].into_iter().filter(|_| self.topology == Topology::Indexed),
            );
            indices.iter_mut().for_each(|index| *index += 3);
            vertices.extend([Vertex::default(); 6]);
        }
        let dimensions = if self.is_2d { 2 } else { 3 };
        let list =
            |vectors: Vec<Vec<f64>>| if self.is_flat { json!(vectors.concat()) } else { json!(vectors) };
        frame["positions"] =
            list(vertices.iter().map(|(position, _)| position.to_array()[..dimensions].to_vec()).collect());
        frame["uvs"] = list(vertices.iter().map(|(_, uv)| uv.to_array().to_vec()).collect());
        frame["indices"] = json!(indices);
        frame["emitter"].as_array_mut().unwrap().truncate(dimensions);
        frame["camera"] = if self.has_camera_in_frames { camera.clone() } else { Value::Null };
        let keys = frame.as_object_mut().unwrap();
        keys.retain(|key, _| {
            !(key == "indices" && self.topology != Topology::Indexed
                || key == "uvs" && self.along == Along::NoUvs)
        });
        frame
    }

    fn apply(&self, recording: &str) -> Vec<u8> {
        let mut header: Value = serde_json::from_str(recording.lines().next().unwrap()).unwrap();
        let camera = if self.has_camera_in_frames { header["camera"].take() } else { Value::Null };
        let mut text = format!("{header}\n");
        frames(recording)
            .into_iter()
            .for_each(|frame| writeln!(text, "{}", self.frame(frame, &camera)).unwrap());
        if self.is_cut_off {
            text += r#"{"time":99,"emitter":[0,0,0],"positions":[[1.5,2"#;
        }
        let mut zipped = GzEncoder::new(Vec::new(), flate2::Compression::fast());
        zipped.write_all(text.as_bytes()).unwrap();
        if self.is_zipped { zipped.finish().unwrap() } else { text.into_bytes() }
    }

    /// Without what no engine could log, or what nobody could read.
    fn made_possible(mut self, is_3d: bool) -> Self {
        let is_tube = matches!(self.shape, Shape::Tube(_));
        self.is_2d &= !is_3d && !is_tube;
        self.has_camera_in_frames &= is_3d;
        let has_no_rows =
            self.topology == Topology::List && matches!(self.along, Along::Nothing | Along::NoUvs);
        if is_tube && self.topology == Topology::Strip
            || has_no_rows && (self.shape != Shape::Ribbon || self.along == Along::NoUvs)
        {
            self.topology = Topology::Indexed;
        }
        self.has_unused &= self.topology == Topology::Indexed || self.along != Along::NoUvs;
        self
    }
}

fn scrambles() -> impl Strategy<Value = Scramble> {
    let mut shapes = vec![Shape::Ribbon; 3];
    shapes.extend([Shape::Line, Shape::Tube(3), Shape::Tube(8)]);
    let topologies = select(vec![Topology::Indexed, Topology::Strip, Topology::List]);
    let alongs =
        select(vec![Along::FromHead, Along::FromTail, Along::FromTail, Along::Nothing, Along::NoUvs]);
    (select(shapes), topologies, alongs, any::<[bool; 7]>()).prop_map(|(shape, topology, along, flags)| {
        let [swaps_uvs, has_unused, is_2d, is_flat, has_camera_in_frames, is_cut_off, is_zipped] = flags;
        Scramble {
            shape,
            topology,
            along,
            swaps_uvs,
            has_unused,
            is_2d,
            is_flat,
            has_camera_in_frames,
            is_cut_off,
            is_zipped,
        }
    })
}

const WIDTH: f64 = 0.5;
const LOOK: &str = "width=0.5 lifetime=0.6 segments=36";

/// A loop that crosses itself, at a speed that changes.
fn swerve(is_3d: bool) -> Tape {
    let row = |_, time: f64| {
        let z = if is_3d { (2.0 * time).sin() } else { 0.0 };
        format!("{time},{},{},{z}", 20.0 + 5.0 * time + 3.0 * (5.0 * time).sin(), 3.0 * (5.0 * time).cos())
    };
    tape(csv("time,x,y,z", 360, 240.0, row)).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_scrambled_dump_gives_the_same_figures(
        scramble in scrambles(),
        algorithm in select(vec!["homeworld", "ronimo", "resampled", "hermite", "classic", "steady", "history"]),
        mapping in select(vec!["stretch", "age", "tile", "world"]),
        is_3d in any::<bool>(),
    ) {
        let (scramble, tape) = (scramble.made_possible(is_3d), swerve(is_3d));
        let recording = dump(algorithm, &tape, &format!("{LOOK} mapping={mapping}"), steady(60.0));
        let expected = score(&recording, Some(&tape)).unwrap();
        let scrambled = score_in(scramble.apply(&recording), Some(&tape), "", false);
        prop_assert_eq!(scrambled.mesh.warnings.len(), usize::from(scramble.is_cut_off), "{:?}", scrambled.mesh);
        prop_assert_eq!(scrambled.metrics.unranked_because(), expected.unranked_because());

        let is_textured = matches!(scramble.along, Along::FromHead | Along::FromTail);
        let is_ribbon = scramble.shape == Shape::Ribbon;
        for &metric in Metric::ALL {
            let of_texture = matches!(metric, Metric::Flicker | Metric::FlickerPx | Metric::UvError | Metric::Skew | Metric::SkewPx);
            let of_joins = matches!(metric, Metric::OverlapPx2 | Metric::SpikePx | Metric::NotchPx | Metric::Folds | Metric::Skew | Metric::SkewPx);
            if of_texture && !is_textured || of_joins && !is_ribbon {
                prop_assert_eq!(scrambled.metrics.get(metric), None);
                continue;
            }
            // These sum up, or come from, faults that such a mesh hides.
            if matches!(metric, Metric::Severity | Metric::UnavoidablePx) && !(is_textured && is_ribbon) {
                continue;
            }
            // Only a textured ribbon keeps its very triangles and UVs.
            let value = expected.get(metric).unwrap();
            let floor = metric.floor().unwrap_or(1e-3);
            let allowed = if is_textured && is_ribbon { 1e-3 * value.abs() + floor } else { 0.1 * value.abs() + 10.0 * floor };
            assert_within(&scrambled.metrics, metric, value, allowed);
        }
    }
}

#[test]
fn what_was_found_is_said_and_the_header_overrules_it() {
    let tape = swerve(false);
    let recording = dump("history", &tape, LOOK, steady(60.0));
    let scrambled = Scramble { shape: Shape::Tube(4), along: Along::FromTail, swaps_uvs: true, ..PLAIN }
        .apply(&recording);
    let scrambled = String::from_utf8(scrambled).unwrap();
    let found = score_in(&scrambled, Some(&tape), "", false).mesh;
    assert_eq!(found.found, "The mesh is a tube, drawn as indexed triangles, with v along it from the tail.");

    let with = |layout: &str| scrambled.replacen('{', &format!("{{\"layout\":{layout},"), 1);
    assert_eq!(score_in(with(&json!(found.layout).to_string()), Some(&tape), "", false).mesh, found);
    assert_eq!(
        score(with(r#"{"along":"none","across":"u"}"#), Some(&tape)).unwrap().get(Metric::Flicker),
        None
    );
    assert!(score(with(r#"{"starts_at":"head"}"#), Some(&tape)).unwrap().unranked_because().is_some());
    assert_refused(score(with(r#"{"shape":"pipe"}"#), None), &["line 1", "in `layout`", "`pipe`", "`tube`"]);
}

#[test]
fn a_mesh_that_can_be_read_in_two_ways_is_refused() {
    let recording = dump("history", &swerve(false), LOOK, steady(60.0));
    let with_uvs = |uv: fn(usize, [f64; 3], [f64; 2]) -> [f64; 2]| {
        rewritten(&recording, |number, frame| {
            let vertices = vectors(&frame["positions"]).into_iter().zip(vectors(&frame["uvs"]));
            frame["uvs"] = vertices.map(|(position, own)| json!(uv(number, position, own))).collect();
        })
    };
    assert_refused(score(with_uvs(|_, [x, y, _], _| [x, y]), None), &["either `u` or `v`", r#""along""#]);
    let turning = with_uvs(|frame, _, [u, v]| [if frame < 45 { u } else { 1.0 - u }, v]);
    assert_refused(score(turning, None), &["at the head in", r#""starts_at""#]);
}

#[test]
fn a_log_that_is_cut_off_anywhere_is_read_as_far_as_it_goes() {
    let recording = dump("classic", &swerve(false), "segments=2", steady(4.0));
    let (whole, last) = recording.trim_end().rsplit_once('\n').unwrap();
    let expected = score(whole, None).unwrap();
    for length in (1..last.len()).step_by(3) {
        let cut =
            score_in(format!("{whole}\n{}{}", &last[..length], ["", "\n"][length % 2]), None, "", false);
        assert_eq!(
            (cut.metrics, &cut.mesh.warnings[0][..]),
            (expected.clone(), "line 8 is cut off, and is left out")
        );
    }
    let zipped = Scramble { is_zipped: true, ..PLAIN }.apply(&recording);
    for missing in [4, 40] {
        assert!(
            score_in(&zipped[..zipped.len() - missing], None, "", false).mesh.warnings[0].contains("cut off")
        );
    }
}

#[test]
fn strips_are_not_joined_by_the_triangles_that_bridge_a_break() {
    let tape = tape("time,x,y,event\n0,0,0,\n1,10,0,\n1.001,10,9,teleport\n2,20,9,").unwrap();
    let recording = dump("history", &tape, LOOK, steady(60.0));
    let bridged = rewritten(&recording, |_, frame| {
        let indices: Vec<usize> = serde_json::from_value(frame["indices"].take()).unwrap();
        let mut order: Vec<usize> = Vec::new();
        for first in indices.chunks(6).map(|quad| quad[0]) {
            match order.last() {
                None => order.extend([first, first + 1]),
                Some(&last) if last != first + 1 => order.extend([last, first, first, first + 1]),
                _ => {}
            }
            order.extend([first + 2, first + 3]);
        }
        for key in ["positions", "uvs"] {
            frame[key] = order.iter().map(|vertex| frame[key][vertex].clone()).collect();
        }
    });
    assert_same(&score(bridged, Some(&tape)).unwrap(), &score(recording, Some(&tape)).unwrap(), 1e-6);
}

#[test]
fn every_shape_that_dump_writes_is_read_as_it_is() {
    let styles = "joins=round caps=round facing=star facing=blade width_curve=1,0 scroll=2 segments=4";
    for (style, name) in iproduct!(styles.split(' '), ["sword", "stop-and-go"]) {
        let tape = builtin(name);
        let recording = dump("steady", &tape, &format!("{style} lifetime=0.3"), steady(30.0));
        let mesh = score_in(recording, Some(&tape), "", false).mesh;
        assert_eq!(
            mesh.found,
            "The mesh is a ribbon, drawn as indexed triangles, with u along it from the head."
        );
        assert!(mesh.warnings.is_empty(), "{style:?} on {name}: {:?}", mesh.warnings);
    }
}
