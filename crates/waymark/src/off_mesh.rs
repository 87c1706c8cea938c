//! Jumps, ladders, zip lines and teleporters, as the caller describes them.

use crate::{DetourError, IntoVec3, PolyFlags, Result, Vec3, check};

/// A way between two points that is not a walk over polygons.
///
/// It belongs to the mesh, not to a tile, and may be of any length. It is usable whenever both ends
/// have ground within the agent's radius plus three cells sideways, so an end may stand on the very
/// ledge, and within the agent's climb plus three cells above or below.
#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(alias = "dtOffMeshConnection", alias = "off-mesh link")]
pub struct OffMeshConnection {
    /// Where it starts.
    pub start: Vec3,
    /// Where it ends.
    pub end: Vec3,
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

/// A connection's id, whether it is two-way, and the bits of its ends.
pub(crate) type Identity = (u32, bool, [[u32; 3]; 2]);

impl Default for OffMeshConnection {
    fn default() -> Self {
        Self::new(Vec3::ZERO, Vec3::ZERO)
    }
}

impl OffMeshConnection {
    /// A two-way connection with the default settings.
    pub fn new(start: impl IntoVec3, end: impl IntoVec3) -> Self {
        Self {
            start: start.into_vec3(),
            end: end.into_vec3(),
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

    landmark_common::setters! {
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
        let ends = [self.start, self.end].map(|end| end.to_array().map(f32::to_bits));
        (self.id, self.bidirectional, ends)
    }

    /// Checks every field, and names the first that is out of range.
    pub fn validate(&self) -> Result<()> {
        check::position("connection.start", self.start)?;
        check::position("connection.end", self.end)?;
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
