//! The report's pictures, and the claims.

use std::io::{Cursor, Read};

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::support::Desk;

/// The bytes in each attribute that starts with this.
fn embedded(page: &str, start: &str) -> Vec<Vec<u8>> {
    page.split(start)
        .skip(1)
        .map(|rest| BASE64_STANDARD.decode(rest.split('"').next().unwrap()).unwrap())
        .collect()
}

/// Rows of red, green and blue.
fn rows(png: &[u8]) -> Vec<Vec<[u8; 3]>> {
    let mut reader = png::Decoder::new(Cursor::new(png)).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    bytes.chunks(frame.line_size).map(|row| row.as_chunks().0.to_vec()).collect()
}

#[test]
fn the_page_shows_the_meshes_and_their_flicker() {
    let desk = Desk::new();
    let contenders =
        "contenders = [{ algorithm = 'homeworld' }, { algorithm = 'hermite', label = '</script><b>' }]";
    desk.write("pair.toml", &format!("tapes = ['line']\nsettings.segments = 20\n{contenders}\nsweeps.mappings = ['stretch', 'tile', 'world']"));
    desk.run("--study pair.toml --out out");
    let page = desk.read("out/index.html");
    assert_eq!(["<script", "</script", "<canvas"].map(|part| page.matches(part).count()), [1, 1, 2]);
    assert_eq!(page.matches("src=\"").count(), page.matches("src=\"data:").count());

    // The choice comes first, and Homeworld after it.
    let [_, _, still, ragged] = embedded(&page, "data:image/png;base64,")
        .iter()
        .map(|png| rows(png))
        .collect::<Vec<_>>()
        .try_into()
        .unwrap();
    // The trail is 40 px wide, less the rim in which its glow is too faint to show.
    let drawn = still.iter().filter(|row| row[140] != still[0][140]).count();
    assert!((36..=40).contains(&drawn) && still[120][140][2] > 200, "{drawn}");
    // Homeworld's texture saws by two frames' travel: 2/60 of the picture's 280 pixels.
    let edges =
        ragged.iter().map(|row| (125..155).find(|x| row[*x][0] > 200 && row[x - 2][0] < 100).unwrap());
    let sway = edges.clone().max().unwrap() - edges.min().unwrap();
    assert!((8..=10).contains(&sway), "{sway}");

    // After the prop, the camera, the character and the choice's eight lists comes the x of Homeworld's 42 vertices.
    let mut bytes = Vec::new();
    flate2::read::ZlibDecoder::new(&embedded(&page, "data-reel=\"")[0][..]).read_to_end(&mut bytes).unwrap();
    let numbers: Vec<i32> = bytes.as_chunks().0.iter().map(|bytes| i32::from_le_bytes(*bytes)).collect();
    let numbers = (0..11).fold(&numbers[..], |rest, _| &rest[1 + rest[0] as usize..]);
    // 20 widths of trail and 3 of margin fill 6,400 units, so a segment of one width is 278.
    assert!(numbers[0] == 42, "{:?}", &numbers[..45]);
    assert!(numbers[5..43].iter().all(|step| (step + 278).abs() <= 1), "{:?}", &numbers[..45]);

    desk.run("--study pair.toml --out out --brief");
    assert!(["<script", "<img"].iter().all(|part| !desk.read("out/index.html").contains(part)));
}

#[test]
fn each_is_shown_at_its_worst_frame_in_the_views_look() {
    let desk = Desk::new();
    // One corner, at 1.2 s, and one contender that mitres it.
    desk.write("corner.csv", "time,x,y\n0,0,0\n1.2,12,0\n2,12,8\n");
    desk.run("corner.csv --study quick.toml --algorithm steady --set joins=mitre --out out --view background=102030 --view width_px=20");
    let page = desk.read("out/index.html");
    let moment = &desk.runs("out")[0]["worst_moment"];
    let time = moment["time"].as_f64().unwrap();
    assert!((1.2..1.35).contains(&time), "{moment}");
    assert!(page.contains(&format!("at {time:.2} s on corner.csv")), "{moment}");
    for picture in embedded(&page, "data:image/png;base64,").iter().map(|png| rows(png)) {
        let drawn = picture.iter().filter(|row| row[60] != [0x10, 0x20, 0x30]).count();
        assert!((17..=21).contains(&drawn), "{drawn}");
    }
}

#[test]
fn claims_are_printed_with_their_verdicts_and_controls() {
    let desk = Desk::new();
    let (json, text) = (desk.json("claims --json"), desk.run("claims"));
    let claims = json["claims"].as_array().unwrap();
    for (number, claim) in (1..).zip(claims) {
        assert!(["claim", "source", "experiment"].iter().all(|key| claim[key].is_string()));
        assert!(claim["control"]["holds"].is_boolean());
        assert!(
            claim["figures"]
                .as_object()
                .unwrap()
                .iter()
                .all(|(name, value)| value.is_number() && text.contains(name))
        );
        let verdict =
            claim["verdict"].as_str().unwrap_or(if claim["holds"] == true { "holds" } else { "fails" });
        assert!(text.contains(&format!("{number}. {}: ", verdict.to_uppercase())));
    }
    assert!(text.contains(&format!(
        "{} of 11 claims hold.\n",
        claims.iter().filter(|claim| claim["holds"] == true).count()
    )));
    assert!(json["hard_motions"].as_array().unwrap().len() == 26 && text.contains("Of 26 hard motions"));
}
