//! The algorithms against closed forms, through the public API alone.

mod blades;
mod builders;
mod classic;
mod curve_keys;
mod defaults;
mod every_algorithm;
mod for_renderers;
mod hermite;
mod history;
mod homeworld;
mod joins;
mod looks;
mod over_time;
mod particle_physics;
mod pools;
mod properties;
mod registry;
mod resampled;
mod ribbon;
mod rig;
mod ronimo;
mod shapes;
mod spline;
mod steady;
mod streams;
