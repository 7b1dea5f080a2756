//! One trail's poses, newest first: how they are stored, and how one between two is found.

use glam::{Vec3, Vec3A, Vec4};

use super::swing::LEAD;
use crate::memory::prefetch;

/// The stored values are brought up to date after so many frames, before `f32` loses what a frame adds.
const MAX_PASSES: u8 = 128;

/// How the emitter lay, where the algorithm's odometer stood so.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pose {
    /// As a rung has it, with its length in `w`.
    pub across: Vec4,
    /// Of a blade: its lead, from where its middle is now, and in `w` how far that has travelled since.
    pub lead: Vec4,
    pub odometer: f64,
    pub age: f32,
}

impl Pose {
    #[inline(always)]
    pub(super) fn across(&self) -> Vec3A {
        Vec3A::from_vec4(self.across)
    }
}

/// Where the poses lie in a trail's memory. They creep towards its start, and are then moved back all at once.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Shelf {
    /// What is yet to be added to each stored `lead` and `age`.
    moved: Vec4,
    time: f32,
    passes: u8,
    first: u16,
    live: u16,
}

impl Shelf {
    #[inline(always)]
    pub(super) fn live<'a>(&self, poses: &'a [Pose]) -> &'a [Pose] {
        &poses[self.first.into()..][..self.live.into()]
    }

    /// Asks for the newest poses.
    #[inline(always)]
    pub(super) fn fetch(&self, poses: &[Pose]) {
        prefetch(poses.as_ptr().wrapping_add(self.first.into()).wrapping_sub(1), 6);
    }

    /// The blade's middle has `moved`, along a path of this `length`.
    #[inline(always)]
    pub(super) fn pass(&mut self, poses: &mut [Pose], dt: f32, moved: Vec3, length: f32) {
        self.moved += (-moved).extend(length);
        self.time += dt;
        self.passes += 1;
        // A long jump or frame would leave the next poses no precision.
        let blade = self.live(poses).first().map_or(0.0, |newest| newest.across.w);
        if self.passes == MAX_PASSES
            || self.moved.w > f32::from(MAX_PASSES) * blade
            || self.time > f32::from(MAX_PASSES) * dt
        {
            for pose in &mut poses[self.first.into()..][..self.live.into()] {
                pose.lead += self.moved;
                pose.age += self.time;
            }
            *self = Self { first: self.first, live: self.live, ..Self::default() };
        }
    }

    /// Adds a place for a newest pose, and keeps so many at most.
    pub(super) fn push(&mut self, poses: &mut [Pose], kept: usize, lifetime: f32) {
        let mut live = usize::from(self.live);
        let own = &mut poses[self.first.into()..][..live];
        // Where a fast blade has filled the history, the most crowded pose goes, so that the tail keeps its own.
        if live == kept && own[live - 2].age + self.time < lifetime {
            let gaps = own.array_windows().map(|[newer, _, older]| newer.odometer - older.odometer).zip(1..);
            let (_, crowded) = gaps.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
            own.copy_within(crowded + 1.., crowded);
        }
        live = live.min(kept - 1);
        if self.first == 0 {
            poses.copy_within(..live, poses.len() - live);
            self.first = (poses.len() - live) as u16;
        }
        self.first -= 1;
        self.live = live as u16 + 1;
    }

    #[inline(always)]
    pub(super) fn set_newest(&self, poses: &mut [Pose], odometer: f64, across: Vec3) {
        let lead = (across * LEAD).extend(0.0) - self.moved;
        poses[usize::from(self.first)] =
            Pose { across: across.extend(across.length()), lead, odometer, age: -self.time };
    }

    pub(super) fn history<'a>(&self, poses: &'a [Pose]) -> History<'a> {
        History { poses: self.live(poses), moved: self.moved, reached: 0 }
    }
}

/// Finds poses, each from where it found the last. So it is fastest from head to tail.
pub(super) struct History<'a> {
    poses: &'a [Pose],
    moved: Vec4,
    /// How many poses were newer than the last that was asked for.
    reached: usize,
}

impl History<'_> {
    /// The pose at this reading of the odometer.
    #[inline(always)]
    pub(super) fn at(&mut self, odometer: f64) -> Pose {
        let is_newer = |index: usize| self.poses.get(index).is_some_and(|pose| pose.odometer > odometer);
        let mut reached = self.reached;
        while reached > 0 && !is_newer(reached - 1) {
            reached -= 1;
        }
        // A quad spans a few poses, and nothing can predict how many.
        reached += (0..3).map(|ahead| usize::from(is_newer(reached + ahead))).sum::<usize>();
        while is_newer(reached) {
            reached += 1;
        }
        self.reached = reached;
        let pose = match (self.poses.get(reached.wrapping_sub(1)), self.poses.get(reached)) {
            (Some(newer), Some(older)) => {
                let t = (odometer - older.odometer) as f32 / (newer.odometer - older.odometer) as f32;
                let chord = older.across + (newer.across - older.across) * t;
                let stretch = chord.w / Vec3A::from_vec4(chord).length();
                let across =
                    if stretch.is_finite() { (chord * stretch).with_w(chord.w) } else { newer.across };
                let lead = older.lead + (newer.lead - older.lead) * t + (across - chord).with_w(0.0) * LEAD;
                Pose { across, lead, ..*newer }
            }
            (newer, older) => newer.or(older).copied().unwrap_or_default(),
        };
        Pose { lead: pose.lead + self.moved, ..pose }
    }
}
