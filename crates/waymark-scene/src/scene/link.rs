//! A way that is not a walk, as a designer places it.

use landmark_common::geometry::bounds;
use waymark::OffMeshConnection;

use super::check;
use crate::item::Extent;
use crate::{AgentProfile, ArcShape, IntoVec3, LinkKind, Vec3};

/// A way that is not a walk: a ladder, a jump, a teleporter. It joins two points or two edges.
///
/// A [wide](Self::between_edges) one is a row of *lanes*. Each leads from a point of the first edge to
/// the point that is as far along the second.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// What paths call it. Unique in a scene.
    pub id: String,
    /// Where it is entered; of a wide one, one end of that edge.
    pub start: Vec3,
    /// Where it is left; of a wide one, one end of that edge.
    pub end: Vec3,
    /// The other ends of the two edges, which make it wide. Default: none.
    pub last_lane: Option<[Vec3; 2]>,
    /// What an agent does to cross it, which paths and events report. Default: `Plain`.
    pub kind: LinkKind,
    /// The form of the curve that agents follow over it. Default: what suits its kind.
    pub arc: Option<ArcShape>,
    /// Whether it can be taken backwards too. Default: true.
    pub bidirectional: bool,
    /// What a unit of its length costs. 0 or more; default 1.
    pub cost: f32,
    /// Whether it starts out open; see [`Navigator::set_link_enabled`](crate::Navigator::set_link_enabled).
    /// Default: true.
    pub enabled: bool,
    /// Profiles with a larger radius do not get it. Default: none.
    pub max_radius: Option<f32>,
    /// Makes it a gate, which only those who hold this key may take. Default: none.
    pub key: Option<String>,
    /// How many agents may be on it at once, from 1 up. The others queue. Default: any number.
    pub capacity: Option<u32>,
    #[doc(hidden)]
    pub _more: (),
}

impl Link {
    /// An open two-way link for everybody.
    pub fn new(id: impl Into<String>, start: impl IntoVec3, end: impl IntoVec3) -> Self {
        Self {
            id: id.into(),
            start: start.into_vec3(),
            end: end.into_vec3(),
            last_lane: None,
            kind: LinkKind::Plain,
            arc: None,
            bidirectional: true,
            cost: 1.0,
            enabled: true,
            max_radius: None,
            key: None,
            capacity: None,
            _more: (),
        }
    }

    /// An open two-way link from one edge to another. The ends of each may come in either order.
    pub fn between_edges(
        id: impl Into<String>,
        start: [impl IntoVec3; 2],
        end: [impl IntoVec3; 2],
    ) -> Self {
        let ([a, b], [c, d]) = (start.map(IntoVec3::into_vec3), end.map(IntoVec3::into_vec3));
        Self { last_lane: Some([b, d]), ..Self::new(id, a, c) }
    }

    /// Sets [`arc`](Self::arc).
    #[must_use]
    pub fn with_arc(self, arc: ArcShape) -> Self {
        Self { arc: Some(arc), ..self }
    }

    landmark_common::setters! {
        with_kind => kind: LinkKind,
        with_bidirectional => bidirectional: bool,
        with_cost => cost: f32,
        with_enabled => enabled: bool,
        with_max_radius => max_radius: f32,
        with_capacity => capacity: u32,
    }

    /// Sets [`key`](Self::key), which is one line of text.
    #[must_use]
    pub fn with_key(self, key: impl Into<String>) -> Self {
        Self { key: Some(key.into()), ..self }
    }

    /// The edge at which it is entered, and that at which it is left. Those of a narrow one are points.
    pub fn edges(&self) -> [[Vec3; 2]; 2] {
        let [start, end] = self.last_lane.unwrap_or([self.start, self.end]);
        [[self.start, start], [self.end, end]]
    }

    /// Its start and its end, and then those of its last lane.
    pub(crate) fn points(&self) -> impl Iterator<Item = Vec3> + use<> {
        [self.start, self.end].into_iter().chain(self.last_lane.into_iter().flatten())
    }

    pub(crate) fn points_mut(&mut self) -> impl Iterator<Item = &mut Vec3> {
        [&mut self.start, &mut self.end].into_iter().chain(self.last_lane.iter_mut().flatten())
    }

    pub(crate) fn extent(&self) -> Extent {
        bounds(self.points()).unwrap_or_default()
    }

    /// A connection of its place and form, with the default settings.
    pub(crate) fn bare_connection(&self) -> OffMeshConnection {
        let [start, end] = self.edges();
        let placed = match self.last_lane {
            Some(_) => OffMeshConnection::between_edges(start, end),
            None => OffMeshConnection::new(self.start, self.end),
        };
        OffMeshConnection { kind: self.kind, arc: self.arc, ..placed }
    }

    /// Whether a profile gets it.
    pub(crate) fn admits(&self, agent: AgentProfile) -> bool {
        self.max_radius.is_none_or(|radius| agent.radius <= radius)
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        check::name("id", &self.id)?;
        check::key(self.key.as_deref())?;
        for (key, point) in ["start", "end"].into_iter().cycle().zip(self.points()) {
            check::point(key, point)?;
        }
        let connection = self.bare_connection();
        if [0.0, 1.0].map(|share| connection.lane(share)).iter().all(|[start, end]| start == end) {
            return Err(format!("start and end are both {}; move one", self.start));
        }
        if self.kind == LinkKind::Ride {
            return Err("its kind is `Ride`, which only platforms have; use `Custom`".into());
        }
        let ArcShape { height, lead } = self.arc.unwrap_or_default();
        if ![height, lead].iter().all(|size| (0.0..=waymark::MAX_COORDINATE).contains(size)) {
            return Err(format!("its arc has height {height} and lead {lead}; give 0 or more"));
        }
        if self.capacity == Some(0) {
            return Err("capacity is 0; give 1 or more, or disable the link".into());
        }
        match self.max_radius {
            Some(radius) if radius.is_nan() || radius < 0.0 => {
                Err(format!("max_radius is {radius}; give 0 or more"))
            }
            _ => check::cost(self.cost),
        }
    }
}
