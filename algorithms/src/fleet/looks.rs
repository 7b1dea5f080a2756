//! The tints and width scales that each emitter had along its trail, where a change applies only onward.
//!
//! Like the poses, they are looked up by how far the emitter had travelled, so every algorithm gets them alike.

use crate::centreline::Centreline;
use crate::emitter::Look;
use crate::methods::push_front;

/// Half of them follow changes frame by frame. The rest are spread evenly over the time that a trail lasts.
const KEYS: usize = 64;
/// A trail may last so many lifetimes.
pub(super) const OUTLASTING: f32 = 1.25;
pub(super) const BYTES_PER_TRAIL: usize = size_of::<Keys>();

#[derive(Clone, Copy, Debug, Default)]
struct Key {
    odometer: f64,
    time: f64,
    look: Look,
}

/// Newest first. The first follows the emitter.
#[derive(Clone, Debug)]
struct Keys {
    keys: [Key; KEYS],
    live: usize,
    /// The trail's own.
    time: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Looks(Vec<Keys>);

impl Looks {
    pub(super) fn grow(&mut self, trails: usize) {
        self.0.resize(trails, Keys { keys: [Key::default(); KEYS], live: 0, time: 0.0 });
    }

    pub(super) fn clear(&mut self, trail: usize) {
        self.0[trail].live = 0;
    }

    pub(super) fn record(&mut self, trail: usize, look: Look, odometer: f64, dt: f32, lifetime: f32) {
        let Keys { keys, live, time } = &mut self.0[trail];
        *time += f64::from(dt);
        let time = *time;
        let lasting = f64::from(OUTLASTING * lifetime);
        while *live > 2 && time - keys[*live - 2].time > lasting {
            *live -= 1;
        }
        let is_unchanged = look == keys[0].look && look == keys[1].look;
        let is_due = *live < KEYS / 2 || keys[0].time - keys[1].time >= lasting / (KEYS / 2 - 2) as f64;
        if *live < 2 || !is_unchanged && is_due {
            push_front(keys, live, Key::default());
        }
        keys[0] = Key { odometer, time, look };
    }

    /// Gives each sample its own look.
    pub(super) fn paint(&self, trail: usize, line: &mut Centreline) {
        let Keys { keys, live, .. } = &self.0[trail];
        let (mut keys, travelled) = (&keys[..*live], line.odometer);
        line.paint(|sample| {
            let odometer = travelled - f64::from(sample.behind);
            while keys.get(1).is_some_and(|older| older.odometer > odometer) {
                keys = &keys[1..];
            }
            match keys {
                [newer, older, ..] if newer.odometer > odometer => {
                    let t = (newer.odometer - odometer) / (newer.odometer - older.odometer);
                    newer.look.lerp(older.look, t as f32)
                }
                [only, ..] => only.look,
                [] => Look::PLAIN,
            }
        });
    }
}
