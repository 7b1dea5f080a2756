//! Why a name or a value was refused.

use super::Range;

/// A refused name or value. The message says what would be accepted.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Nothing of this kind has this name.
    #[error("unknown {kind} `{name}`{}", suggestion(.nearest.as_deref()))]
    #[non_exhaustive]
    Unknown {
        /// What was looked for, such as "algorithm".
        kind: &'static str,
        /// The name that was given.
        name: String,
        /// The valid name most like it.
        nearest: Option<String>,
    },
    /// The value is outside the setting's range, or not of its type.
    #[error("`{key}` must be {range}, not `{given}`{}", suggestion(.range.nearest_choice(.given)))]
    #[non_exhaustive]
    OutOfRange {
        /// The setting.
        key: &'static str,
        /// The text that was given.
        given: String,
        /// What the setting accepts.
        range: Range,
    },
    /// A curve over time is not well formed.
    #[error("`{key}` is no curve over time, such as 1@0/2@0.5: {cause}")]
    #[non_exhaustive]
    BadCurve {
        /// The setting.
        key: &'static str,
        /// What is wrong with it.
        cause: String,
    },
    /// The vertex shader of a streamed trail cannot draw this.
    #[error("a trail with `{key}={value}` cannot be streamed; build its mesh on the CPU")]
    #[non_exhaustive]
    NotStreamed {
        /// The setting.
        key: &'static str,
        /// Its value.
        value: &'static str,
    },
    /// The setting would do nothing.
    #[error("`{key}` would do nothing {cause}")]
    #[non_exhaustive]
    NoEffect {
        /// The setting.
        key: &'static str,
        /// What it does nothing with.
        cause: String,
    },
    /// A registry already holds an algorithm of this name.
    #[error("an algorithm named `{0}` is already registered")]
    Duplicate(&'static str),
}

impl Error {
    /// The error for a `name` that is none of the `valid` ones.
    pub fn unknown<'a>(kind: &'static str, name: &str, valid: impl IntoIterator<Item = &'a str>) -> Self {
        let nearest = nearest_name(name, valid).map(str::to_owned);
        Self::Unknown { kind, name: name.to_owned(), nearest }
    }
}

fn suggestion(nearest: Option<&str>) -> String {
    nearest.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
}

/// The name in `valid` that is spelled most like `name`; the first of equals.
pub fn nearest_name<'a>(name: &str, valid: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name: String = name.to_ascii_lowercase().chars().take(100).collect();
    let likeness = |candidate: &str| -> f64 {
        // People often leave out the algorithm's prefix.
        let unprefixed = candidate.rsplit('.').next().unwrap_or(candidate);
        let score = |text: &str| {
            strsim::normalized_damerau_levenshtein(&name, &text.to_ascii_lowercase())
                + strsim::jaro_winkler(&name, &text.to_ascii_lowercase())
        };
        score(candidate).max(score(unprefixed))
    };
    valid.into_iter().min_by(|a, b| likeness(b).total_cmp(&likeness(a)))
}
