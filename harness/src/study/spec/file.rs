//! A study as TOML. A profile is a study too, with other defaults and with other names for three keys.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer, Serialize, de};
use serde_with::{As, Same};
use trailbench_algorithms::{Registry, Settings, nearest_name};

use super::goal::Amounts;
use super::migration::current_key;
use super::reader::{Reader, TapeEntry, absolute_paths, stored, stored_view};
use super::{Concern, Contender, Goal, Study, Sweeps, Tuning};
use crate::import::TapeSource;
use crate::support::error::quoted;
use crate::support::lenient::Number;
use crate::support::{Error, limits, text};
use crate::tape::{Clock, Pacing};

pub(super) const STUDY: &str = "trailbench-study";
pub(super) const PROFILE: &str = "trailbench-profile";
pub(super) const VERSION: u32 = 2;
/// A study's key, and a profile's for the same.
pub(super) const SYNONYMS: [[&str; 2]; 3] =
    [["tapes", "motions"], ["recordings", "incumbent"], ["settings", "look"]];
const PROFILE_TAPES: [&str; 3] = ["platformer", "sword", "dogfight"];
const BUILTIN: [(&str, &str); 3] = [
    ("action", include_str!("../../../profiles/action.toml")),
    ("space", include_str!("../../../profiles/space.toml")),
    ("mobile", include_str!("../../../profiles/mobile.toml")),
];

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct StudyFile {
    format: Option<String>,
    #[serde(deserialize_with = "As::<Option<Number>>::deserialize")]
    version: Option<u32>,
    about: Option<String>,
    #[serde(deserialize_with = "As::<Option<Number>>::deserialize")]
    seed: Option<u64>,
    fps: Option<Rates>,
    pacing: Option<String>,
    #[serde(alias = "motions")]
    tapes: Option<Vec<TapeEntry>>,
    #[serde(alias = "incumbent")]
    recordings: Option<Vec<PathBuf>>,
    #[serde(deserialize_with = "As::<Option<Number>>::deserialize")]
    trails: Option<usize>,
    mapping: Option<String>,
    algorithms: Option<Vec<String>>,
    #[serde(deserialize_with = "As::<Option<Number>>::deserialize")]
    trials: Option<usize>,
    jod: Option<bool>,
    gpu_meshing: Option<bool>,
    #[serde(alias = "look")]
    settings: Option<toml::Table>,
    view: Option<toml::Table>,
    sweeps: Option<Sweeps>,
    limits: Option<Numbers>,
    priorities: Option<Numbers>,
    enough: Option<Numbers>,
    contenders: Option<Vec<ContenderEntry>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ContenderEntry {
    algorithm: String,
    label: Option<String>,
    settings: Option<toml::Table>,
}

#[derive(Serialize, Deserialize)]
struct Numbers(
    #[serde(deserialize_with = "As::<BTreeMap<Same, Number>>::deserialize")] BTreeMap<String, f64>,
);

#[derive(Serialize)]
#[serde(untagged)]
enum Rates {
    One(f64),
    Many(Vec<f64>),
}

// `serde_with::OneOrMany` would bury the cause of an error under a list of attempts.
impl<'de> Deserialize<'de> for Rates {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let rates = match toml::Value::deserialize(deserializer)? {
            list @ toml::Value::Array(_) => As::<Vec<Number>>::deserialize(list).map(Self::Many),
            one => As::<Number>::deserialize(one).map(Self::One),
        };
        rates.map_err(|error| de::Error::custom(error.message()))
    }
}

impl Study {
    /// Reads a study or a profile. The paths in it are relative to its own folder.
    pub fn read(path: &Path, registry: &Registry) -> Result<Self, Error> {
        Reader::open(path, registry, |reader, folder| reader.study(STUDY, folder))
    }

    pub(crate) fn parse(text: &str, folder: &Path, registry: &Registry) -> Result<Self, Error> {
        Reader { text, registry }.study(STUDY, folder)
    }

    /// The names of the built-in profiles.
    pub fn profile_names() -> impl Iterator<Item = &'static str> {
        BUILTIN.into_iter().map(|(name, _)| name)
    }

    /// The built-in profile of this name, or else the file. One that states no format has a profile's defaults.
    pub fn profile(name_or_path: &str, registry: &Registry) -> Result<Self, Error> {
        if let Some((name, text)) = BUILTIN.iter().find(|(name, _)| name.eq_ignore_ascii_case(name_or_path)) {
            return Ok(Self { name: (*name).to_owned(), ..Self::parse(text, Path::new(""), registry)? });
        }
        let path = Path::new(name_or_path);
        if !path.exists() && path.extension().is_none() {
            let nearest = nearest_name(name_or_path, Self::profile_names()).unwrap_or_default();
            let name = quoted(name_or_path);
            return Err(error!("{name} is no file and no built-in profile; did you mean `{nearest}`?"));
        }
        let study = Reader::open(path, registry, |reader, folder| reader.study(PROFILE, folder))?;
        Ok(Self { name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(), ..study })
    }

    /// The study in full, with absolute paths, so that it runs from any folder.
    pub fn to_toml(&self) -> Result<String, Error> {
        write(&self.to_file())
    }

    /// The same as a profile, which also says how to tune.
    pub fn to_profile(&self) -> Result<String, Error> {
        let mut look = self.settings.clone();
        look.unset(&Settings::MAPPING);
        let names = self.contenders.iter().map(|own| own.algorithm.description().name.to_owned());
        let is_plain = |own: &Contender| {
            own.label == own.algorithm.description().name && own.settings == Settings::default()
        };
        let are_plain = self.contenders.iter().all(is_plain);
        let file = self.to_file();
        let mut text = write(&StudyFile {
            format: Some(PROFILE.to_owned()),
            fps: Some(Rates::Many(self.rates().collect())),
            pacing: Some(self.pacing.to_string()),
            trails: Some(self.goal.trails),
            mapping: Some(self.settings.value(&Settings::MAPPING).to_string()),
            algorithms: are_plain.then(|| names.collect()),
            trials: Some(self.tuning.trials),
            jod: (!self.tuning.jod).then_some(false),
            gpu_meshing: self.tuning.gpu_meshing.then_some(true),
            settings: stored(&look),
            sweeps: file.sweeps.filter(|sweeps| *sweeps != Sweeps::of_budgets()),
            limits: Some(numbers(&self.goal.limits)),
            contenders: file.contenders.filter(|_| !are_plain),
            ..file
        })?;
        for [own, synonym] in SYNONYMS {
            for form in ["\n@ = [", "\n[[@]]\n", "\n[@]\n"] {
                text = text.replace(&form.replace('@', own), &form.replace('@', synonym));
            }
        }
        Ok(text)
    }

    fn to_file(&self) -> StudyFile {
        let contenders = self.contenders.iter().map(|contender| {
            let algorithm = contender.algorithm.description().name.to_owned();
            let label = (contender.label != algorithm).then(|| contender.label.clone());
            ContenderEntry { algorithm, label, settings: stored(&contender.settings) }
        });
        let if_any = |amounts: &Amounts| (!amounts.is_empty()).then(|| numbers(amounts));
        StudyFile {
            format: Some(STUDY.to_owned()),
            version: Some(VERSION),
            about: Some(self.about.clone()).filter(|about| !about.is_empty()),
            seed: Some(self.seed),
            fps: Some(if self.faster_fps.is_empty() {
                Rates::One(self.fps)
            } else {
                Rates::Many(self.rates().collect())
            }),
            pacing: (self.pacing != Pacing::Steady).then(|| self.pacing.to_string()),
            tapes: Some(self.tapes.iter().map(TapeEntry::absolute).collect()),
            recordings: absolute_paths(&self.recordings),
            trails: Some(self.goal.trails).filter(|trails| *trails > 1),
            settings: stored(&self.settings),
            view: stored_view(&self.view),
            sweeps: Some(self.sweeps.clone()),
            limits: if_any(&self.goal.limits),
            priorities: if_any(&self.goal.priorities),
            enough: if_any(&self.goal.enough),
            contenders: Some(contenders.collect()),
            ..StudyFile::default()
        }
    }
}

fn numbers(amounts: &Amounts) -> Numbers {
    Numbers(amounts.iter().map(|(concern, amount)| (concern.name().to_owned(), *amount)).collect())
}

fn write(file: &StudyFile) -> Result<String, Error> {
    toml::to_string(file).map_err(|error| error!("the study cannot be written as TOML: {error}"))
}

impl Reader<'_> {
    /// `usual` is the format of a file that states none.
    fn study(&self, usual: &'static str, folder: &Path) -> Result<Study, Error> {
        let (format, file): (_, StudyFile) = self.parse(usual)?;
        let mut notes = Vec::new();
        let mut settings = self.settings(file.settings, &["settings"], None, &mut notes)?;
        if let Some(mapping) = &file.mapping {
            if settings.has(&Settings::MAPPING) {
                return Err(self.refuse("mapping", "is given both here and among the settings"));
            }
            settings.set(&Settings::MAPPING, text::keyword(mapping)).map_err(self.at(&["mapping"]))?;
        }
        let mut study = Study::standard(self.registry, settings)?;
        study.recordings = self.recordings(file.recordings.unwrap_or_default(), folder)?;
        if format == PROFILE {
            study.tapes = PROFILE_TAPES.map(TapeSource::new).into();
            study.contenders = self.registry.algorithms().iter().map(Contender::plain).collect();
            study.sweeps = Sweeps::of_budgets();
        } else if !study.recordings.is_empty() {
            study.tapes.clear();
            study.take_recorded_fps()?;
        }
        let is_old = file.version == Some(1);
        if is_old {
            study.take_old_lineup()?;
        }
        study.about = file.about.unwrap_or_default();
        study.view = self.view(file.view, folder)?;
        study.seed = file.seed.unwrap_or(study.seed);
        if let Some(rates) = file.fps {
            (study.fps, study.faster_fps) = self.rates(rates)?;
        }
        if let Some(name) = file.pacing {
            study.pacing = text::keyword(&name).parse().map_err(self.at(&["pacing"]))?;
        }
        if let Some(tapes) = file.tapes {
            study.tapes = self.tapes(tapes, folder)?;
        }
        if let Some(entries) = file.contenders {
            study.contenders.clear();
            for (index, entry) in entries.into_iter().enumerate() {
                let contender = self.contender(entry, &index.to_string(), &study.contenders, &mut notes)?;
                study.contenders.push(contender);
            }
        }
        if let Some(names) = file.algorithms {
            self.keep_algorithms(&names, &mut study.contenders)?;
        }
        if let Some(mut sweeps) = file.sweeps {
            let current = |(key, values): (String, _)| Some((current_key(&key, &mut notes)?, values));
            sweeps.settings = sweeps.settings.into_iter().filter_map(current).collect();
            self.check_sweeps(&sweeps)?;
            study.sweeps = sweeps;
        }
        study.goal = Goal {
            trails: self.count(file.trails.unwrap_or(1), "trails", limits::TRAILS)?,
            limits: self.amounts(file.limits, "limits")?,
            priorities: self.amounts(file.priorities, "priorities")?,
            enough: self.amounts(file.enough, "enough")?,
        };
        if study.goal.priorities.values().copied().reduce(f64::max) == Some(0.0) {
            return Err(self.refuse("priorities", "needs a weight above 0"));
        }
        study.tuning = Tuning {
            trials: self.count(file.trials.unwrap_or(study.tuning.trials), "trials", limits::TRIALS)?,
            jod: file.jod.unwrap_or(study.tuning.jod),
            gpu_meshing: file.gpu_meshing.unwrap_or(study.tuning.gpu_meshing),
        };
        if is_old {
            study.write_old_defaults(format == PROFILE)?;
        }
        Ok(Study { notes, ..study })
    }

    fn refuse(&self, key: &str, cause: &str) -> Error {
        self.at(&[key])(error!("`{key}` {cause}"))
    }

    /// The slowest, and the others.
    fn rates(&self, rates: Rates) -> Result<(f64, Vec<f64>), Error> {
        let mut rates = match rates {
            Rates::One(rate) => vec![rate],
            Rates::Many(rates) => rates,
        };
        for rate in &rates {
            Clock::new(*rate, Pacing::Steady, 0).map_err(self.at(&["fps"]))?;
        }
        rates.sort_by(f64::total_cmp);
        rates.dedup();
        let (slowest, others) = rates.split_first().ok_or_else(|| self.refuse("fps", "is empty"))?;
        Ok((*slowest, others.to_vec()))
    }

    fn count(&self, count: usize, key: &str, max: usize) -> Result<usize, Error> {
        let cause = || self.refuse(key, &format!("must be a whole number from 1 to {max}, not `{count}`"));
        (1..=max).contains(&count).then_some(count).ok_or_else(cause)
    }

    /// They stay in the registry's order, which the file's then has no bearing on.
    fn keep_algorithms(&self, names: &[String], contenders: &mut Vec<Contender>) -> Result<(), Error> {
        let known = |name: &String| Ok(self.registry.algorithm(&text::keyword(name))?.description().name);
        let names: Result<Vec<&str>, Error> = names.iter().map(known).collect();
        let names = names.map_err(self.at(&["algorithms"]))?;
        contenders.retain(|contender| names.contains(&contender.algorithm.description().name));
        if names.is_empty() { Err(self.refuse("algorithms", "is empty")) } else { Ok(()) }
    }

    fn amounts(&self, numbers: Option<Numbers>, table: &str) -> Result<Amounts, Error> {
        let amount = |(key, amount): (String, f64)| {
            let concern: Concern = key.parse().map_err(self.at(&[table, &key]))?;
            if !(0.0..=limits::AMOUNT).contains(&amount) {
                let cause =
                    format!("`{key}` must be a number from 0 to {:e}, not `{amount}`", limits::AMOUNT);
                return Err(self.at(&[table, &key])(Error::new(cause)));
            }
            Ok((concern, amount))
        };
        numbers.into_iter().flat_map(|Numbers(numbers)| numbers).map(amount).collect()
    }

    fn contender(
        &self,
        entry: ContenderEntry,
        index: &str,
        earlier: &[Contender],
        notes: &mut Vec<String>,
    ) -> Result<Contender, Error> {
        let algorithm = self.registry.algorithm(&text::keyword(&entry.algorithm));
        let mut contender =
            Contender::plain(algorithm.map_err(self.at(&["contenders", index, "algorithm"]))?);
        contender.settings =
            self.settings(entry.settings, &["contenders", index, "settings"], Some(&contender), notes)?;
        let changes: Vec<String> =
            contender.settings.chosen().map(|(key, value)| format!("{key}={value}")).collect();
        let is_taken = |label: &str| earlier.iter().any(|other| other.label == label);
        contender.label = match entry.label.filter(|label| !label.trim().is_empty()) {
            Some(label) => label,
            None if is_taken(&contender.label) && !changes.is_empty() => {
                format!("{} ({})", contender.label, changes.join(", "))
            }
            None => contender.label,
        };
        if is_taken(&contender.label) {
            let cause =
                format!("two contenders are called {}; give each a `label`", quoted(&contender.label));
            return Err(self.at(&["contenders", index])(Error::new(cause)));
        }
        Ok(contender)
    }

    fn check_sweeps(&self, sweeps: &Sweeps) -> Result<(), Error> {
        for segments in &sweeps.segments {
            Settings::SEGMENTS.parse(&segments.to_string()).map_err(self.at(&["sweeps", "segments"]))?;
        }
        for mapping in &sweeps.mappings {
            Settings::MAPPING.parse(mapping).map_err(self.at(&["sweeps", "mappings"]))?;
        }
        for (key, values) in &sweeps.settings {
            let setting = self.registry.setting(key).map_err(self.at(&["sweeps", "settings", key]))?;
            for value in values {
                setting.parse(value).map_err(self.at(&["sweeps", "settings", key]))?;
            }
        }
        for fps in &sweeps.fps {
            Clock::new(*fps, Pacing::Steady, 0).map_err(self.at(&["sweeps", "fps"]))?;
        }
        Ok(())
    }
}
