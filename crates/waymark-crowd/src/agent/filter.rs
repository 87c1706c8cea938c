//! Where one agent may walk: the filter that it shares with others, and its own keys.

use waymark::{Keys, NavMesh, PolyFilter, PolyInfo, QueryFilter, Step, WithKeys};

use crate::{AgentParams, CrowdAgent};

/// An agent's filter and keys, on one snapshot of its mesh.
#[derive(Clone, Copy)]
pub(crate) struct AgentFilter<'a> {
    pub mesh: &'a NavMesh,
    pub shared: &'a QueryFilter,
    pub keys: &'a Keys,
}

/// The same, for a search or a flow field that keeps its filter.
#[derive(Debug, Clone)]
pub(crate) struct OwnedFilter {
    shared: QueryFilter,
    /// `None` without keys, which spares threads from counting references to the mesh.
    keys: Option<(Keys, NavMesh)>,
}

impl<'a> AgentFilter<'a> {
    /// The lists are the crowd's, so the result does not borrow the agent.
    #[inline]
    pub(crate) fn of(
        agent: &CrowdAgent,
        meshes: &'a [NavMesh],
        filters: &'a [QueryFilter],
        keys: &'a [Keys],
    ) -> Self {
        let AgentParams { mesh, filter, .. } = agent.params;
        Self { mesh: &meshes[mesh.0], shared: &filters[filter.0], keys: &keys[agent.id.index()] }
    }

    pub(crate) fn owned(self) -> OwnedFilter {
        let keys = (!self.keys.is_empty()).then(|| (self.keys.clone(), self.mesh.clone()));
        OwnedFilter { shared: self.shared.clone(), keys }
    }
}

impl PolyFilter for AgentFilter<'_> {
    #[inline]
    fn passes(&self, poly: PolyInfo) -> bool {
        WithKeys::new(self.mesh, self.keys, self.shared).passes(poly)
    }

    #[inline]
    fn admits(&self, poly: PolyInfo) -> bool {
        self.passes(poly)
    }

    #[inline]
    fn cost(&self, step: &Step) -> f32 {
        self.shared.cost(step)
    }

    #[inline]
    fn cost_range(&self, area: u8) -> (f32, f32) {
        self.shared.cost_range(area)
    }
}

impl PolyFilter for OwnedFilter {
    #[inline]
    fn passes(&self, poly: PolyInfo) -> bool {
        match &self.keys {
            Some((keys, mesh)) => WithKeys::new(mesh, keys, &self.shared).passes(poly),
            None => self.shared.passes(poly),
        }
    }

    #[inline]
    fn admits(&self, poly: PolyInfo) -> bool {
        self.passes(poly)
    }

    #[inline]
    fn cost(&self, step: &Step) -> f32 {
        self.shared.cost(step)
    }

    #[inline]
    fn cost_range(&self, area: u8) -> (f32, f32) {
        self.shared.cost_range(area)
    }
}
