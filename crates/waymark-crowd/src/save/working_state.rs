//! What a crowd has worked out for itself, as its own types lay it out.

use alloc::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::platforms::PlatformsState;
use super::{require, unusable};
use crate::agent::GroundChange;
use crate::formation;
use crate::planner::Planner;
use crate::task::Task;
use crate::{Crowd, CrowdAgent, Result, check};

/// Raise this when a field of any of those types changes. Older saves then load by their description.
pub(super) const LAYOUT: u32 = 4;

/// The layout of a save that holds no working state.
pub(super) const NO_LAYOUT: u32 = 0;

#[derive(Serialize, Deserialize)]
pub(super) struct WorkingState<'a> {
    agents: Cow<'a, [CrowdAgent]>,
    planner: Cow<'a, Planner>,
    squads: Cow<'a, formation::WorkingState>,
    ground_changes: Cow<'a, [(u64, GroundChange)]>,
    /// Without platforms it takes no bytes.
    #[serde(skip_serializing_if = "Option::is_none", skip_deserializing)]
    platforms: Option<PlatformsState>,
}

impl<'a> WorkingState<'a> {
    pub(super) fn of(crowd: &'a Crowd) -> Self {
        Self {
            agents: Cow::Borrowed(&crowd.agents),
            planner: Cow::Borrowed(&crowd.planner),
            squads: Cow::Borrowed(&crowd.squads.working_state),
            ground_changes: Cow::Borrowed(&crowd.ground_changes),
            platforms: PlatformsState::of(crowd),
        }
    }

    pub(super) fn from_bytes(bytes: &'a [u8]) -> Result<Self> {
        let (mut state, rest): (Self, _) = postcard::take_from_bytes(bytes).map_err(unusable)?;
        if !rest.is_empty() {
            state.platforms = postcard::from_bytes(rest).map_err(unusable)?;
        }
        Ok(state)
    }

    /// `crowd` is what the description gave.
    pub(super) fn restore(self, crowd: &mut Crowd) -> Result<()> {
        let slots = crowd.agents.len();
        require(self.agents.len() == slots, "its two parts count different agents")?;
        for (agent, saved) in crowd.agents.iter_mut().zip(self.agents.into_owned()) {
            require(
                (saved.id, saved.is_present) == (agent.id, agent.is_present),
                "its two parts name different agents",
            )?;
            require(
                saved.neighbor_cache.slots().all(|slot| (slot as usize) < slots),
                "an agent's neighbour is not in it",
            )?;
            check::position("position", saved.position)?;
            saved.task.as_deref().map(Task::validate).transpose()?;
            *agent = CrowdAgent {
                params: agent.params,
                behaviors: core::mem::take(&mut agent.behaviors),
                keys: core::mem::take(&mut agent.keys),
                aboard: agent.aboard.take(),
                ..saved
            };
        }
        crowd.planner = self.planner.into_owned();
        crowd.squads.working_state = self.squads.into_owned();
        crowd.ground_changes = self.ground_changes.into_owned();
        self.platforms.map_or(Ok(()), |platforms| platforms.restore(crowd))
    }
}
