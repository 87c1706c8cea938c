//! What a collider turns itself into when it becomes [`Geometry`]: triangles, each with its role.

use alloc::vec::Vec;

use super::{Collider, Surface, voxel_mesh};
use crate::geometry::Role;
use crate::{DynamicError, Geometry, Result, Vec3};

/// The triangles of a [`Collider`], as [`Collider::tessellate`] gathers them.
#[derive(Debug)]
pub struct Tessellation {
    cell_size: f32,
    triangles: Vec<[Vec3; 3]>,
    roles: Vec<Role>,
}

impl Geometry {
    /// The triangles of any collider, with cells of 0.05; see
    /// [`from_collider_with_cell_size`](Self::from_collider_with_cell_size).
    pub fn from_collider(collider: &dyn Collider) -> Result<Self> {
        Self::from_collider_with_cell_size(collider, 0.05)
    }

    /// The triangles of any collider. What is closed is solid. With area 0 it only blocks, and with any
    /// other its top is plain ground.
    ///
    /// Round colliders get flat sides that lie at most a quarter of `cell_size` inside them, or 1/6,000
    /// of their radius if that is more. One of your own is voxelised, unless it
    /// [tessellates](Collider::tessellate) itself, and comes out up to a cell wider on each side.
    ///
    /// # Errors
    /// The collider is not valid, or `cell_size` is not from 1e-4 to 1e4. Or it is to be voxelised, and its
    /// bounds cover more than 2²⁰ cells or are more than 8,000 cells tall: 51 by 51 by 400 at 0.05.
    pub fn from_collider_with_cell_size(collider: &dyn Collider, cell_size: f32) -> Result<Self> {
        if !(1e-4..=1e4).contains(&cell_size) {
            let problem = format_args!("is {cell_size}; give a size from 1e-4 to 1e4");
            return Err(DynamicError::invalid("cell_size", problem));
        }
        collider.validate()?;
        let mut mesh = Tessellation { cell_size, triangles: Vec::new(), roles: Vec::new() };
        collider.tessellate(&mut mesh)?;
        let geometry = Self::of_triangles(&mesh.triangles, mesh.roles);
        geometry.validate().map(|()| geometry)
    }
}

impl Tessellation {
    /// The size of the least detail that matters.
    pub fn cell_size(&self) -> f32 {
        self.cell_size
    }

    /// Adds the solid whose faces these are, wound to face outwards. It need not be convex, and may
    /// overlap others.
    pub fn solid(&mut self, faces: impl IntoIterator<Item = [Vec3; 3]>, surface: Surface) {
        self.add(faces, Role { only_blocks: surface.only_blocks(), is_sheet: false });
    }

    /// Adds triangles with nothing behind them. Each is walkable from the side on which its corners run
    /// anticlockwise.
    pub fn triangles(&mut self, triangles: impl IntoIterator<Item = [Vec3; 3]>, surface: Surface) {
        self.add(triangles, Role { only_blocks: surface.only_blocks(), is_sheet: true });
    }

    /// Adds the solid that a collider [rasterizes](Collider::rasterize).
    ///
    /// # Errors
    /// It is too large for the [cells](Self::cell_size), or it fails to draw itself.
    pub fn voxelize(&mut self, collider: &(impl Collider + ?Sized)) -> Result<()> {
        voxel_mesh::tessellate(collider, self)
    }

    pub(super) fn add(&mut self, triangles: impl IntoIterator<Item = [Vec3; 3]>, role: Role) {
        self.triangles.extend(triangles);
        self.roles.resize(self.triangles.len(), role);
    }

    /// How far flat sides may lie inside a round shape.
    pub(super) fn tolerance(&self) -> f32 {
        self.cell_size / 4.0
    }
}
