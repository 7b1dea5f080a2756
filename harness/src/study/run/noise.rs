//! A trail is not blamed for the rounding of a log.

use crate::metrics::{Metric, Screen, Thresholds};
use crate::replay::Replay;
use crate::study::spec::Study;
use crate::support::Error;
use crate::support::number_format::figure;
use crate::tape::{Clock, Tape};

/// The key, among the choices of a tape's reading, of a rounding that could hide a fault.
pub(crate) const TOO_COARSE: &str = "too_coarse";
/// In widths: a finer rounding changes no figure.
const MIN_ROUNDING: f64 = 0.002;

impl Study {
    /// The motion that a rounded log can vouch for. The log's reading says that it was found so.
    pub(super) fn unround(&self, log: &mut Tape) -> Result<Option<Tape>, Error> {
        // A recording was drawn on the positions as they are.
        let is_open = log.facts().is_log() && self.recordings.is_empty();
        let width = self.settings.width.unwrap_or_else(|| log.default_width());
        let Some(grid) = log.rounding(MIN_ROUNDING * width).filter(|_| is_open) else { return Ok(None) };
        let clock = Clock::new(self.fps, self.pacing, self.seed)?;
        let ideal = Replay::new(log, &self.contenders[0].algorithm, &self.settings, clock)?
            .with_view(&self.view)
            .ideal();
        let pixels = grid * Screen::of_frame(&ideal, &log.at(0.0)).scale;
        let rounding = format!("{} px", figure(pixels));
        log.reading.warn(format!(
            "its positions are rounded to {rounding}, so the smoothest motion that rounds to them is replayed"
        ));
        if Some(pixels) > Thresholds::shipped(&self.view, self.fps).size(Metric::SpikePx) {
            log.reading.choices.insert(TOO_COARSE, rounding);
        }
        Ok(Some(log.unrounded(grid)))
    }
}
