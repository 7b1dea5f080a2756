//! The faults that one frame's triangles show: facets, overlap, spikes, notches and skew.

use trailbench_algorithms::Facing;

use super::facets::Facets;
use super::faults::{Faults, Sighting};
use super::frames::Frames;
use super::overlap::Overlap;
use super::silhouette::Silhouette;
use super::{Metric, Scene, skew, stroke};

const FAULTS: [Metric; 5] =
    [Metric::FacetPx, Metric::OverlapPx2, Metric::SpikePx, Metric::NotchPx, Metric::SkewPx];

/// Reused from frame to frame, for its buffers.
#[derive(Default)]
pub(super) struct OutlineFaults {
    facets: Facets,
    overlap: Overlap,
    silhouette: Silhouette,
    unpaired: Vec<skew::Half>,
}

impl OutlineFaults {
    /// Returns how many pixels of the head no trail could have drawn.
    pub(super) fn measure(&mut self, scene: &Scene, frames: &Frames, faults: &mut Faults) -> f64 {
        let Scene { trail, surface, spine, screen, .. } = scene;
        if !spine.nodes.iter().any(|node| node.weight > 0.0) {
            return 0.0;
        }
        let mut found = FAULTS.map(|fault| Sighting::at_most(faults.to_beat(fault)));
        let [facet, overlap, spike, notch, skew] = &mut found;
        self.facets.find(spine, surface, trail, screen, facet);
        self.overlap.find(spine, surface, trail, screen, overlap);
        skew::find(scene, &mut self.unpaired, skew);
        let is_stroke = match trail.ideal.facing {
            Facing::Camera => true,
            Facing::Plane => screen.looks_along(trail.ideal.now.plane_normal),
            _ => trail.ideal.ground(trail.now.time).is_some_and(|normal| screen.looks_along(normal)),
        };
        let mut unavoidable = 0.0;
        if is_stroke {
            stroke::find_spike(spine, surface, spike);
            stroke::find_notch(spine, surface, notch);
            unavoidable = self.silhouette.compare_head(scene, frames, [spike, notch]);
        } else if trail.ideal.facing == Facing::Blade {
            self.silhouette.compare_blade(scene, frames, [spike, notch]);
        } else {
            stroke::compare_rungs(spine, surface, spike, notch);
        }
        FAULTS.into_iter().zip(found).for_each(|(fault, sighting)| faults.note(fault, sighting));
        unavoidable
    }
}
