//! Ribbons whose faults in pixels are known in closed form.
//!
//! Shapes are given in pixels, for a trail that is 40 wide.

use std::f64::consts::{FRAC_PI_2, PI, SQRT_2, TAU};
use std::fmt::Write;

use glam::{DQuat, DVec2, DVec3, dvec2};
use itertools::Itertools;
use serde_json::{Value, json};
use trailbench_harness::Metric::*;
use trailbench_harness::{Metrics, RecordingScore};

use crate::ribbons::{Ribbon, figure_of_eight};
use crate::support::*;

const HALF: f64 = 20.0;
const LEG: f64 = 300.0;
const LINE: [DVec2; 2] = [dvec2(-LEG, 0.0), dvec2(LEG, 0.0)];

/// Rungs from head to tail, each as its two ends.
type Strip = Vec<[DVec2; 2]>;

/// A trail that is laid in half a second, and then stands still for a second while its mesh is shown.
struct Still {
    path: Vec<DVec2>,
    /// Each with its `u` and `v`.
    vertices: Vec<(DVec2, [f64; 2])>,
    indices: Vec<usize>,
    header: Value,
    turn: DQuat,
}

impl Still {
    fn new(path: impl IntoIterator<Item = DVec2>, strips: impl Into<Vec<Strip>>) -> Self {
        let strips = strips.into();
        let (mut vertices, mut indices) = (Vec::new(), Vec::new());
        let rungs: usize = strips.iter().map(Vec::len).sum();
        for (index, [low, high]) in strips.iter().flat_map(|strip| strip.iter().enumerate()) {
            let first = vertices.len();
            let u = first as f64 / (2 * rungs - 2) as f64;
            vertices.extend([(*low, [u, 0.0]), (*high, [u, 1.0])]);
            indices.extend([0, 1, 2, 2, 1, 3].iter().filter(|_| index > 0).map(|corner| first - 2 + corner));
        }
        Self { path: path.into_iter().collect(), vertices, indices, header: json!({}), turn: DQuat::IDENTITY }
    }

    fn score(&self) -> Metrics {
        self.seen("fade=off", false).metrics
    }

    fn seen(&self, view: &str, with_jod: bool) -> RecordingScore {
        let place = |point: &DVec2| self.turn * point.extend(0.0);
        let mut csv = "time,x,y,z,qx,qy,qz,qw\n".to_owned();
        let times = (0..self.path.len()).map(|index| 0.5 * index as f64 / (self.path.len() - 1) as f64);
        for (time, point) in times.zip(&self.path).chain([(1.5, self.path.last().unwrap())]) {
            let DVec3 { x, y, z } = place(point);
            let [qx, qy, qz, qw] = (self.turn * DQuat::from_rotation_z(point.to_angle())).to_array();
            writeln!(csv, "{time},{x},{y},{z},{qx},{qy},{qz},{qw}").unwrap();
        }
        let (positions, uvs): (Vec<_>, Vec<_>) =
            self.vertices.iter().map(|(at, uv)| (place(at).to_array(), *uv)).unzip();
        let indices = &self.indices;
        let mut header = json!({ "format": "trailbench-meshes", "version": 1, "lifetime": 2, "width": 40, "mapping": "stretch" });
        header.as_object_mut().unwrap().extend(self.header.as_object().unwrap().clone());
        let emitter = place(self.path.last().unwrap()).to_array();
        let frame = |frame: u32| json!({ "time": f64::from(frame) / 60.0, "emitter": emitter, "positions": positions, "uvs": uvs, "indices": indices });
        let recording = format!("{header}\n{}", (30..90).map(frame).join("\n"));
        score_in(recording, Some(&tape(csv).unwrap()), view, with_jod)
    }
}

/// A ribbon along points that run from tail to head.
fn mitred(points: &[DVec2]) -> Strip {
    let rung = |index: usize| {
        let side =
            |from: usize| Some((*points.get(from.wrapping_add(1))? - *points.get(from)?).normalize().perp());
        let (before, after) = (side(index.wrapping_sub(1)), side(index));
        let (before, after) = (before.or(after).unwrap(), after.or(before).unwrap());
        let reach = (before + after) * HALF / (1.0 + before.dot(after));
        [points[index] - reach, points[index] + reach]
    };
    (0..points.len()).rev().map(rung).collect()
}

/// Three quarters of a circle, in steps of a whole turn over `sides`.
fn arc(radius: f64, sides: usize) -> Vec<DVec2> {
    (0..=sides * 3 / 4).map(|corner| DVec2::from_angle(TAU * corner as f64 / sides as f64) * radius).collect()
}

fn sagitta(radius: f64, sides: usize) -> f64 {
    radius * (1.0 - (PI / sides as f64).cos())
}

fn corner(turn: f64) -> [DVec2; 3] {
    [dvec2(-LEG, 0.0), DVec2::ZERO, DVec2::from_angle(turn) * LEG]
}

fn two_rectangles(points: [DVec2; 3]) -> [Strip; 2] {
    [mitred(&points[1..]), mitred(&points[..2])]
}

#[test]
fn a_polygons_facet_is_its_sagitta_however_it_is_moved_or_cut() {
    for (radius, sides) in [(100.0, 12), (200.0, 12), (200.0, 24), (300.0, 48), (150.0, 96)] {
        let expected = sagitta(radius, sides);
        let on_circle = |points: &[DVec2]| Still::new(arc(radius, 2400), [mitred(points)]).score();
        let polygon = arc(radius, sides);
        assert_answer(&on_circle(&polygon), FacetPx, expected);
        assert_answer(&on_circle(&arc(radius + expected * 2.0 / 3.0, sides)), FacetPx, expected);

        let quarters =
            polygon.array_windows().flat_map(|[a, b]| [0.0, 0.25, 0.5, 0.75].map(|t| a.lerp(*b, t)));
        let cut: Vec<DVec2> = quarters.chain(polygon.last().copied()).collect();
        assert_answer(&on_circle(&cut), FacetPx, expected);

        let pairs =
            polygon.array_windows().flat_map(|[a, b]| [a.move_towards(*b, 2.0), b.move_towards(*a, 2.0)]);
        if sides < 96 {
            assert_within(&on_circle(&pairs.collect::<Vec<_>>()), FacetPx, expected, 0.2 * expected);
        }
    }
}

#[test]
fn the_samples_of_a_curve_that_was_logged_at_a_low_rate_are_no_corners() {
    let polygon = arc(200.0, 24);
    assert_answer(&Still::new(polygon.clone(), [mitred(&polygon)]).score(), FacetPx, sagitta(200.0, 24));
}

#[test]
fn a_kink_is_an_eighth_of_its_shorter_run_times_its_angle() {
    let kinked = [dvec2(-LEG, 0.0), DVec2::ZERO, DVec2::from_angle(0.1) * 120.0];
    assert_answer(&Still::new([kinked[0], kinked[2]], [mitred(&kinked)]).score(), FacetPx, 120.0 * 0.1 / 8.0);
}

#[test]
fn a_real_corner_is_a_facet_only_where_corners_should_be_round() {
    let sharp = Still::new(corner(FRAC_PI_2), [mitred(&corner(FRAC_PI_2))]);
    assert_within(&sharp.score(), FacetPx, 0.0, 0.1);
    assert!(sharp.seen("fade=off corners=round", false).metrics.visible().contains(&FacetPx));

    for radius in [1.0, 2.5] {
        let reach = 40.0 * radius;
        let bend = (0..=30).map(|step| {
            dvec2(-reach, reach) + DVec2::from_angle(FRAC_PI_2 * (f64::from(step) / 30.0 - 1.0)) * reach
        });
        let rounded: Vec<DVec2> =
            [dvec2(-LEG, 0.0)].into_iter().chain(bend).chain([dvec2(0.0, LEG)]).collect();
        let round = Still::new(corner(FRAC_PI_2), [mitred(&rounded)]);
        let wanted = round.seen(&format!("fade=off corners=round corner_radius={radius}"), false).metrics;
        assert_eq!(wanted.visible(), []);
        assert_within(&wanted, PathErrorPx, 0.0, 0.1);
        // The arc misses the corner by (√2 − 1) radii, and a probe stands within 5 px of that.
        assert_within(&round.score(), PathErrorPx, reach * (SQRT_2 - 1.0) - 2.0, 2.1);
    }
}

#[test]
fn a_mitre_has_a_spike_and_two_rectangles_overlap() {
    let points = corner(FRAC_PI_2);
    let mitre = Still::new(points, [mitred(&points)]).score();
    assert_answer(&mitre, SpikePx, 40.0 * (SQRT_2 - 1.0) / 2.0);
    assert_answer(&mitre, OverlapPx2, 0.0);
    assert_answer(&mitre, NotchPx, 0.0);

    for turn in [FRAC_PI_2, 0.6, TAU / 3.0] {
        let butted = Still::new(corner(turn), two_rectangles(corner(turn))).score();
        assert_answer(&butted, OverlapPx2, HALF * HALF * (0.5 * turn).tan());
        assert_answer(&butted, SpikePx, 0.0);
        assert_answer(&butted, NotchPx, HALF * (0.5 * turn).sin());
    }
}

#[test]
fn a_hairpin_is_a_second_pass_and_only_further_layers_count() {
    let points = corner(2.8);
    assert_answer(&Still::new(points, two_rectangles(points)).score(), OverlapPx2, 0.0);

    // A straight ribbon that runs back by 5 px and on again has two extra layers there.
    let rung = |x: f64| [dvec2(x, -HALF), dvec2(x, HALF)];
    let folded = [LEG, 0.0, 5.0, -LEG].map(rung).to_vec();
    assert_answer(&Still::new(LINE, [folded]).score(), OverlapPx2, 2.0 * 5.0 * 40.0);
}

#[test]
fn a_pinch_and_a_crack_are_notches() {
    let rung = |(x, half): (f64, f64)| [dvec2(x, -half), dvec2(x, half)];
    let pinched = [(LEG, HALF), (200.0, HALF), (0.0, 0.0), (-200.0, HALF), (-LEG, HALF)].map(rung).to_vec();
    assert_answer(&Still::new(LINE, [pinched]).score(), NotchPx, 20.0);
    let cracked = [[LEG, 4.0], [-4.0, -LEG]].map(|ends| ends.map(|x| rung((x, HALF))).to_vec());
    assert_answer(&Still::new(LINE, cracked).score(), NotchPx, 4.0);
}

#[test]
fn a_taper_that_the_settings_ask_for_is_no_notch() {
    let tapered = vec![[dvec2(LEG, -HALF), dvec2(LEG, HALF)], [dvec2(-LEG, 0.0); 2]];
    let mut still = Still::new(LINE, [tapered]);
    assert_answer(&still.score(), NotchPx, 20.0);
    still.header = json!({ "ribbon_settings": { "width_curve": "1,0", "curves_by": "length" } });
    assert_eq!([NotchPx, SpikePx].map(|fault| still.score().get(fault)), [Some(0.0); 2]);
}

#[test]
fn a_figure_of_eight_that_crosses_itself_has_no_overlap() {
    let eight = Ribbon { path: figure_of_eight, segments: 700, view: "fade=off", ..Ribbon::default() };
    assert_answer(&eight.score(|_| ()), OverlapPx2, 0.0);
}

#[test]
fn jitter_gaps_and_shifts_are_distances_on_the_screen() {
    let line = Ribbon { view: "fade=off", ..Ribbon::default() };
    let flickering = line.score(|frame| frame.shift_u(frame.sign() / 256.0));
    assert_answer(&flickering, FlickerPx, 4.0 * 800.0 / 256.0);
    assert_eq!(flickering.visible(), [FlickerPx]);

    let swimming = line.score(|frame| frame.move_sideways(frame.sign() * 3.0 / 40.0));
    [(SwimPx, 12.0), (PathErrorPx, 3.0), (HeadGapPx, 3.0), (TailPopPx, 12.0)]
        .into_iter()
        .for_each(|(fault, size)| assert_answer(&swimming, fault, size));
    assert!(!swimming.visible().contains(&PathErrorPx), "it counts from a quarter of a width");
}

#[test]
fn the_ideal_trail_scores_ten_and_has_nothing_visible() {
    let circle = |time: f64| DVec2::from_angle(time * 4.0).extend(0.0) * 2.5;
    let ideal = Ribbon { path: circle, segments: 200, with_jod: true, ..Ribbon::default() }.score(|_| ());
    assert_within(&ideal, Jod, 10.0, 0.02);
    assert_eq!(ideal.visible(), []);
}

#[test]
fn a_corner_with_a_round_join_and_one_layer_is_the_ideal_trail() {
    for outside in [0.0, 1.0] {
        let vertex = |x: f64, y: f64, u: f64, v: f64| (dvec2(x, y), [u, (outside - v).abs()]);
        // The head's and the tail's rungs, the point where the inner edges meet, and the corner itself.
        let mut vertices = vec![
            vertex(HALF, LEG, 0.0, 0.0),
            vertex(-HALF, LEG, 0.0, 1.0),
            vertex(-LEG, -HALF, 1.0, 0.0),
            vertex(-LEG, HALF, 1.0, 1.0),
            vertex(-HALF, HALF, 0.5, 1.0),
            vertex(0.0, 0.0, 0.5, 0.5),
        ];
        let rim = (0..=12).map(|step| DVec2::from_angle(-FRAC_PI_2 * f64::from(step) / 12.0) * HALF);
        vertices.extend(rim.map(|at| vertex(at.x, at.y, 0.5, 0.0)));
        let legs = [0, 1, 5, 1, 4, 5, 0, 5, 6, 2, 3, 5, 3, 4, 5, 2, 5, 18];
        let indices = legs.into_iter().chain((6..18).flat_map(|rim| [5, rim, rim + 1])).collect();
        let joined = Still { vertices, indices, ..Still::new(corner(FRAC_PI_2), []) };
        let metrics = joined.seen("fade=off", outside == 0.0).metrics;
        [FacetPx, OverlapPx2, SpikePx, NotchPx]
            .into_iter()
            .for_each(|fault| assert_within(&metrics, fault, 0.0, 0.1));
        assert!(metrics.visible().is_empty(), "{metrics:?}");
        assert!((outside > 0.0 || metrics.get(Jod) > Some(9.95)), "{metrics:?}");
    }
}

#[test]
fn a_fault_counts_by_the_opacity_and_the_size_of_the_trail() {
    let points = corner(FRAC_PI_2);
    let mut still = Still::new(points, two_rectangles(points));
    let small = still.seen("fade=off width_px=10", false).metrics;
    assert_answer(&small, OverlapPx2, 400.0 / 16.0);
    assert_answer(&small, NotchPx, HALF / SQRT_2 / 4.0);

    // The corner is laid at 0.25 s of a life of 2. The fourth frame, at 0.55 s, is the 95th percentile.
    let faded = still.seen("", false);
    assert_answer(&faded.metrics, OverlapPx2, 400.0 * (1.0 - 0.3 / 2.0));
    let worst = faded.worst_moment.unwrap();
    assert!((worst.fault, worst.time) == (OverlapPx2, 0.5), "{worst:?}");
    assert!((worst.size / 350.0 - 1.0).abs() < 0.02, "{worst:?}");

    still.header = json!({ "ribbon_settings": { "colour_curve": "ffffff40" } });
    assert_answer(&still.seen("", false).metrics, OverlapPx2, 100.0);
}

#[test]
fn figures_in_3d_are_those_of_the_same_ribbon_seen_from_the_front() {
    let turn = DQuat::from_euler(glam::EulerRot::XYZ, 0.7, -0.4, 2.0);
    let header = json!({ "camera": (turn * DVec3::Z * 1e4).to_array() });
    let points = corner(FRAC_PI_2);
    let butted = Still { turn, header: header.clone(), ..Still::new(points, two_rectangles(points)) }.score();
    assert_answer(&butted, OverlapPx2, 400.0);
    let polygon = Still { turn, header, ..Still::new(arc(200.0, 2400), [mitred(&arc(200.0, 12))]) };
    assert_answer(&polygon.score(), FacetPx, sagitta(200.0, 12));

    // A camera with a focal length of 540 px, at 10,000 units.
    let from_afar = polygon.seen("fade=off fov=90 resolution=1920x1080", false).metrics;
    assert_answer(&from_afar, FacetPx, sagitta(200.0, 12) * 540.0 / 1e4);
    assert_answer(&from_afar, WidthPx, 40.0 * 540.0 / 1e4);
}

#[test]
fn a_blades_facet_is_that_of_its_tip_and_its_chords_lie_inside_its_arcs() {
    let fan = arc(1.0, 12).into_iter().rev().map(|way| [way * 60.0, way * 100.0]).collect();
    let mut blade = Still::new(arc(60.0, 2400), [fan]);
    blade.header = json!({ "ribbon_settings": { "facing": "blade", "blade_tip": "40,0,0" } });
    let metrics = blade.score();
    assert_answer(&metrics, FacetPx, sagitta(100.0, 12));
    for (fault, size) in [(OverlapPx2, 0.0), (SpikePx, sagitta(60.0, 12)), (NotchPx, sagitta(100.0, 12))] {
        assert_answer(&metrics, fault, size);
    }
}

#[test]
fn a_trapezoids_skew_is_a_quarter_of_the_difference_of_its_parallel_sides() {
    for (rows, columns, skew) in [(1, 1, 25.0), (4, 1, 6.25), (1, 4, 6.25)] {
        let row = columns + 1;
        let vertex = |index: usize| {
            let [u, v] = [(index / row) as f64 / rows as f64, (index % row) as f64 / columns as f64];
            (dvec2(LEG * (1.0 - 2.0 * u), (v - 0.5) * 100.0 * (1.0 + u)), [u, v])
        };
        let quads = (0..rows * row).filter(|first| first % row < columns);
        let mut triangles: Vec<[usize; 3]> = quads
            .flat_map(|first| [[0, 1, row], [row, 1, row + 1]].map(|own| own.map(|corner| first + corner)))
            .collect();
        for _ in 0..2 {
            let vertices = (0..(rows + 1) * row).map(vertex).collect();
            let quad = Still { vertices, indices: triangles.concat(), ..Still::new(LINE, []) };
            assert_answer(&quad.score(), SkewPx, skew);
            // The two halves of a quad need not follow each other.
            triangles.sort_by_key(|[first, second, _]| first > second);
        }
    }
}
