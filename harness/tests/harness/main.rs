//! The harness through its public API: files in, figures out.

mod builtin_tapes;
mod claims;
mod known_answers;
mod mesh_layouts;
mod mutated_files;
mod players;
mod recordings;
mod ribbons;
mod studies;
mod styles;
mod support;
mod tape_files;
