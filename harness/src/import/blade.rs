//! A blade between two tracks, or along the mesh that one carries.

use glam::{DQuat, DVec3, Mat3, Vec3};
use trailbench_algorithms::Settings;

use super::TapeSource;
use super::skeleton::list_props;
use crate::support::Error;
use crate::support::error::quoted;
use crate::support::number_format::figure;
use crate::support::statistics::median;
use crate::tape::{Reading, Row, Rows, Tape};

pub(super) const AUTO: &str = "auto";

/// A line from the emitter.
pub(super) struct Blade {
    /// In the emitter's own axes.
    pub tip: DVec3,
    /// The size of the box round both its ends.
    extent: DVec3,
}

impl Blade {
    pub(super) fn fit_to(&self, tape: &mut Tape) -> Result<(), Error> {
        tape.extent = tape.extent.max(self.extent);
        let settings = &mut tape.stage.settings;
        settings.set(&Settings::FACING, "blade")?;
        settings.set(&Settings::BLADE_BASE, "0,0,0")?;
        let [x, y, z] = self.tip.as_vec3().to_array();
        Ok(settings.set(&Settings::BLADE_TIP, format!("{x},{y},{z}"))?)
    }
}

impl TapeSource {
    pub(super) fn read_with_blade(&self) -> Result<(Rows, Reading, Option<Blade>), Error> {
        match self.blade.as_deref() {
            None => self.read_rows().map(|(rows, reading)| (rows, reading, None)),
            Some(AUTO) => self.read_along_mesh(),
            Some(tracks) => self.read_between(tracks),
        }
    }

    fn read_along_mesh(&self) -> Result<(Rows, Reading, Option<Blade>), Error> {
        let (rows, reading) = self.read_rows()?;
        let Some(tip) = reading.character.as_ref().and_then(|character| character.prop.tip()) else {
            let track = reading.choices.get("track").map_or("the track".to_owned(), |name| quoted(name));
            return Err(error!(
                "{track} carries no mesh, so --blade auto cannot find a blade; name a track at each end of it, as in \
                 --blade BASE,TIP{}",
                list_props(&reading.tracks)
            ));
        };
        let extent = extent(&rows, &rows.iter().map(|row| row.offset_of(tip)).collect::<Vec<_>>());
        Ok((rows, reading, Some(Blade { tip, extent })))
    }

    /// The base's rows, each turned so that its Y axis points at the tip.
    fn read_between(&self, tracks: &str) -> Result<(Rows, Reading, Option<Blade>), Error> {
        let malformed = || error!("--blade takes two tracks, as BASE,TIP, or auto, not {}", quoted(tracks));
        let (base, tip) = tracks.split_once(',').ok_or_else(malformed)?;
        ensure!(self.track.is_none(), "--blade names its own tracks, so --track cannot apply");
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
        let length =
            length.ok_or_else(|| error!("the two tracks of --blade {} lie on each other", quoted(tracks)))?;
        let mut turn = DQuat::IDENTITY;
        let turned = |(row, span): (Row, &DVec3)| {
            // The shortest turn from the last row, so that the blade never rolls.
            let was = turn * DVec3::Y;
            turn = (DQuat::from_rotation_arc(was, span.normalize_or(was)) * turn).normalize();
            let scale = Mat3::from_diagonal(Vec3::ONE.with_y((span.length() / length) as f32));
            Row { orientation: Some(turn.as_quat().to_array()), scale: Some(scale), ..row }
        };
        let rows: Rows = rows.iter().zip(&spans).map(turned).collect();
        reading.choices.insert("blade_tracks", format!("{}, {} long", tracks.trim(), figure(length)));
        let blade = Blade { tip: DVec3::Y * length, extent: extent(&rows, &spans) };
        Ok((rows, reading, Some(blade)))
    }
}

fn extent(rows: &Rows, spans: &[DVec3]) -> DVec3 {
    let ends = || rows.iter().zip(spans).flat_map(|(row, span)| [row.position, row.position + span]);
    ends().fold(DVec3::MIN, DVec3::max) - ends().fold(DVec3::MAX, DVec3::min)
}
