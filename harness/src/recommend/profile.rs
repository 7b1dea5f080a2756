//! A profile: what a game needs of its trails, and that as TOML.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer, Serialize, de};
use serde_with::{As, Same};
use trailbench_algorithms::{Algorithm, Registry, Settings, nearest_name};

use crate::import::{TapeSource, is_recording};
use crate::ranking::{Amounts, Concern};
use crate::study::Study;
use crate::study::toml_file::{Reader, TapeEntry, absolute_paths, stored, stored_view};
use crate::support::error::quoted;
use crate::support::lenient::Number;
use crate::support::{Error, limits, text};
use crate::tape::{Clock, Pacing};
use crate::view::View;

const FORMAT: &str = "trailbench-profile";
const VERSION: u32 = 1;
const DEFAULT_TRIALS: usize = 24;
const DEFAULT_MOTIONS: [&str; 3] = ["platformer", "sword", "dogfight"];

const BUILTIN: [(&str, &str); 3] = [
    ("action", include_str!("../../profiles/action.toml")),
    ("space", include_str!("../../profiles/space.toml")),
    ("mobile", include_str!("../../profiles/mobile.toml")),
];

/// A game's motions, frame rates and look, its hard limits, and what matters most to it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Profile {
    /// The built-in name, or the file's.
    pub name: String,
    /// A sentence on the game.
    pub about: String,
    /// The tapes that it is judged on.
    pub motions: Vec<TapeSource>,
    /// Recordings of the trail that the game has today. The first one's look and frames replace the profile's.
    pub incumbent: Vec<PathBuf>,
    /// Settings that are decided, and so are not tuned.
    pub look: Settings,
    /// How the player sees the trails.
    pub view: View,
    /// The first of the seeds, for built-in tapes and uneven frames.
    pub seed: u64,
    pub(super) fps: Vec<f64>,
    pub(super) pacing: Pacing,
    pub(super) trails: usize,
    pub(super) trials: usize,
    /// Whether the finalists get a perceptual score.
    pub(super) jod: bool,
    /// Whether the game can build its trails in a vertex shader.
    pub(super) gpu_meshing: bool,
    pub(super) algorithms: Vec<Algorithm>,
    pub(super) limits: Amounts,
    /// Whether the choice goes by the rule, since no priorities are given.
    pub(super) follows_rule: bool,
    /// All are above zero, and there is one at least. Under the rule, it is time.
    pub(super) priorities: Amounts,
    pub(super) enough: Amounts,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ProfileFile<Values, Numbers> {
    format: Option<String>,
    #[serde(default, deserialize_with = "As::<Option<Number>>::deserialize")]
    version: Option<u32>,
    about: Option<String>,
    motions: Option<Vec<TapeEntry>>,
    incumbent: Option<Vec<PathBuf>>,
    #[serde(default, deserialize_with = "one_or_list")]
    fps: Option<Vec<f64>>,
    pacing: Option<String>,
    #[serde(default, deserialize_with = "As::<Option<Number>>::deserialize")]
    trails: Option<usize>,
    mapping: Option<String>,
    algorithms: Option<Vec<String>>,
    #[serde(default, deserialize_with = "As::<Option<Number>>::deserialize")]
    trials: Option<usize>,
    #[serde(default, deserialize_with = "As::<Option<Number>>::deserialize")]
    seed: Option<u64>,
    jod: Option<bool>,
    gpu_meshing: Option<bool>,
    look: Option<Values>,
    view: Option<toml::Table>,
    limits: Option<Numbers>,
    priorities: Option<Numbers>,
    enough: Option<Numbers>,
}

#[derive(Default, Deserialize)]
struct Numbers(
    #[serde(deserialize_with = "As::<BTreeMap<Same, Number>>::deserialize")] BTreeMap<String, f64>,
);

fn one_or_list<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Vec<f64>>, D::Error> {
    let numbers = match toml::Value::deserialize(deserializer)? {
        list @ toml::Value::Array(_) => list,
        one => toml::Value::Array(vec![one]),
    };
    // `serde_with::OneOrMany` would bury the cause of an error under a list of attempts.
    As::<Option<Vec<Number>>>::deserialize(numbers).map_err(|error| de::Error::custom(error.message()))
}

impl Profile {
    /// The names of the built-in profiles.
    pub fn builtin_names() -> impl Iterator<Item = &'static str> {
        BUILTIN.into_iter().map(|(name, _)| name)
    }

    /// The built-in profile of this name, or else the one in this file. The paths of a file's
    /// motions are relative to its own folder.
    pub fn load(name_or_path: &str, registry: &Registry) -> Result<Self, Error> {
        if let Some((name, text)) = BUILTIN.iter().find(|(name, _)| name.eq_ignore_ascii_case(name_or_path)) {
            return Reader { text, registry }.profile(name, Path::new(""));
        }
        let path = Path::new(name_or_path);
        if !path.exists() && path.extension().is_none() {
            let nearest = nearest_name(name_or_path, Self::builtin_names()).unwrap_or_default();
            let name = quoted(name_or_path);
            return Err(Error::new(format!(
                "{name} is no file and no built-in profile; did you mean `{nearest}`?"
            )));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Reader::open(path, registry, |reader, folder| reader.profile(&name, folder))
    }

    /// The profile in full, with absolute paths, so that it works from any folder.
    pub fn to_toml(&self) -> Result<String, Error> {
        let numbers = |amounts: &Amounts| {
            Some(
                amounts.iter().map(|(concern, amount)| (concern.name(), *amount)).collect::<BTreeMap<_, _>>(),
            )
        };
        let mut look = self.look.clone();
        look.unset(&Settings::MAPPING);
        let file = ProfileFile {
            format: Some(FORMAT.to_owned()),
            version: Some(VERSION),
            about: Some(self.about.clone()).filter(|about| !about.is_empty()),
            motions: Some(self.motions.iter().map(TapeEntry::absolute).collect()),
            incumbent: absolute_paths(&self.incumbent),
            fps: Some(self.fps.clone()),
            pacing: Some(self.pacing.to_string()),
            trails: Some(self.trails),
            mapping: Some(self.look.value(&Settings::MAPPING).to_string()),
            algorithms: Some(
                self.algorithms.iter().map(|known| known.description().name.to_owned()).collect(),
            ),
            trials: Some(self.trials),
            seed: Some(self.seed),
            jod: (!self.jod).then_some(false),
            gpu_meshing: self.gpu_meshing.then_some(true),
            look: stored(&look),
            view: stored_view(&self.view),
            limits: numbers(&self.limits),
            priorities: numbers(&self.priorities).filter(|_| !self.follows_rule),
            enough: numbers(&self.enough).filter(|enough| !enough.is_empty()),
        };
        toml::to_string(&file)
            .map_err(|error| Error::new(format!("the profile cannot be written as TOML: {error}")))
    }

    /// Replaces the motions with these files and built-in tapes. Recordings among them are the incumbent.
    pub fn set_inputs(&mut self, names: &[String]) {
        let (recordings, tapes): (Vec<&String>, Vec<&String>) =
            names.iter().partition(|name| is_recording(Path::new(name)));
        self.motions = tapes.into_iter().map(TapeSource::new).collect();
        if !recordings.is_empty() {
            self.incumbent = recordings.into_iter().map(PathBuf::from).collect();
        }
    }

    /// The algorithms that are considered.
    pub fn algorithms(&self) -> &[Algorithm] {
        &self.algorithms
    }
}

impl Reader<'_> {
    fn profile(&self, name: &str, folder: &Path) -> Result<Profile, Error> {
        let file: ProfileFile<toml::Table, Numbers> = self.parse("profile", FORMAT, VERSION)?;
        let refuse = |key: &str, cause: &str| Err(self.at(&[key])(Error::new(format!("`{key}` {cause}"))));
        let mut look = self.settings(file.look, &["look"], None)?;
        if let Some(mapping) = &file.mapping {
            if look.chosen().any(|(key, _)| key == Settings::MAPPING.key) {
                return refuse("mapping", "is given both here and under `look`");
            }
            look.set(&Settings::MAPPING, text::keyword(mapping)).map_err(self.at(&["mapping"]))?;
        }
        let mut fps = file.fps.unwrap_or(vec![Study::DEFAULT_FPS]);
        for rate in &fps {
            Clock::new(*rate, Pacing::Steady, 0).map_err(self.at(&["fps"]))?;
        }
        fps.sort_by(f64::total_cmp);
        fps.dedup();
        let pacing = file.pacing.map(|name| text::keyword(&name).parse::<Pacing>()).transpose();
        let motions = match file.motions {
            Some(entries) => self.tapes(entries, "motions", folder)?,
            None => DEFAULT_MOTIONS.map(TapeSource::new).into(),
        };
        let follows_rule = file.priorities.is_none();
        let mut priorities = match file.priorities {
            Some(numbers) => self.amounts(numbers, "priorities")?,
            None => vec![(Concern::Time, 1.0)],
        };
        priorities.retain(|(_, weight)| *weight > 0.0);
        let profile = Profile {
            name: name.to_owned(),
            about: file.about.unwrap_or_default(),
            motions,
            incumbent: self.files(file.incumbent, "incumbent", folder)?,
            look,
            view: self.view(file.view, folder)?,
            seed: file.seed.unwrap_or(Study::DEFAULT_SEED),
            fps,
            pacing: pacing.map_err(self.at(&["pacing"]))?.unwrap_or_default(),
            trails: self.count(file.trails.unwrap_or(1), "trails", limits::TRAILS)?,
            trials: self.count(file.trials.unwrap_or(DEFAULT_TRIALS), "trials", limits::TRIALS)?,
            jod: file.jod.unwrap_or(true),
            gpu_meshing: file.gpu_meshing.unwrap_or_default(),
            algorithms: self.algorithms(file.algorithms)?,
            limits: self.amounts(file.limits.unwrap_or_default(), "limits")?,
            follows_rule,
            priorities,
            enough: self.amounts(file.enough.unwrap_or_default(), "enough")?,
        };
        let lists = [
            ("motions", profile.motions.len()),
            ("fps", profile.fps.len()),
            ("algorithms", profile.algorithms.len()),
        ];
        match lists.iter().find(|(_, count)| *count == 0) {
            Some((key, _)) => refuse(key, "is empty"),
            None if profile.priorities.is_empty() => refuse("priorities", "needs a weight above 0"),
            None => Ok(profile),
        }
    }

    fn count(&self, count: usize, key: &str, max: usize) -> Result<usize, Error> {
        let cause = || Error::new(format!("`{key}` must be a whole number from 1 to {max}, not `{count}`"));
        (1..=max).contains(&count).then_some(count).ok_or_else(cause).map_err(self.at(&[key]))
    }

    /// In the registry's order, which the file's then has no bearing on.
    fn algorithms(&self, names: Option<Vec<String>>) -> Result<Vec<Algorithm>, Error> {
        let mut algorithms = self.registry.algorithms().to_vec();
        if let Some(names) = names {
            let known = |name: &String| Ok(self.registry.algorithm(&text::keyword(name))?.description().name);
            let names: Result<Vec<&str>, Error> = names.iter().map(known).collect();
            let names = names.map_err(self.at(&["algorithms"]))?;
            algorithms.retain(|algorithm| names.contains(&algorithm.description().name));
        }
        Ok(algorithms)
    }

    fn amounts(&self, Numbers(numbers): Numbers, table: &str) -> Result<Amounts, Error> {
        for (key, amount) in &numbers {
            if !Concern::all().any(|concern| concern.name() == key) {
                let unknown =
                    trailbench_algorithms::Error::unknown("figure", key, Concern::all().map(Concern::name));
                return Err(self.at(&[table, key])(unknown));
            }
            if !(0.0..=limits::AMOUNT).contains(amount) {
                let cause =
                    format!("`{key}` must be a number from 0 to {:e}, not `{amount}`", limits::AMOUNT);
                return Err(self.at(&[table, key])(Error::new(cause)));
            }
        }
        Ok(Concern::all().filter_map(|concern| Some((concern, *numbers.get(concern.name())?))).collect())
    }
}
