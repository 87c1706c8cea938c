//! Targets, velocities, behaviours and formations.

use alloc::sync::Arc;

use waymark::PolyRef;

use crate::flat::flat;
use crate::platform::Place;
use crate::task::Task;
use crate::{
    AgentId, Crowd, CrowdAgent, CrowdError, Formation, IntoVec3, MoveState, Result,
    SteeringBehavior, Vec3, check,
};

impl Crowd {
    /// Sends an agent to the ground nearest to `target`. If that is too far from it to
    /// [count](waymark::Snap::reaches), the target is unreachable. A target on the deck of a platform
    /// moves with that.
    ///
    /// It is cheap to call every frame: the same target changes nothing, and one that has moved a
    /// little is followed without a search.
    pub fn move_to(&mut self, id: AgentId, target: impl IntoVec3) -> Result<()> {
        let target = target.into_vec3();
        let CrowdAgent { params, keys, .. } = self.agent(id)?;
        let found = self.locate("target", target, params, keys)?;
        let goal = self.search.goal_on(&self.meshes[found.mesh.0], found.ground, found.place.point);
        self.order(id, found.place.platform, goal)
    }

    /// Like [`move_to`](Self::move_to), for a target on the ground whose polygon you know.
    #[doc(alias = "requestMoveTarget")]
    pub fn request_move_target(
        &mut self,
        id: AgentId,
        poly: PolyRef,
        target: impl IntoVec3,
    ) -> Result<()> {
        let target = check::position("target", target.into_vec3())?;
        if poly.is_off_mesh() {
            return Err(CrowdError::invalid(
                "poly",
                "is an off-mesh link; give the ground at its end",
            ));
        }
        let mesh = self.platforms.ground_of(self.agent(id)?.params.mesh);
        let (point, _) = self.workers.first().query(mesh).closest_point_on_poly(poly, target)?;
        self.order(id, None, (poly, point))
    }

    /// The goal is on this platform, or on the ground.
    fn order(&mut self, id: AgentId, platform: Option<u64>, goal: (PolyRef, Vec3)) -> Result<()> {
        self.take_up_order(id)?;
        let (agent, query, ground) = self.edit(id)?;
        agent.set_task(None);
        if let Some(journey) = &mut agent.journey {
            journey.task = None;
        } else if agent.platform() == platform {
            return agent.set_goal(goal, query, &ground.filter);
        }
        self.head_for(id.index(), Place { platform, point: goal.1 })
    }

    /// Makes an agent walk at a velocity, up to its `max_speed`. It still dodges, and stops at walls.
    /// On a platform it walks that way over the deck.
    #[doc(alias = "requestMoveVelocity")]
    pub fn request_move_velocity(&mut self, id: AgentId, velocity: impl IntoVec3) -> Result<()> {
        let velocity = check::velocity("velocity", velocity.into_vec3())?;
        self.begin_order(id, None)?;
        let agent = self.edit(id)?.0;
        agent.requested_velocity = agent.turn_to_local(flat(velocity));
        agent.drop_goal(MoveState::Velocity)
    }

    /// Takes away an agent's target or velocity, so that it brakes and stands.
    #[doc(alias = "resetMoveTarget", alias = "stop")]
    pub fn reset_move_target(&mut self, id: AgentId) -> Result<()> {
        self.begin_order(id, None)?;
        self.edit(id)?.0.drop_goal(MoveState::Idle)
    }

    /// Adds `weight` times a behaviour's wish to the velocity that an agent's orders give it.
    pub fn add_behavior(
        &mut self,
        id: AgentId,
        behavior: impl SteeringBehavior + 'static,
        weight: f32,
    ) -> Result<()> {
        behavior.validate()?;
        let weight = check::non_negative("weight", weight)?;
        let agent = self.edit(id)?.0;
        agent.behaviors.push((weight, Arc::new(behavior)));
        agent.corners.expire();
        Ok(())
    }

    /// Takes away all of an agent's behaviours.
    pub fn clear_behaviors(&mut self, id: AgentId) -> Result<()> {
        self.edit(id).map(|(agent, ..)| agent.behaviors.clear())
    }

    /// Gives an agent the next slot of a formation, and takes it out of any other.
    ///
    /// The first member leads: its orders move the group. Any other that is given an order of its
    /// own leaves. The group takes the shape and spacing that `formation` has now.
    pub fn assign_formation(&mut self, id: AgentId, formation: &Formation) -> Result<()> {
        self.edit(id)?;
        self.note_heir_of(id);
        self.squads.join(formation, id, &mut self.agents)?;
        if !self.squads.is_leader(&self.agents[id.index()]) {
            self.agents[id.index()].journey.iter_mut().for_each(|journey| journey.task = None);
            self.agents[id.index()].set_task(None);
        }
        Ok(())
    }

    /// Takes an agent out of its formation, if it has one. The others close ranks, and the next in
    /// line takes over a leader's orders.
    pub fn leave_formation(&mut self, id: AgentId) -> Result<()> {
        self.edit(id)?;
        self.note_heir_of(id);
        self.squads.leave(id, &mut self.agents)
    }

    /// The next in line may be about to take over a journey or a hunt.
    fn note_heir_of(&mut self, id: AgentId) {
        self.squads.heir_of(&self.agents[id.index()]).inspect(|&heir| self.note_passenger(heir));
    }

    /// The members of a formation in the order of their slots, the leader first.
    pub fn formation_members(&self, formation: &Formation) -> &[AgentId] {
        self.squads.members(formation)
    }

    /// The formation that an agent is in, with the settings that it has now.
    pub fn formation_of(&self, id: AgentId) -> Option<Formation> {
        self.squads.formation_of(self.get_agent(id)?).cloned()
    }

    /// Sends a formation to the ground nearest to `target`, which is where its leader will stand.
    pub fn move_formation_to(
        &mut self,
        formation: &Formation,
        target: impl IntoVec3,
    ) -> Result<()> {
        let empty =
            || CrowdError::invalid("formation", "has no members; call `assign_formation` first");
        self.move_to(*self.squads.members(formation).first().ok_or_else(empty)?, target)
    }

    /// What every order does first. `task` replaces the one that the agent had.
    pub(super) fn begin_order(&mut self, id: AgentId, task: Option<Task>) -> Result<()> {
        self.take_up_order(id)?;
        self.agents[id.index()].abandon_journey()?;
        self.agents[id.index()].set_task(task);
        Ok(())
    }

    /// A follower leaves its formation, and a far agent that stood sets out from now.
    pub(super) fn take_up_order(&mut self, id: AgentId) -> Result<()> {
        let time = self.time;
        let agent = self.edit(id)?.0;
        if agent.move_state == MoveState::Idle || agent.is_at_rest() {
            agent.restart_far_clock(time);
        }
        let is_follower =
            agent.membership.is_some() && !self.squads.is_leader(&self.agents[id.index()]);
        if is_follower { self.leave_formation(id) } else { Ok(()) }
    }
}
