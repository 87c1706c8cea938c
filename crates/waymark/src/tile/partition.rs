//! Shares out more flat polygons than one tile holds among the tiles of a grid.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::{Across, Polygon, Side, TileData, TileHeader, TileParts, bv_tree, faces};
use crate::bounds::Bounds;
use crate::{NavMeshParams, Result, Vec3};

/// Square tiles, of which the first starts at `origin`.
#[derive(Clone, Copy)]
pub(crate) struct SquareGrid {
    pub(crate) origin: Vec3,
    pub(crate) side: f32,
}

impl SquareGrid {
    pub(crate) fn params(self) -> NavMeshParams {
        let (origin, side) = (self.origin.to_array(), self.side);
        NavMeshParams { origin, tile_width: side, tile_height: side, ..NavMeshParams::default() }
    }

    /// The tile that holds a point, which must not lie before the origin.
    pub(crate) fn cell(self, point: Vec3) -> [i32; 2] {
        [0, 2].map(|axis| ((point[axis] - self.origin[axis]) / self.side) as i32)
    }

    /// The lowest corner of a tile.
    pub(crate) fn corner(self, [x, z]: [i32; 2]) -> Vec3 {
        self.origin + Vec3::new(x as f32, 0.0, z as f32) * self.side
    }

    /// The tiles of polygons that cross no line of the grid. Joins between two tiles become portals.
    pub(crate) fn share_out(self, all: &TileParts) -> Result<Vec<TileData>> {
        let middle =
            |polygon: &Polygon| all.corners(polygon).sum::<Vec3>() / f32::from(polygon.len);
        let cells: Vec<_> = all.polygons.iter().map(|polygon| self.cell(middle(polygon))).collect();
        let (mut members, mut new_index) = (BTreeMap::<_, Vec<usize>>::new(), Vec::new());
        for (polygon, &[x, z]) in cells.iter().enumerate() {
            let members = members.entry([z, x]).or_default();
            new_index.push(members.len() as u32);
            members.push(polygon);
        }
        let tile = |([z, x], members): ([i32; 2], Vec<usize>)| {
            let mut used = Vec::from_iter(
                members.iter().flat_map(|&old| all.polygons[old].vertices().iter().copied()),
            );
            used.sort_unstable();
            used.dedup();
            let renumbered = |&old: &usize| {
                let mut polygon = all.polygons[old];
                for corner in 0..usize::from(polygon.len) {
                    let vertex = polygon.vertices[corner];
                    polygon.vertices[corner] = used.partition_point(|&other| other < vertex) as u32;
                    if let Across::Polygon(other) = polygon.across[corner] {
                        let side = Side::between([x, z], cells[other as usize]);
                        polygon.across[corner] =
                            side.map_or(Across::Polygon(new_index[other as usize]), Across::Border);
                    }
                }
                polygon
            };
            let bounds = Bounds { min: self.corner([x, z]), max: self.corner([x + 1, z + 1]) };
            let vertices = used.iter().map(|&vertex| all.vertices[vertex as usize]).collect();
            let header = TileHeader { x, z, ..faces::header(bounds) };
            flat_tile(faces::flat_parts(header, vertices, members.iter().map(renumbered).collect()))
        };
        members.into_iter().map(tile).collect()
    }
}

/// The tile of polygons that have no height samples.
pub(crate) fn flat_tile(mut parts: TileParts) -> Result<TileData> {
    let bounds: Vec<_> =
        parts.polygons.iter().map(|polygon| Bounds::of(parts.corners(polygon))).collect();
    parts.bv_nodes = bv_tree::build(&parts.header, &bounds);
    parts.validate().map(TileData::from)
}
