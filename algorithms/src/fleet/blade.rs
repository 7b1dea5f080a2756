//! From the path that an algorithm drew for a blade's lead to the rungs of its ribbon.

use glam::{Vec3, Vec3A, Vec4};

use super::pose_history::{History, Pose};
use super::swing::LEAD;
use crate::centreline::{Polyline, Rung, Sample};
use crate::settings::{Settings, Uvs};

/// In blades: a quad is halved if an edge misses its arc by more than the first. So it is if its two triangles, which
/// are affine, move the texture by more than the second. That is a quarter of how far the blade turns.
const MAX_SAG: f32 = 0.003;
const MAX_SKEW: f32 = 0.0135;
/// That shows so many times as much where it goes across the texture's streaks, which then zigzag.
const ACROSS_STREAKS: f32 = 4.0;
/// Even the very tail is taken to keep the rest of its opacity.
const MAX_FADE: f32 = 0.8;
/// With the budget spent, a pair is moved there if that leaves it at most this fraction of the miss.
const WORTH_MOVING: f32 = 0.45;
/// For each trail and frame, which bounds the time.
const MAX_HALVINGS: usize = 128;
/// The texture runs along the middle's path, which counts as at least this fraction of the lead's.
pub(super) const MIN_TRAVEL: f32 = 0.1;

/// What the settings decide of how finely an arc is drawn.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fineness {
    segments: usize,
    /// What a turn counts for, beside a sag.
    skewing: f32,
    fade: f32,
}

impl Fineness {
    pub(super) fn new(settings: &Settings) -> Self {
        let skewing = if settings.uvs == Uvs::Affine { 0.25 * MAX_SAG / MAX_SKEW } else { 0.0 };
        Self { segments: settings.segments(), skewing, fade: MAX_FADE * settings.fade() }
    }

    /// The square of what a quad's turn counts for, or of its `sag` if that is more; as it shows at its age.
    #[inline(always)]
    fn shown(&self, sag: f32, [newer, older]: [&Rung; 2]) -> f32 {
        let turned = newer.across - older.across;
        let moved = newer.sample.position - older.sample.position - turned * LEAD;
        let way = moved.length_squared() + turned.length_squared() * MIN_TRAVEL;
        let aside = turned.cross(moved).length_squared() / way.max(f32::MIN_POSITIVE);
        let turn = turned.length_squared().max(aside * ACROSS_STREAKS * ACROSS_STREAKS)
            / newer.across.length_squared().max(f32::MIN_POSITIVE);
        let opacity = 1.0 - self.fade * newer.sample.age.min(1.0);
        sag.max(turn * self.skewing * self.skewing) * opacity * opacity
    }
}

/// Adds pairs where the blade turned between two samples, within the budget.
pub(super) fn follow_arcs(path: &mut Polyline, history: &mut History, fineness: Fineness) {
    let mut spare = fineness.segments.saturating_sub(path.quads());
    let Polyline { rungs, misses, leads, odometer, .. } = path;
    history.rewind();
    let mut arcs = Arcs { history, odometer: *odometer, fineness };
    misses.clear();
    for quad in 1..rungs.len() {
        misses.push(arcs.miss_of(rungs, leads, quad - 1));
    }
    if misses.iter().all(|miss| *miss <= MAX_SAG * MAX_SAG) {
        return;
    }
    for _ in 0..MAX_HALVINGS {
        let worst = misses.iter().copied().enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((mut quad, worst)) = worst.filter(|(_, miss)| *miss > MAX_SAG * MAX_SAG) else { break };
        if spare == 0 {
            let least = least_missed(rungs, quad, fineness)
                .filter(|(_, miss)| *miss < WORTH_MOVING * WORTH_MOVING * worst);
            let Some((index, _)) = least else { break };
            rungs.remove(index);
            leads.remove(index);
            misses.remove(index);
            misses[index - 1] = arcs.miss_of(rungs, leads, index - 1);
            quad -= usize::from(index < quad);
            spare = 1;
        }
        let (pose, off_chord) = arcs.middle_of(rungs, leads, quad);
        let mut middle = rungs[quad].lerp(&rungs[quad + 1], 0.5);
        middle.sample.position += Vec3::from(off_chord);
        middle.across = pose.across().into();
        rungs.insert(quad + 1, middle);
        leads.insert(quad + 1, pose.lead);
        misses[quad] = arcs.miss_of(rungs, leads, quad);
        misses.insert(quad + 1, arcs.miss_of(rungs, leads, quad + 1));
        spare -= 1;
    }
}

struct Arcs<'a, 'b> {
    history: &'a mut History<'b>,
    odometer: f64,
    fineness: Fineness,
}

impl Arcs<'_, '_> {
    /// The pose half-way along a quad, and how far its lead is off the chord.
    #[inline(always)]
    fn middle_of(&mut self, rungs: &[Rung], leads: &[Vec4], quad: usize) -> (Pose, Vec3A) {
        let pose =
            self.history.at(self.odometer, 0.5 * (rungs[quad].sample.behind + rungs[quad + 1].sample.behind));
        (pose, Vec3A::from_vec4(pose.lead - leads[quad].midpoint(leads[quad + 1])))
    }

    /// How far a quad's middle is from its arc, as [`miss`] has it.
    #[inline(always)]
    fn miss_of(&mut self, rungs: &[Rung], leads: &[Vec4], quad: usize) -> f32 {
        let (pose, off_chord) = self.middle_of(rungs, leads, quad);
        let [newer, older] = [&rungs[quad], &rungs[quad + 1]];
        let turned = pose.across() - Vec3A::from(newer.across).midpoint(older.across.into());
        let sag = miss(off_chord, turned, pose.across.w * pose.across.w);
        if older.joined { self.fineness.shown(sag, [newer, older]) } else { 0.0 }
    }
}

/// The square of how far apart two rungs' bases or tips are, in blades, from how their leads and blades differ.
#[inline(always)]
fn miss(lead: Vec3A, across: Vec3A, squared_blade: f32) -> f32 {
    let base = (lead - across * (LEAD + 0.5)).length_squared();
    let tip = (lead - across * (LEAD - 0.5)).length_squared();
    base.max(tip) / squared_blade.max(f32::MIN_POSITIVE)
}

/// The pair within a piece that the ribbon needs least, other than those of this quad.
fn least_missed(rungs: &[Rung], quad: usize, fineness: Fineness) -> Option<(usize, f32)> {
    let inner = (1..).zip(rungs.array_windows());
    let free = inner
        .filter(|(index, [_, own, older])| own.joined && older.joined && !(quad..=quad + 1).contains(index));
    let misses = free.map(|(index, [newer, own, older])| {
        let t = (own.sample.age - newer.sample.age)
            / (older.sample.age - newer.sample.age).max(f32::MIN_POSITIVE);
        let off = |[newer, own, older]: [Vec3; 3]| {
            Vec3A::from(own) - Vec3A::from(newer).lerp(older.into(), t.clamp(0.0, 1.0))
        };
        let lead = off([newer.sample.position, own.sample.position, older.sample.position]);
        let sag = miss(lead, off([newer.across, own.across, older.across]), own.across.length_squared());
        (index, fineness.shown(sag, [newer, older]))
    });
    misses.min_by(|a, b| a.1.total_cmp(&b.1))
}

/// Moves each rung from the lead to the blade's middle, and measures its distances there.
/// The middle has `travelled` so far in all.
pub(super) fn centre(path: &mut Polyline, travelled: f64) {
    let mut distance = 0.0;
    // The newer rung's lead, and its sample at the middle.
    let mut last = (Vec3::ZERO, Sample::new(Vec3::ZERO, 0.0, 0.0));
    for (rung, pose_lead) in path.rungs.iter_mut().zip(&path.leads) {
        let lead = rung.sample.position;
        rung.sample = Sample::new(lead - rung.across * LEAD, rung.sample.age, pose_lead.w);
        let (newer_lead, newer) = std::mem::replace(&mut last, (lead, rung.sample));
        let length = if path.has_distances {
            rung.sample.behind - newer.behind
        } else {
            rung.sample.position.distance(newer.position).max(MIN_TRAVEL * lead.distance(newer_lead))
        };
        distance += if rung.joined { length.max(0.0) } else { 0.0 };
        rung.distance = distance;
    }
    path.odometer = travelled;
}
