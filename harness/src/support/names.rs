//! Names that must be unique, and names that must live as long as the program.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Deserializer};
use serde_with::DeserializeAs;

/// A name that the program states itself, or that [`Interned`] has read. Spelt out in a field, this
/// type would make serde borrow from the file.
pub(crate) type Name = &'static str;

/// Reads a [`Name`]. Each different one is kept until the program ends.
pub(crate) struct Interned;

impl<'de> DeserializeAs<'de, Name> for Interned {
    fn deserialize_as<D: Deserializer<'de>>(deserializer: D) -> Result<Name, D::Error> {
        String::deserialize(deserializer).map(intern)
    }
}

pub(crate) fn intern(text: String) -> Name {
    static NAMES: Mutex<BTreeSet<Name>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let name = names.get(text.as_str()).copied().unwrap_or_else(|| text.leak());
    names.insert(name);
    name
}

/// The name, with a number after it if it is taken.
pub(crate) fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|copy: usize| format!("{name} ({copy})"));
    std::iter::once(name.to_owned()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}
