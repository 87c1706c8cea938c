//! A tile's polygons in, the edges that lie on its border out, sorted into sides by counting.
//!
//! An edge repeats all that joining two tiles usually needs, so that the polygons of a neighbour,
//! which are rarely in cache, need not be read.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Deref;

use super::{Across, Outline, Polygon, Side, TileParts, seam};
use crate::Vec3;

const SIDES: usize = 8;

/// A polygon's edge on the tile's border.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct BorderEdge {
    pub side: Side,
    pub polygon: u32,
    pub edge: u8,
    pub start: Vec3,
    pub end: Vec3,
    /// The lowest and the highest coordinate along the border.
    pub extent: [f32; 2],
    /// The lowest and the highest point of the surface along it.
    pub heights: [f32; 2],
}

/// Derefs to all edges, sorted by side, then polygon, then edge.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Border {
    edges: Vec<BorderEdge>,
    /// Where each side's edges start, and where the last one's end. A valid tile has few enough.
    starts: [u16; SIDES + 1],
}

impl Border {
    pub(super) fn of(parts: &TileParts, outlines: &[Outline]) -> Self {
        let (polygons, mut starts) = (&parts.polygons, [0; SIDES + 1]);
        for polygon in polygons {
            border_edges(polygon).for_each(|(_, side)| starts[usize::from(side.0) + 1] += 1);
        }
        (0..SIDES).for_each(|side| starts[side + 1] += starts[side]);

        let (mut edges, mut next) = (vec![BorderEdge::BLANK; starts[SIDES].into()], starts);
        for ((polygon, outline), index) in polygons.iter().zip(outlines).zip(0..) {
            for (edge, side) in border_edges(polygon) {
                let (start, end) = outline.edge(edge);
                let (from, to) = (side.split(start).1, side.split(end).1);
                let samples = parts.detail_meshes[index as usize].vertices(&parts.detail_vertices);
                let place = &mut next[usize::from(side.0)];
                edges[usize::from(*place)] = BorderEdge {
                    side,
                    polygon: index,
                    edge: edge as u8,
                    start,
                    end,
                    extent: if from < to { [from, to] } else { [to, from] },
                    heights: seam::heights_along([start, end], side, samples),
                };
                *place += 1;
            }
        }
        Self { edges, starts }
    }

    #[inline]
    pub(crate) fn on(&self, side: Side) -> &[BorderEdge] {
        let side = usize::from(side.0) % SIDES;
        &self.edges[self.starts[side].into()..self.starts[side + 1].into()]
    }
}

impl Deref for Border {
    type Target = [BorderEdge];

    #[inline]
    fn deref(&self) -> &[BorderEdge] {
        &self.edges
    }
}

#[inline]
fn border_edges(polygon: &Polygon) -> impl Iterator<Item = (usize, Side)> {
    let edges = polygon.edges_where(|across| matches!(across, Across::Border(_)));
    edges.filter_map(|edge| match polygon.across[edge] {
        Across::Border(side) => Some((edge, side)),
        _ => None,
    })
}

impl BorderEdge {
    const BLANK: Self = Self {
        side: Side::POS_X,
        polygon: 0,
        edge: 0,
        start: Vec3::ZERO,
        end: Vec3::ZERO,
        extent: [0.0; 2],
        heights: [0.0; 2],
    };

    /// The part of its extent that it shares with `other`; backwards if there is none.
    #[inline]
    pub(crate) fn overlap(&self, other: &Self) -> [f32; 2] {
        let ([from, to], [other_from, other_to]) = (self.extent, other.extent);
        [
            if from > other_from { from } else { other_from },
            if to < other_to { to } else { other_to },
        ]
    }

    /// Its coordinate across the border.
    #[inline]
    pub(super) fn plane(&self) -> f32 {
        self.side.split(self.start).0
    }

    /// The coordinate along the border and the height of its two ends, in ascending order.
    pub(super) fn ends(&self) -> [(f32, f32); 2] {
        let seen = |end: Vec3| (self.side.split(end).1, end.y);
        let (a, b) = (seen(self.start), seen(self.end));
        if a.0 < b.0 { [a, b] } else { [b, a] }
    }
}
