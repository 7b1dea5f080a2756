//! Which column of a table holds what, from its header and the user's options.

use std::collections::HashMap;

use itertools::Itertools;
use trailbench_algorithms::nearest_name;

use super::names::{self, Part, Role, name_and_unit, names_axis};
use crate::import::TapeSource;
use crate::support::Error;
use crate::support::error::quoted;

/// Places in a row, from 0.
#[derive(Clone, Debug)]
pub(super) struct Columns {
    /// With none, rows are counted.
    pub time: Option<usize>,
    /// At least one.
    pub bodies: Vec<Body>,
    /// The game camera's x, y and z, or none.
    pub camera: Vec<usize>,
    pub time_scale: Option<usize>,
    pub event: Option<usize>,
    pub track: Option<usize>,
}

/// The columns of one emitter. Each vector has one for each axis, one for all, or none.
#[derive(Clone, Debug, Default)]
pub(super) struct Body {
    /// Empty where the table has only one.
    pub name: String,
    pub position: Vec<usize>,
    pub velocity: Vec<usize>,
    /// A quaternion's x, y, z and w.
    pub orientation: Vec<usize>,
    /// Whether no name says that these columns are a position.
    pub is_guess: bool,
}

impl Columns {
    /// The columns that hold numbers, or vectors of them.
    pub(super) fn numeric(&self) -> impl Iterator<Item = usize> + Clone {
        let of_bodies = self.bodies.iter().flat_map(|body| body.position.iter().chain(&body.velocity));
        self.time.iter().chain(of_bodies).copied()
    }

    /// Those and the orientation's, the camera's and the rate of time.
    pub(super) fn is_numeric(&self, column: usize) -> bool {
        let turns = self.bodies.iter().flat_map(|body| &body.orientation);
        self.numeric()
            .chain(turns.chain(&self.camera).chain(&self.time_scale).copied())
            .any(|own| own == column)
    }

    pub(super) fn has_vector_cells(&self) -> bool {
        self.bodies.iter().any(|body| body.position.len() == 1)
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
        self.units[column].as_deref().or_else(|| names::joined_time_unit(&self.names[column]))
    }

    /// The column's name as the file has it, or else its number.
    pub(super) fn label(&self, column: usize) -> String {
        let cell = self.cells.get(column).filter(|cell| !cell.is_empty());
        cell.cloned().unwrap_or_else(|| (column + 1).to_string())
    }

    pub(super) fn labels(&self, columns: &[usize]) -> String {
        columns.iter().map(|column| self.label(*column)).join(", ")
    }

    /// How many cells name something that a tape has; this tells a header from a title.
    pub(super) fn likeness(&self) -> usize {
        let is_axis =
            |name: &str| ['x', 'y', 'z'].iter().any(|axis| names_axis(name, names::POSITION_STEMS, *axis));
        let is_known = |(name, cell): &(&String, &String)| {
            names::TIME.contains(&name.as_str()) || is_axis(name) || Part::named(cell).is_some()
        };
        self.names.iter().zip(&self.cells).filter(is_known).count()
    }

    pub(super) fn has_names(&self, names: &[&str]) -> bool {
        self.names == names
    }

    pub(super) fn columns(&self, options: &TapeSource) -> Result<Columns, Error> {
        let bodies = match &options.position {
            Some(list) => vec![self.given_body(list, options)?],
            None => self.usual_body()?.map_or_else(|| self.named_bodies(options), |body| vec![body]),
        };
        if bodies.is_empty() {
            let listed = self.listed();
            return Err(error!("no x and y columns among {listed}; name them with --position X,Y[,Z]"));
        }
        let named = |names: &[&str]| self.only(|name| names.contains(&name), "; rename one");
        Ok(Columns {
            time: self.time(options)?,
            bodies,
            camera: self
                .vector(names::CAMERA_STEMS, "")
                .ok()
                .filter(|axes| axes.len() == 3)
                .unwrap_or_default(),
            time_scale: named(&["timescale"])?,
            event: named(names::EVENT)?,
            track: named(names::TRACK)?,
        })
    }

    fn time(&self, options: &TapeSource) -> Result<Option<usize>, Error> {
        let either = |usual: &[&str], is_rarer: &dyn Fn(&str) -> bool| {
            let hint = "; choose with --time";
            self.only(|name| usual.contains(&name), hint)?
                .map_or_else(|| self.only(is_rarer, hint), |at| Ok(Some(at)))
        };
        let is_rarer_time =
            |name: &str| names::RARER_TIME.contains(&name) || names::joined_time_unit(name).is_some();
        let time = match (&options.time, options.sample_rate) {
            (Some(name), _) => self.given(name)?,
            (None, Some(_)) => return either(names::FRAME, &|name| names::RARER_FRAME.contains(&name)),
            (None, None) => either(names::TIME, &is_rarer_time)?.ok_or_else(|| {
                let listed = self.listed();
                error!("no time column among {listed}; name it with --time, or give --sample-rate")
            })?,
        };
        if names::FRAME.contains(&self.names[time].as_str())
            && options.sample_rate.is_none()
            && options.time_unit.is_none()
        {
            return Err(Error::new("the time column counts frames; give their rate with --sample-rate"));
        }
        Ok(Some(time))
    }

    fn given_body(&self, list: &str, options: &TapeSource) -> Result<Body, Error> {
        let position: Vec<usize> = list.split(',').map(|name| self.given(name)).collect::<Result<_, _>>()?;
        ensure!(
            position.len() <= 3,
            "--position takes two or three columns, as X,Y or X,Y,Z, or one that holds a vector",
        );
        // A velocity belongs to its own position columns, not to others that the user picked.
        let mut known = self.usual_body().ok().flatten().into_iter().chain(self.named_bodies(options));
        let body = known.find(|body| body.position == position);
        let body =
            body.unwrap_or_else(|| Body { position, orientation: self.quaternion(), ..Body::default() });
        Ok(Body { name: String::new(), is_guess: false, ..body })
    }

    /// The columns of a file with one emitter, such as `x` and `pos_y`.
    fn usual_body(&self) -> Result<Option<Body>, Error> {
        let position = self.vector(names::POSITION_STEMS, "; choose with --position X,Y[,Z]")?;
        if position.len() < 2 {
            return Ok(None);
        }
        let velocity = self.vector(names::VELOCITY_STEMS, "; rename one")?;
        if !velocity.is_empty() && velocity.len() < position.len() {
            return Err(Error::new("a velocity needs a column for each axis of the position"));
        }
        Ok(Some(Body { position, velocity, orientation: self.quaternion(), ..Body::default() }))
    }

    /// Columns such as `ship_x` or `hand.position`, by whose they are.
    fn named_bodies(&self, options: &TapeSource) -> Vec<Body> {
        /// For each role: a column for each axis, and then one for the whole vector.
        type Found = [[Option<usize>; 5]; 3];
        let mut owners: Vec<(&str, Found, bool)> = Vec::new();
        let mut places: HashMap<&str, usize> = HashMap::new();
        for (column, cell) in self.cells.iter().enumerate() {
            let Some(Part { owner, role, axis }) = Part::named(cell) else { continue };
            let place = *places.entry(owner).or_insert_with(|| {
                owners.push((owner, Found::default(), false));
                owners.len() - 1
            });
            let (_, found, is_stated) = &mut owners[place];
            found[role.unwrap_or(Role::Position) as usize][axis.unwrap_or(4)].get_or_insert(column);
            *is_stated |= role == Some(Role::Position);
        }
        let body = |(owner, [position, velocity, orientation], is_stated): (&str, Found, bool)| {
            let vector = |found: [Option<usize>; 5], axes: std::ops::RangeInclusive<usize>| -> Vec<usize> {
                let columns: Vec<usize> = found[..*axes.end()].iter().map_while(|column| *column).collect();
                if axes.contains(&columns.len()) { columns } else { found[4].into_iter().collect() }
            };
            let position = vector(position, 2..=3);
            let mut velocity = vector(velocity, 2..=3);
            // Beside `x` and `y`, a lone `velocity` is a speed.
            velocity.truncate(if velocity.len() == position.len() { 3 } else { 0 });
            let name = owner.to_owned();
            let orientation = vector(orientation, 4..=4);
            (!position.is_empty()).then_some(Body {
                name,
                position,
                velocity,
                orientation,
                is_guess: !is_stated,
            })
        };
        let mut bodies: Vec<Body> = owners.into_iter().filter_map(body).collect();
        if let [only] = &mut bodies[..] {
            if !options.track.as_ref().is_some_and(|track| track.trim().eq_ignore_ascii_case(&only.name)) {
                only.name.clear();
            }
            if only.orientation.is_empty() {
                only.orientation = self.quaternion();
            }
        }
        bodies
    }

    /// Three columns alone are angles of some kind, and are not read.
    fn quaternion(&self) -> Vec<usize> {
        let only = |matches: &dyn Fn(&str) -> bool| self.only(matches, "").ok().flatten();
        let in_columns = names::ORIENTATION_STEMS.iter().find_map(|stem| {
            ['x', 'y', 'z', 'w']
                .into_iter()
                .map(|axis| only(&|name| names_axis(name, &[stem], axis)))
                .collect()
        });
        in_columns
            .unwrap_or_else(|| only(&|name| names::ORIENTATION_STEMS.contains(&name)).into_iter().collect())
    }

    /// Whether there are columns such as `qx`, but not all four.
    pub(super) fn has_part_of_quaternion(&self) -> bool {
        self.quaternion().is_empty()
            && self.names.iter().any(|name| ["qx", "qy", "qz", "qw"].contains(&name.as_str()))
    }

    /// The columns that might tell tracks apart.
    pub(super) fn possible_tracks(&self) -> impl Iterator<Item = usize> {
        let is_possible = |name: &str| {
            let is_known =
                names::POSSIBLE_TRACK.contains(&name) || name.ends_with("id") || name.ends_with("name");
            is_known && !name.starts_with("frame")
        };
        (0..self.names.len()).filter(move |column| is_possible(&self.names[*column]))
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
                Err(error!("columns {first} and {second} could mean the same{hint}"))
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
            let nearest =
                nearest_name(text, self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty()));
            let hint =
                nearest.map(|nearest| format!("; did you mean {}?", quoted(nearest))).unwrap_or_default();
            error!("there is no column {}{hint}", quoted(text))
        })
    }

    fn listed(&self) -> String {
        self.cells.iter().take(12).map(|cell| quoted(cell)).join(", ")
    }
}
