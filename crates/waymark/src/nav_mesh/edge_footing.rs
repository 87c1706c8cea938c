//! One edge of a wide link in, the stretches of it that have ground out.
//!
//! Where the edge lies on the mesh, it is used just there. Where it lies beside the mesh, as on the real
//! ledge, its points move at right angles onto a wall that runs along it. An obstacle leaves a notch in that
//! wall, whose sides are steep and whose back is further off than the rest, and no point moves into that.
//!
//! ```text
//!                  +-------+
//!   ground         | notch |
//!   ---------------+       +-------------     the mesh's wall
//!     ^   ^   ^                ^   ^   ^
//!   o-----------------------------------o     the edge
//! ```

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::World;
use super::stretches::{Stretch, drop_notches, nearest_of, overlap, where_not_negative};
use crate::bounds::Bounds;
use crate::tile::{Across, Tolerance};
use crate::{OffMeshConnection, Poly, Vec3, plan};

/// A point this near to a polygon is on it.
const ON_BORDER: f32 = 0.03;

/// A wall runs along the edge if it leaves it by no more than this for each unit of length.
const MAX_SLANT: f32 = 0.5;

/// A wall may be this many cells further off than the nearest, or than the one that it carries on from.
const MAX_SETBACK: f32 = 0.5;

/// An edge in its own frame.
struct Edge {
    ends: [Vec3; 2],
    /// A level unit vector.
    direction: Vec3,
    /// In plan view.
    length: f32,
    on_border: f32,
}

impl World {
    /// The stretches of a connection's start (0) or end (1), in order and without overlaps.
    pub(super) fn stretches_of(&self, connection: &OffMeshConnection, end: usize) -> Vec<Stretch> {
        let ends = [0.0, 1.0].map(|share| connection.lane(share)[end]);
        let (direction, length) = (ends[1] - ends[0]).with_y(0.0).normalize_and_length();
        let on_border = ON_BORDER + plan::slack(ends[0]).max(plan::slack(ends[1]));
        if length <= on_border {
            let footing = self.footing(ends[0].midpoint(ends[1]), connection.radius);
            let (shares, gaps, setback, to_ledge) = ([0.0, 1.0], [0.0; 2], 0.0, 0.0);
            let whole =
                |(poly, at)| Stretch { poly, shares, points: [at; 2], gaps, setback, to_ledge };
            return footing.map(whole).into_iter().collect();
        }
        let edge = Edge { ends, direction, length, on_border };
        // Most edges lie on the mesh from end to end, which a narrow search shows.
        let on_mesh = self.stretches_within(&edge, None);
        let covered: f32 = on_mesh.iter().map(|one| one.shares[1] - one.shares[0]).sum();
        let is_whole = (1.0 - covered) * length <= on_border
            && on_mesh.iter().all(|one| one.least_gap() <= on_border);
        // A generated link was checked just where it is, and nowhere else.
        if is_whole || connection.id == OffMeshConnection::GENERATED {
            return on_mesh;
        }
        self.stretches_within(&edge, Some(connection.radius))
    }

    /// Without a `radius`, only where the edge lies on the mesh.
    fn stretches_within(&self, edge: &Edge, radius: Option<f32>) -> Vec<Stretch> {
        let widest = self.snap_reach.get().unwrap_or_default().sideways;
        let margin = radius.map_or(0.0, |radius| radius.max(widest)) + edge.on_border;
        let (bounds, mut found) = (Bounds::of(edge.ends), Vec::new());
        let _ = self.tiles_within::<()>(&bounds.grown(margin), |tile| {
            let mut reach = tile.header().link_reach();
            reach.sideways = radius.map_or(0.0, |radius| radius.max(reach.sideways));
            reach.sideways = reach.sideways.max(edge.on_border);
            let margin = Vec3::new(reach.sideways, reach.vertical, reach.sideways);
            let area = Bounds { min: bounds.min - margin, max: bounds.max + margin };
            tile.geometry().tree.touching(&area, &mut |polygon| {
                edge.find_stretches(Poly::ground(tile, polygon), reach, &mut found);
                ControlFlow::Continue(())
            })
        });
        let mut stretches = nearest_of(found);
        drop_notches(&mut stretches);
        stretches.dedup_by(|next, last| edge.join(last, next));
        stretches
    }
}

impl Edge {
    fn point_at(&self, share: f32) -> Vec3 {
        plan::lerp(self.ends[0], self.ends[1], share)
    }

    /// Adds the stretch that lies on a polygon, and those that can move onto its rim.
    fn find_stretches(&self, poly: Poly<'_>, reach: Tolerance, found: &mut Vec<Stretch>) {
        let corners = poly.corners();
        let mut inside = Some([0.0, 1.0]);
        for (index, &from) in corners.iter().enumerate() {
            let to = corners[(index + 1) % corners.len()];
            let depths = self.ends.map(|end| plan::turn(from, to, end));
            inside = inside.and_then(|shares| overlap(shares, where_not_negative(depths)?));
            if depths[0] < 0.0 || depths[1] < 0.0 {
                found.extend(self.beside(poly, (index, [from, to]), reach));
            }
        }
        let on_poly = |shares: [f32; 2]| (shares, shares.map(|share| self.point_at(share)));
        found.extend(inside.and_then(|shares| self.stretch(poly, on_poly(shares), reach)));
    }

    /// The stretch that moves onto one side of a polygon.
    fn beside(
        &self,
        poly: Poly<'_>,
        (index, side): (usize, [Vec3; 2]),
        reach: Tolerance,
    ) -> Option<Stretch> {
        let along = side.map(|corner| plan::dot(self.direction, corner - self.ends[0]));
        // The polygon is to the right of its side, so this is positive where the edge is outside.
        let sign = 1_f32.copysign(along[1] - along[0]);
        let aside = side.map(|corner| sign * plan::cross(self.direction, corner - self.ends[0]));
        if (aside[1] - aside[0]).abs() >= MAX_SLANT * (along[1] - along[0]).abs() {
            return None;
        }
        // A new tile has no links yet, so its own record says which sides are walls.
        let across = poly.tile()?.geometry().polygons[poly.reference().index()].across[index];
        let may_move = !matches!(across, Across::Polygon(_)) && poly.blocked_by(index).is_none();
        let limit = if may_move { reach.sideways } else { self.on_border };
        let conditions =
            [along, along.map(|at| self.length - at), aside, aside.map(|gap| limit - gap)];
        let mut part = conditions
            .into_iter()
            .try_fold([0.0, 1.0], |part, values| overlap(part, where_not_negative(values)?))?;
        if sign < 0.0 {
            part.reverse();
        }
        let shares = part.map(|at| (along[0] + (along[1] - along[0]) * at) / self.length);
        let points = part.map(|at| plan::lerp(side[0], side[1], at));
        self.stretch(poly, (shares.map(|share| share.clamp(0.0, 1.0)), points), reach)
    }

    /// Puts two points onto a polygon's surface, and keeps what is within reach above or below.
    fn stretch(
        &self,
        poly: Poly<'_>,
        (shares, points): ([f32; 2], [Vec3; 2]),
        reach: Tolerance,
    ) -> Option<Stretch> {
        let (header, points) = (poly.tile()?.header(), points.map(|at| poly.on_ground(at)));
        let offsets = [0, 1].map(|end| points[end] - self.point_at(shares[end]));
        let gaps = offsets.map(|way| way.with_y((way.y.abs() - header.walkable_climb).max(0.0)));
        let (poly, gaps) = (poly.reference(), gaps.map(Vec3::length));
        let setback = (MAX_SETBACK * header.cell_size()).max(self.on_border);
        let to_ledge = header.walkable_radius + setback;
        let [below, above] = [1.0, -1.0].map(|up| offsets.map(|way| reach.vertical - up * way.y));
        let part = overlap(where_not_negative(below)?, where_not_negative(above)?)?;
        Stretch { poly, shares, points, gaps, setback, to_ledge }.fraction(part)
    }

    /// Extends `last` over `next`, if they are one straight stretch on one polygon.
    fn join(&self, last: &mut Stretch, next: &Stretch) -> bool {
        let joined = Stretch {
            shares: [last.shares[0], next.shares[1]],
            points: [last.points[0], next.points[1]],
            gaps: [last.gaps[0], next.gaps[1]],
            ..*last
        };
        let is_in_line =
            |share, point| plan::distance(joined.point_at(share), point) <= self.on_border;
        let is_one = last.poly == next.poly
            && (next.shares[0] - last.shares[1]) * self.length <= 2.0 * self.on_border
            && is_in_line(last.shares[1], last.points[1])
            && is_in_line(next.shares[0], next.points[0]);
        if is_one {
            *last = joined;
        }
        is_one
    }
}
