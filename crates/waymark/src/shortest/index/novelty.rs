//! The ground and the connections that a mesh has gained since its index was built.
//!
//! The index says nothing true about a path over these. But such a path is at least as long as the
//! straight way by one of them, so it only matters for paths that pass near. `novel_links` narrows that down.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::goal_bounds::Bearings;
use super::novel_links::{Journey, NovelPiece, Prospects, Site};
use super::{SearchIndex, Sightings, Surveyor};
use crate::bounds::Bounds;
use crate::nav_mesh::{LiveConnection, World};
use crate::shortest::graph::LazyGraph;
use crate::{MeshTile, PolyRef, Vec3};

/// Each by its slot.
#[derive(Clone, Default)]
pub(in crate::shortest) struct Novelty {
    tiles: BTreeMap<u32, Bounds>,
    connections: BTreeMap<u32, Vec<NovelPiece>>,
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

    /// Whether a new index would know more.
    pub(in crate::shortest) fn outdates_index(&self) -> bool {
        !self.tiles.is_empty()
            || self.connections.values().flatten().any(|piece| !piece.was_foreseen)
    }

    fn add_tile(&mut self, tile: &MeshTile, index: &SearchIndex) {
        if index.find_tile(tile).is_none() {
            self.tiles.insert(tile.reference.slot(), tile.geometry().bounds);
        }
    }

    fn add_connection(&mut self, world: &World, live: &LiveConnection, index: &SearchIndex) {
        let usable = live.pieces().filter(|piece| !piece.links.is_empty());
        let new = usable.filter(|piece| index.rows_of_piece(world, piece).is_none());
        let new = Vec::from_iter(new.map(|piece| NovelPiece::of(world, piece, index)));
        if !new.is_empty() {
            self.connections.insert(live.reference.index() as u32, new);
        }
    }

    /// A lower bound on the length of any path between two points that crosses new ground. `scale` is the least
    /// cost factor of any connection, up to 1.
    pub(in crate::shortest) fn shortest_way_by_ground(
        &self,
        [start, goal]: [Vec3; 2],
        scale: f32,
    ) -> f64 {
        let way_by = |bounds| f64::from(scale) * (gap(bounds, start) + gap(bounds, goal));
        self.tiles.values().map(way_by).fold(f64::INFINITY, f64::min)
    }

    /// The same for one that takes a new connection.
    pub(in crate::shortest) fn shortest_way_by_link(&self, ends: [Vec3; 2], scale: f32) -> f64 {
        let ways = self.connections.values().flatten().map(|piece| piece.straight_way(ends, scale));
        ways.fold(f32::INFINITY, f32::min).into()
    }

    /// Lists the new connections by which a path between two points could be shorter than `horizon`. Returns a
    /// lower bound on the paths by the others.
    pub(in crate::shortest) fn find_prospects(
        &mut self,
        (index, mut graph, surveyor): (&SearchIndex, LazyGraph<'_>, &mut Surveyor),
        ends: [(Vec3, &Sightings); 2],
        horizon: f32,
        prospects: &mut Prospects,
    ) -> f64 {
        let world = graph.world;
        let site = |(point, in_sight)| Site::at(point, Bearings::new(&index.landmarks, in_sight));
        let scale = world.cheapest_connection_factor();
        let journey = Journey { index, ends: ends.map(site), scale, horizon };
        let bearings_of = |piece: PolyRef, end: usize, in_sight: &mut Sightings| {
            let (poly, point) = world.connection(piece)?.footings[end]?;
            let place = (index.uncut_polygon(world.poly(poly)?)?, point);
            in_sight.survey(
                (index, graph.reborrow()),
                surveyor,
                place,
                (PolyRef::NULL, point.into()),
            );
            Bearings::new(&index.landmarks, in_sight)
        };
        prospects.find(&journey, self.connections.values_mut().flatten(), bearings_of).into()
    }
}

/// It errs on the short side by more than rounding and the play between tiles.
fn gap(bounds: &Bounds, point: Vec3) -> f64 {
    let way = point.clamp(bounds.min, bounds.max) - point;
    (f64::from(way.with_y(0.0).length()) * (1.0 - 1e-6) - 0.05).max(0.0)
}
