//! The chosen trail as a program in each language.

use trailbench_algorithms::{Registry, Settings, Value};

use crate::replay::{Delivery, Replay};

/// A program with gaps. Its lines that start with `?turns`, `?gpu` or `?spline` stay only where that holds.
pub(super) struct Language {
    template: &'static str,
    /// A line of the settings, with `KEY` and `VALUE` in it.
    setting: &'static str,
}

pub(super) const RUST: Language =
    Language { template: include_str!("snippets/trail.rs.in"), setting: r#"    ("KEY", "VALUE"),"# };
pub(super) const C: Language =
    Language { template: include_str!("snippets/trail.c.in"), setting: r#"    "KEY=VALUE;""# };
pub(super) const C_SHARP: Language =
    Language { template: include_str!("snippets/trail.cs.in"), setting: r#"        "KEY=VALUE;" +"# };
pub(super) const JAVASCRIPT: Language =
    Language { template: include_str!("snippets/trail.js.in"), setting: r#"  "KEY": "VALUE","# };

pub(super) struct Chosen<'a> {
    pub replay: Replay<'a>,
    /// The settings that the replay was given; the tape decided the rest.
    pub given: Settings,
    pub trails: usize,
}

impl Chosen<'_> {
    /// The bindings hold only the built-in algorithms.
    pub(super) fn in_binding(&self, language: &Language) -> Option<String> {
        Registry::builtin()
            .algorithm(self.replay.algorithm.description().name)
            .ok()
            .map(|_| self.write(language))
    }

    pub(super) fn write(&self, language: &Language) -> String {
        let Replay { algorithm, settings, .. } = &self.replay;
        let setting = |(key, value): (&str, &Value)| {
            let is_derived = key == Settings::WIDTH.key && self.given.value(&Settings::WIDTH) == Value::Auto;
            let remark = if is_derived { " // From the motion's scale. Put your own here." } else { "" };
            language.setting.replace("KEY", key).replace("VALUE", &value.to_string()) + remark + "\n"
        };
        let delivery = Delivery::of(&algorithm.fleet(settings, 1));
        let conditions = [
            ("?turns", settings.facing().follows_orientation()),
            ("?gpu", matches!(delivery, Delivery::Stream(_))),
            ("?spline", matches!(delivery, Delivery::Curves(_))),
        ];
        let line = |line| match conditions.iter().find(|(mark, _)| str::starts_with(line, mark)) {
            Some((mark, holds)) => holds.then(|| &line[mark.len()..]),
            None => Some(line),
        };
        let text: String = language.template.split_inclusive('\n').filter_map(line).collect();
        text.replace("$ALGORITHM", algorithm.description().name)
            .replace("$TRAILS", &self.trails.to_string())
            .replace("$WIDTH", &format!("{:?}", settings.width() as f32))
            .replace("$SETTINGS\n", &settings.chosen().map(setting).collect::<String>())
    }
}
