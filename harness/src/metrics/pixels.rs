//! Flicker a second way, as a test of the first: from pixels, with no probes and no matching.
//!
//! The mesh and the ideal ribbon are both drawn with a texture whose red is `u` and whose green is
//! `v`. The figure is the jitter of the difference between the two pictures.

use std::ops::ControlFlow;

use glam::{DVec2, IVec2};

use super::ideal_trail::{COUNTED_LIFE, IdealTrail};
use super::statistics::{History, Mean, wrap};
use super::{Ideal, Screen, TEXELS};
use crate::mesh::{FlatMesh, Triangles};

/// Across the ribbon; and along the longest trail at most, which bounds the work for a thin one.
const PIXELS_PER_WIDTH: f64 = 4.0;
const MAX_PIXELS_ALONG: f64 = 400.0;
/// A mesh that covers more than this is nothing like its ideal.
const MAX_PIXELS: usize = 20_000;
/// Keeps pixels' centres off the edges of a ribbon that runs along an axis.
const GRID_OFFSET: DVec2 = DVec2::new(0.381_966, 0.236_068);

/// The pixels that one layer of ribbon covers, in the order of their places.
type Picture = Vec<(u64, DVec2)>;

pub(crate) struct PixelScorer {
    trail: IdealTrail,
    screen: Screen,
    /// Pixels to a unit.
    scale: f64,
    flat: FlatMesh,
    pictures: [Picture; 2],
    /// Each pixel's differences in the last frames, and a spare.
    histories: [Vec<(u64, History<DVec2>)>; 2],
    squares: Mean,
}

impl PixelScorer {
    pub(crate) fn new(ideal: &Ideal) -> Self {
        let trail = IdealTrail::new(ideal.clone());
        let scale = PIXELS_PER_WIDTH.min(MAX_PIXELS_ALONG / (ideal.longest / ideal.width)) / ideal.width;
        let (flat, pictures, histories, squares) = Default::default();
        Self {
            trail,
            screen: Screen::steady(ideal, &ideal.path.at(0.0)),
            scale,
            flat,
            pictures,
            histories,
            squares,
        }
    }

    pub(crate) fn add(&mut self, time: f64, triangles: &Triangles) {
        let now = self.trail.advance_to(time);
        self.flatten_ideal();
        let places = self.flat.vertices.iter().map(|vertex| vertex.place * self.scale);
        let (low, high) =
            places.fold((DVec2::MAX, DVec2::MIN), |(low, high), place| (low.min(place), high.max(place)));
        let bounds = [low - 1.0, high + 2.0].map(|corner| corner.as_ivec2());
        let [ideal, mesh] = &mut self.pictures;
        draw(&self.flat, self.scale, bounds, ideal);
        self.screen.project(triangles, now.carry.all, &mut self.flat);
        draw(&self.flat, self.scale, bounds, mesh);

        self.histories.swap(0, 1);
        let [histories, earlier] = &mut self.histories;
        histories.clear();
        let mut ideal = ideal.iter().peekable();
        let mut earlier = earlier.iter().peekable();
        for &(pixel, colour) in mesh.iter() {
            while ideal.next_if(|(other, _)| *other < pixel).is_some() {}
            while earlier.next_if(|(other, _)| *other < pixel).is_some() {}
            let Some((_, ideal_colour)) = ideal.next_if(|(other, _)| *other == pixel) else { continue };
            let mut history = earlier
                .next_if(|(other, _)| *other == pixel)
                .map(|(_, history)| *history)
                .unwrap_or_default();
            let mut difference = colour - ideal_colour;
            if let Some(latest) = history.latest().filter(|_| self.trail.ideal.wraps()) {
                difference.x = latest.x + wrap(difference.x - latest.x);
            }
            if let Some(jitter) = history.push(time, difference) {
                self.squares.add((jitter * TEXELS).length_squared());
            }
            histories.push((pixel, history));
        }
    }

    /// The ideal ribbon. Outside the life in which probes count, its colour is no number.
    fn flatten_ideal(&mut self) {
        let Self { trail, flat, screen, .. } = self;
        flat.vertices.clear();
        flat.indices.clear();
        let mut piece = None;
        for station in &trail.stations {
            let u = if COUNTED_LIFE.contains(&trail.life(station)) { trail.u(station) } else { f64::NAN };
            let edge = |v: f64| {
                (station.centre + station.side * (v - 0.5) * trail.width_at(station)) * trail.ideal.width
            };
            let next = flat.vertices.len() as u32;
            flat.vertices.extend([0.0, 1.0].map(|v| screen.vertex(edge(v), DVec2::new(u, v), 1.0)));
            if piece.replace(station.place.piece) == Some(station.place.piece) {
                flat.indices.extend([next - 2, next, next - 1, next - 1, next, next + 1]);
            }
        }
    }

    pub(crate) fn finish(self) -> Option<f64> {
        self.squares.root().filter(|flicker| flicker.is_finite())
    }
}

/// Leaves out pixels under several layers. Which layer is on top there changes at every edge,
/// and that is no jitter of the texture.
fn draw(mesh: &FlatMesh, scale: f64, bounds: [IVec2; 2], picture: &mut Picture) {
    picture.clear();
    let drawn = mesh.rasterise(
        |place| place * scale + GRID_OFFSET,
        bounds,
        |pixel, colour| {
            picture.push((u64::from(pixel.x as u32) << 32 | u64::from(pixel.y as u32), colour));
            if picture.len() < MAX_PIXELS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        },
    );
    if drawn.is_break() {
        return picture.clear();
    }
    picture.sort_unstable_by_key(|(pixel, _)| *pixel);
    picture.dedup_by(|(pixel, colour), (kept_pixel, kept)| {
        // The back of a two-sided quad is no other layer.
        if pixel == kept_pixel && !colour.abs_diff_eq(*kept, 1e-9) {
            *kept = DVec2::NAN;
        }
        pixel == kept_pixel
    });
    picture.retain(|(_, colour)| colour.is_finite());
}
