//! Gives up a little ground along the walls for far fewer corners, but never a passage.
//!
//! One operation does it all: an edge `b c` of the border shrinks to a point `x`.
//!
//! ```text
//!   a - - - - - c = x         a ------ b - - x        the ground is on the left of a, b, c, d
//!     \       /                          \   :
//!         b                       wall      c
//!        wall                               |
//!                                           d
//!   a hollow is cut off         a corner is mitred
//! ```

use glam::{DVec2, IVec2};

use super::MAX_OUTWARD_DRIFT;
use super::mesh::{Beyond, Drift, Mesh, Vertex, area2, next};
use crate::exact::convex::distance_to_segment;
use crate::exact::ground::Ground;
use crate::exact::space::{UNITS_PER_CELL, to_cells};

/// The cosine of the sharpest corner that a mitre may make. A little over a right angle.
const COS_SHARPEST_MITRE: f64 = -0.2;

/// How much may be given up in one round, in units.
#[derive(Clone, Copy)]
struct Allowance {
    wall: f64,
    mitre: f64,
}

struct Collapse {
    edge: usize,
    vertex: Vertex,
    /// Those of the edges before and after the vertex, where they change.
    drifts: [Option<Drift>; 2],
}

pub(super) fn simplify_walls(mesh: &mut Mesh, ground: Ground) {
    let [wall, mitre, passage] =
        [ground.rules.wall_error, ground.rules.mitre_error, ground.rules.passage]
            .map(|cells| cells * f64::from(UNITS_PER_CELL));
    // Cheap changes go first, so that they do not use up what a costly one needs.
    let rounds = [(0.1, 0.1 * wall), (0.4, 0.4 * wall), (1.0, wall), (1.0, mitre), (1.0, mitre)];
    for (share, mitre) in rounds {
        let allowance = Allowance { wall: share * wall, mitre };
        for mut edge in 0..mesh.edges.len() {
            while matches!(mesh.edges[edge].beyond, Beyond::Wall | Beyond::Portal(_)) {
                let around = [mesh.border_before(edge), edge, mesh.border_after(edge)];
                let is_possible = |change: &Collapse| {
                    mesh.can_collapse(change.edge, change.vertex.at)
                        && !narrows(mesh, change, passage)
                };
                let change = (without_corner(mesh, around, allowance).find(is_possible))
                    .or_else(|| mitred(mesh, around, allowance, ground).filter(is_possible));
                let Some(change) = change else { break };
                edge = apply(mesh, &change);
            }
        }
    }
}

/// Returns an edge near the change.
fn apply(mesh: &mut Mesh, change: &Collapse) -> usize {
    let spoke = mesh.collapse(change.edge, change.vertex);
    let after = mesh.first_spoke(spoke);
    for (edge, drift) in [mesh.border_before(after), after].into_iter().zip(change.drifts) {
        mesh.edges[edge].drift = drift.unwrap_or(mesh.edges[edge].drift);
    }
    mesh.make_delaunay_around(after);
    after
}

/// The two ways to drop the corner between the first two edges.
fn without_corner(
    mesh: &Mesh,
    [before, edge, _]: [usize; 3],
    allowance: Allowance,
) -> impl Iterator<Item = Collapse> {
    let ([first, second], [a, b, c]) = (
        [before, edge].map(|at| &mesh.edges[at]),
        [mesh.start(before), mesh.start(edge), mesh.end(edge)],
    );
    // Most corners stand far out of the line between their neighbours, which takes no root to tell.
    let (area, chord) = (area2(a, b, c) as f64, (c - a).as_dvec2().length_squared());
    let most = allowance.wall + f64::from(MAX_OUTWARD_DRIFT);
    let is_far = area * area > most * most * chord;
    let distance = if is_far {
        f32::MAX
    } else {
        distance_to_segment(b.as_dvec2(), [a.as_dvec2(), c.as_dvec2()]) as f32
    };
    let is_hollow = area > 0.0;
    let drift = Drift {
        inwards: first.drift.inwards.max(second.drift.inwards)
            + if is_hollow { distance } else { 0.0 },
        outwards: first.drift.outwards.max(second.drift.outwards)
            + if is_hollow { 0.0 } else { distance },
    };
    let is_allowed = first.beyond == second.beyond
        && (f64::from(drift.inwards) <= allowance.wall || distance <= 1.0)
        && drift.outwards <= MAX_OUTWARD_DRIFT;
    let ways = is_allowed.then(|| {
        [
            Collapse { edge, vertex: mesh.edges[next(edge)].origin, drifts: [Some(drift), None] },
            Collapse { edge: before, vertex: first.origin, drifts: [None, Some(drift)] },
        ]
    });
    ways.into_iter().flatten()
}

/// Lets the walls before and after an edge meet, if they do so over the ground.
fn mitred(
    mesh: &Mesh,
    edges: [usize; 3],
    allowance: Allowance,
    ground: Ground,
) -> Option<Collapse> {
    let [before, edge, after] = edges;
    let [a, b, c, d] = [mesh.start(before), mesh.start(edge), mesh.start(after), mesh.end(after)]
        .map(|at| at.as_dvec2());
    let (arriving, along, leaving) = (b - a, c - b, d - c);
    let share = along.perp_dot(leaving) / arriving.perp_dot(leaving);
    let x = b + arriving * share;
    let is_sound = edges.iter().all(|&edge| mesh.edges[edge].beyond == Beyond::Wall)
        && share > -1.0
        && (d - x).dot(leaving) > 0.0
        && along.perp_dot(x - b) > 0.0;
    if !is_sound {
        return None;
    }
    let drift = mesh.edges[edge].drift;
    let moved_before = f64::from(mesh.edges[edge].origin.mitre.max(mesh.edges[after].origin.mitre));
    let (moved, limit) = match [arriving.perp_dot(along) < 0.0, along.perp_dot(leaving) < 0.0] {
        [true, true] => {
            // A long edge is a wall of its own, and not part of a rounded corner.
            let is_corner = along.length() <= 2.0 * allowance.mitre;
            let is_blunt = arriving.normalize().dot(leaving.normalize()) >= COS_SHARPEST_MITRE;
            let limit = if is_corner && is_blunt { allowance.mitre } else { allowance.wall };
            (distance_to_segment(x, [b, c]), limit)
        }
        [true, false] => (distance_to_segment(c, [b, x]), allowance.wall),
        _ => (distance_to_segment(b, [x, c]), allowance.wall),
    };
    (moved + moved_before + f64::from(drift.inwards) <= limit).then(|| {
        let at = (x + DVec2::splat(0.5).copysign(x)).as_ivec2();
        let foothold = ground.walk(mesh.edges[edge].origin.foothold, to_cells(at));
        let vertex = Vertex { at, foothold, mitre: (moved + moved_before) as f32 };
        Collapse { edge, vertex, drifts: [None; 2] }
    })
}

/// Whether the change would bring a wall nearer to the one opposite, and nearer than `passage`. In a
/// Delaunay mesh the nearest wall is among the triangles that touch the edge.
fn narrows(mesh: &Mesh, &Collapse { edge, vertex, .. }: &Collapse, passage: f64) -> bool {
    let (before, after) = (mesh.border_before(edge), mesh.border_after(edge));
    let [a, b, c, d, x] =
        [mesh.start(before), mesh.start(edge), mesh.start(after), mesh.end(after), vertex.at]
            .map(|at: IVec2| at.as_dvec2());
    let is_worse = |new: f64, old: &dyn Fn() -> f64| new < passage && new < old() - 2.0;
    mesh.spokes(edge).chain(mesh.spokes(after)).any(|spoke| {
        let opposite @ [from, to] = [mesh.end(spoke), mesh.apex(spoke)].map(|at| at.as_dvec2());
        let to_walls = |walls: &[[DVec2; 2]]| {
            walls.iter().map(|&wall| distance_to_segment(from, wall)).fold(f64::MAX, f64::min)
        };
        let is_facing_wall = mesh.edges[next(spoke)].beyond == Beyond::Wall
            && ![from, to].iter().any(|end| [a, b, c, d].contains(end));
        let to_opposite = |point: DVec2| distance_to_segment(point, opposite);
        is_worse(to_walls(&[[a, x], [x, d]]), &|| to_walls(&[[a, b], [b, c], [c, d]]))
            || (is_facing_wall && is_worse(to_opposite(x), &|| to_opposite(b).min(to_opposite(c))))
    })
}
