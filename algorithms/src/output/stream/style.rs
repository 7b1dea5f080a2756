//! The settings that the vertex shader of a streamed trail reads.

use bytemuck::{Pod, Zeroable};

use crate::ribbon::Ribbon;
use crate::settings::{Facing, MAX_KEYS};

/// The bytes of `TrailStyle` in [`Stream::VERTEX_WGSL`](crate::Stream::VERTEX_WGSL), for a uniform buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct StreamStyle {
    colours: [[f32; 4]; MAX_KEYS],
    widths: [f32; MAX_KEYS],
    plane_normal: [f32; 3],
    faces_camera: u32,
    mappings: [u32; 2],
    scrolled: [f32; 2],
    colour_keys: u32,
    width_keys: u32,
    curves_by: u32,
    ring_size: u32,
    width: f32,
    tile_length: f32,
    length_of_tick: f32,
    unused: u32,
}

impl StreamStyle {
    pub(super) fn new(ribbon: &Ribbon, ring_size: usize, ticks_per_length: f32) -> Self {
        let (colours, widths) = (ribbon.colours.keys(), ribbon.width_curve.keys());
        Self {
            colours: std::array::from_fn(|key| colours[key.min(colours.len() - 1)].into()),
            widths: std::array::from_fn(|key| widths[key.min(widths.len() - 1)]),
            plane_normal: ribbon.plane_normal.into(),
            faces_camera: u32::from(ribbon.facing == Facing::Camera),
            mappings: ribbon.mappings.map(|mapping| mapping as u32),
            scrolled: ribbon.scrolled,
            colour_keys: colours.len() as u32,
            width_keys: widths.len() as u32,
            curves_by: ribbon.curves_by as u32,
            ring_size: ring_size as u32,
            width: ribbon.width,
            tile_length: ribbon.tile_length as f32,
            length_of_tick: ticks_per_length.recip(),
            unused: 0,
        }
    }
}
