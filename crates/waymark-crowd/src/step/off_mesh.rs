//! Carries an agent over an off-mesh link, or waits while the game does.

use landmark_common::Vec2;
use waymark::{NavMeshQuery, PolyRef};

use super::{Neighbors, Progress, Stance, Step};
use crate::agent::{GroundFinder, LOOK_AHEAD};
use crate::event::Signals;
use crate::flat::{flat, raised};
use crate::{AgentState, CrowdAgent, OffMeshCrossing, Result};

/// An agent takes a link from this many radii away. Until then it can still turn back.
const AT_START: f32 = 0.25;

/// One who has to queue takes it from this many radii away, so that nobody can block its start.
const BESIDE_START: f32 = 2.25;

/// Within this many radii of the end, those who stand there make way for it.
const LANDING: f32 = 3.0;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Crossing {
    pub link: OffMeshCrossing,
    connection: PolyRef,
    /// The part of the walking time that the link takes; a teleporter's is 0.
    time_factor: f32,
}

impl CrowdAgent {
    #[inline]
    pub(super) fn enter_link_if_near(
        &mut self,
        step: &Step<'_>,
        query: &NavMeshQuery<'_>,
    ) -> Result<()> {
        let (connection, radius) = (self.corners.link, self.params.radius);
        // The end of the last link has to be told first.
        if connection.is_null() || !self.is_walking() || self.signals.contains(Signals::LEFT_LINK) {
            return Ok(());
        }
        let reach = if self.progress.is_queueing() {
            BESIDE_START * radius
        } else {
            (AT_START * radius).max(self.velocity.length() * step.dt)
        };
        if self.corners.next.distance_squared(flat(self.position)) > reach * reach {
            return Ok(());
        }
        self.corners.expire();
        // A link that has just been removed is dealt with at the next look at the corners.
        let Ok(link) = self.corridor.move_over_off_mesh_connection(query, connection) else {
            return Ok(());
        };
        let cost = query.nav_mesh().poly(connection)?.off_mesh_connection().map(|link| link.cost);
        let time_factor = cost.unwrap_or(1.0).min(1.0);
        self.crossing = Some(Crossing { link, connection, time_factor });
        (self.state, self.progress) = (AgentState::OffMesh, Progress::default());
        self.signals |= Signals::ENTERED_LINK;
        Ok(())
    }

    pub(super) fn is_landing(&self) -> bool {
        let near = LANDING * self.params.radius;
        !self.is_carried_by_game()
            && self.corridor.position().distance_squared(self.position) < near * near
    }

    /// Those who reach the end of a link together leave it one by one.
    pub(super) fn waits_to_land(&self, neighbors: &Neighbors<'_>) -> bool {
        let end = self.corridor.position();
        let own = (self.position.distance(end), self.id.index);
        neighbors.iter().filter(|near| near.body.stance == Stance::Landing).any(|near| {
            let there = raised(near.body.position, near.body.y);
            (there.distance(end), near.slot) < own
                && there.distance(self.position) < self.params.radius + near.body.radius
        })
    }

    fn is_carried_by_game(&self) -> bool {
        self.params.manual_links || self.params.pinned
    }

    pub(super) fn cross_link(
        &mut self,
        step: &Step<'_>,
        waits: bool,
        query: &mut NavMeshQuery<'_>,
    ) -> Result<()> {
        let Some(crossing) = self.crossing else { return Ok(()) };
        if !query.is_valid_poly_ref(crossing.connection, step.ground(self).filter) {
            return self.lose_link(crossing, query, step.ground(self));
        }
        if self.is_carried_by_game() {
            return Ok(());
        }
        if waits {
            self.halt();
            return Ok(());
        }
        let (way, speed) = (crossing.link.end - self.position, self.params.max_speed);
        let (left, stride) = (way.length() * crossing.time_factor, speed * step.dt);
        if left <= stride {
            return self.leave_link(query, step.ground(self));
        }
        self.velocity = flat(way.normalize_or_zero()) * speed;
        self.observed_velocity = self.velocity;
        self.move_freely(way * (stride / left));
        Ok(())
    }

    /// Ends the crossing of a link that is gone. The agent is back at the start, unless it was on its
    /// way down, and so falls to the end.
    fn lose_link(
        &mut self,
        Crossing { link, .. }: Crossing,
        query: &mut NavMeshQuery<'_>,
        ground: GroundFinder<'_>,
    ) -> Result<()> {
        self.signals |= Signals::LOST_LINK;
        if link.start.y - link.end.y < self.params.height {
            self.corridor.reset(link.from, link.start)?;
            self.wait_for_route();
        }
        self.halt();
        self.leave_link(query, ground)
    }

    pub(crate) fn leave_link(
        &mut self,
        query: &mut NavMeshQuery<'_>,
        ground: GroundFinder<'_>,
    ) -> Result<()> {
        (self.state, self.position) = (AgentState::Walking, self.corridor.position());
        self.carried = Vec2::ZERO;
        self.velocity = self.velocity.clamp_length_max(self.params.max_speed);
        self.signals |= Signals::LEFT_LINK;
        self.forget_surroundings();
        self.keep_route(query, ground, LOOK_AHEAD)
    }
}
