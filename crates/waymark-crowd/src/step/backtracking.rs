//! Changes the order of precedence where it leads nowhere: the one who goes first cannot move, because
//! those whom it pushes are wedged or outrank it.

use super::Stance;
use super::contacts::{Contact, ContactSolver, PUSH_DEPTH, Phase};

/// The seconds after the last push for which a priority stays waived.
const WAIVING_TIME: f32 = 5.0;

impl ContactSolver<'_> {
    /// Hands the right of way to one whom it has pushed in vain for a while.
    pub(super) fn backtrack_if_wedged(&mut self, slot: u32) {
        let (own, dt) = (&self.bodies[slot as usize], self.step.dt);
        let is_wedged = |contact: &&Contact| {
            let other = &self.bodies[contact.slot as usize];
            self.motions[contact.slot as usize].phase == Phase::Proposed
                && other.stance == Stance::Walking
                && contact.gap < -0.5 * PUSH_DEPTH * own.radius.min(other.radius)
        };
        let is_first = self.motions[slot as usize].phase == Phase::Proposed;
        let wedged = self.scratch.contacts.iter().find(is_wedged).filter(|_| is_first);
        if self.agents[slot as usize].progress.has_pushed_in_vain(wedged.is_some(), dt)
            && let Some(contact) = wedged
        {
            self.agents[contact.slot as usize].progress.ticket = own.ticket.just_before();
            self.agents[slot as usize].priority_waived = WAIVING_TIME;
        }
    }

    /// No priority holds a door shut: those who merely stand in the way of one who is blocked do without
    /// theirs, as do those whom they are pushed into, until all pushing has ended.
    pub(super) fn waive_priorities(&mut self, slot: u32) {
        let (own, agent) = (&self.bodies[slot as usize], &mut self.agents[slot as usize]);
        let is_giving_way =
            agent.priority_waived > 0.0 && self.motions[slot as usize].phase == Phase::Pushed;
        if is_giving_way {
            agent.priority_waived = WAIVING_TIME;
        } else if !agent.progress.is_blocked() {
            return;
        }
        for contact in self.scratch.contacts.iter().filter(|contact| contact.gap < 0.1 * own.radius)
        {
            let (body, other) =
                (&self.bodies[contact.slot as usize], &mut self.agents[contact.slot as usize]);
            if body.stance == Stance::Standing || other.goal.has_arrived || own.marches_with(body) {
                other.priority_waived = WAIVING_TIME;
            }
        }
    }
}
