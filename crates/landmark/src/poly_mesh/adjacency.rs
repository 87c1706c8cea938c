//! Polygons in, what lies across each of their edges out.
//!
//! Two polygons that share an edge run along it in opposite directions. So each edge from a lower
//! vertex to a higher one is listed at its first vertex, and the edges the other way look it up.

use alloc::vec::Vec;

use super::{Neighbor, Poly, PolyMesh};
use crate::Direction;

const END: u32 = u32::MAX;

/// One edge of one polygon.
#[derive(Clone, Copy)]
struct HalfEdge {
    poly: u16,
    side: u8,
    from: u16,
    to: u16,
}

/// A half-edge from a lower vertex to a higher one.
struct Rising {
    edge: HalfEdge,
    twin: Option<HalfEdge>,
    /// The one before it from the same vertex.
    older: u32,
}

pub(super) fn link(mesh: &mut PolyMesh) {
    let mut newest = alloc::vec![END; mesh.vertices.len()];
    let mut rising = Vec::with_capacity(3 * mesh.polys.len());
    half_edges(&mesh.polys).filter(|edge| edge.from < edge.to).for_each(|edge| {
        let older = core::mem::replace(&mut newest[usize::from(edge.from)], rising.len() as u32);
        rising.push(Rising { edge, twin: None, older });
    });
    half_edges(&mesh.polys).filter(|edge| edge.from > edge.to).for_each(|falling| {
        let mut next = newest[usize::from(falling.to)];
        while let Some(Rising { edge, twin, older }) = rising.get_mut(next as usize) {
            if edge.to == falling.from && twin.is_none() {
                // A polygon is not its own neighbour.
                *twin = Some(falling).filter(|twin| twin.poly != edge.poly);
                break;
            }
            next = *older;
        }
    });
    for Rising { edge, twin, .. } in rising {
        let Some(twin) = twin else { continue };
        for (own, other) in [(edge, twin), (twin, edge)] {
            mesh.polys[usize::from(own.poly)].neighbors[usize::from(own.side)] =
                Neighbor::Polygon(other.poly);
        }
    }
}

fn half_edges(polys: &[Poly]) -> impl Iterator<Item = HalfEdge> {
    (0..).zip(polys).flat_map(|(poly, shape)| {
        (0..).zip(shape.edges()).map(move |(side, (from, to))| HalfEdge { poly, side, from, to })
    })
}

/// Walls that lie on a side of the tile become portals.
pub(super) fn mark_portals(PolyMesh { frame, vertices, polys, .. }: &mut PolyMesh) {
    let lies_on = |vertex: u16, direction: Direction| {
        let [x, _, z] = vertices[usize::from(vertex)].map(usize::from);
        match direction {
            Direction::NegX => x == 0,
            Direction::PosZ => z == frame.height,
            Direction::PosX => x == frame.width,
            Direction::NegZ => z == 0,
        }
    };
    for poly in polys {
        let shape = *poly;
        for (neighbor, (from, to)) in poly.neighbors.iter_mut().zip(shape.edges()) {
            let has_edge = |&side: &Direction| lies_on(from, side) && lies_on(to, side);
            if *neighbor == Neighbor::Wall
                && let Some(side) = Direction::ALL.into_iter().find(has_edge)
            {
                *neighbor = Neighbor::Portal(side);
            }
        }
    }
}
