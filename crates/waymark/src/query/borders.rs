//! A point and a radius in, the stretches of the mesh's border around it out, each a wall or a drop.
//!
//! A flood finds the polygons, and what their portals leave of their edges is the border. One edge can run
//! past a wall and then a ledge, so it is judged in pieces, and pieces that are alike are joined again.

use alloc::vec::Vec;

use super::walls::ByDistance;
use crate::nav_mesh::World;
use crate::search::Flood;
use crate::tile::SEAM_TOLERANCE;
use crate::{
    Border, IntoVec3, Link, NavMesh, NavMeshQuery, Poly, PolyFilter, PolyRef, Result, Solids, Vec3,
    check, plan,
};

/// An edge is judged in pieces as long as the agent's radius, but in no more than these.
const MAX_PIECES: f32 = 256.0;

/// Two drops are alike if their heights differ by less than this share of the first.
const HEIGHT_TOLERANCE: f32 = 0.1;

/// A straight stretch of the mesh's border, which is the agent's radius inside the real edge.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct BorderEdge {
    /// Where it starts.
    pub start: Vec3,
    /// Where it ends.
    pub end: Vec3,
    /// The horizontal unit normal that points out of the mesh.
    pub outward: Vec3,
    /// What lies beyond it. A drop's height holds to about a tenth along the stretch.
    pub border: Border,
}

impl NavMeshQuery<'_> {
    /// The border within `radius` of `center` in plan view, the nearest stretch first. It is that of the
    /// ground which can be walked to from `start_ref` without leaving the circle, so another storey's is left
    /// out. Ground that the filter refuses is behind a wall. [`NavMesh::border_at`] tells walls from drops.
    pub fn find_borders(
        &mut self,
        start_ref: PolyRef,
        center: impl IntoVec3,
        radius: f32,
        filter: &impl PolyFilter,
        solids: Option<&dyn Solids>,
    ) -> Result<Vec<BorderEdge>> {
        let (mesh, center) = (&*self.mesh, check::position("center", center.into_vec3())?);
        let (world, radius) = (&*mesh.0, check::non_negative("radius", radius)?);
        let start = world.argument("start_ref", start_ref)?;
        let (mut flood, mut edges) =
            (Flood::new(world, &mut self.nodes, start, center), Vec::new());
        while let Some(current @ (_, poly)) = flood.pop() {
            for ends in closed_stretches(world, poly, filter) {
                if let Some(shares) = plan::segment_in_circle(ends, center, radius) {
                    judge_in_pieces((mesh, poly), (ends, shares), solids, &mut edges)?;
                }
            }
            let in_reach = |link: &Link, left, right| {
                link.edge().is_some() && plan::to_segment(center, left, right).0 <= radius * radius
            };
            flood.spread(current, &ByDistance(filter), in_reach)?;
        }
        let distance = |edge: &BorderEdge| plan::to_segment(center, edge.start, edge.end).0;
        edges.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        Ok(edges)
    }
}

/// The parts of a ground polygon's outline that lead to no polygon which the filter admits.
fn closed_stretches(world: &World, poly: Poly<'_>, filter: &impl PolyFilter) -> Vec<[Vec3; 2]> {
    let mut stretches = Vec::new();
    for edge in (0..poly.outline().len()).filter(|_| poly.tile().is_some()) {
        let is_open = |link: &Link| filter.admits(link.info());
        world.closed_parts(poly, edge, is_open, |ends| stretches.push(ends));
    }
    stretches
}

impl World {
    /// Visits the parts of an edge that have no open link.
    ///
    /// It goes by the exact portals, since links round their ends and would leave slivers of wall on seams.
    pub(crate) fn closed_parts(
        &self,
        poly: Poly<'_>,
        edge: usize,
        is_open: impl Fn(&Link) -> bool,
        mut visit: impl FnMut([Vec3; 2]),
    ) {
        let (start, end) = poly.outline().edge(edge);
        let portals = poly.links().iter().filter(|link| link.edge() == Some(edge) && is_open(link));
        let portals = portals.filter_map(|link| self.exact_portal(poly, link));
        let mut openings: Vec<_> = portals
            .map(|(left, right)| [left, right].map(|at| plan::to_segment(at, start, end).1))
            .collect();
        openings.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let least = if openings.is_empty() { 0.0 } else { SEAM_TOLERANCE.max(plan::slack(start)) };
        let mut covered = 0.0_f32;
        for &[opens, closes] in openings.iter().chain(&[[1.0; 2]]) {
            let ends = [covered, opens].map(|share| plan::lerp(start, end, share));
            if opens > covered && plan::distance_squared(ends[0], ends[1]) > least * least {
                visit(ends);
            }
            covered = covered.max(closes);
        }
    }
}

/// Adds the part of a stretch between two shares of its length.
fn judge_in_pieces(
    (mesh, poly): (&NavMesh, Poly<'_>),
    ([start, end], [first, last]): ([Vec3; 2], [f32; 2]),
    solids: Option<&dyn Solids>,
    edges: &mut Vec<BorderEdge>,
) -> Result<()> {
    let outward = -plan::inward_normal(start, end);
    let Some(agent) = poly.tile().map(|tile| tile.header()).filter(|_| outward != Vec3::ZERO)
    else {
        return Ok(());
    };
    let length = (end - start).with_y(0.0).length() * (last - first);
    let piece_length = agent.walkable_radius.max(agent.cell_size()).max(plan::slack(start));
    let pieces = libm::ceilf(length / piece_length).clamp(1.0, MAX_PIECES);
    let point = |piece: f32| plan::lerp(start, end, first + (last - first) * piece / pieces);
    let earlier = edges.len();
    for piece in (0..pieces as u16).map(f32::from) {
        let border = mesh.border_at(poly.reference(), point(piece + 0.5), outward, solids)?;
        let [start, end] = [piece, piece + 1.0].map(|at| poly.on_surface(point(at)));
        match edges[earlier..].last_mut().filter(|edge| are_alike(edge.border, border)) {
            Some(edge) => edge.end = end,
            None => edges.push(BorderEdge { start, end, outward, border }),
        }
    }
    Ok(())
}

fn are_alike(first: Border, other: Border) -> bool {
    match (first, other) {
        (Border::Drop { height: Some(first) }, Border::Drop { height: Some(other) }) => {
            (first - other).abs() <= HEIGHT_TOLERANCE * first
        }
        _ => first == other,
    }
}
