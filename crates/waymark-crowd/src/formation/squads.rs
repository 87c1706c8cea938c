//! A crowd's formations: who is in which, and in what order. Each one in use is a numbered squad.
//!
//! A [`Formation`] finds its squad through an index by the address of its identity. The index is
//! only ever looked up, so no result depends on those addresses.

use alloc::collections::{BTreeMap, BTreeSet, VecDeque};
use alloc::sync::Arc;
use alloc::vec::Vec;

use landmark_common::Vec2;
use serde::{Deserialize, Serialize};
use waymark::PolyRef;

use super::Formation;
use super::layout::Layout;
use super::march::March;
use super::terrain::{Survey, SurveyScratch};
use super::trade::Market;
use crate::step::Step;
use crate::task::Task;
use crate::workers::Worker;
use crate::{AgentId, AgentParams, CrowdAgent, MoveState, Result};

/// What a formation asks of one member.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Membership {
    pub squad: u32,
    /// The part of its speed that it may use.
    pub pace: f32,
    pub slot_velocity: Vec2,
    /// Whether its slot is still on the move, so that reaching it is not arriving.
    pub is_marching: bool,
    /// Whether followers hang on its steps. It must not wait for them, since they wait for it.
    pub is_leading: bool,
    /// Set if it has no slot to stand in. It may swap places with those of the same number.
    pub(super) party: Option<u32>,
    /// Rises along the roster, so that a binary search finds the member.
    #[serde(skip)]
    pub(super) sequence: u64,
}

impl Membership {
    pub(super) fn new(squad: u32, sequence: u64) -> Self {
        Self {
            squad,
            pace: 1.0,
            slot_velocity: Vec2::ZERO,
            is_marching: false,
            is_leading: false,
            party: None,
            sequence,
        }
    }

    /// Lets the member walk as if it were alone.
    pub(super) fn stand_easy(&mut self) {
        *self = Self::new(self.squad, self.sequence);
    }
}

/// What the user has set for one squad. Without members, its number is vacant.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Roster {
    pub(super) layout: Layout,
    /// The leader first. It is a deque so that leaving at either end moves nobody else.
    pub(super) members: VecDeque<AgentId>,
    /// The handle as it was last assigned.
    #[serde(skip)]
    pub(super) formation: Option<Formation>,
}

impl Roster {
    /// All of them: the deque is kept in one piece.
    pub(super) fn members(&self) -> &[AgentId] {
        self.members.as_slices().0
    }

    /// Whether any member is on a journey, or in another frame than the leader.
    fn is_scattered(&self, agents: &[CrowdAgent]) -> bool {
        let mut members = self.members.iter().map(|member| &agents[member.index()]);
        let platform = members.clone().next().and_then(CrowdAgent::platform);
        members
            .any(|one| one.journey.is_some() || one.gangway.is_some() || one.platform() != platform)
    }

    fn push(&mut self, id: AgentId) {
        // With this much to spare, the deque seldom wraps round and has to be moved.
        self.members.reserve(self.members.len());
        self.members.push_back(id);
        self.members.make_contiguous();
    }
}

/// What the squads have worked out for themselves. They can start again from the default.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct WorkingState {
    /// By squad.
    pub(super) marches: Vec<March>,
    /// Counts the changes of meshes and filters.
    pub(super) revision: u64,
}

/// After it is deserialized, call [`restore`](Self::restore) before anything else.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Squads {
    /// By squad.
    pub rosters: Vec<Roster>,
    pub working_state: WorkingState,
    /// By address. The roster's handle keeps that from being reused.
    #[serde(skip)]
    pub(super) numbers: BTreeMap<usize, u32>,
    /// The lowest is reused first, so the rosters alone decide which.
    #[serde(skip)]
    pub(super) vacant: BTreeSet<u32>,
    #[serde(skip)]
    scratch: SurveyScratch,
    #[serde(skip)]
    market: Market,
}

pub(super) fn address(formation: &Formation) -> usize {
    Arc::as_ptr(&formation.identity).addr()
}

impl Squads {
    fn number(&self, formation: &Formation) -> Option<u32> {
        self.numbers.get(&address(formation)).copied()
    }

    fn roster_of(&self, agent: &CrowdAgent) -> Option<&Roster> {
        self.rosters.get(agent.membership?.squad as usize)
    }

    pub(crate) fn members(&self, formation: &Formation) -> &[AgentId] {
        self.number(formation).map_or(&[], |number| self.rosters[number as usize].members())
    }

    pub(crate) fn formation_of(&self, agent: &CrowdAgent) -> Option<&Formation> {
        self.roster_of(agent)?.formation.as_ref()
    }

    pub(crate) fn is_leader(&self, agent: &CrowdAgent) -> bool {
        self.roster_of(agent).is_some_and(|roster| roster.members.front() == Some(&agent.id))
    }

    /// Puts an agent at the end of a formation unless it is in it, and takes the formation's settings.
    pub(crate) fn join(
        &mut self,
        formation: &Formation,
        id: AgentId,
        agents: &mut [CrowdAgent],
    ) -> Result<()> {
        let known = self.number(formation);
        // Checking and copying custom slots for every member would take quadratic time.
        let is_same_layout = known
            .and_then(|number| self.rosters[number as usize].formation.as_ref())
            .is_some_and(|last| Arc::ptr_eq(&last.layout, &formation.layout));
        if !is_same_layout {
            formation.validate()?;
        }
        let is_member =
            agents[id.index()].membership.is_some_and(|member| Some(member.squad) == known);
        formation.layout.check_room(self.members(formation).len() + usize::from(!is_member))?;
        if !is_member {
            self.leave(id, agents)?;
        }
        let number = known.unwrap_or_else(|| self.open(formation));
        let roster = &mut self.rosters[number as usize];
        if !is_same_layout {
            roster.layout = Layout::clone(&formation.layout);
            roster.formation = Some(formation.clone());
        }
        if !is_member {
            let last = roster.members.back().and_then(|last| agents[last.index()].membership);
            let sequence = last.map_or(0, |last| last.sequence + 1);
            agents[id.index()].membership = Some(Membership::new(number, sequence));
            roster.push(id);
        }
        if !(is_member && is_same_layout) {
            self.working_state.marches[number as usize].forget_places();
        }
        Ok(())
    }

    fn open(&mut self, formation: &Formation) -> u32 {
        let number = self.vacant.pop_first().unwrap_or_else(|| {
            self.rosters.push(Roster::default());
            self.working_state.marches.push(March::default());
            self.rosters.len() as u32 - 1
        });
        self.numbers.insert(address(formation), number);
        number
    }

    fn close(&mut self, number: u32) {
        if let Some(formation) = core::mem::take(&mut self.rosters[number as usize]).formation {
            self.numbers.remove(&address(&formation));
        }
        self.working_state.marches[number as usize] = March::default();
        self.vacant.insert(number);
    }

    /// A follower stops. A leader keeps its orders, and the next in line takes them too.
    pub(crate) fn leave(&mut self, id: AgentId, agents: &mut [CrowdAgent]) -> Result<()> {
        let Some(Membership { squad, sequence, .. }) = agents[id.index()].membership else {
            return Ok(());
        };
        let members = &mut self.rosters[squad as usize].members;
        let rank = members.partition_point(|member| {
            agents[member.index()].membership.is_some_and(|member| member.sequence < sequence)
        });
        members.remove(rank);
        members.make_contiguous();
        agents[id.index()].membership = None;
        let Some(&leader) = members.front() else {
            self.close(squad);
            return Ok(());
        };
        let march = &mut self.working_state.marches[squad as usize];
        if rank == 0 || members.len() == 1 {
            march.forget_trail();
            agents[leader.index()].membership.iter_mut().for_each(Membership::stand_easy);
        }
        march.forget_places();
        match rank {
            0 => hand_over(id, leader, agents),
            _ => {
                agents[id.index()].abandon_journey()?;
                agents[id.index()].drop_goal(MoveState::Idle)
            }
        }
    }

    /// Has the places given out again if an agent's size, mesh or filter is not as it was `before`.
    pub(crate) fn member_changed(&mut self, agent: &CrowdAgent, before: &AgentParams) {
        let needs =
            |params: &AgentParams| (params.radius, params.height, params.mesh, params.filter);
        if needs(&agent.params) != needs(before) {
            self.forget_places_around(agent);
        }
    }

    /// Has the places in an agent's squad given out again.
    pub(crate) fn forget_places_around(&mut self, agent: &CrowdAgent) {
        if let Some(member) = agent.membership {
            self.working_state.marches[member.squad as usize].forget_places();
        }
    }

    /// Notes that a mesh or a filter has changed. Each squad finds out when it next asks the ground.
    pub(crate) fn forget_polygons(&mut self) {
        self.working_state.revision = self.working_state.revision.wrapping_add(1);
    }

    pub(crate) fn advance(
        &mut self,
        step: &Step<'_>,
        agents: &mut [CrowdAgent],
        worker: &mut Worker,
    ) -> Result<()> {
        let WorkingState { marches, revision } = &mut self.working_state;
        let mut survey = Survey { step, worker, scratch: &mut self.scratch, revision: *revision };
        let squads = self.rosters.iter().zip(marches);
        squads.filter(|(roster, _)| roster.members.len() > 1).try_for_each(|(roster, march)| {
            if step.platforms.is_empty() || !roster.is_scattered(agents) {
                return march.advance(roster, agents, &mut survey, &mut self.market);
            }
            *march = March::default();
            for member in roster.members() {
                agents[member.index()].membership.iter_mut().for_each(Membership::stand_easy);
            }
            Ok(())
        })
    }

    /// The members of each squad that a platform has split up.
    pub(crate) fn scattered<'a>(
        &'a self,
        agents: &'a [CrowdAgent],
    ) -> impl Iterator<Item = &'a [AgentId]> {
        self.rosters.iter().filter(|roster| roster.is_scattered(agents)).map(Roster::members)
    }

    /// Who takes over if this agent leaves its squad.
    pub(crate) fn heir_of(&self, agent: &CrowdAgent) -> Option<AgentId> {
        self.roster_of(agent).filter(|_| self.is_leader(agent))?.members.get(1).copied()
    }
}

/// Gives the heir the orders of the leader who has left.
fn hand_over(leader: AgentId, heir: AgentId, agents: &mut [CrowdAgent]) -> Result<()> {
    let Ok([leader, heir]) = agents.get_disjoint_mut([leader.index(), heir.index()]) else {
        return Ok(());
    };
    heir.abandon_journey()?;
    heir.requested_velocity = heir.turn_to_local(leader.turn_to_world(leader.requested_velocity));
    if leader.ordered_task().and_then(Task::target) == Some(heir.id.into()) {
        return heir.drop_goal(crate::MoveState::Idle);
    }
    let Some((destination, target)) = leader.destination().zip(leader.target()) else {
        return heir.drop_goal(leader.move_state);
    };
    // A slot in a ring is the leader's own.
    heir.set_task(leader.ordered_task().filter(|task| !matches!(task, Task::Surround(_))).cloned());
    if leader.journey.is_some() || leader.platform() != heir.platform() {
        heir.begin_journey(destination, target);
        return heir.drop_goal(MoveState::Idle);
    }
    (heir.move_state, heir.goal) = (leader.move_state, leader.goal);
    if heir.params.mesh != leader.params.mesh {
        heir.goal.poly = PolyRef::NULL;
    }
    heir.wait_for_route();
    Ok(())
}
