//! What a mesh aims at: the tape, and the shared settings that bear on the ideal trail.

use glam::{DVec3, Vec4};
use trailbench_algorithms::{Caps, Facing, Keys, Mapping, Settings};

use super::{Metric, Sight};
use crate::tape::{Moment, Tape};
use crate::view::{Eye, View};

/// The trail that a mesh aims at, in the tape's units.
#[derive(Clone, Debug)]
pub(crate) struct Ideal {
    pub settings: Settings,
    pub view: View,
    pub sight: Sight,
    /// `None` for a recording that does not say.
    pub caps: Option<Caps>,
    emitter: Tape,
    /// What the head is on: the emitter, or the middle of its blade.
    pub head_path: Tape,
    /// What the centreline follows: the same, with its corners rounded if the view says so.
    pub path: Tape,
    pub facing: Facing,
    pub mapping: Mapping,
    pub eye: Eye,
    /// Whether the ribbon lies in a plane and is judged along its normal, rather than from the eye.
    pub is_flat: bool,
    /// The unit of every metric of length: the greatest width, or a blade's length.
    pub width: f64,
    /// The trail's greatest length.
    pub longest: f64,
    pub width_curve: Keys<f32>,
    /// What that and the colours run over.
    pub curves_by: Mapping,
    /// What a recording's meshes do not show, and so is not measured.
    pub hidden: Vec<Metric>,
    /// The rest can change over time.
    pub now: Now,
    pub(super) changes: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Now {
    pub lifetime: f64,
    pub tile_length: f64,
    pub width: f64,
    pub blade_length: f64,
    pub plane_normal: DVec3,
    pub colours: Keys<Vec4>,
    /// What scrolling takes off `u`.
    pub scrolled: Option<f64>,
}

impl Now {
    fn at(settings: &Settings, view: &View, time: f64) -> Self {
        let scrolled = settings.scrolled(time)[0].map(f64::from);
        let settings = settings.at(time);
        let plane_normal = settings.plane_normal().as_dvec3();
        Self {
            lifetime: settings.lifetime(),
            tile_length: settings.tile_length(),
            width: settings.width(),
            blade_length: f64::from(settings.blade()[0].distance(settings.blade()[1])),
            plane_normal,
            colours: view.colours(&settings),
            scrolled,
        }
    }
}

impl Ideal {
    pub(crate) fn new(
        tape: &Tape,
        settings: &Settings,
        mapping: Mapping,
        view: &View,
        fps: f64,
        is_flat: bool,
    ) -> Self {
        let facing = settings.facing();
        let now = Now::at(settings, view, 0.0);
        let blade_length = |moment: &Settings| {
            Some(f64::from(moment.blade()[0].distance(moment.blade()[1]))).filter(|length| *length > 0.0)
        };
        let width = |moment: Settings| {
            blade_length(&moment).filter(|_| facing == Facing::Blade).unwrap_or(moment.width())
        };
        let middle = |[base, tip]: [glam::Vec3; 2]| base.midpoint(tip).as_dvec3();
        let fixed = (!settings.change_over_time()).then(|| middle(settings.blade()));
        let middle_at = |time: f64| fixed.unwrap_or_else(|| middle(settings.at(time).blade()));
        let head_path = if facing == Facing::Blade { tape.following(middle_at) } else { tape.clone() };
        let width = settings.at_each_key().map(width).fold(0.0, f64::max);
        let path = as_wanted(&head_path, view, width);
        let longest_lifetime = settings.longest_lifetime();
        Self {
            settings: settings.clone(),
            view: view.clone(),
            sight: Sight::new(view.display(), fps),
            caps: settings.has(&Settings::CAPS).then_some(settings.caps),
            emitter: tape.clone(),
            head_path,
            longest: path.longest_trail(longest_lifetime),
            path,
            facing,
            mapping,
            eye: Eye::new(view, tape),
            is_flat,
            width,
            width_curve: settings.width_curve,
            curves_by: settings.curves_by(),
            hidden: Vec::new(),
            changes: settings.change_over_time() || now.scrolled.is_some(),
            now,
        }
    }

    pub(crate) fn move_to(&mut self, time: f64) {
        if self.changes {
            self.now = Now::at(&self.settings, &self.view, time);
        }
    }

    /// The centreline at this time, as so many evenly spaced steps from head to tail, piece by piece. It is settled.
    pub(crate) fn centreline(&self, time: f64, steps: usize) -> Vec<Vec<DVec3>> {
        let path = &self.path;
        let [head, tail] = [time, time - self.settings.at(time).lifetime].map(|time| path.at(time).drawn);
        let inner =
            (0..steps).map(|index| path.place_reaching(head + (tail - head) * index as f64 / steps as f64));
        let places: Vec<_> =
            inner.chain([path.place_leaving(tail)]).flatten().filter(|_| head > tail).collect();
        let pieces = places.chunk_by(|newer, older| newer.piece == older.piece);
        pieces.map(|piece| piece.iter().map(|place| place.settled).collect()).collect()
    }

    /// Whether `u` counts only modulo 1.
    pub(crate) fn wraps(&self) -> bool {
        self.mapping == Mapping::World || self.now.scrolled.is_some()
    }

    /// For a shape that follows the emitter's orientation, the direction across the ribbon as it was
    /// laid at this time: a unit vector, or the blade.
    pub(super) fn across(&self, time: f64) -> Option<DVec3> {
        (self.facing.follows_orientation() && self.facing != Facing::Ground).then(|| {
            let settings = self.settings.at(time);
            let now = self.emitter.at(time);
            let orientation = self.emitter.orientation(&now);
            match (self.facing, settings.blade()) {
                (Facing::Blade, [base, tip]) => self.emitter.offset_of((tip - base).as_dvec3(), &now),
                (Facing::Heading, _) => {
                    settings.plane_normal().as_dvec3().cross(orientation * DVec3::X).normalize_or_zero()
                }
                _ => orientation * settings.emitter_axis().as_dvec3(),
            }
        })
    }

    /// How far a blade's trail is off the blade's middle, in blades, where it has so much of its width.
    pub(super) fn taper_shift(&self, width: f64) -> f64 {
        if self.facing == Facing::Blade { (self.settings.taper_to - 0.5) * (1.0 - width) } else { 0.0 }
    }

    /// Under `facing=ground`, the ground's normal where the emitter was at this time.
    pub(super) fn ground(&self, time: f64) -> Option<DVec3> {
        (self.facing == Facing::Ground)
            .then(|| self.emitter.orientation(&self.emitter.at(time)) * self.now.plane_normal)
    }

    /// The path of a blade's tip.
    pub(super) fn tip_path(&self) -> Tape {
        let tip = |settings: &Settings| settings.blade()[1].as_dvec3();
        let fixed = (!self.settings.change_over_time()).then(|| tip(&self.settings));
        let path = self.emitter.following(|time| fixed.unwrap_or_else(|| tip(&self.settings.at(time))));
        as_wanted(&path, &self.view, self.width)
    }

    /// Where the ribbon is seen from when the tape starts, unless it is flat.
    pub(crate) fn camera(&self) -> Option<DVec3> {
        self.camera_at(&self.path.at(0.0))
    }

    pub(crate) fn camera_at(&self, now: &Moment) -> Option<DVec3> {
        (!self.is_flat).then(|| self.eye.at(now))
    }

    pub(super) fn viewer(&self, now: &Moment) -> Viewer {
        Viewer {
            camera: self.camera_at(now).map(|camera| (camera - now.carry.all) / self.width),
            plane_normal: self.now.plane_normal,
            is_faced: matches!(self.facing, Facing::Camera | Facing::Plane),
            is_blade: self.facing == Facing::Blade,
        }
    }
}

fn as_wanted(path: &Tape, view: &View, width: f64) -> Tape {
    view.corner_radius().map_or_else(|| path.clone(), |radius| path.rounded(width, radius))
}

/// Where the mesh is seen from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Viewer {
    camera: Option<DVec3>,
    plane_normal: DVec3,
    /// Whether the ribbon is meant to face it, so that its width counts as it is seen.
    pub is_faced: bool,
    /// Whether its width is the length of a rung, at whatever slant that lies to the path.
    pub is_blade: bool,
}

impl Viewer {
    /// The unit vector from `point` to the viewer.
    pub(super) fn seen_from(self, point: DVec3) -> DVec3 {
        self.camera.map_or(self.plane_normal, |camera| (camera - point).normalize_or(DVec3::Z))
    }
}
