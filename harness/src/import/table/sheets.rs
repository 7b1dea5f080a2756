//! Finds the samples in JSON.
//!
//! A *sheet* is a list of samples, or an object with a list for each column. It may lie at any
//! depth, and several are tracks. A sample's nested keys become names such as `position.x`.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::columns::Header;
use super::names::Part;
use crate::import::TapeSource;
use crate::support::error::quoted;
use crate::support::{Error, json, limits, text};

/// How deep sheets and keys are looked for, and how many samples show what a sheet holds.
const MAX_DEPTH: usize = 8;
const SHOWN_SAMPLES: usize = 100;
/// A list is no list of tracks if so many of its first items hold none.
const MAX_SEARCHED: usize = 20_000;
const NAME_KEYS: [&str; 5] = ["name", "track", "id", "label", "entity"];

/// The keys and values of one sample. Each value is a slice of the file.
type Cells<'a> = Vec<(String, &'a str)>;

pub(super) enum Sheet<'a> {
    /// Objects; or else lists, with a name for each place in them.
    Samples(Vec<&'a str>, Vec<String>),
    Columns(Vec<(String, Vec<&'a str>)>),
}

impl<'a> Sheet<'a> {
    fn of_list(mut samples: Vec<&'a str>) -> Self {
        let first = samples.first().and_then(|first| json::items(first)).unwrap_or_default();
        let is_header = !first.is_empty()
            && first.iter().all(|item| item.starts_with('"') && plain(item).parse::<f64>().is_err());
        samples.drain(..usize::from(is_header));
        Self::Samples(samples, first.into_iter().filter(|_| is_header).map(plain).collect())
    }

    fn of_object(fields: &[(String, &'a str)]) -> Self {
        let field = |key: &str| json::items(fields.iter().find(|(name, _)| name == key)?.1);
        if let Some((names, samples)) = field("columns").zip(field("data")) {
            return Self::Samples(samples, names.into_iter().map(plain).collect());
        }
        let mut columns = Vec::new();
        add_columns("", fields, 0, &mut columns);
        Self::Columns(columns)
    }

    /// The same, where the tracks stand beside one list of times: as lists of vectors under their names, or as named objects.
    fn of_tracks(fields: &[(String, &'a str)]) -> Self {
        let mut lists = Vec::new();
        add_columns("", fields, 0, &mut lists);
        let mut columns = Vec::new();
        for (key, values) in lists {
            let first = values.iter().copied().find(|value| *value != "null").unwrap_or_default();
            let named =
                |value: &&'a str| json::fields(value).and_then(|inner| Some((own_name(&inner)?, inner)));
            if named(&first).is_some() {
                values
                    .iter()
                    .filter_map(named)
                    .for_each(|(name, inner)| add_columns(&name, &inner, 1, &mut columns));
            } else if json::items(first).is_some_and(|parts| matches!(parts.len(), 2 | 3))
                && Part::named(&format!("{key}.x")).is_some_and(|part| part.role.is_none())
            {
                columns.push((format!("{}.position", key.rsplit('.').next().unwrap_or_default()), values));
            } else {
                columns.push((key, values));
            }
        }
        Self::Columns(columns)
    }

    pub(super) fn len(&self) -> usize {
        match self {
            Self::Samples(samples, _) => samples.len(),
            Self::Columns(columns) => columns.iter().map(|(_, values)| values.len()).max().unwrap_or(0),
        }
    }

    pub(super) fn sample(&self, index: usize) -> Cells<'a> {
        let mut cells = Cells::new();
        match self {
            Self::Samples(samples, names) => match json::items(samples[index]) {
                Some(items) => {
                    for (place, item) in items.into_iter().enumerate() {
                        let key = names.get(place).cloned().unwrap_or_else(|| (place + 1).to_string());
                        flatten(key, item, 0, &mut cells);
                    }
                }
                None => flatten(String::new(), samples[index], 0, &mut cells),
            },
            Self::Columns(columns) => columns.iter().for_each(|(key, values)| {
                values.get(index).into_iter().for_each(|value| flatten(key.clone(), value, 0, &mut cells));
            }),
        }
        cells
    }

    /// Whether some of its samples have the columns needed; if not, how near they come, and why.
    fn check(&self, options: &TapeSource) -> Result<(), (usize, Error)> {
        let mut keys = Keys::default();
        let later = (SHOWN_SAMPLES..self.len()).step_by(self.len() / SHOWN_SAMPLES + 1);
        for (key, _) in (0..self.len().min(SHOWN_SAMPLES)).chain(later).flat_map(|index| self.sample(index)) {
            keys.place_of(key).map_err(|error| (usize::MAX, error))?;
        }
        let header = Header::new(keys.into_names());
        let rank = if header.cells.len() > 1 { 1 + header.likeness() } else { 0 };
        let columns = header.columns(options).map_err(|error| (rank, error))?;
        let Self::Columns(lists) = self else {
            // Objects whose times are short lists are tracks, not samples with vectors.
            let is_list_of_times = |(key, value): &(String, &str)| {
                value.starts_with('[') && columns.time.is_some_and(|time| header.cells[time] == *key)
            };
            return if self.len() > 0 && self.sample(0).iter().any(is_list_of_times) {
                Err((0, Error::new("a time is a list")))
            } else {
                Ok(())
            };
        };
        let stems: HashSet<Option<&str>> =
            columns.numeric().map(|column| header.cells[column].split('.').next()).collect();
        let used: Vec<_> = lists.iter().filter(|(key, _)| stems.contains(&key.split('.').next())).collect();
        used.iter().find(|(_, values)| values.len() != used[0].1.len()).map_or(Ok(()), |(key, values)| {
            let (first, count) = (quoted(&used[0].0), used[0].1.len());
            Err((usize::MAX, error!("{first} has {count} values, but {} has {}", quoted(key), values.len())))
        })
    }
}

/// Lists, and objects whose keys count rows, as pandas writes them.
fn add_columns<'a>(
    prefix: &str,
    fields: &[(String, &'a str)],
    depth: usize,
    columns: &mut Vec<(String, Vec<&'a str>)>,
) {
    for (key, value) in fields {
        match (json::items(value), json::fields(value)) {
            (Some(values), _) => columns.push((joined(prefix, key), values)),
            (_, Some(inner)) if inner.iter().all(|(key, _)| key.parse::<usize>().is_ok()) => {
                columns.push((joined(prefix, key), inner.into_iter().map(|(_, value)| value).collect()));
            }
            (_, Some(inner)) if depth == 0 => add_columns(key, &inner, 1, columns),
            _ => {}
        }
    }
}

/// A short list of numbers stays whole, as a vector. Of other lists, only named objects are kept.
fn flatten<'a>(key: String, value: &'a str, depth: usize, cells: &mut Cells<'a>) {
    if let Some(fields) = json::fields(value).filter(|_| depth < MAX_DEPTH) {
        fields.into_iter().for_each(|(name, value)| flatten(joined(&key, &name), value, depth + 1, cells));
    } else if value.starts_with('[') && value.contains('{') && depth < MAX_DEPTH {
        for item in json::items(value).unwrap_or_default() {
            let name = json::fields(item).and_then(|fields| own_name(&fields));
            name.into_iter().for_each(|name| flatten(name, item, depth + 1, cells));
        }
    } else if !value.starts_with(['[', '{']) || value.bytes().filter(|byte| *byte == b',').nth(3).is_none() {
        cells.push((key, value));
    }
}

fn joined(prefix: &str, key: &str) -> String {
    if prefix.is_empty() { key.to_owned() } else { format!("{prefix}.{key}") }
}

fn own_name(fields: &[(String, &str)]) -> Option<String> {
    let named = |wanted: &&str| {
        fields.iter().find(|(key, value)| key.eq_ignore_ascii_case(wanted) && !value.starts_with(['[', '{']))
    };
    NAME_KEYS.iter().find_map(named).map(|(_, value)| plain(value))
}

/// A string's text, or any other value as it is written.
pub(super) fn plain(value: &str) -> String {
    if value.starts_with('"') { serde_json::from_str(value).unwrap_or_default() } else { value.to_owned() }
}

/// Each key's column, in the order in which they are met.
#[derive(Default)]
pub(super) struct Keys(HashMap<String, usize>);

impl Keys {
    pub(super) fn place_of(&mut self, key: String) -> Result<usize, Error> {
        let next = self.0.len();
        let place = *self.0.entry(key).or_insert(next);
        ensure!(place != limits::COLUMNS, "the samples have more than the limit of {} keys", limits::COLUMNS);
        Ok(place)
    }

    pub(super) fn into_names(self) -> Vec<String> {
        self.0.into_iter().sorted_by_key(|(_, place)| *place).map(|(key, _)| key).collect()
    }
}

struct Search<'a> {
    options: &'a TapeSource,
    found: Vec<(String, Sheet<'a>)>,
    /// The refusal of whatever looks most like a sheet.
    refusal: (usize, Error),
}

impl<'a> Search<'a> {
    /// Gives back a sheet that lacks the columns needed.
    fn offer(&mut self, name: &str, sheet: Sheet<'a>) -> Result<(), Sheet<'a>> {
        let Err(refusal) = sheet.check(self.options) else {
            self.found.push((name.to_owned(), sheet));
            return Ok(());
        };
        if refusal.0 > self.refusal.0 {
            self.refusal = refusal;
        }
        Err(sheet)
    }

    fn in_list(&mut self, name: &str, items: Vec<&'a str>, depth: usize) {
        let Err(Sheet::Samples(items, _)) = self.offer(name, Sheet::of_list(items)) else { return };
        let before = self.found.len();
        for (place, item) in items.iter().enumerate() {
            if place == MAX_SEARCHED && self.found.len() == before {
                return;
            }
            let label = if items.len() > 1 { format!("{name} {place}") } else { name.to_owned() };
            self.in_value(label.trim(), item, depth + 1);
        }
    }

    fn in_value(&mut self, name: &str, value: &'a str, depth: usize) {
        // A sheet has a list or an object inside.
        if depth > MAX_DEPTH || !value.starts_with(['[', '{']) || !value[1..].contains(['[', '{']) {
            return;
        }
        let Some(fields) = json::fields(value) else {
            return self.in_list(name, json::items(value).unwrap_or_default(), depth);
        };
        let name = own_name(&fields).unwrap_or_else(|| name.to_owned());
        let before = self.found.len();
        fields.iter().for_each(|(key, value)| self.in_value(key, value, depth + 1));
        match &mut self.found[before..] {
            [] => drop(
                self.offer(&name, Sheet::of_object(&fields))
                    .or_else(|_| self.offer(&name, Sheet::of_tracks(&fields))),
            ),
            // A key such as `samples` says less than the name of what holds it.
            [(only, _)] if !name.is_empty() => *only = name,
            _ => {}
        }
    }
}

/// Every sheet that has the columns needed, with its name. There is at least one.
pub(super) fn find<'a>(text: &'a str, options: &'a TapeSource) -> Result<Vec<(String, Sheet<'a>)>, Error> {
    let nothing = Error::new(r#"there is no list of samples, such as [{"time":0,"x":1,"y":2,"z":3},…]"#);
    let mut search = Search { options, found: Vec::new(), refusal: (0, nothing) };
    match json::values(text)? {
        values if values.len() == 1 => search.in_value("", values[0], 0),
        lines => search.in_list("", lines, 0),
    }
    let Search { found, refusal: (_, refusal), .. } = search;
    if found.is_empty() {
        return Err(refusal.on_line(text::line_of(text, text.trim_start())));
    }
    Ok(found)
}
