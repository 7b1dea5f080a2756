//! Claims about EVE's spline.

use trailbench_algorithms::{BasicVertex, Mesh, Stream};

use super::cases::{UNSMOOTHED, each, grows};
use crate::claims::Trial;
use crate::claims::rig::{Rig, straight};
use crate::metrics::Metric;
use crate::support::Error;

/// A shader's segments cost no upload, so the spline gets enough for its own error to be what counts.
const SPLINE: &str = "hermite hermite.advance=velocity segments=128";
const MAX_CONTROL_POINTS: u32 = 62;

pub(super) fn needs_less(rig: &Rig) -> Result<[Trial; 2], Error> {
    let trial = |experiment: &str, tape: &str| -> Result<Trial, Error> {
        let target = rig.on(tape)?.with(UNSMOOTHED)?.metric(Metric::PathError)?;
        let mut spline = String::new();
        let mut error = f64::NAN;
        // Each of these lays a point on a whole number of frames.
        for count in [5, 6, 7, 8, 12, 14, 17, 22, 32, MAX_CONTROL_POINTS] {
            spline = format!("{SPLINE} hermite.control_points={count}");
            error = rig.on(tape)?.with(&spline)?.metric(Metric::PathError)?;
            if error <= target {
                break;
            }
        }
        let [[points, packed, mesh], [control_points, spline_packed, _]] =
            each([UNSMOOTHED, &spline], |setup| sizes(rig, tape, setup))?;
        let figures = [
            ("path error of particles, widths", target),
            ("path error of spline, widths", error),
            ("particles stored", points),
            ("control points stored", control_points),
            ("upload of mesh, bytes", mesh),
            ("upload of centreline alone, bytes", packed),
            ("upload of spline, bytes", spline_packed),
        ];
        Ok(Trial::new(
            experiment,
            error <= target && control_points <= 0.5 * points && spline_packed <= 0.5 * mesh,
            figures,
        ))
    };
    Ok([
        trial(
            "On dogfight, the fewest control points whose path error is no more than that of unsmoothed ronimo with 32 segments. It holds if the spline stores at most half the points, and uploads at most half the bytes of the particles' mesh.",
            "dogfight",
        )?,
        trial("On zigzag, whose corners no spline can round for free.", "zigzag")?,
    ])
}

/// At the last frame: the stored points, the bytes for a shader, and the bytes of the mesh.
fn sizes(rig: &Rig, tape: &str, setup: &str) -> Result<[f64; 3], Error> {
    let mut player = rig.on(tape)?.with(setup)?.replay()?.player();
    let mut stream = Stream::default();
    let mut mesh = Mesh::<BasicVertex>::default();
    player.seek(usize::MAX);
    // The claim is of uploading a whole trail, as a new stream does.
    player.fleet().stream(&mut stream).ok();
    player.fleet().build_mesh(player.framing().camera, &mut mesh)?;
    Ok([
        player.fleet().stored_positions(0).len(),
        stream.trail_bytes(),
        size_of_val(mesh.vertices()) + size_of_val(mesh.indices()),
    ]
    .map(|size| size as f64))
}

pub(super) fn offsets_keep_shape(rig: &Rig) -> Result<[Trial; 2], Error> {
    const SPEEDS: [f64; 3] = [5.0, 10.0, 20.0];
    let trial = |experiment: &str, setup: &str| -> Result<Trial, Error> {
        let error = rig.on("server-lag")?.with(setup)?.metric(Metric::PathError)?;
        let lengths = each(SPEEDS, |speed| {
            let flight = rig.on_tape(straight(speed)?).with(setup)?;
            Ok(flight.final_length()? * flight.replay()?.settings.width())
        })?;
        let named = SPEEDS.map(|speed| format!("length at speed {speed}, units")).into_iter().zip(lengths);
        let figures =
            std::iter::once(("path error through corrections, widths".to_owned(), error)).chain(named);
        Ok(Trial::new(experiment, error < 0.05 && grows(&lengths, 1.1), figures))
    };
    Ok([
        trial(
            "hermite with the article's velocity and no carrying on server-lag, against a trail that jumps with the ship; and on straight flights. It holds if path error is under 0.05 widths, and doubling the speed makes the trail over a tenth longer.",
            "hermite hermite.advance=velocity corrections=draw",
        )?,
        trial(
            "Particles, which keep their own positions, with a greatest length of 5.",
            &format!("{UNSMOOTHED} ronimo.max_length=5"),
        )?,
    ])
}
