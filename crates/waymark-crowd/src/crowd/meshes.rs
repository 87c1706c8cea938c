//! The meshes that a crowd walks on, and what a change of one does at once.
//!
//! The old and the new snapshot are compared. Agents near a difference get new ground and a mended
//! route now; all others are left to the planner, which audits them over the next steps.

use alloc::vec::Vec;

use waymark::{Keys, MeshChanges, NavMesh, PolyRef, QueryFilter};

use super::vicinity::Vicinity;
use crate::agent::{AgentFilter, GroundFinder};
use crate::event::Signals;
use crate::flat::flat;
use crate::step::{Body, Stance};
use crate::{AgentState, Crowd, CrowdAgent, CrowdError, CrowdEvent, MeshId, MoveState, Result};

/// An agent is near a change within this many times the crowd's range. One who is further off does
/// not get there before its audit, at any usual speed.
const NEAR: f32 = 4.0;

impl Crowd {
    /// The snapshot of the mesh that the crowd was made with.
    pub fn nav_mesh(&self) -> &NavMesh {
        &self.meshes[MeshId::DEFAULT.0]
    }

    /// The snapshot of any of its meshes.
    pub fn nav_mesh_of(&self, id: MeshId) -> Result<&NavMesh> {
        let unknown =
            || CrowdError::invalid("mesh", "is of another crowd; call `add_nav_mesh` on this one");
        self.meshes.get(id.0).ok_or_else(unknown)
    }

    /// The snapshots of all its meshes, in the order in which it got them.
    pub fn nav_meshes(&self) -> impl ExactSizeIterator<Item = (MeshId, &NavMesh)> {
        self.meshes.iter().enumerate().map(|(index, mesh)| (MeshId(index), mesh))
    }

    /// Adds a mesh of the same level for another size of agent, for
    /// [`AgentParams::mesh`](crate::AgentParams::mesh) to name. Agents avoid each other whatever
    /// mesh they walk on.
    pub fn add_nav_mesh(&mut self, mesh: &NavMesh) -> MeshId {
        let id = MeshId(self.meshes.len());
        self.meshes.push(mesh.clone());
        self.workers.set_mesh(id, mesh);
        id
    }

    /// Switches to a snapshot of `mesh`. It costs nothing if that is the same, so call it every frame.
    ///
    /// An agent whose ground is gone is put on the nearest that it could have walked to, or has
    /// none; the next update's events say which. Within 16 steps, broken routes are mended or planned
    /// again, and those who can now get nearer to their targets or take a shorter way ask for a new
    /// route. If the costs of areas have changed, everybody plans again; if those of
    /// breaking have, everybody does who may break things.
    pub fn set_nav_mesh(&mut self, mesh: &NavMesh) {
        self.switch_mesh(MeshId::DEFAULT, mesh);
    }

    /// Like [`set_nav_mesh`](Self::set_nav_mesh), for any of its meshes.
    pub fn set_nav_mesh_of(&mut self, id: MeshId, mesh: &NavMesh) -> Result<()> {
        self.nav_mesh_of(id)?;
        self.switch_mesh(id, mesh);
        Ok(())
    }

    /// How many routes have been searched for so far, not counting the mending of a route. It shows
    /// what orders and changes of the mesh cost, and is the same in every run.
    pub fn routes_planned(&self) -> u64 {
        self.planner.routes_planned()
    }

    fn switch_mesh(&mut self, id: MeshId, mesh: &NavMesh) {
        if self.meshes[id.0].is_same_snapshot(mesh) {
            return;
        }
        let old = core::mem::replace(&mut self.meshes[id.0], mesh.clone());
        self.workers.set_mesh(id, mesh);
        if mesh.area_costs() != old.area_costs() {
            self.planner.note_new_costs(id);
            self.squads.forget_polygons();
            self.edit_all_on(id, |_| true, |agent| agent.signals |= Signals::NEEDS_ROUTE);
        }
        if mesh.area_speeds() != old.area_speeds() {
            self.edit_all_on(id, |_| true, |agent| agent.footing.is_stale = true);
        }
        if !mesh.has_same_breakables(&old) {
            let is_concerned = |agent: &CrowdAgent| {
                agent.params.may_break && agent.move_state != MoveState::Arrived
            };
            self.edit_all_on(id, is_concerned, |agent| agent.signals |= Signals::NEEDS_ROUTE);
        }
        let changes = mesh.changes_since(&old);
        if !changes.is_empty() {
            self.squads.forget_polygons();
            // Positions and filters were checked when they came in.
            let _ = self.follow_changes(id, &old, &changes);
        }
    }

    fn edit_all_on(
        &mut self,
        mesh: MeshId,
        is_concerned: impl Fn(&CrowdAgent) -> bool,
        edit: impl Fn(&mut CrowdAgent),
    ) {
        for agent in self
            .agents
            .iter_mut()
            .filter(|agent| agent.is_present && agent.params.mesh == mesh && is_concerned(agent))
        {
            edit(agent);
            self.schedule.note_edit(agent.id.index());
        }
    }

    fn follow_changes(
        &mut self,
        id: MeshId,
        old: &NavMesh,
        changes: &MeshChanges<'_>,
    ) -> Result<()> {
        let is_all_due =
            self.planner.note_changes((id, &self.meshes[id.0]), changes, &self.filters);
        let near = self.slots_near(id, &Vicinity::of(changes.places(), NEAR * self.search.range()));
        for &slot in &near {
            let agent = &self.agents[slot];
            let (first, keys) = (agent.corridor.first_poly(), &agent.keys.clone());
            let shared = &self.filters[agent.params.filter.0].clone();
            let replaced = changes.replacements().binary_search_by_key(&first, |one| one.old);
            let successor = replaced.map_or(first, |at| changes.replacements()[at].new);
            self.keep_ground(slot, successor, AgentFilter { mesh: old, shared, keys })?;
        }
        let due = if is_all_due { (0..self.agents.len()).collect() } else { near };
        let outcome = due.into_iter().map(|slot| self.audit_now(slot)).fold(Ok(()), Result::and);
        if is_all_due {
            self.planner.close_journal();
        }
        outcome
    }

    /// The slots of the agents on a mesh who are in `vicinity`, or on a link that may end there.
    fn slots_near(&self, mesh: MeshId, vicinity: &Vicinity) -> Vec<usize> {
        let is_near = |agent: &CrowdAgent| {
            agent.is_present
                && (agent.state == AgentState::OffMesh || vicinity.contains(flat(agent.position)))
                && agent.params.mesh == mesh
        };
        let may_be_near = |body: &Body| {
            matches!(body.stance, Stance::Aloft | Stance::Landing)
                || vicinity.contains(body.position)
        };
        // Bodies are a tenth of the size of agents, and up to date unless their agents have been touched.
        let candidates = (0..self.agents.len()).filter(|&slot| {
            self.schedule.touched.contains(slot)
                || self.stepper.bodies.get(slot).is_none_or(may_be_near)
        });
        candidates.filter(|&slot| is_near(&self.agents[slot])).collect()
    }

    fn keep_ground(
        &mut self,
        slot: usize,
        successor: PolyRef,
        earlier: AgentFilter<'_>,
    ) -> Result<()> {
        let (agent, query, ground) = self.split(slot);
        let (id, change) = (agent.id, agent.keep_ground(successor, earlier, query, ground)?);
        self.ground_changes.extend(change.map(|change| (id.to_bits(), change)));
        Ok(())
    }

    fn audit_now(&mut self, slot: usize) -> Result<()> {
        let agent = &mut self.agents[slot];
        if !agent.is_present {
            return Ok(());
        }
        let filter = AgentFilter::of(agent, &self.meshes, &self.filters, &self.keys);
        let ground = GroundFinder { filter, search: self.search };
        self.schedule.touched.insert(slot);
        self.planner.audit_now(agent, ground, self.workers.first())
    }

    /// Fits an agent to the filter that it has now, and has it plan again.
    pub(super) fn follow_filter(&mut self, slot: usize, earlier: &QueryFilter) -> Result<()> {
        self.agents[slot].signals |= Signals::NEEDS_ROUTE;
        self.agents[slot].journey.iter_mut().for_each(|journey| journey.review = None);
        self.fit_to_filter(slot, earlier, &self.keys[slot].clone())
    }

    /// Keeps ground under an agent and mends its route. It had this filter and these keys until now.
    pub(super) fn fit_to_filter(
        &mut self,
        slot: usize,
        shared: &QueryFilter,
        keys: &Keys,
    ) -> Result<()> {
        let agent = &self.agents[slot];
        let (id, mesh) = (agent.id, self.meshes[agent.params.mesh.0].clone());
        self.keep_ground(
            slot,
            agent.corridor.first_poly(),
            AgentFilter { mesh: &mesh, shared, keys },
        )?;
        let (agent, query, ground) = self.edit(id)?;
        agent.keep_route(query, ground, usize::MAX)
    }

    /// Turns what has happened to the ground of agents since the last update into events.
    pub(super) fn tell_ground_changes(&mut self) {
        for (bits, change) in core::mem::take(&mut self.ground_changes) {
            let agent = crate::AgentId::from_bits(bits);
            if self.get_agent(agent).is_some() {
                self.events.push(CrowdEvent { agent, kind: change.into() });
            }
        }
    }
}
