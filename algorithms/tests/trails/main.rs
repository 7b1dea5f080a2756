//! The algorithms against closed forms, through the public API alone.

mod classic;
mod every_algorithm;
mod flight;
mod for_renderers;
mod hermite;
mod homeworld;
mod over_time;
mod properties;
mod registry;
mod resampled;
mod ribbon;
mod rig;
mod ronimo;
mod shapes;
mod steady;
