//! Carries an agent over an off-mesh link, or waits while the game does.

use landmark_common::Vec2;
use waymark::NavMeshQuery;

use super::{Headway, Step};
use crate::agent::{Ground, LOOK_AHEAD};
use crate::event::Signals;
use crate::flat::flat;
use crate::{AgentState, CrowdAgent, OffMeshCrossing, Result};

/// An agent takes a link from this many radii away, so one who stands on its start does not block it.
const TRIGGER: f32 = 2.25;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Crossing {
    pub link: OffMeshCrossing,
    /// The part of the walking time that the link takes; a teleporter's is 0.
    time_factor: f32,
    is_past_start: bool,
}

impl CrowdAgent {
    #[inline]
    pub(super) fn enter_link_if_near(&mut self, query: &NavMeshQuery<'_>) -> Result<()> {
        let (connection, trigger) = (self.corners.link, TRIGGER * self.params.radius);
        if connection.is_null()
            || !self.is_walking()
            || self.corners.next.distance_squared(flat(self.position)) > trigger * trigger
            // The end of the last link has to be told first.
            || self.signals.contains(Signals::LEFT_LINK)
        {
            return Ok(());
        }
        self.corners.expire();
        // A link that has just been removed is dealt with at the next look at the corners.
        let Ok(link) = self.corridor.move_over_off_mesh_connection(query, connection) else {
            return Ok(());
        };
        let cost = query.nav_mesh().poly(connection)?.off_mesh_connection().map(|link| link.cost);
        let time_factor = cost.unwrap_or(1.0).min(1.0);
        self.crossing = Some(Crossing { link, time_factor, is_past_start: false });
        (self.state, self.headway) = (AgentState::OffMesh, Headway::default());
        self.signals |= Signals::ENTERED_LINK;
        Ok(())
    }

    pub(super) fn cross_link(
        &mut self,
        step: &Step<'_>,
        query: &mut NavMeshQuery<'_>,
    ) -> Result<()> {
        let is_ours = !self.params.manual_links && !self.params.pinned;
        let Some(crossing) = self.crossing.as_mut().filter(|_| is_ours) else { return Ok(()) };
        let (link, speed) = (crossing.link, self.params.max_speed);
        let (aim, factor) = if crossing.is_past_start {
            (link.end, crossing.time_factor)
        } else {
            (link.start, 1.0)
        };
        let (way, stride) = (aim - self.position, speed * step.dt);
        if way.length() * factor > stride {
            self.velocity = flat(way.normalize_or_zero()) * speed;
            self.position += way * (stride / (way.length() * factor));
            return Ok(());
        }
        self.position = aim;
        if core::mem::replace(&mut crossing.is_past_start, true) {
            self.leave_link(query, step.ground(self))?;
        }
        Ok(())
    }

    pub(crate) fn leave_link(
        &mut self,
        query: &mut NavMeshQuery<'_>,
        ground: Ground<'_>,
    ) -> Result<()> {
        (self.state, self.position) = (AgentState::Walking, self.corridor.position());
        self.carried = Vec2::ZERO;
        self.velocity = self.velocity.clamp_length_max(self.params.max_speed);
        self.signals |= Signals::LEFT_LINK;
        self.forget_surroundings();
        self.keep_route(query, ground, LOOK_AHEAD)
    }
}
