use std::f64::consts::PI;

use crate::support::*;

/// FBX's ticks in a second.
const SECOND: i64 = 46_186_158_000;

#[derive(Clone)]
enum Value {
    Whole(i64),
    Real(f64),
    Text(&'static str),
    /// An object's class and name.
    Name(&'static str, &'static str),
    Wholes(Vec<i64>),
    Reals(Vec<f64>),
}
use Value::{Name, Real, Reals, Text, Whole, Wholes};
use serde_json::json;

pub struct Node(&'static str, Vec<Value>, Vec<Node>);

fn leaf(name: &'static str, values: &[Value]) -> Node {
    Node(name, values.to_vec(), Vec::new())
}

fn properties(all: &[(&'static str, &[Value])]) -> Node {
    let property = |(name, values): &(&'static str, &[Value])| {
        leaf("P", &[&[Text(name), Text(""), Text(""), Text("A")], *values].concat())
    };
    Node("Properties70", Vec::new(), all.iter().map(property).collect())
}

/// An arm that is scaled by 2, with a tip 5 along its X. `turn` swings it by 90° about Z, and `slide` moves it.
/// Each take lasts 2 s, though its curve runs on to 4 s.
pub fn arm() -> Vec<Node> {
    let model = |id: i64, name: &'static str, property: &'static str, values: [f64; 3]| {
        // This is the kind of inheritance that glTF has.
        let all = properties(&[(property, &values.map(Real)), ("InheritType", &[Whole(1)])]);
        Node("Model", vec![Whole(id), Name("Model", name), Text("Null")], vec![all])
    };
    let link = |child: i64, parent: i64| leaf("C", &[Text("OO"), Whole(child), Whole(parent)]);
    let mut objects =
        vec![model(1, "arm", "Lcl Scaling", [2.0; 3]), model(2, "tip", "Lcl Translation", [5.0, 0.0, 0.0])];
    let mut links = vec![link(1, 0), link(2, 1)];
    for (id, name, property, axis, end) in
        [(10, "slide", "Lcl Translation", "d|Y", 6.0), (20, "turn", "Lcl Rotation", "d|Z", 180.0)]
    {
        let object = |kind: &'static str, class: &'static str, id: i64, parts: Vec<Node>| {
            Node(kind, vec![Whole(id), Name(class, name), Text("")], parts)
        };
        let keys = vec![
            leaf("KeyTime", &[Wholes(vec![0, 4 * SECOND])]),
            leaf("KeyValueFloat", &[Reals(vec![0.0, end])]),
            // Linear.
            leaf("KeyAttrFlags", &[Wholes(vec![4])]),
            leaf("KeyAttrDataFloat", &[Reals(vec![0.0; 4])]),
            leaf("KeyAttrRefCount", &[Wholes(vec![2])]),
        ];
        objects.extend([
            object(
                "AnimationStack",
                "AnimStack",
                id,
                vec![properties(&[("LocalStart", &[Whole(0)]), ("LocalStop", &[Whole(2 * SECOND)])])],
            ),
            object("AnimationLayer", "AnimLayer", id + 1, Vec::new()),
            object("AnimationCurveNode", "AnimCurveNode", id + 2, Vec::new()),
            object("AnimationCurve", "AnimCurve", id + 3, keys),
        ]);
        let drives = |child: i64, parent: i64, what: &'static str| {
            leaf("C", &[Text("OP"), Whole(child), Whole(parent), Text(what)])
        };
        links.extend([
            link(id + 1, id),
            link(id + 2, id + 1),
            drives(id + 2, 1, property),
            drives(id + 3, id + 2, axis),
        ]);
    }
    let header = Node("FBXHeaderExtension", Vec::new(), vec![leaf("FBXVersion", &[Whole(7400)])]);
    vec![header, Node("Objects", Vec::new(), objects), Node("Connections", Vec::new(), links)]
}

#[test]
fn a_blade_lies_along_the_mesh_of_a_node() {
    let mut nodes = arm();
    let corners = leaf("Vertices", &[Reals(vec![0.0, 0.0, -4.0, 0.2, 0.0, 1.0, -0.2, 0.0, 1.0])]);
    let face = leaf("PolygonVertexIndex", &[Wholes(vec![0, 1, -3])]);
    nodes[1].2.push(Node(
        "Geometry",
        vec![Whole(99), Name("Geometry", "sword"), Text("Mesh")],
        vec![corners, face],
    ));
    nodes[2].2.push(leaf("C", &[Text("OO"), Whole(99), Whole(2)]));
    let facts = tape_with(ascii(&nodes), json!({ "blade": "auto" })).unwrap().facts();
    assert_eq!((facts.blade.unwrap().tip, &*facts.reading.choices["track"]), ([0.0, 0.0, -4.0], "tip"));
}

pub fn ascii(nodes: &[Node]) -> String {
    let array = |items: Vec<String>| format!("*{} {{\na: {}\n}}", items.len(), items.join(","));
    let value = |value: &Value| match value {
        Whole(number) => number.to_string(),
        Real(number) => number.to_string(),
        Text(text) => format!("\"{text}\""),
        Name(class, name) => format!("\"{class}::{name}\""),
        Wholes(numbers) => array(numbers.iter().map(i64::to_string).collect()),
        Reals(numbers) => array(numbers.iter().map(f64::to_string).collect()),
    };
    let node = |Node(name, values, children): &Node| {
        let children =
            if children.is_empty() { String::new() } else { format!(" {{\n{}}}", ascii(children)) };
        format!("{name}: {}{children}\n", values.iter().map(value).collect::<Vec<_>>().join(", "))
    };
    nodes.iter().map(node).collect()
}

pub fn binary(nodes: &[Node]) -> Vec<u8> {
    let mut bytes = [&b"Kaydara FBX Binary  \0\x1a\0"[..], &7400_u32.to_le_bytes()].concat();
    write_list(nodes, &mut bytes);
    bytes
}

fn write_list(nodes: &[Node], bytes: &mut Vec<u8>) {
    let word = |number: usize| (number as u32).to_le_bytes();
    let text = |text: &str| [&b"S"[..], &word(text.len()), text.as_bytes()].concat();
    let array = |code: u8, items: Vec<[u8; 8]>| {
        [&[code][..], &word(items.len()), &word(0), &word(8 * items.len()), &items.concat()].concat()
    };
    let value = |value: &Value| match value {
        Whole(number) => [&b"L"[..], &number.to_le_bytes()].concat(),
        Real(number) => [&b"D"[..], &number.to_le_bytes()].concat(),
        Text(own) => text(own),
        Name(class, name) => text(&format!("{name}\0\x01{class}")),
        Wholes(numbers) => array(b'l', numbers.iter().map(|number| number.to_le_bytes()).collect()),
        Reals(numbers) => array(b'd', numbers.iter().map(|number| number.to_le_bytes()).collect()),
    };
    for Node(name, values, children) in nodes {
        let start = bytes.len();
        let written: Vec<u8> = values.iter().flat_map(value).collect();
        bytes.extend(
            [
                &word(0)[..],
                &word(values.len()),
                &word(written.len()),
                &[name.len() as u8],
                name.as_bytes(),
                &written,
            ]
            .concat(),
        );
        if !children.is_empty() {
            write_list(children, bytes);
        }
        let end = word(bytes.len());
        bytes[start..start + 4].copy_from_slice(&end);
    }
    bytes.extend([0; 13]);
}

#[test]
fn binary_and_ascii_have_tracks_takes_orientations_and_scale() {
    let text = format!("; FBX 7.4.0 project file\n{}", ascii(&arm()));
    let wide =
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for contents in [binary(&arm()), text.into_bytes(), wide] {
        let turn = tape(&contents).unwrap();
        let facts = turn.facts();
        assert!((facts.path_length - 5.0 * PI).abs() < 1e-4 && facts.duration_s == 2.0, "{facts:?}");
        assert_eq!([&facts.reading.choices["track"], &facts.reading.choices["clip"]], ["tip", "turn"]);
        assert_eq!((facts.reading.tracks.len(), facts.reading.clips.len()), (2, 2));

        // After 1 s the arm is at 45°, and a blade of 1 on the tip reaches 2 · (5 + 1) from its root.
        let blade = frames(&dump("history", &turn, "facing=blade blade_tip=1,0,0", steady(30.0)));
        assert!(
            (0..2)
                .all(|axis| (blade[30]["positions"][1][axis].as_f64().unwrap() - 72_f64.sqrt()).abs() < 1e-4)
        );

        let slide = tape_with(&contents, json!({ "clip": "slide" })).unwrap().facts();
        assert!((slide.path_length - 3.0).abs() < 1e-6, "{slide:?}");
    }
}

#[test]
fn bad_fbx_is_refused_with_its_cause() {
    assert_refused(tape(&binary(&arm())[..200]), &["this FBX cannot be read"]);
    assert_refused(tape(binary(&arm()[..1])), &["no animation"]);
    assert_refused(tape_with(binary(&arm()), json!({ "time": "t" })), &["FBX has no columns"]);
}
