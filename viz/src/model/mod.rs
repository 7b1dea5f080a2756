//! What is being shown, and the replays that show it. Nothing here draws.

mod blind;
mod camera;

mod drawing;
mod look;
mod recipe;
mod scores;
mod setup;
mod stage;
mod transport;

pub(crate) use blind::Blind;
pub(crate) use camera::{Camera, Lens, Viewpoint};

pub(crate) use drawing::Drawing;
pub(crate) use look::{Blend, Combine, Look, Overlay, Shape};
pub(crate) use scores::Score;
pub(crate) use setup::{Layout, MAX_CONTENDERS, MAX_SHIPS, OpenTape, PACINGS, Setup, push_with_free_label};
pub(crate) use stage::Stage;
pub(crate) use trailbench_harness::internal::{Image, Texture};
pub(crate) use transport::Transport;
