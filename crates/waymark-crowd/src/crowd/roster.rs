//! Adding, finding, changing, placing and removing agents.

use waymark::{Keys, NavMeshQuery, PolyRef};

use crate::agent::{AgentFilter, GroundFinder};
use crate::event::Signals;
use crate::flat::flat;
use crate::{
    AgentId, AgentParams, AgentState, Crowd, CrowdAgent, CrowdError, IntoVec3, Result, Vec3, check,
};

impl Crowd {
    /// Adds an agent on the ground, or the deck, that is nearest to `position`.
    ///
    /// The first agent with each filter prepares the search for far goals, so on a large mesh add
    /// one while the level loads.
    #[doc(alias = "addAgent")]
    pub fn add_agent(&mut self, position: impl IntoVec3, params: AgentParams) -> Result<AgentId> {
        self.add(position.into_vec3(), params)
    }

    fn add(&mut self, position: Vec3, params: AgentParams) -> Result<AgentId> {
        self.check_max_agent_radius()?;
        params.validate()?;
        if self.agent_count() >= self.max_agents.min(u32::MAX as usize) {
            return Err(CrowdError::Full { max_agents: self.max_agents });
        }
        let keys = &Keys::default();
        let found = self.locate("position", position, &params, keys)?;
        let (place, params) = (found.ground, params.with_mesh(found.mesh));
        let (mesh, shared) = (&self.meshes[params.mesh.0], &self.filters[params.filter.0]);
        let ground =
            GroundFinder { filter: AgentFilter { mesh, shared, keys }, search: self.search };
        self.planner.prepare(mesh, &params, ground)?;
        let mut id = AgentId { index: self.agents.len() as u32, generation: 1 };
        let mut agent = CrowdAgent::new(id, place, params)?;
        agent.renew_footing(mesh);
        if let Some(index) = self.vacant.pop() {
            let slot = &mut self.agents[index as usize];
            id = AgentId { index, generation: slot.id.generation.wrapping_add(1).max(1) };
            agent.id = id;
            *slot = agent;
        } else {
            self.agents.push(agent);
            self.keys.push(Keys::default());
            self.planner.reserve(self.agents.len());
            self.schedule.reserve(self.agents.len());
            self.events.reserve(self.agents.len());
        }
        if found.place.platform.is_some() {
            self.seat_on_deck(id.index());
            self.forget_as_neighbor(id.index());
            self.set_facing(id, Vec3::Z)?;
        }
        self.edit(id).map(|_| id)
    }

    /// Removes an agent.
    #[doc(alias = "removeAgent")]
    pub fn remove_agent(&mut self, id: AgentId) -> Result<()> {
        self.leave_formation(id)?;
        if self.agent(id)?.aboard.is_some() {
            self.platforms.set_rider(id.index(), None);
            self.forget_as_neighbor(id.index());
        }
        *self.edit(id)?.0 = CrowdAgent::absent(id)?;
        self.store_keys(id.index(), Keys::default());
        self.vacant.push(id.index);
        Ok(())
    }

    /// The agent with this id, unless it has been removed.
    #[inline]
    #[doc(alias = "getAgent")]
    pub fn get_agent(&self, id: AgentId) -> Option<&CrowdAgent> {
        self.agents.get(id.index()).filter(|agent| agent.is_present && agent.id == id)
    }

    /// The agents, in the order of their [indices](AgentId::index).
    #[doc(alias = "getActiveAgents")]
    pub fn agents(&self) -> impl Iterator<Item = &CrowdAgent> + Clone {
        self.agents.iter().filter(|agent| agent.is_present)
    }

    /// The number of agents.
    pub fn agent_count(&self) -> usize {
        self.agents.len() - self.vacant.len()
    }

    /// Changes an agent's size or manners. With another filter it plans again. With another mesh it
    /// is [put down](Self::teleport_agent) on that, which fails if no ground is near. A deck counts
    /// as the mesh of its ground.
    #[doc(alias = "updateAgentParameters")]
    pub fn set_agent_params(&mut self, id: AgentId, params: AgentParams) -> Result<()> {
        params.validate().and(self.filter(params.filter))?;
        let (before, position) =
            self.agent(id).map(|agent| (agent.params, agent.to_world(agent.position)))?;
        let is_moving_over =
            self.platforms.ground_of(before.mesh) != self.platforms.ground_of(params.mesh);
        let found = is_moving_over
            .then(|| self.locate("position", position, &params, &self.keys[id.index()]))
            .transpose()?;
        let params = params.with_mesh(before.mesh);
        let agent = self.edit(id)?.0;
        if core::mem::replace(&mut agent.params, params) != params {
            agent.corners.expire();
        }
        match agent.is_moved_by_game() {
            true => agent.flight = None,
            false => agent.reported = None,
        }
        if params.may_break != before.may_break {
            agent.signals |= Signals::NEEDS_ROUTE;
        }
        if let Some(found) = found {
            self.prepare_for_mesh(id.index(), found.mesh)?;
            self.edit(id)?.0.teleport(found.ground)?;
        } else if before.filter != params.filter {
            self.follow_filter(id.index(), &self.filters[before.filter.0].clone())?;
        }
        self.squads.member_changed(&self.agents[id.index()], &before);
        Ok(())
    }

    /// Puts an agent down, at rest, on the ground or the deck nearest to `position`. It keeps its
    /// orders, unless it had arrived.
    pub fn teleport_agent(&mut self, id: AgentId, position: impl IntoVec3) -> Result<()> {
        let agent = self.agent(id)?;
        let found = self.locate("position", position.into_vec3(), &agent.params, &agent.keys)?;
        self.prepare_for_mesh(id.index(), found.mesh)?;
        let time = self.time;
        let agent = self.edit(id)?.0;
        agent.restart_far_clock(time);
        agent.teleport(found.ground)
    }

    /// Moves an agent as your physics or your player's input has, and returns where it ends up.
    ///
    /// On the ground it slides along walls and keeps its route. On an off-mesh link it goes wherever
    /// you say. Make it [pinned](AgentParams::pinned) if the crowd should not move it as well. For a body
    /// that can leave the mesh, see [`report_position`](Self::report_position).
    pub fn move_agent(&mut self, id: AgentId, position: impl IntoVec3) -> Result<Vec3> {
        let position = check::position("position", position.into_vec3())?;
        let (agent, query, ground) = self.edit(id)?;
        let (before, position) = (agent.position, agent.to_local(position));
        match agent.state {
            AgentState::Invalid => return Err(CrowdError::CorridorFailed),
            AgentState::OffMesh | AgentState::Airborne => agent.position = position,
            AgentState::Walking => agent.slide(flat(position), query, &ground.filter)?,
        }
        agent.reported = None;
        agent.carried += flat(agent.position - before);
        if flat(agent.position - before).length() > 0.5 * agent.params.radius {
            agent.corners.expire();
        }
        Ok(agent.get_pos())
    }

    /// Puts an agent at the end of the off-mesh link that it is on, and lets it walk on.
    pub fn finish_link(&mut self, id: AgentId) -> Result<()> {
        if self.agent(id)?.state != AgentState::OffMesh {
            return Err(CrowdError::invalid(
                "id",
                "names an agent that is on no link; wait for `EnteredLink`",
            ));
        }
        let (agent, query, ground) = self.edit(id)?;
        agent.leave_link(query, ground)
    }

    pub(super) fn agent(&self, id: AgentId) -> Result<&CrowdAgent> {
        self.get_agent(id).ok_or(CrowdError::AgentNotFound { index: id.index() })
    }

    /// An agent to change, with what it needs to ask the mesh.
    pub(crate) fn edit(
        &mut self,
        id: AgentId,
    ) -> Result<(&mut CrowdAgent, &mut NavMeshQuery<'static>, GroundFinder<'_>)> {
        self.agent(id)?;
        self.schedule.is_edited = true;
        Ok(self.split(id.index()))
    }

    /// Like `edit`, for a change that cannot spread to other agents.
    pub(super) fn split(
        &mut self,
        slot: usize,
    ) -> (&mut CrowdAgent, &mut NavMeshQuery<'static>, GroundFinder<'_>) {
        self.schedule.touched.insert(slot);
        self.directory.note_change(slot, self.agents.len());
        let agent = &mut self.agents[slot];
        let filter = AgentFilter::of(agent, &self.meshes, &self.filters, &self.keys);
        let query = self.workers.first().query(agent.params.mesh);
        (agent, query, GroundFinder { filter, search: self.search })
    }

    pub(super) fn snap(
        &self,
        argument: &'static str,
        point: Vec3,
        params: &AgentParams,
        keys: &Keys,
    ) -> Result<(PolyRef, Vec3)> {
        let mesh = self.nav_mesh_of(params.mesh)?;
        let filter = AgentFilter { mesh, shared: self.filter(params.filter)?, keys };
        let ground = GroundFinder { filter, search: self.search };
        ground.snap(&NavMeshQuery::new(mesh), check::position(argument, point)?).ok_or_else(|| {
            let problem = format_args!(
                "is {point}, with no ground within {} that the agent's filter admits; move it, or \
                 call `set_query_extent`",
                self.search.snap.extents(mesh)
            );
            CrowdError::invalid(argument, problem)
        })
    }
}
