//! The viewer as a program: its command line, its files and its real window.

mod command_line;
#[cfg(feature = "window")]
mod desktop;
#[path = "../../src/testing/mod.rs"]
mod skip;
mod support;
#[cfg(feature = "window")]
mod window;
