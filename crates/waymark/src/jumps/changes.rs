//! Where the ground or the solids have changed since links were last generated.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use landmark_common::math::floor;

use super::bits;
use crate::bounds::Bounds;
use crate::{MeshTile, NavMesh, Poly};

/// Some boxes that cover all changes. Those that begin near each other are kept as one.
pub(super) struct ChangedPlaces {
    cell_size: f32,
    boxes: BTreeMap<[i32; 2], Bounds>,
}

impl ChangedPlaces {
    pub(super) fn new(cell_size: f32) -> Self {
        Self { cell_size, boxes: BTreeMap::new() }
    }

    pub(super) fn add(&mut self, bounds: Bounds) {
        let cell = [bounds.min.x, bounds.min.z].map(|at| floor(at / self.cell_size) as i32);
        self.boxes.entry(cell).and_modify(|all| *all = all.union(bounds)).or_insert(bounds);
    }

    /// Adds the polygons that only one of the two meshes has.
    pub(super) fn add_differences(&mut self, now: &NavMesh, earlier: &NavMesh) {
        for (mesh, other) in [(now, earlier), (earlier, now)] {
            for tile in other.tiles_gone_since(mesh) {
                let header = tile.header();
                match other.tile_at(header.x, header.z, header.layer) {
                    Some(twin) => self.add_polygons_missing_from(tile, twin),
                    None => self.add(tile.geometry().bounds),
                }
            }
        }
    }

    fn add_polygons_missing_from(&mut self, tile: &MeshTile, twin: &MeshTile) {
        let mut by_corners = BTreeMap::new();
        for poly in twin.polys() {
            by_corners.entry(corner_bits(poly)).or_insert(poly);
        }
        for poly in tile.polys() {
            let same = by_corners.get(&corner_bits(poly)).copied();
            if !same.is_some_and(|same| is_same_ground(poly, same)) {
                self.add(poly.outline().bounds_of_corners());
            }
        }
    }

    /// Each box, at all heights and grown sideways by `margin`.
    pub(super) fn grown(&self, margin: f32) -> impl Iterator<Item = Bounds> {
        let boxes = self.boxes.values().map(|bounds| bounds.at_all_heights());
        // A new level makes one box that holds all the others.
        let area = |bounds: &Bounds| (bounds.max.x - bounds.min.x) * (bounds.max.z - bounds.min.z);
        let largest = boxes.clone().max_by(|a, b| area(a).total_cmp(&area(b)));
        let others = boxes
            .filter(move |&bounds| largest.is_some_and(|largest| largest.union(bounds) != largest));
        largest.into_iter().chain(others).map(move |bounds| bounds.grown(margin))
    }

    pub(super) fn clear(&mut self) {
        self.boxes.clear();
    }
}

fn corner_bits(poly: Poly<'_>) -> Vec<[u32; 3]> {
    poly.corners().iter().copied().map(bits).collect()
}

/// Of two polygons with the same corners.
fn is_same_ground(a: Poly<'_>, b: Poly<'_>) -> bool {
    let is_cut_alike = |edge| a.blocked_by(edge).is_some() == b.blocked_by(edge).is_some();
    a.gates() == b.gates()
        && (0..a.outline().len()).all(is_cut_alike)
        && a.detail_triangles().eq(b.detail_triangles())
}
