//! What the algorithms are held against: a plain copy, and a general stroker.

use lyon_tessellation::math::point;
use lyon_tessellation::path::builder::{Build, PathBuilder};
use lyon_tessellation::{BuffersBuilder, StrokeOptions, StrokeTessellator, StrokeVertex, VertexBuffers};
use rayon::prelude::*;
use trailbench_algorithms::glam::Vec3;
use trailbench_algorithms::{ColouredVertex, Fleet};

use crate::check::{area, require};
use crate::motion::WIDTH;

pub(crate) struct Floor {
    source: Vec<u8>,
    target: Vec<u8>,
    threads: usize,
}

impl Floor {
    pub(crate) fn checked(vertices: &[ColouredVertex], threads: usize) -> Result<Self, String> {
        let source: Vec<u8> = bytemuck::cast_slice(vertices).into();
        let mut floor = Self { target: vec![0; source.len()], source, threads };
        floor.copy();
        require(floor.target == floor.source, || "the copy differs".into()).map(|()| floor)
    }

    pub(crate) fn copy(&mut self) {
        if self.threads == 1 {
            return self.target.copy_from_slice(&self.source);
        }
        let each = self.source.len().div_ceil(self.threads);
        self.target
            .par_chunks_mut(each)
            .zip(self.source.par_chunks(each))
            .for_each(|(target, source)| target.copy_from_slice(source));
    }
}

/// It strokes one frame's polylines again and again, so it pays for no update.
pub(crate) struct Lyon {
    polylines: Vec<Vec3>,
    points_in_each: usize,
    tessellator: StrokeTessellator,
    buffers: VertexBuffers<ColouredVertex, u32>,
    is_tapered: bool,
    failed: bool,
}

impl Lyon {
    pub(crate) fn checked(fleet: &Fleet, is_tapered: bool, right_area: f64) -> Result<Self, String> {
        let mut lyon = Self {
            polylines: (0..fleet.trail_count()).flat_map(|trail| fleet.stored_positions(trail)).collect(),
            points_in_each: fleet.settings().segments() + 1,
            tessellator: StrokeTessellator::new(),
            buffers: VertexBuffers::new(),
            is_tapered,
            failed: false,
        };
        lyon.stroke();
        let fraction = area(&lyon.buffers.vertices, &lyon.buffers.indices) / right_area;
        require(!lyon.failed && (fraction - 1.0).abs() < 0.02, || {
            format!("it has {fraction:.2} of our ribbons' area")
        })
        .map(|()| lyon)
    }

    /// A point's attributes are its fraction of the width, which only a tapered stroke reads, and its age.
    pub(crate) fn stroke(&mut self) {
        self.buffers.clear();
        let mut options = StrokeOptions::default().with_line_width(WIDTH);
        options.variable_line_width = self.is_tapered.then_some(0);
        let mut output = BuffersBuilder::new(&mut self.buffers, |mut vertex: StrokeVertex| {
            let place = vertex.position();
            let side = vertex.side();
            let age = vertex.interpolated_attributes()[1];
            let fade = |from: f32, to: f32| (from + (to - from) * age) as u8;
            let uv = [age, f32::from(u8::from(side.is_positive()))];
            let colour = [255, fade(192.0, 64.0), fade(96.0, 0.0), fade(255.0, 0.0)];
            ColouredVertex { position: [place.x, place.y, 0.0], uv, colour }
        });
        let mut builder = self.tessellator.builder_with_attributes(2, &options, &mut output);
        let age_step = ((self.points_in_each - 1) as f32).recip();
        for polyline in self.polylines.chunks(self.points_in_each) {
            for (index, position) in polyline.iter().enumerate() {
                let (at, age) = (point(position.x, position.y), index as f32 * age_step);
                let attributes = [1.0 - 0.9 * age, age];
                if index == 0 {
                    builder.begin(at, &attributes)
                } else {
                    builder.line_to(at, &attributes)
                };
            }
            builder.end(false);
        }
        self.failed |= builder.build().is_err();
    }
}
