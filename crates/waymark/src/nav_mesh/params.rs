//! The grid on which a mesh's tiles lie.

use super::cell_map::{Cell, CellRange};
use crate::bounds::Bounds;
use crate::{DetourError, Result, TileHeader, Vec3, check};

/// A mesh's grid, as the header of a Detour file holds it.
///
/// The two capacities never limit a [`NavMesh`](crate::NavMesh). They are what a C++ program will
/// reserve when it loads the mesh, and a writer raises them to fit.
#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(alias = "dtNavMeshParams")]
pub struct NavMeshParams {
    /// The minimum corner of the tile at (0, 0). Default: the world's origin.
    pub origin: [f32; 3],
    /// A tile's size along x, in world units. Default: 32.
    pub tile_width: f32,
    /// A tile's size along z, in world units. Default: 32.
    pub tile_height: f32,
    /// The tiles that C++ makes room for. Default: 1.
    pub max_tiles: i32,
    /// The polygons that C++ can address in a tile. Default: 1.
    pub max_polys_per_tile: i32,
}

impl Default for NavMeshParams {
    fn default() -> Self {
        Self {
            origin: [0.0; 3],
            tile_width: 32.0,
            tile_height: 32.0,
            max_tiles: 1,
            max_polys_per_tile: 1,
        }
    }
}

impl NavMeshParams {
    /// Checks that the grid is finite and that its tiles have a size.
    pub fn validate(&self) -> Result<()> {
        // Server emulators leave a meaningless height in the origin, so any finite one will do.
        let origin = Vec3::from(self.origin);
        check::position(
            "params.origin",
            if origin.y.is_finite() { origin.with_y(0.0) } else { origin },
        )?;
        for (name, size) in
            [("params.tile_width", self.tile_width), ("params.tile_height", self.tile_height)]
        {
            if !(size.is_finite() && size > 0.0) {
                return Err(DetourError::invalid(
                    name,
                    format_args!("is {size}; it must be finite and above 0"),
                ));
            }
        }
        Ok(())
    }

    /// The grid in which the tile's own cell is its bounds.
    pub(crate) fn fitted_to(header: &TileHeader, poly_count: usize) -> Self {
        let size = header.bmax - header.bmin;
        let [tile_width, tile_height] =
            [size.x, size.z].map(|size| if size > 0.0 { size } else { 1.0 });
        let back = |corner: f32, index: i32, size: f32| {
            (f64::from(corner) - f64::from(index) * f64::from(size)) as f32
        };
        Self {
            origin: [
                back(header.bmin.x, header.x, tile_width),
                header.bmin.y,
                back(header.bmin.z, header.z, tile_height),
            ],
            tile_width,
            tile_height,
            max_tiles: 1,
            max_polys_per_tile: poly_count.max(1) as i32,
        }
    }
}

/// Turns positions into cells.
#[derive(Clone, Copy)]
pub(crate) struct Grid {
    origin: [f64; 2],
    cells_per_unit: [f64; 2],
    /// How far, in cells, any tile's polygons stick out of its cell.
    overhang: f64,
}

impl Grid {
    pub(super) fn new(params: &NavMeshParams) -> Self {
        Self {
            origin: [params.origin[0], params.origin[2]].map(f64::from),
            cells_per_unit: [params.tile_width, params.tile_height]
                .map(|size| 1.0 / f64::from(size)),
            overhang: 0.0,
        }
    }

    #[inline]
    fn coordinates(&self, p: Vec3) -> [f64; 2] {
        [0, 1].map(|i| (f64::from([p.x, p.z][i]) - self.origin[i]) * self.cells_per_unit[i])
    }

    #[inline]
    pub(crate) fn cell(&self, p: Vec3) -> Cell {
        self.coordinates(p).map(floor)
    }

    /// The cells whose tiles can have polygons in `area`.
    #[inline]
    pub(crate) fn range(&self, area: &Bounds) -> CellRange {
        let margin = self.overhang + 1e-6;
        [
            self.coordinates(area.min).map(|v| floor(v - margin)),
            self.coordinates(area.max).map(|v| floor(v + margin)),
        ]
    }

    /// Widens ranges so that a tile which does not keep to its cell is still found.
    pub(super) fn admit(&mut self, cell: Cell, bounds: &Bounds) {
        self.overhang = self.overhang.max(self.overhang_of(cell, bounds));
    }

    /// How far, in cells, a tile sticks out of its cell.
    pub(super) fn overhang_of(&self, cell: Cell, bounds: &Bounds) -> f64 {
        let (low, high) = (self.coordinates(bounds.min), self.coordinates(bounds.max));
        let [x, z] = [0, 1].map(|axis| {
            let start = f64::from(cell[axis]);
            (start - low[axis]).max(high[axis] - start - 1.0)
        });
        x.max(z) * (1.0 + 1e-9)
    }
}

/// Saturates, and needs no library call.
#[inline]
fn floor(value: f64) -> i32 {
    let truncated = value as i32;
    truncated.saturating_sub(i32::from(f64::from(truncated) > value))
}
