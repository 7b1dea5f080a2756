//! Formats that hold motion but are not read, each with the way to one that is.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::support::{Error, text};

const OPENING_BYTES: u64 = 512;
const AS_CSV: &str = "save the sheet as CSV";
const TABLE_AS_CSV: &str = "write its times and positions as CSV";
const THROUGH_BLENDER: &str = "open it in Blender, and export glTF or FBX";
const ACMI: Format =
    ("a Tacview ACMI recording", "open it in Tacview, and export the object's telemetry as CSV");
const XLSX: Format = ("an Excel workbook (XLSX)", AS_CSV);
const BLEND: Format = ("a Blender scene", "export glTF or FBX, with its animation");
const USD: Format = ("USD", THROUGH_BLENDER);

/// A name, and how to export from it.
type Format = (&'static str, &'static str);

/// By how a binary file starts.
const SIGNED: [(&[u8], Format); 12] = [
    (
        b"\xd0\xcf\x11\xe0",
        (
            "an old Excel workbook (XLS), or a 3ds Max scene",
            "save the sheet as CSV, or export the scene as FBX",
        ),
    ),
    (b"BLENDER", BLEND),
    (b"\xc1\x83\x2a\x9e", ("an Unreal asset", "export the animation as FBX from the Content Browser")),
    (b"PXR-USDC", USD),
    (b"Ogawa", ("Alembic", THROUGH_BLENDER)),
    (b"PAR1", ("Parquet", TABLE_AS_CSV)),
    (b"SQLite format 3", ("an SQLite database", TABLE_AS_CSV)),
    (b"\x93NUMPY", ("a NumPy array", TABLE_AS_CSV)),
    (b"\x89HDF", ("HDF5", TABLE_AS_CSV)),
    (b"MATLAB ", ("a MATLAB file", TABLE_AS_CSV)),
    (b"\x89MCAP", ("an MCAP log", "export the pose topic as CSV or TUM")),
    (b"\x1f\x8b", ("a gzip archive that holds no recording", "unpack it")),
];

/// By how one of its first lines starts.
const WRITTEN: [(&str, Format); 11] = [
    ("FileType=text/acmi", ACMI),
    ("#usda", USD),
    ("#ROSBAG", ("a ROS bag", "export the pose topic as CSV or TUM")),
    ("%TAG !u!", ("a Unity asset", "export the clip with Unity's FBX Exporter, or log it while it plays")),
    ("[gd_", ("a Godot scene or resource", "export the scene as glTF, or log the node while it plays")),
    ("//Maya ASCII", ("a Maya scene", "export FBX, with its animation baked")),
    ("<COLLADA", ("COLLADA", THROUGH_BLENDER)),
    (":FULLY-SPECIFIED", ("an Acclaim AMC take", "convert it, with its ASF skeleton, to BVH")),
    ("<gpx", ("GPX", "write its times and positions as CSV, in metres")),
    ("<kml", ("KML", "write its times and positions as CSV, in metres")),
    ("<Workbook", ("an Excel workbook (XML)", AS_CSV)),
];

/// A pipe is passed over, since it can be read only once.
pub(super) fn refuse(path: &Path) -> Result<(), Error> {
    let mut start = Vec::new();
    if path.is_file() {
        File::open(path)
            .and_then(|file| file.take(OPENING_BYTES).read_to_end(&mut start))
            .map_err(text::unreadable)?;
    }
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    identify(&start, &extension)
        .map_or(Ok(()), |(name, remedy)| Err(error!("this is {name}, which is not read; {remedy}")))
}

fn identify(start: &[u8], extension: &str) -> Option<Format> {
    let holds = |part: &[u8]| start.windows(part.len()).any(|own| own == part);
    match (start, extension) {
        ([b'P', b'K', 3, 4, ..], "acmi") => Some(ACMI),
        ([b'P', b'K', 3, 4, ..], "usdz") => Some(USD),
        ([b'P', b'K', 3, 4, ..], _) if holds(b"opendocument") => {
            Some(("an OpenDocument sheet (ODS)", AS_CSV))
        }
        ([b'P', b'K', 3, 4, ..], _)
            if extension.starts_with("xls") || holds(b"[Content_Types]") || holds(b"xl/") =>
        {
            Some(XLSX)
        }
        ([b'P', b'K', 3, 4, ..], _) => Some(("a ZIP archive", "unpack it")),
        // The first byte points to a block, and the second is the format's key.
        ([1..=8, 0x50, ..], _) if holds(&[0, 0]) => Some((
            "a C3D capture",
            "export the markers as TRC or CSV, as Mokka or your capture software does",
        )),
        // Blender may compress its files.
        (_, "blend") if holds(&[0]) => Some(BLEND),
        _ => SIGNED
            .iter()
            .find(|(signature, _)| start.starts_with(signature) && holds(&[0]))
            .map(|(_, format)| *format)
            .or_else(|| {
                let text = text::decode(start).0;
                let opens_a_line = |words: &str| {
                    text.split_inclusive(['\n', '>']).any(|line| line.trim_start().starts_with(words))
                };
                WRITTEN.iter().find(|(words, _)| opens_a_line(words)).map(|(_, format)| *format)
            }),
    }
}
