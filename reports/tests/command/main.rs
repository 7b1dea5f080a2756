//! The `trailbench` command, run as a user runs it.

mod answer;
mod commands;
mod docs;
mod output_folder;
mod own_algorithm;
mod pictures;
mod recommend;
mod recordings;
mod redraw;
mod released;
mod report;
mod support;
