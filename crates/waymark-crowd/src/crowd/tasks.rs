//! The orders that go on by themselves: waypoints, patrols, chases, escapes and rings.

use alloc::vec::Vec;

use crate::platform::Place;
use crate::step::Sighting;
use crate::task::{Chase, Siege, Task, Waypoints};
use crate::{AgentId, Crowd, CrowdAgent, IntoVec3, Result, Target, Vec3, check};

impl Crowd {
    /// Sends an agent through some points in turn. It brakes only for turns and for the last.
    ///
    /// It tells of each that it passes, and has `Arrived` at the last. If one is `Unreachable`, it goes as
    /// near as it can, stands for a second, and goes on. The same points again change nothing, also when it
    /// has arrived: to walk them once more, call [`reset_move_target`](Self::reset_move_target) first.
    /// If the first is on a deck, all must be, and they move with it.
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

    fn follow_waypoints(
        &mut self,
        id: AgentId,
        mut points: Vec<Vec3>,
        is_loop: bool,
    ) -> Result<()> {
        let agent = self.agent(id)?;
        if let Some(Task::Waypoints(present)) = agent.ordered_task()
            && (present.points.len(), present.is_loop) == (points.len(), is_loop)
            && present
                .points
                .iter()
                .zip(&points)
                .all(|(&old, &new)| self.is_same_point(agent, old, new))
        {
            return Ok(());
        }
        let locate = |&point: &Vec3| self.locate("waypoints", point, &agent.params, &agent.keys);
        let first = points.first().map(locate).transpose()?;
        let (platform, mesh) =
            first.map_or((None, agent.params.mesh), |it| (it.place.platform, it.mesh));
        for point in &mut points {
            *point = self.platforms.convert(Place { platform: None, point: *point }, platform);
            self.snap("waypoints", *point, &agent.params.with_mesh(mesh), &agent.keys)?;
        }
        let task = Task::Waypoints(Waypoints::new(points, is_loop, 0)?);
        self.begin_order(id, Some(task))?;
        if let Some(first) = first.filter(|_| platform != self.agents[id.index()].platform()) {
            return self.begin_journey(id.index(), first.place);
        }
        let (agent, query, ground) = self.edit(id)?;
        agent.head_for_waypoint(query, ground)
    }

    /// Whether a point of an agent's order is this point of the world. On a deck, that is up to rounding.
    fn is_same_point(&self, agent: &CrowdAgent, ordered: Vec3, point: Vec3) -> bool {
        let Some(platform) = agent.platform_of_order() else { return ordered == point };
        let now = self.platforms.convert(Place { platform: Some(platform), point: ordered }, None);
        now.distance(point) < 0.05 * agent.params.radius
    }

    /// Sends an agent after another, aiming at where that one will be.
    ///
    /// It has `CaughtUp` when their bodies are within its `arrival_radius`, and then stays with the quarry
    /// until it gets another order. The same quarry again changes nothing.
    #[doc(alias = "MoveToActor", alias = "pursue")]
    pub fn chase(&mut self, id: AgentId, quarry: AgentId) -> Result<()> {
        self.checked_target(id, quarry.into())?;
        let seen = Sighting::of_agent(self.agent(quarry)?);
        if matches!(self.agent(id)?.ordered_task(), Some(Task::Chase(now)) if now.quarry == quarry)
        {
            return Ok(());
        }
        self.begin_order(id, Some(Task::Chase(Chase::new(quarry))))?;
        self.note_passenger(id);
        if self.agent(id)?.platform() != self.agent(quarry)?.platform() {
            return self.follow_quarry(id.index());
        }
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
        let (agent, from) = self.agent(id).map(|agent| (agent, agent.to_local(from)))?;
        // One whose escape leads over a platform keeps to that, wherever the threat has gone.
        let is_in_transit =
            agent.journey.is_some() && matches!(agent.ordered_task(), Some(Task::Flee(_)));
        if is_in_transit || agent.is_escaping(from, distance) {
            return Ok(());
        }
        self.take_up_order(id)?;
        let (agent, query, ground) = self.edit(id)?;
        agent.abandon_journey()?;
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
        let agent = self.agent(id)?;
        if let Some(Task::Surround(now)) = agent.ordered_task()
            && now.distance == distance
            && match (now.target, target) {
                (Target::Point(old), Target::Point(new)) => self.is_same_point(agent, old, new),
                (old, new) => old == new,
            }
        {
            return Ok(());
        }
        let center = match target {
            Target::Point(point) => {
                let found = self.locate("target", point, &agent.params, &agent.keys);
                Some(found.map_or(Place { platform: None, point }, |found| found.place))
            }
            Target::Agent(_) => None,
        };
        let target = center.map_or(target, |center| center.point.into());
        self.begin_order(id, Some(Task::Surround(Siege::new(target, distance))))?;
        self.sieges.members.insert(id.index());
        self.note_passenger(id);
        match center.filter(|center| center.platform != self.agents[id.index()].platform()) {
            Some(center) => self.begin_journey(id.index(), center),
            None => Ok(()),
        }
    }
}
