use std::f64::consts::{FRAC_1_SQRT_2, PI};
use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::DVec3;
use itertools::Itertools;
use serde_json::{Value, json};
use trailbench_harness::Motion;
use trailbench_harness::{Error, Tape, TapeSource};

use crate::support::*;

pub struct Model {
    json: Value,
    buffer: Vec<u8>,
}

impl Model {
    /// A base that is scaled by 2 and moved by a matrix, an arm on it, and a tip 5 along the arm's X.
    fn new() -> Self {
        let nodes = json!([
            { "name": "tip", "translation": [5, 0, 0] },
            { "matrix": [2,0,0,0, 0,2,0,0, 0,0,2,0, 0,0,7,1], "children": [2] },
            { "name": "arm", "children": [0] },
        ]);
        let json = json!({
            "asset": { "version": "2.0" }, "extensionsRequired": ["KHR_draco_mesh_compression"], "nodes": nodes,
            "accessors": [], "bufferViews": [], "animations": [], "buffers": [{}],
        });
        Self { json, buffer: Vec::new() }
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    fn view(&mut self, bytes: impl IntoIterator<Item = u8>) -> usize {
        let start = self.buffer.len();
        self.buffer.extend(bytes);
        let length = self.buffer.len() - start;
        self.push("bufferViews", json!({ "buffer": 0, "byteOffset": start, "byteLength": length }))
    }

    fn floats(&mut self, numbers: &[f32], width: usize) -> usize {
        let view = self.view(numbers.iter().flat_map(|number| number.to_le_bytes()));
        let shape = ["SCALAR", "", "VEC3", "VEC4"][width - 1];
        self.push("accessors", json!({ "bufferView": view, "componentType": 5126, "count": numbers.len() / width, "type": shape }))
    }

    /// A clip that moves the arm.
    fn clip(mut self, name: &str, path: &str, interpolation: &str, times: &[f32], values: &[f32]) -> Self {
        let (input, output) =
            (self.floats(times, 1), self.floats(values, if path == "rotation" { 4 } else { 3 }));
        let channels = json!([{ "sampler": 0, "target": { "node": 2, "path": path } }, { "sampler": 0, "target": { "path": "pointer" } }]);
        let samplers = json!([{ "input": input, "output": output, "interpolation": interpolation }]);
        self.push("animations", json!({ "name": name, "channels": channels, "samplers": samplers }));
        self
    }

    /// The arm carries a flat sword, which runs from 1 behind its grip to this tip.
    pub fn armed(mut self, [x, y]: [f32; 2]) -> Self {
        let back = -1.0 / x.hypot(y);
        let points = self.floats(&[x, y, 0.0, back * x, back * y, 0.2, back * x, back * y, -0.2], 3);
        self.json["accessors"][points]["min"] = json!([x.min(back * x), y.min(back * y), -0.2]);
        self.json["accessors"][points]["max"] = json!([x.max(back * x), y.max(back * y), 0.2]);
        self.json["meshes"] = json!([{ "primitives": [{ "attributes": { "POSITION": points } }] }]);
        self.json["nodes"][2]["mesh"] = 0.into();
        self
    }

    fn with_uri(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"][0]["uri"] = uri.into();
        json.to_string()
    }

    pub fn embedded(&self) -> String {
        self.with_uri(&format!(
            "data:application/octet-stream;base64,{}",
            BASE64_STANDARD.encode(&self.buffer)
        ))
    }

    pub fn glb(&self) -> Vec<u8> {
        let (json, word) =
            (self.json.to_string().into_bytes(), |number: usize| (number as u32).to_le_bytes());
        let [whole, first, second] =
            [28 + json.len() + self.buffer.len(), json.len(), self.buffer.len()].map(word);
        [b"glTF", &word(2)[..], &whole, &first, b"JSON", &json, &second, b"BIN\0", &self.buffer].concat()
    }
}

/// The arm turns by 10° in a second, by 90° in the next 0.2 s, and rests. Or it thrusts along Y.
pub fn fencer() -> Model {
    let turns = [0.0_f32, 10.0, 100.0, 100.0].map(|degrees| (0.5 * degrees).to_radians().sin_cos());
    let turns = turns.map(|(sin, cos)| [0.0, 0.0, sin, cos]);
    Model::new().clip("cut", "rotation", "LINEAR", &[0.0, 1.0, 1.2, 2.0], turns.as_flattened()).clip(
        "thrust",
        "translation",
        "LINEAR",
        &[0.0, 0.3],
        &[0.0, 0.0, 0.0, 0.3, 6.0, 0.0],
    )
}

/// Each clip lasts 2 s. The turn's second key is the negative of the usual quaternion.
pub fn every_feature() -> Model {
    let half = -FRAC_1_SQRT_2 as f32;
    let arc = [9., 9., 9., 0., 0., 0., 0., 3., 0., 0., -3., 0., 0., 0., 0., 9., 9., 9.];
    Model::new()
        .clip("slide", "translation", "LINEAR", &[1.0, 3.0], &[0.0, 0.0, 0.0, 3.0, 4.0, 0.0])
        .clip("turn", "rotation", "LINEAR", &[0.0, 2.0], &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, half, half])
        .clip("hop", "scale", "STEP", &[0.0, 1.0, 2.0], &[1.0, 1.0, 1.0, 1.5, 1.0, 1.0, 1.25, 1.0, 1.0])
        .clip("arc", "translation", "CUBICSPLINE", &[0.0, 2.0], &arc)
}

fn load(contents: impl AsRef<[u8]>, track: Option<&str>, clip: Option<&str>) -> Result<Tape, Error> {
    tape_with(contents, json!({ "track": track, "clip": clip }))
}

/// Checks the tip's path, and where it is after a quarter of the clip.
#[track_caller]
fn assert_tip(contents: impl AsRef<[u8]>, clip: &str, length: f64, place: [f64; 2]) {
    let tape = load(contents, Some("tip"), Some(clip)).unwrap();
    let (facts, frames) = (tape.facts(), frames(&dump("classic", &tape, "", steady(2.0))));
    assert!((facts.path_length / length - 1.0).abs() < 1e-4 && facts.duration_s == 2.0, "{clip}: {facts:?}");
    let miss = vector(&frames[1]["emitter"]) - DVec3::new(place[0], place[1], 7.0);
    assert!(miss.abs().element_sum() < 1e-3, "{clip}: {miss}");
}

#[test]
fn keys_are_interpolated_as_specified_through_the_hierarchy() {
    for contents in [every_feature().embedded().into_bytes(), every_feature().glb()] {
        assert_tip(&contents, "slide", 10.0, [11.5, 2.0]);
        assert_tip(&contents, "turn", 5.0 * PI, [10.0 * (PI / 8.0).cos(), 10.0 * (PI / 8.0).sin()]);
        assert_tip(&contents, "hop", 7.5, [10.0, 0.0]);
        // The arm's y is the parabola 3t − 1.5t².
        assert_tip(&contents, "arc", 6.0, [10.0, 2.25]);
    }
}

#[test]
fn sparse_strided_and_normalised_accessors_are_read() {
    let mut model = every_feature();
    let (indices, values) =
        (model.view([1]), model.view([3.0_f32, 4.0, 0.0].into_iter().flat_map(f32::to_le_bytes)));
    let sparse = json!({ "count": 1, "indices": { "bufferView": indices, "componentType": 5121 }, "values": { "bufferView": values } });
    model.json["accessors"][1] =
        json!({ "componentType": 5126, "count": 2, "type": "VEC3", "sparse": sparse });
    let turns = model.view([7, 7, 0, 0, 0, 127, 7, 7, 0, 0, 90, 90]);
    model.json["bufferViews"][turns]["byteStride"] = 6.into();
    model.json["accessors"][3] = json!({ "bufferView": turns, "byteOffset": 2, "componentType": 5120, "normalized": true, "count": 2, "type": "VEC4" });
    assert_tip(model.glb(), "slide", 10.0, [11.5, 2.0]);
    assert_tip(model.embedded().replace(":2,", ":2.0,").replace("[2]", "[2e0]"), "slide", 10.0, [11.5, 2.0]);
    assert_tip(model.glb(), "turn", 5.0 * PI, [10.0 * (PI / 8.0).cos(), 10.0 * (PI / 8.0).sin()]);
}

#[test]
fn what_moves_most_is_taken_and_all_are_listed() {
    let chosen = |track, clip| {
        let reading = load(every_feature().glb(), track, clip).unwrap().facts().reading;
        let names = |motions: &[Motion]| motions.iter().map(|motion| &motion.name).join(",");
        assert_eq!([names(&reading.tracks), names(&reading.clips)], ["tip,node 1,arm", "slide,turn,hop,arc"]);
        format!("{} {} {}", reading.choices["track"], reading.choices["clip"], reading.warnings.len())
    };
    assert_eq!(chosen(None, None), "tip turn 2");
    assert_eq!(chosen(Some("arm"), None), "arm slide 1");
    assert_eq!(chosen(Some("2"), Some("3")), "arm arc 0");
    assert_refused(load(every_feature().glb(), None, Some("trun")), &["did you mean `turn`?"]);
}

#[test]
fn external_buffers_are_read_only_from_the_files_own_folder_or_below() {
    let (root, model) = (tempfile::tempdir().unwrap(), every_feature());
    let (folder, outside) = (root.path().join("model"), root.path().join("outside.bin"));
    fs::create_dir_all(folder.join("data")).unwrap();
    fs::write(folder.join("data/my keys.bin"), &model.buffer).unwrap();
    fs::write(&outside, &model.buffer).unwrap();
    let with = |uri: &str| {
        fs::write(folder.join("a.gltf"), model.with_uri(uri)).unwrap();
        TapeSource::new(folder.join("a.gltf").to_str().unwrap()).load(0)
    };
    assert_eq!(with("./data/my%20keys.bin").unwrap().facts().duration_s, 2.0);
    assert_refused(with("gone.bin"), &["`gone.bin` cannot be read"]);
    let absolute = outside.to_str().unwrap();
    for uri in [
        "../outside.bin",
        "data/%2e%2e/%2e%2e/outside.bin",
        "..\\outside.bin",
        absolute,
        &format!("file://{absolute}"),
    ] {
        assert_refused(with(uri), &["own folder or below"]);
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, folder.join("link.bin")).unwrap();
        assert_refused(with("link.bin"), &["own folder or below"]);
    }
}

#[test]
fn bad_gltf_is_refused_with_its_cause() {
    let cases: [(&str, Value, &str); 9] = [
        ("/asset/version", json!("1.0"), "only version 2"),
        ("/animations", json!([]), "no animation"),
        ("/nodes/0", json!({ "children": [1] }), "loop"),
        ("/nodes/0", json!({ "children": [2] }), "two parents"),
        ("/nodes/0", json!({ "children": [9] }), "no node 9"),
        ("/accessors/0/count", json!(4_000_000_000_000_u64), "limit of 5000000"),
        ("/accessors/0/count", json!(3), "past the end"),
        ("/accessors/1/count", json!(1), "1 values for 2 keys"),
        ("/animations/0/samplers/0/interpolation", json!("BEZIER"), "BEZIER"),
    ];
    for (place, value, cause) in cases {
        let mut model = every_feature();
        *model.json.pointer_mut(place).unwrap() = value;
        assert_refused(tape(model.embedded()), &[cause]);
    }
    let timed = |times: &[f32]| tape(Model::new().clip("a", "scale", "LINEAR", times, &[1.0; 6]).glb());
    assert_refused(timed(&[1.0, 0.0]), &["backwards"]);
    assert_refused(timed(&[0.0, 1e30]), &["limit of 86400"]);
    assert_refused(tape(&every_feature().glb()[..100]), &["cut short"]);
}

#[test]
fn a_pointer_moves_a_node_and_an_unknown_required_extension_is_refused() {
    let pointing = |pointer: &str| {
        let mut model = every_feature();
        model.json["extensionsRequired"] = json!(["KHR_animation_pointer", "KHR_materials_unlit"]);
        model.json["animations"][0]["channels"][1]["target"]["extensions"] =
            json!({ "KHR_animation_pointer": { "pointer": pointer } });
        model.glb()
    };
    // The tip now slides as the arm does, and in place of its own 5 along X.
    assert_tip(pointing("/nodes/0/translation"), "slide", 20.0, [3.0, 4.0]);
    assert_tip(pointing("/materials/0/emissiveFactor"), "slide", 10.0, [11.5, 2.0]);
    assert_refused(tape(pointing("/nodes/0/translation/1")), &["`/nodes/0/translation/1` is not read"]);

    let mut model = every_feature();
    model.json["extensionsRequired"] = json!(["VRMC_node_constraint"]);
    assert_refused(tape(model.glb()), &["requires the extension `VRMC_node_constraint`"]);
}

#[test]
fn a_blade_ends_where_a_child_at_its_tip_is_under_any_mirror_and_scale() {
    for scale in [[1.0, -1.0, 1.0], [-1.0, 1.0, 1.0], [0.5, 3.0, -2.0]] {
        let mut model = every_feature();
        model.json["nodes"][0] =
            json!({ "name": "tip", "translation": [5, 0, 0], "rotation": [0, 0.6, 0, 0.8], "children": [3] });
        model.json["nodes"][2]["scale"] = json!(scale);
        model.push("nodes", json!({ "name": "point", "translation": [1, 2, 3] }));
        let frame = |track: &str, changes: &str| {
            let tape = load(model.glb(), Some(track), Some("turn")).unwrap();
            frames(&dump("history", &tape, changes, steady(30.0))).swap_remove(20)
        };
        let child = frame("point", "");
        for tip in ["1,2,3", "1,2,3@0/1,2,3@1"] {
            let blade = frame("tip", &format!("facing=blade blade_tip={tip}"));
            let miss = vector(&blade["positions"][1]) - vector(&child["emitter"]);
            assert!(miss.abs().max_element() < 1e-3, "{scale:?}: {miss}");
        }
    }
    // In this clip its scale changes.
    let mut model = every_feature();
    model.json["nodes"][0]["children"] = json!([3]);
    model.push("nodes", json!({ "name": "point", "translation": [1, 2, 3] }));
    let [blade, child] = [("tip", "facing=blade blade_tip=1,2,3"), ("point", "")].map(|(track, changes)| {
        let tape = load(model.glb(), Some(track), Some("hop")).unwrap();
        frames(&dump("history", &tape, changes, steady(30.0)))
    });
    let miss = |(own, child): (&Value, _)| Some(vector(own["positions"].get(1)?) - vector(child));
    let misses = blade.iter().zip(child.iter().map(|frame| &frame["emitter"])).filter_map(miss);
    assert!(misses.map(|miss| miss.abs().element_sum()).reduce(f64::max).unwrap() < 1e-2);
}
