//! Heightfield layers: the walkable spans of a tile as plain grids, one for each floor.
//!
//! A layer holds at most one span a cell, so it compresses well and is quick to carve and to turn
//! into polygons again.

mod assign;
mod fill;

use alloc::vec::Vec;

use landmark_common::Vec3;

use crate::frame::Frame;
use crate::{BuildError, CompactHeightfield, Lattice, RecastContext, TimerCategory};

/// One floor of a tile, as grids indexed by `x + z * width`.
#[doc(alias = "rcHeightfieldLayer")]
#[derive(Clone, Debug, PartialEq)]
pub struct HeightfieldLayer {
    frame: Frame,
    height_range: [u16; 2],
    used: [[usize; 2]; 2],
    heights: Vec<u16>,
    areas: Vec<u8>,
    connections: Vec<u8>,
}

impl HeightfieldLayer {
    /// The entry of [`heights`](Self::heights) for a cell that is not part of the layer.
    pub const EMPTY: u16 = u16::MAX;

    /// Cells on x.
    pub fn width(&self) -> usize {
        self.frame.width
    }

    /// Cells on z.
    pub fn height(&self) -> usize {
        self.frame.height
    }

    /// The box around the grid, from the layer's lowest floor to its highest.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        let y = |cells: u16| self.frame.bmin.y + f32::from(cells) * self.frame.lattice.ch;
        (
            self.frame.bmin.with_y(y(self.height_range[0])),
            self.frame.bmax.with_y(y(self.height_range[1])),
        )
    }

    /// Where the cells lie in the world.
    pub fn lattice(&self) -> Lattice {
        self.frame.lattice
    }

    /// Its lowest and highest floor, in cells above the lattice's origin.
    pub fn height_range(&self) -> [u16; 2] {
        self.height_range
    }

    /// The lowest and the highest (x, z) of the cells that are part of it.
    pub fn used_cells(&self) -> [[usize; 2]; 2] {
        self.used
    }

    /// Each cell's floor in cells above the lowest, or [`EMPTY`](Self::EMPTY). A cell with a portal
    /// has the higher of the two floors.
    pub fn heights(&self) -> &[u16] {
        &self.heights
    }

    /// Each cell's area.
    pub fn areas(&self) -> &[u8] {
        &self.areas
    }

    /// For each cell, a bit for each [`Direction`](crate::Direction): bits 0 to 3 where it joins the
    /// next cell of this layer, and bits 4 to 7 where it leads to another layer or tile.
    pub fn connections(&self) -> &[u8] {
        &self.connections
    }
}

/// Sorts the walkable spans of `field` into layers, leaving out a rim of `border_size` cells.
///
/// Floors that do not overlap share a layer if they are within four times `walkable_height` cells
/// of each other.
///
/// # Errors
/// There are more regions than ids, or under `compat` more than Recast holds.
#[doc(alias = "rcBuildHeightfieldLayers")]
pub fn build_heightfield_layers(
    ctx: &RecastContext,
    field: &CompactHeightfield,
    border_size: i32,
    walkable_height: i32,
) -> Result<Vec<HeightfieldLayer>, BuildError> {
    ctx.timed(TimerCategory::Layers, || {
        let border = border_size.max(0) as usize;
        Ok(fill::fill(field, border, &assign::assign(field, border, walkable_height)?))
    })
}
