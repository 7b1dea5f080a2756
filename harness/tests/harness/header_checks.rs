//! A recording's header is held against its meshes.

use itertools::iproduct;
use trailbench_harness::MeshReading;

use crate::support::*;

const MAPPINGS: [&str; 4] = ["stretch", "age", "tile", "world"];

/// A dump with a lifetime of 0.5, a width of 0.4 and tiles of 3, after one change to its header.
fn read(algorithm: &str, tape: &str, setting: &str, [from, to]: [&str; 2]) -> MeshReading {
    let tape = builtin(tape);
    let changes = format!("lifetime=0.5 width=0.4 tile_length=3 {setting}");
    let recording = dump(algorithm, &tape, &changes, steady(30.0));
    assert!(recording.lines().next().unwrap().contains(from));
    score_in(recording.replacen(from, to, 1), Some(&tape), "", false).mesh
}

#[test]
fn the_mapping_is_found_and_a_wrong_one_gets_a_warning_that_names_the_right_one() {
    for (algorithm, tape) in [("classic", "sword"), ("hermite", "platformer"), ("ronimo", "zigzag")] {
        for (index, mapping) in MAPPINGS.into_iter().enumerate() {
            let key = format!("\"mapping\":\"{mapping}\",");
            let read = |to: &str| read(algorithm, tape, &format!("mapping={mapping}"), [&key, to]);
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
fn a_wrong_lifetime_is_refused_with_the_right_one_unless_it_is_confirmed() {
    for (name, (mapping, wrong)) in iproduct!(["circle", "stop-and-go"], [("age", "1"), ("stretch", "0.3")]) {
        let tape = builtin(name);
        let recording = dump("history", &tape, &format!("lifetime=0.5 mapping={mapping}"), steady(30.0));
        let cause = format!("a `lifetime` of 0.5 better than the header's {wrong}");
        let changed = recording.replacen("\"lifetime\":0.5", &format!("\"lifetime\":{wrong}"), 1);
        assert_refused(score(changed, Some(&tape)), &["line 1", &cause]);
        let confirmed = recording.replacen("lifetime\":0.5", &format!("lifetime\":{wrong}"), 2);
        assert!(
            matches!(&score_in(confirmed, Some(&tape), "", false).mesh.warnings[..], [only] if only.contains(&cause))
        );
    }
}

#[test]
fn a_wrong_width_or_tile_gets_a_warning_that_names_the_right_one() {
    let cases = [
        ("mapping=age", ["\"width\":0.4", "\"width\":0.2"], "a `width` of 0.4 better than the header's 0.2"),
        (
            "mapping=world",
            ["\"tile_length\":3.0", "\"tile_length\":1"],
            "`world` with a `tile_length` of 3 better",
        ),
        (
            "width_curve=1,0",
            ["\"ribbon_settings\"", "\"unread\""],
            r#"`width` of 0.4 with "ribbon_settings":{"width_curve":"1.0,0."#,
        ),
    ];
    for tape in ["circle", "stop-and-go"] {
        for (setting, change, expected) in cases {
            let warnings = read("history", tape, setting, change).warnings;
            assert!(warnings.len() == 1 && warnings[0].contains(expected), "{tape}: {warnings:?}");
        }
    }
}
