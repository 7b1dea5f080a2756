//! Results in words: the sentences and tables that the terminal and the page share.

pub(crate) mod candidate;
pub(crate) mod claims;
pub(crate) mod faults;
pub(crate) mod hard_motions;
pub(crate) mod lead;
pub(crate) mod terminal;
