//! The chosen trail as a program in each language.

use glam::Vec4;
use itertools::Itertools;
use trailbench_algorithms::{Facing, Registry, Settings, Value};

use super::decide::Setup;
use super::results::Programs;
use super::run::Inputs;
use crate::replay::Replay;
use crate::support::Error;
use crate::tape::Clock;
use crate::view::View;

/// A program with gaps. Its lines that start with `?turns`, `?blade` or `?gpu` stay only where that holds.
struct Language {
    template: &'static str,
    /// A line of the settings, with `KEY` and `VALUE` in it.
    setting: &'static str,
}

const RUST: Language =
    Language { template: include_str!("trail.rs.in"), setting: r#"    ("KEY", "VALUE"),"# };
const C: Language = Language { template: include_str!("trail.c.in"), setting: r#"    "KEY=VALUE;""# };
const C_SHARP: Language =
    Language { template: include_str!("trail.cs.in"), setting: r#"        "KEY=VALUE;" +"# };
const JAVASCRIPT: Language =
    Language { template: include_str!("trail.js.in"), setting: r#"  "KEY": "VALUE","# };
const ENGINES: Language = Language { template: include_str!("engines.md.in"), setting: "" };

impl Inputs {
    pub(super) fn programs(&self, choice: &Setup) -> Result<Programs, Error> {
        let (study, contender) = (&self.study, self.contender_of(choice)?);
        let mut given = study.settings_of(&contender);
        let own = contender.algorithm.description().settings;
        let others = study.contenders.iter().flat_map(|other| other.algorithm.description().settings);
        others.filter(|setting| !own.contains(setting)).for_each(|setting| given.unset(setting));
        let clock = Clock::new(study.fps, study.pacing, study.seed)?;
        let replay = self.replay(&self.takes[0], &contender, &given, clock)?;
        let chosen = Chosen { replay, given, trails: study.goal.trails, view: &study.view };
        // The bindings hold only the built-in algorithms.
        let is_builtin = Registry::builtin().algorithm(contender.algorithm.description().name).is_ok();
        let [snippet_c, snippet_csharp, snippet_javascript, snippet_engines] =
            [C, C_SHARP, JAVASCRIPT, ENGINES].map(|language| is_builtin.then(|| chosen.write(&language)));
        Ok(Programs {
            snippet: Some(chosen.write(&RUST)),
            snippet_c,
            snippet_csharp,
            snippet_javascript,
            snippet_engines,
        })
    }
}

struct Chosen<'a> {
    replay: Replay<'a>,
    /// The settings that the replay was given; the tape decided the rest.
    given: Settings,
    trails: usize,
    view: &'a View,
}

impl Chosen<'_> {
    fn write(&self, language: &Language) -> String {
        let Replay { algorithm, settings, .. } = &self.replay;
        let setting = |(key, value): (&str, &Value)| {
            let is_derived = key == Settings::WIDTH.key && self.given.width.is_none();
            let remark = if is_derived { " // From the motion's scale. Put your own here." } else { "" };
            language.setting.replace("KEY", key).replace("VALUE", &value.to_string()) + remark + "\n"
        };
        let conditions = [
            ("?turns", settings.facing().follows_orientation() && settings.facing() != Facing::Blade),
            ("?blade", settings.facing() == Facing::Blade),
            ("?gpu", self.replay.is_streamed()),
        ];
        let line = |line| match conditions.iter().find(|(mark, _)| str::starts_with(line, mark)) {
            Some((mark, holds)) => holds.then(|| &line[mark.len()..]),
            None => Some(line),
        };
        let text: String = language.template.split_inclusive('\n').filter_map(line).collect();
        // An engine gets the colours that the page shows, in which the glow may have tinted a white trail.
        let mut shown = settings.clone();
        if !settings.change_over_time() {
            let hex = |key: &Vec4| {
                key.to_array().map(|part| format!("{:02x}", (255.0 * part).round() as u8)).concat()
            };
            let keys = self.view.colours(settings).keys().iter().map(hex).join(",");
            shown.unset(&Settings::COLOUR);
            shown.set(&Settings::COLOUR_CURVE, keys).expect("these are colours");
        }
        let listed = |pattern: &str, between: &str| {
            let filled = |(key, value): (&str, &Value)| {
                pattern.replace("KEY", key).replace("VALUE", &value.to_string())
            };
            shown.chosen().map(filled).join(between)
        };
        let repeats = settings.texture_repeats(self.replay.mapping());
        text.replace("$ALGORITHM", algorithm.description().name)
            .replace("$PAIRS", &listed(r#"("KEY", "VALUE")"#, ", "))
            .replace("$OBJECT", &listed(r#""KEY": "VALUE""#, ", "))
            .replace("$TEXT", &listed("KEY=VALUE", "; "))
            .replace("$ADDITIVE", &self.view.is_additive().to_string())
            .replace("$BLENDING", if self.view.is_additive() { "AdditiveBlending" } else { "NormalBlending" })
            .replace("$WRAP", if repeats { "RepeatWrapping" } else { "ClampToEdgeWrapping" })
            .replace("$UNITY_WRAP", if repeats { "Repeat" } else { "Clamp" })
            .replace("$TRAILS", &self.trails.to_string())
            .replace("$WIDTH", &format!("{:?}", settings.width() as f32))
            .replace("$BLADE", &format!("{:?}", settings.blade()[0].distance(settings.blade()[1])))
            .replace("$SETTINGS\n", &settings.chosen().map(setting).collect::<String>())
    }
}
