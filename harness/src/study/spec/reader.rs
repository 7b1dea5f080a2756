//! The parts of a study's TOML: tapes, settings, the view, and errors with their line.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::de::{DeserializeOwned, MapAccess, Visitor, value::MapAccessDeserializer};
use serde::{Deserialize, Deserializer, Serialize};
use toml::de::{DeTable, DeValue};
use trailbench_algorithms::{Range, Registry, Settings, nearest_name};

use super::Contender;
use super::file::{PROFILE, STUDY, SYNONYMS, VERSION};
use super::migration::current_key;
use super::stored::StoredValue;
use crate::import::TapeSource;
use crate::support::error::{Signature, check_format, check_version};
use crate::support::{Error, limits, text};
use crate::view::View;

/// A tape's name or path alone, or a table with its options.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum TapeEntry {
    Name(String),
    Table(TapeSource),
}

// Of an error inside the table, a derived untagged enum loses the cause, and serde-untagged the line.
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

impl TapeEntry {
    /// With an absolute path, so that the file works from any folder.
    pub(super) fn absolute(tape: &TapeSource) -> Self {
        let mut tape = tape.clone();
        if let Some(path) = std::path::absolute(&tape.source).ok().filter(|_| !tape.is_builtin()) {
            tape.source = path.to_string_lossy().into_owned();
        }
        if tape == TapeSource::new(&tape.source) { Self::Name(tape.source) } else { Self::Table(tape) }
    }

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

/// So that the file works from any folder. An empty list is left out.
pub(super) fn absolute_paths(paths: &[PathBuf]) -> Option<Vec<PathBuf>> {
    let absolute = |path: &PathBuf| std::path::absolute(path).unwrap_or_else(|_| path.clone());
    (!paths.is_empty()).then(|| paths.iter().map(absolute).collect())
}

/// The chosen settings as a table, unless there are none.
pub(super) fn stored(settings: &Settings) -> Option<toml::Table> {
    let values: BTreeMap<_, _> =
        settings.chosen().map(|(key, value)| (key, StoredValue(value.clone()))).collect();
    toml::Table::try_from(values).ok().filter(|table| !table.is_empty())
}

/// The same for a view.
pub(super) fn stored_view(view: &View) -> Option<toml::Table> {
    let entry = |(key, text): (String, String)| {
        let is_number = View::SETTINGS
            .iter()
            .any(|setting| setting.key == key && matches!(setting.range, Range::Number(..)));
        (key, text.parse::<f64>().ok().filter(|_| is_number).map_or_else(|| text.into(), toml::Value::from))
    };
    Some(view.chosen().into_iter().map(entry).collect()).filter(|table: &toml::Table| !table.is_empty())
}

/// Lists of settings' values by key, where a key with a dot in it may be a table.
pub(super) fn lists_of_values<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<BTreeMap<String, Vec<String>>, D::Error> {
    let mut lists = BTreeMap::new();
    let mut entries: Vec<(String, toml::Value)> =
        toml::Table::deserialize(deserializer)?.into_iter().collect();
    while let Some((key, value)) = entries.pop() {
        match value {
            toml::Value::Table(table) => {
                entries.extend(table.into_iter().map(|(own, value)| (format!("{key}.{own}"), value)))
            }
            toml::Value::Array(values) => drop(lists.insert(key, values.into_iter().map(as_text).collect())),
            one => drop(lists.insert(key, vec![as_text(one)])),
        }
    }
    Ok(lists)
}

/// A value as the command line would give it.
fn as_text(value: toml::Value) -> String {
    match value {
        toml::Value::String(text) => text,
        toml::Value::Array(parts) => parts.into_iter().map(as_text).join(","),
        other => other.to_string(),
    }
}

pub(super) struct Reader<'a> {
    pub text: &'a str,
    pub registry: &'a Registry,
}

impl Reader<'_> {
    /// Hands `read` the file and its folder, and puts the file's name on any error.
    pub(super) fn open<T>(
        path: &Path,
        registry: &Registry,
        read: impl FnOnce(&Reader, &Path) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let outcome = text::read(path, limits::STUDY_BYTES).and_then(|mut text| {
            // Word processors and web pages put these in. In a file that is valid, they are meant.
            if DeTable::parse(&text).is_err() {
                text = text.replace('\u{a0}', " ").replace(['“', '”'], "\"");
            }
            read(&Reader { text: &text, registry }, path.parent().unwrap_or(Path::new("")))
        });
        outcome.map_err(|error| error.in_file(path.display()))
    }

    /// The whole file and its format, which is the `usual` one if it states none.
    pub(super) fn parse<T: DeserializeOwned>(&self, usual: &'static str) -> Result<(&'static str, T), Error> {
        ensure!(!self.text.trim().is_empty(), "the file is empty");
        let Signature { format, version } =
            toml::from_str(self.text).map_err(|error| self.toml_error(&error))?;
        let stated = format.as_deref().unwrap_or(usual);
        let format =
            [STUDY, PROFILE].into_iter().find(|own| check_format(stated, own).is_ok()).unwrap_or(usual);
        check_format(stated, format).map_err(self.at(&["format"]))?;
        check_version(format, version.unwrap_or(VERSION), VERSION).map_err(self.at(&["version"]))?;
        Ok((format, toml::from_str(self.text).map_err(|error| self.toml_error(&error))?))
    }

    pub(super) fn recordings(&self, paths: Vec<PathBuf>, folder: &Path) -> Result<Vec<PathBuf>, Error> {
        let file = |(index, path): (usize, PathBuf)| {
            let path = folder.join(path);
            let missing = error!("there is no file `{}`", path.display());
            path.is_file()
                .then_some(path)
                .ok_or_else(|| self.at(&["recordings", &index.to_string()])(missing))
        };
        paths.into_iter().enumerate().map(file).collect()
    }

    pub(super) fn tapes(&self, entries: Vec<TapeEntry>, folder: &Path) -> Result<Vec<TapeSource>, Error> {
        let tapes: Vec<TapeSource> = entries.into_iter().map(|entry| entry.relative_to(folder)).collect();
        for (index, tape) in tapes.iter().enumerate() {
            tape.check_exists().map_err(self.at(&["tapes", &index.to_string()]))?;
        }
        Ok(tapes)
    }

    pub(super) fn settings(
        &self,
        table: Option<toml::Table>,
        path: &[&str],
        owner: Option<&Contender>,
        notes: &mut Vec<String>,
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
                other => as_text(other),
            };
            let place: Vec<&str> = path.iter().copied().chain(keys.iter().map(String::as_str)).collect();
            let Some(key) = current_key(&keys.join("."), notes) else { continue };
            let setting = self.registry.setting(&key).map_err(self.at(&place))?;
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

    /// A texture's path is relative to `folder`.
    pub(super) fn view(&self, table: Option<toml::Table>, folder: &Path) -> Result<View, Error> {
        let mut view = View::default();
        for (key, value) in table.unwrap_or_default() {
            // A fault in a texture's file is reported at the line that names it.
            let set =
                view.set_from(folder, &key, &as_text(value)).map_err(|error| Error::new(error.to_string()));
            set.map_err(self.at(&["view", &key]))?;
        }
        Ok(view)
    }

    /// Puts on an error the line of the value that these keys and indices lead to.
    pub(super) fn at<E: Into<Error>>(&self, path: &[&str]) -> impl FnOnce(E) -> Error {
        move |error| {
            let Ok(root) = DeTable::parse(self.text) else { return error.into() };
            let mut value = &DeValue::Table(root.into_inner());
            let mut offset = 0;
            for key in path {
                let by_index = || key.parse::<usize>().ok().and_then(|index| value.get(index));
                let by_synonym = || value.get(SYNONYMS.iter().find(|[own, _]| own == key)?[1]);
                let Some(inner) = value.get(*key).or_else(by_synonym).or_else(by_index) else { break };
                value = inner.get_ref();
                offset = inner.span().start;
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
