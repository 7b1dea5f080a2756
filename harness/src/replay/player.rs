//! A replay that can be moved to any frame, as a viewer needs it.

use std::time::{Duration, Instant};

use glam::{DVec3, Vec3};
use trailbench_algorithms::{Emitter, Facing, Fleet, Settings};

use super::formation::Formation;
use super::{Frame, Replay};
use crate::mesh::Triangles;
use crate::metrics::{GameCamera, IdealTrail, LiveFigures, LiveScorer};
use crate::support::{Error, limits};
use crate::tape::{Moment, Tape};

/// Going back restores a copy of the fleet and plays on from there. The copies take at most this.
const CHECKPOINT_BYTES: usize = 64 << 20;
const MIN_CHECKPOINT_SPACING: usize = 64;
/// A fleet plays no more frames than this, so that any of them is reached in a few seconds.
const FLEET_FRAMES: usize = 1200;
/// How many points the true path is traced with.
const PATH_POINTS: usize = 512;

/// Where a replay's motion lies, for placing a camera. Trails are played round the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Framing {
    /// What the origin is in the tape's own coordinates.
    pub origin: DVec3,
    /// The size of the box that holds the motion, and any blade.
    pub extent: Vec3,
    /// Whether the motion lies in the XY plane.
    pub planar: bool,
    /// The camera that metrics are taken from.
    pub camera: Vec3,
    /// The greatest length of the ideal trail.
    pub longest_trail: f32,
}

/// A replay at one of its frames. The trails depend on that frame alone, not on how it was reached.
pub struct Player {
    tape: Tape,
    trail: IdealTrail,
    framing: Framing,
    formation: Formation,
    times: Vec<f64>,
    frame: usize,
    fleet: Fleet,
    emitters: Vec<Emitter>,
    update_time: Duration,
    /// The fleet at frame 0, and at every `checkpoint_spacing` frames since.
    checkpoints: Vec<Fleet>,
    checkpoint_spacing: usize,
    live_scorer: Option<LiveScorer>,
}

impl Replay<'_> {
    /// A player of the whole replay, at its first frame.
    pub fn player(&self) -> Player {
        Player::new(self, 1, usize::MAX)
    }

    /// A player of up to 1,200 frames in which each of `trails` flies the tape from a start, in
    /// a place and in a direction of its own. The first flies it as in [`player`](Self::player).
    pub fn fleet_player(&self, trails: usize) -> Result<Player, Error> {
        let state_bytes = self.algorithm.fleet(&self.settings, 1).state_bytes();
        let max = (limits::FLEET_SEGMENTS / self.settings.segments()).min(limits::FLEET_BYTES / state_bytes);
        ensure!(
            (1..=max).contains(&trails),
            "with these settings a fleet has 1 to {max} trails, not {trails}"
        );
        Ok(Player::new(self, trails, FLEET_FRAMES))
    }
}

impl Player {
    fn new(replay: &Replay, trails: usize, max_frames: usize) -> Self {
        let tape = &*replay.tape;
        let ideal = replay.ideal();
        let times: Vec<f64> = replay.times().take(max_frames).collect();
        let longest_trail = ideal.longest as f32;
        let [base, tip] = replay.settings.blade();
        let reach = if ideal.facing == Facing::Blade { base.length().max(tip.length()) } else { 0.0 };
        let formation = Formation::new(trails, longest_trail, tape.is_in_xy_plane());
        let fleet = replay.algorithm.fleet(&replay.settings, trails);
        let max_checkpoints = (CHECKPOINT_BYTES / (fleet.state_bytes() * trails)).max(1);
        let mut player = Self {
            tape: tape.clone(),

            trail: IdealTrail::new(ideal),
            framing: Framing {
                origin: tape.origin,
                extent: tape.extent.as_vec3() + formation.extent() + 2.0 * reach,
                planar: tape.is_in_xy_plane(),
                camera: tape.camera().as_vec3(),
                longest_trail,
            },
            formation,
            checkpoint_spacing: times.len().div_ceil(max_checkpoints).max(MIN_CHECKPOINT_SPACING),
            times,
            frame: 0,
            fleet,
            emitters: Vec::new(),
            update_time: Duration::ZERO,
            checkpoints: Vec::new(),
            live_scorer: None,
        };
        player.play_frame();
        player
    }

    /// The time of every frame, in seconds from the tape's start. There is at least one.
    pub fn times(&self) -> &[f64] {
        &self.times
    }

    /// The frame that is on the screen at `time`: the last one reached.
    pub fn frame_at(&self, time: f64) -> usize {
        // A time typed with six decimals still reaches its frame.
        self.times.partition_point(|start| *start <= time + 1e-6).saturating_sub(1)
    }

    /// The current frame.
    pub fn frame(&self) -> usize {
        self.frame
    }

    /// Moves to a frame, or to the last if there are not so many.
    pub fn seek(&mut self, frame: usize) {
        let frame = frame.min(self.times.len() - 1);
        let checkpoint = (frame / self.checkpoint_spacing).min(self.checkpoints.len() - 1);
        let restored = checkpoint * self.checkpoint_spacing;
        if frame < self.frame || restored > self.frame + 1 {
            self.frame = restored;
            self.fleet = self.checkpoints[checkpoint].clone();
        }
        while self.frame < frame {
            self.frame += 1;
            self.play_frame();
        }
    }

    fn play_frame(&mut self) {
        let before = self.frame.checked_sub(1).map(|frame| self.times[frame]);
        let now = self.times[self.frame];
        let trails = self.fleet.trail_count();
        self.emitters.clear();
        self.emitters.extend((0..trails).map(|trail| {
            let start = trail as f64 / trails as f64;
            let frame = Frame::staggered(&self.tape, &self.trail.ideal.settings, start, before, now);
            self.formation.place(trail, frame.emitter)
        }));
        let start = Instant::now();
        self.fleet.update((now - before.unwrap_or(now)) as f32, &self.emitters);
        self.update_time = start.elapsed();
        if self.frame == self.checkpoints.len() * self.checkpoint_spacing {
            self.checkpoints.push(self.fleet.clone());
        }
    }

    /// The trails at the current frame.
    pub fn fleet(&self) -> &Fleet {
        &self.fleet
    }

    /// How long the fleet's latest update took.
    pub fn update_time(&self) -> Duration {
        self.update_time
    }

    /// The settings, with what the tape decides filled in. The fleet has them as they are now.
    pub fn settings(&self) -> &Settings {
        &self.trail.ideal.settings
    }

    /// Where the motion lies.
    pub fn framing(&self) -> &Framing {
        &self.framing
    }

    fn moment(&self) -> Moment {
        self.tape.at(self.times[self.frame])
    }

    /// Where the first trail's emitter is.
    pub fn emitter(&self) -> Vec3 {
        self.moment().position().as_vec3()
    }

    /// How far the game has moved its world so far. A camera goes along.
    pub fn world_shift(&self) -> Vec3 {
        self.moment().carry.shifts.as_vec3()
    }

    /// The ideal trail's centreline, as evenly spaced points from head to tail, piece by piece.
    pub fn true_path(&self) -> Vec<Vec<Vec3>> {
        let carried = self.moment().carry.all;
        let pieces = self.trail.ideal.centreline(self.times[self.frame], PATH_POINTS).into_iter();
        pieces.map(|piece| piece.into_iter().map(|point| (point + carried).as_vec3()).collect()).collect()
    }

    fn measured(&self) -> Triangles {
        Triangles::of(&self.fleet, self.trail.ideal.eye.at(&self.moment()).as_vec3())
    }

    /// The view's camera in this frame. It is not part of the stable API.
    #[doc(hidden)]
    pub fn game_camera(&self) -> GameCamera {
        GameCamera::new(&self.trail.ideal, &self.trail.ideal.path.at(self.times[self.frame]))
    }

    /// The figures of the last half second, by the report's method. `None` for a whole fleet.
    pub fn live_figures(&mut self) -> Option<LiveFigures> {
        if self.fleet.trail_count() > 1 {
            return None;
        }
        let now = self.frame;
        let wanted = LiveScorer::frames_wanted(self.frame_at(self.times[now] - LiveScorer::WINDOW)..now);
        let kept = self
            .live_scorer
            .take()
            .filter(|live_scorer| (wanted.start..=now + 1).contains(&live_scorer.next_frame()));
        let mut live_scorer = kept.unwrap_or_else(|| LiveScorer::new(self.trail.clone(), wanted.start));
        for frame in live_scorer.next_frame()..=now {
            self.seek(frame);
            live_scorer.add(self.times[frame], &self.measured());
        }
        Some(self.live_scorer.insert(live_scorer).read(wanted))
    }
}
