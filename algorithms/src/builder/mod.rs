//! Settings with types, so that a misspelt one does not compile.

mod choices;
mod setters;

use std::marker::PhantomData;

use crate::algorithm::TrailAlgorithm;
use crate::fleet::Fleet;
use crate::pool::Pool;
use crate::settings::{Error, Settings};
pub use choices::*;

/// The settings of one algorithm, with a typed method for each. Each algorithm's `builder()` gives one.
///
/// A method is named as its setting is, without the algorithm's prefix. Colours are `0xRRGGBBAA`.
/// A value that is out of its range is refused at the end of the chain.
///
/// ```
/// use trailbench_algorithms::{Joins, Steady};
///
/// let slash = Steady::builder()
///     .lifetime(0.25)
///     .width(0.3)
///     .width_curve(&[1.0, 0.8, 0.0])
///     .colour_curve(&[0xffffffff, 0x40a0ff00])
///     .joins(Joins::Round)
///     .smoothing(0.1);
/// let fleet = slash.fleet(1)?;
/// assert!(slash.lifetime(-1.0).fleet(1).is_err());
/// # Ok::<(), trailbench_algorithms::Error>(())
/// ```
///
/// Another algorithm's setting does not compile.
///
/// ```compile_fail,E0599
/// trailbench_algorithms::Classic::builder().smoothing(0.1);
/// ```
#[must_use]
pub struct Builder<A> {
    /// Or the first refusal.
    settings: Result<Settings, Error>,
    algorithm: PhantomData<fn() -> A>,
}

/// A value as a setting reads it.
trait Text {
    fn text(&self) -> String;
}

impl<A> Default for Builder<A> {
    fn default() -> Self {
        Self { settings: Ok(Settings::default()), algorithm: PhantomData }
    }
}

impl<A> Clone for Builder<A> {
    fn clone(&self) -> Self {
        Self { settings: self.settings.clone(), algorithm: PhantomData }
    }
}

impl<A> std::fmt::Debug for Builder<A> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.settings.fmt(f)
    }
}

impl<A: TrailAlgorithm> Builder<A> {
    /// Sets a value by its key and as text, which is the way to give a curve over time.
    pub fn set(mut self, key: &str, value: &str) -> Self {
        self.settings = self.settings.and_then(|mut settings| {
            settings.set(A::DESCRIPTION.setting(key)?, value)?;
            Ok(settings)
        });
        self
    }

    /// The settings, for [`Fleet::set_settings`].
    pub fn settings(&self) -> Result<Settings, Error> {
        self.settings.clone()
    }

    /// A fleet of this many empty trails.
    pub fn fleet(&self, trails: usize) -> Result<Fleet, Error> {
        Ok(Fleet::new::<A>(&self.settings()?, trails))
    }

    /// A pool with no trails yet.
    pub fn pool(&self) -> Result<Pool, Error> {
        self.fleet(0).map(Pool::new)
    }
}
