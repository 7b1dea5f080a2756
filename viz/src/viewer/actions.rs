//! What keys, buttons and dropped files ask for.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use trailbench_harness::TapeSource;
use trailbench_harness::internal::Failure;

use super::Viewer;
use super::dialog::{Dialog, FileJob};
use super::export::{Export, Order, Subject};
use crate::files;
use crate::model::{Blind, Camera, Drawing, Layout, OpenTape, Overlay, PACINGS, Shape, Texture, Viewpoint};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    PlayOrPause,
    Step(isize),
    Rewind,
    Loop,
    ScaleSpeed(f64),
    Choose(usize),
    Layout(Layout),
    Flip,
    BlindTest,
    Toggle(Overlay),
    NextTexture,
    NextShape,
    NextViewpoint,
    ResetCamera,
    NextPacing,
    NextTape,
    ShowTape(TapeSource),
    ShowDrawing,
    Draw,
    Ask(FileJob),
    Open(PathBuf),
    Controls,
    Help,
    Dismiss,
}

impl Viewer {
    pub(crate) fn act(&mut self, action: Action) {
        let leaves_drawing = matches!(
            action,
            Action::NextTape | Action::ShowTape(_) | Action::ShowDrawing | Action::Ask(_) | Action::Open(_)
        );
        if leaves_drawing {
            self.finish_drawing();
        }
        if let Err(failure) = self.try_to(action) {
            self.tell(Err(failure));
        }
    }

    fn try_to(&mut self, action: Action) -> Result<(), Failure> {
        let setup = &mut self.setup;
        let lead = self.stage.lead();
        match action {
            Action::PlayOrPause => setup.transport.toggle(lead),
            Action::Step(frames) => setup.transport.step(frames, lead),
            Action::Rewind => setup.transport.time = 0.0,
            Action::Loop => setup.transport.looping ^= true,
            Action::ScaleSpeed(factor) => setup.transport.scale_speed(factor),
            Action::Choose(number) => setup.choose(number),
            Action::Flip if setup.layout == Layout::Flip => setup.select(setup.rival),
            Action::Flip => setup.set_layout(Layout::Flip),
            Action::Layout(layout) => setup.set_layout(layout),
            Action::BlindTest => setup.start_blind_test(Blind::new(setup.study.contenders.len(), None)),
            Action::Toggle(overlay) => setup.overlays = &setup.overlays ^ &[overlay].into(),
            Action::NextTexture => setup.look.first = after(&Texture::BUILT_IN, &setup.look.first),
            Action::NextShape => setup.look.shape = after(Shape::value_variants(), &setup.look.shape),
            Action::NextViewpoint => {
                let current = setup.camera.viewpoint_for(lead);
                setup.camera = Camera::at(Some(after(Viewpoint::value_variants(), &current)));
            }
            Action::ResetCamera => setup.camera = Camera::at(setup.camera.viewpoint),
            Action::NextPacing => setup.pacing = after(PACINGS, &setup.pacing),
            Action::NextTape => {
                let next = after(&setup.known_tapes(), &setup.tape.source.clone().unwrap_or_default());
                return self.try_to(Action::ShowTape(next));
            }
            Action::ShowTape(source) => {
                setup.show_tape(OpenTape::load(source, setup.study.seed)?);
                self.warn(&self.setup.tape.warnings.clone());
            }
            Action::ShowDrawing => {
                if let Some(sketch) = setup.sketch.clone() {
                    setup.show_tape(OpenTape::drawn(&sketch)?);
                }
            }
            Action::Draw if self.drawing.is_some() => self.finish_drawing(),
            Action::Draw => {
                if setup.fleet().is_some() {
                    setup.set_layout(Layout::Panels);
                }
                self.drawing = Some(Drawing::default());
            }
            Action::Ask(job) => self.dialog = Some(Dialog::new(job, self.end())),
            Action::Open(path) => self.open(&path)?,
            Action::Controls => setup.shows_controls ^= true,
            Action::Help => self.shows_help ^= true,
            Action::Dismiss if self.shows_help || self.notice.is_some() => {
                (self.shows_help, self.notice) = (false, None)
            }
            Action::Dismiss if self.drawing.is_some() => self.finish_drawing(),
            Action::Dismiss => setup.blind = None,
        }
        Ok(())
    }

    fn open(&mut self, path: &Path) -> Result<(), Failure> {
        let warnings = files::open(path, &mut self.setup)?;
        self.warn(&warnings);
        Ok(())
    }

    /// Does what a dialog asked about. `span` is the seconds of an animation.
    pub(crate) fn carry_out(
        &mut self,
        job: FileJob,
        path: &Path,
        [from, until]: [f64; 2],
    ) -> Result<(), Failure> {
        match job {
            FileJob::Open => return self.open(path),
            FileJob::SaveStudy => files::save_study(path, &self.setup)?,
            FileJob::SaveDrawing => files::save_drawing(path, &mut self.setup)?,
            FileJob::SavePicture | FileJob::SaveAnimation if self.export.is_some() => {
                return Err(Failure::other("another picture or animation is still being written"));
            }
            FileJob::SavePicture | FileJob::SaveAnimation => {
                let subject =
                    if job == FileJob::SavePicture { Subject::Frame } else { Subject::Span { from, until } };
                let mut setup = self.setup.clone();
                setup.shows_controls = false;
                let order = Order { path: path.to_owned(), subject, size: self.size };
                self.export = Some(Export::start(self.exporter, order, setup)?);
                self.notice = None;
                return Ok(());
            }
        }
        self.tell(Ok(format!("Saved {}", std::path::absolute(path).unwrap_or(path.to_owned()).display())));
        Ok(())
    }
}

/// The item after the current one, going round; the first if none is current.
fn after<T: Clone + PartialEq>(items: &[T], current: &T) -> T {
    items[items.iter().position(|item| item == current).map_or(0, |index| (index + 1) % items.len())].clone()
}
