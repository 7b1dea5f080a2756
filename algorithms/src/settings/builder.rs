//! Settings with types, so that a misspelt one does not compile.

use std::marker::PhantomData;

use super::{Error, Field, Setting, Settings};

/// The settings of one algorithm, with a typed method for each. Each algorithm's `builder()` gives one.
///
/// A method is named as its setting is, without the algorithm's prefix. Colours are `0xRRGGBBAA`.
/// A value that is out of its range, or that would do nothing, is refused at the end of the chain.
///
/// ```
/// use trailbench_algorithms::{Caps, Steady};
///
/// let slash = Steady::builder()
///     .lifetime(0.25)
///     .width(0.3)
///     .width_curve(&[1.0, 0.8, 0.0])
///     .colour_curve(&[0xffffffff, 0x40a0ff00])
///     .caps(Caps::Round);
/// let fleet = slash.fleet(1)?;
/// assert!(slash.lifetime(-1.0).fleet(1).is_err());
/// # Ok::<(), trailbench_algorithms::Error>(())
/// ```
///
/// Another algorithm's setting does not compile.
///
/// ```compile_fail,E0599
/// trailbench_algorithms::Classic::builder().fade(0.5);
/// ```
#[must_use]
pub struct Builder<A> {
    /// Or the first refusal.
    settings: Result<Settings, Error>,
    algorithm: PhantomData<fn() -> A>,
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

impl<A> Builder<A> {
    /// The settings, for [`Fleet::set_settings`](crate::Fleet::set_settings).
    pub fn settings(&self) -> Result<Settings, Error> {
        self.settings.clone().and_then(|settings| settings.check_effects().map(|()| settings))
    }

    pub(crate) fn change(mut self, change: impl FnOnce(&mut Settings) -> Result<(), Error>) -> Self {
        self.settings = self.settings.and_then(|mut settings| change(&mut settings).map(|()| settings));
        self
    }

    /// `None` is a curve with no keys, or with too many.
    pub(crate) fn with(self, setting: &Setting, field: Option<impl Field>) -> Self {
        let value = field.map(|field| field.value()).ok_or_else(|| setting.refusal("so many keys"));
        self.change(|settings| settings.put(setting, value?))
    }
}
