//! The triangles of each sheet in, one mesh out that shows no trace of the seams between them.

use alloc::vec::Vec;

use glam::IVec2;

use super::mesh::{Beyond, Mesh, Vertex, next};
use crate::exact::ground::Ground;
use crate::exact::sheets::Seam;
use crate::exact::space::to_cells;

/// The ends of a seam's two sides are one vertex if they are no more units apart than this.
const WELD: f64 = 4.0;

pub(super) fn join(sheets: Vec<Mesh>, seams: &[Seam], ground: Ground) -> Mesh {
    let mut mesh = Mesh::default();
    for sheet in sheets {
        let first = mesh.edges.len() as u32;
        mesh.max_areas.extend(sheet.max_areas);
        mesh.edges.extend(sheet.edges.into_iter().map(|mut edge| {
            if let Beyond::Twin(twin) = &mut edge.beyond {
                *twin += first;
            }
            edge
        }));
    }
    if seams.is_empty() {
        return mesh;
    }
    cut_to_match(&mut mesh, seams, ground);
    let mut welded = Vec::new();
    for on_seam in sides(&mesh, seams).chunk_by(|a, b| a.seam == b.seam) {
        for left in on_seam.iter().filter(|side| side.is_left) {
            let faces = |right: &&Side| {
                !right.is_left
                    && mesh.twin(right.edge).is_none()
                    && (0..2).all(|end| (left.extent[end] - right.extent[end]).abs() <= WELD)
            };
            if let Some(right) = on_seam.iter().find(faces) {
                mesh.make_twins(left.edge, right.edge);
                welded.extend([left.edge, next(left.edge)]);
            }
        }
    }
    welded.iter().for_each(|&edge| mesh.set_vertex(edge, mesh.edges[edge].origin));
    for edge in mesh.edges.iter_mut().filter(|edge| matches!(edge.beyond, Beyond::Seam(_))) {
        edge.beyond = Beyond::Wall;
    }
    mesh.make_delaunay();
    // Every other vertex is on the border, so an inner one is the corner of a seam.
    for _ in 0..3 {
        let met = (0..mesh.edges.len()).filter(|&edge| remove_if_inner(&mut mesh, edge)).count();
        if met == 0 {
            break;
        }
    }
    mesh
}

/// An edge on a seam.
struct Side {
    seam: u32,
    edge: usize,
    is_left: bool,
    /// How far along the seam it starts and ends, in units.
    extent: [f64; 2],
}

fn along(seam: &Seam, point: IVec2) -> f64 {
    (point - seam.from).as_dvec2().dot((seam.to - seam.from).as_dvec2().normalize())
}

/// Sorted by seam.
fn sides(mesh: &Mesh, seams: &[Seam]) -> Vec<Side> {
    let side = |edge: usize| {
        let Beyond::Seam(seam) = mesh.edges[edge].beyond else { return None };
        let [from, to] =
            [mesh.start(edge), mesh.end(edge)].map(|at| along(&seams[seam as usize], at));
        Some(Side { seam, edge, is_left: from < to, extent: [from.min(to), from.max(to)] })
    };
    let mut sides: Vec<_> = (0..mesh.edges.len()).filter_map(side).collect();
    sides.sort_by_key(|side| side.seam);
    sides
}

/// Two sheets nearly always agree on where walls cut their seam. Where they do not, each side gets a
/// vertex opposite those of the other.
fn cut_to_match(mesh: &mut Mesh, seams: &[Seam], ground: Ground) {
    loop {
        // A split moves another edge of its triangle, so each triangle is split once a round.
        let (mut split, sides) = (Vec::new(), sides(mesh, seams));
        for on_seam in sides.chunk_by(|a, b| a.seam == b.seam) {
            for &Side { edge, is_left, extent: [low, high], .. } in on_seam {
                if split.contains(&(edge / 3)) {
                    continue;
                }
                let others = on_seam.iter().filter(|other| other.is_left != is_left);
                let opposite = others.flat_map(|other| {
                    let ends = [mesh.start(other.edge), mesh.end(other.edge)];
                    let is_in_place = !split.contains(&(other.edge / 3));
                    ends.into_iter().filter(move |_| is_in_place)
                });
                let is_within = |&at: &IVec2| {
                    let along = along(&seams[on_seam[0].seam as usize], at);
                    low + WELD < along && along < high - WELD && mesh.can_split(edge, at)
                };
                if let Some(at) = { opposite }.find(is_within) {
                    let foothold = ground.walk(mesh.edges[edge].origin.foothold, to_cells(at));
                    mesh.split(edge, Vertex::new(at, foothold));
                    split.push(edge / 3);
                }
            }
        }
        if split.is_empty() {
            return;
        }
    }
}

/// Returns whether the vertex at the start of `edge` was an inner one.
fn remove_if_inner(mesh: &mut Mesh, edge: usize) -> bool {
    if mesh.twin(edge).is_none() || mesh.twin(mesh.first_spoke(edge)).is_none() {
        return false;
    }
    let way_out = mesh.spokes(edge).find(|&spoke| mesh.can_collapse(spoke, mesh.end(spoke)));
    if let Some(spoke) = way_out {
        let kept = mesh.collapse(spoke, mesh.edges[next(spoke)].origin);
        mesh.make_delaunay_around(kept);
    }
    true
}
