//! One case in flight: warmed to full length, checked, and then played a frame at a time.

use std::hint::black_box;
use std::time::{Duration, Instant};

use trailbench_algorithms::{ColouredVertex, Fleet, Mesh, SplitMesh, Stream};

use crate::case::{Approach, Case, Part};
use crate::check;
use crate::motion::{CAMERA, FPS, Motion};
use crate::peers::{Floor, Lyon};

/// Trails start on different frames, up to this many, so that they do not lay points in step.
const PHASES: usize = 16;

enum Output {
    Mesh(Mesh<ColouredVertex>),
    Split(SplitMesh<ColouredVertex>),
    Streamed(Box<Stream>),
    Floor(Floor),
    Lyon(Box<Lyon>),
}

pub(crate) struct Flight {
    motion: Motion,
    fleet: Fleet,
    output: Output,
    /// Of the vertices or the texels that one frame writes.
    pub bytes: usize,
}

impl Flight {
    /// The error says what is wrong with the output.
    pub(crate) fn warmed(case: &Case) -> Result<Self, String> {
        let settings = case.settings().map_err(|error| error.to_string())?;
        let trails = case.size.trails;
        let approach = case.contender.approach;
        let mut motion = Motion::new(trails, approach.course());
        let mut fleet = case.contender.algorithm.fleet(&settings, trails);
        for frame in 0..PHASES + 2 * case.size.segments + 8 {
            // Fibonacci hashing, since a plain remainder is a pattern that a branch predictor learns.
            let starts_now =
                |trail: &usize| ((*trail as u32).wrapping_mul(0x9e37_79b9) >> 28) as usize == frame;
            (0..if frame < PHASES { trails } else { 0 })
                .filter(starts_now)
                .for_each(|trail| fleet.clear(trail));
            motion.advance();
            fleet.update_in_parallel(1.0 / FPS, &motion.emitters);
        }
        let mut mesh = Mesh::default();
        fleet.build_mesh(CAMERA, &mut mesh).map_err(|error| error.to_string())?;
        check::ribbons(&mesh, &motion.emitters, &settings, approach.course())?;
        let mut bytes = size_of_val(mesh.vertices());
        let output = match approach {
            Approach::Floor => Output::Floor(Floor::checked(mesh.vertices(), case.size.threads)?),
            Approach::Lyon | Approach::TaperedLyon => {
                let area = check::area(mesh.vertices(), mesh.indices());
                Output::Lyon(Box::new(Lyon::checked(&fleet, approach.is_tapered(), area)?))
            }
            _ if approach.is_streamed() => {
                let mut stream = Stream::default();
                bytes = 0;
                for frame in 0..=PHASES {
                    motion.advance();
                    fleet.update(1.0 / FPS, &motion.emitters);
                    fleet.stream(&mut stream).map_err(|error| error.to_string())?;
                    check::texels(&stream, &motion.emitters)?;
                    // The first frame sends everything.
                    bytes += if frame > 0 { size_of_val(stream.writes()) } else { 0 };
                }
                bytes /= PHASES;
                Output::Streamed(Box::new(stream))
            }
            _ if case.size.threads > 1 => {
                let mut split = SplitMesh::default();
                fleet.build_mesh_in_parallel(CAMERA, &mut split).map_err(|error| error.to_string())?;
                check::parts(&split, &mesh)?;
                Output::Split(split)
            }
            _ => Output::Mesh(mesh),
        };
        Ok(Self { motion, fleet, output, bytes })
    }

    /// Plays a whole frame, and returns the time of this part of it.
    pub(crate) fn frame(&mut self, part: Part) -> Duration {
        let Self { motion, fleet, output, .. } = self;
        // The floor too has the game's other work between its frames.
        motion.advance();
        let start = Instant::now();
        let emitters = black_box(&motion.emitters);
        match output {
            Output::Split(_) => fleet.update_in_parallel(1.0 / FPS, emitters),
            Output::Mesh(_) | Output::Streamed(_) => fleet.update(1.0 / FPS, emitters),
            Output::Floor(_) | Output::Lyon(_) => {}
        }
        let updated = if part == Part::Frame { start } else { Instant::now() };
        match &mut *output {
            Output::Mesh(mesh) => fleet.build_mesh(CAMERA, mesh).expect("it was meshed before"),
            Output::Split(mesh) => fleet.build_mesh_in_parallel(CAMERA, mesh).expect("it was meshed before"),
            Output::Streamed(stream) => fleet.stream(stream).expect("it was streamed before"),
            Output::Floor(floor) => floor.copy(),
            Output::Lyon(lyon) => lyon.stroke(),
        }
        black_box(output);
        if part == Part::Update { updated - start } else { updated.elapsed() }
    }
}

#[cfg(test)]
mod tests {
    use trailbench_algorithms::{Registry, Setting, Settings};

    use super::*;
    use crate::case::Size;
    use crate::motion::Course;

    #[test]
    fn every_case_passes_its_check_on_a_small_fleet() {
        for case in Case::all(&Registry::builtin()).into_iter().filter(|case| case.size.segments <= 64) {
            let trails = if case.size.threads > 1 { 200 } else { 5 };
            let small = Case { size: Size { trails, ..case.size }, ..case };
            assert_eq!(Flight::warmed(&small).err(), None, "{case:?}");
        }
    }

    #[test]
    fn the_check_fails_a_mesh_that_is_empty_narrow_behind_or_over_budget() {
        let case = Case::all(&Registry::builtin())
            .into_iter()
            .find(|case| case.size.trails == 1 && case.contender.approach == Approach::Plain);
        let settings = case.unwrap().settings().unwrap();
        let Flight { mut motion, output: Output::Mesh(mesh), .. } = Flight::warmed(&case.unwrap()).unwrap()
        else {
            panic!("no mesh")
        };
        let passes = |mesh: &Mesh<ColouredVertex>, motion: &Motion, change: (Setting, &str)| {
            let mut settings = settings.clone();
            settings.set(&change.0, change.1).unwrap();
            check::ribbons(mesh, &motion.emitters, &settings, Course::Gentle).is_ok()
        };
        let same = (Settings::SEGMENTS, "32");
        assert!(passes(&mesh, &motion, same));
        assert!(!passes(&Mesh::default(), &motion, same));
        assert!(!passes(&mesh, &motion, (Settings::WIDTH_CURVE, "2")));
        assert!(!passes(&mesh, &motion, (Settings::SEGMENTS, "16")));
        motion.advance();
        assert!(!passes(&mesh, &motion, same));
    }
}
