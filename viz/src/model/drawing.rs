//! A tape while it is being drawn with the mouse.

use glam::{DVec2, Vec2};
use trailbench_harness::Sketch;

/// The whole sketch is replayed on every frame, so it has an end.
const LONGEST_SECONDS: f64 = 300.0;

#[derive(Default)]
pub(crate) struct Drawing {
    pub sketch: Sketch,
    /// How long the pen has been up.
    lifted: f64,
}

impl Drawing {
    /// The height of a panel, in the tape's units.
    pub(crate) const HEIGHT: f32 = 12.0;
    /// The ribbon's width until the drawing is done and has a scale of its own.
    pub(crate) const WIDTH: f64 = 0.6;

    /// Lets `dt` pass, and says whether the sketch grew. `pen` is from the panel's middle, in
    /// panel heights with Y up. Time stands still once the last trail has faded.
    pub(crate) fn advance(&mut self, dt: f64, pen: Option<Vec2>, lifetime: f64) -> bool {
        self.lifted = if pen.is_some() { 0.0 } else { self.lifted + dt };
        let before = self.sketch.duration();
        if self.lifted <= 1.25 * lifetime {
            let in_units = |pen: Vec2| -> DVec2 { ((pen * Self::HEIGHT).as_dvec2() * 1e4).round() / 1e4 };
            self.sketch.advance(dt, pen.map(in_units));
        }
        self.sketch.duration() > before
    }

    pub(crate) fn is_full(&self) -> bool {
        self.sketch.duration() >= LONGEST_SECONDS
    }
}
