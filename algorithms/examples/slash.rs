//! A sword's slash at only 30 fps, drawn as SVG: `cargo run --example slash > slash.svg`.
//!
//! Name another algorithm to see its trail instead: `cargo run --example slash classic`.

use std::process::ExitCode;

use trailbench_algorithms::glam::{Vec2, Vec3};
use trailbench_algorithms::{Corner, Emitter, Error, Mesh, Registry, Settings, Vertex};

const DT: f32 = 1.0 / 30.0;
const FRAMES: u8 = 8;

/// A format holds only what its renderer reads. The rest is never worked out.
#[derive(Clone, Copy)]
struct Dot {
    position: Vec2,
    alpha: f32,
}

impl Vertex for Dot {
    fn from_corner(corner: &Corner) -> Self {
        Self { position: corner.position.truncate(), alpha: corner.colour.w }
    }
}

/// Where the sword's tip is in this frame.
fn tip(frame: u8) -> Vec3 {
    (Vec2::from_angle(3.0 - 2.9 * f32::from(frame) / f32::from(FRAMES)) * Vec2::new(1.7, 1.3)).extend(0.0)
}

fn slash(algorithm: &str) -> Result<Mesh<Dot>, Error> {
    let mut settings = Settings::default();
    settings.set(&Settings::LIFETIME, 0.25)?;
    settings.set(&Settings::WIDTH, 0.3)?;
    settings.set(&Settings::WIDTH_CURVE, "1,0.8,0.1")?;
    settings.set(&Settings::COLOUR_CURVE, "ffffffff,ffffff20")?;
    settings.set(&Settings::FACING, "plane")?;
    let mut trails = Registry::builtin().algorithm(algorithm)?.fleet(&settings, 1);

    let mut mesh = Mesh::default();
    for frame in 0..=FRAMES {
        trails.update(DT, &[Emitter::at(tip(frame))]);
        trails.build_mesh(Vec3::Z, &mut mesh)?;
    }
    Ok(mesh)
}

fn main() -> ExitCode {
    let mesh = match slash(&std::env::args().nth(1).unwrap_or("steady".to_owned())) {
        Ok(mesh) => mesh,
        Err(error) => {
            eprintln!("{error}");
            return ExitCode::FAILURE;
        }
    };
    println!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="-2 -1.6 4 1.7" width="800">"#);
    for triangle in mesh.indices().as_chunks::<3>().0 {
        let dots = triangle.map(|index| mesh.vertices()[index as usize]);
        let points = dots.map(|dot| format!("{},{}", dot.position.x, -dot.position.y)).join(" ");
        println!(r#"<polygon points="{points}" fill="teal" opacity="{}"/>"#, dots[0].alpha);
    }
    println!("</svg>");
    ExitCode::SUCCESS
}
