//! What a mesh aims at: the tape, and the shared settings that bear on the ideal trail.

use glam::DVec3;
use trailbench_algorithms::{Facing, Keys, Mapping, Settings};

use crate::tape::{Moment, Tape};

/// The trail that a mesh aims at, in the tape's units.
#[derive(Clone, Debug)]
pub(crate) struct Ideal {
    pub settings: Settings,
    emitter: Tape,
    /// What the centreline follows: the emitter, or the middle of its blade.
    pub path: Tape,
    pub facing: Facing,
    pub mapping: Mapping,
    /// Where the ribbon is seen from, before any shift of the world. With none, along the normal.
    pub camera: Option<DVec3>,
    /// The unit of every metric of length: the greatest width, or a blade's length.
    pub width: f64,
    /// The trail's greatest length.
    pub longest: f64,
    pub width_curve: Keys<f32>,
    pub curves_by: Mapping,
    /// The rest can change over time.
    pub now: Now,
    changes: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Now {
    pub lifetime: f64,
    pub tile_length: f64,
    pub width: f64,
    pub plane_normal: DVec3,
    /// What scrolling takes off `u`.
    pub scrolled: Option<f64>,
}

impl Now {
    fn at(settings: &Settings, time: f64) -> Self {
        let scrolled = settings.scrolled(time)[0].map(f64::from);
        let settings = settings.at(time);
        let plane_normal = settings.plane_normal().as_dvec3();
        Self {
            lifetime: settings.lifetime(),
            tile_length: settings.tile_length(),
            width: settings.width(),
            plane_normal,
            scrolled,
        }
    }
}

impl Ideal {
    pub(crate) fn new(tape: &Tape, settings: &Settings, mapping: Mapping, camera: Option<DVec3>) -> Self {
        let facing = settings.facing();
        let now = Now::at(settings, 0.0);
        let blade_length = |moment: &Settings| {
            Some(f64::from(moment.blade()[0].distance(moment.blade()[1]))).filter(|length| *length > 0.0)
        };
        let width = |moment: Settings| {
            blade_length(&moment).filter(|_| facing == Facing::Blade).unwrap_or(moment.width())
        };
        let middle = |[base, tip]: [glam::Vec3; 2]| base.midpoint(tip).as_dvec3();
        let fixed = (!settings.change_over_time()).then(|| middle(settings.blade()));
        let middle_at = |time: f64| fixed.unwrap_or_else(|| middle(settings.at(time).blade()));
        let path = if facing == Facing::Blade { tape.following(middle_at) } else { tape.clone() };
        let longest_lifetime = settings.at_each_key().map(|moment| moment.lifetime()).fold(0.0, f64::max);
        Self {
            settings: settings.clone(),
            emitter: tape.clone(),
            longest: path.longest_trail(longest_lifetime),
            path,
            facing,
            mapping,
            camera,
            width: settings.at_each_key().map(width).fold(0.0, f64::max),

            width_curve: settings.width_curve(),
            curves_by: settings.curves_by(),
            changes: settings.change_over_time() || now.scrolled.is_some(),
            now,
        }
    }

    pub(crate) fn move_to(&mut self, time: f64) {
        if self.changes {
            self.now = Now::at(&self.settings, time);
        }
    }

    /// Whether `u` counts only modulo 1.
    pub(crate) fn wraps(&self) -> bool {
        self.mapping == Mapping::World || self.now.scrolled.is_some()
    }

    /// For a shape that follows the emitter's orientation, the direction across the ribbon as it was
    /// laid at this time: a unit vector, or the blade.
    pub(super) fn across(&self, time: f64) -> Option<DVec3> {
        self.facing.follows_orientation().then(|| {
            let settings = self.settings.at(time);
            let orientation = self.emitter.orientation(&self.emitter.at(time));
            match (self.facing, settings.blade()) {
                (Facing::Blade, [base, tip]) => orientation * (tip - base).as_dvec3(),
                (Facing::Heading, _) => {
                    settings.plane_normal().as_dvec3().cross(orientation * DVec3::X).normalize_or_zero()
                }
                _ => orientation * settings.emitter_axis().as_dvec3(),
            }
        })
    }

    pub(crate) fn camera_at(&self, now: &Moment) -> Option<DVec3> {
        self.camera.map(|camera| camera + now.carry.shifts)
    }

    pub(super) fn viewer(&self, now: &Moment) -> Viewer {
        Viewer {
            camera: self.camera_at(now).map(|camera| (camera - now.carry.all) / self.width),
            plane_normal: self.now.plane_normal,
            is_faced: matches!(self.facing, Facing::Camera | Facing::Plane),
        }
    }
}

/// Where the mesh is seen from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Viewer {
    camera: Option<DVec3>,
    plane_normal: DVec3,
    /// Whether the ribbon is meant to face it, so that its width counts as it is seen.
    pub is_faced: bool,
}

impl Viewer {
    /// The unit vector from `point` to the viewer.
    pub(super) fn seen_from(self, point: DVec3) -> DVec3 {
        self.camera.map_or(self.plane_normal, |camera| (camera - point).normalize_or(DVec3::Z))
    }
}
