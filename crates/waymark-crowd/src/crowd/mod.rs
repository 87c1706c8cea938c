//! The crowd. `roster` adds and places agents, `orders` and `tasks` command them, `characters` handles their
//! bodies, `keys` opens gates to them, and the `directory` finds them. `meshes` follows what they walk on,
//! `platforms` carries them, `settings` holds the rest that they share, and `update` moves them on.

mod characters;
mod debug;
mod directory;
mod keys;
mod meshes;
mod orders;
mod platforms;
mod roster;
mod settings;
mod tasks;
mod update;
mod vicinity;

use alloc::vec::Vec;

use waymark::{Keys, NavMesh, QueryFilter};

use crate::agent::{GroundChange, GroundSearch};
use crate::formation::Squads;
use crate::planner::Planner;
use crate::platform::Platforms;
use crate::slot_set::SlotSet;
use crate::step::{LinkQueues, Stepper};
use crate::task::{Sieges, Task};
use crate::workers::Workers;
use crate::{CrowdAgent, CrowdConfig, CrowdEvent, Result, check};
use directory::Directory;
use update::Schedule;

/// Agents that walk on a snapshot of a mesh. A clone is a checkpoint: it runs on as the original does.
#[derive(Debug, Clone)]
#[doc(alias = "dtCrowd")]
pub struct Crowd {
    /// By [`MeshId`](crate::MeshId).
    pub(crate) meshes: Vec<NavMesh>,
    pub(crate) config: CrowdConfig,
    pub(crate) filters: Vec<QueryFilter>,
    pub(crate) search: GroundSearch,
    pub(crate) max_agents: usize,
    /// As `new` was given it. That cannot fail, so the first call that can is the one to refuse it.
    pub(crate) max_agent_radius: f32,
    /// By slot.
    pub(crate) agents: Vec<CrowdAgent>,
    /// By slot, a copy of each agent's keys. A filter can borrow these while the agent is changed.
    pub(crate) keys: Vec<Keys>,
    pub(crate) vacant: Vec<u32>,
    schedule: Schedule,
    pub(crate) time: f64,
    pub(crate) steps: u64,
    events: Vec<CrowdEvent>,
    /// What the next update has to tell, each with the bits of its agent's id.
    pub(crate) ground_changes: Vec<(u64, GroundChange)>,
    pub(crate) squads: Squads,
    pub(crate) planner: Planner,
    pub(crate) platforms: Platforms,
    /// Everybody whom a step has to see to because of the platforms, and perhaps some more.
    passengers: SlotSet,
    sieges: Sieges,
    link_queues: LinkQueues,
    directory: Directory,
    stepper: Stepper,
    workers: Workers,
}

impl Crowd {
    /// An empty crowd. Memory grows with the agents that are added, not with `max_agents`.
    ///
    /// `max_agent_radius` only sets how far an agent whose ground is gone looks for more; larger
    /// agents work too. If it is negative or not a number, adding an agent and updating fail.
    pub fn new(mesh: &NavMesh, max_agents: usize, max_agent_radius: f32) -> Self {
        let meshes = alloc::vec![mesh.clone()];
        Self {
            workers: Workers::new(&meshes),
            meshes,
            config: CrowdConfig::default(),
            filters: alloc::vec![QueryFilter::default()],
            search: GroundSearch::for_agents_up_to(max_agent_radius),
            max_agents,
            max_agent_radius,
            agents: Vec::new(),
            keys: Vec::new(),
            vacant: Vec::new(),
            schedule: Schedule::default(),
            time: 0.0,
            steps: 0,
            events: Vec::new(),
            ground_changes: Vec::new(),
            squads: Squads::default(),
            planner: Planner::default(),
            platforms: Platforms::default(),
            passengers: SlotSet::default(),
            sieges: Sieges::default(),
            link_queues: LinkQueues::default(),
            directory: Directory::default(),
            stepper: Stepper::default(),
        }
    }

    fn check_max_agent_radius(&self) -> Result<()> {
        check::non_negative("max_agent_radius", self.max_agent_radius).map(drop)
    }

    /// What happened during the last update, in an order that is the same in every run.
    pub fn events(&self) -> &[CrowdEvent] {
        &self.events
    }

    /// Fills the sets of slots of a crowd that has been loaded.
    pub(crate) fn restore_slot_sets(&mut self) {
        self.schedule.reserve(self.agents.len());
        for (slot, agent) in self.agents.iter().enumerate() {
            self.schedule.note_edit(slot);
            self.link_queues.askers.set(slot, agent.link_turn.is_some());
            self.sieges.members.set(slot, matches!(agent.task.as_deref(), Some(Task::Surround(_))));
        }
        self.list_passengers();
    }
}
