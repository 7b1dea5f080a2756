//! What the viewer's unit tests share.

mod skip;

pub(crate) use skip::or_skip;
use trailbench_algorithms::{Registry, Settings};

pub(crate) fn settings(changes: &[(&str, &str)]) -> Settings {
    let registry = Registry::builtin();
    let mut settings = Settings::default();
    changes.iter().for_each(|(key, value)| settings.set(registry.setting(key).unwrap(), value).unwrap());
    settings
}
