use trailbench_harness::{TapeSource, TimeUnit};

use crate::support::{assert_refused, file, source, tape};

/// Every file here holds a step of (3, 4, 0) and one of (0, 0, 1200), from (1.5, 0, 0) in 0.5 s.
#[track_caller]
fn assert_reads(contents: impl AsRef<[u8]>, options: impl Fn(&mut TapeSource)) -> Vec<String> {
    let file = file(&contents);
    let mut source = source(&file);
    options(&mut source);
    let shown = String::from_utf8_lossy(contents.as_ref());
    let facts = source.load(0).unwrap_or_else(|error| panic!("{error}\n{shown}")).facts();
    let read = (facts.samples, facts.path_length, facts.first_position);
    assert_eq!(read, (3, 1205.0, [1.5, 0.0, 0.0]), "{shown}");
    assert!((facts.duration_s - 0.5).abs() < 1e-12, "{} s in\n{shown}", facts.duration_s);
    facts.reading.warnings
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
        assert_eq!(assert_reads(contents, |_| ()), [""; 0]);
    }
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_reads(
            format!("\u{feff}{CLEAN}").encode_utf16().flat_map(to_bytes).collect::<Vec<u8>>(),
            |_| (),
        );
    }
    assert_reads([b"Vol \xe0 voile\n", CLEAN.as_bytes()].concat(), |_| ());
}

#[test]
fn options_settle_what_the_file_does_not() {
    let rows = "0,1.5,0,0\n250,4.5,4,0\n500,4.5,4,1200\n";
    assert_refused(tape(rows), &["line 1", "no header", "--time 1"]);
    assert_reads(rows, |source| {
        (source.time, source.position) = (Some("1".into()), Some("2,3,4".into()));
        source.time_unit = Some(TimeUnit::Milliseconds);
    });

    let named = format!("frame,east,north,up\n{rows}");
    assert_refused(tape(&named), &["line 1", "`east`", "--position"]);
    assert_reads(&named, |source| {
        (source.position, source.sample_rate) = (Some("east,north,up".into()), Some(1000.0))
    });

    let untimed = "x,y,z\n1.5,0,0\n4.5,4,0\n4.5,4,1200\n";
    assert_refused(tape(untimed), &["--time", "--sample-rate"]);
    assert_reads(untimed, |source| source.sample_rate = Some(4.0));
}

#[test]
fn what_is_skipped_or_chosen_is_reported() {
    let warnings = assert_reads(CLEAN.replace("0.25,", "0.1,,,\n0.25,9,9,9\n0.25,"), |_| ());
    assert!(warnings[0].contains("no position") && warnings[1].contains("repeat the time"), "{warnings:?}");

    let with_speed =
        |speed: u32| tape(format!("time,x,y,vx,vy\n0,0,0,{speed},0\n1,60,0,{speed},0")).unwrap().facts();
    assert!(with_speed(60).reading.warnings.is_empty());
    assert!(with_speed(1).reading.warnings[0].contains("velocities do not match"));

    let two_tracks = |slow: &str| {
        format!("track,time,x,y,z\nb,0,0,0,0\na,0,1.5,0,0\na,0.25,4.5,4,0\nb,1,{slow},0,0\na,0.5,4.5,4,1200")
    };
    assert!(assert_reads(two_tracks("1"), |_| ())[0].contains("`a` moves most"));
    assert_reads(two_tracks("9999"), |source| source.track = Some("a".into()));
}

#[test]
fn bad_files_are_refused_with_line_and_cause() {
    let cases: [(&str, &[&str]); 15] = [
        ("time,x,y\n0,0,0\n#DIV/0!,1,0\n2,2,0\n", &["line 3", "`#DIV/0!`"]),
        ("HIERARCHY\nCHANNELS 3 Xposition Yposition Zposition\n", &["this is BVH"]),
        ("", &["no header"]),
        ("time,x,y\n0,0,0\n", &["two samples"]),
        ("time,x,y\n0,0,0\n\n# note\n1,abc,0\n", &["line 5", "`abc` in column `x` is not a number"]),
        ("time,x,y\n0,0,0\n1,inf,0\n", &["line 3", "`inf`"]),
        ("time,x,y\n0,0,0\n1,1\n", &["line 3", "`y` is empty"]),
        ("time,x,y\n1,0,0\n0.5,1,0\n", &["line 3", "backwards"]),
        ("time,x,y\n0,0,0\n0,5,1,5,0\n", &["line 3", "5 cells"]),
        ("time,x,y,event\n0,0,0,\n1,1,0,telport\n", &["line 3", "did you mean `teleport`?"]),
        ("time\tx\ty\n0\t0\t0\n1\t1,250\t0\n", &["line 3", "decimal comma or a thousands"]),
        ("time,x,pos_x,y\n0,0,0,0\n", &["line 1", "could mean the same"]),
        ("time,x,y\n0,0,0\n1e9,1,0\n", &["limit", "--time-unit"]),
        ("# trailbench-tape version 2\ntime,x,y\n0,0,0\n1,1,0\n", &["line 1", "version 2"]),
        ("glTF\u{2}\0\0\0", &["binary"]),
    ];
    for (contents, parts) in cases {
        assert_refused(tape(contents), parts);
    }
}

#[test]
fn a_version_1_tape_opens_whole() {
    let facts = tape(include_str!("fixtures/tape-v1.csv")).unwrap().facts();
    assert_eq!((facts.samples, facts.duration_s, facts.path_length), (8, 5.0, 50.0));
    assert_eq!((facts.events.len(), facts.last_position), (5, [1050.0, 102.0, 0.0]));
}
