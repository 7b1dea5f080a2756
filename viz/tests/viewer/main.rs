//! The viewer as a program: its command line, its files and its real window.

mod command_line;
mod desktop;
#[path = "../../src/testing/skip.rs"]
mod skip;
mod support;
mod window;
