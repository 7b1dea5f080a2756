//! One pool and one entity for all trails of a style.

use bevy::asset::RenderAssetUsages;
use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::ecs::entity::EntityHashMap;
use bevy::light::NotShadowCaster;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::renderer::RenderDevice;
use trailbench_algorithms::{Facing, Mesh as Ribbons, Pool, Stream, TrailHandle, glam};

use crate::material::{Kind, TrailMaterial};
use crate::scatter::{Upload, Uploads, texels};
use crate::trail::{Trail, TrailStyle};

/// From so far away, a ribbon faces an orthographic camera as it should.
const FAR: f32 = 1e8;

#[derive(Default, Resource)]
pub(crate) struct Batches(HashMap<AssetId<TrailStyle>, Batch>);

struct Batch {
    /// It outlasts its asset, for as long as its trails fade.
    style: TrailStyle,
    pool: Pool,
    followed: EntityHashMap<Followed>,
    stream: Stream,
    ribbons: Ribbons,
    shown: Option<Shown>,
}

struct Followed {
    handle: TrailHandle,
    position: glam::Vec3,
    is_there: bool,
}

struct Shown {
    entity: Entity,
    mesh: Handle<Mesh>,
    material: Handle<TrailMaterial>,
    /// The texture's size, and how many trails of how many vertices the mesh numbers.
    size: [u32; 2],
    numbered: [usize; 2],
}

pub(crate) fn advance(
    time: Res<Time>,
    styles: Res<Assets<TrailStyle>>,
    mut batches: ResMut<Batches>,
    mut trails: Query<(Entity, &mut Trail, &GlobalTransform)>,
    poses: Query<&GlobalTransform>,
) {
    let dt = time.delta_secs();
    for (entity, mut trail, pose) in &mut trails {
        let Some(style) = styles.get(&trail.style) else { continue };
        let Batch { pool, followed, .. } =
            batches.0.entry(trail.style.id()).or_insert_with(|| Batch::new(style));
        let Ok(tip) = trail.tip.map(|tip| poses.get(tip)).transpose() else { continue };
        let mut emitter = trail.emitter(pose, tip);
        let last = followed.get(&entity);
        let mut handle = last.map(|own| own.handle).unwrap_or_default();
        if trail.is_cleared {
            pool.remove(handle);
        }
        if let Some(last) = last.filter(|_| dt > 0.0 && !emitter.teleported) {
            emitter.velocity = (emitter.position - last.position) / dt;
        }
        if !pool.set_emitter(handle, emitter) {
            handle = pool.spawn(emitter);
        }
        followed.insert(entity, Followed { handle, position: emitter.position, is_there: true });
        // In a pause a jump waits, as the motion does.
        let trail = trail.bypass_change_detection();
        (trail.has_jumped, trail.is_cleared) = (trail.has_jumped && dt * trail.time_scale == 0.0, false);
    }
    for (id, batch) in &mut batches.0 {
        if let Some(style) = styles.get(*id) {
            batch.restyle(style);
        }
        let Batch { pool, followed, .. } = batch;
        followed
            .extract_if(|_, own| !std::mem::take(&mut own.is_there))
            .for_each(|(_, gone)| _ = pool.release(gone.handle));
        pool.update(dt);
    }
}

type Cameras<'w, 's> = Query<'w, 's, (&'static Camera, &'static GlobalTransform)>;
type Stores<'w> = (ResMut<'w, Assets<Mesh>>, ResMut<'w, Assets<TrailMaterial>>, ResMut<'w, Assets<Image>>);

pub(crate) fn draw(
    mut commands: Commands,
    mut batches: ResMut<Batches>,
    mut uploads: ResMut<Uploads>,
    (mut meshes, mut materials, mut images): Stores,
    cameras: Cameras,
    device: Option<Res<RenderDevice>>,
) -> Result {
    uploads.0.clear();
    for (_, gone) in batches.0.extract_if(|_, batch| batch.pool.live_count() == 0) {
        gone.shown.into_iter().for_each(|shown| commands.entity(shown.entity).try_despawn());
    }
    let Some(max_side) = device.map(|device| device.limits().max_texture_dimension_2d) else { return Ok(()) };
    for Batch { style, pool, stream, ribbons, shown, .. } in batches.0.values_mut() {
        let shown = shown.get_or_insert_with(|| {
            let (mesh, material) = (meshes.reserve_handle(), materials.add(TrailMaterial::default()));
            Shown { entity: commands.spawn(NoAutoAabb).id(), mesh, material, size: [0; 2], numbered: [0; 2] }
        });
        let is_streamed = !style.casts_shadows
            && pool.fleet().stream(stream).is_ok()
            && stream.texture_size()[0] <= max_side;
        let size = if is_streamed { stream.texture_size() } else { [1; 2] };
        let last = materials.get(&shown.material).ok_or("the trails' material is gone")?;
        let is_resized = std::mem::replace(&mut shown.size, size) != size;
        let texels = if is_resized { images.add(texels(size)) } else { last.texels.clone() };
        let [mapping, _] = style.settings.mappings(style.algorithm.description().native_mapping);
        let repeats = style.settings.texture_repeats(mapping);
        let kind = Kind { is_additive: style.is_additive, is_streamed, repeats };
        let material = TrailMaterial { texels: texels.clone(), texture: style.texture.clone(), kind };
        if material != *last {
            materials.insert(&shown.material, material)?;
        }

        let bounds = if is_streamed {
            uploads.0.push(Upload { texels, writes: stream.writes().to_vec() });
            let needed = [pool.fleet().trail_count(), stream.vertices_per_trail()];
            if needed[0] > shown.numbered[0] || needed[1] > shown.numbered[1] {
                shown.numbered = [needed[0], needed[1].next_multiple_of(96).max(96)];
                meshes.insert(&shown.mesh, numbered(shown.numbered))?;
            }
            stream.bounds().map(|[min, max]| Aabb::from_min_max(min.to_array().into(), max.to_array().into()))
        } else {
            stream.reset();
            shown.numbered = [0; 2];
            let meshed = meshed(pool, ribbons, &cameras)?;
            meshed.map(|(mesh, bounds)| meshes.insert(&shown.mesh, mesh).map(|()| bounds)).transpose()?
        };

        let Ok(mut entity) = commands.get_entity(shown.entity) else { continue };
        let Some(Aabb { center, half_extents }) = bounds else {
            entity.insert(Visibility::Hidden);
            continue;
        };
        // The shaders ignore the transform, which is only there to sort by. A shadow is cast with it.
        let place =
            Transform::from_translation(if is_streamed || style.is_2d { center.into() } else { Vec3::ZERO });
        let bounds = Aabb { center: center - Vec3A::from(place.translation), half_extents };
        entity.insert((Visibility::Visible, place, GlobalTransform::from(place), bounds));
        let (mesh, material) = (shown.mesh.clone(), shown.material.clone());
        match style.is_2d {
            true => entity.remove::<Mesh3d>().insert_if_new((Mesh2d(mesh), MeshMaterial2d(material))),
            false => entity.remove::<Mesh2d>().insert_if_new((Mesh3d(mesh), MeshMaterial3d(material))),
        };
        match style.casts_shadows {
            true => entity.remove::<NotShadowCaster>(),
            false => entity.insert_if_new(NotShadowCaster),
        };
    }
    Ok(())
}

impl Batch {
    fn new(style: &TrailStyle) -> Self {
        let pool = Pool::new(style.algorithm.fleet(&style.settings, 0));
        Self {
            style: style.clone(),
            pool,
            followed: default(),
            stream: default(),
            ribbons: default(),
            shown: None,
        }
    }

    fn restyle(&mut self, style: &TrailStyle) {
        if style.algorithm.description().name != self.style.algorithm.description().name {
            *self = Self { shown: self.shown.take(), ..Self::new(style) };
        } else if style.settings != self.style.settings {
            self.pool.set_settings(&style.settings);
        }
        self.style.clone_from(style);
    }
}

fn list_of_triangles() -> Mesh {
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
}

/// Bevy keeps the instance's number for itself, so each vertex has its trail's and its own as its UVs.
fn numbered([trails, vertices]: [usize; 2]) -> Mesh {
    let numbers =
        (0..trails).flat_map(|trail| (0..vertices).map(move |vertex| [trail as f32, vertex as f32]));
    list_of_triangles()
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, vec![[0.0_f32; 3]; trails * vertices])
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, numbers.collect::<Vec<_>>())
}

/// Ribbons that face the camera are there once for each. A vertex's tangent names its camera, as the shader does.
fn meshed(pool: &Pool, ribbons: &mut Ribbons, cameras: &Cameras) -> Result<Option<(Mesh, Aabb)>> {
    let turns = matches!(pool.fleet().settings().facing(), Facing::Camera | Facing::Star);
    let (mut vertices, mut tangents, mut indices) = (Vec::new(), Vec::new(), Vec::new());
    for (camera, pose) in
        cameras.iter().filter(|(camera, _)| camera.is_active).take(if turns { usize::MAX } else { 1 })
    {
        let is_parallel = camera.clip_from_view().w_axis.w == 1.0;
        pool.fleet().build_mesh(
            if is_parallel { pose.back() * FAR } else { pose.translation() }.to_array(),
            ribbons,
        )?;
        // From the tail on, so that the newer part lies on top.
        indices.extend(ribbons.indices().iter().rev().map(|index| index + vertices.len() as u32));
        vertices.extend_from_slice(ribbons.vertices());
        tangents.resize(vertices.len(), (pose.translation() + *pose.back()).extend(f32::from(turns)));
    }
    let positions: Vec<Vec3> = vertices.iter().map(|vertex| vertex.position.into()).collect();
    let Some(bounds) = Aabb::enclosing(&positions).filter(|_| !indices.is_empty()) else { return Ok(None) };
    let colours = vertices.iter().map(|vertex| vertex.colour.map(|byte| f32::from(byte) / 255.0));
    let mesh = list_of_triangles()
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_UV_0,
            vertices.iter().map(|vertex| vertex.uv).collect::<Vec<_>>(),
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours.collect::<Vec<_>>())
        .with_inserted_attribute(Mesh::ATTRIBUTE_TANGENT, tangents)
        .with_inserted_indices(Indices::U32(indices));
    Ok(Some((mesh, bounds)))
}
