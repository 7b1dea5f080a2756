//! Fixed experiments on the built-in tapes: the articles' claims, and the hard motions.

mod claims;
mod hard;
mod rig;
mod shot;

pub use claims::test_claims;
pub use hard::try_hard_motions;
