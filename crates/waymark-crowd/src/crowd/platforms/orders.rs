//! Orders whose target may be in another frame than the agent: those of the game, of a hunter whose quarry
//! boards, and of a formation whose leader does.

use alloc::vec::Vec;

use crate::event::Signals;
use crate::platform::Place;
use crate::task::{Siege, Task};
use crate::{Crowd, CrowdAgent, MoveState, Result};

impl Crowd {
    /// Sends an agent to a place, and leaves its task alone. It is cheap to call at every step.
    pub(in crate::crowd) fn head_for(&mut self, slot: usize, destination: Place) -> Result<()> {
        let agent = &mut self.agents[slot];
        let is_in_frame = agent.platform() == destination.platform;
        match &mut agent.journey {
            // It keeps its place in a queue. A review will tell if that is no longer its way.
            Some(journey) if journey.destination.platform == destination.platform => {
                journey.destination = destination;
                journey.target = self.platforms.convert(destination, None);
                Ok(())
            }
            Some(_) if is_in_frame => self.end_journey(slot, destination),
            None if is_in_frame => {
                let (agent, query, ground) = self.split(slot);
                agent.set_goal(ground.goal_at(query, destination.point), query, &ground.filter)
            }
            _ => self.begin_journey(slot, destination),
        }
    }

    pub(crate) fn begin_journey(&mut self, slot: usize, destination: Place) -> Result<()> {
        let target = self.platforms.convert(destination, None);
        self.passengers.insert(slot);
        let agent = self.split(slot).0;
        agent.reconsider_journey()?;
        agent.begin_journey(destination, target);
        agent.drop_goal(MoveState::Idle)
    }

    /// The agent is in the frame of `destination`, and goes on with its order as any other does.
    pub(super) fn end_journey(&mut self, slot: usize, destination: Place) -> Result<()> {
        let (agent, query, ground) = self.split(slot);
        agent.abandon_journey()?;
        agent.begin_leg(ground.goal_at(query, destination.point));
        if let Some(Task::Surround(siege)) = agent.task.as_deref_mut() {
            *siege = Siege::new(siege.target, siege.distance);
            self.sieges.members.insert(slot);
        }
        Ok(())
    }

    /// Keeps a hunter's journey bound for its quarry, and starts one if that is in another frame.
    pub(in crate::crowd) fn follow_quarry(&mut self, slot: usize) -> Result<()> {
        let hunter = &self.agents[slot];
        let Some(id) = hunter.quarry() else { return Ok(()) };
        match self.get_agent(id).map(CrowdAgent::whereabouts) {
            Some(place) if hunter.journey.is_some() || hunter.platform() != place.platform => {
                self.head_for(slot, place)
            }
            None if hunter.journey.is_some() => {
                let hunter = self.split(slot).0;
                hunter.abandon_journey()?;
                hunter.signals |= Signals::LOST_TARGET;
                hunter.drop_goal(MoveState::Idle)
            }
            _ => Ok(()),
        }
    }

    /// A formation cannot keep its shape over a gangway. Until its members are together again, each
    /// makes its own way to where the leader is bound.
    pub(super) fn follow_leaders(&mut self) -> Result<()> {
        let mut orders = Vec::new();
        for members in self.squads.scattered(&self.agents) {
            let leader = &self.agents[members[0].index()];
            let destination = leader.destination().unwrap_or(leader.whereabouts());
            orders.extend(members[1..].iter().map(|follower| (follower.index(), destination)));
        }
        orders.into_iter().try_for_each(|(slot, destination)| self.head_for(slot, destination))
    }
}

impl CrowdAgent {
    /// Where it stands or, on a link or a gangway, where it is about to.
    fn whereabouts(&self) -> Place {
        Place { platform: self.platform(), point: self.corridor.position() }
    }
}
