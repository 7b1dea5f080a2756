use serde_json::Value;
use serde_json::json;

use crate::support::*;

/// Every file here holds a step of (3, 4, 0) and one of (0, 0, 1200), from (1.5, 0, 0) in 0.5 s.
#[track_caller]
pub fn assert_reads_with(contents: impl AsRef<[u8]>, options: Value) -> Vec<String> {
    let shown = String::from_utf8_lossy(contents.as_ref());
    let facts = tape_with(&contents, options).unwrap_or_else(|error| panic!("{error}\n{shown}")).facts();
    let read = (facts.samples, facts.path_length, facts.first_position);
    assert_eq!(read, (3, 1205.0, [1.5, 0.0, 0.0]), "{shown}");
    assert!((facts.duration_s - 0.5).abs() < 1e-12, "{} s in\n{shown}", facts.duration_s);
    facts.reading.warnings
}

#[track_caller]
pub fn assert_reads(contents: impl AsRef<[u8]>) -> Vec<String> {
    assert_reads_with(contents, json!({}))
}

const CLEAN: &str = "time,x,y,z\n0,1.5,0,0\n0.25,4.5,4,0\n0.5,4.5,4,1200\n";

#[test]
fn files_as_people_save_them_read_like_the_clean_one() {
    let saved = [
        CLEAN.to_owned(),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', ",,\n,,,\n\n"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', "   "),
        CLEAN.replace(',', " , "),
        CLEAN.replace(',', ";").replace('.', ","),
        CLEAN.replace(',', ";").replace('.', ",").replace("1200", "1.200"),
        CLEAN.replace("1200", "\"1,200\""),
        CLEAN
            .replace("1.5", "\"1,5\"")
            .replace("4.5", "\"4,5\"")
            .replace("0.25", "\"0,25\"")
            .replace("0.5", "\"0,5\""),
        CLEAN.replace("time,x,y,z", "\"Time (s)\",Position.X,POS_Y,z [m]"),
        CLEAN.replace("z\n", "z\n(s),(m),(m),(m)\n# \"a remark\n"),
        format!("\u{feff}Flight 7, take 2\n# time x y z\n\n{CLEAN}"),
        format!("sep=,\n# {CLEAN}"),
        "z,note,y,time_ms,x\n0,a,0,100,1.5\n0,,4,350,4.5\n1.2e3,\"b,\nc\",4,600,4.5".to_owned(),
        "#timestamp [ns],x,y,z\n1520530308189679351,1.5,0,0\n1520530308439679351,4.5,4,0\n\
         1520530308689679351,4.5,4,1200"
            .to_owned(),
    ];
    for contents in saved {
        assert_eq!(assert_reads(contents), [""; 0]);
    }
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_reads(format!("\u{feff}{CLEAN}").encode_utf16().flat_map(to_bytes).collect::<Vec<u8>>());
    }
    assert_reads([b"Vol \xe0 voile\n", CLEAN.as_bytes()].concat());
}

/// The three samples, each written by `row` from its place and its position.
fn table(header: &str, row: impl Fn(usize, [f64; 3]) -> String) -> String {
    let rows = [[1.5, 0.0, 0.0], [4.5, 4.0, 0.0], [4.5, 4.0, 1200.0]].into_iter().enumerate();
    rows.fold(header.to_owned(), |text, (place, position)| text + "\n" + &row(place, position))
}

#[test]
fn vectors_are_read_as_engines_print_them() {
    type Form = fn([f64; 3]) -> String;
    let forms: [(&str, Form); 10] = [
        ("time,position", |[x, y, z]| format!(",({x:.2}, {y:.2}, {z:.2})")),
        ("time,position,note", |[x, y, z]| format!(",\"({x}, {y}, {z})\",:(")),
        ("time,x,y,z", |[x, y, z]| format!(",({x}, {y}, {z})")),
        ("Time (s) Pos", |[x, y, z]| format!(" Vec3({x:.1}, {y:.1}, {z:.1})")),
        ("time\tLocation", |[x, y, z]| format!("\tX={x:.3} Y={y:.3} Z={z:.3}")),
        ("time,transform.position,rotation", |[x, y, z]| format!(",[{x},{y},{z}],(0, 90, 0)")),
        ("time,position (x, y, z)", |[x, y, z]| format!(",<{x}, {y}, {z}>")),
        ("time;worldPosition", |[x, y, z]| format!(";({x:.1}, {y:.1}, {z:.1})").replace('.', ",")),
        ("time;position", |[x, y, z]| format!(";{{Z:{z} Y:{y} X:{x}}}")),
        ("time,x,y,z", |[x, y, z]| format!(" s,{x} m,{y}m,{z} m")),
    ];
    for (header, form) in forms {
        let contents = table(header, |place, position| format!("{}{}", 0.25 * place as f64, form(position)));
        assert_eq!(assert_reads(contents), [""; 0]);
    }
    let ledger = CLEAN.replace(",4,", ",(4),").replace("1200", "1200-").replace("1.5", "１．５");
    assert_eq!(tape(&ledger).unwrap().facts().last_position, [4.5, -4.0, -1200.0]);
    assert_reads(format!("```csv\n{ledger}Total,10.5,8,1200\n```"));
}

#[test]
fn times_are_read_from_clocks_and_dates() {
    let cases: [([&str; 3], &str); 10] = [
        (["10:00:59.75", "10:01:00", "10:01:00.25"], ""),
        (["0:59.9", "1:00.15", "1:00.4"], ""),
        (["11:59:59.75 AM", "12:00:00 PM", "12:00:00.25 PM"], ""),
        (["2026-03-29T00:59:59.75Z", "2026-03-29T03:00:00+02:00", "2026-03-29 06:30:00.250+0530"], ""),
        (["2028-02-29 23:59:59.750", "2028-03-01 00:00:00.000", "2028-03-01 00:00:00.250"], ""),
        (["23:59:59.75", "00:00:00", "00:00:00.25"], "midnight"),
        (["01/02/2026 23:59:59.75", "02/02/2026 00:00:00", "02/02/2026 00:00:00.25"], "midnight"),
        (["1767225600100", "1767225600350", "1767225600600"], "ms since 1970"),
        (["1767225600100000001", "1767225600350000001", "1767225600600000001"], "ns since 1970"),
        (["46023.5", "46023.5000028935", "46023.500005787"], "spreadsheet"),
    ];
    for (times, warning) in cases {
        let warnings =
            assert_reads(table("time,x,y,z", |place, [x, y, z]| format!("{},{x},{y},{z}", times[place])));
        assert!(warnings.concat().contains(warning), "{warnings:?}");
        assert!(warnings.is_empty() == warning.is_empty(), "{warnings:?}");
    }
    assert_reads(table("elapsedMs,x,y,z", |place, [x, y, z]| format!("{},{x},{y},{z}", 250 * place)));
}

#[test]
fn nanoseconds_since_1970_and_far_places_lose_nothing() {
    let far =
        "t [ns],x,y\n1767225600000000001,10000000.001,1e7\n1767225600000000004,10000000.004,10000000.004";
    let facts = tape(far).unwrap().facts();
    assert!((facts.duration_s - 3e-9).abs() < 1e-20 && (facts.path_length - 0.005).abs() < 1e-8, "{facts:?}");
}

#[test]
fn tum_and_euroc_need_no_header() {
    let tum = table("# a run", |place, [x, y, z]| {
        format!("{} {x} {y} {z} 0 0 0.6 0.8", 1305031098.0 + 0.25 * place as f64)
    });
    let euroc = table("", |place, [x, y, z]| {
        format!("{},{x},{y},{z},0.8,0,0,0.6,1,2,3", 1403636579763555584 + 250_000_000 * place as u64)
    });
    for contents in [tum, euroc] {
        assert!(assert_reads(&contents)[0].contains("with no header"));
        let recording = dump("classic", &tape(contents).unwrap(), "facing=emitter", steady(4.0));
        assert_eq!(frames(&recording)[0]["orientation"].to_string(), "[0.0,0.0,0.6,0.8]");
    }
}

#[test]
fn tracks_may_lie_in_rows_or_in_columns() {
    let time = |place: usize| 0.25 * place as f64;
    let files = [
        table("time,name,x,y,z", |place, [x, y, z]| {
            format!("{0},slow,{place},0,0\n{0},fast,{x},{y},{z}", time(place))
        }),
        table(
            "time,slow_x,slow_y,slow_scale_x,slow_scale_y,fast.pos.x,fast.pos.y,fast.pos.z",
            |place, [x, y, z]| format!("{},{place},0,1,1,{x},{y},{z}", time(place)),
        ),
        table(",slow,,fast,,\ntime,x,y,x,y,z", |place, [x, y, z]| {
            format!("{},{place},0,{x},{y},{z}", time(place))
        }),
        table("time,slowPosition,fastPosition", |place, [x, y, z]| {
            format!("{},({place}, 0),({x}, {y}, {z})", time(place))
        }),
    ];
    for contents in files {
        assert!(assert_reads(&contents)[0].contains("of 2 tracks, `fast` moves most"), "{contents}");
        let facts = tape_with(&contents, json!({ "track": "SLOW" })).unwrap().facts();
        let tracks: Vec<_> =
            facts.reading.tracks.iter().map(|track| (&*track.name, track.path_length)).collect();
        assert_eq!((facts.path_length, tracks), (2.0, vec![("slow", 2.0), ("fast", 1205.0)]));
        assert_refused(tape_with(&contents, json!({ "track": "fats" })), &["did you mean `fast`?"]);
    }
    assert_reads(table("track,time,x,y,z", |place, [x, y, z]| format!("total,{},{x},{y},{z}", time(place))));
    let unnamed = tape("who,time,x,y\na,0,0,0\nb,0,5,5\na,1,1,0\nb,1,6,5").unwrap().facts();
    assert!(unnamed.reading.tracks.len() == 2 && unnamed.path_length == 1.0, "{unnamed:?}");
    // A number for each row is no track.
    assert_reads(table("id,time,x,y,z", |place, [x, y, z]| format!("{place},{},{x},{y},{z}", time(place))));
}

#[test]
fn gaps_and_rows_with_a_value_missing_are_counted() {
    let holed = tape("time,x,y\n0,0,0\n1,1,0\n2,NaN,0\n,3,0\n4,4\n5,5,0\n6,6,0\n7,7,0").unwrap();
    let warnings = holed.facts().reading.warnings;
    assert!(warnings[0].contains("3 rows") && warnings[0].contains("line 4"), "{warnings:?}");
    assert!(warnings[1].contains("1 gap ") && warnings[1].contains("4.000 s, at 1.000 s"), "{warnings:?}");
}

#[test]
fn options_settle_what_the_file_does_not() {
    let rows = "0,1.5,0,0\n250,4.5,4,0\n500,4.5,4,1200\n";
    assert_refused(tape(rows), &["line 1", "no header", "--time 1"]);
    assert_reads_with(rows, json!({ "time": "1", "position": "2,3,4", "time_unit": "ms" }));

    let named = format!("frame,east,north,up\n{rows}");
    assert_refused(tape(&named), &["line 1", "`east`", "--position"]);
    assert_reads_with(&named, json!({ "position": "east,north,up", "sample_rate": 1000 }));

    let untimed = "x,y,z\n1.5,0,0\n4.5,4,0\n4.5,4,1200\n";
    assert_refused(tape(untimed), &["--time", "--sample-rate"]);
    assert_reads_with(untimed, json!({ "sample_rate": 4.0 }));
}

#[test]
fn what_is_skipped_or_chosen_is_reported() {
    let warnings = assert_reads(CLEAN.replace("0.25,", "0.1,,,\n0.25,9,9,9\n0.25,"));
    assert!(warnings[0].contains("no position") && warnings[1].contains("repeat the time"), "{warnings:?}");

    let with_speed =
        |speed: u32| tape(format!("time,x,y,vx,vy\n0,0,0,{speed},0\n1,60,0,{speed},0")).unwrap().facts();
    assert!(with_speed(60).reading.warnings.is_empty());
    assert!(with_speed(1).reading.warnings[0].contains("velocities do not match"));

    let two_tracks = |slow: &str| {
        format!("track,time,x,y,z\nb,0,0,0,0\na,0,1.5,0,0\na,0.25,4.5,4,0\nb,1,{slow},0,0\na,0.5,4.5,4,1200")
    };
    assert!(assert_reads(two_tracks("1"))[0].contains("`a` moves most"));
    assert_reads_with(two_tracks("9999"), json!({ "track": "a" }));
}

#[test]
fn bad_files_are_refused_with_line_and_cause() {
    let cases: [(&str, &[&str]); 20] = [
        ("time,x,y\n0,0,0\n#DIV/0!,1,0\n2,2,0\n", &["line 3", "`#DIV/0!`"]),
        ("", &["empty"]),
        (
            "Time: 1, Position: (1, 2, 3)\n",
            &["line 1", "--pattern 'Time: {time}, Position: ({x}, {y}, {z})'"],
        ),
        ("Flight 7\n", &["line 1", "no x and y"]),
        ("time,x,y\n0,0 m,0\n1,5 cm,0\n", &["line 3", "`5 cm`", "not in `m`"]),
        ("time,x,y\n0:01,0,0\n2,1,0\n", &["line 3", "another way"]),
        ("time,x,y\n0:01,0,0\n0:61:00,1,0\n", &["line 3", "no time such as"]),
        ("time,position\n0,1\n1,2\n", &["line 2", "no vector", "--position"]),
        ("time,x,y,id\n1,0,0,1\n0.5,1,0,2\n", &["line 3", "backwards", "`track`"]),
        ("time,x,y\n0,0,0\n", &["two samples"]),
        ("time,x,y\n0,0,0\n\n# note\n1,abc,0\n", &["line 5", "`abc` in column `x` is not a number"]),
        ("time,x,y\n0,0,0\n1,inf,0\n", &["line 3", "`inf`"]),
        ("time,x,y\n0,0,0\n1,1\n", &["line 3", "`y` is empty", "--position"]),
        ("time,x,y\n1,0,0\n0.5,1,0\n", &["line 3", "backwards"]),
        ("time,x,y\n0,0,0\n0,5,1,5,0\n", &["line 3", "5 cells"]),
        ("time\tx\ty\n0\t0\t0\n1\t1,250\t0\n", &["line 3", "decimal comma or a thousands"]),
        ("time,x,pos_x,y\n0,0,0,0\n", &["line 1", "could mean the same"]),
        ("time,x,y\n0,0,0\n1e9,1,0\n", &["limit", "--time-unit"]),
        ("# trailbench-tape version 2\ntime,x,y\n0,0,0\n1,1,0\n", &["line 1", "version 2"]),
        ("PK\u{3}\0\0\0", &["binary"]),
    ];
    for (contents, parts) in cases {
        assert_refused(tape(contents), parts);
    }
}

/// Each file has a bad cell in its middle, which reading it whole would come to first.
#[test]
fn a_large_file_past_a_limit_is_refused_before_it_is_read() {
    let rows = |count: usize| "0,0,0\n".repeat(count) + "0,bad,0\n" + &"0,0,0\n".repeat(count);
    assert_refused(tape(format!("time,x,y\n{}", rows(2_500_000))), &["limit of 5000000 samples"]);
    assert_refused(tape(format!("time,x,y\n{}90000,0,0\n", rows(900_000))), &["limit of 86400 s"]);
}

#[test]
fn a_version_1_tape_opens_whole() {
    let facts = tape(include_str!("fixtures/tape-v1.csv")).unwrap().facts();
    assert_eq!((facts.samples, facts.duration_s, facts.path_length), (8, 5.0, 50.0));
    assert_eq!((facts.events.len(), facts.last_position), (5, [1050.0, 102.0, 0.0]));
}

#[test]
fn files_in_a_legacy_encoding_keep_their_units_and_names() {
    let in_encoding =
        |text: &str, encoding: &'static encoding_rs::Encoding| tape(encoding.encode(text).0).unwrap().facts();
    for text in ["time (µs),x (µm),y (µm)\n0,0,0\n2000000,3,4\n", "time,x,y\n0 µs,0,0\n2000000 µs,3,4\n"]
    {
        let facts = in_encoding(text, encoding_rs::WINDOWS_1252);
        assert_eq!((facts.duration_s, facts.path_length), (2.0, 5.0), "{text}");
    }
    let western = ["épée", "Œil", "naïve", "ø", "Höhe"].map(|name| (name, encoding_rs::WINDOWS_1252));
    for (name, encoding) in western
        .into_iter()
        .chain([("剣の先", encoding_rs::SHIFT_JIS), ("траектория клинка", encoding_rs::WINDOWS_1251)])
    {
        let facts = in_encoding(&format!("time,track,x,y\n0,{name},0,0\n2,{name},3,4\n"), encoding);
        assert_eq!(facts.reading.choices["track"], name);
    }
}
