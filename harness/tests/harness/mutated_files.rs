//! A damaged file is read or refused by name. It never panics.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::json;
use trailbench_algorithms::Registry;
use trailbench_harness::{Error, Study, score_recording};

use crate::support::*;

/// Divided by bars.
const PIECES: &str = "|\n|,|;|\"| |#|-|.|0|7|e99|1e308|e-320|nan|null|[|]|é|\0|99999999999999999999|{|}|(|)|:|/|\\|4294967295|\u{a0}|\t";

fn mutated(original: impl Into<Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
    let original = original.into();
    let pieces = prop::sample::select(PIECES.split('|').collect::<Vec<_>>());
    prop::collection::vec((any::<Index>(), 0..3usize, pieces), 1..4).prop_map(move |edits| {
        let mut bytes = original.clone();
        for (place, removed, piece) in edits {
            let at = place.index(bytes.len() - removed);
            bytes.splice(at..at + removed, piece.bytes());
        }
        bytes
    })
}

fn tape_files() -> [Vec<u8>; 11] {
    [
        include_str!("fixtures/tape-v1.csv").into(),
        "Time;name;Position;rot\n23:59:59,5;a;(1,5, 2,0);(0, 0, 0, 1)\n0:00:01;a;X=2 Y=3;\n0:00:02;b;(1, 2);".into(),
        ",a,,b,\nt,x,y,x,y\n2026-01-31T10:00:00Z,1 m,2,3,(4)\n2026-01-31T10:00:01+00:00,2 m,2,3,5-".into(),
        "1305031098.5 1 2 3 0 0 0 1\n1305031099.5 2 2 3 0 0 1 0".into(),
        r#"{"a":[{"t":0,"pos":[1,2]},{"t":1,"pos":{"x":NaN}},{"t":2,"pos":[2,2]},],/**/"b":{"t":[0,1],"x":[0,1],"y":[0,1]}}"#.into(),
        "[2026.03.01-12.30.05:000][  0]Log: X=1.0 Y=2.0 Z=3\nTime: 0,5 Position: (1,0, 2,0)\n".into(),
        crate::bvh_files::ARM.into(),
        crate::fbx_files::ascii(&crate::fbx_files::arm()).into(),
        crate::fbx_files::binary(&crate::fbx_files::arm()),
        crate::gltf_files::every_feature().embedded().into(),
        crate::gltf_files::every_feature().glb(),
    ]
}

fn names_the_file<T>(outcome: Result<T, Error>, path: &std::path::Path) -> bool {
    outcome.err().is_none_or(|error| error.to_string().starts_with(path.to_str().unwrap()))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn tapes(bytes in prop::strategy::Union::new(tape_files().map(mutated))) {
        let file = file(bytes);
        let facts = source(&file, json!({})).load(0).map(|tape| tape.facts());
        prop_assert!(facts.iter().all(|facts| facts.path_length.is_finite() && facts.default_width.is_finite()));
        prop_assert!(names_the_file(facts, file.path()));
    }

    #[test]
    fn console_logs(log in mutated("0:01.5 [a] (1,5, 2) hit\n0:02 [a] (2, 3) stop"), pattern in mutated("{time} [{id}] ({x}, {y}) {event}")) {
        let file = file(log);
        let source = source(&file, json!({ "pattern": String::from_utf8_lossy(&pattern), "clip": "1" }));
        prop_assert!(names_the_file(source.load(0), file.path()));
    }

    #[test]
    fn recordings(bytes in mutated(include_str!("fixtures/recording-v1.jsonl"))) {
        let file = file(bytes);
        prop_assert!(names_the_file(score_recording(file.path(), None), file.path()));
    }

    #[test]
    fn profiles(bytes in mutated(include_str!("fixtures/profile-v1.toml"))) {
        let file = file(bytes);
        prop_assert!(names_the_file(Study::profile(file.path().to_str().unwrap(), &Registry::builtin()), file.path()));
    }

    #[test]
    fn studies(bytes in mutated(include_str!("fixtures/study-v1.toml"))) {
        let file = file(String::from_utf8_lossy(&bytes).replace("tape-v1.csv", "circle"));
        prop_assert!(names_the_file(Study::read(file.path(), &Registry::builtin()), file.path()));
    }
}
