//! What the agents of a crowd share: its configuration, its limits and its filters.

use waymark::{PolyFilter, QueryFilter, Snap};

use crate::agent::GroundSearch;
use crate::{
    AvoidanceMethod, Crowd, CrowdConfig, CrowdError, FilterId, IntoVec3, Result, Vec3, check,
};

impl Crowd {
    /// The settings.
    pub fn config(&self) -> &CrowdConfig {
        &self.config
    }

    /// Replaces the settings.
    pub fn set_config(&mut self, config: CrowdConfig) -> Result<()> {
        config.validate().map(|()| self.config = config)
    }

    /// Makes agents dodge by [ORCA](AvoidanceMethod::Orca).
    pub fn enable_rvo(&mut self) {
        self.config.avoidance = AvoidanceMethod::Orca;
    }

    /// Makes agents dodge by [sampling](AvoidanceMethod::Sampling), as they do at first.
    pub fn disable_rvo(&mut self) {
        self.config.avoidance = AvoidanceMethod::Sampling;
    }

    /// The most agents that it takes.
    #[doc(alias = "getAgentCount")]
    pub fn max_agents(&self) -> usize {
        self.max_agents
    }

    /// Sets [`max_agents`](Self::max_agents). Agents beyond a lower limit stay.
    pub fn set_max_agents(&mut self, max_agents: usize) {
        self.max_agents = max_agents;
    }

    /// Replaces the radius that [`new`](Self::new) was given. A [query extent](Self::set_query_extent)
    /// that was set still takes its place.
    pub fn set_max_agent_radius(&mut self, max_agent_radius: f32) -> Result<()> {
        self.max_agent_radius = check::non_negative("max_agent_radius", max_agent_radius)?;
        if self.search.snap == Snap::ForAgent {
            self.search = GroundSearch::for_agents_up_to(max_agent_radius);
        }
        Ok(())
    }

    /// The half size of the box in which positions and targets are snapped to the mesh. Default:
    /// that of [`Snap::ForAgent`], which each mesh has for itself; this gives the first mesh's.
    #[doc(alias = "getQueryHalfExtents")]
    pub fn query_extent(&self) -> Vec3 {
        self.search.snap.extents(self.nav_mesh())
    }

    /// Sets [`query_extent`](Self::query_extent). Whatever ground a target then finds counts as
    /// that target.
    pub fn set_query_extent(&mut self, half_extents: impl IntoVec3) -> Result<()> {
        let half_extents = half_extents.into_vec3();
        for size in half_extents.to_array() {
            check::non_negative("half_extents", size)?;
        }
        self.search = GroundSearch { snap: Snap::Within(half_extents), way_out: half_extents };
        Ok(())
    }

    /// Adds a filter, for [`AgentParams::filter`](crate::AgentParams::filter) to name.
    pub fn add_filter(&mut self, filter: QueryFilter) -> Result<FilterId> {
        filter.validate()?;
        self.filters.push(filter);
        Ok(FilterId(self.filters.len() - 1))
    }

    /// The filter with this id.
    #[doc(alias = "getFilter")]
    pub fn filter(&self, id: FilterId) -> Result<&QueryFilter> {
        let unknown =
            || CrowdError::invalid("filter", "is of another crowd; call `add_filter` on this one");
        self.filters.get(id.0).ok_or_else(unknown)
    }

    /// Replaces a filter. The agents that use it plan again.
    #[doc(alias = "getEditableFilter")]
    pub fn set_filter(&mut self, id: FilterId, filter: QueryFilter) -> Result<()> {
        filter.validate()?;
        if *self.filter(id)? == filter {
            return Ok(());
        }
        let earlier = core::mem::replace(&mut self.filters[id.0], filter);
        self.squads.forget_polygons();
        self.planner.note_new_filter(id);
        for slot in 0..self.agents.len() {
            if self.agents[slot].is_present && self.agents[slot].params.filter == id {
                self.follow_filter(slot, &earlier)?;
            }
        }
        Ok(())
    }
}
