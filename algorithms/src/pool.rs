//! Trails that come and go.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;

use crate::centreline::Centreline;
use crate::emitter::Emitter;
use crate::fleet::{Fleet, usable, usable_duration};
use crate::settings::Settings;

const MIN_SLOTS: usize = 16;

/// A [`Fleet`] whose trails come and go: spawn one for each shot, and release it when the shot hits.
///
/// A released trail fades out where it is, and then frees its slot. The pool grows when it has no free slot, and
/// only then allocates. Every loop passes a free slot by.
///
/// ```
/// use trailbench_algorithms::{Emitter, Mesh, Steady};
///
/// let mut shots = Steady::builder().width(0.1).lifetime(0.25).pool()?;
/// let mut mesh: Mesh = Mesh::default();
/// let shot = shots.spawn(Emitter::at([0.0; 3]));
/// for frame in 1..=30 {
///     if frame <= 10 {
///         shots.set_emitter(shot, Emitter::at([frame as f32, 0.0, 0.0]));
///     }
///     if frame == 10 {
///         shots.release(shot);
///     }
///     shots.update(1.0 / 60.0);
///     shots.fleet().build_mesh([0.0, 0.0, 50.0], &mut mesh)?;
///     assert_eq!(shots.is_empty(shot), mesh.indices().is_empty());
/// }
/// // It has faded, and its handle does nothing any more.
/// assert_eq!(shots.live_count(), 0);
/// assert!(!shots.release(shot));
/// # Ok::<(), trailbench_algorithms::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pool {
    fleet: Fleet,
    emitters: Vec<Emitter>,
    slots: Vec<Slot>,
    /// The lowest is taken first, so that the live trails stay close together.
    free: BinaryHeap<Reverse<u32>>,
    /// The slots that are not free, in no order.
    live: Vec<u32>,
    world_shift: Vec3,
    line: Centreline,
}

/// Names one trail of a [`Pool`]. Once that has freed its slot, the handle is stale and every call ignores it.
///
/// The default handle is always stale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TrailHandle {
    slot: u32,
    generation: u32,
}

impl TrailHandle {
    /// The handle as one number, to keep in another language. Only the default handle gives 0.
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.slot)
    }

    /// The handle that gave this number. Any other number gives a stale one.
    pub fn from_bits(bits: u64) -> Self {
        Self { slot: bits as u32, generation: (bits >> 32) as u32 }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    generation: u32,
    phase: Phase,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Phase {
    #[default]
    Free,
    Held,
    Released,
}

impl Pool {
    /// A pool whose slots are this fleet's trails, all cleared and free. It may have none.
    pub fn new(mut fleet: Fleet) -> Self {
        let count = fleet.trail_count();
        (0..count).for_each(|trail| fleet.clear(trail));
        let (emitters, slots, free, live, world_shift, line) = Default::default();
        let mut pool = Self { fleet, emitters, slots, free, live, world_shift, line };
        pool.reserve(count);
        pool
    }

    /// The fleet, to build its mesh or stream it.
    pub fn fleet(&self) -> &Fleet {
        &self.fleet
    }

    /// As [`Fleet::set_settings`].
    pub fn set_settings(&mut self, settings: &Settings) {
        self.fleet.set_settings(settings);
    }

    /// As [`Fleet::change_settings`].
    pub fn change_settings(&mut self, changes: &Settings) {
        self.fleet.change_settings(changes);
    }

    /// Grows to so many slots, so that spawning does not allocate.
    pub fn reserve(&mut self, slots: usize) {
        let added = self.slots.len()..slots.max(self.slots.len());
        self.fleet.grow(added.end);
        self.emitters.resize(added.end, Emitter::new(Vec3::ZERO, Vec3::ZERO));
        self.slots.resize(added.end, Slot::default());
        self.live.reserve(added.end - self.live.len());
        self.free.reserve(added.end - self.free.len());
        for slot in added {
            // Tracing it gives the spare line all the memory that the algorithm will ask for.
            self.fleet.is_empty(slot, &mut self.line);
            self.fleet.set_idle(slot);
            self.free.push(Reverse(slot as u32));
        }
    }

    /// How many trails are held or still fading.
    pub fn live_count(&self) -> usize {
        self.live.len()
    }

    /// Starts a trail where this emitter is. It draws from there in the next update.
    pub fn spawn(&mut self, emitter: Emitter) -> TrailHandle {
        if self.free.is_empty() {
            self.reserve((2 * self.slots.len()).max(MIN_SLOTS));
        }
        let Reverse(slot) = self.free.pop().expect("a slot has just been added");
        let place = slot as usize;
        let generation = self.slots[place].generation.wrapping_add(1).max(1);
        self.slots[place] = Slot { generation, phase: Phase::Held };
        self.live.push(slot);
        self.emitters[place] = emitter;
        rest(&mut self.emitters[place]);
        // The next update adds the world's shift, which this position has already.
        let mut first = Emitter { velocity: emitter.velocity, ..self.emitters[place] };
        shift(&mut first, -self.world_shift);
        self.fleet.start(place, &first);
        TrailHandle { slot, generation }
    }

    /// The trail's number in the fleet, as [`Mesh::trail`](crate::Mesh::trail) takes it; `None` for a stale handle.
    pub fn number(&self, handle: TrailHandle) -> Option<usize> {
        let slot = self.slots.get(handle.slot as usize)?;
        (slot.generation == handle.generation && slot.phase != Phase::Free).then_some(handle.slot as usize)
    }

    fn held(&self, handle: TrailHandle) -> Option<usize> {
        self.number(handle).filter(|place| self.slots[*place].phase == Phase::Held)
    }

    /// Says where the emitter is at the end of this frame. One that is not set stays where it was.
    ///
    /// Returns `false`, and does nothing, if the trail has been released.
    pub fn set_emitter(&mut self, handle: TrailHandle, emitter: Emitter) -> bool {
        self.held(handle).map(|place| self.emitters[place] = emitter).is_some()
    }

    /// Lets the trail fade out, after the next update has drawn its last emitter.
    ///
    /// Returns `false`, and does nothing, if it has been released before.
    pub fn release(&mut self, handle: TrailHandle) -> bool {
        self.held(handle).map(|place| self.slots[place].phase = Phase::Released).is_some()
    }

    /// Takes a trail away at once, held or fading. Returns `false`, and does nothing, if the handle is stale.
    pub fn remove(&mut self, handle: TrailHandle) -> bool {
        let is_live = self.number(handle).is_some();
        if is_live {
            self.live.retain(|slot| *slot != handle.slot);
            self.free_slot(handle.slot);
        }
        is_live
    }

    /// Takes every trail away at once, as at the end of a level. All handles go stale, and the slots stay.
    pub fn clear(&mut self) {
        while let Some(slot) = self.live.pop() {
            self.free_slot(slot);
        }
    }

    fn free_slot(&mut self, slot: u32) {
        self.slots[slot as usize].phase = Phase::Free;
        self.fleet.clear(slot as usize);
        self.fleet.set_idle(slot as usize);
        self.free.push(Reverse(slot));
    }

    /// Whether the trail draws nothing: it has not moved yet, it has faded, or the handle is stale.
    pub fn is_empty(&mut self, handle: TrailHandle) -> bool {
        self.number(handle).is_none_or(|place| self.fleet.is_empty(place, &mut self.line))
    }

    /// Moves every trail in the next update, fading ones too, because the game has moved its world.
    ///
    /// Call it before this frame's emitters are set. It stands in for their own [`Emitter::world_shift`].
    pub fn shift_world(&mut self, offset: impl Into<Vec3>) {
        let offset = offset.into();
        if usable(offset) {
            self.world_shift += offset;
            self.live.iter().for_each(|slot| shift(&mut self.emitters[*slot as usize], offset));
        }
    }

    /// Advances every trail by `dt` seconds, as [`Fleet::update`] does.
    pub fn update(&mut self, dt: f32) {
        self.update_with(dt, Fleet::update);
    }

    /// As [`update`](Self::update), on the threads of the current rayon pool.
    #[cfg(feature = "rayon")]
    pub fn update_in_parallel(&mut self, dt: f32) {
        self.update_with(dt, Fleet::update_in_parallel);
    }

    fn update_with(&mut self, dt: f32, update: fn(&mut Fleet, f32, &[Emitter])) {
        let Self { fleet, emitters, live, world_shift, .. } = self;
        if *world_shift != Vec3::ZERO {
            live.iter().for_each(|slot| emitters[*slot as usize].world_shift += *world_shift);
            *world_shift = Vec3::ZERO;
        }
        update(fleet, dt, emitters);
        let dt = usable_duration(dt);
        let mut live = std::mem::take(live);
        live.retain(|&slot| {
            let has_faded = self.end_frame(slot as usize, dt);
            if has_faded {
                self.free_slot(slot);
            }
            !has_faded
        });
        self.live = live;
    }

    /// Readies a live trail's emitter for the next frame, and says whether the trail has faded after its release.
    #[inline(always)]
    fn end_frame(&mut self, place: usize, dt: f32) -> bool {
        let (emitter, is_held) = (&mut self.emitters[place], self.slots[place].phase == Phase::Held);
        let is_paused = emitter.own_time(dt) == 0.0;
        // Nobody could start its time again.
        if !is_held && emitter.own_time(1.0) == 0.0 {
            emitter.time_scale = 1.0;
        }
        // In a pause the frame's motion waits.
        if is_paused {
            [emitter.world_shift, emitter.correction] = [Vec3::ZERO; 2];
            return false;
        }
        rest(emitter);
        if is_held {
            return false;
        }
        emitter.emitting = false;
        // A trail ages only while its emitter is somewhere.
        if !emitter.blade.unwrap_or([emitter.position; 2]).into_iter().chain([emitter.position]).all(usable) {
            (emitter.position, emitter.blade, emitter.teleported) = (Vec3::ZERO, None, true);
        }
        self.fleet.is_empty(place, &mut self.line)
    }
}

/// Moves it as a whole.
fn shift(emitter: &mut Emitter, offset: Vec3) {
    emitter.position += offset;
    emitter.blade.iter_mut().flatten().for_each(|end| *end += offset);
}

/// Makes it the emitter of a frame in which nothing happens.
#[inline(always)]
fn rest(emitter: &mut Emitter) {
    emitter.velocity = Vec3::ZERO;
    emitter.world_shift = Vec3::ZERO;
    emitter.correction = Vec3::ZERO;
    emitter.teleported = false;
    emitter.stopped = None;
    emitter.started = None;
}
