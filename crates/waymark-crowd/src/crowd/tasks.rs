//! The orders that go on by themselves: waypoints, patrols, chases, escapes and rings.

use alloc::vec::Vec;

use crate::step::Sighting;
use crate::task::{Chase, Siege, Task, Waypoints};
use crate::{AgentId, Crowd, IntoVec3, Result, Target, Vec3, check};

impl Crowd {
    /// Sends an agent through some points in turn. It brakes only for turns and for the last.
    ///
    /// It tells of each that it passes, and has `Arrived` at the last. If one is `Unreachable`, it goes as
    /// near as it can, stands for a second, and goes on. The same points again change nothing, also when it
    /// has arrived: to walk them once more, call [`reset_move_target`](Self::reset_move_target) first.
    pub fn move_through(
        &mut self,
        id: AgentId,
        waypoints: impl IntoIterator<Item = impl IntoVec3>,
    ) -> Result<()> {
        self.follow_waypoints(id, waypoints.into_iter().map(IntoVec3::into_vec3).collect(), false)
    }

    /// Like [`move_through`](Self::move_through), for two or more points, round and round.
    pub fn patrol(
        &mut self,
        id: AgentId,
        waypoints: impl IntoIterator<Item = impl IntoVec3>,
    ) -> Result<()> {
        self.follow_waypoints(id, waypoints.into_iter().map(IntoVec3::into_vec3).collect(), true)
    }

    fn follow_waypoints(&mut self, id: AgentId, points: Vec<Vec3>, is_loop: bool) -> Result<()> {
        let agent = self.agent(id)?;
        if let Some(Task::Waypoints(present)) = agent.task.as_deref()
            && (&present.points, present.is_loop) == (&points, is_loop)
        {
            return Ok(());
        }
        for &point in &points {
            self.snap("waypoints", point, &agent.params, &agent.keys)?;
        }
        let task = Task::Waypoints(Waypoints::new(points, is_loop, 0)?);
        self.begin_order(id, Some(task))?;
        let (agent, query, ground) = self.edit(id)?;
        agent.head_for_waypoint(query, ground)
    }

    /// Sends an agent after another, aiming at where that one will be.
    ///
    /// It has `CaughtUp` when their bodies are within its `arrival_radius`, and then stays with the quarry
    /// until it gets another order. The same quarry again changes nothing.
    #[doc(alias = "MoveToActor", alias = "pursue")]
    pub fn chase(&mut self, id: AgentId, quarry: AgentId) -> Result<()> {
        self.checked_target(id, quarry.into())?;
        let seen = Sighting::of_agent(self.agent(quarry)?);
        if matches!(self.agent(id)?.task.as_deref(), Some(Task::Chase(now)) if now.quarry == quarry)
        {
            return Ok(());
        }
        self.begin_order(id, Some(Task::Chase(Chase::new(quarry))))?;
        let (agent, query, ground) = self.edit(id)?;
        agent.goal.is_out_of_reach = false;
        agent.aim_at(seen, query, ground).map(drop)
    }

    /// Plans a way to somewhere at least `distance` from a point, as seen from above. The way keeps clear of
    /// the point, and ends where the agent has room to go on.
    ///
    /// If no ground is that far, it is `Unreachable` and the agent goes as far as it can. The search covers
    /// the ground within twice the distance, in this call. While a threat moves, call it every frame: it
    /// searches again only when the escape will no longer do, and once a second while it stands cornered.
    pub fn flee(&mut self, id: AgentId, from: impl IntoVec3, distance: f32) -> Result<()> {
        let from = check::position("from", from.into_vec3())?;
        let distance = check::non_negative("distance", distance)?;
        if self.agent(id)?.is_escaping(from, distance) {
            return Ok(());
        }
        self.take_up_order(id)?;
        let (agent, query, ground) = self.edit(id)?;
        agent.plan_escape(from, distance, query, ground)
    }

    /// Gives an agent a slot on a circle of radius `distance` round a point or another agent. All who are
    /// given the same target and distance share the circle, and spread out evenly.
    ///
    /// Slots are on ground that the agents can reach, and not behind a wall from the target. Those who find no
    /// room stand on further circles, or on smaller ones where the ground ends.
    /// The slots follow a target that moves.
    pub fn surround(
        &mut self,
        id: AgentId,
        target: impl Into<Target>,
        distance: f32,
    ) -> Result<()> {
        let target = self.checked_target(id, target.into())?;
        let distance = check::non_negative("distance", distance)?;
        if let Some(Task::Surround(now)) = self.agent(id)?.task.as_deref()
            && (now.target, now.distance) == (target, distance)
        {
            return Ok(());
        }
        self.begin_order(id, Some(Task::Surround(Siege::new(target, distance))))?;
        self.sieges.members.insert(id.index());
        Ok(())
    }
}
