//! Which nodes of a rig are a body or a weapon, and which only help to animate those.

use std::sync::LazyLock;

use glam::DVec3;
use regex::Regex;

use super::choice::choose;
use crate::support::Error;
use crate::support::error::quoted;
use crate::tape::{Motion, Reading};

const MAX_PROPS_NAMED: usize = 20;
/// A weapon is so many times as long as it is wide.
const SLENDER: f64 = 2.0;

/// By the words that riggers use, as in `elbowIK.r`, `ik_hand_gun` or `Bip01LToe0Nub`.
pub(super) fn is_helper(name: &str) -> bool {
    static WORDS: LazyLock<Regex> = LazyLock::new(|| {
        let words = "[Ii][Kk]|[Cc]trl|CTRL|MCH|[Cc]ontrol(ler)?|[Tt]arget|[Hh]elper|[Cc]amera";
        let pattern = format!("((^|[^a-zA-Z])({words})|IK|Ctrl|Target|Helper|Nub)($|[^a-z])");
        Regex::new(&pattern).expect("it is valid")
    });
    WORDS.is_match(name)
}

pub(super) fn is_weapon(mesh: Option<[[f64; 3]; 2]>) -> bool {
    mesh.is_some_and(|[low, high]| {
        let size = DVec3::from(high) - DVec3::from(low);
        size.max_element() > SLENDER * (size.element_sum() - size.max_element() - size.min_element())
    })
}

/// The one that was asked for. Or else the weapon that moves most, or the joint.
pub(super) fn choose_track(
    tracks: &[Motion],
    wanted: Option<&str>,
    reading: &mut Reading,
) -> Result<usize, Error> {
    let rank = |track: &Motion| {
        let is_fit = track.path_length > 0.0 && !is_helper(&track.name);
        (is_fit, is_fit && is_weapon(track.mesh))
    };
    // Of those that are alike, this takes the first.
    let best =
        tracks.iter().min_by(|a, b| rank(b).cmp(&rank(a)).then(b.path_length.total_cmp(&a.path_length)));
    if let Some(best) = best.filter(|_| wanted.is_none() && tracks.len() > 1) {
        let kind = if rank(best).1 { "weapon" } else { "joint" };
        let (count, name, props) = (tracks.len(), quoted(&best.name), list_props(tracks));
        reading.warn(format!(
            "of {count} tracks, {name} is the {kind} that moves most, and is used; choose with --track{props}"
        ));
    }
    choose("track", tracks, wanted.or(best.map(|best| &*best.name)), reading)
}

/// A sentence to add to a message, or nothing.
pub(super) fn list_props(tracks: &[Motion]) -> String {
    let mut props = tracks.iter().filter(|track| track.mesh.is_some() && track.path_length > 0.0);
    let names: Vec<String> = props.by_ref().take(MAX_PROPS_NAMED).map(|prop| quoted(&prop.name)).collect();
    let more = if props.next().is_some() { " and more" } else { "" };
    if names.is_empty() {
        String::new()
    } else {
        format!(". These move and carry a mesh: {}{more}", names.join(", "))
    }
}
