//! A damaged file is read or refused by name. It never panics.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use trailbench_algorithms::Registry;
use trailbench_harness::{Error, Study, score_recording};

use crate::support::{file, source};

const PIECES: &[&str] = &[
    "",
    "\n",
    ",",
    ";",
    "\"",
    " ",
    "#",
    "-",
    ".",
    "0",
    "7",
    "e99",
    "1e308",
    "e-320",
    "nan",
    "null",
    "[",
    "]",
    "é",
    "\0",
    "99999999999999999999",
];

fn mutated(original: &'static str) -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec((any::<Index>(), 0..3usize, prop::sample::select(PIECES)), 1..4).prop_map(
        move |edits| {
            let mut bytes = original.as_bytes().to_vec();
            for (place, removed, piece) in edits {
                let at = place.index(bytes.len() - removed);
                bytes.splice(at..at + removed, piece.bytes());
            }
            bytes
        },
    )
}

fn names_the_file<T>(outcome: Result<T, Error>, path: &std::path::Path) -> bool {
    outcome.err().is_none_or(|error| error.to_string().starts_with(path.to_str().unwrap()))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn tapes(bytes in mutated(include_str!("fixtures/tape-v1.csv"))) {
        let file = file(bytes);
        let facts = source(&file).load(0).map(|tape| tape.facts());
        prop_assert!(facts.iter().all(|facts| facts.path_length.is_finite() && facts.default_width.is_finite()));
        prop_assert!(names_the_file(facts, file.path()));
    }

    #[test]
    fn recordings(bytes in mutated(include_str!("fixtures/recording-v1.jsonl"))) {
        let file = file(bytes);
        prop_assert!(names_the_file(score_recording(file.path(), None), file.path()));
    }

    #[test]
    fn studies(bytes in mutated(include_str!("fixtures/study-v1.toml"))) {
        let file = file(String::from_utf8_lossy(&bytes).replace("tape-v1.csv", "circle"));
        prop_assert!(names_the_file(Study::read(file.path(), &Registry::builtin()), file.path()));
    }
}
