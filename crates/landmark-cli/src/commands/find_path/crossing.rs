//! How a path crosses one link, for its report.

use std::fmt;

use serde::Serialize;
use waymark::{ArcShape, LinkCrossing, NavMesh, OffMeshConnection};

#[derive(Serialize)]
pub(super) struct Crossing {
    /// The index of the waypoint at which it starts. It ends at the next.
    waypoint: usize,
    name: Option<String>,
    generated: bool,
    kind: String,
    /// `None` for a straight line.
    arc: Option<Arc>,
}

#[derive(Serialize)]
struct Arc {
    height: f32,
    lead: f32,
}

impl Crossing {
    pub(super) fn of(crossing: LinkCrossing, mesh: &NavMesh) -> Self {
        Self {
            waypoint: crossing.waypoint,
            name: mesh.connection_name(crossing.id).map(String::from),
            generated: crossing.id == OffMeshConnection::GENERATED,
            kind: crossing.kind.to_string(),
            arc: crossing.arc.shape.map(|ArcShape { height, lead }| Arc { height, lead }),
        }
    }
}

impl fmt::Display for Crossing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} link", self.kind)?;
        match &self.name {
            Some(name) => write!(f, " {name:?}")?,
            None if self.generated => f.write_str(" (generated)")?,
            None => {}
        }
        write!(f, " from waypoint {}", self.waypoint)?;
        let Some(Arc { height, lead }) = self.arc else { return Ok(()) };
        write!(f, ", arc height {height:.2}, lead {lead:.2}")
    }
}
