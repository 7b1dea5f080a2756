//! A run's meshes, whether an algorithm draws them again or a recording holds them, and what they look like.

use std::ops::Range;

use glam::{DVec2, DVec3};
use trailbench_algorithms::{Mapping, Settings};

use super::{Playback, Replay};
use crate::mesh::{FlatMesh, Triangles};
use crate::metrics::{Ideal, Metrics, Scene, Scorer, Screen, WorstMoment};
use crate::perception::{Clip, Picture};
use crate::support::Error;
use crate::tape::Prop;

/// So many steps of the true path are enough to frame it.
const PATH_STEPS: usize = 64;

/// The meshes of one run.
pub struct Footage<'a> {
    source: Source<'a>,
    ideal: Ideal,
    times: Vec<f64>,
}

enum Source<'a> {
    Replay(Box<Replay<'a>>),
    Recording(&'a Playback),
}

/// One frame as the view's camera sees it.
#[derive(Default)]
#[non_exhaustive]
pub struct FlatFrame {
    /// The measured mesh.
    pub mesh: FlatMesh,
    /// The ideal trail's centreline, piece by piece.
    pub path: Vec<Vec<DVec2>>,
    /// The mesh's vertices before perspective, from the camera's target: to the right, up, and towards the camera.
    pub points: Vec<DVec3>,
    /// Likewise, if the tape has a character: both ends of each bone, and then the prop's origin and the ends of its axes.
    pub character: Vec<DVec3>,
    /// One over the camera's distance; 0 without perspective.
    pub nearness: f64,
}

impl<'a> Replay<'a> {
    /// Its meshes.
    pub fn footage(self) -> Footage<'a> {
        let times = self.times().filter(|time| self.tape.is_scored_at(*time)).collect();
        Footage { ideal: self.ideal(), times, source: Source::Replay(Box::new(self)) }
    }
}

impl Playback {
    pub(crate) fn footage(&self) -> Footage<'_> {
        let times = self.times.iter().copied().filter(|time| *time >= self.scored_from).collect();
        Footage { ideal: self.ideal.clone(), times, source: Source::Recording(self) }
    }
}

impl Footage<'_> {
    /// The time of every frame that counts.
    pub fn times(&self) -> &[f64] {
        &self.times
    }

    /// What it aims at, with what the tape decides filled in.
    pub fn settings(&self) -> &Settings {
        &self.ideal.settings
    }

    /// The mesh that the tape's track carries.
    pub fn prop(&self) -> Option<&Prop> {
        self.ideal.path.reading.character.as_ref().map(|character| &character.prop)
    }

    /// The frame at which the most has just been drawn.
    pub fn fastest_moment(&self) -> Option<f64> {
        let drawn = |time: &f64| {
            self.ideal.path.at(*time).drawn - self.ideal.path.at(time - 0.5 * self.ideal.now.lifetime).drawn
        };
        self.times.iter().copied().max_by(|a, b| drawn(a).total_cmp(&drawn(b)))
    }

    /// The mapping in force.
    pub fn mapping(&self) -> Mapping {
        self.ideal.mapping
    }

    fn play(&self, span: Range<f64>, mut visit: impl FnMut(f64, &Triangles)) -> Result<(), Error> {
        match &self.source {
            Source::Recording(playback) => playback.play(span, |time, triangles, _| visit(time, triangles)),
            Source::Replay(replay) => {
                // The error only ends it.
                let _ = replay.play(|frame, _, triangles| {
                    let time = frame.moment.time;
                    if span.contains(&time) && replay.tape.is_scored_at(time) {
                        visit(time, triangles);
                    }
                    if time < span.end { Ok(()) } else { Err(()) }
                });
                Ok(())
            }
        }
    }

    /// Its figures, and the most visible fault of any frame.
    pub fn score(&self) -> Result<(Metrics, Option<WorstMoment>), Error> {
        let mut scorer = Scorer::new(&self.ideal);
        self.play(f64::MIN..f64::MAX, |time, triangles| scorer.add(time, triangles))?;
        let scores = scorer.finish();
        Ok((scores.metrics, scores.moments.first().copied()))
    }

    /// ColorVideoVDP's score against the ideal trail, for 0.9 s of 248 × 248 pixels round this moment.
    /// It takes some seconds, and is `None` for a tape of one frame.
    ///
    /// Scores can be compared only if they are of the same moment, which may be another run's.
    pub fn jod(&self, moment: &WorstMoment) -> Result<Option<f64>, Error> {
        let [first, last] =
            [self.times.first(), self.times.last()].map(|time| time.copied().unwrap_or_default());
        self.film(Clip::around(&self.ideal, moment.time, moment.position.into(), first..last))?.jod()
    }

    /// The mesh and the ideal trail at this moment, as a player sees them. `None` if no frame is at its time.
    pub fn pictures(&self, moment: &WorstMoment, size: [u32; 2]) -> Result<Option<[Picture; 2]>, Error> {
        Ok(self.film(Clip::still(&self.ideal, moment.time, moment.position.into(), size))?.into_still())
    }

    fn film(&self, mut clip: Clip) -> Result<Clip, Error> {
        self.play(clip.span(), |time, triangles| clip.add(time, triangles))?;
        Ok(clip)
    }

    /// The frames of these seconds.
    pub fn flat_frames(&self, span: Range<f64>) -> Result<Vec<FlatFrame>, Error> {
        let ideal = &self.ideal;
        let mut scene = Scene::of(ideal);
        let mut frames = Vec::new();
        self.play(span, |time, triangles| {
            let screen = Screen::steady(ideal, &ideal.path.at(time));
            let flatten = |piece: Vec<_>| {
                piece.into_iter().map(|point| screen.vertex(point, DVec2::ZERO, 1.0).place).collect()
            };
            scene.show(time, triangles);
            let path = ideal.centreline(time, PATH_STEPS).into_iter().map(flatten).collect();
            let carried = ideal.path.at(time).carry.all;
            let mut character = ideal.path.character_at(time);
            character.iter_mut().for_each(|point| *point = screen.in_view(*point - carried));
            let points = triangles.positions.iter().map(|point| screen.in_view(point - carried)).collect();
            let mesh = scene.flat_mesh(triangles, &screen);
            frames.push(FlatFrame { mesh, path, points, character, nearness: screen.nearness });
        })?;
        Ok(frames)
    }

    /// For each frame of these seconds, and each place with probes: its fraction of the ideal trail from the head, and
    /// the mesh's `u` there. The fraction is of the lifetime under `age`, and else of the length.
    pub fn textures(&self, span: Range<f64>) -> Result<Vec<Vec<(f64, f64)>>, Error> {
        let mut scorer = Scorer::new(&self.ideal).of_probes_alone();
        let mut frames = Vec::new();
        self.play(span, |time, triangles| {
            scorer.add(time, triangles);
            frames.push(scorer.texture_along());
        })?;
        Ok(frames)
    }
}
