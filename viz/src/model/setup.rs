//! Everything that the user has chosen. A copy of it is enough to draw the same picture again.

use std::collections::BTreeSet;
use std::sync::Arc;

use clap::ValueEnum;
use trailbench_algorithms::Registry;
use trailbench_harness::internal::Failure;
use trailbench_harness::{BuiltinTape, Contender, Pacing, Sketch, Study, Tape, TapeFacts, TapeSource};

use super::{Blind, Camera, Look, Overlay, Shape, Transport};

pub(crate) const MAX_CONTENDERS: usize = 16;
/// A pause is left out, since the timeline goes by time and could not stop in one.
pub(crate) const PACINGS: &[Pacing] = &[Pacing::Steady, Pacing::Jittered, Pacing::Dropped, Pacing::Hitch];
pub(crate) const MAX_SHIPS: usize = 10_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
pub(crate) enum Layout {
    /// A panel for each contender
    #[default]
    Panels,
    /// All contenders in one panel, each in its colour
    Overlay,
    /// One contender at a time, to flip between two in place
    Flip,
    /// Many ships with one contender's trails
    Fleet,
}

#[derive(Clone)]
pub(crate) struct OpenTape {
    pub tape: Arc<Tape>,
    pub name: String,
    /// In seconds.
    pub duration: f64,
    /// `None` for a drawing that has not been saved.
    pub source: Option<TapeSource>,
    pub warnings: Vec<String>,
}

impl OpenTape {
    pub(crate) fn load(source: TapeSource, seed: u64) -> Result<Self, Failure> {
        Ok(Self::new(source.load(seed)?, Some(source)))
    }

    pub(crate) fn drawn(sketch: &Sketch) -> Result<Self, Failure> {
        Ok(Self::new(sketch.tape("drawing")?, None))
    }

    fn new(tape: Tape, source: Option<TapeSource>) -> Self {
        let TapeFacts { name, duration_s: duration, reading, .. } = tape.facts();
        let warnings = reading.warnings.iter().map(|warning| format!("{name}: {warning}")).collect();
        Self { tape: Arc::new(tape), name, duration, source, warnings }
    }
}

#[derive(Clone)]
pub(crate) struct Setup {
    pub registry: Registry,
    /// It has a contender. Its tapes are those of a study that was opened, and else none.
    pub study: Study,
    pub tape: OpenTape,
    /// The files that have been open, to go back to.
    pub tape_files: Vec<TapeSource>,
    /// The latest drawing, which is kept while other tapes are looked at.
    pub sketch: Option<Arc<Sketch>>,
    pub pacing: Pacing,
    pub transport: Transport,
    pub camera: Camera,
    pub look: Look,
    pub overlays: BTreeSet<Overlay>,
    pub layout: Layout,
    pub ships: usize,
    /// The contender whose settings are shown, and the one that was selected before it.
    pub selected: usize,
    pub rival: usize,
    pub blind: Option<Blind>,
    pub shows_controls: bool,
}

impl Setup {
    pub(crate) fn new(registry: &Registry, study: Study, tape: OpenTape) -> Result<Self, Failure> {
        check_contenders(&study)?;
        let mut look = Look::default();
        look.follow(&study.view);
        Ok(Self {
            registry: registry.clone(),
            camera: Camera::for_view(&study.view),
            rival: study.contenders.len() - 1,
            study,
            tape_files: tape.source.iter().cloned().collect(),
            tape,
            sketch: None,
            pacing: Pacing::Steady,
            transport: Transport::default(),
            look,
            overlays: BTreeSet::new(),
            layout: Layout::default(),
            ships: 1000,
            selected: 0,
            blind: None,
            shows_controls: true,
        })
    }

    /// How many ships there are, in the fleet scene.
    pub(crate) fn fleet(&self) -> Option<usize> {
        (self.layout == Layout::Fleet).then_some(self.ships)
    }

    /// Whether nothing may tell the contenders apart but their trails.
    pub(crate) fn hides_names(&self) -> bool {
        self.blind.as_ref().is_some_and(|blind| blind.pick.is_none())
    }

    pub(crate) fn shows(&self, overlay: Overlay) -> bool {
        self.overlays.contains(&overlay) && !self.hides_names() && self.fleet().is_none()
    }

    /// The contenders in each panel.
    pub(crate) fn panels(&self) -> Vec<Vec<usize>> {
        let all = 0..self.study.contenders.len();
        match (&self.blind, self.layout) {
            (Some(blind), _) => blind.order.iter().map(|contender| vec![*contender]).collect(),
            (None, Layout::Panels) => all.map(|contender| vec![contender]).collect(),
            (None, Layout::Overlay) => vec![all.collect()],
            (None, Layout::Flip | Layout::Fleet) => vec![vec![self.selected]],
        }
    }

    pub(crate) fn set_layout(&mut self, layout: Layout) {
        let was_fleet = std::mem::replace(&mut self.layout, layout) == Layout::Fleet;
        self.look.shape = match (self.look.shape, layout) {
            (Shape::Mesh, Layout::Fleet) => Shape::Streamed,
            (Shape::Streamed, _) if self.fleet().is_none() && was_fleet => Shape::Mesh,
            (shape, _) => shape,
        };
        self.blind = None;
    }

    pub(crate) fn start_blind_test(&mut self, blind: Blind) {
        self.set_layout(Layout::Panels);
        self.blind = Some(blind);
    }

    pub(crate) fn select(&mut self, contender: usize) {
        if contender != self.selected && contender < self.study.contenders.len() {
            self.rival = std::mem::replace(&mut self.selected, contender);
        }
    }

    /// Selects the contender with this number; in a blind test, picks the panel.
    pub(crate) fn choose(&mut self, number: usize) {
        match &mut self.blind {
            Some(blind) if number < blind.order.len() => {
                let contender = blind.order[number];
                blind.pick.get_or_insert(number);
                self.select(contender);
            }
            _ => self.select(number),
        }
    }

    /// Adds a contender, under a label that is not taken, and selects it.
    pub(crate) fn add_contender(&mut self, contender: Contender) {
        if self.study.contenders.len() < MAX_CONTENDERS {
            push_with_free_label(&mut self.study.contenders, contender);
            self.blind = None;
            self.select(self.study.contenders.len() - 1);
        }
    }

    pub(crate) fn remove_selected(&mut self) {
        if self.study.contenders.len() > 1 {
            self.study.contenders.remove(self.selected);
            self.selected = 0;
            self.rival = self.study.contenders.len() - 1;
            self.blind = None;
        }
    }

    /// The study's tapes, the files that have been open, and the built-in tapes.
    pub(crate) fn known_tapes(&self) -> Vec<TapeSource> {
        let built_in = BuiltinTape::every().map(|tape| TapeSource::new(tape.name));
        let is_file = |source: &&TapeSource| !built_in.clone().any(|tape| tape == **source);
        let mut known = self.study.tapes.clone();
        for source in self.tape_files.iter().filter(is_file).cloned().chain(built_in.clone()) {
            if !known.contains(&source) {
                known.push(source);
            }
        }
        known
    }

    /// Plays another tape from its start.
    pub(crate) fn show_tape(&mut self, tape: OpenTape) {
        self.tape_files.extend(tape.source.clone().filter(|source| !self.tape_files.contains(source)));
        self.tape = tape;
        self.camera = Camera::at(self.camera.viewpoint);
        self.transport.time = 0.0;
        self.transport.playing = true;
    }

    pub(crate) fn show_study(&mut self, study: Study) -> Result<(), Failure> {
        check_contenders(&study)?;
        self.show_tape(OpenTape::load(Self::first_tape(&study)?, study.seed)?);
        self.selected = 0;
        self.rival = study.contenders.len() - 1;
        self.blind = None;
        self.look.follow(&study.view);
        self.camera = Camera::for_view(&study.view);
        self.study = study;
        Ok(())
    }

    pub(crate) fn first_tape(study: &Study) -> Result<TapeSource, Failure> {
        let recorded = || Some(TapeSource::new(study.recordings.first()?.to_string_lossy()));
        let first = study.tapes.first().cloned().or_else(recorded);
        first.ok_or_else(|| Failure::Input("the study has no tape".into()))
    }

    /// A study that has `trailbench` measure what is on the screen, and all that it did before.
    pub(crate) fn to_study(&self) -> Result<Study, Failure> {
        let mut study = self.study.clone();
        study.view = self.look.applied_to(&study.view);
        let unsaved = || Failure::Input("save the drawing first, since a study names its tape's file".into());
        let source = self.tape.source.clone().ok_or_else(unsaved)?;
        // First, so that the viewer opens on it again.
        study.tapes.retain(|other| *other != source);
        study.tapes.insert(0, source);
        if self.pacing != Pacing::Steady && !study.sweeps.pacings.contains(&self.pacing) {
            study.sweeps.pacings.push(self.pacing);
        }
        for contender in std::mem::take(&mut study.contenders) {
            push_with_free_label(&mut study.contenders, contender);
        }
        Ok(study)
    }
}

fn check_contenders(study: &Study) -> Result<(), Failure> {
    let count = study.contenders.len();
    let refusal =
        || Failure::Input(format!("the viewer shows 1 to {MAX_CONTENDERS} contenders, not {count}"));
    (1..=MAX_CONTENDERS).contains(&count).then_some(()).ok_or_else(refusal)
}

pub(crate) fn push_with_free_label(contenders: &mut Vec<Contender>, mut contender: Contender) {
    let name = contender.algorithm.description().name;
    let wanted = if contender.label.trim().is_empty() { name.to_owned() } else { contender.label.clone() };
    let numbered = (2..).map(|number: usize| format!("{wanted} {number}"));
    let mut labels = std::iter::once(wanted.clone()).chain(numbered);
    contender.label =
        labels.find(|label| contenders.iter().all(|other| other.label != *label)).unwrap_or_default();
    contenders.push(contender);
}
