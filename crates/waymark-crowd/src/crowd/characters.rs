//! What a game does to an agent's body: moving it, hitting it, pausing it, turning it, and sending it far.

use crate::agent::Facing;
use crate::flat::{flat, raised};
use crate::{AgentId, Crowd, CrowdError, IntoVec3, Result, Target, check};

impl Crowd {
    /// Tells the crowd where your physics or your animation has put an agent's feet, on the mesh or not.
    /// The agent has [`manual_movement`](crate::AgentParams::manual_movement), or is
    /// [pinned](crate::AgentParams::pinned).
    ///
    /// More than a step above or below the mesh, or further beside it than a wall or a ledge can be, it is
    /// [`Airborne`](crate::AgentState::Airborne). It keeps its orders, and plans again where it lands.
    #[doc(alias = "nextPosition")]
    pub fn report_position(&mut self, id: AgentId, position: impl IntoVec3) -> Result<()> {
        let position = check::position("position", position.into_vec3())?;
        if !self.agent(id)?.is_moved_by_game() {
            return Err(CrowdError::invalid(
                "id",
                "names an agent that the crowd moves; set its `manual_movement`, or call `teleport_agent`",
            ));
        }
        if !self.platforms.is_empty() {
            self.follow_body(id, position)?;
        }
        let (agent, query, ground) = self.edit(id)?;
        agent.report(agent.to_local(position), query, ground)
    }

    /// Adds a velocity to an agent, as a blow or a blast does. Its orders stay.
    ///
    /// On the ground the blow wears off at the agent's `max_acceleration`. One that points upwards, or that
    /// carries it over a drop, throws it through the air under [gravity](crate::CrowdConfig::gravity). It does
    /// nothing to one that is pinned, on a link or without ground. With `manual_movement` its horizontal part
    /// goes into the steering velocity.
    #[doc(alias = "LaunchCharacter", alias = "knockback")]
    pub fn add_impulse(&mut self, id: AgentId, velocity: impl IntoVec3) -> Result<()> {
        let velocity = check::velocity("velocity", velocity.into_vec3())?;
        let agent = self.edit(id)?.0;
        agent.take_blow(raised(agent.turn_to_local(flat(velocity)), velocity.y));
        Ok(())
    }

    /// Stops an agent at once, on a link too, or lets it go on. Meanwhile it keeps its orders and takes new
    /// ones. Like any who stands, it can be pushed and thrown.
    #[doc(alias = "isStopped", alias = "PauseMove", alias = "ResumeMove")]
    pub fn set_paused(&mut self, id: AgentId, is_paused: bool) -> Result<()> {
        if self.agent(id)?.is_paused != is_paused {
            let time = self.time;
            let agent = self.edit(id)?.0;
            agent.is_paused = is_paused;
            agent.halt();
            agent.corners.expire();
            agent.restart_far_clock(time);
        }
        Ok(())
    }

    /// Sets [`AgentParams::far`](crate::AgentParams::far). It costs nothing if that stays the same.
    pub fn set_far(&mut self, id: AgentId, is_far: bool) -> Result<()> {
        if self.agent(id)?.params.far != is_far {
            self.edit(id)?.0.params.far = is_far;
        }
        Ok(())
    }

    /// Turns an agent at once. The y of `direction` is ignored.
    pub fn set_facing(&mut self, id: AgentId, direction: impl IntoVec3) -> Result<()> {
        let direction = direction.into_vec3();
        let unit = flat(direction).try_normalize().ok_or_else(|| {
            CrowdError::invalid(
                "direction",
                format_args!("is {direction}; give a finite x or z that is not 0"),
            )
        })?;
        self.edit(id).map(|(agent, ..)| agent.facing = Facing::towards(agent.turn_to_local(unit)))
    }

    /// Makes an agent turn to a point or to another agent, wherever it goes.
    #[doc(alias = "SetFocus")]
    pub fn look_at(&mut self, id: AgentId, target: impl Into<Target>) -> Result<()> {
        let target = self.checked_target(id, target.into())?;
        self.set_gaze(id, Some(target))
    }

    /// Lets an agent face the way that it goes, as it does at first.
    #[doc(alias = "ClearFocus")]
    pub fn look_ahead(&mut self, id: AgentId) -> Result<()> {
        self.set_gaze(id, None)
    }

    fn set_gaze(&mut self, id: AgentId, gaze: Option<Target>) -> Result<()> {
        if self.agent(id)?.gaze != gaze {
            let agent = self.edit(id)?.0;
            (agent.gaze, agent.corners.coasting) = (gaze, 0.0);
        }
        Ok(())
    }

    /// A target for the agent `id`: a finite point, or another agent of the crowd.
    pub(super) fn checked_target(&self, id: AgentId, target: Target) -> Result<Target> {
        match target {
            Target::Point(_) => target.validate("target").map(|()| target),
            Target::Agent(other) if other == id => {
                Err(CrowdError::invalid("target", "is the agent itself; give another"))
            }
            Target::Agent(other) => self.agent(other).map(|_| target),
        }
    }
}
