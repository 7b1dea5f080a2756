//! Fixed experiments on the built-in tapes: the articles' claims, and the hard motions.

mod articles;
mod claim;
mod hard;
mod hard_motion;
mod rig;
mod shot;

pub use articles::test_claims;
pub use claim::{Breakdown, Claim, Trial};
pub use hard::try_hard_motions;
pub use hard_motion::{Attempt, HardFigure, HardMotion};
