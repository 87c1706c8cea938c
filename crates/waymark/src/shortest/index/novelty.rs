//! The ground and the connections that a mesh has gained since its index was built.
//!
//! The index says nothing true about a path over these. But such a path is at least as long as the
//! straight way by one of them, so it only matters for paths that pass near.

use alloc::collections::BTreeMap;

use super::SearchIndex;
use crate::bounds::Bounds;
use crate::nav_mesh::{LiveConnection, World};
use crate::{MeshTile, Poly, Vec3};

/// Each by its slot: a box that any path which uses it touches.
#[derive(Clone, Default)]
pub(in crate::shortest) struct Novelty {
    tiles: BTreeMap<u32, Bounds>,
    connections: BTreeMap<u32, Bounds>,
}

impl Novelty {
    pub(in crate::shortest) fn of(world: &World, index: &SearchIndex) -> Self {
        let mut novelty = Self::default();
        world.tiles.iter().for_each(|tile| novelty.add_tile(tile, index));
        world.connections.iter().for_each(|live| novelty.add_connection(world, live, index));
        novelty
    }

    /// Goes from describing `old` to describing `new`.
    pub(in crate::shortest) fn follow(&mut self, old: &World, new: &World, index: &SearchIndex) {
        for [before, after] in old.tiles.differences(&new.tiles) {
            before.and_then(|tile| self.tiles.remove(&tile.reference.slot()));
            after.inspect(|tile| self.add_tile(tile, index));
        }
        for [before, after] in old.connections.differences(&new.connections) {
            before.and_then(|live| self.connections.remove(&(live.reference.index() as u32)));
            after.inspect(|live| self.add_connection(new, live, index));
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.tiles.is_empty() && self.connections.is_empty()
    }

    fn add_tile(&mut self, tile: &MeshTile, index: &SearchIndex) {
        if index.find_tile(tile).is_none() {
            self.tiles.insert(tile.reference.slot(), tile.geometry().bounds);
        }
    }

    fn add_connection(&mut self, world: &World, live: &LiveConnection, index: &SearchIndex) {
        let usable = live.pieces().filter(|piece| !piece.links.is_empty());
        let new = usable.filter(|piece| index.rows_of_piece(world, piece).is_none());
        let starts = new.map(|piece| Poly::off_mesh(piece).bounds_of_end(0));
        if let Some(bounds) = starts.reduce(Bounds::union) {
            self.connections.insert(live.reference.index() as u32, bounds);
        }
    }

    /// A lower bound on the length of any path between two points that uses something new. `scale` is the least
    /// cost factor of any connection, up to 1.
    pub(in crate::shortest) fn shortest_way_by(&self, start: Vec3, goal: Vec3, scale: f32) -> f64 {
        let all = self.tiles.values().chain(self.connections.values());
        all.map(|bounds| f64::from(scale) * (gap(bounds, start) + gap(bounds, goal)))
            .fold(f64::INFINITY, f64::min)
    }
}

/// It errs on the short side by more than rounding and the play between tiles.
fn gap(bounds: &Bounds, point: Vec3) -> f64 {
    let way = point.clamp(bounds.min, bounds.max) - point;
    (f64::from(way.with_y(0.0).length()) * (1.0 - 1e-6) - 0.05).max(0.0)
}
