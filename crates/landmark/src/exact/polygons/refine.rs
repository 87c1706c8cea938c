//! Drops the islands and portals that are too small, and divides the walls and triangles that are too large.

use alloc::vec;
use alloc::vec::Vec;

use super::mesh::{Beyond, Mesh, Vertex};
use crate::exact::ground::Ground;
use crate::exact::space::{UNITS_PER_CELL, to_cells};

/// An island that reaches the tile's side stays, since only the joined tiles can measure it.
pub(super) fn drop_small_islands(mesh: &mut Mesh, min_area: f64) {
    let (mut is_seen, mut island) = (vec![false; mesh.edges.len() / 3], Vec::new());
    for first in 0..is_seen.len() {
        if mesh.is_gone(3 * first) || core::mem::replace(&mut is_seen[first], true) {
            continue;
        }
        island.clear();
        island.push(first);
        let (mut area, mut done) = (0.0, 0);
        while let Some(&triangle) = island.get(done) {
            (area, done) = (area + mesh.area(3 * triangle), done + 1);
            for edge in &mesh.edges[3 * triangle..][..3] {
                match edge.beyond {
                    Beyond::Portal(_) => area = f64::INFINITY,
                    Beyond::Twin(twin)
                        if !core::mem::replace(&mut is_seen[twin as usize / 3], true) =>
                    {
                        island.push(twin as usize / 3);
                    }
                    _ => (),
                }
            }
        }
        if area < min_area {
            island.iter().for_each(|&triangle| mesh.remove_triangle(triangle));
        }
    }
}

/// Long thin polygons mislead a search that measures between the middles of edges.
pub(super) fn split_long_walls(mesh: &mut Mesh, max_length: f64, ground: Ground) {
    split_while(mesh, ground, |mesh, edge| {
        mesh.edges[edge].beyond == Beyond::Wall
            && mesh.length_squared(edge) as f64 > max_length * max_length
    });
}

/// Detour joins no tiles along less than 0.02 of the world's units, and must find the routes that we do.
/// Such a portal is a scrap beside a tile's corner, or a gap that the agent only just fits.
pub(super) fn close_short_portals(mesh: &mut Mesh, ground: Ground) {
    let least = ground.space.length(0.021).min(0.1) * f64::from(UNITS_PER_CELL);
    for edge in 0..mesh.edges.len() {
        if matches!(mesh.edges[edge].beyond, Beyond::Portal(_))
            && (mesh.length_squared(edge) as f64) < least * least
        {
            mesh.edges[edge].beyond = Beyond::Wall;
        }
    }
}

/// Halves triangles across their longest edge until none is larger than its own limit.
pub(in crate::exact) fn split_large_triangles(mesh: &mut Mesh, ground: Ground) {
    split_while(mesh, ground, |mesh, edge| {
        let mut sides = (0..3).map(|side| edge / 3 * 3 + side);
        !mesh.is_gone(edge)
            && mesh.area(edge) > mesh.max_areas[edge / 3].into()
            && sides.all(|side| mesh.length_squared(side) <= mesh.length_squared(edge))
    });
}

fn split_while(mesh: &mut Mesh, ground: Ground, is_due: impl Fn(&Mesh, usize) -> bool) {
    loop {
        let count = mesh.edges.len();
        for edge in 0..count {
            let at = (mesh.start(edge) + mesh.end(edge)) / 2;
            if is_due(mesh, edge) && mesh.can_split(edge, at) {
                let foothold = ground.walk(mesh.edges[edge].origin.foothold, to_cells(at));
                let rest = mesh.split(edge, Vertex::new(at, foothold));
                mesh.make_delaunay_around(rest);
            }
        }
        if mesh.edges.len() == count {
            return;
        }
    }
}
