//! What turns a file's animation into a team's motions: a blade between two tracks, loops, and a glob of clips.

use glam::{DQuat, DVec3, Mat3, Quat, Vec3};
use rayon::prelude::*;
use trailbench_algorithms::Settings;

use super::TapeSource;
use super::choice::matching;
use crate::support::error::quoted;
use crate::support::number_format::figure;
use crate::support::statistics::median;
use crate::support::{Error, free_name, limits};
use crate::tape::{Events, Reading, Row, Rows, Tape};

/// A loop whose ends are further apart than this fraction of its path, or this many radians, is not closed.
const MAX_GAP: f64 = 0.01;
const MAX_TURN: f32 = 0.35;

/// The line from the emitter to a second track, along the emitter's own Y axis.
pub(super) struct Blade {
    length: f64,
    /// The size of the box round both its ends.
    extent: DVec3,
}

impl Blade {
    pub(super) fn fit_to(&self, tape: &mut Tape) -> Result<(), Error> {
        tape.extent = tape.extent.max(self.extent);
        let settings = &mut tape.stage.settings;
        settings.set(&Settings::FACING, "blade")?;
        settings.set(&Settings::BLADE_BASE, "0,0,0")?;
        Ok(settings.set(&Settings::BLADE_TIP, format!("0,{},0", self.length as f32))?)
    }
}

impl TapeSource {
    /// The base's rows, each turned so that its Y axis points at the tip.
    pub(super) fn read_blade(&self, tracks: &str) -> Result<(Rows, Reading, Blade), Error> {
        let malformed =
            || Error::new(format!("--blade takes two tracks, as BASE,TIP, not {}", quoted(tracks)));
        let (base, tip) = tracks.split_once(',').ok_or_else(malformed)?;
        if self.track.is_some() {
            return Err(Error::new("--blade names its own tracks, so --track cannot apply"));
        }
        let (tips, of_tip) = Self { track: Some(tip.trim().to_owned()), ..self.clone() }.read_rows()?;
        let tips = tips.samples();
        let clip = of_tip.choices.get("clip").cloned().or(self.clip.clone());
        let (rows, mut reading) =
            Self { track: Some(base.trim().to_owned()), clip, ..self.clone() }.read_rows()?;
        let news: Vec<String> =
            of_tip.warnings.into_iter().filter(|new| !reading.warnings.contains(new)).collect();
        reading.warnings.extend(news);
        let tip_at = |row: &Row| {
            let time = row.time + (reading.epoch - of_tip.epoch);
            let next = tips.partition_point(|tip| tip.time < time);
            let [before, after] = [tips[next.saturating_sub(1)], tips[next.min(tips.len() - 1)]];
            let fraction = (time - before.time) / (after.time - before.time).max(f64::MIN_POSITIVE);
            before.position.lerp(after.position, fraction.clamp(0.0, 1.0))
        };
        let spans: Vec<DVec3> =
            rows.iter().filter(|_| !tips.is_empty()).map(|row| tip_at(&row) - row.position).collect();
        let length = median(spans.iter().map(|span| span.length())).filter(|length| *length > 0.0);
        let length = length.ok_or_else(|| {
            Error::new(format!("the two tracks of --blade {} lie on each other", quoted(tracks)))
        })?;
        let mut turn = DQuat::IDENTITY;
        let turned = |(row, span): (Row, &DVec3)| {
            // The shortest turn from the last row, so that the blade never rolls.
            let was = turn * DVec3::Y;
            turn = (DQuat::from_rotation_arc(was, span.normalize_or(was)) * turn).normalize();
            let scale = Mat3::from_diagonal(Vec3::ONE.with_y((span.length() / length) as f32));
            Row { orientation: Some(turn.as_quat().to_array()), scale: Some(scale), ..row }
        };
        let rows: Rows = rows.iter().zip(&spans).map(turned).collect();
        let ends = || rows.iter().zip(&spans).flat_map(|(row, span)| [row.position, row.position + span]);
        let extent = ends().fold(DVec3::MIN, DVec3::max) - ends().fold(DVec3::MAX, DVec3::min);
        reading.choices.insert("blade", format!("{}, {} long", tracks.trim(), figure(length)));
        Ok((rows, reading, Blade { length, extent }))
    }

    /// Each source's tape, or one for each clip that its glob matches, with the source that gives just that.
    /// No two have the same name.
    pub(crate) fn load_all(sources: &[Self], seed: u64) -> Result<Vec<(Self, Tape)>, Error> {
        let mut all: Vec<(Self, Tape)> = Vec::new();
        for source in sources {
            for (source, mut tape) in source.load_each_clip(seed)? {
                tape.name = free_name(&tape.name, |name| all.iter().any(|(_, other)| other.name == name));
                all.push((source, tape));
            }
        }
        Ok(all)
    }

    fn load_each_clip(&self, seed: u64) -> Result<Vec<(Self, Tape)>, Error> {
        let first = self.load(seed)?;
        let Some(clips) = self.clip.as_ref().and_then(|glob| matching(&first.reading.clips, glob)) else {
            return Ok(vec![(self.clone(), first)]);
        };
        let load = |clip: usize| {
            let name = first.reading.clips[clip].name.clone();
            let source = Self { clip: Some(name.clone()), ..self.clone() };
            let mut tape = source.load(seed)?;
            tape.name = name;
            Ok((source, tape))
        };
        // A pose has no motion to make a tape of.
        clips.into_par_iter().filter(|clip| first.reading.clips[*clip].duration_s > 0.0).map(load).collect()
    }
}

/// The rows so many times over. Each loop goes on from where the last one ends, as root motion does.
pub(super) fn looped(rows: Rows, loops: u32, reading: &mut Reading) -> Result<Rows, Error> {
    if loops == 0 {
        return Err(Error::new("--loop must be a whole number from 1 up"));
    }
    let ends = rows.iter().next().zip(rows.iter().next_back()).filter(|_| rows.len() > 1);
    let Some((first, last)) = ends else { return Ok(rows) };
    limits::check_samples(rows.len().saturating_mul(loops as usize))?;
    let gap = last.position - first.position;
    let path: f64 =
        rows.samples().array_windows().map(|[from, to]| from.position.distance(to.position)).sum();
    let turns = first
        .orientation
        .zip(last.orientation)
        .map(|(from, to)| [from, to].map(|turn| Quat::from_array(turn).normalize()));
    let snaps = turns.is_some_and(|[from, to]| from.angle_between(to) > MAX_TURN);
    if loops > 1 && (snaps || gap.length() > MAX_GAP * path) {
        let how = if snaps { ", after a break in the trail" } else { "" };
        reading.warnings.push(format!(
            "the motion does not end as it starts, so each loop goes on from the end of the last{how}"
        ));
    }
    let again = |lap: u32| {
        let lap = f64::from(lap);
        rows.iter().skip(1).enumerate().map(move |(index, row)| Row {
            time: row.time + lap * (last.time - first.time),
            position: row.position + lap * gap,
            camera: row.camera.map(|camera| camera + lap * gap),
            events: row.events.with(if index == 0 && snaps { Events::TELEPORT } else { Events::NONE }),
            ..row
        })
    };
    let mut all = rows.clone();
    all.extend((1..loops).flat_map(again));
    Ok(all)
}
