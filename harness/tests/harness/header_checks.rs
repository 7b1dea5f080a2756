//! A recording's header is held against its meshes.

use trailbench_harness::MeshReading;

use crate::support::{assert_refused, builtin, dump, score, score_in, steady};

const MAPPINGS: [&str; 4] = ["stretch", "age", "tile", "world"];

/// A dump with a lifetime of 0.5, a width of 0.4 and tiles of 3, after one change to its header.
/// What it is warned of when the header says that it is meant, it is refused for otherwise.
fn read(algorithm: &str, tape: &str, setting: (&str, &str), [from, to]: [&str; 2]) -> MeshReading {
    let tape = builtin(tape);
    let recording = dump(
        algorithm,
        &tape,
        &[("lifetime", "0.5"), ("width", "0.4"), ("tile_length", "3"), setting],
        steady(30.0),
    );
    assert!(recording.lines().next().unwrap().contains(from));
    let changed = recording.replacen(from, to, 1);
    let mesh = score_in(changed.replacen('{', r#"{"as_stated":true,"#, 1), Some(&tape), "", false).mesh;
    mesh.warnings
        .iter()
        .for_each(|warning| assert_refused(score(&changed, Some(&tape)), &["line 1", warning]));
    mesh
}

#[test]
fn the_mapping_is_found_and_a_wrong_one_is_refused_with_the_right_one() {
    for (algorithm, tape) in [("classic", "sword"), ("hermite", "platformer"), ("ronimo", "zigzag")] {
        for (index, mapping) in MAPPINGS.into_iter().enumerate() {
            let key = format!("\"mapping\":\"{mapping}\",");
            let read = |to: &str| read(algorithm, tape, ("mapping", mapping), [&key, to]);
            assert_eq!(read("").mapping.unwrap(), mapping, "{algorithm} on {tape}");
            assert_eq!(read(&key).warnings, [""; 0], "{algorithm} on {tape}");
            let warnings = read(&key.replace(mapping, MAPPINGS[(index + 2) % 4])).warnings;
            assert!(
                warnings.concat().contains(&format!("fits the `mapping` `{mapping}`")),
                "{algorithm}: {warnings:?}"
            );
        }
    }
}

#[test]
fn a_wrong_lifetime_width_or_tile_is_refused_with_the_right_one() {
    let cases = [
        (
            ("mapping", "age"),
            ["\"lifetime\":0.5", "\"lifetime\":1"],
            "a `lifetime` of 0.5 better than the header's 1",
        ),
        (("mapping", "stretch"), ["\"lifetime\":0.5", "\"lifetime\":0.3"], "a `lifetime` of 0.5 better"),
        (
            ("mapping", "age"),
            ["\"width\":0.4", "\"width\":0.2"],
            "a `width` of 0.4 better than the header's 0.2",
        ),
        (
            ("mapping", "world"),
            ["\"tile_length\":3.0", "\"tile_length\":1"],
            "`world` with a `tile_length` of 3 better",
        ),
        (
            ("width_curve", "1,0"),
            ["\"ribbon_settings\"", "\"unread\""],
            r#"`width` of 0.4 with "ribbon_settings":{"width_curve":"1.0,0."#,
        ),
    ];
    for tape in ["circle", "stop-and-go"] {
        for (setting, change, expected) in cases {
            let warnings = read("history", tape, setting, change).warnings;
            assert!(
                warnings.len() == 1 && warnings[0].contains(expected),
                "{tape}: {warnings:?} should say {expected}"
            );
        }
    }
}
