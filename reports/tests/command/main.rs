//! The `trailbench` command, run as a user runs it.

mod commands;
mod output_folder;
mod own_algorithm;
mod pictures;
mod report;
mod support;
