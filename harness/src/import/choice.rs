//! Which of a file's tracks or clips is used.

use std::collections::{BTreeSet, HashSet};

use glam::DVec3;
use regex::Regex;

use crate::support::Error;
use crate::support::error::quoted;
use crate::tape::{Motion, Reading};

const MAX_GLOBS: usize = 1000;

/// Sums up one track, without keeping its samples.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Odometer {
    pub first_time: f64,
    pub last: Option<(f64, DVec3)>,
    pub length: f64,
}

impl Odometer {
    pub(super) fn add(&mut self, time: f64, position: DVec3) {
        match self.last.replace((time, position)) {
            Some((_, before)) => self.length += before.distance(position),
            None => self.first_time = time,
        }
    }

    pub(super) fn motion(&self, name: &str) -> Motion {
        let duration_s = self.last.map_or(0.0, |(time, _)| time - self.first_time);
        Motion { name: name.to_owned(), duration_s, path_length: self.length, mesh: None }
    }
}

/// The place of the name that was asked for: exactly, or else in another case.
pub(super) fn find(kind: &'static str, names: &[&str], wanted: &str) -> Result<usize, Error> {
    let exact = names.iter().position(|name| *name == wanted);
    let found = exact.or_else(|| names.iter().position(|name| name.eq_ignore_ascii_case(wanted.trim())));
    found.ok_or_else(|| match names {
        [] | [""] => {
            error!("the file has no {kind}s, so --{kind} {} cannot apply", quoted(wanted))
        }
        _ => Error::unknown(kind, wanted, names.iter().copied()),
    })
}

/// The places of the names that a glob matches, in any case. `None` if it is a name, or is one glob and matches nothing.
pub(super) fn matching(among: &[Motion], glob: &str) -> Result<Option<Vec<usize>>, Error> {
    let names: Vec<&str> = among.iter().map(|motion| motion.name.as_str()).collect();
    if find("clip", &names, glob).is_ok() {
        return Ok(None);
    }
    let (mut matches, mut open) = (BTreeSet::new(), vec![glob.trim().to_owned()]);
    let braces = Regex::new(r"\{([^{}]*)\}").expect("it is valid");
    for _ in 0..MAX_GLOBS {
        let Some(own) = open.pop() else { return Ok(Some(matches.into_iter().collect())) };
        if let Ok(place) = find("clip", &names, &own) {
            matches.insert(place);
        } else if let Some(list) = braces.find(&own) {
            let items = own[list.start() + 1..list.end() - 1].split(',');
            open.extend(items.map(|item| [&own[..list.start()], item.trim(), &own[list.end()..]].concat()));
        } else {
            let options = glob::MatchOptions { case_sensitive: false, ..glob::MatchOptions::new() };
            let pattern = glob::Pattern::new(&own).unwrap_or_default();
            let found: Vec<usize> =
                (0..names.len()).filter(|place| pattern.matches_with(names[*place], options)).collect();
            match found.is_empty() {
                true if own == glob.trim() => return Ok(None),
                true => matches.extend([by_name_or_number("clip", &names, &own)?]),
                false => matches.extend(found),
            }
        }
    }
    Err(error!("the braces of --clip give more than the limit of {MAX_GLOBS} names"))
}

/// Nodes and clips count from 0, and need not have names.
pub(super) fn by_name_or_number(kind: &'static str, names: &[&str], wanted: &str) -> Result<usize, Error> {
    find(kind, names, wanted)
        .or_else(|error| wanted.parse().ok().filter(|place| *place < names.len()).ok_or(error))
}

/// The one that was asked for, or else the first of those that move most. `reading` says which.
pub(super) fn choose(
    kind: &'static str,
    among: &[Motion],
    wanted: Option<&str>,
    reading: &mut Reading,
) -> Result<usize, Error> {
    let names: Vec<&str> = among.iter().map(|motion| motion.name.as_str()).collect();
    let furthest = (0..among.len()).min_by(|a, b| among[*b].path_length.total_cmp(&among[*a].path_length));
    let chosen = wanted.map_or(Ok(furthest.unwrap_or_default()), |wanted| find(kind, &names, wanted))?;
    if wanted.is_none() && among.len() > 1 {
        let count = among.len();
        let name = quoted(names[chosen]);
        reading.warn(format!("of {count} {kind}s, {name} moves most and is used; choose with --{kind}"));
    }
    reading
        .choices
        .extend(names.get(chosen).filter(|name| !name.is_empty()).map(|name| (kind, name.to_string())));
    Ok(chosen)
}

/// A name for each, none twice: one that is missing or taken gets its place, from 0.
pub(super) fn distinct_names<'a>(kind: &str, given: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |(place, given): (usize, &'a str)| match given.trim() {
        "" => format!("{kind} {place}"),
        given if taken.insert(given) => given.to_owned(),
        given => format!("{given} ({kind} {place})"),
    };
    given.into_iter().enumerate().map(name).collect()
}

/// The clip that `named` finds, or the one that moves most of those that a glob matches, or of all.
pub(super) fn choose_clip(
    clips: &[Motion],
    wanted: Option<&str>,
    named: impl Fn(&str) -> Result<usize, Error>,
    reading: &mut Reading,
) -> Result<usize, Error> {
    let wanted = match wanted.map(|glob| matching(clips, glob)).transpose()?.flatten() {
        Some(matches) => {
            let matched: Vec<Motion> = matches.iter().map(|clip| clips[*clip].clone()).collect();
            Some(matches[choose("clip", &matched, None, reading)?])
        }
        None => wanted.map(named).transpose()?,
    };
    choose("clip", clips, wanted.map(|clip| &*clips[clip].name), reading)
}
