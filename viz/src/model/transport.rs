//! The one clock that all panels share.

use trailbench_harness::Player;

/// A longer pause between two of the window's frames is a stall, and is not caught up.
const MAX_STEP: f64 = 0.25;
/// A step this near to a whole number of simulated frames is taken to be that.
const IN_STEP: f64 = 0.15;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Transport {
    /// Seconds from the tape's start.
    pub time: f64,
    pub playing: bool,
    pub looping: bool,
    pub speed: f64,
}

impl Default for Transport {
    fn default() -> Self {
        Self { time: 0.0, playing: true, looping: true, speed: 1.0 }
    }
}

impl Transport {
    pub(crate) const SPEEDS: std::ops::RangeInclusive<f64> = 1.0 / 64.0..=4.0;

    /// Lets `dt` real seconds pass, but no more than `max_frames` of the simulated ones.
    pub(crate) fn advance(&mut self, dt: f64, fps: f64, max_frames: f64, player: &Player) {
        let end = Self::end(player);
        if !self.playing {
            self.time = self.time.min(end);
        } else if self.time >= end && self.looping {
            self.time = 0.0;
        } else {
            let frames = (dt.clamp(0.0, MAX_STEP) * self.speed * fps).min(max_frames);
            // Else the screen's own unevenness would skip and repeat frames, and look like flicker.
            let in_step = frames.round() >= 1.0 && (frames - frames.round()).abs() < IN_STEP;
            self.time = (self.time + if in_step { frames.round() } else { frames } / fps).min(end);
            self.playing = self.looping || self.time < end;
        }
    }

    /// The time of the last frame.
    pub(crate) fn end(player: &Player) -> f64 {
        player.times()[player.times().len() - 1]
    }

    pub(crate) fn toggle(&mut self, player: &Player) {
        self.playing = !self.playing;
        if self.playing && self.time >= Self::end(player) {
            self.time = 0.0;
        }
    }

    /// Pauses this many frames from the current one.
    pub(crate) fn step(&mut self, frames: isize, player: &Player) {
        let frame = player.frame_at(self.time).saturating_add_signed(frames).min(player.times().len() - 1);
        self.pause_at(player.times()[frame]);
    }

    pub(crate) fn pause_at(&mut self, time: f64) {
        self.time = time;
        self.playing = false;
    }

    pub(crate) fn scale_speed(&mut self, factor: f64) {
        self.speed = (self.speed * factor).clamp(*Self::SPEEDS.start(), *Self::SPEEDS.end());
    }
}
