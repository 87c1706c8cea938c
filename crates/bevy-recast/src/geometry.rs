//! The level as the backend lists it each frame, and whether that differs from the frame before.

use std::sync::{Arc, OnceLock};

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_math::{Affine3A, Vec3};
use bevy_mesh::{Mesh, PrimitiveTopology};
use bevy_transform::components::GlobalTransform;
use waymark_scene::{Geometry, TriMesh};

use crate::NavmeshError;

/// Triangles, walkable from the side on which their corners run counter-clockwise. Keep one for as
/// long as it is the same: clones share their data, and are compared at once.
#[derive(Clone, Debug)]
pub struct NavmeshShape {
    data: Arc<(Vec<[f32; 3]>, Vec<u32>)>,
    solid: bool,
}

impl NavmeshShape {
    /// A hollow shape. One with a bad index or vertex is left out of bakes, with a warning.
    pub fn new(
        vertices: impl IntoIterator<Item = Vec3>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Self {
        let vertices = vertices.into_iter().map(Into::into).collect();
        Self { data: Arc::new((vertices, triangles.into_iter().flatten().collect())), solid: false }
    }

    /// The triangles of a list or a strip, with or without indices.
    ///
    /// # Errors
    /// The mesh is of points or lines, or its positions are not in the main world.
    pub fn from_mesh(mesh: &Mesh) -> Result<Self, NavmeshError> {
        let invalid = |problem: &str| NavmeshError::Invalid(format!("the mesh {problem}"));
        let absent = || invalid("has no positions here; give it `RenderAssetUsages::MAIN_WORLD`");
        let positions = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).ok();
        let positions = positions.and_then(|values| values.as_float3()).ok_or_else(absent)?;
        let corners: Vec<u32> = match mesh.try_indices_option().map_err(|_| absent())? {
            Some(indices) => indices.iter().map(|index| index as u32).collect(),
            None => (0..).take(positions.len()).collect(),
        };
        let indices = match mesh.primitive_topology() {
            PrimitiveTopology::TriangleList => corners,
            PrimitiveTopology::TriangleStrip => (corners.windows(3).enumerate())
                .flat_map(|(nth, three)| [three[nth % 2], three[1 - nth % 2], three[2]])
                .collect(),
            _ => return Err(invalid("has points or lines, not triangles")),
        };
        Ok(Self { data: Arc::new((positions.to_vec(), indices)), solid: false })
    }

    /// The same triangles, filled or not. Ground inside a solid gets no mesh.
    #[must_use]
    pub fn with_solid(self, solid: bool) -> Self {
        Self { solid, ..self }
    }
}

impl PartialEq for NavmeshShape {
    fn eq(&self, other: &Self) -> bool {
        self.solid == other.solid
            && (Arc::ptr_eq(&self.data, &other.data) || self.data == other.data)
    }
}

/// A shape in its place. The first bake to need it moves it into world space, off the main thread.
struct Placed {
    entity: Entity,
    shape: NavmeshShape,
    transform: Affine3A,
    in_world: OnceLock<Option<Geometry>>,
}

impl Placed {
    fn geometry(&self) -> Option<Geometry> {
        let place = || {
            let (vertices, indices) = &*self.shape.data;
            let moved =
                vertices.iter().flat_map(|&v| self.transform.transform_point3(v.into()).to_array());
            let mut mesh = TriMesh::new(moved.collect(), indices.clone())
                .inspect_err(|error| {
                    log::warn!("{} is left out of the navmesh: {error}", self.entity);
                })
                .ok()?;
            if self.transform.matrix3.determinant() < 0.0 {
                mesh.flip();
            }
            Some(Geometry::new(mesh).with_solid(self.shape.solid))
        };
        self.in_world.get_or_init(place).clone()
    }
}

/// What a [backend](crate::NavmeshBackend) fills. Whatever it no longer adds is gone.
#[derive(Resource, Default)]
pub struct NavmeshGeometry {
    /// By entity: its shapes, and how many of them were added in this frame.
    shapes: EntityHashMap<(Vec<Arc<Placed>>, usize)>,
    has_changed: bool,
}

impl NavmeshGeometry {
    /// Adds a shape of `entity` for this frame. An entity may have several, added in a steady order.
    pub fn add(&mut self, entity: Entity, shape: &NavmeshShape, transform: &GlobalTransform) {
        let (transform, (shapes, added)) =
            (transform.affine(), self.shapes.entry(entity).or_default());
        // By bits, so that a transform that is not a number does not change in every frame.
        let bits = |transform: Affine3A| transform.to_cols_array().map(f32::to_bits);
        let is_same =
            |old: &Arc<Placed>| old.shape == *shape && bits(old.transform) == bits(transform);
        if !shapes.get(*added).is_some_and(is_same) {
            let placed =
                Placed { entity, shape: shape.clone(), transform, in_world: OnceLock::new() };
            shapes.truncate(*added);
            shapes.push(Arc::new(placed));
            self.has_changed = true;
        }
        *added += 1;
    }

    pub(crate) fn end_frame(&mut self) {
        self.shapes.retain(|_, (shapes, added)| {
            self.has_changed |= shapes.len() > *added;
            shapes.truncate(std::mem::take(added));
            !shapes.is_empty()
        });
    }

    pub(crate) fn take_change(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }

    pub(crate) fn snapshot(&self) -> Snapshot {
        Snapshot(self.shapes.values().flat_map(|(shapes, _)| shapes).cloned().collect())
    }
}

impl std::fmt::Debug for NavmeshGeometry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "NavmeshGeometry({} entities)", self.shapes.len())
    }
}

#[derive(Default)]
pub(crate) struct Snapshot(Vec<Arc<Placed>>);

impl Snapshot {
    /// In a steady order, since a tile is kept only if its triangles come as they did before.
    pub(crate) fn into_geometry(mut self) -> Vec<Geometry> {
        self.0.sort_by_key(|placed| placed.entity);
        self.0.iter().filter_map(|placed| placed.geometry()).collect()
    }
}
