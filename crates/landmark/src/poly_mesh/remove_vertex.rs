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
struct Rim {
    from: u16,
    to: u16,
    region: u16,
    area: u8,
}

/// Removes those of `vertices` that can go. The mesh gets no more than `room` polygons.
pub(super) fn remove_all(
    tools: &mut Filler,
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
        let (taken, rims) = take_polygons(&mut mesh.polys, vertex);
        // Recast goes on with whatever filling it gets, even one with gaps or overlaps.
        let filled =
            fill(tools, mesh, &chain(rims), &taken) || mesh.frame.quirks.keeps_unsound_polygons();
        let polys = if filled { &tools.polys } else { &taken };
        mesh.polys.extend(polys.iter().take(room.saturating_sub(mesh.polys.len())));
        filled
    });
    if !vertices.is_empty() {
        for corner in mesh.polys.iter_mut().flat_map(Poly::corners_mut) {
            *corner -= vertices.partition_point(|removed| removed < corner) as u16;
        }
        let mut indices = 0..;
        mesh.vertices.retain(|_| {
            indices.next().is_some_and(|index| vertices.binary_search(&index).is_err())
        });
    }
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

fn take_polygons(polys: &mut Vec<Poly>, vertex: u16) -> (Vec<Poly>, Vec<Rim>) {
    let (mut taken, mut rims, mut index) = (Vec::new(), Vec::new(), 0);
    while let Some(poly) = polys.get(index) {
        if poly.corners().contains(&vertex) {
            let away = crate::outline::edges(poly.corners())
                .filter(|&(from, to)| from != vertex && to != vertex);
            rims.extend(away.map(|(from, to)| Rim {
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
    (taken, rims)
}

/// The hole's corners in order, each with the edge that brought it.
fn chain(mut rims: Vec<Rim>) -> VecDeque<(u16, Rim)> {
    let mut hole: VecDeque<(u16, Rim)> =
        rims.first().map(|&rim| (rim.from, rim)).into_iter().collect();
    loop {
        let (before, mut index) = (rims.len(), 0);
        while let Some(&rim) = rims.get(index) {
            if hole[0].0 == rim.to {
                hole.push_front((rim.from, rim));
            } else if hole[hole.len() - 1].0 == rim.from {
                hole.push_back((rim.to, rim));
            } else {
                index += 1;
                continue;
            }
            rims.swap_remove(index);
        }
        if rims.len() == before {
            return hole;
        }
    }
}

/// Leaves the polygons that fill `hole` in `tools`. Returns whether they cover what `taken` did.
fn fill(tools: &mut Filler, mesh: &PolyMesh, hole: &VecDeque<(u16, Rim)>, taken: &[Poly]) -> bool {
    tools
        .triangulator
        .triangulate(hole.iter().map(|&(vertex, _)| mesh.point(vertex)), mesh.frame.quirks);
    tools.polys.clear();
    tools.polys.extend(tools.triangulator.triangles().iter().map(|corners| {
        let [a, b, c] = corners.map(|corner| hole[corner].1);
        let region = if a.region == b.region && b.region == c.region { a.region } else { 0 };
        Poly::new(corners.map(|corner| hole[corner].0), region, a.area)
    }));
    let area = |polys: &[Poly]| {
        twice_area(
            polys.iter().flat_map(Poly::edges).map(|(from, to)| [mesh.point(from), mesh.point(to)]),
        )
    };
    let sound = tools.polys.iter().all(|triangle| mesh.faces_up(triangle))
        && area(&tools.polys) == area(taken);
    tools.merger.merge(&mut tools.polys, mesh);
    sound
}
