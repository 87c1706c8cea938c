//! Hands out keys and takes them away. All agents of one filter share its hierarchy, whatever they hold.

use waymark::Keys;

use crate::event::Signals;
use crate::{AgentId, Crowd, MoveState, Result};

impl Crowd {
    /// Replaces the keys with which an agent passes locked [gates](waymark::NavMesh::set_gate).
    ///
    /// It plans again if a new key opens anything, or if its route needs a key that it has lost. If it
    /// stands in such a gate, it is put out as if that ground had been removed.
    pub fn set_keys(&mut self, id: AgentId, keys: impl Into<Keys>) -> Result<()> {
        let (keys, agent) = (keys.into(), self.agent(id)?);
        if agent.keys == keys {
            return Ok(());
        }
        let (earlier, params) = (agent.keys.clone(), agent.params);
        let has_more = |more: &Keys, fewer: &Keys| {
            let mesh = &self.meshes[params.mesh.0];
            more.iter().any(|key| !fewer.contains(key) && mesh.is_locked_by(key))
        };
        let (has_gained, has_lost) = (has_more(&keys, &earlier), has_more(&earlier, &keys));
        self.store_keys(id.index(), keys);
        if has_gained || has_lost {
            self.squads.forget_places_around(&self.agents[id.index()]);
            self.fit_to_filter(id.index(), &self.filters[params.filter.0].clone(), &earlier)?;
        }
        let agent = self.edit(id)?.0;
        agent.journey.iter_mut().for_each(|journey| journey.review = None);
        if has_gained && agent.has_goal() && agent.move_state != MoveState::Arrived {
            agent.signals |= Signals::NEEDS_ROUTE;
        }
        Ok(())
    }

    pub(crate) fn store_keys(&mut self, slot: usize, keys: Keys) {
        self.agents[slot].keys = keys.clone();
        self.keys[slot] = keys;
    }
}
