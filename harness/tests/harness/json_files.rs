use serde_json::json;

use crate::support::*;
use crate::tape_files::{assert_reads, assert_reads_with};

const LINES: &str = r#"{"time":0,"x":1.5,"y":0,"z":0}
{"time":0.25,"x":4.5,"y":4,"z":0}
{"time":0.5,"x":4.5,"y":4,"z":1200}"#;

fn list() -> String {
    format!("[{}]", LINES.replace('\n', ",\n"))
}

#[test]
fn samples_are_found_in_the_usual_layouts() {
    let layouts = [
        LINES.to_owned(),
        list(),
        format!("// exported\n{}", list().replace("}]", "}, /* end */ ]").replace(":4.5", ":\"4.5\"")),
        format!(r#"{{"meta":{{"size":[1,2]}},"take":{{"samples":{}}}}}"#, list()),
        LINES.replace("\"x\"", "\"transform\":{\"position\":{\"x\"").replace('}', "}}}"),
        r#"[{"t":0,"pos":[1.5,0,0]},{"pos":[4.5,4,0],"t":0.25},{"t":0.5,"pos":"(4.5, 4, 1200)"}]"#.to_owned(),
        r#"{"name":"a","time_ms":[0,250,500],"x":[1.5,4.5,4.5],"y":[0,4,4],"z":[0,0,1200]}"#.to_owned(),
        r#"{"times":[0,0.25,0.5],"positions":[[1.5,0,0],[4.5,4,0],[4.5,4,1200]]}"#.to_owned(),
        r#"{"t":{"0":0,"1":0.25,"2":0.5},"pos":{"0":[1.5,0,0],"1":[4.5,4,0],"2":[4.5,4,1200]}}"#.to_owned(),
        r#"{"columns":["t","x","y","z"],"data":[[0,1.5,0,0],[0.25,4.5,4,0],[0.5,4.5,4,1200]]}"#.to_owned(),
        r#"[["t","x","y","z"],[0,1.5,0,0],[0.25,4.5,4,0],[0.5,4.5,4,1200]]"#.to_owned(),
        LINES
            .replace("\"time\":0,", "\"timestamp_ns\":1767225600000000001,")
            .replace("\"time\":0.25", "\"timestamp_ns\":1767225600250000001")
            .replace("\"time\":0.5", "\"timestamp_ns\":1767225600500000001"),
    ];
    for contents in layouts {
        assert_eq!(assert_reads(contents), [""; 0]);
    }
    assert_reads_with(
        "[0,1.5,0,0]\n[0.25,4.5,4,0]\n[0.5,4.5,4,1200]",
        json!({ "time": "1", "position": "2,3,4" }),
    );
    let with_a_hole = format!(
        "{{\"game\":\"ours\"}}\n{}",
        LINES.replace("\n{\"time\":0.5", "\n{\"time\":0.3,\"x\":NaN}\n{\"time\":0.5")
    );
    assert!(assert_reads(with_a_hole)[0].contains("2 rows"));
}

#[test]
fn several_lists_or_named_objects_are_tracks() {
    let (fast, slow) = (list(), r#"[{"time":0,"x":0,"y":0,"z":0},{"time":1,"x":1,"y":0,"z":0}]"#);
    let in_frames = LINES
        .replace("\"x\"", r#""all":[{"name":"slow","x":0,"y":0},{"name":"fast","x""#)
        .replace("0}\n", "0}]}\n")
        + "]}";
    for contents in [
        format!(r#"{{"slow":{slow},"fast":{fast}}}"#),
        r#"[{"id":"slow","t":[0,1],"x":[0,1],"y":[0,0]},
            {"id":"fast","t":[0,0.25,0.5],"x":[1.5,4.5,4.5],"y":[0,4,4],"z":[0,0,1200]}]"#
            .to_owned(),
        format!(r#"{{"tracks":[{{"name":"slow","keys":{slow}}},{{"name":"fast","keys":{fast}}}]}}"#),
        in_frames,
    ] {
        assert!(assert_reads(contents)[0].contains("of 2 tracks, `fast` moves most"));
    }
}

#[test]
fn events_and_orientations_come_along() {
    let turned = LINES
        .replace('}', r#","rotation":{"x":0,"y":0,"z":0,"w":1}}"#)
        .replace("0.5,", "0.5,\"event\":\"teleport\",");
    let facts = tape(turned).unwrap().facts();
    assert_eq!((facts.oriented, facts.events["teleport"], facts.path_length), (true, 1, 10.0));
}

#[test]
fn bad_json_is_refused_with_line_and_cause() {
    let cases: [(String, &[&str]); 7] = [
        (list().replace("0.5", "0.1"), &["line 3", "backwards"]),
        (LINES.replace(":4,\"z\":0", ":\"four\",\"z\":0"), &["line 2", "`four` in column `y`"]),
        (LINES.replace(",\"z\":1200}", ""), &["line 3", "whole JSON"]),
        (list().replace("time", "when"), &["`when`", "--time"]),
        (r#"{"t":[0,1,2],"x":[0,1],"y":[0,1,2]}"#.into(), &["`t` has 3 values, but `x` has 2"]),
        (r#"{"level":3}"#.into(), &["no list of samples"]),
        ("[".repeat(100_000), &["nested deeper than the limit of 100"]),
    ];
    for (contents, parts) in cases {
        assert_refused(tape(contents), parts);
    }
}

#[test]
fn comments_of_every_kind_change_neither_the_samples_nor_the_line_of_an_error() {
    let log = |x: &str| {
        format!(
            "/* a 5\" blade,\n\n */ {{\"t\":0,\"x\":0,\"y\":0,\"note\":\"a//b#c,]\"}}, / one\n\
             # two \"\n/* 5\" */ {{\"t\":1,\"x\":NaN,\"y\":-Infinity}}, // three\n\
             {{\"t\":2,\"x\":{x},\"y\":4,\u{a0}}},"
        )
    };
    let facts = tape(log("3")).unwrap().facts();
    assert_eq!((facts.samples, facts.duration_s, facts.path_length), (2, 2.0, 5.0));
    assert_refused(tape(log("oops")), &["line 6"]);
    assert_refused(tape(log("\"3") + "\n// \"a/b"), &["line 6"]);
}

#[test]
fn tracks_may_stand_beside_one_list_of_times() {
    let [slow, fast] = ["[[0,0],[1,0],[2,0]]", "[[1.5,0,0],[4.5,4,0],[4.5,4,1200]]"];
    for tracks in [
        format!(r#""ball":{fast}"#),
        format!(r#""bat":{slow},"ball":{fast}"#),
        format!(r#""tracks":{{"bat":{slow},"ball":{fast}}}"#),
        format!(r#""tracks":[{{"name":"bat","positions":{slow}}},{{"name":"ball","positions":{fast}}}]"#),
    ] {
        assert_reads_with(format!(r#"{{{tracks},"times":[0,0.25,0.5]}}"#), json!({ "track": "ball" }));
    }
}

#[test]
fn the_busiest_is_found_among_thousands_that_come_and_go() {
    // Bullet n lives in frames n and n + 1, and flies n units.
    let in_frames = (0..=3000).map(|frame: u32| {
        let old =
            frame.checked_sub(1).map(|id| format!(r#"{{"id":{id},"x":{id},"y":0}},"#)).unwrap_or_default();
        format!(r#"{{"time":{frame},"bullets":[{old}{{"id":{frame},"x":0,"y":0}}]}}"#)
    });
    let facts = tape(in_frames.collect::<Vec<_>>().join("\n")).unwrap().facts();
    assert_eq!(
        (facts.path_length, facts.reading.tracks.len(), facts.reading.warnings.len()),
        (2999.0, 3001, 1)
    );

    let in_lists = (0..20_100).map(|id| format!(r#"{{"name":"b{id}","t":[0,1],"x":[0,{id}],"y":[0,0]}}"#));
    let facts = tape(format!("[{}]", in_lists.collect::<Vec<_>>().join(","))).unwrap().facts();
    assert_eq!((facts.path_length, &*facts.reading.choices["track"]), (20_099.0, "b20099"));
}
