//! Finds what lies across each edge of each polygon.

use alloc::vec::Vec;

use super::{Neighbor, PolyMesh};
use crate::Direction;

const END: u32 = u32::MAX;

/// An edge from a lower vertex to a higher one that waits for its twin.
struct Rising {
    to: u16,
    poly: u16,
    side: u8,
    twin: (u16, u8),
    /// The one before it from the same vertex.
    older: u32,
}

pub(super) fn link(mesh: &mut PolyMesh) {
    let (mut newest, mut rising) =
        (alloc::vec![END; mesh.vertices.len()], Vec::with_capacity(3 * mesh.polys.len()));
    let all_edges = || {
        let polys = (0..).zip(&mesh.polys);
        polys.flat_map(|(index, poly)| {
            (0..).zip(poly.edges()).map(move |(side, edge)| (index, side, edge))
        })
    };
    all_edges().filter(|&(_, _, (from, to))| from < to).for_each(|(poly, side, (from, to))| {
        let older = core::mem::replace(&mut newest[usize::from(from)], rising.len() as u32);
        rising.push(Rising { to, poly, side, twin: (poly, 0), older });
    });
    all_edges().filter(|&(_, _, (from, to))| from > to).for_each(|(poly, side, (from, to))| {
        let mut next = newest[usize::from(to)];
        while let Some(edge) = rising.get_mut(next as usize) {
            if edge.to == from && edge.twin.0 == edge.poly {
                edge.twin = (poly, side);
                break;
            }
            next = edge.older;
        }
    });
    for Rising { poly, side, twin: (other, other_side), .. } in
        rising.into_iter().filter(|edge| edge.twin.0 != edge.poly)
    {
        mesh.polys[usize::from(poly)].neighbors[usize::from(side)] = Neighbor::Polygon(other);
        mesh.polys[usize::from(other)].neighbors[usize::from(other_side)] = Neighbor::Polygon(poly);
    }
}

/// Walls that lie on a side of the tile become portals.
pub(super) fn mark_portals(mesh: &mut PolyMesh) {
    let (width, height) = (mesh.frame.width as i32, mesh.frame.height as i32);
    let sides = [
        (Direction::NegX, 0, 0),
        (Direction::PosZ, 1, height),
        (Direction::PosX, 0, width),
        (Direction::NegZ, 1, 0),
    ];
    for index in 0..mesh.polys.len() {
        let poly = mesh.polys[index];
        for (edge, (from, to)) in
            poly.edges().enumerate().filter(|&(edge, _)| poly.neighbors[edge] == Neighbor::Wall)
        {
            let (from, to) = (mesh.point(from), mesh.point(to));
            if let Some(&(direction, ..)) =
                sides.iter().find(|&&(_, axis, at)| from[axis] == at && to[axis] == at)
            {
                mesh.polys[index].neighbors[edge] = Neighbor::Portal(direction);
            }
        }
    }
}
