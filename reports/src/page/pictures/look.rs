//! The view's texture, blend and colours, as `player.js` takes them.

use itertools::Itertools;
use trailbench_harness::internal::Failure;
use trailbench_harness::{Inputs, View};

use super::clip::deflated;
use crate::charts::Entry;
use crate::text::candidate::name;

/// The player needs no more texels across a trail than this.
const TEXELS_ACROSS: u32 = 64;

/// Lists are numbers with spaces between them.
pub(crate) struct Look {
    pub texture_name: String,
    pub texture_width: u32,
    /// RGBA as the texture has it, deflated.
    pub texels: String,
    pub background: String,
    pub is_additive: bool,
}

/// One contender that the player can show.
pub(crate) struct Panel {
    pub label: String,
    pub algorithm: String,
    /// The keys from head to tail, each as sRGB and alpha from 0 to 1.
    pub colours: String,
    pub repeats: bool,
}

fn list(numbers: impl IntoIterator<Item = f32>) -> String {
    numbers.into_iter().map(|number| format!("{number:.3}")).join(" ")
}

impl Look {
    pub(super) fn new(view: &View) -> Result<Self, Failure> {
        let texture = view.texture();
        let image = texture.image();
        let ([texture_width, _], texels) = image.level_within(TEXELS_ACROSS);
        Ok(Self {
            texture_name: texture.name().to_owned(),
            texture_width,
            texels: deflated(texels.as_flattened())?,
            background: list(view.background().to_array()),
            is_additive: view.is_additive(),
        })
    }
}

impl Panel {
    pub(super) fn new(inputs: &Inputs, entry: &Entry) -> Result<Self, Failure> {
        let footage = inputs.footage(entry.setup.runs[0])?;
        let settings = footage.settings();
        Ok(Self {
            label: name(entry.candidate).to_owned(),
            algorithm: entry.candidate.algorithm.clone(),
            colours: list(inputs.study.view.colours(settings).keys().iter().flat_map(|key| key.to_array())),
            repeats: settings.texture_repeats(footage.mapping()),
        })
    }
}
