//! Removes the vertices that only mark where two regions meet a tile's border, so that the
//! polygons of neighbouring tiles line up. The polygons round each are taken out, and the hole
//! is filled again.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::build::Filler;
use super::{Poly, PolyMesh};
use crate::plan::twice_area;

/// An edge of the hole, with the region and area of the polygon that it belonged to.
#[derive(Clone, Copy)]
struct HoleEdge {
    from: u16,
    to: u16,
    region: u16,
    area: u8,
}

/// A corner of the hole, with the region and area of the edge that brought it.
#[derive(Clone, Copy)]
struct HoleCorner {
    vertex: u16,
    region: u16,
    area: u8,
}

impl HoleEdge {
    fn corner(self, vertex: u16) -> HoleCorner {
        HoleCorner { vertex, region: self.region, area: self.area }
    }
}

/// Removes those of `vertices` that can go. The mesh gets no more than `room` polygons.
pub(super) fn remove_all(
    filler: &mut Filler,
    mesh: &mut PolyMesh,
    mut vertices: Vec<u16>,
    room: usize,
) {
    vertices.sort_unstable();
    vertices.dedup();
    vertices.retain(|&vertex| {
        if !can_remove(&mesh.polys, vertex) {
            return false;
        }
        let (taken, edges) = take_polygons(&mut mesh.polys, vertex);
        // Recast goes on with whatever filling it gets, even one with gaps or overlaps.
        let filled =
            fill(filler, mesh, &chain(edges), &taken) || mesh.frame.quirks.keeps_unsound_polygons();
        let polys = if filled { &filler.polys } else { &taken };
        mesh.polys.extend(polys.iter().take(room.saturating_sub(mesh.polys.len())));
        filled
    });
    if !vertices.is_empty() {
        renumber_without(mesh, &vertices);
    }
}

/// Drops `vertices`, which are sorted and unused, from the mesh's list.
fn renumber_without(mesh: &mut PolyMesh, vertices: &[u16]) {
    for corner in mesh.polys.iter_mut().flat_map(Poly::corners_mut) {
        *corner -= vertices.partition_point(|removed| removed < corner) as u16;
    }
    let mut indices = 0..;
    mesh.vertices
        .retain(|_| indices.next().is_some_and(|index| vertices.binary_search(&index).is_err()));
}

/// Enough must be left for a polygon, and the polygons round the vertex must form one fan.
fn can_remove(polys: &[Poly], vertex: u16) -> bool {
    let (mut edges_left, mut spokes) = (0, Vec::new());
    for poly in polys.iter().filter(|poly| poly.corners().contains(&vertex)) {
        edges_left +=
            poly.corners().iter().filter(|&&corner| corner != vertex).count() as isize - 1;
        let at_vertex = poly.edges().filter(|&(from, to)| from == vertex || to == vertex);
        spokes.extend(at_vertex.map(|(from, to)| if from == vertex { to } else { from }));
    }
    spokes.sort_unstable();
    edges_left > 2 && spokes.chunk_by(|a, b| a == b).filter(|same| same.len() == 1).count() <= 2
}

/// Takes out the polygons round `vertex`. Returns them, and the edges of the hole.
fn take_polygons(polys: &mut Vec<Poly>, vertex: u16) -> (Vec<Poly>, Vec<HoleEdge>) {
    let (mut taken, mut edges, mut index) = (Vec::new(), Vec::new(), 0);
    while let Some(poly) = polys.get(index) {
        if poly.corners().contains(&vertex) {
            let away = crate::outline::edges(poly.corners())
                .filter(|&(from, to)| from != vertex && to != vertex);
            edges.extend(away.map(|(from, to)| HoleEdge {
                from,
                to,
                region: poly.region,
                area: poly.area,
            }));
            taken.push(polys.swap_remove(index));
        } else {
            index += 1;
        }
    }
    (taken, edges)
}

/// The hole's corners in order.
fn chain(mut edges: Vec<HoleEdge>) -> VecDeque<HoleCorner> {
    let mut hole: VecDeque<HoleCorner> =
        edges.first().map(|&edge| edge.corner(edge.from)).into_iter().collect();
    loop {
        let (before, mut index) = (edges.len(), 0);
        while let Some(&edge) = edges.get(index) {
            if hole[0].vertex == edge.to {
                hole.push_front(edge.corner(edge.from));
            } else if hole[hole.len() - 1].vertex == edge.from {
                hole.push_back(edge.corner(edge.to));
            } else {
                index += 1;
                continue;
            }
            edges.swap_remove(index);
        }
        if edges.len() == before {
            return hole;
        }
    }
}

/// Leaves the polygons that fill `hole` in `filler`. Returns whether they cover what `taken` did.
fn fill(filler: &mut Filler, mesh: &PolyMesh, hole: &VecDeque<HoleCorner>, taken: &[Poly]) -> bool {
    filler
        .triangulator
        .triangulate(hole.iter().map(|corner| mesh.point(corner.vertex)), mesh.frame.quirks);
    filler.polys.clear();
    filler.polys.extend(filler.triangulator.triangles().iter().map(|corners| {
        let [a, b, c] = corners.map(|corner| hole[corner]);
        let region = if a.region == b.region && b.region == c.region { a.region } else { 0 };
        Poly::new([a.vertex, b.vertex, c.vertex], region, a.area)
    }));
    let area = |polys: &[Poly]| {
        twice_area(
            polys.iter().flat_map(Poly::edges).map(|(from, to)| [mesh.point(from), mesh.point(to)]),
        )
    };
    let sound = filler.polys.iter().all(|triangle| mesh.faces_up(triangle))
        && area(&filler.polys) == area(taken);
    filler.merger.merge(&mut filler.polys, mesh);
    sound
}
