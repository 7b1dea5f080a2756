//! What turns a file into a team's motions: its clips or its short lives, when they emit, and loops.

use std::sync::Arc;

use glam::{DVec3, Quat};
use rayon::prelude::*;

use super::TapeSource;
use super::blade::AUTO;
use super::choice::matching;
use crate::support::error::quoted;
use crate::support::{Error, free_name, limits};
use crate::tape::{Events, Motion, Reading, Row, Rows, SHORT_LIVED, Tape};

/// A loop whose ends are further apart than this fraction of its path, or this many radians, is not closed.
const MAX_GAP: f64 = 0.01;
const MAX_TURN: f32 = 0.35;
/// Of more short lives, so many are taken from the fastest to the slowest. The file is read once for each.
const MAX_LIVES: usize = 64;
const MAX_BYTES_READ: u64 = 2 << 30;

impl TapeSource {
    /// Each source's tape, or one for each clip that its glob matches or each short life, with the source that gives just that.
    /// No two have the same name.
    pub(crate) fn load_all(sources: &[Self], seed: u64) -> Result<Vec<(Self, Tape)>, Error> {
        let mut all: Vec<(Self, Tape)> = Vec::new();
        for source in sources {
            for (source, mut tape) in source.load_each(seed)? {
                tape.name = free_name(&tape.name, |name| all.iter().any(|(_, other)| other.name == name));
                all.push((source, tape));
            }
        }
        Ok(all)
    }

    fn load_each(&self, seed: u64) -> Result<Vec<(Self, Tape)>, Error> {
        let first = self.load(seed)?;
        let Reading { clips, tracks, choices, .. } = &first.reading;
        let mut each: Vec<(String, Self)> = Vec::new();
        if let Some(matches) = self.clip.as_ref().map(|glob| matching(clips, glob)).transpose()?.flatten() {
            // All have the first one's track, and a pose has no motion to make a tape of.
            let is_open =
                first.reading.character.is_some() && self.blade.as_ref().is_none_or(|own| own == AUTO);
            let track = choices.get("track").filter(|_| is_open).or(self.track.as_ref());
            let moving = matches.into_iter().map(|clip| &clips[clip]).filter(|clip| clip.duration_s > 0.0);
            let source =
                |clip: &str| Self { clip: Some(clip.to_owned()), track: track.cloned(), ..self.clone() };
            each.extend(moving.map(|clip| (clip.name.clone(), source(&clip.name))));
        } else if choices.contains_key(SHORT_LIVED) && self.track.is_none() && self.blade.is_none() {
            let mut lives: Vec<&Motion> = tracks.iter().filter(|track| track.path_length > 0.0).collect();
            let bytes = std::fs::metadata(&self.source).map_or(u64::MAX, |file| file.len().max(1));
            let room = MAX_LIVES.min((MAX_BYTES_READ / bytes) as usize).max(1);
            if lives.len() > room {
                lives.sort_by(|a, b| {
                    (b.path_length / b.duration_s).total_cmp(&(a.path_length / a.duration_s))
                });
            }
            let source = |track: &str| Self { track: Some(track.to_owned()), ..self.clone() };
            let spread = lives.iter().step_by(lives.len().div_ceil(room).max(1));
            each.extend(spread.map(|life| (format!("{} {}", first.name, life.name), source(&life.name))));
        }
        let load = |(name, source): (String, Self)| {
            let mut tape = source.load(seed)?;
            tape.name = name;
            Ok((source, tape))
        };
        if each.is_empty() {
            Ok(vec![(self.clone(), first)])
        } else {
            each.into_par_iter().map(load).collect()
        }
    }

    /// The rows with the events that `emit` stands for. A file's own come first.
    pub(super) fn emitting(
        &self,
        rows: Rows,
        tip: Option<DVec3>,
        reading: &mut Reading,
    ) -> Result<Rows, Error> {
        let default = if self.blade.as_deref() == Some(AUTO) { "swing" } else { "all" };
        let windows = match self.emit.as_deref().unwrap_or(default).trim() {
            "all" => return Ok(rows),
            "swing" => rows.swings(tip.unwrap_or_default()),
            given => parse_windows(given).ok_or_else(|| {
                let given = quoted(given);
                error!("--emit takes swing, all, or rising times such as 0.2-0.5,0.9-1.1, not {given}")
            })?,
        };
        if rows.samples().iter().any(|row| row.events.has(Events::START.with(Events::STOP))) {
            reading.warn("its own `start` and `stop` events are used, and not --emit");
            return Ok(rows);
        }
        let listed: Vec<String> = windows.iter().map(|[from, to]| format!("{from:.3}-{to:.3}")).collect();
        reading.choices.insert("emit", if listed.is_empty() { "never".to_owned() } else { listed.join(",") });
        Ok(rows.emitting_in(&windows))
    }
}

fn parse_windows(text: &str) -> Option<Vec<[f64; 2]>> {
    let window = |text: &str| {
        let (from, to) = text.split_once('-')?;
        Some([from.trim().parse().ok()?, to.trim().parse().ok()?])
    };
    let windows: Vec<[f64; 2]> = text.split(',').map(window).collect::<Option<_>>()?;
    windows.as_flattened().is_sorted_by(|a, b| a < b).then_some(windows)
}

/// The rows so many times over. Each loop goes on from where the last one ends, as root motion does.
pub(super) fn looped(rows: Rows, loops: u32, reading: &mut Reading) -> Result<Rows, Error> {
    ensure!(loops != 0, "--loop must be a whole number from 1 up");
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
        reading.warn(format!(
            "the motion does not end as it starts, so each loop goes on from the end of the last{how}"
        ));
    }
    if let Some(character) = &mut reading.character {
        Arc::make_mut(character).lap = Some(gap);
    }
    // Each lap starts to emit as the first does.
    let switches = Events::START.with(Events::STOP);
    let stops = rows
        .samples()
        .iter()
        .rfind(|row| row.events.has(switches))
        .is_some_and(|row| row.events.has(Events::STOP));
    let restart = match (stops, first.events.has(Events::STOP)) {
        _ if rows.samples()[1].events.has(switches) => Events::NONE,
        (true, false) => Events::START,
        (false, true) => Events::STOP,
        _ => Events::NONE,
    };
    let restart = restart.with(if snaps { Events::TELEPORT } else { Events::NONE });
    let again = |lap: u32| {
        let lap = f64::from(lap);
        rows.iter().skip(1).enumerate().map(move |(index, row)| Row {
            time: row.time + lap * (last.time - first.time),
            position: row.position + lap * gap,
            camera: row.camera.map(|camera| camera + lap * gap),
            events: row.events.with(if index == 0 { restart } else { Events::NONE }),
            ..row
        })
    };
    let mut all = rows.clone();
    all.extend((1..loops).flat_map(again));
    Ok(all)
}
