//! One profile's mesh at one moment, with what is needed to query it.

use std::fmt;
use std::sync::{Arc, Weak};

use rpds::RedBlackTreeSetSync;
use waymark::{NavMesh, QueryFilter, Snap, WithKeys};

use super::hierarchy::SharedHierarchy;
use crate::deck::Decks;
use crate::{AgentProfile, Request, Vec3};

/// The mesh of all the bounds with one profile. It is a snapshot: later bakes do not change it.
#[derive(Clone)]
pub struct BakedProfile {
    pub(super) agent: AgentProfile,
    pub(super) bounds: RedBlackTreeSetSync<String>,
    pub(super) mesh: NavMesh,
    pub(super) filter: QueryFilter,
    pub(super) hierarchy: SharedHierarchy,
    /// It is the very same one for as long as no platform comes or goes.
    pub(crate) decks: Arc<Decks>,
    /// While it is held, the profile keeps its place in the navigator.
    pub(crate) lease: Weak<()>,
}

impl BakedProfile {
    pub(super) fn new(agent: AgentProfile, mesh: NavMesh, lease: &Arc<()>) -> Self {
        let (bounds, filter, hierarchy, decks) = Default::default();
        Self { agent, bounds, mesh, filter, hierarchy, decks, lease: Arc::downgrade(lease) }
    }

    /// Who it was baked for.
    pub fn agent(&self) -> AgentProfile {
        self.agent
    }

    /// The names of its bounds, in alphabetical order.
    pub fn bounds(&self) -> impl ExactSizeIterator<Item = &str> {
        self.bounds.iter().map(String::as_str)
    }

    /// Whether one of its bounds has this name.
    #[inline]
    pub fn has_bounds(&self, name: &str) -> bool {
        self.bounds.contains(name)
    }

    /// The polygons, links and costs, for a crowd, a renderer or any query of `waymark`. Between
    /// snapshots, the tiles that no bake replaced keep their handles.
    pub fn nav_mesh(&self) -> &NavMesh {
        &self.mesh
    }

    /// The filter that the navigator asks with, which is the default one: the costs are in the mesh.
    #[inline]
    pub fn filter(&self) -> &QueryFilter {
        &self.filter
    }

    /// That filter, with the keys of a request.
    #[inline]
    pub(crate) fn filter_for<'a>(&'a self, request: &'a Request) -> WithKeys<'a, &'a QueryFilter> {
        WithKeys::new(&self.mesh, &request.keys, &self.filter)
    }

    /// The id in the scene of the link that the mesh knows by this number.
    pub fn link_name(&self, number: u32) -> Option<&str> {
        self.mesh.connection_name(number)
    }

    /// Half the size of the box in which a point looks for the mesh, unless a request says otherwise:
    /// twice the radius and two cells sideways, and the agent's height up and down.
    #[inline]
    pub fn snap_extents(&self) -> Vec3 {
        Snap::ForAgent.extents(&self.mesh)
    }

    #[inline]
    pub(crate) fn is_baked(&self) -> bool {
        !self.bounds.is_empty()
    }
}

impl fmt::Debug for BakedProfile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bounds: Vec<_> = self.bounds().collect();
        write!(f, "BakedProfile({bounds:?}, {} polygons)", self.mesh.poly_count())
    }
}
