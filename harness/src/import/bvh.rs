//! Tapes from BVH motion capture: the path of one joint, by forward kinematics.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3};

use super::TapeSource;
use super::choice::{Odometer, distinct_names};
use super::skeleton::choose_track;
use super::text::line_of;
use crate::support::error::quoted;
use crate::support::{Error, limits};
use crate::tape::{Character, Prop, Reading, Rows};

#[derive(Clone, Copy)]
enum Channel {
    /// Each with its axis.
    Position(usize),
    Rotation(usize),
    Scale(usize),
    /// A position that its exporter left at 0, and meant to be added to the offset.
    Unused,
}

#[derive(Default)]
struct Joint {
    name: String,
    /// Always an earlier joint.
    parent: Option<usize>,
    offset: DVec3,
    channels: Vec<Channel>,
    /// Where its values start in a frame.
    first_value: usize,
}

impl Joint {
    /// Position channels replace the offset, as most exporters mean them. Rotations nest as listed.
    fn local(&self, frame: &[f64]) -> DAffine3 {
        let mut scale = DVec3::ONE;
        let mut rotation = DQuat::IDENTITY;
        let mut position = self.offset;
        for (channel, value) in self.channels.iter().zip(&frame[self.first_value..]) {
            match *channel {
                Channel::Position(axis) => position[axis] = *value,
                Channel::Rotation(axis) => {
                    rotation *= DQuat::from_axis_angle(DVec3::AXES[axis], value.to_radians())
                }
                Channel::Scale(axis) => scale[axis] = *value,
                Channel::Unused => {}
            }
        }
        DAffine3::from_scale_rotation_translation(scale, rotation, position)
    }

    /// If its positions are all 0, the offset stays. `is_used` says which values of a frame are ever other than 0.
    fn keep_offset(&mut self, is_used: &[bool]) {
        let channels = self.channels.iter_mut().zip(&is_used[self.first_value..]);
        let positions: Vec<_> =
            channels.filter(|(channel, _)| matches!(channel, Channel::Position(_))).collect();
        if self.parent.is_some() && positions.iter().all(|(_, is_used)| !**is_used) {
            positions.into_iter().for_each(|(channel, _)| *channel = Channel::Unused);
        }
    }
}

pub(super) fn read(text: &str, options: &TapeSource) -> Result<(Rows, Reading), Error> {
    options.refuse_column_options("BVH")?;
    options.refuse_clip()?;
    let mut words = Words { text, rest: text, latest: text };
    let mut take =
        Take::read(&mut words, options.sample_rate).map_err(|error| error.on_line(words.line()))?;
    let mut reading = Reading::of_format("bvh");

    let moves = |joint: &Joint| joint.channels.iter().any(|channel| matches!(channel, Channel::Position(_)));
    if take.joints.iter().any(|joint| joint.parent.is_some() && moves(joint)) {
        let mut is_used = vec![false; take.values_per_frame];
        take.pose_each_frame(|_, values, _| {
            is_used.iter_mut().zip(values).for_each(|(own, value)| *own |= *value != 0.0)
        })?;
        take.joints.iter_mut().for_each(|joint| joint.keep_offset(&is_used));
    }
    let mut odometers = vec![Odometer::default(); take.joints.len()];
    let frames = take.pose_each_frame(|time, _, poses| {
        odometers.iter_mut().zip(poses).for_each(|(odometer, pose)| odometer.add(time, pose.translation));
    })?;
    let miscount = format!("the header promises {} frames, but {frames} follow", take.stated_frames);
    match frames.abs_diff(take.stated_frames) {
        0 => {}
        // Some exporters count steps, or leave the rest pose out.
        1 => reading.warn(miscount),
        _ => return Err(Error::new(miscount + "; correct `Frames:`").on_line(take.frames_line)),
    }
    let names = distinct_names("joint", take.joints.iter().map(|joint| joint.name.as_str()));
    let tracks: Vec<_> = odometers.iter().zip(&names).map(|(odometer, name)| odometer.motion(name)).collect();
    let chosen = choose_track(&tracks, options.track.as_deref(), &mut reading)?;
    reading.tracks = tracks;

    let mut rows = Rows::default();
    let bones = take.joints.iter().enumerate().filter_map(|(own, joint)| Some([joint.parent?, own]));
    let mut character = Character::new(bones.collect(), Prop::default());
    let has_room = character.has_room_for(frames);
    take.pose_each_frame(|time, _, poses| {
        rows.push_pose(time, &poses[chosen]);
        if has_room {
            character.add(time, poses, chosen);
        }
    })?;
    reading.character = Some(Arc::new(character));
    Ok((rows, reading))
}

struct Take<'a> {
    text: &'a str,
    joints: Vec<Joint>,
    values_per_frame: usize,
    stated_frames: usize,
    frames_line: usize,
    frame_time: f64,
    motion: &'a str,
}

impl<'a> Take<'a> {
    fn read(words: &mut Words<'a>, sample_rate: Option<f64>) -> Result<Self, Error> {
        words.expect("HIERARCHY")?;
        let joints = read_joints(words)?;
        let values_per_frame = joints.iter().map(|joint| joint.channels.len()).sum();
        ensure!(values_per_frame != 0, "no joint has `CHANNELS`, so nothing moves");
        words.expect("Frames")?;
        let stated_frames = words.count()?;
        let frames_line = words.line();
        limits::check_samples(stated_frames)?;
        limits::check_poses(stated_frames as f64 * joints.len() as f64)?;
        words.expect("Frame")?;
        words.expect("Time")?;
        let stated_time = words.number()?;
        let frame_time = sample_rate.map_or(stated_time, f64::recip);
        ensure!(frame_time > 0.0, "`Frame Time` must be above 0; or give --sample-rate");
        limits::check_duration(
            frame_time * (stated_frames as f64 - 1.0),
            "check `Frame Time`, or give --sample-rate",
        )?;
        let text = words.text;
        let motion = words.rest;
        Ok(Self { text, joints, values_per_frame, stated_frames, frames_line, frame_time, motion })
    }

    /// Visits each frame's time, its values and every joint's place in the world, and counts the frames.
    fn pose_each_frame(&self, mut visit: impl FnMut(f64, &[f64], &[DAffine3])) -> Result<usize, Error> {
        let mut values = Vec::new();
        let mut poses = Vec::with_capacity(self.joints.len());
        let mut frames = 0;
        let mut frame_start = self.motion;
        let miscounted = |start: &str| {
            let found = start.split_ascii_whitespace().count();
            error!("the frame has {found} values for {} channels", self.values_per_frame)
                .on_line(line_of(self.text, start))
        };
        for line in self.motion.lines().map(str::trim).filter(|line| !line.is_empty() && !is_comment(line)) {
            // A long frame may go on in the next line.
            frame_start = if values.is_empty() { line } else { frame_start };
            for word in line.split_ascii_whitespace().take(self.values_per_frame + 1) {
                values.push(number(word).map_err(|error| error.on_line(line_of(self.text, word)))?);
            }
            if values.len() > self.values_per_frame {
                return Err(miscounted(frame_start));
            }
            if values.len() < self.values_per_frame {
                continue;
            }
            // Frames far past the stated count are only counted, since the file is then refused.
            if frames <= self.stated_frames {
                poses.clear();
                for joint in &self.joints {
                    let local = joint.local(&values);
                    poses.push(joint.parent.map_or(local, |parent| poses[parent] * local));
                }
                visit(frames as f64 * self.frame_time, &values, &poses);
            }
            frames += 1;
            values.clear();
        }
        if values.is_empty() { Ok(frames) } else { Err(miscounted(frame_start)) }
    }
}

/// Reads up to and including `MOTION`.
fn read_joints(words: &mut Words) -> Result<Vec<Joint>, Error> {
    let (mut joints, mut open, mut values): (Vec<Joint>, Vec<usize>, usize) = Default::default();
    loop {
        let word = words.next()?;
        match (word.to_ascii_uppercase().as_str(), open.last().copied()) {
            ("MOTION", None) => return Ok(joints),
            (keyword @ ("ROOT" | "JOINT" | "END"), parent) => {
                let given = words.name();
                let name = match parent.filter(|_| keyword == "END") {
                    Some(parent) => format!("{}_End", joints[parent].name),
                    None => given.to_owned(),
                };
                words.expect("{")?;
                open.push(joints.len());
                joints.push(Joint { name, parent, ..Joint::default() });
                limits::check_skeleton(joints.len(), open.len())?;
            }
            ("OFFSET", Some(joint)) => {
                joints[joint].offset = DVec3::new(words.number()?, words.number()?, words.number()?);
            }
            ("CHANNELS", Some(joint)) if joints[joint].channels.is_empty() => {
                let count = words.count()?;
                ensure!(count <= 9, "a joint has at most 9 channels, not {count}");
                joints[joint].channels =
                    (0..count).map(|_| channel(words.next()?)).collect::<Result<_, _>>()?;
                joints[joint].first_value = values;
                values += count;
            }
            ("}", Some(_)) => drop(open.pop()),
            (_, Some(_)) => return Err(unexpected("OFFSET, CHANNELS, JOINT, End Site or }", word)),
            (_, None) => return Err(unexpected("ROOT or MOTION", word)),
        }
    }
}

fn channel(word: &str) -> Result<Channel, Error> {
    let name = word.to_ascii_lowercase();
    let split =
        ['x', 'y', 'z'].iter().zip(0..).find_map(|(letter, axis)| Some((axis, name.strip_prefix(*letter)?)));
    match split {
        Some((axis, "position")) => Ok(Channel::Position(axis)),
        Some((axis, "rotation")) => Ok(Channel::Rotation(axis)),
        Some((axis, "scale")) => Ok(Channel::Scale(axis)),
        _ => Err(unexpected("a channel such as Xposition or Zrotation", word)),
    }
}

/// Spaces separate the values, so a comma can only be a decimal one.
fn number(word: &str) -> Result<f64, Error> {
    let number = word.parse().or_else(|_| word.replace(',', ".").parse()).ok();
    let number = number.filter(|number: &f64| number.abs() <= limits::COORDINATE);
    number.ok_or_else(|| unexpected(&format!("a number within {:e}", limits::COORDINATE), word))
}

fn unexpected(wanted: &str, word: &str) -> Error {
    error!("expected {wanted}, not {}", quoted(word))
}

fn is_comment(line: &str) -> bool {
    line.starts_with('#') || line.starts_with("//")
}

/// The header's words. A brace is one of its own, and colons only separate.
struct Words<'a> {
    text: &'a str,
    rest: &'a str,
    latest: &'a str,
}

impl<'a> Words<'a> {
    fn next(&mut self) -> Result<&'a str, Error> {
        let separates = |c: char| c.is_whitespace() || c == ':';
        self.rest = self.rest.trim_start_matches(separates);
        while is_comment(self.rest) {
            self.rest = self.rest.trim_start_matches(|c: char| c != '\n').trim_start_matches(separates);
        }
        ensure!(!self.rest.is_empty(), "the file ends before its motion begins");
        let length =
            self.rest.find(|c: char| separates(c) || matches!(c, '{' | '}')).unwrap_or(self.rest.len());
        (self.latest, self.rest) = self.rest.split_at(length.max(1));
        Ok(self.latest)
    }

    /// The rest of the line, since a name may hold spaces and colons.
    fn name(&mut self) -> &'a str {
        let (name, rest) = self.rest.split_at(self.rest.find(['\n', '{']).unwrap_or(self.rest.len()));
        self.rest = rest;
        name.trim()
    }

    fn expect(&mut self, keyword: &str) -> Result<(), Error> {
        let word = self.next()?;
        if word.eq_ignore_ascii_case(keyword) { Ok(()) } else { Err(unexpected(&quoted(keyword), word)) }
    }

    fn number(&mut self) -> Result<f64, Error> {
        number(self.next()?)
    }

    fn count(&mut self) -> Result<usize, Error> {
        let word = self.next()?;
        let count = word.parse().ok().filter(|count: &f64| *count >= 0.0 && count.fract() == 0.0);
        count.map(|count| count as usize).ok_or_else(|| unexpected("a whole number", word))
    }

    fn line(&self) -> usize {
        line_of(self.text, self.latest)
    }
}
