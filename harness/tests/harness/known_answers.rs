//! Meshes whose figures are known in closed form.

use glam::{DVec2, DVec3};
use trailbench_harness::Metric::{self, *};
use trailbench_harness::Metrics;

use crate::ribbons::{Frame, Ribbon, WIDTH, figure_of_eight, straight};
use crate::support::*;

fn on_a_line(spoil: impl Fn(&mut Frame)) -> Metrics {
    Ribbon::default().score(spoil)
}

#[track_caller]
fn assert_perfect(metrics: &Metrics) {
    for (metric, allowed) in
        [(Flicker, 0.2), (UvError, 0.5), (Swim, 0.01), (PathError, 0.01), (HeadGap, 1e-3)]
    {
        assert_within(metrics, metric, 0.0, allowed);
    }
    for metric in [TailPop, LengthError, WidthError, Folds] {
        assert_within(metrics, metric, 0.0, 5e-3);
    }
    assert_eq!((metrics.get(Coverage), metrics.unranked_because()), (Some(1.0), None));
}

#[test]
fn a_perfect_ribbon_is_perfect_under_every_mapping() {
    let speeding_up: fn(f64) -> DVec3 = |time| DVec3::X * (4.0 * time + 3.0 * time * time);
    for mapping in ["stretch", "age", "tile", "world"] {
        // Quads that slide round a bend really do flicker, by their length, so the eight's are short.
        for (path, segments) in
            [(straight as fn(f64) -> DVec3, 40), (speeding_up, 40), (figure_of_eight, 700)]
        {
            assert_perfect(&Ribbon { path, mapping, segments, ..Ribbon::default() }.score(|_| ()));
        }
    }
}

#[test]
fn probes_keep_to_their_own_lap_of_a_circle() {
    let laps = |time: f64| DVec2::from_angle(time * 16.0).extend(0.0) * 1.5;
    assert_perfect(&Ribbon { path: laps, segments: 300, ..Ribbon::default() }.score(|_| ()));
}

#[test]
fn probes_keep_to_their_own_leg_where_the_trail_doubles_back() {
    let reversal = tape("time,x,y\n0,0,0\n1.5,15,0\n3,0,0").unwrap();
    let exact = "mapping=age ronimo.smoothing_strength=0 segments=64 width=0.5";
    assert_perfect(&measure_dump("ronimo", &reversal, exact));
}

#[test]
fn a_perfect_ribbon_is_perfect_facing_a_camera_and_on_uneven_frames() {
    let helix = |time: f64| DVec2::from_angle(time * 3.0).extend(time) * 3.0;
    let camera = Some(DVec3::new(5.0, 4.0, 40.0));
    assert_perfect(&Ribbon { path: helix, camera, segments: 100, ..Ribbon::default() }.score(|_| ()));

    // A steady drift of the texture is no jitter, however frames are spaced.
    let frame_time = |frame: usize| (frame as f64 + 0.4 * (frame % 3) as f64) / 60.0;
    let drifting =
        Ribbon { frame_time, ..Ribbon::default() }.score(|frame| frame.shift_u(frame_time(frame.number)));
    assert_answer(&drifting, Flicker, 0.0);
}

#[test]
fn a_constant_shift_of_u_is_an_error_but_no_flicker() {
    let metrics = on_a_line(|frame| frame.shift_u(0.1));
    assert_answer(&metrics, Flicker, 0.0);
    assert_answer(&metrics, UvError, 25.6);
}

#[test]
fn under_world_u_counts_modulo_one_and_less_its_mean() {
    let world = Ribbon { mapping: "world", ..Ribbon::default() };
    assert_perfect(&world.score(|frame| frame.shift_u(0.5 + (frame.number % 7) as f64)));

    // A texture that travels with the emitter is off by every amount alike.
    let travelling = world.score(|frame| frame.shift_u(frame.number as f64 / 60.0 * 5.0));
    assert_answer(&travelling, UvError, 256.0 / 12f64.sqrt());
}

#[test]
fn uv_that_alternates_by_a_texel_flickers_by_four() {
    assert_answer(&on_a_line(|frame| frame.shift_u(frame.sign() / 256.0)), Flicker, 4.0);
    let across = on_a_line(|frame| {
        let by = frame.sign() / 64.0;
        frame.uvs.iter_mut().for_each(|uv| uv.y += by);
    });
    assert_answer(&across, Flicker, 4.0);
}

#[test]
fn a_mesh_that_alternates_sideways_swims_by_four_times_that() {
    for by in [0.01, 0.2] {
        let metrics = on_a_line(|frame| frame.move_sideways(frame.sign() * by));
        assert_answer(&metrics, Swim, 4.0 * by);
        assert_answer(&metrics, TailPop, 4.0 * by);
    }
}

#[test]
fn a_mesh_beside_the_path_has_that_path_error_and_no_swim() {
    for (widths, coverage) in [(0.25, 1.0), (1.4, 2.0 / 3.0), (5.0, 0.0)] {
        let metrics = on_a_line(|frame| frame.move_sideways(widths));
        assert_answer(&metrics, PathError, widths);
        assert_answer(&metrics, Swim, 0.0);
        assert_answer(&metrics, Coverage, coverage);
    }
}

#[test]
fn a_head_two_widths_behind_has_a_gap_of_two() {
    assert_answer(&Ribbon { head_age: 0.1, ..Ribbon::default() }.score(|_| ()), HeadGap, 2.0);
}

#[track_caller]
fn assert_unranked_for(metrics: &Metrics, metric: Metric) {
    assert!(metrics.unranked_because().is_some_and(|reason| reason.contains(metric.name())), "{metrics:?}");
}

#[test]
fn a_frozen_texture_is_not_ranked() {
    let metrics = on_a_line(|frame| frame.uvs.iter_mut().for_each(|uv| uv.x = 0.5));
    assert_answer(&metrics, UvError, 256.0 * 0.8 / 12f64.sqrt());
    assert_answer(&metrics, HeadGap, 0.0);
    assert_unranked_for(&metrics, UvError);
}

#[test]
fn a_hairline_is_not_ranked() {
    let metrics = on_a_line(|frame| frame.positions.iter_mut().for_each(|position| position.y /= 10.0));
    assert_answer(&metrics, WidthError, -0.9);
    assert_unranked_for(&metrics, WidthError);
}

#[test]
fn half_a_trail_is_not_ranked() {
    let metrics = on_a_line(|frame| frame.indices.truncate(frame.indices.len() / 2));
    assert_answer(&metrics, LengthError, -0.5);
    assert_unranked_for(&metrics, LengthError);
}

#[test]
fn no_triangles_cover_nothing_and_have_no_flicker_to_measure() {
    let metrics = on_a_line(|frame| frame.indices.clear());
    assert_eq!((metrics.get(Coverage), metrics.get(Flicker)), (Some(0.0), None));
    assert_unranked_for(&metrics, Coverage);
}

#[test]
fn homeworld_flickers_as_its_sawtooth_says() {
    let line = builtin("line");
    let metrics = measure_dump("homeworld", &line, "segments=20");
    assert_answer(&metrics, Flicker, 256.0 / 20.0 * (2.0f64 / 3.0).sqrt());
}

/// Replaces the mesh by one with these pairs of vertices, whose `u` runs evenly from 0 to 1.
fn lay(frame: &mut Frame, pairs: &[[DVec2; 2]]) {
    let quads = pairs.len() - 1;
    frame.positions = pairs.iter().flatten().map(|point| point.extend(0.0) * WIDTH).collect();
    frame.uvs =
        (0..2 * pairs.len()).map(|at| DVec2::new((at / 2) as f64 / quads as f64, (at % 2) as f64)).collect();
    frame.indices = strip(pairs.len());
}

#[test]
fn roughness_of_a_right_angle_does_not_depend_on_the_vertex_count() {
    for per_leg in [1, 7, 200] {
        let pairs: Vec<[DVec2; 2]> = (-per_leg..=per_leg)
            .map(|step: i32| 10.0 * f64::from(step) / f64::from(per_leg))
            .map(|along| DVec2::new(along.min(0.0), along.max(0.0)))
            .map(|centre| [centre + DVec2::new(0.5, -0.5), centre + DVec2::new(-0.5, 0.5)])
            .collect();
        // Of the 19.75 widths over which the quarter-width span slides, 0.25 straddle the corner.
        assert_answer(&on_a_line(|frame| lay(frame, &pairs)), Roughness, 90.0 * (0.25f64 / 19.75).sqrt());
    }
    assert_answer(&on_a_line(|_| ()), Roughness, 0.0);
}

#[test]
fn a_tapered_quad_is_skewed_unless_its_texture_is_projective() {
    let pair = |x: f64, width: f64| [DVec2::new(x, -width / 2.0), DVec2::new(x, width / 2.0)];
    let tapered = [pair(0.0, 3.0), pair(4.0, 1.0)];
    // The diagonals cross at 3/4 of each, where the texture is (3/4 - 1/4) of a corner's height off.
    assert_answer(&on_a_line(|frame| lay(frame, &tapered)), Skew, 0.5 * 256.0 * 64.0 / 256f64.hypot(64.0));
    let projective = on_a_line(|frame| {
        lay(frame, &tapered);
        frame.q = vec![3.0, 3.0, 1.0, 1.0];
    });
    assert_answer(&projective, Skew, 0.0);
    assert_answer(&on_a_line(|_| ()), Skew, 0.0);
}

#[test]
fn folds_count_mirrored_and_broken_triangles() {
    let spoil_from_frame_one = |spoil: fn(&mut Frame)| {
        on_a_line(|frame| {
            if frame.number > 0 {
                spoil(frame)
            }
        })
    };
    // Swapping the edges of the last four pairs mirrors three quads, and half of the one before.
    let twisted =
        spoil_from_frame_one(|frame| frame.positions[74..].iter_mut().for_each(|point| point.y *= -1.0));
    assert_answer(&twisted, Folds, 7.0 / 80.0);
    assert_answer(&spoil_from_frame_one(|frame| frame.positions[40].x = f64::NAN), Folds, 3.0 / 80.0);
}

#[test]
fn a_mesh_that_stays_where_it_was_laid_is_still_even_at_sharp_corners() {
    // A mitred rung leans anew when a tight turn follows it, and these never do.
    let laid_and_left = "mapping=world facing=heading";
    for tape in ["zigzag", "platformer", "dogfight"].map(builtin) {
        let metrics = measure_dump("homeworld", &tape, laid_and_left);
        assert_answer(&metrics, Flicker, 0.0);
        assert_answer(&metrics, Swim, 0.0);
    }
}

#[test]
fn quads_that_fold_do_not_make_a_trail_longer() {
    let metrics = on_a_line(|frame| {
        // Tilts each pair about its centre, by more than the length of a quad.
        for (index, position) in frame.positions.iter_mut().enumerate() {
            position.x += position.y * if (index / 2).is_multiple_of(2) { 2.0 } else { -2.0 };
        }
    });
    assert_answer(&metrics, LengthError, 0.0);
    assert_answer(&metrics, Folds, 0.5);
}

#[test]
fn a_probe_keeps_to_its_stretch_while_the_head_scribbles_over_it() {
    // A resting emitter whose tracking is noisy: every stretch of the trail is near every other.
    let row = |_, time: f64| {
        let [x, y] = [(23.0, 131.0), (17.0, 157.0)]
            .map(|(slow, fast)| (slow * time).sin() + 0.2 * (fast * time).sin());
        format!("{time},{x},{y}")
    };
    let tape = tape(csv("time,x,y", 2399, 600.0, row)).unwrap();
    let laid_and_left = "mapping=age ronimo.smoothing_strength=0 width=2 facing=heading";
    let metrics = measure_dump("ronimo", &tape, laid_and_left);
    // All but the end quads stand still, so it is held to the bounds of a perfect ribbon.
    assert_within(&metrics, Flicker, 0.0, 0.2);
    assert_within(&metrics, Swim, 0.0, 0.01);
}
