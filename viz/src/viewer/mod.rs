//! The viewer's state, and what can be done to it. It knows no controls, window or GPU.

mod actions;
mod dialog;
mod export;
mod fleet_meter;

use std::sync::Arc;

use trailbench_harness::internal::Failure;

use crate::model::{Drawing, OpenTape, Setup, Stage, Transport};
use crate::render::{Driver, Geometries, GpuClock};
pub(crate) use actions::Action;
pub(crate) use dialog::{Dialog, FileJob};
use export::{Export, Exporter};
pub(crate) use export::{Format, Order, Subject};
pub(crate) use fleet_meter::FleetMeter;

/// A message that stays until it is dismissed, or another comes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Notice {
    Done(String),
    Warning(String),
    Error(String),
}

pub(crate) struct Viewer {
    pub setup: Setup,
    pub stage: Stage,
    pub drawing: Option<Drawing>,
    pub notice: Option<Notice>,
    pub dialog: Option<Dialog>,
    pub export: Option<Export>,
    exporter: Exporter,
    pub shows_help: bool,
    pub driver: Driver,
    pub gpu_clock: GpuClock,
    pub fleet_meter: FleetMeter,
    pub geometries: Geometries,
    /// Of the last scene, in pixels.
    pub size: [u32; 2],
}

impl Viewer {
    pub(crate) fn new(setup: Setup, exporter: Exporter) -> Result<Self, Failure> {
        let mut stage = Stage::default();
        stage.follow(&setup, false)?;
        Ok(Self {
            setup,
            stage,
            drawing: None,
            notice: None,
            dialog: None,
            export: None,
            exporter,
            shows_help: false,
            driver: Driver::default(),
            gpu_clock: GpuClock::default(),
            fleet_meter: FleetMeter::default(),
            geometries: Geometries::default(),
            size: [1, 1],
        })
    }

    /// Lets `dt` seconds pass. `before` is the setup as it was before this frame's input.
    pub(crate) fn advance(&mut self, dt: f64, pen: Option<glam::Vec2>, before: Setup) {
        if let Some(outcome) = Export::outcome(&mut self.export) {
            self.tell(outcome);
        }
        self.draw(dt, pen);
        // A choice that cannot be played is taken back, so the stage always matches the setup.
        if let Err(failure) = self.stage.follow(&self.setup, self.drawing.is_some()) {
            self.setup = before;
            self.tell(Err(failure));
        }
        // A slow fleet plays slowly, so that a frame's time is that of one update and no more.
        let max_frames = if self.setup.fleet().is_some() { 1.0 } else { f64::INFINITY };
        self.setup.transport.advance(dt, self.setup.study.fps, max_frames, self.stage.lead());
    }

    fn draw(&mut self, dt: f64, pen: Option<glam::Vec2>) {
        let Some(drawing) = &mut self.drawing else { return };
        let study = &self.setup.study;
        let lifetimes = study.contenders.iter().map(|contender| study.settings_of(contender).lifetime());
        if drawing.advance(dt, pen, lifetimes.fold(0.0, f64::max))
            && let Ok(tape) = OpenTape::drawn(&drawing.sketch)
        {
            self.setup.tape = tape;
        }
        self.setup.transport.pause_at(drawing.sketch.duration());
        if drawing.is_full() || self.setup.fleet().is_some() {
            self.finish_drawing();
        }
    }

    /// Plays what was drawn from its start.
    fn finish_drawing(&mut self) {
        let Some(Drawing { sketch, .. }) = self.drawing.take() else { return };
        if let Ok(tape) = OpenTape::drawn(&sketch) {
            self.setup.show_tape(tape);
            self.setup.sketch = Some(Arc::new(sketch));
        }
        self.setup.transport.playing = true;
    }

    pub(crate) fn tell(&mut self, outcome: Result<String, Failure>) {
        self.notice = Some(outcome.map_or_else(|failure| Notice::Error(failure.to_string()), Notice::Done));
    }

    pub(crate) fn warn(&mut self, warnings: &[String]) {
        self.notice = (!warnings.is_empty()).then(|| Notice::Warning(warnings.join("\n")));
    }

    /// The time of the last frame.
    pub(crate) fn end(&self) -> f64 {
        Transport::end(self.stage.lead())
    }

    /// Whether the next frame will differ even without input.
    #[cfg(feature = "window")]
    pub(crate) fn is_moving(&self) -> bool {
        self.setup.transport.playing || self.drawing.is_some() || self.setup.fleet().is_some()
    }

    #[cfg(any(feature = "window", test))]
    pub(crate) fn title(&self) -> String {
        use crate::model::Layout;
        let Setup { tape, study, selected, transport, .. } = &self.setup;
        let label = &study.contenders[*selected].label;
        let showing = match (&self.setup.blind, self.setup.layout) {
            (Some(_), _) if self.setup.hides_names() => "blind test".to_owned(),
            (Some(_), _) => "blind test, revealed".to_owned(),
            (None, Layout::Panels) => "panels".to_owned(),
            (None, Layout::Overlay) => "overlay".to_owned(),
            (None, Layout::Flip) => label.clone(),
            (None, Layout::Fleet) => format!("fleet of {label}"),
        };
        let state = match self.drawing {
            Some(_) => "drawing".to_owned(),
            None if self.dialog.is_some() => "choosing a file".to_owned(),
            None if transport.playing => "playing".to_owned(),
            None => format!("frame {}", self.stage.lead().frame_at(transport.time)),
        };
        // X11 takes a title as a C string.
        format!("{} - {showing} - {state} - Trailbench", tape.name).replace(char::is_control, " ")
    }
}
