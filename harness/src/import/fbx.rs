//! Tapes from FBX, binary or ASCII, through ufbx. Its takes are the clips.

use glam::{DAffine3, DQuat, DVec3};
use ufbx::{AllocatorOpts, AnimStack, FileFormat, InheritModeHandling, LoadOpts, Node, Scene};

use super::TapeSource;
use super::animation::{self, MAX_PROP_POINTS, Rig, RigNode};
use crate::support::{Error, limits};
use crate::tape::{Prop, Reading, Rows};

/// The frames of a take are sampled exactly, unless its rate is outside this range.
const RATES: std::ops::RangeInclusive<f64> = 1.0..=1000.0;

pub(super) fn is_binary(start: &[u8]) -> bool {
    start.starts_with(b"Kaydara FBX Binary")
}

pub(super) fn is_text(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim);
    lines
        .find(|line| !line.is_empty() && !line.starts_with(';'))
        .is_some_and(|line| line.starts_with("FBXHeaderExtension"))
}

pub(super) fn read(bytes: &[u8], options: &TapeSource) -> Result<(Rows, Reading), Error> {
    let bounded = || AllocatorOpts { memory_limit: limits::FBX_MEMORY_BYTES, ..AllocatorOpts::default() };
    let how = LoadOpts {
        temp_allocator: bounded(),
        result_allocator: bounded(),
        ignore_embedded: true,
        file_format: FileFormat::Fbx,
        // With these, a joint that does not inherit its parent's scale is a plain child all the same.
        inherit_mode_handling: InheritModeHandling::HelperNodes,
        ..LoadOpts::default()
    };
    let scene = ufbx::load_memory(bytes, how)
        .map_err(|error| error!("this FBX cannot be read: {}; export it again", &*error.description))?;
    limits::check_poses(scene.anim_stacks.len() as f64 * scene.nodes.len() as f64)?;
    let rigid = |mesh: &ufbx::Mesh| {
        let points = || mesh.vertices.iter().map(|point| vector(*point));
        mesh.skin_deformers.is_empty().then_some([points().reduce(DVec3::min)?, points().reduce(DVec3::max)?])
    };
    let boxes: Vec<Option<[DVec3; 2]>> = scene.meshes.iter().map(|mesh| rigid(mesh)).collect();
    let rig = Rig::new(scene.nodes.iter().map(|node| of_rig(node, &boxes)).collect())?;
    let names = scene.anim_stacks.iter().map(|stack| &*stack.element.name);
    let take = |take: usize| Take::new(&scene, &scene.anim_stacks[take]);
    animation::read("FBX", &rig, names, take, |node| prop(&scene.nodes[node]), options)
}

fn vector(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> DVec3 {
    DVec3::new(x, y, z)
}

/// From a mesh's own axes into its node's.
fn placed(node: &Node, DVec3 { x, y, z }: DVec3) -> DVec3 {
    vector(ufbx::transform_position(&node.geometry_to_node, ufbx::Vec3 { x, y, z }))
}

fn of_rig<'a>(node: &'a Node, boxes: &[Option<[DVec3; 2]>]) -> RigNode<'a> {
    let corners = node.mesh.as_ref().and_then(|mesh| boxes[mesh.element.typed_id as usize]).map(Prop::of_box);
    let corners = || corners.iter().flat_map(|own| &own.points).map(|corner| placed(node, *corner));
    RigNode {
        name: (!node.is_root && !node.is_scale_helper).then_some(&*node.element.name),
        parent: node.parent.as_ref().map(|parent| parent.element.typed_id as usize),
        mesh: corners().reduce(DVec3::min).zip(corners().reduce(DVec3::max)).map(Into::into),
    }
}

fn prop(node: &Node) -> Option<Prop> {
    let mesh = node.mesh.as_ref().filter(|mesh| mesh.vertices.len() <= MAX_PROP_POINTS)?;
    let fan = |face: &ufbx::Face| {
        let first = face.index_begin as usize;
        (first + 2..first + face.num_indices as usize).flat_map(move |last| [first, last - 1, last])
    };
    Some(Prop {
        points: mesh.vertices.iter().map(|point| placed(node, vector(*point))).collect(),
        indices: mesh.faces.iter().flat_map(fan).map(|corner| mesh.vertex_indices[corner]).collect(),
    })
}

struct Take<'a> {
    scene: &'a Scene,
    stack: &'a AnimStack,
    frames: Vec<f64>,
    /// For each element of the scene.
    is_animated: Vec<bool>,
}

impl<'a> Take<'a> {
    fn new(scene: &'a Scene, stack: &'a AnimStack) -> Result<Self, Error> {
        let properties = || stack.layers.iter().flat_map(|layer| layer.anim_props.iter());
        let mut is_animated = vec![false; scene.elements.len()];
        properties().for_each(|property| is_animated[property.element.element_id as usize] = true);
        // Curves may run on past their take, so they count only where it states no span.
        let curves = properties().flat_map(|property| property.anim_value.curves.iter().flatten());
        let keys = || curves.clone().flat_map(|curve| curve.keyframes.iter().map(|key| key.time));
        let [start, end] = match stack.time_end > stack.time_begin {
            true => [stack.time_begin, stack.time_end],
            false => [f64::min, f64::max].map(|extreme| keys().reduce(extreme).unwrap_or(0.0)),
        };
        limits::check_duration(end - start, "check the take's range")?;
        let rate = Some(scene.settings.frames_per_second).filter(|rate| RATES.contains(rate)).unwrap_or(30.0);
        let count = ((end - start) * rate - 0.01).ceil() as usize;
        limits::check_samples(count)?;
        let frames = (0..count).map(|frame| start + frame as f64 / rate).chain([end]).collect();
        Ok(Self { scene, stack, frames, is_animated })
    }
}

impl animation::Clip for Take<'_> {
    fn keys(&self) -> &[f64] {
        &self.frames
    }

    fn moves(&self, node: usize) -> bool {
        self.is_animated[self.scene.nodes[node].element.element_id as usize]
    }

    fn local(&self, node: usize, time: f64) -> DAffine3 {
        let ufbx::Transform { translation, rotation, scale } =
            self.scene.nodes[node].evaluate_transform(&self.stack.anim, time);
        let rotation = DQuat::from_xyzw(rotation.x, rotation.y, rotation.z, rotation.w);
        DAffine3::from_scale_rotation_translation(vector(scale), rotation, vector(translation))
    }
}
