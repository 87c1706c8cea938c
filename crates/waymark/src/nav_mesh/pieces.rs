//! A connection in, its pieces on the ground that the mesh has now out.
//!
//! A *piece* is a run of lanes that have the same polygon at their starts, and the same at their ends. It is
//! one node of the search graph, so no search can change from one piece's start to another's end. A
//! connection between two points is its own only piece.
//!
//! ```text
//!   |      A      |   B   |
//!   o=======+=====+=======o
//!   |   1   |  2  |   3   |      three pieces
//!   o=======+=====+=======o
//!   |   C   |      D      |
//! ```
//!
//! The first piece has the connection's handle and holds the others. Their handles follow from where they
//! begin, so an edit at one end of a long link leaves the handles at its other end as they are.

use alloc::vec::Vec;

use super::World;
use super::connections::{Footing, LiveConnection};
use super::stretches::overlap;
use crate::lanes::Lanes;
use crate::poly_ref::MAX_PIECES;
use crate::tile::{Outline, Side};
use crate::{Link, OffMeshConnection, PolyRef, Vec3};

/// A narrower piece comes of rounding, where both edges pass into other polygons at once.
const LEAST_WIDTH: f32 = 0.01;

impl LiveConnection {
    /// Itself, and the further pieces if it is the first.
    #[inline]
    pub(crate) fn pieces(&self) -> impl Iterator<Item = &Self> + Clone {
        core::iter::once(self).chain(&self.further)
    }

    /// The piece with this handle, if it is this one or one of the further ones.
    #[inline]
    pub(super) fn piece(&self, reference: PolyRef) -> Option<&Self> {
        if self.reference == reference {
            return Some(self);
        }
        let number = |piece: &Self| piece.reference.piece_number();
        let at = self.further.binary_search_by_key(&reference.piece_number(), number).ok()?;
        self.further.get(at).filter(|piece| piece.reference == reference)
    }

    /// Whether both have the same pieces on the same ground.
    pub(crate) fn stands_like(&self, other: &Self) -> bool {
        let stance = |piece: &Self| (piece.reference, piece.footings, piece.lanes);
        self.pieces().map(stance).eq(other.pieces().map(stance))
    }

    pub(super) fn has_inner_piece(&self) -> bool {
        self.pieces().any(|piece| piece.ends_within_one_polygon().is_some())
    }

    /// Its lanes for somebody who comes from its start (0) or its end (1), if it is wide and has ground.
    #[inline]
    pub(crate) fn lanes_from(&self, end: usize) -> Option<Lanes> {
        self.lanes.map(|lanes| if end == 0 { lanes } else { lanes.reversed() })
    }

    /// Where the lane at `share` of this piece starts and ends, on the ground.
    pub(crate) fn lane_on_ground(&self, world: &World, share: f32) -> [Vec3; 2] {
        let Some(lanes) = &self.lanes else { return self.outline.edge(0).into() };
        let ends = lanes.at(share);
        [0, 1].map(|end| {
            let poly = self.footings[end].and_then(|(poly, _)| world.poly(poly));
            poly.map_or(ends[end], |poly| poly.on_ground(ends[end]))
        })
    }

    /// The shares of the lanes that stand for this piece in a search: `density` of them in the distance that
    /// points snap.
    pub(crate) fn sample_lanes(
        &self,
        world: &World,
        density: f32,
    ) -> impl Iterator<Item = f32> + use<> {
        self.lanes.unwrap_or_default().samples(self.snap_distance(world) / density)
    }

    fn snap_distance(&self, world: &World) -> f32 {
        let tile = self.footings[0].and_then(|(poly, _)| world.tile(poly.tile()));
        tile.map_or(1.0, |tile| tile.header().snap_reach().sideways)
    }

    /// The same connection, standing on the ground that the world has now. Its pieces have no nodes yet.
    pub(super) fn grounded(&self, world: &World) -> Self {
        let ends = [self.connection.start, self.connection.end];
        if !self.connection.is_wide() {
            let footings = ends.map(|end| world.footing(end, self.connection.radius));
            return self.standing_on(world, footings, None);
        }
        let mut pieces = self.find_pieces(world).into_iter();
        let first = pieces.next().unwrap_or_else(|| self.standing_on(world, [None; 2], None));
        Self { reference: self.reference, further: pieces.collect(), ..first }
    }

    fn find_pieces(&self, world: &World) -> Vec<Self> {
        let [starts, ends] = [0, 1].map(|end| world.stretches_of(&self.connection, end));
        let width = self.connection.spans[0].length().max(self.connection.spans[1].length());
        let least = (LEAST_WIDTH / width).clamp(2.0 / MAX_PIECES as f32, 0.25);
        let (mut starts, mut ends, mut pieces) = (&starts[..], &ends[..], Vec::new());
        while let ([start, later_starts @ ..], [end, later_ends @ ..]) = (starts, ends) {
            let shared = overlap(start.shares, end.shares);
            if let Some(shares) = shared.filter(|[first, last]| last - first >= least) {
                let [entry, exit] = [start, end].map(|one| shares.map(|at| one.point_at(at)));
                let lanes = Lanes { entry, exit };
                let middle = lanes.at(0.5);
                let footings = [(start.poly, middle[0]), (end.poly, middle[1])]
                    .map(|(poly, point)| Some((poly, world.poly(poly)?.on_ground(point))));
                let number = 1 + (shares[0] * (MAX_PIECES - 2) as f32) as u32;
                let reference = self.reference.with_piece_number(number);
                pieces.push(Self { reference, ..self.standing_on(world, footings, Some(lanes)) });
            }
            if start.shares[1] <= end.shares[1] {
                starts = later_starts;
            } else {
                ends = later_ends;
            }
        }
        pieces
    }

    fn standing_on(&self, world: &World, footings: [Footing; 2], lanes: Option<Lanes>) -> Self {
        let given = [self.connection.start, self.connection.end];
        let ends = [0, 1].map(|end| footings[end].map_or(given[end], |(_, point)| point));
        let (outline, (links, further)) = (Outline::of_segment(ends), Default::default());
        let mut piece = Self { footings, lanes, outline, links, further, ..*self };
        if let Some([start, end]) = piece.ground(world) {
            let side = Side::between(start.tile.header().cell(), end.tile.header().cell());
            piece.links = [(end, side), (start, None)]
                .map(|(end, side)| Link::at_point(end.point, side, end.tile.target(end.polygon)))
                .into();
        }
        piece
    }

    /// Connections between points that stand for a wide one, each in the middle of its part of a piece.
    pub(crate) fn as_point_links(&self, world: &World) -> Vec<Self> {
        let mut links = Vec::new();
        for (piece, lanes) in self.pieces().filter_map(|piece| Some((piece, piece.lanes?))) {
            for share in lanes.middles(piece.snap_distance(world)) {
                let ends @ [start, end] = piece.lane_on_ground(world, share);
                let footings =
                    [0, 1].map(|at| piece.footings[at].map(|(poly, _)| (poly, ends[at])));
                let connection =
                    OffMeshConnection { start, end, spans: [Vec3::ZERO; 2], ..piece.connection };
                links.push(Self { connection, ..piece.standing_on(world, footings, None) });
            }
        }
        links
    }

    /// Gives the pieces the node numbers from `first` on.
    pub(super) fn number_nodes(&mut self, first: u32) {
        self.node = first;
        self.further.iter_mut().zip(first + 1..).for_each(|(piece, node)| piece.node = node);
    }
}

impl World {
    /// Every piece of every connection.
    pub(crate) fn connection_pieces(&self) -> impl Iterator<Item = &LiveConnection> + Clone {
        self.connections.iter().flat_map(LiveConnection::pieces)
    }

    /// The pieces of the connections in some slots.
    pub(crate) fn pieces_in(&self, slots: Vec<u32>) -> impl Iterator<Item = &LiveConnection> {
        let connections = slots.into_iter().filter_map(|slot| self.connections.get(slot));
        connections.flat_map(LiveConnection::pieces)
    }
}
