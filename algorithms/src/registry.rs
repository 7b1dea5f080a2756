//! Algorithms by name, and by type.

use crate::algorithm::{Description, TrailAlgorithm, find_setting};
use crate::fleet::Fleet;
use crate::methods::{Classic, Hermite, History, Homeworld, Resampled, Ronimo, Spline, Steady};
use crate::pool::Pool;
use crate::settings::{Builder, Error, Setting, Settings};

/// An algorithm picked at run time.
#[derive(Clone, Copy, Debug)]
pub struct Algorithm {
    description: Description,
    fleet: fn(&Settings, usize) -> Fleet,
}

impl Algorithm {
    fn of<A: TrailAlgorithm>() -> Self {
        Self { description: A::DESCRIPTION, fleet: Fleet::new::<A> }
    }

    /// What the algorithm says about itself.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// A fleet of this many empty trails.
    pub fn fleet(&self, settings: &Settings, trails: usize) -> Fleet {
        (self.fleet)(settings, trails)
    }
}

/// The algorithms that commands, charts and benchmarks offer.
#[derive(Clone, Debug)]
pub struct Registry {
    algorithms: Vec<Algorithm>,
}

impl Registry {
    /// This crate's algorithms.
    pub fn builtin() -> Self {
        // Charts take an algorithm's colour from its place here, so new ones go last.
        let algorithms = vec![
            Algorithm::of::<Homeworld>(),
            Algorithm::of::<Ronimo>(),
            Algorithm::of::<Resampled>(),
            Algorithm::of::<Hermite>(),
            Algorithm::of::<Classic>(),
            Algorithm::of::<Steady>(),
            Algorithm::of::<History>(),
            Algorithm::of::<Spline>(),
        ];
        Self { algorithms }
    }

    /// Adds an algorithm, unless its name is taken or a default or a knob is outside its range.
    pub fn add<A: TrailAlgorithm>(&mut self) -> Result<(), Error> {
        let description = A::DESCRIPTION;
        if self.algorithm(description.name).is_ok() {
            return Err(Error::Duplicate(description.name));
        }
        for setting in description.settings {
            setting.default_value()?;
        }
        for knob in description.knobs {
            knob.values.iter().try_for_each(|value| knob.setting.parse(value).map(drop))?;
        }
        self.algorithms.push(Algorithm::of::<A>());
        Ok(())
    }

    /// Every algorithm, in the order of registration.
    pub fn algorithms(&self) -> &[Algorithm] {
        &self.algorithms
    }

    /// The algorithm of this name.
    pub fn algorithm(&self, name: &str) -> Result<&Algorithm, Error> {
        let names = self.algorithms.iter().map(|algorithm| algorithm.description.name);
        let found = self.algorithms.iter().find(|a| a.description.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::unknown("algorithm", name, names))
    }

    /// The setting with this key, whether shared or any algorithm's own.
    pub fn setting(&self, key: &str) -> Result<&'static Setting, Error> {
        find_setting(key, || {
            self.algorithms.iter().flat_map(|algorithm| algorithm.description.all_settings())
        })
    }
}

macro_rules! builders {
    ($($algorithm:ty),*) => {$(
        impl $algorithm {
            /// Its settings, all at their defaults.
            pub fn builder() -> Builder<Self> {
                Builder::default()
            }
        }
    )*};
}

builders!(Classic, Hermite, History, Homeworld, Resampled, Ronimo, Spline, Steady);

impl<A: TrailAlgorithm> Builder<A> {
    /// Sets a value by its key and as text, which is the way to give a curve over time.
    pub fn set(self, key: &str, value: &str) -> Self {
        self.change(|settings| settings.set(A::DESCRIPTION.setting(key)?, value))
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
