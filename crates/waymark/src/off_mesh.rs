//! Jumps, ladders, zip lines and teleporters, as the caller describes them.

use crate::lanes::Lanes;
use crate::{ArcShape, DetourError, IntoVec3, LinkArc, LinkKind, PolyFlags, Result, Vec3, check};

/// A way between two points, or two edges, that is not a walk over polygons.
///
/// It belongs to the mesh, not to a tile, and may be of any length. It is usable whenever both ends
/// have ground within the agent's radius plus three cells sideways, so an end may stand on the very
/// ledge, and within the agent's climb plus three cells above or below.
///
/// A [wide](Self::between_edges) one is a row of *lanes* side by side. Each leads from a point of the
/// first edge to the point that is as far along the second, and is usable if both have ground. Where an
/// edge lies beside the mesh, its lanes move straight across to the nearest wall, but not into the notch
/// that an obstacle leaves. Those of a [generated](Self::GENERATED) one never move.
#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(alias = "dtOffMeshConnection", alias = "off-mesh link")]
pub struct OffMeshConnection {
    /// Where it starts; of a wide one, the middle of that edge.
    pub start: Vec3,
    /// Where it ends; of a wide one, the middle of that edge.
    pub end: Vec3,
    /// For the start and for the end, the way from its first lane to its last. Default: zero, for points.
    pub spans: [Vec3; 2],
    /// What an agent does to cross it. Default: `Plain`.
    pub kind: LinkKind,
    /// The form of its [arc](Self::arc_between). Default: what suits its kind.
    pub arc: Option<ArcShape>,
    /// Lets each end reach this far sideways for ground, if that is further than the agent's radius
    /// plus three cells. In world units. Default: 0.6.
    pub radius: f32,
    /// Whether it can also be taken from the end to the start. Default: true.
    pub bidirectional: bool,
    /// Your name for it, which paths report. It need not be unique. Default: 0.
    pub id: u32,
    /// A factor on what its full length costs in its area; 0 makes a teleporter. Default: 1.
    pub cost: f32,
    /// Its area id, below 64. Default: 0.
    pub area: u8,
    /// Its flags. Default: `WALK`.
    pub flags: PolyFlags,
    /// The [gate](crate::NavMesh::set_gate) that it belongs to. Default: none.
    pub gate: Option<u64>,
    /// How many agents of a crowd may be on it at once, from 1 up. The others queue. It changes no
    /// route. Default: any number.
    pub capacity: Option<u32>,
    #[doc(hidden)]
    pub _more: (),
}

/// What makes two connections one. Points and spans are in bits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Identity {
    pub id: u32,
    is_two_way: bool,
    pub ends: [[u32; 3]; 2],
    spans: [[u32; 3]; 2],
    kind: LinkKind,
}

impl Default for OffMeshConnection {
    fn default() -> Self {
        Self::new(Vec3::ZERO, Vec3::ZERO)
    }
}

impl OffMeshConnection {
    /// The `id` of those that were generated from the level.
    pub const GENERATED: u32 = u32::MAX;

    /// A two-way connection with the default settings.
    pub fn new(start: impl IntoVec3, end: impl IntoVec3) -> Self {
        Self {
            start: start.into_vec3(),
            end: end.into_vec3(),
            spans: [Vec3::ZERO; 2],
            kind: LinkKind::Plain,
            arc: None,
            radius: 0.6,
            bidirectional: true,
            id: 0,
            cost: 1.0,
            area: 0,
            flags: PolyFlags::WALK,
            gate: None,
            capacity: None,
            _more: (),
        }
    }

    /// A two-way connection from one edge to another. The ends of each may come in either order.
    pub fn between_edges(start: [impl IntoVec3; 2], end: [impl IntoVec3; 2]) -> Self {
        let ([a, b], [c, d]) = (start.map(IntoVec3::into_vec3), end.map(IntoVec3::into_vec3));
        // Lanes that would cross each other are never meant.
        let far_span = if (b - a).dot(d - c) < 0.0 { c - d } else { d - c };
        Self { spans: [b - a, far_span], ..Self::new(a.midpoint(b), c.midpoint(d)) }
    }

    /// Whether it has more than one lane.
    pub fn is_wide(&self) -> bool {
        self.spans != [Vec3::ZERO; 2]
    }

    /// The start and the end of the lane at `share` of its width, from 0 to 1.
    pub fn lane(&self, share: f32) -> [Vec3; 2] {
        let [start, end] = self.spans.map(|span| span * (share - 0.5));
        [self.start + start, self.end + end]
    }

    /// The curve of a crossing that leaves the ground at `from` and lands at `to`. Without an
    /// [`arc`](Self::arc), a jump rises by a quarter of its length, a drop or a climb goes level and
    /// then straight down, and any other kind is a straight line.
    pub fn arc_between(&self, from: Vec3, to: Vec3) -> LinkArc {
        LinkArc::new(from, to, self.arc.or_else(|| ArcShape::usual(self.kind, from, to)))
    }

    /// Sets [`arc`](Self::arc).
    #[must_use]
    pub fn with_arc(self, arc: ArcShape) -> Self {
        Self { arc: Some(arc), ..self }
    }

    landmark_common::setters! {
        with_kind => kind: LinkKind,
        with_radius => radius: f32,
        with_bidirectional => bidirectional: bool,
        with_id => id: u32,
        with_cost => cost: f32,
        with_area => area: u8,
        with_flags => flags: PolyFlags,
    }

    /// Makes it part of a [gate](crate::NavMesh::set_gate).
    #[must_use]
    pub fn with_gate(self, gate: u64) -> Self {
        Self { gate: Some(gate), ..self }
    }

    /// Limits how many agents may be on it at once.
    #[must_use]
    pub fn with_capacity(self, capacity: u32) -> Self {
        Self { capacity: Some(capacity), ..self }
    }

    /// Two that agree in this are one connection, which came by two ways.
    pub(crate) fn identity(&self) -> Identity {
        let bits = |point: Vec3| point.to_array().map(f32::to_bits);
        let (ends, spans) = ([self.start, self.end].map(bits), self.spans.map(bits));
        Identity { id: self.id, is_two_way: self.bidirectional, ends, spans, kind: self.kind }
    }

    /// Its [`arc`](Self::arc) in a form that can be sorted.
    pub(crate) fn arc_bits(&self) -> Option<[u32; 2]> {
        self.arc.map(|arc| [arc.height, arc.lead].map(f32::to_bits))
    }

    /// Its edges as they were given.
    pub(crate) fn lanes(&self) -> Lanes {
        let [first, last] = [0.0, 1.0].map(|share| self.lane(share));
        Lanes { entry: [first[0], last[0]], exit: [first[1], last[1]] }
    }

    /// Checks every field, and names the first that is out of range.
    pub fn validate(&self) -> Result<()> {
        check::position("connection.start", self.start)?;
        check::position("connection.end", self.end)?;
        for corner in [0.0, 1.0].into_iter().flat_map(|share| self.lane(share)) {
            check::position("connection.spans", corner)?;
        }
        self.arc.as_ref().map_or(Ok(()), ArcShape::validate)?;
        check::non_negative("connection.radius", self.radius)?;
        check::area("connection.area", self.area)?;
        if check::non_negative("connection.cost", self.cost)? > check::MAX_COST {
            let problem =
                format_args!("is {}; the limit is 1e9 (use flags to close it)", self.cost);
            return Err(DetourError::invalid("connection.cost", problem));
        }
        if self.capacity == Some(0) {
            let problem = "is 0; it must be 1 or more (use flags to close it)";
            return Err(DetourError::invalid("connection.capacity", problem));
        }
        Ok(())
    }
}
