//! The shaders' trail against the CPU's, as ColorVideoVDP sees them under the default view.

use egui::ecolor::gamma_u8_from_linear_f32;
use trailbench_harness::internal::{self, jod};
use trailbench_harness::{BuiltinTape, Tape};

use super::*;

/// As a scored clip has them.
const SIDE: u32 = 248;
const FRAMES: usize = 12;
const MAX_LOSS: f64 = 0.25;

/// The loss in a clip round where the emitter is at each of these fractions of the tape. `pixels` are to a unit.
fn losses(renderer: &mut Renderer, replay: &Replay, pixels: f32, moments: &[f64]) -> Vec<f64> {
    let (view, mut player, mut geometries) =
        (trailbench_harness::View::default(), replay.player(), Geometries::default());
    let mut look = plain(Shape::Streamed);
    look.follow(&view);
    let loss = |moment: &f64| {
        let first = (moment * player.times().len() as f64) as usize;
        player.seek(first + FRAMES / 3);
        let back = (player.framing().camera - player.emitter()).normalize();
        let distance = 1300.0 / pixels;
        let lens = Lens::new(
            player.emitter(),
            if player.framing().planar { Vec3::Z } else { back },
            Vec2::ZERO,
            distance,
            Vec2::splat(0.5 * SIDE as f32 / 1300.0),
        );
        let mut lit = 0;
        let frame = |frame: usize| {
            player.seek(frame);
            let fleet = player.fleet();
            let on_gpu = dressed(fleet, geometries.stream(0, fleet, Shape::Streamed).unwrap(), look.clone());
            [on_gpu, meshed(fleet, lens.eye, look.clone())].map(|trails| {
                let picture = Picture::take(
                    renderer,
                    SIDE,
                    lens,
                    &[Trails { colours: view.colours(fleet.settings()), ..trails }],
                );
                lit += picture.lit();
                let ground = view.background().map(egui::ecolor::linear_from_gamma);
                let pixels = picture
                    .pixels
                    .iter()
                    .map(|light| (light + ground).to_array().map(gamma_u8_from_linear_f32));
                internal::Picture { size: [SIDE; 2], pixels: pixels.collect() }
            })
        };
        let frames: Vec<_> = (first..first + FRAMES).map(frame).collect();
        let loss = 10.0 - jod(&frames, 60.0, "standard_fhd").unwrap();
        if let Ok(dir) = std::env::var("DUMP")
            && loss > 0.2
        {
            let k = (0..FRAMES)
                .max_by_key(|k| {
                    frames[*k][0]
                        .pixels
                        .iter()
                        .zip(&frames[*k][1].pixels)
                        .map(|(a, b)| (a[2].abs_diff(b[2]) as u64).pow(2))
                        .sum::<u64>()
                })
                .unwrap();
            for s in 0..2 {
                std::fs::write(format!("{dir}/{:.3}-{s}.png", loss), frames[k][s].to_png().unwrap()).unwrap();
            }
        } // DEBUG
        (lit > 0).then_some(loss)
    };
    moments.iter().filter_map(loss).collect()
}

fn replay<'a>(tape: &'a Tape, algorithm: &str, changes: Changes) -> Replay<'a> {
    let clock = Clock::new(60.0, Pacing::Jittered, 1).unwrap();
    Replay::new(tape, Registry::builtin().algorithm(algorithm).unwrap(), &settings(changes), clock).unwrap()
}

#[test]
fn the_shaders_are_within_a_quarter_of_a_jod_of_the_mesh_on_the_built_in_tapes() {
    let mut worst = 0.0_f64;
    for smooth_edges in [false, true] {
        let Some(mut renderer) = renderer(smooth_edges) else { return };
        let others = Registry::builtin()
            .algorithms()
            .iter()
            .map(|algorithm| algorithm.description().name)
            .collect::<Vec<_>>();
        let all = std::env::var("ALL").is_ok(); // DEBUG
        for (number, name) in BuiltinTape::ALL.iter().map(|tape| tape.name).enumerate() {
            let tape = TapeSource::new(name).load(1).unwrap();
            // Each tape has `steady`, and one other in turn.
            let pair = ["steady", others[(number + usize::from(smooth_edges)) % others.len()]];
            for algorithm in if all { &others[..] } else { &pair[..] } {
                let replay = replay(&tape, algorithm, &[]);
                let pixels = 40.0 / replay.player().settings().width() as f32;
                let losses = losses(&mut renderer, &replay, pixels, &[0.2]);
                println!("{algorithm} {name} {smooth_edges} {losses:.3?}"); // DEBUG
                worst = losses.into_iter().fold(worst, f64::max);
            }
        }
    }
    println!("the worst loss is {worst:.3} JOD");
    assert!(worst < MAX_LOSS);
}
