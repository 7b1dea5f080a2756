//! What a tape says about itself.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_with::{As, DefaultOnError, Same};
use trailbench_algorithms::Facing;

use super::{Character, Tape};
use crate::support::{Interned, Name};

/// Keys among a reading's choices: of a log whose objects come and go, and of a blade that moves along itself.
pub(crate) const SHORT_LIVED: &str = "short_lived";
pub(crate) const STAB: &str = "stab";

/// How a tape was read.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reading {
    /// Such as the format, the delimiter and the columns used.
    #[serde(flatten, deserialize_with = "As::<BTreeMap<Interned, Same>>::deserialize")]
    pub choices: BTreeMap<Name, String>,
    /// What was skipped, or looks wrong.
    pub warnings: Vec<String>,
    /// Every track, in a file that has tracks. For an animation, as the chosen clip moves them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tracks: Vec<Motion>,
    /// Every clip, in a file that has clips or takes. A clip's path is that of the track that was asked for,
    /// or else of the one that moves most in it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clips: Vec<Motion>,
    /// Seconds that were taken off every row's time, to keep it precise.
    #[serde(skip)]
    pub(crate) epoch: f64,
    /// Whether the tape is the whole of a motion, and so is played out.
    #[serde(skip)]
    pub(crate) is_whole: bool,
    #[serde(skip)]
    pub(crate) character: Option<Arc<Character>>,
}

impl Reading {
    pub(crate) fn of_format(format: &str) -> Self {
        Self { choices: [("format", format.to_owned())].into(), ..Self::default() }
    }

    pub(crate) fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
    }

    fn has_format(&self, format: &str) -> bool {
        self.choices.get("format").is_some_and(|own| own == format)
    }

    pub(crate) fn is_recording(&self) -> bool {
        self.has_format("recording")
    }

    /// An animation's clip, a window of emission and one short life are each all there is of their motion.
    pub(crate) fn tells_of_whole(&self) -> bool {
        self.has_format("gltf")
            || self.has_format("fbx")
            || ["emit", SHORT_LIVED].iter().any(|key| self.choices.contains_key(key))
    }
}

/// One of a file's tracks or clips.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Motion {
    /// What `--track` or `--clip` takes.
    pub name: String,
    /// The last time less the first.
    pub duration_s: f64,
    /// The distance travelled, with any jumps.
    pub path_length: f64,
    /// The lowest and the highest corner of the rigid mesh that a track carries, in its own axes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mesh: Option<[[f64; 3]; 2]>,
}

/// A blade, in its track's own axes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BladeEnds {
    /// At the grip.
    pub base: [f32; 3],
    /// The far end.
    pub tip: [f32; 3],
}

/// What `trailbench inspect` says about a tape. Lengths are in the file's units.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TapeFacts {
    /// The built-in tape's or the file's name.
    pub name: String,
    /// How many samples are used.
    pub samples: usize,
    /// The last time less the first.
    pub duration_s: f64,
    /// The distance travelled, without jumps.
    pub path_length: f64,
    /// Where the emitter starts.
    pub first_position: [f64; 3],
    /// Where it ends.
    pub last_position: [f64; 3],
    /// Whether it lies in one plane.
    pub planar: bool,
    /// Whether it says how the emitter is turned.
    pub oriented: bool,
    /// Its blade, if it has one. Stored results may have a sentence here, which is passed over.
    #[serde(default, with = "As::<DefaultOnError>", skip_serializing_if = "Option::is_none")]
    pub blade: Option<BladeEnds>,
    /// What `width=auto` stands for.
    pub default_width: f64,
    /// How often each event occurs.
    #[serde(deserialize_with = "As::<BTreeMap<Interned, Same>>::deserialize")]
    pub events: BTreeMap<Name, usize>,
    /// How the tape was read.
    #[serde(flatten)]
    pub reading: Reading,
}

impl TapeFacts {
    pub(crate) fn is_builtin(&self) -> bool {
        self.reading.has_format("built-in")
    }

    /// Whether its blade mostly moves along itself.
    pub fn is_stab(&self) -> bool {
        self.reading.choices.contains_key(STAB)
    }

    pub(crate) fn is_ranked_on(&self) -> bool {
        !self.is_stab() && self.reading.choices.get("emit").is_none_or(|windows| windows != "never")
    }

    pub(crate) fn is_log(&self) -> bool {
        !self.is_builtin() && !self.reading.tells_of_whole()
    }
}

impl Tape {
    /// The tape's size, and how it was read.
    pub fn facts(&self) -> TapeFacts {
        let mut events = BTreeMap::new();
        for name in self.knots.iter().flat_map(|knot| knot.events.names()) {
            *events.entry(name).or_default() += 1;
        }
        let [base, tip] = self.stage.settings.blade().map(Into::into);
        TapeFacts {
            blade: (self.stage.settings.facing == Some(Facing::Blade)).then_some(BladeEnds { base, tip }),
            name: self.name.clone(),
            samples: self.knots.len(),
            duration_s: self.last().time,
            path_length: self.last().travelled,
            first_position: self.ends[0].into(),
            last_position: self.ends[1].into(),
            planar: self.normal.is_some(),
            oriented: !self.orientations.is_empty(),
            default_width: self.default_width(),
            events,
            reading: self.reading.clone(),
        }
    }
}
