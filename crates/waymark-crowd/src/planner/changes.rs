//! What the planner does about a change of a mesh or a filter.
//!
//! The change goes into the `journal`. Each step then audits a sixteenth of the agents, however
//! many changes there were, and queues those for whom a search could pay.

use waymark::{MeshChanges, NavMesh, QueryFilter};

use super::audit::Prospects;
use super::{Graph, Planner};
use crate::agent::{GroundFinder, LOOK_AHEAD};
use crate::slot_set::{CHUNK, SlotSet};
use crate::step::Step;
use crate::workers::{Worker, Workers};
use crate::{CrowdAgent, FilterId, MeshId, Result};

/// Every agent is audited within this many steps of a change.
const AUDIT_PERIOD: usize = 16;

/// The most entries in the journal. It only gets this long if many changes come without an update.
const LONGEST_JOURNAL: usize = 256;

impl Planner {
    /// `mesh` is the new snapshot. Returns whether all agents have to be audited at once.
    pub(crate) fn note_changes(
        &mut self,
        (id, mesh): (MeshId, &NavMesh),
        changes: &MeshChanges<'_>,
        filters: &[QueryFilter],
    ) -> bool {
        self.fields.forget(|graph| graph.mesh == id);
        self.fields.wait_for_rest(mesh);
        self.hierarchies.note_changes((id, mesh), changes.places().len());
        self.journal.record(id, changes, filters);
        // Until its audit an agent holds old handles, which is safe only while those are refused.
        changes.reuses_handles() || self.journal.len() >= LONGEST_JOURNAL
    }

    pub(crate) fn note_new_costs(&mut self, mesh: MeshId) {
        self.fields.forget(|graph| graph.mesh == mesh);
    }

    pub(crate) fn note_new_filter(&mut self, filter: FilterId) {
        self.hierarchies.forget(filter);
        self.fields.forget(|graph| graph.filter == filter);
    }

    /// Audits an agent that is near a change, and so cannot wait for its turn.
    pub(crate) fn audit_now(
        &mut self,
        agent: &mut CrowdAgent,
        ground: GroundFinder<'_>,
        worker: &mut Worker,
    ) -> Result<()> {
        let prospects = agent.audit(&self.journal, LOOK_AHEAD, ground, worker)?;
        self.pursue(prospects, agent, worker.query(agent.params.mesh).nav_mesh(), ground)
    }

    /// Empties the journal, once every agent has been audited out of turn.
    pub(crate) fn close_journal(&mut self) {
        self.journal.age(AUDIT_PERIOD, AUDIT_PERIOD);
    }

    /// Audits those whose turn it is.
    pub(super) fn audit_in_turn(
        &mut self,
        step: &Step<'_>,
        agents: &mut [CrowdAgent],
        touched: &mut SlotSet,
        workers: &mut Workers,
    ) -> Result<()> {
        // The number of the step, by which turns go, stands still while time does.
        if self.journal.len() == 0 || step.dt == 0.0 {
            return Ok(());
        }
        let (first, journal) = ((step.number % AUDIT_PERIOD as u64) as usize, &self.journal);
        let mut prospects = core::mem::take(&mut self.prospects);
        prospects.clear();
        prospects.resize(agents.len().div_ceil(AUDIT_PERIOD), Prospects::default());
        let tasks =
            agents.chunks_mut(AUDIT_PERIOD * CHUNK / 2).zip(prospects.chunks_mut(CHUNK / 2));
        workers.run(tasks, |worker, (agents, prospects)| {
            let due = agents.iter_mut().skip(first).step_by(AUDIT_PERIOD).zip(prospects);
            for (agent, prospects) in due.filter(|(agent, _)| agent.is_present) {
                *prospects = agent.audit(journal, 0, step.ground(agent), worker)?;
                prospects.has_news = agent.has_news_from_afar();
            }
            Ok(())
        })?;
        for (&found, agent) in prospects.iter().zip(agents.iter().skip(first).step_by(AUDIT_PERIOD))
        {
            if found.has_news {
                touched.insert(agent.id.index());
            }
            if found.may_get_nearer || found.shortcut.is_some() {
                self.pursue(found, agent, &step.meshes[agent.params.mesh.0], step.ground(agent))?;
            }
        }
        self.prospects = prospects;
        self.journal.age(1, AUDIT_PERIOD);
        Ok(())
    }

    fn pursue(
        &mut self,
        prospects: Prospects,
        agent: &CrowdAgent,
        mesh: &NavMesh,
        ground: GroundFinder<'_>,
    ) -> Result<()> {
        if prospects.may_get_nearer && self.can_get_nearer(agent, mesh, ground)? {
            self.enqueue(agent);
        } else if let Some(distance) = prospects.shortcut
            && !self.needed.contains(agent.id.index)
        {
            self.optional.push(agent.id.index, distance);
        }
        Ok(())
    }

    /// Asks the islands, which is much cheaper than a search.
    fn can_get_nearer(
        &mut self,
        agent: &CrowdAgent,
        mesh: &NavMesh,
        ground: GroundFinder<'_>,
    ) -> Result<bool> {
        let (graph, from) = (Graph::of(&agent.params), agent.corridor.first_poly());
        self.hierarchies.update(graph, mesh, ground)?;
        let Some((pathfinder, shortfall)) = self.hierarchies.get(graph).zip(agent.shortfall())
        else {
            return Ok(false);
        };
        // The end of the route that it has must not count, whatever the rounding.
        let nearer = (shortfall - 0.05 * agent.params.radius).max(0.0);
        let (islands, target) = (pathfinder.islands(), agent.goal.requested);
        Ok(agent.has_ground(mesh)
            && islands.can_come_within_with_keys(from, target, nearer, &agent.keys)?)
    }
}
