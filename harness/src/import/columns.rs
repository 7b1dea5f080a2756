//! Which column of a table holds what, from its header and the user's options.

use trailbench_algorithms::nearest_name;

use super::{TapeSource, TimeUnit};
use crate::Error;
use crate::error::quoted;

const TIME_NAMES: &[&str] = &["time", "t", "timestamp", "elapsed", "elapsedtime", "seconds"];
const FRAME_NAMES: &[&str] = &["frame", "framenumber", "frameindex"];
const EVENT_NAMES: &[&str] = &["event", "events"];
const TRACK_NAMES: &[&str] = &["track", "trackid", "trackname"];
/// What stands beside the axis letter in a column's name.
const POSITION_STEMS: &[&str] = &["", "pos", "position", "p", "t", "loc", "location", "prsr"];
const ORIENTATION_STEMS: &[&str] = &["q", "qrs", "quat", "quaternion", "rot", "rotation", "orientation"];
const VELOCITY_STEMS: &[&str] = &["v", "vel", "velocity"];

/// Places in a row, from 0.
#[derive(Clone, Debug)]
pub(super) struct Columns {
    /// With none, rows are counted.
    pub time: Option<usize>,
    pub position: Vec<usize>,
    pub velocity: Vec<usize>,
    /// A quaternion's x, y, z and w.
    pub orientation: Option<[usize; 4]>,
    pub event: Option<usize>,
    pub track: Option<usize>,
}

impl Columns {
    /// The columns that hold numbers.
    pub(super) fn numeric(&self) -> impl Iterator<Item = usize> + Clone {
        self.time.iter().chain(&self.position).chain(&self.velocity).copied()
    }
}

/// A header's cells, each reduced to a plain name and the unit that it states.
pub(super) struct Header {
    pub cells: Vec<String>,
    names: Vec<String>,
    units: Vec<Option<String>>,
}

impl Header {
    pub(super) fn new(cells: Vec<String>) -> Self {
        let (names, units) = cells.iter().map(|cell| name_and_unit(cell)).unzip();
        Self { cells, names, units }
    }

    pub(super) fn unit(&self, column: usize) -> Option<&str> {
        self.units.get(column)?.as_deref()
    }

    /// The column's name as the file has it, or else its number.
    pub(super) fn label(&self, column: usize) -> String {
        let cell = self.cells.get(column).filter(|cell| !cell.is_empty());
        cell.cloned().unwrap_or_else(|| (column + 1).to_string())
    }

    /// How many cells name something that a tape has; this tells a header from a title.
    pub(super) fn likeness(&self) -> usize {
        let is_axis = |name: &str| ['x', 'y', 'z'].iter().any(|axis| names_axis(name, POSITION_STEMS, *axis));
        self.names.iter().filter(|name| TIME_NAMES.contains(&name.as_str()) || is_axis(name)).count()
    }

    pub(super) fn columns(&self, options: &TapeSource) -> Result<Columns, Error> {
        let position = match &options.position {
            Some(list) => list.split(',').map(|name| self.given(name)).collect::<Result<_, _>>()?,
            None => self.vector(POSITION_STEMS, "; choose with --position X,Y[,Z]")?,
        };
        if !(2..=3).contains(&position.len()) {
            let cause = if options.position.is_some() {
                "--position takes two or three columns, as X,Y or X,Y,Z".to_owned()
            } else {
                format!("no x and y columns among {}; name them with --position X,Y[,Z]", self.listed())
            };
            return Err(Error::new(cause));
        }
        let named = |names: &[&str], hint: &str| self.only(|name| names.contains(&name), hint);
        let time = match (&options.time, options.sample_rate) {
            (Some(name), _) => Some(self.given(name)?),
            (None, Some(_)) => named(FRAME_NAMES, "; choose with --time")?,
            (None, None) => Some(named(TIME_NAMES, "; choose with --time")?.ok_or_else(|| {
                let listed = self.listed();
                Error::new(format!(
                    "no time column among {listed}; name it with --time, or give --sample-rate"
                ))
            })?),
        };
        let counts_frames = time.is_some_and(|time| FRAME_NAMES.contains(&self.names[time].as_str()));
        if counts_frames && options.sample_rate.is_none() && options.time_unit.is_none() {
            return Err(Error::new("the time column counts frames; give their rate with --sample-rate"));
        }
        // A velocity belongs to the usual position columns, not to others that the user picked.
        let is_usual = self.vector(POSITION_STEMS, "").is_ok_and(|usual| usual == position);
        let velocity = if is_usual { self.vector(VELOCITY_STEMS, "; rename one")? } else { Vec::new() };
        if !velocity.is_empty() && velocity.len() < position.len() {
            return Err(Error::new("a velocity needs a column for each axis of the position"));
        }
        let (event, track) = (named(EVENT_NAMES, "; rename one")?, named(TRACK_NAMES, "; rename one")?);
        Ok(Columns { time, position, velocity, orientation: self.quaternion(), event, track })
    }

    /// Three columns alone are angles of some kind, and are not read.
    fn quaternion(&self) -> Option<[usize; 4]> {
        ORIENTATION_STEMS.iter().find_map(|stem| {
            let [x, y, z, w] = ['x', 'y', 'z', 'w']
                .map(|axis| self.only(|name| names_axis(name, &[stem], axis), "").ok().flatten());
            Some([x?, y?, z?, w?])
        })
    }

    /// Whether there are columns such as `qx`, but not all four.
    pub(super) fn has_part_of_quaternion(&self) -> bool {
        self.quaternion().is_none()
            && self.names.iter().any(|name| ["qx", "qy", "qz", "qw"].contains(&name.as_str()))
    }

    /// The x, y and z columns, as far as they are present in that order.
    fn vector(&self, stems: &[&str], hint: &str) -> Result<Vec<usize>, Error> {
        let axes = ['x', 'y', 'z'].map(|axis| self.only(|name| names_axis(name, stems, axis), hint));
        let axes: Vec<Option<usize>> = axes.into_iter().collect::<Result<_, _>>()?;
        Ok(axes.into_iter().map_while(|axis| axis).collect())
    }

    fn only(&self, matches: impl Fn(&str) -> bool, hint: &str) -> Result<Option<usize>, Error> {
        let mut found = (0..self.names.len()).filter(|column| matches(&self.names[*column]));
        match (found.next(), found.next()) {
            (Some(first), Some(second)) => {
                let [first, second] =
                    [first, second].map(|at| format!("{} ({})", at + 1, quoted(&self.cells[at])));
                Err(Error::new(format!("columns {first} and {second} could mean the same{hint}")))
            }
            (first, _) => Ok(first),
        }
    }

    /// The column that an option names, by its text or its number.
    fn given(&self, text: &str) -> Result<usize, Error> {
        let text = text.trim();
        let exact = self.cells.iter().position(|cell| cell == text);
        let numbered = text.parse::<usize>().ok().filter(|number| (1..=self.cells.len()).contains(number));
        if let Some(column) = exact.or(numbered.map(|number| number - 1)) {
            return Ok(column);
        }
        let (name, _) = name_and_unit(text);
        self.only(|other| other == name, "; give its number")?.ok_or_else(|| {
            let nearest = nearest_name(text, self.cells.iter().map(String::as_str)).unwrap_or_default();
            Error::new(format!("there is no column {}; did you mean {}?", quoted(text), quoted(nearest)))
        })
    }

    fn listed(&self) -> String {
        self.cells.iter().take(12).map(|cell| quoted(cell)).collect::<Vec<_>>().join(", ")
    }
}

fn names_axis(name: &str, stems: &[&str], axis: char) -> bool {
    [name.strip_suffix(axis), name.strip_prefix(axis)].into_iter().flatten().any(|stem| stems.contains(&stem))
}

/// `Time (ms)`, `time_ms` and `time/ms` are all the name `time` with the unit `ms`.
fn name_and_unit(cell: &str) -> (String, Option<String>) {
    let cell = cell.to_lowercase();
    let bracketed = cell.split_once(['(', '[']).map(|(name, unit)| (name, bare_unit(unit)));
    let is_unit =
        |unit: &str| unit.parse::<TimeUnit>().is_ok() || ["m", "cm", "mm", "px"].contains(&unit.trim());
    let suffixed = cell.rsplit_once(['_', ' ', '/']).filter(|(_, unit)| is_unit(unit));
    let (name, unit) = bracketed.or(suffixed).unwrap_or((&cell, ""));
    let name = name.chars().filter(|c| c.is_alphanumeric()).collect();
    (name, (!unit.is_empty()).then(|| unit.trim().to_owned()))
}

/// A unit without its brackets.
pub(super) fn bare_unit(text: &str) -> &str {
    text.trim_matches(['(', ')', '[', ']', ' '])
}
