//! Writes a replay as a recording.

use std::io::{self, Write};

use serde::Serialize;

use super::{FORMAT, VERSION};
use crate::Replay;
use crate::metrics::Triangles;

#[derive(Serialize)]
struct Header {
    format: &'static str,
    version: u32,
    contender: &'static str,
    lifetime: f64,
    width: f64,
    mapping: &'static str,
    tile_length: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    camera: Option<[f64; 3]>,
}

#[derive(Serialize)]
struct Frame<'a> {
    time: f64,
    emitter: [f64; 3],
    #[serde(skip_serializing_if = "String::is_empty")]
    event: String,
    positions: Vec<[f64; 3]>,
    uvs: Vec<[f64; 2]>,
    indices: &'a [u32],
}

impl Replay<'_> {
    /// Writes every frame's mesh, in the tape's own coordinates.
    pub fn write_recording(&self, mut out: impl Write) -> io::Result<()> {
        let (ideal, origin) = (self.ideal(), self.tape.origin);
        let header = Header {
            format: FORMAT,
            version: VERSION,
            contender: self.algorithm.description().name,
            lifetime: ideal.lifetime,
            width: ideal.width,
            mapping: ideal.mapping.name(),
            tile_length: ideal.tile_length,
            camera: ideal.camera.map(|camera| (camera + origin).into()),
        };
        write_line(&mut out, &header)?;
        let mut triangles = Triangles::default();
        self.play(|frame, _, mesh| {
            triangles.copy_from(mesh);
            let line = Frame {
                time: frame.moment.time,
                emitter: (frame.moment.position() + origin).into(),
                event: frame.events.names().collect::<Vec<_>>().join("+"),
                positions: triangles.positions.iter().map(|position| (position + origin).into()).collect(),
                uvs: triangles.uvs.iter().map(|uv| uv.to_array()).collect(),
                indices: &triangles.indices,
            };
            write_line(&mut out, &line)
        })?;
        out.flush()
    }
}

fn write_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    out.write_all(b"\n")
}
