//! The shaders' trail against the CPU's, as ColorVideoVDP sees them under the default view.

use egui::ecolor::{gamma_u8_from_linear_f32, linear_from_gamma};
use trailbench_harness::internal::{self, jod};
use trailbench_harness::{BuiltinTape, View};

use super::*;

/// As a scored clip has them. Every second frame of its 0.9 s is filmed.
const SIDE: u32 = 248;
const FRAMES: usize = 54;
/// In pixels: from the eye to a screen of 1080p that takes 45°.
const FOCAL_LENGTH: f32 = 1300.0;
/// So many frames, spread over the tape, are searched for the one in which the two differ most.
const SEARCHED: usize = 24;
const MAX_LOSS: f64 = 0.25;
/// These miss that, at slivers and where the CPU's mesh overlaps itself. `docs/streaming.md` gives their figures.
const MISSES: [&str; 3] = ["spline on sword", "hermite on sword", "steady on stop-and-go"];
const MAX_MISS: f64 = 0.55;

/// One trail, so many `pixels` to a unit.
struct Shoot {
    player: Player,
    pixels: f32,
    geometries: Geometries,
}

impl Shoot {
    fn lens_at(&mut self, frame: usize) -> Lens {
        self.player.seek(frame);
        let (target, framing) = (self.player.emitter(), self.player.framing());
        let back = if framing.planar { Vec3::Z } else { (framing.camera - target).normalize() };
        let tan_half = Vec2::splat(0.5 * SIDE as f32 / FOCAL_LENGTH);
        Lens::new(target, back, Vec2::ZERO, FOCAL_LENGTH / self.pixels, tan_half)
    }

    /// From the stream, and from the mesh.
    fn pictures(&mut self, renderer: &mut Renderer, frame: usize, lens: Lens) -> [Picture; 2] {
        self.player.seek(frame);
        let (fleet, view, mut look) = (self.player.fleet(), View::default(), plain(Shape::Streamed));
        look.follow(&view);
        let on_gpu = dressed(fleet, self.geometries.stream(0, fleet, Shape::Streamed).unwrap(), look.clone());
        let colours = view.colours(fleet.settings());
        [on_gpu, meshed(fleet, lens.eye, look)]
            .map(|trails| Picture::take(renderer, SIDE, lens, &[Trails { colours, ..trails }]))
    }

    /// In JOD, by each renderer, in the clip round the frame in which they differ most.
    fn losses(&mut self, renderers: &mut [Renderer; 2]) -> [f64; 2] {
        let last = self.player.times().len() - 1;
        let mut difference = |frame: usize| {
            let lens = self.lens_at(frame);
            let [own, expected] = self.pictures(&mut renderers[0], frame, lens);
            own.pixels.iter().zip(&expected.pixels).map(|(a, b)| a.distance_squared(*b)).sum::<f32>()
        };
        let searched =
            (1..=SEARCHED).map(|step| step * last / SEARCHED).map(|frame| (frame, difference(frame)));
        let (worst, _) = searched.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
        let first = worst.saturating_sub(16).max(worst % 2);
        let (lens, ground) = (self.lens_at(worst), View::default().background().map(linear_from_gamma));
        let shown = |picture: Picture| {
            let pixels =
                picture.pixels.iter().map(|light| (light + ground).to_array().map(gamma_u8_from_linear_f32));
            internal::Picture { size: [SIDE; 2], pixels: pixels.collect() }
        };
        renderers.each_mut().map(|renderer| {
            // The other renderer has what was streamed so far.
            self.geometries = Geometries::default();
            let clip = (first..first + FRAMES)
                .step_by(2)
                .map(|frame| self.pictures(renderer, frame.min(last), lens));
            let clip: Vec<_> = clip.collect();
            assert!(clip.iter().any(|[_, expected]| expected.lit() > 0));
            let frames: Vec<_> = clip.into_iter().map(|pair| pair.map(shown)).collect();
            10.0 - jod(&frames, 30.0, "standard_fhd").unwrap()
        })
    }
}

/// Holds each trail, which is so many `pixels` wide, within the loss without MSAA and with it.
fn assert_alike(pixels: f32, players: impl Iterator<Item = (String, Player)>) {
    let [Some(plain), Some(smooth)] = [false, true].map(renderer) else { return };
    let mut renderers = [plain, smooth];
    let loss = |(case, player): (String, Player)| {
        let [base, tip] = player.settings().blade();
        let losses = Shoot { player, pixels: pixels / base.distance(tip), geometries: Geometries::default() }
            .losses(&mut renderers);
        println!("{case}: {losses:.3?} JOD");
        losses[0].max(losses[1]) / if MISSES.contains(&&*case) { MAX_MISS } else { MAX_LOSS }
    };
    let worst = players.map(loss).fold(0.0, f64::max);
    assert!(worst < 1.0, "{worst} times what is allowed");
}

#[test]
fn the_shaders_look_like_the_mesh_on_the_built_in_tapes() {
    let algorithms = ["steady", "spline", "hermite", "classic"].into_iter().map(|name| (name, "sword"));
    let tapes =
        BuiltinTape::ALL.iter().map(|tape| ("steady", tape.name)).filter(|(_, tape)| *tape != "sword");
    assert_alike(
        40.0,
        algorithms.chain(tapes).map(|(name, tape)| (format!("{name} on {tape}"), player(name, tape, "", 0))),
    );
}

/// Kay Lousberg's knight is not in the repository. Without it, the built-in `sword` is the blade.
#[test]
fn the_shaders_are_within_a_quarter_of_a_jod_of_the_mesh_on_a_blade() {
    let knight = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/clips/knight.glb");
    let blade = "facing=blade blade_base=0,0.2,0 blade_tip=0,1.4,0 lifetime=0.3";
    let attack = |clip: &str| {
        let mut source = TapeSource::new(knight);
        (source.clip, source.track) = (Some(clip.to_owned()), Some("1H_Sword".to_owned()));
        (clip.to_owned(), player_of(&source, "steady", blade))
    };
    let clips = ["1H_Melee_Attack_Chop", "1H_Melee_Attack_Slice_Diagonal", "2H_Melee_Attack_Spin"];
    let attacks = clips.into_iter().filter(|_| std::path::Path::new(knight).exists()).map(attack);
    assert_alike(100.0, attacks.chain([("sword".to_owned(), player("steady", "sword", blade, 0))]));
}
