//! What can happen to an emitter besides moving.

use trailbench_algorithms::Error as NameError;

use crate::support::Error;
use crate::support::text::keyword;

/// The events of one step. A frame that spans many steps of a tape may have several.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Events(u8);

impl Events {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const TELEPORT: Self = Self(1);
    pub(crate) const SHIFT: Self = Self(2);
    pub(crate) const CORRECTION: Self = Self(4);
    pub(crate) const STOP: Self = Self(8);
    pub(crate) const START: Self = Self(16);
    pub(crate) const JUMPS: Self = Self(1 | 2 | 4);

    const NAMED: [(&str, Self); 5] = [
        ("teleport", Self::TELEPORT),
        ("shift", Self::SHIFT),
        ("correction", Self::CORRECTION),
        ("stop", Self::STOP),
        ("start", Self::START),
    ];

    /// Reads names joined by `+` or spaces.
    pub(crate) fn parse(text: &str) -> Result<Self, Error> {
        let text = keyword(text);
        let mut words = text.split(['+', ' ']).filter(|word| !word.is_empty());
        words.try_fold(Self::NONE, |events, word| {
            let known = Self::NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
            let unknown = || NameError::unknown("event", word, Self::NAMED.map(|(name, _)| name));
            Ok(events.with(known.ok_or_else(unknown)?.1))
        })
    }

    pub(crate) fn names(self) -> impl Iterator<Item = &'static str> {
        Self::NAMED.into_iter().filter(move |(_, event)| self.has(*event)).map(|(name, _)| name)
    }

    /// Whether any of `others` is among these.
    pub(crate) fn has(self, others: Self) -> bool {
        self.0 & others.0 != 0
    }

    pub(crate) fn with(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }

    pub(crate) fn only(self, others: Self) -> Self {
        Self(self.0 & others.0)
    }
}
