//! The path of one node in one clip, for any format that animates a hierarchy.

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::TapeSource;
use super::choice::{Odometer, by_name_or_number, choose_clip, distinct_names};
use super::skeleton::{choose_track, is_helper, is_weapon};
use crate::support::error::quoted;
use crate::support::{Error, limits};
use crate::tape::{Character, Motion, Prop, Reading, Rows};

/// A step is taken within this many seconds, and samples are no nearer than half of it.
pub(super) const INSTANT: f64 = 2e-5;
/// Samples a second: for finding what moves most, and for the tape. A long clip gets fewer for
/// the tape, down to the first figure, so that it has about the third in all.
const SURVEY_RATE: f64 = 120.0;
const TAPE_RATE: f64 = 1200.0;
const TAPE_SAMPLES: f64 = 400_000.0;
/// A mesh with more is shown as its box, and so is one that cannot be read.
pub(super) const MAX_PROP_POINTS: usize = 100_000;
/// A node that moves less than this share of the most is no part of the character.
const STILL: f64 = 1e-6;

pub(super) struct RigNode<'a> {
    /// `None` for one that is no part of the user's scene, and so no track.
    pub name: Option<&'a str>,
    pub parent: Option<usize>,
    /// The box round the rigid mesh that it carries.
    pub mesh: Option<[DVec3; 2]>,
}

pub(super) struct Rig<'a> {
    nodes: Vec<RigNode<'a>>,
    /// Every node, each after its parent.
    order: Vec<usize>,
}

pub(super) trait Clip {
    /// The times that must be sampled, rising. The clip runs from the first to the last.
    fn keys(&self) -> &[f64];
    fn moves(&self, node: usize) -> bool;
    /// The node's pose in its parent.
    fn local(&self, node: usize, time: f64) -> DAffine3;
}

fn duration(clip: &impl Clip) -> f64 {
    clip.keys().last().map_or(0.0, |last| last - clip.keys()[0])
}

/// Every key, and between keys at least `rate` times a second and `min` times.
fn times(clip: &impl Clip, rate: f64, min: usize) -> impl Iterator<Item = f64> + Clone {
    let between = move |&[from, to]: &[f64; 2]| {
        let max = ((to - from) / (0.5 * INSTANT)) as usize;
        // The slack keeps keys at just this rate from being split.
        let parts = (((to - from) * rate - 0.05).ceil() as usize).max(min.min(max)).max(1);
        (0..parts).map(move |part| from + (to - from) * part as f64 / parts as f64)
    };
    clip.keys().array_windows().flat_map(between).chain(clip.keys().last().copied())
}

impl<'a> Rig<'a> {
    pub(super) fn new(nodes: Vec<RigNode<'a>>) -> Result<Self, Error> {
        let mut children: Vec<Vec<usize>> = vec![Vec::new(); nodes.len()];
        let mut order = Vec::new();
        for (place, node) in nodes.iter().enumerate() {
            node.parent.map_or(&mut order, |parent| &mut children[parent]).push(place);
        }
        let mut generation = 0..order.len();
        let mut depth = 0;
        while !generation.is_empty() {
            depth += 1;
            limits::check_skeleton(nodes.len(), depth)?;
            for place in generation.clone() {
                order.extend(&children[order[place]]);
            }
            generation = generation.end..order.len();
        }
        ensure!(order.len() >= nodes.len(), "the nodes form a loop: one is its own ancestor");
        Ok(Self { nodes, order })
    }

    /// Puts these nodes, each listed after its parent, into `world` as the clip has them at `time`.
    fn pose(&self, clip: &impl Clip, time: f64, nodes: &[usize], world: &mut [DAffine3]) {
        for &node in nodes {
            let local = clip.local(node, time);
            world[node] = self.nodes[node].parent.map_or(local, |parent| world[parent] * local);
        }
    }

    /// How far each node goes in the clip. `poses` counts the work over all clips.
    fn survey(&self, clip: &impl Clip, poses: &mut f64) -> Result<Vec<Odometer>, Error> {
        limits::check_duration(duration(clip), "an animation's times are in seconds")?;
        let mut moves = vec![false; self.nodes.len()];
        for &node in &self.order {
            moves[node] = clip.moves(node) || self.nodes[node].parent.is_some_and(|parent| moves[parent]);
        }
        let moved: Vec<usize> = self.order.iter().copied().filter(|node| moves[*node]).collect();
        let times = times(clip, SURVEY_RATE, 1);
        *poses += times.clone().count() as f64 * moved.len().max(1) as f64;
        limits::check_poses(*poses)?;
        let mut world = vec![DAffine3::IDENTITY; self.nodes.len()];
        let mut odometers = vec![Odometer::default(); self.nodes.len()];
        self.pose(clip, 0.0, &self.order, &mut world);
        for time in times {
            self.pose(clip, time, &moved, &mut world);
            moved.iter().for_each(|node| odometers[*node].add(time, world[*node].translation));
        }
        Ok(odometers)
    }

    fn sample(&self, clip: &impl Clip, node: usize) -> Result<Rows, Error> {
        let rate = (TAPE_SAMPLES / duration(clip)).clamp(SURVEY_RATE, TAPE_RATE);
        // A short swing between two keys is an arc all the same.
        let times = times(clip, rate, if rate < TAPE_RATE { 1 } else { 4 });
        let mut lineage: Vec<usize> =
            std::iter::successors(Some(node), |node| self.nodes[*node].parent).collect();
        lineage.reverse();
        let samples = times.clone().count();
        limits::check_samples(samples)?;
        limits::check_poses(samples as f64 * lineage.len() as f64)?;
        let mut world = vec![DAffine3::IDENTITY; self.nodes.len()];
        let mut rows = Rows::default();
        for time in times {
            self.pose(clip, time, &lineage, &mut world);
            rows.push_pose(time, &world[node]);
        }
        Ok(rows)
    }

    /// The mesh of this node, or else the longest on a child of it.
    fn prop(&self, clip: &impl Clip, node: usize, read_prop: impl Fn(usize) -> Option<Prop>) -> Prop {
        let pose =
            |own: usize| if own == node { DAffine3::IDENTITY } else { clip.local(own, clip.keys()[0]) };
        let carried =
            self.nodes.iter().enumerate().filter(|(own, child)| *own == node || child.parent == Some(node));
        let meshes = carried.filter_map(|(own, child)| Some((own, child.mesh?)));
        let size = |(own, [low, high]): &(usize, [DVec3; 2])| {
            (*own == node, pose(*own).transform_vector3(high - low).length())
        };
        let Some((own, bounds)) =
            meshes.max_by(|a, b| size(a).partial_cmp(&size(b)).unwrap_or(std::cmp::Ordering::Equal))
        else {
            return Prop::default();
        };
        let mut prop = read_prop(own).unwrap_or_else(|| Prop::of_box(bounds));
        prop.points.iter_mut().for_each(|point| *point = pose(own).transform_point3(*point));
        prop
    }

    fn character(&self, clip: &impl Clip, odometers: &[Odometer], holder: usize, prop: Prop) -> Character {
        let most = odometers.iter().map(|own| own.length).fold(0.0, f64::max);
        let is_body = |node: &usize| {
            let RigNode { name, mesh, .. } = self.nodes[*node];
            odometers[*node].length > STILL * most && !name.is_some_and(is_helper) && mesh.is_none()
        };
        let bone = |node: usize| Some([self.nodes[node].parent.filter(is_body)?, node]);
        let bones = self.order.iter().copied().filter(is_body).filter_map(bone).collect();
        let times = times(clip, 2.0 * SURVEY_RATE, 1);
        let mut character = Character::new(bones, prop);
        let times = times.clone().take(if character.has_room_for(times.count()) { usize::MAX } else { 0 });
        let mut world = vec![DAffine3::IDENTITY; self.nodes.len()];
        let is_needed = |node: &usize| odometers[*node].last.is_some();
        let moved: Vec<usize> = self.order.iter().copied().filter(is_needed).collect();
        self.pose(clip, 0.0, &self.order, &mut world);
        for time in times {
            self.pose(clip, time, &moved, &mut world);
            character.add(time, &world, holder);
        }
        character
    }
}

pub(super) fn read<'a, C: Clip>(
    format: &str,
    rig: &Rig,
    clip_names: impl Iterator<Item = &'a str>,
    read_clip: impl Fn(usize) -> Result<C, Error>,
    read_prop: impl Fn(usize) -> Option<Prop>,
    options: &TapeSource,
) -> Result<(Rows, Reading), Error> {
    options.refuse_column_options(format)?;
    ensure!(options.sample_rate.is_none(), "{format} states its own times, so --sample-rate cannot apply");
    let nodes: Vec<usize> = (0..rig.nodes.len()).filter(|node| rig.nodes[*node].name.is_some()).collect();
    let track_names = distinct_names("node", rig.nodes.iter().filter_map(|node| node.name));
    let clip_names = distinct_names("clip", clip_names);
    let [track_names, clip_names]: [Vec<&str>; 2] =
        [&track_names, &clip_names].map(|names| names.iter().map(String::as_str).collect());
    let mesh = |node: usize| rig.nodes[node].mesh.map(|corners| corners.map(Into::into));
    let wanted_track =
        options.track.as_deref().map(|name| by_name_or_number("track", &track_names, name)).transpose()?;
    let surveyed = |index: usize, poses: &mut f64| {
        let both = read_clip(index).and_then(|clip| Ok((rig.survey(&clip, poses)?, clip)));
        both.map_err(|error| error!("in {}, {error}", quoted(clip_names[index])))
    };

    let mut clips = Vec::new();
    let mut poses = 0.0;
    for (index, name) in clip_names.iter().enumerate() {
        let (odometers, clip) = surveyed(index, &mut poses)?;
        let counted = wanted_track.map_or(&nodes[..], |track| &nodes[track..=track]);
        let is_armed = counted.iter().any(|node| is_weapon(mesh(*node)) && odometers[*node].length > 0.0);
        let counted = counted.iter().filter(|node| !is_armed || is_weapon(mesh(**node)));
        let path_length = counted.map(|node| odometers[*node].length).fold(0.0, f64::max);
        clips.push(Motion { name: name.to_string(), duration_s: duration(&clip), path_length, mesh: None });
    }
    if nodes.is_empty() || clips.iter().all(|clip| clip.duration_s == 0.0) {
        return Err(Error::new("the file has no animation that moves a node over time"));
    }
    let mut reading = Reading::of_format(&format.to_lowercase());
    let named = |name: &str| by_name_or_number("clip", &clip_names, name);
    let (odometers, clip) =
        surveyed(choose_clip(&clips, options.clip.as_deref(), named, &mut reading)?, &mut 0.0)?;
    let motion = |(node, name): (&usize, &&str)| Motion {
        mesh: mesh(*node),
        duration_s: duration(&clip),
        ..odometers[*node].motion(name)
    };
    let tracks: Vec<Motion> = nodes.iter().zip(&track_names).map(motion).collect();
    let node = nodes[choose_track(&tracks, wanted_track.map(|track| track_names[track]), &mut reading)?];
    let rows = rig.sample(&clip, node)?;
    if rows.len() > 1 {
        reading.character =
            Some(Arc::new(rig.character(&clip, &odometers, node, rig.prop(&clip, node, read_prop))));
    }
    reading.tracks = tracks;
    reading.clips = clips;
    Ok((rows, reading))
}
