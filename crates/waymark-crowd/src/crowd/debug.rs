//! Pictures of a crowd: a ring for each agent in the colour of its state, its facing, its velocity and
//! its route; and the decks and the gangways of its platforms.

use landmark_common::Color;
use waymark::NavMeshQuery;

use crate::{
    AgentState, Crowd, CrowdAgent, DebugDraw, DebugVisualize, LocalBoundary, MoveState,
    PlatformParams,
};

/// The corners that are drawn of each route.
const CORNERS: usize = 4;

impl DebugVisualize for Crowd {
    fn debug_draw(&self, draw: &mut DebugDraw) {
        for (_, platform) in self.platforms.iter() {
            let PlatformParams { pose, decks, docks, .. } = &platform.params;
            decks
                .iter()
                .for_each(|deck| draw.placed(&self.meshes[deck.mesh.0], &platform.frame.placement));
            docks.iter().for_each(|dock| dock.debug_draw_at(pose, draw));
        }
        let mut corners = Default::default();
        for agent in self.agents() {
            let query = NavMeshQuery::new(&self.meshes[agent.params.mesh.0]);
            if agent.has_goal()
                && agent.corridor.find_corners_into(&query, CORNERS, &mut corners).is_ok()
            {
                let starts =
                    core::iter::once(agent.corridor.position()).chain(corners.iter().copied());
                for (start, &end) in starts.zip(corners.iter()) {
                    draw.line(
                        agent.to_world(start),
                        agent.to_world(end),
                        Color::PATH.with_alpha(140),
                    );
                }
            }
            if let Some(member) = agent.membership {
                let color = Color::for_formation(member.squad, self.squads.is_leader(agent));
                draw.circle(agent.get_pos(), 0.6 * agent.params.radius, color);
            }
            agent.debug_draw(draw);
        }
    }
}

impl DebugVisualize for CrowdAgent {
    fn debug_draw(&self, draw: &mut DebugDraw) {
        let color = match (self.state, self.move_state()) {
            (AgentState::Invalid, _) => Color::AGENT_INVALID,
            (AgentState::OffMesh | AgentState::Airborne, _) => Color::AGENT_OFF_MESH,
            (_, MoveState::WaitingForPath | MoveState::WaitingForPlatform) => Color::AGENT_WAITING,
            (_, MoveState::Moving | MoveState::Velocity) => Color::AGENT_WALKING,
            _ => Color::AGENT_IDLE,
        };
        let feet = self.get_pos();
        draw.circle(feet, self.params.radius, color);
        draw.line(feet, feet + self.facing() * self.params.radius, color);
        if self.velocity != Default::default() {
            draw.arrow(feet, feet + self.walking_velocity() * 0.5, color);
        }
    }
}

impl DebugVisualize for LocalBoundary {
    fn debug_draw(&self, draw: &mut DebugDraw) {
        for &[start, end] in self.segments() {
            draw.wide_line(start, end, Color::AGENT_INVALID, 2.0);
        }
    }
}
