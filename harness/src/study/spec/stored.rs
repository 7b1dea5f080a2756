//! Settings and mappings as files store them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use trailbench_algorithms::{Registry, Setting, Value};

/// A setting's value in a file: a number as a number, and anything else as `--set` takes it.
pub(crate) struct StoredValue(pub Value);

impl Serialize for StoredValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Value::Number(number) => serializer.serialize_f64(*number),
            Value::Whole(number) => serializer.serialize_u32(*number),
            other => serializer.collect_str(other),
        }
    }
}

pub(crate) fn builtin(key: &str) -> Option<&'static Setting> {
    static BUILTIN: LazyLock<BTreeMap<&str, &Setting>> = LazyLock::new(|| {
        let registry = Registry::builtin();
        let all = registry.algorithms().iter().flat_map(|algorithm| algorithm.description().all_settings());
        all.map(|setting| (setting.key, setting)).collect()
    });
    BUILTIN.get(key).copied()
}

pub(crate) mod settings {

    use super::*;
    use crate::support::intern;

    pub(crate) fn serialize<S: Serializer>(
        values: &BTreeMap<String, Value>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_map(values.iter().map(|(key, value)| (key, StoredValue(value.clone()))))
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<BTreeMap<String, Value>, D::Error> {
        let stored = BTreeMap::<String, serde_json::Value>::deserialize(deserializer)?;
        Ok(stored.into_iter().map(|(key, stored)| (key.clone(), value_of(&key, &stored))).collect())
    }

    /// A setting of an algorithm from outside has no known type, and stays a number or a word.
    fn value_of(key: &str, stored: &serde_json::Value) -> Value {
        let text = stored.as_str().map_or_else(|| stored.to_string(), str::to_owned);
        let known = builtin(key).and_then(|setting| setting.parse(&text).ok());
        let whole = || Some(Value::Whole(stored.as_u64()?.try_into().ok()?));
        known
            .or_else(whole)
            .or(stored.as_f64().map(Value::Number))
            .unwrap_or_else(|| Value::Choice(intern(text)))
    }
}

pub(crate) mod mapping {
    use trailbench_algorithms::{Error, Mapping};

    use super::*;

    pub(crate) fn serialize<S: Serializer>(mapping: &Mapping, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(mapping.name())
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Mapping, D::Error> {
        let name = String::deserialize(deserializer)?;
        let unknown = || Error::unknown("mapping", &name, Mapping::ALL.iter().map(|mapping| mapping.name()));
        Mapping::from_name(&name).ok_or_else(|| de::Error::custom(unknown()))
    }
}
