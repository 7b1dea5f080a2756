//! Many trails of one algorithm, in contiguous memory.

mod blade;
mod looks;
mod output;
mod pose_history;
mod poses;
mod storage;
mod swing;
mod tracker;

use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::Vec3;

use crate::algorithm::{Description, TrailAlgorithm};
use crate::centreline::{Centreline, Inbox, Known};
use crate::emitter::Emitter;
use crate::ribbon::{MeshSize, Ribbon};
use crate::settings::{ChangesApply, Corrections, Settings};
use blade::Sweep;
use looks::Looks;
use poses::Poses;
use storage::{Storage, Trails};
use tracker::Tracker;
pub(crate) use tracker::{usable, usable_duration};

const USUAL_FPS: f64 = 60.0;

/// Trails that share one algorithm and its settings, each with its own emitter in every frame.
///
/// A [`Pool`](crate::Pool) wraps one, for trails that come and go.
///
/// ```
/// use trailbench_algorithms::{Emitter, Mesh, Steady};
///
/// let mut wingtips = Steady::builder().width(0.2).lifetime(0.5).fleet(2)?;
/// let mut mesh: Mesh = Mesh::default();
/// for frame in 0..60 {
///     let x = frame as f32 / 6.0;
///     wingtips.update(1.0 / 60.0, &[-1.0, 1.0].map(|y| Emitter::at([x, y, 0.0])));
///     wingtips.build_mesh([0.0, 0.0, 50.0], &mut mesh)?;
/// }
/// assert_eq!(mesh.trails().count(), 2);
///
/// // The afterburner is on.
/// wingtips.change_settings(&Steady::builder().lifetime(2.0).settings()?);
/// assert_eq!(wingtips.settings().width(), 0.2);
/// # Ok::<(), trailbench_algorithms::Error>(())
/// ```
pub struct Fleet {
    description: Description,
    /// No other fleet has the same, so that a stream can tell whose trails it holds.
    identity: u32,
    trails: Box<dyn Trails>,
    poses: Option<Poses>,
    looks: Option<Looks>,
    /// With no capacity for samples, it keeps only the odometer that the poses and the looks need.
    odometer: Centreline,
    /// What has changed of a blade.
    inbox: Inbox,
    ribbon: Ribbon,
    max_segments: usize,
    /// Of one trail.
    max_size: MeshSize,
    /// The settings as they were given; with their budget, if they change or scroll; and as they are now.
    given: Settings,
    over_time: Option<Settings>,
    settings: Settings,
    /// What is added to each set's scrolling, so that it does not jump when its speed is changed.
    scroll_offsets: [f32; 2],
    /// The sum of all frames' durations, which curves over time and scrolling go by.
    time: f64,
}

fn new_identity() -> u32 {
    static LAST: AtomicU32 = AtomicU32::new(0);
    LAST.fetch_add(1, Ordering::Relaxed).wrapping_add(1)
}

impl Fleet {
    /// A fleet of `count` empty trails.
    pub fn new<A: TrailAlgorithm>(settings: &Settings, count: usize) -> Self {
        let (given, settings) = (settings.clone(), &A::DESCRIPTION.at_frame_rate(settings, USUAL_FPS));
        let now = settings.at(0.0);
        let mut fleet = Self {
            description: A::DESCRIPTION,
            identity: new_identity(),
            trails: Box::new(Storage::<A>::new(settings)),
            poses: None,
            looks: None,
            odometer: Centreline::default(),
            inbox: Inbox::default(),
            ribbon: Ribbon::new(&now, A::DESCRIPTION.native_mapping),
            max_segments: 0,
            max_size: MeshSize::default(),
            given,
            over_time: None,
            settings: now,
            scroll_offsets: [0.0; 2],
            time: 0.0,
        };
        fleet.adopt(settings);
        fleet.grow(count);
        fleet
    }

    /// What its algorithm says about itself.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// The settings as they are now, with no curve over time left.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The settings as they were given.
    pub fn given_settings(&self) -> &Settings {
        &self.given
    }

    /// Takes over the values that are chosen in `changes`, and leaves the other settings as they were.
    pub fn change_settings(&mut self, changes: &Settings) {
        let mut settings = self.given.clone();
        settings.overlay(changes);
        self.set_settings(&settings);
    }

    /// Replaces all settings while the trails go on. It allocates, so use a curve over time for a change in every frame.
    ///
    /// Scrolling goes on from where it was, and an `auto` tile keeps its length, so the texture does not jump.
    /// A longer lifetime lets the trails grow, and a shorter one cuts them at once. They start afresh only if
    /// `facing` changes to or from a shape that follows the emitter's orientation, or if `hermite.points` changes.
    pub fn set_settings(&mut self, settings: &Settings) {
        self.given = settings.clone();
        let mut settings = self.description.at_frame_rate(settings, USUAL_FPS);
        if settings.tile_length.is_none() {
            settings.keep_tile_length_of(&self.settings);
        }
        let facings = [&self.settings, &settings].map(|own| own.facing());
        let is_reshaped =
            facings[0] != facings[1] && facings.iter().any(|facing| facing.follows_orientation());
        if is_reshaped {
            self.poses = None;
        }
        let scrolled = self.ribbon.scrolled;
        self.trails.reserve(&settings);
        self.trails.retune(&settings.at(self.time));
        self.adopt(&settings);
        let own = settings.scrolled(self.time).map(Option::unwrap_or_default);
        self.scroll_offsets = [0, 1].map(|set| (scrolled[set] - own[set]).rem_euclid(1.0));
        self.ribbon.scrolled = scrolled;
        if is_reshaped {
            (0..self.trail_count()).for_each(|trail| self.clear(trail));
        }
        self.forget_sweeps();
        (0..self.sweeps().len()).for_each(|trail| self.record(trail, 0.0));
    }

    /// Sets up all but the algorithm's own memory.
    fn adopt(&mut self, settings: &Settings) {
        self.settings = settings.at(self.time);
        self.ribbon = Ribbon::new(&self.settings, self.description.native_mapping);
        self.max_segments = settings.at_each_key().map(|moment| moment.segments()).fold(0, usize::max);
        self.max_size = settings.max_mesh_size();
        let needs_time = settings.change_over_time() || settings.scrolled(0.0) != [None; 2];
        self.over_time = needs_time.then(|| settings.clone());
        let count = self.trail_count();
        if settings.facing().follows_orientation() {
            self.poses.get_or_insert_with(|| Poses::new(settings)).reserve(
                &self.settings,
                count,
                self.max_segments,
            );
        }
        self.inbox.reserve(self.max_segments, self.trails.stride());
        self.looks =
            (settings.changes_apply == ChangesApply::Onward).then(|| self.looks.take().unwrap_or_default());
        self.looks.iter_mut().for_each(|looks| looks.grow(count));
    }

    /// How many trails it holds.
    pub fn trail_count(&self) -> usize {
        self.trails.trackers().len()
    }

    /// Adds empty trails after the others, until it holds so many. It never shrinks.
    pub fn grow(&mut self, count: usize) {
        let count = count.max(self.trail_count());
        self.trails.grow(count);
        self.poses.iter_mut().for_each(|poses| poses.reserve(&self.settings, count, self.max_segments));
        self.looks.iter_mut().for_each(|looks| looks.grow(count));
    }

    /// Advances every trail by `dt` seconds, each to its own emitter.
    ///
    /// With a `dt` of zero the trails hold still. A trail whose emitter's position is not finite, or beyond
    /// 1e12, skips the frame and makes up the time on the next.
    ///
    /// # Panics
    /// If there is not exactly one emitter for each trail.
    pub fn update(&mut self, dt: f32, emitters: &[Emitter]) {
        self.update_in_tasks(dt, emitters, 1);
    }

    /// As [`update`](Self::update), on the threads of the current rayon pool.
    ///
    /// # Panics
    /// If there is not exactly one emitter for each trail.
    #[cfg(feature = "rayon")]
    pub fn update_in_parallel(&mut self, dt: f32, emitters: &[Emitter]) {
        self.update_in_tasks(dt, emitters, self.parallel_tasks());
    }

    #[cfg(feature = "rayon")]
    fn parallel_tasks(&self) -> usize {
        // More tasks than threads, so that a thread which is held up holds up little.
        const TASKS_PER_THREAD: usize = 4;
        const MIN_TRAILS_IN_A_TASK: usize = 64;
        (self.trail_count() / MIN_TRAILS_IN_A_TASK).clamp(1, TASKS_PER_THREAD * rayon::current_num_threads())
    }

    fn update_in_tasks(&mut self, dt: f32, emitters: &[Emitter], tasks: usize) {
        assert_eq!(emitters.len(), self.trail_count(), "a fleet needs one emitter for each trail");
        let dt = usable_duration(dt);
        self.pass_time(dt);
        let carries =
            self.settings.corrections.map_or(self.description.carries, |own| own == Corrections::Carry);
        match &mut self.poses {
            Some(poses) => {
                let (drawing, swings) = poses.turn(dt, emitters, carries, self.trails.trackers());
                self.trails.update(dt, drawing, swings, carries, tasks);
            }
            None => self.trails.update(dt, emitters, &[], carries, tasks),
        }
        if self.poses.is_some() || self.looks.is_some() {
            (0..).zip(emitters).for_each(|(trail, emitter)| self.record(trail, emitter.own_time(dt)));
        }
    }

    /// Keeps a trail's pose and look of this frame, where those are needed.
    fn record(&mut self, trail: usize, dt: f32) {
        let Tracker { is_idle: false, look, generation, .. } = self.trails.trackers()[trail] else { return };
        let odometer = match &mut self.poses {
            Some(poses) if !poses.sweeps.is_empty() => {
                (self.inbox.segments, self.inbox.needs_distances) = (self.ribbon.segments, true);
                let known = poses.sweeps[trail].known.of_generation(generation);
                let news = self.inbox.receive(known, |upload| self.trails.send(trail, upload));
                poses.record(trail, dt, news.changes.odometer);
                poses.sweep(trail, &self.inbox.knots, &news, self.trails.keeps_to_path())
            }
            poses => {
                self.odometer.set_odometer(0.0);
                self.trails.centreline(trail, &mut self.odometer);
                poses.iter_mut().for_each(|poses| poses.record(trail, dt, self.odometer.odometer));
                self.odometer.odometer
            }
        };
        if let Some(looks) = &mut self.looks {
            looks.record(trail, look, odometer, dt, self.ribbon.lifetime);
        }
    }

    fn sweeps(&self) -> &[Sweep] {
        self.poses.as_ref().map_or(&[], |poses| &poses.sweeps)
    }

    /// Has each blade's sweep worked out again, under other settings.
    fn forget_sweeps(&mut self) {
        self.poses
            .iter_mut()
            .flat_map(|poses| &mut poses.sweeps)
            .for_each(|sweep| sweep.known = Known::default());
    }

    fn pass_time(&mut self, dt: f32) {
        self.time += f64::from(dt);
        if let Some(over_time) = self.over_time.as_ref().filter(|settings| settings.change_over_time()) {
            over_time.move_to(self.time, &mut self.settings);
            self.trails.retune(&self.settings);
            self.poses.iter_mut().for_each(|poses| poses.retune(&self.settings));
            let ribbon = Ribbon::new(&self.settings, self.description.native_mapping);
            if std::mem::replace(&mut self.ribbon, ribbon).lifetime != ribbon.lifetime {
                self.forget_sweeps();
            }
        }
        let Some(over_time) = &self.over_time else { return };
        let own = over_time.scrolled(self.time).map(Option::unwrap_or_default);
        self.ribbon.scrolled = [0, 1].map(|set| (own[set] + self.scroll_offsets[set]).fract());
    }

    /// The particles or control points that one trail stores, newest first.
    ///
    /// # Panics
    /// If there is no such trail.
    pub fn stored_positions(&self, trail: usize) -> Vec<Vec3> {
        self.trails.stored_positions(trail).unwrap_or_else(|| {
            let mut line = Centreline::default();
            line.draw(self.ribbon.segments, |line| self.trails.centreline(trail, line));
            line.rungs().iter().map(|rung| rung.sample.position).collect()
        })
    }

    /// Leaves one trail in `line`, with the emitter's orientation if its shape follows that.
    #[inline(always)]
    fn trace(&self, trail: usize, line: &mut Centreline) {
        if let Some(sweep) = self.sweeps().get(trail) {
            self.sweeps().get(trail + 1).into_iter().for_each(|next| next.fetch(true));
            return line.draw(self.ribbon.segments, |line| sweep.draw(line));
        }
        line.draw(self.ribbon.segments, |line| self.trails.centreline(trail, line));
        self.poses.iter().for_each(|poses| poses.orient(trail, line));
    }

    /// Whether a trail has no length, and so draws nothing. `line` is a spare buffer.
    pub(crate) fn is_empty(&self, trail: usize, line: &mut Centreline) -> bool {
        line.reserve(self.max_segments);
        line.draw(self.ribbon.segments, |line| self.trails.centreline(trail, line));
        line.pieces.iter().map(|piece| &line.rungs()[piece.clone()]).all(|piece| {
            piece
                .iter()
                .all(|rung| self.ribbon.are_in_one_place(piece[0].sample.position, rung.sample.position))
        })
    }

    /// Empties one trail, so that another emitter can take its place.
    ///
    /// # Panics
    /// If there is no such trail.
    pub fn clear(&mut self, trail: usize) {
        self.trails.clear(trail);
        self.poses.iter_mut().for_each(|poses| poses.clear(trail));
        self.looks.iter_mut().for_each(|looks| looks.clear(trail));
    }

    /// An idle trail must be clear. Its emitter is not read.
    pub(crate) fn set_idle(&mut self, trail: usize) {
        self.trails.set_idle(trail);
    }

    /// Gives an idle trail its first frame, which only places it.
    pub(crate) fn start(&mut self, trail: usize, emitter: &Emitter) {
        let drawing =
            self.poses.as_mut().map_or(*emitter, |poses| poses.turn_one(trail, 0.0, emitter, false));
        self.trails.start(trail, &drawing);
        self.record(trail, 0.0);
    }

    /// The bytes of state that each trail takes.
    pub fn state_bytes(&self) -> usize {
        let looks = self.looks.as_ref().map_or(0, |_| looks::BYTES_PER_TRAIL);
        self.trails.state_bytes() + self.poses.as_ref().map_or(0, Poses::bytes_per_trail) + looks
    }
}

impl Clone for Fleet {
    fn clone(&self) -> Self {
        Self {
            identity: new_identity(),
            trails: self.trails.duplicate(&self.settings),
            poses: self.poses.clone(),
            looks: self.looks.clone(),
            odometer: self.odometer.clone(),
            inbox: self.inbox.clone(),
            given: self.given.clone(),
            over_time: self.over_time.clone(),
            settings: self.settings.clone(),
            ..*self
        }
    }
}

impl fmt::Debug for Fleet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fleet").field("trails", &self.trail_count()).finish_non_exhaustive()
    }
}
