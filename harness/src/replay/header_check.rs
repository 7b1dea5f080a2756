//! Holds a recording's header against what its meshes fit, and finds the mapping where it names none.

use trailbench_algorithms::{Mapping, Settings};

use crate::import::{Recording, Shape};
use crate::metrics::{Fit, Ideal, MappingFit, to_two_digits};
use crate::support::Error;

fn in_words(MappingFit { mapping, tile_length, .. }: MappingFit) -> String {
    match mapping {
        Mapping::Tile | Mapping::World => {
            format!("`{}` with a `tile_length` of {}", mapping.name(), to_two_digits(tile_length))
        }
        _ => format!("`{}`", mapping.name()),
    }
}

/// The mapping that the meshes fit, if the header leaves it open, and a warning for each key that they contradict.
///
/// A lifetime that they contradict is refused, unless the header confirms it, or a texture by age does not fit the other.
/// Any other misfit may as well be the trail's own fault.
pub(super) fn check(
    recording: &Recording,
    ideal: &Ideal,
    fit: &Fit,
) -> Result<(Option<MappingFit>, Vec<String>), Error> {
    let mut warnings = Vec::new();
    let settings = &ideal.settings;
    let is_constant = !settings.change_over_time();
    let better_lifetime = fit.better_lifetime().filter(|_| is_constant);
    if let Some(better) = better_lifetime {
        let given = ideal.now.lifetime;
        let outlasts =
            better > 0.95 * (recording.rows[recording.rows.len() - 1].time - recording.rows[0].time);
        let or_more = if outlasts { " or more" } else { "" };
        let cause = format!(
            "the mesh fits a `lifetime` of {}{or_more} better than the header's {given}",
            to_two_digits(better)
        );
        let by_age = fit.mapping(Mapping::Age, better, ideal.now.tile_length);
        let is_confirmed = recording.aim.confirmed_lifetime == Some(given)
            || (recording.aim.mapping == Some(Mapping::Age)
                && fit.best_mapping(better).0.is_better_than(&by_age));
        if !is_confirmed && !outlasts {
            let remedy =
                format!(r#"; correct that, or add "confirmed_lifetime":{given} if the trail misses its aim"#);
            return Err(Error::new(cause + &remedy).on_line(1).in_file(recording.path.display()));
        }
        warnings.push(cause);
    }
    let shows_width =
        is_constant && recording.layout.shape != Shape::Line && !ideal.facing.follows_orientation();
    if let Some([head, tail]) = fit.better_widths().filter(|_| shows_width) {
        let given = ideal.now.width;
        let widest = head.max(tail);
        let width = to_two_digits(widest * given);
        let has_curve = settings.has(&Settings::WIDTH_CURVE);
        warnings.push(match (head == tail, has_curve) {
            (true, _) => format!("the mesh fits a `width` of {width} better than the header's {given}"),
            (_, true) => "the mesh does not follow the header's `width_curve`".to_owned(),
            _ => format!(
                "the mesh tapers: it fits a `width` of {width} with \"ribbon_settings\":{{\"width_curve\":\"{:.1},{:.1}\"}} \
                 better than the header's constant {given}",
                head / widest,
                tail / widest
            ),
        });
    }
    if !recording.layout.is_textured() || recording.layout.is_frozen {
        return Ok((None, warnings));
    }
    let lifetime = better_lifetime.unwrap_or(ideal.now.lifetime);
    let (best, rival) = fit.best_mapping(lifetime);
    let Some(given) = recording.aim.mapping else {
        let Some(rival) = rival else { return Ok((Some(best), warnings)) };
        let cause = format!(
            "the texture fits no mapping well, and {} about as badly as `{}`; give the header the `mapping` that it aims at",
            in_words(best),
            rival.name()
        );
        return Err(Error::new(cause).in_file(recording.path.display()));
    };
    let given = fit.mapping(given, lifetime, ideal.now.tile_length);
    if is_constant && ideal.now.scrolled.is_none() && best.is_better_than(&given) {
        warnings.push(format!(
            "the mesh fits the `mapping` {} better than the header's {}",
            in_words(best),
            in_words(given)
        ));
    }
    Ok((None, warnings))
}
