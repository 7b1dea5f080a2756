use trailbench_algorithms::{Registry, Settings};

fn refusal(key: &str, value: &str) -> String {
    let mut settings = Settings::default();
    let outcome = Registry::builtin().setting(key).and_then(|setting| settings.set(setting, value));
    assert_eq!(settings, Settings::default());
    outcome.unwrap_err().to_string()
}

#[test]
fn an_unknown_name_gets_the_nearest() {
    let error = Registry::builtin().algorithm("hermit").unwrap_err();
    assert_eq!(error.to_string(), "unknown algorithm `hermit`; did you mean `hermite`?");
    assert!(refusal("segmnts", "8").ends_with("did you mean `segments`?"));
    assert!(refusal("anchor", "head").ends_with("did you mean `resampled.anchor`?"));
    assert!(refusal("mapping", "strech").ends_with("did you mean `stretch`?"));
}

#[test]
fn a_bad_value_gets_the_range() {
    for value in ["0", "-1", "nan", "inf", "wide", ""] {
        assert!(refusal("lifetime", value).contains("a number from 0.01 to 3600"));
        assert!(refusal("segments", value).contains("a whole number from 2 to 4096"));
        assert!(refusal("tile_length", value).contains("a number from 1e-9 to 4e12"));
        for key in ["width", "resampled.spacing", "classic.min_distance"] {
            assert!(refusal(key, value).contains("a number from 1e-9 to 1e12"));
        }
    }
    assert!(refusal("segments", "7.5").contains("whole number"));
    assert!(refusal("segments", "auto").contains("whole number"));
    assert!(refusal("ronimo.gravity", "0,-9").contains("X,Y,Z"));
}

#[test]
fn defaults_and_variants_are_within_their_own_ranges() {
    let registry = Registry::builtin();
    for algorithm in registry.algorithms() {
        for setting in algorithm.description().all_settings() {
            let default = setting.default_value().unwrap();
            assert_eq!(setting.parse(&default.to_string()), Ok(default));
        }
        for (key, value) in algorithm.description().variants.iter().flat_map(|variant| variant.settings) {
            assert!(registry.setting(key).unwrap().parse(value).is_ok());
        }
    }
}
