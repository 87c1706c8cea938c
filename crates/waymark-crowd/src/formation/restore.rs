//! Checks deserialized squads against the agents, and rebuilds what a save leaves out.

use alloc::sync::Arc;
use alloc::vec;

use super::Formation;
use super::march::March;
use super::squads::{Membership, Squads, address};
use crate::flat::raised;
use crate::{CrowdAgent, CrowdError, Result, check};

impl Squads {
    /// Makes deserialized squads usable, each under a new identity. After an error, drop them and
    /// the agents.
    ///
    /// The working state may be missing: `working_state` may be the default, and an agent that a roster
    /// lists may have no membership.
    pub(crate) fn restore(&mut self, agents: &mut [CrowdAgent]) -> Result<()> {
        let marches = &mut self.working_state.marches;
        if marches.is_empty() {
            marches.resize_with(self.rosters.len(), March::default);
        }
        require(marches.len() == self.rosters.len(), "have more or fewer marches than rosters")?;
        marches.iter().try_for_each(March::validate)?;
        self.restore_memberships(agents)?;
        self.numbers.clear();
        self.vacant.clear();
        for (number, roster) in (0..).zip(&mut self.rosters) {
            roster.layout.validate()?;
            roster.layout.check_room(roster.members.len())?;
            roster.members.make_contiguous();
            roster.formation = None;
            if roster.members.is_empty() {
                self.vacant.insert(number);
                continue;
            }
            let layout = Arc::new(roster.layout.clone());
            let formation = roster.formation.insert(Formation { identity: Arc::new(()), layout });
            self.numbers.insert(address(formation), number);
        }
        Ok(())
    }

    fn restore_memberships(&self, agents: &mut [CrowdAgent]) -> Result<()> {
        let mut is_listed = vec![false; agents.len()];
        for (number, roster) in (0..).zip(&self.rosters) {
            for (sequence, &id) in (0..).zip(&roster.members) {
                let agent = agents
                    .get_mut(id.index())
                    .filter(|agent| agent.is_present && agent.id == id)
                    .ok_or_else(|| damaged("list an agent that is not in the crowd"))?;
                let was_listed = core::mem::replace(&mut is_listed[id.index()], true);
                require(!was_listed, "list an agent twice")?;
                let member = agent.membership.get_or_insert(Membership::new(number, sequence));
                require(member.squad == number, "list an agent that belongs to another")?;
                check::within("membership.pace", member.pace, 0.0..=1.0)?;
                check::position("membership.slot_velocity", raised(member.slot_velocity, 0.0))?;
                member.sequence = sequence;
            }
        }
        let mut unlisted = agents.iter().zip(is_listed).filter(|(_, is_listed)| !is_listed);
        require(unlisted.all(|(agent, _)| agent.membership.is_none()), "leave out a member")
    }
}

pub(super) fn require(holds: bool, problem: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(damaged(problem)) }
}

fn damaged(problem: &str) -> CrowdError {
    CrowdError::invalid("formations", format_args!("{problem}; the save is damaged"))
}
