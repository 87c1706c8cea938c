//! Triangles in, convex polygons out, by taking away the longest edges first (Hertel and Mehlhorn, 1983).
//!
//! A polygon must be convex as it is stored, so its corners are tested in world units too.

use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::Range;

use glam::{DVec2, IVec2};

use super::mesh::{Beyond, Mesh, Vertex, area2, next, previous};
use crate::Neighbor;
use crate::exact::space::{Space, to_cells};

/// The sine of the least turn at a corner. The vertex that divides a long wall must not pass for one.
const LEAST_TURN: f64 = 1e-3;

const NONE: u32 = u32::MAX;

/// Convex polygons that run counter-clockwise.
#[derive(Default)]
pub(in crate::exact) struct Polygons {
    pub(in crate::exact) vertices: Vec<Vertex>,
    /// For each polygon, its range of `corners` and `neighbors`.
    pub(in crate::exact) rings: Vec<Range<usize>>,
    pub(in crate::exact) corners: Vec<u32>,
    /// What lies across the edge from each corner to the next.
    pub(in crate::exact) neighbors: Vec<Neighbor>,
    /// For each triangle of the mesh, the polygon that it is part of.
    pub(in crate::exact) of_triangle: Vec<u32>,
}

/// One half-edge of the mesh, as part of a polygon.
#[derive(Clone, Copy)]
struct Link {
    next: usize,
    previous: usize,
    /// Where it starts, as stored.
    start: DVec2,
    is_removed: bool,
}

/// One triangle, in a union-find forest. The other fields hold only at a root.
#[derive(Clone, Copy)]
struct Group {
    parent: usize,
    corners: usize,
    area: f64,
    max_area: f32,
}

fn stored(space: &Space, at: IVec2) -> DVec2 {
    let world = space.world(to_cells(at).extend(0.0));
    DVec2::new(world.x.into(), world.z.into())
}

fn turns_left([a, b, c]: [DVec2; 3], least_sine: f64) -> bool {
    let (arriving, leaving) = (b - a, c - b);
    let turn = arriving.perp_dot(leaving);
    let is_gentle = turn * turn
        <= least_sine * least_sine * arriving.length_squared() * leaving.length_squared();
    turn > 0.0 && !(is_gentle && arriving.dot(leaving) > 0.0)
}

/// Far from the origin, rounding can flatten a thin triangle. A flip nearly always mends that.
fn mend_flat_triangles(mesh: &mut Mesh, space: &Space) {
    let is_sound = |corners: [IVec2; 3]| turns_left(corners.map(|at| stored(space, at)), 0.0);
    for first in (0..mesh.edges.len()).step_by(3) {
        if mesh.is_gone(first) || is_sound([0, 1, 2].map(|side| mesh.start(first + side))) {
            continue;
        }
        let mends =
            |&edge: &usize| mesh.flipped(edge).is_some_and(|both| both.into_iter().all(is_sound));
        if let Some(edge) = (first..first + 3).find(mends) {
            mesh.flip(edge);
            continue;
        }
        // One that lies along the tile's side hands that on.
        let mut sides = mesh.edges[first..first + 3].iter().map(|edge| edge.beyond);
        let beyond =
            sides.find(|beyond| matches!(beyond, Beyond::Portal(_))).unwrap_or(Beyond::Wall);
        for twin in [0, 1, 2].map(|side| mesh.twin(first + side)).into_iter().flatten() {
            mesh.edges[twin].beyond = beyond;
        }
        mesh.remove_triangle(first / 3);
    }
}

pub(in crate::exact) fn merge(mesh: &mut Mesh, space: &Space, max_corners: usize) -> Polygons {
    mend_flat_triangles(mesh, space);
    let (mesh, edges) = (&*mesh, 0..mesh.edges.len());
    let link = |edge: usize| Link {
        next: next(edge),
        previous: previous(edge),
        start: stored(space, mesh.start(edge)),
        is_removed: mesh.is_gone(edge),
    };
    let group =
        |(parent, &max_area)| Group { parent, corners: 3, area: mesh.area(3 * parent), max_area };
    let mut links: Vec<_> = edges.clone().map(link).collect();
    let mut groups: Vec<_> = mesh.max_areas.iter().enumerate().map(group).collect();

    let inner = edges.filter_map(|edge| Some((edge, mesh.twin(edge).filter(|&twin| twin > edge)?)));
    let mut inner: Vec<_> =
        inner.map(|(edge, twin)| (Reverse(mesh.length_squared(edge)), edge, twin)).collect();
    inner.sort_unstable();
    for (_, edge, twin) in inner {
        let [ours, theirs] = [edge, twin].map(|side| root(&groups, side / 3));
        let joined = Group {
            parent: ours,
            corners: groups[ours].corners + groups[theirs].corners - 2,
            area: groups[ours].area + groups[theirs].area,
            max_area: groups[ours].max_area.min(groups[theirs].max_area),
        };
        let joints = [[edge, twin], [twin, edge]]
            .map(|[one, other]| [links[one].previous, links[other].next]);
        let is_convex = |&[arriving, leaving]: &[usize; 2]| {
            let corners = [arriving, leaving, links[leaving].next];
            let [a, b, c] = corners.map(|at| mesh.start(at));
            area2(a, b, c) > 0 && turns_left(corners.map(|at| links[at].start), LEAST_TURN)
        };
        if ours != theirs
            && joined.corners <= max_corners
            && joined.area <= joined.max_area.into()
            && joints.iter().all(is_convex)
        {
            for [arriving, leaving] in joints {
                (links[arriving].next, links[leaving].previous) = (leaving, arriving);
            }
            (links[edge].is_removed, links[twin].is_removed) = (true, true);
            (groups[ours], groups[theirs].parent) = (joined, ours);
        }
    }
    number(mesh, &links, &groups)
}

fn root(groups: &[Group], mut triangle: usize) -> usize {
    while groups[triangle].parent != triangle {
        triangle = groups[triangle].parent;
    }
    triangle
}

/// Numbers the polygons and their vertices.
fn number(mesh: &Mesh, links: &[Link], groups: &[Group]) -> Polygons {
    let mut polygons = Polygons { of_triangle: vec![NONE; groups.len()], ..Polygons::default() };
    let (mut vertex_of, mut sides) = (vec![NONE; links.len()], Vec::new());
    for first in (0..links.len()).filter(|&edge| !links[edge].is_removed) {
        let number = &mut polygons.of_triangle[root(groups, first / 3)];
        if *number == NONE {
            *number = polygons.rings.len() as u32;
            let start = sides.len();
            let following = |&edge: &usize| Some(links[edge].next).filter(|&edge| edge != first);
            sides.extend(core::iter::successors(Some(first), following));
            polygons.rings.push(start..sides.len());
        }
    }
    for triangle in 0..groups.len() {
        polygons.of_triangle[triangle] = polygons.of_triangle[root(groups, triangle)];
    }
    for edge in sides {
        if vertex_of[edge] == NONE {
            mesh.spokes(edge).for_each(|spoke| vertex_of[spoke] = polygons.vertices.len() as u32);
            polygons.vertices.push(mesh.edges[edge].origin);
        }
        polygons.corners.push(vertex_of[edge]);
        polygons.neighbors.push(match mesh.edges[edge].beyond {
            Beyond::Twin(twin) => Neighbor::Polygon(polygons.of_triangle[twin as usize / 3] as u16),
            Beyond::Portal(direction) => Neighbor::Portal(direction),
            _ => Neighbor::Wall,
        });
    }
    polygons
}
