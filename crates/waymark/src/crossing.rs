//! What paths and corridors say about the off-mesh connections that they cross.

use crate::nav_mesh::{LiveConnection, stale};
use crate::{
    ArcShape, DetourError, IntoVec3, LinkArc, LinkKind, NavMesh, PolyRef, Result, Vec3, check,
};

/// A step through an off-mesh connection.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serialization", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct OffMeshCrossing {
    /// The polygon that is left.
    pub from: PolyRef,
    /// The connection's [`id`](crate::OffMeshConnection::id).
    pub id: u32,
    /// Where it is entered.
    pub start: Vec3,
    /// Where it is left.
    pub end: Vec3,
    /// What an agent does to cross it.
    pub kind: LinkKind,
    shape: Option<ArcShape>,
}

impl OffMeshCrossing {
    /// The curve from its start to its end, for an animation.
    pub fn arc(&self) -> LinkArc {
        LinkArc::new(self.start, self.end, self.shape)
    }
}

/// A leg of a [`StraightPath`](crate::StraightPath) that crosses an off-mesh connection.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct LinkCrossing {
    /// The index of the waypoint at which it starts. It ends at the next.
    pub waypoint: usize,
    /// The connection's [`id`](crate::OffMeshConnection::id), by which the mesh may have a
    /// [name](NavMesh::connection_name) for it.
    pub id: u32,
    /// What an agent does to cross it.
    pub kind: LinkKind,
    /// The curve between the two waypoints, for an animation.
    pub arc: LinkArc,
}

impl NavMesh {
    /// How somebody at `position` crosses a connection that their corridor enters from the polygon `from`.
    /// Of a wide one they take the lane that starts nearest, within that [piece](PolyRef::whole).
    pub fn off_mesh_crossing(
        &self,
        from: PolyRef,
        connection: PolyRef,
        position: impl IntoVec3,
    ) -> Result<OffMeshCrossing> {
        let position = check::position("position", position.into_vec3())?;
        let live = self.0.connection(connection).ok_or_else(|| stale("connection", connection))?;
        let lane_from = |end: usize| {
            let share = live.lanes_from(end).map_or(0.5, |lanes| lanes.nearest_to(position));
            let lane = live.lane_on_ground(&self.0, share);
            [lane[end], lane[1 - end]]
        };
        let [mut start, mut end] = lane_from(live.end_on(from)?);
        // With both ends on one polygon, only the position tells which way it is taken.
        if live.connection.bidirectional && live.ends_within_one_polygon().is_some() {
            let back = lane_from(1);
            if back[0].distance_squared(position) < start.distance_squared(position) {
                [start, end] = back;
            }
        }
        let (id, kind) = (live.connection.id, live.connection.kind);
        let shape = live.connection.arc_between(start, end).shape;
        Ok(OffMeshCrossing { from, id, start, end, kind, shape })
    }
}

impl LiveConnection {
    /// 0 if its start stands on the polygon `from`, and else 1 if its end does.
    pub(crate) fn end_on(&self, from: PolyRef) -> Result<usize> {
        let is_on = |footing: &Option<(PolyRef, Vec3)>| footing.is_some_and(|at| at.0 == from);
        self.footings.iter().position(is_on).ok_or_else(|| {
            let problem = format_args!("is {from:?}, at neither end of {:?}", self.reference);
            DetourError::invalid("from", problem)
        })
    }
}
