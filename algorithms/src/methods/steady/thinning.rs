//! Makes room in a full trail, by giving up the cut that is missed least.

use glam::{Vec3, Vec3A};

use super::Steady;
use super::cut::Cut;
use super::parabola::Parabola;
use crate::methods::elapsed::Elapsed;

/// The index of the cut within a piece that is missed least, if there is any.
pub(super) fn least_missed(rules: &Steady, cuts: &mut [Cut], elapsed: Elapsed) -> Option<usize> {
    // A tail that has left its cut behind takes it along, so that no quad grows for ever.
    let lifetime = rules.lifetime - elapsed.time;
    if let [expired, next, ..] = cuts
        && next.joined
        && (next.age..expired.age).contains(&lifetime)
    {
        let arc = expired.arc_to(next);
        let [_, rest] = arc.split(arc.t_at(lifetime), lifetime);
        *expired = Cut::first(rest.from, lifetime);
        next.bow = rest.bow.into();
    }
    let mut least = f32::INFINITY;
    let mut found = None;
    for (index, three @ [_, own, newer]) in (1..).zip(cuts.array_windows()) {
        if own.joined
            && newer.joined
            && let Some(miss) = miss_under(rules, three, elapsed, least)
        {
            least = miss;
            found = Some(index);
        }
    }
    found
}

/// How much the middle one of three cuts would be missed, unless that is over `max`.
#[inline(always)]
fn miss_under(rules: &Steady, [older, own, newer]: &[Cut; 3], elapsed: Elapsed, max: f32) -> Option<f32> {
    let [start, middle, end] = [older, own, newer].map(|cut| Vec3A::from(cut.drawn()));
    let Cut { age, distance_behind, .. } = own.after(elapsed);
    let opacity = if age < rules.lifetime { 1.0 - rules.fading * age } else { 0.0 };
    // Most cuts are ruled out by how far they lie beside the chord, which takes no root.
    let [chord, off] = [end - start, middle - start].map(|vector| vector * rules.sag.inv_width);
    if off.cross(chord).length_squared() * opacity * opacity > max * max * chord.length_squared() {
        return None;
    }
    let duration = (older.age - newer.age).max(f32::MIN_POSITIVE);
    let t = (older.age - own.age) / duration;
    let sag = rules.sag.at(end - start, duration, t, middle - start.lerp(end, t));
    // At an inflection the cut is in line with its neighbours, and yet the path is not.
    let bows = Vec3A::from_slice(&own.bow) - Vec3A::from_slice(&newer.bow);
    let sag = sag.max(rules.sag.at(end - start, duration, 0.5, bows));
    // The diagonal of a tapered quad kinks the texture by a quarter of the change in width.
    let sag = sag.max(0.25 * rules.sag.taper * duration * rules.inv_lifetime);
    // A corner may yet come, whose rounding needs the cuts before it.
    let may_be_rounded = distance_behind < rules.smoothing_reach && age < rules.smoothing_duration;
    let miss = ((sag + f32::from(u8::from(may_be_rounded))) * opacity).min(f32::MAX);
    (miss < max).then_some(miss)
}

/// Makes one arc of the two that meet at this cut, and moves the older cuts up, so that the first place is free.
pub(super) fn remove(rules: &Steady, cuts: &mut [Cut], index: usize) {
    let lean = |three: [Option<&Cut>; 3]| match three {
        [Some(older), Some(own), Some(newer)] if own.joined && newer.joined => {
            Cut::lean([older, own, newer], rules.width)
        }
        _ => Vec3::ZERO,
    };
    let [before, after] = [index.wrapping_sub(2), index + 2].map(|index| cuts.get(index).copied());
    let [mut older, own, mut newer] = [-1, 0, 1].map(|offset| {
        let at = index.wrapping_add_signed(offset);
        let three = [at.wrapping_sub(1), at, at + 1].map(|index| cuts.get(index));
        Cut { position: cuts[at].position - lean(three), ..cuts[at] }
    });
    let [first, second] = [[&older, &own], [&own, &newer]].map(|[from, to]| Parabola {
        bow: to.bow.into(),
        ..Parabola::straight(from.place(), to.place(), [from.age, to.age])
    });
    let swept = first.swept_from(first.from) + second.swept_from(first.from);
    newer.bow = Parabola::straight(first.from, second.to, [older.age, newer.age]).fitted(swept).bow.into();
    let leans = [[before.as_ref(), Some(&older), Some(&newer)], [Some(&older), Some(&newer), after.as_ref()]]
        .map(lean);
    older.position += leans[0];
    newer.position += leans[1];
    cuts[index - 1] = older;
    cuts[index + 1] = newer;
    cuts.copy_within(..index, 1);
}
