//! The built-in backend: what is drawn is what is baked.

use std::collections::HashMap;

use bevy_asset::{AssetEvent, AssetId, Assets};
use bevy_ecs::prelude::*;
use bevy_ecs::system::BoxedSystem;
use bevy_mesh::{Mesh, Mesh3d};
use bevy_transform::components::GlobalTransform;

use crate::{NavmeshBackend, NavmeshGeometry, NavmeshShape};

/// Marks the `Mesh3d` of its entity, and of all below that, as part of the level.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NavmeshSource {
    /// Whether the meshes are filled, so that ground inside them is not walkable. Default: false.
    pub solid: bool,
}

impl NavmeshSource {
    /// For closed things that stand on the ground: walls, rocks, crates.
    pub const SOLID: Self = Self { solid: true };
}

/// The default backend. It takes `Mesh3d` and `GlobalTransform` from under each [`NavmeshSource`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Mesh3dBackend;

impl NavmeshBackend<()> for Mesh3dBackend {
    fn into_backend(self) -> BoxedSystem {
        collect.into_backend()
    }
}

/// Each mesh asset as a shape, or `None` if it cannot be one; and whether this frame used it.
type Shapes = HashMap<AssetId<Mesh>, (Option<NavmeshShape>, bool)>;

type Node = (Option<(&'static Mesh3d, &'static GlobalTransform)>, Option<&'static Children>);

fn collect(
    sources: Query<(Entity, &NavmeshSource)>,
    nodes: Query<Node>,
    meshes: Option<Res<Assets<Mesh>>>,
    mut events: MessageReader<AssetEvent<Mesh>>,
    mut shapes: Local<Shapes>,
    mut level: ResMut<NavmeshGeometry>,
) {
    let Some(meshes) = meshes else { return };
    for event in events.read() {
        if let AssetEvent::Modified { id } | AssetEvent::Removed { id } = event {
            shapes.remove(id);
        }
    }
    let mut open: Vec<(Entity, &NavmeshSource)> = sources.iter().collect();
    while let Some((entity, source)) = open.pop() {
        let Ok((drawn, children)) = nodes.get(entity) else { continue };
        let unmarked = children.into_iter().flatten().filter(|&&child| !sources.contains(child));
        open.extend(unmarked.map(|&child| (child, source)));
        let Some((handle, transform)) = drawn else { continue };
        let Some(mesh) = meshes.get(handle) else { continue };
        let (shape, is_used) = shapes.entry(handle.id()).or_insert_with(|| {
            let warn = |error: &_| log::warn!("{entity} is left out of the navmesh: {error}");
            (NavmeshShape::from_mesh(mesh).inspect_err(warn).ok(), true)
        });
        *is_used = true;
        if let Some(shape) = shape {
            level.add(entity, &shape.clone().with_solid(source.solid), transform);
        }
    }
    shapes.retain(|_, (_, is_used)| std::mem::take(is_used));
}
