//! A study as TOML.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::de::{MapAccess, Visitor, value::MapAccessDeserializer};
use serde::{Deserialize, Deserializer, Serialize};
use toml::de::{DeTable, DeValue};
use trailbench_algorithms::{Registry, Settings, nearest_name};

use super::{Contender, Study, Sweeps};
use crate::error::{check_format, check_version, quoted};
use crate::import::{lenient, text};
use crate::results::StoredValue;
use crate::{Clock, Error, Pacing, TapeSource, limits};

const FORMAT: &str = "trailbench-study";
const VERSION: u32 = 1;

/// Read before the rest, which a newer version may lay out differently.
#[derive(Deserialize)]
struct Signature {
    format: Option<String>,
    #[serde(default, deserialize_with = "lenient::optional")]
    version: Option<u32>,
}

/// What a file leaves out is as in the standard study.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StudyFile<Values> {
    format: Option<String>,
    #[serde(default, deserialize_with = "lenient::optional")]
    version: Option<u32>,
    #[serde(default, deserialize_with = "lenient::optional")]
    seed: Option<u64>,
    #[serde(default, deserialize_with = "lenient::optional")]
    fps: Option<f64>,
    tapes: Option<Vec<TapeEntry>>,
    recordings: Option<Vec<PathBuf>>,
    settings: Option<Values>,
    sweeps: Option<Sweeps>,
    contenders: Option<Vec<ContenderEntry<Values>>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ContenderEntry<Values> {
    algorithm: String,
    label: Option<String>,
    settings: Option<Values>,
}

/// A tape's name or path alone, or a table with its options.
#[derive(Serialize)]
#[serde(untagged)]
enum TapeEntry {
    Name(String),
    Table(TapeSource),
}

// By hand, since a derived untagged enum would lose the cause of an error inside the table.
impl<'de> Deserialize<'de> for TapeEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct NameOrTable;
        impl<'de> Visitor<'de> for NameOrTable {
            type Value = TapeEntry;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a tape's name or path, or a table with a `source`")
            }

            fn visit_str<E>(self, name: &str) -> Result<TapeEntry, E> {
                Ok(TapeEntry::Name(name.to_owned()))
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<TapeEntry, A::Error> {
                TapeSource::deserialize(MapAccessDeserializer::new(map)).map(TapeEntry::Table)
            }
        }
        deserializer.deserialize_any(NameOrTable)
    }
}

impl Study {
    /// Reads a study. The paths of its tapes are relative to its own folder.
    pub fn read(path: &Path, registry: &Registry) -> Result<Self, Error> {
        let read = || {
            let (mut text, _) = text::read(path, limits::STUDY_BYTES)?;
            // Word processors and web pages put these in. In a file that is valid, they are meant.
            if DeTable::parse(&text).is_err() {
                text = text.replace('\u{a0}', " ").replace(['“', '”'], "\"");
            }
            Reader { text: &text, registry }.study(path.parent().unwrap_or(Path::new("")))
        };
        read().map_err(|error| error.in_file(path.display()))
    }

    /// The study in full, with absolute paths, so that it runs from any folder.
    pub fn to_toml(&self) -> Result<String, Error> {
        let values = |settings: &Settings| {
            let values: BTreeMap<_, _> =
                settings.chosen().map(|(key, value)| (key, StoredValue(value.clone()))).collect();
            (!values.is_empty()).then_some(values)
        };
        let tapes = self.tapes.iter().cloned().map(|mut tape| {
            if let Some(path) = std::path::absolute(&tape.source).ok().filter(|_| !tape.is_builtin()) {
                tape.source = path.to_string_lossy().into_owned();
            }
            if tape == TapeSource::new(&tape.source) {
                TapeEntry::Name(tape.source)
            } else {
                TapeEntry::Table(tape)
            }
        });
        let contenders = self.contenders.iter().map(|contender| {
            let algorithm = contender.algorithm.description().name.to_owned();
            let label = (contender.label != algorithm).then(|| contender.label.clone());
            ContenderEntry { algorithm, label, settings: values(&contender.settings) }
        });
        let absolute = |path: &PathBuf| std::path::absolute(path).unwrap_or_else(|_| path.clone());
        let file = StudyFile {
            format: Some(FORMAT.to_owned()),
            version: Some(VERSION),
            seed: Some(self.seed),
            fps: Some(self.fps),
            tapes: Some(tapes.collect()),
            recordings: (!self.recordings.is_empty()).then(|| self.recordings.iter().map(absolute).collect()),
            settings: values(&self.settings),
            sweeps: Some(self.sweeps.clone()),
            contenders: Some(contenders.collect()),
        };
        toml::to_string(&file)
            .map_err(|error| Error::new(format!("the study cannot be written as TOML: {error}")))
    }
}

struct Reader<'a> {
    text: &'a str,
    registry: &'a Registry,
}

impl Reader<'_> {
    fn study(&self, folder: &Path) -> Result<Study, Error> {
        if self.text.trim().is_empty() {
            return Err(Error::new("the study is empty"));
        }
        let Signature { format, version } =
            toml::from_str(self.text).map_err(|error| self.toml_error(&error))?;
        check_format(format.as_deref().unwrap_or(FORMAT), FORMAT).map_err(self.at(&["format"]))?;
        check_version(FORMAT, version.unwrap_or(1), VERSION).map_err(self.at(&["version"]))?;
        let file: StudyFile<toml::Table> =
            toml::from_str(self.text).map_err(|error| self.toml_error(&error))?;

        let mut study = Study::standard(self.registry, self.settings(file.settings, &["settings"], None)?)?;
        study.seed = file.seed.unwrap_or(study.seed);
        for (index, path) in file.recordings.iter().flatten().enumerate() {
            let path = folder.join(path);
            if !path.is_file() {
                let missing = Error::new(format!("there is no file `{}`", path.display()));
                return Err(self.at(&["recordings", &index.to_string()])(missing));
            }
            study.recordings.push(path);
            study.tapes.clear();
        }
        match file.fps {
            Some(fps) => study.fps = fps,
            None => study.take_recorded_fps()?,
        }
        Clock::new(study.fps, Pacing::Steady, 0).map_err(self.at(&["fps"]))?;
        if let Some(tapes) = file.tapes {
            study.tapes = tapes.into_iter().map(|entry| entry.relative_to(folder)).collect();
        }
        for (index, tape) in study.tapes.iter().enumerate() {
            tape.check_exists().map_err(self.at(&["tapes", &index.to_string()]))?;
        }
        if let Some(entries) = file.contenders {
            study.contenders.clear();
            for (index, entry) in entries.into_iter().enumerate() {
                study.contenders.push(self.contender(entry, &index.to_string(), &study.contenders)?);
            }
        }
        if let Some(sweeps) = file.sweeps {
            self.check_sweeps(&sweeps)?;
            study.sweeps = sweeps;
        }
        Ok(study)
    }

    fn contender(
        &self,
        entry: ContenderEntry<toml::Table>,
        index: &str,
        earlier: &[Contender],
    ) -> Result<Contender, Error> {
        let algorithm = self.registry.algorithm(&text::keyword(&entry.algorithm)).map_err(self.at(&[
            "contenders",
            index,
            "algorithm",
        ]))?;
        let mut contender = Contender::plain(algorithm);
        contender.settings =
            self.settings(entry.settings, &["contenders", index, "settings"], Some(&contender))?;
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

    fn settings(
        &self,
        table: Option<toml::Table>,
        path: &[&str],
        owner: Option<&Contender>,
    ) -> Result<Settings, Error> {
        let mut settings = Settings::default();
        // TOML reads `ronimo.gravity = …` as a table inside a table.
        let mut pending: Vec<(Vec<String>, toml::Value)> =
            vec![(Vec::new(), table.unwrap_or_default().into())];
        while let Some((keys, value)) = pending.pop() {
            let text = match value {
                toml::Value::Table(table) => {
                    pending
                        .extend(table.into_iter().map(|(key, value)| ([&keys[..], &[key]].concat(), value)));
                    continue;
                }
                toml::Value::String(text) => text,
                toml::Value::Array(parts) => parts
                    .iter()
                    .map(|part| part.as_str().map_or_else(|| part.to_string(), str::to_owned))
                    .collect::<Vec<_>>()
                    .join(","),
                other => other.to_string(),
            };
            let place: Vec<&str> = path.iter().copied().chain(keys.iter().map(String::as_str)).collect();
            let setting = self.registry.setting(&keys.join(".")).map_err(self.at(&place))?;
            if let Some(owner) =
                owner.filter(|o| !o.algorithm.description().all_settings().any(|s| s == setting))
            {
                let cause = format!("`{}` is not a setting of `{}`", setting.key, owner.label);
                return Err(self.at(&place)(Error::new(cause)));
            }
            settings.set(setting, text).map_err(self.at(&place))?;
        }
        Ok(settings)
    }

    fn check_sweeps(&self, sweeps: &Sweeps) -> Result<(), Error> {
        for segments in &sweeps.segments {
            Settings::SEGMENTS.parse(&segments.to_string()).map_err(self.at(&["sweeps", "segments"]))?;
        }
        for mapping in &sweeps.mappings {
            Settings::MAPPING.parse(mapping).map_err(self.at(&["sweeps", "mappings"]))?;
        }
        for fps in &sweeps.fps {
            Clock::new(*fps, Pacing::Steady, 0).map_err(self.at(&["sweeps", "fps"]))?;
        }
        Ok(())
    }

    /// Puts on an error the line of the value that these keys and indices lead to.
    fn at<E: Into<Error>>(&self, path: &[&str]) -> impl FnOnce(E) -> Error {
        move |error| {
            let Ok(root) = DeTable::parse(self.text) else { return error.into() };
            let (mut value, mut offset) = (&DeValue::Table(root.into_inner()), 0);
            for key in path {
                let by_index = || key.parse::<usize>().ok().and_then(|index| value.get(index));
                let Some(inner) = value.get(*key).or_else(by_index) else { break };
                (value, offset) = (inner.get_ref(), inner.span().start);
            }
            error.into().on_line(text::line_at(self.text, offset))
        }
    }

    fn toml_error(&self, error: &toml::de::Error) -> Error {
        let mut cause = error.message().trim().to_owned();
        // Serde puts the unknown name in backticks, and then each valid one.
        let mut names = error.message().split('`').skip(1).step_by(2);
        if let Some(nearest) =
            names.next().filter(|_| cause.starts_with("unknown")).and_then(|n| nearest_name(n, names))
        {
            cause += &format!("; did you mean `{nearest}`?");
        }
        Error::new(cause).on_line(text::line_at(self.text, error.span().map_or(0, |span| span.start)))
    }
}

impl TapeEntry {
    fn relative_to(self, folder: &Path) -> TapeSource {
        let mut tape = match self {
            Self::Name(name) => TapeSource::new(name),
            Self::Table(tape) => tape,
        };
        if tape.builtin(folder).is_none() {
            tape.source = folder.join(&tape.source).to_string_lossy().into_owned();
        }
        tape
    }
}
