//! The pieces of connections that an index knows, found by where they stand.
//!
//! Handles would not do. A cut divides a wide connection into other pieces, and one that is removed for an
//! obstacle comes back under another handle.

use alloc::vec::Vec;

use crate::nav_mesh::{LiveConnection, World};
use crate::shortest::graph::LANE_DENSITY;
use crate::{OffMeshConnection, Vec3, plan};

/// A piece, as far as the length of a path depends on it.
#[derive(Clone, Copy)]
pub(super) struct IndexedPiece {
    /// The start and the end of its first lane, and then of its last.
    corners: [Vec3; 4],
    /// How many lanes stand for it.
    lanes: usize,
    cost: f32,
    pub is_two_way: bool,
    /// Of the start and the end of its first lane. Those of its other lanes follow them.
    pub rows: [u32; 2],
}

/// Sorted by the x of their first corners.
#[derive(Default)]
pub(super) struct IndexedPieces(Vec<IndexedPiece>);

impl IndexedPiece {
    /// It has no rows yet.
    pub(super) fn of(world: &World, live: &LiveConnection) -> Self {
        let [[a, b], [c, d]] = [0.0, 1.0].map(|share| live.lane_on_ground(world, share));
        Self {
            corners: [a, b, c, d],
            lanes: live.sample_lanes(world, LANE_DENSITY).count(),
            cost: live.connection.cost,
            is_two_way: live.connection.bidirectional,
            rows: [0; 2],
        }
    }

    /// Whether the other stands in the same place, and offers no more.
    pub(super) fn covers(&self, other: &Self) -> bool {
        let is_in_place = |(ours, theirs): (&Vec3, &Vec3)| ours.distance(*theirs) <= play(*theirs);
        self.lanes == other.lanes
            && self.cost <= other.cost
            && (self.is_two_way || !other.is_two_way)
            && self.corners.iter().zip(&other.corners).all(is_in_place)
    }

    /// A connection of just its lanes, which stay where they are.
    pub(super) fn as_connection(&self) -> OffMeshConnection {
        let [a, b, c, d] = self.corners;
        OffMeshConnection {
            spans: [c - a, d - b],
            id: OffMeshConnection::GENERATED,
            cost: self.cost,
            bidirectional: self.is_two_way,
            ..OffMeshConnection::new(a.midpoint(c), b.midpoint(d))
        }
    }
}

impl IndexedPieces {
    pub(super) fn new(mut pieces: Vec<IndexedPiece>) -> Self {
        pieces.sort_by(|a, b| a.corners[0].x.total_cmp(&b.corners[0].x));
        Self(pieces)
    }

    pub(super) fn find(&self, piece: &IndexedPiece) -> Option<&IndexedPiece> {
        let (x, play) = (piece.corners[0].x, play(piece.corners[0]));
        let rest = &self.0[self.0.partition_point(|known| known.corners[0].x < x - play)..];
        let mut near = rest.iter().take_while(|known| known.corners[0].x <= x + play);
        near.find(|known| known.covers(piece))
    }

    /// In bytes.
    pub(super) fn memory(&self) -> usize {
        size_of_val(&*self.0)
    }
}

/// How far rounding can move a point.
fn play(point: Vec3) -> f32 {
    4.0 * plan::slack(point)
}
