//! What a collider turns itself into for an exact mesh, or when it becomes [`Geometry`]: triangles.

use alloc::vec::Vec;

use super::{Collider, Surface, voxel_mesh};
use crate::geometry::Role;
use crate::{DynamicError, Geometry, Result, Vec3};

/// The triangles of a [`Collider`], as [`Collider::tessellate`] gathers them.
#[derive(Debug)]
pub struct Tessellation {
    cell_size: f32,
    parts: Vec<Part>,
    voxels: Voxels,
}

/// Triangles that were added together.
#[derive(Debug)]
pub(super) struct Part {
    pub(super) faces: Vec<[Vec3; 3]>,
    pub(super) surface: Surface,
    /// It encloses nothing.
    pub(super) is_sheet: bool,
}

/// What becomes of a shape that has no triangles of its own.
#[derive(Debug, PartialEq)]
enum Voxels {
    /// The faces of its voxels are added.
    AsFaces,
    /// It is left out. None has been so far.
    Unwanted,
    LeftOut,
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
        let mut mesh = Tessellation { cell_size, parts: Vec::new(), voxels: Voxels::AsFaces };
        collider.tessellate(&mut mesh)?;
        let (mut triangles, mut roles) = (Vec::new(), Vec::new());
        for Part { faces, surface, is_sheet } in mesh.parts {
            triangles.extend(faces);
            roles.resize(triangles.len(), Role { only_blocks: surface.only_blocks(), is_sheet });
        }
        let geometry = Self::of_triangles(&triangles, roles);
        geometry.validate().map(|()| geometry)
    }
}

impl Tessellation {
    /// `None` if some of the collider has no triangles of its own.
    pub(super) fn true_parts(collider: &dyn Collider, cell_size: f32) -> Result<Option<Vec<Part>>> {
        let mut mesh = Self { cell_size, parts: Vec::new(), voxels: Voxels::Unwanted };
        collider.tessellate(&mut mesh)?;
        Ok((mesh.voxels != Voxels::LeftOut).then_some(mesh.parts))
    }

    /// The size of the least detail that matters.
    pub fn cell_size(&self) -> f32 {
        self.cell_size
    }

    /// Adds the solid whose faces these are, wound to face outwards. It need not be convex, and may
    /// overlap others.
    pub fn solid(&mut self, faces: impl IntoIterator<Item = [Vec3; 3]>, surface: Surface) {
        self.parts.push(Part { faces: faces.into_iter().collect(), surface, is_sheet: false });
    }

    /// Adds triangles with nothing behind them. Each is walkable from the side on which its corners run
    /// anticlockwise.
    pub fn triangles(&mut self, triangles: impl IntoIterator<Item = [Vec3; 3]>, surface: Surface) {
        self.parts.push(Part { faces: triangles.into_iter().collect(), surface, is_sheet: true });
    }

    /// Adds the solid that a collider [rasterizes](Collider::rasterize).
    ///
    /// # Errors
    /// It is too large for the [cells](Self::cell_size), or it fails to draw itself.
    pub fn voxelize(&mut self, collider: &(impl Collider + ?Sized)) -> Result<()> {
        if self.voxels == Voxels::AsFaces {
            return voxel_mesh::tessellate(collider, self);
        }
        self.voxels = Voxels::LeftOut;
        Ok(())
    }

    /// How far flat sides may lie inside a round shape.
    pub(super) fn tolerance(&self) -> f32 {
        self.cell_size / 4.0
    }
}
