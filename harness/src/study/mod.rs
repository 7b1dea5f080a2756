//! The one pipeline: a [`Study`] is run, and the rule decides on its [`Results`]. A recommendation tunes first.

mod decide;
mod pipeline;
mod programs;
mod results;
mod run;
mod spec;
mod tune;

pub use decide::{Condition, Overview, Regression, Setup, is_same_line, leaders};
pub use results::{
    Answer, Candidate, Certainty, Estimate, JodClip, MotionSplit, Programs, Recommendation, Rejection,
    Results, Reweighting, Run, Sweep, Switch, Tuned, WorstFault,
};
pub use run::Inputs;
pub use spec::{Concern, Contender, Goal, Interval, Study, Sweeps, Tuning};
