//! The contents of a tile as producers and files give them, not yet checked.

use alloc::vec::Vec;

use super::BVNode;
use crate::flags::Tag;
use crate::{OffMeshConnection, Vec3};

/// The most corners that a polygon has.
pub(crate) const MAX_CORNERS: usize = 6;

/// Where a tile belongs, and the agent that it was baked for.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias = "dtMeshHeader")]
pub struct TileHeader {
    /// The tile's column in the mesh's grid.
    pub x: i32,
    /// The tile's row in the mesh's grid. Detour calls it `y`.
    pub z: i32,
    /// Tells apart the tiles of one grid cell.
    pub layer: i32,
    /// A number of your own.
    pub user_id: u32,
    /// The agent's height, in world units.
    pub walkable_height: f32,
    /// The agent's radius, in world units.
    pub walkable_radius: f32,
    /// The highest step that the agent takes, in world units.
    pub walkable_climb: f32,
    /// The minimum corner of the volume that was baked.
    pub bmin: Vec3,
    /// The maximum corner of the volume that was baked.
    pub bmax: Vec3,
    /// Units of a [`BVNode`] per world unit: the inverse of the cell size.
    pub bv_quant_factor: f32,
}

impl TileHeader {
    pub(crate) fn cell(&self) -> [i32; 2] {
        [self.x, self.z]
    }

    /// Sorts tiles row by row, the order in which a bake makes them.
    pub(crate) fn order(&self) -> [i32; 3] {
        [self.z, self.x, self.layer]
    }
}

/// One of the eight ways out of a grid cell, numbered from +x towards +z as in Detour's files.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Side(pub u8);

impl Side {
    pub(crate) const POS_X: Self = Self(0);
    pub(crate) const POS_Z: Self = Self(2);
    pub(crate) const NEG_X: Self = Self(4);
    pub(crate) const NEG_Z: Self = Self(6);
    pub(crate) const STRAIGHT: [Self; 4] = [Self::POS_X, Self::POS_Z, Self::NEG_X, Self::NEG_Z];
    const STEPS: [[i32; 2]; 8] =
        [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];

    /// The way from one cell towards another; `None` if they are the same.
    pub(crate) fn between(from: [i32; 2], to: [i32; 2]) -> Option<Self> {
        let step = [0, 1].map(|axis| to[axis].cmp(&from[axis]) as i32);
        Self::STEPS.iter().position(|&s| s == step).map(|side| Self(side as u8))
    }

    pub(crate) fn opposite(self) -> Self {
        Self((self.0 + 4) % 8)
    }

    /// The cell that lies this way, unless the grid ends.
    pub(crate) fn of(self, [x, z]: [i32; 2]) -> Option<[i32; 2]> {
        let [dx, dz] = Self::STEPS[usize::from(self.0 % 8)];
        Some([x.checked_add(dx)?, z.checked_add(dz)?])
    }

    /// A point's coordinates across and along the border on this side.
    #[inline]
    pub(crate) fn split(self, p: Vec3) -> (f32, f32) {
        if self.0.is_multiple_of(4) { (p.x, p.z) } else { (p.z, p.x) }
    }
}

/// What lies across a polygon's edge.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Across {
    #[default]
    Wall,
    /// Another polygon of the same tile.
    Polygon(u32),
    /// Whatever the tiles on that side have there.
    Border(Side),
}

/// A convex polygon. Edge `i` runs from corner `i` to the next.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Polygon {
    pub vertices: [u32; MAX_CORNERS],
    pub across: [Across; MAX_CORNERS],
    pub len: u8,
}

impl Polygon {
    #[inline]
    pub(crate) fn vertices(&self) -> &[u32] {
        &self.vertices[..usize::from(self.len).min(MAX_CORNERS)]
    }

    #[inline]
    pub(crate) fn across(&self) -> &[Across] {
        &self.across[..usize::from(self.len).min(MAX_CORNERS)]
    }
}

/// A polygon's share of the tile's detail vertices and triangles.
///
/// A triangle's indices count the polygon's corners first and then these vertices. Its fourth byte
/// holds two bits an edge, the lower set where the edge lies on the polygon's outline.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct DetailMesh {
    pub first_vertex: u32,
    pub first_triangle: u32,
    pub vertex_count: u8,
    pub triangle_count: u8,
}

impl DetailMesh {
    /// Its share of a valid tile's detail vertices. Without any, its first may be out of range.
    #[inline]
    pub(crate) fn vertices<'a>(&self, all: &'a [Vec3]) -> &'a [Vec3] {
        let rest = all.get(self.first_vertex as usize..).unwrap_or_default();
        rest.get(..self.vertex_count.into()).unwrap_or_default()
    }
}

/// `polygons`, `tags` and `detail_meshes` run in parallel.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct TileParts {
    pub header: TileHeader,
    pub vertices: Vec<Vec3>,
    pub polygons: Vec<Polygon>,
    pub tags: Vec<Tag>,
    pub detail_meshes: Vec<DetailMesh>,
    pub detail_vertices: Vec<Vec3>,
    pub detail_triangles: Vec<[u8; 4]>,
    pub bv_nodes: Vec<BVNode>,
    pub connections: Vec<OffMeshConnection>,
}

impl TileParts {
    /// Gives the next polygon, which has `corners` corners, a flat fan as its detail mesh.
    pub(crate) fn push_fan(&mut self, corners: u8) {
        self.detail_meshes.push(DetailMesh {
            first_triangle: self.detail_triangles.len() as u32,
            triangle_count: corners.saturating_sub(2),
            ..DetailMesh::default()
        });
        self.detail_triangles.extend((2..corners).map(|last| {
            [0, last - 1, last, u8::from(last == 2) | 1 << 2 | u8::from(last == corners - 1) << 4]
        }));
    }
}
